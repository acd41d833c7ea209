"""Choosing the files, other than configuration, that a plan may read."""

import copy
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tfmatrix.config import limits
from tfmatrix.config.filenames import (
    TEMPLATE_SUFFIX,
    is_automatic_variables,
    is_configuration,
    is_never_copied,
)
from tfmatrix.config.modules import Module, Mount
from tfmatrix.config.packages import Kind, join, parent
from tfmatrix.hcl.syntax import Call, Expression, Reference, Template, string
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.families import KEY_FILE
from tfmatrix.support.files import encoding_of

_FILE_FUNCTION = re.compile(r"file\w*|templatefile|pathexpand|abspath")
_IRRELEVANT = re.compile(
    r"\..*|node_modules|__pycache__|venv|(matrix|fixture)\.ya?ml|.*\.(tfplan|tfvars(\.json)?(\.j2)?)",
    re.DOTALL,
)
_UNKNOWN = "*"


class _SkippedError(Exception):
    """The file or folder is left out as a whole."""


@dataclass(slots=True)
class _ChosenFiles:
    files_left: int
    bytes_left: int
    is_named: bool
    files: dict[str, str] = field(default_factory=dict)  # path -> the same with links followed
    omitted: list[str] = field(default_factory=list)


class DataFiles:
    def __init__(self, root: Module, modules: dict[str, Module]) -> None:
        self.contents: dict[str, bytes] = {}
        self.named: set[str] = set()  # those of `contents` that the configuration may name
        self._omitted: set[str] = set()
        self._copied: set[str] = set()  # folders that were left out as nearby, and then named
        self._root = root
        self._modules = modules
        self._seen: set[tuple[str, bool]] = set()
        self._size = 0

    def copy(self) -> "DataFiles":
        other = copy.copy(self)
        other.contents, other._seen = dict(self.contents), set(self._seen)
        other._omitted, other._copied = set(self._omitted), set(self._copied)
        other.named = set(self.named)
        return other

    def add_module(self, module: Module) -> None:
        self._add_nearby(module.mount, module.folder)
        for _, expression in module.expressions():
            for text, is_read in path_patterns(expression):
                self._add_named(module, text, is_read)

    def add_strings(self, strings: Iterable[str]) -> None:
        """Variable values, which can name files relative to the root module."""
        for text in strings:
            self._add_named(self._root, text, is_read=False)

    def add_files(self, mount: Mount, paths: list[str]) -> None:
        """The matches of one pattern: all of them, or none if they are past the limits."""
        entries = (mount.package.entry(mount.package.resolve(path) or path) for path in paths)
        if len(paths) <= limits.NAMED_FILES and sum(e.size for e in entries if e) <= limits.DATA_FILE:
            for path in paths:
                self._add(mount, path, is_named=True)

    def omitted(self) -> list[str]:
        return sorted(self._omitted - self._copied - self.contents.keys() - self._modules.keys())

    def _add_nearby(self, mount: Mount, folder: str) -> None:
        for name in mount.package.entries(folder):
            path = join(folder, name)
            if is_configuration(name) or mount.tree_path(path) in self._modules:
                continue
            if any(module.startswith(f"{mount.tree_path(path)}/") for module in self._modules):
                self._add_nearby(mount, path)
            else:
                self._add(mount, path, is_named=False)

    def _add_named(self, module: Module, text: str, is_read: bool) -> None:
        if not text or len(text) > 1024 or "\n" in text:
            return
        anchor, _, rest = text.partition("/")
        fixed = re.split(r"[*?\[{]", rest if anchor in ("\0module", "\0root") else text)
        path = fixed[0] if len(fixed) == 1 else posixpath.dirname(fixed[0])
        if anchor.startswith("\0"):
            starts, is_read = [module if anchor == "\0module" else self._root], True
        elif text.startswith(("/", "~")):
            self._omitted.update([path] if is_read and path.strip("/") else [])
            return
        elif is_read or re.search(r"\w[./]|[./]\w", path):
            starts = [module, self._root]  # a bare path may be joined to `path.module` elsewhere
        else:
            return
        for start in starts:
            target = join(start.folder, path.lstrip("/"))
            if target.split("/")[0] == "..":
                self._omitted.update([start.mount.tree_path(target)] if is_read else [])
            elif target != start.folder:
                self._add(start.mount, target, is_named=True)

    def _add(self, mount: Mount, path: str, *, is_named: bool) -> None:
        if (key := (mount.tree_path(path), is_named)) in self._seen:
            return
        self._seen.add(key)
        if is_named:
            selection = _ChosenFiles(limits.NAMED_FILES, limits.DATA_FILE, is_named)
        else:
            selection = _ChosenFiles(limits.NEARBY_FILES, limits.NEARBY_BYTES, is_named)
        try:
            self._select(mount, path, selection, ())
        except _SkippedError:
            self._omitted.add(mount.tree_path(path))
            return
        self._omitted.update(map(mount.tree_path, selection.omitted))
        if selection.files and path not in selection.files:
            self._copied.add(mount.tree_path(path))
        self.named.update(map(mount.tree_path, selection.files) if is_named else ())
        for name, resolved in selection.files.items():
            self._copy(mount, name, mount.package.read(resolved, limits.DATA_FILE))

    def _select(self, mount: Mount, path: str, selection: _ChosenFiles, above: tuple[str, ...]) -> None:
        resolved = mount.package.resolve(path)
        entry = mount.package.entry(resolved) if resolved else None
        if resolved and not entry:
            return
        selection.files_left -= 1
        if selection.files_left < 0:
            raise _SkippedError
        if (
            resolved
            and not selection.is_named
            and any(map(is_configuration, mount.package.entries(resolved)))
        ):
            raise _SkippedError  # examples, tests, or modules that are not called
        is_asked_for = selection.is_named and not above
        if (
            not resolved
            or not entry
            or resolved in above
            or self._is_left_out(mount, path, resolved)
            or (not is_asked_for and self._is_irrelevant(mount, path, resolved))
        ):
            selection.omitted.append(path)
        elif entry.kind is Kind.FOLDER:
            for name in mount.package.entries(resolved):
                self._select(mount, join(path, name), selection, (*above, resolved))
        elif entry.kind is Kind.FILE:
            selection.files[path] = resolved
            selection.bytes_left -= entry.size
            if selection.bytes_left < 0:
                raise _SkippedError
        else:
            selection.omitted.append(path)

    def _is_left_out(self, mount: Mount, path: str, resolved: str) -> bool:
        """Whether Terraform would act on it. Configuration enters the tree only once it is disarmed."""
        name = posixpath.basename(path)
        if is_configuration(name) and not name.endswith(TEMPLATE_SUFFIX):
            return True
        if is_automatic_variables(name) and mount.tree_path(parent(path)) == self._root.path:
            return True
        return not path.isprintable() or any(map(is_never_copied, f"{path}/{resolved}".split("/")))

    def _is_irrelevant(self, mount: Mount, path: str, resolved: str) -> bool:
        name = posixpath.basename(path)
        inside = mount.package.entries(resolved)
        is_report = "results.json" in inside and "compatibility.md" in inside
        is_terraform = any(map(is_configuration, [name, *inside]))
        return is_report or is_terraform or bool(_IRRELEVANT.fullmatch(name))

    def _copy(self, mount: Mount, name: str, content: bytes) -> None:
        path = mount.tree_path(name)
        if (content.lstrip().startswith(b"{") and KEY_FILE.search(content)) or _is_state(content):
            self._omitted.add(path)
        elif path not in self.contents:
            self.contents[path] = content
            self._size += len(content)
        if self._size > limits.TREE_BYTES or len(self.contents) > limits.TREE_FILES:
            raise ConfigError(
                f"{mount.package.top / name}: the configuration needs more than the limit of "
                f"{limits.TREE_FILES:,} files or {limits.TREE_BYTES // limits.MIB} MiB. "
                "Move what it does not read out of its folders."
            )


