"""Cutting a provider's schema reply, as protobuf bytes. Protocols 5 and 6 number these fields alike."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

_TYPE_MAPS = (2, 3)  # resources and data sources
_CAPABILITIES = 6
_SCHEMA_OPTIONAL = 2
_EMPTY_SCHEMA = b"\x12\x00"  # version 0 and a block without members
_VARINT, _FIXED64, _BYTES, _FIXED32 = 0, 1, 2, 5


@dataclass(frozen=True, slots=True)
class Schema:
    protocol: int
    reply: bytes

    def to_bytes(self) -> bytes:
        return bytes([self.protocol]) + self.reply

    @staticmethod
    def from_bytes(content: bytes) -> "Schema":
        return Schema(content[0], content[1:])

    def cut(self, keep: Set[str]) -> tuple[bytes, set[str]]:
        """The reply with other types emptied, and their names. They stay listed for "Did you mean"."""
        parts: list[bytes | memoryview] = []
        emptied = set()
        for number, payload, whole in fields(self.reply):
            name = first_string(payload) if number in _TYPE_MAPS else None
            if name is None or name in keep:
                parts.append(whole)
            else:
                emptied.add(name)
                parts.append(_field(number, _field(1, name.encode()) + _field(2, _EMPTY_SCHEMA)))
        return b"".join(parts), emptied

    @property
    def must_be_requested(self) -> bool:
        """Whether a new process may need the schema call before others: some multiplexers route by it.

        A provider that reports no capabilities at all is either older than those, or routes from the start.
        """
        for number, payload, _ in fields(self.reply):
            if number == _CAPABILITIES:
                return not any(flag == _SCHEMA_OPTIONAL and any(on) for flag, on, _ in fields(payload))
        return False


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
