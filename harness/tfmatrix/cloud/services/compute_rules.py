"""What Compute Engine refuses of networks, machines and deletes."""

import contextlib
import ipaddress
import re
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.places import REGION_NAME
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.compute_links import name_in
from tfmatrix.cloud.wire.fields import lookup, messages_at
from tfmatrix.cloud.wire.messages import Json

service = Service()

_PROXIES = "targetHttpProxies targetHttpsProxies targetSslProxies targetTcpProxies"
# By collection: those whose objects keep one of its objects from being deleted.
_USERS = {
    "backendBuckets": "urlMaps",
    "backendServices": f"urlMaps forwardingRules {_PROXIES}",
    "healthChecks": "backendServices instanceGroupManagers",
    "httpHealthChecks": "backendServices instanceGroupManagers targetPools",
    "instanceGroupManagers": "backendServices",
    "instanceGroups": "backendServices",
    "instanceTemplates": "instanceGroupManagers",
    "networkEndpointGroups": "backendServices",
    "networks": "subnetworks firewalls routers",
    "securityPolicies": "backendServices",
    "sslCertificates": _PROXIES,
    "subnetworks": "instances forwardingRules addresses",
    "urlMaps": _PROXIES,
    **dict.fromkeys(_PROXIES.split(), "forwardingRules"),
}
_MACHINES = "(instances|instanceTemplates)/{}"


@service.refuses(
    f"({'|'.join(_USERS)})/{{}}", "terraform-google-modules/terraform-google-vm#45", on_delete=True
)
def in_use(write: Write) -> Iterator[Problem]:
    """Deleting a network, a template or a part of a load balancer that another object uses"""
    collection = write.name.split("/")[-2]
    kind = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", names.singular(collection))
    linked_as = write.name.replace("/instanceGroupManagers/", "/instanceGroups/")
    for users in _USERS[collection].split():
        for scope in ("global", "regions/-", "zones/-"):
            for name, user in write.others(f"projects/-/{scope}/{users}"):
                if linked_as in _links(user, name):
                    message = f"The {kind} resource '{write.name}' is already being used by '{name}'"
                    yield Problem("", message, "resourceInUseByAnotherResource")


def _links(value: Any, owner: str) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _links(item, owner)
    elif isinstance(value, str) and "/" in value:
        yield name_in(value, owner)


@service.refuses("(regions|zones)/{}/{}/{}", "the lists of the methods `regions.list` and `zones.list`")
def unknown_place(write: Write) -> Iterator[Problem]:
    """A zone in the place of a region, or a region in the place of a zone"""
    zone, region = names.part(write.name, "zones"), names.part(write.name, "regions")
    if re.fullmatch(REGION_NAME, zone):
        yield Problem("zone", f"Invalid value for field 'zone': '{zone}'. Unknown zone.")
    if re.fullmatch(f"{REGION_NAME}-[a-z]", region):
        yield Problem("region", f"Invalid value for field 'region': '{region}'. Unknown region.")


def address_range(cidr: Any) -> ipaddress.IPv4Network | None:
    with contextlib.suppress(ValueError):
        return ipaddress.IPv4Network(str(cidr), strict=False)
    return None


def _ranges(subnetwork: Json) -> list[ipaddress.IPv4Network]:
    holders = [subnetwork, *messages_at(subnetwork, "secondaryIpRanges")]
    return [found for holder in holders if (found := address_range(holder.get("ipCidrRange")))]


@service.refuses("subnetworks/{}", "`compute.SubnetworkSecondaryRange.ipCidrRange`")
def overlapping_ranges(write: Write) -> Iterator[Problem]:
    """Address ranges that overlap in one network"""
    own = _ranges({field: write[field] for field in ("ipCidrRange", "secondaryIpRanges")})
    clashes = [(later, write.name) for first, later in combinations(own, 2) if first.overlaps(later)]
    networks = f"projects/{names.project_of(write.name)}/global/networks"
    network = name_in(write["network"] or "", networks)
    for name, other in write.others(f"{names.parent(write.name, 3)}/-/subnetworks"):
        if name_in(other.get("network", "?"), networks) == network:
            clashes += ((one, name) for one in own if any(map(one.overlaps, _ranges(other))))
    for cidr, name in clashes:
        where = f"subnetwork '{names.last(name)}' in region '{names.part(name, 'regions')}'"
        yield Problem("ipCidrRange", f"Invalid IPCidrRange: {cidr} conflicts with existing {where}.")


