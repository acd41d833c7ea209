"""Which failed asserts stand, and which rest on a value that a real run would not have had."""

import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM, Registry
from tfmatrix.engine.run_doubts import doubting_runs
from tfmatrix.model.cells import Configuration
from tfmatrix.model.results import CellResult, Finding, Stage, Verdict
from tfmatrix.model.schemas import AttributeSchema, BlockSchema, NestedSchema, Nesting, ValueType
from tfmatrix.prepare.builder import Builder

MODULE = """
variable "given" { default = "a" }
variable "unset" {}
variable "class" { default = null }
data "google_project" "this" { project_id = "acme" }
data "external" "tag" { program = ["tag"] }
resource "random_id" "suffix" { byte_length = 2 }
resource "time_sleep" "wait" { create_duration = "1m" }
resource "google_folder" "team" { display_name = "team" }
resource "google_storage_bucket" "this" {
  name          = "${var.given}-${random_id.suffix.hex}"
  storage_class = var.class
  labels        = { owner = data.google_project.this.number, team = "red" }
  website { page = "index.html" }
}
module "inner" {
  source   = "./inner"
  for_each = { a = "own", b = data.external.tag.result.tag }
  text     = each.value
}
output "bucket" { value = google_storage_bucket.this }
output "waits" { value = time_sleep.wait.create_duration }
"""
SETUP = """
resource "google_storage_bucket" "seed" { name = "seed" }
output "name" { value = google_storage_bucket.seed.name }
output "number" { value = google_storage_bucket.seed.number }
"""
OWN, COMPUTED = (AttributeSchema(ValueType("string"), computed=flag) for flag in (False, True))
SCHEMA = BlockSchema(
    {"name": COMPUTED, "number": COMPUTED, "project": COMPUTED, "storage_class": COMPUTED, "force": OWN},
    {"website": NestedSchema(BlockSchema({"page": OWN, "address": COMPUTED}), Nesting.LIST)},
)
PLAN, MOCK = "command = plan", 'mock_provider "google" {}'


@pytest.mark.parametrize(
    ("read", "in_run", "in_file", "doubt"),
    [
        ("output.bucket.name", "", "", ""),
        ("output.bucket.force", "", "", ""),
        ("output.bucket.number", "", "", "filled_in"),
        ("output.bucket.number", PLAN, "", ""),
        ("output.bucket.number", "", MOCK, ""),
        ("output.bucket.number", "", 'mock_provider "google" { alias = "unused" }', "filled_in"),
        (
            "output.bucket.number",
            "providers = { google = google.m }",
            'mock_provider "google" { alias = "m" }',
            "",
        ),
        ("output.bucket.number", "override_resource { target = google_storage_bucket.this }", "", ""),
        ("output.bucket.storage_class", "", "", "filled_in"),
        ("output.bucket.storage_class", 'variables { class = "COLD" }', "", ""),
        ("output.bucket.website[0].page", "", "", ""),
        ("[for one in output.bucket.website : one.address]", "", "", "filled_in"),
        ("output.bucket.website[*].address", "", "", "filled_in"),
        ("output.bucket.labels.team", "", "", ""),
        ("output.bucket.labels.owner", PLAN, "", "data"),
        ("output.bucket.labels.owner", "", "override_data { target = data.google_project.this }", ""),
        ("output.bucket.id", "", "", ""),
        ("google_folder.team.id", "", "", "filled_in"),
        ("output.bucket.project", PLAN, "", "placement"),
        ('"projects/${output.bucket.id}"', "", "", "placement"),
        ("output.bucket.project", "", 'provider "google" { project = "acme" }', ""),
        ("output.bucket.project", "", 'provider "google" { project = var.unset }', "invented"),
        ("var.unset", "", "", "invented"),
        ("var.unset", "", 'variables { unset = "set" }', ""),
        ("var.given", "variables { given = var.from_pipeline }", "", "invented"),
        ("false && var.unset", "", "", ""),
        ("output.bucket.name", "variables { given = run.setup.name }", "", ""),
        ("output.bucket.name", "variables { given = run.setup.number }", "", "filled_in"),
        ('module.inner["a"].text', "", "", ""),
        ('module.inner["b"].text', "", "", "disarmed"),
        ('module.inner["b"].text', "override_data { target = data.external.tag }", "", ""),
        ("time_sleep.wait.create_duration", "", "", ""),
        ("output.waits", "", "", "disarmed"),
    ],
)
def test_a_failed_assert_is_doubted_only_for_what_it_reads(tmp_path, read, in_run, in_file, doubt):
    test = f"""run "it" {{
      assert {{ condition = ({read}) == "other" }}
      {in_run}
    }}
    {in_file}
    """
    files = {
        "main.tf": MODULE,
        "inner/main.tf": 'variable "text" {}\noutput "text" { value = var.text }',
        "setup/main.tf": SETUP,
        "a.tftest.hcl": 'run "setup" {\nmodule { source = "./setup" }\n}\n' + test,
    }
    configuration = Configuration(
        str(write_files(tmp_path, files)), invent_vars=True, test_file="a.tftest.hcl"
    )
    assembly = Builder(Registry()).assembly(configuration, TERRAFORM, GOOGLE)
    failed = Finding(Verdict.ASSERTION, Stage.TEST, "it", None, "a.tftest.hcl", 5, "No.", run="it")
    result = CellResult("id", "fixture", "default", TERRAFORM, GOOGLE, Verdict.ASSERTION, findings=(failed,))
    [finding] = doubting_runs(result, assembly, {}, lambda *_: SCHEMA).findings
    assert finding.doubt == doubt
