"""What passes the plan and fails the apply, and what only seems to, in one run on real binaries."""

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_project, tfmatrix, write_files

pytestmark = pytest.mark.binaries


def machine(size):
    return f"""
        resource "google_compute_instance" "vm" {{
          name         = "vm"
          machine_type = "{size}"
          boot_disk {{
            initialize_params {{ image = "debian-cloud/debian-12" }}
          }}
          network_interface {{ network = "default" }}
        }}
    """


def topic(value, name="events", label="main", more=""):
    return f"""
        resource "google_pubsub_topic" "{label}" {{
          name   = "{name}"
          labels = {{ team = {value} }}
          {more}
        }}
    """


def network(name):
    return f"""
        resource "google_compute_network" "main" {{
          name                    = "main"
          description             = "{name}"
          auto_create_subnetworks = false
        }}
        resource "google_compute_firewall" "ssh" {{
          name          = "ssh"
          network       = "main"
          source_ranges = ["10.0.0.0/8"]
          allow {{ protocol = "tcp" }}
        }}
    """


def table(name):
    return f'resource "google_bigquery_table" "t" {{\n  dataset_id = "d"\n  table_id = "{name}"\n}}\n'


def dataset(scope):
    return f"""
        resource "google_storage_insights_dataset_config" "d" {{
          location              = "us-central1"
          dataset_config_id     = "d"
          retention_period_days = 1
          identity {{ type = "IDENTITY_TYPE_PER_CONFIG" }}
          {scope}
        }}
    """


TEMPLATE = """
    data "google_compute_image" "debian" {
      family  = "debian-12"
      project = "debian-cloud"
    }
    resource "google_compute_instance_template" "t" {
      machine_type = "e2-small"
      disk {
        source       = "existing"
        source_image = data.google_compute_image.debian.self_link
      }
      network_interface { network = "default" }
    }
"""
GUARD = "lifecycle { prevent_destroy = true }"
KEY = 'resource "google_service_account" "a" { account_id = "worker" }\n'
# name: the configuration before, if any, and after
CASES = {
    "provider": (machine("e2-small"), machine("e2-medium")),
    "rivals": (None, TEMPLATE),
    "google": (None, topic('"Data"')),
    "new-value": (topic('"data"'), topic('"Data"')),
    "in-base": (topic('"Data"'), topic('"Data"', more='message_retention_duration = "900s"')),
    "invented": (None, 'variable "team" { type = string }\n' + topic("upper(var.team)")),
    "computed": (None, KEY + topic('"${google_service_account.a.unique_id} "')),
    "twice": (None, topic('"a"') + topic('"a"', label="again")),
    "readdressed": (topic('"a"'), topic('"a"', label="other")),
    "in-use": (network("old"), network("new")),
    "protected": (table("old"), table("new")),
    "guarded": (topic('"a"', "old", more=GUARD), topic('"a"', "new", more=GUARD)),
    "gave-way": (dataset("organization_scope = true"), dataset('source_folders { folder_numbers = ["1"] }')),
    "teardown": (None, table("old")),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    files, fixtures = {}, []
    for name, (before, after) in CASES.items():
        files |= {f"{name}/main.tf": after} | ({f"{name}-before/main.tf": before} if before else {})
        asked = {"upgrade_from": {"path": f"{name}-before"}} if before else {"apply": True}
        fixtures.append({"path": name, **({"destroy": True} if name == "teardown" else asked)})
    fixtures[list(CASES).index("invented")]["invent_vars"] = True
    fixtures[list(CASES).index("gave-way")]["providers"] = {"google": ["7.33.0"]}
    matrix = {"terraform": [TERRAFORM], "providers": {"google": [GOOGLE]}, "fixtures": fixtures}
    return run_project(
        tmp_path_factory.mktemp("refusals"), files | {"matrix.yaml": matrix}, "--objects", "old"
    )


@pytest.mark.parametrize(
    ("name", "by", "stage", "address", "words"),
    [
        ("provider", "provider", "settle", "google_compute_instance.vm", "allow_stopping_for_update = true"),
        ("rivals", "provider", "apply", "google_compute_instance_template.t", "Cannot use `source`"),
        ("teardown", "provider", "destroy", "google_bigquery_table.t", "deletion_protection=false"),
        ("google", "google", "apply", "google_pubsub_topic.main", "Error 400: Invalid value"),
        ("new-value", "google", "settle", "google_pubsub_topic.main", "'Data'"),
        ("twice", "google", "apply", "google_pubsub_topic.", "Error 409"),
        ("in-use", "google", "settle", "google_compute_network.main", "is already being used by"),
    ],
)
def test_a_refusal_is_a_finding(run, name, by, stage, address, words):
    cell = run.cell(name)
    [found] = [finding for finding in cell["findings"] if finding["kind"] == "invalid"]
    assert (cell["verdict"], found["refused_by"], found["stage"]) == ("invalid", by, stage)
    assert found["address"].startswith(address)
    assert words in found["summary"]


def test_googles_refusal_points_at_the_argument_and_names_its_source(run):
    [found] = run.cell("google")["findings"]
    assert (found["name"], found["line"]) == ("labels", 3)
    assert "bigquery.Table.labels" in found["notes"][0]


@pytest.mark.parametrize(
    ("name", "verdict"),
    [("in-base", "update"), ("invented", "ok"), ("computed", "ok"), ("readdressed", "destroy")],
)
def test_what_the_change_is_not_to_blame_for_is_rehearsed_in_full(run, name, verdict):
    assert (run.cell(name)["verdict"], run.cell(name)["incomplete"]) == (verdict, [])


@pytest.mark.parametrize(
    ("name", "setting"), [("protected", "deletion_protection"), ("guarded", "prevent_destroy")]
)
def test_a_replacement_says_what_will_stop_it(run, name, setting):
    assert [(f["kind"], f["stopped_by"]) for f in run.cell(name)["findings"]] == [("replace", setting)]


def test_a_refusal_of_explored_values_costs_no_coverage(tmp_path):
    count = "count = var.team == null ? 0 : 1"
    module = 'variable "team" {\n  type = string\n  default = null\n}\n' + topic(
        "upper(var.team)", more=count
    )
    write_files(tmp_path, {"main.tf": module + topic('"a"', "other", "other")})
    versions = ["--terraform", TERRAFORM, "--google", GOOGLE]
    run = tfmatrix(
        tmp_path, "check", "--apply", "--objects", "old", "--runner", "local", "--out", "out", *versions
    )
    assert run.code == 0, run.stdout
    assert any("google_pubsub_topic.main[0]" in cell["rehearsed"] for cell in run.cells.values())


def test_a_field_that_another_may_have_displaced_is_no_permadiff(run):
    settled = [(f["kind"], f["name"]) for f in run.cell("gave-way")["findings"] if f["stage"] == "settle"]
    assert settled == [("inconclusive", "organization_scope")]
