"""Which branches of an edit a proof must have seen, and what the search is told about them."""

import pytest

from tests.migrate.helpers import draft_of, thing
from tests.prepare.helpers import GOOGLE, TERRAFORM
from tfmatrix.exploration.inputs.edits import Edit
from tfmatrix.hcl.values import ELEMENT
from tfmatrix.migrate.branches import aim_at, owed_cases
from tfmatrix.migrate.expressions import Text
from tfmatrix.migrate.watching import THERE
from tfmatrix.model.cells import Cell, Configuration
from tfmatrix.prepare.builder import Builder
from tfmatrix.selection.environments import reading

BACKEND = 'terraform {\n  backend "gcs" {}\n}\n'
VARIABLE = 'variable "v" {\n  default = "b"\n}\n'
LISTED = 'variable "v" {\n  validation {\n    condition = contains(%s, var.v)\n  }\n}\n'


def site_and_side(folder, text):
    builder = Builder(None)
    [site] = (one for one in draft_of(folder, {"main.tf": text}, builder).sites if one.path[-1] == "old_kind")
    return site, reading(Cell("it", "default", TERRAFORM, GOOGLE, Configuration(str(folder))), builder)


@pytest.mark.parametrize(
    ("rest", "value", "results"),
    [
        (VARIABLE, "var.v", {'"A"', '"B"'}),
        (VARIABLE + BACKEND, "var.v", {'"B"'}),
        ('variable "v" {}\n' + BACKEND, "var.v", {'"A"', '"B"'}),
        ('locals {\n  v = "a"\n}\n', "local.v", {'"A"'}),
        (LISTED % '["b", "c"]', "var.v", {'"B"'}),
        (LISTED % '["a", "c"]', "var.v", {'"A"', '"B"'}),
        ('variable "v" {}\n', 'var.v ? "a" : null', {'"A"'}),
    ],
)
def test_a_branch_is_owed_if_some_inputs_could_take_it(tmp_path, rest, value, results):
    site, side = site_and_side(tmp_path, rest + thing("disk {", f"  old_kind = {value}", "}"))
    new, owed = Text.parse(site.edit.value), owed_cases(site, side)
    found = {
        str(Text(new.source, part.parts[1 if taken else 2]))
        for part in new.tree.walk()
        for taken in (True, False)
        if getattr(part, "name", "") == "?" and (part.start, taken) in owed
    }
    assert {text for text in found if "?" not in text} == results


def test_the_search_is_led_to_a_rules_value_and_to_a_null_that_turns_a_block_on(tmp_path):
    variables = (
        'variable "all" {\n  type = map(string)\n}\nvariable "o" {\n  type = object({ k = string })\n}\n'
    )
    block = [
        'dynamic "disk" {',
        "for_each = each.value == null ? [1] : []",
        "content {",
        "old_kind = var.o.k",
    ]
    site, side = site_and_side(tmp_path, variables + thing("for_each = var.all", *block, "}", "}"))
    leads = aim_at([site], side).leads
    assert leads[0, THERE] == (Edit(("all", ELEMENT), "null"),)
    assert any(Edit(("o", "k"), '"a"') in edits for edits in leads.values())
