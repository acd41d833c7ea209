def test_a_verified_site_is_read_by_its_id(client):
    api, site = "www/siteVerification/v1", {"site": {"type": "SITE", "identifier": "https://example.com/"}}
    assert client.post(f"{api}/token", site | {"verificationMethod": "FILE"})["token"]
    made = client.post(f"{api}/webResource?verificationMethod=FILE", site)
    assert client.get(f"{api}/webResource/{made['id']}")["site"] == site["site"]
