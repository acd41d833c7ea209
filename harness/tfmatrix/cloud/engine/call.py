"""One routed request as the function that answers it sees it, and the replies that it can give."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn
from urllib.parse import parse_qsl

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.proto3 import respelled, without_blanks
from tfmatrix.cloud.engine.subjects import Subject
from tfmatrix.cloud.routing.conventions import PLAIN_OPERATION
from tfmatrix.cloud.routing.route import Route
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.wire.fields import camel_case, without_nulls
from tfmatrix.cloud.wire.messages import ApiError, HttpRequest, Json, Unserved
from tfmatrix.model.api import LearnedField


class _Sent(dict[str, Any]):
    """What a client sent. A field that it left out is no fault of the function that needs it."""

    def __init__(self, request: HttpRequest, fields: Json) -> None:
        super().__init__(fields)
        self._request = request

    def __missing__(self, name: str) -> NoReturn:
        raise Unserved(self._request, f"needs `{name}` for")


def _as_sent(request: HttpRequest, value: Any) -> Any:
    if isinstance(value, dict):
        return _Sent(request, {name: _as_sent(request, item) for name, item in value.items()})
    return [_as_sent(request, item) for item in value] if isinstance(value, list) else value


@dataclass
class ApiCall:
    request: HttpRequest
    route: Route
    objects: Objects
    name: str  # the path after the version, without any `:verb`
    # For the request log:
    target: str = ""
    shown: Any = None
    learned: list[LearnedField] = field(default_factory=list)
    lacking: dict[str, Json] = field(default_factory=dict)  # objects that would have answered an empty search

    @cached_property
    def query(self) -> dict[str, str]:
        query: dict[str, str] = {}
        for spelling, value in parse_qsl(self.request.query):
            key = camel_case(spelling.replace("-", "_"))
            query[key] = f"{query[key]},{value}" if key in query else value
        return _Sent(self.request, query)

    @cached_property
    def body(self) -> Json:
        try:
            body = json.loads(self.request.body.strip() or b"{}")
        except ValueError:
            raise ApiError(400, "The request body is not JSON") from None
        if not isinstance(body, dict | None):
            raise ApiError(400, "The request body is not a JSON object")
        conformed: Json = _as_sent(self.request, self.route.request.conform(body or {}))
        return conformed

    @property
    def subject(self) -> str:
        """The object that a custom method acts on. Older APIs write `name/verb` for `name:verb`."""
        return self.name if self.route.verb or self.route.ends_in_id else names.parent(self.name)

    def at_its_age(self, name: str, fields: Json) -> Json:
        shown = _as_new(self.objects, name, fields)
        self.learned += differences(name, fields, shown)
        return shown

    def _returns_object(self, name: str) -> bool:
        """And not its policy, a setting, or a rule in it."""
        response = self.route.response
        return self.objects.exists(name) and (
            response.is_operation or response.name == self.objects.schema(name).name
        )

    def answer(self, name: str, fields: Json) -> Json:
        """Reply with an object, inside a finished operation if the method returns one."""
        if self.objects.store.facts and self._returns_object(name):
            fields = self.at_its_age(name, fields)
        self.target, self.shown = name, fields
        if not self.route.is_documented and self.route.action in ("create", "patch", "delete"):
            return fields | {"done": True, "response": fields}  # the client may expect either
        if not self.route.is_documented and self.route.verb and "IamPolicy" not in self.route.verb:
            return fields | _finished_operation(
                self.objects, PLAIN_OPERATION, name, fields, self.route.action
            )
        if self.route.response.is_operation:
            return _finished_operation(self.objects, self.route.response, name, fields, self.route.action)
        return fields

    def save(self, name: str, fields: Json) -> Json:
        """Store an object, and reply with it."""
        return self.answer(name, self.objects.save(name, fields))

    def change(self, patch: Json) -> Json:
        """Merge a patch into the subject, and reply with that."""
        return self.answer(self.subject, self.objects.change(self.subject, patch))

    def answer_list(self, items: list[Json]) -> Json:
        """One page. Google leaves an empty list out, but some clients panic without it."""
        self.shown = items
        return {self._list_field(): items}

    def _list_field(self) -> str:
        response = self.route.response
        arrays = [name for name in response.field_names if response[name].type == "array"]
        arrays.sort(key=lambda name: response[name].items.type != "object")
        likely = (name for name in (names.last(self.name), "items") if name in arrays)
        return next(likely, arrays[0] if arrays else names.last(self.name))


def _finished_operation(objects: Objects, schema: JsonSchema, name: str, fields: Json, action: str) -> Json:
    identifier = f"operation-{names.number(f'{objects.key(name)}:{action}')}"
    operation: Json
    if "done" in schema:
        kind = names.singular(names.last(names.parent(name)))
        operation = {
            "name": _operation_name(objects, name, identifier),
            "done": True,
            "metadata": {
                "@type": "type.googleapis.com/OperationMetadata",
                "target": fields.get("name", name),
                kind: fields.get("name", name),
            },
            "response": {"@type": f"type.googleapis.com/{objects.schema(name).name}", **fields},
        }
    else:
        known = {
            "name": identifier,
            "status": "DONE",
            "progress": 100 if schema["progress"].type == "integer" else None,
            "targetLink": fields.get("selfLink"),
            "targetId": fields.get("id"),
            "targetProject": names.project_of(name),
            "zone": fields.get("zone"),
            "selfLink": _operation_link(
                fields.get("selfLink", ""), name, _operation_name(objects, name, identifier)
            ),
        }
        operation = {field: value for field, value in known.items() if value and field in schema}
    objects.store.operations[identifier] = operation
    return operation


def _operation_link(object_link: str, name: str, operation_name: str) -> str | None:
    return object_link.removesuffix(name) + operation_name if object_link.endswith(name) else None


def _operation_name(objects: Objects, name: str, identifier: str) -> str:
    """Below the nearest ancestor under which the service lets a client read it back."""
    for levels in range(1, name.count("/") + 1):
        candidate = f"{names.parent(name, levels)}/operations/{identifier}"
        if (route := objects.route("GET", candidate)) and route.response.is_operation:
            return candidate
    return f"operations/{identifier}"


def _as_new(objects: Objects, name: str, old: Json) -> Json:
    getter = objects.route("GET", name)
    if objects.store.facts is None or getter is None or not getter.is_documented:
        return old
    subject = Subject(objects.service_name, name, getter, objects.project_number(name))
    fields = without_blanks(subject, respelled(without_nulls(old), getter.response))
    for fill_in in objects.rules.fills_in.matching(name):
        fill_in(objects, name, fields)
    return objects.store.with_forced(objects.key(name), objects.store.facts.apply(subject, fields))


def differences(name: str, old: Any, new: Any, path: str = "") -> Iterator[LearnedField]:
    if old == new:
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None) and (old or new):
        old, new = old or {}, new or {}
        for key in old | new:
            yield from differences(name, old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for before, after in zip(old, new, strict=True):
            yield from differences(name, before, after, path)
    else:
        tokens = (names.CREATED, names.tag(name), names.uid(name), names.number(name))
        is_token = old is None and new in tokens
        yield LearnedField(path, None if new is None else json.dumps(new), is_token)
