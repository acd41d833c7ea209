"""Which folder of the repository owns the state that a `terraform_remote_state` reads."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfmatrix.config import limits
from tfmatrix.config.evaluator import Scope
from tfmatrix.config.filenames import is_configuration
from tfmatrix.config.packages import Kind, Package, join
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Member
from tfmatrix.hcl.values import Entries, Value, wrap
from tfmatrix.model.addresses import join_address
from tfmatrix.model.cells import WORKSPACE_NAME, Configuration
from tfmatrix.prepare.edits.stand_ins import reads_of

# For each backend: the setting that tells one state from its neighbours, then those of their place.
_SETTINGS = {
    "gcs": ("prefix", "bucket"),
    "s3": ("key", "bucket"),
    "azurerm": ("key", "container_name", "storage_account_name"),
    "remote": ("workspaces.name", "organization"),
    "consul": ("path", "address"),
    "http": ("address",),
    "pg": ("schema_name",),
    "kubernetes": ("secret_suffix", "namespace"),
    "local": ("path",),
}
_LOCAL_STATE = "terraform.tfstate"
_NOT_SEARCHED = {"node_modules", "vendor", "venv"}
_MOST_FOLDERS = 20_000


@dataclass(frozen=True, slots=True)
class StatePlace:
    backend: str
    settings: tuple[str | None, ...]  # as in `_SETTINGS`: empty if unset, and None if it cannot be told

    def may_be(self, other: "StatePlace") -> bool:
        """A bucket is often given only to `init`, so one that either side lacks contradicts nothing."""
        if self.backend != other.backend or self.settings[0] is None or self.settings[0] != other.settings[0]:
            return False
        known = [pair for pair in zip(self.settings, other.settings, strict=True) if all(pair)]
        return bool(known) and all(mine == theirs for mine, theirs in known)


@dataclass(frozen=True, slots=True)
class StateRead:
    address: str  # with the data source's own instance key
    place: StatePlace
    workspace: str | None  # None if it cannot be told
    outputs: frozenset[str] | None  # those that are read; None if any may be


def state_reads(root: Scope, folder: str) -> Iterator[StateRead]:
    """`folder` is the root module's, in the package that is searched."""
    for scope in root.walk():
        for definition in scope.module.of_kind("data"):
            if definition.labels[0] != "terraform_remote_state" or scope.is_off(definition):
                continue
            names = {steps[1] if steps[1:] else None for steps in reads_of(scope.module, definition)}
            outputs = frozenset(map(str, names)) if None not in names else None
            for at, key in enumerate(scope.instances(definition).keys or ()) if names else ():
                asked = scope.object(definition, at).data
                backend, config = asked.get("backend", Value(None)).data, asked.get("config", wrap({}))
                if isinstance(backend, str) and backend in _SETTINGS and isinstance(config.data, Entries):
                    address = scope.prefix + join_address([(definition.address, key)])
                    named = asked.get("workspace", Value("default")).data
                    workspace = named if isinstance(named, str) and WORKSPACE_NAME.fullmatch(named) else None
                    yield StateRead(
                        address, _place(backend, dict(_settings(config)), folder), workspace, outputs
                    )


def owner_configuration(folder: Path, reader: Configuration, read: StateRead) -> Configuration:
    """A variable file of the same name is for the same environment."""
    alike = (folder / os.path.relpath(file, reader.path) for file in reader.var_files)
    var_files = tuple(str(file) for file in alike if ".." not in file.parts and file.is_file())
    return Configuration(
        str(folder),
        reader.ref,
        var_files=var_files,
        workspace=read.workspace,
        invent_vars=True,
        redirect_to_self=reader.redirect_to_self,
        out_of_scope=reader.out_of_scope,
    )


def state_owners(package: Package, depth: int) -> dict[str, StatePlace]:
    """Each folder that holds a configuration, down to `depth`, with the place of its state."""
    owners, folders = {}, ["."]
    for folder in folders:
        entries = package.entries(folder)
        if len(folders) < _MOST_FOLDERS and folder.count("/") + (folder != ".") < depth:
            below = (name for name, entry in entries.items() if entry.kind is Kind.FOLDER)
            folders += (join(folder, n) for n in below if not n.startswith(".") and n not in _NOT_SEARCHED)
        files = [
            join(folder, name)
            for name, entry in entries.items()
            if is_configuration(name) and entry.kind in (Kind.FILE, Kind.LINK)
        ]
        if files:
            blocks = [block for file in files for block in _backends(package, file)]
            backend = (*blocks[-1].labels, "remote")[0] if blocks else "local"  # `cloud` has no label
            if backend in _SETTINGS:
                paths = blocks[-1].paths() if blocks else ()
                config = {".".join(path): constant(member.value) for path, member in paths if member.value}
                owners[folder] = _place(backend, config, folder)
    return owners


def _backends(package: Package, file: str) -> list[Member]:
    path = package.resolve(file)
    entry = package.entry(path) if path else None
    if not path or not entry or entry.kind is not Kind.FILE or entry.size > limits.CONFIGURATION_FILE:
        return []
    content = package.read(path, limits.CONFIGURATION_FILE)
    if b"terraform" not in content or not (b"backend" in content or b"organization" in content):
        return []
    settings = parse(file, content).body.named("terraform")
    return [block for outer in settings for block in outer.named("backend", "cloud")]


def _place(backend: str, config: dict[str, Any], folder: str) -> StatePlace:
    values = [config.get(name, "") for name in _SETTINGS[backend]]
    if backend == "local" and isinstance(values[0], str):
        values = [join(folder, values[0] or _LOCAL_STATE)]
    return StatePlace(
        backend, tuple(value.strip("/") if isinstance(value, str) else None for value in values)
    )


def _settings(config: Value) -> Iterator[tuple[str, Any]]:
    """By dotted path. One setting may be unknown while the others are not."""
    for name, value in config.data.items():
        yield name, value.data
        if isinstance(value.data, Entries):
            yield from ((f"{name}.{below}", item) for below, item in _settings(value))
