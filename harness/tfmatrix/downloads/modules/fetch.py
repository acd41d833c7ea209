"""Remote Terraform modules: from a registry, a git repository or an archive."""

import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path

from tfmatrix.downloads.archives import ArchiveError, unpack
from tfmatrix.downloads.modules.addresses import (
    Archive,
    GitRepository,
    RedirectPage,
    RegistryModule,
    join_inside,
    parse_source,
    without_credentials,
)
from tfmatrix.downloads.modules.git import Git
from tfmatrix.downloads.modules.registry import ModuleRegistries, location_in
from tfmatrix.downloads.settings import Settings
from tfmatrix.downloads.source import MissingError, SourceError
from tfmatrix.downloads.tokens import with_login
from tfmatrix.downloads.urls import host_of, redact
from tfmatrix.downloads.web import Web
from tfmatrix.model.errors import FatalError, UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.model.module_folders import FetchedModule, ModuleAddress
from tfmatrix.support.files import write_atomically
from tfmatrix.support.locks import KeyedLocks, remove_abandoned, scratch_folder
from tfmatrix.support.memo import Memo
from tfmatrix.support.paths import cache_dir, file_sha256, key_for, writing_to

MAX_REDIRECT_PAGES = 10
_FIXED_REF = re.compile(r"[0-9a-f]{40}|(?:.*[/-])?v?\d+\.\d+\.\d+")  # a commit, or a release's tag

_Found = tuple[Path, str]  # a package, and the module's folder inside it


def fetch_module(source: str, version: str | None, *, core: str, offline: bool) -> FetchedModule:
    """`version` is the module block's constraint. Raises `UnavailableError`."""
    fetcher = _Fetcher(Settings.from_environment(), cache_dir())
    return fetcher.fetch(source, version, core=core, offline=offline)


def module_versions(source: str, *, core: str, offline: bool) -> list[str]:
    """A registry's versions or a repository's tags, as far as they can be had."""
    with suppress(SourceError):
        _check_online(offline)
        return _Fetcher(Settings.from_environment(), cache_dir()).versions(source, core)
    return []


@cache
class _Fetcher:
    """One for the whole run, in which a source keeps its first answer. Safe to share between threads."""

    def __init__(self, settings: Settings, cache_directory: Path) -> None:
        self._settings = settings
        self._web = Web(Events())
        with writing_to(cache_directory):
            self._cache = ModuleCache(cache_directory / "modules")
        self._git = Git(self._cache.directory)
        self._registries = ModuleRegistries(self._web, self._cache.directory / ".listings")
        self._answers: Memo[_Found] = Memo()
        self._fetching = KeyedLocks()

    def fetch(self, source: str, version: str | None, *, core: str, offline: bool) -> FetchedModule:
        try:
            with writing_to(self._cache.directory):
                package, subdirectory = parse_source(source)
                if isinstance(package, RegistryModule):
                    version, (directory, base) = self._from_registries(package, version or "", core, offline)
                else:
                    found = self._answers.get((package, offline), lambda: self._cached(package, offline))
                    version, (directory, base) = None, found
                return FetchedModule(directory, _expand(directory, join_inside(base, subdirectory)), version)
        except SourceError as error:
            shown = without_credentials(source)
            address = ModuleAddress.parse(source)
            fix = f". To take it from a folder, add --module {address.package}=DIR" if address else ""
            raise UnavailableError(shown, f"the module {shown} cannot be had: {error}{fix}") from None

    def versions(self, source: str, core: str) -> list[str]:
        package = parse_source(source)[0]
        if isinstance(package, GitRepository):
            self._check_repository(package)
            with self._git.using(package.ssh_key) as git:
                return git.tags(package.url)
        if isinstance(package, RegistryModule):
            for registry in self._registries_of(package, core):
                with suppress(SourceError):
                    return list(self._registries.versions(registry, package.path))
        return []

    def _registries_of(self, module: RegistryModule, core: str) -> Sequence[str]:
        if module.host:
            self._check_permitted(f"https://{module.host}")
        return [f"https://{module.host}"] if module.host else self._settings.public_registries(core)

    def _from_registries(
        self, module: RegistryModule, constraint: str, core: str, offline: bool
    ) -> tuple[str, _Found]:
        problems = []
        for registry in self._registries_of(module, core):
            try:
                version = self._registries.choose(registry, module.path, constraint, offline=offline)
                key = key_for(redact(registry), module.path, version)
                with self._fetching[key]:
                    found = self._cache.last(key)
                    if found is None:
                        _check_online(offline)
                        found = self._follow(self._registries.location(registry, module.path, version))
                        self._cache.remember(key, *found)
                return version, found
            except SourceError as error:
                problems.append(str(error))
        raise MissingError(
            "; ".join(problems) or "TFMATRIX_SOURCES has neither `official` nor `registry=URL`"
        )

    def _cached(self, package: GitRepository | Archive | RedirectPage, offline: bool) -> _Found:
        """What can change, such as a branch, is looked up again in every run that is online."""
        if isinstance(package, GitRepository):
            key = key_for(redact(self._git.real_url(package.url)), package.ref)
            is_fixed = bool(_FIXED_REF.fullmatch(package.ref))
        else:
            key = key_for(repr(package))
            is_fixed = isinstance(package, Archive) and package.checksum is not None
        if (is_fixed or offline) and (found := self._cache.last(key)):
            return found
        _check_online(offline)
        if not isinstance(package, GitRepository):
            self._check_permitted(package.url)
        found = self._download(package, MAX_REDIRECT_PAGES)
        self._cache.remember(key, *found)
        return found

    def _follow(self, location: str | Archive, pages_left: int = MAX_REDIRECT_PAGES) -> _Found:
        package, subdirectory = parse_source(location) if isinstance(location, str) else (location, "")
        if isinstance(package, RegistryModule) or pages_left == 0:
            raise MissingError("its location leads to no package")
        directory, base = self._download(package, pages_left)
        return directory, join_inside(base, subdirectory)

    def _download(self, package: GitRepository | Archive | RedirectPage, pages_left: int) -> _Found:
        if isinstance(package, RedirectPage):
            url = with_login(package.url)
            reply = self._web.get(f"{url}{'&' if '?' in url else '?'}terraform-get=1")
            return self._follow(location_in(reply), pages_left - 1)
        try:
            return self._clone(package) if isinstance(package, GitRepository) else self._unpack(package), ""
        except ArchiveError as error:
            raise MissingError(f"its archive {error}") from None

    def _check_repository(self, repository: GitRepository) -> str:
        """Returns its real URL."""
        real_url = self._git.real_url(repository.url)
        if real_url == repository.url and not real_url.startswith("file://"):  # git decides about those
            self._check_permitted(real_url)
        return real_url

    def _clone(self, repository: GitRepository) -> Path:
        real_url = self._check_repository(repository)
        with self._git.using(repository.ssh_key) as git:
            commit = git.resolve(repository.url, repository.ref)
            key = key_for(redact(real_url), commit)
            return self._cache.package(key, lambda scratch: git.export(repository.url, commit, scratch))

    def _unpack(self, archive: Archive) -> Path:
        with self._cache.scratch(key_for(archive.url)) as scratch:
            file = scratch / "archive"
            url = archive.url if archive.token else with_login(archive.url)
            self._web.download(url, file, redact(url), archive.token)
            if archive.checksum:
                _check_checksum(file, archive.checksum, redact(archive.url))
            return self._cache.package(file_sha256(file), lambda _: file)

    def _check_permitted(self, url: str) -> None:
        if not self._settings.may_contact(url):
            raise MissingError(
                f"TFMATRIX_SOURCES leaves out `official`, so {host_of(url)} is not contacted; "
                "add it, or point git's url.<base>.insteadOf at a copy"
            )


