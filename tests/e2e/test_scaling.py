"""The result cache, shards and Dask all give the results of a single run."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.e2e.helpers import NULL, TERRAFORM, TFMATRIX, share_downloads, tfmatrix, write_files

pytestmark = pytest.mark.binaries

TRIGGER = (
    'variable "v" {}\nresource "null_resource" "a" {\n  triggers = { v = var.v, f = file("f.txt") }\n}\n'
)


def matrix(releases=("3.2.1", NULL), value="new"):
    fixtures = [
        {"path": "a", "vars": {"v": value}, "upgrade_from": {"vars": {"v": "old"}}},
        {"path": "b", "vars": {"v": "same"}},
        "broken",
    ]
    return {"terraform": [TERRAFORM], "providers": {"null": [*releases]}, "fixtures": fixtures}


FILES = {
    **{f"{name}/main.tf": TRIGGER for name in "ab"},
    **{f"{name}/f.txt": "one" for name in "ab"},
    "broken/main.tf": 'resource "null_resource" "a" {\n  nope = 1\n}\n',
    "matrix.yaml": matrix(),
}


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return {"TFMATRIX_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture(scope="module")
def single(tmp_path_factory, env):
    outcome = tfmatrix(
        write_files(tmp_path_factory.mktemp("single"), FILES), "run", "--runner", "local", env=env
    )
    assert sorted(set(outcome.verdicts.values())) == ["ok", "replace", "unsupported"]
    return outcome


@pytest.fixture
def run(tmp_path, env, single):
    def run(*options, changed=None):
        return tfmatrix(
            write_files(tmp_path, FILES | (changed or {})), "run", "--runner", "local", *options, env=env
        )

    return run


def computed(outcome):
    return sorted(
        re.findall(r"^\[\d+/\d+\] (\w+)/\S+/null-(\S+): [\w-]+(?:,|$)", outcome.stderr, re.MULTILINE)
    )


def test_an_unchanged_matrix_runs_nothing_wherever_it_is(run, single):
    again = run()
    assert (computed(again), again.cells) == ([], single.cells)
    assert len(computed(run("--no-cache"))) == len(single.cells)


@pytest.mark.parametrize(
    ("changed", "rerun"),
    [
        ({"b/main.tf": TRIGGER + "# edited\n"}, [("b", "3.2.1"), ("b", NULL)]),
        ({"b/f.txt": "two"}, [("b", "3.2.1"), ("b", NULL)]),
        ({"matrix.yaml": matrix(value="newer")}, [("a", "3.2.1"), ("a", NULL)]),
        (
            {"matrix.yaml": matrix(("3.2.1", "3.2.3", NULL))},
            [(name, "3.2.3") for name in ("a", "b", "broken")],
        ),
    ],
)
def test_only_what_changed_runs_again(run, changed, rerun):
    assert computed(run(changed=changed)) == rerun


def test_expectations_apply_to_cached_results(run):
    rules = {"a": "replace", "broken": "unsupported"}
    outcome = run(changed={f"{name}/fixture.yaml": {"expect": [{"verdict": v}]} for name, v in rules.items()})
    assert (outcome.code, computed(outcome)) == (0, [])


def test_an_undecided_cell_is_tried_again_only_if_that_may_help(run):
    changed = {"b/main.tf": TRIGGER + 'variable "unset" {}\n', "matrix.yaml": matrix(("3.99.0", NULL))}
    first, second = (computed(run("--only", "b", changed=changed)) for _ in range(2))
    assert (first, second) == ([("b", NULL), ("b", "3.99.0")], [("b", "3.99.0")])


def test_damaged_results_baselines_and_schemas_are_computed_again(run, env, single, tmp_path):
    cache = tmp_path.joinpath(env["TFMATRIX_CACHE_DIR"])
    for path in [*cache.glob("results/*"), *cache.glob("store/*/schema.bin")]:
        if content := bytearray(path.read_bytes().replace(b"triggers", b"truggers")):  # a lock is empty
            content[len(content) // 2] ^= 1
            path.write_bytes(content)
    again = run()
    assert (len(computed(again)), again.cells) == (len(single.cells), single.cells)


def test_three_shards_merge_into_the_single_run(run, single, tmp_path, env):
    shards = [
        run("--shard", f"{index}/3", "--out", f"shard-{index}", "--no-cache").out for index in (1, 2, 3)
    ]
    merged = tfmatrix(tmp_path, "report", *shards, "--out", "merged", env=env)
    assert (merged.code, merged.results["cells"]) == (single.code, single.results["cells"])
    partial = tfmatrix(tmp_path, "report", *shards[:2], "--out", "partial", env=env)
    assert "3" in partial.results["incomplete"][0]


def test_a_dask_cluster_survives_a_killed_worker(tmp_path, env, single):
    import distributed

    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=0, **loopback) as cluster, ExitStack() as stack:

        def start(command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.kill)
            return process

        worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        worker += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
        caches = [tmp_path / "worker-1", tmp_path / "worker-2"]
        share_downloads(caches[1])
        workers = [start(worker, env=os.environ | {"TFMATRIX_CACHE_DIR": str(cache)}) for cache in caches]
        cluster.wait_for_workers(2, timeout=120)
        folder = write_files(tmp_path / "project", FILES)
        command = [*TFMATRIX, "run", "--runner", "local", "--scheduler", cluster.scheduler_address]
        client = start(command, cwd=folder, env=os.environ | {"TFMATRIX_CACHE_DIR": str(tmp_path / "client")})
        while not any(caches[0].glob("store/*/binary")):  # it is in the middle of its first cell
            assert client.poll() is None
            time.sleep(0.05)
        workers[0].kill()
        assert client.wait(300) == single.code
    assert (folder / "reports" / "results.json").read_bytes() == (single.out / "results.json").read_bytes()
    assert not any((tmp_path / "client").glob("store/*/binary"))
