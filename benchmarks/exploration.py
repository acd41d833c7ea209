"""How much of a module does `tfmatrix check` reach with no inputs, and at what price?

    python -m benchmarks.exploration MODULE_DIR ... [-- OPTIONS OF CHECK]

Each module is checked once to download what it needs, and then timed with and without exploration, with no
cached result. It prints every finding that exploration adds, to be read against the module's source.
Exits 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from tfmatrix.hcl.literals import tfvars
from tfmatrix.model.results import UNDECIDED

TARGET_SHARE = 0.85
TARGET_SLOWDOWN = 5


@dataclass(frozen=True)
class Run:
    seconds: float
    blocks: int
    reached: int
    findings: dict[tuple[str, int, str], dict[str, Any]]


def check(module: Path, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "tfmatrix", "check", str(module), "--only", module.name]
        start = time.monotonic()
        done = subprocess.run([*command, "--out", out, *options], capture_output=True, text=True, check=False)
        seconds, file = time.monotonic() - start, Path(out, "results.json")
        if not file.exists():
            sys.exit(f"{module}: {done.stderr}")
        results = json.loads(file.read_text(encoding="utf-8"))
    coverage = results["coverage"][module.name]
    every = (finding for cell in results["cells"] for finding in cell["findings"])
    findings = {(f["file"], f["line"], f["summary"]): f for f in every if f["kind"] not in UNDECIDED}
    return Run(seconds, coverage["blocks"], coverage["reached"], findings)


def main() -> int:
    own = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    options = sys.argv[len(own) + 2 :]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("modules", nargs="+", type=lambda path: Path(path).resolve())
    rows = []
    for module in parser.parse_args(own).modules:
        check(module, "--no-explore", *options)
        plain = check(module, "--no-explore", "--no-cache", *options)
        explored = check(module, "--explore", "--no-cache", *options)
        added = [finding for key, finding in explored.findings.items() if key not in plain.findings]
        for finding in added:
            print(f"{module / (finding['file'] or '')}:{finding['line']}: {finding['summary']}")
            print("".join(f"    {line}\n" for line in tfvars(finding.get("inputs"))), end="", flush=True)
        counts = (explored.blocks, plain.reached, explored.reached, len(added))
        rows.append((module.name, *counts, plain.seconds, explored.seconds))
    total = [sum(column) for column in [*zip(*rows, strict=True)][1:]]
    headers = ["Module", "Blocks", "By defaults", "Explored", "Findings", "Defaults, s", "Explored, s"]
    print(tabulate([*rows, ("all", *total)], headers, floatfmt=".1f"))
    share, slowdown = total[2] / total[0], total[5] / total[4]
    print(f"\n{share:.1%} of the blocks reached, in {slowdown:.1f} times the time of --no-explore")
    return int(share < TARGET_SHARE or slowdown > TARGET_SLOWDOWN)


if __name__ == "__main__":
    sys.exit(main())
