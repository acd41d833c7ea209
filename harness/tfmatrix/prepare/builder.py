"""Configurations in, workspaces out, with each file read and each module fetched once."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from tfmatrix.config import addresses, bounds, git, limits
from tfmatrix.config.addresses import Identity
from tfmatrix.config.checkout import Checkout
from tfmatrix.config.loader import Loader
from tfmatrix.config.packages import Edited, Folder, Kind, Package
from tfmatrix.config.reader import Reader
from tfmatrix.hcl.syntax import Document
from tfmatrix.model.cells import Configuration
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.module_folders import FetchedModule
from tfmatrix.model.outputs import Borrowed
from tfmatrix.model.releases import Release, reads_tofu_files
from tfmatrix.model.terragrunt import UNIT_FILE
from tfmatrix.model.workspace import Blobs, Tree, Workspace
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.remote_states import StatePlace, StateRead, state_owners, state_reads
from tfmatrix.prepare.terragrunt.rendering import Terragrunt, UnreadUnitError
from tfmatrix.prepare.terragrunt.unit import Unit, as_module_call
from tfmatrix.support.files import decode_text
from tfmatrix.support.memo import Memo
from tfmatrix.support.paths import is_git_clone

_NONE_AT_ALL = ("",)  # as `out_of_scope`: not even those that the builder adds
_DEEPEST_STATE = 12  # levels of folders that are searched for a backend
_readers: ContextVar[tuple[str, ...]] = ContextVar("readers", default=())  # units that wait for outputs


class FetchModule(Protocol):
    def __call__(self, source: str, version: str | None, /, *, core: str) -> FetchedModule: ...


class RunsUnits(Terragrunt, Protocol):
    def outputs(
        self, folder: Path, ref: str | None, core: str, readers: Sequence[str]
    ) -> Borrowed | None: ...


@dataclass(frozen=True, slots=True)
class _Built:
    assembly: Assembly  # without the modules that could not be fetched
    unavailable: UnavailableError | None


def _too_deep(root: Path | str) -> ConfigError:
    return ConfigError(f"{root}: its modules, folders or values are nested too deeply.")


class Builder:
    """Safe to share between threads. It does not notice later changes to files that it has read."""

    def __init__(
        self,
        fetch_module: FetchModule,
        is_replaced: Callable[[str, Path], bool] = lambda *_: False,
        out_of_scope: tuple[str, ...] = (),
    ) -> None:
        """`is_replaced` says which of a repository's calls to itself are fetched all the same.

        `out_of_scope` adds to that of every configuration.
        """
        self.out_of_scope = out_of_scope
        self.terragrunt: RunsUnits | None = None  # without it, a unit is read as a plain folder
        self._units: Memo[Unit] = Memo()
        self._owners: Memo[dict[str, StatePlace]] = Memo()
        self._fetch_module, self._is_replaced = fetch_module, is_replaced
        self._blobs: Blobs = {}
        self._untemplated: dict[Hashable, _Built] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self._attempts: Memo[_Built] = Memo()
        self._workspaces: Memo[Workspace] = Memo()
        self._fetched: Memo[FetchedModule] = Memo()
        self._tops: Memo[Path] = Memo()
        self._packages: Memo[Package] = Memo()
        self._checkouts: Memo[Checkout] = Memo()
        self._identities: Memo[Identity] = Memo()
        self._documents: Memo[Document] = Memo()

    def prepare(self, configuration: Configuration, core: Release, provider: Release | None) -> Workspace:
        built = self._built(configuration, core, provider)
        if built.unavailable:
            raise built.unavailable.with_traceback(None)
        return self._workspace(built.assembly, configuration)

    def assembly(self, configuration: Configuration, core: Release, provider: Release | None) -> Assembly:
        """The parsed source, without the modules that cannot be had."""
        return self._built(configuration, core, provider).assembly

    def source(self, configuration: Configuration, core: Release, provider: Release | None) -> Assembly:
        """The same with no provider left out."""
        if not configuration.out_of_scope + self.out_of_scope:
            return self.assembly(configuration, core, provider)
        return self._built(replace(configuration, out_of_scope=_NONE_AT_ALL), core, provider).assembly

    def providers(
        self, configuration: Configuration, core: Release, provider: Release | None
    ) -> frozenset[str]:
        """The providers of every module that can be had."""
        return frozenset(
            self._workspace(self.assembly(configuration, core, provider), configuration).providers
        )

    def repository(self, folder: Path, ref: str | None) -> Package:
        """The files around a folder: on disk, or as they were deployed at a git ref."""
        folder = folder.resolve()
        top = self._tops.get(folder, lambda: bounds.find_top(folder))
        if ref is None or not (top / ".git").exists():
            return self._package(top, ref)
        return self._checkouts.get((top, ref), lambda: Checkout(top, ref))

    def read(self, file: Path, ref: str | None) -> str | None:
        """A text file of a repository. None if it has no such file."""
        package = self.repository(file.parent, ref)
        path = package.locate(file)
        if not path or not (entry := package.entry(path)) or entry.kind is not Kind.FILE:
            return None
        return decode_text(
            package.read(path, limits.CONFIGURATION_FILE), f"{file} at {ref}" if ref else str(file)
        )

    def untracked(self, configuration: Configuration) -> frozenset[str]:
        """For a configuration at a ref: the files on disk that git neither tracks nor ignores."""
        package = self.repository(Path(configuration.path), configuration.ref)
        return package.untracked if isinstance(package, Checkout) else frozenset()

    def state_owners(
        self, configuration: Configuration, core: Release, provider: Release | None
    ) -> Iterator[tuple[StateRead, Path]]:
        """For each `terraform_remote_state`, the folder whose state it reads, if exactly one fits."""
        assembly, root = self.assembly(configuration, core, provider), Path(configuration.path).resolve()
        package, depth = self.repository(root, configuration.ref), _DEEPEST_STATE
        if not (package.top / ".git").exists():
            top = max(package.top, bounds.neighbourhood(root), key=lambda folder: -len(folder.parts))
            package, depth = self._package(top, None), len(root.relative_to(top).parts)
        own = root.relative_to(package.top).as_posix()
        for read in state_reads(assembly.scope(), own):
            owners = self._places(package, depth)
            fitting = [folder for folder, place in owners.items() if read.place.may_be(place)]
            if len(fitting) == 1 and fitting != [own]:
                yield read, package.top / fitting[0]

    def state_places(self, package: Package, depth: int) -> dict[str, StatePlace]:
        """By folder, down to `depth` at least."""
        return self._places(package, max(depth, _DEEPEST_STATE))

    def _places(self, package: Package, depth: int) -> dict[str, StatePlace]:
        return self._owners.get((package, depth), lambda: state_owners(package, depth))

    def blobs(self, tree: Tree) -> Blobs:
        return {sha256: self._blobs[sha256] for sha256 in tree.blobs}

    def _workspace(self, assembly: Assembly, configuration: Configuration) -> Workspace:
        explored = configuration.explored
        try:
            return self._workspaces.get((assembly, repr(explored)), lambda: assembly.workspace(explored))
        except RecursionError:
            raise _too_deep(configuration.path) from None

    def _built(self, configuration: Configuration, core: Release, provider: Release | None) -> _Built:
        reads_tofu = reads_tofu_files(core)
        configuration = replace(configuration, explored={}) if configuration.explored else configuration
        key = (repr(configuration), core.name, reads_tofu)
        if built := self._untemplated.get(key):
            return built

        def build() -> _Built:
            with self._locks.setdefault(key, threading.Lock()):
                if key in self._untemplated:
                    return self._untemplated[key]
                built, is_templated = self._build(configuration, core, provider, reads_tofu)
                if not is_templated:
                    self._untemplated[key] = built
                return built

        return self._attempts.get((key, core, provider), build)

    def _build(
        self, configuration: Configuration, core: Release, provider: Release | None, reads_tofu: bool
    ) -> tuple[_Built, bool]:
        failures: list[UnavailableError] = []

        def fetch(source: str, version: str | None) -> tuple[Package, str] | None:
            try:
                fetched = self._fetch(source, version, core.name)
            except UnavailableError as error:
                failures.append(error)
                return None
            if fetched.note:
                loader.notes.append(fetched.note)
            return self._package(fetched.directory.resolve(), fetched.commit), fetched.subdirectory

        root = Path(configuration.path).resolve()
        package = self.repository(root, configuration.ref)
        top = package.top
        identity = None
        if configuration.redirect_to_self:
            identity = self._identities.get(package, lambda: Identity.of(package))
        package = Edited(package, configuration.edited) if configuration.edited else package
        folder, unit = root.relative_to(top).as_posix(), None
        if UNIT_FILE in package.entries(folder) and self.terragrunt and not configuration.test_file:
            unit = self._units.get(
                (package, folder), lambda: self._unit(package, root, configuration.ref, core.name)
            )
        reader = Reader(
            unit.package.root if unit else folder, core, provider, configuration.vars, self._documents
        )
        loader = Loader(reader, fetch, reads_tofu, identity, lambda source: self._is_replaced(source, top))
        own = _NONE_AT_ALL if configuration.test_file else configuration.out_of_scope  # asserts may read any
        configuration = replace(
            configuration, out_of_scope=() if own == _NONE_AT_ALL else own + self.out_of_scope
        )
        try:
            assembly = Assembly(configuration, unit.package if unit else package, loader, self._blobs, unit)
        except RecursionError:
            raise _too_deep(root) from None
        calls = (m.of_kind("module") for _, m in assembly.root.instances())
        is_missed = sum(map(len, calls)) >= len([*assembly.root.instances()])  # not if it was cut out
        is_missed |= bool(assembly.suite)
        return _Built(assembly, failures[0] if failures and is_missed else None), reader.rendered

    def _fetch(self, source: str, version: str | None, core: str) -> FetchedModule:
        return self._fetched.get(
            (source, version, core), lambda: self._fetch_module(source, version, core=core)
        )

    def _unit(self, package: Package, root: Path, ref: str | None, core: str) -> Unit:
        program, readers = self.terragrunt, (*_readers.get(), str(root))
        assert program

        def outputs_of(folder: str) -> Borrowed:
            path = (package.top / folder).resolve()
            found = None if str(path) in readers else program.outputs(path, ref, core, readers)
            if not found:
                return Borrowed("", folder, {}, is_partial=True)
            # The fake API may have left empty what an output reads.
            return replace(
                found, is_partial=found.is_partial or not {*found.doubtful} <= found.outputs.keys()
            )

        def fetch(source: str) -> tuple[Package, str]:
            if Identity.of(package).is_named_by(source) and not self._is_replaced(source, package.top):
                pin = addresses.git_ref(source)
                if own := git.fixed_commit(package.top, pin) if pin else package:
                    return own, addresses.split(source)[1]
            try:
                fetched = self._fetch(*as_module_call(source), core)
            except UnavailableError as error:
                raise UnreadUnitError(error.name, error.reason) from None
            return self._package(fetched.directory.resolve(), fetched.commit), fetched.subdirectory

        token = _readers.set(readers)
        try:
            return Unit(package, root.relative_to(package.top).as_posix(), program, outputs_of, fetch)
        except RecursionError:
            raise _too_deep(root) from None
        finally:
            _readers.reset(token)

    def _package(self, top: Path, ref: str | None) -> Package:
        if ref is not None and not (git.find_top(top) or is_git_clone(top)):
            raise ConfigError(
                f"{top}: not in a git repository, so it has no ref {ref!r}. Name a folder in a clone."
            )
        return self._packages.get((top, ref), lambda: Folder(top) if ref is None else git.Commit(top, ref))
