"""Keeping secret values out of results."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

MASK = "(sensitive)"
_SHORTEST_SECRET = 4  # shorter values would mask ordinary words and protect nothing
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
    """Masks known values wherever they stand in a text, except as part of a longer word."""

    def __init__(self, secrets: Iterable[str]) -> None:
        # Diagnostics are stored with their white space folded, and may quote one line of a longer value.
        forms = {" ".join(part.split()) for secret in secrets for part in (secret, *secret.splitlines())}
        self._secrets = sorted((form for form in forms if len(form) >= _SHORTEST_SECRET), key=_longest_first)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            if secret in text:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", MASK, text)
        return text


def _longest_first(text: str) -> tuple[int, str]:
    return -len(text), text
