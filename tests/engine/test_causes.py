"""A change, as a plan would report it, and the cause that is found for it in the two configurations."""

from dataclasses import replace

import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM, Registry
from tfmatrix.engine.causes import with_causes
from tfmatrix.engine.planning import Planner
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.results import AttributeChange, Finding, Move, Stage, Verdict
from tfmatrix.prepare.builder import Builder
from tfmatrix.terraform.plan import UNKNOWN

BUCKET = "google_storage_bucket.b"


class NoCatalog:
    def listing(self, name, core=None):
        raise AssertionError(name)


def change(address=BUCKET, path="location", kind="replace", after='"new"', **fields):
    changes = (AttributeChange(path, '"old"', after),) if path else ()
    return Finding(Verdict(kind), Stage.UPGRADE, path, address, None, None, "", changes=changes, **fields)


@pytest.fixture
def traced(tmp_path):
    def trace(files, edits, *findings, start=GOOGLE.version):
        """Each edit replaces a text in whichever file has it."""
        files = {"main.tf": files} if isinstance(files, str) else files
        edited = dict(files)
        for old, new in edits.items():
            assert any(old in text for text in edited.values()), old
            edited = {name: text.replace(old, new) for name, text in edited.items()}
        before, after = (write_files(tmp_path / n, f) for n, f in (("old", files), ("new", edited)))
        baseline = Baseline(Configuration(str(before)), TERRAFORM, {"google": start})
        cell = Cell("f", "v", TERRAFORM, GOOGLE, Configuration(str(after)), baseline)
        builder = Builder(Registry())
        job = Planner(builder, NoCatalog(), ga_for_beta=False).plan(cell)
        result = replace(job.header, findings=findings or (change(),))
        return with_causes(result, cell, job, builder).findings

    return trace


def told(finding):
    return finding.cause and (
        finding.cause.kind,
        finding.cause.summary,
        finding.cause.file,
        finding.cause.line,
    )


def bucket(body, above=""):
    return f'{above}\nresource "google_storage_bucket" "b" {{\n{body}\n}}\n'.lstrip()


DEFAULT = 'variable "where" { default = "EU" }'
FLIPPED = ("default", 'the default of var.where changed from "EU" to "US"', "main.tf", 1)


@pytest.mark.parametrize(
    "expression",
    [
        "var.where",
        "upper(var.where)",
        "local.all.place",
        'var.where == "EU" ? "a" : "b"',
        '"${var.where}-${google_x.y.id}"',
    ],
)
def test_a_default_is_found_behind_any_expression(traced, expression):
    above = (
        DEFAULT + '\nlocals { all = merge({ place = var.where }, { size = 1 }) }\nresource "google_x" "y" {}'
    )
    [found] = traced(
        bucket(f"location = {expression}", above),
        {'default = "EU"': 'default = "US"', "size = 1": "size = 2"},
    )
    assert told(found) == FLIPPED


def test_an_edit_that_changes_nothing_is_not_blamed(traced):
    [found] = traced(
        bucket("location = var.where", DEFAULT), {"EU": "US", "= var.where": "= upper(var.where)"}
    )
    assert told(found) == FLIPPED


def test_a_default_that_the_caller_sets_is_not_blamed(traced):
    files = {
        "main.tf": 'module "m" {\n source = "./m"\n where = "ASIA"\n}',
        "m/main.tf": bucket("location = var.where", DEFAULT),
    }
    [found] = traced(files, {"EU": "US", "ASIA": "NAM4"}, change(f"module.m.{BUCKET}"))
    assert told(found) == ("expression", 'module.m.where changed from "ASIA" to "NAM4"', "main.tf", 3)


def test_an_argument_that_is_no_longer_passed(traced):
    files = {
        "main.tf": 'module "m" {\n source = "./m"\n where = "ASIA"\n}',
        "m/main.tf": bucket("location = var.where", DEFAULT),
    }
    [found] = traced(files, {'where = "ASIA"': ""}, change(f"module.m.{BUCKET}"))
    assert told(found) == ("expression", "module.m.where was removed", "main.tf", 1)


