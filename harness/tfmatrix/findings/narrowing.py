"""A changed attribute down to the keys, elements and lines that differ. It sees only masked values."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from tfmatrix.model.results import AttributeChange, ValueChange
from tfmatrix.model.secrets import MASK
from tfmatrix.support.text import where_they_differ
from tfmatrix.terraform.plan import UNKNOWN, display_text

_STORED = 400  # characters of a value
_READABLE = 80  # a text or a plain list of this length is best seen whole
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|({re.escape(MASK)}|{re.escape(UNKNOWN)})')


def narrowed(change: AttributeChange) -> AttributeChange:
    whole = ValueChange(change.path, change.before, change.after)
    found = []
    with suppress(ValueError, RecursionError):  # it was cut short, or a mask took a quote along
        found = [*_differences(change.path, _parsed(change.before), _parsed(change.after))]
    if found and MASK in change.before and MASK in change.after:  # two masks look alike
        found.append(ValueChange(change.path, MASK, MASK))
    found = [one for one in found if one.after != UNKNOWN] or found or [whole]
    within = tuple(ValueChange(one.path, *where_they_differ(one.before, one.after, _STORED)) for one in found)
    before, after = (text[:_STORED] + "..." * bool(text[_STORED:]) for text in (change.before, change.after))
    return replace(change, before=before, after=after, within=() if within == (whole,) else within)


def _parsed(text: str) -> Any:
    return json.loads(_TOKEN.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], text))


def _differences(path: str, old: Any, new: Any) -> Iterator[ValueChange]:
    if _essence(old) == _essence(new):
        return
    sides = [side for side in (old, new) if side is not None]
    is_short = all(len(display_text(side)) <= _READABLE for side in sides)
    if all(isinstance(side, dict) for side in sides):
        for key in sorted({key for side in sides for key in side}):
            yield from _differences(f"{path}.{key}", (old or {}).get(key), (new or {}).get(key))
    elif all(isinstance(side, list) for side in sides) and (_holds_blocks(*sides) or not is_short):
        yield from _of_lists(path, old or [], new or [])
    elif isinstance(old, str) and isinstance(new, str) and not is_short:
        yield from _of_texts(path, old, new)
    else:
        yield ValueChange(path, display_text(old), display_text(new))


def _of_lists(path: str, old: list[Any], new: list[Any]) -> Iterator[ValueChange]:
    """A plan sorts a set by its content, so a position does not say which elements belong together."""
    gone, added = (dict(enumerate(map(_essence, side))) for side in (old, new))
    for at, element in [*gone.items()]:
        if (same := next((to for to, other in added.items() if other == element), None)) is not None:
            del gone[at], added[same]
    if not gone and not added:
        yield ValueChange(path, display_text(old), display_text(new))
    if len(gone) == len(added) == 1:
        (at, _), (to, _) = gone.popitem(), added.popitem()
        yield from _differences(f"{path}.{to}", old[at], new[to])
    elif _holds_blocks(old, new):
        is_even = len(gone) == len(added)
        likeness = {(at, to): _shared_keys(gone[at], added[to]) for at, to in product(gone, added)}
        for at, to in sorted(likeness, key=lambda pair: -likeness[pair]):
            if at in gone and to in added and (is_even or likeness[at, to]):
                del gone[at], added[to]
                yield from _differences(f"{path}.{to}", old[at], new[to])
    yield from (ValueChange(path, display_text(_tidied(old[at])), "") for at in gone)
    yield from (ValueChange(path, "", display_text(_tidied(new[to]))) for to in added)


def _of_texts(path: str, old: str, new: str) -> Iterator[ValueChange]:
    with suppress(ValueError):
        documents = json.loads(old), json.loads(new)
        if all(isinstance(document, dict | list) for document in documents):
            yield from _differences(path, *documents)
            return
    before, after = old.split("\n"), new.split("\n")
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            parts = before[start:end], after[first:last]
            texts = (display_text("\n".join(lines)) if lines else "" for lines in parts)
            yield ValueChange(f"{path}:{first + 1}" if before[1:] or after[1:] else path, *texts)


def _holds_blocks(*lists: list[Any]) -> bool:
    return all(isinstance(element, dict) for elements in lists for element in elements)


def _shared_keys(old: dict[str, Any] | None, new: dict[str, Any] | None) -> int:
    return sum(value == (new or {}).get(key) for key, value in (old or {}).items())


def _essence(value: Any) -> Any:
    """A state has `false`, `0` or `""` where a plan has null."""
    if isinstance(value, dict):
        value = {key: kept for key, item in value.items() if (kept := _essence(item)) is not None}
    elif isinstance(value, list):
        value = [*map(_essence, value)]
    return value or None


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidied(item) for key, item in value.items() if item not in (None, "", [], {}, UNKNOWN)}
    return [*map(_tidied, value)] if isinstance(value, list) else value