@service.refuses("firewalls/{}", "`compute.Firewall.direction`")
def egress_from_tags(write: Write) -> Iterator[Problem]:
    """An egress rule with source tags"""
    if write["direction"] == "EGRESS" and write["sourceTags"]:
        yield write.invalid("sourceTags", "Source tags cannot be specified for an EGRESS rule.")


@service.refuses("firewalls/{}", "`compute.Firewall.sourceRanges`")
def firewall_ranges(write: Write) -> Iterator[Problem]:
    """A firewall's range that is no address"""
    for field in ("sourceRanges", "destinationRanges"):
        for cidr in write[field] or ():
            if not re.fullmatch(r"(\d+(\.\d+){3}|[\da-fA-F.]*:[\da-fA-F:.]*)(/\d+)?", cidr):
                yield write.invalid(field, "Must be a CIDR address range.", cidr)


@service.refuses("addresses/{}", "`compute.Address.subnetwork`")
def address_in_subnetwork(write: Write) -> Iterator[Problem]:
    """An external address in a subnetwork"""
    if write["subnetwork"] and write["addressType"] == "EXTERNAL" and write["ipVersion"] != "IPV6":
        yield write.invalid("subnetwork", "An address with type EXTERNAL cannot have a subnetwork.")


@service.refuses("networks/{}", "the provider's acceptance test `bgpModeAndMedInteractions`")
def legacy_path_selection(write: Write) -> Iterator[Problem]:
    """Comparing MED in a network with the legacy selection of paths"""
    path = "routingConfig.bgpAlwaysCompareMed"
    is_asked = write.is_request and lookup(write.call.body, path)
    if is_asked and write["routingConfig.bgpBestPathSelectionMode"] == "LEGACY":
        why = "Field bgp_always_compare_med is not supported for LEGACY BGP Best Path Selection algorithm."
        yield write.invalid(path, why)


@service.refuses("routers/{}", "`compute.RouterBgp.advertisedIpRanges`")
def advertising_by_default(write: Write) -> Iterator[Problem]:
    """A new router that lists what it advertises, and is not in custom mode"""
    is_default = write.old is None and write["bgp.advertiseMode"] == "DEFAULT"
    if is_default and (write["bgp.advertisedGroups"] or write["bgp.advertisedIpRanges"]):
        yield write.invalid("bgp.advertiseMode", "Groups and ranges can only be advertised in CUSTOM mode.")


@service.refuses("routers/{}", "`compute.RouterNat.enableDynamicPortAllocation`")
def dynamic_ports(write: Write) -> Iterator[Problem]:
    """Dynamic port allocation with endpoint-independent mapping, or with limits that are no power of two"""
    for nat in (nat for nat in write.each("nats") if nat.get("enableDynamicPortAllocation")):
        if nat.get("enableEndpointIndependentMapping"):
            why = "It cannot be enabled together with dynamic port allocation."
            yield write.invalid("nats.enableEndpointIndependentMapping", why, True)
        for field in ("minPortsPerVm", "maxPortsPerVm"):
            if (ports := nat.get(field)) and (ports < 32 or ports.bit_count() > 1):
                why = "With dynamic port allocation, it must be a power of 2, and at least 32."
                yield write.invalid(f"nats.{field}", why, ports)


@service.refuses("routers/{}", "`compute.RouterNat.natIpAllocateOption`")
def automatic_nat_addresses(write: Write) -> Iterator[Problem]:
    """A NAT that gets its addresses automatically, and is given some"""
    for nat in write.each("nats"):
        if nat.get("natIpAllocateOption") == "AUTO_ONLY" and nat.get("natIps"):
            yield write.invalid("nats.natIps", "No NAT IP can be specified with AUTO_ONLY.")


