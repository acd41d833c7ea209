import json

import pytest

from tfmatrix.findings.narrowing import narrowed
from tfmatrix.model.secrets import MASK
from tfmatrix.terraform.plan import UNKNOWN, read_changes

LONG = " ".join(f"word{n}" for n in range(400))
HOSTS = [f"host-{n}.example" for n in range(40)]


def planned(before, after, unknown=None):
    change = {"actions": ["update"], "before": {"a": before}, "after": {"a": after}, "after_sensitive": {}}
    raw = {"mode": "managed", "address": "x.y", "change": change | {"after_unknown": {"a": unknown}}}
    [found] = read_changes({"resource_changes": [raw]}, "", mask_all=False)
    return narrowed(found.attributes[0])


@pytest.mark.parametrize(
    ("before", "after", "differences"),
    [
        ("x", "y", [("a", '"x"', '"y"')]),
        (["x"], ["x", "y"], [("a", '["x"]', '["x", "y"]')]),
        ({"a": LONG, "b": "x"}, {"a": LONG, "b": "y", "c": 1}, [("a.b", '"x"', '"y"'), ("a.c", "null", "1")]),
        (HOSTS, ["first", *HOSTS[1:]], [("a.0", '"host-0.example"', '"first"')]),
        (HOSTS, HOSTS[:30] + HOSTS[31:], [("a", '"host-30.example"', "")]),
        (
            [{"id": 1, "on": False}, {"id": 2, "port": 80}],
            [{"id": 3, "note": None}, {"id": 2, "port": 81}, {"id": 1, "on": None}],
            [("a.1.port", "80", "81"), ("a", "", '{"id": 3}')],
        ),
        (
            json.dumps({"k": LONG, "n": [{"v": 1}]}),
            json.dumps({"n": [{"v": 2}], "k": LONG}),
            [("a.n.0.v", "1", "2")],
        ),
        (f"{LONG}\nold\nend", f"{LONG}\nnew\nend", [("a:2", '"old"', '"new"')]),
        ({"token": "one", "b": 1}, {"token": "two", "b": 2}, [("a.b", "1", "2"), ("a", MASK, MASK)]),
    ],
)
def test_a_change_goes_down_to_what_differs(before, after, differences):
    assert [(one.path, one.before, one.after) for one in planned(before, after).differences] == differences


def test_a_value_that_is_not_known_yet_is_not_said_to_be_removed():
    [one] = planned({"a": "x", "b": "y"}, {"a": "x"}, {"b": True}).differences
    assert (one.path, one.after) == ("a.b", UNKNOWN)


def test_a_long_text_is_stored_short_and_shown_where_it_differs():
    change = planned(f"{LONG} old {LONG}", f"{LONG} new {LONG}")
    [one] = change.differences
    assert " old " in one.before and " new " in one.after
    assert max(map(len, [change.before, change.after, one.before, one.after])) < 410
