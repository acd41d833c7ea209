"""What tfmatrix takes out of a configuration is still refused where Terraform would refuse it."""

import json

import pytest

from tests.e2e.helpers import GOOGLE, TERRAFORM, run_project
from tests.prepare.helpers import OPENTOFU, prepare, squeezed

BACKEND = """
    variable "b" { default = "x" }
    terraform {
      backend "gcs" {
        access_token = "literal-token"
        bucket       = var.b
      }
    }
"""
TARGETS = """
    resource "terraform_data" "a" { for_each = toset(["x"]) }
    resource "terraform_data" "computed" { for_each = toset([uuid()]) }
    module "m" {
      source   = "./m"
      for_each = toset(["module"])
    }
"""


def test_a_backend_is_emptied_and_masked_by_the_last_override(tmp_path):
    files = {"main.tf": BACKEND, "z_override.tf": ""}
    prepared = prepare(tmp_path, files)
    last = max(prepared.files)

    assert "literal-token" not in "".join(prepared.files.values())
    assert (
        squeezed(prepared.files[last])
        == 'terraform { backend "local" { path = [null, { bucket = var.b }][0] } }'
    )
    assert prepared.workspace.origins[last].lines[3] == 5
    assert "var.b" not in prepare(tmp_path, files, core=OPENTOFU).files[last]


def test_credentials_keep_only_their_references_until_the_plan(tmp_path):
    value = 'try(file(var.typo["literal-token"]), {for k, v in local.a : k => v.b})'
    files = {
        "main.tf": f'provider "google" {{ credentials = {value} }}',
        "b.tf.json": json.dumps({"provider": {"google-beta": {"access_token": "literal-${var.t}"}}}),
    }
    prepared = prepare(tmp_path, files)

    assert prepared.files["main.tf"] == 'provider "google" { credentials = [null, var.typo, local.a][0] }'
    assert json.loads(prepared.files["b.tf.json"])["provider"]["google-beta"] == {
        "access_token": "${[null, var.t][0]}"
    }
    assert "null" not in "".join(prepared.disarmed.values())


def test_two_credentials_stay_as_dummies_for_the_provider_to_refuse(tmp_path):
    text = 'provider "google" {\ncredentials = file("literal.json")\naccess_token = "literal"\n}'
    prepared = prepare(tmp_path, {"main.tf": text})

    assert "literal" not in prepared.files["main.tf"]
    assert prepared.files["main.tf"].count(" = ") == 2
    assert squeezed(prepared.disarmed["main.tf"]) == 'provider "google" { }'


def test_given_values_with_secret_names_are_secrets(tmp_path):
    values = {"api_token": "one", "db": [{"user": "plain", "password": 1234}], "name": "plain"}
    text = "".join(f'variable "{name}" {{}}\n' for name in values)
    assert prepare(tmp_path, {"main.tf": text}, vars=values).workspace.secrets == ("1234", "one")


@pytest.mark.parametrize(
    ("to", "imported"),
    [
        ('terraform_data.a["x"]', "terraform_data.a"),
        ("terraform_data.a[each.key]", "terraform_data.a"),
        ('terraform_data.computed["any"]', "terraform_data.computed"),
        ('module.m["module"].terraform_data.b[1]', "module.m.terraform_data.b"),
        ('terraform_data.a["typo"]', None),
        ("terraform_data.a", None),
        ("terraform_data.gone", None),
        ('module.m["typo"].terraform_data.b[1]', None),
        ('module.m["module"].terraform_data.b[2]', None),
    ],
)
def test_only_an_import_without_a_target_stays(tmp_path, to, imported):
    files = {
        "main.tf": TARGETS,
        "import.tf": f'import {{\nto = {to}\nid = "a"\n}}',
        "m/main.tf": 'resource "terraform_data" "b" { count = 2 }',
    }
    prepared = prepare(tmp_path, files)

    assert list(prepared.workspace.tree.imports) == ([imported] if imported else [])
    assert (to in prepared.disarmed["import.tf"]) is (imported is None)


@pytest.mark.binaries
def test_the_real_binary_refuses(tmp_path):
    fixtures = ["backend", "import", {"path": "cloud", "terraform": ["0.13.7", "1.9.8"]}]
    files = {
        "matrix.yaml": {"terraform": ["1.9.8"], "fixtures": fixtures},
        "backend/main.tf": BACKEND,
        "cloud/main.tf": 'terraform {\ncloud {\norganization = "a"\n}\n}\nresource "null_resource" "a" {}',
        "import/main.tf": 'import {\nto = terraform_data.gone\nid = "a"\n}',
    }
    outcome = run_project(tmp_path, files)

    [finding] = outcome.cell("backend")["findings"]
    assert (finding["kind"], finding["file"], finding["line"]) == ("invalid", "main.tf", 5)
    assert outcome.cell("import")["verdict"] == "invalid"
    assert outcome.cell("cloud", "terraform-0.13.7")["verdict"] == "unsupported"
    assert outcome.cell("cloud", "terraform-1.9.8")["verdict"] == "ok"


TOPICS = 'resource "google_pubsub_topic" "a" { name = "aaa" }\n'
TOPICS += 'resource "google_pubsub_topic" "b" { name = "${google_pubsub_topic.a.name}-b" }\n'
IMPORT = "import {\nto = google_pubsub_topic.%s\nid = %s\n}\n"
FIRST_IMPORT = IMPORT % ("a", '"projects/example-project/topics/aaa"')
APART = {
    "names/main.tf": b'# r\xe9seau\nterraform {\nbackend "gcs" {}\n}\noutput "a" { value = 1e3 }',
    "typo/main.tf": 'terraform {\nbackend "gcs" {\nprefix = "a"\nbukcet = "literal"\n}\n}',
    "json/main.tf.json": '{"terraform": {"backend": {"remote": {"workspaces": {"name": "a"},\n"b": 1}}}}',
    "type/main.tf": 'terraform {\nbackend "gsc" {}\n}',
    "good-id/main.tf": FIRST_IMPORT + TOPICS,
    "bad-id/main.tf": FIRST_IMPORT + IMPORT % ("b", '"too/many/parts/in/this/one"') + TOPICS,
    "invented-id/main.tf": IMPORT % ("b", '"a/b/c/d/e/${var.v}"') + FIRST_IMPORT + TOPICS + 'variable "v" {}',
}


@pytest.mark.binaries
def test_a_backends_names_and_an_imports_id_are_judged_apart(tmp_path):
    fixtures = [{"path": name.partition("/")[0], "invent_vars": True} for name in APART]
    matrix = {"terraform": [TERRAFORM], "providers": {"google": [GOOGLE]}, "fixtures": fixtures}
    outcome = run_project(tmp_path, APART | {"matrix.yaml": matrix})

    assert {
        cell["fixture"]: [cell["verdict"], *((f["name"], f["line"]) for f in cell["findings"])]
        for cell in outcome.cells.values()
    } == {
        "names": ["ok"],
        "typo": ["unsupported", ("bukcet", 4)],
        "json": ["unsupported", ("b", 2)],
        "type": ["unsupported", ("gsc", 2)],
        "good-id": ["ok"],
        "bad-id": ["invalid", ("id", 7)],
        "invented-id": ["inconclusive", ("id", 3)],
    }
