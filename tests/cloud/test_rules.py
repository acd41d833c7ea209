"""Each rule refuses one request, and lets its mended twin through."""

import json
import re

import pytest

from automation import rules_doc
from tests.cloud.helpers import COMPUTE, LOCATION, PROJECT, PUBSUB, Client
from tfmatrix.cloud.routing.discovery import documents
from tfmatrix.cloud.wire.fields import merged
from tfmatrix.model.api import EVERY_RULE, NAME_TAKEN, ApiSeed, ReplyKind

GLOBAL, REGION, ZONE = f"{COMPUTE}/global", f"{COMPUTE}/regions/us-east1", f"{COMPUTE}/zones/us-east1-b"
CLUSTERS = f"container/v1/{LOCATION}/clusters"
SQL = f"sqladmin/sql/v1beta4/{PROJECT}/instances"
DATASETS = f"bigquery/bigquery/v2/{PROJECT}/datasets"
ZONES = f"dns/dns/v1/{PROJECT}/managedZones"
RUN = f"run/v2/{LOCATION}/services"
TABLES = f"bigtableadmin/v2/{PROJECT}/instances/i/tables"
NETWORK = f"{PROJECT}/global/networks/n"
CUSTOM = "POST", f"{GLOBAL}/networks", {"name": "n", "autoCreateSubnetworks": False}
SUBNET = {"name": "s", "network": NETWORK, "ipCidrRange": "10.0.0.0/16"}
CLUSTER = "POST", CLUSTERS, {"cluster": {"name": "c"}}
DATASET = "POST", DATASETS, {"datasetReference": {"datasetId": "d"}}
TABLE = {"tableReference": {"tableId": "t"}, "schema": {"fields": [{"name": "day", "type": "DATE"}]}}
DNS_ZONE = "POST", ZONES, {"name": "z", "dnsName": "example.com."}
CASES = {}


def case(rule, request, bad, good, *before):
    """`request` has what both have. A text in place of `bad` and `good` completes the URL."""
    method, url, body = request
    twins = [
        (method, url + one, body) if isinstance(one, str) else (method, url, merged(body, one))
        for one in (bad, good)
    ]
    CASES[rule] = [(*before, twin) for twin in twins]


def made(rule, url, body, bad, good, *before):
    case(rule, ("POST", url, {"name": "x"} | body), bad, good, *before)


def deleted(rule, url, create, bad, good):
    CASES[rule] = [((*create[:2], merged(create[2], one)), ("DELETE", url, None)) for one in (bad, good)]


def at(path, value):
    for field in reversed(path.split(".")):
        value = {field: value}
    return value


def record(name, kind):
    return [{"name": name, "type": kind, "rrdatas": ["x"]}]


def container(**fields):
    return at("template.containers", [fields])


made("derived_rules.pattern", f"{ZONE}/instances", {}, {"name": "My_VM"}, {})
made("derived_rules.enum", f"{RUN}?serviceId=s", {}, {"ingress": "ALL"}, {"ingress": "INGRESS_TRAFFIC_NEWER"})
made(
    "derived_rules.labels",
    "storage/storage/v1/b",
    {},
    at("labels.team", "Data"),
    at("labels.team", "données"),
)
made(
    "derived_rules.required_field",
    f"{DATASETS}/d/routines",
    at("routineReference.routineId", "r"),
    {},
    {"routineType": "PROCEDURE"},
)
case(
    "derived_rules.immutable_field",
    ("PATCH", f"{REGION}/backendServices/b", {}),
    {"network": NETWORK},
    {"timeoutSec": 9},
    ("POST", f"{REGION}/backendServices", {"name": "b"}),
)

