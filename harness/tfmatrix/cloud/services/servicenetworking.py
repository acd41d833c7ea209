"""Service Networking: private connections, which are told apart by their network."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.messages import Json

service = Service()

_PEERING = "servicenetworking-googleapis-com"


def _name(call: ApiCall, network: str) -> str:
    return f"services/{names.part(call.name, 'services')}/connections/{names.number(_network(call, network))}"


def _network(call: ApiCall, network: str) -> str:
    return call.objects.store.by_project_id(network)


@service.on("connections.(create|patch)")
def connect(call: ApiCall) -> Json:
    name, network = _name(call, call.body["network"]), _network(call, call.body["network"])
    compute = call.objects.of("compute")
    others = [p for p in compute.get_or_invent(network).get("peerings", []) if p["name"] != _PEERING]
    producer = "projects/service-producer/global/networks/servicenetworking"
    compute.change(
        network, {"peerings": [*others, {"name": _PEERING, "network": producer, "state": "ACTIVE"}]}
    )
    fields = call.body | {"peering": _PEERING, "service": names.parent(name, 2)}
    return call.save(name, fields)


@service.on("connections.list")
def list_connections(call: ApiCall) -> Json:
    name = _name(call, call.query["network"])
    return call.answer_list([call.objects.get(name)] if call.objects.exists(name) else [])


@service.on("connections.deleteConnection")
def disconnect(call: ApiCall) -> Json:
    name = _name(call, call.body["consumerNetwork"])
    call.objects.remove(name)
    return call.answer(name, {})


@service.on("services.(en|dis)ableVpcServiceControls")
def set_controls(call: ApiCall) -> Json:
    name = f"{call.name}/{call.body['consumerNetwork']}/vpcServiceControls"
    return call.save(name, {"enabled": call.route.action.startswith("enable")})


@service.refuses("connections/{}", "the provider's argument `update_on_creation_fail`")
def second_connection(write: Write) -> Iterator[Problem]:
    """A second connection of one network, with other ranges"""
    old, new = (
        set(ranges or ()) for ranges in (write.was("reservedPeeringRanges"), write["reservedPeeringRanges"])
    )
    if write.call.route.action == "create" and not old <= new:
        write.read_others = True  # the first may be on its way out
        message = "Cannot modify allocated ranges in CreateConnection. Please use UpdateConnection."
        yield Problem("reservedPeeringRanges", message)
