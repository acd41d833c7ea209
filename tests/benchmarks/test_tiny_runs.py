"""Each benchmark runs to its end at a tiny size. It may miss its targets there, and so exit 1."""

import hashlib
import re
import subprocess
import sys
from itertools import count

import pytest

from automation.facts.recordings import is_for_learning
from tests.cloud.test_learning import log
from tests.e2e.helpers import GOOGLE, REPOSITORY, TERRAFORM, write_files
from tests.prepare.helpers import commit
from tests.report.formats.conftest import chromium
from tests.report.helpers import cell, results
from tfmatrix.results.storage import dump_results

TOPIC = 'resource "google_pubsub_topic" "this" {\n  name = "topic"\n%s}\n'


def printed(name, *arguments):
    command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stdout + done.stderr
    return " ".join(done.stdout.split())


def test_every_benchmark_has_a_test_here():
    names = {file.stem for file in REPOSITORY.glob("benchmarks/*.py")} - {
        "peers",
        "go_tests",
        "mutants",
        "plain_review",
        "steps",
        "timing",
    }  # parts of others
    assert {name for name in names if f"test_{name}" not in globals()} == set()


@pytest.mark.binaries
def test_api_coverage(tmp_path):
    page = f'subcategory: "Pub/Sub"\n\n```hcl\n{TOPIC % ""}```\n'
    write_files(tmp_path, {"r/topic.html.markdown": page})
    assert "1 of 1 (100.0%) apply and plan empty; 0 hang" in printed("api_coverage", tmp_path, "--seed", 1)


GO_TEST = """
func TestAccTopic(t *testing.T) {
	t.Parallel()
	context := map[string]interface{}{"suffix": acctest.RandString(t, 10)}
	acctest.VcrTest(t, resource.TestCase{
		Steps: []resource.TestStep{
			{Config: topic(context, "a")},
			{ResourceName: "google_pubsub_topic.this", ImportState: true},
			{Config: topic(context, "b")}, // an edit
			{Config: topic(context, "B"), ExpectError: regexp.MustCompile(`Error 400`)},
		},
	})
}

func topic(context map[string]interface{}, team string) string {
	return acctest.Nprintf(`resource "google_pubsub_topic" "this" {
  name = "topic-%{suffix}"`, context) +
		fmt.Sprintf("\\n  labels = { team = %q }\\n}", team)
}
"""


@pytest.mark.binaries
@pytest.mark.parametrize(("options", "result"), [([], "1 decided right"), (["--refusals"], "1 found")])
def test_acceptance(tmp_path, options, result):
    commit(tmp_path, {"google/services/pubsub/topic_test.go": GO_TEST}, tag=f"v{GOOGLE}")
    half = ("learn", "judge")[hashlib.sha256(b"TestAccTopic").digest()[0] % 2]
    versions = ["--terraform", TERRAFORM, "--google", GOOGLE]
    assert f"Of 1: {result}" in printed("acceptance", tmp_path, "--half", half, *versions, *options)


@pytest.mark.binaries
def test_reported_refusals(tmp_path):
    report = {"error": "label", "google": GOOGLE, "after": TOPIC % '  labels = { team = "Data" }\n'}
    write_files(tmp_path, {"reports.yaml": {"capital": report}})
    assert "1 of 1 caught" in printed(
        "reported_refusals", tmp_path / "reports.yaml", "--terraform", TERRAFORM
    )


def test_api_fidelity(tmp_path):
    path = next(path for n in count() if not is_for_learning(path := f"mockgcp/{n}/_http.log"))
    commit(tmp_path, {path: log({}, {"ackDeadlineSeconds": 10})}, tag="real")
    assert re.match(r"1 logs .* statuses that are right 100.0% 2", printed("api_fidelity", tmp_path))


@pytest.mark.binaries
def test_exploration(tmp_path):
    optional = 'variable "on" { default = false }\n' + TOPIC % "  count = var.on ? 1 : 0\n"
    module = write_files(tmp_path / "topic", {"main.tf": optional})
    versions = ["--terraform", TERRAFORM, "--google", GOOGLE, "--runner", "local"]
    assert "100.0% of the blocks reached" in printed("exploration", module, "--", *versions)


@pytest.mark.browser
def test_page(tmp_path):
    chromium()
    (tmp_path / "results.json").write_bytes(dump_results(results(cell(GOOGLE, "replace"))))
    assert re.search(r"opening a cell .* since\.html .* clearing", printed("page", tmp_path))


@pytest.mark.binaries
def test_gate(tmp_path):
    (repository := tmp_path / "repository").mkdir()
    commit(repository, {"main.tf": TOPIC % ""})
    options = ["--count", 1, "--terraform", TERRAFORM, "--google", GOOGLE, "--out", tmp_path / "out"]
    assert "| replaces | 0 | 1 | 0 | | harmless | 1 | 0 | 0 |" in printed("gate", repository, *options)


@pytest.mark.binaries
def test_review():
    assert re.search(r"2 folders, labels.yaml edited.* \| 2 resources \|", printed("review", 2))


@pytest.mark.binaries
def test_pull_requests(tmp_path):
    clone = commit(
        tmp_path / "infra", {"app/main.tf": 'provider "google" { project = "acme" }\n' + TOPIC % ""}
    )
    file = clone / "app/main.tf"
    commit(clone, {"app/main.tf": file.read_text().replace('"topic"', '"events"')}, tag="v2")
    request = {"name": "a new name", "repository": "acme/infra", "commit": "v2", "folders": ["app"]}
    request |= {"terraform": TERRAFORM, "google": [GOOGLE], "push": ["app/main.tf", "events", "orders"]}
    write_files(tmp_path, {"requests.yaml": [request]})
    said = printed("pull_requests", tmp_path, "--requests", tmp_path / "requests.yaml")
    assert re.search(r"\| a new name \(1\) \|.* 0 verdicts differ", said)


@pytest.mark.binaries
def test_scale():
    assert "8 merge, compare and report" in printed("scale", 8)


@pytest.mark.binaries
def test_since():
    assert "1 of 1 agree" in printed("since", "--count", 1, "--seed", 12)


@pytest.mark.binaries
def test_speed():
    assert re.search(r"upgrades \| 1 .* 0 verdicts differ", printed("speed", "--tiny"))
