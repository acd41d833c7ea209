"""Which settings an edit changes, with every variable left open."""

import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM, Registry
from tfmatrix.changes.comparison import Comparison, Inputs, Reading
from tfmatrix.changes.edits import edits_between
from tfmatrix.changes.rivals import rivals
from tfmatrix.changes.symbols import OpenScope
from tfmatrix.changes.told_apart import told_apart
from tfmatrix.model.cells import Configuration
from tfmatrix.prepare.builder import Builder


def compared(folder, text, *replacements, files=None):
    edited = text
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in edited
        edited = edited.replace(old, new)
    sides = []
    for name, main in (("old", text), ("new", edited)):
        write_files(folder / name, {"main.tf": main} | (files or {}))
        sides.append(Builder(Registry()).assembly(Configuration(str(folder / name)), TERRAFORM, GOOGLE))
    units = frozenset(unit for edit in edits_between(*sides) for unit in edit.units)
    comparison = Comparison(*(Reading(side, None, {}, lambda _: None) for side in sides), units, frozenset())
    return comparison, Inputs(
        open=[*(v.labels[0] for v in sides[0].root.of_kind("variable")), "terraform.workspace"]
    )


MODULE = """
variable "on" { type = bool }
variable "name" { type = string }
variable "pools" { type = list(map(any)) }
variable "rules" {
  type = map(object({ port = optional(number, 80), log = optional(object({ rate = number })) }))
}
locals {
  rules = { for key, rule in var.rules : key => { port = rule.port, log = rule.log } if var.on }
}
resource "google_a" "one" {
  count = var.on ? 1 : 0
  name  = "${var.name}-one"
  size  = 1
}
resource "google_a" "rule" {
  for_each = local.rules
  port     = each.value.port
  parent   = google_a.one[0].id
  dynamic "log" {
    for_each = each.value.log == null ? [] : [each.value.log]
    content { rate = log.value.rate }
  }
}
resource "google_a" "pool" {
  for_each = { for pool in var.pools : pool.name => pool }
  size     = lookup(each.value, "size", 1)
}
"""


@pytest.mark.parametrize(
    ("replacements", "changed"),
    [
        (["size  = 1", "size  = 2"], {"one.size"}),
        (["-one", "-two"], {"one.name", "rule.parent"}),
        (["var.on ? 1", "!var.on ? 1"], {"one"}),
        (["number, 80", "number, 81"], {"rule.port"}),
        ([" if var.on", ""], {"rule"}),
        (["log.value.rate", "1"], {"rule.log.rate"}),
        (["log == null", "port == null"], {"rule.log"}),
        (['"size", 1', '"size", 2'], {"pool.size"}),
        (["size  = 1", "size  = local.a\n}\nlocals {\n  a = 1"], set()),
        (["key, rule in", "k, rule in", ": key =>", ": k =>"], set()),
        # What no caller can have set yet changes nothing.
        (["size  = 1", 'size  = 1\n  tag = var.tag\n}\nvariable "tag" {\n  default = null'], set()),
        (['"size", 1)', '"size", 1)\n  spot = lookup(each.value, "spot", null)'], set()),
        (
            [
                "{ port = o",
                "{ tag = optional(string), port = o",
                "{ port = r",
                "{ tag = rule.tag, port = r",
                "  parent",
                "  tag = each.value.tag\n  parent",
            ],
            set(),
        ),
        (["var.name", "var.title", 'variable "name"', 'variable "title"'], set()),
    ],
)
def test_only_what_can_differ_is_listed(tmp_path, replacements, changed):
    comparison, inputs = compared(tmp_path, MODULE, *replacements)
    found = {str(setting) for setting in comparison.differences(inputs) if setting.unit.startswith("google_")}
    assert {name.removeprefix("google_a.") for name in found} == changed


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ('var.env == "prod" ? "X" : "b"', {"env": ["prod"]}),
        ('"app-${var.env}" != "app-live" ? "X" : "b"', {"env": ["live"]}),
        ('{ a = "X", b = "c" }[terraform.workspace]', {"terraform.workspace": ["a", "b"]}),
        ('contains(["a", "b"], lower(var.env)) ? "X" : "c"', {"env": ["a", "b"]}),
        ('"X${file("envs/${var.env}.txt")}"', {"env": ["qa", "uat"]}),
        ('"X${var.env}"', {}),
    ],
)
def test_the_values_that_the_code_tells_apart(tmp_path, expression, values):
    text = f'variable "env" {{}}\nresource "google_a" "b" {{ name = {expression} }}'
    comparison, inputs = compared(tmp_path, text, "X", "Y", files={"envs/qa.txt": "", "envs/uat.txt": ""})
    assert told_apart(comparison.evaluators(inputs)[0], comparison.differences(inputs).values()) == values


