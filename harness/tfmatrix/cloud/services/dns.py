"""Cloud DNS. A record set is named by its DNS name and its type, and usually written through a change."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill, fill_each
from tfmatrix.cloud.wire.messages import Json

service = Service(named_by_body=True)

_LOGGING = {"kind": "dns#managedZoneCloudLoggingConfig"}
_NAME_SERVERS = [f"ns-cloud-a{number}.googledomains.com." for number in range(1, 5)]


@service.invents("managedZones/{}")
def invent_zone(_: Objects, name: str) -> Json:
    return {"dnsName": "example.com.", "visibility": "public"}


@service.completes("(managedZones|policies|responsePolicies)/{}")
def complete_id(_: Objects, name: str, fields: Json) -> None:
    fill(fields, {"id": names.number(name, 18)})


@service.completes("managedZones/{}")
def complete_zone(_: Objects, name: str, zone: Json) -> None:
    fill(zone, {"nameServers": _NAME_SERVERS, "creationTime": names.CREATED})
    fill_each(zone, {"cloudLoggingConfig": _LOGGING})  # or clients take one that is off for none
    if not any(zone.get("privateVisibilityConfig", {}).values()):
        zone.pop("privateVisibilityConfig", None)


@service.fills_in("managedZones/{}")
def show_zone(_: Objects, name: str, zone: Json) -> None:
    keys = [
        {"keyType": kind, "algorithm": "rsasha256", "keyLength": bits, "kind": "dns#dnsKeySpec"}
        for kind, bits in (("keySigning", 2048), ("zoneSigning", 1024))
    ]
    defaults: dict[str, Json] = {
        "": {"visibility": "public", "cloudLoggingConfig": _LOGGING},
        "dnssecConfig": {"nonExistence": "nsec3", "defaultKeySpecs": keys},
    }
    fill_each(zone, defaults)


@service.on("responsePolicies.create|responsePolicyRules.create")
def create_named(call: ApiCall) -> Json:
    return standard.create(call, call.body.get("responsePolicyName") or call.body["ruleName"])


def _record_name(zone: str, record: Json) -> str:
    return f"{zone}/rrsets/{names.escape(record['name'])}/{record['type']}"


@service.on("changes.create")
def apply_change(call: ApiCall) -> Json:
    zone = names.parent(call.name)
    for record in call.body.get("deletions", []):
        call.objects.remove(_record_name(zone, record))
    for record in call.body.get("additions", []):
        call.objects.save(_record_name(zone, record), record)
    identifier = names.last(standard.new_name(call, call.body))
    return standard.create(call, identifier, {"id": identifier, "status": "done"})


@service.on("resourceRecordSets.create")
def create_record(call: ApiCall) -> Json:
    name = _record_name(names.parent(call.name), call.body)
    return call.answer(name, call.objects.save(name, call.body))


@service.on("resourceRecordSets.list")
def list_records(call: ApiCall) -> Json:
    wanted: Json = {field: call.query[field] for field in ("name", "type") if field in call.query}
    records = [record for record in call.objects.all_in(f"{call.name}/-") if wanted.items() <= record.items()]
    if not records and len(wanted) == 2:
        call.lacking[_record_name(names.parent(call.name), wanted)] = wanted | {"rrdatas": ["192.0.2.1"]}
    return call.answer_list(records)


_RECORDS = "rrsets/{}/{}"


def _zone(write: Write) -> str:
    return names.parent(write.name, 3)


@service.refuses("rrsets/{}/(SOA|NS)", "the docs of `google_dns_record_set`", on_delete=True)
def apex_record(write: Write) -> Iterator[Problem]:
    """Deleting the SOA or NS record of a zone itself"""
    name, kind = write.was("name"), write.was("type")
    if kind == "SOA" or name == (write.other(_zone(write)) or {}).get("dnsName"):
        why = f"a zone must contain exactly one resource record set of type '{kind}' at the apex"
        message = f"The resource record set 'entity.change.deletions[0]' is invalid because {why}."
        yield Problem("type", message, "invalidZoneApex")


@service.refuses(_RECORDS, "mantl/mantl#1082")
def record_outside_zone(write: Write) -> Iterator[Problem]:
    """A record whose name is not in its zone"""
    domain = (write.other(_zone(write)) or {}).get("dnsName", "")
    if domain.strip(".") and not f".{write['name']}".lower().endswith(f".{domain}".lower()):
        yield Problem("dnsName", f"Invalid value for 'entity.change.additions[0].name': '{write['name']}'")


@service.refuses(_RECORDS, "hectorj/terraform-provider-googlesiteverification#17")
def alias_beside_records(write: Write) -> Iterator[Problem]:
    """A CNAME record beside another record of its name, or at the top of its zone"""
    kinds = {write["type"], *(record.get("type") for _, record in write.others(names.parent(write.name)))}
    kinds |= {"SOA"} if write["name"] == (write.other(_zone(write)) or {}).get("dnsName") else set()
    if "CNAME" in kinds and len(kinds) > 1:
        why = "a DNS name may have either one CNAME resource record set or sets of other types, but not both"
        message = f"The resource record set 'entity.change.additions[0]' is invalid because {why}."
        yield Problem("name", message, "cnameResourceRecordSetConflict")
