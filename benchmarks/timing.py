"""What a command takes, with its sandboxes, whose processor time the kernel gives to no parent."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_LOOK_SECONDS = 0.2  # what a sandbox uses after the last look is not counted


@dataclass(frozen=True)
class Timed:
    code: int
    output: str
    errors: str
    seconds: float
    processor_seconds: float
    megabytes: float  # of its own process


def timed(command: list[str], folder: Path | None = None) -> Timed:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began, before, used, size = time.monotonic(), sum(os.times()[2:4]), 0.0, 0
        child = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        process = psutil.Process(child.pid)
        while True:
            with suppress(psutil.NoSuchProcess):  # its time has just gone to its parent
                family = (process, *process.children(recursive=True))
                used = max(used, sum(sum(one.cpu_times()[:4]) for one in family))
                size = max(size, process.memory_info().rss)
            with suppress(subprocess.TimeoutExpired):
                code = child.wait(_LOOK_SECONDS)
                break
        seconds, used = time.monotonic() - began, max(used, sum(os.times()[2:4]) - before)
        output.seek(0)
        errors.seek(0)
        return Timed(code, output.read(), errors.read(), seconds, used, size / 2**20)
