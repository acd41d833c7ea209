import os
import resource
from types import SimpleNamespace

import psutil
import pytest

from tfmatrix.engine import workers
from tfmatrix.runners.base import MachineSize

GIB = 2**30
UNLIMITED = resource.RLIM_INFINITY


@pytest.fixture(autouse=True)
def open_files(monkeypatch, tmp_path):
    """A host of 16 cores and 64 GiB in no control group, and its soft and hard limits on open files."""
    limits = [UNLIMITED, UNLIMITED]

    def set_limits(_, new):
        limits[:] = new

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=64 * GIB))
    monkeypatch.setattr(workers, "Path", lambda _: tmp_path / "none")
    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", set_limits)
    return limits


@pytest.mark.parametrize(
    ("machine", "cores", "jobs"),
    [
        (None, 16, 64),
        (MachineSize(2, 32 * GIB), 2, 8),
        (MachineSize(16, 4 * GIB), 16, 4),
        (MachineSize(1, GIB // 4), 1, 1),
        (MachineSize(96, 512 * GIB), 16, 64),
    ],
)
def test_the_smaller_of_host_and_engine_decides(machine, cores, jobs):
    assert (workers.cores(machine), workers.default_jobs(machine)) == (cores, jobs)


@pytest.mark.parametrize(
    ("soft", "hard", "raised", "jobs"),
    [
        (256, UNLIMITED, 10240, 64),
        (256, 256, 256, 12),
        (256, 512, 512, 28),
        (65536, 65536, 65536, 64),
        (UNLIMITED, UNLIMITED, UNLIMITED, 64),
    ],
)
def test_the_limit_on_open_files_is_raised_or_else_kept_to(open_files, soft, hard, raised, jobs):
    open_files[:] = soft, hard
    workers.allow_more_open_files()
    assert (open_files, workers.default_jobs(None)) == ([raised, hard], jobs)
