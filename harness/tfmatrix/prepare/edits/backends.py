"""Local state, with the user's backend still there for Terraform to judge."""

import json
import posixpath
from collections.abc import Iterator

from tfmatrix.config.modules import File, Module
from tfmatrix.config.packages import join
from tfmatrix.hcl.literals import quote
from tfmatrix.hcl.syntax import Member
from tfmatrix.model.workspace import BACKEND_FOLDER, BACKEND_STOPPER
from tfmatrix.prepare.edits.credentials import addresses_in, calls_function

_BACKENDS = ("backend", "cloud", "state_store")
_OVERRIDE = "tfmatrix_override.tf"

_Row = tuple[int, str]  # the offset in the user's file that a line stands for, and its text


def empty_state_settings(module: Module) -> None:
    """They hold credentials, and key providers run programs. A core may still refuse the empty blocks."""
    for file, block in module.inside("terraform", *_BACKENDS, "encryption"):
        for member in block.members:
            file.editor.remove(member)


def local_backend(root: Module, *, evaluates_early: bool) -> list[File]:
    """An override that masks the backend. It repeats what the settings refer to, on the user's lines."""
    backends = list(root.inside("terraform", *_BACKENDS))
    if not backends:
        return []
    file, block = backends[-1]
    header = file.document.line(block.start)
    # A JSON string in a backend is plain text to a core that allows no variable there.
    is_text = file.document.is_json and not evaluates_early
    repeated = [] if is_text else list(_references_in(root, block, evaluates_early))
    rows = [(header, "terraform {"), (header, '  backend "local" {')]
    if repeated:
        rows.append((header, "    path = [null, {"))
        rows += [
            (file.document.line(member.start), f"      {member.name} = {text}") for member, text in repeated
        ]
        rows.append((header, "    }][0]"))
    rows += [(header, "  }"), (header, "}")]

    last = max((posixpath.basename(other.path) for other in root.files if other.is_override), default="")
    name = _OVERRIDE if last < _OVERRIDE else f"{last}_{_OVERRIDE}"
    return [file.derived(join(root.path, name), rows)]


def _references_in(root: Module, block: Member, evaluates_early: bool) -> Iterator[tuple[Member, str]]:
    # `init` is given no variables, so those that the core would accept are not repeated.
    accepted = {f"local.{name}" for name in root.locals} | {d.address for d in root.of_kind("variable")}
    for member in block.descendants():
        if member.value is None or not member.name.isidentifier():
            continue
        addresses = list(addresses_in(member.value))
        for address in addresses:
            if not (evaluates_early and address in accepted):
                yield member, address
        if not addresses and not evaluates_early and calls_function(member.value):
            yield member, 'tostring("...")'


def backend_names(root: Module) -> list[File]:
    """It holds no values. An argument that no backend has makes `init` fail before it would connect."""
    backends = list(root.inside("terraform", "backend"))
    if not backends or len(backends[-1][1].labels) != 1:
        return []
    file, block = backends[-1]
    name, rows = ("main.tf.json", _json(block)) if file.document.is_json else ("main.tf", _native(block))
    lines = [(file.document.line(offset), text) for offset, text in rows]
    return [file.derived(join(root.path, BACKEND_FOLDER, name), lines)]


def _native(block: Member) -> list[_Row]:
    head = ["terraform {", f"  backend {quote(block.labels[0])} {{", f"    {BACKEND_STOPPER} = null"]
    return [*((block.start, text) for text in head), *_names(block), (block.start, "}"), (block.start, "}")]


def _names(block: Member, indent: str = "    ") -> Iterator[_Row]:
    for member in block.members:
        if member.value:
            yield member.start, f'{indent}{member.name} = "..."'
        else:
            yield member.start, f"{indent}{member.name} {{"
            yield from _names(member, indent + "  ")
            yield member.start, f"{indent}}}"


def _json(block: Member) -> list[_Row]:
    return [
        (block.start, f'{{"terraform": {{"backend": {{{json.dumps(block.labels[0])}: {{'),
        *((member.start, f'{json.dumps(member.name)}: "...",') for member in block.members),
        (block.start, f'"{BACKEND_STOPPER}": null}}}}}}}}'),
    ]
