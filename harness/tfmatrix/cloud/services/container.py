"""Kubernetes Engine: clusters. Their node pools are objects of their own, shown inside them."""

import base64

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.places import is_zone, region_of, zones_of
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services import container_new, container_pools, container_rules
from tfmatrix.cloud.services.compute_links import name_in
from tfmatrix.cloud.services.container_pools import DEFAULT_VERSION, VERSIONS, self_link
from tfmatrix.cloud.wire.fields import fill, lookup, lower_first, merged
from tfmatrix.cloud.wire.messages import Json, Unserved

service = Service(rename=lambda _, name: name.replace("/zones/", "/locations/", 1))
service.include(container_pools.service, container_new.service, container_rules.service)

_IP_ENDPOINTS = "controlPlaneEndpointsConfig.ipEndpointsConfig"
# Settings that have an older and a newer place. The server shows both, whichever was written.
_TWINS = {
    "masterAuthorizedNetworksConfig": f"{_IP_ENDPOINTS}.authorizedNetworksConfig",
    "privateClusterConfig.enablePrivateNodes": "networkConfig.defaultEnablePrivateNodes",
    "privateClusterConfig.masterGlobalAccessConfig.enabled": f"{_IP_ENDPOINTS}.globalAccess",
    "privateClusterConfig.privateEndpointSubnetwork": f"{_IP_ENDPOINTS}.privateEndpointSubnetwork",
}
# Where a ClusterUpdate's `desiredX` goes, if not to the field `x` of the cluster or of its network.
_DESTINATIONS = {
    "autopilotWorkloadPolicyConfig": "autopilot.workloadPolicyConfig",
    "clusterAutoscaling": "autoscaling",
    "containerdConfig": "nodePoolDefaults.nodeConfigDefaults.containerdConfig",
    "enablePrivateEndpoint": "privateClusterConfig.enablePrivateEndpoint",
    "gcfsConfig": "nodePoolDefaults.nodeConfigDefaults.gcfsConfig",
    "intraNodeVisibilityConfig": "networkConfig.enableIntraNodeVisibility",
    "k8sBetaApis": "enableK8sBetaApis",
    "l4ilbSubsettingConfig": "networkConfig.enableL4ilbSubsetting",
    "masterVersion": "currentMasterVersion",
    "nodeKubeletConfig": "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig",
    "nodePoolAutoConfigKubeletConfig": "nodePoolAutoConfig.nodeKubeletConfig",
    "nodePoolAutoConfigLinuxNodeConfig": "nodePoolAutoConfig.linuxNodeConfig",
    "nodePoolAutoConfigNetworkTags": "nodePoolAutoConfig.networkTags",
    "nodePoolAutoConfigResourceManagerTags": "nodePoolAutoConfig.resourceManagerTags",
    "nodePoolLoggingConfig": "nodePoolDefaults.nodeConfigDefaults.loggingConfig",
    "nodeVersion": "currentNodeVersion",
    "stackType": "ipAllocationPolicy.stackType",
}
_MERGED = ("privateClusterConfig", "controlPlaneEndpointsConfig", "monitoringConfig")


@service.invents("serverConfig")
def invent_server_config(_: Objects, name: str) -> Json:
    channel = {
        "defaultVersion": DEFAULT_VERSION,
        "upgradeTargetVersion": DEFAULT_VERSION,
        "validVersions": VERSIONS,
    }
    return {
        "defaultClusterVersion": DEFAULT_VERSION,
        "validMasterVersions": VERSIONS,
        "validNodeVersions": VERSIONS,
        "channels": [{"channel": name, **channel} for name in ("RAPID", "REGULAR", "STABLE", "EXTENDED")],
    }


@service.invents("clusters/{}")
def invent_cluster(_: Objects, name: str) -> Json:
    return {"nodePools": [{"name": "default-pool", "initialNodeCount": 1}]}


@service.completes("clusters/{}")
def complete_cluster(objects: Objects, name: str, cluster: Json) -> None:
    location, project = names.part(name, "locations"), f"projects/{names.project_of(name)}"
    network = name_in(cluster.get("network") or "default", f"{project}/global/networks")
    subnetworks = f"{project}/regions/{region_of(location)}/subnetworks"
    subnetwork = name_in(cluster.get("subnetwork") or names.last(network), subnetworks)
    version = container_pools.full_version(cluster.get("initialClusterVersion"))
    if pool := lookup(cluster, "workloadIdentityConfig.identityNamespace"):  # the beta API's older name
        cluster["workloadIdentityConfig"].setdefault("workloadPool", pool)
    cluster |= {"name": names.last(name), "selfLink": self_link(name), "location": location, "zone": location}
    defaults = {
        "status": "RUNNING",
        "endpoint": names.public_ip_address(name),
        "locations": zones_of(location)[:3],
        "currentMasterVersion": version,
        "currentNodeVersion": version,
        "masterAuth": {"clusterCaCertificate": base64.b64encode(b"no certificate").decode()},
        "networkConfig": {"network": network, "subnetwork": subnetwork},
        "legacyAbac": {},
        "servicesIpv4Cidr": "10.68.0.0/20",
    }
    fill(cluster, defaults)
    if is_zone(location) and location not in cluster["locations"]:
        cluster["locations"].append(location)
    if lookup(cluster, "masterAuth.clientCertificateConfig.issueClientCertificate"):
        fill(cluster["masterAuth"], {"clientCertificate": cluster["masterAuth"]["clusterCaCertificate"]})
    if lookup(cluster, "autopilot.enabled"):
        fill(cluster, {"shieldedNodes": {"enabled": True}})
    _show_twins(name, cluster)
    container_pools.show_metadata_mode(objects, name, cluster, "nodeConfig")
    for pool in cluster.pop("nodePools", []):
        fill(pool, {"locations": cluster["locations"], "version": version})
        objects.save(f"{name}/nodePools/{pool['name']}", pool)


