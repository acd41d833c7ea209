"""A resource type's blocks and attributes, each under its dotted path."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tfmatrix.model.schemas import AttributeSchema, BlockSchema, ValueType
from tfmatrix.plausible.candidates import LAST_RESORTS, Slot, candidates
from tfmatrix.plausible.descriptions import choices_in

# The first two belong to the SDK. A write-only argument needs a recent core, and is in no state.
_NEVER_WRITTEN = {"id", "timeouts"}


@dataclass(frozen=True, slots=True)
class SchemaMember:
    path: str
    type: ValueType | None  # None for a block
    required: bool = False
    settable: bool = True
    description: str = ""
    copies: int = 1  # the fewest that a block can come in

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def kind(self) -> str:
        """That of an attribute's innermost element."""
        inner = self.type
        while inner and inner.element:
            inner = inner.element
        return inner.kind if inner else ""

    def values(self) -> list[Any]:
        """To try for one element, the likeliest first."""
        if not self.type or self.kind not in ("string", "number", "bool"):
            return []
        if self.type.kind == "map" and self.kind == "string":
            return candidates(Slot(()))
        slot = Slot((self.name,), self.kind, argument=self.path, documentation=self.description)
        return list(dict.fromkeys([*candidates(slot), *LAST_RESORTS.get(self.kind, ())]))

    def contrast(self, usual: Any) -> list[Any]:
        """A value that takes another path through the provider: a zero, or another of the listed choices."""
        if self.type and self.type.kind in ("bool", "number"):
            return [not usual if self.kind == "bool" else 0]
        choices = choices_in(self.description)
        return [choice for choice in choices if choice != usual][-1:] if usual in choices else []

    def fitting(self, values: list[Any]) -> list[Any]:
        """Those that it can hold."""
        if self.kind == "string":
            return [str(value) for value in values]
        return [value for value in values if isinstance(value, int | float)]


MembersByPath = dict[str, SchemaMember]  # each block before what it holds


def members_of(schema: BlockSchema) -> MembersByPath:
    return {member.path: member for member in _members(schema, "", settable=True)}


def owner(path: str) -> str:
    return path.rpartition(".")[0]


def is_within(path: str, block: str) -> bool:
    return not block or path == block or path.startswith(f"{block}.")


def _members(schema: BlockSchema, prefix: str, *, settable: bool) -> Iterator[SchemaMember]:
    for name, attribute in sorted(schema.attributes.items()):
        path = prefix + name
        can_be_set = settable and (attribute.required or attribute.optional) and not attribute.write_only
        can_be_set &= path not in _NEVER_WRITTEN or attribute.required
        if inner := _written_as_block(attribute):
            yield SchemaMember(path, None, attribute.required, can_be_set)
            yield from _members(inner, f"{path}.", settable=can_be_set)
        else:
            yield SchemaMember(path, attribute.type, attribute.required, can_be_set, attribute.description)
    for name, nested in sorted(schema.blocks.items()):
        path = prefix + name
        if path not in _NEVER_WRITTEN:
            yield SchemaMember(path, None, nested.min_items > 0, settable, copies=max(nested.min_items, 1))
            yield from _members(nested.block, f"{path}.", settable=settable)


def _written_as_block(attribute: AttributeSchema) -> BlockSchema | None:
    """Terraform takes a list of objects as blocks too. Only the provider's errors tell what they require."""
    element = attribute.type.element
    if attribute.nested or not element or element.kind != "object" or attribute.type.kind == "map":
        return None
    return BlockSchema({name: AttributeSchema(kind, optional=True) for name, kind in element.members.items()})
