"""The loop that `benchmarks.pull_requests` compares with: apply each folder's base, and plan the change.

Takes an `Order` as JSON, and prints the seconds taken and each folder's verdict.
It gets the help that a careful person could give it: the right folders, local providers and no waits.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.mutants import Deployment
from benchmarks.peers import loopback_up
from tfmatrix.cloud.api import FakeCloud
from tfmatrix.cloud.wire.messages import HttpReply, HttpRequest
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.support.paths import stored_binary
from tfmatrix.terraform.layout import Layout, fill_mirror

_OPTIONS = ("-input=false", "-json", "-parallelism=50")  # as many as tfmatrix
_PROVISIONER = re.compile(r'(?ms)^  provisioner "[\w-]+" \{$.*?^  \}$')  # it would run on this machine
_WAIT = re.compile(r'(create_duration\s*=\s*)"\w+"')
_VERDICTS = {"replace": "replace", "delete": "destroy", "update": "update"}  # by action, the gravest first
_HELPERS = ("random", "time")


@dataclass(frozen=True)
class Order:
    clone: str
    base: str
    head: str
    folders: list[str]
    terraform: str
    google: list[str]
    jobs: int


class CloudWithImages(FakeCloud):
    """A real project has its own disk images. tfmatrix finds that out by failing, and the loop need not."""

    def respond(self, request: HttpRequest) -> HttpReply:
        with self._lock:
            reply = super().respond(request)
            if reply.status != 404 or not re.search(r"/global/images/[^/]+$", request.path):
                return reply
            for missed in self.take_requests():
                if missed.url == request.url:
                    self.invent(missed)
            return super().respond(request)


def check_out(order: Order, commit: str, tree: Path) -> None:
    archive = subprocess.run(["git", "archive", commit], cwd=order.clone, capture_output=True, check=True)
    tree.mkdir(parents=True)
    subprocess.run(["tar", "-x"], cwd=tree, input=archive.stdout, check=True)
    for lock in tree.rglob(".terraform.lock.hcl"):  # its hashes are of other builds
        lock.unlink()
    for file in tree.rglob("*.tf"):
        file.write_text(_WAIT.sub(r'\1"0s"', _PROVISIONER.sub("", file.read_text())))
    for folder in order.folders:
        backend = 'terraform {\n  backend "local" {}\n}\n'
        (tree / folder / "z_override.tf").write_text(backend)


def verdict(order: Order, scratch: Path, folder: str) -> str:
    store, layout = default_store(), Layout(Path(tempfile.mkdtemp(dir=scratch)), ".")
    binaries = {(record.binary.name, record.binary.version): record.binary for record in store.records()}
    layout.create()
    for (name, version), binary in binaries.items():
        if name in _HELPERS or (name == "google" and version in order.google):
            fill_mirror(layout, store.directory, "terraform", {name: binary})
    terraform = stored_binary(store.directory, binaries["terraform", order.terraform].sha256)
    with CloudWithImages(layout.base) as cloud:
        base, head = (
            Deployment(scratch / side / folder, terraform, layout.environment() | cloud.environment)
            for side in ("base", "head")
        )
        base.run("init", "-input=false").check_returncode()
        is_applied = not base.run("apply", "-auto-approve", *_OPTIONS).returncode
        if not (state := base.folder / "terraform.tfstate").exists():
            return "not applied"
        shutil.copy(state, head.folder)
        head.run("init", "-input=false").check_returncode()
        plan = head.run("plan", *_OPTIONS)
    if plan.returncode:
        return "invalid"
    lines = (line for line in plan.stdout.splitlines() if '"planned_change"' in line)
    actions = {json.loads(line)["change"]["action"] for line in lines}
    # What the apply could not create is planned again, whatever the change.
    verdicts = _VERDICTS | ({"create": "update"} if is_applied else {})
    found = (word for action, word in verdicts.items() if action in actions)
    return next(found, "ok" if is_applied else "inconclusive")


def main() -> None:
    order = Order(**json.loads(sys.argv[1]))
    loopback_up()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(order.jobs) as jobs:
        check_out(order, order.base, Path(scratch, "base"))
        check_out(order, order.head, Path(scratch, "head"))
        began = time.monotonic()
        verdicts = list(jobs.map(partial(verdict, order, Path(scratch)), order.folders))
        print(json.dumps([time.monotonic() - began, dict(zip(order.folders, verdicts, strict=True))]))


if __name__ == "__main__":
    main()
