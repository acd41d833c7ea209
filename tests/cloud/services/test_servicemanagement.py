def test_each_configuration_of_a_day_gets_the_next_id(client):
    managed = "servicemanagement/v1/services/api.example.com"
    client.post("servicemanagement/v1/services", {"serviceName": "api.example.com"})
    first, second = (client.create(f"{managed}/configs:submit", {})["serviceConfig"] for _ in range(2))
    assert first["id"].endswith("r0")
    assert first != second == client.get(f"{managed}/config")