def _is_state(content: bytes) -> bool:
    """Under any name. It would otherwise travel with cells that are not private."""
    start = content[:1024].decode(encoding_of(content), errors="replace")
    return all(f'"{key}"' in start for key in ("version", "terraform_version", "serial"))


def path_patterns(expression: Expression, is_read: bool = False) -> Iterator[tuple[str, bool]]:
    """Strings that may be paths, and whether a file function takes them."""
    if (text := _pattern(expression)) != _UNKNOWN:
        yield text, is_read
    parts = expression.parts
    if isinstance(expression, Call) and expression.name == "fileset" and len(parts) == 2:
        yield f"{_pattern(parts[0])}/{_pattern(parts[1])}", True
    reads = isinstance(expression, Call) and bool(_FILE_FUNCTION.fullmatch(expression.name))
    for position, part in enumerate(parts):
        if not isinstance(expression, Template) or string(part) is None:
            yield from path_patterns(part, reads and position == 0)


def _pattern(expression: Expression) -> str:
    """A string with `*` for what is computed. A NUL, which no path holds, marks `path.module` or root."""
    match expression:
        case Reference(path=("path", "module")):
            return "\0module"
        case Reference(path=("path", "root" | "cwd")):
            return "\0root"
        case Call(name="abspath", parts=(inner,)):
            return _pattern(inner)
        case Template():
            return "".join(map(_pattern, expression.parts))
    return string(expression) or _UNKNOWN
