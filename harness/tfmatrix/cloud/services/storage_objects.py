"""Cloud Storage: objects and their uploads."""

import base64
import hashlib
import json
import re

import google_crc32c

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill
from tfmatrix.cloud.wire.messages import ApiError, HttpReply, Json
from tfmatrix.model.api import FAKE_API

service = Service()

_KEPT_BYTES = 2**20  # of a larger object only the size and hashes stay, to keep snapshots small


@service.on("objects.insert")
def upload(call: ApiCall) -> Json | HttpReply:
    if "uploadId" in call.query:
        return _continue_upload(call)
    if call.query.get("uploadType") == "resumable":
        name = _object_name(call, call.body)
        call.objects.store.uploads[name] = (call.body, bytearray())
        return HttpReply(200, b"", {"Location": f"https://{call.request.url}?upload_id={names.escape(name)}"})
    if call.query.get("uploadType") == "multipart":
        fields, content = _split_upload(call)
    else:
        fields, content = {"contentType": call.request.headers.get("content-type")}, call.request.body
    return _store(call, _object_name(call, fields), fields, content)


def _object_name(call: ApiCall, fields: Json) -> str:
    return f"{call.name}/{names.escape(call.query.get('name') or fields['name'])}"


def _split_upload(call: ApiCall) -> tuple[Json, bytes]:
    boundary = call.request.headers["content-type"].partition("boundary=")[2].strip('"')
    parts = (b"\r\n" + call.request.body).split(f"\r\n--{boundary}".encode())
    (_, description), (headers, content) = (part.split(b"\r\n\r\n", 1) for part in parts[1:3])
    content_type = re.search(r"(?i)content-type: *([^\r]+)", headers.decode())
    return {"contentType": content_type and content_type[1]} | json.loads(description), content


def _continue_upload(call: ApiCall) -> Json | HttpReply:
    name = call.query["uploadId"]
    fields, content = call.objects.store.uploads[name]
    content += call.request.body
    if call.request.headers.get("content-range", "").endswith("/*"):
        return HttpReply(200, b"", {"X-Http-Status-Code-Override": "308"})  # send more
    del call.objects.store.uploads[name]
    return _store(call, name, fields, bytes(content))


def _store(call: ApiCall, name: str, fields: Json, content: bytes) -> Json:
    if len(content) <= _KEPT_BYTES:
        call.objects.save_note(name, "content", {"base64": _base64(content)})
    fill(fields, {"kmsKeyName": call.query.get("kmsKeyName")})
    return call.save(name, fields | _measure(content))


def _measure(content: bytes) -> Json:
    md5 = hashlib.md5(content, usedforsecurity=False)
    return {
        "size": str(len(content)),
        "md5Hash": _base64(md5.digest()),
        "crc32c": _base64(google_crc32c.value(content).to_bytes(4)),
        "generation": names.number(md5.hexdigest(), 15),
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


@service.invents("^b/{}/o/{}")
def invent_object(objects: Objects, name: str) -> Json:
    content = b"{}"  # plain text, JSON and YAML at once
    objects.save_note(name, "content", {"base64": _base64(content)})
    return _measure(content)


@service.completes("^b/{}/o/{}")
def complete_object(_: Objects, name: str, fields: Json) -> None:
    fill(fields, {"storageClass": "STANDARD"})
    fields["bucket"] = names.part(name, "b")
    fields["mediaLink"] = f"https://storage.googleapis.com/download/storage/v1/{name}?alt=media"


@service.on("objects.get")
def get_object(call: ApiCall) -> Json | HttpReply:
    fields = standard.get(call)
    if call.query.get("alt") != "media":
        return fields
    if "base64" not in (note := call.objects.note(call.name, "content")):
        raise ApiError(400, f"{FAKE_API} keeps no object above {_KEPT_BYTES} bytes")
    return HttpReply(200, base64.b64decode(note["base64"]))


@service.on("(objects|folders).list")
def list_by_prefix(call: ApiCall) -> Json:
    items = call.objects.all_in(call.name)
    return call.answer_list([item for item in items if item["name"].startswith(call.query.get("prefix", ""))])
