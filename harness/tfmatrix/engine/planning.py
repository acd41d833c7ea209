"""Cells into jobs: prepare each configuration once, and choose a release for every provider."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from tfmatrix.changes.common_inputs import carried, common_inputs, differing_outright
from tfmatrix.changes.settings import moves_in, renamer
from tfmatrix.config.roles import role_of
from tfmatrix.engine.user_files import read_start
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.declared import Requirement, contradictory
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.families import ga_build, has_fake_api, in_step, is_beta
from tfmatrix.model.releases import TERRAFORM, Catalog, Release, reads_tofu_files
from tfmatrix.model.results import (
    BaselineRecord,
    CellResult,
    RunResult,
    RunStatus,
    UnmetConstraint,
    Untested,
    Verdict,
)
from tfmatrix.model.review import FolderRole
from tfmatrix.model.versions import Version
from tfmatrix.model.workspace import Blobs, Cause, Workspace, digest
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.builder import Builder
from tfmatrix.scenario.jobs import Job, Side
from tfmatrix.scenario.starts import Start, start_from
from tfmatrix.scenario.transcript import Snapshot
from tfmatrix.support.codec import encode
from tfmatrix.support.deciding import decided
from tfmatrix.support.text import listed, printable
from tfmatrix.support.wording.reasons import Assumption, GapKind, Note, Unused
from tfmatrix.terraform.state import state_providers, with_blocks

_FIRST_WITH_TESTS = Version(1, 6, 0)


def unavailable(header: CellResult, errors: Iterable[UnavailableError]) -> CellResult:
    errors = list(errors)
    header = replace(header, missing=tuple(dict.fromkeys(error.name for error in errors)))
    return decided(header, header.findings, map(GapKind.UNAVAILABLE.about, errors))


def _broken(header: CellResult, error: str) -> CellResult:
    error = printable(error)  # it may name a file that JSON cannot
    return decided(replace(header, error=error), (), [GapKind.ERROR.about(error)])


class Planner:
    def __init__(self, builder: Builder, catalog: Catalog, *, ga_for_beta: bool) -> None:
        self._builder, self._ga_for_beta = builder, ga_for_beta
        self._listing = cache(catalog.listing)
        self._read_start = cache(self._load_start)
        self._states: Blobs = {}
        self._fingerprints: dict[int, tuple[Workspace, str]] = {}  # holding the object keeps its id unique

    def plan(self, cell: Cell) -> Job | CellResult:
        """A result straight away for a cell that will not run."""
        header = header_of(cell)
        if cell.skip is not None:
            return replace(header, verdict=Verdict.SKIPPED, notes=(cell.skip,))
        if cell.error:
            return _broken(header, cell.error)
        try:
            return self._job(cell, header)
        except UnavailableError as error:
            return unavailable(header, [error])
        except ConfigError as error:
            return _broken(header, str(error))

    def newest(self, core: str) -> Release:
        return Release(core, (self._listing(core, core).versions or ("latest",))[-1])

    def blobs(self, job: Job) -> Blobs:
        private = filter(None, (*job.given.blobs, job.whole_state)) if job.given else ()
        blobs = {key: self._states[key] for key in private}
        for side in job.sides:
            blobs |= self._builder.blobs(side.workspace.tree)
        return blobs

    def _job(self, cell: Cell, header: CellResult) -> Job | CellResult:
        start = cell.baseline
        named = [cell.core, cell.provider, start.core if start else None, _column(cell, start)]
        for release in filter(None, named):
            _require_resolved(release)
        if not cell.is_on_a_state:  # so nothing keeps its results private
            cell = cell.changing(partial(replace, recorded=None))
        cell = self._with_common_inputs(cell)
        start = cell.baseline
        workspace = self._builder.prepare(cell.configuration, cell.core, cell.provider)
        stops = [*start.earlier, start] if start else []
        befores = [self._builder.prepare(one.configuration, one.core, _column(cell, one)) for one in stops]
        before = befores[-1] if befores else None
        if workspace.is_all_out_of_scope and (not before or all(b.kind != "resource" for b in before.blocks)):
            return replace(
                header,
                verdict=Verdict.SKIPPED,
                notes=(Note.ALL_OUT_OF_SCOPE.value,),
                untested=workspace.untested,
            )
        if test_file := workspace.tree.test_file:
            header = replace(header, tests=_runs_in(workspace), directory=workspace.directory)
            if why := _why_unread(test_file, cell.core):
                return skipping(header, why)
        given, whole, in_state = None, None, set[str]()
        if start and start.files:
            given, in_state = self._read_start(tuple(start.files.items()), workspace.out_of_scope)
            if cell.configuration.only is not None:
                whole, (given, in_state) = given.state, self._cut_down(given, cell, start)
        names_before = in_state.union(*(one.providers for one in befores))
        # The state still needs its providers when the configuration no longer does.
        names = {*workspace.providers, *names_before}
        known = [*workspace.requirements]
        known += [r for r in (before.requirements if before else ()) if r.name not in workspace.providers]
        versions = self._versions(names, cell.pins, known, cell.core.name)
        builds = {name: name for name in names}
        column = cell.provider.name if cell.provider else ""
        if column not in names and ga_build(column) in names:
            builds[ga_build(column)] = column
        substituted = tuple(name for name in sorted(names) if self._ga_for_beta and is_beta(builds[name]))
        builds |= {name: ga_build(name) for name in substituted}
        starts = []
        for stop, prepared in zip(stops, befores, strict=True):
            alike = {n: v for n, v in versions.items() if _allowed(prepared.requirements, [n], v)}
            pinned = self._versions(names_before, alike | stop.pins, prepared.requirements, stop.core.name)
            folder = Path(os.path.relpath(stop.configuration.path, cell.configuration.path)).as_posix()
            starts.append(replace(self._side(prepared, stop.core, builds, pinned), folder=folder))
        chosen = versions | {cell.core.name: cell.core.version}
        target = self._side(workspace, cell.core, builds, versions)
        record = header.baseline
        if record and start:
            untracked = self._builder.untracked(start.configuration)
            record = replace(record, assumptions=_assumptions(starts[-1].workspace, workspace, untracked))
            if not given and _are_identical(starts[-1], target):
                record, starts = replace(record, identical=True), []
        unmet = _unmet_constraints(workspace, chosen)
        named_files = (workspace.origins[path].file for path in workspace.tree.var_files)
        header = replace(
            header,
            baseline=record,
            declared=not unmet,
            unmet=unmet,
            untested=_untested_inputs(cell, workspace, before),
            substituted=bool(substituted),
            directory=workspace.directory,
            made_up=self._made_up(cell, [workspace, *befores]),
            var_files=tuple(
                file for file in named_files if not (file.startswith("<") or file.endswith(".hcl"))
            ),
            notes=(*cell.notes, *workspace.notes),
        )
        return Job(
            header=header,
            target=target,
            before=tuple(starts),
            given=given,
            whole_state=whole,
            assertions=cell.assertions,
            must_plan_resources=cell.must_plan_resources,
            api=cell.api,
            timeout=cell.timeout,
            substituted=substituted,
        )

    def _made_up(self, cell: Cell, sides: Iterable[Workspace]) -> tuple[str, ...]:
        """A deployment's inputs that nothing sets, as far as the cell's blocks rest on them."""
        names = {
            one.subject
            for side in sides
            for one in side.influences
            if one.cause in (Cause.INVENTED, Cause.DEFAULT) and one.members.keys() - {one.subject}
        }
        if not names or not cell.configuration.invent_vars:
            return ()
        side = self._builder.assembly(cell.configuration, cell.core, cell.provider)
        names -= {f"var.{n}" for n in side.inputs.of_unit if side.unit and not side.unit.input(n).guesses}
        return tuple(sorted(names)) if role_of(side.root) is FolderRole.DEPLOYMENT else ()

    def _with_common_inputs(self, cell: Cell) -> Cell:
        if not (start := cell.baseline):
            return cell
        first = (*start.earlier, start)[0]
        before = self._builder.assembly(first.configuration, first.core, _column(cell, first))
        after = self._builder.assembly(cell.configuration, cell.core, cell.provider)
        if outright := differing_outright(before, after):  # as given, so that nothing evens them out
            start = start.changing(partial(_setting, before, outright))
            cell = replace(cell, baseline=start, configuration=_setting(after, outright, cell.configuration))
        if not cell.configuration.invent_vars:
            return cell
        assumed, explored = common_inputs(before, after), carried(cell.configuration.explored, before, after)
        return cell.changing(partial(replace, assumed=assumed, explored=explored))

    def _side(
        self, workspace: Workspace, core: Release, builds: dict[str, str], versions: dict[str, str]
    ) -> Side:
        if id(workspace) not in self._fingerprints:
            # What was left out, such as a folder of reports, comes and goes without changing the work.
            self._fingerprints[id(workspace)] = workspace, digest(encode(replace(workspace, omitted=())))
        providers = {name: Release(builds[name], version) for name, version in sorted(versions.items())}
        for release in providers.values():
            _require_resolved(release)
        return Side(workspace, self._fingerprints[id(workspace)][1], core, providers)

    def _versions(
        self, names: Collection[str], pins: dict[str, str], requirements: Collection[Requirement], core: str
    ) -> dict[str, str]:
        versions = {}
        for name in sorted(names):
            pinned = next((pins[other] for other in (name, *in_step(name)) if other in pins), None)
            together = [other for other in in_step(name) if other in names]
            versions[name] = pinned or self._newest(together, requirements, core)
        return versions

    def _newest(self, names: list[str], requirements: Collection[Requirement], core: str) -> str:
        """The newest version that the constraints on all of `names` allow."""
        listed = ga_build(names[-1]) if self._ga_for_beta else names[-1]
        listing = self._listing(listed, core)
        for version in reversed(listing.versions):
            if _allowed(requirements, names, version):
                return version
        if not listing.versions:
            way_out = f" `--out-of-scope {listed.rpartition('/')[2]}` tests the rest without it."
            reason = f"No source has the provider {listed}." + ("" if has_fake_api(listed) else way_out)
            raise UnavailableError(listed, reason)
        if any(contradictory(requirements, name) for name in names):
            return listing.versions[-1]  # no source is to blame, and the result names the constraints
        constraints = ", ".join(dict.fromkeys(r.constraint for r in requirements if r.name in names))
        raise UnavailableError(
            listed, f"{listing.source} has no release of {listed} that fits {constraints}."
        )

    def _cut_down(self, given: Snapshot, cell: Cell, start: Baseline) -> tuple[Snapshot, set[str]]:
        """As the configuration is, or the resources that it has lost would seem to be destroyed."""
        before = self._builder.assembly(start.configuration, start.core, _column(cell, start))
        after = self._builder.assembly(cell.configuration, cell.core, cell.provider)
        present = {block.address for side in (before, after) for block in side.shared.blocks}
        # Named by a `moved` or `removed` block alone, such as a module with all that it held.
        named = tuple(f"{unit}." for unit in cell.configuration.only or () if unit not in present)
        first, second = (renamer(moves_in(side.root), ()) for side in (before, after))

        def keeps(unit: str) -> bool:
            names = (unit, first(unit), second(unit), second(first(unit)))
            return any(name in present or f"{name}.".startswith(named) for name in names)

        state = with_blocks(self._states[given.state], keeps)
        self._states[digest(state)] = state
        return replace(given, state=digest(state)), state_providers(state)

    def _load_start(
        self, files: tuple[tuple[str, str], ...], out_of_scope: tuple[str, ...]
    ) -> tuple[Snapshot, set[str]]:
        """With the providers of its state."""
        snapshot, blobs = read_start(start_from(dict(files)), dict(files), out_of_scope)
        self._states |= blobs
        return snapshot, state_providers(blobs[snapshot.state])


def _setting(side: Assembly, names: Collection[str], configuration: Configuration) -> Configuration:
    own = {name: value for name, value in side.inputs.invented.items() if name in names}
    return replace(configuration, vars=configuration.vars | own)


def header_of(cell: Cell) -> CellResult:
    start, record = cell.baseline, None
    if start:
        record = BaselineRecord(start.core, _column(cell, start), start.label, start.key, bool(start.files))
        earlier = tuple(filter(None, (_column(cell, one) for one in start.earlier)))
        record = replace(record, refreshed=start_from(start.files) is Start.EXPORT, earlier=earlier)
        if start.configuration.ref:
            record = replace(record, providers=tuple(Release(*pin) for pin in sorted(start.pins.items())))
    identity = (cell.id, cell.fixture, cell.variant, cell.core, cell.provider)
    return CellResult(
        *identity,
        Verdict.INCONCLUSIVE,
        baseline=record,
        notes=cell.notes,
        rehearsals=cell.rehearsals,
        left_out=cell.configuration.left_out,
        inputs=cell.configuration.explored,
        environment=cell.environment,
        only=cell.configuration.only,
    )


def _runs_in(workspace: Workspace) -> tuple[RunResult, ...]:
    blocks = [(workspace.origins[block.file], block) for block in workspace.blocks if block.kind == "run"]
    return tuple(
        RunResult(at.file, at.line(b.first_line), b.address.removeprefix("run.")) for at, b in blocks
    )


def _why_unread(test_file: str, core: Release) -> str | None:
    if core.name == TERRAFORM and Version.parse(core.version) < _FIRST_WITH_TESTS:
        return Unused.NO_TEST_COMMAND.value
    return Unused.TOFU_FILE.value if ".tofutest." in test_file and not reads_tofu_files(core) else None


def skipping(result: CellResult, why: str) -> CellResult:
    """The runs of a test file that came to no end of their own."""
    open_ = (RunStatus.ERROR, RunStatus.NOT_REACHED)
    runs = (
        replace(r, status=RunStatus.SKIPPED, reasons=(why,)) if r.status in open_ else r for r in result.tests
    )
    return replace(result, tests=tuple(runs))


def _are_identical(before: Side, after: Side) -> bool:
    """A file that one side could not read may be the very one that changed."""
    if before.workspace.unsafe or before.workspace.blind_spots:
        return False
    old, new = ((side.workspace.tree, side.core, side.providers) for side in (before, after))
    return old == new


def _column(cell: Cell, start: Baseline | None) -> Release | None:
    if cell.provider is None or start is None:
        return None
    return Release(cell.provider.name, start.pins.get(cell.provider.name, cell.provider.version))


def _allowed(requirements: Iterable[Requirement], names: list[str], version: str) -> bool:
    return all(r.allows(version) for r in requirements if r.name in names)


def _require_resolved(release: Release) -> None:
    if not release.exact:
        raise UnavailableError(release.name, f"No source has a release for {release}.")


def _unmet_constraints(workspace: Workspace, versions: Mapping[str, str]) -> tuple[UnmetConstraint, ...]:
    unmet = []
    for name, version in sorted(versions.items()):
        culprits = contradictory(workspace.requirements, name)
        for found in workspace.requirements:
            if found.name == name and (found in culprits or not found.allows(version)):
                origin = workspace.origins[found.file]
                place = origin.file, origin.line(found.line)
                unmet.append(
                    UnmetConstraint(Release(name, version), found.constraint, *place, found in culprits)
                )
    return tuple(dict.fromkeys(unmet))


def _untested_inputs(cell: Cell, target: Workspace, before: Workspace | None) -> tuple[Untested, ...]:
    """A value that either side of an upgrade takes is in use, unless it was meant for the start alone."""
    if not cell.baseline or not before:
        return target.untested
    own, earlier = cell.configuration.vars, cell.baseline.configuration.vars
    unused_before = {entry.what for entry in before.untested}
    taken_before = {f"var.{name}" for name in earlier} - unused_before
    for_the_start = [name for name in earlier if name not in own or repr(own[name]) != repr(earlier[name])]
    return (
        *(replace(entry, is_gap=False) if entry.what in taken_before else entry for entry in target.untested),
        *(
            Untested(f"upgrade_from.vars.{name}", Unused.UNDECLARED_AT_START.value, is_gap=True)
            for name in for_the_start
            if f"var.{name}" in unused_before
        ),
    )


def _assumptions(before: Workspace, target: Workspace, untracked: frozenset[str]) -> tuple[str, ...]:
    new = sorted(untracked.intersection(target.tree.files))
    return (*before.assumptions, *([Assumption.UNTRACKED.format(listed(new, 4))] if new else []))
