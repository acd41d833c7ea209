"""What a sandbox stops. Each test shows that the same step succeeds without one, or elsewhere."""

import contextlib
import os
import socket
import tempfile
from pathlib import Path

import pytest

from tests.runners.helpers import ISOLATED, REPOSITORY, ask, stand_in_runner
from tfmatrix.runners import layout
from tfmatrix.runners.local import inside

pytestmark = pytest.mark.parametrize("name", ISOLATED)


@pytest.fixture
def worker(runner):
    return runner.start()


@pytest.fixture
def plain_worker(store):
    with contextlib.closing(stand_in_runner("unsandboxed", store)) as runner:
        yield runner.start()


def test_the_hosts_listeners_are_out_of_reach(worker, plain_worker):
    assert ask(worker, "[name for _, name in socket.if_nameindex() if name.startswith(('lo', 'e'))]") == [
        "lo"
    ]
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        addresses = [("AF_INET", ("127.0.0.1", 0)), ("AF_UNIX", f"{folder}/s"), ("AF_UNIX", f"\0{folder}")]
        for family, address in addresses:
            with socket.create_server(address, family=getattr(socket, family)) as listener:
                connect = f"socket.socket(socket.{family}).connect({listener.getsockname()!r})"
                assert ask(plain_worker, connect) is None
                assert ask(worker, connect) in ("Connection refused", "No such file or directory")


def test_the_hosts_files_and_processes_are_hidden(worker, plain_worker, tmp_path):
    beside_the_store = tmp_path / "secret"
    beside_the_store.write_text("fake")
    for path in (beside_the_store, REPOSITORY / "pyproject.toml", f"/proc/{os.getpid()}"):
        exists = f"os.path.exists({str(path)!r})"
        assert (ask(plain_worker, exists), ask(worker, exists)) == (True, False)
    assert ask(worker, f"os.path.exists({inside(beside_the_store)!r})") is False


def test_only_scratch_can_be_written(worker, store):
    store.chmod(0o777)
    assert ask(worker, "Path(options.store, 'new').touch()") == "Read-only file system"
    mounts = "[line.split()[1] for line in open('/proc/mounts')] + ['/tmp', '/dev/shm', '/var/tmp']"
    writable = ask(worker, f"[path for path in {mounts} if os.path.isdir(path) and os.access(path, os.W_OK)]")
    assert writable == [layout.SCRATCH]


def test_scratch_has_one_path_and_is_not_shared(runner, worker):
    assert ask(worker, "Path(options.scratch, 'left').touch() or os.listdir(options.scratch)") == ["left"]
    assert ask(runner.start(), "[options.scratch, os.listdir(options.scratch)]") == [layout.SCRATCH, []]


def test_the_worker_has_no_privileges(worker):
    status = dict(line.split(":\t", 1) for line in ask(worker, "open('/proc/self/status').readlines()"))
    assert [int(status[key], 16) for key in ("CapEff", "CapPrm", "CapBnd", "NoNewPrivs")] == [0, 0, 0, 1]
    assert ask(worker, "os.getuid()") != 0


def test_orphans_are_reaped(worker):
    orphan = ask(worker, "int(subprocess.check_output('true & echo $!', shell=True))")
    assert ask(worker, f"any(time.sleep(0.05) or not os.path.exists('/proc/{orphan}') for _ in range(600))")


def test_the_workers_code_has_bytecode(worker):
    spec = "__import__('importlib.util').util.find_spec"
    assert ask(worker, f"os.path.exists({spec}('tfmatrix.runners.sandbox').cached)") is True
