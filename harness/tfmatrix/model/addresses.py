"""Globs over resource addresses and attribute paths."""

import re
from fnmatch import fnmatchcase
from itertools import product

_INSTANCE_KEY = re.compile(r'(\[(?:\d+|"(?:[^"\\]|\\.)*")\])')
_MAX_OPTIONAL_KEYS = 8  # each one doubles the spellings to try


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
