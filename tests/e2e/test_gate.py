"""Exit 0 is earned: the changes of pull_requests.txt, as the folders of one repository."""

import posixpath
import re
from pathlib import Path

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, tfmatrix, write_files
from tests.prepare.helpers import commit, git

pytestmark = pytest.mark.binaries

_, *PARTS = re.split(
    r"(?m)^=== (\S+) (\d)\n", Path(__file__).with_name("pull_requests.txt").read_text("utf-8")
)
CODES = dict(zip(PARTS[::3], map(int, PARTS[1::3]), strict=True))
BACKEND = 'terraform {{\n  backend "gcs" {{\n    bucket = "state"\n    prefix = "{}"\n  }}\n}}'
READS = """data "terraform_remote_state" "{}" {{
  backend = "gcs"
  config  = {{ bucket = "state", prefix = "{}" }}
}}"""
BUCKET = 'resource "google_storage_bucket" "this" {{\n  name = {}\n  location = {}\n  {}\n}}'
IMPORT = "import {{\n  to = {}\n  id = {}\n  {}\n}}"
FORGET = "removed {{\n  from = {}\n  lifecycle {{ destroy = false }}\n}}"
BLOCKS = {"BUCKET": BUCKET, "IMPORT": IMPORT, "FORGET": FORGET}


def block(call):
    return BLOCKS[call[1]].format(*call[2].split(";"), "")


def files_of(side):
    for name, case in zip(PARTS[::3], PARTS[2::3], strict=True):
        _, *parts = re.split(r"(?m)^--- (\S+)\n", case)
        for file, text in zip(parts[::2], parts[1::2], strict=True):
            path = posixpath.normpath(f"{name}/{file}")
            text = re.sub(r"(?s)«(.*?)¦(.*?)»", rf"\{side}", text)
            text = re.sub(r"BACKEND\((\w+)\)", BACKEND.format(r"\1"), text)
            text = text.replace("BACKEND", BACKEND.format(posixpath.dirname(path)))
            text = re.sub(r"READS\((\w+)\)", READS.format(r"\1", rf"{name}/\1"), text)
            yield path, re.sub(r"(?m)^(BUCKET|IMPORT|FORGET)\((.*)\)$", block, text)


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    before, after = ({path: text for path, text in files_of(side) if text.strip()} for side in (1, 2))
    top = write_files(commit(tmp_path_factory.mktemp("changes"), before), after)
    for path in before.keys() - after.keys():
        (top / path).unlink()
    git(top, "add", "--all")  # so that it sees what was renamed
    options = ["--terraform", TERRAFORM, "--google", GOOGLE, "--runner", "local"]
    return tfmatrix(top, "review", "--base", "v1", *options, "--out", tmp_path_factory.mktemp("out")).results


def within(name, path):
    return re.split("[/:]", path)[0] == name


@pytest.mark.parametrize(("name", "code"), CODES.items())
def test_a_change_earns_its_exit_code(reviewed, name, code):
    findings = [f for cell in reviewed["cells"] if within(name, cell["fixture"]) for f in cell["findings"]]
    failing = [f["summary"] for f in findings if not f["expected"] and f["kind"] != "inconclusive"]
    failing += [c["name"] for c in reviewed["interface"] if c["breaking"] and within(name, c["fixture"])]
    edits = [edit for edit in reviewed["review"]["edits"] if within(name, edit["file"])]
    unanswered = [edit["why"] for edit in edits if edit["status"] == "unanswered"]
    assert (1 if failing else 3 if unanswered else 0) == code, (failing, edits)
    assert edits or code == 1


def test_a_refusal_that_both_ages_meet_is_one_finding(reviewed):
    [cell] = [cell for cell in reviewed["cells"] if cell["fixture"] == "refusal-where-the-base-never-settles"]
    assert [(f["kind"], f["objects"]) for f in cell["findings"] if f["stage"] == "settle"] == [
        ("invalid", None)
    ]


def test_the_objects_that_were_made_up_are_listed(reviewed):
    [cell] = [cell for cell in reviewed["cells"] if cell["fixture"] == "image-of-another-project"]
    assert "compute/projects/other/global/images/web" in cell["invented"]


def test_what_reads_a_replaced_resource_is_rehearsed_too(reviewed):
    [cell] = [cell for cell in reviewed["cells"] if cell["fixture"] == "replacement-reaches-a-reader"]
    assert {f["address"] for f in cell["findings"] if f["kind"] == "replace"} == {
        "google_pubsub_topic.this",
        "google_pubsub_subscription.this",
    }


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("imported-under-a-new-name", "rehearsed", "differs"),
        ("imported-earlier-with-another-id", "inert", "alike"),
        ("imported-earlier-and-now-elsewhere", "unanswered", "not_imported"),
        ("imported-project-that-is-made-up", "unanswered", "not_imported"),
        ("removed-and-kept", "rehearsed", "differs"),
        ("removed-earlier", "inert", "unreached"),
    ],
)
def test_an_import_or_removed_block_has_its_status(reviewed, name, status, reason):
    edits = (edit for edit in reviewed["review"]["edits"] if within(name, edit["file"]))
    found = {(e["status"], e["reason"]) for e in edits if e["subject"].startswith(("import ", "removed "))}
    assert found == {(status, reason)}
