"""GKE Hub. A project has one fleet."""

from tfmatrix.cloud import standard
from tfmatrix.cloud.call import Call
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.service import Service

service = Service()


@service.on("fleets.create")
def create_fleet(call: Call) -> Json:
    return standard.create(call, "default")
