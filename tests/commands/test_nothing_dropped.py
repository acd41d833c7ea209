"""Whatever was named and not used, or changed to get an answer, is said."""

import pytest

from tests.commands.helpers import TOPIC, requiring
from tests.e2e.helpers import write_files
from tfmatrix.support.text import one_line

MAIN = 'variable "location" { default = "EU" }\n' + TOPIC
CHECK = ("check", "--terraform", "1.9.8", "--google", "6.49.0")


def matrix(*fixtures):
    return f"terraform: 1.9.8\nproviders: {{google: 6.49.0}}\nfixtures: [{', '.join(fixtures)}]"


@pytest.mark.parametrize(
    ("keys", "files", "name", "code"),
    [
        ("vars: {locaton: US}", {}, "Did you mean `location`?", 3),
        ("variants: {v: {vars: {other: US}}}", {}, "var.other", 3),
        ("upgrade_from: {vars: {locaton: US}}", {}, "upgrade_from.vars.locaton", 3),
        ("var_files: x.tfvars", {"x.tfvars": 'Locaton = "US"'}, "x.tfvars:1", 3),
        ("var_files: x.tfvars", {"x.tfvars": 'shared = "US"'}, "var.shared", 0),
        ("", {"a/terraform.tfvars": 'locaton = "US"'}, "var.locaton", 0),
        ("vars: {used: 1, unsed: 1}", {"a/x.tf.j2": "# {{ vars.used }}"}, "var.unsed", 3),
        ("vars: {used: 1}", {"a/x.tf.j2": "# {{ vars.used }}"}, "Everything is as expected", 0),
        ("vars: {gone: 1}, upgrade_from: {path: b}", {"b/main.tf": 'variable "gone" {}'}, "var.gone", 0),
        ("", {"a/more.tofu": ""}, "more.tofu", 0),
        ("", {"a/terragrunt.stack.hcl": ""}, "a/terragrunt.stack.hcl", 0),
        ("providers: {random: 3.5.0}", {}, "providers.random", 0),
    ],
)
def test_an_input_that_nothing_takes(command, tmp_path, keys, files, name, code):
    write_files(tmp_path, {"a/main.tf": MAIN, "matrix.yaml": matrix(f"{{path: a, {keys}}}")} | files)
    planned = command(tmp_path, "run")
    assert planned.code == code and name in planned.said


def test_a_variable_that_another_fixture_takes_is_only_listed(command, tmp_path):
    files = {
        "a/main.tf": MAIN,
        "b/main.tf": TOPIC,
        "matrix.yaml": matrix("{path: '?', vars: {location: US}}"),
    }
    planned = command(write_files(tmp_path, files), "run", "--only", "b")
    assert planned.code == 0 and "b: var.location" in planned.said


def test_options_that_match_nothing(command, tmp_path):
    write_files(tmp_path, {"main.tf": "", "m/x": ""})
    planned = command(tmp_path, *CHECK, "--module", "acme/net/google=m")
    assert [entry["what"] for entry in planned.results["untested"]] == ["--google", "--module"]


def test_inputs_in_the_environment_are_listed_without_their_values(command, tmp_path, monkeypatch):
    given = {"TF_CLI_ARGS_plan": "-var=a=Zq7X", "TF_VAR_location": "Zq7X", "TF_WORKSPACE": "Zq7X"}
    for name, value in (given | {"TF_CLI_ARGS": "-no-color"}).items():
        monkeypatch.setenv(name, value)
    planned = command(write_files(tmp_path, {"main.tf": MAIN}), *CHECK)
    assert [entry["what"] for entry in planned.results["untested"]] == [*given]
    assert "TF_VAR_location" in planned.said and "Zq7X" not in f"{planned.said}{planned.results}"


def test_a_second_fixture_file_is_listed(command, tmp_path):
    planned = command(
        write_files(tmp_path, {"main.tf": TOPIC, "fixture.yaml": "", "fixture.yml": ""}), *CHECK
    )
    assert [entry["what"] for entry in planned.results["untested"]] == ["fixture.yml"]


