"""Fields that Google derives from each other agree, on objects of any age."""

import pytest

from tests.cloud.helpers import LOCATION, PROJECT

SQL = f"sqladmin/sql/v1beta4/{PROJECT}/instances"
STRICT = {"sslMode": "TRUSTED_CLIENT_CERTIFICATE_REQUIRED", "requireSsl": True}
OPEN = {"sslMode": "ALLOW_UNENCRYPTED_AND_ENCRYPTED", "requireSsl": False}


@pytest.mark.parametrize(
    ("version", "sent", "shown"),
    [
        ("POSTGRES_15", {"requireSsl": True}, STRICT),
        ("POSTGRES_15", {"sslMode": STRICT["sslMode"]}, STRICT),
        ("POSTGRES_15", {"requireSsl": False}, OPEN),
        ("POSTGRES_15", {}, OPEN),
        ("MYSQL_8_0", {"sslMode": "ENCRYPTED_ONLY"}, {"sslMode": "ENCRYPTED_ONLY", "requireSsl": False}),
        ("SQLSERVER_2022_WEB", {"requireSsl": True}, {"sslMode": "ENCRYPTED_ONLY", "requireSsl": True}),
    ],
)
def test_the_ssl_mode(client, version, sent, shown):
    client.post(SQL, {"name": "i", "databaseVersion": version, "settings": {"ipConfiguration": sent}})
    assert client.get(f"{SQL}/i")["settings"]["ipConfiguration"] == shown


def test_the_field_that_an_edit_changes_wins(client):
    client.post(SQL, {"name": "i", "settings": {"ipConfiguration": OPEN}})
    for sent, shown in [({"requireSsl": True}, STRICT), ({"sslMode": OPEN["sslMode"]}, OPEN)]:
        client.call("PATCH", f"{SQL}/i", {"settings": {"ipConfiguration": sent}})
        assert client.get(f"{SQL}/i")["settings"]["ipConfiguration"] == shown


@pytest.mark.parametrize("sent", [{"nodeMetadata": "EXPOSE"}, {"mode": "GCE_METADATA"}])
def test_a_pools_metadata_mode(client, sent):
    pools = f"container/v1beta1/{LOCATION}/clusters/c/nodePools"
    client.post(pools, {"nodePool": {"name": "p", "config": {"workloadMetadataConfig": sent}}})
    shown = client.get(f"{pools}/p")["config"]["workloadMetadataConfig"]
    assert shown == {"nodeMetadata": "EXPOSE", "mode": "GCE_METADATA"}


@pytest.mark.parametrize("sent", [{"network": "n"}, {"networkConfig": {"network": "n"}}])
def test_the_network_of_alloydb(client, sent):
    cluster = client.create(f"alloydb/v1/{LOCATION}/clusters?clusterId=c", sent)
    assert cluster["network"] == cluster["networkConfig"]["network"] == "n"


@pytest.mark.parametrize("field", ["bucketPolicyOnly", "uniformBucketLevelAccess"])
def test_uniform_access(client, field):
    client.post("storage/storage/v1/b", {"name": "b", "iamConfiguration": {field: {"enabled": False}}})
    bucket = client.call("PATCH", "storage/storage/v1/b/b", {"iamConfiguration": {field: {"enabled": True}}})
    assert list(bucket["iamConfiguration"].values()) == [{"enabled": True}] * 2
