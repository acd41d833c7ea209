from tests.cloud.helpers import PROJECT


def test_a_change_replaces_the_record_of_one_name_and_type(client):
    zone = f"dns/dns/v1/{PROJECT}/managedZones/z"
    old, new = ({"name": "a.example.com.", "type": "A", "ttl": ttl} for ttl in (1, 2))
    client.post(f"{zone}/changes", {"additions": [old, old | {"type": "TXT"}]})

    assert client.post(f"{zone}/changes", {"deletions": [old], "additions": [new]})["status"] == "done"
    assert [found["ttl"] for found in client.get(f"{zone}/rrsets?name=a.example.com.&type=A")["rrsets"]] == [
        2
    ]


def test_logging_that_is_off_is_not_an_empty_block(client):
    zone = client.post("dns/dns/v1/projects/p/managedZones", {"name": "z", "cloudLoggingConfig": {}})
    assert zone["cloudLoggingConfig"]