@service.refuses("securityPolicies/{}", "the provider's acceptance test `SecurityPolicyRule_extendedUpdate`")
def equal_priorities(write: Write) -> Iterator[Problem]:
    """Two rules of a security policy with one priority"""
    priorities = [rule.get("priority", 0) for rule in write.each("rules")]
    for priority in sorted({one for one in priorities if priorities.count(one) > 1}):
        yield write.invalid("rules.priority", "Cannot have rules with the same priorities.", priority)


def _properties(write: Write) -> str:
    return "properties." if "/instanceTemplates/" in write.name else ""


@service.refuses(_MACHINES, "hashicorp/terraform#4834")
def preemptible(write: Write) -> Iterator[Problem]:
    """A preemptible machine that restarts or migrates"""
    path = f"{_properties(write)}scheduling"
    why = "Scheduling must have preemptible be false when"
    if write[f"{path}.preemptible"] and write[f"{path}.automaticRestart"]:
        yield write.invalid(f"{path}.preemptible", f"{why} AutomaticRestart is true.")
    if write[f"{path}.preemptible"] and write[f"{path}.onHostMaintenance"] == "MIGRATE":
        yield write.invalid(f"{path}.preemptible", f"{why} OnHostMaintenance isn't TERMINATE.")


@service.refuses("instances/{}", "the docs of `google_compute_instance.guest_accelerator`")
def migrating_accelerators(write: Write) -> Iterator[Problem]:
    """A machine with a GPU that migrates"""
    has_cards = any(card.get("acceleratorCount") for card in write.each("guestAccelerators"))
    if has_cards and write["scheduling.onHostMaintenance"] == "MIGRATE":
        message = "Instances with guest accelerators do not support live migration."
        yield Problem("scheduling.onHostMaintenance", message, "badRequest")


@service.refuses("instances/{}", "chainguard-dev/terraform-infra-common#935")
def terminating_e2(write: Write) -> Iterator[Problem]:
    """An E2 machine that stops for maintenance, and is not preemptible"""
    scheduling = write["scheduling"] or {}
    is_standard = not scheduling.get("preemptible") and scheduling.get("provisioningModel") in (
        None,
        "STANDARD",
    )
    is_e2 = names.last(write["machineType"] or "").startswith("e2-")
    if is_e2 and is_standard and scheduling.get("onHostMaintenance") == "TERMINATE":
        message = "e2 instances do not support onHostMaintenance=TERMINATE unless they are preemptible."
        yield Problem("scheduling.onHostMaintenance", message, "badRequest")


@service.refuses("instances/{}", "`compute.AttachedDisk.forceAttach`")
def forced_zonal_disk(write: Write) -> Iterator[Problem]:
    """An existing zonal disk that is attached by force"""
    sent = write.call.request.body.decode(errors="replace")
    for disk in write.each("disks"):
        source = name_in(disk.get("source", "?"), "")
        # Google lets it pass for a disk that is made with the machine.
        if disk.get("forceAttach") and "/zones/" in source and source in sent:
            yield write.invalid("disks.forceAttach", "Force attaching zonal disks is not supported", True)


@service.refuses("instances/{}", "`compute.NetworkInterface.subnetwork`")
def missing_subnetwork(write: Write) -> Iterator[Problem]:
    """A machine without a subnetwork, in a network of custom mode"""
    networks = f"projects/{names.project_of(write.name)}/global/networks"
    for sent in messages_at(write.call.body, "networkInterfaces") if write.old is None else ():
        network = write.other(name_in(sent.get("network") or "?", networks)) or {}
        is_custom = network.get("autoCreateSubnetworks") is False
        if is_custom and not sent.get("subnetwork") and not sent.get("networkAttachment"):
            why = "Network interface must specify a subnet if the network resource is in custom subnet mode."
            yield write.invalid("networkInterfaces.subnetwork", why)


