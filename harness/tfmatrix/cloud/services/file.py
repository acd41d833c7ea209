"""Filestore."""

from tfmatrix.cloud import names
from tfmatrix.cloud.fields import fill
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service

service = Service()


@service.completes("instances/{}")
def complete_instance(_: Objects, name: str, instance: Json) -> None:
    for network in instance.get("networks", []):
        fill(network, {"ipAddresses": [names.ip_address(name)]})
