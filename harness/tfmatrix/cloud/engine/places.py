"""Regions and zones."""

_AREAS = {
    "africa-south": [1],
    "asia-east": [1, 2],
    "asia-northeast": [1, 2, 3],
    "asia-south": [1, 2],
    "asia-southeast": [1, 2],
    "australia-southeast": [1, 2],
    "europe-central": [2],
    "europe-north": [1, 2],
    "europe-southwest": [1],
    "europe-west": [1, 2, 3, 4, 6, 8, 9, 10, 12],
    "me-central": [1, 2],
    "me-west": [1],
    "northamerica-northeast": [1, 2],
    "northamerica-south": [1],
    "southamerica-east": [1],
    "southamerica-west": [1],
    "us-central": [1],
    "us-east": [1, 4, 5],
    "us-south": [1],
    "us-west": [1, 2, 3, 4],
}
REGIONS = [f"{area}{number}" for area, numbers in _AREAS.items() for number in numbers]
REGION_NAME = r"[a-z]+(-[a-z]+)+\d+"  # also of those that are yet to come


def region_of(location: str) -> str:
    return location.rpartition("-")[0] if is_zone(location) else location


def is_zone(location: str) -> bool:
    return location.count("-") == 2


def zones_of(location: str) -> list[str]:
    letters = {"us-central1": "abcf", "us-east1": "bcd", "europe-west1": "bcd"}.get(location, "abc")
    return [location] if is_zone(location) else [f"{location}-{letter}" for letter in letters]
