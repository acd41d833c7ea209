"""The speed benchmark's peers. Reads cells as JSON, and prints the seconds taken and the verdicts."""

import fcntl
import json
import logging
import os
import queue
import socket
import struct
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import tftest

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.model.api import ApiSeed
from tfmatrix.support.paths import stored_binary
from tfmatrix.terraform.layout import Layout, fill_mirror

OFFLINE = ["unshare", "--map-root-user", "--net"]  # for whatever applies
SIGNS = {
    "Error: Unsupported": "unsupported",
    "conflicts with": "conflict",
    "Error: ": "invalid",
    "must be replaced": "replace",
    "updated in-place": "update",
    "No changes.": "ok",
    "Plan: ": "ok",
}
VERSIONS_FILE = (
    'terraform {\n required_providers {\n google = { source = "hashicorp/google", version = "%s" }\n}\n}\n'
)


@dataclass(frozen=True)
class PeerCell:
    fixture: str
    source: str
    vars: dict[str, object]
    terraform: str
    google: str
    start: str | None = None


def shell_loop(cell: PeerCell, terraform: Path, folder: Path, env: dict[str, str]) -> str:
    script = Path(__file__).with_name("plain_cell.sh")
    command = ["sh", str(script), str(terraform), cell.google, cell.start or ""]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def with_tftest(cell: PeerCell, terraform: Path, folder: Path, env: dict[str, str]) -> str:
    module = tftest.TerraformTest(str(folder), binary=str(terraform), env=env)
    try:
        if cell.start:
            (folder / "versions.tf").write_text(VERSIONS_FILE % cell.start)
            module.init()
            module.apply()
        (folder / "versions.tf").write_text(VERSIONS_FILE % cell.google)
        module.execute_command("init", "-upgrade", "-input=false", "-no-color")
        module.execute_command("validate", "-no-color")
        return str(module.plan())
    except tftest.TerraformTestError as error:
        return str(error.args)


PEERS = {"shell loop": shell_loop, "tftest": with_tftest}


def loopback_up() -> None:
    with socket.socket() as any_socket:  # SIOCSIFFLAGS
        fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH14x", b"lo", 0x41))


def main(peer: str, jobs: int) -> None:
    cells = [PeerCell(**fields) for fields in json.load(sys.stdin)]
    store = default_store()
    binaries = {(record.binary.name, record.binary.version): record.binary for record in store.records()}
    logging.getLogger("tftest").disabled = True  # it logs every failed plan
    os.environ.clear()  # tftest passes the whole environment on
    loopback_up()
    clouds: queue.SimpleQueue[FakeCloud] = queue.SimpleQueue()

    def verdict(cell: PeerCell) -> str:
        cloud = clouds.get()
        cloud.reset(ApiSeed())
        with tempfile.TemporaryDirectory() as scratch:
            layout = Layout(Path(scratch), ".")
            layout.create()
            for version in filter(None, [cell.start, cell.google]):
                fill_mirror(layout, store.directory, "terraform", {"google": binaries["google", version]})
            (layout.module / "main.tf").write_text(cell.source)
            (layout.module / "terraform.tfvars.json").write_text(json.dumps(cell.vars))
            terraform = stored_binary(store.directory, binaries["terraform", cell.terraform].sha256)
            output = PEERS[peer](cell, terraform, layout.module, layout.environment() | cloud.environment)
        clouds.put(cloud)
        return next((name for sign, name in SIGNS.items() if sign in output), "unknown")

    with ExitStack() as stack, ThreadPoolExecutor(jobs) as threads:
        for _ in range(jobs):
            clouds.put(
                stack.enter_context(FakeCloud(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
            )
        began = time.monotonic()
        verdicts = list(threads.map(verdict, cells))
        print(json.dumps([time.monotonic() - began, verdicts]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
