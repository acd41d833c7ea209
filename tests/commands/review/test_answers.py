"""The lines of fixture.yaml in a review do their job once they are filled in."""

import pytest
import yaml

from tests.e2e.helpers import write_files
from tests.prepare.helpers import commit
from tfmatrix.review.runs import Run

APP = """
terraform {
  backend "gcs" {}
}
variable "team" {}
variable "env" {}
variable "name" {}
resource "google_pubsub_topic" "this" {
  name   = %s
  labels = { (var.team) = var.env }
}
"""
LAYERS = {"common.tfvars": 'team = "a"', "envs/dev.tfvars": 'env = "dev"', "prod.tfvars": 'env = "prod"'}
DECLARED = {"fixture.yaml": "variants: {live: {vars: {env: prod}}}"}


@pytest.mark.parametrize(
    ("files", "environments"),
    [
        ({}, {"NAME": []}),
        (DECLARED, {"live": []}),
        (
            LAYERS,
            {"envs-dev": ["common.tfvars", "envs/dev.tfvars"], "prod": ["common.tfvars", "prod.tfvars"]},
        ),
    ],
)
def test_they_name_the_variable_and_keep_every_environment(
    command, tmp_path, monkeypatch, files, environments
):
    monkeypatch.setattr(Run, "trouble_with", lambda *_: "A made-up name would replace it.")
    top = write_files(commit(tmp_path, files | {"main.tf": APP % "var.name"}), {"main.tf": APP % '"orders"'})
    [edit] = command(top, "review", "--base", "v1").results["review"]["edits"]
    variants = yaml.safe_load(edit["answer"])["variants"]
    assert [variant["vars"] for variant in variants.values()] == [{"name": "VALUE"}] * len(environments)

    again = command(
        write_files(top, {edit["answer_in"]: edit["answer"].replace("VALUE", "orders")}),
        "review",
        "--base",
        "v1",
    )
    assert {cell["variant"]: cell["var_files"] for cell in again.results["cells"]} == environments
    [edit] = [edit for edit in again.results["review"]["edits"] if edit["file"] == "main.tf"]
    assert (edit["reason"] != "made_up", edit["answer"]) == (True, "")


def test_check_says_what_it_made_up_for_a_deployment_and_not_for_a_module(command, tmp_path):
    text = APP % 'terraform.workspace == "prod" ? var.name : "test"'
    said = command(write_files(tmp_path, {"main.tf": text, "live.tfvars": 'team = "a"'}), "check").said
    assert (
        'terraform.workspace may be anything, so it was guessed from the code: "default" and "prod"' in said
    )
    assert "nothing sets var.env and var.name, so values were made up" in said
    module = write_files(tmp_path / "modules/a", {"main.tf": text.replace('backend "gcs" {}', "")})
    assert "made up" not in command(module, "check").said
