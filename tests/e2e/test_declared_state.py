"""Changes to one deployment, each in a folder of its own, reviewed on the state that a real apply left."""

import json

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, share_downloads, tfmatrix, write_files
from tests.prepare.helpers import commit

pytestmark = pytest.mark.binaries

NUMBER, OTHER_NUMBER, PASSWORD = "731904427781", "550218839046", "canary-51c0de"
MAIN = """
variable "password" { sensitive = true }
variable "owner" { type = string }

provider "google" { project = "acme-prod" }

data "google_project" "this" { project_id = "acme-prod" }
resource "google_project_iam_member" "agent" {
  project = "acme-prod"
  role    = "roles/pubsub.publisher"
  member  = "serviceAccount:service-${data.google_project.this.number}@gcp-sa-pubsub.iam.gserviceaccount.com"
}
resource "terraform_data" "keyed" {
  for_each = toset(["k${data.google_project.this.number}"])
  input    = "first"
}

resource "google_storage_bucket" "logs" {
  name     = "logs"
  location = "EU"
  labels   = { tier = "gold" }
}
resource "google_pubsub_topic" "owned" {
  name   = "for-${var.owner}"
  labels = { size = "small" }
}
resource "google_pubsub_topic" "secret" {
  name                       = "secret"
  labels                     = { pass = var.password }
  message_retention_duration = "600s"
}

resource "google_pubsub_topic" "gate" { name = "gate" }
module "team" {
  source     = "./team"
  for_each   = toset(["acme-prod", "acme-other"])
  project    = each.key
  prefix     = "t"
  depends_on = [google_pubsub_topic.gate]
}
"""
TEAM = """
variable "project" {}
variable "prefix" {}
data "google_project" "own" { project_id = var.project }
resource "terraform_data" "this" {
  triggers_replace = data.google_project.own.number
  input            = var.prefix
}
"""
NUMBERED = "data.google_project.this.number"
# Each has the exit code that it earns, and pairs of old and new text.
CHANGES = {
    "in-place": (0, '"gold"', '"silver"'),
    "replaced": (1, '"EU"', '"US"'),
    "destroyed": (1, '"google_storage_bucket" "logs"', '"google_storage_bucket" "lake"'),
    "beside-a-password": (0, '"600s"', '"900s"'),
    "named-by-the-pipeline": (3, '"small"', '"large"'),
    "value-moves-to-the-pipeline": (3, '"EU"', "var.owner"),
    "workspace-is-new": (3, '"EU"', 'terraform.workspace == "live" ? "EU" : "US"'),
    "answer-decides-nothing": (0, '"EU"', f'{NUMBERED} == "1" ? "US" : "EU"'),
    "answer-decides-a-replacement": (1, '"EU"', f'startswith({NUMBERED}, "73190") ? "US" : "EU"'),
    "answer-is-a-key": (0, '"first"', '"second"'),
    "data-source-renamed": (
        0,
        '"google_project" "this"',
        '"google_project" "it"',
        "project.this",
        "project.it",
    ),
    "question-changed": (3, 'project_id = "acme-prod"', 'project_id = "acme-new"'),
    "answers-by-instance": (0, '"t"', '"u"'),
    "answer-comes-late": (3, 'name = "gate"', 'name = "gate"\nlabels = { a = "b" }\n'),
    "drifted": (3, '"gold"', '"silver"'),
    "drifted-elsewhere": (0, '"600s"', '"900s"'),
    "absent": (3, '"gold"', '"silver"'),
    "absent-and-not-needed": (0, "provider ", "# The default.\nprovider "),
}


