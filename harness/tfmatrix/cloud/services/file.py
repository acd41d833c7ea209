"""Filestore."""

import re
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
    for network in instance.get("networks", []):
        fill(network, {"ipAddresses": [names.ip_address(name)]})


@service.fills_in("instances/{}")
def show_networks(_: Objects, name: str, instance: Json) -> None:
    """A request may name an allocated range. The instance shows the block that it took from it."""
    size = 29 if re.match("BASIC|STANDARD|PREMIUM", instance.get("tier", "")) else 26
    for network in instance.get("networks", []):
        if "/" not in network.get("reservedIpRange", ""):
            network["reservedIpRange"] = names.ip_range(name, size)
        if network.get("network", "").startswith(f"projects/{names.project_of(name)}/"):
            network["network"] = names.last(network["network"])


@service.refuses("instances/{}", "the provider's acceptance test `directoryServices`")
def other_directory(write: Write) -> Iterator[Problem]:
    """Another LDAP domain for an instance that has one"""
    old, new = write.was(path := "directoryServices.ldap.domain"), write[path]
    if old and new and old != new:
        yield Problem(path, "cannot update existing directory services configuration")
