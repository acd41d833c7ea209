from tests.cloud.helpers import PROJECT, shown


def test_a_service_account_has_several_names(client):
    account = client.post(f"iam/v1/{PROJECT}/serviceAccounts", {"accountId": "app"})

    assert account["email"] == "app@example-project.iam.gserviceaccount.com"
    assert client.get(f"iam/v1/projects/-/serviceAccounts/{account['email']}") == account
    assert client.get(f"iam/v1/projects/-/serviceAccounts/{account['uniqueId']}") == account


def test_a_new_provider_shows_its_keys_in_the_servers_own_layout():
    url = "iam/v1/projects/p/locations/global/workloadIdentityPools/a/providers/b"
    assert shown(url, {"oidc": {"jwksJson": '{"keys":[]}'}})["oidc"]["jwksJson"] == '{\n  "keys": []\n}'


def test_attestation_rules_are_listed_as_they_were_set(client):
    pool = "iam/v1/projects/p/locations/global/workloadIdentityPools/pool"
    rules = {"attestationRules": [{"googleCloudResource": "//run.googleapis.com/projects/1/type/Service/*"}]}
    client.post(f"{pool}:setAttestationRules", rules)
    assert client.get(f"{pool}:listAttestationRules") == rules
