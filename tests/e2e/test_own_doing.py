"""What tfmatrix itself leaves out, adds or makes up is never blamed on the configuration."""

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_project, tfmatrix, write_files

pytestmark = pytest.mark.binaries

ON = ["--terraform", TERRAFORM, "--runner", "local", "--out", "out"]
TOPIC = 'resource "google_pubsub_topic" "a" { name = "jobs" }\n'


def test_variables_reach_init_and_a_saved_plans_apply(tmp_path):
    files = {
        "repeated/topic/main.tf": TOPIC,
        "repeated/main.tf": """
            variable "places" { type = set(string) }
            provider "google" {
              alias    = "at"
              for_each = var.places
            }
            module "topic" { source = "./topic" }
        """,
        "constant/topic/main.tf": TOPIC,
        "constant/main.tf": """
            variable "folder" {
              type  = string
              const = true
            }
            module "topic" { source = "./${var.folder}" }
        """,
        "fleeting/main.tf": 'variable "key" { ephemeral = true }\nvariable "plain" {}\n' + TOPIC,
    }
    fleeting = {"path": "fleeting", "vars": {"key": "k", "plain": 1}, "apply": True}
    fixtures = [
        {"path": "repeated", "opentofu": ["1.11.5"], "vars": {"places": ["a"]}, "apply": True},
        {"path": "constant", "terraform": ["1.15.5"], "vars": {"folder": "topic"}, "apply": True},
        fleeting | {"terraform": ["1.15.5"], "opentofu": ["1.11.5"]},
    ]
    matrix = {"terraform": [TERRAFORM], "providers": {"google": [GOOGLE]}, "fixtures": fixtures}
    assert [*run_project(tmp_path, files | {"matrix.yaml": matrix}).verdicts.values()] == ["ok"] * 4


def test_a_made_up_file_is_not_the_modules_fault(tmp_path):
    text = """
        variable "settings_file" {}
        resource "google_pubsub_topic" "a" { name = jsondecode(file(var.settings_file)).topic }
    """
    outcome = tfmatrix(write_files(tmp_path, {"main.tf": text}), "check", "--google", GOOGLE, *ON)
    assert (outcome.code, [*outcome.verdicts.values()]) == (3, ["inconclusive"])

    test = 'variables { settings_file = "tests/s.json" }\nrun "plans" {}'
    write_files(tmp_path, {"tests/a.tftest.hcl": test, "tests/s.json": '{"topic": "jobs"}'})
    assert tfmatrix(tmp_path, "check", "--google", GOOGLE, *ON).code == 0


def test_a_made_up_value_that_one_release_refuses_raises_no_floor(tmp_path):
    text = """
        variable "keep" { default = null }
        resource "google_storage_bucket" "a" {
          name     = "data"
          location = "EU"
          dynamic "retention_policy" {
            for_each = var.keep == null ? [] : [var.keep]
            content { retention_period = retention_policy.value.time }
          }
        }
    """
    outcome = tfmatrix(write_files(tmp_path, {"main.tf": text}), "check", "--google", f"{GOOGLE},7.33.0", *ON)
    assert [*outcome.verdicts.values()] == ["ok"] * 4


def test_an_error_in_for_each_is_one_finding(tmp_path):
    text = """
        variable "team" { default = null }
        resource "google_pubsub_topic" "a" {
          for_each = toset(["${var.team}-a"])
          name     = "jobs"
        }
    """
    outcome = tfmatrix(
        write_files(tmp_path, {"main.tf": text}), "check", "--no-explore", "--google", GOOGLE, *ON
    )
    assert [f["name"] for f in outcome.cell(f"google-{GOOGLE}")["findings"]] == ["for_each"]


def test_a_forgotten_resource_is_reported_and_not_as_destroyed(tmp_path):
    removed = "removed {\n  from = google_pubsub_topic.a\n  lifecycle { destroy = false }\n}\n"
    fixture = {"path": "new", "upgrade_from": {"path": "old"}}
    matrix = {"terraform": [TERRAFORM], "providers": {"google": [GOOGLE]}, "fixtures": [fixture]}
    files = {
        "old/main.tf": TOPIC,
        "new/main.tf": removed + TOPIC.replace('"a"', '"b"').replace("jobs", "tasks"),
        "matrix.yaml": matrix,
    }
    findings = run_project(tmp_path, files).cell("new")["findings"]
    assert {(f["kind"], f["address"][-1], f["forgotten"]) for f in findings} == {
        ("update", "a", True),
        ("update", "b", False),
    }
