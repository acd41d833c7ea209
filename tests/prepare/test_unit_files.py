"""What a Terragrunt unit is seen to read, without running anything."""

import pytest

from tests.e2e.helpers import write_files
from tfmatrix.config.packages import Folder
from tfmatrix.prepare.terragrunt.basis import of_setting
from tfmatrix.prepare.terragrunt.files import UnitFiles, listed
from tfmatrix.prepare.terragrunt.unit import as_module_call

AROUND = {
    "root.hcl": 'locals { secret = run_cmd("a") }\ninputs = { key = local.secret, size = get_env("SIZE") }',
    "common/app.hcl": 'locals {\n  stage = get_env("STAGE", "dev")\n  zone = "b"\n}',
    **dict.fromkeys(["dev/env.yaml", "prod/env.yaml", "prod/app/rules/a.json", "prod/db/terragrunt.hcl"], ""),
}
INCLUDES = 'include "root" { path = find_in_parent_folders("root.hcl") }\n'
READS = 'locals { c = read_terragrunt_config("${get_repo_root()}/common/app.hcl") }\n'


def unit(top, text):
    return UnitFiles(Folder(write_files(top, AROUND | {"prod/app/terragrunt.hcl": text})), "prod/app")


@pytest.mark.parametrize(
    ("expression", "read"),
    [
        ('file(find_in_parent_folders("env.yaml"))', {"prod/env.yaml"}),
        ('file("${get_terragrunt_dir()}/../env.yaml")', {"prod/env.yaml"}),
        ('file("${dirname(find_in_parent_folders("prod"))}/dev/env.yaml")', {"dev/env.yaml"}),
        ('file(format("../../%s/env.yaml", get_env("STAGE")))', {"dev/env.yaml", "prod/env.yaml"}),
        ('fileset("rules", "**/*.{json,yaml}")', {"prod/app/rules/a.json"}),
        ('["-var-file=${get_parent_terragrunt_dir()}/env.yaml"]', {"prod/env.yaml"}),
        ('"${local.a}-${local.a}"', set()),
    ],
)
def test_a_computed_path_stands_for_each_file_that_it_could_be(tmp_path, expression, read):
    assert unit(tmp_path, f"locals {{ a = {expression} }}").paths == {"prod/app/terragrunt.hcl", *read}


def test_a_path_of_which_nothing_is_known_could_be_any_file(tmp_path):
    assert unit(tmp_path, "inputs = { a = file(local.b.path) }").paths >= {"dev/env.yaml", "root.hcl"}


@pytest.mark.parametrize(
    ("text", "name", "guesses"),
    [
        (INCLUDES, "key", {"run_cmd()"}),
        (INCLUDES + "inputs = { size = 1 }", "size", set()),
        (
            INCLUDES.replace("}", "\nexpose = true\n}").replace("{", "{\n")
            + "inputs = { a = include.root.locals.secret }",
            "a",
            {"run_cmd()"},
        ),
        (READS + "inputs = local.c.locals", "zone", set()),
        (READS + "inputs = local.c.locals", "stage", {'get_env("STAGE")'}),
        (READS + "inputs = { a = jsonencode(local.c) }", "a", {'get_env("STAGE")'}),
        (READS + "inputs = { a = { dev = 1 }[local.c.locals.stage] }", "a", {'get_env("STAGE")'}),
        (READS + "inputs = { (local.c.locals.stage) = 1 }", "a", {'get_env("STAGE")'}),
        ('inputs = merge(yamldecode(sops_decrypt_file("a")), { b = 1 })', "a", {"sops_decrypt_file()"}),
        ('inputs = merge(yamldecode(sops_decrypt_file("a")), { b = 1 })', "b", set()),
        ("locals { a = local.a.b }\ninputs = { a = local.a }", "a", set()),
    ],
)
def test_an_input_rests_on_the_guesses_that_can_reach_it(tmp_path, text, name, guesses):
    assert of_setting(unit(tmp_path, text), ("inputs", name)).guesses == guesses


@pytest.mark.parametrize(
    ("below", "is_unit"), [("include { path = find_in_parent_folders() }", False), ("", True)]
)
def test_a_file_that_the_units_below_include_is_no_unit(tmp_path, below, is_unit):
    write_files(tmp_path, {"terragrunt.hcl": "", "app/terragrunt.hcl": below})
    assert listed(Folder(tmp_path)).is_unit(".") is is_unit


def test_a_registry_source_becomes_a_module_call():
    assert as_module_call("tfr:///acme/net/google//sub?version=1.2.0") == ("acme/net/google//sub", "1.2.0")
    assert as_module_call("tfr://host.example/acme/net/google") == ("host.example/acme/net/google", None)
