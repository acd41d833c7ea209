"""Picks the runner, and says what is missing when there is none."""

from pathlib import Path

from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.runners.base import Runner
from tfmatrix.runners.local import LocalRunner, local_problem


def choose_runner(name: str, store: Path, events: Events) -> Runner:
    if name == "unsandboxed":
        from tfmatrix.runners.unsandboxed import UnsandboxedRunner

        return UnsandboxedRunner(store)
    if name not in ("auto", "local", "docker"):
        raise ConfigError(f"--runner: there is no runner {name!r}. Use auto, docker, local or unsandboxed.")
    problem = "no Docker engine answers" if name == "docker" else local_problem()
    if problem:
        raise UnavailableError("isolation", f"No sandbox: {problem}. Or pass --runner unsandboxed.")
    return LocalRunner(store)


def diagnose() -> list[tuple[str, bool, str]]:
    problem = local_problem()
    return [("local", not problem, problem or "Linux namespaces work")]
