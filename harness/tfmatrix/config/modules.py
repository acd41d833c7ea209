"""Loaded modules, with Terraform's rules for override files."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from tfmatrix.config.filenames import is_override
from tfmatrix.config.packages import Package, join, relative
from tfmatrix.hcl.editor import Editor
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Document, Expression, Mapping, Member, Reference, Step, string
from tfmatrix.model.releases import provider_name
from tfmatrix.model.workspace import Origin

RESOURCE_KINDS = ("resource", "data", "ephemeral", "action")
META_ARGUMENTS = {"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}
_PREFIXES = {"resource": (), "variable": ("var",)}
_NAMED_KINDS = {"module", "variable", "output", "provider", "check"}
_BUILT_IN = "terraform.io/builtin/terraform"


@dataclass(frozen=True, slots=True, eq=False)
class Mount:
    """A package's place in the tree."""

    package: Package
    at: str = "."
    source: str | None = None  # for a fetched module: its address, without a subdirectory

    def tree_path(self, path: str) -> str:
        return join(self.at, path)

    def shown(self, path: str, root: str) -> str:
        return f"{self.source}//{path}" if self.source else relative(path, root)


@dataclass(frozen=True, slots=True, eq=False)
class File:
    path: str  # in the tree
    origin: Origin
    editor: Editor

    @property
    def document(self) -> Document:
        return self.editor.document

    @property
    def is_override(self) -> bool:
        return is_override(posixpath.basename(self.path))

    def place(self, line: int) -> str:
        """`file:line` as the user knows it."""
        return f"{self.origin.file}:{self.origin.line(line)}"

    def place_of(self, part: Member | Expression) -> str:
        return self.place(self.document.line(part.start))

    def derived(self, path: str, rows: list[tuple[int, str]]) -> "File":
        """A new file. Each row of its text names the line of this one that it stands for."""
        document = parse(path, "".join(f"{text}\n" for _, text in rows).encode(errors="replace"))
        origin = Origin(self.origin.file, tuple(self.origin.line(line) for line, _ in rows))
        return File(path, origin, Editor(document))


Part = tuple[File, Member]


def by_name(file: File, block: Member) -> dict[str, list[Part]]:
    named: dict[str, list[Part]] = {}
    for member in block.members:
        named.setdefault(member.effective_name, []).append((file, member))
    return named


@dataclass(frozen=True, eq=False)
class Definition:
    """The blocks that share an address: the original, then its overrides."""

    address: str
    parts: list[tuple[File, Member]]

    @property
    def kind(self) -> str:
        return self.parts[0][1].name

    @property
    def labels(self) -> tuple[str, ...]:
        """A resource that lacks its type or name gets an empty one. The core reports that."""
        block = self.parts[0][1]
        return (
            (*block.labels, "", "")[:2] if block.name in ("resource", "data", "ephemeral") else block.labels
        )

    def located(self, name: str) -> tuple[File, Expression] | None:
        found = ((file, block.argument(name)) for file, block in reversed(self.parts))
        return next(((file, value) for file, value in found if value), None)

    def argument(self, name: str) -> Expression | None:
        return found[1] if (found := self.located(name)) else None

    def named(self, *names: str) -> Iterator[tuple[File, Member]]:
        return ((file, member) for file, block in self.parts for member in block.named(*names))

    @cached_property
    def members(self) -> dict[str, list[Part]]:
        """By name. An override replaces all of one name."""
        return {name: parts for file, block in self.parts for name, parts in by_name(file, block).items()}


