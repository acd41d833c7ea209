"""A module as its callers meet it, on real binaries."""

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, tfmatrix, write_files

pytestmark = pytest.mark.binaries

ON = ["--terraform", TERRAFORM, "--google", GOOGLE, "--runner", "local", "--out", "out"]
MODULES = {
    "modules/alone/test.tfvars": "",  # which makes no deployment of it
    "modules/alone/main.tf": """
        variable "places" { default = [] }
        variable "keys" { default = {} }
        resource "google_secret_manager_secret" "main" {
          count     = length(var.places) > 0 ? 1 : 0
          secret_id = "main"
          replication {
            user_managed {
              replicas {
                location = "europe-west1"
                customer_managed_encryption { kms_key_name = lookup(var.keys, "europe-west1", null) }
              }
            }
          }
        }
        resource "google_pubsub_topic" "main" { name = "main" }
    """,
    "unknown/main.tf": """
        variable "name" { type = string }
        variable "announce" { default = false }
        resource "google_service_account" "main" { account_id = var.name }
        resource "google_pubsub_topic" "news" {
          count = var.announce ? length(google_service_account.main.unique_id) : 0
          name  = "news"
        }
    """,
    "sensitive/main.tf": """
        variable "topic" { sensitive = true }
        resource "google_pubsub_topic" "main" {
          for_each = toset([var.topic])
          name     = each.key
        }
    """,
    "idle/main.tf": """
        variable "name" { type = string }
        variable "aliases" { default = [] }
        variable "copies" { default = 0 }
        resource "google_pubsub_topic" "main" {
          name = coalescelist(var.aliases, [for n in range(var.copies) : "${var.name}-${n}"])[0]
        }
    """,
    "default/main.tf": """
        variable "prefix" { default = "-" }
        variable "names" { type = set(string) }
        resource "google_service_account" "main" {
          for_each   = var.names
          account_id = "${var.prefix}${each.key}"
        }
    """,
}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    return tfmatrix(write_files(tmp_path_factory.mktemp("callers"), MODULES), "check", *ON)


def findings(outcome, fixture):
    return [f for cell in outcome.cells.values() if cell["fixture"] == fixture for f in cell["findings"]]


def test_an_option_that_fails_alone_is_a_finding(checked):
    [found] = findings(checked, "modules/alone")
    assert (found["kind"], [*found["inputs"]]) == ("invalid", ["places"])


def test_a_count_that_only_an_apply_gives_is_a_finding(checked):
    [found] = findings(checked, "unknown")
    assert (found["kind"], found["inputs"]) == ("invalid", {"announce": True})
    assert "until apply" in found["summary"]


def test_a_sensitive_for_each_is_a_finding_whatever_value_is_made_up(checked):
    [found] = findings(checked, "sensitive")
    assert (found["kind"], found["name"]) == ("invalid", "for_each")


def test_an_error_of_the_defaults_is_not_put_down_to_an_invented_value_beside_them(checked):
    assert [(found["kind"], found["doubt"]) for found in findings(checked, "idle")] == [("invalid", "")]


def test_a_recent_core_that_refuses_a_made_up_value_finds_no_fault(tmp_path):
    text = """
        variable "format" {
          type = object({ apt = optional(object({ on = optional(bool) })) })
          validation {
            condition     = try(var.format.apt.on, null) != null
            error_message = "Choose one."
          }
        }
        resource "google_pubsub_topic" "main" { name = "main" }
    """
    outcome = tfmatrix(
        write_files(tmp_path, {"m/main.tf": text}), "check", "m", *ON[2:], "--terraform", "1.15.5"
    )
    assert (outcome.code, outcome.cell("default")["inputs"]) == (0, {"format": {"apt": {"on": True}}})


def test_an_overridden_default_and_an_input_that_the_plan_needs_are_named(checked):
    assert findings(checked, "default") == []
    assert "default: var.prefix must be set." in checked.stdout
    assert "default: var.names[*]" in checked.stdout


def test_made_up_names_that_collide_at_apply_cost_no_coverage(tmp_path):
    topics = """
        variable "%(side)s" {
          type    = map(object({}))
          default = {}
        }
        resource "google_pubsub_topic" "%(side)s" {
          for_each = var.%(side)s
          name     = each.key
        }
    """
    files = {f"m/{side}.tf": topics % {"side": side} for side in ("inbound", "outbound")}
    outcome = tfmatrix(write_files(tmp_path, files), "check", "m", "--apply", "--objects", "old", *ON)
    assert (outcome.code, outcome.cell("explored-1")["verdict"]) == (0, "ok")
    assert outcome.results["coverage"]["m"]["reached"] == 2
