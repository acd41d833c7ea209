from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from tests.cloud.helpers import COMPUTE, LOCATION, PUBSUB, Client
from tfmatrix.model.api import ApiSeed, ReplyKind

CACHES = f"redis/v1/{LOCATION}/instances"
CACHE = f"{CACHES}/a"
BACKOFF = (0.5, 1, 2, 4, 8, 10)
clock = SimpleNamespace(now=0)


@pytest.fixture(autouse=True)
def _own_clock(monkeypatch):
    monkeypatch.setattr("tfmatrix.cloud.engine.polling.time", SimpleNamespace(monotonic=lambda: clock.now))


def waited(client, url, method="GET", pauses=BACKOFF, between=lambda count: None, reads=200):
    """How many seconds pass before a read fails, if one does. The last pause is repeated."""
    clock.now = 0
    for count, pause in zip(range(reads), chain(pauses, repeat(pauses[-1])), strict=False):
        if client.send(method, url).status == 400:
            return clock.now
        between(count)
        clock.now += pause
    return None


def with_cache(fields):
    client = Client(ApiSeed(fields={"redis/*": fields}))
    client.post(f"{CACHES}?instanceId=a")
    return client


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"state": "CREATING"}, 3.5),
        ({"status": {"state": "PENDING"}}, 3.5),
        ({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}, 3.5),
        ({"state": None}, 7.5),
        ({"state": "READY"}, 15.5),
    ],
)
def test_a_wait_fails_sooner_the_less_ready_the_object_looks(fields, expected):
    assert waited(with_cache(fields), CACHE) == expected


@pytest.mark.parametrize(("pause", "expected"), [(0.5, 30), (1, 20), (5, 15), (10, 30)])
def test_a_wait_for_no_visible_reason_fails_at_any_steady_pace(pause, expected):
    assert waited(with_cache({}), CACHE, pauses=[pause]) == expected


def test_a_wait_in_a_plan_fails_too(client):
    assert waited(client, CACHES) == 35.5


@pytest.mark.parametrize("url", [f"redis/v1/{LOCATION}/operations/lost", "storage/storage/v1/b/gone"])
def test_a_wait_for_something_missing_fails(client, url):
    assert waited(client, url) == 3.5


def test_a_wait_for_a_new_object_under_another_name_fails():
    assert waited(with_cache({}), f"{CACHES}/other") == 7.5


def test_a_wait_for_a_lasting_object_to_go_fails(client):
    client.call("DELETE", f"{COMPUTE}/global/networks/default")

    assert waited(client, f"{COMPUTE}/global/networks/default") == 7.5


def test_a_wait_for_a_running_job_to_succeed_fails():
    client = Client(ApiSeed(fields={"dataproc/*": {"state": "RUNNING"}}))
    client.post(f"dataproc/v1/{LOCATION}/batches?batchId=a")

    assert waited(client, f"dataproc/v1/{LOCATION}/batches/a") == 7.5


def test_a_write_that_is_repeated_to_no_effect_is_a_wait(client):
    assert waited(client, f"{PUBSUB}/topics/a:setIamPolicy", "POST") == 15.5


def test_a_deletion_may_be_confirmed_twenty_times():
    client = with_cache({})
    client.post(f"{CACHES}?instanceId=b")
    client.call("DELETE", CACHE)

    assert waited(client, CACHE, pauses=[0.7], reads=21) is None


@pytest.mark.parametrize("state", ["CREATING", None, "READY"])
@pytest.mark.parametrize("pauses", [[0.01], ([0.01] * 9 + [3]) * 20, [10, 0.01]])
def test_many_resources_may_read_one_object_even_on_a_machine_that_stalls(state, pauses):
    assert waited(with_cache({"state": state}), CACHE, pauses=pauses) is None


@pytest.mark.parametrize("method", ["PUT", "GET"])
def test_anything_new_starts_the_count_again(method):
    client = with_cache({"state": "CREATING"})

    assert waited(client, CACHE, between=lambda n: client.send(method, f"{PUBSUB}/topics/t{n}")) is None


def test_a_client_that_goes_on_waiting_is_reported_until_the_command_ends():
    client, statuses = with_cache({"state": "CREATING"}), []
    while client.cloud.stalled is None and len(statuses) < 20:
        statuses.append(client.send("GET", CACHE).status)
        clock.now += 1

    assert statuses == [200] * 3 + [400] * 3
    assert client.cloud.stalled.answer is ReplyKind.POLLED_IN_VAIN
    client.cloud.take_requests()
    assert client.cloud.stalled is None


def test_the_runs_of_a_test_read_the_same_object_without_waiting_for_it():
    client = with_cache({})

    def configure(_):
        client.send("GET", "openidconnect/v1/userinfo")

    assert waited(client, CACHE, pauses=[5], between=configure) is None
