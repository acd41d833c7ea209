"""Copying the files that a plan looks for, where a missing one changes the result without an error."""

import os
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice, product
from math import prod
from pathlib import Path

from tfmatrix.config import limits
from tfmatrix.config.datafiles import DataFiles
from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import Definition, File, Module, Mount
from tfmatrix.config.packages import COMPUTED, files_matching, join, relative
from tfmatrix.hcl.forms import operands
from tfmatrix.hcl.syntax import Call, Expression, Loop
from tfmatrix.hcl.values import UNKNOWN, Value, unknown
from tfmatrix.model.secrets import strings_in, texts_in
from tfmatrix.support.wording.reasons import Note

_READS = re.compile(r"file\w*|templatefile")
_PATH_ARGUMENTS = {
    "archive_file": ("source_dir", "source_file"),
    "local_file": ("filename",),
    "local_sensitive_file": ("filename",),
}
_NOT_PLANNED = {"provisioner", "connection", "credentials", "access_token"}
_ANY_ARGUMENT = {"abspath", "coalesce", "pathexpand", "tostring", "trimspace", "try"}
_NAMESPACES = {"var", "local", "data", "module", "path", "terraform"}
_ALTERNATIVES = 100


@dataclass(frozen=True, slots=True)
class Lookup:
    place: str
    reader: str  # the function or block type
    pattern: str  # a glob, relative to the root module
    is_certain: bool  # not one of several paths that the expression might give
    excludes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _PathUse:
    file: File
    definition: Definition
    argument: Expression  # the whole one that it stands in
    reader: str
    path: Expression
    glob: Expression | None = None


def copy_lookups(root: Scope, data: DataFiles, loaded: Container[str]) -> tuple[str, ...]:
    """Returns a sentence for each place that could have found something that was left out."""
    mounts = {scope.module.mount.at: scope.module.mount for scope in root.walk()}
    mounts.setdefault(".", root.evaluator.start.mount)
    sentences: dict[str, str] = {}
    for lookup in dict.fromkeys(_find_lookups(root)):
        if missing := sorted(set(_copy(lookup, root, mounts, data, loaded))):
            more = " and more" if missing[1:] else ""
            sentence = Note.FILE_NOT_COPIED.format(lookup.place, lookup.reader, missing[0] + more)
            sentences.setdefault(lookup.place, sentence)
    return tuple(sentences.values())


def _copy(
    lookup: Lookup, root: Scope, mounts: dict[str, Mount], data: DataFiles, loaded: Container[str]
) -> Iterator[str]:
    """Yields what is left out."""
    module = root.evaluator.start
    start = module.path
    pattern = join(start, lookup.pattern)
    if lookup.pattern.startswith(("/", "~")) or pattern.split("/")[0] == "..":
        fixed = re.sub(r"[^/]*[*?\[{\0].*", "", lookup.pattern)
        base = Path.home() if fixed.startswith("~/") else module.mount.package.top / module.folder
        on_disk = base / fixed.removeprefix("~/")
        if lookup.is_certain and fixed.strip("/") and os.path.lexists(on_disk):
            yield fixed
        return
    mount = mounts[max((at for at in mounts if at == "." or pattern.startswith(f"{at}/")), key=len)]
    excluded = [join(start, name) + below for name in lookup.excludes for below in ("", "/*")]
    wanted = (
        path
        for path in files_matching(mount.package, relative(pattern, mount.at))
        if mount.tree_path(path) not in loaded
        and not any(fnmatchcase(mount.tree_path(path), name) for name in excluded)
    )
    paths = list(islice(wanted, limits.NAMED_FILES + 1))
    data.add_files(mount, paths)
    for path in paths:
        if mount.tree_path(path) not in data.contents:
            yield mount.shown(path, start)
    if len(paths) > limits.NAMED_FILES:
        yield mount.shown(paths[-1], start)  # there may be others


def _find_lookups(root: Scope) -> Iterator[Lookup]:
    sites = cache(lambda module: list(_sites(module)))
    known: dict[Value, set[str]] = {}
    for scope in root.walk():
        for site in sites(scope.module):
            if not scope.is_off(site.definition):
                yield from _lookups(scope, site, known)


