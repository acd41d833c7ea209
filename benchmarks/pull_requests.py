"""Time `review` on real pull requests, beside a plain loop that applies the base and plans the change.

Both get the same binaries, fake API and number of jobs. A second push then edits one folder. Linux only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import yaml
from tabulate import tabulate

from benchmarks.gate import TFMATRIX, fetch_binaries
from benchmarks.peers import OFFLINE
from benchmarks.plain_review import Order
from benchmarks.timing import Timed, timed
from tfmatrix.engine.workers import cores
from tfmatrix.support.paths import cache_dir

LEAST_RATIO = 5
LARGEST_SHARE = 0.2


@dataclass(frozen=True)
class PullRequest:
    name: str
    repository: str
    commit: str
    terraform: str
    google: list[str]
    folders: list[str]
    push: list[str]
    is_part: bool = False  # it touches more than `folders`


def review(request: PullRequest, clone: Path, out: Path, jobs: int) -> Timed:
    options = ["--base", f"{request.commit}^", "--terraform", request.terraform, "--jobs", str(jobs)]
    options += [] if request.google[1:] else ["--google", request.google[0]]  # or the lock files decide
    options += [f"--only={folder}" for folder in request.folders if request.is_part]
    done = timed([*TFMATRIX, "review", *options, "--runner", "local", "--out", str(out)], clone)
    if not (out / "results.json").exists():
        sys.exit(f"{request.name}: {done.errors}")
    return done


def plain_loop(request: PullRequest, clone: Path, jobs: int) -> tuple[Timed, dict[str, str]]:
    """With each folder's verdict."""
    sides = f"{request.commit}^", request.commit
    order = Order(str(clone), *sides, request.folders, request.terraform, request.google, jobs)
    done = timed([*OFFLINE, sys.executable, "-m", "benchmarks.plain_review", json.dumps(asdict(order))])
    if done.code:
        sys.exit(f"{request.name}: {done.errors}")
    seconds, verdicts = json.loads(done.output)
    return replace(done, seconds=seconds), verdicts  # without its own start and checkouts


def differences(results: Path, verdicts: dict[str, str]) -> Iterator[str]:
    cells = json.loads(results.read_text())["cells"]
    for folder, theirs in verdicts.items():
        if (ours := {cell["verdict"] for cell in cells if cell["fixture"] == folder}) != {theirs}:
            yield f"{folder}: {', '.join(sorted(ours))}, but the loop says {theirs}"


def measure(request: PullRequest, source: Path, scratch: Path, jobs: int) -> tuple[list[Timed], list[str]]:
    """The loop, the first review and the second, and where the verdicts differ."""
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", source, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", request.commit], cwd=clone, check=True)
    first = review(request, clone, scratch / "first", jobs)
    file, old, new = request.push
    if old not in (text := (clone / file).read_text()):
        sys.exit(f"{request.name}: {file} lacks {old!r}")
    (clone / file).write_text(text.replace(old, new))
    second = review(request, clone, scratch / "second", jobs)
    loop, verdicts = plain_loop(request, clone, jobs)
    return [loop, first, second], [*differences(scratch / "first/results.json", verdicts)]


def without_results(folder: Path) -> str:
    """A cache folder that shares all else with the user's."""
    folder.mkdir()
    for entry in cache_dir().iterdir():
        if entry.name != "results":
            (folder / entry.name).symlink_to(entry)
    return str(folder)


def show(unit: str, names: list[str], rows: list[list[float]]) -> tuple[float, float]:
    """Returns the ratio and the second push's share, of all together."""
    *_, (loop, first, second) = rows = [*rows, [*map(sum, zip(*rows, strict=True))]]
    table = [
        [name, *row, row[0] / row[1], f"{row[2] / row[1]:.0%}"]
        for name, row in zip([*names, "all"], rows, strict=True)
    ]
    headers = [f"{unit} (folders)", "plain loop", "review", "second push", "ratio", "second of first"]
    print(tabulate(table, headers, floatfmt=".1f", tablefmt="github"), end="\n\n")
    return loop / first, second / first


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with a clone of each repository, under its name")
    parser.add_argument("--requests", type=Path, default=Path(__file__).with_suffix(".yaml"))
    parser.add_argument("--jobs", type=int, default=2 * cores(None), help="folders at once, for both")
    parser.add_argument("--out", type=Path, help="keeps the clones and their reviews")
    options = parser.parse_args()
    requests = [PullRequest(**fields) for fields in yaml.safe_load(options.requests.read_text())]
    for request in requests:
        fetch_binaries(request.terraform, request.google)
    times, differing = [], []
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.out or Path(temporary)).resolve()
        caches = [without_results(Path(temporary, f"cache-{at}")) for at in range(len(requests))]
        for at, request in enumerate(requests):
            os.environ["TFMATRIX_CACHE_DIR"] = caches[at]
            source = options.clones.resolve() / Path(request.repository).name
            seconds, lines = measure(request, source, scratch / request.commit, options.jobs)
            times.append(seconds)
            differing += lines
    names = [f"{request.name} ({len(request.folders)})" for request in requests]
    ratio, share = show("seconds", names, [[one.seconds for one in row] for row in times])
    show("processor seconds", names, [[one.processor_seconds for one in row] for row in times])
    summary = f"{options.jobs} jobs on {cores(None)} cores; {len(differing)} verdicts differ."
    print(*differing, summary, sep="\n")
    return int(bool(differing) or ratio < LEAST_RATIO or share > LARGEST_SHARE)


if __name__ == "__main__":
    sys.exit(main())
