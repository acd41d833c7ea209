import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import docker
import psutil
import pytest

from tfmatrix.model.events import Events
from tfmatrix.runners.docker.container import PID_LABEL
from tfmatrix.runners.docker.runner import DockerRunner
from tfmatrix.runners.local import LocalRunner
from tfmatrix.runners.unsandboxed import UnsandboxedRunner

REPOSITORY = Path(__file__).parents[2]
STAND_IN = ("-c", Path(__file__).with_name("stand_in.py").read_text())
DOCKER = pytest.param("docker", marks=pytest.mark.docker)
ISOLATED = ["local", DOCKER]
EVERY_RUNNER = [*ISOLATED, "unsandboxed"]
PATIENCE = 120


class Notices(Events):
    def __init__(self):
        self.seen = []

    def notice(self, text):
        self.seen.append(text)


def stand_in_runner(name, store):
    if name == "docker":
        return DockerRunner(Path(store), Events(), STAND_IN)
    return {"local": LocalRunner, "unsandboxed": UnsandboxedRunner}[name](Path(store), STAND_IN)


def ask(worker, expression):
    return json.loads(worker.exchange(expression.encode(), PATIENCE))


def host_process(name, store, code, **options):
    """Another Python process, in which `runner` is ready for `code`."""
    start = f"from tests.runners.helpers import *\nrunner = stand_in_runner({name!r}, {str(store)!r})\n"
    return subprocess.Popen([sys.executable, "-c", start + code], cwd=REPOSITORY, **options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def processes_with_argument(argument):
    return [p for p in psutil.process_iter(["cmdline"]) if argument in (p.info["cmdline"] or [])]


def containers_of(pid):
    return docker.from_env().api.containers(all=True, filters={"label": f"{PID_LABEL}={pid}"})
