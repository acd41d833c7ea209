"""A user's state, refreshed against an export of their real objects."""

import json

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_in_own_cache
from tests.e2e.test_user_state import CANARY, IN_PROJECT, PROJECT, state, topic

pytestmark = pytest.mark.binaries

KEY = "only-in-the-export-7f3a"


def export(name, **fields):
    path = f"projects/{PROJECT}/topics/{name}"
    return json.dumps(
        [{"name": f"//pubsub.googleapis.com/{path}", "resource": {"data": {"name": path, **fields}}}]
    )


def fixture(name, **more):
    start = {"state": "prod.tfstate", "google": GOOGLE, "assets": f"{name}.json", "path": "before"}
    return {"name": name, "path": "after", "upgrade_from": start} | more


FILES = {
    "prod.tfstate": state().encode(),
    "before/main.tf": topic(f'"{CANARY}"', IN_PROJECT + "\n  lifecycle { ignore_changes = [kms_key_name] }"),
    "after/main.tf": topic(f'"{CANARY}"', IN_PROJECT),
    "as-in-state.json": export(CANARY),
    "drifted.json": export(CANARY, kmsKeyName=KEY),
    "lacking.json": export("another"),
    "matrix.yaml": {
        "terraform": [TERRAFORM],
        "providers": {"google": [GOOGLE]},
        "fixtures": [fixture("as-in-state"), fixture("drifted"), fixture("lacking")],
    },
}


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    return run_in_own_cache(tmp_path_factory.mktemp("assets"), FILES)


def test_an_object_that_matches_the_state_changes_nothing(done):
    cell = done.cell("as-in-state")
    assert (cell["verdict"], cell["complete"], cell["baseline"]["refreshed"]) == ("ok", True, True)


def test_a_field_that_only_the_real_object_has_shows(done):
    assert [(f["kind"], f["name"]) for f in done.cell("drifted")["findings"]] == [("update", "kms_key_name")]


def test_a_resource_that_the_export_lacks_is_never_to_be_created(done):
    found = [(f["kind"], f["doubt"], f["address"]) for f in done.cell("lacking")["findings"]]
    assert found == [("inconclusive", "not_exported", "google_pubsub_topic.main")]


def test_nothing_of_the_export_is_shown_or_kept(done):
    written = [*done.out.iterdir(), *done.out.parent.glob(".cache/results/*")]
    assert KEY not in done.stdout + done.stderr
    assert not [path for path in written if KEY.encode() in path.read_bytes()]
