"""The files that a unit may read, from the strings in it. It errs on the side of too many, and runs nothing.

Terragrunt is given only these, so a change to any other file cannot change what it renders.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache

from tfmatrix.config import addresses, limits
from tfmatrix.config.checkout import lineage
from tfmatrix.config.filenames import is_configuration, is_never_copied
from tfmatrix.config.packages import Kind, Package, join, parent
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Call, Document, Expression, Member, Reference, Template, string
from tfmatrix.model.terragrunt import UNIT_FILE, is_only_included

VALUES_FILE = "terragrunt.values.hcl"
PIN_FILES = (".terragrunt-version", ".tool-versions", "mise.toml", ".mise.toml")
_NOT_SEARCHED = {".terragrunt-cache", ".terragrunt-stack", "node_modules", "venv", ".venv"}
_MOST_FOLDERS = 20_000
_DEEPEST_LOCAL = 8

# In a pattern: the folder of the unit or of the file, and any folder from there up.
_HERE, _ABOVE = "\1", "\2"
_FOLDERS = {
    **dict.fromkeys(("get_terragrunt_dir", "get_original_terragrunt_dir"), _HERE),
    **dict.fromkeys(("get_parent_terragrunt_dir", "path_relative_from_include"), _ABOVE),
    **dict.fromkeys(("get_repo_root", "get_path_to_repo_root"), _ABOVE),
}
_READS = re.compile(r"file(?!set)\w*|templatefile|read_\w+|sops_decrypt_file|find_in_parent_folders")
_WILD = re.compile(r"\*+/?(?<=\*\*/)|%[sv]|\{[^{}]*\}|\[[^][]*\]")


class Listed:
    """One side of a repository."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.matching, self.document = cache(self._matching), cache(self._document)

    @cached_property
    def paths(self) -> list[str]:
        found, folders = [], ["."]
        for folder in folders:
            for name, entry in self.package.entries(folder).items():
                if is_never_copied(name) or name in _NOT_SEARCHED:
                    continue
                if entry.kind is not Kind.FOLDER:
                    found.append(join(folder, name))
                elif len(folders) < _MOST_FOLDERS:
                    folders.append(join(folder, name))
        return found

    @cached_property
    def unit_files(self) -> list[str]:
        return [path for path in self.paths if posixpath.basename(path) == UNIT_FILE]

    def is_unit(self, folder: str) -> bool:
        if (text := self.content(own := join(folder, UNIT_FILE))) is None:
            return False
        below = (path for path in self.unit_files if path != own and folder in (".", *lineage(path)))
        return not is_only_included(text, (self.content(path) or b"" for path in below))

    def content(self, path: str) -> bytes | None:
        resolved = self.package.resolve(path)
        entry = self.package.entry(resolved) if resolved else None
        if not resolved or not entry or entry.kind is not Kind.FILE or entry.size > limits.CONFIGURATION_FILE:
            return None
        return self.package.read(resolved, limits.CONFIGURATION_FILE)

    def _document(self, path: str) -> Document:
        return parse(path, self.content(path) or b"")

    def _matching(self, glob: str) -> list[str]:
        found = [glob]
        if "*" in glob:
            names = ((path, posixpath.basename(path)) for path in self.paths if fits(path, glob))
            is_named = not glob.endswith("*")
            found = [path for path, name in names if is_named or not is_configuration(name)]
            found = [path for path in found if glob.endswith(UNIT_FILE) or path not in self.unit_files]
        readable = (path for path in found if not any(map(is_never_copied, path.split("/"))))
        return [path for path in readable if self.content(path) is not None]


listed = lru_cache(maxsize=8)(Listed)


def fits(path: str, glob: str) -> bool:
    return fnmatchcase(path, glob) or (glob.startswith("*") and fnmatchcase(f"/{path}", glob))


