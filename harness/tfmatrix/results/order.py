"""Releases in the order in which results list them."""

from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.releases import CORES, Release
from tfmatrix.model.versions import VersionKey, version_key

_FIRST = (*GOOGLE_BUILDS, *CORES)


def release_order(release: Release | None) -> tuple[int, str, VersionKey]:
    if release is None:
        return -1, "", version_key("0")
    rank = _FIRST.index(release.name) if release.name in _FIRST else len(_FIRST)
    return rank, release.name, version_key(release.version)
