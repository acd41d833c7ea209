"""One machine's part: binaries, workers and caches. Jobs in, results out, from any thread."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

from tfmatrix.downloads.binaries.store import Store
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.engine.cache import Cache, key_of, prune_results
from tfmatrix.engine.planning import unavailable
from tfmatrix.engine.rehearsing import Binaries, JobRun, SharedBaselines
from tfmatrix.engine.workers import (
    Workers,
    allow_more_open_files,
    cores,
    default_jobs,
    load_schema,
    render,
    screen,
)
from tfmatrix.findings.conclusion import conclude, is_repeatable
from tfmatrix.model.api import ObjectAge
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.model.radar import Survey
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import TERRAFORM, Release
from tfmatrix.model.results import CellResult
from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.model.workspace import Blobs
from tfmatrix.runners.choose import choose_runner
from tfmatrix.scenario.jobs import Job
from tfmatrix.scenario.tasks import Rendering, RenderRequest, UnitCopy
from tfmatrix.scenario.transcript import Outcome, Rehearsal

_STORE_PER_JOB = 350 * 10**6  # a core and two provider releases
_NO_SANDBOX = "This cell needs an apply, which never runs outside a sandbox. Use --runner docker or local."


@dataclass(frozen=True, slots=True)
class EngineOptions:
    """How cells are run, as opposed to which."""

    runner: str = "auto"
    jobs: int | None = None  # chosen from the cores and the free memory when None
    use_cache: bool = True
    relay: bool = True
    ga_for_beta: bool = False
    offline: bool = False
    scheduler: str | None = None


@dataclass(frozen=True, slots=True)
class AppliedState:
    state: bytes
    succeeded: bool


@dataclass(frozen=True, slots=True)
class Created:
    """What one side of an upgrade makes from nothing."""

    state: bytes
    objects: bytes  # the fake API's
    outcomes: tuple[Outcome, ...]


class Host:
    """Raises UnavailableError if the runner cannot be had."""

    def __init__(self, options: EngineOptions, store: Store, supply: Supply, events: Events) -> None:
        self._options, self._supply = options, supply
        self.runner = choose_runner(options.runner, store.directory, events)
        allow_more_open_files()
        jobs = options.jobs or default_jobs(self.runner.machine)
        # More jobs than workers, so that some fetch binaries or wait for a baseline while others run.
        room = store.limit // _STORE_PER_JOB if store.limit else jobs * 2
        self.concurrency = max(1, min(jobs * 2, room))
        self._workers = Workers(self.runner, store.directory, jobs)
        self._closed = threading.Event()
        self._baselines = SharedBaselines(self._workers, self._closed, use_cache=options.use_cache)
        self._results = Cache(CellResult)
        self._validated: dict[Hashable, Outcome] = {}
        prune_results()

    def close(self) -> None:
        self._closed.set()
        self.runner.close()

    def cached(self, job: Job) -> CellResult | None:
        """Needs no binary to be in the store, only to have been there."""
        if not self._options.use_cache or job.start.is_private:
            return None
        binaries = {}
        for release, core in job.needs:
            if not (binary := self._supply.known(release, core, self.runner.platform)):
                return None
            binaries[release, core] = binary
        return self._results.get(self._key(job, binaries))

    def run(self, job: Job, blobs: Callable[[], Blobs]) -> CellResult:
        with ExitStack() as leases:
            binaries, missing = self.lease(job, leases)
            if missing:
                return unavailable(job.header, missing)
            try:
                result, seen = self._decide(job, binaries, blobs())
            except UnavailableError as error:  # the worker's image
                return unavailable(job.header, [error])
        result = replace(result, binaries=tuple(dict.fromkeys(binaries.values())))
        may_keep = not (result.missing or job.start.is_private or self._closed.is_set())
        if may_keep and is_repeatable(result, seen):
            self._results.put(self._key(job, binaries), result)
        return result

    def apply(self, job: Job, blobs: Blobs) -> list[AppliedState]:
        """Every side in turn, as far as each leaves a state. Raises UnavailableError."""
        if not self.runner.isolated or any(side.workspace.unsafe for side in job.sides):
            return []
        with ExitStack() as leases:
            binaries, missing = self.lease(job, leases)
            if missing:
                raise missing[0]
            job_run = self.job_run(job, binaries, blobs)
            return [
                AppliedState(job_run.blobs[seen.snapshot.state], seen.has_passed)
                for _, seen in job_run.play(job.baselines([*job.before, job.target]), ObjectAge.NEW)
                if seen.snapshot
            ]

    def created(self, job: Job, blobs: Blobs, *, destroys: bool) -> Iterator[Created]:
        """By the start of an upgrade, and by its target. Last, what the start makes of the target's state.

        Each runs only once it is asked for, and the first that leaves nothing ends them.
        With `destroys`, they are what a destroy leaves of the two sides.
        """
        if not self.runner.isolated or not job.baseline or any(side.workspace.unsafe for side in job.sides):
            return
        with ExitStack() as leases:
            binaries, missing = self.lease(job, leases)
            job_run = self.job_run(job, binaries, blobs)
            play = job_run.destroyed if destroys else job_run.afresh
            for seen in () if missing else play(job.baseline):
                left = seen.snapshot
                state, objects = (
                    (job_run.blobs[left.state], job_run.blobs[left.api or ""]) if left else (b"", b"")
                )
                yield Created(state, objects, seen.outcomes)

    def schema(self, provider: Release, core: str = TERRAFORM) -> ProviderSchema:
        """Needs the binary only the first time. Raises UnavailableError."""
        known = self._supply.known(provider, core, self.runner.platform)
        if known and (schema := load_schema(known.sha256)):
            return schema
        with self._supply.lease(provider, core, self.runner.platform) as binary:
            self._workers.read_schema(binary)
        if schema := load_schema(binary.sha256):
            return schema
        raise UnavailableError(provider.name, f"{provider} did not start, or gave no schema.")

    def screen(self, before: Release, after: Release, types: Sequence[str]) -> Iterator[Survey]:
        """For the radar. Raises UnavailableError."""
        if not self.runner.isolated:
            raise UnavailableError("isolation", _NO_SANDBOX.replace("This cell", "The radar"))
        lease = partial(self._supply.lease, core=TERRAFORM, platform=self.runner.platform)
        with lease(before) as old, lease(after) as new:
            most = min(self._workers.limit, cores(self.runner.machine))
            yield from screen(self._workers, most, old, new, types, use_cache=self._options.use_cache)

    def render(self, program: Release, unit: UnitCopy) -> Rendering:
        """Raises UnavailableError."""
        if not self.runner.isolated:
            raise UnavailableError("isolation", _NO_SANDBOX.replace("an apply", "Terragrunt"))
        with self._supply.lease(program, TERRAFORM, self.runner.platform) as binary:
            return render(self._workers, RenderRequest(binary, unit), use_cache=self._options.use_cache)

    def lease(self, job: Job, leases: ExitStack) -> tuple[Binaries, list[UnavailableError]]:
        """All that is missing is named, so that an allowed gap cannot hide another."""
        binaries, missing = {}, []
        for release, core in job.needs:
            try:
                lease = self._supply.lease(release, core, self.runner.platform)
                binaries[release, core] = leases.enter_context(lease)
            except UnavailableError as error:
                missing.append(error)
        return binaries, missing

    def _decide(self, job: Job, binaries: Binaries, blobs: Blobs) -> tuple[CellResult, list[Rehearsal]]:
        if job.needs_apply and not self.runner.isolated:
            if job.test_file:
                return unavailable(job.header, [UnavailableError("isolation", _NO_SANDBOX)]), []
            header = replace(job.header, rehearsals=Rehearsals())
            first_plan, _ = self._decide(replace(job, header=header, before=(), given=None), binaries, blobs)
            result = unavailable(first_plan, [UnavailableError("isolation", _NO_SANDBOX)])
            return replace(result, not_rehearsed=first_plan.resources, rehearsals=job.header.rehearsals), []
        job_run = self.job_run(job, binaries, blobs)
        seen = job_run.rehearsals()
        return conclude(job, seen, job_run.blobs, job_run.marked_values(seen)), seen

    def job_run(self, job: Job, binaries: Binaries, blobs: Blobs) -> JobRun:
        shared = self._workers, self._baselines, self._validated
        return JobRun(job, binaries, dict(blobs), *shared, self._options.relay, self.runner.isolated)

    def _key(self, job: Job, binaries: Binaries) -> str:
        sides = [(side.fingerprint, side.core, side.providers, side.folder) for side in job.sides]
        asked = (job.given, job.assertions, job.must_plan_resources, job.api, job.timeout, job.substituted)
        return key_of(
            job.header, sides, asked, list(binaries.values()), self.runner.name, self._options.relay
        )
