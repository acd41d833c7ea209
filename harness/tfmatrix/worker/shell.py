"""A shell in the sandbox, on a `tfmatrix repro` directory, with the fake API running."""

import shutil
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.scenario.tasks import TaskRequest
from tfmatrix.support.codec import decode
from tfmatrix.support.paths import REPRO_TASK, stored_binary
from tfmatrix.terraform import process
from tfmatrix.terraform.layout import Layout, fill_mirror
from tfmatrix.worker.execute import Executor, Scratch


def open_shell(directory: Path, store: Path, scratch: Path, cloud: FakeCloud) -> int:
    request = decode(TaskRequest, (directory / REPRO_TASK).read_bytes())
    task = request.task
    # Planning once leaves the fake API as the cell saw it, with the objects that data sources needed.
    first = replace(task, may_apply=bool(task.tree.test_file))
    Executor(store, scratch, cloud).execute(first, request.blobs)
    process.kill_all()  # a provider that waits for the next task
    layout = Layout(Scratch(scratch).task_folder, task.tree.root, task.tree.workspace)
    shutil.copytree(directory, layout.base, symlinks=True)
    layout.create()
    fill_mirror(layout, store, task.core.name, task.providers)
    programs = layout.base / "bin"
    programs.mkdir()
    for name in ("terraform", "tofu"):
        (programs / name).symlink_to(stored_binary(store, task.core.sha256))
    env = layout.environment() | cloud.environment
    env |= {
        "PATH": f"{programs}:{layout.base}:{env['PATH']}",
        "TFMATRIX_REPRO": str(layout.base),
        "TERM": "xterm",
    }
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the shell
    shell = shutil.which("bash", path=env["PATH"]) or "/bin/sh"
    return subprocess.run([shell], cwd=layout.module, env=env, check=False).returncode