def changed(name):
    text, (_, *pairs) = MAIN, CHANGES[name]
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text.replace('"gate" { name', '"gate" {\nname') if name == "answer-comes-late" else text


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    """With project numbers that the fake API would not give."""
    inputs = {"password": PASSWORD, "owner": "sales"}
    fixture = {"path": "app", "vars": inputs, "upgrade_from": {"vars": inputs | {"owner": "finance"}}}
    matrix = {"terraform": [TERRAFORM], "providers": {"google": [GOOGLE]}, "fixtures": [fixture]}
    files = {"app/main.tf": MAIN, "app/team/main.tf": TEAM, "matrix.yaml": matrix}
    top = write_files(tmp_path_factory.mktemp("applied"), files)
    cell = f"app/default/terraform-{TERRAFORM}/google-{GOOGLE}"
    done = tfmatrix(top, "repro", cell, "--runner", "local", "--out", "cell")
    assert done.code == 0, done.stderr
    text = (top / "cell/start.tfstate").read_text()
    projects = (r for r in json.loads(text)["resources"] if r["type"] == "google_project")
    for project in (instance["attributes"] for r in projects for instance in r["instances"]):
        text = text.replace(project["number"], NUMBER if project["name"] == "acme-prod" else OTHER_NUMBER)
    return text


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory, state):
    base = {
        "main.tf": MAIN,
        "team/main.tf": TEAM,
        "fixture.yaml": {"variants": {"prod": {"state": "prod.json"}}},
    }
    files = {f"{name}/{file}": content for name in [*CHANGES, "untouched"] for file, content in base.items()}
    top = commit(tmp_path_factory.mktemp("changes"), files)
    for name in (name for name in [*CHANGES, "untouched"] if not name.startswith("absent")):
        write_files(
            top, {f"{name}/prod.json": state.replace('"EU"', '"ASIA"') if "drifted" in name else state}
        )
    write_files(top, {f"{name}/main.tf": changed(name) for name in CHANGES})
    options = [
        "--terraform",
        TERRAFORM,
        "--google",
        GOOGLE,
        "--runner",
        "local",
        "--out",
        top.with_name("state-out"),
    ]
    return tfmatrix(top, "review", "--base", "v1", *options)


def edits_of(reviewed, name):
    return [edit for edit in reviewed.results["review"]["edits"] if edit["file"].startswith(f"{name}/")]


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_earns_its_exit_code(reviewed, name):
    findings, edits = reviewed.cell(name)["findings"], edits_of(reviewed, name)
    failing = [f["summary"] for f in findings if not f["expected"] and f["kind"] != "inconclusive"]
    unanswered = [edit["why"] for edit in edits if edit["status"] == "unanswered"]
    assert (1 if failing else 3 if unanswered else 0) == CHANGES[name][0], (failing, edits)
    assert {edit["file"] for edit in edits} == {f"{name}/main.tf"}


def test_a_state_file_touches_no_folder(reviewed):
    assert {each["fixture"] for each in reviewed.results["review"]["touched"]} == set(CHANGES)


def test_the_state_is_cut_down_with_the_configuration(reviewed):
    cell = reviewed.cell("in-place")
    assert (cell["rehearsed"], cell["incomplete"]) == (["google_storage_bucket.logs"], [])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("named-by-the-pipeline", "var.owner, which nothing here sets"),
        ("answer-comes-late", "waits for google_pubsub_topic.gate"),
        ("drifted", "also plans to replace google_storage_bucket.logs (location)"),
        ("absent", "prod.json of absent, which is absent"),
    ],
)
def test_an_edit_without_an_answer_says_why(reviewed, name, reason):
    [edit] = edits_of(reviewed, name)
    assert reason in edit["why"]


def test_nothing_of_the_state_reaches_a_report(reviewed):
    written = [path.read_bytes() for path in reviewed.out.rglob("*") if path.is_file()]
    written.append((reviewed.stdout + reviewed.stderr).encode())
    private = (NUMBER, OTHER_NUMBER, PASSWORD, "for-finance", "ASIA")
    assert not [value for value in private for content in written if value.encode() in content]


