"""Whose doing a change after an apply is, from traffic with the real fake API."""

import json

import pytest

from tests.cloud.helpers import LOCATION, NEW, PROJECT, PUBSUB, Client
from tfmatrix.findings.evidence import named_alike, with_evidence, with_evidence_of_edit
from tfmatrix.model.api import ApiSeed
from tfmatrix.model.results import AttributeChange
from tfmatrix.scenario.transcript import Action, Mismatch, PlannedChange

TOPIC = f"{PUBSUB}/topics/a"
RETENTION = "message_retention_duration"


def traced(client, url, path, before, after, seed=NEW):
    client.get(url)
    change = PlannedChange("x.a", Action.UPDATE, (AttributeChange(path, *map(json.dumps, (before, after))),))
    return with_evidence(change, url, client.cloud.take_requests(), seed).evidence[path]


def origin_in_topic(sent, *change, forced=None):
    seed = ApiSeed(fields={"pubsub/*": forced or {}})
    client = Client(seed)
    client.call("PUT", TOPIC, sent)
    return traced(client, TOPIC, *change, seed).mismatch


@pytest.mark.parametrize(
    ("sent", "change", "origin"),
    [
        ({}, ("schema_settings", [], [{"encoding": None}]), Mismatch.NOT_SENT),
        ({"messageRetentionDuration": "600s"}, (RETENTION, None, "600s"), Mismatch.NOT_READ),
        ({"messageRetentionDuration": "600s"}, (RETENTION, "600s", None), Mismatch.WRITTEN),
        # Google may return it as the configuration spells it.
        ({"messageRetentionDuration": "600s"}, (RETENTION, "600s", "10m0s"), Mismatch.UNCLEAR),
        # It went under another name, which Google may return as this one.
        ({"kmsKeyName": "keys/one"}, ("encryption_key", None, "keys/one"), Mismatch.UNCLEAR),
    ],
)
def test_what_was_sent_and_returned_decides(sent, change, origin):
    assert origin_in_topic(sent, *change) is origin


def test_a_value_that_the_fake_changed_is_no_evidence():
    forced = {"messageRetentionDuration": "900s"}
    assert origin_in_topic({}, RETENTION, "900s", None, forced=forced) is Mismatch.SUPPLIED
    sent = {"messageRetentionDuration": "600s"}
    assert origin_in_topic(sent, RETENTION, "900s", "600s", forced=forced) is Mismatch.UNCLEAR


def test_a_value_is_not_the_providers_own_once_it_has_sent_the_block_empty():
    cluster = f"container/v1/{LOCATION}/clusters/a"
    addons = {"addonsConfig": {"dnsCacheConfig": {"enabled": True}}}
    seed = ApiSeed(fields={"container/*/clusters/a": addons})  # as if the fake had missed the update
    client = Client(seed)
    client.post(cluster.removesuffix("/a"), {"cluster": {"name": "a", **addons}})
    client.call("PUT", cluster, {"update": {"desiredAddonsConfig": {"dnsCacheConfig": {}}}})
    path = "addons_config.0.dns_cache_config.0.enabled"
    assert traced(client, cluster, path, True, False, seed).mismatch is Mismatch.UNCLEAR


def test_a_block_of_the_same_name_elsewhere_does_not_hide_that_one_was_never_sent():
    service = f"run/v2/{LOCATION}/services/a"
    client = Client(NEW)
    client.post(f"{service.removesuffix('/a')}?serviceId=a", {"template": {"containers": [{"image": "x"}]}})
    assert "scaling" in client.get(service)["template"]
    assert traced(client, service, "scaling", [], [{"min_instance_count": 0}]).mismatch is Mismatch.NOT_SENT