def test_every_call_of_a_module_has_the_same_cause(traced):
    files = {
        "main.tf": 'module "m" {\n source = "./m"\n for_each = toset(["a", "b"])\n}\n'
        'module "n" { source = "./m" }',
        "m/main.tf": bucket("location = var.where", DEFAULT),
    }
    calls = ['module.m["a"]', 'module.m["b"]', "module.n"]
    found = traced(files, {"EU": "US"}, *(change(f"{call}.{BUCKET}") for call in calls))
    assert set(map(told, found)) == {(*FLIPPED[:2], "m/main.tf", 1)}


def test_the_default_of_an_optional_attribute(traced):
    above = """variable "all" {
      type = map(object({
        size  = optional(number, 1)
        where = optional(string, "EU")
      }))
      default = { a = {} }
    }"""
    [found] = traced(
        bucket("for_each = var.all\nlocation = each.value.where", above),
        {"EU": "US"},
        change(f'{BUCKET}["a"]'),
    )
    assert told(found) == ("default", 'the default of var.all.where changed from "EU" to "US"', "main.tf", 4)


def test_a_variable_file(traced):
    files = {"main.tf": bucket("location = var.where", DEFAULT), "terraform.tfvars": '\n\nwhere = "ASIA"'}
    [found] = traced(files, {"ASIA": "NAM4", "EU": "US"})
    assert told(found) == ("input", 'var.where changed from "ASIA" to "NAM4"', "terraform.tfvars", 2)


def test_a_data_file(traced):
    files = {
        "main.tf": bucket('location = yamldecode(file("${path.module}/a.yaml")).where'),
        "a.yaml": "where: EU",
    }
    assert told(traced(files, {"EU": "US"})[0]) == ("input", "a.yaml changed", "a.yaml", None)


def test_a_default_that_turns_a_nested_block_on(traced):
    body = 'dynamic "website" {\n for_each = var.on ? [1] : []\n content { page = "index" }\n}'
    [found] = traced(
        bucket(body, 'variable "on" { default = false }'), {"false": "true"}, change(path="website.0.page")
    )
    assert told(found) == ("default", "the default of var.on changed from false to true", "main.tf", 1)


def test_the_edit_beside_an_attribute_is_not_its_cause(traced):
    text = bucket('settings {\n tier = "small"\n mode = "a"\n}')
    paths = ("settings.0.tier", "settings.0.edition")
    tier, edition = traced(text, {"small": "large"}, *(change(path=p) for p in paths), start="4.84.0")
    assert told(tier) == (
        "expression",
        f'{BUCKET}.settings.tier changed from "small" to "large"',
        "main.tf",
        3,
    )
    assert told(edition) == ("provider", "google moves from 4.84.0 to 5.42.0", None, None)


def test_labels_that_the_provider_derives_are_not_its_release(traced):
    text = bucket('name = "a"', 'provider "google" {\n default_labels = { team = "a" }\n}')
    [found] = traced(text, {'team = "a"': 'team = "b"'}, change(path="effective_labels"), start="5.0.0")
    assert told(found) == ("expression", "provider.google.default_labels was edited", "main.tf", 2)


def test_a_replaced_parent(traced):
    text = bucket(
        "parent = local.net", 'resource "google_net" "n" { name = "a" }\nlocals { net = google_net.n.id }'
    )
    parent, child = traced(
        text, {'"a"': '"b"'}, change("google_net.n", "name"), change(path="parent", after=UNKNOWN)
    )
    assert told(parent) == ("expression", 'google_net.n.name changed from "a" to "b"', "main.tf", 1)
    assert told(child) == ("resource", "google_net.n is replaced", "main.tf", 1)


