"""From a cell's transcripts to its result. `ok` needs every step that the cell asked for to have passed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tfmatrix.findings.ages import combine, identity
from tfmatrix.findings.assertions import broken_assertions
from tfmatrix.findings.blame import Blame, undecided
from tfmatrix.findings.changes import ChangeReader
from tfmatrix.findings.errors import ErrorReader
from tfmatrix.findings.failed_applies import failures
from tfmatrix.findings.leaving_out import REFUSED, parts_with_errors
from tfmatrix.findings.masking import Masks
from tfmatrix.findings.needed_release import with_needed_release
from tfmatrix.findings.runs import run_findings, with_statuses
from tfmatrix.findings.sides import Sides
from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.api import ObjectAge
from tfmatrix.model.results import (
    ERRORS,
    CellResult,
    Finding,
    Gap,
    LeftOut,
    Notice,
    Stage,
    Verdict,
)
from tfmatrix.model.workspace import Blobs, Workspace
from tfmatrix.scenario.jobs import Job
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import FIRST_STEPS, OPTIONAL, Role, Step
from tfmatrix.scenario.transcript import Action, Outcome, PlannedChange, Rehearsal, Transcript
from tfmatrix.support.deciding import adding, decided
from tfmatrix.support.hints import listed
from tfmatrix.support.wording.reasons import Doubt, GapKind, Note
from tfmatrix.support.wording.verdicts import Summary
from tfmatrix.terraform.diagnostics import kind_of, may_be_the_machines, parse_error
from tfmatrix.terraform.error_kinds import ErrorKind


def conclude(
    job: Job, rehearsals: Sequence[Rehearsal], blobs: Blobs, marked: Sequence[str] | None = ()
) -> CellResult:
    """The result's `left_out` is the job's, and then whatever another run should also do without."""
    masks = Masks(job, rehearsals, blobs, marked)
    if len(rehearsals) == 1:
        return _Reading(job, rehearsals[0], None, blobs, masks).result()
    new, old = rehearsals
    on_old, on_new = (_Reading(job, *pair, blobs, masks).result() for pair in ((old, new), (new, old)))
    return combine(on_old, on_new, new.learned)


def is_repeatable(result: CellResult, rehearsals: Sequence[Rehearsal]) -> bool:
    """Whether the same tree would give it again. A missing file may turn up outside the tree."""
    texts = (finding.detail or finding.summary for finding in result.findings)
    outcomes = (o for one in rehearsals for seen in one.transcripts.values() for o in seen.outcomes)
    is_settled = result.complete or not any(map(may_be_the_machines, outcomes))
    return is_settled and not any(parse_error(text).missing_file for text in texts)


class _Reading:
    """Of one rehearsal, a role at a time."""

    def __init__(
        self, job: Job, own: Rehearsal, other_age: Rehearsal | None, blobs: Blobs, masks: Masks
    ) -> None:
        self._job, self._own, self._other_age, self._masks = job, own, other_age, masks
        self._cell, self._left_out = own.of(Role.CELL), job.header.left_out
        plan = self._cell.of(Step.PLAN)
        self._planned = plan.resources if plan else ()
        source, start = SourceMap(job.target.workspace, blobs), own.of(Role.BASELINE).snapshot
        before = SourceMap(job.baseline.workspace, blobs, job.baseline.folder) if job.baseline else source
        control = start.control if start else ()
        blame = Blame(source, frozenset(job.substituted), job.must_plan_resources, self._left_out, control)
        self._errors = ErrorReader(blame)
        invented = frozenset(name for outcome in own.outcomes for name in outcome.invented)
        self._sides = Sides(source, before, job.start, control, self._left_out, invented)
        self._changes = ChangeReader(blame, self._sides)
        self._findings: list[Finding] = []
        self._gaps = [GapKind[p.reason.upper()].about(p, p.file, p.line) for p in self._left_out]
        self._notes = [*job.header.notes]
        self._in_the_way: list[LeftOut] = []
        self._rehearsed: set[str] = set()
        self._not_rehearsed: set[str] = set()
        self._not_imported: set[str] = set()

    def result(self) -> CellResult:
        self._read_first_steps()
        if self._job.baseline and (not self._has_error() or self._cell.of(Step.UPGRADE)):
            self._read_baseline(self._own.of(Role.BASELINE))
        for outcome in self._cell.outcomes:
            if outcome.step not in FIRST_STEPS:
                self._read_later_step(outcome)
        if self._job.header.rehearsals.destroy and self._job.start.is_given:
            self._gaps.append(GapKind.DESTROY_ON_STATE.about())
        if Role.FRESH in self._own.transcripts:
            self._read_fresh(self._own.of(Role.FRESH))
        return self._published()

    def _published(self) -> CellResult:
        job, masks, outcomes = self._job, self._masks, self._own.outcomes
        source, providers = self._errors.source, job.target.providers
        findings = [with_needed_release(masks.finding(one), source, providers) for one in self._findings]
        result = decided(job.header, findings, map(masks.gap, self._gaps))
        if result.complete and not self._has_error() and not any(finding.run for finding in findings):
            result = adding(result, gaps=(GapKind.STAGE_FAILED.about(s.stage) for s in self._not_passed()))
        plan = self._cell.of(Step.PLAN)
        doubted = (part for part in self._in_the_way if part.reason != REFUSED)
        invented = sorted(set(map(masks.text, self._sides.invented)))
        return replace(
            result,
            warnings=tuple(map(masks.notice, self._warnings())),
            stages=tuple(stage for stage in Stage if any(outcome.stage is stage for outcome in outcomes)),
            resources=masks.addresses(self._planned if self._cell.passed(Step.PLAN) else ()),
            dynamic_blocks=_dynamic_blocks(job.target.workspace, plan) if plan else (),
            rehearsed=masks.addresses(self._rehearsed - self._not_rehearsed),
            not_rehearsed=masks.addresses(self._not_rehearsed),
            tests=with_statuses(job.header.tests, self._cell.of(Step.TEST)),
            not_imported=masks.addresses(self._not_imported),
            left_out=tuple(dict.fromkeys([*self._left_out, *doubted])),
            refused=tuple(dict.fromkeys(part for part in self._in_the_way if part.reason == REFUSED)),
            unanswered=tuple(sorted({masks.text(str(r)) for one in outcomes for r in one.unanswered})),
            invented=tuple(invented),
            notes=(*map(masks.sentence, self._notes), *map(Note.INVENTED_OBJECT.format, invented)),
        )

    def _has_error(self) -> bool:
        return any(finding.kind in ERRORS for finding in self._findings)

    def _not_passed(self) -> Iterator[Step]:
        """A baseline that fails shows in the upgrade, and a fresh apply on the objects that count for it."""
        for scenario in self._job.scenarios:
            if scenario.role is Role.CELL or (scenario.role is Role.FRESH and not self._has_newer_objects):
                seen = self._own.of(scenario.role)
                yield from (s for s in scenario.steps if s not in OPTIONAL and not seen.passed(s))

    @property
    def _has_newer_objects(self) -> bool:
        return self._own.age is ObjectAge.OLD and self._other_age is not None

    def _read_first_steps(self) -> None:
        cell, workspace = self._cell, self._job.target.workspace
        self._find_what_is_in_the_way(cell, self._errors)
        outcomes = [outcome for outcome in cell.outcomes if outcome.step in FIRST_STEPS]
        stops_as_unsafe = cell.passed(Step.VALIDATE)
        if not cell.passed(Step.INIT) and (validate := cell.of(Step.VALIDATE)):
            sequels = (ErrorKind.PLUGIN_FAILED, ErrorKind.NOT_INITIALISED)
            own = replace(
                validate, diagnostics=tuple(d for d in validate.diagnostics if kind_of(d) not in sequels)
            )
            if own.panic or own.errors:
                outcomes = [own]
            elif workspace.unsafe and _only_lacks_downloads(outcomes[0]):
                outcomes, stops_as_unsafe = (
                    [],
                    True,
                )  # what tfmatrix could not read named them, so that is the cause
            else:
                outcomes = outcomes[:1]
        self._findings += (finding for outcome in outcomes for finding in self._errors.findings(outcome))
        if not cell.passed(Step.INIT):  # no provider has been asked anything
            self._findings = [replace(f, by_core=f.kind in ERRORS) for f in self._findings]
        self._gaps += map(GapKind.UNSAFE.about, workspace.unsafe if stops_as_unsafe else ())
        if (plan := cell.of(Step.PLAN)) and plan.succeeded:
            self._findings += broken_assertions(
                self._job.assertions, plan, self._errors.source, self._left_out
            )
            self._gaps += [
                *map(GapKind.BLIND_SPOT.about, workspace.blind_spots),
                *_without_instances(workspace, plan),
            ]
            has_resources = any(block.kind == "resource" for block in workspace.blocks)
            if self._job.must_plan_resources and has_resources and not plan.resources:
                self._gaps.append(GapKind.NO_RESOURCES.about())

    def _read_baseline(self, baseline: Transcript) -> None:
        start = self._sides.baseline
        errors = ErrorReader(replace(self._errors.blame, source=start, default_inputs=False))
        for outcome in baseline.outcomes:
            self._findings += (undecided(one, Doubt.BASELINE_FAILED) for one in errors.findings(outcome))
        self._find_what_is_in_the_way(baseline, errors)
        self._gaps += (
            GapKind.UNSAFE.about(why) for side in self._job.before for why in side.workspace.unsafe
        )
        self._gaps += map(GapKind.BLIND_SPOT.about, start.workspace.blind_spots)
        if not self._cell.of(Step.UPGRADE):
            self._not_rehearsed.update(self._planned)
            return
        for noise in self._sides.control:
            self._read_noise(noise)

    def _read_noise(self, noise: PlannedChange) -> None:
        """What only new objects make the starting version plan is its own fault, and hides nothing else."""
        paths = ", ".join(self._masks.path(attribute.path) for attribute in noise.attributes)
        what = f"{noise.action} {noise.address}" + (f" ({paths})" if paths else "")
        is_missing = noise.action is Action.CREATE and not self._job.start.is_given
        if self._own.age is ObjectAge.NEW and self._other_age and not is_missing:
            old = self._other_age.of(Role.BASELINE).snapshot
            if old and noise.address not in {change.address for change in old.control}:
                self._notes.append(Note.CONTROL_ON_NEW_OBJECTS.format(what))
                return
        gap = GapKind.NOT_CREATED.about(noise.address) if is_missing else GapKind.ALSO_IN_CONTROL.about(what)
        is_update, unset = noise.action is Action.UPDATE, self._sides.unset_behind(noise)
        if self._job.start.is_given and is_update and not noise.attributes:
            return  # only a value's mark as sensitive differs, which a recorded answer lacks
        self._gaps.append(GapKind.MADE_UP_IN_CONTROL.about(what, listed(unset)) if unset else gap)
        if not (unset and is_update):  # such an update hides no replacement
            self._not_rehearsed.add(noise.address)

    def _read_later_step(self, outcome: Outcome) -> None:
        errors = self._errors.findings(outcome)
        match outcome.step:
            case Step.UPGRADE:
                self._read_upgrade(outcome, errors)
            case Step.SETTLE:
                errors = [finding for finding in errors if finding.address not in self._not_rehearsed]
                if any(finding.stopped_by for finding in self._findings):  # which has said so
                    errors = [f for f in errors if not parse_error(f.summary).is_about_protection]
                self._add_errors(errors, Doubt.CHANGE_FAILED)
                failed = {finding.address for finding in errors}
                planned = [finding for finding in self._findings if finding.stage is Stage.UPGRADE]
                self._findings += (
                    f for f in self._changes.settled(outcome, planned) if f.address not in failed
                )
            case Step.APPLY:
                self._add_errors(errors, Doubt.APPLY_FAILED)
                self._rehearsed.update(outcome.resources)
                self._not_rehearsed.update(set(self._planned) - set(outcome.resources))
            case Step.DESTROY:
                self._add_errors(errors, Doubt.DESTROY_FAILED)
                for call in outcome.unconfigured_calls:
                    summary = Summary.UNCONFIGURED_CALL.format(self._job.target.core, call)
                    found = Finding(Verdict.UNCONFIGURED_CALL, Stage.DESTROY, call, None, None, None, summary)
                    self._findings.append(found)
            case Step.TEST:
                self._findings += run_findings(self._errors, outcome)
                self._gaps += map(GapKind.BLIND_SPOT.about, self._job.target.workspace.blind_spots)
            case _:
                self._findings += errors

    def _read_upgrade(self, upgrade: Outcome, errors: list[Finding]) -> None:
        job, start = self._job, self._sides.baseline
        known = {(finding.address, finding.summary) for finding in self._findings}
        for finding in errors:
            if (finding.address, finding.summary) not in known:
                if finding.file is None:  # a resource that only the starting configuration has
                    place = start.place_of(start.block_for(finding.address))
                    finding = replace(finding, file=place.file, line=place.line, source=place.source)
                self._findings.append(replace(finding, notes=(*finding.notes, job.start.basis)))
        if upgrade.succeeded:
            self._rehearsed.update(upgrade.resources)
            self._not_rehearsed.update(upgrade.unread)
            self._findings += self._changes.upgraded(upgrade)
            self._findings += (
                self._changes.not_refreshed(upgrade) if job.given and job.given.inventory else ()
            )
            self._gaps += [*self._sides.changed_stand_ins(), *self._sides.swapped_data_sources(upgrade)]
            self._gaps += self._sides.read_late(upgrade)

    def _read_fresh(self, fresh: Transcript) -> None:
        asked, findings = self._job.header.rehearsals, list(self._fresh_findings(fresh))
        self._find_what_is_in_the_way(fresh, self._errors)
        if self._has_newer_objects and self._other_age and Role.FRESH in self._other_age.transcripts:
            # What an apply makes is new. If that went well, only a planned change counts on old objects.
            on_new = set(map(identity, self._fresh_findings(self._other_age.of(Role.FRESH))))
            self._findings += (f for f in findings if (f.changes and not f.doubt) or identity(f) in on_new)
            return
        self._findings += findings
        last = fresh.of(Step.IMPORT if asked.imports else Step.CONTROL)
        done = set(last.resources if last and last.succeeded else ())
        for failure in last.failed_imports if last else ():
            (self._not_imported if failure.has_no_import else self._not_rehearsed).add(failure.address)
        self._rehearsed.update(done if asked.apply else done - self._not_imported)
        if missing := sorted(set(self._planned) - done):
            self._not_rehearsed.update(missing)
            explained = {finding.address for finding in findings if not finding.changes}
            if others := [one for one in missing if explained.isdisjoint([one, without_keys(one)])]:
                self._gaps.append(GapKind.NOT_APPLIED.about(listed(others)))

    def _fresh_findings(self, fresh: Transcript) -> Iterator[Finding]:
        source = self._errors.source
        changes = ChangeReader(self._errors.blame, Sides(source, source, Start.FRESH))
        applied, control = fresh.of(Step.APPLY), fresh.of(Step.CONTROL)
        for outcome in fresh.outcomes:
            yield from failures(self._errors, outcome)
            match outcome.step:
                case Step.CONTROL if applied and self._job.header.rehearsals.apply:
                    yield from changes.applied(outcome, applied)
                case Step.IMPORT if control:
                    yield from changes.imported(outcome, control)

    def _find_what_is_in_the_way(self, seen: Transcript, errors: ErrorReader) -> None:
        self._in_the_way += (part for outcome in seen.outcomes for part in parts_with_errors(errors, outcome))

    def _add_errors(self, findings: Iterable[Finding], why: Doubt) -> None:
        """Of a step that applies. Most are the fake API's doing."""
        for finding in findings:
            is_definite = finding.refused_by or finding.kind is Verdict.ORPHANED_PROVIDER
            self._findings.append(finding if is_definite else undecided(finding, why))

    def _warnings(self) -> tuple[Notice, ...]:
        """Each once, though validate and every plan repeat it."""
        distinct: dict[Notice, Notice] = {}
        for outcome in self._cell.outcomes:
            for notice in self._errors.warnings(outcome):
                distinct.setdefault(replace(notice, stage=Stage.INIT), notice)
        return tuple(distinct.values())


def _dynamic_blocks(workspace: Workspace, plan: Outcome) -> tuple[str, ...]:
    written = {f"{block.address}.{path}" for block in workspace.blocks for path in block.dynamic}
    return tuple(name for name in plan.nested_blocks if name in written)


def _only_lacks_downloads(init: Outcome) -> bool:
    kinds = set(map(kind_of, init.errors))
    return not (init.stopped or init.panic) and kinds <= {ErrorKind.PLUGIN_FAILED, ErrorKind.DOWNLOAD_FAILED}


def _without_instances(workspace: Workspace, plan: Outcome) -> list[Gap]:
    planned = set(map(without_keys, plan.resources))
    return [
        GapKind.NO_INSTANCES.about(influence.subject, ", ".join(left_out))
        for influence in workspace.influences
        if (left_out := [address for address in influence.decides_count_of if address not in planned])
    ]
