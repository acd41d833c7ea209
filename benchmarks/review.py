"""How `review` grows with the job, in processor time and in the memory of its own process.

First, one of many deployments is edited. Then each kind of job is reviewed at a tenth of its size and at the
whole. The lists of releases are cached, and with `--run` the results are not.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tabulate import tabulate

from benchmarks.timing import Timed, timed

MAX_SECONDS = 2
FACTOR = 10
_TOPIC = 'resource "google_pubsub_topic" "t{0}" {{\n  name   = "topic-{0}"\n  labels = {1}\n}}\n'
_BACKEND = 'terraform {{\n  backend "gcs" {{ prefix = "{0}" }}\n}}\n'
_MAIN = """
locals { labels = yamldecode(file("${path.module}/labels.yaml")) }
module "shared" { source = "../../modules/shared" }
"""
_OLD, _NEW = '{ tier = "gold" }', '{ tier = "silver" }'

Files = dict[str, str]


def folders(size: int) -> Files:
    """Each is a deployment that calls a shared module."""
    files = {"modules/shared/main.tf": _TOPIC.format("shared", _OLD)}
    for number in range(size):
        files[f"envs/{number}/main.tf"] = _BACKEND.format(number) + _MAIN
        files[f"envs/{number}/topics.tf"] = "".join(_TOPIC.format(at, "local.labels") for at in range(25))
        files[f"envs/{number}/labels.yaml"] = "team: data\n"
    return files


def environments(size: int) -> Files:
    topic = _TOPIC.format("", f"merge({_OLD}, {{ stage = var.stage }})")
    files = {f"stage{number}.tfvars": f'stage = "stage{number}"\n' for number in range(size)}
    return files | {"main.tf": _BACKEND.format("app") + 'variable "stage" {}\n' + topic}


def resources(size: int) -> Files:
    return {"main.tf": _BACKEND.format("app") + "".join(_TOPIC.format(at, _OLD) for at in range(size))}


def write(top: Path, files: Files) -> None:
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)


def review(base: Files, edited: Files, options: list[str]) -> Timed:
    with tempfile.TemporaryDirectory() as scratch:
        write(top := Path(scratch), base)
        git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "-m", "base"]):
            subprocess.run([*git, *arguments], cwd=top, check=True)
        write(top, edited)
        done = timed([sys.executable, "-m", "tfmatrix", "review", "--base", "HEAD", *options], top)
    if done.code:
        sys.exit(f"The review of a harmless edit failed:\n{done.output}{done.errors}")
    return done


def one_of_many(size: int, name: str) -> float:
    base, file = folders(size), f"envs/0/{name}"
    done = review(base, {file: base[file] + "# edited\n"}, ["--list"])
    seconds, cells = done.processor_seconds, done.output.split()
    if len(cells) != 1 or not cells[0].startswith("envs/0/"):
        sys.exit(f"chose {cells}, and not the one cell of envs/0")
    print(f"{size} folders, {name} edited: {seconds:.2f} processor seconds for --list")
    return seconds


def growth(job: Callable[[int], Files], size: int, options: list[str]) -> list[float]:
    """Seconds and megabytes, each for the small job, the large one, and as their ratio."""
    small, large = (
        review(base, {name: text.replace(_OLD, _NEW) for name, text in base.items()}, options)
        for base in (job(max(1, size // FACTOR)), job(size))
    )
    pairs = (small.processor_seconds, large.processor_seconds), (small.megabytes, large.megabytes)
    return [figure for less, more in pairs for figure in (less, more, more / less)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=200, help="of the large jobs")
    parser.add_argument("--run", action="store_true", help="whole reviews, and not only `--list`")
    asked = parser.parse_args()
    is_slow = max(one_of_many(asked.size, name) for name in ("topics.tf", "labels.yaml")) > MAX_SECONDS
    options = ["--no-cache", "--runner", "local"] if asked.run else ["--list"]
    rows = {job.__name__: growth(job, asked.size, options) for job in (folders, environments, resources)}
    headers = ["", "seconds, a tenth", "all", "ratio", "MB, a tenth", "all", "ratio"]
    table = [[f"{asked.size} {name}", *row] for name, row in rows.items()]
    print(tabulate(table, headers, floatfmt=".1f", tablefmt="github"))
    return int(is_slow or any(max(row[2], row[5]) > FACTOR for row in rows.values()))


if __name__ == "__main__":
    sys.exit(main())
