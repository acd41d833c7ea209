"""Cloud Build. A trigger goes by its short name."""

from tfmatrix.cloud import names
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service

service = Service()


@service.completes("triggers/{}")
def complete_trigger(_: Objects, name: str, trigger: Json) -> None:
    trigger |= {"name": names.last(name), "id": names.last(name), "resourceName": name}
