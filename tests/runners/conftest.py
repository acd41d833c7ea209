import contextlib
import uuid

import pytest

from tests.runners.helpers import ask, processes_with_argument, stand_in_runner, wait_until


@pytest.fixture
def store(tmp_path):
    folder = tmp_path / "the störe"
    folder.mkdir()
    folder.chmod(0o755)
    return folder


@pytest.fixture
def runner(name, store):
    with contextlib.closing(stand_in_runner(name, store)) as runner:
        yield runner


class Sleeper:
    """A worker's child in a session of its own, as Terraform is, which the host can find by its argument."""

    def __init__(self):
        self.mark = uuid.uuid4().hex
        command = f"[sys.executable, '-c', 'import time; time.sleep(600)', '{self.mark}']"
        self.expression = f"subprocess.Popen({command}, start_new_session=True).pid"

    def start_in(self, worker):
        ask(worker, self.expression)
        wait_until(self.is_running)

    def is_running(self):
        return bool(processes_with_argument(self.mark))


@pytest.fixture
def sleeper():
    return Sleeper()
