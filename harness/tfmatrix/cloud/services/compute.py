"""Compute Engine: links, projects and networking. The `compute_*` modules hold the rest."""

import ipaddress
import re

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services import (
    compute_balancing_rules,
    compute_catalog,
    compute_defaults,
    compute_instances,
    compute_members,
    compute_new,
    compute_rules,
)
from tfmatrix.cloud.services.compute_links import link
from tfmatrix.cloud.wire.fields import fill, fill_each, lookup
from tfmatrix.cloud.wire.messages import Json


def _by_name(objects: Objects, name: str) -> str:
    """An object is also named by its numeric id, and a few old methods leave `global` out."""
    name = re.sub(r"^(projects/[^/]+)/(targetHttps?Proxies/)", r"\1/global/\2", name)
    if not names.last(name).isdigit():
        return name
    siblings = objects.names_in(names.parent(name))
    return next((other for other in siblings if objects.get(other)["id"] == names.last(name)), name)


service = Service(
    always_there="projects/[^/]+/(global/networks|regions/[^/]+/subnetworks)/default",
    rename=_by_name,
    named_by_body=True,
)
service.include(
    compute_catalog.service,
    compute_defaults.service,
    compute_instances.service,
    compute_members.service,
    compute_new.service,
    compute_rules.service,
    compute_balancing_rules.service,
)

_LAST_PRIORITY = 2**31 - 1


@service.completes(".+")
def complete_any(objects: Objects, name: str, fields: Json) -> None:
    schema = objects.schema(name)
    fill(fields, {"id": names.number(name, 18)})
    if "selfLinkWithId" in schema:
        fields["selfLinkWithId"] = link(f"{names.parent(name)}/{fields['id']}")
    for scope in ("zone", "region"):
        if scope in schema and names.part(names.parent(name), f"{scope}s"):
            fields[scope] = link("/".join(name.split("/")[:4]))


@service.invents("^projects/{}")
def invent_project(objects: Objects, name: str) -> Json:
    return {"defaultServiceAccount": names.default_account(objects.project_number(name))}


@service.completes("^projects/{}")
def complete_project(_: Objects, name: str, project: Json) -> None:
    fill(project, {"commonInstanceMetadata": {"fingerprint": names.tag(name)}})


@service.on("projects.setDefaultNetworkTier")
def set_network_tier(call: ApiCall) -> Json:
    patch = {"defaultNetworkTier": call.body.get("networkTier")}
    return call.answer(call.subject, call.objects.change(call.subject, patch))


@service.on("aggregatedList")
def list_everywhere(call: ApiCall) -> Json:
    project, kind = names.parent(call.name, 2), names.last(call.name)
    scopes = call.route.response["items"]["any"]
    field = next(name for name in scopes.field_names if scopes[name].type == "array")
    items: dict[str, Json] = {}
    for scope in ("global", "regions/-", "zones/-"):
        for name in call.objects.names_in(f"{project}/{scope}/{kind}"):
            where = names.parent(name, 2).removeprefix(f"{project}/")
            items.setdefault(where, {field: []})[field].append(call.objects.get(name))
    return {"items": items}


@service.invents("global/networks/{}")
def invent_network(_: Objects, name: str) -> Json:
    return {
        "autoCreateSubnetworks": names.last(name) == "default",
        "routingConfig": {"routingMode": "REGIONAL"},
    }


@service.invents("subnetworks/{}")
def invent_subnetwork(_: Objects, name: str) -> Json:
    ranges = {"pods": "10.64.0.0/14", "services": "10.68.0.0/20"}
    return {
        "network": _default_network(name),
        "ipCidrRange": "10.128.0.0/20",
        "secondaryIpRanges": [{"rangeName": key, "ipCidrRange": cidr} for key, cidr in ranges.items()],
    }


@service.invents("(routers|vpnGateways|targetVpnGateways|firewalls|instanceGroups|networkEndpointGroups)/{}")
def invent_network_part(_: Objects, name: str) -> Json:
    return {"network": _default_network(name)}


def _default_network(name: str) -> str:
    return link(f"projects/{names.project_of(name)}/global/networks/default")


@service.completes("subnetworks/{}")
def complete_subnetwork(_: Objects, name: str, subnetwork: Json) -> None:
    if lookup(subnetwork, "logConfig.enable"):
        subnetwork["enableFlowLogs"] = True  # its older name
    try:
        subnetwork["gatewayAddress"] = str(ipaddress.ip_network(subnetwork.get("ipCidrRange", ""))[1])
    except (ValueError, IndexError):
        subnetwork.pop("gatewayAddress", None)


@service.on("nodeGroups.insert")
def create_node_group(call: ApiCall) -> Json:
    return standard.create(call, fields=call.body | {"size": int(call.query.get("initialNodeCount", 0))})


@service.completes("addresses/{}")
def complete_address(_: Objects, name: str, address: Json) -> None:
    allocate = names.ip_address if address.get("addressType") == "INTERNAL" else names.public_ip_address
    fill(address, {"address": allocate(name), "status": "RESERVED"})


@service.completes("forwardingRules/{}")
def complete_forwarding_rule(_: Objects, name: str, rule: Json) -> None:
    is_internal = rule.get("loadBalancingScheme", "").startswith("INTERNAL")
    fill(rule, {"IPAddress": names.ip_address(name) if is_internal else names.public_ip_address(name)})


@service.completes("routers/{}")
def complete_router(_: Objects, name: str, router: Json) -> None:
    """Google also gives a type to the gateways that are older than the field."""
    fill_each(router, {"nats": {"type": "PUBLIC"}})


@service.completes("vpnGateways/{}")
def complete_vpn_gateway(_: Objects, name: str, gateway: Json) -> None:
    interfaces = [{"id": index, "ipAddress": names.public_ip_address(f"{name}/{index}")} for index in (0, 1)]
    fill(gateway, {"vpnInterfaces": interfaces})


@service.completes("vpnTunnels/{}")
def complete_vpn_tunnel(_: Objects, name: str, tunnel: Json) -> None:
    fill(tunnel, {"status": "ESTABLISHED", "sharedSecretHash": names.tag(name)})


@service.completes("securityPolicies/{}")
def complete_security_policy(_: Objects, name: str, policy: Json) -> None:
    everyone = {"versionedExpr": "SRC_IPS_V1", "config": {"srcIpRanges": ["*"]}}
    rule = {"priority": _LAST_PRIORITY, "action": "allow", "description": "default rule", "match": everyone}
    fill(policy, {"rules": [rule]})


@service.completes("firewallPolicies/{}")
def complete_firewall_policy(_: Objects, name: str, policy: Json) -> None:
    rule = {"priority": _LAST_PRIORITY, "action": "goto_next", "direction": "INGRESS"}
    fill(policy, {"rules": [rule | {"match": {"srcIpRanges": ["0.0.0.0/0"]}}]})


@service.on("(firewallPolicies|organizationSecurityPolicies).insert")
def create_organization_policy(call: ApiCall) -> Json:
    """These are named by a number of the server's choice."""
    fields = call.body | {"parent": call.query.get("parentId"), "name": None}
    identifier = names.last(standard.new_name(call, fields))
    return standard.create(call, identifier, fields | {"name": identifier, "id": identifier})


@service.on("getRouterStatus")
def get_router_status(call: ApiCall) -> Json:
    return {"result": {"network": call.objects.get(call.subject).get("network")}}