class UnitFiles:
    def __init__(self, package: Package, folder: str) -> None:
        self.repository, self.folder, self.own = listed(package), folder, join(folder, UNIT_FILE)
        self.documents: dict[str, Document] = {}
        self.paths: set[str] = set()
        pending = [*self.repository.matching(join(folder, VALUES_FILE)), self.own]
        while pending:
            if (path := pending.pop()) not in self.paths:
                self.paths.add(path)
                if path.endswith(".hcl"):
                    self.documents[path] = self.repository.document(path)
                    for expression in self.documents[path].body.expressions():
                        pending += self.named(path, expression)

    @cached_property
    def merged(self) -> list[str]:
        """Its own file and those that it includes, the strongest first."""
        blocks = reversed(self.documents[self.own].body.named("include"))
        return [*dict.fromkeys([self.own, *(path for block in blocks for path in self.included(block))])]

    def included(self, block: Member) -> list[str]:
        path = block.argument("path")
        found = self.named(self.own, path, is_read=True) if path else ()
        return [one for one in found if one in self.documents and one != self.own]

    @property
    def pin_files(self) -> list[str]:
        """The nearest first."""
        return [join(folder, name) for folder in _upwards(self.folder) for name in PIN_FILES]

    def named(self, file: str, expression: Expression, *, is_read: bool = False) -> list[str]:
        """The files that the strings in an expression may lead to."""
        patterns = self._patterns(file, expression, is_read)
        of_files = (text for text, read in patterns if read or "*" not in text or re.search(r"\.\w+$", text))
        globs = (glob for text in of_files for glob in self._globs(file, text))
        return [*dict.fromkeys(path for glob in globs for path in self.repository.matching(glob))]

    def may_read(self, paths: Iterable[str]) -> set[str]:
        """Also what Terraform may read: all that lies beside the unit, or in a folder that an input names."""
        real = {*self.paths, *map(self.repository.package.resolve, self.paths), *self.pin_files}
        texts = (
            (file, text)
            for file, document in self.documents.items()
            for member in document.body.named("locals", "inputs", "generate")
            for expression in member.expressions()
            for text, _ in self._patterns(file, expression, is_read=False)
        )
        globs = {glob for file, text in texts if "/" in text for glob in self._globs(file, text)}
        globs -= set(_upwards(self.folder))
        units = {parent(path) for path in self.repository.unit_files}
        return {
            path
            for path in paths
            if path in real
            or next((above for above in _upwards(parent(path)) if above in units), None) == self.folder
            or any(fits(step, glob) for glob in globs for step in lineage(path))
        }

    def sources(self, folders: Iterable[str]) -> list[str]:
        """Those among these that may be its module."""
        globs: list[str] = []
        for file, text in self._arguments("terraform", "source"):
            if not addresses.is_remote(text):
                globs += self._globs(file, text.partition("?")[0])
            elif addresses.Identity.of(self.repository.package).is_named_by(text):
                globs.append(join(addresses.split(text)[1] or "."))
        globs += filter(None, [self.repository.package.resolve(glob) for glob in globs])
        return [folder for folder in folders if any(fits(folder, glob) for glob in globs)]

    def dependencies(self, folders: Iterable[str]) -> list[str]:
        """Those among these whose outputs it may read."""
        texts = self._arguments("dependency", "config_path")
        globs = [glob for file, text in texts for glob in self._globs(file, text)]
        return [f for f in folders if any(fits(f, glob) or fits(join(f, UNIT_FILE), glob) for glob in globs)]

    def _arguments(self, kind: str, name: str) -> Iterator[tuple[str, str]]:
        for file, document in self.documents.items():
            for block in document.body.named(kind):
                if value := block.argument(name):
                    yield file, self._pattern(file, value)

    def _patterns(self, file: str, expression: Expression, is_read: bool) -> Iterator[tuple[str, bool]]:
        """Strings that may be paths, and whether a file is surely read there."""
        name, parts = expression.name if isinstance(expression, Call) else "", expression.parts
        text = self._pattern(file, expression)
        if name == "fileset" and parts[1:]:
            text, is_read = f"{self._pattern(file, parts[0])}/{self._pattern(file, parts[1])}", True
        if len(text) <= 1024 and "\n" not in text:
            yield from [(text, True)] if is_read else ()
            words = {text, *text.removeprefix("-var-file=").split()}
            yield from ((word, False) for word in sorted(words) if re.search(r"[^\W_]", word))
        for at, part in enumerate(parts):
            if name == "find_in_parent_folders" and not at:
                continue  # its own pattern holds the name
            if not isinstance(expression, Template) or string(part) is None:
                yield from self._patterns(file, part, not at and bool(_READS.fullmatch(name)))

    def _pattern(self, file: str, expression: Expression, depth: int = 0) -> str:
        """A string with `*` for what is computed."""
        match expression:
            case Template():
                return "".join(self._pattern(file, part, depth) for part in expression.parts)[:4096]
            case Call(name="find_in_parent_folders", parts=parts):
                return f"{_ABOVE}/{self._pattern(file, parts[0], depth) if parts else UNIT_FILE}"
            case Call(name="dirname", parts=(inner,)):
                return f"{text}/.." if "*" not in (text := self._pattern(file, inner, depth)) else "*"
            case Call(name="abspath" | "format", parts=(inner, *_)):
                return self._pattern(file, inner, depth)
            case Call(name=name):
                return _FOLDERS.get(name, "*")
            case Reference(path=("local", str(name))) if depth < _DEEPEST_LOCAL:
                values = (block.argument(name) for block in self.documents[file].body.named("locals"))
                return next((self._pattern(file, value, depth + 1) for value in values if value), "*")
        return "*" if (found := string(expression)) is None else found

    def _globs(self, file: str, text: str) -> list[str]:
        """From the top of the repository."""
        text = re.sub(f".*(?=[{_HERE}{_ABOVE}])", "", _WILD.sub("*", text), flags=re.DOTALL)
        text = re.sub(r".*\*.*/\.\.(?=/|$)", "*", re.sub("/+", "/", text))
        if text.startswith("*"):
            return [posixpath.normpath(text)]
        starts = [self.folder, parent(file)]
        if text.startswith(_ABOVE):
            starts = [above for start in starts for above in _upwards(start)]
        elif text.startswith("/") or not text:
            return []
        found = (join(start, text.lstrip(f"{_HERE}{_ABOVE}/") or ".") for start in starts)
        return [glob for glob in dict.fromkeys(found) if glob.split("/")[0] != ".."]


def _upwards(folder: str) -> list[str]:
    return [*dict.fromkeys([*reversed(lineage(folder)), "."])]