case(
    "compute_rules.in_use",
    ("DELETE", f"{GLOBAL}/networks/", None),
    "n",
    "m",
    CUSTOM,
    ("POST", f"{GLOBAL}/networks", {"name": "m"}),
    ("POST", f"{REGION}/subnetworks", SUBNET),
)
made(
    "compute_rules.overlapping_ranges",
    f"{COMPUTE}/regions/us-west1/subnetworks",
    SUBNET | {"ipCidrRange": "10.0.4.0/24"},
    {},
    {"network": f"{NETWORK}2"},
    ("POST", f"{REGION}/subnetworks", SUBNET),
)
made(
    "compute_rules.egress_from_tags",
    f"{GLOBAL}/firewalls",
    {"sourceTags": ["a"]},
    {"direction": "EGRESS"},
    {},
)
made(
    "compute_rules.firewall_ranges",
    f"{GLOBAL}/firewalls",
    {},
    {"sourceRanges": ["any"]},
    {"sourceRanges": ["::/0", "10.0.0.1"]},
)
made(
    "compute_rules.address_in_subnetwork",
    f"{REGION}/addresses",
    {"subnetwork": "s"},
    {"addressType": "EXTERNAL"},
    {"addressType": "INTERNAL"},
)
made(
    "compute_rules.dynamic_ports",
    f"{REGION}/routers",
    {},
    *({"nats": [{"enableDynamicPortAllocation": True, "minPortsPerVm": n}]} for n in (100, 128)),
)
made(
    "compute_rules.automatic_nat_addresses",
    f"{REGION}/routers",
    {},
    *({"nats": [{"natIpAllocateOption": how, "natIps": ["a"]}]} for how in ("AUTO_ONLY", "MANUAL_ONLY")),
)
case(
    "compute_rules.equal_priorities",
    ("POST", f"{GLOBAL}/securityPolicies/p/addRule", {}),
    {"priority": 1},
    {"priority": 2},
    ("POST", f"{GLOBAL}/securityPolicies", {"name": "p", "rules": [{"priority": 1}]}),
)
made(
    "compute_rules.preemptible",
    f"{GLOBAL}/instanceTemplates",
    at("properties.scheduling.preemptible", True),
    at("properties.scheduling.automaticRestart", True),
    {},
)
made(
    "compute_rules.migrating_accelerators",
    f"{ZONE}/instances",
    {"guestAccelerators": [{"acceleratorCount": 1}]},
    *(at("scheduling.onHostMaintenance", how) for how in ("MIGRATE", "TERMINATE")),
)
made(
    "compute_rules.terminating_e2",
    f"{ZONE}/instances",
    at("scheduling.onHostMaintenance", "TERMINATE"),
    {"machineType": "e2-small"},
    {"machineType": "n2-standard-2"},
)
made(
    "compute_rules.forced_zonal_disk",
    f"{ZONE}/instances",
    {},
    *(
        {"disks": [{"forceAttach": True, "source": f"{PROJECT}/{scope}/disks/d"}]}
        for scope in ("zones/us-east1-b", "regions/us-east1")
    ),
)
made(
    "compute_rules.missing_subnetwork",
    f"{ZONE}/instances",
    {},
    {"networkInterfaces": [{"network": NETWORK}]},
    {"networkInterfaces": [{"network": NETWORK, "subnetwork": "s"}]},
    CUSTOM,
)
deleted(
    "compute_rules.protected_machine",
    f"{ZONE}/instances/x",
    ("POST", f"{ZONE}/instances", {"name": "x"}),
    {"deletionProtection": True},
    {},
)
case(
    "compute_rules.shrinking_disk",
    ("POST", f"{ZONE}/disks/d/resize", {}),
    {"sizeGb": "9"},
    {"sizeGb": "100"},
    ("POST", f"{ZONE}/disks", {"name": "d", "sizeGb": "20"}),
)
made(
    "compute_rules.update_without_room",
    f"{ZONE}/instanceGroupManagers",
    at("updatePolicy.maxSurge.fixed", 0),
    *(at("updatePolicy.maxUnavailable.fixed", n) for n in (0, 1)),
)

