"""What each source lists, remembered for the run and, for an hour, on disk."""

import json
import time
from contextlib import suppress
from pathlib import Path

from tfmatrix.downloads.source import MissingError, Product, Source, UnreachableError, Versions
from tfmatrix.support.files import write_atomically
from tfmatrix.support.memo import Memo
from tfmatrix.support.paths import key_for, writing_to

FRESH_SECONDS = 3600


class Listings:
    def __init__(self, directory: Path, *, offline: bool) -> None:
        self._directory = directory
        self._offline = offline
        self._answers: Memo[Versions] = Memo()
        self._asked: set[Path] = set()  # in this run
        self._doubted: set[Path] = set()  # what the disk says of these does not count

    def versions(self, source: Source, product: Product) -> Versions:
        """Raises `UnreachableError`."""
        path = self._path(source, product)
        return self._answers.get((path, path in self._doubted), lambda: self._ask(source, product, path))

    def refresh(self, source: Source, product: Product) -> None:
        """Have `versions` ask the source, unless it has in this run."""
        self._doubted |= {self._path(source, product)} - self._asked

    def at_hand(self, source: Source, product: Product) -> Versions:
        """What `versions` gives, as far as that is known without the network."""
        path = self._path(source, product)
        if source.remote and (path, path in self._doubted) not in self._answers:
            return load_versions(path, FRESH_SECONDS) or {}
        with suppress(UnreachableError):
            return self.versions(source, product)
        return {}

    def last_seen(self, source: Source, product: Product) -> Versions:
        return load_versions(self._path(source, product), float("inf")) or {}

    def _path(self, source: Source, product: Product) -> Path:
        return self._directory / key_for(source.name, source.identity(product))

    def _ask(self, source: Source, product: Product, path: Path) -> Versions:
        if not source.remote:
            return source.versions(product)
        if path not in self._doubted and (versions := load_versions(path, FRESH_SECONDS)) is not None:
            return versions
        self._asked.add(path)
        if self._offline:
            raise UnreachableError("not asked, because the run is offline")
        try:
            versions = source.versions(product)
        except MissingError:
            versions = {}
        save_versions(path, versions)
        return versions


def save_versions(path: Path, versions: Versions) -> None:
    saved = {"time": time.time(), "versions": list(versions), "platforms": versions}
    with writing_to(path.parent):
        write_atomically(path, json.dumps(saved).encode())


def load_versions(path: Path, max_age: float) -> Versions | None:
    try:
        saved = json.loads(path.read_bytes())
        is_fresh = abs(time.time() - saved["time"]) < max_age
        platforms = saved.get("platforms", {})
        return {str(v): list(platforms.get(v, ())) for v in saved["versions"]} if is_fresh else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None
