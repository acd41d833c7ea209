"""A fault ends in a retry, an undecided cell or a clear error. It loses nothing and leaves nothing."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import docker
import psutil
import pytest

from tests.e2e.helpers import TFMATRIX, write_files
from tests.runners.helpers import ISOLATED, REPOSITORY, containers_of, wait_until
from tests.runners.runs import Project

pytestmark = pytest.mark.binaries


@pytest.fixture
def make_project(tmp_path):
    projects = []
    yield lambda cells: projects.append(Project(tmp_path, cells)) or projects[-1]
    for run in (run for project in projects for run in project.runs):
        run.host.kill()
        run.host.wait()


def assert_next_run_is_right(project, runner, *, keeps_a_cell=False):
    outcome = project.start(runner).finish()
    assert (outcome.code, set(outcome.verdicts.values())) == (0, {"replace"})
    assert not keeps_a_cell or "cached" in outcome.stdout + outcome.stderr


@pytest.mark.parametrize(
    ("kind", "options"), [("provider", []), ("provider", ["--no-relay"]), ("terraform", []), ("worker", [])]
)
def test_a_process_that_is_killed_again_and_again_leaves_the_cell_undecided(make_project, kind, options):
    project = make_project(cells=1)
    run = project.start("local", *options)
    while run.host.poll() is None:
        for process in run.processes(kind):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(0.002)
    outcome = run.finish()
    assert (outcome.code, set(outcome.verdicts.values())) == (3, {"inconclusive"})
    assert run.leftovers() == []
    assert_next_run_is_right(project, "local")


@pytest.mark.parametrize("kind", ["provider", "terraform"])
def test_kills_at_odd_moments_give_no_wrong_verdict(make_project, kind):
    run = make_project(cells=6).start("local")
    chance, seen = random.Random(0), set()
    while run.host.poll() is None:
        for process in set(run.processes(kind)) - seen:
            seen.add(process)
            if len(seen) > 8 and chance.random() < 0.3:  # the first ones make the baseline
                time.sleep(chance.random() * 0.08)
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        time.sleep(0.02)
    outcome = run.finish()
    assert len(seen) > 8
    assert outcome.code in (0, 3)
    assert set(outcome.verdicts.values()) <= {"replace", "inconclusive"}


@pytest.mark.parametrize("name", ISOLATED)
def test_a_killed_worker_or_container_is_replaced(make_project, name):
    run = make_project(cells=3).start(name)
    run.freeze_after_a_cell()
    if name == "docker":
        [container] = containers_of(run.host.pid)
        docker.from_env().api.kill(container["Id"])
    else:
        [worker] = run.processes("worker")
        worker.kill()
    outcome = run.finish()
    assert (outcome.code, list(outcome.verdicts.values())) == (0, ["replace"] * 3)
    assert run.leftovers() == []
    assert name != "docker" or not containers_of(run.host.pid)


@pytest.mark.parametrize("name", ISOLATED)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name)
def test_a_signal_keeps_finished_cells_and_the_last_report(make_project, name, number):
    project = make_project(cells=3)
    run = project.start(name)
    run.freeze_after_a_cell()
    os.killpg(run.host.pid, number)
    assert run.finish().code == (-number if number == signal.SIGKILL else 130)

    def nothing_is_left():
        return not run.leftovers() and (name != "docker" or not containers_of(run.host.pid))

    assert wait_until(nothing_is_left) if number == signal.SIGKILL else nothing_is_left()
    assert project.report_is_untouched()
    assert_next_run_is_right(project, name, keeps_a_cell=True)


@pytest.fixture
def second_engine(monkeypatch):
    """Points the test at an engine of its own, and gives the id of the process that holds it."""
    if "tfmatrix-docker" not in os.environ.get("DOCKER_HOST", ""):
        pytest.skip("needs a machine on which .ci/private-docker works")
    command = [REPOSITORY / ".ci/private-docker", "sh", "-c", "echo $DOCKER_HOST; cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as script:
        address = script.stdout.readline().strip()
        assert address, "the engine did not start"
        monkeypatch.setenv("DOCKER_HOST", address)
        yield int(Path(address.removeprefix("unix://")).with_name("pid").read_text())


@pytest.mark.docker
def test_a_lost_engine_is_a_clear_error(make_project, second_engine):
    project = make_project(cells=3)
    run = project.start("docker")
    run.freeze_after_a_cell()
    os.kill(second_engine, signal.SIGKILL)
    outcome = run.finish()
    assert outcome.code == 4
    assert "The Docker engine was lost" in outcome.stderr
    assert project.report_is_untouched()
    assert any(path.is_file() for path in project.cache.glob("results/**/*"))
    wait_until(lambda: not run.leftovers())


@pytest.mark.parametrize("folder", ["reports", "cache/results"])
def test_a_full_disk_is_a_clear_error(make_project, folder):
    project = make_project(cells=1)
    on_a_full_disk = f"""
        mkdir -p small {folder} && mount -t tmpfs -o size=64k tmpfs small && cp -r {folder}/. small || exit
        cat /dev/zero > small/filler 2> /dev/null
        mount --bind small {folder} && "$@"
        code=$?
        umount {folder} && rm small/filler && cp -r small/. {folder} && exit $code
    """
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", on_a_full_disk, "sh", *TFMATRIX]
    outcome = project.start("local", command=command).finish()
    assert outcome.code == 4
    assert "space" in outcome.stderr.splitlines()[-1]
    assert project.report_is_untouched()
    assert_next_run_is_right(project, "local", keeps_a_cell=folder == "reports")


@pytest.mark.parametrize("kibibytes", [32, 700])
def test_full_scratch_space_is_never_blamed_on_the_configuration(make_project, kibibytes):
    """The sizes run out while the files are laid out, or later, while Terraform writes."""
    project = make_project(cells=1)
    write_files(project.folder, {"module/large.tf": f"# {os.urandom(300_000).hex()}\n"})
    shrink = f"from tfmatrix.runners import layout; layout.SCRATCH_BYTES = {kibibytes * 1024}"
    command = [sys.executable, "-c", f"{shrink}; from tfmatrix.cli.main import main; exit(main())"]
    outcome = project.start("local", command=command).finish()
    if outcome.code == 4:
        assert "space" in outcome.stderr
    else:
        assert (outcome.code, set(outcome.verdicts.values())) == (3, {"inconclusive"})