BALANCING, BACKENDS = "compute_balancing_rules", f"{GLOBAL}/backendServices"
case(
    f"{BALANCING}.scheme_without_migration",
    ("PUT", f"{BACKENDS}/b", {"loadBalancingScheme": "EXTERNAL_MANAGED"}),
    {},
    {"externalManagedMigrationState": "TEST_ALL_TRAFFIC"},
    ("POST", BACKENDS, {"name": "b", "loadBalancingScheme": "EXTERNAL"}),
)
made(
    f"{BALANCING}.internal_balancing_mode",
    f"{REGION}/backendServices",
    {"backends": [{"balancingMode": "UTILIZATION"}]},
    {"loadBalancingScheme": "INTERNAL"},
    {"loadBalancingScheme": "INTERNAL_MANAGED"},
)
made(
    f"{BALANCING}.backend_health_checks",
    BACKENDS,
    {"backends": [{"group": f"{PROJECT}/zones/z/instanceGroups/g"}]},
    {},
    {"healthChecks": ["h"]},
)
made(
    f"{BALANCING}.cache_lifetimes",
    BACKENDS,
    at("cdnPolicy.maxTtl", 60),
    *(at("cdnPolicy.defaultTtl", n) for n in (61, 60)),
)
made(
    f"{BALANCING}.health_check_timeout",
    f"{GLOBAL}/healthChecks",
    {"timeoutSec": 10},
    {},
    {"checkIntervalSec": 10},
)
made(
    f"{BALANCING}.ports_in_two_ways",
    f"{REGION}/forwardingRules",
    {"ports": ["80"]},
    {"allPorts": True},
    {"allPorts": False},
)
made(
    f"{BALANCING}.unknown_path_matcher",
    f"{GLOBAL}/urlMaps",
    {"hostRules": [{"pathMatcher": "a"}]},
    *({"pathMatchers": [{"name": name}]} for name in "ba"),
)
made(
    f"{BALANCING}.path_patterns",
    f"{GLOBAL}/urlMaps",
    {},
    *({"pathMatchers": [{"pathRules": [{"paths": [path]}]}]} for path in ("/api*", "/api/*")),
)
made(
    f"{BALANCING}.two_kinds_of_rules",
    f"{GLOBAL}/urlMaps",
    {},
    {"pathMatchers": [{"pathRules": [{}], "routeRules": [{}]}]},
    {"pathMatchers": [{"routeRules": [{}]}]},
)

POOL = "POST", f"{CLUSTERS}/c/nodePools", at("nodePool.name", "p")
case(
    "container_rules.autopilot_addons",
    ("POST", CLUSTERS, {"cluster": {"name": "c", "autopilot": {"enabled": True}}}),
    at("cluster.addonsConfig.gcePersistentDiskCsiDriverConfig.enabled", False),
    {},
)
case(
    "container_rules.unknown_secondary_range",
    ("POST", CLUSTERS, {"cluster": {"name": "c", "subnetwork": "s"}}),
    *(at("cluster.ipAllocationPolicy.clusterSecondaryRangeName", name) for name in ("pod", "pods")),
    ("POST", f"{REGION}/subnetworks", SUBNET | {"secondaryIpRanges": [{"rangeName": "pods"}]}),
)
case(
    "container_rules.metadata_without_identity",
    POOL,
    *(at("nodePool.config.workloadMetadataConfig.mode", mode) for mode in ("GKE_METADATA", "GCE_METADATA")),
    CLUSTER,
)
case(
    "container_rules.autoscaling_limits",
    POOL,
    *(at("nodePool.autoscaling", {"minNodeCount": 2, "maxNodeCount": n}) for n in (1, 2)),
    CLUSTER,
)

