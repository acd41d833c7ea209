"""A repository as it was deployed: what `git checkout REF` would leave in this very working tree."""

import hashlib
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tfmatrix.config import git, limits
from tfmatrix.config.packages import Entry, Folder, Kind, Package, join, parent, relative
from tfmatrix.model.errors import ConfigError

_ATTRIBUTES = ("text", "crlf", "eol", "ident", "filter", "working-tree-encoding")
_TRUE = ("true", "yes", "on", "1")
_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")
_INDEX_ENTRY = re.compile(
    rb"\d+ (\w+) 0\t([^\0]+)\0\s*ctime: \S+\s+mtime: (\d+):(\d+)[^\0]*?size: (\d+)\s+flags: \w+\n"
)


class Checkout(Package):
    """The ref's files and submodules, and from the disk whatever git ignores."""

    def __init__(self, top: Path, ref: str) -> None:
        super().__init__(top)
        self.ref = ref
        self._commit, self._disk = git.Commit(top, ref), Folder(top)
        self.tree = self._commit.tree
        self._conversions = Conversions(top, self._commit.objects)
        self._submodules: dict[str, Checkout] = {}
        self._filtered: dict[str, bytes] = {}
        self._ignored = {path.rstrip("/") for path in self._others("--ignored", "--directory")}
        self._above_ignored: defaultdict[str, set[str]] = defaultdict(set)
        for path in self._ignored:
            while path != ".":
                self._above_ignored[parent(path)].add(posixpath.basename(path))
                path = parent(path)

    @cached_property
    def untracked(self) -> frozenset[str]:
        """Files on disk that git neither tracks nor ignores. They count as part of the change."""
        return frozenset(self._others()).difference(self._commit.objects)

    def earlier_path(self, path: str) -> str:
        """Where a file was at the ref, if git sees that it has been renamed since."""
        return self._renamed.get(path, path)

    def _list(self, folder: str) -> dict[str, Entry]:
        if inner := self._in_submodule(folder):
            return inner[0].entries(inner[1])
        on_disk = self._disk.entries(folder)
        is_ignored = any(above in self._ignored for above in lineage(folder))
        entries = {n: e for n, e in on_disk.items() if is_ignored or n in self._above_ignored.get(folder, ())}
        for name, entry in self._commit.entries(folder).items():
            entries[name] = self._tracked(join(folder, name), entry)
        return dict(sorted(entries.items()))

    def _tracked(self, path: str, entry: Entry) -> Entry:
        if entry.kind is Kind.OTHER:
            return self._submodule(path)
        if entry.kind is not Kind.FILE or not (name := self._conversions.filter_of(path)):
            return entry
        working = self._working(path)
        if self._is_as_on_disk(path, working):
            content = working
        else:
            content = self._conversions.large_file(self._blob(path), working) if name == "lfs" else None
        if content is None:
            problem = f"git converts it ({name}), and its content at {self.ref} is not on this machine"
            return Entry(Kind.OTHER, problem=problem)
        self._filtered[path] = content
        return Entry(Kind.FILE, len(content))

    def _submodule(self, path: str) -> Entry:
        if not (self.top / path / ".git").exists():
            return Entry(Kind.OTHER)
        try:
            self._submodules[path] = Checkout(self.top / path, self._commit.objects[path])
        except ConfigError:
            return Entry(Kind.OTHER)
        return Entry(Kind.FOLDER)

    def _in_submodule(self, path: str) -> "tuple[Checkout, str] | None":
        for above in lineage(path):
            if (entry := self._commit.entry(above)) and entry.kind is Kind.OTHER:
                self.entries(parent(above))  # opens it
                if above in self._submodules:
                    return self._submodules[above], relative(path, above)
        return None

    def _read(self, path: str) -> bytes:
        if inner := self._in_submodule(path):
            return inner[0]._read(inner[1])
        if path not in self._commit.objects:
            return self._disk._read(path)
        if path in self._filtered:
            return self._filtered[path]
        working = self._working(path)
        if working is not None and self._is_as_on_disk(path, working):
            return working
        return self._conversions.checked_out(path, self._commit.objects[path], self._blob(path), working)

    def _link_target(self, path: str) -> str:
        if inner := self._in_submodule(path):
            return inner[0]._link_target(inner[1])
        return (self._commit if path in self._commit.objects else self._disk)._link_target(path)

    def _blob(self, path: str) -> bytes:
        return self._commit._read(path)

    def _working(self, path: str) -> bytes | None:
        entry = self._disk.entry(path) if self._disk.resolve(path) == path else None
        is_readable = entry and entry.kind is Kind.FILE and entry.size <= limits.DATA_FILE
        return self._disk._read(path) if is_readable else None

    def _is_as_on_disk(self, path: str, working: bytes | None) -> bool:
        object_id = self._commit.objects[path]
        return working is not None and (
            _is_blob(working, object_id)
            or self._conversions.is_unchanged(path, object_id)
            or self._overlooked.get(path) == object_id
        )

    @cached_property
    def _overlooked(self) -> dict[str, str]:
        """Git ignores edits to these: `--skip-worktree` (S) and `--assume-unchanged` (lower case)."""
        rows = os.fsdecode(git.run(self.top, "ls-files", "-z", "-v", "--stage")).split("\0")
        entries = (row.split("\t", 1) for row in rows if row[:1] == "S" or row[:1].islower())
        return {path: details.split()[2] for details, path in entries}

    @cached_property
    def _renamed(self) -> dict[str, str]:
        options = ("--cached", "-M", "--diff-filter=R", "--name-status", "-z")
        fields = os.fsdecode(git.run(self.top, "diff-index", *options, self._commit.tree, "--")).split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=False))

    def _others(self, *options: str) -> list[str]:
        listed = git.run(self.top, "ls-files", "-z", "--others", "--exclude-standard", *options)
        return [os.fsdecode(path) for path in listed.split(b"\0") if path]


