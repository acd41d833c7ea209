def test_a_project_has_an_approver(client):
    assert "@" in client.get("accessapproval/v1/projects/p/serviceAccount")["accountEmail"]
