"""`check`, `range` and `upgrade` as a maintainer runs them, on real binaries."""

import json

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, tfmatrix, write_files

pytestmark = pytest.mark.binaries

VERSIONS = """\
terraform {
  required_version = ">= 1.3"
  required_providers {
    google = { source = "hashicorp/google", version = ">= 4.46.0, < 6" } # keep me
  }
}
"""
CLUSTER = """\
variable "name" { type = string }

resource "google_container_cluster" "main" {
  name               = var.name
  initial_node_count = 1
  addons_config {
    gke_backup_agent_config { enabled = true }
  }
}
"""
MODULE = {
    "versions.tf": VERSIONS,
    "main.tf": CLUSTER,
    "examples/simple/main.tf": 'module "m" {\n  source = "../.."\n  name = "a"\n}\n',
}
SECRET = """\
resource "google_secret_manager_secret" "main" {
  secret_id = "main"
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "main" {
  secret      = google_secret_manager_secret.main.id
  secret_data = "example"
}
"""


def run(folder, *arguments):
    return tfmatrix(
        folder, *arguments, "--terraform", TERRAFORM, "--runner", "local", "--out", folder.parent / "out"
    )


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def module(tmp_path):
    return write_files(tmp_path / "gke", MODULE)


def test_check_finds_a_floor_that_does_not_work_and_writes_nothing_into_the_module(module):
    before = contents(module)
    outcome = run(module, "check", "--google", "4.46.0,4.47.0", "--only", "gke")
    assert (outcome.code, sorted(outcome.verdicts.values())) == (1, ["ok", "unsupported"])
    assert "gke_backup_agent_config" in outcome.stdout
    assert contents(module) == before


def test_check_supplies_what_a_caller_would_but_holds_an_example_to_a_root_s_rules(tmp_path):
    child = """
        terraform {
          required_providers {
            google = { source = "hashicorp/google", configuration_aliases = [google.host] }
          }
        }
        resource "google_pubsub_topic" "main" {
          provider = google.host
          name     = "main"
        }
        output "secret" { value = sensitive("x") }
    """
    module = write_files(tmp_path / "top", {"modules/a/main.tf": child, "examples/a/main.tf": child})
    outcome = run(module, "check", "--google", GOOGLE)
    assert outcome.cell("modules")["verdict"] == "ok"
    [finding] = outcome.cell("examples")["findings"]
    assert finding["summary"].startswith("Output refers to sensitive values")


def test_range_names_the_bound_and_fixes_only_the_constraint(module):
    outcome = run(module, "range", "--google", "4.46.0,4.47.0")
    entry = json.loads((outcome.out / "range.json").read_text())["google"]
    assert (outcome.code, entry["lowest"], entry["failing"], entry["untried"]) == (
        1,
        "4.47.0",
        ["4.46.0"],
        [],
    )
    assert "main.tf:7  gke_backup_agent_config is unsupported in 4.46.0" in outcome.stdout
    assert (module / "versions.tf").read_text() == VERSIONS

    assert run(module, "range", "--google", "4.46.0,4.47.0", "--fix").code == 0
    assert (module / "versions.tf").read_text() == VERSIONS.replace("4.46.0", "4.47.0")


def test_upgrade_bisects_to_the_release_that_replaces(tmp_path):
    module = write_files(tmp_path / "secret", {"main.tf": SECRET})
    outcome = run(module, "upgrade", "--from-google", "6.48.0", "--google", "6.49.0", "--bisect")
    assert outcome.code == 1
    assert (
        "6.49.0 is the first release tried that replaces google_secret_manager_secret_version"
        in outcome.stdout
    )
