"""A settled proof as a migration: what was edited, what is left, and what has no answer."""

from collections.abc import Iterator, Sequence

from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.migrate.draft import NOT_EDITED
from tfmatrix.migrate.patches import Changed, lines_between
from tfmatrix.migrate.proof import Proof
from tfmatrix.migrate.sites import Site
from tfmatrix.migrate.trials import Objection, Weight
from tfmatrix.model.addresses import type_in, without_keys
from tfmatrix.model.migration import Migration, MigrationEdit, Remark
from tfmatrix.model.results import Verdict
from tfmatrix.model.secrets import Scrubber
from tfmatrix.support.wording.reasons import GapKind
from tfmatrix.terraform.diagnostics import address_of, kind_of

# These are about blocks, which the account names itself.
_TOLD_APART = {gap.key for gap in (GapKind.REFUSED, GapKind.NOT_CREATED, GapKind.ALSO_IN_CONTROL)}


class Account:
    def __init__(self, proof: Proof, secrets: Sequence[str], *, is_written: bool) -> None:
        self._proof, self._draft, self._scrub, self._is_written = (
            proof,
            proof.draft,
            Scrubber(secrets),
            is_written,
        )
        self._verdicts = {site: proof.verdict(site) for site in self._draft.sites if site.edit}
        self._unclaimed = [one for one in proof.objections if all(site.options for site in proof.blamed(one))]
        real = {
            one for trial in proof.trials if not trial.cell.configuration.explored for one in trial.errors
        }
        refused = (one for one in self._unclaimed if one.finding and one.finding.kind is Verdict.INVALID)
        self._of_made_up_values = [one for one in refused if one not in real]
        self._unclaimed = [one for one in self._unclaimed if one not in self._of_made_up_values]
        for site, (is_proved, why) in [*self._verdicts.items()]:
            if site.edit and site.edit.is_guess and not is_proved:
                site.refute(f"that could not be proved: {why}")
                site.options.clear()
                del self._verdicts[site]
        self.files: Changed = self._draft.files(with_constraints=True)

    def migration(self, start: str, blockers: Sequence[Remark]) -> Migration:
        blockers = [Remark(*self._place(b.file or "", b.line or 1), b.subject, b.text) for b in blockers]
        left, gaps = tuple(dict.fromkeys([*blockers, *self._left()])), tuple(dict.fromkeys(self._gaps()))
        edits = [self._edit(site) for site in self._verdicts]
        for requirement, file, new in self._draft.constraints():
            place = self._place(self._draft.path_of(file), requirement.line)
            summary = f'the constraint `"{requirement.constraint}"` becomes `"{new}"`'
            allows = requirement.allows(self._draft.known.target)
            why = "The edits need that release." if allows else f"It forbids {self._draft.known.target}."
            is_proved = not (left or gaps) and all(edit.is_proved for edit in edits)
            proof = "All that the inputs reach was compared." if is_proved else "it rests on all the rest"
            edits.append(MigrationEdit(*place, requirement.name, summary, why, is_proved, proof))
        notes = (one for one in self._unclaimed if one.weight in (Weight.NOTE, Weight.EXCUSED))
        can_go_back, unreadable = self._way_back()
        return Migration(
            start,
            self._draft.known.target,
            tuple(sorted(dict.fromkeys(edits), key=lambda edit: (edit.file, edit.line))),
            left,
            gaps,
            tuple(dict.fromkeys(self._remark(one, _sentence(one.text)) for one in notes)),
            can_go_back,
            unreadable,
            is_written=self._is_written,
        )

    def _place(self, path: str, line: int) -> tuple[str, int]:
        is_moved = self._is_written and path in self.files
        return path, lines_between(*self.files[path], line)[0] if is_moved else line

    def _where(self, site: Site) -> tuple[str, int, str]:
        return *self._place(self._draft.path_of(site.file), site.line), min(self._draft.units(site))

    def _edit(self, site: Site) -> MigrationEdit:
        assert site.edit
        is_proved, how = self._verdicts[site]
        texts = self._scrub(site.edit.summary), site.edit.why
        return MigrationEdit(*self._where(site), *texts, is_proved, how, site.edit.source)

    def _left(self) -> Iterator[Remark]:
        for site in (site for site in self._draft.sites if not site.options):
            text = " ".join([site.problem, *(self._scrub(_sentence(one)) for one in site.refuted[:2])])
            yield Remark(*self._where(site), text)
        # A provider gives an error for each argument of which it wants one.
        distinct = {
            (o.unit, o.finding.line, o.finding.title) if o.finding and o.finding.title else o: o
            for o in self._unclaimed
        }
        for one in distinct.values():
            if one.weight in (Weight.ERROR, Weight.CHANGE):
                advice = (
                    "Mend it by hand." if one.weight is Weight.ERROR else "Decide whether to accept that."
                )
                rules = self._draft.known.rules.at(type_in(f".{one.unit}"), one.path)
                yield self._remark(one, f"{_sentence(one.text)} {rules[0].why if rules else advice}")
        raised = {requirement for requirement, _, _ in self._draft.constraints()}
        for requirement, file in self._draft.requirements.items():
            if file and requirement not in raised and not requirement.allows(self._draft.known.target):
                place = self._place(self._draft.path_of(file), file.origin.line(requirement.line))
                advice = (
                    "Decide whether to lift it."
                    if self._draft.is_editable(file)
                    else f"Raise it: {NOT_EDITED}"
                )
                text = f'`"{requirement.constraint}"` forbids google {self._draft.known.target}. {advice}'
                yield Remark(*place, requirement.name, text)

    def _remark(self, objection: Objection, text: str) -> Remark:
        draft, finding = self._draft, objection.finding
        if finding and finding.file and finding.line:
            path = draft.located(finding.file)
            old, new = self._proof.tried.get(path, (b"", b""))
            return Remark(*self._place(path, lines_between(new, old, finding.line)[0]), objection.unit, text)
        return self._about(objection.unit, text)

    def _about(self, unit: str, text: str) -> Remark:
        if unit not in self._draft.graph.blocks:
            return Remark(None, None, unit, text)
        file, block = self._draft.graph.blocks[unit][1].parts[0]
        line = file.origin.line(file.document.line(block.start))
        place = self._place(self._draft.path_of(file), line)
        return Remark(*place, unit, text)

    def _gaps(self) -> Iterator[Remark]:
        trials = [trial for trial in self._proof.trials if not trial.cell.is_on_a_state]
        compared = {without_keys(address) for trial in trials for address in trial.compared}
        told = {unit for site in self._draft.sites if not site.options for unit in self._draft.units(site)}
        told |= {one.unit for one in self._proof.objections if one.weight is Weight.ERROR}
        edited = {unit for site in self._verdicts for unit in self._draft.units(site)}
        changed = told | {one.unit for one in self._proof.objections if one.weight is Weight.CHANGE}
        for one in self._proof.objections:
            is_unexplained = one.weight is Weight.LOSS and one.unit not in changed
            if is_unexplained or (one.weight is Weight.DOUBT and one.unit not in edited):
                yield self._remark(one, _sentence(one.text))
        for one in self._of_made_up_values:
            yield self._remark(one, f"With made-up inputs: {one.text.removesuffix('.')}.")
        for site in filter(self._proof.is_untried, self._draft.sites):
            yield Remark(*self._where(site), f"No inputs reached it, and it may need an edit. {site.problem}")
        for file in self._draft.unread_by(trial.assembly for trial in trials):
            text = "Only OpenTofu reads this file. Leave out --terraform, and it runs too."
            yield Remark(self._draft.path_of(file), 1, "", text)
        for trial in self._proof.trials:
            # The values that a search made up may be refused, so there any one set of them will do.
            is_real = not trial.cell.configuration.explored
            planned = {*trial.result.resources, *trial.result.not_rehearsed}
            answered = set(trial.result.rehearsed) if trial.cell.is_on_a_state else trial.compared
            lacking = set(map(without_keys, planned - answered)) - told - (set() if is_real else compared)
            # A module's defaults may turn everything off.
            is_real &= bool(planned) or not (compared and plan_passed(trial.result))
            if not answered and (is_real or not compared) and (planned or trial.result.incomplete):
                if not (told and not planned):
                    yield Remark(None, None, trial.result.id, self._why(set()))
                continue
            for part in trial.result.left_out:
                if part.reason == GapKind.REFUSED.key and part.address not in told | (
                    set() if is_real else compared
                ):
                    yield self._about(part.address, self._why({part.address}))
            for unit in sorted(lacking):
                yield self._about(unit, self._why({unit}))
            for gap in trial.result.gaps if is_real else ():
                if gap.kind not in _TOLD_APART and not any(unit in gap.text for unit in lacking | told):
                    yield Remark(None, None, gap.subject, gap.text)

    def _why(self, units: set[str]) -> str:
        return _sentence(self._proof.trouble(units) or "it could not be created afresh on both sides")

    def _way_back(self) -> tuple[bool | None, tuple[str, ...]]:
        """The old release plans its own code on the new one's state."""
        tried, unreadable, answers = set[str](), set[str](), set[bool | None]()
        for trial in self._proof.trials:
            own = {type_in(address) for address in trial.made[1].resources} if trial.made else set()
            if own - tried and (back := next(trial.created, None)):
                tried |= own
                errors = [
                    e
                    for one in back.outcomes
                    for e in one.errors
                    if kind_of(e).verdict is Verdict.STATE_REJECTED
                ]
                unreadable |= {
                    kind for e in errors for kind in own if f"{kind}." in f"{address_of(e)} {e.text}"
                }
                answers.add(False if errors else all(one.succeeded for one in back.outcomes) or None)
        return False if False in answers else answers == {True} or None, tuple(sorted(unreadable))


def _sentence(text: str) -> str:
    is_word = text.partition(" ")[0].isalpha()
    return (text[0].upper() + text[1:] if is_word else text).removesuffix(".") + "."