made("sqladmin_rules.instance_name", SQL, {}, {"name": "my_db"}, {})
made(
    "sqladmin_rules.conflicting_ssl",
    SQL,
    at("settings.ipConfiguration", {"sslMode": "ENCRYPTED_ONLY", "requireSsl": True}),
    {},
    {"databaseVersion": "SQLSERVER_2022_WEB"},
)
made(
    "sqladmin_rules.no_connectivity",
    SQL,
    at("settings.ipConfiguration.ipv4Enabled", False),
    {},
    at("settings.ipConfiguration.privateNetwork", NETWORK),
)
made(
    "sqladmin_rules.binary_log",
    SQL,
    at("settings.backupConfiguration.binaryLogEnabled", True),
    {},
    at("settings.backupConfiguration.enabled", True),
)
made(
    "sqladmin_rules.edition_tier",
    SQL,
    at("settings.tier", "db-f1-micro"),
    *(at("settings.edition", one) for one in ("ENTERPRISE_PLUS", "ENTERPRISE")),
)
made(
    "sqladmin_rules.data_cache",
    SQL,
    {"databaseVersion": "POSTGRES_15"} | at("settings.dataCacheConfig.dataCacheEnabled", True),
    *(at("settings.edition", one) for one in ("ENTERPRISE", "ENTERPRISE_PLUS")),
)
made("sqladmin_rules.maintenance_version", SQL, {}, {"maintenanceVersion": "MYSQL_5_7_37.R1"}, {})
deleted(
    "sqladmin_rules.protected_instance",
    f"{SQL}/x",
    ("POST", SQL, {"name": "x"}),
    at("settings.deletionProtectionEnabled", True),
    {},
)

CHANGE = "POST", f"{ZONES}/z/changes", {}
SOA = record("example.com.", "SOA")
case(
    "dns.apex_record",
    (*CHANGE[:2], {"deletions": SOA}),
    {},
    {"additions": SOA},
    DNS_ZONE,
    (*CHANGE[:2], {"additions": SOA}),
)
case(
    "dns.record_outside_zone",
    CHANGE,
    *({"additions": record(name, "A")} for name in ("myexample.com.", "my.Example.com.")),
    DNS_ZONE,
)
case(
    "dns.alias_beside_records",
    CHANGE,
    *({"additions": record("a.example.com.", kind)} for kind in ("CNAME", "TXT")),
    DNS_ZONE,
    (*CHANGE[:2], {"additions": record("a.example.com.", "A")}),
)

case(
    "bigquery.unknown_column",
    ("POST", f"{DATASETS}/d/tables", TABLE),
    *(at("timePartitioning.field", name) for name in ("date", "Day")),
)
case(
    "bigquery.new_required_column",
    ("PUT", f"{DATASETS}/d/tables/t", {}),
    *(
        at("schema.fields", [{"name": "day"}, {"name": "id", "mode": mode}])
        for mode in ("REQUIRED", "NULLABLE")
    ),
    ("POST", f"{DATASETS}/d/tables", TABLE),
)
case(
    "bigquery.dataset_with_tables",
    ("DELETE", f"{DATASETS}/d", None),
    "",
    "?deleteContents=true",
    DATASET,
    ("POST", f"{DATASETS}/d/tables", TABLE),
)

BUCKETS, UNIFORM = "storage/storage/v1/b", at("iamConfiguration.uniformBucketLevelAccess.enabled", True)
made(
    "storage.folders_without_uniform_access", BUCKETS, at("hierarchicalNamespace.enabled", True), {}, UNIFORM
)
case(
    "storage.locked_retention",
    ("PATCH", f"{BUCKETS}/b", {}),
    *(at("retentionPolicy.retentionPeriod", n) for n in ("9", "11")),
    ("POST", BUCKETS, {"name": "b", "retentionPolicy": {"retentionPeriod": "10", "isLocked": True}}),
)
case(
    "storage.access_list_with_uniform_access",
    ("POST", f"{BUCKETS}/", {"entity": "allUsers"}),
    "b/acl",
    "other/acl",
    ("POST", BUCKETS, {"name": "b"} | UNIFORM),
)

