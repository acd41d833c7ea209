"""One release's processes, each shared by many specimens, and finding out whose call made it panic."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.radar.providers.client import Client, Gone, Refused
from tfmatrix.radar.specimens.specimen import Refusal
from tfmatrix.terraform.output import panic_trace
from tfmatrix.terraform.relay.decoding import decode_schema
from tfmatrix.terraform.relay.plugin import SCHEMA_METHODS, Plugin
from tfmatrix.terraform.relay.schema import RawSchema

T = TypeVar("T")
_SHARED_TRIES = 2
_CALLS_PER_PROCESS = 16  # a panic makes all of them start again
_IDLE_PROCESSES = 3
# A batch would wait for more requests, and send those of several specimens as one.
_SETTINGS = {"batching": [{"enable_batching": False}]}


class Panic(Refused):
    """Its one refusal is the trace."""


class _Process:
    def __init__(self, plugin: Plugin) -> None:
        self.plugin = plugin
        self.room = _CALLS_PER_PROCESS
        self._lock = threading.Lock()
        self.log: str | None = None  # once it has ended

    def end(self, *, failed: bool) -> str:
        with self._lock:
            if self.log is None:
                self.plugin.failed = failed
                self.log = self.plugin.stop()
            return self.log


class Processes:
    def __init__(self, executable: Path, raw: RawSchema, cwd: Path, env: dict[str, str]) -> None:
        self._executable, self._cwd, self._env = executable, cwd, env
        self.schema: ProviderSchema = decode_schema(raw)
        self._must_request_schema = raw.cut(frozenset()).must_be_requested
        self._lock = threading.Lock()
        self._running: list[_Process] = []
        self._panicky: set[str] = set()  # types
        self._settings = _SETTINGS

    def run(self, kind: str, work: Callable[[Plugin], T]) -> T:
        """A panic ends every call in flight, so `work` may be called again. It counts only when alone."""
        for _ in range(_SHARED_TRIES):
            if kind in self._panicky:
                break
            with self._share_of_a_process(1) as process:
                try:
                    return work(process.plugin)
                except Gone:
                    if _mentions(panic_trace(process.end(failed=True)) or "", kind):
                        break
        with self._share_of_a_process(_CALLS_PER_PROCESS) as process:
            return self._alone(process, kind, work)

    def run_afresh(self, kind: str, work: Callable[[Plugin], T]) -> T:
        """In a process that remembers nothing."""
        process = self._start()
        try:
            return self._alone(process, kind, work)
        finally:
            process.end(failed=False)

    def _alone(self, process: _Process, kind: str, work: Callable[[Plugin], T]) -> T:
        try:
            return work(process.plugin)
        except Gone:
            if trace := panic_trace(process.end(failed=True)):
                self._panicky.add(kind)
                raise Panic(Refusal(trace)) from None
            raise

    def close(self) -> None:
        for process in self._running:
            process.end(failed=False)

    @contextmanager
    def _share_of_a_process(self, share: int) -> Iterator[_Process]:
        with self._lock:
            self._running = [one for one in self._running if one.log is None]
            if not (process := next((one for one in self._running if one.room >= share), None)):
                self._running.append(process := self._start())
            process.room -= share
        try:
            yield process
        finally:
            with self._lock:
                process.room += share
                idle = [one for one in self._running if one.room == _CALLS_PER_PROCESS and one.log is None]
                for spare in idle[_IDLE_PROCESSES:]:
                    spare.end(failed=False)

    def _start(self) -> _Process:
        plugin = Plugin(self._executable, self._cwd, self._env)
        if self._must_request_schema:
            plugin.call(SCHEMA_METHODS[plugin.protocol], b"")
        try:
            Client(plugin, self.schema).configure(self._settings)
        except (Gone, Refused):
            plugin.stop()
            if not self._settings:
                raise
            self._settings = {}  # some releases panic on any `batching` block
            return self._start()
        return _Process(plugin)


def _mentions(trace: str, kind: str) -> bool:
    return kind.partition("_")[2].replace("_", "") in trace.lower().replace("_", "")
