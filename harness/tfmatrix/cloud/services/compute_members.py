"""Parts of Compute Engine objects that have methods of their own: rules, peerings, endpoints and so on."""

from dataclasses import dataclass
from typing import Any

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.compute_links import link, name_in
from tfmatrix.cloud.wire.fields import lookup, masked, merged, without_nulls
from tfmatrix.cloud.wire.messages import ApiError, Json, NotFound

service = Service()


@dataclass(frozen=True, slots=True)
class MemberList:
    """A list inside an object, or beside it when a read of the object does not show it."""

    field: str
    key: str = ""  # tells members apart; without one, the whole member does
    hidden: bool = False

    def read(self, call: ApiCall) -> list[Any]:
        owner = call.objects.note(call.subject, self.field) if self.hidden else call.objects.get(call.subject)
        return list(owner.get(self.field, []))

    def add(self, call: ApiCall, new: list[Any]) -> Json:
        call.objects.get_or_invent(call.subject)
        # A second rule of one priority is for a security policy to refuse.
        identities = (
            []
            if call.route.id.endswith("ecurityPolicies.addRule")
            else [self._identity(member) for member in new]
        )
        return self._write(call, self._without(call, identities) + new)

    def remove(self, call: ApiCall, identities: list[Any]) -> Json:
        return self._write(call, self._without(call, identities))

    def find(self, call: ApiCall, identity: Any) -> Json | None:
        return next((member for member in self.read(call) if self._identity(member) == identity), None)

    def get(self, call: ApiCall, identity: Any) -> Json:
        if (member := self.find(call, identity)) is None:
            raise ApiError(404, f"'{call.subject}' has no {self.field} entry '{identity}'")
        return member

    def _identity(self, member: Any) -> Any:
        return str(member.get(self.key, 0)) if self.key else member

    def _without(self, call: ApiCall, identities: list[Any]) -> list[Any]:
        return [member for member in self.read(call) if self._identity(member) not in identities]

    def _write(self, call: ApiCall, members: list[Any]) -> Json:
        if self.hidden:
            call.objects.save_note(call.subject, self.field, {self.field: members})
            return call.answer(call.subject, call.objects.get(call.subject))
        return call.answer(call.subject, call.objects.change(call.subject, {self.field: members}))


def _serve_singly(noun: str, members: MemberList, parameter: str) -> None:
    """`addRule`, `getRule`, `patchRule`, `removeRule`: the body is one member, and the query names one."""

    @service.on(f"add{noun}|update{noun}")
    def add(call: ApiCall) -> Json:
        return members.add(call, [call.body])

    @service.on(f"get{noun}")
    def get(call: ApiCall) -> Json:
        member = call.answer(call.subject, members.get(call, call.query.get(parameter)))
        return {"resource": member} if "resource" in call.route.response else member

    @service.on(f"patch{noun}")
    def patch(call: ApiCall) -> Json:
        old = members.get(call, call.query.get(parameter) or call.body.get(members.key))
        mask = [path for path in call.query.get("updateMask", "").split(",") if path]
        return members.add(call, [masked(old | call.body, call.body, mask)])

    @service.on(f"(remove|delete){noun}")
    def remove(call: ApiCall) -> Json:
        return members.remove(call, [call.query.get(parameter)])


_serve_singly("Rule", MemberList("rules", "priority"), "priority")
_serve_singly("PacketMirroringRule", MemberList("packetMirroringRules", "priority"), "priority")
_serve_singly("Association", MemberList("associations", "name"), "name")
_serve_singly("RoutePolicy", MemberList("routePolicies", "name", hidden=True), "policy")
_serve_singly("NamedSet", MemberList("namedSets", "name", hidden=True), "namedSet")


def _serve_in_bulk(adders: str, removers: str, members: MemberList, inner: str = "") -> None:
    """The body lists members under the same field name, each maybe wrapped as `{inner: member}`."""

    def sent(call: ApiCall) -> list[Any]:
        listed = without_nulls(call.body.get(members.field) or [])
        return [member[inner] for member in listed] if inner else list(listed)

    service.on(adders)(lambda call: members.add(call, sent(call)))
    service.on(removers)(lambda call: members.remove(call, sent(call)))


