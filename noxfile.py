"""`./nox -l` lists the sessions; options after `--` go to the session's command."""

import signal
import sys
from pathlib import Path

import nox

sys.path.insert(0, str(Path(__file__).parent))

import automation.nightly  # registers its sessions
import automation.workflows  # noqa: F401
from automation.environment import install, run_tfmatrix

nox.needs_version = ">=2025.5.1"
nox.options.sessions = ["lint", "tests"]
nox.options.reuse_venv = "yes"
# So that a cancelled CI job cleans up as Ctrl-C does.
signal.signal(signal.SIGTERM, signal.default_int_handler)


@nox.session
def matrix(session: nox.Session) -> None:
    """Run matrix.yaml into reports/."""
    install(session)
    run_tfmatrix(session, "run", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests, but for the installs. `-- -m slow` runs those, and `-- -m ""` all."""
    _pytest(session, "-n", "5", "-m", "not slow")


@nox.session
def quick(session: nox.Session) -> None:
    """Run the tests that need no Terraform, Docker or browser."""
    _pytest(session, "-n", "auto", "-m", "not (binaries or browser or docker or slow)")


def _pytest(session: nox.Session, *options: str) -> None:
    install(session, "test")
    # Tests of one file share real runs. Without bytecode, each worker would compile every test again.
    by_file, bytecode = ["--dist", "loadfile", "--no-loadscope-reorder"], {"PYTHONDONTWRITEBYTECODE": ""}
    session.run("pytest", *by_file, *options, *session.posargs, env=bytecode)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types and the seams between packages."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports")


@nox.session
def bench(session: nox.Session) -> None:
    """Time one matrix through a shell loop, tftest and tfmatrix."""
    install(session, "bench")
    session.run("python", "-m", "benchmarks.speed", *session.posargs)


@nox.session
def official(session: nox.Session) -> None:
    """Try HashiCorp's and OpenTofu's own sites, and a true google-beta build. Needs internet access."""
    install(session, "test")
    session.run("python", "tests/downloads/try_official.py", *session.posargs)
