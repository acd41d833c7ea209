"""Listings and binaries from the first source in TFMATRIX_SOURCES that has them."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from tfmatrix.downloads import settings as known
from tfmatrix.downloads.binaries.conda_forge import CondaForge
from tfmatrix.downloads.binaries.mirrors import FilesystemMirror, NetworkMirror
from tfmatrix.downloads.binaries.registry import PublicRegistry, Registry
from tfmatrix.downloads.binaries.release_sites import HashiCorpReleases, OpenTofuReleases, TerragruntReleases
from tfmatrix.downloads.binaries.store import Record, Store
from tfmatrix.downloads.checksums import Keys
from tfmatrix.downloads.listings import Listings
from tfmatrix.downloads.settings import Choice, OfficialSites, Settings, SourceKind
from tfmatrix.downloads.source import (
    Build,
    MissingError,
    Product,
    Source,
    SourceError,
    UnreachableError,
    Versions,
)
from tfmatrix.downloads.web import Web
from tfmatrix.model.errors import FatalError, UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.model.releases import OPENTOFU, TERRAFORM, Binary, Listing, Release, sandbox_platform
from tfmatrix.model.versions import Version
from tfmatrix.support.locks import KeyedLocks
from tfmatrix.support.paths import key_for, writing_to


class _NotListedError(MissingError):
    """The release is not in the source's listing."""


class Supply:
    """Safe to share between threads."""

    def __init__(
        self, store: Store, events: Events, *, offline: bool = False, settings: Settings | None = None
    ) -> None:
        self._store = store
        self._events = events
        self._offline = offline
        self._web = Web(events)
        self._sources = _binary_sources(settings or Settings.from_environment(), self._web)
        self._listings = Listings(store.listings, offline=offline)
        self._fetching = KeyedLocks()
        self._failures: dict[str, SourceError | FatalError] = {}
        self._guard = threading.Lock()
        self._stale: set[str] = set()
        self._noticed: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def cancel(self) -> None:
        """Downloads in other threads stop, and raise `CancelledError`."""
        self._web.cancel()

    def close(self) -> None:
        self._web.cancel()
        self._web.close()

    def listing(self, name: str, core: str = TERRAFORM) -> Listing:
        """All that the sources list, up to the first one that knows every release."""
        product = Product(name, core)
        versions: set[str] = set()
        built: set[str] = set()
        platform = sandbox_platform()
        first, missed_one = "", False
        for source in self._serving(product):
            try:
                listed, answered = self._listings.versions(source, product), True
            except UnreachableError as error:
                self._notice(source, product, error)
                listed, answered, missed_one = self._remembered(source, product), False, True
            versions.update(listed)
            built.update(v for v, platforms in listed.items() if not platforms or platform in platforms)
            first = first or (source.name if listed else "")
            if listed and answered and source.authoritative:
                return Listing(
                    _releases(versions), first, authoritative=True, unbuilt=frozenset(versions - built)
                )
        fallback = missed_one and bool(versions)
        if fallback:
            with self._guard:
                self._stale.add(name)
        return Listing(_releases(versions), first, fallback=fallback, unbuilt=frozenset(versions - built))

    def refresh(self, name: str, core: str = TERRAFORM) -> None:
        product = Product(name, core)
        for source in self._serving(product):
            self._listings.refresh(source, product)

    def stale(self) -> tuple[str, ...]:
        """The names whose newest release may be missing from their listing."""
        with self._guard:
            return tuple(sorted(self._stale))

    def known(self, release: Release, core: str, platform: str) -> Binary | None:
        """What `lease` would give, if an earlier fetch tells. Uses no network and reads no binary."""
        build = Build(Product(release.name, core), release.version, platform)
        for source in self._serving(build.product):
            key = _key(source, build)
            if record := self._store.record(key):
                return record.binary
            can_fetch = key not in self._failures and not (self._offline and source.remote)
            if can_fetch and build.version in self._listings.at_hand(source, build.product):
                return None
        return None

    @contextmanager
    def lease(self, release: Release, core: str, platform: str) -> Iterator[Binary]:
        """The binary is in the store, and stays there until the block ends."""
        with ExitStack() as holds:
            yield self._obtain(Build(Product(release.name, core), release.version, platform), holds)

    def _obtain(self, build: Build, holds: ExitStack) -> Binary:
        reasons = []
        for source in self._serving(build.product):
            try:
                return self._obtain_from(source, build, holds)
            except SourceError as error:
                names_its_source = isinstance(error, UnreachableError | _NotListedError)
                reasons.append(str(error) if names_its_source else f"{source.name}: {error}")
                if isinstance(error, UnreachableError):
                    self._notice(source, build.product, error)
        why = "; ".join(reasons) or "no source in TFMATRIX_SOURCES serves it"
        raise UnavailableError(build.product.name, f"{build} cannot be had: {why}")

    def _obtain_from(self, source: Source, build: Build, holds: ExitStack) -> Binary:
        key = _key(source, build)
        with self._fetching[key], writing_to(self._store.directory):
            self._web.check_cancelled()
            if failure := self._failures.get(key):
                raise type(failure)(*failure.args)
            try:
                return self._hold_stored(key, holds) or self._fetch(source, build, key, holds)
            except (SourceError, FatalError) as error:
                self._failures[key] = error
                raise

    def _hold_stored(self, key: str, holds: ExitStack) -> Binary | None:
        record = self._store.record(key)
        if record is None:
            return None
        with ExitStack() as hold:
            hold.enter_context(self._store.hold(record.binary.sha256))
            if not self._store.is_intact(record.binary.sha256):
                return None
            holds.push(hold.pop_all())
        return record.binary

    def _fetch(self, source: Source, build: Build, key: str, holds: ExitStack) -> Binary:
        if self._offline and source.remote:
            raise MissingError("not in the cache, and the run is offline")
        listed = self._listings.versions(source, build.product)
        if build.version not in listed:
            raise _NotListedError(f"{source.name} has no {'such release' if listed else build.product.name}")
        with self._store.scratch(key, self._web.cancelled) as scratch:
            if binary := self._hold_stored(key, holds):  # another process was fetching it
                return binary
            sha256 = self._store.add(source.fetch(build, scratch), holds)
            binary = Binary(build.product.name, build.version, source.name, sha256)
            self._store.remember(key, Record(binary, source.identity(build.product), build.platform))
        return binary

    def _serving(self, product: Product) -> list[Source]:
        return [source for source in self._sources if product.is_well_formed and source.serves(product)]

    def _remembered(self, source: Source, product: Product) -> Versions:
        """What stands in for the listing of a source that cannot be asked."""
        stored: Versions = {
            record.binary.version: []
            for record in self._store.records()
            if (record.binary.source, record.product) == (source.name, source.identity(product))
            and self._store.has(record.binary.sha256)
        }
        return stored | (self._listings.last_seen(source, product) if self._offline else {})

    def _notice(self, source: Source, product: Product, error: UnreachableError) -> None:
        with self._guard:
            if self._offline or str(error) in self._noticed:
                return
            self._noticed.add(str(error))
        serving = self._serving(product)
        later = serving[serving.index(source) + 1 :]
        self._events.notice(f"{error}; trying {later[0].name} instead." if later else f"{error}.")


