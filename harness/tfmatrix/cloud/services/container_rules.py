"""What Kubernetes Engine refuses."""

import re
from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.places import REGION_NAME
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.compute_rules import address_range
from tfmatrix.cloud.wire.fields import lookup
from tfmatrix.cloud.wire.messages import Json

service = Service()

_POOLS = "nodePools/{}"
_FLEET = "fleet.project"
_OWN_RANGES = ("ipAllocationPolicy.clusterIpv4CidrBlock", "privateClusterConfig.masterIpv4CidrBlock")


def _bad(field: str, message: str) -> Problem:
    return Problem(field, message, "badRequest")


def _cluster(write: Write) -> Json | None:
    return write.other(names.parent(write.name, 2))


@service.refuses("clusters/{}", "GoogleCloudPlatform/cloud-foundation-fabric#705")
def autopilot_addons(write: Write) -> Iterator[Problem]:
    """An Autopilot cluster without the persistent disk driver"""
    driver = write[path := "addonsConfig.gcePersistentDiskCsiDriverConfig"]
    if write["autopilot.enabled"] and driver is not None and not driver.get("enabled"):
        addons = '{"gce-persistent-disk-csi-driver"}'
        yield _bad(path, f"Addons {addons} are required to be enabled for Autopilot clusters.")


@service.refuses("clusters/{}", "`container.IPAllocationPolicy.clusterSecondaryRangeName`")
def unknown_secondary_range(write: Write) -> Iterator[Problem]:
    """A cluster that names a secondary range which its subnetwork lacks"""
    name = lookup(write.new, "networkConfig.subnetwork")
    subnetwork = write.other(name, "compute") if write.old is None and write["subnetwork"] else None
    for field in ("clusterSecondaryRangeName", "servicesSecondaryRangeName") if subnetwork else ():
        known = [one.get("rangeName") for one in lookup(subnetwork, "secondaryIpRanges") or ()]
        if (wanted := write[f"ipAllocationPolicy.{field}"]) and wanted not in known:
            message = f'Secondary range "{wanted}" does not exist in subnetwork "{names.last(name)}".'
            yield _bad(f"ipAllocationPolicy.{field}", message)


@service.refuses(
    "clusters/{}",
    "`container.PrivateClusterConfig.masterIpv4CidrBlock`, and the provider's acceptance test "
    "`errorCleanDanglingCluster`",
)
def overlapping_clusters(write: Write) -> Iterator[Problem]:
    """A new cluster whose range for pods or for its control plane overlaps another's in the network"""
    for path in _OWN_RANGES if write.old is None else ():
        if write["ipAllocationPolicy.clusterSecondaryRangeName"] and path.startswith("ipAllocationPolicy"):
            continue  # clusters may share a range that the subnetwork has
        own = address_range(write[path])
        for name, other in write.others(f"{names.parent(write.name, 3)}/-/clusters") if own else ():
            taken = address_range(lookup(other, path))
            is_near = lookup(other, "networkConfig.network") == write["networkConfig.network"]
            if is_near and own and taken and own.overlaps(taken):
                yield _bad(path, f"The range {own} overlaps with that of cluster {names.last(name)}.")


@service.refuses("clusters/{}", "`container.Fleet.project`")
def other_fleet(write: Write) -> Iterator[Problem]:
    """Another fleet for a cluster that is registered"""
    old, new = (write.objects.store.project_id(one) for one in (write.was(_FLEET), write[_FLEET]))
    # A number may be the same project under its other name.
    if old and new and old != new and old.isdigit() == new.isdigit():
        yield _bad(_FLEET, "changing existing fleet host project is not supported")


@service.refuses(_POOLS, "the docs of `google_container_cluster.node_config.workload_metadata_config`")
def metadata_without_identity(write: Write) -> Iterator[Problem]:
    """The GKE metadata server in a cluster without Workload Identity"""
    cluster = (
        _cluster(write) if write[path := "config.workloadMetadataConfig.mode"] == "GKE_METADATA" else None
    )
    if cluster and not any(cluster.get(field) for field in ("workloadIdentityConfig", "autopilot")):
        message = "Workload Identity must be enabled on the cluster before GKE_METADATA can be enabled."
        yield _bad(path, message)


@service.refuses(_POOLS, "`container.NodePoolAutoscaling.totalMaxNodeCount`")
def autoscaling_limits(write: Write) -> Iterator[Problem]:
    """A pool's limits for each zone together with total ones, or a minimum above the maximum"""
    limits = write["autoscaling"] or {}
    least, most = (limits.get(field, 0) for field in ("minNodeCount", "maxNodeCount"))
    total_least, total_most = (limits.get(field, 0) for field in ("totalMinNodeCount", "totalMaxNodeCount"))
    if most and total_most:
        yield _bad("autoscaling", "The total node counts and those for each zone are mutually exclusive.")
    if 0 < most < least or 0 < total_most < total_least:
        yield _bad("autoscaling", "The maximum node count must not be less than the minimum.")


@service.refuses("clusters/{}", "the provider's acceptance test `errorNoClusterCreated`")
def unknown_location(write: Write) -> Iterator[Problem]:
    """A location that is spelled like neither a region nor a zone"""
    if not re.fullmatch(rf"{REGION_NAME}(-\w+)?", location := names.part(write.name, "locations")):
        yield _bad("location", f'Location "{location}" does not exist.')


@service.refuses(_POOLS, "jetstack/terraform-google-gke-cluster#28, and cloudogu/gitops-playground#28")
def retired_version(write: Write) -> Iterator[Problem]:
    """A new cluster or pool of Kubernetes 1.17 or older"""
    if write.old is None and re.match(r"1\.(1[0-7]|\d)\.", write["version"]):
        yield _bad("version", f'Version "{write["version"]}" is unsupported.')


@service.refuses(
    _POOLS, "kaiwaehner/hivemq-mqtt-tensorflow-kafka-realtime-iot-machine-learning-training-inference#47"
)
def channel_without_upgrades(write: Write) -> Iterator[Problem]:
    """A pool that does not upgrade itself, in a cluster with a release channel"""
    channel = None if write["management.autoUpgrade"] else lookup(_cluster(write), "releaseChannel.channel")
    if channel in ("RAPID", "REGULAR", "STABLE"):
        yield _bad(
            "management.autoUpgrade", f"Auto_upgrade cannot be false when release_channel {channel} is set."
        )
