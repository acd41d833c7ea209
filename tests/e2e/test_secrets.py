"""Secrets are planted wherever a user has them, and looked for in everything that a run leaves."""

import base64
import contextlib
import json
import random
import re
import string

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_in_own_cache
from tests.e2e.test_user_state import IN_PROJECT, state

pytestmark = pytest.mark.binaries

_chance = random.Random(7)
PLACES = ["marked", "long", "named", "nested", "child", "literal", "old", "new", "key", "name", "value"]
SECRET = {
    place: "Q7" + "".join(_chance.choices(string.ascii_letters + string.digits, k=30)) for place in PLACES
}
SECRET["long"] = "\n".join(f"{SECRET['long']}/{line}&" * 2 for line in range(80))
NETWORK = 'resource "google_compute_network" "%s" {\n  name = %s\n}\n'
REFUSED = {
    "cut": '"net-${substr(var.marked, 3, 16)}"',
    "short": '"-${substr(var.marked, 0, 6)}"',
    "long": "var.long",
    "encoded": 'base64encode("user:${var.marked}")',
    "escaped": "urlencode(var.long)",
    "upper": "upper(var.api_token)",
    "nested": "jsonencode(var.db)",
}


def planted_state():
    document = json.loads(state(SECRET["value"]))
    [resource] = document["resources"]
    resource["instances"][0]["index_key"] = SECRET["key"]
    document["resources"].append(resource | {"name": SECRET["name"]})
    return json.dumps(document)


FILES = {
    "refused/main.tf": """
variable "marked" { sensitive = true }
variable "long" { sensitive = true }
variable "api_token" {}
variable "db" {}
variable "plain" {}
module "child" {
  source = "./child"
  text   = var.plain.text
}
"""
    + "".join(NETWORK % item for item in REFUSED.items()),
    "refused/child/main.tf": 'variable "text" { sensitive = true }\n' + NETWORK % ("child", "var.text"),
    "refused/terraform.tfvars.json": json.dumps(
        {
            "marked": SECRET["marked"],
            "long": SECRET["long"],
            "api_token": SECRET["named"],
            "db": [{"password": SECRET["nested"]}],
            "plain": {"text": SECRET["child"]},
        }
    ),
    "literal/main.tf": f'locals {{ password = "{SECRET["literal"]}" }}\n' + NETWORK % ("a", "local.password"),
    "applied/main.tf": """
        variable "token" {}
        resource "google_pubsub_topic" "main" {
          for_each = toset([var.token, "kept"])
          name     = each.key
          labels   = { made_for = lower(var.token) }
        }
    """,
    "state/main.tf": f'resource "google_pubsub_topic" "main" {{\nname = "jobs"\n{IN_PROJECT}\n}}',
    "prod.tfstate": planted_state(),
    "matrix.yaml": {
        "terraform": [TERRAFORM],
        "providers": {"google": [GOOGLE]},
        "fixtures": [
            "refused",
            "literal",
            {
                "path": "applied",
                "vars": {"token": SECRET["new"]},
                "upgrade_from": {"vars": {"token": SECRET["old"]}},
            },
            {"path": "state", "upgrade_from": {"state": "prod.tfstate", "google": GOOGLE}},
        ],
    },
}


def with_base64_decoded(text):
    decoded = [text]
    for run in re.findall(r"[\w+/-]{16,}", text):
        with contextlib.suppress(ValueError):
            decoded.append(base64.urlsafe_b64decode(run + "==").decode("latin-1"))
    return "\n".join(decoded)


def test_no_part_of_a_secret_is_in_any_report_log_or_cache_file(tmp_path):
    outcome = run_in_own_cache(tmp_path, FILES)
    cached = list(tmp_path.glob(".cache/results/*"))
    assert cached
    files = [path for path in (*outcome.out.rglob("*"), *cached) if path.is_file()]
    texts = [outcome.stdout, outcome.stderr, *(path.read_text(encoding="utf-8") for path in files)]
    everything = with_base64_decoded("\n".join(texts)).lower()

    assert {finding["address"].rpartition(".")[2] for finding in outcome.cell("refused")["findings"]} == {
        *REFUSED,
        "child",
    }
    assert [outcome.cell(name)["verdict"] for name in ("literal", "applied")] == ["invalid", "destroy"]
    assert 'google_pubsub_topic.main["kept"]' in outcome.cell("applied")["rehearsed"]
    assert len(outcome.cell("state")["not_rehearsed"]) == 3
    assert all("doesn't match" in finding["summary"] for finding in outcome.cell("refused")["findings"])
    assert cached
    parts = {place: [secret[at : at + 8].lower() for at in range(24)] for place, secret in SECRET.items()}
    assert [place for place in PLACES if any(part in everything for part in parts[place])] == []
    assert f'"-{SECRET["marked"][:6]}' not in str(outcome.results)
