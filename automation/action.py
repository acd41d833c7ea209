"""What `action.yml` runs once tfmatrix is installed. Its inputs arrive as environment variables."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tfmatrix.model.errors import ExitCode
from tfmatrix.support.paths import cache_dir

PROGRAM = Path(sys.executable).with_name("tfmatrix")

# These run the repository's own code. Others, such as `pull_request_target`, may check out a fork's,
# and what they save goes to every branch.
_OWN_EVENTS = ("push", "schedule", "workflow_dispatch")


def caches() -> int:
    """Which of GitHub's caches this job may use. One that a pull request saves is for that request alone."""
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_text(encoding="utf-8"))
    name, request = os.environ["GITHUB_EVENT_NAME"], event.get("pull_request") or {}
    origin = (request.get("head", {}).get("repo") or {}).get("full_name")
    is_requests_cache = os.environ["GITHUB_REF"].startswith("refs/pull/")  # not so once it is merged
    is_own_request = is_requests_cache and origin == os.environ["GITHUB_REPOSITORY"]
    # A fork's earlier push can have put anything in its request's cache, and left no trace in the diff.
    is_open_to_a_fork = is_requests_cache and not is_own_request
    inputs = _digest(os.environ.get(f"INPUT_{one}", "") for one in ("PATH", "BASE", "OPTIONS"))
    _write_outputs(
        {
            "restore": "" if is_open_to_a_fork else "yes",
            "save": "yes" if is_own_request or name in _OWN_EVENTS else "",
            # Never a branch's, which any fork can download.
            "results": f"{request['number']}-{inputs[:16]}" if is_own_request else "",
        }
    )
    return ExitCode.OK


def run() -> int:
    path = Path(os.environ.get("INPUT_PATH") or ".").absolute()
    try:
        options = shlex.split(os.environ.get("INPUT_OPTIONS", ""))
    except ValueError as error:
        print(f"options: {error}. Quote them as for a shell.", file=sys.stderr)
        return ExitCode.USAGE
    out = Path(tempfile.mkdtemp(prefix="tfmatrix-report-", dir=os.environ.get("RUNNER_TEMP")))
    base = os.environ.get("INPUT_BASE")
    command = ["review", f"--base={base}"] if base else ["run" if path.is_file() else "check"]
    code = subprocess.run([PROGRAM, *command, path, *options, "--out", out], check=False).returncode

    outputs = {
        "store": _digest(sorted(binary.parent.name for binary in cache_dir().glob("store/*/binary"))),
        "results": _digest(sorted(entry.name for entry in cache_dir().glob("results/*"))),
    }
    has_results = (out / "results.json").exists()
    outputs |= {"report": str(out), "code": str(code)} if has_results else {}
    _write_outputs(outputs)
    return ExitCode.OK if has_results else code


def report() -> int:
    """The run's exit code, unless the pull request accepts what a review failed for."""
    out, code = os.environ["REPORT"], int(os.environ["CODE"])
    comment = ["--comment"] if os.environ.get("INPUT_BASE") and os.environ.get("GITHUB_TOKEN") else []
    command = [str(PROGRAM), "report", out, "--out", out, "--github", *comment]
    finished = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    # The run has printed the table already.
    print("\n".join(line for line in finished.stdout.split("\n") if line.startswith("::")))
    return finished.returncode if comment and code == ExitCode.UNEXPECTED else code


def _digest(texts: Iterable[str]) -> str:
    """Empty if there are none."""
    listed = list(texts)
    return hashlib.sha256("\0".join(listed).encode()).hexdigest() if listed else ""


def _write_outputs(outputs: dict[str, str]) -> None:
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


if __name__ == "__main__":
    sys.exit({"caches": caches, "run": run, "report": report}[sys.argv[1]]())
