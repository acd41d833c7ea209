from tests.cloud.helpers import LOCATION


def test_a_scorecard_comes_with_a_revision(client):
    cards = f"contactcenterinsights/v1/{LOCATION}/qaScorecards"
    client.post(f"{cards}?qaScorecardId=c", {})
    assert len(client.get(f"{cards}/c/revisions")["qaScorecardRevisions"]) == 1
    client.call("DELETE", f"{cards}/c")
