from tests.cloud.helpers import COMPUTE, PROJECT


def test_a_connection_peers_its_network_and_is_listed_under_it(client):
    connections = "servicenetworking/v1/services/servicenetworking.googleapis.com/connections"
    networks = f"{PROJECT}/global/networks"
    client.post(connections, {"network": f"{networks}/a"})

    [connection] = client.get(f"{connections}?network={networks}/a")["connections"]
    assert client.get(f"{COMPUTE}/global/networks/a")["peerings"][0]["name"] == connection["peering"]
    assert client.get(f"{connections}?network={networks}/b") == {"connections": []}


def test_service_controls_are_read_below_their_network(client):
    producer, network = "servicenetworking/v1/services/s", "projects/1/global/networks/n"
    client.call("PATCH", f"{producer}:enableVpcServiceControls", {"consumerNetwork": network})
    assert client.get(f"{producer}/{network}/vpcServiceControls")["enabled"]
