"""What `check`, `range`, `upgrade` and `run` do before any binary starts."""

import pytest

from tests.commands.helpers import TOPIC, requiring
from tests.e2e.helpers import GOOGLE, write_files
from tests.e2e.test_module_commands import MODULE


@pytest.fixture
def module(tmp_path):
    return write_files(tmp_path / "gke", MODULE)


def ids(listed):
    return [line for line in listed.said.splitlines() if "/default/" in line]


@pytest.mark.parametrize(
    "options", [[], ["--google", "5,4.47.0", "--terraform", "1.9", "--only", "examples/*"]]
)
def test_the_written_matrix_gives_the_same_cells(command, module, options):
    write_files(module, {"modules/off the axis: é/main.tofu": 'output "a" { value = 1 }'})
    chosen = command(module, "check", "--list", "--write-matrix", *options)
    assert "examples/simple/default/terraform-1." in chosen.said
    assert ids(command(module, "run", "--list")) == ids(chosen)
    again = command(module, "check", "--list", "--write-matrix")
    assert again.code == 2 and "exists already" in again.said


def test_an_upgrade_to_its_own_start_says_that_nothing_is_rehearsed(command, module):
    listed = command(module, "upgrade", "--from-google", GOOGLE, "--google", GOOGLE, "--list")
    assert "first plan only" in listed.said


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["upgrade"], "Say where the upgrade starts"),
        (["upgrade", "--state", "gone"], "gone is not a file"),
        (["upgrade", "--state", "main.tf"], "--from-google"),
        (["upgrade", "--from-google", "old"], "--from-google: `old` is not a version"),
        (["upgrade", "--from-google", "5,6"], "starts on one release"),
        (["run", "examples"], "Name a matrix file"),
        (["range", "examples"], "holds no .tf"),
        (["check", "--only", "example/simple"], "Did you mean `examples/simple`?"),
    ],
)
def test_mistakes_exit_2_with_the_fix(command, module, arguments, words):
    done = command(module, *arguments)
    assert done.code == 2 and words in done.said


def test_repro_of_a_directory_that_it_left_asks_for_shell(command, tmp_path):
    done = command(write_files(tmp_path, {"cell/task.json": "{}"}), "repro", "cell")
    assert done.code == 2 and "Add --shell" in done.said


@pytest.mark.parametrize(("floor", "tried"), [("3.6", ["3.6.0"]), ("3.5", ["3.5.0", "3.6.0"])])
def test_range_tries_no_helper_below_its_declared_floor(command, tmp_path, floor, tried):
    text = requiring(f">= {floor}", "random") + TOPIC + 'resource "random_id" "a" { byte_length = 2 }\n'
    done = command(write_files(tmp_path, {"main.tf": text}), "range", "--terraform", "1.9")
    assert [[*found["probes"]] for found in done.results["ranges"] if found["name"] == "random"] == [tried]
