"""Adding releases to an index, from their binaries."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from automation.since_index.probes import can_be_set, probe, validate
from tfmatrix.cli.progress import Lines
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.engine.host import EngineOptions, Host
from tfmatrix.index.names import Name, names_in
from tfmatrix.index.storage import Index
from tfmatrix.index.timeline import NameState
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.releases import GOOGLE, Release
from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.model.versions import Version

ReadSchema = Callable[[str], ProviderSchema]
_OLDEST = Version(2)  # earlier releases speak only the plugin protocol of Terraform 0.11


@contextmanager
def google_binaries() -> Iterator[tuple[list[str], ReadSchema]]:
    """The releases that the sources have, and a way to read each."""
    store, events = default_store(), Lines()
    with Supply(store, events) as supply, closing(Host(EngineOptions(jobs=1), store, supply, events)) as host:
        offered = [each for each in supply.listing(GOOGLE).versions if Version.parse(each) >= _OLDEST]
        yield offered, lambda version: host.schema(Release(GOOGLE, version))


def extend(index: Index, releases: Iterable[str], read: ReadSchema) -> Index:
    """A release that cannot be read is left for another time."""
    added = set()
    for release in releases:
        try:
            index = index.with_release(release, names_in(read(release)))
        except UnavailableError as error:
            print(error, flush=True)
        else:
            added.add(release)
            print(f"read google {release}", flush=True)
    for later, release in zip(index.releases[::-1], index.releases[-2::-1], strict=False):
        if added & {later, release} and (going := _going(index, later)):
            schema = read(release)
            if refused := _refused(going, release, schema):
                index = index.with_release(release, _without(names_in(schema), refused))
                added.add(release)
                print(f"google {release} lists {len(refused)} names that it refuses", flush=True)
    return index


def _going(index: Index, release: str) -> list[Name]:
    """The outermost arguments and blocks that this release is the first to lack."""
    mark = NameState.ABSENT + release
    gone = {
        Name(owner, path)
        for owner, paths in index.owners.items()
        for path, history in paths.items()
        if mark in history and mark in history.split()
    }
    return sorted(name for name in gone if name.path and name.parent not in gone)


def _refused(names: list[Name], release: str, schema: ProviderSchema) -> list[Name]:
    """The first plugin SDK kept a removed argument in the schema for a while, only to refuse it."""
    labels = {f"probe{at}": name for at, name in enumerate(names) if can_be_set(schema, name)}
    if not labels:
        return []
    states = validate(
        {release: {label: probe(name, label, schema, schema) for label, name in labels.items()}}
    )
    return [labels[label] for label, state in states[release].items() if state is NameState.ABSENT]


def _without(names: dict[str, dict[str, NameState]], refused: list[Name]) -> dict[str, dict[str, NameState]]:
    for owner, outer in refused:
        names[owner] = {p: state for p, state in names[owner].items() if not f"{p}.".startswith(f"{outer}.")}
    return names
