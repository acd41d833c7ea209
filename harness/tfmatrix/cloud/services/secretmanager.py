"""Secret Manager: numbered versions, whose payloads only `:access` shows."""

import base64
import re
from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.messages import Json, NotFound

_MADE_UP_PAYLOAD = {"data": base64.b64encode(b"{}").decode()}  # modules often decode a secret as JSON


def _by_number(objects: Objects, name: str) -> str:
    if not name.endswith("/versions/latest"):
        return name
    return f"{names.parent(name)}/{len(objects.names_in(names.parent(name))) or 1}"


service = Service(rename=_by_number)


@service.invents("projects/{}/secrets/{}")
def invent_secret(_: Objects, name: str) -> Json:
    return {"replication": {"automatic": {}}}


@service.completes("secrets/{}(/versions/{})?")
def name_by_project_number(objects: Objects, name: str, fields: Json) -> None:
    fields["name"] = f"projects/{objects.project_number(name)}/{name.split('/', 2)[2]}"


@service.fills_in("secrets/{}")
def show_expiry(_: Objects, name: str, secret: Json) -> None:
    if secret.pop("ttl", None):
        secret["expireTime"] = names.FAR_FUTURE


@service.completes("versions/{}")
def hide_payload(objects: Objects, name: str, version: Json) -> None:
    if "payload" in version:
        objects.save_note(name, "payload", version.pop("payload"))


@service.on("addVersion")
def add_version(call: ApiCall) -> Json:
    versions = f"{call.name}/versions"
    name = f"{versions}/{len(call.objects.names_in(versions)) + 1}"
    return call.answer(name, call.objects.save(name, {"payload": call.body.get("payload", {})}))


@service.on("versions.get")
def get_version(call: ApiCall) -> Json:
    return call.answer(call.name, _version(call))


def _version(call: ApiCall) -> Json:
    """With no method to create or delete them, versions would pass for objects that are always there."""
    if not call.objects.exists(call.name):
        raise NotFound(call.name)
    return call.objects.get(call.name)


@service.on("versions.access")
def access(call: ApiCall) -> Json:
    version = _version(call)
    payload = call.objects.note(call.name, "payload") or _MADE_UP_PAYLOAD
    return call.answer(call.name, {"name": version["name"], "payload": payload})


@service.refuses("secrets/{}", "the parameter `secretId` of `secrets.create`")
def secret_name(write: Write) -> Iterator[Problem]:
    """A secret's id with other characters than letters, digits, underscores and hyphens"""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,255}", name := names.last(write.name)):
        yield Problem(
            "secretId", f"The secret ID [{name}] does not match the expected format [[a-zA-Z_0-9]+]"
        )
