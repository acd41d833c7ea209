"""How much this machine can do at once."""

import contextlib
import os
from pathlib import Path

_MEMORY_PER_TASK = 800 * 2**20
_TASKS_PER_CORE = 4  # an apply mostly sleeps between polls


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # a container's share, if it has one
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        count = min(count, max(1, round(int(quota) / int(period))))
    return count


def default_jobs() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    with contextlib.suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return max(1, min(cores() * _TASKS_PER_CORE, free // _MEMORY_PER_TASK))
