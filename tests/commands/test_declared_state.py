"""What each command makes of the key `state`."""

import json

import pytest

from tests.commands.helpers import TOPIC, lock
from tests.e2e.helpers import write_files
from tests.prepare.helpers import commit
from tfmatrix.engine import user_files

CANARY = "canary-51c0de"
UPGRADE = ("upgrade", "--from-google", "4.84.0")


def entry(mode, kind, name, **attributes):
    provider = 'provider["registry.terraform.io/hashicorp/google"]'
    return {
        "mode": mode,
        "type": kind,
        "name": name,
        "provider": provider,
        "instances": [{"attributes": attributes}],
    }


def state(*names):
    resources = [entry("managed", "google_pubsub_topic", name) for name in names]
    resources.append(entry("data", "google_project", "this", number=CANARY))
    return json.dumps({"version": 4, "terraform_version": "1.9.8", "serial": 1, "resources": resources})


FILES = {
    "main.tf": TOPIC
    + 'data "google_project" "this" {}\noutput "n" { value = data.google_project.this.number }',
    "fixture.yaml": {"variants": {"prod": {"state": "états/prod copy.json"}}},
    "états/prod copy.json": state("this"),
}


def test_check_does_not_read_it_and_says_so(tmp_path, command):
    done = command(write_files(tmp_path, FILES), "check", "--no-explore")
    assert done.jobs
    assert not [job for job in done.jobs if job.given]
    assert not [blob for blob in done.blobs.values() if CANARY.encode() in blob]
    assert "only an upgrade starts from a state" in str(done.results["untested"])


def test_a_matrix_starts_only_its_upgrades_from_it(tmp_path, command):
    variants = {"first": {}, "next": {"upgrade_from": {"google": "4.84.0"}}}
    fixture = {"path": ".", "state": "états/prod copy.json", "variants": variants}
    matrix = {"terraform": "latest", "providers": {"google": "latest"}, "fixtures": [fixture]}
    done = command(write_files(tmp_path, FILES | {"matrix.yaml": matrix}), "run")
    assert {job.header.variant: job.start for job in done.jobs} == {"first": "fresh", "next": "state"}


def test_an_upgrade_needs_no_other_start_beside_a_lock_file(tmp_path, command):
    done = command(write_files(tmp_path, FILES | {".terraform.lock.hcl": lock(google="4.84.0")}), "upgrade")
    assert done.jobs[0].header.baseline.label == "state prod copy.json, google 4.84.0"
    assert CANARY.encode() in done.text("target")


def test_nothing_is_applied_to_it_step_by_step(tmp_path, command):
    files = FILES | {"fixture.yaml": {"state": "états/prod copy.json"}}
    done = command(write_files(tmp_path, files), *UPGRADE, "--stepwise")
    assert {job.start for job in done.jobs if job.before} == {"applied"}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "there is no such state file"),
        ("\n", "this state file is empty"),
        ("Error: no credentials", "this is not JSON"),
        ('{"format_version": "1.0"}', "the output of `show -json`"),
        (state("this").replace('{"number": "canary-51c0de"}', "[1]"), "attributes is not as in a state"),
        (state(*map(str, range(50))), "larger than the limit"),
    ],
)
def test_a_file_that_is_no_state_is_named(tmp_path, command, monkeypatch, content, problem):
    monkeypatch.setattr(user_files, "STATE_LIMIT", 4096)
    files = (
        FILES | {"fixture.yaml": {"state": "prod.tfstate"}} | ({"prod.tfstate": content} if content else {})
    )
    done = command(write_files(tmp_path, files), *UPGRADE)
    assert done.code == 2
    assert "prod.tfstate" in done.said
    assert problem in done.said


def test_a_review_keeps_what_a_moved_block_brings_to_an_edited_resource(tmp_path, command):
    moved = "moved {\n  from = google_pubsub_topic.old\n  to = google_pubsub_topic.this\n}\n"
    main = TOPIC + moved + TOPIC.replace("this", "other")
    top = commit(tmp_path, FILES | {"main.tf": main, "états/prod copy.json": state("other")})
    edited = {
        "main.tf": main.replace("orders", "sales", 1),
        "états/prod copy.json": state("old", "other", "stray"),
    }
    done = command(write_files(top, edited), "review", "--base", "v1")
    kept = json.loads(done.blobs[done.jobs[0].given.state])["resources"]
    assert [resource["name"] for resource in kept] == ["old"]
    assert [edit["file"] for edit in done.results["review"]["edits"]] == ["main.tf"]


def test_a_new_folder_on_a_state_gets_no_all_clear(tmp_path, command):
    top = write_files(commit(tmp_path, {"README": ""}), {f"app/{name}": text for name, text in FILES.items()})
    [entry] = command(top, "review", "--base", "v1").results["untested"]
    assert (entry["what"], entry["is_gap"]) == ("prod copy.json of app", True)


def test_repro_asks_for_a_state_that_has_gone(tmp_path, command):
    top = write_files(commit(tmp_path / "top", FILES), {"main.tf": TOPIC.replace("orders", "sales")})
    [job] = command(top, "review", "--base", "v1", "--out", str(tmp_path / "out")).jobs
    again = ("repro", job.header.id, "--results", str(tmp_path / "out"))
    (top / "états/prod copy.json").unlink()
    assert "the cell ran on this state, which is now absent" in command(top, *again).said
