"""Units, read by the real Terragrunt. They need no provider, which keeps these quick."""

import re
from pathlib import Path

import pytest

from tests.e2e.helpers import TERRAFORM, run_project, tfmatrix, write_files
from tests.prepare.helpers import commit, git

pytestmark = pytest.mark.binaries

CASES = Path(__file__).with_name("terragrunt_changes.txt").read_text("utf-8")
_, *PARTS = re.split(r"(?m)^=== (\S+) (\d)\n", CASES)
CODES = dict(zip(PARTS[::3], map(int, PARTS[1::3]), strict=True))
OPTIONS = ["--terraform", TERRAFORM, "--runner", "local"]
NAMED = """
    variable "names" { type = list(string) }
    resource "terraform_data" "this" { for_each = toset(var.names) }
    output "first" { value = var.names[0] }
"""


def files_of(side):
    for name, case in zip(PARTS[::3], PARTS[2::3], strict=True):
        _, *parts = re.split(r"(?m)^--- (\S+)\n", case)
        for file, text in zip(parts[::2], parts[1::2], strict=True):
            text = re.sub(r"(?s)«(.*?)¦(.*?)»", rf"\{side}", text)
            text = re.sub(r"USES\((.*)\)", r'terraform { source = "\1" }', text)
            text = re.sub(r"THING\((.*)\)", r'resource "terraform_data" "x" { triggers_replace = \1 }', text)
            if text.strip():
                yield f"{name}/{file}", text


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    before, after = (dict(files_of(side)) for side in (1, 2))
    top = write_files(commit(tmp_path_factory.mktemp("changes"), before), after)
    for path in before.keys() - after.keys():
        (top / path).unlink()
    return tfmatrix(top, "review", "--base", "v1", *OPTIONS, "--out", tmp_path_factory.mktemp("out")).results


def edits_in(results, name):
    return [edit for edit in results["review"]["edits"] if edit["file"].startswith(f"{name}/")]


@pytest.mark.parametrize(("name", "code"), CODES.items())
def test_a_change_earns_its_exit_code(reviewed, name, code):
    cells = [cell for cell in reviewed["cells"] if cell["fixture"].startswith(f"{name}/")]
    kinds = {finding["kind"] for cell in cells for finding in cell["findings"]} - {"update", "inconclusive"}
    edits = edits_in(reviewed, name)
    is_open = any(edit["status"] == "unanswered" for edit in edits)
    assert (1 if kinds else 3 if is_open else 0) == code, (kinds, edits)
    assert edits and kinds <= {"replace"} and all(cell["stages"] for cell in cells)


@pytest.mark.parametrize(
    ("name", "file", "line", "reason"),
    [
        ("input-in-a-yaml-file", "live/env.yaml", 1, "differs"),
        ("key-that-nothing-takes", "live/env.yaml", 1, "renders_alike"),
        ("branch-behind-the-environment", "env.hcl", 3, "unit_guess"),
        ("script-of-a-command", "scripts/name.sh", 1, "unit_guess"),
        ("hook", "app/terragrunt.hcl", 4, "unit_setting"),
        ("state-prefix", "app/terragrunt.hcl", 3, "backend"),
        ("generated-code", "app/terragrunt.hcl", 5, "differs"),
        ("file-beside-the-unit", "app/settings.txt", 1, "differs"),
    ],
)
def test_an_edit_is_listed_once_where_it_is_written(reviewed, name, file, line, reason):
    found = [(edit["file"], edit["line"], edit["reason"]) for edit in edits_in(reviewed, name)]
    assert found == [(f"{name}/{file}", line, reason)]


