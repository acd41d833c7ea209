import json
from pathlib import Path

import pytest

from tfmatrix.terraform.plan import read_changes

RECORDED = Path(__file__).with_name("recorded")


def recorded(version, **options):
    plan = json.loads((RECORDED / f"terraform-{version}.plan.json").read_text())
    text = RECORDED / f"terraform-{version}.plan.txt"
    return read_changes(plan, text.read_text() if text.exists() else "", **{"mask_all": False} | options)


def update(before, after, **marks):
    change = {"actions": ["update"], "before": before, "after": after, "after_sensitive": {}, **marks}
    plan = {"resource_changes": [{"address": "a.b", "mode": "managed", "change": change}]}
    [result] = read_changes(plan, "", mask_all=False)
    return result


def shown(change):
    return [(attribute.path, attribute.before, attribute.after) for attribute in change.attributes]


@pytest.mark.parametrize("version", ["0.13.7", "1.9.8"])
def test_old_and_new_plans_name_the_same_attributes(version):
    assert [(change.action, [a.path for a in change.attributes]) for change in recorded(version)] == [
        ("replace", ["replication.0.user_managed.0.replicas.0.location"]),
        ("replace", ["secret_data"]),
        ("update", ["versioning.0.enabled"]),
    ]
    assert "-secret" not in repr(recorded(version))


def test_a_text_plan_counts_repeated_blocks():
    text = """  # a.b must be replaced
      ~ nic {
            type = "x"
        }
      ~ nic {
          ~ type = "x" -> "y" # forces replacement
        }
    """
    plan = {
        "resource_changes": [
            {"address": "a.b", "mode": "managed", "change": {"actions": ["delete", "create"]}}
        ]
    }
    assert read_changes(plan, text, mask_all=False)[0].attributes[0].path == "nic.1.type"


def test_values_are_shown_unless_everything_is_masked():
    assert shown(recorded("1.9.8")[0])[0][1:] == ('"europe-west1"', '"europe-west4"')
    masked = {
        side for change in recorded("1.9.8", mask_all=True) for _, *sides in shown(change) for side in sides
    }
    assert masked == {"(sensitive)"}


def test_what_only_comes_along_with_an_update_is_left_out():
    change = update({"a": 1, "etag": "x", "tags": None}, {"a": 2, "tags": []}, after_unknown={"etag": True})
    assert shown(change) == [("a", "1", "2")]
    assert shown(update({"a": 1}, {}, after_unknown={"a": True})) == [("a", "1", "(known after apply)")]


def test_a_copy_of_a_sensitive_value_is_masked_too():
    before, after = (
        {"key": text, "copy": {"k": f"x-{text}", "team": "a"}} for text in ("hunter1", "hunter2")
    )
    change = update(before, after, before_sensitive={"key": True}, after_sensitive={"key": True})
    assert shown(change)[0] == ("copy", *['{"k": (sensitive), "team": "a"}'] * 2)


def test_an_unmarked_password_is_masked():
    assert shown(update({"db_password": "a"}, {"db_password": "b"})) == [
        ("db_password", *["(sensitive)"] * 2)
    ]


def test_a_value_that_takes_the_dummy_project_is_flagged():
    change = update({"project": "prod", "size": 1}, {"project": "example-project", "size": 2})
    assert change.from_defaults == {"project": "example-project"}
