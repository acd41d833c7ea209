"""Remote state, `override_data` and providers that are out of scope."""

import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import GOOGLE, TERRAFORM, Registry, prepare, repository, squeezed
from tfmatrix.model.cells import Configuration
from tfmatrix.prepare.builder import Builder


def backend(kind, settings):
    return f'terraform {{\n backend "{kind}" {{\n{settings}\n}}\n}}\n'


OWNERS = {
    "net/prod/main.tf": backend("gcs", 'bucket = "prod"\nprefix = "net/"'),
    "net/dev/main.tf": backend("gcs", 'bucket = "dev"\nprefix = "net"'),
    "dns/main.tf": backend("gcs", 'prefix = "dns"'),
    "plain/main.tf": "",
}


@pytest.mark.parametrize(
    ("kind", "config", "owners"),
    [
        ("gcs", 'bucket = "prod", prefix = "net"', ["net/prod"]),
        ("gcs", 'bucket = var.env, prefix = "net"', ["net/dev"]),
        ("gcs", 'bucket = "any", prefix = "dns"', ["dns"]),
        ("gcs", 'bucket = "elsewhere", prefix = "net"', []),
        ("gcs", 'bucket = google_x.y.name, prefix = "net"', []),
        ("s3", 'bucket = "prod", key = "net"', []),
        ("local", 'path = "../plain/terraform.tfstate"', ["plain"]),
        ("local", 'path = "${path.module}/../plain/terraform.tfstate"', ["plain"]),
    ],
)
def test_a_state_belongs_to_the_one_folder_whose_backend_names_it(tmp_path, kind, config, owners):
    reader = f"""
    variable "env" {{ default = "dev" }}
    data "terraform_remote_state" "a" {{
      backend = "{kind}"
      config  = {{ {config} }}
    }}
    output "id" {{ value = data.terraform_remote_state.a.outputs.id }}"""
    top = write_files(repository(tmp_path), OWNERS | {"app/main.tf": reader})
    found = Builder(Registry()).state_owners(Configuration(str(top / "app")), TERRAFORM, GOOGLE)
    assert [folder.relative_to(top).as_posix() for _, folder in found] == owners


def test_an_overridden_data_source_is_not_read_and_a_misspelt_one_is_a_gap(tmp_path):
    main = 'data "google_project" "this" {}\nresource "google_x" "y" { n = data.google_project.this.number }'
    overrides = {"data.google_project.this": {"number": "${7}"}, "data.google_project.thus": {}}
    prepared = prepare(tmp_path, {"main.tf": main}, override_data=overrides)
    assert 'data "' not in prepared.disarmed["main.tf"]
    assert r'number = "\u0024{7}"' in squeezed(" ".join(prepared.disarmed.values()))
    assert [(entry.what, entry.is_gap) for entry in prepared.workspace.untested] == [
        ("data.google_project.thus", True)
    ]


@pytest.mark.parametrize(
    ("use", "start"),
    [
        ("upper(local.a)", '"'),
        ("keys(local.a)", "{}"),
        ("[for one in local.a : local.a[one]]", "{}"),
        ('join(",", local.a)', '["'),
        ("[for one in local.a : local.a[0]]", '["'),
    ],
)
def test_a_made_up_output_has_the_shape_that_its_use_needs(tmp_path, use, start):
    main = f"""
        data "terraform_remote_state" "s" {{ backend = "gcs" }}
        locals {{ a = data.terraform_remote_state.s.outputs.a }}
        output "b" {{ value = {use} }}
    """
    assert f"outputs = {{ a = {start}" in "".join(prepare(tmp_path, {"main.tf": main}).disarmed.values())


def test_a_provider_out_of_scope_is_not_needed_in_any_module(tmp_path):
    files = {
        "main.tf": """
            terraform {
              required_providers {
                hub = { source = "integrations/github" }
              }
            }
            provider "hub" { owner = "acme" }
            module "m" {
              source    = "./m"
              providers = { github = hub }
            }
            resource "google_x" "y" { name = module.m.name }
        """,
        "m/main.tf": 'resource "github_team" "r" {}\noutput "name" { value = github_team.r.name }',
    }
    workspace = prepare(tmp_path, files, out_of_scope=("github",)).workspace
    assert set(workspace.providers) == {"google"}
    assert [entry.what for entry in workspace.untested] == ["module.m.github_team.r"]


def test_the_owner_of_a_state_keeps_only_what_the_outputs_that_are_read_need(tmp_path):
    main = """
        provider "google" { project = data.google_x.project.id }
        data "google_x" "project" {}
        locals {
          used   = module.used.id
          unused = google_x.unused.id
        }
        module "used" {
          source     = "./m"
          depends_on = [google_x.first]
        }
        module "unused" { source = "./m" }
        resource "google_x" "first" {}
        resource "google_x" "unused" {}
        check "c" {
          data "google_x" "inner" { a = local.unused }
        }
        output "read" { value = "${local.used}/a" }
        output "unread" { value = local.unused }
    """
    prepared = prepare(
        tmp_path, {"main.tf": main, "m/main.tf": 'resource "google_x" "y" {}'}, only=("output.read",)
    )
    resources = {block.address for block in prepared.workspace.blocks if block.kind in ("resource", "data")}
    assert resources == {"data.google_x.project", "google_x.first"}
    assert "unused" not in prepared.files["main.tf"]
