"""Apigee, which names objects by their last segment, and an organization after its project."""

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.messages import Json

service = Service()


@service.completes("^organizations/{}(/{}/{})*")
def use_short_name(_: Objects, name: str, fields: Json) -> None:
    fields["name"] = names.last(name)


@service.on("organizations.create")
def create_organization(call: ApiCall) -> Json:
    project = names.last(call.query["parent"])
    return standard.create(call, project, call.body | {"projectId": project})


@service.on("developers.create")
def create_developer(call: ApiCall) -> Json:
    return standard.create(call, call.body["email"])


@service.on("organizations.setAddons")
def set_addons(call: ApiCall) -> Json:
    return call.change({"addonsConfig": call.body.get("addonsConfig")})


@service.on("natAddresses.activate")
def activate_address(call: ApiCall) -> Json:
    return call.change({"state": "ACTIVE"})


@service.completes("natAddresses/{}")
def complete_address(objects: Objects, name: str, address: Json) -> None:
    if not objects.exists(name):
        address["state"] = "RESERVED"
