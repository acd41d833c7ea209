"""What Compute Engine shows of new objects: whole URLs, and what one object implies about another."""

import re
from typing import Any

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.places import REGIONS
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.services.compute_links import link, name_in
from tfmatrix.cloud.wire.fields import fill
from tfmatrix.cloud.wire.messages import Json

service = Service()

_PARTIAL_URL = re.compile(r"(projects/[^/]+/)?(global|(regions|zones)/[^/]+)/\w+/[^/]+")
_IS_REFERENCE = re.compile(r"\bUR[LI]s?\b|resource polic", re.IGNORECASE)
_KEPT_AS_WRITTEN = {"pscTargetService"}  # it may also name a Google API, so it is plain text to the server
# From cloud.google.com/compute/docs/gpus. Most of these machine types end in their number of cards.
_CARDS = {
    "a2-highgpu": "nvidia-tesla-a100",
    "a2-megagpu": "nvidia-tesla-a100",
    "a2-ultragpu": "nvidia-a100-80gb",
    "a3-edgegpu": "nvidia-h100-80gb",
    "a3-highgpu": "nvidia-h100-80gb",
    "a3-megagpu": "nvidia-h100-mega-80gb",
    "a3-ultragpu": "nvidia-h200-141gb",
    "a4-highgpu": "nvidia-b200",
    "g2-standard": "nvidia-l4",
}
_CARDS_BY_CPUS = {"24": 2, "48": 4, "96": 8}


@service.fills_in("(?!instanceTemplates/)[^/]+/{}")
def complete_urls(objects: Objects, name: str, fields: Json) -> None:
    """A template is left out: it keeps its references as they were written."""

    def complete(value: Any, schema: JsonSchema, is_reference: bool) -> Any:
        if isinstance(value, dict):
            return {
                field: complete(item, schema[field], bool(_IS_REFERENCE.search(schema[field].description)))
                for field, item in value.items()
                if field not in _KEPT_AS_WRITTEN
            }
        if isinstance(value, list):
            return [complete(item, schema.items, is_reference) for item in value]
        is_partial = is_reference and isinstance(value, str) and _PARTIAL_URL.fullmatch(value)
        return link(name_in(value, name)) if is_partial else value

    fields |= complete(fields, objects.schema(name), False)


@service.fills_in("forwardingRules/{}")
def resolve_address(objects: Objects, name: str, rule: Json) -> None:
    """A rule may be given an address resource, and shows the address that it holds."""
    reference = rule.get("IPAddress", "")
    if "/addresses/" in reference:
        address = objects.find(name_in(reference, name)) or {}
        rule["IPAddress"] = address.get("address") or names.ip_address(reference)


@service.fills_in("zones/{}/instances/{}")
def show_own_cards(_: Objects, name: str, instance: Json) -> None:
    family, _dash, size = names.last(instance.get("machineType", "")).rpartition("-")
    if family in _CARDS:
        count = int(size[:-1]) if re.fullmatch(r"\d+g", size) else _CARDS_BY_CPUS.get(size, 1)
        card = link(f"{names.parent(name, 2)}/acceleratorTypes/{_CARDS[family]}")
        fill(instance, {"guestAccelerators": [{"acceleratorType": card, "acceleratorCount": count}]})


@service.fills_in("zones/{}/instances/{}")
def show_disk_sizes(objects: Objects, name: str, instance: Json) -> None:
    for attached in instance.get("disks", []):
        if "source" in attached and objects.exists(disk := name_in(attached["source"], name)):
            fill(attached, {"diskSizeGb": objects.get(disk).get("sizeGb")})


@service.fills_in("disks/{}")
def show_users(objects: Objects, name: str, disk: Json) -> None:
    users = [
        link(instance)
        for instance in objects.names_in(f"{names.parent(name, 4)}/zones/-/instances")
        if any(attached.get("source") == link(name) for attached in objects.get(instance).get("disks", []))
    ]
    if users:
        disk["users"] = users


@service.fills_in("global/networks/{}")
def show_subnetworks(objects: Objects, name: str, network: Json) -> None:
    regions = f"{names.parent(name, 3)}/regions"
    own = objects.names_in(f"{regions}/-/subnetworks")
    own = [
        other for other in own if name_in(objects.get(other).get("network", ""), names.parent(name)) == name
    ]
    if network.get("autoCreateSubnetworks"):
        own += [f"{regions}/{region}/subnetworks/{names.last(name)}" for region in REGIONS]
    if own:
        network["subnetworks"] = sorted(set(map(link, own)))


@service.on("subnetworks.get")
def get_subnetwork(call: ApiCall) -> Json:
    """A network in auto mode has a subnetwork of its own name in each region."""
    objects, network = call.objects, f"{names.parent(call.name, 4)}/global/networks/{names.last(call.name)}"
    is_missing = objects.store.facts and objects.exists(network) and not objects.exists(call.name)
    if is_missing and objects.get(network).get("autoCreateSubnetworks"):
        objects.invent(call.name, {"network": link(network), "secondaryIpRanges": []})
    return standard.get(call)
