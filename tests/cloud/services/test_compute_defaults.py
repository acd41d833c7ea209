import pytest

from tests.cloud.helpers import COMPUTE, Client, shown
from tfmatrix.cloud.wire.fields import lookup

SPOT = {"scheduling": {"provisioningModel": "SPOT"}}
DAILY = {"snapshotSchedulePolicy": {"schedule": {"dailySchedule": {"startTime": "4:00"}}}}
PRIVATE = {"pscTargetService": "projects/p/regions/r/serviceAttachments/a"}


@pytest.mark.parametrize(
    ("collection", "sent", "path", "expected"),
    [
        ("global/firewalls", {"sourceRanges": ["2001:0db8:0::/32"]}, "sourceRanges", ["2001:db8::/32"]),
        ("global/firewalls", {"direction": "EGRESS"}, "destinationRanges", ["0.0.0.0/0"]),
        ("global/firewalls", {"sourceTags": ["web"]}, "sourceRanges", None),
        ("global/forwardingRules", {"portRange": "80"}, "portRange", "80-80"),
        ("global/forwardingRules", {"IPProtocol": "tcp"}, "IPProtocol", "TCP"),
        ("global/backendServices", {"logConfig": {"enable": True}}, "logConfig.sampleRate", 1),
        ("global/backendServices", {"iap": {"oauth2ClientSecret": "s"}}, "iap.oauth2ClientSecret", None),
        ("global/backendBuckets", {"enableCdn": True}, "cdnPolicy.defaultTtl", 3600),
        ("global/sslCertificates", {"privateKey": "k"}, "privateKey", None),
        (
            "global/instanceTemplates",
            {"properties": SPOT},
            "properties.scheduling.instanceTerminationAction",
            "STOP",
        ),
        ("zones/us-east1-b/instances", SPOT, "scheduling.instanceTerminationAction", "STOP"),
        ("zones/us-east1-b/instances", {}, "scheduling.instanceTerminationAction", None),
        ("regions/us-east1/addresses", {"addressType": "INTERNAL"}, "purpose", "GCE_ENDPOINT"),
        ("regions/us-east1/routers", {"bgp": {"asn": 64512}}, "bgp.keepaliveInterval", 20),
        ("regions/us-east1/routers", {}, "bgp", None),
        ("regions/us-east1/networkEndpointGroups", PRIVATE, "pscData.pscConnectionStatus", "ACCEPTED"),
        (
            "regions/us-east1/resourcePolicies",
            DAILY,
            "snapshotSchedulePolicy.schedule.dailySchedule.startTime",
            "04:00",
        ),
    ],
)
def test_what_a_new_object_shows(collection, sent, path, expected):
    assert lookup(shown(f"{COMPUTE}/{collection}/a", sent), path) == expected


def test_rules_come_by_priority_and_none_is_a_preview_unasked():
    policy = shown(f"{COMPUTE}/global/securityPolicies/a", {"rules": [{"priority": 9}, {"priority": 1}]})

    assert [(rule["priority"], rule["preview"]) for rule in policy["rules"]] == [(1, False), (9, False)]


def test_a_projects_default_account_exists():
    email = (client := Client()).get(COMPUTE)["defaultServiceAccount"]

    assert email.endswith("-compute@developer.gserviceaccount.com")
    assert client.get(f"iam/v1/projects/-/serviceAccounts/{email}")["email"] == email
