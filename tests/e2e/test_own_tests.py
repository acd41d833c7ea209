"""`tfmatrix test` and `tests: true`, on real cores. Most files need no provider, which keeps them quick."""

import subprocess
from xml.etree import ElementTree

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_project, tfmatrix, write_files

pytestmark = pytest.mark.binaries

NEWEST = "1.15.5"
BOTH_CORES = {"terraform": TERRAFORM, "opentofu": "1.11.5"}
ECHO = 'variable "word" {}\nresource "terraform_data" "echo" { input = var.word }\n'


def run_block(name, condition, more=""):
    return f'run "{name}" {{\n{more}\nassert {{\ncondition = {condition}\nerror_message = "No."\n}}\n}}\n'


def matrix(cores, **keys):
    return {**cores, "providers": {"google": GOOGLE}, "fixtures": [{"path": ".", "tests": True, **keys}]}


def run_tests(folder, files, cores=TERRAFORM):
    options = [
        "--terraform",
        cores,
        "--google",
        GOOGLE,
        "--no-cache",
        "--runner",
        "local",
        "--out",
        "reports",
    ]
    return tfmatrix(write_files(folder, files), "test", *options)


def statuses(cell):
    return {run["name"]: run["status"] for run in cell["tests"]}


def test_nothing_of_a_test_or_its_setup_module_acts_and_its_overrides_win(tmp_path):
    refuses = 'provisioner "local-exec" {\nwhen = destroy\ncommand = "exit 1"\n}\n'
    refuses += 'provisioner "local-exec" { command = "exit 1" }\n'
    override = 'override_data {\ntarget = data.external.tag\nvalues = { result = { tag = "r42" } }\n}'
    files = {
        "matrix.yaml": matrix(BOTH_CORES),
        "main.tf": """
            variable "name" {}
            data "external" "tag" { program = ["sh", "-c", "exit 1"] }
            resource "time_sleep" "wait" { create_duration = "1h" }
            resource "google_pubsub_topic" "this" {
              name   = var.name
              labels = { tag = data.external.tag.result.tag }
            }
        """,
        "tests/seed/main.tf": f"""
            terraform {{
              backend "gcs" {{ bucket = "somewhere" }}
            }}
            data "external" "tag" {{ program = ["sh", "-c", "exit 1"] }}
            resource "terraform_data" "seed" {{
              input = "orders"
              {refuses}
            }}
            output "name" {{ value = terraform_data.seed.output }}
        """,
        "tests/a.tftest.hcl": """
            provider "google" {
              project                = "acme"
              credentials            = file("key.json")
              pubsub_custom_endpoint = "https://pubsub.invalid/v1/"
            }
            variables { name = "first" }
            run "seed" {
              module { source = "./tests/seed" }
            }
            run "not_overridden" { command = plan }
        """
        + run_block(
            "overridden",
            'google_pubsub_topic.this.id == "projects/acme/topics/orders"'
            ' && data.external.tag.result.tag == "r42"'
            ' && time_sleep.wait.create_duration == "1h"',
            f"variables {{ name = run.seed.name }}\n{override}",
        )
        + run_block("wrong", 'google_pubsub_topic.this.labels.tag == "r43"', f"command = plan\n{override}"),
    }
    done = run_project(tmp_path, files)
    assert len(done.cells) == 2
    for cell in done.cells.values():
        passed = dict.fromkeys(["seed", "not_overridden", "overridden"], "passed")
        assert statuses(cell) == passed | {"wrong": "failed"}, cell["findings"]
        [found] = cell["findings"]
        lines = (tmp_path / found["file"]).read_text().splitlines()
        assert (found["kind"], found["name"]) == ("assertion", "wrong")
        assert "r43" in lines[found["line"] - 1]
        assert cell["stages"] == ["test"]
    assert done.code == 1


def test_each_file_has_its_own_api_and_only_the_modules_faults_are_blamed(tmp_path):
    module = """
        data "google_compute_network" "shared" { name = "shared" }
        resource "google_compute_address" "this" { name = "front" }
        resource "google_bigquery_dataset" "this" { dataset_id = "sales" }
        resource "google_bigquery_table" "kept" {
          dataset_id = google_bigquery_dataset.this.dataset_id
          table_id   = "orders"
        }
    """
    files = {
        "main.tf": module,
        "tests/a.tftest.hcl": run_block("made_up", 'google_compute_address.this.address == "34.1.2.3"'),
        "tests/b.tftest.hcl": run_block("misnamed", 'endswith(google_compute_address.this.id, "/back")'),
    }
    [cell] = run_tests(tmp_path, files).cells.values()
    assert statuses(cell) == {"made_up": "inconclusive", "misnamed": "failed"}
    assert {(found["kind"], found["doubt"]) for found in cell["findings"]} == {
        ("assertion", ""),
        ("inconclusive", "filled_in"),
        ("inconclusive", "teardown_failed"),
    }


