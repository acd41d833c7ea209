"""`tfmatrix repro`, and the cache and doctor commands."""

import subprocess

import pytest
from typer.testing import CliRunner

from tests.e2e.helpers import GOOGLE, NULL, TERRAFORM, run_project, tfmatrix, write_files
from tfmatrix.cli.app import app
from tfmatrix.commands import outputs
from tfmatrix.commands.repro import results_holding
from tfmatrix.results.storage import dump_results, load_results, rebased

pytestmark = pytest.mark.binaries

CELL = f"topic/default/terraform-{TERRAFORM}/google-{GOOGLE}"
FILES = {
    "topic/main.tf": 'variable "name" {}\nresource "google_pubsub_topic" "main" {\n  name = var.name\n}\n',
    "matrix.yaml": {
        "terraform": [TERRAFORM],
        "providers": {"google": [GOOGLE]},
        "fixtures": [
            {"path": "topic", "vars": {"name": "after"}, "upgrade_from": {"vars": {"name": "before"}}}
        ],
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repro it's")
    assert f"tfmatrix repro {CELL}" in run_project(folder, FILES).stdout
    return folder


def repro(project, *arguments, **options):
    return tfmatrix(
        project, "repro", *arguments, "--results", "reports/results.json", "--runner", "local", **options
    )


def test_the_script_shows_the_replacement_and_keeps_edits(project):
    directory = repro(project, CELL, "--out", "by hand").out
    command = [directory / "run.sh", "--runner", "local"]
    assert "forces replacement" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    main = directory / "work" / "main.tf"
    main.write_text(main.read_text().replace("var.name", '"before"'))
    assert "No changes" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_shell_has_the_cells_core_and_passes_its_exit_code_on(project):
    outcome = repro(project, CELL, "--shell", "--out", "shell", input="terraform version; exit 7\n")
    assert (outcome.code, f"Terraform v{TERRAFORM}" in outcome.stdout) == (7, True)


def test_a_wrong_id_gets_the_nearest(project):
    outcome = repro(project, CELL.replace("default", "defualt"))
    assert (outcome.code, f"Did you mean {CELL}?" in outcome.stderr) == (2, True)


def test_a_folder_with_other_files_is_left_alone(project):
    assert repro(project, CELL, "--out", "topic").code == 2
    assert [path.name for path in (project / "topic").iterdir()] == ["main.tf"]


def test_a_filled_cache_serves_an_offline_run_and_the_last_run_serves_repro(tmp_path):
    env = {"TFMATRIX_CACHE_DIR": str(tmp_path / "cache")}
    matrix = {"terraform": [TERRAFORM], "providers": {"null": [NULL]}, "fixtures": ["a"]}
    write_files(tmp_path, {"a/main.tf": 'resource "null_resource" "a" {}\n', "matrix.yaml": matrix})

    def command(*arguments):
        return tfmatrix(tmp_path, *arguments, env=env)

    offline = ("run", "--offline", "--no-cache", "--runner", "local")
    assert command(*offline).code == 3
    assert "2 binaries for 1 cells" in command("cache", "fill").stdout
    assert f"null {NULL}" in command("cache").stdout
    assert command(*offline).code == 0
    assert command("repro", f"a/default/terraform-{TERRAFORM}/null-{NULL}", "--runner", "local").code == 0
    assert len(list(tmp_path.glob("cache/repro/*/work/main.tf"))) == 1
    assert "Removed 2 binaries" in command("cache", "prune", "--all").stdout
    assert command(*offline).code == 3


def test_doctor_says_what_is_missing_and_how_to_get_it(tmp_path):
    outcome = tfmatrix(tmp_path, "doctor")
    [beta] = [line for line in outcome.stdout.splitlines() if line.startswith("google-beta")]
    assert (outcome.code, "NO" in beta, "--ga-for-beta" in beta) == (0, True, True)
    assert any(line.split()[:2] == ["terragrunt", "yes"] for line in outcome.stdout.splitlines())


@pytest.mark.parametrize("kept", ["reports", "docs/published", None])
def test_the_reports_command_works_in_a_clone_that_has_run_nothing(project, tmp_path, monkeypatch, kept):
    clone = write_files(tmp_path / "clone", FILES)
    if kept:
        moved = rebased(load_results(project / "reports"), project / "reports", project / kept)
        write_files(clone, {f"{kept}/results.json": dump_results(moved)})
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], cwd=clone, check=True)
    monkeypatch.setattr(outputs, "cache_dir", lambda: tmp_path / "empty")
    monkeypatch.chdir(clone / "topic")
    assert results_holding(CELL) == (kept and clone / kept / "results.json")
    done = CliRunner().invoke(app, ["repro", CELL, "--runner", "local", "--out", str(tmp_path / "out")])
    assert (done.exception, (tmp_path / "out" / "start.tfstate").exists()) == (None, True)
