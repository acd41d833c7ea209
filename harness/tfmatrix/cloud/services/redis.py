"""Memorystore for Redis."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill
from tfmatrix.cloud.wire.messages import Json

service = Service()


@service.completes("instances/{}")
def complete_instance(_: Objects, name: str, instance: Json) -> None:
    fill(instance, {"port": 6379})


@service.fills_in("instances/{}")
def take_range(_: Objects, name: str, instance: Json) -> None:
    """A request may name an allocated range. The instance shows the block that it took from it."""
    if "/" not in instance.get("reservedIpRange", ""):
        size = 28 if instance.get("readReplicasMode") == "READ_REPLICAS_ENABLED" else 29
        instance["reservedIpRange"] = names.ip_range(name, size)
    if "/" not in instance.get("secondaryIpRange", "/"):
        instance["secondaryIpRange"] = names.ip_range(f"{name}/secondary", 28)


@service.fills_in("instances/{}")
def show_defaults(_: Objects, name: str, instance: Json) -> None:
    fill(instance, {"connectMode": "DIRECT_PEERING"})
    if instance.get("tier") == "STANDARD_HA":
        has_readers = instance.get("readReplicasMode") == "READ_REPLICAS_ENABLED"
        instance["replicaCount"] = instance.get("replicaCount") or (2 if has_readers else 1)
    if "/" not in (network := instance.get("authorizedNetwork", "/")):
        instance["authorizedNetwork"] = f"projects/{names.project_of(name)}/global/networks/{network}"


@service.invents("authString")
def invent_auth_string(_: Objects, name: str) -> Json:
    return {"authString": names.uid(name)}


@service.completes("clusters/{}")
def complete_cluster(_: Objects, name: str, cluster: Json) -> None:
    attachments = f"projects/service-producer/regions/{names.part(name, 'locations')}/serviceAttachments"
    kinds = ("CONNECTION_TYPE_DISCOVERY", "CONNECTION_TYPE_PRIMARY")
    cluster["pscServiceAttachments"] = [
        {"serviceAttachment": f"{attachments}/redis-{names.number(name + kind)}", "connectionType": kind}
        for kind in kinds
    ]
    fill(cluster, {"discoveryEndpoints": [{"address": names.ip_address(name), "port": 6379}]})


@service.refuses("instances/{}", "`redis.Instance.alternativeLocationId`")
def same_zone_twice(write: Write) -> Iterator[Problem]:
    """A second zone that is the first"""
    if write["alternativeLocationId"] and write["alternativeLocationId"] == write["locationId"]:
        yield Problem("alternativeLocationId", "The alternative location must differ from the location.")


@service.refuses("instances/{}", "`redis.Instance.replicaCount`")
def replicas(write: Write) -> Iterator[Problem]:
    """More than one replica without read replicas"""
    if (write["replicaCount"] or 0) > 1 and write["readReplicasMode"] != "READ_REPLICAS_ENABLED":
        yield Problem("replicaCount", "More than one replica needs read replicas to be enabled.")
