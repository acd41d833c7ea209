"""Integration Connectors."""

from tfmatrix.cloud.fields import fill
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service

service = Service()


@service.completes("connections/{}")
def complete_connection(_: Objects, name: str, connection: Json) -> None:
    fill(connection, {"status": {"state": "ACTIVE"}})
