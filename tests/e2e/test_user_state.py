"""Planning on a user's own state file."""

import codecs
import json

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_in_own_cache

pytestmark = pytest.mark.binaries

CANARY = "canary-51c0de"
PROJECT = "production-7731"


def state(name=CANARY):
    attributes = {
        "id": f"projects/{PROJECT}/topics/{name}",
        "name": name,
        "project": PROJECT,
        "labels": {},
        "terraform_labels": {},
        "effective_labels": {},
        "kms_key_name": "",
        "message_retention_duration": "",
        "message_storage_policy": [],
        "schema_settings": [],
        "ingestion_data_source_settings": [],
    }
    resource = {
        "mode": "managed",
        "type": "google_pubsub_topic",
        "name": "main",
        "provider": 'provider["registry.terraform.io/hashicorp/google"]',
        "instances": [{"schema_version": 0, "attributes": attributes}],
    }
    header = {"version": 4, "terraform_version": TERRAFORM, "serial": 7, "lineage": "test"}
    return json.dumps(header | {"outputs": {}, "resources": [resource]}, indent=2)


def topic(name, extra=""):
    return f'resource "google_pubsub_topic" "main" {{\n  name = {name}\n  {extra}\n}}\n'


IN_PROJECT = f'project = "{PROJECT}"'
START = {"state": "prod.tfstate", "google": GOOGLE}
FILES = {
    "prod.tfstate": state().encode(),
    "état windows.tfstate": codecs.BOM_UTF16_LE + state().replace("\n", "\r\n").encode("utf-16-le"),
    "same/main.tf": topic(f'"{CANARY}"', IN_PROJECT),
    "renamed/main.tf": topic('"other"', IN_PROJECT),
    "from-data/main.tf": 'data "google_project" "this" {}\n'
    + topic("data.google_project.this.name", IN_PROJECT),
    "needs-input/main.tf": 'variable "name" {}\n' + topic("var.name", IN_PROJECT),
    "matrix.yaml": {
        "terraform": [TERRAFORM],
        "providers": {"google": ["6.2.0"]},
        "fixtures": [
            {"path": "same", "upgrade_from": START},
            {"path": "same", "name": "utf-16", "upgrade_from": START | {"state": "état windows.tfstate"}},
            {"path": "renamed", "upgrade_from": START | {"path": "same"}},
            {"path": "from-data", "upgrade_from": START | {"path": "same"}},
            {"path": "needs-input", "upgrade_from": START},
        ],
    },
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    return run_in_own_cache(tmp_path_factory.mktemp("state"), FILES)


@pytest.mark.parametrize("fixture", ["same", "utf-16"])
def test_objects_that_the_fake_api_lacks_are_not_refreshed_away(outcome, fixture):
    cell = outcome.cell(fixture)
    assert (cell["verdict"], cell["rehearsed"]) == ("ok", ["google_pubsub_topic.main"])
    assert cell["stages"] == ["init", "validate", "plan", "control", "upgrade"]


def test_a_replacement_shows_without_its_values(outcome):
    [finding] = outcome.cell("renamed")["findings"]
    assert (finding["kind"], finding["name"]) == ("replace", "name")
    assert finding["changes"][0]["before"] == "(sensitive)"
    assert "can both show and hide changes" in finding["notes"][0]


@pytest.mark.parametrize(
    ("fixture", "cause"),
    [("from-data", "data.google_project.this"), ("needs-input", "var.name")],
)
def test_what_rests_on_a_value_of_ours_is_inconclusive(outcome, fixture, cause):
    cell = outcome.cell(fixture)
    assert cell["verdict"] == "inconclusive"
    assert cause in " ".join(cell["incomplete"])


def test_the_state_is_unchanged_and_reaches_no_report_or_cache(outcome):
    assert (outcome.out.parent / "prod.tfstate").read_bytes() == FILES["prod.tfstate"]
    written = [*outcome.out.iterdir(), *outcome.out.parent.glob(".cache/results/*")]
    texts = [outcome.stdout, outcome.stderr, *(path.read_text(encoding="utf-8") for path in written)]
    assert not [text for text in texts if CANARY in text or PROJECT in text]