def _show_twins(name: str, cluster: Json) -> None:
    for older, newer in _TWINS.items():
        for source, twin in ((older, newer), (newer, older)):
            if lookup(cluster, source) and lookup(cluster, twin) is None:
                _assign(cluster, twin, lookup(cluster, source))
    addresses = {"privateEndpoint": names.ip_address(name), "publicEndpoint": cluster["endpoint"]}
    is_public = not lookup(cluster, "privateClusterConfig.enablePrivateEndpoint")
    endpoints = {"enabled": True, "enablePublicEndpoint": is_public, **addresses}
    dns = {"endpoint": f"gke-{names.number(name)}.{names.part(name, 'locations')}.gke.goog"}
    fill(cluster, {"controlPlaneEndpointsConfig": {"ipEndpointsConfig": endpoints, "dnsEndpointConfig": dns}})
    if "privateClusterConfig" in cluster:
        is_private = not lookup(cluster, f"{_IP_ENDPOINTS}.enablePublicEndpoint")
        cluster["privateClusterConfig"] |= {"enablePrivateEndpoint": is_private, **addresses}


def _assign(fields: Json, path: str, value: object) -> None:
    *parents, leaf = path.split(".")
    for part in parents:
        fields = fields.setdefault(part, {})
    fields[leaf] = value


@service.on("clusters.create")
def create_cluster(call: ApiCall) -> Json:
    cluster = call.body["cluster"]
    if not cluster.get("nodePools"):
        pool = {"config": cluster.get("nodeConfig"), "initialNodeCount": cluster.get("initialNodeCount")}
        cluster["nodePools"] = [{"name": "default-pool", **pool}]
    return standard.create(call, cluster["name"], cluster)


@service.on("clusters.get")
def get_cluster(call: ApiCall) -> Json:
    cluster = call.objects.get(call.name)
    cluster.pop("nodeConfig", None)
    if pools := call.objects.all_in(f"{call.name}/nodePools"):
        pools.sort(key=lambda pool: container_pools.position(call.objects, call.name, pool["name"]))
        cluster |= {"nodePools": pools, "nodeConfig": pools[0]["config"]}
        cluster["instanceGroupUrls"] = [url for pool in pools for url in pool["instanceGroupUrls"]]
    return call.answer(call.name, cluster)


@service.on("clusters.delete")
def delete_cluster(call: ApiCall) -> Json:
    for pool in call.objects.names_in(f"{call.name}/nodePools"):
        container_pools.remove_groups(call.objects, pool)
    return standard.delete(call)


@service.on("clusters.update")
def update_cluster(call: ApiCall) -> Json:
    update = {lower_first(key.removeprefix("desired")): value for key, value in call.body["update"].items()}
    if pool := update.pop("nodePoolId", None):
        return container_pools.update_through_cluster(call, f"{call.name}/nodePools/{pool}", update)
    cluster, schema = call.objects.get(call.name), call.objects.schema(call.name)
    written: Json = {}
    for field, value in update.items():
        owner = next((key for key in ("networkConfig", "ipAllocationPolicy") if field in schema[key]), None)
        path = _DESTINATIONS.get(field) or (field if field in schema else owner and f"{owner}.{field}")
        if not path:
            raise Unserved(call.request, f"cannot change {field} by")
        if field in ("intraNodeVisibilityConfig", "l4ilbSubsettingConfig"):
            value = value.get("enabled", False)
        if field == "addonsConfig":  # an add-on that is sent empty is switched off
            value = cluster.get(field, {}) | value
        if field.endswith("Version"):
            value = container_pools.full_version(value)
        _assign(cluster, path, merged(cluster.get(path, {}), value) if path in _MERGED else value)
        _assign(written, path, value)
    _update_twins(cluster, written)
    return call.answer(call.name, call.objects.save(call.name, cluster))


def _update_twins(cluster: Json, written: Json) -> None:
    for older, newer in _TWINS.items():
        for source, twin in ((older, newer), (newer, older)):
            if (value := lookup(written, source)) is not None:
                _assign(cluster, source, value)
                _assign(cluster, twin, value)
    if (is_private := lookup(written, "privateClusterConfig.enablePrivateEndpoint")) is not None:
        _assign(cluster, f"{_IP_ENDPOINTS}.enablePublicEndpoint", not is_private)


@service.on("clusters.setLegacyAbac")
def set_legacy_abac(call: ApiCall) -> Json:
    patch = {"legacyAbac": {"enabled": call.body.get("enabled", False)}}
    return call.answer(call.name, call.objects.change(call.name, patch))
