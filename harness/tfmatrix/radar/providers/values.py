"""A resource's values as a core prepares and compares them: plain dicts and lists, shaped by a schema."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeGuard

import msgpack

from tfmatrix.model.schemas import BlockSchema, Nesting, ValueType

Attributes = dict[str, Any]


def complete(schema: BlockSchema, written: Mapping[str, Any]) -> Attributes:
    """With every member of the schema, and no other. A nested block is written as a list of them."""
    values = {name: _converted(one.type, written.get(name)) for name, one in schema.attributes.items()}
    for name, nested in schema.blocks.items():
        inner = [complete(nested.block, one) for one in written.get(name) or () if isinstance(one, dict)]
        values[name] = inner if nested.nesting in (Nesting.LIST, Nesting.SET) else next(iter(inner), None)
    return values


def _converted(kind: ValueType, value: Any) -> Any:
    """A value that cannot be converted stays, for the provider to refuse."""
    if kind.kind == "object" and isinstance(value, list) and value:
        value = value[0]
    if kind.kind == "object" and isinstance(value, dict):
        return {name: _converted(member, value.get(name)) for name, member in kind.members.items()}
    if kind.element and isinstance(value, list):
        return [_converted(kind.element, item) for item in value]
    if kind.element and isinstance(value, dict):
        return {key: _converted(kind.element, item) for key, item in value.items()}
    if kind.kind == "string" and isinstance(value, int | float):
        return str(value).lower()
    if kind.kind == "bool" and value in ("true", "false"):
        return value == "true"
    return value


def proposed(schema: BlockSchema, prior: Attributes | None, config: Attributes) -> Attributes:
    """The configuration, with the prior value of each computed attribute that it leaves out."""
    prior = prior or {}
    values = {
        name: prior.get(name) if attribute.computed and config[name] is None else config[name]
        for name, attribute in schema.attributes.items()
    }
    for name, nested in schema.blocks.items():
        if not isinstance(config[name], list):
            values[name] = config[name] and proposed(nested.block, prior.get(name), config[name])
            continue
        earlier, blocks = list(prior.get(name) or ()), []
        for written in config[name]:
            # A list's blocks pair up in order, and a set's where only computed attributes differ.
            fits = (
                one
                for one in earlier
                if nested.nesting is Nesting.LIST or proposed(nested.block, one, written) == one
            )
            if (match := next(fits, None)) is not None:
                earlier.remove(match)
            blocks.append(proposed(nested.block, match, written))
        values[name] = blocks
    return values


def changed_members(before: Attributes, after: Attributes) -> set[str]:
    """Without what merely comes along with a change: attributes that are computed again."""
    differences = list(_differences(before, after, ""))
    known = {path for path, value in differences if not isinstance(value, msgpack.ExtType)}
    return known or {path for path, _ in differences}


def _differences(before: Attributes, after: Attributes, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, new in after.items():
        if (old := before.get(name)) == new:
            continue
        if _are_blocks(old) and _are_blocks(new) and len(old) == len(new):
            for pair in zip(old, new, strict=True):
                yield from _differences(pair[0], pair[1], f"{prefix}{name}.")
        else:
            yield prefix + name, new


def _are_blocks(value: Any) -> TypeGuard[list[Attributes]]:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def value_at(values: Any, path: Sequence[str | int]) -> Any:
    for step in path:
        try:
            values = values[step]
        except (LookupError, TypeError):
            return None
    return values