@dataclass(eq=False)
class Module:
    mount: Mount
    folder: str  # in the package
    files: list[File]  # in load order
    calls: dict[str, "Module"] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.mount.tree_path(self.folder)

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """By address. Blocks without a name, such as `locals`, share one."""
        definitions: dict[str, Definition] = {}
        for file in self.files:
            for outer in file.document.body.members:
                for block in (outer, *(outer.named("data") if outer.name == "check" else ())):
                    if block.value is None:
                        address = _address(block)
                        definitions.setdefault(address, Definition(address, [])).parts.append((file, block))
        return definitions

    def of_kind(self, *kinds: str) -> list[Definition]:
        """Leaves out blocks with the wrong number of labels, which Terraform refuses."""
        return [d for d in self.definitions.values() if d.kind in kinds and _is_well_formed(d.parts[0][1])]

    def inside(self, kind: str, *names: str) -> Iterator[tuple[File, Member]]:
        return (found for definition in self.of_kind(kind) for found in definition.named(*names))

    @cached_property
    def locals(self) -> dict[str, Expression]:
        return {name: member.value for name, (_, member) in self.local_parts.items() if member.value}

    @cached_property
    def local_parts(self) -> dict[str, Part]:
        members = (item for definition in self.of_kind("locals") for item in definition.members.items())
        return {name: parts[-1] for name, parts in members if parts[-1][1].value}

    @cached_property
    def required_providers(self) -> dict[str, str]:
        """Local name -> provider. An override replaces a whole entry, its source included."""
        providers = {}
        for _, block in self.inside("terraform", "required_providers"):
            for entry in block.members:
                fields = entry.value.entries() if isinstance(entry.value, Mapping) else ()
                source = next((constant(value) for key, value in fields if string(key) == "source"), None)
                providers[entry.name] = provider_name(source) if isinstance(source, str) else None
        return {name: source or _implied(name) for name, source in providers.items()}

    def provider(self, local_name: str) -> str | None:
        """None for the built-in provider."""
        name = self.required_providers.get(local_name) or _implied(local_name)
        return None if name == _BUILT_IN else name

    def provider_of(self, definition: Definition) -> str | None:
        """The provider that a block configures or is served by."""
        if definition.kind == "provider" and definition.labels:
            return self.provider(definition.labels[0])
        if definition.kind not in RESOURCE_KINDS or not definition.labels:
            return None
        chosen = definition.argument("provider")
        written = str(chosen.path[0]) if isinstance(chosen, Reference) else string(chosen)
        local_name = written.split(".")[0] if written else definition.labels[0].split("_")[0]
        return self.provider(local_name)

    def add_locals(self, like: File, rows: list[tuple[int, str]]) -> None:
        """A new file of local values, derived from `like`."""
        rows = [(rows[0][0], "locals {"), *rows, (rows[-1][0], "}")]
        path = join(self.path, f"tfmatrix_locals_{len(self.files)}.tf")
        self.set_files([*self.files, like.derived(path, rows)])

    def reread(self) -> list[File]:
        """Parse the edited files again. Returns those that cannot be parsed."""
        files = []
        for file in self.files:
            if (text := file.editor.result()) != file.document.source:
                files.append(replace(file, editor=Editor(parse(file.path, text))))
            else:
                files.append(file)
        self.set_files(files)
        return [file for file in files if file.document.error_line]

    def set_files(self, files: list[File]) -> None:
        self.files = files
        for cached in ("definitions", "locals", "local_parts", "required_providers"):
            vars(self).pop(cached, None)

    def providers(self) -> set[str]:
        declared = map(self.provider, self.required_providers)
        return {name for name in (*declared, *map(self.provider_of, self.definitions.values())) if name}

    def expressions(self) -> Iterator[tuple[File, Expression]]:
        return ((file, value) for file in self.files for value in file.document.body.expressions())

    def instances(self, prefix: str = "") -> Iterator[tuple[str, "Module"]]:
        """This module and each call below it, with the prefix of its addresses."""
        yield prefix, self
        for name, called in self.calls.items():
            yield from called.instances(f"{prefix}module.{name}.")


def referred(path: tuple[Step, ...]) -> tuple[str, int]:
    """The address that a reference starts with, and its number of steps."""
    length = 3 if path[0] in ("data", "ephemeral") else 2
    return ".".join(map(str, path[:length])), length


def _implied(local_name: str) -> str:
    return _BUILT_IN if local_name == "terraform" else local_name.lower()


def _is_well_formed(block: Member) -> bool:
    return len(block.labels) == (2 if block.name in RESOURCE_KINDS else int(block.name in _NAMED_KINDS))


def _address(block: Member) -> str:
    return ".".join([*_PREFIXES.get(block.name, (block.name,)), *block.labels]) or block.name
