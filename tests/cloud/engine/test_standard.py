"""The generic engine, on services that have no module of their own where possible."""

import pytest

from tests.cloud.helpers import COMPUTE, PROJECT, PUBSUB, Client
from tfmatrix.cloud.engine import names
from tfmatrix.model.api import ReplyKind

LOCATION = f"{PROJECT}/locations/us"
REPOSITORIES = f"artifactregistry/v1/{LOCATION}/repositories"


def test_an_object_is_absent_then_there_then_gone(client):
    client.get(f"{REPOSITORIES}/images", status=404)
    operation = client.post(f"{REPOSITORIES}?repository_id=images", {"format": "DOCKER"})
    repository = client.get(f"{REPOSITORIES}/images")

    assert operation["done"]
    assert operation["response"].items() >= repository.items()
    assert client.get(f"artifactregistry/v1/{operation['name']}") == operation
    assert (repository["name"], repository["format"]) == (f"{LOCATION}/repositories/images", "DOCKER")
    assert client.get(REPOSITORIES) == {"repositories": [repository]}
    client.post(f"{REPOSITORIES}?repositoryId=images", status=409)
    client.call("DELETE", f"{REPOSITORIES}/images")
    client.get(f"{REPOSITORIES}/images", status=404)


def test_the_other_kind_of_operation_can_be_read_from_its_link(client):
    operation = client.post(f"{COMPUTE}/regions/us-east1/routers", {"name": "edge"})

    assert operation["status"] == "DONE"
    assert operation["targetLink"].endswith("/regions/us-east1/routers/edge")
    assert client.get(operation["selfLink"].replace("https://www.googleapis.com", "compute")) == operation


def test_no_field_that_a_client_could_set_is_added(client):
    client.post(f"{COMPUTE}/global/networks", {"name": "shop"})

    added = set(client.get(f"{COMPUTE}/global/networks/shop")) - {"name"}
    assert added == {"creationTimestamp", "id", "kind", "selfLink", "selfLinkWithId"}


def test_a_mask_writes_and_clears_only_its_paths(client):
    client.post(
        f"{REPOSITORIES}?repositoryId=a", {"description": "old", "labels": {"a": "1"}, "format": "NPM"}
    )
    client.call(
        "PATCH", f"{REPOSITORIES}/a?updateMask=description,labels", {"description": "new", "format": "GO"}
    )

    repository = client.get(f"{REPOSITORIES}/a")
    assert (repository["description"], repository["format"], repository.get("labels")) == ("new", "NPM", None)


def test_a_patch_without_a_mask_clears_the_rest_only_where_google_does(client):
    services = "run/v2/projects/example-project/locations/us-central1/services"
    client.post(f"{services}?serviceId=a", {"description": "old"})
    client.post(f"{REPOSITORIES}?repositoryId=a", {"description": "old"})
    for collection in (services, REPOSITORIES):
        client.call("PATCH", f"{collection}/a", {"labels": {"a": "1"}})

    assert [client.get(f"{one}/a").get("description") for one in (services, REPOSITORIES)] == [None, "old"]


def test_a_wrapped_object_and_its_mask_are_read_from_the_body(client):
    client.call("PUT", f"{PUBSUB}/topics/orders", {"labels": {"a": "1"}})
    client.call("PATCH", f"{PUBSUB}/topics/orders", {"topic": {"labels": {"b": "2"}}, "updateMask": "labels"})

    assert client.get(f"{PUBSUB}/topics/orders")["labels"] == {"b": "2"}


def test_an_older_patch_merges_and_a_put_replaces(client):
    bucket = "storage/storage/v1/b/assets"
    client.post(
        "storage/storage/v1/b?project=example-project", {"name": "assets", "labels": {"a": "1", "b": "2"}}
    )

    assert client.call("PATCH", bucket, {"labels": {"a": None, "c": "3"}})["labels"] == {"b": "2", "c": "3"}
    assert "labels" not in client.call("PUT", bucket, {"name": "assets"})


def test_updating_what_was_never_created_fails_unless_it_cannot_be_created(client):
    client.call("PATCH", f"{REPOSITORIES}/a", {"description": "new"}, status=404)
    client.call("PATCH", f"logging/v2/{PROJECT}/settings", {"storageLocation": "eu"})

    assert client.get(f"logging/v2/{PROJECT}/settings")["storageLocation"] == "eu"


def test_values_are_spelled_as_typed_clients_read_them(client):
    client.post(f"{COMPUTE}/zones/us-east1-b/disks", {"name": "data", "size_gb": 20, "licenses": []})

    disk = client.get(f"{COMPUTE}/zones/us-east1-b/disks/data")
    assert (disk["sizeGb"], disk.get("licenses")) == ("20", None)


def test_generated_ids_differ_and_do_not_depend_on_order():
    def create(*titles):
        client, url = Client(), f"monitoring/v3/{PROJECT}/alertPolicies"
        return [client.post(url, {"displayName": title})["name"] for title in titles]

    assert create("a", "b") == create("b", "a")[::-1]
    assert len(set(create("a", "a", "b"))) == 3


