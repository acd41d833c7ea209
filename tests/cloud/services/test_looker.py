from tests.cloud.helpers import LOCATION, shown


def test_private_service_connect_comes_with_an_attachment():
    instance = shown(f"looker/v1/{LOCATION}/instances/i", {"pscEnabled": True})
    assert "/serviceAttachments/" in instance["pscConfig"]["lookerServiceAttachmentUri"]