@pytest.fixture(scope="module")
def matrix_run(tmp_path_factory):
    top = tmp_path_factory.mktemp("units")
    include = 'include "root" { path = find_in_parent_folders("root.hcl") }\n'
    reader = 'dependency "a" { config_path = "../%s" }\ninputs = { names = [dependency.a.outputs.first] }\n'
    files = {
        "matrix.yaml": {"terraform": [TERRAFORM], "fixtures": ["live/*"]},
        "modules/named/main.tf": NAMED,
        "live/root.hcl": f"""
            locals {{ said = run_cmd("touch", "{top}/trace") }}
            terraform {{
              source = "${{get_repo_root()}}/modules//named"
              after_hook "a" {{
                commands = ["terragrunt-read-config"]
                execute  = ["touch", "{top}/trace"]
              }}
            }}
        """,
        "live/first é/terragrunt.hcl": ("\ufeff" + include + 'inputs = { names = ["a"] }\r\n').encode(),
        "live/reader/terragrunt.hcl": include + 'dependencies { paths = ["../old"] }\n' + reader % "first é",
        "live/old/.terragrunt-version": "v0.67.16\n",
        "live/old/terragrunt.hcl": include + "skip = false\n" + reader % "reader",
        "live/reader/.tool-versions": "terraform 1.5.7\nterragrunt 0.79.3\n",
        "live/ahead/terragrunt.hcl": include + 'terragrunt_version_constraint = ">= 99"\n',
        "live/misspelt/terragrunt.hcl": "locals { a = 1 }\ninputs = {\n  names = local.b\n}\n",
        "live/circle/terragrunt.hcl": include + reader % "round",
        "live/round/terragrunt.hcl": include + reader % "circle",
    }
    return run_project(commit(top, files), {})


def test_outputs_reach_their_readers_on_each_pinned_release(matrix_run):
    for name in ("first é", "reader", "old"):
        cell = matrix_run.cell(name)
        assert (cell["verdict"], cell["resources"]) == ("ok", ['terraform_data.this["a"]'])


def test_a_unit_that_does_not_render_says_where_and_why(matrix_run):
    error = matrix_run.cell("misspelt")["error"]
    assert error.startswith("live/misspelt/terragrunt.hcl:3: ") and 'attribute named "b"' in error
    ahead = matrix_run.cell("ahead")
    assert ahead["verdict"] == "unavailable" and ">= 99 (live/ahead/terragrunt.hcl)" in ahead["incomplete"][0]


def test_units_that_wait_for_each_other_get_made_up_outputs(matrix_run):
    notes = [note for name in ("circle", "round") for note in matrix_run.cell(name)["notes"]]
    assert any(note.startswith("Only a real run knows the outputs of live/") for note in notes)


def test_nothing_runs_on_the_host(matrix_run):
    top = matrix_run.out.parent
    assert not [*top.glob("trace"), *top.rglob(".terragrunt-cache")]


def test_an_upgrade_of_a_unit_reads_its_pinned_source_from_the_clone(tmp_path):
    unit = (
        'terraform { source = "git::https://git.invalid/acme/all.git//m?ref=%s" }\ninputs = { names = ["a"] }'
    )
    commit(tmp_path, {"m/main.tf": NAMED}, "one")
    commit(
        tmp_path, {"m/main.tf": NAMED.replace('"this"', '"that"'), "app/terragrunt.hcl": unit % "one"}, "two"
    )
    git(tmp_path, "remote", "add", "origin", "https://git.invalid/acme/all.git")
    write_files(tmp_path, {"app/terragrunt.hcl": unit % "two"})
    outcome = tfmatrix(tmp_path, "upgrade", "app", "--from-ref", "two", *OPTIONS, "--out", "out")
    [cell] = outcome.cells.values()
    destroyed = [(f["address"], f["file"]) for f in cell["findings"] if f["kind"] == "destroy"]
    assert destroyed == [('terraform_data.this["a"]', "git::https://git.invalid/acme/all.git//m/main.tf")]


def test_a_random_output_drawn_anew_for_a_second_ref_is_no_replacement(tmp_path):
    reader = 'variable "id" {}\nresource "terraform_data" "y" { triggers_replace = var.id }\n'
    files = {
        "a/main.tf": 'resource "terraform_data" "x" {}\noutput "id" { value = terraform_data.x.id }\n',
        "a/terragrunt.hcl": "",
        "b/main.tf": reader,
        "b/terragrunt.hcl": 'dependency "a" { config_path = "../a" }\ninputs = dependency.a.outputs\n',
    }
    commit(tmp_path, files, "one")
    commit(tmp_path, {"a/main.tf": files["a/main.tf"] + 'resource "terraform_data" "z" {}\n'}, "two")
    variants = {ref: {"upgrade_from": {"ref": ref}} for ref in ("one", "two")}
    matrix = {"terraform": [TERRAFORM], "fixtures": [{"path": "b", "variants": variants}]}
    outcome = run_project(tmp_path, {"matrix.yaml": matrix, "b/main.tf": reader + "locals { a = 1 }\n"})
    assert [cell["verdict"] for cell in outcome.cells.values()] == ["ok", "inconclusive"]
