"""Workers as plain processes, for machines with neither Docker nor namespaces."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil

from tfmatrix.model.releases import host_platform
from tfmatrix.runners.base import ProcessWorker, Runner, Worker
from tfmatrix.runners.host_python import python_command, python_environment
from tfmatrix.runners.layout import worker_environment
from tfmatrix.runners.terminal import interrupts_ignored, terminal_environment

SCRATCH_PREFIX = "tfmatrix-w"


class UnsandboxedRunner(Runner):
    name = "unsandboxed"
    isolated = False
    platform = host_platform()

    def interactive(self, arguments: list[str], directory: Path) -> int:
        self.prepare()
        scratch = _new_scratch()
        command = [*self._command(scratch), "--shell", str(directory.absolute()), *arguments]
        try:
            with interrupts_ignored():
                return subprocess.call(
                    command, cwd=scratch, env=_environment(scratch) | terminal_environment()
                )
        finally:
            _remove(scratch)

    def prepare(self) -> None:
        """Remove what the workers of killed runs left."""
        for scratch in _scratch_parent().glob(f"{SCRATCH_PREFIX}*-*"):
            owner = scratch.name.removeprefix(SCRATCH_PREFIX).partition("-")[0]
            with contextlib.suppress(OSError):
                is_ours = scratch.lstat().st_uid == os.getuid()
                if is_ours and owner.isdecimal() and not psutil.pid_exists(int(owner)):
                    _remove(scratch)

    def launch(self) -> Worker:
        scratch = _new_scratch()
        process = subprocess.Popen(
            self._command(scratch),
            cwd=scratch,
            env=_environment(scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # Ctrl-C goes to the host alone
        )

        def kill() -> None:
            process.kill()
            process.wait()
            _remove(scratch)

        return ProcessWorker(process, kill)

    def _command(self, scratch: Path) -> list[str]:
        return [*python_command(), *self._worker_arguments(str(self._store), str(scratch))]


def _environment(scratch: Path) -> dict[str, str]:
    return worker_environment(str(scratch)) | python_environment()


def _scratch_parent() -> Path:
    # TMPDIR may be too long for a unix socket, as it is on macOS.
    return Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir()).resolve()


def _new_scratch() -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{SCRATCH_PREFIX}{os.getpid()}-", dir=_scratch_parent()))


def _remove(scratch: Path) -> None:
    """A dead worker's descendants are no longer its children, but they still run in its scratch folder."""
    while strays := _processes_in(scratch):
        for stray in strays:
            with contextlib.suppress(psutil.NoSuchProcess):
                stray.kill()
    shutil.rmtree(scratch, ignore_errors=True)


def _processes_in(folder: Path) -> list[psutil.Process]:
    """Those that work in `folder` and whose home or temporary folder is in it, unlike a visitor's shell."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder):
                places = (process.environ().get(name, "") for name in ("HOME", "TMPDIR"))
                if any(Path(place).is_relative_to(folder) for place in places):
                    found.append(process)
    return found
