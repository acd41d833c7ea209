from tests.cloud.helpers import LOCATION


def test_a_dataset_is_linked_and_unlinked(client):
    config = f"storageinsights/v1/{LOCATION}/datasetConfigs/d"
    assert client.create(f"{config}:linkDataset")["link"]["linked"]
    assert not client.create(f"{config}:unlinkDataset")["link"]["linked"]
