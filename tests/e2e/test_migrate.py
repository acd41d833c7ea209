"""`migrate` on real binaries. Each run holds several cases, since it costs seconds."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.e2e.helpers import GOOGLE, TERRAFORM, tfmatrix, write_files
from tests.prepare.helpers import commit, git
from tfmatrix.cli.app import app
from tfmatrix.migrate.rules import Rule

pytestmark = pytest.mark.binaries
OPTIONS = ["--from-google", GOOGLE, "--google", "6.49.2", "--terraform", TERRAFORM, "--objects", "new"]
VERSIONS = 'terraform {\n  required_providers {\n    google = { version = "~> 5.42" }\n  }\n}\n'
DATABASE = """
resource "google_sql_database_instance" "{name}" {{
  name             = "{name}"
  database_version = "POSTGRES_15"
  settings {{
    tier = "db-f1-micro"
    ip_configuration {{
      require_ssl = {value}
      ipv4_enabled = true
    }}
  }}
}}
"""
SERVICE = """
resource "google_cloud_run_v2_service" "app" {
  name     = "app"
  location = "europe-west1"
  template {
    containers {
      image = "app"
      env {
        name  = "ZONE"
        value = "first"
      }
      env {
        name  = "AREA"
        value = "second"
      }
    }
  }
}
output "first" {
  value = google_cloud_run_v2_service.app.template[0].containers[0].env[0].value
}
"""


def test_edits_in_a_local_module_are_proved_and_a_second_run_changes_nothing(tmp_path):
    files = {
        "app/main.tf": VERSIONS + SERVICE + 'module "db" {\n  source = "../db"\n}\n',
        "db/main.tf": DATABASE.format(name="a", value="true"),
    }
    commit(repository := tmp_path / "repository", files)
    done = tfmatrix(repository, "migrate", "app", *OPTIONS, "--out", tmp_path / "out")
    assert done.code == 0, done.stdout + done.stderr
    migration = done.results["migration"]
    assert [(e["file"], e["is_proved"]) for e in migration["edits"]] == [
        (name, True) for name in sorted([*files, "app/main.tf"])
    ]
    assert migration["can_go_back"] is not None and "deletion_protection" in str(migration["notes"])
    assert "ssl_mode" in (tmp_path / "out/migration.md").read_text() and not git(repository, "status", "-s")
    git(repository, "apply", str(tmp_path / "out/migration.patch"))
    assert 'ssl_mode = "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"' in (repository / "db/main.tf").read_text()
    again = tfmatrix(repository, "migrate", "app", *OPTIONS, "--write", "--out", tmp_path / "out")
    assert (again.code, (tmp_path / "out/migration.patch").read_bytes()) == (0, b""), again.stdout


def test_the_proof_rejects_wrong_rules(tmp_path, monkeypatch):
    """A deletion plans nothing. The mapping is wrong only in the branch that the default does not take."""
    rule = Rule("6.0.0", "google_sql_*", "It is wrong.", "settings.ip_configuration.require_ssl")
    mapping = 'old ? "TRUSTED_CLIENT_CERTIFICATE_REQUIRED" : "ENCRYPTED_ONLY"'
    rules = [replace(rule, remove=True), replace(rule, to="ssl_mode", value=mapping)]
    monkeypatch.setattr("tfmatrix.commands.migrate.shipped_rules", lambda: rules)
    text = 'variable "ssl" {\n  type    = bool\n  default = true\n}' + DATABASE.format(
        name="a", value="var.ssl"
    )
    folder = write_files(tmp_path / "module", {"main.tf": text})
    done = CliRunner().invoke(
        app, ["migrate", str(folder), *OPTIONS, "--write", "--out", str(tmp_path / "out")]
    )
    migration = json.loads((tmp_path / "out/results.json").read_text())["migration"]
    assert (done.exit_code, migration["edits"]) == (1, []), done.output
    [left] = migration["left"]
    assert (left["file"], left["line"]) == ("main.tf", 11) and left["text"].count("It was tried that") == 2
    assert (folder / "main.tf").read_text() == text
