"""The names of the variants that tfmatrix adds: for explored inputs, and for guessed environments."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tfmatrix.model.cells import DEFAULT_VARIANT

_EXPLORED = re.compile(r"(?:(.+)-)?explored-\d+")
_IN_A_GLOB = re.compile(r"(?:(-)|(?<![^/]))explored-[\d*?]+(?![^/])")


def variant_in(variant: str, values: Mapping[str, Any]) -> str:
    words = (
        f"{name.removeprefix('terraform.')}={json.dumps(value).strip(chr(34))}"
        for name, value in values.items()
    )
    name = re.sub(r"[^\w.=,-]", "_", ",".join(words))
    return ",".join(filter(None, ["" if variant == DEFAULT_VARIANT else variant, name])) or variant


def declared_variant(name: str, values: Mapping[str, Any]) -> str:
    """The user's own, from which the variant with these guessed values comes."""
    guessed = variant_in(DEFAULT_VARIANT, values) if values else ""
    return variant_beside(name).removesuffix(guessed).removesuffix(",") or DEFAULT_VARIANT


def environment_name(fixture: str, variant: str) -> str:
    """As an edit lists it."""
    return fixture if variant == DEFAULT_VARIANT else f"{fixture} ({variant})"


def explored_variant(beside: str, number: int) -> str:
    return f"explored-{number}" if beside == DEFAULT_VARIANT else f"{beside}-explored-{number}"


def variant_beside(name: str) -> str:
    """The variant that an explored one comes from. Any other name stays as it is."""
    return (match[1] or DEFAULT_VARIANT) if (match := _EXPLORED.fullmatch(name)) else name


def glob_beside(glob: str) -> str:
    """A glob for explored variants or their cell ids, as one for those that they come from."""
    return _IN_A_GLOB.sub(lambda match: "" if match[1] else DEFAULT_VARIANT, glob)


def as_one_variant(name: str) -> str:
    """Tables show the explored variants of one variant together, under this name."""
    return name.rpartition("-")[0] if _EXPLORED.fullmatch(name) else name
