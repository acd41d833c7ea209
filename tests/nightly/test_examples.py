import os
import subprocess
import sys
from pathlib import Path

import yaml

from tests.prepare.helpers import commit

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return yaml.load((EXAMPLES / name).read_text(), yaml.BaseLoader)  # which keeps `on` as a word


def test_the_gitlab_job_fails_when_it_tested_nothing():
    job = example("gitlab-ci.yml")["compatibility"]
    assert "allow_failure" not in job
    assert job["script"][-1].startswith("tfmatrix check")


def test_the_github_workflow_fills_the_cache_that_pull_requests_can_read():
    triggers = example("github-check.yml")["on"]
    assert ("pull_request" in triggers, triggers["push"]["branches"]) == (True, ["main"])


def test_the_token_reaches_only_the_step_that_comments():
    steps = example("../action.yml")["runs"]["steps"]
    assert [step["name"] for step in steps if "token" in str(step.get("env"))] == ["Report"]
    assert example("github-review.yml")["on"] == "pull_request"
    assert example("gitlab-review.yml")["review"]["script"][-2].startswith("env -u GITLAB_TOKEN tfmatrix")


def test_the_gitlab_review_never_passes_on_results_that_the_change_brought(tmp_path):
    top = commit(tmp_path, {"main.tf": ""})
    script = "\n".join(line for line in example("gitlab-review.yml")["review"]["script"] if "pip" not in line)
    job = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    codes = [
        subprocess.run(
            ["bash", "-ec", script], cwd=top, env=job | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": one}, check=False
        ).returncode
        for one in ("v1", "missing")
    ]
    assert codes == [0, 2]