def test_an_id_may_span_segments(client):
    client.post(f"monitoring/v3/{PROJECT}/metricDescriptors", {"type": "custom.googleapis.com/shop/orders"})

    found = client.get(f"monitoring/v3/{PROJECT}/metricDescriptors/custom.googleapis.com/shop/orders")
    assert found["name"] == f"{PROJECT}/metricDescriptors/custom.googleapis.com/shop/orders"


def test_a_project_has_a_number_that_leads_to_the_same_objects(client):
    client.call("PUT", "pubsub/v1/projects/other/topics/orders")
    number = client.get("cloudresourcemanager/v1/projects/other")["projectNumber"]

    assert client.get(f"pubsub/v1/projects/{number}/topics/orders")["name"] == "projects/other/topics/orders"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (f"compute/compute/beta/{PROJECT}/global/networks", f"{COMPUTE}/global/networks/a"),
        (f"{COMPUTE}/global/networks", f"www/compute/v1/{PROJECT}/global/networks/a"),
        (f"us-workflows/v1/{LOCATION}/workflows", f"workflows/v1beta/{LOCATION}/workflows/a"),
        (f"workflows/v1beta7/{LOCATION}/workflows", f"workflows.us.rep/v1/{LOCATION}/workflows/a"),
        (f"lustre/v1/{LOCATION}/instances", f"lustre/v1beta/{LOCATION}/instances/a"),
    ],
)
def test_versions_and_hosts_share_their_objects(client, written, read):
    client.post(written, {"name": "a", "description": "shared"})

    assert client.get(read)["description"] == "shared"


def test_custom_methods_set_fields_and_states(client):
    job = f"cloudscheduler/v1/{LOCATION}/jobs/nightly"
    client.post(names.parent(job), {"name": "nightly"})
    client.post(f"{COMPUTE}/global/targetHttpProxies", {"name": "web", "urlMap": "old"})

    assert client.post(f"{job}:pause")["state"] == "PAUSED"
    client.post(f"{COMPUTE}/targetHttpProxies/web/setUrlMap", {"urlMap": "new"})
    assert client.get(f"{COMPUTE}/global/targetHttpProxies/web")["urlMap"] == "new"


def test_a_policy_is_stored_guarded_by_its_etag_and_deleted_with_its_object(client):
    topic, bindings = f"{PUBSUB}/topics/orders", [{"role": "roles/viewer", "members": ["user:a@example.com"]}]
    client.call("PUT", topic)
    first = client.get(f"{topic}:getIamPolicy")

    client.post(f"{topic}:setIamPolicy", {"policy": first | {"bindings": bindings}})
    client.post(f"{topic}:setIamPolicy", {"policy": first}, status=409)
    assert client.get(f"{topic}:getIamPolicy")["bindings"] == bindings
    client.call("DELETE", topic)
    assert client.get(f"{topic}:getIamPolicy") == first


@pytest.mark.parametrize(
    ("filter", "expected"),
    [("name=web", ["web"]), ("name eq w.*", ["web"]), ("labels.team:shop", ["db"]), ("name != web", ["db"])],
)
def test_lists_are_filtered(client, filter, expected):
    client.post(f"{COMPUTE}/global/addresses", {"name": "web"})
    client.post(f"{COMPUTE}/global/addresses", {"name": "db", "labels": {"team": "shop"}})

    assert [
        item["name"] for item in client.get(f"{COMPUTE}/global/addresses?filter={filter}")["items"]
    ] == expected


@pytest.mark.parametrize(
    ("method", "url"),
    [
        ("GET", f"{PUBSUB}/unicorns/a"),
        ("POST", f"unicorns/v1/{PROJECT}/things/a:groom"),
        ("POST", f"{PUBSUB}/topics/a:levitate"),
        ("POST", f"{PUBSUB}/topics/a:publish"),
        ("POST", f"lustre/v1/{LOCATION}/instances/a:exportData"),
    ],
)
def test_what_is_not_served_fails_for_good_and_is_logged(client, method, url):
    client.call(method, url, status=400)

    assert client.last_request().answer is ReplyKind.UNKNOWN_ROUTE


def test_a_setter_with_a_shared_message_writes_only_its_own_field(client):
    client.post(f"{COMPUTE}/global/backendServices/web/setEdgeSecurityPolicy", {"securityPolicy": "edge"})

    service = client.get(f"{COMPUTE}/global/backendServices/web")
    assert (service["edgeSecurityPolicy"], service.get("securityPolicy")) == ("edge", None)


def test_a_custom_method_that_is_named_create_and_sends_the_object_creates_it(client):
    clusters = f"alloydb/v1/{LOCATION}/clusters"
    client.post(f"{clusters}:createsecondary?cluster_id=copy", {"displayName": "Copy"})

    assert client.get(f"{clusters}/copy")["displayName"] == "Copy"


@pytest.mark.parametrize(
    "url", ["accessapproval/v1/projects/p/serviceAccount", "storagetransfer/v1/googleServiceAccounts/p"]
)
def test_a_services_own_account_has_an_address(client, url):
    assert "@" in client.get(url)["accountEmail"]
