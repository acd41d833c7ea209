"""The one call through which every command runs its cells.

Terraform stops at its first errors. So a cell runs again without the parts that hide the rest.
"""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial

from tfmatrix.downloads.binaries.store import Store
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.engine.causes import with_causes
from tfmatrix.engine.host import AppliedState, Created, EngineOptions, Host
from tfmatrix.engine.planning import Planner, unavailable
from tfmatrix.engine.remote_states import RemoteStates
from tfmatrix.engine.run_doubts import doubting_runs
from tfmatrix.engine.testing import OnResult, Tester
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.model.families import ga_build
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.results import FIRST_STAGES, UNDECIDED, CellResult, Finding, LeftOut, Stage, Verdict
from tfmatrix.model.schemas import BlockSchema
from tfmatrix.model.versions import version_key
from tfmatrix.prepare.builder import Builder
from tfmatrix.results.outcome import subject
from tfmatrix.scenario.jobs import Job
from tfmatrix.support.deciding import adding
from tfmatrix.support.text import listed
from tfmatrix.support.wording.reasons import Note

_Finished = Iterator[tuple[int, CellResult, bool]]  # a job's position, its result, and whether it was cached

# Terraform skips whatever depends on a block that has an error, so each run may show only the next layer.
_LAYERS_OF_DOUBTS = 12
_LAYERS_OF_ERRORS = 6
_PARTS_NAMED = 4
_SETTINGS = ("terraform", "provider", "variable")
Reruns = Generator[Cell, CellResult, CellResult]  # yields each cell to run, and takes its result


class Engine:
    def __init__(
        self, options: EngineOptions, store: Store, supply: Supply, builder: Builder, events: Events
    ) -> None:
        self._options, self._store, self._supply, self._events = options, store, supply, events
        self._builder = builder
        self.planner = Planner(builder, supply, ga_for_beta=options.ga_for_beta)
        self.remote_states = RemoteStates(builder, self.planner, self._apply)

    @cached_property
    def host(self) -> Host:
        return Host(self._options, self._store, self._supply, self._events)

    def close(self) -> None:
        if "host" in vars(self):
            self.host.close()

    def run(self, cells: Sequence[Cell], on_result: OnResult | None = None) -> list[CellResult]:
        """Results in the order of `cells`, before expectations. A cell may run again with parts left out."""
        # The first reader of a state decides the releases that it is applied with, so the newest goes first.
        resolved = [self.remote_states.resolved(cell) for cell in reversed(cells)][::-1]
        return self._together([around_doubts(cell) for cell in resolved], on_result)

    def past_errors(self, pairs: Sequence[tuple[Cell, CellResult]]) -> list[CellResult]:
        """For results with `refused` parts: each with the errors that its own have hidden."""
        resolved = [(self.remote_states.resolved(cell), result) for cell, result in pairs]
        runs = {at: past_errors(*pair) for at, pair in enumerate(resolved) if self._may_hide_more(*pair)}
        further = dict(zip(runs, self._together([*runs.values()]), strict=True))
        return [further.get(at, result) for at, (_, result) in enumerate(pairs)]

    def _may_hide_more(self, cell: Cell, result: CellResult) -> bool:
        """Not if a first plan has looked at every block and refused it whole."""
        if cell.baseline or any(finding.stage is not Stage.PLAN for finding in result.findings):
            return True
        job = self.planner.plan(cell.with_inputs(result.inputs))
        gone = {part.address for part in result.refused if not part.member}
        blocks = job.target.workspace.blocks if isinstance(job, Job) else ()
        return any(block.address not in gone and block.kind not in _SETTINGS for block in blocks)

    def created(self, cell: Cell, *, destroys: bool = False) -> Iterator[Created]:
        """As `Host.created`, for an upgrade that has run."""
        if isinstance(job := self.planner.plan(self.remote_states.resolved(cell)), Job):
            with suppress(UnavailableError):  # as its result says
                yield from self.host.created(job, self.planner.blobs(job), destroys=destroys)

    def tests(self, cells: Sequence[Cell], on_result: OnResult) -> list[CellResult]:
        """What their test files alone give."""
        tester = Tester(
            lambda files, keep: self._together([_once(file) for file in files], keep), self.planner.newest
        )
        return tester.results(cells, on_result)

    def _doubting_runs(self, result: CellResult, cell: Cell, job: Job) -> CellResult:
        def schema_of(provider: str, resource_type: str) -> BlockSchema | None:
            try:
                schema = self.host.schema(job.target.providers[provider], cell.core.name)
            except UnavailableError:
                return None
            return schema.resources.get(resource_type)

        assembly = self._builder.assembly(cell.configuration, cell.core, cell.provider)
        return doubting_runs(result, assembly, cell.configuration.override_data, cache(schema_of))

    def _apply(self, cell: Cell, job: Job) -> list[AppliedState]:
        if job.substituted:  # find out what the GA build refuses
            [first] = self._together([around_doubts(replace(cell, baseline=None))])
            again = self.planner.plan(cell.without(first.left_out))
            job = again if isinstance(again, Job) else job
        return self.host.apply(job, self.planner.blobs(job))

    def _together(self, runs: Sequence[Reruns], on_result: OnResult | None = None) -> list[CellResult]:
        """In rounds, so that the next cells of all of them keep the machine busy."""
        results: dict[int, CellResult] = {}
        wanted = {at: next(each) for at, each in enumerate(runs)}
        while wanted:
            planned = {at: self.planner.plan(cell) for at, cell in wanted.items()}
            for at, result, cached in self._finish(planned):
                cell = wanted.pop(at)
                if isinstance(job := planned[at], Job):
                    result = with_causes(result, cell, job, self._builder)
                    result = self._doubting_runs(result, cell, job) if job.test_file else result
                try:
                    wanted[at] = runs[at].send(result)
                except StopIteration as end:
                    results[at] = end.value
                    if on_result:
                        on_result(cell, end.value, cached)
        return [results[at] for at in range(len(runs))]

    def _finish(self, planned: dict[int, Job | CellResult]) -> _Finished:
        yield from ((at, item, False) for at, item in planned.items() if isinstance(item, CellResult))
        jobs = {at: item for at, item in planned.items() if isinstance(item, Job)}
        jobs = dict(sorted(jobs.items(), key=lambda item: _by_release(item[1])))
        if self._options.scheduler:
            from tfmatrix.engine.cluster import run_on_cluster

            shareable = {at: jobs.pop(at) for at, job in list(jobs.items()) if not job.start.is_private}
            yield from run_on_cluster(shareable, self.planner.blobs, self._options)
        if jobs:
            yield from self._run_here(jobs)

    def _run_here(self, jobs: dict[int, Job]) -> _Finished:
        try:
            host = self.host
        except UnavailableError as error:
            yield from ((at, unavailable(job.header, [error]), False) for at, job in jobs.items())
            return
        with ThreadPoolExecutor(host.concurrency) as threads:
            try:
                running = {}
                for at, job in jobs.items():
                    if result := host.cached(job):
                        yield at, result, True
                    else:
                        running[threads.submit(host.run, job, partial(self.planner.blobs, job))] = at
                yield from ((running[future], future.result(), False) for future in as_completed(running))
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                self._supply.cancel()
                host.close()
                raise


