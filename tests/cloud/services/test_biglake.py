def test_an_iceberg_namespace_changes_its_properties(client):
    spaces = "biglake/iceberg/v1/restcatalog/v1/projects/p/catalogs/c/namespaces"
    client.post(spaces, {"namespace": ["n"], "properties": {"a": "1", "b": "1"}})
    client.post(f"{spaces}/n/properties", {"removals": ["a"], "updates": {"b": "2"}})
    assert client.get(f"{spaces}/n")["properties"] == {"b": "2"}
