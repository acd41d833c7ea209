from tests.cloud.helpers import LOCATION, shown


def test_discovery_that_is_off_is_not_an_empty_block():
    zone = shown(f"dataplex/v1/{LOCATION}/lakes/l/zones/z", {"discoverySpec": {"enabled": False}})
    assert zone["discoverySpec"] == {"csvOptions": {}, "jsonOptions": {}}
