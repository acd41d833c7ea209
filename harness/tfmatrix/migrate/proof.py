"""Trying each site's edits in turn, until no rehearsal objects to those that are made."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from tfmatrix.config.roles import is_deployment
from tfmatrix.engine.engine import Engine
from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.index.names import PROVIDER
from tfmatrix.migrate.branches import owed_cases
from tfmatrix.migrate.draft import Draft, files_of
from tfmatrix.migrate.expressions import NULL, VARIES, fixed
from tfmatrix.migrate.objects import Made, are_equal, is_named_alike
from tfmatrix.migrate.patches import Changed, lines_between
from tfmatrix.migrate.sites import ABOUT_DESTROY, Site
from tfmatrix.migrate.trials import Objection, Trial, Weight
from tfmatrix.migrate.watching import DIFFERS, GIVEN, SET, THERE, ReadWatcher, cases, places
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.cells import Cell
from tfmatrix.model.results import UNDECIDED
from tfmatrix.prepare.builder import Builder
from tfmatrix.selection.environments import reading
from tfmatrix.support.text import count, listed

_ROUNDS = 10


def _environment(cell: Cell) -> Hashable:
    own = cell.configuration
    return cell.core, own.var_files, repr(own.vars), own.workspace


class Proof:
    def __init__(self, draft: Draft, cells: Sequence[Cell], engine: Engine, builder: Builder) -> None:
        self.draft, self._cells, self._engine, self._builder = draft, cells, engine, builder
        self.trials: list[Trial] = []
        self.tried: Changed = {}  # the files that they ran on
        self._reach = cache(draft.reach)
        self._reads, self._destroy = cache(self._read_values), cache(self._destroys_alike)

    def settle(self) -> None:
        for rounds_left in reversed(range(_ROUNDS)):
            is_whole = self._run(to_the_end=not rounds_left)
            while rounds_left and self.draft.files() == self.tried and self._react():
                pass
            if is_whole and self.draft.files() == self.tried:
                return

    def _run(self, *, to_the_end: bool) -> bool:
        """False if it stopped at an edit that is wrong."""

        def is_hopeless(trial: Trial) -> bool:
            return not to_the_end and any(site.options for one in trial.errors for site in self.blamed(one))

        self.tried, self.trials = self.draft.files(), []
        edited = {path: new for path, (_, new) in self.tried.items()}
        cells = [replace(c, configuration=replace(c.configuration, edited=edited)) for c in self._cells]
        # With errors to come, a first plan finds them without an apply.
        has_errors = any(not site.options for site in self.draft.sites)
        # Most wrong edits show under any inputs, so the others wait for the first.
        for batch in (cells[:1], cells[1:]):
            firsts = [replace(cell, baseline=None) if has_errors else cell for cell in batch]
            for cell, result in zip(batch, self._engine.run(firsts), strict=True):
                written = replace(cell.configuration, edited={}, left_out=())
                assembly = self._builder.source(written, cell.core, cell.provider)
                twins = (one for one in self.trials if _environment(one.cell) == _environment(cell))
                trial = Trial(cell, assembly, self.draft.known, [result], [*twins] * cell.is_on_a_state)
                self.trials.append(Trial.run(self._engine, trial, is_hopeless))
            if not to_the_end and any(self._wrong()):
                return False
        return True

    def _wrong(self) -> tuple[dict[Site, str], list[Site]]:
        """The sites whose present option is refuted, and those seen to need the edit that they hold back."""
        errors = [one for trial in self.trials for one in trial.errors]
        if refuted := {site: one.text for one in errors for site in self.blamed(one) if site.options}:
            return refuted, []  # errors hide the rest
        needed = [site for site in self.draft.sites if self._is_needed(site)]
        blamed = ((site, one) for one in self.objections for site in self.blamed(one))
        return {s: one.text for s, one in blamed if s.options and not s.read and s not in needed}, needed

    def _react(self) -> bool:
        """Whether anything is to be tried in another way."""
        refuted, needed = self._wrong()
        unclaimed = [one for one in self.objections if one.weight is Weight.CHANGE and not self.blamed(one)]
        changing = {one.unit for one in unclaimed if self.draft.add_pins(one.unit, one.path, one.before)}
        changing.update(*map(self.draft.units, (*refuted, *needed)))
        # A wrong argument makes what reads it differ too.
        unsettled = self.draft.graph.downstream(changing)
        objected = {site for one in self.objections for site in self.blamed(one)}
        for site in self.draft.sites:
            if site.options and unsettled.isdisjoint(self.draft.units(site)):
                if site.read and (
                    self._reads_equal(site) is False if site.edit else site in objected and site.options[1:]
                ):
                    refuted[site] = "it reads another value"
                elif not changing and any(self._destroy(site, trial) is False for trial in self.trials):
                    refuted[site] = "a destroy does not do what it did"
        for site in needed:
            site.options.append(site.options.pop(0))
        for site, reason in refuted.items():
            site.refute(reason)
        return bool(refuted or changing)

    @property
    def objections(self) -> list[Objection]:
        return [*dict.fromkeys(one for trial in self.trials for one in trial.objections)]

    def _is_needed(self, site: Site) -> bool:
        if site.edit or not site.options[1:] or not site.body:
            return False
        return any(case == DIFFERS for trial in self._trials_of(site) for _, case in self._cases(site, trial))

    def _trials_of(self, site: Site) -> list[Trial]:
        """Terraform reads no `.tofu` file, and OpenTofu no `.tf` file that has such a twin."""
        return [trial for trial in self.trials if site.file.path in files_of(trial.assembly)]

    def _cases(self, site: Site, trial: Trial) -> Iterator[tuple[str, Hashable]]:
        return cases(self.draft.as_in(site, trial.assembly), trial.evaluator())

    def blamed(self, objection: Objection) -> list[Site]:
        """The sites that it is about."""
        if objection.weight in (Weight.NOTE, Weight.EXCUSED, Weight.DOUBT):
            return []
        own = [
            site for site in self.draft.sites if not site.read and objection.unit in self.draft.units(site)
        ]
        if objection.weight in (Weight.LOSS, Weight.HINT):
            tried = (site for site in own if site.edit or site.refuted)
            alike = (s for s in tried if any(is_named_alike(p, objection.path) for p in s.paths))
            return [s for s in alike if objection.weight is Weight.LOSS or self._stands_with(s, objection)]
        path, finding = objection.path, objection.finding
        if objection.weight is Weight.ERROR and finding:
            file = self.draft.located(finding.file or "")
            old, new = self.tried.get(file, (b"", b""))
            lines = lines_between(new, old, finding.line or 0)
            there = [s for s in self.draft.sites if self.draft.path_of(s.file) == file and s.line in lines]
            named = [s for s in (*own, *there) if any(set(path[-1:]) & set(p) for p in s.paths)]
            found = (
                [s for s in named if s in there]
                or named
                or [s for s in there if s.read or s.old != NULL or not s.path]
                # A block may need one of its arguments, and have lost the only one.
                or [s for s in own if s.edit and not s.edit.sets and s.path[:-1] == path[:-1] != ()]
                or [s for s in own if s.refuted and not path]
            )
        else:
            found = [s for s in own if path and any(p[: len(path)] == path[: len(p)] for p in s.paths)]
        is_value = objection.unit not in self.draft.graph.blocks
        readers = (s for s in self.draft.sites if s.read and s.options[1:] and not s.edit)
        return found or [site for site in readers if is_value or objection.unit in self._reach(site)]

    def _stands_with(self, site: Site, objection: Objection) -> bool:
        """A release may send a `false` in the place of a block that is not there."""
        trials = (trial for trial in self._trials_of(site) if objection in trial.objections)
        return any(any(places(self.draft.as_in(site, t.assembly), t.evaluator())) for t in trials)

    def _read_values(self, trial: Trial) -> tuple[dict[str, list[object]], ...]:
        """What the edited references come to, before and after."""
        edits = [(site, site.edit.value) for site in self.draft.sites if site.read and site.edit]
        units = {unit for site, _ in edits for unit in self._reach(site)}
        cell = trial.cell
        sides = (trial.assembly, self._builder.source(cell.configuration, cell.core, cell.provider))
        texts = ([site.old for site, _ in edits], [new for _, new in edits])
        return tuple(trial.evaluator(ReadWatcher, at, sides[at]).values_of(texts[at], units) for at in (0, 1))

    def _reads_equal(self, site: Site) -> bool | None:
        """None if no rehearsal gave it a value."""
        answers = []
        for trial in self._trials_of(site) if site.read and site.edit else ():
            if trial.made and site.edit:
                old, new = self._reads(trial)
                before, after = old.get(site.old, []), new.get(site.edit.value, [])
                for value in (value for value in before if value not in (None, "", []) and after):
                    answers.append(any(are_equal(value, other, *trial.made) for other in after))
        return all(answers) if answers else None

    def _destroys_alike(self, site: Site, trial: Trial) -> bool | None:
        """Whether a destroy leaves the same objects, unless a new protection stops it."""
        if site.read or not site.edit or not any(ABOUT_DESTROY.search(p[-1]) for p in site.paths):
            return True
        units = self.draft.units(site)
        if not trial.made or units.isdisjoint(map(without_keys, trial.compared)):
            return True
        only = tuple(sorted(self.draft.graph.needed_by(units)))
        cell = trial.cell.changing(lambda configuration: replace(configuration, only=only))
        sides = [one for one in self._engine.created(cell, destroys=True) if one.state]
        if len(sides) < 2:
            return None
        before, kept, passed = trial.made[0], [], [all(o.succeeded for o in side.outcomes) for side in sides]
        own = [key for key in before.objects if units & set(map(without_keys, before.owners(key)))]
        for made, side in zip(trial.made, sides, strict=True):
            after = Made(side.state, side.objects).objects
            kept.append({key for key in own if after.get(key) == made.objects.get(key)})
        is_stopped = not passed[1] and kept[0] < kept[1]
        return is_stopped or (kept[0] == kept[1] and passed[0] == passed[1])

    def verdict(self, site: Site) -> tuple[bool, str]:
        """Whether its edit is proved, with how or why not."""
        assert site.edit
        if not self._trials_of(site):
            return False, "only OpenTofu reads this file, and it did not run"
        for one in self.objections:
            counts = one.weight in (Weight.CHANGE, Weight.DOUBT)
            counts |= one.weight is Weight.LOSS and site.old != NULL and not site.read
            if (counts and one.unit in (*self._reach(site), "")) or site in self.blamed(one):
                return False, one.text if one.unit in one.text else f"{one.unit}: {one.text}"
        units = self.draft.units(site)
        if site.read and site.path[0] != "lifecycle":
            if self._reads_equal(site):
                return True, "It reads the same value on both releases, and the outputs are equal."
            return False, self.trouble(units) or "no rehearsal gave it a value"
        seen, decided, runs = set[Hashable](), set[Hashable](), set[Trial]()
        for trial in self._trials_of(site):
            found = (
                [(a, THERE) for a in trial.compared if without_keys(a) in units]
                if site.read
                else self._cases(site, trial)
            )
            for address, case in found:
                seen.add(case)
                is_compared = address in trial.compared or (
                    site.definition.kind == PROVIDER and trial.compared
                )
                if is_compared and not self._is_left_out(site, trial):
                    decided.add(case)
                    runs.add(trial)
        if THERE not in decided or seen - decided:
            return False, self.trouble(units) or "no inputs that were tried reach it"
        root = self.draft.root
        is_open = fixed(site.old) is VARIES and root.of_kind("variable") and not is_deployment(root)
        if (
            is_open
            and not site.read
            and (SET if site.edit.is_guess or site.edit.value == NULL else GIVEN) not in decided
        ):
            return False, "no inputs that were tried set it"
        if not all(self._destroy(site, trial) for trial in runs):
            return False, "no destroy could be rehearsed"
        if self._owed(site) - decided:
            return False, "no inputs that were tried take one of its branches. Give some with --var-file"
        how = f"With {count(len(runs), 'set')} of inputs: a clean upgrade, and the same objects and outputs."
        excused = (one for one in self.objections if one.weight is Weight.EXCUSED and one.unit in units)
        if fields := sorted({f"`{'.'.join(one.path)}`" for one in excused}):
            how += f" What Google does with {listed(fields, 3)} is taken from a rule."
        return True, how

    def is_untried(self, site: Site) -> bool:
        """Whether an edit is held back only because no inputs have reached its block."""
        if site.edit or not site.options[1:] or not self._owed(site):
            return False
        return not any(case for trial in self._trials_of(site) for case in self._cases(site, trial))

    def _owed(self, site: Site) -> set[Hashable]:
        owed = set[Hashable]()
        for trial in {_environment(one.cell): one for one in self._trials_of(site)}.values():
            plain = replace(trial.cell.configuration, edited={}, left_out=(), explored={})
            side = reading(replace(trial.cell, configuration=plain), self._builder)
            owed |= owed_cases(self.draft.as_in(site, side.assembly), side)
        return owed

    def _is_left_out(self, site: Site, trial: Trial) -> bool:
        members = (
            tuple(p.member.split(".")) for p in trial.result.left_out if p.address in self.draft.units(site)
        )
        return any(m[: len(path)] == path[: len(m)] for m in members for path in site.paths)

    def trouble(self, units: set[str]) -> str:
        """Why these blocks have no answer, if a result says."""
        for trial in self.trials:
            for finding in (finding for result in trial.results for finding in result.findings):
                if finding.kind in UNDECIDED and without_keys(finding.address or "") in units:
                    return finding.summary
            result = trial.result
            if units & {part.address for part in result.left_out}:
                return "it could only be rehearsed with a part left out"
            is_stopped = not result.rehearsed and (result.resources or not plan_passed(result))
            if is_stopped or units & set(map(without_keys, result.not_rehearsed)):
                named = (text for text in result.incomplete if any(unit in text for unit in units))
                return next(chain(named, result.incomplete), "the new code has errors")
            if trial.failure and (not trial.made or units.isdisjoint(map(without_keys, trial.compared))):
                return trial.failure
        return ""
