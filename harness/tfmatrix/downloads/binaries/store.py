"""Executables by content hash, shared between parallel runs.

<sha256>/binary     readable by everyone: workers run as another user
.index/records/     which build of which source gave which binary; outlives eviction
.index/listings/    the versions that each source listed
.index/verified/    the state in which each binary was last hashed
.index/locks/       shared while a binary is in use, exclusive while one is fetched or evicted
.index/partial/     work in progress, named after the lock that guards it
"""

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ByteSize, TypeAdapter, ValidationError

from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import Binary, Release
from tfmatrix.support.codec import decode, encode
from tfmatrix.support.files import write_atomically
from tfmatrix.support.locks import KeyedLocks, lock, remove_abandoned, scratch_folder, try_lock
from tfmatrix.support.paths import cache_dir, file_sha256, stored_binary, writing_to

DEFAULT_LIMIT = "10GB"
_SHA256 = re.compile(r"[0-9a-f]{64}")
_STORED_FILE = re.compile(r"binary|schema\.bin|\..*\.partial")
_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?\s*[a-z]*?)b?")  # ByteSize alone reads 1,5GB as one byte


@dataclass(frozen=True, slots=True)
class Record:
    binary: Binary
    product: str  # as the source identifies it
    platform: str


@dataclass(frozen=True, slots=True)
class StoredBinary:
    sha256: str
    release: Release
    source: str
    platform: str
    size: int
    last_use: datetime
    in_use: bool


def default_store() -> "Store":
    return Store(cache_dir() / "store", _parse_limit(os.environ.get("TFMATRIX_CACHE_LIMIT") or DEFAULT_LIMIT))


def _parse_limit(text: str) -> int:
    with suppress(ValidationError):
        if match := _SIZE.fullmatch(text.strip().lower()):
            return int(TypeAdapter(ByteSize).validate_python(f"{match[1]}b"))
    raise ConfigError(f"TFMATRIX_CACHE_LIMIT: {text!r} is not a size. Write one such as 500MB or 10GB.")


