"""Workers in Linux namespaces, which need no set-up and no other program."""

import contextlib
import json
import os
import re
import subprocess
import sys
import termios
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfmatrix.model.releases import host_platform
from tfmatrix.runners import layout, terminal
from tfmatrix.runners.base import ProcessWorker, Runner, Worker
from tfmatrix.runners.host_python import compile_bytecode, python_command, python_environment, python_paths

SANDBOX_SCRIPT = Path(__file__).with_name("sandbox.py")
FILES = {
    "/etc/passwd": f"tfmatrix:x:1000:1000::{layout.SCRATCH}:/bin/sh\n",
    "/etc/group": "tfmatrix:x:1000:\n",
    "/etc/hosts": f"127.0.0.1 localhost {layout.HOSTNAME}\n",
}
STANDARD_LINKS = {
    "/tmp": layout.TASK_TEMPORARY,
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "fd/0",
    "/dev/stdout": "fd/1",
    "/dev/stderr": "fd/2",
}
# Settings with which distributions turn user namespaces off: the blocking value, and one that allows them.
SWITCHES = {
    "kernel.apparmor_restrict_unprivileged_userns": ("1", "0"),
    "kernel.unprivileged_userns_clone": ("0", "1"),
    "user.max_user_namespaces": ("0", "10000"),
}

# Programs and libraries. Not all of /usr or /etc: projects live in /usr/src, and secrets in /etc.
SYSTEM_PATHS = (
    *(f"{prefix}/{name}" for prefix in ("", "/usr", "/usr/local") for name in ("bin", "lib", "lib64")),
    "/usr/libexec",
    "/usr/share/terminfo",
    "/usr/share/zoneinfo",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/home/linuxbrew/.linuxbrew/lib",
    "/home/linuxbrew/.linuxbrew/opt",
)
MOVED_TMP = Path("/run/tfmatrix/host")


class NamespacedProcess:
    """A Python command in namespaces of its own. It lives no longer than this process."""

    def __init__(
        self,
        arguments: Sequence[str],
        folders: dict[str, Path],
        streams: int | None = subprocess.PIPE,
        environment: dict[str, str] | None = None,
    ) -> None:
        view = view_of([*map(Path, SYSTEM_PATHS), *python_paths()])
        watched_end, self._lifeline = os.pipe()
        plan = layout.supervision([*python_command(inside), *arguments]) | {
            "environment": python_environment(inside) | (environment or {}),
            "binds": view.binds | {place: str(folder.absolute()) for place, folder in folders.items()},
            "links": view.links | STANDARD_LINKS,
            "files": FILES,
            "kernel_threads": kernel_counts_threads() and layout.backstop(layout.THREADS),
            "scratch_bytes": layout.SCRATCH_BYTES,
            "hostname": layout.HOSTNAME,
            "lifeline": watched_end,
            "terminal": streams is not None and os.isatty(streams),
        }
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", SANDBOX_SCRIPT, json.dumps(plan)],
                env=layout.worker_environment(layout.SCRATCH) | python_environment(),
                cwd="/",
                stdin=streams,
                stdout=streams,
                stderr=streams,
                bufsize=0,
                pass_fds=[watched_end],
                start_new_session=True,  # Ctrl-C goes to the host alone
            )
        finally:
            os.close(watched_end)

    def kill(self) -> None:
        os.close(self._lifeline)
        try:
            self.process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class LocalRunner(Runner):
    name = "local"
    isolated = True
    platform = host_platform()

    def interactive(self, arguments: list[str], directory: Path) -> int:
        self.prepare()
        command = [*self._worker_arguments(layout.STORE, layout.SCRATCH), "--shell", layout.SHELL_DIRECTORY]
        folders = {layout.STORE: self._store, layout.SHELL_DIRECTORY: directory}
        if terminal.on_terminal():
            return _run_on_own_terminal([*command, *arguments], folders)
        sandbox = NamespacedProcess([*command, *arguments], folders, streams=None)
        try:
            return sandbox.process.wait()
        finally:
            sandbox.kill()

    def prepare(self) -> None:
        self._store.mkdir(parents=True, exist_ok=True)
        compile_bytecode()

    def launch(self) -> Worker:
        sandbox = NamespacedProcess(
            self._worker_arguments(layout.STORE, layout.SCRATCH), {layout.STORE: self._store}
        )
        return ProcessWorker(sandbox.process, sandbox.kill)


def _run_on_own_terminal(arguments: list[str], folders: dict[str, Path]) -> int:
    """With the user's own terminal, a program inside could type into the shell outside."""
    ours, theirs = os.openpty()
    sandbox = NamespacedProcess(arguments, folders, theirs, terminal.terminal_environment())
    os.close(theirs)
    try:
        with terminal.raw_terminal(lambda lines, columns: termios.tcsetwinsize(ours, (lines, columns))):
            terminal.forward_input(lambda keys: terminal.write_all(ours, keys))
            with contextlib.suppress(OSError):  # EIO is a terminal's end of file
                while output := os.read(ours, 2**16):
                    terminal.write_all(terminal.STDOUT, output)
        return sandbox.process.wait()
    finally:
        sandbox.kill()
        os.close(ours)


def kernel_counts_threads() -> bool:
    """RLIMIT_NPROC never binds root, and before Linux 5.14 it counts the user's other programs too."""
    return os.getuid() != 0 and [*map(int, re.findall(r"\d+", os.uname().release))] >= [5, 14]


def local_problem() -> str | None:
    """Why this machine cannot have the sandbox, found by starting Python in one."""
    if sys.platform != "linux":
        return "its namespaces exist only on Linux"
    sandbox = NamespacedProcess(["-c", ""], {})
    try:
        _, errors = sandbox.process.communicate()
    finally:
        sandbox.kill()
    if sandbox.process.returncode == 0:
        return None
    cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return f"its namespaces cannot be made ({cause}); {_remedy()}"


def _remedy() -> str:
    for name, (blocking, allowing) in SWITCHES.items():
        with contextlib.suppress(OSError):
            if Path("/proc/sys", *name.split(".")).read_text().strip() == blocking:
                return f"allow them with `sudo sysctl -w {name}={allowing}`"
    return "they need unprivileged user namespaces, which most containers forbid"


@dataclass(frozen=True)
class View:
    binds: dict[str, str]  # the path inside -> the host's file or folder
    links: dict[str, str]  # the path inside -> what the symlink holds


def view_of(paths: Iterable[Path]) -> View:
    """The fewest binds and symlinks with which each of `paths` that exists is found at `inside(path)`."""
    links: dict[Path, Path] = {}
    targets = {_resolve(path, links) for path in paths if _exists(path)}
    binds = sorted(target for target in targets if targets.isdisjoint(target.parents))
    return View(
        binds={inside(path): str(path) for path in binds},
        links={
            inside(link): inside(text) for link, text in links.items() if targets.isdisjoint(link.parents)
        },
    )


def inside(path: Path) -> str:
    """Where the sandbox shows a path of the host's: in the same place, unless that is the tasks' /tmp."""
    return str(MOVED_TMP / path.relative_to("/") if path.is_relative_to("/tmp") else path)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except PermissionError:
        return False


def _resolve(path: Path, links: dict[Path, Path]) -> Path:
    """Like `Path.resolve`, and notes every symlink on the way."""
    current = Path("/")
    for part in path.absolute().parts[1:]:
        current = current.parent if part == ".." else current / part
        if current.is_symlink():
            links[current] = current.readlink()
            current = _resolve(current.parent / links[current], links)
    return current
