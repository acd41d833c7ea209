"""A draft's first edits, from small schemas and with no binary."""

import textwrap

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM
from tfmatrix.migrate.arguments import Knowledge
from tfmatrix.migrate.draft import Draft
from tfmatrix.migrate.rules import Rule, Rules
from tfmatrix.model.cells import Configuration
from tfmatrix.model.schemas import (
    AttributeSchema,
    BlockSchema,
    NestedSchema,
    Nesting,
    ProviderSchema,
    ValueType,
)
from tfmatrix.prepare.builder import Builder

STRING, BOOL = ValueType("string"), ValueType("bool")


def block(attributes="", nesting=Nesting.LIST, **more):
    """`more` are blocks, or attributes with their own flags."""
    plain = {name: AttributeSchema(STRING, optional=True) for name in attributes.split()}
    plain |= {name: one for name, one in more.items() if isinstance(one, AttributeSchema)}
    blocks = {name: one for name, one in more.items() if isinstance(one, NestedSchema)}
    return NestedSchema(BlockSchema(plain, blocks), nesting, max_items=1)


RANGES = ValueType("list", ValueType("object", members={"name": STRING, "cidr": STRING}))
OLD = block(
    "name size network colour legacy id link",
    automatic=AttributeSchema(BOOL, optional=True),
    ranges=AttributeSchema(RANGES, optional=True),
    env=block("name value"),
    network_config=block("network"),
    disk=block("kind old_kind"),
)
NEW = block(
    "name capacity colour id",
    auto=block(),
    network_config=block("network"),
    ranges=block("name cidr"),
    env=block("name value", Nesting.SET),
    disk=block("kind new_kind"),
)
RULES = [
    {"name": "size", "to": "capacity"},
    {"name": "disk.old_kind", "to": "new_kind", "value": 'old == null ? null : old == "a" ? "A" : "B"'},
    {"name": "automatic", "to": "auto", "value": "coalesce(old, false) ? [1] : []"},
    {"name": "legacy", "remove": True},
    {"name": "disk.kind", "value": 'old == null ? "HDD" : old'},
    {"name": "link", "read": "self.id"},
]


def draft_of(folder, files, builder=None, *, cores=(TERRAFORM,), rules=RULES):
    write_files(folder, files)
    rules = Rules([Rule("5.0.0", "google_thing", "Why.", **rule) for rule in rules], "4.84.0", "5.42.0")
    schemas = tuple(ProviderSchema({"google_thing": side.block}, {}) for side in (OLD, NEW))
    builder = builder or Builder(None)
    assemblies = [builder.source(Configuration(str(folder)), core, GOOGLE) for core in cores]
    return Draft(assemblies, Knowledge(rules, {"google": schemas}, "5.42.0"))


def migrated(folder, text, name="main.tf"):
    content = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
    files = draft_of(folder, {name: content}).files(with_constraints=True)
    result = files[name][1] if files else content
    return result if isinstance(text, bytes) else result.decode()


def thing(*lines):
    return (
        'resource "google_thing" "a" {\n' + "".join(f"  {line}\n" if line else "\n" for line in lines) + "}\n"
    )
