"""Compute Engine refers to objects by URL, and accepts shorter forms."""

from tfmatrix.cloud import names


def link(name: str) -> str:
    return f"https://www.googleapis.com/compute/v1/{name}"


def name_in(reference: str, collection: str) -> str:
    """The resource name behind a URL, a partial URL, or a bare id in `collection`."""
    if "projects/" in reference:
        return reference[reference.index("projects/") :]
    if "/" in reference:
        return f"projects/{names.project_of(collection)}/{reference.lstrip('/')}"
    return f"{collection}/{reference}"


def region_of(location: str) -> str:
    return location.rpartition("-")[0] if is_zone(location) else location


def is_zone(location: str) -> bool:
    return location.count("-") == 2


def zones_of(location: str) -> list[str]:
    letters = {"us-central1": "abcf", "us-east1": "bcd", "europe-west1": "bcd"}.get(location, "abc")
    return [location] if is_zone(location) else [f"{location}-{letter}" for letter in letters]