case("pubsub.resource_name", ("PUT", f"{PUBSUB}/topics/", {}), "google-events", "events")
case(
    "pubsub.limits",
    ("PUT", f"{PUBSUB}/subscriptions/sub", {}),
    *({"messageRetentionDuration": one} for one in ("599s", "600s")),
)
case("run.service_name", ("POST", f"{RUN}?serviceId=", {}), "my_app", "my-app")
made(
    "run.reserved_variable",
    f"{RUN}?serviceId=s",
    {},
    *(container(env=[{"name": name}]) for name in ("PORT", "DB_PORT")),
)
made("run.several_ports", f"{RUN}?serviceId=s", {}, container(ports=[{}, {}]), container(ports=[{}]))
made(
    "run.unknown_volume",
    f"{RUN}?serviceId=s",
    container(volumeMounts=[{"name": "v"}]),
    {},
    at("template.volumes", [{"name": "v"}]),
)
made(
    "redis.same_zone_twice",
    f"redis/v1/{LOCATION}/instances",
    {"locationId": "a"},
    *({"alternativeLocationId": one} for one in "ab"),
)
made(
    "redis.replicas",
    f"redis/v1/{LOCATION}/instances",
    {"replicaCount": 2},
    {},
    {"readReplicasMode": "READ_REPLICAS_ENABLED"},
)
made(
    "cloudkms.rotating_key",
    f"cloudkms/v1/{LOCATION}/keyRings/r/cryptoKeys",
    {"rotationPeriod": "86400s"},
    {"purpose": "MAC"},
    {},
)
case(
    "secretmanager.secret_name",
    ("POST", f"secretmanager/v1/{PROJECT}/secrets?secretId=", {}),
    "db.password",
    "DB_password",
)

BIGTABLE = "POST", TABLES, {"tableId": "t", "table": {"columnFamilies": {"f": {}}}}
PROTECTED = at("table.deletionProtection", True)
deleted("bigtableadmin.protected_table", f"{TABLES}/t", BIGTABLE, PROTECTED, {})
deleted(
    "bigtableadmin.streaming_table",
    f"{TABLES}/t",
    BIGTABLE,
    at("table.changeStreamConfig.retentionPeriod", "86400s"),
    {},
)
case(
    "bigtableadmin.protected_families",
    ("POST", f"{TABLES}/t:modifyColumnFamilies", {}),
    {"modifications": [{"id": "f", "drop": True}]},
    {"modifications": [{"id": "g", "create": {}}]},
    (*BIGTABLE[:2], merged(BIGTABLE[2], PROTECTED)),
)

made("compute_rules.unknown_place", f"{COMPUTE}/zones/", {}, "us-east1/disks", "us-east1-b/disks")
case(
    "container_rules.unknown_location",
    ("POST", f"container/v1/{PROJECT}/locations/", CLUSTER[2]),
    "europe/clusters",
    "europe-west99-a/clusters",
)
case(
    "derived_rules.annotated_immutable",
    ("PATCH", f"parallelstore/v1/{LOCATION}/instances/i", {}),
    *({"deploymentType": one} for one in ("PERSISTENT", "scratch")),
    ("POST", f"parallelstore/v1/{LOCATION}/instances?instanceId=i", {"deploymentType": "SCRATCH"}),
)
CONNECTION = (
    "POST",
    "servicenetworking/v1/services/s/connections",
    {"network": NETWORK, "reservedPeeringRanges": ["a"]},
)
case("servicenetworking.second_connection", CONNECTION, {"reservedPeeringRanges": ["b"]}, {}, CONNECTION)
case(
    "storage.folder_with_contents",
    ("DELETE", f"{BUCKETS}/b/managedFolders/a%2F", None),
    "",
    "?allowNonEmpty=true",
    *(("POST", f"{BUCKETS}/b/managedFolders", {"name": name}) for name in ("a/", "a/b/")),
)
case(
    "compute_rules.workload_policy",
    ("PATCH", f"{ZONE}/instanceGroupManagers/g", at("resourcePolicies.workloadPolicy", "p")),
    {},
    {"targetSize": 0},
    ("POST", f"{ZONE}/instanceGroupManagers", {"name": "g", "targetSize": 1}),
)
made(
    "sqladmin_rules.regional_without_log",
    SQL,
    {
        "databaseVersion": "MYSQL_8_0",
        "settings": {"availabilityType": "REGIONAL", "backupConfiguration": {"enabled": True}},
    },
    {},
    at("settings.backupConfiguration.binaryLogEnabled", True),
)
case(
    "bigtableadmin.aggregate_type",
    ("PATCH", f"{TABLES}/t", {}),
    *(at("columnFamilies.f.valueType.aggregateType", {one: {}}) for one in ("min", "max")),
    (*BIGTABLE[:2], merged(BIGTABLE[2], at("table.columnFamilies.f.valueType.aggregateType.max", {}))),
)