_ENDPOINTS = MemberList("networkEndpoints", hidden=True)
_INSTANCES = MemberList("instances", hidden=True)
_CONFIGS = MemberList("perInstanceConfigs", "name", hidden=True)
_PEERINGS = MemberList("peerings", "name")

_serve_in_bulk("addResourcePolicies", "removeResourcePolicies", MemberList("resourcePolicies"))
_serve_in_bulk("attachNetworkEndpoints", "detachNetworkEndpoints", _ENDPOINTS)
_serve_in_bulk("instanceGroups.addInstances", "instanceGroups.removeInstances", _INSTANCES, "instance")
_serve_in_bulk("targetPools.addInstance", "targetPools.removeInstance", MemberList("instances"), "instance")
_serve_in_bulk("addHealthCheck", "removeHealthCheck", MemberList("healthChecks"), "healthCheck")


@service.on("listNetworkEndpoints")
def list_endpoints(call: ApiCall) -> Json:
    return call.answer_list([{"networkEndpoint": endpoint} for endpoint in _ENDPOINTS.read(call)])


@service.on("listInstances")
def list_instances(call: ApiCall) -> Json:
    collection = f"{names.parent(call.subject, 2)}/instances"
    urls = [link(name_in(instance, collection)) for instance in _INSTANCES.read(call)]
    return call.answer_list([{"instance": url, "status": "RUNNING"} for url in urls])


@service.on("createInstances|(update|patch)PerInstanceConfigs")
def add_instance_configs(call: ApiCall) -> Json:
    return _CONFIGS.add(call, call.body.get("instances") or call.body.get("perInstanceConfigs", []))


@service.on("deletePerInstanceConfigs|deleteInstances|applyUpdatesToInstances")
def remove_instance_configs(call: ApiCall) -> Json:
    return _CONFIGS.remove(call, call.body.get("names", []))


@service.on("listPerInstanceConfigs")
def list_instance_configs(call: ApiCall) -> Json:
    return call.answer_list(_CONFIGS.read(call))


@service.on("addPeering|updatePeering")
def add_peering(call: ApiCall) -> Json:
    call.objects.get_or_invent(call.subject)
    sent = call.body.get("networkPeering") or {"name": call.body["name"], "network": call.body["peerNetwork"]}
    peering = merged(_PEERINGS.find(call, sent["name"]) or {"state": "ACTIVE"}, sent)
    return _PEERINGS.add(call, [peering])


@service.on("removePeering")
def remove_peering(call: ApiCall) -> Json:
    return _PEERINGS.remove(call, [call.body["name"]])


@service.on("(add|delete)SignedUrlKey")
def change_signing_keys(call: ApiCall) -> Json:
    key = call.body.get("keyName") or call.query.get("keyName")
    keys = lookup(call.objects.get_or_invent(call.subject), "cdnPolicy.signedUrlKeyNames") or []
    keys = [other for other in keys if other != key] + ([key] if call.body else [])
    return call.answer(
        call.subject, call.objects.change(call.subject, {"cdnPolicy": {"signedUrlKeyNames": keys}})
    )


@service.on("(enable|disable)XpnHost")
def change_shared_vpc_host(call: ApiCall) -> Json:
    status = "HOST" if call.route.action.startswith("enable") else None
    return call.answer(call.subject, call.objects.change(call.subject, {"xpnProjectStatus": status}))


@service.on("(enable|disable)XpnResource")
def change_shared_vpc_service(call: ApiCall) -> Json:
    host = {"host": call.subject} if call.route.action.startswith("enable") else {}
    call.objects.save_note(f"projects/{call.body['xpnResource']['id']}", "sharedVpc", host)
    return call.answer(call.subject, call.objects.get(call.subject))


@service.on("getXpnHost")
def get_shared_vpc_host(call: ApiCall) -> Json:
    if "host" not in (note := call.objects.note(call.subject, "sharedVpc")):
        raise NotFound(call.name)
    return call.answer(note["host"], call.objects.get(note["host"]))