def test_any_other_value_is_none_of_those_that_were_told_apart(tmp_path):
    text = 'variable "env" {}\nresource "google_a" "b" { name = var.env == "prod" ? "X" : var.env }'
    comparison, inputs = compared(tmp_path, text, "X", "Y")
    assert comparison.differences(inputs)
    assert not comparison.differences(Inputs(open=["env"], is_not={"env": ["prod"]}))


def test_what_an_update_may_change_in_turn(tmp_path):
    text = """
        resource "google_a" "edited" { size = 1 }
        resource "google_a" "by_id" { parent = google_a.edited.id }
        resource "google_a" "by_hash" { name = google_a.edited.hash }
        resource "google_a" "waits" { depends_on = [google_a.edited] }
        data "google_a" "put_off" { depends_on = [google_a.edited] }
        resource "google_a" "by_data" { name = data.google_a.put_off.id }
        module "m" {
          source     = "./m"
          depends_on = [google_a.edited]
        }
    """
    inner = 'data "google_a" "d" {}\nresource "google_a" "r" { a = data.google_a.d.id }'
    inner += '\nresource "google_a" "s" {}'
    comparison, _ = compared(tmp_path, text, "1", "2", files={"m/main.tf": inner})

    def resources(**how):
        units = comparison.dependents(["google_a.edited"], **how)
        return {unit.replace("google_a.", "") for unit in units if comparison.kind(unit) == "resource"}

    assert resources() == {"edited", "by_hash", "by_data", "module.m.r"}
    assert resources(replaced=True) == {"edited", "by_id", "by_hash", "by_data", "module.m.r"}


def test_the_work_grows_with_the_instances_and_not_with_their_pairs(tmp_path, monkeypatch):
    text = """
        resource "google_a" "disk" {
          count = 40
          name  = "old-${count.index}"
        }
        resource "google_a" "machine" {
          count = 40
          disk  = google_a.disk[count.index].name
        }
    """
    comparison, inputs = compared(tmp_path, text, "old-", "new-")
    made, make = [], OpenScope.object
    monkeypatch.setattr(OpenScope, "object", lambda *arguments: made.append(1) or make(*arguments))
    assert {*map(str, comparison.differences(inputs))} == {"google_a.disk.name", "google_a.machine.disk"}
    assert len(made) == 2 * 40


SIBLINGS = """
variable "range" { default = "10.0.0.0/16" }
resource "google_a" "named" { name = "taken" }
resource "google_b" "of_another_type" { name = "taken" }
resource "google_a" "ranged" {
  secondary { cidr_range = var.range }
}
resource "google_a" "edited" {
  name    = "free"
  ip_cidr = "10.9.0.0/24"
  size    = 1
}
resource "google_a" "already_alike" { name = "free" }
resource "google_router_nat" "first" { router = "east" }
resource "google_router_nat" "edited" { router = "west" }
"""


@pytest.mark.parametrize(
    ("replacements", "expected"),
    [
        (['name    = "free"', 'name = "taken"'], {"google_a.named"}),
        (["10.9.", "10.0."], {"google_a.ranged"}),
        (["west", "east"], {"google_router_nat.first"}),
        (["10.9.", "10.8."], set()),
        (["size    = 1", "size = 2"], set()),
    ],
)
def test_a_rival_holds_what_an_edit_newly_claims(tmp_path, replacements, expected):
    comparison, inputs = compared(tmp_path, SIBLINGS, *replacements)
    assert rivals(comparison, inputs, {one.unit for one in comparison.differences(inputs)}) == expected
