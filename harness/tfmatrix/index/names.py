"""The names in a provider's schema, spelt as `tfmatrix since` takes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tfmatrix.index.timeline import NameState
from tfmatrix.model.schemas import BlockSchema, ProviderSchema, ValueType

PROVIDER = "provider"  # the owner of the provider block's arguments
FUNCTION = "provider::google::"
_MODES = ("data", "ephemeral")
_INDEX = re.compile(r"\[[^\]]*\]|\.(\d+|\*)(?=\.|$)")


class Name(NamedTuple):
    owner: str  # `google_x`, `data.google_x`, `ephemeral.google_x`, `provider` or `provider::google::f`
    path: str = ""  # dotted, without indexes

    @staticmethod
    def parse(text: str) -> "Name":
        """Takes the indexes that Terraform's own messages put in a path."""
        text = _INDEX.sub("", text.strip().lower()).replace("provider::google-beta::", FUNCTION)
        parts = text.removeprefix("resource.").split(".")
        size = 2 if parts[0] in _MODES else 1
        return Name(".".join(parts[:size]), ".".join(parts[size:]))

    @property
    def parent(self) -> "Name | None":
        return Name(self.owner, self.path.rpartition(".")[0]) if self.path else None

    def __str__(self) -> str:
        return f"{self.owner}.{self.path}" if self.path else self.owner


def owners_in(schema: ProviderSchema) -> list[str]:
    prefixed = {"data.": schema.data_sources, "ephemeral.": schema.ephemerals, FUNCTION: schema.functions}
    return [*schema.resources, PROVIDER, *(start + name for start in prefixed for name in prefixed[start])]


def block_of(schema: ProviderSchema, owner: str) -> BlockSchema | None:
    if owner == PROVIDER:
        return schema.provider
    if owner.startswith(FUNCTION):
        return BlockSchema() if owner.removeprefix(FUNCTION) in schema.functions else None
    mode, _, name = owner.rpartition(".")
    return {"": schema.resources, "data": schema.data_sources, "ephemeral": schema.ephemerals}[mode].get(name)


def paths_in(schema: ProviderSchema, owner: str) -> dict[str, NameState]:
    """The owner itself is the empty path. What lies in something deprecated is deprecated too."""
    block = block_of(schema, owner)
    return {".".join(path): state for path, state in _of_block(block, (), NameState.PRESENT)} if block else {}


def names_in(schema: ProviderSchema) -> dict[str, dict[str, NameState]]:
    return {owner: paths_in(schema, owner) for owner in owners_in(schema)}


_Paths = Iterator[tuple[tuple[str, ...], NameState]]


def _of_block(block: BlockSchema, path: tuple[str, ...], state: NameState) -> _Paths:
    state = NameState.DEPRECATED if block.deprecated else state
    yield path, state
    for name, nested in block.blocks.items():
        yield from _of_block(nested.block, (*path, name), state)
    for name, attribute in block.attributes.items():
        own = NameState.DEPRECATED if attribute.deprecated else state
        if attribute.nested:
            yield from _of_block(attribute.nested.block, (*path, name), own)
        else:
            yield from _of_value(attribute.type, (*path, name), own)


def _of_value(value: ValueType, path: tuple[str, ...], state: NameState) -> _Paths:
    yield path, state
    while value.element:
        value = value.element
    for name, member in value.members.items() if value.kind == "object" else ():
        yield from _of_value(member, (*path, name), state)
