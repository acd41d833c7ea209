"""JSON for the model's dataclasses."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(value: object, *, indent: int | None = None) -> bytes:
    kind: type = type(value)
    return _adapter(kind).dump_json(value, indent=indent)


def decode(kind: type[T], data: bytes | str) -> T:
    """Raises `pydantic.ValidationError`, which is a `ValueError`."""
    model: type = kind
    value: T = _adapter(model).validate_json(data)
    return value