def test_a_trigger(traced):
    text = bucket(
        "lifecycle { replace_triggered_by = [google_net.n] }", 'resource "google_net" "n" { name = "a" }'
    )
    triggered = change(path=None, action_reason="replace_by_triggers")
    assert told(traced(text, {'"a"': '"b"'}, change("google_net.n", "name"), triggered)[1])[0] == "resource"


def test_an_instance_that_a_default_turns_off(traced):
    text = bucket("count = var.on ? 1 : 0", 'variable "on" { default = true }')
    [found] = traced(text, {"true": "false"}, change(f"{BUCKET}[0]", None, "destroy"))
    assert told(found) == ("default", "the default of var.on changed from true to false", "main.tf", 1)


def test_a_renamed_block_and_where_its_move_belongs(traced):
    files = {"main.tf": 'module "m" { source = "./m" }', "m/main.tf": bucket('for_each = toset(["x"])')}
    old, new = f'module.m.{BUCKET}["x"]', 'module.m.google_storage_bucket.logs["x"]'
    gone, made = traced(
        files,
        {'"b"': '"logs"'},
        change(old, None, "destroy", moved=Move(old, new)),
        change(new, None, "update", added=True),
    )
    assert told(gone) == ("removed", f"module.m.{BUCKET} was removed", "../old/m/main.tf", 1)
    assert told(made)[0] == "added"
    assert gone.moved == Move(BUCKET, "google_storage_bucket.logs", "m/main.tf")


def test_a_move_between_keys_stays_with_the_caller_who_chose_them(traced):
    files = {"main.tf": 'module "m" { source = "./m" }', "m/main.tf": bucket("count = 1")}
    move = Move(f"module.m.{BUCKET}[0]", f'module.m.{BUCKET}["x"]')
    [gone] = traced(
        files, {"count = 1": 'for_each = toset(["x"])'}, change(move.source, None, "destroy", moved=move)
    )
    assert gone.moved == replace(move, file="main.tf")


@pytest.mark.parametrize(
    ("above", "keys", "is_advised"),
    [
        ('variable "name" { default = "x" }', "toset([var.name])", False),
        ('variable "name" {}', "toset([var.name])", False),
        ('variable "on" { default = true }', "var.on ? { x = 1 } : {}", True),
        ('locals { keys = ["x"] }', "toset(local.keys)", True),
        ('terraform {\n backend "gcs" {}\n}\nvariable "name" { default = "x" }', "toset([var.name])", True),
        ('terraform {\n backend "gcs" {}\n}', "toset([terraform.workspace])", False),
        ('data "google_project" "p" {}', "toset([data.google_project.p.name])", False),
    ],
)
def test_a_move_is_advised_only_to_a_key_that_is_real(traced, above, keys, is_advised):
    move = Move(BUCKET, f'{BUCKET}["{"default" if "workspace" in keys else "x"}"]')
    edit = {"# once": f"for_each = {keys}"}
    [gone] = traced(bucket("# once", above), edit, change(BUCKET, None, "destroy", moved=move))
    assert (bool(gone.moved), gone.key_varies) == (is_advised, not is_advised)


@pytest.mark.parametrize(("flag", "after"), [("sensitive = true", '"x"'), ("", "(sensitive)")])
def test_a_secret_default_is_not_shown(traced, flag, after):
    text = bucket("location = var.where", f'variable "where" {{\n default = "hunter2"\n {flag}\n}}')
    [found] = traced(text, {"hunter2": "swordfish"}, change(after=after))
    assert told(found) == ("default", "the default of var.where changed", "main.tf", 2)
    assert (found.cause.before, found.cause.after) == ("", "")


def test_nothing_is_guessed_between_two_unrelated_edits(traced):
    [found] = traced(bucket('name = "a"\nsize = 1'), {'"a"': '"b"', "= 1": "= 2"}, change(path="fingerprint"))
    assert found.cause is None