@pytest.mark.parametrize(("seed", "fields"), [(NEW, ["mosaicLayout.tiles.xPos"]), (ApiSeed(), [])])
def test_an_attribute_that_holds_a_whole_document_is_traced_by_its_keys(seed, fields):
    sent, read = ({"mosaicLayout": {"tiles": [{"width": 4, **more}]}} for more in ({"xPos": 0}, {}))
    client = Client(seed)
    name = client.post(f"monitoring/v1/{PROJECT}/dashboards", sent)["name"]
    found = traced(client, f"monitoring/v1/{name}", "dashboard_json", json.dumps(read), json.dumps(sent))
    assert [field.path for field in found.fields] == fields
    assert found.mismatch is (Mismatch.LEARNED if fields else Mismatch.UNCLEAR)


@pytest.mark.parametrize(("before", "shown"), [("168", '"168"'), ("(sensitive)", "")])
def test_a_learned_value_is_named_only_if_the_change_shows_it(before, shown):
    datasets = f"bigquery/bigquery/v2/{PROJECT}/datasets"
    client = Client(NEW)
    client.post(datasets, {"datasetReference": {"datasetId": "a"}})
    [field] = traced(client, f"{datasets}/a", "max_time_travel_hours", before, None).fields
    assert (field.path, field.value) == ("maxTimeTravelHours", shown)


@pytest.mark.parametrize(
    ("attribute", "fields"),
    [
        ("guest_accelerator.0.count", ["guestAccelerators"]),
        ("node_config.0.kubelet_config", ["config.kubeletConfig.cpuCfsQuota"]),
        ("dns_config.0.enabled", []),
    ],
)
def test_an_attribute_is_matched_with_fields_by_more_than_a_common_word(attribute, fields):
    known = ["guestAccelerators", "config.kubeletConfig.cpuCfsQuota", "autopilot.enabled"]
    assert named_alike(attribute, known) == fields


FIREWALL = f"compute/compute/v1/{PROJECT}/global/firewalls"


@pytest.mark.parametrize(
    ("sent", "change", "origin"),
    [
        ({"priority": 5}, ("disabled", True, False), Mismatch.EDIT_NOT_SENT),
        ({"priority": 5}, ("description", "old text", "new text"), Mismatch.EDIT_NOT_SENT),
        ({"description": "old text"}, ("description", "old text", "new text"), Mismatch.OLD_VALUE_SENT),
        # It went under another name.
        ({"comment": "new text"}, ("description", "old text", "new text"), Mismatch.UNCLEAR),
        # Google may clear what a block that is sent leaves out.
        ({"logConfig": {}}, ("log_config.0.enable", True, False), Mismatch.UNCLEAR),
        # No field of this name came back, so it may have another.
        ({"priority": 5}, ("paused", True, False), Mismatch.UNCLEAR),
    ],
)
def test_an_edit_is_judged_from_its_request(sent, change, origin):
    client, (path, *values) = Client(), change
    client.post(
        FIREWALL, {"name": "f", "disabled": True, "description": "old text", "logConfig": {"enable": True}}
    )
    client.cloud.take_requests()
    client.call("PATCH", f"{FIREWALL}/f", sent)
    client.get(f"{FIREWALL}/f")
    planned = PlannedChange("x.f", Action.UPDATE, (AttributeChange(path, *map(json.dumps, values)),))
    traced = with_evidence_of_edit(planned, "f", client.cloud.take_requests(), ApiSeed())
    assert traced.evidence[path].mismatch is origin


@pytest.mark.parametrize(
    ("query", "origin"), [("", Mismatch.UNCLEAR), ("?updateMask=displayName", Mismatch.EDIT_NOT_SENT)]
)
def test_a_patch_without_a_mask_may_clear_what_it_leaves_out(query, origin):
    client, pools = Client(), f"iam/v1/{PROJECT}/locations/global/workloadIdentityPools"
    client.post(f"{pools}?workloadIdentityPoolId=pool", {"disabled": True})
    client.cloud.take_requests()
    client.call("PATCH", f"{pools}/pool{query}", {"displayName": "Pool"})
    client.get(f"{pools}/pool")
    planned = PlannedChange("x.p", Action.UPDATE, (AttributeChange("disabled", "true", "false"),))
    traced = with_evidence_of_edit(planned, "pool", client.cloud.take_requests(), ApiSeed())
    assert traced.evidence["disabled"].mismatch is origin
