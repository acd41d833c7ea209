"""Whether `review` stops edits of real repositories that replace something, and passes harmless ones."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tabulate import tabulate

from benchmarks.mutants import Mutant
from benchmarks.peers import OFFLINE

MOST_UNSURE = 0.15
TFMATRIX = [sys.executable, "-m", "tfmatrix"]


def fetch_binaries(terraform: str, googles: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        types = ("google_pubsub_topic", "random_id", "time_sleep")
        Path(scratch, "main.tf").write_text("".join(f'resource "{kind}" "a" {{}}\n' for kind in types))
        matrix = {
            "terraform": [terraform],
            "providers": {"google": googles},
            "fixtures": [{"name": "a", "path": "."}],
        }
        Path(scratch, "matrix.yaml").write_text(json.dumps(matrix))
        subprocess.run([*TFMATRIX, "cache", "fill"], cwd=scratch, check=True, capture_output=True)


def draw(repository: Path, options: argparse.Namespace) -> list[Mutant]:
    """They are kept, since drawing takes as long as reviewing."""
    kept = options.out / f"{repository.name}.json"
    if not kept.exists():
        arguments = [repository, options.count, options.seed, options.terraform, *options.google]
        command = [*OFFLINE, sys.executable, "-m", "benchmarks.mutants", *map(str, arguments)]
        kept.write_text(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout)
    return [Mutant(**fields) for fields in json.loads(kept.read_text())]


def review(repository: Path, mutant: Mutant, terraform: str, out: Path) -> int:
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", "--shared", repository, clone], check=True)
        for name, text in mutant.files.items():
            Path(clone, name).write_text(text)
        options = ["--base", "HEAD", "--terraform", terraform, "--google", mutant.google, "--out", str(out)]
        code = subprocess.run(
            [*TFMATRIX, "review", *options], cwd=clone, capture_output=True, check=False
        ).returncode
    harm = "replaces" if mutant.is_harmful else "harmless"
    print(f"{out.name}: {mutant.kind} in {', '.join(mutant.files)}, {harm}: exit {code}", flush=True)
    return code


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="clean clones")
    parser.add_argument("--out", type=Path, required=True, help="for the mutants and their reviews")
    parser.add_argument("--count", type=int, default=20, help="of each kind, from each repository")
    parser.add_argument("--jobs", type=int, default=4, help="reviews at once; providers often sleep")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--terraform", default="1.9.8")
    parser.add_argument(
        "--google", nargs="+", default=["4.84.0", "5.42.0", "6.49.2", "7.33.0"], help="to choose from"
    )
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    fetch_binaries(options.terraform, options.google)
    with ThreadPoolExecutor(options.jobs) as threads:
        drawn = [threads.submit(draw, repository, options) for repository in options.repositories]
        reviews = []
        for repository, mutants in zip(options.repositories, drawn, strict=True):
            for number, mutant in enumerate(mutants.result()):
                out = options.out.resolve() / f"{repository.name}-{number}"
                reviews.append((mutant, threads.submit(review, repository, mutant, options.terraform, out)))
    exits = Counter((mutant.is_harmful, code.result()) for mutant, code in reviews)
    codes = sorted({0, 1, 3, *(code for _, code in exits)})
    rows = [[name, *(exits[name == "replaces", code] for code in codes)] for name in ("replaces", "harmless")]
    print(tabulate(rows, ["", *(f"exit {code}" for code in codes)], tablefmt="github"))
    unsure = exits.total() - exits[True, 1] - exits[False, 0]
    return int(bool(exits[True, 0] or exits[False, 1]) or unsure > MOST_UNSURE * exits.total())


if __name__ == "__main__":
    sys.exit(main())
