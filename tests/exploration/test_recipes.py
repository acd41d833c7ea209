"""Working back from a block to the inputs that turn it on."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.e2e.helpers import write_files
from tests.exploration.helpers import inputs_by_block, recipes_of, space_of


def module(variable, repetition, more=""):
    return f'variable "x" {{\n{variable}\n}}\nresource "google_thing" "main" {{\n{repetition}\n}}\n{more}'


GATES = {
    "flag": ("default = false", "count = var.x ? 1 : 0", True),
    "negated flag": ("default = true", "count = var.x ? 0 : 1", False),
    "null": ("type = string\ndefault = null", "count = var.x == null ? 0 : 1", "example-x"),
    "literal": ('default = "a"', 'count = var.x == "b" ? 1 : 0', "b"),
    "list of literals": ('default = "a"', 'count = contains(["b", "c"], var.x) ? 1 : 0', "b"),
    "threshold": ("type = number\ndefault = 0", "count = var.x > 5 ? 1 : 0", 6),
    "empty list": ("type = list(string)\ndefault = []", "for_each = toset(var.x)", ["example-x"]),
    "optional attribute": (
        "type = object({ on = optional(bool, false) })\ndefault = {}",
        "count = var.x.on ? 1 : 0",
        {"on": True},
    ),
    "lookup": ("type = any\ndefault = {}", 'count = lookup(var.x, "on", false) ? 1 : 0', {"on": True}),
    "try": ("type = any\ndefault = {}", "count = try(var.x.a.on, false) ? 1 : 0", {"a": {"on": True}}),
    "keys": (
        "type = map(string)\ndefault = {}",
        'count = contains(keys(var.x), "zone") ? 1 : 0',
        {"zone": "us-central1-a"},
    ),
    "settings under a computed key": (
        "type = any\ndefault = {}",
        'count = lookup(var.x, lower("A"), {}) != {} ? 1 : 0',
        {"a": {"example": "example-x-a"}},
    ),
    "filtered loop": (
        "type = map(object({ kind = string }))\ndefault = {}",
        'for_each = { for k, v in var.x : k => v if v.kind == "big" }',
        {"example": {"kind": "big"}},
    ),
}


@pytest.mark.parametrize(("variable", "repetition", "value"), GATES.values(), ids=GATES)
def test_a_gate_is_opened(tmp_path, variable, repetition, value):
    found = inputs_by_block(space_of(tmp_path, module(variable, repetition)))
    assert found == {"google_thing.main": {"x": value}}


def test_a_map_that_must_not_be_empty_gets_a_key_that_is_read(tmp_path):
    body = 'count = lookup(var.x, "a", {}) != {} ? 1 : 0\nname = lookup(var.x.a, "name", null)'
    found = inputs_by_block(space_of(tmp_path, module("type = any\ndefault = {}", body)))
    assert list(found["google_thing.main"]["x"]["a"]) == ["name"]


def test_a_map_of_settings_gets_no_made_up_key(tmp_path):
    body = 'for_each = var.x\nname = lookup(var.x, "name", null)'
    found = inputs_by_block(space_of(tmp_path, module("type = map(string)\ndefault = {}", body)))
    assert list(found["google_thing.main"]["x"]) == ["name"]


def test_through_locals_and_local_modules(tmp_path):
    files = {
        "main.tf": """
            variable "tier" { default = "small" }
            locals { is_big = var.tier == "big" }
            module "child" {
              source = "./child"
              x      = local.is_big
            }
            """,
        "child/main.tf": module("type = bool", "count = var.x ? 1 : 0"),
    }
    assert inputs_by_block(space_of(tmp_path, files)) == {"google_thing.main": {"tier": "big"}}


def test_a_dynamic_block_inside_a_resource_that_is_off(tmp_path):
    body = 'count = var.x ? 1 : 0\ndynamic "rule" {\nfor_each = var.rules\ncontent { value = rule.value }\n}'
    found = inputs_by_block(
        space_of(tmp_path, module("default = false", body, 'variable "rules" { default = [] }'))
    )
    assert found["google_thing.main.rule"] == {"x": True, "rules": ["example-rules"]}


def test_a_block_that_a_validation_forbids_is_not_reached(tmp_path):
    variable = 'default = false\nvalidation {\ncondition = !var.x\nerror_message = "No."\n}'
    assert inputs_by_block(space_of(tmp_path, module(variable, "count = var.x ? 1 : 0"))) == {}


def test_a_value_that_the_user_set_stays(tmp_path):
    files = {"main.tf": module("default = false", "count = var.x ? 1 : 0"), "terraform.tfvars": "x = false"}
    assert inputs_by_block(space_of(tmp_path, files)) == {}


OPTIONAL = "type = string\ndefault = null"
SAMPLES = {
    "tests/a.tftest.hcl": 'run "a" {\n  variables { x = "mine" }\n}',
    "examples/a/main.tf": 'module "m" {\n  source = "../.."\n  x = "mine"\n}',
}


@pytest.mark.parametrize("path", SAMPLES)
def test_the_authors_values_come_first(tmp_path, path):
    files = {"main.tf": module(OPTIONAL, "count = var.x == null ? 0 : 1"), path: SAMPLES[path]}
    assert inputs_by_block(space_of(tmp_path, files)) == {"google_thing.main": {"x": "mine"}}


@pytest.mark.parametrize("path", SAMPLES)
def test_a_sensitive_value_is_no_sample(tmp_path, path):
    write_files(tmp_path, {path: SAMPLES[path]})
    space = space_of(tmp_path, module(f"{OPTIONAL}\nsensitive = true", "count = var.x == null ? 0 : 1"))
    assert inputs_by_block(space) == {"google_thing.main": {"x": "example-x"}}


def test_a_value_fits_the_argument_that_receives_it(tmp_path):
    space = space_of(tmp_path, module(OPTIONAL, "count = var.x == null ? 0 : 1\nmode = var.x"))
    assert inputs_by_block(space) == {"google_thing.main": {"x": "FAST"}}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(st.sampled_from("abcde"), st.booleans(), min_size=1), min_size=1, max_size=4))
def test_every_conjunction_of_flags_is_solved_and_packed_truly(tmp_path_factory, wanted):
    text = "".join(f'variable "{name}" {{ default = false }}\n' for name in "abcde")
    for at, flags in enumerate(wanted):
        condition = " && ".join(f"{'' if on else '!'}var.{name}" for name, on in flags.items())
        text += f'resource "google_thing" "r{at}" {{ count = {condition} ? 1 : 0 }}\n'
    recipes = recipes_of(space_of(tmp_path_factory.mktemp("flags"), text))
    by_goal, pending = dict(zip(sorted(recipes.blocks), wanted, strict=True)), sorted(recipes.blocks)
    while pending:
        packed = recipes.pack(pending)
        assert packed.goals
        for goal in packed.goals:
            assert {name: packed.point.inputs.get(name, False) for name in by_goal[goal]} == by_goal[goal]
        pending = [goal for goal in pending if goal not in packed.goals]


def test_one_attribute_of_several_gives_way_to_another(tmp_path):
    kinds = "abcdefgh"
    modes = "optional(object({ local = optional(bool), remote = optional(bool) }))"
    variable = f"""type = object({{ {", ".join(f"{kind} = {modes}" for kind in kinds)} }})
        default = {{ a = {{ local = true }} }}
        validation {{ condition = length([for v in var.x : 1 if v != null]) == 1 }}
        validation {{ condition = alltrue([for v in var.x : v.local != v.remote if v != null]) }}"""
    chosen = 'one([for k, v in var.x : k if try(v.remote, null) != null]) == "h"'
    [inputs] = inputs_by_block(space_of(tmp_path, module(variable, f"count = {chosen} ? 1 : 0"))).values()
    assert inputs == {"x": {"a": None, "h": {"remote": True}}}


def test_a_text_gets_both_of_the_ends_that_are_asked_for(tmp_path):
    count = 'count = startswith(var.x, "gs://") && endswith(var.x, ".zip") ? 1 : 0'
    space = space_of(tmp_path, module('default = "none"', count))
    assert inputs_by_block(space) == {"google_thing.main": {"x": "gs://example.zip"}}


def test_an_attribute_that_would_be_a_null_in_a_list_is_set(tmp_path):
    variable = "type = object({ port = optional(number) })\ndefault = null"
    space = space_of(tmp_path, module(variable, "count = var.x == null ? 0 : 1\nports = [var.x.port]"))
    assert inputs_by_block(space) == {"google_thing.main": {"x": {"port": 443}}}


def test_a_made_up_file_is_no_folder(tmp_path):
    variable = (
        f'{OPTIONAL}\nvalidation {{ condition = var.x == null ? true : length(fileset(var.x, "*")) > 9 }}'
    )
    space = space_of(tmp_path, module(variable, "count = var.x == null ? 0 : 1\nname = file(var.x)"))
    assert inputs_by_block(space) == {}


def test_a_file_is_made_up_behind_pathexpand(tmp_path):
    body = "count = var.x == null ? 0 : 1\nname = file(pathexpand(var.x))"
    [inputs] = inputs_by_block(space_of(tmp_path, module(OPTIONAL, body))).values()
    assert inputs["x"].startswith(".tfmatrix/")
