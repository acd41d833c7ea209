import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from automation.action import caches
from tests.e2e.helpers import write_files
from tests.prepare.helpers import commit

SCRIPT = Path(__file__).parents[2] / "automation" / "action.py"
# Like setup-python's builds outside /opt/hostedtoolcache. Its environments hold copies of itself.
MOVED_PYTHON = """#!/bin/sh
[ "$LD_LIBRARY_PATH" = "$RUNNER_TEMP/tools/lib:/the/jobs/own" ] || exit 127
echo "${0##*/}" >> "$RUNNER_TEMP/ran"
if [ "$3" = venv ]; then
    mkdir -p "$4/bin" && for name in python pip; do cp "$0" "$4/bin/$name"; done
fi
"""


def action(repository, **inputs):
    files = {name: repository.parent / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    variables = {f"INPUT_{name.upper()}": value for name, value in inputs.items()}
    environment = os.environ | variables | files | {"RUNNER_TEMP": repository.parent}

    def step(name, **outputs):
        command, env = [sys.executable, "-I", SCRIPT, name], environment | outputs
        return subprocess.run(command, cwd=repository, env=env, capture_output=True, text=True, check=False)

    if (ran := step("run")).returncode:
        return ran
    outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
    return step("report", REPORT=outputs["report"], CODE=outputs["code"])


@pytest.mark.binaries
@pytest.mark.parametrize(
    "inputs",
    [{"path": "matrix.yaml"}, {"path": "my module", "options": "--terraform '1.9.8'"}],
    ids=["run", "check"],
)
def test_the_failing_line_is_annotated(inputs, tmp_path):
    repository = tmp_path / "repository"
    (repository / "my module").mkdir(parents=True)
    subprocess.run(["git", "init", "--quiet", repository], check=True)
    (repository / "my module" / "main.tf").write_text('resource "terraform_data" "a" {\n  colour = 1\n}\n')
    (repository / "matrix.yaml").write_text("terraform: [1.9.8]\nfixtures: [my module]\n")

    finished = action(repository, **inputs)

    assert finished.returncode == 1, finished.stderr
    assert finished.stdout.count("::error file=my module/main.tf,line=2,") == 1
    assert "`colour` is unsupported" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    outputs = dict(line.split("=", 1) for line in (tmp_path / "GITHUB_OUTPUT").read_text().splitlines())
    assert Path(outputs["report"], "junit.xml").exists()
    assert outputs["store"] and outputs["results"]


@pytest.mark.parametrize(
    ("event", "ref", "origin", "allowed"),
    [
        ("pull_request", "refs/pull/7/merge", "acme/infra", {"restore", "save", "results"}),
        ("pull_request", "refs/pull/7/merge", "stranger/infra", set()),
        ("pull_request", "refs/pull/7/merge", None, set()),  # the fork was deleted
        ("pull_request", "refs/heads/main", "acme/infra", {"restore"}),  # on being merged
        ("pull_request_review", "refs/pull/7/merge", "stranger/infra", set()),
        ("pull_request_target", "refs/heads/main", "stranger/infra", {"restore"}),
        ("workflow_run", "refs/heads/main", None, {"restore"}),
        ("push", "refs/heads/main", None, {"restore", "save"}),
    ],
)
def test_no_cache_passes_between_a_fork_and_anyone(event, ref, origin, allowed, tmp_path, monkeypatch):
    request = {"number": 7, "head": {"repo": origin and {"full_name": origin}}}
    (tmp_path / "event").write_text(json.dumps({"pull_request": request} if "pull" in event else {}))
    job = {"EVENT_NAME": event, "REF": ref, "REPOSITORY": "acme/infra"}
    for name, value in (job | {"EVENT_PATH": tmp_path / "event", "OUTPUT": tmp_path / "output"}).items():
        monkeypatch.setenv(f"GITHUB_{name}", str(value))
    caches()
    outputs = dict(line.split("=", 1) for line in (tmp_path / "output").read_text().splitlines())
    assert {name for name, value in outputs.items() if value} == allowed


def test_each_cache_step_asks_whether_it_may():
    steps = yaml.safe_load((SCRIPT.parents[1] / "action.yml").read_text())["runs"]["steps"]
    asked = {
        (step["uses"].split("@")[0], Path(step["with"]["path"]).name): re.findall(
            r"caches.outputs.(\w+)", step["if"]
        )
        for step in steps
        if "actions/cache" in step.get("uses", "")
    }
    assert asked == {
        ("actions/cache/restore", "store"): ["restore"],
        ("actions/cache/save", "store"): ["save"],
        ("actions/cache/restore", "results"): ["results"],
        ("actions/cache/save", "results"): ["results"],
    }


def test_with_a_base_the_summary_is_the_review(tmp_path):
    finished = action(commit(tmp_path / "repository", {"main.tf": ""}), base="v1")
    assert finished.returncode == 0, finished.stderr
    assert "The change touches no Terraform configuration" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()


def test_unbalanced_quotes_are_a_usage_error(tmp_path):
    finished = action(tmp_path, options="--only 'a")
    assert (finished.returncode, "Traceback" in finished.stderr) == (2, False)


def test_every_step_finds_libpython_in_any_tool_cache(tmp_path):
    python = write_files(tmp_path, {"tools/bin/python": MOVED_PYTHON}) / "tools/bin/python"
    python.chmod(0o755)
    job = {"RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "output", "LD_LIBRARY_PATH": "/the/jobs/own"}
    known = {"steps.python.outputs.python-path": str(python)}
    steps = yaml.safe_load((SCRIPT.parents[1] / "action.yml").read_text())["runs"]["steps"]
    for step in (step for step in steps if "run" in step):
        own = {name: known.get(re.sub(r"[${} ]", "", value), "") for name, value in step["env"].items()}
        subprocess.run(["bash", "-ec", step["run"]], env=os.environ | job | own, check=True)
        for line in job["GITHUB_OUTPUT"].read_text().splitlines():
            name, _, value = line.partition("=")
            known.setdefault(f"steps.{step.get('id')}.outputs.{name}", value)
    assert (tmp_path / "ran").read_text().split() == ["python", "pip", "python", "python", "python"]
