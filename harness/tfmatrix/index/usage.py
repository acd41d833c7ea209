"""What the index says of a configuration's names: which releases have them, and what a wrong one meant."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from tfmatrix.index.names import PROVIDER, Name
from tfmatrix.index.storage import Index
from tfmatrix.index.timeline import NameState
from tfmatrix.model.families import ga_build
from tfmatrix.model.releases import GOOGLE
from tfmatrix.model.workspace import Block

_TERRAFORMS_OWN = frozenset(
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "alias"]
)
_MODES = {"resource": "", "data": "data.", "ephemeral": "ephemeral."}

_MOST = 5
_CLOSE = 0.75


def owner_of(block: Block) -> str | None:
    """None for a block that no build of the google provider serves."""
    if ga_build(block.provider or "") != GOOGLE:
        return None
    if block.kind in _MODES:
        return _MODES[block.kind] + block.address.split(".")[-2]
    return PROVIDER if block.kind == "provider" else None


def names_set_in(block: Block) -> Iterator[Name]:
    if owner := owner_of(block):
        paths = (path for path in block.members if path.partition(".")[0] not in _TERRAFORMS_OWN)
        yield from (Name(owner, path) for path in ("", *paths))


def releases_having(index: Index, names: Iterable[Name], releases: Sequence[str]) -> list[str]:
    """A name that the index lacks, such as one of google-beta, rules nothing out."""
    alike = {index.owners[name.owner][name.path]: name for name in names if name in index}
    timelines = [index.timeline(name) for name in alike.values()]
    return [each for each in releases if all(line.at(each) is not NameState.ABSENT for line in timelines)]


def suggestions(index: Index, name: Name) -> list[Name]:
    """The likeliest first."""
    owners = _owners_like(index, name.owner)
    exact = [found for owner in owners if (found := Name(owner, name.path)) in index]
    if exact and name.owner not in index.owners:
        return exact[:_MOST]
    inside = [Name(owner, path) for owner in owners[:1] for path in _paths_like(index, owner, name.path)]
    elsewhere = [] if owners else _ending_in(index, str(name))
    return list(dict.fromkeys([*inside, *exact, *elsewhere]))[:_MOST]


def _owners_like(index: Index, owner: str) -> list[str]:
    bare = owner.rpartition(".")[2].replace("-", "_").replace("google_beta_", "google_")
    kinds = (f"{mode}{start}{bare}" for mode in ("", "data.", "ephemeral.") for start in ("", "google_"))
    if known := [each for each in dict.fromkeys([owner, *kinds]) if each in index.owners]:
        return known
    return get_close_matches(owner, index.owners, _MOST, _CLOSE)


def _paths_like(index: Index, owner: str, path: str) -> list[str]:
    """A misspelt part, a block that was left out or put in, or a resource's own name before the path."""
    paths = index.owners[owner]
    parent, _, leaf = path.rpartition(".")
    siblings = {each.rpartition(".")[2]: each for each in paths if each.rpartition(".")[0] == parent}
    misspelt = [siblings[word] for word in get_close_matches(leaf, siblings, _MOST, _CLOSE)]
    moved = [each for each in paths if each.rpartition(".")[2] == leaf]
    moved.sort(key=lambda each: (not path.endswith(each), -len(set(each.split(".")) & set(path.split(".")))))
    return [*misspelt[:1], *moved, *misspelt[1:]] or get_close_matches(path, paths, _MOST, _CLOSE)


def _ending_in(index: Index, path: str) -> list[Name]:
    """For a path that was given without its type."""
    found = (
        Name(owner, each)
        for owner, paths in index.owners.items()
        for each in paths
        if each == path or each.endswith(f".{path}")
    )
    return sorted(found, key=lambda name: ("." in name.owner, len(str(name)), name))
