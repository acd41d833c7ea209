"""Releases in order, and sets of them in words. A span only ever covers releases that were in the run."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from tfmatrix.model.releases import CORES, OPENTOFU, TERRAFORM, Release
from tfmatrix.model.versions import version_key
from tfmatrix.results.order import release_order
from tfmatrix.support.text import listed

_TITLES = {TERRAFORM: "Terraform", OPENTOFU: "OpenTofu"}
_CORES_NAMED = 3


def title(name: str) -> str:
    return _TITLES.get(name, name)


def release_title(release: Release) -> str:
    return f"{title(release.name)} {release.version}"


def by_name(releases: Iterable[Release | None]) -> dict[str, list[str]]:
    ordered = sorted({release for release in releases if release}, key=release_order)
    return {name: [r.version for r in group] for name, group in groupby(ordered, lambda r: r.name)}


def adjacent(lower: str, upper: str) -> bool:
    """Whether `upper` is the next patch or minor. Numbers alone cannot tell where a major series ended."""
    major, minor, patch = version_key(lower)[1][0]
    return version_key(upper)[1][0] in ((major, minor, patch + 1), (major, minor + 1, 0))


def span(versions: Sequence[str]) -> str:
    return versions[0] if len(versions) == 1 else f"{versions[0]} to {versions[-1]}"


def spans(chosen: Collection[str], axis: Sequence[str]) -> str:
    """`1.0.0 to 1.2.0 and 1.5.0`: a span ends at every release on the axis that is not chosen."""
    return listed([span([*run]) for inside, run in groupby(axis, set(chosen).__contains__) if inside])


def unbroken_runs(versions: Sequence[str]) -> list[list[str]]:
    runs: list[list[str]] = []
    for version in versions:
        if runs and adjacent(runs[-1][-1], version):
            runs[-1].append(version)
        else:
            runs.append([version])
    return runs


def describe(chosen: Iterable[Release | None], axes: dict[str, list[str]]) -> str:
    """`google 4.17.0 to 4.46.0, google-beta 4.17.0`. A few cores lie far apart, so each is named."""
    parts = []
    for name, found in by_name(chosen).items():
        is_few = name in CORES and len(found) <= _CORES_NAMED
        parts.append(f"{title(name)} {listed(found) if is_few else spans(found, axes[name])}")
    return ", ".join(parts)
