"""Globs over resource addresses and attribute paths."""

import json
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import product

_INSTANCE_KEY = re.compile(r'(\[(?:\d+|"(?:[^"\\]|\\.)*")\])')
_SEGMENT = re.compile(r'((?:data\.)?[^.\[]+\.[^.\[]+)(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?\.?')
_MAX_OPTIONAL_KEYS = 8  # each one doubles the spellings to try

Key = str | int | None  # of an instance; None if the block is not repeated


def glob_matches(glob: str, text: str) -> bool:
    """`*` and `?` are wildcards. Brackets are literal, since addresses are full of them."""
    return fnmatchcase(text, glob.replace("[", "[[]"))


def address_matches(glob: str, address: str) -> bool:
    """The glob may leave out any instance key: `module.a.x.y[0]` matches `module.a["k"].x.y[0]`."""
    parts = _INSTANCE_KEY.split(address)
    if len(parts) // 2 > _MAX_OPTIONAL_KEYS:
        return glob_matches(glob, address) or glob_matches(glob, "".join(parts[::2]))
    choices = [(part, "") if index % 2 else (part,) for index, part in enumerate(parts)]
    return any(glob_matches(glob, "".join(spelling)) for spelling in product(*choices))


def without_keys(address: str) -> str:
    return _INSTANCE_KEY.sub("", address)


def type_in(address: str) -> str:
    """Of a resource or data source."""
    return without_keys(address).split(".")[-2]


def member_path(path: str) -> str:
    """`node_config.0.gcfs_config` without its indexes."""
    return ".".join(part for part in without_keys(path).split(".") if not part.isdigit())


def split_address(address: str) -> list[tuple[str, Key]]:
    """Each module call and then the resource, as in `module.a` and `google_x.y`, with its instance key."""
    return [(name, _key(key)) for name, key in _SEGMENT.findall(address)]


def join_address(segments: Iterable[tuple[str, Key]]) -> str:
    return ".".join(
        name if key is None else f"{name}[{json.dumps(key, ensure_ascii=False)}]" for name, key in segments
    )


def _key(text: str) -> Key:
    try:
        key: Key = json.loads(text) if text else None
    except ValueError:  # an escape that only HCL has
        return text[1:-1]
    return key
