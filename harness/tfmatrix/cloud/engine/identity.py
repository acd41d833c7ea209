"""The fields that a server adds to any object, as far as its schema shows them."""

import re
from typing import Any
from urllib.parse import unquote

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.routing.route import Route
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.wire.messages import Json
from tfmatrix.model.api import PROJECT

_SETTLED = ("ACTIVE", "READY", "RUNNING", "RUNNABLE", "ENABLED", "AVAILABLE", "SUCCEEDED", "CREATED", "DONE")
_TIMES = ("createTime", "updateTime", "creationTimestamp", "timeCreated", "updated")
_ACCOUNT = re.compile(r"service(Account|Agent)(Email|Id|Address)?$", re.IGNORECASE)
_TAGS = ("etag", "fingerprint", "labelFingerprint")


def add_identity(service: str, name: str, fields: Json, getter: Route | None) -> None:
    if getter is None:
        return
    schema = getter.response
    if "name" in schema or not getter.is_documented:
        if getter.takes_full_name:
            fields["name"] = unquote(name)
        elif getter.ends_in_id:
            fields.setdefault("name", names.last(name))
    key = f"{service}/{name}"
    for field in schema.field_names:
        if field == "etag" and getter.takes_full_name and not schema[field].is_output_only:
            continue  # clients of these APIs may treat it as an input
        if not fields.get(field) and (value := _server_value(key, field, schema[field])):
            fields[field] = value
        elif isinstance(block := fields.get(field), dict):
            _add_service_accounts(key, block, schema[field])


def _add_service_accounts(key: str, block: Json, schema: JsonSchema) -> None:
    """A client sends an empty block, such as a BigQuery connection's `cloudResource`, to get an account."""
    for field in schema.field_names:
        if _ACCOUNT.search(field) and schema[field].is_output_only and schema[field].type == "string":
            block.setdefault(field, _service_account(key))


def _service_account(key: str) -> str:
    return f"service-{names.number(key)}@{PROJECT}.iam.gserviceaccount.com"


def _server_value(key: str, field: str, schema: JsonSchema) -> str | None:
    if schema.type != "string":
        return None
    if field == "kind":
        return schema.declared.get("default")
    if field == "selfLink":
        service, _, name = key.partition("/")
        return f"https://www.googleapis.com/{service}/v1/{name}"
    if field in _TAGS:
        return names.tag(key)
    if field == "metageneration":
        return "1"
    if field in _TIMES:
        return names.CREATED
    if not schema.is_output_only:
        return None
    if field in ("state", "status", "lifecycleState"):
        return settled_state(schema)
    if schema.choices:
        return None
    return _recognisable_text(key, field, schema)


def settled_state(schema: JsonSchema) -> str | None:
    for wanted in _SETTLED:
        for choice in schema.choices:
            if choice in (wanted, f"STATE_{wanted}"):
                return choice
    # Such as JOB_STATE_SUCCEEDED. What can succeed has not settled while it runs.
    prefixed = {choice.partition("_STATE_")[2]: choice for choice in schema.choices}
    return next((prefixed[wanted] for wanted in ("SUCCEEDED", *_SETTLED) if wanted in prefixed), None)


def _recognisable_text(key: str, field: str, schema: JsonSchema) -> str | None:
    """Outputs that configurations pass on to other resources, which check their form."""
    if field in ("uid", "uuid", "uniqueId"):
        return names.uid(key)
    if field == "id":
        return names.number(key, 18) if "int" in schema.format else names.last(key)
    if _ACCOUNT.search(field):
        return _service_account(key)
    if re.fullmatch(r"host|ip|ipAddress", field):
        return names.ip_address(key)
    if re.fullmatch(r"ur[il]", field):
        return f"https://x{names.number(key)}.example.com"
    return None


def made_up_fields(name: str, schema: JsonSchema, depth: int = 0) -> Json:
    """The required fields of an object that nobody described."""
    wanted = [
        field
        for field in schema.field_names
        if field == "displayName" or schema[field].description.startswith("Required")
    ]
    fields = {field: _made_up_value(name, schema[field], depth) for field in wanted if field != "name"}
    # That of a service's own account, which no document calls required.
    return fields | ({"accountEmail": _service_account(name)} if "accountEmail" in schema else {})


def _made_up_value(name: str, schema: JsonSchema, depth: int) -> Any:
    if schema.type == "object":
        return made_up_fields(name, schema, depth + 1) if depth < 4 else {}
    if schema.type == "array":
        return [_made_up_value(name, schema.items, depth + 1)]
    if schema.choices:
        return next((choice for choice in schema.choices if "UNSPECIFIED" not in choice), None)
    if schema.type != "string":
        return {"integer": 1, "number": 1, "boolean": False}.get(schema.type)
    by_format = {"google-datetime": names.CREATED, "google-duration": "60s", "byte": names.tag(name)}
    return "1" if "int" in schema.format else by_format.get(schema.format, names.last(name))
