"""Read-only views of a repository or a fetched module, which no path or link can leave."""

import os
import posixpath
import re
import stat
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase
from pathlib import Path

from tfmatrix.config.filenames import is_configuration, is_never_copied
from tfmatrix.config.limits import MIB
from tfmatrix.model.errors import ConfigError
from tfmatrix.support.memo import Memo

_MAX_LINKS = 40

COMPUTED = "\0"  # in a pattern: text that only a plan knows
_ALTERNATIVES = re.compile(r"(?<!\[)\{([^{}]*)\}")
_WILD = re.compile(r"[*?\[\0]")


class Kind(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    OTHER = auto()  # a socket, a pipe, or a submodule at a git ref


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Kind
    size: int = 0
    problem: str = ""  # why it cannot be read, if there is more to say than its kind


def join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def relative(path: str, start: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{start}")


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


class Package(ABC):
    """Paths are POSIX, relative to `top`, and "." for the top itself."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self._contents: Memo[bytes] = Memo()
        self._listings: Memo[dict[str, Entry]] = Memo()

    def entries(self, folder: str) -> dict[str, Entry]:
        """What a resolved folder holds, in name order; nothing if it is no folder."""
        return self._listings.get(folder, lambda: self._list(folder))

    @abstractmethod
    def _list(self, folder: str) -> dict[str, Entry]: ...

    @abstractmethod
    def _read(self, path: str) -> bytes: ...

    @abstractmethod
    def _link_target(self, path: str) -> str: ...

    def entry(self, path: str) -> Entry | None:
        return Entry(Kind.FOLDER) if path == "." else self.entries(parent(path)).get(posixpath.basename(path))

    def read(self, path: str, limit: int) -> bytes:
        if (entry := self.entry(path)) and entry.size > limit:
            raise ConfigError(
                f"{self.top / path}: larger than the limit of {limit // MIB} MiB for this kind of file."
            )
        return self._contents.get(path, lambda: self._read(path))

    def resolve(self, path: str) -> str | None:
        """The path with its links followed, whether or not it exists. None if it leads outside."""
        resolved: list[str] = []
        pending = self._segments(path)
        links = 0
        while pending and links <= _MAX_LINKS:
            name = pending.pop(0)
            if name == "/":
                resolved.clear()
            elif name == "..":
                if not resolved:
                    return None
                resolved.pop()
            elif name not in ("", "."):
                here = "/".join([*resolved, name])
                if (entry := self.entry(here)) and entry.kind is Kind.LINK:
                    pending[:0] = self._segments(self._link_target(here))
                    links += 1
                else:
                    resolved.append(name)
        return None if links > _MAX_LINKS else "/".join(resolved) or "."

    def locate(self, file: Path) -> str | None:
        """The resolved path of a file that the user named. None if it is outside."""
        for path in (Path(os.path.normpath(file)), file.parent.resolve() / file.name):
            if path.is_relative_to(self.top):
                return self.resolve(path.relative_to(self.top).as_posix())
        return None

    def _segments(self, path: str) -> list[str]:
        if not posixpath.isabs(path):
            return path.split("/")
        return ["/", *relative(path, self.top.as_posix()).split("/")]


class Folder(Package):
    """Files on disk, each read once, so that every cell of a run sees the same ones."""

    def _list(self, folder: str) -> dict[str, Entry]:
        kinds = {stat.S_IFREG: Kind.FILE, stat.S_IFDIR: Kind.FOLDER, stat.S_IFLNK: Kind.LINK}
        entries = {}
        try:
            with os.scandir(self.top / folder) as listing:
                for item in sorted(listing, key=lambda item: item.name):
                    try:
                        status = item.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    kind = kinds.get(stat.S_IFMT(status.st_mode), Kind.OTHER)
                    readable = os.access(item, os.R_OK) or kind is Kind.LINK
                    entries[item.name] = Entry(kind if readable else Kind.OTHER, status.st_size)
        except (OSError, ValueError):
            return {}
        return entries

    def _read(self, path: str) -> bytes:
        try:
            return (self.top / path).read_bytes()
        except OSError as error:
            raise ConfigError(f"{self.top / path}: cannot be read: {error.strerror}.") from None

    def _link_target(self, path: str) -> str:
        return (self.top / path).readlink().as_posix()


class Edited(Package):
    """Another package, with new content for some of its files."""

    def __init__(self, base: Package, files: Mapping[str, bytes]) -> None:
        super().__init__(base.top)
        self._base, self._files = base, files

    def _list(self, folder: str) -> dict[str, Entry]:
        return self._base.entries(folder)

    def _read(self, path: str) -> bytes:
        return self._files[path] if path in self._files else self._base.read(path, sys.maxsize)

    def _link_target(self, path: str) -> str:
        return self._base._link_target(path)


def files_matching(package: Package, pattern: str) -> Iterator[str]:
    """As `fileset` reads a pattern. Also what cannot be seen into: a link to outside, or a submodule."""
    if group := _ALTERNATIVES.search(pattern):
        for choice in group[1].split(","):
            yield from files_matching(package, pattern[: group.start()] + choice + pattern[group.end() :])
    else:
        yield from _below(package, ".", pattern.split("/"), ())


def _below(package: Package, path: str, segments: list[str], above: tuple[str, ...]) -> Iterator[str]:
    resolved = package.resolve(path)
    entry = package.entry(resolved) if resolved else None
    kind = entry.kind if entry else None
    if not resolved or kind is Kind.OTHER or (kind is Kind.FILE and not segments):
        yield path
    elif kind is Kind.FOLDER and segments and resolved not in above:
        segment, *rest = segments
        names = package.entries(resolved)
        if segment == "**":
            yield from _below(package, path, rest or ["*"], above)
            rest, segment = segments, "*"
        for name in names if _WILD.search(segment) else [segment]:
            if _fits(name, segment):
                yield from _below(package, join(path, name), rest, (*above, resolved))


def _fits(name: str, segment: str) -> bool:
    if segment in ("*", COMPUTED) and is_never_copied(name):
        return False  # Terraform's and git's own files, which a fresh checkout lacks too
    if segment.startswith(COMPUTED) and (name.startswith(".") or is_configuration(name)):
        return False
    return fnmatchcase(name, segment.replace(COMPUTED, "*").replace("[^", "[!"))