def _key(source: Source, build: Build) -> str:
    identity = source.identity(build.product)
    return key_for(source.name, identity, build.version, build.platform, source.stamp(build))


def _releases(versions: Iterable[str]) -> tuple[str, ...]:
    """Ascending, without prereleases and special editions such as `1.0.0+ent`."""
    parsed = []
    for text in versions:
        with suppress(ValueError):
            version = Version.parse(text)
            if str(version) == text and not version.prerelease:
                parsed.append(version)
    return tuple(map(str, sorted(parsed)))


def _binary_sources(settings: Settings, web: Web) -> list[Source]:
    sources = [source for choice in settings.choices for source in _sources_for(settings, choice, web)]
    if Choice(SourceKind.OFFICIAL) not in settings.choices:
        sources.append(Registry(web, settings.may_contact))
    return sources


def _sources_for(settings: Settings, choice: Choice, web: Web) -> list[Source]:
    hashicorp, opentofu = known.OFFICIAL.hashicorp_key, known.OFFICIAL.opentofu_key
    match choice.kind:
        case SourceKind.OFFICIAL:
            return [*_official_sources(web, known.OFFICIAL), Registry(web, settings.may_contact)]
        case SourceKind.CONDA_FORGE:
            return [CondaForge(web)]
        case SourceKind.RELEASES:
            return [HashiCorpReleases(web, choice.location, Keys(web, (hashicorp,), settings.signing_key))]
        case SourceKind.OPENTOFU_RELEASES:
            return [OpenTofuReleases(web, choice.location, Keys(web, (opentofu,), settings.signing_key))]
        case SourceKind.REGISTRY:
            return [
                PublicRegistry(web, choice.location, Keys(web, (hashicorp, opentofu), settings.signing_key))
            ]
        case SourceKind.NETWORK_MIRROR:
            return [NetworkMirror(web, choice.location)]
        case SourceKind.FILESYSTEM_MIRROR:
            return [FilesystemMirror(web, Path(choice.location))]


def _official_sources(web: Web, sites: OfficialSites) -> list[Source]:
    hashicorp = Keys(web, (sites.hashicorp_key,))
    opentofu = Keys(web, (sites.opentofu_key,))
    either = Keys(web, (sites.opentofu_key, sites.hashicorp_key))  # OpenTofu rebuilds most, not all
    return [
        HashiCorpReleases(web, sites.terraform, hashicorp, official=True),
        OpenTofuReleases(web, sites.opentofu, opentofu, files_url=sites.opentofu_files, official=True),
        TerragruntReleases(web, sites.terragrunt, Keys(web, (sites.gruntwork_key,)), official=True),
        PublicRegistry(web, sites.terraform_registry, hashicorp, core=TERRAFORM),
        PublicRegistry(web, sites.opentofu_registry, either, core=OPENTOFU),
    ]
