"""Time one matrix through a plain shell loop, tftest and tfmatrix. Linux only.

All three get the same binaries, fake API and number of cells at once. The peers do the least that
answers the question: they run no control, and no first plan for an upgrade.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

from tabulate import tabulate

from benchmarks.peers import OFFLINE, PEERS, PeerCell
from tfmatrix.engine.workers import cores

FIXTURES = Path(__file__).parents[1] / "fixtures"
CORES = ["1.3.9", "1.5.7", "1.9.8", "1.15.5"]
RELEASES = ["4.17.0", "4.46.0", "4.47.0", "4.84.0", "5.42.0", "6.4.0", "6.5.0", "7.33.0"]
TINY = ("1.9.8", "5.42.0")
FIRST_PLANS = {"gke-backup-agent": {}, "gke-filestore-autopilot": {"autopilot": True}, "control-network": {}}
UPGRADES = {
    "secret-version": ("6.48.0", ["6.49.0", "6.49.1", "7.33.0"]),
    "control-network": ("4.84.0", ["5.42.0", "6.5.0", "7.33.0"]),
}


def choose_cells() -> dict[str, list[PeerCell]]:
    def source(fixture: str) -> str:
        return (FIXTURES / fixture / "main.tf").read_text()

    first = product(FIRST_PLANS.items(), CORES, RELEASES)
    return {
        "first plans": [
            PeerCell(name, source(name), {**inputs}, *versions) for (name, inputs), *versions in first
        ],
        "upgrades": [
            PeerCell(name, source(name), {}, core, target, start)
            for name, (start, targets) in UPGRADES.items()
            for core, target in product(CORES, targets)
        ],
    }


def write_matrix(folder: Path, cells: list[PeerCell]) -> Path:
    entries: dict[str, Any] = {}
    for cell in cells:
        (folder / cell.fixture).mkdir(parents=True, exist_ok=True)
        (folder / cell.fixture / "main.tf").write_text(cell.source)
        entry = {"path": cell.fixture, "vars": cell.vars, "providers": {"google": []}}
        entry |= {"upgrade_from": {"google": cell.start}} if cell.start else {}
        listed = entries.setdefault(cell.fixture, entry)["providers"]["google"]
        listed += [] if cell.google in listed else [cell.google]
    matrix = {"terraform": sorted({cell.terraform for cell in cells}), "fixtures": [*entries.values()]}
    (folder / "matrix.yaml").write_text(json.dumps(matrix))
    return folder / "matrix.yaml"


def time_tfmatrix(
    scratch: Path, matrix: Path, cells: list[PeerCell], jobs: int
) -> tuple[list[float], list[str]]:
    """Twice: the first run reads each release's schema, and the second finds it beside the binary."""
    tfmatrix = [sys.executable, "-m", "tfmatrix"]
    subprocess.run([*tfmatrix, "cache", "fill", matrix], check=True, capture_output=True)
    for schema in scratch.glob("cache/store/*/schema.bin"):
        schema.unlink()
    seconds = []
    for _ in range(2):
        began = time.monotonic()
        options = ["--no-cache", "--runner", "local", "--jobs", str(jobs)]
        subprocess.run([*tfmatrix, "run", matrix, *options], check=False, capture_output=True)
        seconds.append(time.monotonic() - began)
    results = json.loads((matrix.parent / "reports" / "results.json").read_text())["cells"]
    verdicts = {(r["fixture"], r["core"]["version"], r["provider"]["version"]): r["verdict"] for r in results}
    return seconds, [verdicts[cell.fixture, cell.terraform, cell.google] for cell in cells]


def time_peer(name: str, cells: list[PeerCell], jobs: int) -> tuple[float, list[str]]:
    command = [*OFFLINE, sys.executable, "-m", "benchmarks.peers", name, str(jobs)]
    order = json.dumps([asdict(cell) for cell in cells])
    answer = subprocess.run(command, input=order, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds, verdicts = json.loads(answer)
    return seconds, verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2 * cores(None), help="cells at once, for all three")
    parser.add_argument(
        "--tiny", action="store_true", help="one upgrade from your own cache, to see that it runs"
    )
    arguments = parser.parse_args()
    jobs, chosen = arguments.jobs, choose_cells()
    if arguments.tiny:
        chosen = {"upgrades": [cell for cell in chosen["upgrades"] if (cell.terraform, cell.google) == TINY]}
    rows, disagreements = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        if not arguments.tiny:
            os.environ["TFMATRIX_CACHE_DIR"] = f"{scratch}/cache"
        for kind, cells in chosen.items():
            matrix = write_matrix(Path(scratch, kind), cells)
            seconds, verdicts = time_tfmatrix(Path(scratch), matrix, cells, jobs)
            peers = {name: time_peer(name, cells, jobs) for name in PEERS}
            for name, (_, theirs) in peers.items():
                for cell, ours, other in zip(cells, verdicts, theirs, strict=True):
                    if ours != other:
                        disagreements += 1
                        print(
                            f"{cell.fixture} {cell.terraform} {cell.google}: {ours}, but {name} says {other}"
                        )
            times = [taken for taken, _ in peers.values()]
            rows.append([kind, len(cells), *times, *seconds, *(min(times) / taken for taken in seconds)])
    headers = ["", "cells", *PEERS, "tfmatrix, new releases", "tfmatrix", "ratio, new releases", "ratio"]
    print(tabulate(rows, headers, floatfmt=".1f", tablefmt="github"))
    print(f"Seconds, with {jobs} cells at once on {cores(None)} cores; {disagreements} verdicts differ.")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
