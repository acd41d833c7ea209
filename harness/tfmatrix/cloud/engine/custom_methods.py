"""Custom methods: those of IAM, and others as far as their names and schemas say what they do."""

import json
import re

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.wire.fields import lower_first, without_nulls
from tfmatrix.cloud.wire.messages import ApiError, Json, Unserved

# The fake needs no setting up, so these have nothing to do.
_SETS_UP = re.compile("initialize|(de)?provision|verify|addFirebase")
_STATES = {
    "enable": ("ENABLED", "ACTIVE"),
    "activate": ("ACTIVE", "ENABLED"),
    "disable": ("DISABLED",),
    "deactivate": ("INACTIVE", "DISABLED"),
    "start": ("RUNNING", "ACTIVE"),
    "stop": ("STOPPED", "TERMINATED"),
    "pause": ("PAUSED",),
    "suspend": ("SUSPENDED",),
    "resume": ("RUNNING", "ENABLED", "ACTIVE"),
    "cancel": ("CANCELLED", "CANCELED"),
    "destroy": ("DESTROYED",),
}


def change(call: ApiCall) -> Json:
    schema, objects = call.objects.schema(call.subject), call.objects
    if patch := _state_change(call.route.action, schema) or _field_change(call, schema):
        return call.save(call.subject, objects.get_or_invent(call.subject) | patch)
    if _SETS_UP.match(call.route.action):
        return call.answer(call.subject, objects.find(call.subject) or {})
    if setting := _setting(call):
        return call.answer(call.subject, objects.save_note(call.subject, setting, call.body))
    raise Unserved(call.request, "does not know the effect of")


def _setting(call: ApiCall) -> str | None:
    """What a pair of methods keeps beside the object: `:setX` and its reader, or PATCH and GET `:x`."""
    name = re.sub("^([gs]et|list)", "", call.route.verb)
    readers = [("POST", f"get{name}"), ("GET", f"list{name}")]
    for pair in (*([("POST", f"set{name}"), one] for one in readers), [("PATCH", name), ("GET", name)]):
        routes = [call.objects.route(method, f"{call.subject}:{verb}") for method, verb in pair]
        if name and all(route and route.verb for route in routes):
            return name
    return None


def _state_change(action: str, schema: JsonSchema) -> Json:
    if action in ("enable", "disable") and "disabled" in schema:
        return {"disabled": action == "disable"}
    for field in ("state", "status"):
        for state in _STATES.get(action, ()):
            if state in schema[field].choices:
                return {field: state}
    return {}


def _field_change(call: ApiCall, schema: JsonSchema) -> Json:
    """`setTags` sends the field itself, `setLabels` a message around it, `setDeletionProtection` a query."""
    request = call.route.request
    if field := schema.field_of_type(request):
        return {field: call.body}
    if wrapper := request.field_of_type(schema):
        return dict(call.body.get(wrapper) or {})
    sent = {key: value for key, value in (call.query | call.body).items() if key in schema and key != "name"}
    named = lower_first(call.route.action.removeprefix("set")) if call.route.action.startswith("set") else ""
    if named in schema and named not in sent:
        if named in request or not call.body:
            sent[named] = None
        elif len(request.field_names) == 1:  # a message that several fields share
            sent = {named: call.body.get(request.field_names[0])}
    conformed: Json = schema.conform(sent)
    return conformed


def read(call: ApiCall) -> Json:
    response = call.route.response
    if response.name and response.name == call.objects.schema(call.subject).name:
        return call.answer(call.subject, call.objects.get(call.subject))
    if setting := _setting(call):
        return call.answer(call.subject, call.objects.note(call.subject, setting))
    if "nextPageToken" in response or call.route.action.startswith(("list", "search")):
        return call.answer_list([])
    raise Unserved(call.request, "does not know the answer to")


def get_policy(call: ApiCall) -> Json:
    policy = call.objects.note(call.subject, "policy")
    return call.answer(call.subject, {"version": 1, **policy, "etag": _etag(policy)})


def set_policy(call: ApiCall) -> Json:
    old = call.objects.note(call.subject, "policy")
    policy = without_nulls(call.body.get("policy", call.body))
    # Two provider processes may edit one policy at once; this makes the loser read it again.
    if policy.pop("etag", "") not in ("", _etag(old)):
        raise ApiError(409, "There were concurrent policy changes. Please retry the whole read-modify-write.")
    policy["bindings"] = [binding for binding in policy.get("bindings", []) if binding.get("members")]
    if "auditConfigs" not in call.body.get("updateMask", "auditConfigs"):
        policy["auditConfigs"] = old.get("auditConfigs")
    call.objects.save_note(call.subject, "policy", policy)
    return get_policy(call)


def grant_permissions(call: ApiCall) -> Json:
    return {"permissions": call.body.get("permissions") or call.query.get("permissions", "").split(",")}


def _etag(policy: Json) -> str:
    return names.tag(json.dumps(policy, sort_keys=True))
