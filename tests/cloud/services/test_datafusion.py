from tests.cloud.helpers import LOCATION


def test_labels_need_no_mask(client):
    instances = f"datafusion/v1/{LOCATION}/instances"
    client.post(f"{instances}?instanceId=i", {})
    client.call("PATCH", f"{instances}/i?updateMask=enableRbac", {"enableRbac": True, "labels": {"a": "b"}})
    assert client.get(f"{instances}/i")["labels"] == {"a": "b"}