def test_a_folder_named_like_a_file_makes_no_module_of_its_parent(command, tmp_path):
    planned = command(write_files(tmp_path, {"site.tf/main.tf": TOPIC}), *CHECK)
    assert planned.verdicts == {"site.tf": "ok"}


def test_what_the_search_passes_over_is_in_every_report(command, tmp_path):
    passed = [
        ".github/tf",
        "env/prod.tfvars",
        "live/terragrunt.stack.hcl",
        "old.TF",
        "test/a",
        "x.tftest.hcl",
        "x\\y",
    ]
    files = [name if "." in name[1:] else f"{name}/main.tf" for name in passed]
    files += ["main.tf", "dev.tfvars", "terraform.tfvars", ".terraform/modules/m/main.tf", "../far/main.tf"]
    top = write_files(tmp_path / "top", dict.fromkeys(files, ""))
    (top / "zlink").symlink_to("../far")
    planned = command(top, "check", "--terraform", "1.9.8")
    assert [entry["what"] for entry in planned.results["untested"]] == [*passed, "zlink"]
    assert planned.code == 0 and "Everything that ran" in planned.said and ".github/tf" in planned.said
    command(top, "check", "--out", "out")
    assert all(
        "live/terragrunt.stack.hcl" in (top / "out" / name).read_text().replace("<wbr>", "")
        for name in ("compatibility.md", "index.html")
    )


def test_each_lifted_constraint_is_named(command, tmp_path):
    core = 'terraform { required_version = "< 1" }\nmodule "m" { source = "../m" }'
    write_files(tmp_path, {"a/main.tf": core, "m/main.tf": requiring("< 6") + TOPIC})
    said = command(tmp_path, "upgrade", "a", "--from-google", "5.0.0", "--terraform", "1.9.8").said
    assert 'm/main.tf:3: google "< 6"; ran on 6.49.0' in said and 'a/main.tf:1: terraform "< 1"' in said
    assert "only with constraints lifted" in said.splitlines()[-2]


@pytest.mark.parametrize("name", ["google", "random"])
@pytest.mark.parametrize("options", [[], ["--google", "6.49.0"]])
def test_constraints_that_exclude_each_other_are_the_configuration_s_fault(command, tmp_path, name, options):
    files = {
        "main.tf": requiring(">= 6", name) + 'module "m" { source = "./m" }',
        "m/v.tf": requiring("~> 5.0", name),
    }
    planned = command(write_files(tmp_path / "top", files), "check", "--only", "top", *options)
    assert (planned.code, planned.verdicts) == (1, {"top": "invalid"})
    assert f'No version of {name} can meet ">= 6" (main.tf:3) and "~> 5.0" (m/v.tf:3)' in planned.said


@pytest.mark.parametrize("arguments", [CHECK, ["check"], ["run"]])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terraform.tfvars", None),
        ("other.tf", None),
        ("terraform.tfvars", b"\0"),
        ("x.tf.j2", "{% if %}"),
        ("r\udce9seau.tf", ""),
        ("fixture.yaml", "vars: password=Zq7X"),
        ("fixture.yaml", "vars: ["),
        ("fixture.yaml", "var_files: gone.tfvars"),
        ("fixture.yaml", "expect: {variant: gone, verdict: ok}"),
        ("calls.tf", 'module "m" { source = "./" }'),
        ("calls.tf", 'module "m" { source = "../../.." }'),
    ],
)
def test_a_bad_folder_costs_only_its_own_cells(command, tmp_path, arguments, name, content):
    write_files(tmp_path, {"bad/main.tf": TOPIC, "good/main.tf": TOPIC, "matrix.yaml": matrix("'*'")})
    if content is None:
        (tmp_path / "bad" / name).symlink_to("gone")
    else:
        write_files(tmp_path / "bad", {name: content})
    planned = command(tmp_path, *arguments)
    assert (planned.code, planned.verdicts) == (3, {"bad": "inconclusive", "good": "ok"})
    assert one_line(name) in planned.said and "Zq7X" not in planned.said
    assert str(tmp_path) not in str(planned.results["cells"])
    assert command(tmp_path, *arguments, "--only", "bad").code == 2
