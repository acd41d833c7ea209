"""The old side of `--from-ref` and `upgrade_from.ref` is what was deployed."""

import random
import re

import pytest

from tests.commands.helpers import TOPIC, lock, requiring
from tests.e2e.helpers import write_files
from tests.e2e.histories import SOURCES, History
from tests.prepare.helpers import commit, git

LOCK = ".terraform.lock.hcl"
UPGRADE = ("upgrade", "--from-ref", "v1")
NAMED = 'variable "name" {}\nvariable "size" { default = 1 }\n' + TOPIC


def releases(planned):
    [job] = planned.jobs
    return [" ".join(r.version for r in side.providers.values()) for side in reversed(job.sides)]


@pytest.mark.parametrize(
    ("old", "new", "options", "expected"),
    [
        ({"v.tf": requiring("6.48.0")}, {"v.tf": requiring("6.49.0")}, [], ["6.48.0", "6.49.0"]),
        ({"v.tf": requiring("6.49.0")}, {"v.tf": requiring("5.0.0")}, [], ["6.49.0", "5.0.0"]),
        ({"m/v.tf": requiring("< 6")}, {"m/v.tf": requiring("< 7")}, [], ["5.1.1", "6.49.0"]),
        ({LOCK: lock(google="5.0.0")}, {LOCK: lock(google="5.1.0")}, [], ["5.0.0", "5.1.0"]),
        ({LOCK: lock(google="5.0.0")}, {}, [], ["5.0.0", "5.0.0"]),
        ({LOCK: lock(google="5.0.0").replace("\n", "\r").encode()}, {}, [], ["5.0.0", "5.0.0"]),
        ({LOCK: lock(google="5.0.0")}, {}, ["--google", "6.48.0"], ["5.0.0", "6.48.0"]),
        ({LOCK: lock(google="5.0.0")}, {}, ["--from-google", "4.2.0"], ["4.2.0", "6.49.0"]),
        ({LOCK: lock(google="5.0.0")}, {"v.tf": requiring("> 6")}, [], ["5.0.0", "6.49.0"]),
        ({}, {}, ["--google", "5.0.0"], ["5.0.0", "5.0.0"]),
        ({"v.tf": requiring("> 6")}, {}, ["--google", "5.0.0"], ["5.0.0", "5.0.0"]),
        (
            {"v.tf": requiring("> 3", "random"), LOCK: lock(google="5.0.0", random="3.6.0")},
            {LOCK: lock(google="5.0.0", random="3.5.0")},
            [],
            ["5.0.0 3.6.0", "5.0.0 3.5.0"],
        ),
    ],
)
def test_each_side_has_its_own_releases(command, tmp_path, old, new, options, expected):
    commit(tmp_path, {"main.tf": 'module "m" { source = "./m" }', "m/main.tf": TOPIC} | old)
    assert releases(command(write_files(tmp_path, new | {"new.tf": "#"}), *UPGRADE, *options)) == expected


def test_the_old_side_has_a_core_that_it_allows(command, tmp_path):
    commit(tmp_path, {"main.tf": TOPIC, "v.tf": 'terraform { required_version = "~> 1.3.0" }'})
    [job] = command(write_files(tmp_path, {"v.tf": ""}), *UPGRADE).jobs
    assert (job.baseline.core.version, job.target.core.version) == ("1.3.9", "1.10.3")


def test_a_matrix_takes_the_lock_file_and_the_fixture_file_from_the_ref(command, tmp_path):
    fixture = (
        "var_files: {0}.tfvars\nvariants: {{a: {{vars: {{name: {0}-name}}}}}}\nupgrade_from: {{ref: v1}}"
    )
    matrix = "terraform: 1.9.8\nproviders: {google: 6.49.0}\nfixtures: m"
    old = {
        "m/fixture.yaml": fixture.format("old"),
        "m/old.tfvars": "size = 77",
        f"m/{LOCK}": lock(google="5.0.0"),
    }
    commit(tmp_path, {"matrix.yaml": matrix, "m/main.tf": NAMED} | old)
    (tmp_path / "m/old.tfvars").unlink()
    planned = command(
        write_files(tmp_path, {"m/fixture.yaml": fixture.format("new"), "m/new.tfvars": ""}), "run"
    )
    assert releases(planned) == ["5.0.0", "6.49.0"]
    assert b"old-name" in planned.text("baseline") and b"77" in planned.text("baseline")
    assert b"new-name" in planned.text("target") and b"77" not in planned.text("target")


