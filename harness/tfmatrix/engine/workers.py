"""Tasks in, replies out, on as few workers as keep the machine busy."""

import contextlib
import os
import resource
import threading
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from math import ceil
from pathlib import Path

from tfmatrix.engine.cache import Cache, key_of
from tfmatrix.model.errors import FatalError, UnavailableError
from tfmatrix.model.radar import Survey, SurveyRequest
from tfmatrix.model.releases import Binary
from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.model.workspace import Blobs
from tfmatrix.runners.base import MachineSize, Runner, Worker, WorkerLost
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import (
    RENDER_SECONDS,
    Rendering,
    RenderRequest,
    Request,
    SchemaRequest,
    Task,
    TaskReply,
    TaskRequest,
    WorkerInput,
)
from tfmatrix.scenario.transcript import Outcome, Transcript
from tfmatrix.support.codec import decode, encode
from tfmatrix.support.files import write_atomically
from tfmatrix.support.locks import KeyedLocks
from tfmatrix.support.paths import kept_schema, stored_schema

_ATTEMPTS = 2
_SCHEMA_SECONDS = 120
_SURVEY_SECONDS = 2 * 3600  # one worker may get the whole provider
_GRACE_SECONDS = 60  # the worker ends a task that overruns; this is for a worker that hangs

_MEMORY_PER_TASK = 800 * 2**20
_MEMORY_FOR_THE_SYSTEM = 512 * 2**20  # an engine tells only its total, which includes its kernel and itself
_TASKS_PER_CORE = 4  # an apply mostly sleeps between polls
_FILES_PER_TASK = 16  # a worker's streams, and the locks and downloads of the two cells that take turns on it
_FILES_FOR_THE_REST = 64
_FILES_WANTED = 10240  # macOS's OPEN_MAX: its hard limit is "unlimited", but it may refuse more than this

_WORTH_A_WORKER = 40  # types


