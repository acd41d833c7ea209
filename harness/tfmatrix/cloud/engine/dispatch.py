"""From a request to the function that answers it."""

import re
from collections.abc import Callable

from tfmatrix.cloud.engine import custom_methods, names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Handler, Service
from tfmatrix.cloud.engine.store import ObjectStore
from tfmatrix.cloud.routing.discovery import service_of, split_version
from tfmatrix.cloud.routing.route import Route
from tfmatrix.cloud.wire.messages import HttpReply, HttpRequest, Json, NotFound, Unserved

_READ = re.compile(r"get|list|search|test|lookup|fetch|query|batchGet|wait|validate|encrypt|decrypt|generate")
_POLICY_METHODS: dict[str, Handler] = {
    "getIamPolicy": custom_methods.get_policy,
    "setIamPolicy": custom_methods.set_policy,
    "testIamPermissions": custom_methods.grant_permissions,
}


def route_request(store: ObjectStore, services: Callable[[str], Service], request: HttpRequest) -> ApiCall:
    version, path = split_version(request.path)
    objects = Objects(store, services, service_of(request.host, request.path), version)
    path = names.canonical(path)
    if not version or (route := objects.route(request.method, path)) is None:
        raise Unserved(request)
    path = objects.store.by_project_id(path.removesuffix(f":{route.verb}") if route.verb else path)
    name = objects.resolve(route.with_whole_ids(path))
    call = ApiCall(request, route, objects, name)
    call.target = name if route.action in ("get", "list", "create", "insert") else call.subject
    return call


def is_write(route: Route) -> bool:
    return route.method != "GET" and not _READ.match(route.action)


def serve(call: ApiCall, service: Service) -> HttpReply:
    special = service.on.matching(call.route.id)
    result = (special[0] if special else _standard_handler(call))(call)
    return result if isinstance(result, HttpReply) else HttpReply.of(result)


def _standard_handler(call: ApiCall) -> Handler:
    route = call.route
    if route.action in _POLICY_METHODS:
        return _POLICY_METHODS[route.action]
    if route.verb and not route.is_documented:
        raise Unserved(call.request)  # with no schema, a name alone does not say what it does
    if route.action in ("get", "wait") and route.response.is_operation:
        return _read_operation
    if route.verb and not route.ends_in_id and _creates_by_another_name(call):
        return standard.create
    if route.verb:
        return custom_methods.change if is_write(route) else custom_methods.read
    if route.method == "GET":
        if route.action == "list" or (route.action.startswith("list") and "nextPageToken" in route.response):
            return standard.list_collection
        return standard.get
    if route.method == "DELETE":
        return standard.delete
    if route.action in ("create", "insert"):
        return standard.update if _creates_singleton(call) else standard.create
    if route.method in ("PUT", "PATCH") or route.action in ("patch", "update"):
        return standard.update
    if route.request.name and route.request.name == call.objects.schema(call.name).name:
        return standard.update  # a POST that sets a singleton
    if route.action.startswith("create") and call.objects.route("GET", f"{call.name}/id"):
        return standard.create
    return custom_methods.change if is_write(route) else custom_methods.read


def _creates_by_another_name(call: ApiCall) -> bool:
    """Such as `:register`, whose request wraps the object, or `:createsecondary`, which sends it bare."""
    request, schema = call.route.request, call.objects.schema(f"{call.name}/id")
    is_bare = call.route.verb.startswith("create") and request.name == schema.name
    return is_bare or request.field_of_type(schema) is not None


def _creates_singleton(call: ApiCall) -> bool:
    name = call.route.response.name
    return bool(name) and not call.route.ends_in_id and name == call.objects.schema(call.name).name


def _read_operation(call: ApiCall) -> Json:
    identifier = names.last(call.subject)
    if identifier not in call.objects.store.operations:
        raise NotFound(call.subject)
    return call.objects.store.operations[identifier]
