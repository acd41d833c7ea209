"""GKE on other clouds."""

from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service
from tfmatrix.cloud.services.container_pools import VERSIONS

service = Service()


@service.invents("\\w+ServerConfig")
def invent_server_config(_: Objects, name: str) -> Json:
    return {"validVersions": [{"version": version, "enabled": True} for version in VERSIONS]}