class Workers:
    def __init__(self, runner: Runner, store: Path, limit: int) -> None:
        self._runner, self._store, self.limit = runner, store, limit
        self._slots = threading.Semaphore(limit)
        self._processors = threading.Semaphore(cores(runner.machine))
        self._idle: list[Worker] = []
        self._reading = KeyedLocks()
        self._without_schema: set[str] = set()  # providers that were asked in vain

    @property
    def has_room(self) -> bool:
        """Whether a task would get a worker at once."""
        if is_free := self._slots.acquire(blocking=False):
            self._slots.release()
        return is_free

    def run(self, task: Task, blobs: Blobs) -> TaskReply:
        request_blobs = {sha256: blobs[sha256] for sha256 in task.blobs}
        may_sleep = task.snapshot is not None or any(step.applies for step in task.steps)
        try:
            task = replace(task, relay=task.relay and all(map(self._can_relay, task.providers.values())))
            reply = self._ask(TaskRequest(task, request_blobs), task.timeout, may_sleep=may_sleep)
        except WorkerLost as error:
            first = next(step for step in task.steps if step is not Step.RESTORE)
            return TaskReply(Transcript((Outcome(first, False, stopped=f"its worker was lost: {error}"),)))
        for provider in task.providers.values():
            self._store_schema(provider, reply)  # the worker found the stored one damaged
        return replace(reply, schemas={})

    def read_schema(self, provider: Binary) -> None:
        """Ask the binary, which the caller has leased, and store what it says, if anything."""
        with contextlib.suppress(WorkerLost):
            reply = self._ask(SchemaRequest(provider), _SCHEMA_SECONDS, may_sleep=False)
            if schema := self._store_schema(provider, reply):
                write_atomically(kept_schema(provider.sha256), zlib.compress(schema))

    def survey(self, request: SurveyRequest) -> tuple[Survey, ...]:
        """It applies, so the caller makes sure of the sandbox."""
        for provider in (request.before, request.after):
            if not self._can_relay(provider):
                raise UnavailableError(provider.name, f"{provider.name} {provider.version} gave no schema.")
        try:
            return self._ask(request, _SURVEY_SECONDS, may_sleep=True).surveys
        except WorkerLost as error:
            why = f"Its worker was lost: {error}"
            return tuple(Survey(kind, failure=why, is_lost=True) for kind in request.types)

    def render(self, request: RenderRequest) -> Rendering:
        try:
            return self._ask(request, RENDER_SECONDS, may_sleep=False).rendering
        except WorkerLost as error:
            raise UnavailableError(request.program.name, f"Terragrunt's worker was lost: {error}") from None

    def _can_relay(self, provider: Binary) -> bool:
        stored = stored_schema(self._store, provider.sha256)
        # The cells of a new release start together, and would each read its schema.
        with self._reading[provider.sha256]:
            if not stored.exists() and provider.sha256 not in self._without_schema:
                self.read_schema(provider)
                if not stored.exists():
                    self._without_schema.add(provider.sha256)
            return stored.exists()

    def _store_schema(self, provider: Binary, reply: TaskReply) -> bytes | None:
        if schema := reply.schemas.get(provider.sha256):
            path = stored_schema(self._store, provider.sha256)
            write_atomically(path, schema)
            path.chmod(0o644)
        return schema

    def _ask(self, request: Request, timeout: int, *, may_sleep: bool) -> TaskReply:
        line = encode(WorkerInput(request))
        with contextlib.nullcontext() if may_sleep else self._processors, self._slots:
            reply = self._exchange(line, timeout)
        if reply.disk_full:
            raise FatalError(
                "A worker's scratch space is full. Free some disk space or memory, and run again."
            )
        return reply

    def _exchange(self, line: bytes, timeout: int) -> TaskReply:
        reason = ""
        for _ in range(_ATTEMPTS):
            worker = self._take()
            try:
                reply = decode(TaskReply, worker.exchange(line, timeout + _GRACE_SECONDS))
            except (WorkerLost, ValueError) as error:
                worker.close()
                reason = str(error).strip().splitlines()[-1]
                self._close_idle()  # what killed one has often killed the others
            else:
                self._idle.append(worker)
                return reply
        raise WorkerLost(reason)

    def _take(self) -> Worker:
        try:
            return self._idle.pop()
        except IndexError:
            return self._runner.start()

    def _close_idle(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().close()


def load_schema(sha256: str) -> ProviderSchema | None:
    """From a folder where nothing is evicted. None if that binary's was never read, or is damaged."""
    # Importing protobuf would slow every run, and most never ask.
    from tfmatrix.terraform.relay.decoding import decode_schema
    from tfmatrix.terraform.relay.schema import RawSchema

    try:
        raw = RawSchema.from_bytes(zlib.decompress(kept_schema(sha256).read_bytes()))
    except (OSError, zlib.error):
        return None
    return decode_schema(raw) if raw else None


def cores(machine: MachineSize | None) -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # a container's share, if it has one
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        count = min(count, max(1, round(int(quota) / int(period))))
    return min(count, machine.cores) if machine else count


def default_jobs(machine: MachineSize | None) -> int:
    open_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    limits = [cores(machine) * _TASKS_PER_CORE, _free_memory(machine) // _MEMORY_PER_TASK]
    if open_files != resource.RLIM_INFINITY:
        limits.append((open_files - _FILES_FOR_THE_REST) // _FILES_PER_TASK)
    return max(1, min(limits))


def allow_more_open_files() -> None:
    """A process on macOS starts with a limit of 256, which it may raise itself."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(_FILES_WANTED, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with contextlib.suppress(OSError, ValueError):  # `default_jobs` then keeps within the old limit
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _free_memory(machine: MachineSize | None) -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    with contextlib.suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(free, machine.memory_bytes - _MEMORY_FOR_THE_SYSTEM) if machine else free


def render(workers: Workers, request: RenderRequest, *, use_cache: bool) -> Rendering:
    """The two sides of a change, and its later pushes, mostly hold the same unit."""
    cache, key = Cache(Rendering), key_of(request)
    if use_cache and (known := cache.get(key)):
        return known
    rendering = workers.render(request)
    # Any other failure may have been this machine's.
    if rendering.settings or not request.unit.outputs.keys() >= {*rendering.asked}:
        cache.put(key, rendering)
    return rendering


def screen(
    workers: Workers, most: int, before: Binary, after: Binary, types: Sequence[str], *, use_cache: bool
) -> Iterator[Survey]:
    """On at most `most` workers. The caller has leased both binaries."""
    cache = Cache(Survey)
    pending = []
    for kind in types:
        if use_cache and (known := cache.get(key_of(before, after, kind))):
            yield known
        else:
            pending.append(kind)
    # One batch each, since a batch ends with its slowest type, which sleeps for minutes. Neighbours in the
    # alphabet stay together: they share parents and Discovery documents.
    count = min(most, ceil(len(pending) / _WORTH_A_WORKER))
    batches = [pending[len(pending) * at // count : len(pending) * (at + 1) // count] for at in range(count)]
    threads = ThreadPoolExecutor(most)
    try:
        running = [threads.submit(workers.survey, SurveyRequest(before, after, (*b,))) for b in batches]
        for survey in (survey for done in as_completed(running) for survey in done.result()):
            if not survey.failure:  # which may have been this machine's
                cache.put(key_of(before, after, survey.type), survey)
            yield survey
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
