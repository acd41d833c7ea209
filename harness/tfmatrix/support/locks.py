"""Locks that the operating system releases when their process dies, however it dies."""

import fcntl
import os
import shutil
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tfmatrix.model.errors import CancelledError

_POLL_SECONDS = 0.05


@contextmanager
def try_lock(path: Path, *, shared: bool = False) -> Iterator[bool]:
    """Yields whether the lock was free. Threads exclude each other too, as each opens the file anew."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            acquired = True
        except BlockingIOError:
            acquired = False
        yield acquired
    finally:
        os.close(descriptor)


@contextmanager
def lock(path: Path, *, shared: bool = False, cancelled: threading.Event | None = None) -> Iterator[None]:
    cancelled = cancelled or threading.Event()
    while True:
        with try_lock(path, shared=shared) as acquired:
            if acquired:
                yield
                return
        if cancelled.wait(_POLL_SECONDS):
            raise CancelledError


@contextmanager
def scratch_folder(
    parent: Path, locks: Path, key: str, cancelled: threading.Event | None = None
) -> Iterator[Path]:
    """An empty folder that is ours until the block ends. Waits for whoever else is working on `key`."""
    folder = parent / key
    with lock(locks / key, cancelled=cancelled):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned(parent: Path, locks: Path) -> None:
    """Remove the scratch folders of processes that were killed."""
    for folder in parent.iterdir():
        with try_lock(locks / folder.name) as abandoned:
            if abandoned:
                shutil.rmtree(folder, ignore_errors=True)


class KeyedLocks:
    """One thread lock for each key."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}

    def __getitem__(self, key: Hashable) -> threading.Lock:
        return self._locks.setdefault(key, threading.Lock())
