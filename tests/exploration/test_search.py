"""The whole search, against plans that follow a script."""

from contextlib import suppress

import pytest

from tests.exploration.helpers import space_of
from tests.report.helpers import cell, finding
from tfmatrix.exploration.search import InputSearch
from tfmatrix.model.results import FIRST_STAGES, Stage
from tfmatrix.support.wording.reasons import Missed

ALWAYS = "google_thing.always"


def thing(name, *lines):
    return f'resource "google_thing" "{name}" {{\n' + "\n".join(lines) + "\n}\n"


def flags(*names):
    return "".join(f'variable "{name}" {{ default = false }}\n' for name in names)


def passes(*names, **fields):
    resources = (ALWAYS, *(f"google_thing.{name}" for name in names))
    return cell(stages=tuple(FIRST_STAGES), resources=resources, **fields)


def fails(text, line, name=None, kind="invalid"):
    error = finding(kind, name, stage=Stage.PLAN, summary=text, line=line, source=())
    return cell(verdict=kind, stages=tuple(FIRST_STAGES), findings=(error,))


def searched(folder, text, plan, explore=True):
    """What the search found, and the inputs of each plan that it asked for."""
    space, asked = space_of(folder, text), []
    search = InputSearch(space)
    trials = search.run(plan(space.start), explore=explore)
    with suppress(StopIteration):
        wanted = next(trials)
        while True:
            asked += wanted
            wanted = trials.send([plan(inputs) for inputs in wanted])
    return search.found, asked


def test_blocks_that_go_together_take_one_plan(tmp_path):
    text = "".join(thing(name, f"count = var.{name} ? 1 : 0") for name in "abc") + flags(*"abc")
    found, asked = searched(tmp_path, text, lambda inputs: passes(*filter(inputs.get, "abc")))
    assert asked == found.passing == [{"a": True, "b": True, "c": True}]
    assert (found.faults, found.missed) == ([], {})


def test_a_refused_value_gives_way_to_one_that_the_error_lists(tmp_path):
    def plan(inputs):
        if (size := inputs.get("size")) in (None, "BIG"):
            return passes(*["main"] * bool(size))
        return fails(f'expected name to be one of ["UNSPECIFIED" "BIG"], got {size}', 3, "name")

    text = thing("main", "count = var.size == null ? 0 : 1", "name = var.size")
    found, asked = searched(tmp_path, text + 'variable "size" { default = null }', plan)
    assert asked == [{"size": "1"}, {"size": "BIG"}]
    assert (found.passing, found.faults) == ([{"size": "BIG"}], [])


def test_a_required_variable_is_mended_without_exploring(tmp_path):
    def plan(inputs):
        if inputs["size"] >= 20:
            return passes("main")
        return fails("expected name to be in the range (20 - 30), got 1", 2, "name")

    text = thing("main", "name = var.size") + 'variable "size" { type = number }\n' + flags("more")
    found, _ = searched(tmp_path, text + thing("more", "count = var.more ? 1 : 0"), plan, explore=False)
    assert (found.start, found.passing) == ({"size": 20}, [])


def test_blocks_that_the_provider_keeps_apart_get_a_plan_each(tmp_path):
    def plan(inputs):
        on = [name for name in ("rule", "only") if inputs.get(name)]
        if len(on) == 2:
            return fails('"rule": conflicts with only', 1, "rule", "conflict")
        return passes("main", dynamic_blocks=tuple(f"google_thing.main.{n}" for n in on))

    nested = 'dynamic "%s" {\nfor_each = var.%s ? [1] : []\ncontent { value = 1 }\n}'
    text = thing("main", nested % ("rule", "rule"), nested % ("only", "only")) + flags("rule", "only")
    found, _ = searched(tmp_path, text, plan)
    assert sorted([name for name in inputs if inputs[name]] for inputs in found.passing) == [
        ["only"],
        ["rule"],
    ]
    assert (found.faults, found.missed) == ([], {})


def test_a_member_whose_name_the_error_masks_is_set_and_no_fault(tmp_path):
    def plan(inputs):
        if inputs.get("on") and not inputs.get("key"):
            return fails("one of `(sensitive),(sensitive)_wo` must be specified", 1)
        return passes(*["main"] * bool(inputs.get("on")))

    text = thing("main", "count = var.on ? 1 : 0", "private_key = var.key") + flags("on")
    found, _ = searched(tmp_path, text + 'variable "key" { default = null }', plan)
    assert (found.faults, found.missed) == ([], {})