made(
    "compute_rules.no_template",
    f"{ZONE}/instanceGroupManagers",
    {},
    *({"versions": [{"instanceTemplate": f"global/{kind}/t"}]} for kind in ("images", "instanceTemplates")),
)
EVERYTHING = {"sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES"}
made(
    "compute_rules.overlapping_nats",
    f"{REGION}/routers",
    {},
    {"nats": [EVERYTHING] * 2},
    {"nats": [EVERYTHING, EVERYTHING | {"type": "PRIVATE"}]},
)
made(
    f"{BALANCING}.regional_address",
    f"{GLOBAL}/forwardingRules",
    {},
    {"IPAddress": "192.0.2.1"},
    {},
    ("POST", f"{REGION}/addresses", {"name": "a", "address": "192.0.2.1"}),
)
made(
    f"{BALANCING}.classic_regex",
    f"{GLOBAL}/urlMaps",
    {"pathMatchers": [{"routeRules": [{"matchRules": [{"headerMatches": [{"regexMatch": "x"}]}]}]}]},
    {"defaultService": "global/backendServices/b"},
    {},
    ("POST", BACKENDS, {"name": "b", "loadBalancingScheme": "EXTERNAL"}),
)
made(
    f"{BALANCING}.connections_without_limit",
    BACKENDS,
    {"loadBalancingScheme": "EXTERNAL"},
    *({"backends": [{"balancingMode": "CONNECTION", "maxConnections": n}]} for n in (None, 5)),
)
case(
    "container_rules.retired_version",
    CLUSTER,
    *(at("cluster.initialClusterVersion", one) for one in ("1.17", "1.30")),
)
case(
    "container_rules.channel_without_upgrades",
    POOL,
    at("nodePool.management.autoUpgrade", False),
    {},
    (*CLUSTER[:2], merged(CLUSTER[2], at("cluster.releaseChannel.channel", "STABLE"))),
)
case(
    "run.revision_name",
    ("POST", "run/apis/serving.knative.dev/v1/namespaces/p/services", at("metadata.name", "web")),
    *(at("spec.template.metadata.name", one) for one in ("green", "web-green")),
)
POLICY = "POST", f"cloudresourcemanager/v1/{PROJECT}:setIamPolicy", {}
case(
    "derived_rules.role",
    POLICY,
    *(
        at("policy.bindings", [{"role": one, "members": ["allUsers"]}])
        for one in ("roles/mine", "roles/viewer")
    ),
)
case(
    "derived_rules.member",
    POLICY,
    *(
        at("policy.bindings", [{"role": "roles/viewer", "members": [one]}])
        for one in ("a@example.com", "user:a@example.com")
    ),
)

