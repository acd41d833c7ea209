from tests.cloud.helpers import LOCATION


def test_the_server_offers_versions(client):
    offered = client.get(f"gkemulticloud/v1/{LOCATION}/awsServerConfig")["validVersions"]

    assert "-gke." in offered[0]["version"]


def test_admins_come_back_in_camel_case(client):
    admins = [{"username": "a"}]
    url = f"gkemulticloud/v1/{LOCATION}/attachedClusters?attachedClusterId=c"
    cluster = client.create(url, {"authorization": {"admin_users": admins}})
    assert cluster["authorization"] == {"adminUsers": admins}
