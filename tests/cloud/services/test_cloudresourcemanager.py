def test_a_tag_binding_is_listed_under_its_parent_until_deleted(client):
    bindings = "cloudresourcemanager/v3/tagBindings"
    name = client.post(bindings, {"parent": "//a/b", "tagValue": "tagValues/1"})["response"]["name"]

    assert [found["name"] for found in client.get(f"{bindings}?parent=//a/b")["tagBindings"]] == [name]
    assert client.get(f"{bindings}?parent=//a/c") == {"tagBindings": []}
    client.call("DELETE", f"cloudresourcemanager/v3/{name}")
    assert client.get(f"{bindings}?parent=//a/b") == {"tagBindings": []}


def test_a_project_has_an_owner_until_its_policy_is_replaced(client):
    project = "cloudresourcemanager/v1/projects/acme"
    policy = client.post(f"{project}:getIamPolicy", {})
    assert "roles/owner" in [binding["role"] for binding in policy["bindings"]]

    client.post(f"{project}:setIamPolicy", {"policy": {"etag": policy["etag"], "bindings": []}})
    assert not client.post(f"{project}:getIamPolicy", {}).get("bindings")
