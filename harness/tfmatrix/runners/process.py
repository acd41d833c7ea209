"""A worker that is a child process of ours."""

import contextlib
import subprocess
import threading
from collections.abc import Callable
from typing import IO

from tfmatrix.runners.base import Worker, describe_exit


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
