"""tfmatrix overwrites and deletes only what it wrote."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.commands.helpers import TOPIC
from tests.e2e.helpers import write_files
from tfmatrix.commands.cache import prune
from tfmatrix.commands.outputs import REPORTS, require_room, require_room_for_repro
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.workspace import digest
from tfmatrix.support.paths import cache_dir

RELEASED = Path(__file__).parents[1] / "results" / "released"
COMMANDS = [["check"], ["range"], ["upgrade", "--from-google", "5"], ["report", str(RELEASED / "run")]]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [*((c, "index.html") for c in COMMANDS), *((["range"], n) for n in [*REPORTS, "range.json"])],
)
def test_a_user_s_file_is_refused_before_the_run(command, tmp_path, arguments, name):
    write_files(tmp_path, {"main.tf": TOPIC, f"docs/{name}": "# Compatibility\n\nOurs."})
    planned = command(tmp_path, *arguments, "--out", "docs")
    assert (planned.code, planned.jobs) == (2, []) and f"docs/{name}" in planned.said
    assert [path.name for path in (tmp_path / "docs").iterdir()] == [name]


def test_reports_of_this_and_the_released_version_are_written_again(command, tmp_path):
    write_files(
        shutil.copytree(RELEASED / "range", tmp_path / "out").parent, {"main.tf": TOPIC, "out/mine": ""}
    )
    for _ in range(2):
        assert command(tmp_path, "range", "--out", "out").code == 0
    for file in (tmp_path / "out").iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    require_room(tmp_path / "out", [*REPORTS, "range.json"])


@pytest.mark.parametrize("name", ["task.json", "run.sh", "work/main.tf", "work/notes.txt"])
def test_repro_keeps_what_the_user_wrote(tmp_path, name):
    task = {"task": {"tree": {"files": {"main.tf": digest(b"ours")}, "disarmed": {}, "var_files": []}}}
    write_files(
        tmp_path, {"task.json": json.dumps(task), "work/main.tf": "ours", "work/terraform.tfstate": ""}
    )
    require_room_for_repro(tmp_path)
    with pytest.raises(ConfigError, match=name):
        require_room_for_repro(write_files(tmp_path, {name: "{}"}))


def test_a_cache_folder_may_hold_the_user_s_files(command, tmp_path):
    mine = [
        "results/a.csv",
        "results/b/c",
        "modules/vpc/main.tf",
        "schemas/a.json",
        "conda-forge/a",
        "last-run",
    ]
    mine += ["reports/q1.md", "reports/q1-20240101/x/index.html"]
    mine += [f"store/{'b' * 64}/photo.jpg", f"store/{'c' * 64}"]
    ours = [f"results/{'a' * 64}", f"modules/{'a' * 32}/main.tf", f"schemas/{'a' * 64}.zlib"]
    ours += [f"store/{'a' * 64}/{name}" for name in ("binary", "schema.bin")]
    cache = write_files(cache_dir(), dict.fromkeys(mine + ours, "text"))
    command(
        write_files(tmp_path, {"main.tf": TOPIC}), "check", "--out", str(cache / "reports/a-0123abcd/check")
    )
    for name in mine:
        os.utime(cache / name, (0, 0))
    prune(everything=False)
    prune(everything=True)
    left = {p.relative_to(cache).as_posix(): p.read_text() for p in cache.rglob("*") if p.is_file()}
    assert {
        name: text for name, text in left.items() if not name.startswith("store/.index")
    } == dict.fromkeys(mine, "text")
