"""Results and baselines, on disk, under a digest of everything that went into them."""

import base64
import contextlib
import json
import os
import re
import time
from dataclasses import asdict, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from cryptography.fernet import Fernet, InvalidToken

import tfmatrix
from tfmatrix.model.workspace import digest
from tfmatrix.support.codec import decode, encode
from tfmatrix.support.files import write_atomically
from tfmatrix.support.paths import cache_dir

T = TypeVar("T")
UNUSED_DAYS = 30
_FOLDER = "results"
_ENTRY = re.compile(r"[0-9a-f]{64}(\.lock)?|\.[0-9a-f]{64}\..*\.partial")


@cache
def code_digest() -> str:
    """tfmatrix's own files, which name the releases of the libraries that decide verdicts."""
    package = Path(tfmatrix.__file__).parent
    files = sorted(
        path for path in package.rglob("*.*") if "__pycache__" not in path.parts and path.is_file()
    )
    parts = [f"{path.relative_to(package).as_posix()} {digest(path.read_bytes())}" for path in files]
    return digest("\n".join(parts).encode())


def key_of(*parts: object) -> str:
    return digest(json.dumps([code_digest(), *parts], sort_keys=True, default=_plain).encode())


def _plain(value: Any) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


class Cache(Generic[T]):
    """A baseline holds a state, secrets and all. So an entry is encrypted with its key, which is stored
    nowhere: only someone who has all of its inputs can read it."""

    def __init__(self, kind: type[T]) -> None:
        self._kind = kind
        self._folder = cache_dir() / _FOLDER
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def get(self, key: str) -> T | None:
        """An entry that is damaged, or was stored under another key, counts as none."""
        path = self._path(key)
        try:
            content = _cipher(key).decrypt(path.read_bytes())
            os.utime(path)
            return decode(self._kind, content)
        except (OSError, ValueError, InvalidToken):
            return None

    def put(self, key: str, value: T) -> None:
        write_atomically(self._path(key), _cipher(key).encrypt(encode(value)))

    def lock_path(self, key: str) -> Path:
        return self._path(key).with_suffix(".lock")

    def _path(self, key: str) -> Path:
        return self._folder / digest(f"name {key}".encode())


def _cipher(key: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(bytes.fromhex(digest(f"cipher {key}".encode()))))


def _entries() -> list[Path]:
    """Not the user's own files, which TFMATRIX_CACHE_DIR may have in a folder of the same name."""
    return [path for path in (cache_dir() / _FOLDER).glob("*") if _ENTRY.fullmatch(path.name)]


def cached_results_size() -> int:
    return sum(path.stat().st_size for path in _entries())


def prune_results(*, everything: bool = False) -> None:
    oldest = time.time() - UNUSED_DAYS * 86400
    for path in _entries():
        with contextlib.suppress(FileNotFoundError, IsADirectoryError):
            if everything or path.stat().st_mtime < oldest:
                path.unlink()
