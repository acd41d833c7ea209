"""The methods that nearly every collection has: create, get, list, update and delete."""

import json

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.filters import example_for, parse_filter
from tfmatrix.cloud.engine.places import REGIONS
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.wire.fields import camel_case, masked, merged
from tfmatrix.cloud.wire.messages import ApiError, Json, NotFound
from tfmatrix.model.api import NAME_TAKEN, Refusal

_NO_IDS = ("requestId", "projectId", "parentId", "clientOperationId")
TAKEN_SOURCE = "`ALREADY_EXISTS` in `google/rpc/code.proto`"


def create(call: ApiCall, identifier: str = "", fields: Json | None = None) -> Json:
    """`identifier` and `fields` replace what the request says."""
    is_named = call.route.ends_in_id and not any(map(_is_id, call.query))
    if fields is None:
        fields = sent_object(call, call.objects.schema(call.name if is_named else f"{call.name}/id"))
    name = call.name if is_named else new_name(call, fields, identifier)
    call.target = name
    if call.objects.exists(name):
        # Where the client does not clearly choose the id, Google may choose one of its own.
        is_chosen = is_named or identifier or any(map(_is_id, call.query)) or call.objects.rules.named_by_body
        message = f"The resource '{name}' already exists"
        refusal = Refusal(NAME_TAKEN, message, TAKEN_SOURCE, ("name",), involves_others=True)
        is_made_up = any(map(call.objects.is_made_up, (name, names.parent(name, 2))))
        raise ApiError(409, message, refusal=refusal if is_chosen and not is_made_up else None)
    if call.query.get("validateOnly") == "true":
        return call.answer(name, fields)
    return call.answer(name, call.objects.save(name, fields))


def new_name(call: ApiCall, fields: Json, identifier: str = "") -> str:
    if identifier := identifier or _chosen_id(call, fields):
        return f"{call.name}/{names.escape(identifier)}"
    name = f"{call.name}/{names.number(call.name + json.dumps(fields, sort_keys=True))}"
    while call.objects.exists(name):
        name = f"{call.name}/{names.number(name)}"
    return name


def _is_id(parameter: str) -> bool:
    return (parameter == "id" or parameter.endswith("Id")) and parameter not in _NO_IDS


def _chosen_id(call: ApiCall, fields: Json) -> str:
    is_wrapped = call.route.request.name != call.objects.schema(f"{call.name}/id").name
    for source in (call.query, call.body if is_wrapped else {}):
        for key, value in source.items():
            if _is_id(key) and value and isinstance(value, str):
                return value.removeprefix(f"{call.name}/")
    collection = names.last(call.name)
    own_id = f"{names.singular(collection)}Id"
    choices = (fields.get("name"), call.query.get("name"), fields.get(own_id), fields.get("id"))
    name = str(next(filter(None, choices), ""))
    return f"/{name}".rpartition(f"/{collection}/")[2].removeprefix("/")


def sent_object(call: ApiCall, schema: JsonSchema) -> Json:
    """The object in the request, which some methods wrap in a message of their own."""
    if call.route.request.name != schema.name and (wrapper := call.route.request.field_of_type(schema)):
        return dict(call.body.get(wrapper) or {})
    return dict(call.body)


def get(call: ApiCall) -> Json:
    return call.answer(call.name, call.objects.get(call.name))


def list_collection(call: ApiCall) -> Json:
    if names.last(call.name) == "locations" and "locations" in call.route.response:
        return call.answer_list(
            [{"name": f"{call.name}/{region}", "locationId": region} for region in REGIONS]
        )
    items = [call.at_its_age(name, call.objects.get(name)) for name in call.objects.names_in(call.name)]
    return search(call, call.name, items)


def search(call: ApiCall, collection: str, items: list[Json]) -> Json:
    """List the items that pass the request's filter."""
    terms = parse_filter(call.query.get("filter") or call.query.get("query") or call.body.get("filter") or "")
    scope = {}
    if "parent" in call.query and "parent" in call.objects.schema(f"{collection}/id"):
        scope = {"parent": call.query["parent"]}
    found = [item for item in items if merged(item, scope) == item and all(t.holds(item) for t in terms)]
    if not found and terms:
        example = example_for(terms)
        identifier = names.last(str(example.get("name", ""))) or names.number(collection + call.request.query)
        call.lacking[f"{collection}/{names.escape(identifier)}"] = example | scope
    return call.answer_list(found)


def update(call: ApiCall) -> Json:
    objects, schema = call.objects, call.objects.schema(call.name)
    old = objects.find(call.name)
    can_be_created = call.route.ends_in_id and objects.route("POST", names.parent(call.name))
    if old is None and can_be_created and call.query.get("allowMissing", "").lower() != "true":
        raise NotFound(call.name)
    new = updated(call, old or {}, sent_object(call, schema), schema)
    if call.query.get("validateOnly") == "true":
        return call.answer(call.name, new)
    return call.answer(call.name, objects.save(call.name, new))


def updated(call: ApiCall, old: Json, sent: Json, schema: JsonSchema) -> Json:
    mask = call.query.get("updateMask") or call.body.get("updateMask") or ""
    sent = {field: value for field, value in sent.items() if field != "updateMask"}
    paths = [path.strip() for path in mask.split(",") if path.strip()]
    if old and paths and mask != "*":
        if not call.route.takes_full_name:  # in older APIs a mask only adds fields to clear
            old = merged(old, sent)
        # A path that the schema lacks may be an alias that the real server knows, so take all that was sent.
        if not all(camel_case(path.partition(".")[0]) in schema for path in paths):
            old = old | sent
        return masked(old, sent, paths)
    if call.route.method == "PUT" or mask == "*" or (call.objects.rules.patch_replaces and not mask):
        return {field: value for field, value in old.items() if schema[field].is_output_only} | sent
    return old | sent if call.route.takes_full_name else merged(old, sent)


def delete(call: ApiCall) -> Json:
    fields = call.objects.get(call.name)
    call.objects.remove(call.name)
    return call.answer(call.name, {key: fields[key] for key in ("selfLink", "zone") if key in fields})
