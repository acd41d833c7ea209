"""A test file, its mocks and its setup modules in the copy."""

import json

import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import Registry, prepare

FILE = "tests/a.tftest.hcl"
PROGRAM = 'data "external" "tag" { program = ["their-program"] }\n'
PROGRAM += 'output "tag" { value = data.external.tag.result.tag }\n'
PROVISIONER = 'resource "terraform_data" "a" {\nprovisioner "local-exec" { command = "their-command" }\n}\n'


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_nothing_that_could_act_or_log_in_is_left(tmp_path, start, newline):
    test = """provider "gcp" {
      access_token                = "their-token"
      impersonate_service_account = "their-account"
    }
    provider "kubernetes" {
      exec { command = "their-login" }
    }
    mock_provider "google" { source = "./tests/mocks" }
    run "fetched" {
      backend "gcs" { credentials = "their-key" }
      module {
        source  = "acme/seed/google"
        version = "1.0.0"
      }
    }
    run "example" {
      module { source = "./examples/a" }
      override_data { target = module.it.data.external.tag }
    }
    """
    files = {
        "main.tf": 'terraform {\nrequired_providers {\ngcp = { source = "hashicorp/google" }\n}\n}\n'
        + PROGRAM,
        "examples/a/main.tf": 'module "it" { source = "../.." }\n' + PROVISIONER,
        "tests/mocks/a.tfmock.hcl": 'mock_resource "google_folder" {}',
        "tests/other.tftest.hcl": 'provider "google" { access_token = "their-other" }',
        FILE: (start + test.replace("\n", newline)).encode(),
    }
    registry = Registry(
        {"acme/seed/google": write_files(tmp_path / "far", {"main.tf": PROGRAM + PROVISIONER})}
    )
    prepared = prepare(tmp_path / "top", files, registry=registry, test_file=FILE)
    assert not prepared.workspace.unsafe
    assert "their-" not in "".join(prepared.disarmed.values())
    assert "their-token" in prepared.workspace.secrets
    assert "acme/seed" not in prepared.disarmed[FILE]
    assert {"tests/mocks/a.tfmock.hcl", "examples/a/main.tf"} <= prepared.files.keys()


def test_a_run_without_the_override_gets_made_up_values_in_json_too(tmp_path):
    runs = {"own": {"override_data": {"target": "data.external.tag"}}, "bare": {}}
    name = "a.tftest.json"
    prepared = prepare(tmp_path, {"main.tf": PROGRAM, name: json.dumps({"run": runs})}, test_file=name)
    edited = json.loads(prepared.disarmed[name])["run"]
    assert edited["own"] == runs["own"]
    assert "tag" in edited["bare"]["override_data"]["values"]["result"]


def test_only_what_no_run_sets_is_invented_and_a_default_is_kept(tmp_path):
    files = {
        "main.tf": 'variable "set" {}\nvariable "unset" {}\nvariable "region" { default = null }\n'
        'variable "zone" { default = "own" }\nvariable "from_file" {}',
        "tests/terraform.tfvars": "from_file = 1",
        FILE: 'provider "google" { zone = var.zone }\nrun "a" {\nvariables { set = var.from_pipeline }\n}',
    }
    [values] = prepare(tmp_path, files, test_file=FILE, invent_vars=True).passed_values
    assert (sorted(values), values["zone"]) == (["from_pipeline", "unset", "zone"], "own")
