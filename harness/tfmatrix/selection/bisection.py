"""Closing in on the release where something changes, such as the first that brings a replacement."""

from collections.abc import Callable, Container, Mapping, Sequence

from tfmatrix.model.results import CellResult, Verdict
from tfmatrix.model.searches import Edge, FirstReplacement
from tfmatrix.model.versions import Version, exact_version


def find_edge(outwards: Sequence[str], holds: Mapping[str, bool | None]) -> Edge:
    """At least one release must have the property. An undecided one is None, and counts for neither side."""
    start = max(index for index, version in enumerate(outwards) if holds.get(version))
    beyond = outwards[start + 1 :]
    outside = next((version for version in beyond if holds.get(version) is False), None)
    return Edge(outwards[start], tuple(beyond[: beyond.index(outside)] if outside else beyond), outside)


def next_to_try(edge: Edge, tried: Container[str]) -> str | None:
    """None when bisection can tell no more. A run of undecided releases is closed in on from both ends."""
    open_ = edge.between
    if undecided := [index for index, version in enumerate(open_) if version in tried]:
        open_ = open_[: undecided[0]] or open_[undecided[-1] + 1 :]
    return open_[len(open_) // 2] if open_ else None


def first_replacement(
    name: str,
    start: str,
    releases: Sequence[str],
    targets: Mapping[str, CellResult],
    run_on: Callable[[str], CellResult],
) -> FirstReplacement:
    """Walks from the nearest target that replaces back to `start`."""
    if not (origin := exact_version(start)):
        return FirstReplacement(name, missing_start=start)
    replacing = sorted((version for version in targets if _replaced(targets[version])), key=Version.parse)
    if not replacing:
        return FirstReplacement(name, undecided=tuple(v for v in targets if not targets[v].complete))
    target = next((version for version in replacing if Version.parse(version) >= origin), replacing[-1])
    low, high = sorted([origin, Version.parse(target)])
    way = [v for v in filter(exact_version, {start, *releases, *targets}) if low <= Version.parse(v) <= high]
    way.sort(key=Version.parse, reverse=origin == low)
    addresses = _replaced(targets[target])
    holds = {version: _replaces(targets[version], addresses) for version in way if version in targets}
    while version := next_to_try(find_edge(way, holds), holds):
        holds[version] = _replaces(run_on(version), addresses)
    return FirstReplacement(name, tuple(sorted(addresses)), find_edge(way, holds))


def _replaced(result: CellResult) -> set[str]:
    return {finding.address or "" for finding in result.findings if finding.kind is Verdict.REPLACE}


def _replaces(result: CellResult, addresses: set[str]) -> bool | None:
    if _replaced(result) & addresses:
        return True
    # A cell without a baseline is the starting point itself.
    is_answered = addresses <= set(result.rehearsed) or (
        (result.baseline is None or result.baseline.identical) and result.verdict is Verdict.OK
    )
    return False if is_answered else None