def _check_online(offline: bool) -> None:
    if offline:
        raise MissingError("it is not in the cache, and the run is offline")


def _check_checksum(file: Path, checksum: str, shown: str) -> None:
    algorithm, _, expected = checksum.lower().rpartition(":")
    algorithm = algorithm or {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}.get(len(expected), "")
    if algorithm not in ("md5", "sha1", "sha256", "sha512"):
        raise MissingError("its checksum is not of the form sha256:<hex>")
    with file.open("rb") as content:
        actual = hashlib.file_digest(content, algorithm).hexdigest()
    if actual != expected:
        raise FatalError(
            f"The module at {shown} has the checksum {algorithm}:{actual}, not {expected}. "
            "Find out why it changed before you update its `source`."
        )


def _expand(package: Path, subdirectory: str) -> str:
    """Archives of a repository wrap it in one folder, which registries name as `*`."""
    if "*" not in subdirectory:
        return subdirectory
    matches = list(package.glob(re.sub(r"\*+", "*", subdirectory)))
    if len(matches) != 1:
        raise MissingError(f"{subdirectory!r} matches {len(matches)} folders in its package, not one")
    return matches[0].relative_to(package).as_posix()


class ModuleCache:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._locks = directory / ".locks"
        self._partial = directory / ".partial"
        directory.parent.mkdir(parents=True, exist_ok=True)
        for folder in (directory, self._locks, self._partial):
            folder.mkdir(mode=0o700, exist_ok=True)  # modules can be private
        remove_abandoned(self._partial, self._locks)

    def last(self, key: str) -> tuple[Path, str] | None:
        """The package and subdirectory that `key` last stood for."""
        try:
            name, _, subdirectory = (self.directory / ".last" / key).read_text("utf-8").partition("\n")
        except (OSError, ValueError):
            return None
        is_there = name.isalnum() and (self.directory / name).is_dir()
        return (self.directory / name, subdirectory) if is_there else None

    def remember(self, key: str, package: Path, subdirectory: str) -> None:
        write_atomically(self.directory / ".last" / key, f"{package.name}\n{subdirectory}".encode())

    def scratch(self, key: str) -> AbstractContextManager[Path]:
        return scratch_folder(self._partial, self._locks, key)

    def package(self, key: str, get_archive: Callable[[Path], Path]) -> Path:
        """The folder for this content. `get_archive` is given a scratch folder, if it is called at all."""
        folder = self.directory / key
        with self.scratch(key) as scratch:
            if not folder.is_dir():
                unpack(get_archive(scratch), scratch / "unpacked")
                (scratch / "unpacked").rename(folder)
        return folder
