"""Small schemas, and a provider that follows a script. Its errors are worded as the plugin SDK's."""

from tfmatrix.model.schemas import (
    AttributeSchema,
    BlockSchema,
    NestedSchema,
    Nesting,
    ProviderSchema,
    ValueType,
)
from tfmatrix.radar.specimens.specimen import Refusal, Trial
from tfmatrix.radar.specimens.surveys import Surveyor

THING = "google_shop_thing"


def optional(kind="string", description=""):
    return AttributeSchema(ValueType(kind), optional=True, description=description)


def required(kind="string", description=""):
    return AttributeSchema(ValueType(kind), required=True, description=description)


def block(**members):
    attributes = {name: one for name, one in members.items() if isinstance(one, AttributeSchema)}
    blocks = {n: NestedSchema(one, Nesting.LIST) for n, one in members.items() if n not in attributes}
    return BlockSchema(attributes, blocks)


class ScriptedRehearser:
    """`validate` maps a specimen's members to errors' texts, and `rehearse` to a Trial or None."""

    def __init__(self, validate=lambda _: (), rehearse=lambda _: None):
        self._validate, self._rehearse = validate, rehearse
        self.rehearsed = []

    def validate(self, specimen):
        return tuple(
            one if isinstance(one, Refusal) else Refusal(one) for one in self._validate(specimen.members)
        )

    def rehearse(self, specimen):
        assert not self.validate(specimen)
        self.rehearsed.append(specimen)
        return self._rehearse(specimen.members) or Trial()


def survey(schema, rehearser=None, *, after=None, others=None):
    before = {THING: schema} | (others or {})
    later = before if after is None else after
    return Surveyor(
        ProviderSchema(before, {}), ProviderSchema(later, {}), rehearser or ScriptedRehearser()
    ).survey(THING)
