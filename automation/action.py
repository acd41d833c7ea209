"""What `action.yml` runs once tfmatrix is installed. Its inputs arrive as environment variables."""

import hashlib
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tfmatrix.model.errors import ExitCode
from tfmatrix.support.paths import cache_dir

PROGRAM = Path(sys.executable).with_name("tfmatrix")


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

    binaries = sorted(binary.parent.name for binary in (cache_dir() / "store").glob("*/binary"))
    outputs = {"store": hashlib.sha256(" ".join(binaries).encode()).hexdigest() if binaries else ""}
    has_results = (out / "results.json").exists()
    outputs |= {"report": str(out), "code": str(code)} if has_results else {}
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())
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


if __name__ == "__main__":
    sys.exit({"run": run, "report": report}[sys.argv[1]]())