def test_a_core_is_excused_only_for_a_file_that_a_newer_one_takes(tmp_path):
    files = {
        "main.tf": ECHO,
        "a.tftest.hcl": 'run "plain" {\nvariables { word = "a" }\n}\n',
        "tests/unit/new.tftest.hcl": 'run "keyed" {\nstate_key = "other"\nvariables { word = "a" }\n}\n',
    }
    done = run_tests(tmp_path, files, f"1.3.9,{TERRAFORM}")
    assert done.code == 0
    assert done.cell("terraform-1.3.9")["verdict"] == "skipped"
    assert statuses(done.cell(f"terraform-{TERRAFORM}")) == {"plain": "passed", "keyed": "skipped"}
    assert f"{TERRAFORM} cannot run it" in done.stdout

    assert run_tests(tmp_path, {}, "1.3.9").code == 3

    done = run_tests(tmp_path, {"tests/unit/new.tftest.hcl": 'run "keyed" {\nstate_kye = "other"\n}\n'})
    [cell] = done.cells.values()
    assert [(found["file"], found["line"]) for found in cell["findings"]] == [
        ("tests/unit/new.tftest.hcl", 2)
    ]
    assert (done.code, statuses(cell)) == (1, {"plain": "passed", "keyed": "not-reached"})


def test_a_variable_that_only_a_pipeline_passes_is_asked_for(tmp_path):
    files = {
        "matrix.yaml": matrix(BOTH_CORES),
        "main.tf": ECHO,
        "a.tftest.hcl": 'run "a" {\nvariables { word = var.from_pipeline }\n}\n',
    }
    done = run_project(tmp_path, files)
    assert (done.code, "Give var.from_pipeline a value" in done.stdout) == (3, True)
    assert run_tests(tmp_path, {}).code == 0


@pytest.mark.parametrize(("text", "code"), [("# Nothing yet.\n", 3), ('run "open" {\n', 1)])
def test_a_file_without_a_run_is_no_pass(tmp_path, text, code):
    assert run_tests(tmp_path, {"main.tf": ECHO, "tests/a.tftest.hcl": text}).code == code


def test_secrets_of_a_test_stay_out_of_every_report(tmp_path):
    files = {
        "main.tf": """
            variable "db_password" {}
            variable "pin" { sensitive = true }
            output "url" { value = "db://app:${var.db_password}@host/${sha512(var.db_password)}" }
            output "short" { value = nonsensitive(var.pin) }
        """,
        "tests/a.tftest.hcl": 'variables {\ndb_password = "tr0ub4dor-horse"\npin = "quixotic-zebra"\n}\n'
        + run_block("url", 'output.url == "db://app:staple-battery@host"').replace("No.", "Is ${output.url}")
        + run_block("pin", 'output.short == ""').replace("No.", "Is ${output.short}"),
    }
    done = run_tests(tmp_path, files)
    assert statuses(*done.cells.values()) == {"url": "failed", "pin": "failed"}
    said = done.stdout + "".join(file.read_text() for file in done.out.iterdir())
    digest = subprocess.run(["sha512sum"], input=b"tr0ub4dor-horse", capture_output=True, check=True).stdout
    for secret in ("tr0ub4dor", "quixotic", "staple-battery", digest[:16].decode()):
        assert secret not in said


def test_reports_name_each_run_and_repro_runs_the_file_that_failed(tmp_path):
    files = {
        "matrix.yaml": matrix({"terraform": NEWEST}, name="echo", vars={"word": "hello"}, apply=True),
        "main.tf": ECHO,
        "tests/a.tftest.json": '{"run": {"in_json": {"command": "plan"}}}',
        "tests/deep/b.tftest.hcl": run_block("says_goodbye", 'terraform_data.echo.output == "goodbye"'),
    }
    done = run_project(tmp_path, files)
    [cell] = done.cells.values()
    assert {"plan", "apply", "test"} <= set(cell["stages"])
    assert statuses(cell) == {"in_json": "passed", "says_goodbye": "failed"}
    for text in (
        done.stdout,
        *((done.out / name).read_text() for name in ("compatibility.md", "index.html")),
    ):
        assert "in_json" in text
        assert "says_goodbye" in text
    cases = ElementTree.parse(done.out / "junit.xml").findall(f".//testcase[@classname='{cell['id']}']")
    assert [[child.tag for child in case] for case in cases] == [[], ["failure"]]

    options = ["--results", "reports", "--runner", "local", "--out", tmp_path / "again"]
    assert tfmatrix(tmp_path, "repro", cell["id"], *options).code == 0
    again = subprocess.run(
        [tmp_path / "again/run.sh", "--runner", "local"], capture_output=True, text=True, check=False
    )
    assert "Test assertion failed" in again.stdout + again.stderr


def test_check_takes_values_from_the_tests_and_says_that_it_did_not_run_them(tmp_path):
    files = {
        "main.tf": """
            variable "code" {
              validation {
                condition     = startswith(md5(var.code), "900150983")
                error_message = "Unknown code."
              }
            }
            data "terraform_remote_state" "base" { backend = "local" }
            resource "terraform_data" "each" {
              for_each = jsondecode(data.terraform_remote_state.base.outputs.teams)
            }
        """,
        "tests/a.tftest.hcl": """
            override_data {
              target = data.terraform_remote_state.base
              values = { outputs = { teams = jsonencode({ red = 1 }) } }
            }
            run "refused" {
              variables { code = "xyz" }
              expect_failures = [var.code]
            }
            run "taken" {
              variables { code = "abc" }
            }
        """,
    }
    options = [
        "--terraform",
        TERRAFORM,
        "--no-explore",
        "--no-cache",
        "--runner",
        "local",
        "--out",
        "reports",
    ]
    done = tfmatrix(write_files(tmp_path, files), "check", *options)
    [cell] = done.cells.values()
    assert (done.code, cell["resources"], cell["tests"]) == (0, ['terraform_data.each["red"]'], [])
    assert "tests/a.tftest.hcl" in [entry["what"] for entry in done.results["untested"]]
