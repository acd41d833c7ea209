"""Reading and changing the fields of JSON objects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfmatrix.cloud.wire.messages import Json


def camel_case(name: str) -> str:
    return re.sub(r"_([a-z0-9])", lambda match: match[1].upper(), name)


def lower_first(name: str) -> str:
    return name[:1].lower() + name[1:]


def without_nulls(value: Any) -> Any:
    """A deep copy."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [without_nulls(item) for item in value if item is not None]
    return value


def without_empty_lists(value: Any) -> Any:
    """Google leaves them out of its replies."""
    if isinstance(value, dict):
        return {key: without_empty_lists(item) for key, item in value.items() if item != []}
    return [without_empty_lists(item) for item in value] if isinstance(value, list) else value


def merged(base: Json, patch: Json) -> Json:
    """JSON merge patch: objects merge, null removes, anything else replaces."""
    result = dict(base)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result


def fill(target: Json, defaults: Json) -> None:
    """Add what is missing or blank, at any depth."""
    for key, value in defaults.items():
        if isinstance(target.get(key), dict) and isinstance(value, dict):
            fill(target[key], value)
        elif target.get(key) in (None, "", []):
            target[key] = without_nulls(value)


def messages_at(value: Any, path: str) -> Iterator[Json]:
    """Each message at a dotted path, which may lead through lists."""
    if isinstance(value, list):
        for item in value:
            yield from messages_at(item, path)
    elif isinstance(value, dict) and path:
        field, _, rest = path.partition(".")
        yield from messages_at(value.get(field), rest)
    elif isinstance(value, dict):
        yield value


def fill_each(target: Json, defaults: dict[str, Json]) -> None:
    """Fill in the messages that are there, by their paths and in this order. `""` is the target itself."""
    for path, fields in defaults.items():
        for message in messages_at(target, path):
            fill(message, fields)


def lookup(value: Any, path: str) -> Any:
    for part in path.split("."):
        value = value.get(part, value.get(camel_case(part))) if isinstance(value, dict) else None
    return value


def masked(base: Json, update: Json, mask: Iterable[str]) -> Json:
    """Each path of the mask takes the update's value, or is cleared if the update has none."""
    for path in mask:
        base = _copy_path(base, update, path.split("."))
    return base


def _copy_path(base: Json, update: Json, path: list[str]) -> Json:
    key = path[0] if path[0] in update or path[0] in base else camel_case(path[0])
    old, new = base.get(key), update.get(key)
    if len(path) > 1 and all(isinstance(side, dict | None) for side in (old, new)):
        if old is None and new is None:
            return base
        new = _copy_path(old or {}, new or {}, path[1:])
    if new is None:
        return {name: value for name, value in base.items() if name != key}
    return base | {key: new}


def field_paths(value: Any) -> tuple[str, ...]:
    """Every dotted path in a value, without list indexes."""

    def walk(value: Any, prefix: str) -> Iterator[str]:
        if isinstance(value, list):
            for item in value:
                yield from walk(item, prefix)
        elif isinstance(value, dict):
            for key, item in value.items():
                yield prefix + key
                yield from walk(item, f"{prefix}{key}.")

    return tuple(sorted(set(walk(value, ""))))


def keep_in_step(new: Json, old: Json | None, pairs: Sequence[Json]) -> None:
    """Of two fields that say the same, the one that was written decides. `pairs` are the values that agree.

    If both were written, the first field of a pair has priority.
    """
    fields = [field for field in pairs[0] if new.get(field) is not None]
    written = [field for field in fields if new[field] != (old or {}).get(field)]
    if not any(pair.items() <= new.items() for pair in pairs):
        for field in (written or fields)[:1]:
            new |= next((pair for pair in pairs if pair[field] == new[field]), {})
