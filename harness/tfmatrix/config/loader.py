"""Following module calls from a root module, and making each of them local."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.config import addresses, git, limits
from tfmatrix.config.filenames import OWN_FOLDER, is_configuration, loaded_files
from tfmatrix.config.modules import Definition, Module, Mount
from tfmatrix.config.packages import Kind, Package, join, relative
from tfmatrix.config.reader import Reader
from tfmatrix.config.roles import is_example
from tfmatrix.hcl.evaluate import PlainScope, constant
from tfmatrix.hcl.literals import quote
from tfmatrix.hcl.syntax import Reference
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.model.versions import Constraint
from tfmatrix.support.wording.reasons import Assumption, Unused

# A source and a version constraint -> the package and the subdirectory, or None to do without it.
Fetch = Callable[[str, str | None], tuple[Package, str] | None]


@dataclass(eq=False)
class Loader:
    reader: Reader
    fetch: Fetch
    reads_tofu: bool
    identity: addresses.Identity | None  # set if calls to this repository use the working tree
    is_replaced: Callable[[str], bool]  # by a folder that the user named, which beats the working tree
    modules: dict[str, Module] = field(default_factory=dict)  # by path in the tree
    omitted: list[str] = field(default_factory=list)
    unsafe: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unread: list[Untested] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    _sizes: dict[Module, int] = field(default_factory=dict)  # calls below each module that is done

    def read(self, mount: Mount, folder: str) -> Module:
        names = [name for name, e in mount.package.entries(folder).items() if e.kind is not Kind.FOLDER]
        loaded = loaded_files(names, reads_tofu=self.reads_tofu)
        module = Module(mount, folder, self.reader.files(mount, folder, loaded))
        self.modules[module.path] = module
        if not self.reads_tofu and not mount.source:
            unread = (join(folder, name) for name in names if is_configuration(name) and name not in loaded)
            self.unread += (
                Untested(mount.shown(path, self.reader.root), Unused.TOFU_FILE.value) for path in unread
            )
        self.note_unparsed(module)
        return module

    def note_unparsed(self, module: Module) -> None:
        self.unsafe += [
            f"{file.place(line)}: tfmatrix cannot parse {file.document.error}, so it cannot disarm this file"
            for file in module.files
            if (line := file.document.error_line)
        ]

    def another_root(self, beside: Module, call: Definition, values: dict[str, Any]) -> Module | None:
        """What a test's `module` block names. It may be the first root, or call that."""
        trail = (call.address,)
        if not (target := self._target(beside, call, {}, trail)):
            return None
        if not (module := self.modules.get(target[0].tree_path(target[1]))):
            self.follow(module := self.read(*target), values, trail)
        return module

    def follow(self, module: Module, values: dict[str, Any], trail: tuple[str, ...] = ()) -> None:
        """Load what a module calls. `values` are those of its variables that are known before a plan."""
        size = 0
        scope = _static_scope(module, values)
        for call in module.of_kind("module"):
            name = call.labels[0]
            if not (target := self._target(module, call, scope, (*trail, name))):
                continue
            mount, folder = target
            called = self.modules.get(mount.tree_path(folder))
            if called is None:
                called = self.read(mount, folder)
                given = {m.name: constant(m.value, scope) for _, block in call.parts for m in block.members}
                self.follow(called, given, (*trail, name))
            elif called not in self._sizes:
                raise ConfigError(f"{self._place(call)}: module {name!r} calls itself. Check its source.")
            elif any(_source_references(inner) for inner in called.of_kind("module")):
                self.unsafe.append(f"{self._place(call)}: a module that computes a source is called twice")
            module.calls[name] = called
            size += 1 + self._sizes[called]
            if size > limits.MODULE_CALLS:
                raise ConfigError(
                    f"{self._place(call)}: more than the limit of {limits.MODULE_CALLS:,} module calls. "
                    "Test a part of the configuration."
                )
        self._sizes[module] = size

    def _target(
        self, module: Module, call: Definition, scope: PlainScope, trail: tuple[str, ...]
    ) -> tuple[Mount, str] | None:
        """Where a call leads. A faulty call is left as it is, for Terraform to report."""
        source_argument, version_argument = call.argument("source"), call.argument("version")
        source, version = constant(source_argument, scope), constant(version_argument, scope)
        if not isinstance(source, str) or (version_argument and version is None):
            if source_argument:
                self.unsafe.append(f"{self._place(call)}: tfmatrix cannot work out this module's source")
            return None
        if addresses.is_local(source):
            return self._local(module, call, source.replace("\\", "/"))
        version = None if version is None else str(version)
        if not addresses.is_remote(source) or (version and not _takes_version(source, version)):
            self.unsafe.append(f"{self._place(call)}: tfmatrix cannot fetch this source and version")
            return None
        target = (
            self._pinned(call, source, trail)
            or self._own(module, source)
            or self._mounted(self.fetch(source, version), source, trail)
        )
        if target:
            self._point(module, call, target[0].tree_path(target[1]))
            for file, member in call.named("version"):
                file.editor.remove(member)
        return target

    def _local(self, module: Module, call: Definition, source: str) -> tuple[Mount, str] | None:
        package = module.mount.package
        written = join(module.folder, source)
        folder = package.resolve(written)
        if folder is None:
            raise ConfigError(
                f"{self._place(call)}: {source} is outside {package.top}, and tfmatrix reads nothing "
                "there. Keep both modules in one git repository."
            )
        if not package.entries(folder):
            self._omit_unreadable(module.mount, folder, call)
            return None
        if folder != written:
            self._point(module, call, module.mount.tree_path(folder))
        return module.mount, folder

    def _omit_unreadable(self, mount: Mount, folder: str, call: Definition) -> None:
        """Tell a folder that cannot be seen into, such as a submodule, from one that does not exist."""
        path = folder
        while not (entry := mount.package.entry(path)):
            path = posixpath.dirname(path) or "."
        if entry.kind is Kind.OTHER:
            self.omitted.append(mount.tree_path(folder))
            self.unsafe.append(f"{self._place(call)}: {path} cannot be read, or is a git submodule")

    def _is_own(self, source: str) -> bool:
        return bool(self.identity and self.identity.is_named_by(source)) and not self.is_replaced(source)

    def _pinned(self, call: Definition, source: str, trail: tuple[str, ...]) -> tuple[Mount, str] | None:
        """An example shows today's module. Anything else runs on the release that it pins."""
        root, ref = self.modules[self.reader.root], addresses.git_ref(source)
        if not ref or is_example(root) or not self._is_own(source):
            return None
        if commit := git.fixed_commit(root.mount.package.top, ref):
            return self._mounted((commit, addresses.split(source)[1]), source, trail)
        self.assumptions.append(Assumption.UNPINNED.format(self._place(call), ref))
        return None

    def _own(self, module: Module, source: str) -> tuple[Mount, str] | None:
        if module.mount.source or not self._is_own(source):
            return None
        package = module.mount.package
        folder = package.resolve(addresses.split(source)[1] or ".")
        if folder is None or not loaded_files(package.entries(folder), reads_tofu=self.reads_tofu):
            return None
        if (known := self.modules.get(folder)) and known not in self._sizes:
            return None  # a module that wraps a release of itself, or a namesake
        shown = "//".join(filter(None, addresses.split(source)))
        self.notes.append(f"Calls to {shown} use the working tree.")
        return module.mount, folder

    def _mounted(
        self, fetched: tuple[Package, str] | None, source: str, trail: tuple[str, ...]
    ) -> tuple[Mount, str] | None:
        if not fetched:
            return None
        package, subdirectory = fetched
        address = addresses.split(source)[0]
        folder = package.resolve(subdirectory)
        if folder is None:
            raise ConfigError(f"{address}: the subdirectory {subdirectory} is outside the package.")
        # Named after the call, as Terraform does, so that `path.module` is the same in every release.
        name = ".".join(trail).replace("/", "_")
        return Mount(package, join(self.reader.root, OWN_FOLDER, "modules", name), address), folder

    def _point(self, module: Module, call: Definition, path: str) -> None:
        step = relative(path, module.path)
        source = f"{step}/" if step.endswith("..") else step if step.startswith("../") else f"./{step}"
        file, argument = call.located("source") or (None, None)
        assert file and argument
        computed = [reference.path[:2] for reference in _source_references(call)]
        if computed and not file.document.is_json:
            # A core that cannot compute a source must still refuse it.
            names = ", ".join(".".join(map(str, path)) for path in computed)
            file.editor.replace(argument, f"[{quote(source)}, {names}][0]")
        else:
            file.editor.set_string(argument, source)

    def _place(self, call: Definition) -> str:
        file, block = call.parts[-1]
        return file.place_of(block)


def _takes_version(source: str, version: str) -> bool:
    try:
        Constraint.parse(version)
    except ValueError:
        return False
    return addresses.is_registry(source)


def _source_references(call: Definition) -> list[Reference]:
    """The references in a call's source and version."""
    arguments = (call.argument("source"), call.argument("version"))
    return [reference for argument in arguments if argument for reference in argument.references()]


def _static_scope(module: Module, values: dict[str, Any]) -> PlainScope:
    """The variables and locals that a computed module source can use."""
    defaults = {d.labels[0]: constant(d.argument("default")) for d in module.of_kind("variable")}
    scope: PlainScope = {"var": {k: v for k, v in (defaults | values).items() if v is not None}, "local": {}}
    if any(map(_source_references, module.of_kind("module"))):
        while known := {
            name: value
            for name, expression in module.locals.items()
            if name not in scope["local"] and (value := constant(expression, scope)) is not None
        }:
            scope["local"] |= known
    return scope
