"""A module's space of inputs, searched with no real plan."""

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM, Registry
from tfmatrix.exploration.coverage import counted_blocks
from tfmatrix.exploration.recipes import Recipes
from tfmatrix.exploration.space import Space
from tfmatrix.model.cells import Configuration
from tfmatrix.model.schemas import AttributeSchema, BlockSchema, NestedSchema, Nesting, ValueType
from tfmatrix.prepare.builder import Builder

TEXT = ValueType("string")
RULE = BlockSchema({"value": AttributeSchema(TEXT, required=True)})
THING = BlockSchema(
    {
        "name": AttributeSchema(TEXT, optional=True),
        "enabled": AttributeSchema(ValueType("bool"), optional=True),
        "ports": AttributeSchema(ValueType("list", TEXT), optional=True),
        "mode": AttributeSchema(TEXT, optional=True, description='Possible values: ["FAST", "SAFE"]'),
    },
    {"rule": NestedSchema(RULE, Nesting.LIST), "only": NestedSchema(RULE, Nesting.LIST, max_items=1)},
)


def space_of(folder, files, **settings):
    """Every resource has the schema of THING. One is always on, so the defaults are where it starts."""
    write_files(folder, {"main.tf": files} if isinstance(files, str) else files)
    write_files(folder, {"always.tf": 'resource "google_thing" "always" {}'})
    configuration = Configuration(str(folder), invent_vars=True, **settings)
    space = Space(Builder(Registry()).assembly(configuration, TERRAFORM, GOOGLE), lambda *_: THING, TERRAFORM)
    space.read_samples()
    return space


def recipes_of(space):
    blocks = {block.goal for block in counted_blocks(space.assembly.root) if block.file != "always.tf"}
    files = {file.path for _, module in space.assembly.root.instances() for file in module.files}
    recipes = Recipes(space, blocks, files, lambda: True)
    recipes.discover(space.at(()))
    return recipes


def inputs_by_block(space):
    """For each block that can be reached, inputs that reach it."""
    recipes = recipes_of(space)
    names = {block.goal: block.name for block in counted_blocks(space.assembly.root)}
    return {names[goal]: space.at(recipes.edits[goal]).inputs for goal in recipes.blocks & {*recipes.edits}}