def test_a_renamed_variable_file_is_followed(command, tmp_path):
    commit(tmp_path, {"main.tf": NAMED, "a.tfvars": 'name = "a"\nsize = 77\n'})
    git(tmp_path, "mv", "a.tfvars", "b.tfvars")
    planned = command(write_files(tmp_path, {"b.tfvars": "size = 88"}), *UPGRADE, "--var-file", "b.tfvars")
    assert b"77" in planned.text("baseline")


@pytest.mark.parametrize(("is_tracked", "words"), [(True, "did not exist at v1"), (False, "does not track")])
def test_a_variable_file_that_the_ref_lacks(command, tmp_path, is_tracked, words):
    commit(tmp_path, {"main.tf": NAMED})
    write_files(tmp_path, {"a.tfvars": 'name = "given"\nsize = 77\n', "new.tf": "#"})
    git(tmp_path, "add", "a.tfvars" if is_tracked else "main.tf")
    planned = command(tmp_path, *UPGRADE, "--var-file", "a.tfvars")
    assert b"given" in planned.text("baseline") and (b"77" in planned.text("baseline")) != is_tracked
    assert words in planned.said and "neither tracks nor ignores new.tf" in planned.said


@pytest.mark.parametrize(
    ("folder", "old", "new", "expected"),
    [
        ("prod", "m1", "m2", ["first", "second"]),
        ("prod", "m1", "main", ["first", "today"]),
        ("prod", "main", "main", ["third", "today"]),
        ("examples/a", "m1", "m2", ["third", "today"]),
    ],
)
def test_a_call_to_this_repository_gets_the_tag_that_it_pins(command, tmp_path, folder, old, new, expected):
    call = 'module "m" {{ source = "git::https://example.com/acme/infra.git//m?ref={}" }}'.format
    commit(tmp_path, {"m/main.tf": TOPIC + "# first"}, "m1")
    commit(tmp_path, {"m/main.tf": TOPIC + "# second"}, "m2")
    commit(tmp_path, {"m/main.tf": TOPIC + "# third", f"{folder}/main.tf": call(old)})
    git(tmp_path, "remote", "add", "origin", "git@example.com:acme/infra.git")
    write_files(tmp_path, {"m/main.tf": TOPIC + "# today", f"{folder}/main.tf": call(new)})
    planned = command(tmp_path, *UPGRADE, folder)
    assert [re.findall(r"# (\w+)", planned.text(side).decode()) for side in ("baseline", "target")] == [
        [word] for word in expected
    ]
    assert ("main is no tag or commit" in planned.said) == (old == "main")


def test_a_folder_that_the_ref_lacks(command, tmp_path):
    write_files(commit(tmp_path, {"a/main.tf": TOPIC}), {"b/main.tf": TOPIC})
    alone = command(tmp_path, *UPGRADE, "b")
    assert alone.code == 2 and "does not exist at v1" in alone.said
    write_files(tmp_path, {"matrix.yaml": "terraform: 1.9.8\nfixtures: {path: '*', upgrade_from: {ref: v1}}"})
    assert command(tmp_path, "run").verdicts == {"a": "ok", "b": "inconclusive"}


@pytest.mark.parametrize("seed", range(3 * len(SOURCES)))
def test_a_ref_is_like_itself_and_unlike_an_edit(command, tmp_path, seed):
    history = History.draw(random.Random(seed), SOURCES[seed % len(SOURCES)])
    history.deploy(tmp_path)
    same = command(tmp_path, *UPGRADE, *history.options)
    assert same.jobs[0].baseline is None and same.results["cells"][0]["baseline"]["identical"]
    assert (same.code, same.said.count("both sides are identical")) == (0, 2)

    history.edit(tmp_path)
    edited = command(tmp_path, *UPGRADE, *history.options)
    [job] = edited.jobs
    before, after = (set(side.workspace.tree.blobs) for side in (job.baseline, job.target))
    [was], [now] = ([edited.blobs[sha256] for sha256 in only] for only in (before - after, after - before))
    assert was.replace(history.before.encode(), history.after.encode()) == now
    assert job.baseline.providers == job.target.providers
