"""The values to try for an attribute, the likeliest first."""

import re
from typing import Any

from tfmatrix.model.api import PROJECT, REGION, ZONE
from tfmatrix.model.schemas import ValueType
from tfmatrix.plausible.descriptions import choices_in, examples_in, format_in
from tfmatrix.plausible.guesses import guess_number, guess_string, known_string
from tfmatrix.specimens.members import Member

_PLAIN = "example"
# For an error that says nothing of the form that it wants.
_OTHER_FORMS = (
    _PLAIN,
    "1",
    f"projects/{PROJECT}/locations/{REGION}/examples/example",
    "{}",
    "[]",
    "86400s",
    "10.0.0.0/24",
    "10.0.0.10",
    "2040-01-01T00:00:00Z",
    "03:00",
    "https://example.com/",
    "EXAMPLE",
)
_OWN_NAME = re.compile(r"(\w+_)?(name|id)")
_SAYS_PROJECT = re.compile(r"(?i)\b(be|to|either)\s+((the|a|your)\s+)?project\s+id\b")
_SAYS_ZONE = re.compile(r"(?i)\bzone\b")
_CONTAINER = re.compile(r"(folders/)?(\d+)")
_NAMES_A_CONTAINER = re.compile(r"(folder|org|organization)(_id)?")


def candidates(member: Member) -> list[Any]:
    """Of one element, for a list, set or map."""
    assert member.type
    kind = innermost(member.type).kind
    if kind == "bool":
        return [True, False]
    if kind == "number":
        return list(dict.fromkeys([guess_number(member.name), 1, 10, 100, 1024, 0, 0.5]))
    if kind != "string":
        return []
    if member.type.kind == "map":
        return [_PLAIN, "1"]
    return list(dict.fromkeys([*filter(None, _likely_strings(member)), *_OTHER_FORMS]))


def contrast(member: Member, usual: Any) -> list[Any]:
    """A value that takes another path through the provider: a zero, or another of the listed choices."""
    assert member.type
    if member.type.kind == "bool":
        return [not usual]
    if member.type.kind == "number":
        return [0]
    choices = choices_in(member.description)
    return [choice for choice in choices if choice != usual][-1:] if usual in choices else []


def _likely_strings(member: Member) -> list[str | None]:
    name, text = member.name, member.description
    known, form, choices = known_string(name, text), format_in(text), choices_in(text)[:3]
    if name == "parent" and not form:
        form = next(iter(examples_in(text)), None)
    if name == "location":
        return [known, "global", ZONE] if not _SAYS_ZONE.search(text) else [ZONE, known, "global"]
    if known and (number := _CONTAINER.fullmatch(known)) and _NAMES_A_CONTAINER.fullmatch(name):
        # Each API has its own mind on whether these start with their collection.
        collection = "folders" if name.startswith("folder") else "organizations"
        return [form, known, number[2], f"{collection}/{number[2]}"]
    if known and name in ("project", "region", "zone", "role", "member", "members"):
        return [known]
    # A resource's own name is mostly its last part, though the description gives the whole.
    if member.path == name and _OWN_NAME.fullmatch(name) and not (known and form):
        return [known, guess_string(name), form, *choices]
    # Only generated descriptions list their choices exactly. Elsewhere a word in capitals may be anything.
    first = [*choices, form, known] if "Possible values" in text or not known else [form, known, *choices]
    return [*first, PROJECT if _SAYS_PROJECT.search(text) else None, guess_string(name)]


def innermost(kind: ValueType) -> ValueType:
    return innermost(kind.element) if kind.element else kind


def shaped(kind: ValueType, element: Any) -> Any:
    if not kind.element:
        return element
    inner = shaped(kind.element, element)
    return {_PLAIN: inner} if kind.kind == "map" else [inner]


def fitting(member: Member, values: list[Any]) -> list[Any]:
    """Those that an attribute of this type can hold."""
    assert member.type
    if innermost(member.type).kind == "string":
        return [str(value) for value in values]
    return [value for value in values if isinstance(value, int | float)]
