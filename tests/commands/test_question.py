"""A stored question and its answers are all that `report`, `repro` and a written matrix need."""

import json

import pytest

from tests.commands.helpers import TOPIC, lock, requiring
from tests.e2e.helpers import write_files
from tests.matrix.helpers import RELEASES
from tests.prepare.helpers import commit
from tfmatrix.model.rehearsals import Ages, Rehearsals

RANDOM = 'resource "random_id" "this" { byte_length = 2 }\n'
TOPIC_IN_STATE = {
    "mode": "managed",
    "type": "google_pubsub_topic",
    "name": "this",
    "provider": 'provider["registry.terraform.io/hashicorp/google"]',
    "instances": [{"attributes": {"name": "orders"}}],
}
MATRIX = """
terraform: "1"
providers: {google: ["5", latest], random: ["3.5", latest]}
fixtures:
  - {path: m, upgrade_from: {google: previous, terraform: "1.3", random: "3.5"}, variants: {a: null, b: null}}
"""
QUESTIONS = [
    ["run"],
    ["check", "--var-file", "name.tfvars", "--out-of-scope", "random"],
    ["test"],
    ["range", "m", "--terraform", "1.9"],
    ["upgrade", "m", "--from-google", "5"],
    ["upgrade", "m", "--from-google", "4.17", "--stepwise"],
    ["upgrade", "m", "--from-google", "5", "--bisect"],
    ["upgrade", "m", "--from-ref", "v1"],
    ["upgrade", "m", "--state", "m/old.tfstate"],
    ["review", "--base", "v1"],
]


@pytest.fixture
def project(tmp_path):
    files = {
        "matrix.yaml": MATRIX,
        "name.tfvars": 'name = "given"',
        "m/main.tf": 'variable "name" { default = "a" }\n' + requiring(">= 4.20") + TOPIC + RANDOM,
        "m/.terraform.lock.hcl": lock(google="5.0.0", random="3.5.0"),
        "m/tests/a.tftest.hcl": 'run "a" {}',
        "m/old.tfstate": json.dumps({"version": 4, "resources": [TOPIC_IN_STATE]}),
    }
    commit(tmp_path / "project", files)
    changed = {"m/.terraform.lock.hcl": lock(google="5.1.0", random="3.6.0"), "m/more.tf": "locals {}"}
    return write_files(tmp_path / "project", changed)


@pytest.mark.parametrize("arguments", QUESTIONS, ids=" ".join)
def test_repro_chooses_the_same_job_after_newer_releases_came_out(
    command, reproduced, project, monkeypatch, arguments
):
    jobs = {job.header.id: job for job in command(project, *arguments, "--out", "../out").jobs}
    for name, newer in {"google": "5.9.0 6.48.0 6.49.0 7.0.0", "random": "3.5.0 3.5.1 3.6.0 3.7.0"}.items():
        every = {*RELEASES[name].split(), *newer.split()}
        monkeypatch.setitem(RELEASES, name, " ".join(sorted(every, key=lambda v: [*map(int, v.split("."))])))
    assert jobs
    for cell_id, job in jobs.items():
        again = reproduced(project, cell_id, project.parent / "out")
        assert (again.header.id, again.sides) == (cell_id, job.sides)


@pytest.mark.parametrize("arguments", [*QUESTIONS, ["range", "m", "--every", "--strict"]], ids=" ".join)
def test_a_report_says_what_the_command_said(command, project, arguments):
    first, again = project.parent / "first", project.parent / "again"
    asked = command(project, *arguments, "--out", str(first))
    told = command(project, "report", str(first), "--out", str(again))
    assert told.code == asked.code
    assert asked.said.endswith(told.said.replace(str(again), str(first)))
    assert {f.name: f.read_bytes() for f in again.iterdir()} == {
        f.name: f.read_bytes() for f in first.iterdir()
    }


def test_runs_on_other_releases_merge_into_one_that_repro_can_use(command, reproduced, project):
    runs = [
        command(project, "upgrade", "m", "--from-google", v, "--google", f"{w}", "--out", f"../{v}")
        for v, w in ("45", "56")
    ]
    command(project, "report", "../4", "../5", "--out", "../both")
    for [job] in (run.jobs for run in runs):
        assert reproduced(project, job.header.id, project.parent / "both").sides == job.sides


def test_a_written_matrix_keeps_what_the_options_add_to_a_fixture_file(command, tmp_path):
    files = {
        "m/main.tf": 'variable "a" {}\nvariable "b" {}\n'
        + TOPIC
        + RANDOM
        + 'resource "null_resource" "n" {}',
        "m/fixture.yaml": "var_files: a.tfvars\nout_of_scope: 'null'",
        "m/a.tfvars": "a = 1",
        "b.tfvars": "b = 2",
    }
    options = ["--var-file", "b.tfvars", "--out-of-scope", "random", "--apply", "--google", "5"]
    checked = command(write_files(tmp_path, files), "check", "--write-matrix", *options)
    ran = command(tmp_path, "run")
    assert checked.jobs and [job.target for job in ran.jobs] == [job.target for job in checked.jobs]
    assert ran.results["cells"] == checked.results["cells"]


def test_range_takes_the_steps_that_its_options_ask_for(command, tmp_path):
    write_files(tmp_path, {"main.tf": 'resource "google_pubsub_topic" "a" {}\n'})
    jobs = command(tmp_path, "range", "--apply", "--import", "--objects", "new").jobs
    assert {job.header.rehearsals for job in jobs} == {Rehearsals(apply=True, imports=True, objects=Ages.NEW)}
