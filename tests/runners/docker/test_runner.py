import contextlib
import io
import os
import shutil
import subprocess
import tarfile
import uuid
from pathlib import Path

import docker
import pytest

from tests.runners.helpers import (
    PATIENCE,
    STAND_IN,
    Notices,
    ask,
    containers_of,
    host_process,
    stand_in_runner,
    wait_until,
)
from tfmatrix.model.errors import UnavailableError
from tfmatrix.runners import choose
from tfmatrix.runners.base import WorkerLost
from tfmatrix.runners.choose import choose_runner
from tfmatrix.runners.docker import image
from tfmatrix.runners.docker.container import DockerEngine
from tfmatrix.runners.docker.runner import DockerRunner

pytestmark = pytest.mark.docker


@pytest.fixture
def runner(store):
    with contextlib.closing(stand_in_runner("docker", store)) as runner:
        yield runner


@pytest.fixture
def base_without_python(monkeypatch):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(tarfile.TarInfo(uuid.uuid4().hex))
    api, name = docker.from_env().api, f"tfmatrix-test-{uuid.uuid4().hex}"
    api.import_image_from_data(archive.getvalue(), repository=name)
    monkeypatch.setenv("TFMATRIX_BASE_IMAGE", name)
    yield name
    api.remove_image(name)


def test_a_container_has_limits_and_keeps_no_log(runner):
    runner.start()
    [container] = containers_of(os.getpid())
    settings = docker.from_env().api.inspect_container(container["Id"])["HostConfig"]
    assert settings["Memory"] > 0
    assert settings["PidsLimit"] > 0
    assert not settings["SecurityOpt"] and not settings.get("Init")  # the snap's engine would start nothing
    assert (settings["NetworkMode"], settings["LogConfig"]["Type"]) == ("none", "none")


def test_scratch_is_writable_with_only_the_options_that_podman_takes(runner):
    worker = runner.start()
    [container] = containers_of(os.getpid())
    mounts = docker.from_env().api.inspect_container(container["Id"])["HostConfig"]["Tmpfs"]
    used = {option.partition("=")[0] for options in mounts.values() for option in options.split(",")}
    assert used <= {"exec", "noexec", "ro", "rw", "size", "mode"}  # from Podman's pkg/util/mount_opts.go
    assert ask(worker, "Path(options.scratch, 'new').write_text('four')") == 4


def test_scratch_is_wiped_of_a_folder_that_cannot_be_entered(runner):
    worker = runner.start()
    ask(worker, "Path(options.scratch, 'locked').mkdir(mode=0)")
    scratch = (
        "__import__('importlib').import_module('tfmatrix.worker.execute').Scratch(Path(options.scratch))"
    )
    assert ask(worker, f"{scratch}.restore() or os.listdir(options.scratch)") == []


def test_the_shells_copy_is_made_in_the_cells_folder_and_removed(store, tmp_path):
    directory = tmp_path / "repro"
    (directory / ".tfmatrix-shell-left").mkdir(parents=True)
    (directory / "main.tf").touch(mode=0o600)
    code = f"runner.interactive(['-s'], Path({str(directory)!r}))"
    with host_process("docker", store, code, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
        [container] = wait_until(lambda: [found for found in containers_of(shell.pid) if found["Mounts"]])
        listing, _ = shell.communicate(b"ls -A\n")
    [source] = {Path(mount["Source"]) for mount in container["Mounts"]} - {store}
    assert (source.is_relative_to(directory), source.parent.exists(), listing) == (True, False, b"main.tf\n")


def test_the_clients_proxy_password_stays_outside(store, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text(
        '{"proxies": {"default": {"httpProxy": "http://me:fake@127.0.0.1"}}}'
    )
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    with contextlib.closing(stand_in_runner("docker", store)) as runner:
        assert "me:fake" not in ask(runner.start(), "str(os.environ)")


def test_a_killed_container_is_a_lost_worker(runner):
    worker = runner.start()
    [container] = containers_of(os.getpid())
    docker.from_env().api.kill(container["Id"])
    with pytest.raises(WorkerLost, match="killed by signal 9"):
        worker.exchange(b"1", PATIENCE)
    assert ask(runner.start(), "1") == 1


def test_changed_code_gets_a_new_image_on_the_same_libraries(tmp_path, monkeypatch):
    engine, notices = DockerEngine.connect(), []
    builder = image.ImageBuilder(engine, notices.append, lambda: None)
    monkeypatch.setattr(image, "PACKAGE", shutil.copytree(image.PACKAGE, tmp_path / "tfmatrix"))
    before = builder.worker_image()
    notices.clear()
    assert builder.worker_image() == before
    (image.PACKAGE / "added.py").write_text(f"# {uuid.uuid4()}")
    after = builder.worker_image()
    layers = [engine.api.inspect_image(tag)["RootFS"]["Layers"] for tag in (before, after)]
    engine.api.remove_image(after)
    assert layers[0] != layers[1]
    libraries = [i.attrs["RootFS"]["Layers"] for i in docker.from_env().images.list("tfmatrix-libraries")]
    assert any(layers[0][: len(shared)] == layers[1][: len(shared)] == shared for shared in libraries)
    assert notices == []


def test_a_useless_base_image_is_unavailable_and_is_tried_once(base_without_python, store):
    notices = Notices()
    runner = DockerRunner(store, notices, STAND_IN)
    for _ in range(2):
        with pytest.raises(
            UnavailableError, match=f"{base_without_python}: .*python3.*Set TFMATRIX_BASE_IMAGE"
        ):
            runner.start()
    assert len(notices.seen) == 1
    assert not containers_of(os.getpid())


def test_auto_falls_back_to_local_and_says_so(base_without_python, store):
    notices = Notices()
    with contextlib.closing(choose_runner("auto", store, notices)) as runner:
        workers = [runner.start(), runner.start()]
        assert not containers_of(os.getpid())
    assert all(worker.closed for worker in workers)
    assert [text.startswith("Using the local runner.") for text in notices.seen] == [False, True]


def test_with_neither_sandbox_both_remedies_are_given(base_without_python, store, monkeypatch):
    monkeypatch.setattr(choose, "local_problem", lambda: "allow them with sysctl")
    with pytest.raises(UnavailableError, match=r"TFMATRIX_BASE_IMAGE.*sysctl.*--runner unsandboxed"):
        choose_runner("auto", store, Notices()).start()


def test_a_store_that_the_engine_cannot_see_is_explained(runner, store):
    runner.prepare()
    store.rmdir()
    with pytest.raises(UnavailableError, match="must run on this machine"):
        runner.start()
