import jsonschema
import pytest
import yaml

from tests.e2e.helpers import REPOSITORY
from tests.matrix.helpers import cells, one_fixture
from tfmatrix.matrix.schema import json_schemas

SCHEMAS = json_schemas()


@pytest.mark.parametrize(
    "text",
    [
        "{terraform: 1.9, opentofu: , fixtures: m, allow_unavailable: google-beta}",
        "{terraform: {range: '>= 1', each: minor}, providers: {hashicorp/google: 5}, fixtures: {path: m}}",
        one_fixture("skip: true, destroy: 'no', timeout: 5, name: 2024, variants: {a: , b: {skip: why}}"),
        one_fixture("timeout: '5', destroy: 'True'"),
        one_fixture("expect: {google: 5, verdict: ok}, upgrade_from: {google: previous, vars: {a: [1]}}"),
        one_fixture("expect: [{verdict: [ok], address: [a], name: b}], assert: {present: a, absent: [b]}"),
    ],
)
def test_the_schema_accepts_what_the_loader_accepts(tmp_path, text):
    assert cells(tmp_path, text)
    jsonschema.validate(yaml.safe_load(text), SCHEMAS["matrix"])


@pytest.mark.parametrize("keys", ["varients: {}", "expect: {verdict: fine}", "timeout: 0", "terraform: [{}]"])
def test_the_schema_refuses_mistakes(keys):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(one_fixture(keys)), SCHEMAS["matrix"])


def test_the_repository_s_own_files_fit():
    jsonschema.validate(yaml.safe_load((REPOSITORY / "matrix.yaml").read_text()), SCHEMAS["matrix"])
    for path in REPOSITORY.glob("fixtures/*/fixture.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMAS["fixture"])