def _by_release(job: Job) -> tuple[object, ...]:
    """Cells of one release run together, so that it is fetched once and can then be evicted."""
    column = job.header.provider or job.header.core
    return ga_build(column.name), version_key(column.version), not job.needs_apply, job.header.id


def _once(cell: Cell) -> Reruns:
    return (yield cell)


def around_doubts(cell: Cell) -> Reruns:
    """Without the parts whose errors decide nothing, such as what the GA build refuses."""
    result = yield cell
    for _ in range(_LAYERS_OF_DOUBTS):
        if not cell.may_leave_out or result.left_out == cell.configuration.left_out:
            break
        cell = cell.without(result.left_out)
        result = yield cell
    return replace(result, left_out=cell.configuration.left_out)


def past_errors(cell: Cell, result: CellResult) -> Reruns:
    """With the errors behind those of `result`. Once the rest of an upgrade plans, that is rehearsed too."""
    cell = replace(cell.with_inputs(result.inputs), rehearsals=Rehearsals(objects=cell.rehearsals.objects))
    latest, cleared = result, None
    for _ in range(_LAYERS_OF_ERRORS):
        rest = cell.without(tuple(dict.fromkeys([*latest.left_out, *latest.refused])))
        latest = yield from around_doubts(replace(rest, baseline=None))
        result = _merged(result, latest)
        if latest.resources:
            cleared = rest.without(latest.left_out)
        if set(latest.refused) <= set(latest.left_out):
            break
    if cleared and cleared.baseline:
        result = _merged(result, (yield from around_doubts(cleared)))
    return result


def _merged(first: CellResult, later: CellResult) -> CellResult:
    known = {(finding.kind, subject(finding)) for finding in first.findings}
    # The expressions of a part that was left out are still evaluated, and may fail as before.
    said = {(finding.kind, finding.file, finding.line, finding.summary) for finding in first.findings}
    note = Note.PAST_ERRORS.format(listed(list(map(str, later.left_out)), _PARTS_NAMED))
    new = [
        replace(finding, notes=(*finding.notes, note))
        for finding in later.findings
        if finding.kind not in (*UNDECIDED, Verdict.ASSERTION)
        and (finding.kind, subject(finding)) not in known
        and (finding.kind, finding.file, finding.line, finding.summary) not in said
        and not any(_may_miss(finding, part) for part in later.left_out)
    ]
    return adding(replace(first, rehearsed=first.rehearsed or later.rehearsed), findings=new)


def _may_miss(finding: Finding, part: LeftOut) -> bool:
    """Whether an error may be about the very argument that was taken away."""
    name = part.member.rpartition(".")[2]
    is_about_values = finding.stage in FIRST_STAGES and finding.kind is not Verdict.UNSUPPORTED
    return (
        is_about_values and bool(name) and not part.attribute and name in (finding.detail or finding.summary)
    )