def test_an_upgrade_starts_from_it_with_its_answers_and_the_users_own(tmp_path, state):
    overridden = {"override_data": {"data.google_project.this": {"number": "1"}}}
    settings = {"vars": {"password": PASSWORD, "owner": "finance"}, "state": "prod.tfstate"}
    variants = {"prod": {}, "overridden": overridden, "lost": {"state": "lost.tfstate"}}
    files = {"main.tf": MAIN, "team/main.tf": TEAM, "fixture.yaml": settings | {"variants": variants}}
    write_files(tmp_path, files | {"prod.tfstate": state})
    versions = ["--terraform", TERRAFORM, "--from-google", GOOGLE, "--google", GOOGLE]
    done = tfmatrix(tmp_path, "upgrade", *versions, "--runner", "local", "--out", "out")

    assert (done.cell("prod")["verdict"], done.cell("prod")["incomplete"]) == ("ok", [])
    assert "google_project_iam_member.agent" in done.cell("overridden")["not_rehearsed"]
    assert "lost.tfstate: there is no such state file" in done.cell("lost")["error"]
    assert done.code == 3
    assert NUMBER not in json.dumps(done.results)


OWNER = """
terraform {
  backend "gcs" {
    bucket = "state"
    prefix = "net"
  }
}
resource "terraform_data" "net" {}
output "id" { value = terraform_data.net.id }
output "place" { value = "%s" }
"""
READER = """
data "terraform_remote_state" "net" {
  backend = "gcs"
  config  = { bucket = "state", prefix = "net" }
}
resource "terraform_data" "id" { triggers_replace = data.terraform_remote_state.net.outputs.id }
resource "terraform_data" "place" { triggers_replace = data.terraform_remote_state.net.outputs.place }
"""
OUTPUTS = {"id": PASSWORD, "place": "EU"}


def readers_state():
    def entry(mode, kind, name, **attributes):
        provider = 'provider["terraform.io/builtin/terraform"]'
        head = {"mode": mode, "type": kind, "name": name, "provider": provider}
        return head | {"instances": [{"schema_version": 0, "attributes": attributes}]}

    typed = {"value": OUTPUTS, "type": ["object", dict.fromkeys(OUTPUTS, "string")]}
    resources = [entry("data", "terraform_remote_state", "net", outputs=typed)]
    for name, value in OUTPUTS.items():
        triggers = {"value": value, "type": "string"}
        resources.append(entry("managed", "terraform_data", name, id="1", triggers_replace=triggers))
    return json.dumps({"version": 4, "terraform_version": TERRAFORM, "serial": 1, "resources": resources})


def test_only_an_output_that_changes_loses_its_recorded_value(tmp_path):
    files = {"net/main.tf": OWNER % "EU", "app/main.tf": READER, "app/fixture.yaml": {"state": "a.tfstate"}}
    top = commit(tmp_path / "top", files)
    write_files(top, {"net/main.tf": OWNER % "US", "app/a.tfstate": readers_state()})
    options = ["--terraform", TERRAFORM, "--runner", "local", "--out", tmp_path / "out"]
    findings = tfmatrix(top, "review", "--base", "v1", *options).cell("app")["findings"]

    assert [(one["kind"], one["address"]) for one in findings] == [("replace", "terraform_data.place")]


def test_a_fresh_apply_with_its_answers_is_not_cached(tmp_path):
    write_files(tmp_path, {"main.tf": READER, "a.tfstate": readers_state()})
    cache = share_downloads(tmp_path / "cache")
    options = [
        "--state",
        "a.tfstate",
        "--apply",
        "--terraform",
        TERRAFORM,
        "--runner",
        "local",
        "--out",
        "out",
    ]
    done = tfmatrix(tmp_path, "upgrade", *options, env={"TFMATRIX_CACHE_DIR": str(cache)})

    assert (done.code, "apply" in done.cell("default")["stages"]) == (0, True)
    assert not [*cache.glob("results/*")]


def test_an_error_quotes_nothing_that_is_made_of_an_answer(tmp_path):
    broken = 'output "n" { value = tonumber(strrev(data.terraform_remote_state.net.outputs.id)) }'
    write_files(tmp_path, {"main.tf": READER + broken, "a.tfstate": readers_state()})
    options = ["--terraform", TERRAFORM, "--runner", "local", "--out", "out"]
    done = tfmatrix(tmp_path, "upgrade", "--state", "a.tfstate", *options)

    assert "cannot convert" in done.stdout
    assert PASSWORD[::-1] not in json.dumps(done.results)
