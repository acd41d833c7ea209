"""The real provider against the fake API. Each configuration holds many resources, so that few cells run."""

import re
from pathlib import Path

import pytest

from tests.e2e.helpers import run_project

pytestmark = pytest.mark.binaries

HERE = Path(__file__).parent
IMMUTABLE = {
    "google_artifact_registry_repository": "format",
    "google_bigquery_dataset": "location",
    "google_cloud_run_v2_service": "location",
    "google_compute_address": "network_tier",
    "google_compute_disk": "type",
    "google_compute_firewall": "project",
    "google_compute_health_check": "name",
    "google_compute_instance": "hostname",
    "google_compute_network": "auto_create_subnetworks",
    "google_compute_router": "network",
    "google_compute_subnetwork": "network",
    "google_container_cluster": "description",
    "google_container_node_pool": "node_config.0.preemptible",
    "google_dns_managed_zone": "dns_name",
    "google_dns_record_set": "managed_zone",
    "google_kms_crypto_key": "destroy_scheduled_duration",
    "google_logging_project_sink": "name",
    "google_project_iam_custom_role": "role_id",
    "google_pubsub_subscription": "enable_message_ordering",
    "google_pubsub_topic": "name",
    "google_secret_manager_secret": "secret_id",
    "google_service_account": "account_id",
    "google_sql_database_instance": "region",
    "google_storage_bucket": "location",
}


def rehearse(folder, google, files=None, **fixture):
    matrix = {"terraform": ["1.9.8"], "providers": {"google": [google]}, "fixtures": [fixture]}
    return run_project(folder, {"matrix.yaml": matrix, **(files or {})})


def types(addresses):
    return {address.partition(".")[0] for address in addresses}


@pytest.mark.parametrize("google", ["5.42.0", "7.33.0"])
def test_the_most_used_resources_apply_and_then_plan_empty(tmp_path, google):
    source = HERE / "most_used"
    cell = rehearse(tmp_path, google, path=str(source), upgrade_from={"vars": {"phase": "start"}}).cell()

    assert (cell["findings"], cell["incomplete"], cell["unanswered"]) == ([], [], [])
    assert cell["verdict"] == "ok"
    files = source.glob("*.tf*" if google == "7.33.0" else "*.tf")
    declared = re.findall(r'resource "(\w+)"', "".join(file.read_text() for file in files))
    assert types(cell["rehearsed"]) == set(declared)


def test_an_immutable_change_replaces_and_a_mutable_one_settles(tmp_path):
    outcome = rehearse(
        tmp_path,
        "7.33.0",
        path=str(HERE / "changes"),
        variants={"immutable": {"vars": {"immutable": True}}, "mutable": {"vars": {"mutable": True}}},
        upgrade_from={"vars": {"immutable": False, "mutable": False}},
    )

    replaced, updated = outcome.cell("immutable"), outcome.cell("mutable")
    # Its apply may add a refusal, but has a minute for that, which a busy machine can use up.
    planned = [found for found in replaced["findings"] if found["stage"] == "upgrade"]
    assert {(found["kind"], found["address"], found["name"]) for found in planned} == {
        ("replace", f"{kind}.this", field) for kind, field in IMMUTABLE.items()
    }
    refused = {found["address"] for found in replaced["findings"] if found not in planned}
    assert refused <= {"google_kms_crypto_key.this"}  # the old key stays, and keeps its name
    assert {(found["kind"], found["address"]) for found in updated["findings"]} == {
        ("update", f"{kind}.this") for kind in IMMUTABLE
    }
    assert "settle" in updated["stages"]
    assert replaced["incomplete"] == updated["incomplete"] == []


def test_resources_that_the_fake_cannot_create_do_not_hide_the_others(tmp_path):
    configuration = """
        variable "topic" { default = "new" }

        resource "google_pubsub_topic" "works" {
          name = var.topic
        }

        resource "google_cloud_run_domain_mapping" "never_ready" {
          name     = "shop.example.com"
          location = "us-central1"
          metadata {
            namespace = "example-project"
          }
          spec {
            route_name = "shop"
          }
        }
    """
    pending = {"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}
    cell = rehearse(
        tmp_path,
        "5.42.0",
        {"module/main.tf": configuration},
        path="module",
        upgrade_from={"vars": {"topic": "old"}},
        api={"fields": {"run/*": pending}},
    ).cell()

    assert (cell["verdict"], cell["complete"]) == ("replace", False)
    assert cell["rehearsed"] == ["google_pubsub_topic.works"]
    assert types(cell["not_rehearsed"]) == {"google_cloud_run_domain_mapping"}
    [polled] = cell["unanswered"]
    assert polled.endswith("/domainmappings/shop.example.com")
