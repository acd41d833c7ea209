"""One pull request to a platform repository, reviewed on real binaries."""

import re

import pytest

from tests.commands.helpers import lock
from tests.e2e.helpers import GOOGLE, TERRAFORM, tfmatrix, write_files
from tests.prepare.helpers import commit

pytestmark = pytest.mark.binaries

BACKEND = 'terraform {\n  backend "gcs" {\n    bucket = "state"\n    prefix = "%s"\n  }\n}\n'
BUCKET = """
variable "location" { default = "%s" }

resource "google_storage_bucket" "this" {
  name     = "logs"
  location = var.location
}
"""
EVENTS = """
resource "google_pubsub_topic" "this" { name = "orders" }
output "topics" { value = toset([google_pubsub_topic.this.id]) }
"""
APPS = """
data "terraform_remote_state" "events" {
  backend = "gcs"
  config  = { bucket = "state", prefix = "events" }
}
resource "google_pubsub_subscription" "%s" {
  for_each = data.terraform_remote_state.events.outputs.topics
  name     = "worker"
  topic    = each.value
}
resource "kubernetes_namespace" "apps" {
  metadata { name = "apps" }
}
"""
BROKEN = """
resource "google_pubsub_topic" "a" {
  name   = "a-topic"
  colour = "red"
}
"""
CONFLICT = """
variable "size" { default = 4 }
resource "google_vpc_access_connector" "b" {
  name           = "serverless"
  network        = "default"
  ip_cidr_range  = "10.8.0.0/28"
  max_instances  = var.size
  max_throughput = var.size * 100
}
"""
ELSEWHERE = """
data "terraform_remote_state" "theirs" {
  backend = "gcs"
  config  = { bucket = "theirs", prefix = "network" }
}
resource "terraform_data" "a" { triggers_replace = data.terraform_remote_state.theirs.outputs.%s }
"""
BASE = {
    "guest/main.tf": BACKEND % "guest" + ELSEWHERE % "region",
    "modules/bucket/main.tf": BUCKET % "EU",
    "events/main.tf": BACKEND % "events" + EVENTS,
    "apps/main.tf": BACKEND % "apps" + APPS % "old",
    "legacy/main.tf": BACKEND % "legacy" + BROKEN + CONFLICT,
    "apps/.terraform.lock.hcl": lock(google=GOOGLE),
    "legacy/.terraform.lock.hcl": lock(google=GOOGLE),
    "modules/bucket/.terraform.lock.hcl": lock(google=GOOGLE),
}
CHANGE = {
    "guest/main.tf": BACKEND % "guest" + ELSEWHERE % "place",
    "modules/bucket/main.tf": BUCKET % "US",
    "apps/main.tf": BACKEND % "apps" + (APPS % "new").replace('name = "apps"', 'name = "all"'),
    "legacy/.terraform.lock.hcl": lock(google="6.2.0"),
}


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    top = write_files(commit(tmp_path_factory.mktemp("platform"), BASE), CHANGE)
    options = ["--terraform", TERRAFORM, "--out-of-scope", "kubernetes", "--no-explore", "--runner", "local"]
    return tfmatrix(top, "review", "--base", "v1", *options, "--out", tmp_path_factory.mktemp("out"))


def test_only_the_touched_folders_run(reviewed):
    verdicts = {cell["fixture"]: cell["verdict"] for cell in reviewed.cells.values()}
    assert verdicts.keys() == {"apps", "guest", "legacy", "modules/bucket"}
    assert (verdicts["modules/bucket"], reviewed.code) == ("replace", 1)


def test_only_what_fails_the_review_is_printed_before_its_end(reviewed):
    found = re.findall(r"(?m)^found: (.+?)/default/.*: (.+) \(", reviewed.stderr)
    assert {folder for folder, _ in found} == {"apps", "modules/bucket"}
    assert ("modules/bucket", "`location` forces the replacement of `google_storage_bucket.this`") in found


def test_two_made_up_values_are_no_replacement(reviewed):
    assert [(f["kind"], f["doubt"]) for f in reviewed.cell("guest")["findings"]] == [
        ("inconclusive", "disarmed")
    ]


def test_a_replacement_names_the_default_behind_it(reviewed):
    comment = (reviewed.out / "review.md").read_text()
    assert 'the default of var.location changed from "EU" to "US" (`modules/bucket/main.tf:1`)' in comment


def test_a_siblings_outputs_decide_the_instances_and_a_move_is_offered(reviewed):
    cell = reviewed.cell("apps")
    [gone] = [finding for finding in cell["findings"] if finding["kind"] == "destroy"]
    assert gone["address"] == 'google_pubsub_subscription.old["projects/example-project/topics/orders"]'
    assert "from = google_pubsub_subscription.old" in (reviewed.out / "review.md").read_text()


def test_a_provider_out_of_scope_is_listed_and_the_cell_is_complete(reviewed):
    cell = reviewed.cell("apps")
    assert [entry["what"] for entry in cell["untested"]] == ["kubernetes_namespace.apps"]
    assert cell["complete"]


def test_an_error_behind_one_that_the_base_had_is_found_and_blamed_on_the_change(reviewed):
    findings = reviewed.cell("legacy")["findings"]
    assert {(f["kind"], f["in_base"]) for f in findings} == {("unsupported", True), ("conflict", False)}
