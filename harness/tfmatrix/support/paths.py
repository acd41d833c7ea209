"""Where tfmatrix keeps things between runs, and what every folder there needs."""

import errno
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from tfmatrix.model.errors import FatalError

REPRO_TASK = "task.json"  # in a `tfmatrix repro` directory

# The last two are git's own words for it. A git server's disk is not ours to free.
_SIGNS = "no space left on device|dis[ck] quota exceeded|out of diskspace|failed to write new configuration"
_FULL = re.compile(f"^(?!remote:).*({_SIGNS})", re.I | re.M)


def cache_dir() -> Path:
    chosen = os.environ.get("TFMATRIX_CACHE_DIR")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("tfmatrix")


def stored_binary(store: Path, sha256: str) -> Path:
    return store / sha256 / "binary"


def stored_schema(store: Path, sha256: str) -> Path:
    return store / sha256 / "schema.bin"


def kept_schema(sha256: str) -> Path:
    return cache_dir() / "schemas" / f"{sha256}.zlib"


def is_git_clone(folder: Path) -> bool:
    """Whether this is the top of a clone, bare or not."""
    return (folder / ".git").exists() or ((folder / "HEAD").is_file() and (folder / "objects").is_dir())


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def key_for(*parts: str) -> str:
    """A file name that stands for these values and gives none of them away."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]


def raise_if_disk_full(errors: str) -> None:
    """For a program that failed while it wrote for us, so that its source does not get the blame."""
    if _FULL.search(errors):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def writing_to(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise FatalError(
                f"The disk that holds {directory} is full. Free some space, "
                "run `tfmatrix cache prune --all`, or set TFMATRIX_CACHE_DIR to a folder on another disk."
            ) from None
        raise FatalError(
            f"Cannot use the cache at {error.filename or directory}: {error.strerror or error}. "
            "Set TFMATRIX_CACHE_DIR to a folder that you can write to."
        ) from None