def lineage(path: str) -> list[str]:
    """`a` and `a/b` for `a/b`."""
    names = path.split("/")
    return ["/".join(names[:end]) for end in range(1, len(names) + 1)]


def _is_blob(content: bytes, object_id: str) -> bool:
    algorithm = "sha1" if len(object_id) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest() == object_id


class Conversions:
    def __init__(self, top: Path, paths: Iterable[str]) -> None:
        self._top = top
        listed = b"\0".join(map(os.fsencode, paths))
        words = os.fsdecode(git.run(top, "check-attr", "-z", "--stdin", *_ATTRIBUTES, given=listed))
        fields = iter(words.split("\0"))
        self._attributes: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path, name, value in zip(fields, fields, fields, strict=False):
            if value != "unspecified":
                self._attributes[path][name] = value
        rows = os.fsdecode(git.run(top, "config", "-z", "--list")).split("\0")
        self._settings = {key: value.lower() for key, _, value in (row.partition("\n") for row in rows)}

    def filter_of(self, path: str) -> str | None:
        """What tfmatrix cannot redo, if there is any. A filter that is not set up here does nothing."""
        attributes = self._attributes.get(path, {})
        name = attributes.get("filter")
        if name == "lfs" or any(f"filter.{name}.{step}" in self._settings for step in ("smudge", "process")):
            return name
        encoding = attributes.get("working-tree-encoding", "unset")
        return None if encoding.lower() in ("unset", "utf-8") else encoding

    def is_unchanged(self, path: str, object_id: str) -> bool:
        """Whether git last saw the working file as this blob, by the size and time that it noted."""
        if "filter" not in self._attributes.get(path, {}) and not self.filter_of(path):
            return False
        with suppress(OSError):
            status = (self._top / path).stat()
            return self._index.get(path) == (object_id, status.st_mtime_ns, status.st_size)
        return False

    def large_file(self, pointer: bytes, working: bytes | None) -> bytes | None:
        """What a Git LFS pointer stands for, if this machine has it."""
        if not (match := _POINTER.match(pointer)):
            return pointer  # committed before the file went into LFS
        sha256 = match[1].decode()
        if working is not None and hashlib.sha256(working).hexdigest() == sha256:
            return working
        with suppress(OSError, ConfigError):
            common = os.fsdecode(git.run(self._top, "rev-parse", "--git-common-dir")).rstrip("\n")
            return (self._top / common / "lfs/objects" / sha256[:2] / sha256[2:4] / sha256).read_bytes()
        return None

    def checked_out(self, path: str, object_id: str, blob: bytes, working: bytes | None) -> bytes:
        """Where git would not notice line endings, the working file's are the ones that were deployed."""
        attributes = self._attributes.get(path, {})
        if attributes.get("ident") == "set" and b"$Id$" not in (working or b""):
            blob = blob.replace(b"$Id$", f"$Id: {object_id} $".encode())
        text, autocrlf = attributes.get("text", attributes.get("crlf")), self._settings.get("core.autocrlf")
        converts = text != "unset" and (text or "eol" in attributes or autocrlf in (*_TRUE, "input"))
        if not converts or b"\r\n" in blob or (b"\0" in blob and text != "set"):
            return blob
        if working is not None and working.replace(b"\r\n", b"\n") == blob:
            return working
        if working is not None and b"\n" in working:
            has_crlf = 2 * working.count(b"\r\n") > working.count(b"\n")
        else:
            default = "crlf" if autocrlf in _TRUE else self._settings.get("core.eol")
            has_crlf = attributes.get("eol", default) == "crlf"
        return blob.replace(b"\n", b"\r\n") if has_crlf else blob

    @cached_property
    def _index(self) -> dict[str, tuple[str, int, int]]:
        """`git status` would say the same, but it runs filters."""
        entries = _INDEX_ENTRY.findall(git.run(self._top, "ls-files", "-z", "--stage", "--debug"))
        return {
            os.fsdecode(path): (object_id.decode(), int(seconds) * 10**9 + int(nanoseconds), int(size))
            for object_id, path, seconds, nanoseconds, size in entries
        }