ALLOYDB, FILESTORE = f"alloydb/v1/{LOCATION}/clusters", f"file/v1/{LOCATION}/instances"
LOG_BUCKETS, KAFKA = f"logging/v2/{LOCATION}/buckets", f"managedkafka/v1/{LOCATION}/clusters/c/topics"
case(
    "derived_rules.one_way",
    ("PATCH", f"{KAFKA}/t", {}),
    *({"partitionCount": count} for count in (2, 4)),
    ("POST", f"{KAFKA}?topicId=t", {"partitionCount": 3}),
)
case(
    "derived_rules.children",
    ("DELETE", f"{FILESTORE}/i", None),
    "",
    "?force=true",
    ("POST", f"{FILESTORE}?instanceId=i", {}),
    ("POST", f"{FILESTORE}/i/snapshots?snapshotId=s", {}),
)
case(
    "alloydb.back_to_trial",
    ("PATCH", f"{ALLOYDB}/c", {}),
    {"subscriptionType": "TRIAL"},
    {},
    ("POST", f"{ALLOYDB}?clusterId=c", {"subscriptionType": "STANDARD"}),
)
made(
    "alloydb.zone_of_regional",
    f"{ALLOYDB}/c/instances?instanceId=i",
    {"gceZone": "us-east1-b"},
    *({"availabilityType": one} for one in ("REGIONAL", "ZONAL")),
)
case(
    "logging.locked_retention",
    ("PATCH", f"{LOG_BUCKETS}/b", {}),
    {"retentionDays": 60},
    {"description": "audit"},
    ("POST", f"{LOG_BUCKETS}?bucketId=b", {"locked": True}),
)
case(
    "file.other_directory",
    ("PATCH", f"{FILESTORE}/i", {}),
    at("directoryServices.ldap.domain", "example.org"),
    {"directoryServices": {}},
    ("POST", f"{FILESTORE}?instanceId=i", at("directoryServices.ldap.domain", "example.com")),
)
PODS = "cluster.ipAllocationPolicy.clusterIpv4CidrBlock"
case(
    "container_rules.overlapping_clusters",
    ("POST", CLUSTERS, merged({"cluster": {"name": "d"}}, at(PODS, "10.0.0.0/16"))),
    {},
    at("cluster.network", "another"),
    ("POST", CLUSTERS, merged(CLUSTER[2], at(PODS, "10.0.0.0/14"))),
)
case(
    "container_rules.other_fleet",
    ("PUT", f"{CLUSTERS}/c", {}),
    *(at("update.desiredFleet.project", one) for one in ("second", "")),
    ("POST", CLUSTERS, merged(CLUSTER[2], at("cluster.fleet.project", "first"))),
)
made(
    "compute_rules.legacy_path_selection",
    f"{GLOBAL}/networks",
    at("routingConfig.bgpAlwaysCompareMed", True),
    *(at("routingConfig.bgpBestPathSelectionMode", one) for one in ("LEGACY", "STANDARD")),
)
made(
    "compute_rules.advertising_by_default",
    f"{REGION}/routers",
    at("bgp.advertisedGroups", ["ALL_SUBNETS"]),
    *(at("bgp.advertiseMode", one) for one in ("DEFAULT", "CUSTOM")),
)
made(
    "compute_balancing_rules.tls_profile",
    f"{GLOBAL}/sslPolicies",
    {"minTlsVersion": "TLS_1_3"},
    *({"profile": one} for one in ("MODERN", "RESTRICTED")),
)
made(
    "compute_balancing_rules.source_regions",
    f"{GLOBAL}/healthChecks",
    {"sourceRegions": ["us-east1", "us-west1", "asia-east1"]},
    *({"checkIntervalSec": one} for one in (5, 30)),
)


def refusal(client, *requests):
    """Of the last request. The others must pass."""
    for request in requests[:-1]:
        client.call(*request)
    before, reply = client.cloud.snapshot(), client.send(*requests[-1])
    found = client.last_request().refusal
    assert (reply.status >= 400) == bool(found), reply.body
    if found:
        assert json.loads(client.cloud.snapshot())["objects"] == json.loads(before)["objects"]
        assert json.loads(reply.body)["error"]["message"] == found.message
    return found


@pytest.mark.parametrize("rule", [rule.id for _, rule in rules_doc.rules()])
def test_a_rule_refuses_its_case_and_nothing_is_stored(rule):
    bad, good = CASES[rule]
    assert refusal(Client(), *bad).rule == rule
    assert refusal(Client(), *good) is None
    assert refusal(Client(ApiSeed(waived=(rule,))), *bad) is None


