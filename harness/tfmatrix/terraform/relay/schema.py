"""Cutting a provider's schema reply, as protobuf bytes. Protocols 5 and 6 number these fields alike."""

import marshal
import zlib
from collections.abc import Iterator, Set
from dataclasses import dataclass

_TYPE_MAPS = (2, 3)  # resources and data sources
_IDENTITY_MAP = 1
_CAPABILITIES = 6
_SCHEMA_OPTIONAL = 2
_EMPTY_SCHEMA = b"\x12\x00"  # version 0 and a block without members
_VARINT, _FIXED64, _BYTES, _FIXED32 = 0, 1, 2, 5
_FORMAT = 1  # of `to_bytes`; a stored schema in another is read from the provider again

# A field of a reply: the type that it describes if any, its bytes, and what stands for it when it is cut.
_Part = tuple[str | None, bytes, bytes]


@dataclass(frozen=True, slots=True)
class Schema:
    """Taken apart once per release, since that costs a tenth of a cell."""

    protocol: int
    # Whether a new process may need the schema call before others: some multiplexers route by it.
    must_be_requested: bool
    parts: list[_Part]
    identities: list[_Part] | None  # None if the provider is older than those

    @staticmethod
    def parse(protocol: int, reply: bytes, identities: bytes | None = None) -> "Schema":
        parts: list[_Part] = []
        must_be_requested = False  # a provider without capabilities routes from the start
        for number, payload, whole in fields(reply):
            name = first_string(payload) if number in _TYPE_MAPS else None
            # An emptied type stays listed, for "Did you mean".
            stub = _field(number, _field(1, name.encode()) + _field(2, _EMPTY_SCHEMA)) if name else b""
            parts.append((name, bytes(whole), stub))
            if number == _CAPABILITIES:
                must_be_requested = not any(
                    flag == _SCHEMA_OPTIONAL and any(on) for flag, on, _ in fields(payload)
                )
        named: list[_Part] = [
            (first_string(payload) if number == _IDENTITY_MAP else None, bytes(whole), b"")
            for number, payload, whole in fields(identities or b"")
        ]
        return Schema(protocol, must_be_requested, parts, None if identities is None else named)

    def to_bytes(self) -> bytes:
        content = marshal.dumps((self.protocol, self.must_be_requested, self.parts, self.identities), 4)
        return _seal(content) + content

    @staticmethod
    def from_bytes(stored: bytes) -> "Schema | None":
        content = memoryview(stored)[4:]
        return Schema(*marshal.loads(content)) if content and stored[:4] == _seal(content) else None

    def emptied(self, keep: Set[str]) -> set[str]:
        return {name for name, _, _ in self.parts if name and name not in keep}


def cut(parts: list[_Part], keep: Set[str]) -> bytes:
    return b"".join(whole if name is None or name in keep else stub for name, whole, stub in parts)


def _seal(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, _FORMAT).to_bytes(4)


def fields(message: bytes | memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Each field's number, its payload, and all of its bytes. Raises ValueError on a damaged message."""
    view, position = memoryview(message), 0
    while position < len(view):
        begin = position
        key, position = _read_varint(view, position)
        kind = key & 7
        if kind == _VARINT:
            end = _read_varint(view, position)[1]
        elif kind == _BYTES:
            size, position = _read_varint(view, position)
            end = position + size
        elif kind in (_FIXED32, _FIXED64):
            end = position + (4 if kind == _FIXED32 else 8)
        else:
            raise ValueError(f"unknown wire type {kind}")
        if end > len(view):
            raise ValueError("the message is cut off")
        yield key >> 3, view[position:end], view[begin:end]
        position = end


def first_string(message: bytes | memoryview) -> str | None:
    """Field 1: a map entry's key, and the type name in every request about a resource."""
    found = (bytes(payload).decode(errors="replace") for number, payload, _ in fields(message) if number == 1)
    return next(found, None)


def _read_varint(view: memoryview, position: int) -> tuple[int, int]:
    value = 0
    for count, byte in enumerate(view[position : position + 10]):
        value |= (byte & 0x7F) << (7 * count)
        if byte < 0x80:
            return value, position + count + 1
    raise ValueError("the message is cut off")


def _field(number: int, payload: bytes) -> bytes:
    header, size = bytearray([number << 3 | _BYTES]), len(payload)
    while size >= 0x80:
        header.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*header, size]) + payload