@service.refuses("instances/{}", "`compute.Instance.deletionProtection`", on_delete=True)
def protected_machine(write: Write) -> Iterator[Problem]:
    """Deleting a machine that is protected"""
    if write.was("deletionProtection"):
        why = "Resource cannot be deleted if it's protected against deletion."
        yield write.invalid("deletionProtection", why, True)


@service.refuses("disks/{}", "the method `disks.resize`")
def shrinking_disk(write: Write) -> Iterator[Problem]:
    """A disk that shrinks"""
    if write.call.route.action == "resize" and int(write["sizeGb"] or 0) < int(write.was("sizeGb") or 0):
        yield write.invalid("sizeGb", "The new size must be larger than the existing size.")


@service.refuses("instanceGroupManagers/{}", "`compute.InstanceGroupManagerUpdatePolicy.maxSurge`")
def update_without_room(write: Write) -> Iterator[Problem]:
    """A group's update policy that lets no machine be added or taken away"""
    limits = [write[f"updatePolicy.{field}"] for field in ("maxSurge", "maxUnavailable")]
    if all(lookup(limit, "fixed") == 0 and not lookup(limit, "percent") for limit in limits):
        yield write.invalid("updatePolicy", "maxSurge and maxUnavailable cannot both be 0.")


@service.refuses(
    "instanceGroupManagers/{}", "the provider's acceptance test `addingResourcePoliciesToMig...`"
)
def workload_policy(write: Write) -> Iterator[Problem]:
    """Another workload policy for a group that has machines"""
    path = "resourcePolicies.workloadPolicy"
    old, new = names.last(write.was(path) or ""), names.last(write[path] or "")
    if write.was("targetSize") and write["targetSize"] and new and new != old:
        yield Problem(path, "Workload policy update is not allowed when the MIG has instances.")


@service.refuses("instanceGroupManagers/{}", "hashicorp/terraform-provider-google#5252")
def no_template(write: Write) -> Iterator[Problem]:
    """A group whose template is another kind of object"""
    for version in write.each("versions"):
        link = version.get("instanceTemplate", "")
        if re.search(r"/(instances|images|machineImages)/", link):
            why = f"Unexpected resource collection '{link.split('/')[-2]}'."
            yield write.invalid("versions.instanceTemplate", why, link)


@service.refuses("routers/{}", "google/osv.dev#5629, and forseti-security/terraform-google-forseti#198")
def overlapping_nats(write: Write) -> Iterator[Problem]:
    """Two public NATs of a router for the same addresses"""
    nats = [nat for nat in write.each("nats") if nat.get("type") == "PUBLIC"]
    for first, second in permutations(nats, 2):
        if first.get("endpointTypes", ["ENDPOINT_TYPE_VM"]) != second.get(
            "endpointTypes", ["ENDPOINT_TYPE_VM"]
        ):
            continue
        write.read_others = True  # each is a resource of its own
        option, taken = first.get("sourceSubnetworkIpRangesToNat"), _whole_subnetworks(first)
        if option == "ALL_SUBNETWORKS_ALL_IP_RANGES" and _whole_subnetworks(second):
            why = f"Can not create new Nats since a Nat with option {option} exists."
            yield write.invalid("nats.sourceSubnetworkIpRangesToNat", why, option)
        elif taken & _whole_subnetworks(second):
            why = "The subnetwork is already configured with ALL_IP_RANGES for another Nat."
            yield write.invalid("nats.subnetworks", why)


def _whole_subnetworks(nat: Json) -> set[str]:
    if nat.get("sourceSubnetworkIpRangesToNat") == "ALL_SUBNETWORKS_ALL_IP_RANGES":
        return {"all"}
    listed = messages_at(nat, "subnetworks")
    whole = (one for one in listed if "ALL_IP_RANGES" in one.get("sourceIpRangesToNat", ()))
    return {names.last(one.get("name", "")) for one in whole}
