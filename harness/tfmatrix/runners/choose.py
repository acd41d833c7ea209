"""Picks the runner, and says what is missing when there is none."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.runners import layout
from tfmatrix.runners.base import Runner, Worker
from tfmatrix.runners.local import LocalRunner, kernel_counts_threads, local_problem
from tfmatrix.runners.unsandboxed import UnsandboxedRunner
from tfmatrix.support.pins import require_pins

DEFAULT_SOCKET = Path("/var/run/docker.sock")
NO_ENGINE = "no Docker engine was found; install and start one, or set DOCKER_HOST"
UNSANDBOXED = "runs cells without isolation, and stops after plan"
# There Go before 1.27 asks the keychain and ignores SSL_CERT_FILE (golang/go#77865).
UNTRUSTED_ON_MACOS = (
    "Without a sandbox, providers on macOS do not trust the fake Google API, so a plan that calls it, "
    "as most data sources do, is inconclusive. Use --runner docker for those."
)

T = TypeVar("T")


def choose_runner(name: str, store: Path, events: Events) -> Runner:
    """Cheap, since a fully cached run calls it too. Images are built when the first worker starts."""
    require_pins()
    if name == "unsandboxed":
        if sys.platform == "darwin":
            events.notice(UNTRUSTED_ON_MACOS)
        return UnsandboxedRunner(store)
    problems = []
    if name != "local":
        try:
            docker = _docker_runner(store, events)
            return docker if name == "docker" else LocalFallback(docker, store, events)
        except UnavailableError as error:
            problems.append(f"The docker runner is unavailable: {error}.")
    if name != "docker":
        problem = local_problem()
        if not problem:
            return LocalRunner(store)
        problems.append(f"The local runner is unavailable: {problem}.")
    other = {"docker": "Try --runner local. ", "local": "Try --runner docker. "}.get(name, "")
    raise UnavailableError("isolation", f"{' '.join(problems)} {other}--runner unsandboxed {UNSANDBOXED}.")


def diagnose() -> list[tuple[str, bool, str]]:
    """Each runner, whether it is available, and a detail or the way to get it."""
    require_pins()
    try:
        docker = ("docker", True, _describe_engine())
    except UnavailableError as error:
        docker = ("docker", False, error.reason)
    problem = local_problem()
    caps = ["threads"] if kernel_counts_threads() else []
    local = ("local", not problem, problem or f"Linux namespaces work; {_describe_limits(caps)}")
    return [docker, local, ("unsandboxed", True, UNSANDBOXED)]


def _docker_runner(store: Path, events: Events) -> Runner:
    _require_sign_of_engine()
    from tfmatrix.runners.docker.runner import DockerRunner

    return DockerRunner(store, events)


def _describe_engine() -> str:
    _require_sign_of_engine()
    from tfmatrix.runners.docker.container import DockerEngine
    from tfmatrix.runners.docker.image import base_image

    engine = DockerEngine.connect()
    about = f"Docker {engine.version} for {engine.platform}, with the base image {base_image()}"
    return f"{about}; {_describe_limits(engine.caps)}"


def _describe_limits(caps: list[str]) -> str:
    watched = f"a worker is stopped past {layout.MEMORY_BYTES / 2**30:g} GiB or {layout.THREADS:,} threads"
    return f"{watched}; the kernel's own caps: {' and '.join(caps) or 'none'}"


def _require_sign_of_engine() -> None:
    """Spares a machine without Docker the import of its SDK."""
    configuration = os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker"
    places = (DEFAULT_SOCKET, Path(configuration, "contexts"))
    if not (os.environ.get("DOCKER_HOST") or any(map(os.path.exists, places))):
        raise UnavailableError("isolation", NO_ENGINE)


class LocalFallback(Runner):
    """`preferred` for as long as that is available, and then the local runner."""

    isolated = True

    def __init__(self, preferred: Runner, store: Path, events: Events) -> None:
        super().__init__(store)
        self.name = preferred.name  # for good: cached results are looked up before the switch
        self.platform = preferred.platform
        self.machine = preferred.machine
        self._preferred = self._current = preferred
        self._events = events
        self._switching = threading.Lock()

    def prepare(self) -> None:
        self._attempt(lambda runner: runner.prepare())

    def launch(self) -> Worker:
        return self._attempt(lambda runner: runner.launch())

    def interactive(self, arguments: list[str], directory: Path) -> int:
        return self._attempt(lambda runner: runner.interactive(arguments, directory))

    def close(self) -> None:
        self._preferred.close()  # stops an image build
        super().close()

    def _attempt(self, action: Callable[[Runner], T]) -> T:
        try:
            return action(self._current)
        except UnavailableError as error:
            with self._switching:
                if self._current is self._preferred:
                    self._switch(error)
        return action(self._current)

    def _switch(self, error: UnavailableError) -> None:
        self._refuse_if_closed()
        # Binaries have been chosen for the platform already, so that cannot change.
        problem = local_problem() if LocalRunner.platform == self.platform else "it is for another platform"
        if problem:
            reason = f"{error} The local runner is unavailable: {problem}."
            reason += " With --runner unsandboxed, cells run without isolation and stop after plan."
            raise UnavailableError(error.name, reason) from None
        self._events.notice(f"Using the local runner. {error}")
        local = LocalRunner(self._store)
        local.prepare()
        self._current = local