def _sites(module: Module) -> Iterator[_PathUse]:
    for definition in module.definitions.values():
        block_type = definition.labels[0] if definition.labels else ""
        is_read = definition.kind == "data" or (definition.kind, block_type) == ("resource", "archive_file")
        for name in _PATH_ARGUMENTS.get(block_type, ()) if is_read else ():
            if found := definition.located(name):
                yield _PathUse(found[0], definition, found[1], name, found[1])
        for file, block in definition.parts:
            is_value = definition.kind in ("locals", "module")
            members = (member for member in block.members if is_value or member.name not in _NOT_PLANNED)
            for argument in (value for member in members for value in member.expressions()):
                for call in _quiet_calls(argument):
                    glob = call.parts[-1] if call.name == "fileset" else None
                    yield _PathUse(file, definition, argument, call.name, call.parts[0], glob)


def _quiet_calls(expression: Expression, is_caught: bool = False) -> Iterator[Call]:
    if isinstance(expression, Call) and expression.parts:
        if expression.name in ("fileset", "fileexists") or (is_caught and _READS.fullmatch(expression.name)):
            yield expression
        is_caught = is_caught or expression.name in ("try", "can")
    for part in expression.parts:
        yield from _quiet_calls(part, is_caught)


def _lookups(scope: Scope, site: _PathUse, known: dict[Value, set[str]]) -> Iterator[Lookup]:
    # A loop's names, and a dynamic block's, get their values somewhere around the path.
    names = scope.names(site.definition, None)
    around = unknown("any of", *(scope.quietly(part, names) for part in _collections(site)))
    free = (str(read.path[0]) for read in site.argument.references())
    names = {name: around for name in free if name not in _NAMESPACES and "_" not in name} | names
    paths = _texts(scope.quietly(site.path, names), known)
    is_certain = isinstance(scope.constant(site.path), str)
    globs = {"**"} if site.reader == "source_dir" else {""}
    excludes = scope.constant(site.definition.argument("excludes")) if "**" in globs else None
    if site.glob:
        globs = _texts(scope.quietly(site.glob, names), known)
    place = site.file.place_of(site.path)
    for path, glob in product(sorted(paths), sorted(globs) if len(globs) <= _ALTERNATIVES else ["**"]):
        if not path.startswith(COMPUTED):
            start = re.sub(r"[*?\[{]", r"[\g<0>]", path or ".")
            skipped = tuple(f"{start}/{name}" for name in strings_in(excludes))
            yield Lookup(place, site.reader, f"{start}/{glob}" if glob else start, is_certain, skipped)


def _collections(site: _PathUse) -> Iterator[Expression]:
    yield from (part.parts[0] for part in site.argument.walk() if isinstance(part, Loop))
    for _, block in site.definition.parts:
        yield from (m.value for m in block.descendants() if m.name == "for_each" and m.value)


def _texts(value: Value, found: dict[Value, set[str]]) -> set[str]:
    """The strings that a value may be or hold."""
    if value not in found:
        operation, parts = (value.term or [""])[0], [_texts(part, found) for part in operands(value)]
        if value.data is not UNKNOWN:
            own = value.data if isinstance(value.data, dict) else () if parts else texts_in(value.data)
            found[value] = {text for text in own if len(text) <= 1024 and "\n" not in text}.union(*parts)
        elif operation == "template":
            while prod(map(len, parts)) > _ALTERNATIVES:
                parts[parts.index(max(parts, key=len))] = {COMPUTED}
            found[value] = set(map("".join, product(*parts)))
        elif operation == "?" or operation in _ANY_ARGUMENT:
            found[value] = set().union(*parts[operation == "?" :])
        else:  # whatever it is computed from may pass through
            passed = set().union(*parts[:1] if operation == "[]" else parts)
            found[value] = {COMPUTED} | {
                text for text in passed if COMPUTED not in text[:1] and ":" not in text
            }
    return found[value]
