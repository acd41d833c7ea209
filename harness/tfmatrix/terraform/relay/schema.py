"""A provider's replies about its schema, and cutting them to the types in use."""

import struct
import zlib
from collections.abc import Set
from dataclasses import dataclass

from tfmatrix.terraform.relay.messages import TYPE_SCHEMAS, IdentityReply, SchemaReply

_HEADER = struct.Struct("<BI?")  # on disk: the protocol, the reply's size, and whether identities follow it
# A type that was cut requires this argument alone. So if it is in use after all, however it was spelt, the
# core reports the argument as missing.
CUT_MARK = "tfmatrix_cut_this_schema"
_MARKED = {"attributes": [{"name": CUT_MARK, "type": b'"string"', "required": True}]}
CUT_SCHEMA: bytes = TYPE_SCHEMAS[5](block=_MARKED).SerializeToString()  # the same in protocol 6
_ESCAPES = ("u00", "U00")  # how a word begins after a backslash that may spell part of a type


@dataclass(frozen=True, slots=True)
class CutSchema:
    protocol: int
    reply: bytes
    identities: bytes | None
    emptied: set[str]
    # Whether a new process may need the schema call before others: some multiplexers route by it.
    must_be_requested: bool


@dataclass(frozen=True, slots=True)
class RawSchema:
    protocol: int
    reply: bytes | memoryview
    identities: bytes | None = None  # None if the provider is older than those

    def cut(self, keep: Set[str]) -> CutSchema:
        reply = SchemaReply.FromString(self.reply)
        names = {entry.name for entry in (*reply.resources, *reply.data_sources)}
        # A core takes long over a thousand names. It needs them only for "Did you mean", or to meet a mark.
        beginnings = (*{name.partition("_")[0] + "_" for name in names}, *_ESCAPES)
        lists_all = any(word.startswith(beginnings) for word in keep - names)
        for entries in (reply.resources, reply.data_sources):
            listed = [entry for entry in entries if lists_all or entry.name in keep]
            del entries[:]
            for entry in listed:
                entries.add(name=entry.name, schema=entry.schema if entry.name in keep else CUT_SCHEMA)
        emptied = names - keep
        # A provider without capabilities routes from the start.
        must_be_requested = reply.HasField("capabilities") and not reply.capabilities.schema_call_optional
        identities = self._identities_of(keep)
        return CutSchema(self.protocol, reply.SerializeToString(), identities, emptied, must_be_requested)

    def _identities_of(self, keep: Set[str]) -> bytes | None:
        if self.identities is None:
            return None
        reply = IdentityReply.FromString(self.identities)
        kept = [entry for entry in reply.identities if entry.name in keep]
        reply.ClearField("identities")
        reply.identities.extend(kept)
        return bytes(reply.SerializeToString())

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(self.protocol, len(self.reply), self.identities is not None)
        content = b"".join([header, self.reply, self.identities or b""])
        return _checksum(content) + content

    @staticmethod
    def from_bytes(sealed: bytes) -> "RawSchema | None":
        """None if it is damaged. Every cell comes here, so the megabytes are not copied."""
        content = memoryview(sealed)[4:]
        if not content or sealed[:4] != _checksum(content):
            return None
        protocol, size, has_identities = _HEADER.unpack_from(content)
        replies = content[_HEADER.size :]
        return RawSchema(protocol, replies[:size], bytes(replies[size:]) if has_identities else None)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)
