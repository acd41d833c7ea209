"""Comparing two fresh creates."""

import json

from tfmatrix.migrate.objects import Made, are_equal, differences, is_named_alike


def made(objects, **resources):
    entries = [
        {"mode": "managed", "type": "google_x", "name": name, "instances": [{"attributes": attributes}]}
        for name, attributes in resources.items()
    ]
    return Made(json.dumps({"resources": entries}).encode(), json.dumps({"objects": objects}).encode())


def test_a_lost_setting_shows_and_order_tokens_and_the_providers_label_do_not():
    old = made({"a/x": {"on": True, "list": [1, 2], "etag": "1", "labels": {"id": "7"}}})
    new = made({"a/x": {"list": [2, 1], "etag": "2", "labels": {"goog-terraform-provisioned": "true"}}})
    found = differences(old.objects["a/x"], new.objects["a/x"])
    assert {path: one.before for path, one in found.items()} == {("on",): [True], ("labels", "id"): ["7"]}


def test_objects_are_paired_whatever_id_the_server_gave_them():
    old, new = (made({f"a/b/{n}": {"size": 1}}, one={"id": f"b/{n}"}) for n in ("1" * 12, "2" * 12))
    assert new.named_as_in(old).objects == old.objects


def test_an_object_belongs_to_the_resource_that_names_most_of_it():
    ids = {"topic": "projects/p/topics/jobs", "reader": "projects/p/subscriptions/jobs"}
    both = made({}, **{name: {"id": text} for name, text in ids.items()})
    assert both.owners("pubsub/projects/p/topics/jobs") == ["google_x.topic"]
    assert both.owners("pubsub/projects/p/topics/jobs/parts/first") == ["google_x.topic"]


def test_an_output_may_differ_only_in_a_whole_resources_attributes():
    old, new = made({}, a={"id": "a", "gone": 1}), made({}, a={"id": "a", "come": 2})
    assert are_equal([{"id": "a", "gone": 1}], [{"id": "a", "come": 2}], old, new)
    assert not are_equal({"id": "a", "gone": 2}, {"id": "a"}, old, new)
    assert not are_equal(60, "60", old, new) and not are_equal([1, 2], [2, 1], old, new)


def test_one_common_word_makes_no_namesake():
    assert is_named_alike(("enable_shielded_nodes",), ("shieldedNodes", "enabled"))
    assert not is_named_alike(("network_policy", "enabled"), ("shieldedNodes", "enabled"))
