"""What the engine needs from a place where workers live, and what all such places share."""

import contextlib
import queue
import subprocess
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tfmatrix.model.errors import FatalError

WORKER_PROGRAM = ("-m", "tfmatrix.worker")
REPLY_LIMIT = 512 * 2**20
STDERR_TAIL = 4000


@dataclass(frozen=True)
class MachineSize:
    cores: int
    memory_bytes: int


class WorkerLost(Exception):
    """The worker died or did not answer in time. It is gone; another one may be started."""


class Worker(ABC):
    """One line in, one line out. A subclass moves the bytes and feeds the `_on_*` methods from a thread."""

    def __init__(self) -> None:
        self._replies: queue.SimpleQueue[bytes | WorkerLost] = queue.SimpleQueue()
        self._unfinished_line = bytearray()
        self._stderr_tail = b""
        self._closing = threading.Lock()
        self.closed = False

    def exchange(self, request: bytes, timeout: float) -> bytes:
        """Send one line and return the answer without its newline. The request's newline is optional."""
        if self.closed:
            raise WorkerLost("the worker was stopped")
        # A stuck worker would block a large write past the time limit.
        threading.Thread(target=self._send_line, args=(request,), daemon=True).start()
        try:
            reply = self._replies.get(timeout=timeout)
        except queue.Empty:
            reply = WorkerLost(f"the worker gave no answer in {timeout:g} s")
        if isinstance(reply, bytes):
            return reply
        self.close()
        tail = self._stderr_tail.decode(errors="replace").strip()
        raise WorkerLost(f"{reply}: {tail}" if tail else str(reply))

    def close(self) -> None:
        """Kill the worker and everything that it started, and return when they are gone."""
        with self._closing:
            if not self.closed:
                self._on_end("the worker was stopped")
                self._destroy()
                self.closed = True

    def _send_line(self, request: bytes) -> None:
        with contextlib.suppress(OSError, ValueError):  # the reading side reports why it died
            self._send(request if request.endswith(b"\n") else request + b"\n")

    def _on_stdout(self, chunk: bytes) -> None:
        *line_ends, rest = chunk.split(b"\n")
        for line_end in line_ends:
            self._replies.put(bytes(self._unfinished_line) + line_end)
            self._unfinished_line.clear()
        self._unfinished_line += rest
        if len(self._unfinished_line) > REPLY_LIMIT:
            self._unfinished_line.clear()
            self._on_end(f"the worker's answer passed the limit of {REPLY_LIMIT / 2**20:g} MiB")

    def _on_stderr(self, chunk: bytes) -> None:
        self._stderr_tail = (self._stderr_tail + chunk)[-STDERR_TAIL:]

    def _on_end(self, reason: str) -> None:
        self._replies.put(WorkerLost(reason))

    @abstractmethod
    def _send(self, data: bytes) -> None: ...

    @abstractmethod
    def _destroy(self) -> None: ...


class Runner(ABC):
    name: str
    isolated: bool  # False: a way out to a network exists, so nothing may be applied
    platform: str  # where the worker runs, such as "linux_amd64"
    machine: MachineSize | None = None  # for workers that may be in a virtual machine, smaller than the host

    def __init__(self, store: Path, program: Sequence[str] = WORKER_PROGRAM) -> None:
        self._store = store.absolute()
        self._program = program
        self._workers: list[Worker] = []
        self._closed = False
        self._launching = 0
        self._changed = threading.Condition()

    def start(self) -> Worker:
        self._refuse_if_closed()
        self.prepare()
        with self._changed:
            self._refuse_if_closed()
            self._launching += 1
        try:
            worker = self.launch()
            with self._changed:
                self._workers = [other for other in self._workers if not other.closed] + [worker]
        finally:
            with self._changed:
                self._launching -= 1
                self._changed.notify_all()
        return worker

    def close(self) -> None:
        """Kill every worker, also those that other threads are just starting."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._launching)
            workers = list(self._workers)
        for worker in workers:
            worker.close()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise FatalError("No worker can be started: the run has been stopped.")

    def _worker_arguments(self, store: str, scratch: str) -> list[str]:
        return [*self._program, "--store", store, "--scratch", scratch]

    @abstractmethod
    def interactive(self, arguments: list[str], directory: Path) -> int:
        """Run the worker's `--shell` on the user's terminal, with `directory` visible, for its exit code."""

    @abstractmethod
    def prepare(self) -> None:
        """Slow set-up that only a run which starts a worker should pay for. Called before every launch."""

    @abstractmethod
    def launch(self) -> Worker:
        """One new worker. Callers use `start`, which keeps track of it."""


def describe_exit(code: int) -> str:
    """Sandboxes pass on a death by signal as 128 plus its number, and `subprocess` as a negative code."""
    if code < 0 or code > 128:
        return f"the worker was killed by signal {-code if code < 0 else code - 128}"
    return f"the worker exited with code {code}"


class ProcessWorker(Worker):
    """`process` has three unbuffered pipes. `kill` ends it and its descendants, and waits for that."""

    def __init__(self, process: subprocess.Popen[bytes], kill: Callable[[], None]) -> None:
        super().__init__()
        self._process = process
        self._kill = kill
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        readers = [
            threading.Thread(target=_drain, args=(pipe, sink), daemon=True)
            for pipe, sink in [
                (self._process.stdout, self._on_stdout),
                (self._process.stderr, self._on_stderr),
            ]
        ]
        for reader in readers:
            reader.start()
        code = self._process.wait()
        for reader in readers:
            reader.join(timeout=0.5)  # an orphan may hold the pipe open
        self._on_end(describe_exit(code))

    def _send(self, data: bytes) -> None:
        assert self._process.stdin
        remaining = memoryview(data)
        while remaining:
            remaining = remaining[self._process.stdin.write(remaining) :]

    def _destroy(self) -> None:
        self._kill()
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()


def _drain(pipe: IO[bytes], sink: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(2**16):
            sink(chunk)
