"""The JSON syntax. It needs positions and repeated keys, which `json` alone does not give."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.hcl.native import parse_template
from tfmatrix.hcl.syntax import (
    Enclosure,
    Expression,
    Literal,
    Mapping,
    Member,
    ParseError,
    Sequence,
    string,
)

STRING = rb'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(STRING + rb'|[\[\]{}]|[^\s\[\]{}:,"]+')
_RESOURCES = {"resource": 2, "data": 2, "ephemeral": 2, "action": 2}
_META_BLOCKS = {"lifecycle": 0, "connection": 0, "provisioner": 1, "dynamic": 1}
_OVERRIDES = dict.fromkeys(("override_resource", "override_data", "override_module"), 0)
# The blocks that Terraform itself defines, by the block that holds them, with their number of labels.
_BLOCKS = {
    "": _RESOURCES
    | dict.fromkeys(("provider", "module", "variable", "output", "check"), 1)
    | dict.fromkeys(("terraform", "language", "locals", "moved", "import", "removed"), 0)
    | {"run": 1, "mock_provider": 1, "variables": 0, **_OVERRIDES},
    "run": {"module": 0, "variables": 0, "assert": 0, "backend": 1, **_OVERRIDES},
    "mock_provider": {"mock_resource": 1, "mock_data": 1, **_OVERRIDES},
    "variables": {},
    "terraform": {"backend": 1, "state_store": 1, "provider_meta": 1}
    | dict.fromkeys(("cloud", "required_providers", "encryption"), 0),
    "language": {"compatible_with": 0},
    "check": {"data": 2, "assert": 0},
    "variable": {"validation": 0},
    "output": {"precondition": 0},
    "lifecycle": {"precondition": 0, "postcondition": 0, "action_trigger": 0},
    "dynamic": {"content": 0},
    "module": {},
    "locals": {},
    "required_providers": {},
    **dict.fromkeys((*_RESOURCES, "removed"), _META_BLOCKS),
}


def parse_body(source: bytes, *, plain: bool) -> Member:
    """In a `plain` file, which holds variable values, nothing is a block or a template."""
    try:
        json.loads(source.decode(), parse_constant=int)  # `int` refuses NaN and Infinity
    except json.JSONDecodeError as error:
        raise ParseError(len(error.doc[: error.pos].encode())) from None
    tokens = _TOKEN.finditer(source)
    root = _value(next(tokens), tokens, plain)
    if not isinstance(root, Mapping if plain else Mapping | Sequence):
        raise ParseError(root.start)
    return Member("", root.start, root.end, members=_members(root, "locals" if plain else ""))


def _value(token: re.Match[bytes], tokens: Iterator[re.Match[bytes]], plain: bool) -> Expression:
    if token[0] in (b"{", b"["):
        parts = []
        while (following := next(tokens))[0] not in (b"}", b"]"):
            parts.append(_value(following, tokens, plain))
        return (Mapping if token[0] == b"{" else Sequence)(token.start(), following.end(), tuple(parts))
    value = json.loads(token[0])
    if (
        not plain
        and isinstance(value, str)
        and re.search(r"[$%]\{", value)
        and (template := parse_template(value))
    ):
        return _placed(template, *token.span())
    return Literal(token.start(), token.end(), (), value)


def _placed(expression: Expression, start: int, end: int) -> Expression:
    parts = tuple(_placed(part, start, end) for part in expression.parts)
    return replace(expression, start=start, end=end, parts=parts)


def _properties(value: Expression) -> Iterator[tuple[Expression, Expression]]:
    """A list of objects counts as one object."""
    for item in value.parts if isinstance(value, Sequence) else [value]:
        if isinstance(item, Mapping):
            yield from item.entries()


def _members(body: Expression, holder: str | None) -> tuple[Member, ...]:
    is_known = holder in _BLOCKS
    blocks = _BLOCKS.get(holder or "", {}) if is_known else {"dynamic": 1}
    may_hold_other_blocks = not is_known or holder in _RESOURCES
    members: list[Member] = []
    for key, value in _properties(body):
        name = string(key) or ""
        if name in blocks:
            members += _blocks(name, blocks[name], (), key.start, value)
        elif name != "//":
            nested = _members(value, None) if may_hold_other_blocks else ()
            members.append(Member(name, key.start, value.end, value, members=nested))
    return tuple(members)


def _blocks(name: str, wanted: int, labels: tuple[str, ...], start: int, value: Expression) -> list[Member]:
    if len(labels) < wanted:
        found = [
            block
            for key, inner in _properties(value)
            for block in _blocks(name, wanted, (*labels, string(key) or ""), key.start, inner)
        ]
    elif isinstance(value, Sequence):
        found = [Member(name, v.start, v.end, None, labels, _members(v, name)) for v in value.parts]
    else:
        members = _members(value, name)
        return [Member(name, start, value.end, None, labels, members)] if isinstance(value, Mapping) else []
    enclosure = Enclosure(start, value.end, len(found))
    return [replace(block, enclosures=(*block.enclosures, enclosure)) for block in found]
