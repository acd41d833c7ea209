"""Keeping secret values out of results."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

MASK = "(sensitive)"
_SHORTEST_SECRET = 4  # shorter values would mask ordinary words and protect nothing
_UNMISTAKABLE = 10  # a shorter value inside a longer word is chance
_SECRET_NAME = re.compile(
    r"(password|passphrase|token|credentials|secret|secret_data|(private|api|access|client|raw)_?key)$",
    re.IGNORECASE,
)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class Scrubber:
    """Masks known values in a text. Providers quote them with escapes, in another case or inside a name."""

    def __init__(self, secrets: Iterable[str]) -> None:
        parts = (part for secret in secrets for part in (secret, *secret.splitlines()))
        spellings = (
            spelling for part in parts for spelling in (part, json.dumps(part, ensure_ascii=False)[1:-1])
        )
        # Diagnostics are stored with their white space folded.
        forms = {" ".join(spelling.lower().split()) for spelling in spellings}
        self._secrets = sorted((form for form in forms if len(form) >= _SHORTEST_SECRET), key=_longest_first)

    def __call__(self, text: str) -> str:
        lowered = text.lower()
        for secret in self._secrets:
            if secret in lowered:
                pattern = re.escape(secret)
                pattern = pattern if len(secret) >= _UNMISTAKABLE else rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"
                text = re.sub(pattern, MASK, text, flags=re.IGNORECASE)
        return text


def _longest_first(text: str) -> tuple[int, str]:
    return -len(text), text
