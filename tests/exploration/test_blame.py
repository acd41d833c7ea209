"""Which errors under made-up inputs are the module's, and the least that shows each."""

import pytest

from tests.exploration.helpers import recipes_of, space_of
from tfmatrix.exploration.blame import is_fault
from tfmatrix.exploration.options import Options
from tfmatrix.exploration.shrinking import smallest


def faults(folder, variables, body):
    declared = "".join(f'variable "{name}" {{\n{text}\n}}\n' for name, text in variables.items())
    space = space_of(folder, f'{declared}resource "google_thing" "main" {{\n{body}\n}}\n')
    recipes = recipes_of(space)
    Options(space).try_each([*recipes.edits.values()], lambda: True)
    recipes.pack(sorted(recipes.edits))
    return [
        smallest(space, point.inputs, lambda other, key=key: bool(other.problem(key)))
        for key, point in [(key, space.at(seen.edits)) for key, seen in space.suspicious.items()]
        if (problem := point.problem(key)) and is_fault(space, point, problem)
    ]


def rule(repetition, value, name="rule"):
    return f'dynamic "{name}" {{\nfor_each = {repetition}\ncontent {{ value = {value} }}\n}}\n'


FLAG = "default = false"
MAYBE = "type = object({ a = optional(string) })\ndefault = null"
LIST, MAP = "type = list(string)\ndefault = []", "type = map(string)\ndefault = {}"
SIZE = 'default = "S"\nvalidation {\ncondition = %s\nerror_message = "No."\n}'
FAULTS = {
    "an option that cannot do without another, for which the module has a fallback": (
        {"x": LIST, "keys": MAP},
        rule("var.x", "lookup(var.keys, rule.value, null)"),
        {"x": ["example-x"]},
    ),
    "an attribute that decides nothing, and has the wrong type": (
        {"x": "type = object({ a = optional(number) })\ndefault = {}"},
        "enabled = var.x.a",
        {"x": {"a": 1}},
    ),
    "a value that a validation lists, and a table lacks": (
        {"x": SIZE % 'contains(["S", "M", "L"], var.x)'},
        "name = { S = 1, M = 2 }[var.x]",
        {"x": "L"},
    ),
    "the same, where a pattern lists it": (
        {"x": SIZE % 'can(regex("^(S|M|L)$", var.x))'},
        "name = { S = 1, L = 2 }[var.x]",
        {"x": "M"},
    ),
    "a list where a bool belongs": ({"on": FLAG}, "enabled = var.on ? [true] : null", {"on": True}),
    "an attribute that the type lacks": (
        {"on": FLAG, "x": "type = object({ a = string })\ndefault = { a = 1 }"},
        "count = var.on ? 1 : 0\nname = var.x.b",
        {"on": True},
    ),
    "an optional attribute that is used as if it were required": (
        {"x": MAYBE},
        rule("var.x == null ? [] : [1]", "upper(var.x.a)"),
        {"x": {}},
    ),
    "the same, where another variable chooses the object": (
        {"on": FLAG, "x": MAYBE},
        "count = var.on ? 1 : 0\n" + rule("var.x == null ? [] : [1]", "upper(var.x.a)"),
        {"on": True, "x": {}},
    ),
    "a validation that fails on an optional attribute": (
        {"x": f'{MAYBE}\nvalidation {{\ncondition = var.x == null ? true : upper(var.x.a) == "A"\n}}'},
        "count = var.x == null ? 0 : 1",
        {"x": {}},
    ),
    "a fallback that cannot work": (
        {"on": FLAG, "x": "type = string\ndefault = null"},
        "count = var.on ? 1 : 0\nname = coalesce(var.x, null)",
        {"on": True},
    ),
    "one key is tested, and another read": (
        {"x": "type = any\ndefault = {}"},
        rule('lookup(var.x, "disks", 0) > 0 ? [var.x.disk] : []', "rule.value"),
        {"x": {"disks": 1}},
    ),
    "the same, with names that are nothing alike, beside a block that repeats over the whole": (
        {"x": "type = any\ndefault = {}"},
        rule("[var.x]", "1", "only")
        + rule('lookup(var.x, "ssds", 0) > 0 ? [var.x.scratch] : []', "rule.value"),
        {"x": {"ssds": 1}},
    ),
    "a guard that lets through what it was to keep out": (
        {"x": "type = string\ndefault = null", "on": FLAG},
        "count = var.on ? 1 : 0\n" + rule('var.x != "" ? [1] : []', "var.x"),
        {"on": True},
    ),
    "a file that is read though its optional name is left out": (
        {"x": MAYBE},
        'name = can(var.x.a) ? yamldecode(file(var.x.a)) : "none"',
        {"x": {}},
    ),
    "a branch for null that cannot work": (
        {"x": 'type = string\ndefault = "a"', "y": "type = object({ a = string })\ndefault = { a = 1 }"},
        "name = var.x == null ? var.y.b : var.x",
        {"x": None},
    ),
    "two blocks where one may be": (
        {"on": FLAG},
        rule("var.on ? [1, 2] : []", "1", "only"),
        {"on": True},
    ),
}
INNOCENT = {
    "an entry that the caller must match with another input": (
        {"x": "type = map(object({ kind = string }))\ndefault = {}", "ids": MAP},
        rule(
            '[for k, v in var.x : try({ b = split("|", var.ids[k])[9] }, { b = null }) if v.kind == "view"]',
            '"id-${rule.value.b}"',
        ),
    ),
    "an option that needs another, as its description says": (
        {"x": LIST, "keys": f'{MAP}\ndescription = "Required with x."'},
        rule("var.x", "lookup(var.keys, rule.value, null)"),
    ),
    "a fallback for a key of the option itself": (
        {"x": "type = list(map(string))\ndefault = []"},
        rule("var.x", 'lookup(rule.value, "key", null)'),
    ),
    "what a validation writes in the place of null": (
        {"x": SIZE % 'contains(["S", "-"], coalesce(var.x, "-"))'},
        "name = { S = 1 }[var.x]",
    ),
    "a value that a validation refuses": (
        {"x": SIZE % '!contains(["L"], var.x)'},
        "name = { S = 1 }[var.x]",
    ),
    "an allowed value that the caller's own table must have": (
        {"x": SIZE % 'contains(["S", "L"], var.x)', "sizes": 'type = map(string)\ndefault = { S = "1" }'},
        "name = var.sizes[var.x]",
    ),
    "a text that is no number": (
        {"x": "type = string\ndefault = null"},
        'count = var.x == null ? 0 : 1\nname = parseint(split("/", var.x)[7], 10)',
    ),
    "what a validation forbids": (
        {"on": f'{FLAG}\nvalidation {{\ncondition = !var.on\nerror_message = "No."\n}}'},
        "enabled = var.on ? [true] : null",
    ),
    "what a precondition forbids": (
        {"on": FLAG},
        'enabled = var.on\nlifecycle {\nprecondition {\ncondition = !var.on\nerror_message = "No."\n}\n}',
    ),
    "what the provider asks for, and the caller can give": (
        {"x": MAYBE},
        rule("var.x == null ? [] : [1]", "var.x.a"),
    ),
    "an optional attribute that a flag calls for": (
        {"x": "type = object({ on = optional(bool, false), a = optional(string) })\ndefault = {}"},
        rule("var.x.on ? [1] : []", "upper(var.x.a)"),
    ),
    "a key that every element needs, behind a filter": (
        {"x": "type = list(any)\ndefault = []"},
        rule('[for p in var.x : p.zone if lookup(p, "size", 0) > 0]', "rule.value"),
    ),
    "what the provider asks for, inside a guard that repeats the outer one": (
        {"x": "type = string\ndefault = null", "on": FLAG},
        "count = var.on ? 1 : 0\n" + rule("var.on ? [1] : []", "var.x"),
    ),
    "a key that a flag calls for": (
        {"x": "type = any\ndefault = {}"},
        rule('lookup(var.x, "on", false) ? [var.x.disk] : []', "rule.value"),
    ),
    "a key that goes with another": (
        {"x": "type = any\ndefault = {}"},
        rule('lookup(var.x, "disks", 0) > 0 ? [var.x.disks] : []', '"${var.x.kind}-${rule.value}"'),
    ),
    "a key that goes with another, and is used behind the error": (
        {"x": "type = any\ndefault = {}"},
        rule('lookup(var.x, "disks", 0) > 0 ? [var.x.disk] : []', '"${var.x.disks}-${rule.value}"'),
    ),
    "a null that another expression tests for": (
        {"x": 'type = string\ndefault = "a"'},
        'name = var.x == null ? "none" : var.x\nvalue = var.x == "" ? "none" : upper(var.x)',
    ),
    "a branch for null that needs another variable": (
        {"x": 'type = string\ndefault = "a"', "y": "type = string\ndefault = null"},
        "name = var.x == null ? upper(var.y) : var.x",
    ),
    "the content of a document": (
        {"x": "type = string\ndefault = null"},
        rule("var.x == null ? [] : [1]", 'upper(lookup(jsondecode(var.x), "key", null))'),
    ),
}


@pytest.mark.parametrize(("variables", "body", "inputs"), FAULTS.values(), ids=FAULTS)
def test_a_fault(tmp_path, variables, body, inputs):
    assert faults(tmp_path, variables | {"unrelated": FLAG}, body) == [inputs]


@pytest.mark.parametrize(("variables", "body"), INNOCENT.values(), ids=INNOCENT)
def test_no_fault(tmp_path, variables, body):
    assert faults(tmp_path, variables, body) == []
