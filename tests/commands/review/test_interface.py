"""Which changes to a module break its callers."""

import pytest

from tests.commands.helpers import TOPIC, lock, requiring
from tests.e2e.helpers import write_files
from tests.prepare.helpers import commit


def variable(*lines):
    return 'variable "a" {\n' + "\n".join(lines) + "\n}\n"


def typed(kind):
    return variable(f"type = {kind}")


def validated(condition):
    rule = f'validation {{\ncondition = {condition}\nerror_message = "No."\n}}'
    return variable("type = string", rule)


def core(constraint):
    return f'terraform {{ required_version = "{constraint}" }}\n'


ONE, TWO = validated('contains(["x"], var.a)'), validated('contains(["x", "y"], var.a)')
CHANGES = [
    (variable(), "", {"var.a"}),
    ("", variable(), {"var.a"}),
    ("", variable("default = 1"), set()),
    (variable("default = null"), variable(), {"var.a"}),
    (variable(), variable("default = 1"), set()),
    (variable("default = 1"), variable("default = 2"), set()),
    (typed("any"), typed("string"), {"var.a"}),
    (typed("number"), typed("string"), set()),
    (typed("list(string)"), typed("set(string)"), set()),
    (typed("object({ x = string })"), typed("object({ x = string, y = bool })"), {"var.a"}),
    (typed("object({ x = string })"), typed("object({ x = string, y = optional(bool) })"), set()),
    (typed("string"), ONE, {"var.a"}),
    (TWO, ONE, {"var.a"}),
    (ONE, TWO, set()),
    ('output "b" { value = 1 }', "", {"output.b"}),
    ("", 'output "b" { value = 1 }', set()),
    (core(">= 0.13"), core(">= 1.3"), {"terraform"}),
    (requiring(">= 4.2"), requiring(">= 5.0"), {"google"}),
    (requiring(">= 4.2, < 6"), requiring(">= 4.2, < 7"), set()),
]


@pytest.mark.parametrize(("before", "after", "breaking"), CHANGES)
def test_breaking_changes_fail_the_review(command, tmp_path, before, after, breaking):
    top = write_files(commit(tmp_path, {"main.tf": TOPIC + before}), {"main.tf": TOPIC + after})
    planned = command(top, "review", "--base", "v1", "--no-explore")
    assert {change["name"] for change in planned.results["interface"] if change["breaking"]} == breaking
    assert planned.code == bool(breaking)


def test_every_narrowing_is_stored(command, tmp_path):
    before, after = (
        typed(f"object({{ {', '.join(f'k{n} = bool' for n in range(size))} }})") for size in (1, 16)
    )
    top = write_files(commit(tmp_path, {"main.tf": before}), {"main.tf": after})
    stored = [change["change"] for change in command(top, "review", "--base", "v1").results["interface"]]
    assert stored == [f"is narrowed: `k{n}` is now required" for n in range(1, 16)]


def test_only_a_module_has_callers_and_only_a_tag_starts_a_release(command, tmp_path):
    sides = (
        {"modules/a/main.tf": text, "app/main.tf": 'terraform {\n backend "gcs" {}\n}\n' + text}
        for text in (variable("default = 1"), 'output "b" { value = 1 }')
    )
    top = write_files(commit(tmp_path, next(sides)), next(sides))
    said = {
        (folder, base): command(top, "review", folder, "--base", base).said
        for folder, base in [("app", "v1"), ("modules", "v1"), ("modules", "HEAD")]
    }
    assert [("callers" in text, "a major version" in text) for text in said.values()] == [
        (False, False),
        (True, True),
        (True, False),
    ]


@pytest.mark.parametrize(("base", "breaking"), [("HEAD", False), ("v1", True)])
def test_a_module_that_is_deployed_here_breaks_other_callers_only_in_a_release(
    command, tmp_path, base, breaking
):
    caller = 'terraform {\n  backend "gcs" {}\n}\nmodule "a" {\n  source = "../modules/a"\n  %s\n}\n'
    before = {"modules/a/main.tf": TOPIC, "live/main.tf": caller % ""}
    after = {"modules/a/main.tf": TOPIC + 'variable "team" {}', "live/main.tf": caller % 'team = "data"'}
    done = command(write_files(commit(tmp_path, before), after), "review", "--base", base)
    assert [(one["name"], one["breaking"]) for one in done.results["interface"]] == [("var.team", breaking)]


def test_a_bump_to_a_release_that_no_source_has_runs_no_other(command, tmp_path):
    top = commit(tmp_path, {"main.tf": TOPIC + requiring(">= 5.0")})
    done = command(
        write_files(top, {"main.tf": TOPIC + requiring(">= 5.0, != 5.0.0, < 5.0.1")}),
        "review",
        "--base",
        "v1",
    )
    [edit] = done.results["review"]["edits"]
    assert (done.code, done.jobs) == (3, [])
    assert "No source has a release of google" in edit["why"]


def test_a_lock_file_that_was_stale_before_costs_no_answer(command, tmp_path):
    files = {"main.tf": TOPIC + requiring(">= 6.0"), ".terraform.lock.hcl": lock(google="5.42.0")}
    top = write_files(commit(tmp_path, files), {"outputs.tf": 'output "a" { value = 1 }'})
    done = command(top, "review", "--base", "v1")
    assert [f["in_base"] for f in done.results["cells"][0]["findings"]] == [True]
    assert done.code == 0
