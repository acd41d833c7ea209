"""Which data sources keep the answer that a state holds for them."""

import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM, Registry
from tfmatrix.changes.comparison import Reading
from tfmatrix.changes.recorded import recordings
from tfmatrix.model.cells import Configuration
from tfmatrix.prepare.builder import Builder

FILES = {
    "main.tf": """
        variable "zone" {}
        provider "google" { project = "acme" }
        provider "google" {
          alias   = "dns"
          project = "names"
          default_labels = { team = "a" }
        }
        resource "google_compute_network" "main" { name = "main" }
        data "google_project" "this" {}
        data "google_compute_subnetwork" "own" { name = "n${data.google_project.this.number}" }
        data "google_compute_network" "made" { name = google_compute_network.main.id }
        data "google_compute_disk" "boot" { zone = var.zone }
        data "google_iam_policy" "local" {}
        data "external" "script" { program = ["sh", "ask.sh"] }
        module "dns" {
          source    = "./dns"
          for_each  = toset(["a"])
          providers = { google = google.dns }
        }
    """,
    "ask.sh": "echo 1",
    "dns/main.tf": 'data "google_project" "this" {}',
}
DNS = 'module.dns["a"].data.google_project.this'
HELD = {
    "data.google_project.this": {"number": "17"},
    "data.google_compute_subnetwork.own": {"name": "regions/r/subnetworks/n17"},
    "data.google_compute_network.made": {"id": "n"},
    "data.google_compute_disk.boot": {"zone": "z"},
    "data.external.script": {"program": ["sh", "ask.sh"], "result": {}},
    DNS: {"number": "42"},
}


def answers(folder, old="", new="", held=HELD, overrides=None):
    sides = []
    for name, files in (("old", FILES), ("new", {n: text.replace(old, new) for n, text in FILES.items()})):
        path = str(write_files(folder / name, files))
        assembly = Builder(Registry()).assembly(Configuration(path), TERRAFORM, GOOGLE)
        sides.append(Reading(assembly, None, overrides or {}, lambda _: None))
    found = recordings(*sides, held | {"data.google_iam_policy.local": {"policy_data": "{}"}})
    return [{address: one.attributes for address, one in side.items() if one.attributes} for side in found]


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ('team = "a"', 'team = "b"', []),
        ('"acme"', '"other"', [address for address in HELD if address.startswith("data.google")]),
        ('"names"', '"other"', [DNS]),
        ('"n${', '"m${', ["data.google_compute_subnetwork.own"]),
        ('name = "main"', 'name = "next"', ["data.google_compute_network.made"]),
        ("= var.zone", '= "z"', ["data.google_compute_disk.boot"]),
        ("echo 1", "echo 2", ["data.external.script"]),
    ],
)
def test_an_answer_goes_with_its_question(tmp_path, old, new, lost):
    before, after = answers(tmp_path, old, new)
    assert before == HELD
    assert after == {address: values for address, values in HELD.items() if address not in lost}


def test_a_new_instance_that_asks_the_same_gets_the_same(tmp_path):
    assert answers(tmp_path, '["a"]', '["b"]')[1][DNS.replace('"a"', '"b"')] == {"number": "42"}


def test_a_state_that_answered_another_question_is_not_believed(tmp_path):
    held = HELD | {"data.google_compute_subnetwork.own": {"name": "xn17"}}
    assert [HELD.keys() - side.keys() for side in answers(tmp_path, held=held)] == [
        {"data.google_compute_subnetwork.own"}
    ] * 2


def test_the_users_own_values_win(tmp_path):
    overrides = {"module.dns.data.google_project.this": {"number": "1"}}
    held = HELD | {DNS: {"number": "42", "name": "names"}}
    assert answers(tmp_path, held=held, overrides=overrides)[1][DNS] == {"number": "1", "name": "names"}
