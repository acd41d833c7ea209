"""Custom methods, as far as their names and schemas say what they do."""

import re

from tfmatrix.cloud.call import Call
from tfmatrix.cloud.fields import lower_first
from tfmatrix.cloud.messages import Json, Unserved
from tfmatrix.cloud.schemas import Schema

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


def change(call: Call) -> Json:
    schema = call.objects.schema(call.subject)
    patch = _state_change(call.route.action, schema) or _field_change(call, schema)
    if not patch and re.match("initialize|(de)?provision|undelete", call.route.action):
        return call.answer(
            call.subject, call.objects.find(call.subject) or {}
        )  # as if it had been so all along
    if not patch and call.objects.route(call.route.method, _paired_read(call)):
        setting = call.objects.save_note(call.subject, call.route.action.removeprefix("set"), call.body)
        return call.answer(call.subject, setting)
    if not patch:
        raise Unserved(call.request, "does not know the effect of")
    fields = call.objects.get_or_invent(call.subject) | patch
    return call.answer(call.subject, call.objects.save(call.subject, fields))


def _paired_read(call: Call) -> str:
    """`:getX` reads what `:setX` wrote, beside the object."""
    return f"{call.subject}:get{call.route.verb.removeprefix('set')}"


def _state_change(action: str, schema: Schema) -> Json:
    if action in ("enable", "disable") and "disabled" in schema:
        return {"disabled": action == "disable"}
    for field in ("state", "status"):
        for state in _STATES.get(action, ()):
            if state in schema[field].choices:
                return {field: state}
    return {}


def _field_change(call: Call, schema: Schema) -> Json:
    """`setTags` sends the field itself, `setLabels` a message around it, `setDeletionProtection` a query."""
    request = call.route.request
    if field := schema.field_of_type(request):
        return {field: call.body}
    if wrapper := request.field_of_type(schema):
        return dict(call.body.get(wrapper) or {})
    named = lower_first(re.sub(r"^(set|update|expand|resize)", "", call.route.action))
    sent = {key: value for key, value in (call.query | call.body).items() if key in schema and key != "name"}
    if named in schema and named not in sent:
        values = list(call.body.values())
        if named in request or not values:
            sent[named] = None
        elif len(request.field_names) == 1 and request[request.field_names[0]].type == schema[named].type:
            sent[named] = values[0]
    conformed: Json = schema.conform(sent)
    return conformed


def read(call: Call) -> Json:
    response = call.route.response
    if response.name and response.name == call.objects.schema(call.subject).name:
        return call.answer(call.subject, call.objects.get(call.subject))
    if "nextPageToken" in response or call.route.action.startswith(("list", "search")):
        return call.answer_list([])
    setting = call.route.verb.removeprefix("get")
    if setting and call.objects.route("POST", f"{call.subject}:set{setting}"):
        return call.answer(call.subject, call.objects.note(call.subject, setting))
    raise Unserved(call.request, "does not know the answer to")
