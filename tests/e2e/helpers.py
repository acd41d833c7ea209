"""A project from a dict, and the real command run on it."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import yaml

from tfmatrix.support.paths import cache_dir

REPOSITORY = Path(__file__).parents[2]
TFMATRIX = [sys.executable, "-m", "tfmatrix"]
# Tests share a few releases, so that a first run downloads little.
TERRAFORM = "1.9.8"
GOOGLE = "5.42.0"
NULL = "3.2.4"


def write_files(folder, files):
    """Text is dedented, bytes stay as they are, and anything else becomes YAML."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif isinstance(content, str):
            path.write_text(textwrap.dedent(content).removeprefix("\n"), encoding="utf-8")
        else:
            path.write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
    return Path(folder)


def share_downloads(cache):
    """Make a cache with results of its own, and the binaries of the usual one."""
    cache.mkdir(exist_ok=True)
    for shared in ("store", "conda-forge"):
        (cache_dir() / shared).mkdir(parents=True, exist_ok=True)
        (cache / shared).symlink_to(cache_dir() / shared)
    return cache


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    out: Path

    @property
    def results(self):
        assert (self.out / "results.json").exists(), self.stdout + self.stderr
        return json.loads((self.out / "results.json").read_text(encoding="utf-8"))

    @property
    def cells(self):
        return {cell["id"]: cell for cell in self.results["cells"]}

    @property
    def verdicts(self):
        return {id: cell["verdict"] for id, cell in self.cells.items()}

    def cell(self, *parts):
        """The one cell whose id holds all of these parts."""
        [cell] = [cell for id, cell in self.cells.items() if set(parts) <= set(id.split("/"))]
        return cell


def tfmatrix(folder, *arguments, env=None, input=None):
    """Run the command in `folder`. `Outcome.out` is `--out`, or `reports` there."""
    arguments = [str(argument) for argument in arguments]
    done = subprocess.run(
        [*TFMATRIX, *arguments],
        cwd=folder,
        env=os.environ | {"TFMATRIX_DEBUG": "1"} | (env or {}),
        input=input or "",
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    out = arguments[arguments.index("--out") + 1] if "--out" in arguments else "reports"
    return Outcome(done.returncode, done.stdout, done.stderr, Path(folder, out))


def run_project(folder, files, *options, env=None):
    """Write the files, one of them `matrix.yaml`, and run it without the result cache."""
    runner = [] if "--runner" in options else ["--runner", "local"]
    return tfmatrix(write_files(folder, files), "run", "--no-cache", *runner, *options, env=env)


def run_in_own_cache(folder, files):
    """For a test that reads `folder/.cache/results`, where no other test then writes."""
    return run_project(folder, files, env={"TFMATRIX_CACHE_DIR": str(share_downloads(folder / ".cache"))})