class Store:
    def __init__(self, directory: Path, limit: int | None = None) -> None:
        self.directory = directory
        self.limit = limit
        index = directory / ".index"
        self.listings = index / "listings"
        self._records = index / "records"
        self._verified = index / "verified"
        self._locks = index / "locks"
        self._partial = index / "partial"
        self._verifying = KeyedLocks()
        self._needs_pruning = True
        with writing_to(directory):
            directory.mkdir(parents=True, exist_ok=True)
            _share(directory)
            for folder in (index, self._records, self._locks, self._partial):
                folder.mkdir(mode=0o700, exist_ok=True)

    def entries(self) -> list[StoredBinary]:
        """Least recently used first."""
        records = {record.binary.sha256: record for record in self.records()}
        entries = []
        with writing_to(self.directory):
            for last_use, sha256, size in self._contents():
                record = records.get(sha256) or Record(Binary("unknown", "", "", sha256), "", "")
                release = Release(record.binary.name, record.binary.version)
                when = datetime.fromtimestamp(last_use, UTC)
                with try_lock(self._locks / sha256) as free:
                    entries.append(
                        StoredBinary(
                            sha256, release, record.binary.source, record.platform, size, when, not free
                        )
                    )
        return entries

    def prune(self, *, everything: bool = False) -> list[StoredBinary]:
        """Evict down to the limit, or all that is not in use, and return what went. Forgets listings."""
        before = self.entries()
        with writing_to(self.directory):
            evicted = self._shrink_to(-1 if everything else self.limit)
            for listing in self.listings.glob("[!.]*"):  # not one that another run is writing
                listing.unlink(missing_ok=True)
        return [entry for entry in before if entry.sha256 in evicted]

    def record(self, key: str) -> Record | None:
        """A damaged record counts as none."""
        try:
            record = decode(Record, (self._records / key).read_bytes())
            return record if _SHA256.fullmatch(record.binary.sha256) else None
        except (OSError, ValueError):
            return None

    def records(self) -> list[Record]:
        return [record for path in self._records.glob("[!.]*") if (record := self.record(path.name))]

    def remember(self, key: str, record: Record) -> None:
        write_atomically(self._records / key, encode(record))

    def has(self, sha256: str) -> bool:
        return stored_binary(self.directory, sha256).is_file()

    def is_intact(self, sha256: str) -> bool:
        """Hashes the file once a day, and whenever it was touched."""
        path = stored_binary(self.directory, sha256)
        with self._verifying[sha256]:
            try:
                if not self._was_verified(sha256):
                    stamp = self._stamp(sha256)
                    if file_sha256(path) != sha256:
                        return False
                    self._note_verified(sha256, stamp)
            except OSError:
                return False
        # Copying a cache between machines often loses the modes.
        _share(path.parent)
        _share(path)
        return True

    @contextmanager
    def hold(self, sha256: str) -> Iterator[None]:
        """No process evicts this binary meanwhile."""
        with ExitStack() as stack:
            with writing_to(self.directory):
                stack.enter_context(lock(self._locks / sha256, shared=True))
            try:
                yield
            finally:
                with suppress(OSError):
                    os.utime(self.directory / sha256)
        if self._needs_pruning:
            with writing_to(self.directory):
                self._shrink_to(self.limit)

    def scratch(self, key: str, cancelled: threading.Event) -> AbstractContextManager[Path]:
        """A folder on the store's own disk, so that `add` is one rename."""
        return scratch_folder(self._partial, self._locks, key, cancelled)

    def add(self, executable: Path, holds: ExitStack) -> str:
        """Move a file in from a scratch folder, held until `holds` closes. Returns its hash."""
        sha256 = file_sha256(executable)
        holds.enter_context(self.hold(sha256))
        if not self.is_intact(sha256):
            self._shrink_to(self.limit, incoming=executable.stat().st_size)
            target = stored_binary(self.directory, sha256)
            target.parent.mkdir(exist_ok=True)
            _share(target.parent)
            _share(executable)
            executable.replace(target)
            self._note_verified(sha256, self._stamp(sha256))
        return sha256

    def _stamp(self, sha256: str) -> str:
        """The change time is the one that no program can set back."""
        status = stored_binary(self.directory, sha256).stat()
        return f"{status.st_ino} {status.st_size} {status.st_ctime_ns} {datetime.now(UTC).date()}"

    def _was_verified(self, sha256: str) -> bool:
        note = self._verified / sha256
        return note.exists() and note.read_bytes() == self._stamp(sha256).encode()

    def _note_verified(self, sha256: str, stamp: str) -> None:
        with suppress(OSError):  # it only saves time
            write_atomically(self._verified / sha256, stamp.encode())

    def _contents(self) -> list[tuple[float, str, int]]:
        """Last use, hash and size of each folder, oldest first."""
        contents = []
        for folder in self.directory.iterdir():
            if _SHA256.fullmatch(folder.name):
                with suppress(FileNotFoundError, NotADirectoryError):  # being evicted, or the user's
                    files = list(folder.iterdir())
                    if all(_STORED_FILE.fullmatch(file.name) for file in files):
                        size = sum(file.stat().st_size for file in files)
                        contents.append((folder.stat().st_mtime, folder.name, size))
        return sorted(contents)

    def _shrink_to(self, limit: int | None, incoming: int = 0) -> set[str]:
        evicted = set()
        with lock(self._locks / "tidying"):
            remove_abandoned(self._partial, self._locks)
            contents = self._contents()
            excess = 0 if limit is None else incoming + sum(size for _, _, size in contents) - limit
            for _, sha256, size in contents:
                if excess > 0 and self._evict(sha256):
                    evicted.add(sha256)
                    excess -= size
            self._needs_pruning = excess > 0
        return evicted

    def _evict(self, sha256: str) -> bool:
        with try_lock(self._locks / sha256) as free:
            if free:
                shutil.rmtree(self.directory / sha256)
            return free


def _share(path: Path) -> None:
    """Readable and executable by everyone, whatever the umask."""
    mode = path.stat().st_mode & 0o7777
    if mode & 0o755 != 0o755:
        path.chmod(mode | 0o755)
