import json

import pytest

from tests.prepare.helpers import prepare, squeezed
from tfmatrix.model.api import STAND_IN_URL


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            'resource "a_b" "c" {\nprovisioner "local-exec" {\ncommand = "x"\n}\nd = 1\n}',
            'resource "a_b" "c" { d = 1 }',
        ),
        ('removed {\nfrom = a_b.c\nprovisioner "file" {}\n}', "removed { from = a_b.c }"),
        (
            'import {\nto = a_b.c\nid = "x"\n}\naction "local_command" "a" {}\nresource "a_b" "c" {}',
            'resource "a_b" "c" {}',
        ),
        (
            'resource "a_b" "c" {\nlifecycle {\nprevent_destroy = true\naction_trigger {}\n}\n}',
            'resource "a_b" "c" { lifecycle { prevent_destroy = false } }',
        ),
        (
            'resource "time_sleep" "a" { create_duration = var.wait }',
            'resource "time_sleep" "a" { create_duration = "0s" }',
        ),
        (
            'check "a" {\ndata "http" "b" {\nurl = "https://x"\nrequest_headers = { a = "b" }\n}\n}',
            f'check "a" {{ data "http" "b" {{ url = "{STAND_IN_URL}" }} }}',
        ),
        (
            'provider "google" {\nimpersonate_service_account = 1\nsql_custom_endpoint = 1\nzone = 1\n}',
            'provider "google" { zone = 1 }',
        ),
        (
            'provider "kubernetes" {\nhost = "h"\nconfig_path = "p"\ndynamic "exec" {\n}\n}',
            'provider "kubernetes" { host = "h" }',
        ),
        ('provider "helm" {\nkubernetes {\nexec {}\n}\n}', 'provider "helm" { kubernetes { } }'),
        ('provider "helm" {\nkubernetes = { exec = {} }\n}', 'provider "helm" { }'),
        ('provider "helm" {\nkubernetes = local.cluster\n}', 'provider "helm" { }'),
        ('resource "helm_release" "a" {\npostrender {}\n}', 'resource "helm_release" "a" { }'),
        ('data "extern\\u0061l" a {}\nephemeral "local_command" "b" {}', ""),
    ],
)
@pytest.mark.parametrize("name", ["main.tf", "override.tf"])
def test_validate_sees_the_construct_and_plan_does_not(tmp_path, name, before, after):
    prepared = prepare(tmp_path, {name: before})

    assert prepared.files[name] == before
    assert squeezed(prepared.disarmed[name]) == after
    assert prepared.disarmed[name].count("\n") == before.count("\n")


def test_a_program_is_replaced_by_a_value_with_the_keys_in_use(tmp_path):
    text = """
        data "external" "a" {
          count   = data.external.ab.result.count
          program = ["x"]
        }
        data "external" "ab" { program = ["x"] }
        data "terraform_remote_state" "s" { backend = "gcs" }
        locals { shared = data.terraform_remote_state.s.outputs }
        output "o" {
          value      = ["${data.external.a[0].result.zone}", local.shared.net.subnets[1]]
          depends_on = [data.external.a[0]]
        }
    """
    prepared = prepare(tmp_path, {"main.tf": text})

    assert squeezed(prepared.disarmed["main.tf"]) == (
        "locals { tfmatrix--data--external--a--count--0 = "
        "( local.tfmatrix--data--external--ab.result.count ) } "
        "locals { shared = local.tfmatrix--data--terraform_remote_state--s.outputs } "
        'output "o" { value = ["${local.tfmatrix--data--external--a[0].result.zone}", '
        "local.shared.net.subnets[1]] "
        "depends_on = [local.tfmatrix--data--external--a] }"
    )
    stand_ins = prepared.disarmed["tfmatrix_stand_ins.tf"]
    assert 'result = { zone = "us-central1-a" }' in stand_ins
    assert '{ net = { subnets = ["example-subnets", "example-subnets"] } }' in stand_ins


def test_json(tmp_path):
    configuration = {
        "data": {"external": {"a": {"for_each": {"k": 1}, "program": ["x"]}}},
        "resource": {
            "a_b": {"c": [{"provisioner": [{"local-exec": {}}], "d": '${data.external.a["k"].id}'}]}
        },
        "provider": {"helm": {"kubernetes": [{"exec": [{"command": "x"}], "host": "h"}]}},
    }
    prepared = prepare(tmp_path, {"main.tf.json": json.dumps(configuration, indent=1)})

    assert json.loads(prepared.disarmed["main.tf.json"]) == {
        "locals": {"tfmatrix--data--external--a--for_each--0": {"k": 1}},
        "resource": {"a_b": {"c": [{"d": '${local.tfmatrix--data--external--a["k"].id}'}]}},
        "provider": {"helm": {}},
    }


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('resource "a_b" "c" {\n  d = [\n', "cannot parse"),
        ("locals {\n  a = b[\n*].c\n}\n", "cannot parse"),
        ('resource "shell_script" "c" {}', "runs commands"),
        ('module "a" { source = var.unknown }', "cannot work out"),
    ],
)
def test_what_cannot_be_disarmed_passes_through_and_is_unsafe(tmp_path, text, reason):
    prepared = prepare(tmp_path, {"main.tf": text})

    assert prepared.disarmed == {"main.tf": text}
    [unsafe] = prepared.workspace.unsafe
    assert unsafe.startswith("main.tf:")
    assert reason in unsafe


def test_credentials_leave_the_tree_and_become_secrets(tmp_path):
    files = {
        "main.tf": """
            variable "token" {}
            variable "password" { sensitive = true }
            variable "plain" { default = "not-secret" }
            locals { token = var.token }
            provider "google" { access_token = "literal-token" }
            provider "google" {
              alias       = "b"
              credentials = file("key.json")
            }
            provider "kubernetes" { token = local.token }
            module "a" {
              source = "./a"
              key    = "module-key"
            }
        """,
        "a/main.tf": 'variable "key" { sensitive = true }',
        "key.json": '{"type": "service_account", "private_key": "key-on-disk"}',
        "terraform.tfvars": 'password = "hunter22"',
    }
    prepared = prepare(tmp_path, files, vars={"token": "given-token"})

    assert set(prepared.workspace.secrets) >= {
        "given-token",
        "hunter22",
        "literal-token",
        "module-key",
        "key-on-disk",
    }
    everything = b"".join(prepared.blobs.values())
    assert b"literal-token" not in everything
    assert b"key-on-disk" not in everything