def test_each_field_that_is_named_as_a_source_is_documented():
    sources = " ".join(rule.source for _, rule in rules_doc.rules())
    named = set(re.findall(r"`([a-z]+)\.([A-Z]\w+)\.(\w+)`", sources))
    assert len(named) > 20
    for service in {service for service, _, _ in named}:
        version = {"compute": "v1", "container": "v1", "sqladmin": "v1", "redis": "v1", "pubsub": "v1"}.get(
            service
        )
        schemas = json.loads(documents()[service][version or max(documents()[service])].read_bytes())[
            "schemas"
        ]
        assert all(field in schemas[schema]["properties"] for own, schema, field in named if own == service)


def test_the_list_in_the_docs_is_current():
    text = rules_doc.PAGE.read_text("utf-8")
    assert "Autopilot cluster without" in text
    assert text == rules_doc.renewed(text), "run `python -m automation.rules_doc`"


def test_a_refusal_names_the_fields_that_its_rule_read():
    found = refusal(Client(), *CASES["container_rules.autopilot_addons"][0])
    assert found.fields == ("addonsConfig.gcePersistentDiskCsiDriverConfig", "autopilot.enabled")
    assert not found.involves_others
    assert refusal(Client(), *CASES["compute_rules.overlapping_ranges"][0]).involves_others


def test_what_an_object_got_away_with_blocks_neither_an_edit_nor_its_replacement():
    [create] = CASES["derived_rules.labels"][0]
    lenient = Client(ApiSeed(waived=(EVERY_RULE,)))
    lenient.call(*create)
    client = Client(snapshot=lenient.cloud.snapshot())
    edit, delete = ("PATCH", f"{BUCKETS}/x", {"storageClass": "NEARLINE"}), ("DELETE", f"{BUCKETS}/x")
    assert refusal(client, edit, delete, create) is None
    assert refusal(client, (*create[:2], create[2] | {"name": "another"}))


def test_no_refusal_rests_on_an_object_that_was_made_up():
    client = Client(ApiSeed({f"compute/{PROJECT}/regions/us-east1/subnetworks/given": SUBNET}))
    assert refusal(client, ("POST", f"{REGION}/subnetworks", SUBNET)) is None
    client.post(f"{REGION}/subnetworks", {"name": "given"}, status=409)
    assert client.last_request().refusal is None
    assert refusal(client, ("POST", f"{REGION}/subnetworks", SUBNET)).rule == NAME_TAKEN


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        (f"{PROJECT}/topics/{PROJECT}/topics/t", ReplyKind.NO_SUCH_PATH),
        (f"{PROJECT}/subscriptions/s/topics/t", ReplyKind.NO_SUCH_PATH),
        (f"{PROJECT}/topics/t", ReplyKind.NOT_FOUND),
        (f"{PROJECT}/topics/t/newSettings", ReplyKind.UNKNOWN_ROUTE),
        (f"{PROJECT}/newThings/t", ReplyKind.UNKNOWN_ROUTE),
    ],
)
def test_a_path_is_only_missing_if_the_documents_know_all_its_words(client, path, answer):
    client.send("GET", f"pubsub/v1/{path}")
    assert client.last_request().answer is not ReplyKind.NO_SUCH_PATH
    client.cloud.knows_all_paths = True
    client.send("GET", f"pubsub/v1/{path}")
    assert client.last_request().answer is answer


def test_a_switch_that_only_goes_on_stays_on():
    create = "POST", f"{LOG_BUCKETS}?bucketId=b", {"analyticsEnabled": True}
    off = "PATCH", f"{LOG_BUCKETS}/b?updateMask=analyticsEnabled", {}
    assert refusal(Client(), create, off).rule == "derived_rules.one_way"


def test_only_the_children_that_the_document_names_keep_their_parent():
    volumes = f"netapp/v1/{LOCATION}/volumes"
    quota = "POST", f"{volumes}/v/quotaRules?quotaRuleId=q", {}
    create, delete = ("POST", f"{volumes}?volumeId=v", {}), ("DELETE", f"{volumes}/v")
    assert refusal(Client(), create, quota, delete) is None