def test_an_error_without_a_place_costs_only_the_block_that_brings_it(tmp_path):
    def plan(inputs):
        return fails("No.", None) if inputs.get("b") else passes(*filter(inputs.get, "ac"))

    text = "".join(thing(name, f"count = var.{name} ? 1 : 0") for name in "abc") + flags(*"abc")
    found, _ = searched(tmp_path, text, plan)
    assert (found.faults, found.missed) == ([], {"main.tf google_thing.b": Missed.REFUSED.format("No.")})


BROKEN = thing("main", "count = var.on ? 1 : 0", "enabled = [var.on]") + flags("on", "other")


def test_a_fault_comes_from_a_real_plan_of_the_least_that_shows_it(tmp_path):
    wrong = fails('Incorrect attribute value type: Inappropriate value for attribute "enabled"', 3)
    found, asked = searched(tmp_path, BROKEN, lambda inputs: wrong if inputs.get("on") else passes())
    [fault] = found.faults
    assert [(one.line, one.inputs) for one in fault.findings] == [(3, {"on": True})]
    assert fault.inputs in asked


def test_an_error_that_only_the_simulation_has_is_no_fault(tmp_path):
    found, _ = searched(tmp_path, BROKEN, lambda inputs: passes(*["main"] * bool(inputs.get("on"))))
    assert (found.faults, found.missed) == ([], {})


def test_the_budget_ends_the_search_and_is_given_as_the_reason(tmp_path, monkeypatch):
    monkeypatch.setattr("tfmatrix.exploration.search.PLANS", 2)
    text = "".join(thing(name, f'count = var.which == "{name}" ? 1 : 0') for name in "abc")
    text += 'variable "which" { default = "" }'
    found, asked = searched(tmp_path, text, lambda inputs: passes(*inputs.values()))
    assert (len(asked), [*found.missed.values()]) == (2, [Missed.BUDGET])


def test_a_larger_module_has_a_larger_budget(tmp_path, monkeypatch):
    monkeypatch.setattr("tfmatrix.exploration.search.PLANS", 2)
    monkeypatch.setattr("tfmatrix.exploration.search.BLOCKS_FOR_A_BUDGET", 2)
    text = "".join(thing(name, f'count = var.which == "{name}" ? 1 : 0') for name in "abc")
    text += 'variable "which" { default = "" }'
    assert searched(tmp_path, text, lambda inputs: passes(*inputs.values()))[0].missed == {}


ARCHITECTURE = """variable "arch" {
  default = "ARM64"
  validation { condition = contains(["ARM64", "x86_64", "RISC"], var.arch) }
}
"""


@pytest.mark.parametrize(("substituted", "shown"), [(False, [{"arch": "x86_64"}]), (True, [])])
def test_an_allowed_value_that_the_provider_refuses_is_a_fault_unless_beta_may_take_it(
    tmp_path, substituted, shown
):
    def plan(inputs):
        if inputs.get("arch") != "x86_64":
            return passes("main", substituted=substituted)
        return fails('expected name to be one of ["ARM64" "X86_64" "RISC"], got x86_64', 2, "name")

    found, asked = searched(tmp_path, thing("main", "name = var.arch") + ARCHITECTURE, plan)
    assert [one.inputs for fault in found.faults for one in fault.findings] == shown
    assert {"arch": "RISC"} in asked


def test_only_texts_that_decide_the_instances_must_be_known_at_plan_time(tmp_path):
    text = thing("a", "for_each = toset(var.members)") + thing("b", "count = var.key == null ? 0 : 1")
    text += thing("c", "for_each = var.named", "name = each.value") + thing("d", "count = var.on ? 1 : 0")
    types = {"members": "list(string)", "key": "string", "named": "map(string)", "on": "bool"}
    text += "".join(f'variable "{name}" {{ type = {kind} }}\n' for name, kind in types.items())
    found, _ = searched(tmp_path, text, lambda _: passes(*"abcd"))
    assert (found.needed_at_plan, found.faults) == (["var.key", "var.members[*]"], [])


def test_a_plan_that_the_machine_lost_keeps_the_result_out_of_the_cache(tmp_path):
    lost = cell(verdict="inconclusive", findings=(finding("inconclusive", None, file=None, line=None),))
    text = thing("main", "count = var.on ? 1 : 0") + flags("on")
    assert not searched(tmp_path, text, lambda inputs: lost if inputs else passes())[0].is_repeatable
