"""Google's Discovery documents, and the route that they give to a request."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from tfmatrix.cloud.routing.conventions import conventional_route, is_left_out
from tfmatrix.cloud.routing.route import ANY, Route
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.wire.messages import HttpRequest, Json

DOMAIN = ".googleapis.com"
_VERSION = re.compile(r"v\d[a-z0-9]*|beta|alpha")


@dataclass(slots=True)
class _PathNode:
    children: dict[str, "_PathNode"] = field(default_factory=dict)
    routes: dict[tuple[str, str], Route] = field(default_factory=dict)

    def find(self, segments: list[str], method: str, verb: str) -> Route | None:
        if not segments:
            return self.routes.get((method, verb))
        for key in (segments[0], ANY):
            if key in self.children and (route := self.children[key].find(segments[1:], method, verb)):
                return route
        return None


class DiscoveryDocument:
    """One version of one service."""

    def __init__(self, content: Json) -> None:
        self._content = content
        self._root = _PathNode()
        self.routes = [self._read_route(method) for method in _methods(content)]
        for route in self.routes:
            node = self._root
            for segment in route.template:
                node = node.children.setdefault(segment, _PathNode())
            node.routes.setdefault((route.method, route.verb), route)

    def find(self, method: str, path: str) -> Route | None:
        name, colon, verb = path.rpartition(":")
        with_verb = self._root.find(name.split("/"), method, verb) if colon and verb else None
        # Ids may hold a colon, so what is no known verb belongs to the id, unless it reads like a verb.
        if with_verb or (colon and method == "POST" and verb.isalpha()):
            return with_verb
        return self._root.find(path.split("/"), method, "")

    def find_open_ended(self, method: str, path: str) -> Route | None:
        """Some ids span several segments, such as a metric's type."""
        matches = (route for pattern, route in self._open_ended if pattern.fullmatch(path))
        return next((route for route in matches if route.method == method), None)

    @cached_property
    def _open_ended(self) -> list[tuple[re.Pattern[str], Route]]:
        found = []
        for route in self.routes:
            patterns = [parameter.get("pattern", "") for parameter in route.parameters.values()]
            if ANY in route.template and any(p.endswith((".*$", ".+$")) for p in patterns):
                before, _, after = "/".join(route.template).rpartition(ANY)
                verb = f":{route.verb}" if route.verb else ""
                found.append((re.compile(f"{before.replace(ANY, '[^/]+')}.+{after}{verb}"), route))
        return sorted(found, key=lambda entry: (not entry[1].verb, -len(entry[1].template)))

    def _read_route(self, method: Json) -> Route:
        path = "/" + self._content["servicePath"] + method.get("flatPath", method["path"])
        name, _, verb = split_version(path)[1].partition(":")
        schemas = self._content.get("schemas", {})
        return Route(
            id=method["id"],
            method=method["httpMethod"],
            template=tuple(ANY if "{" in segment else segment for segment in name.split("/")),
            verb=verb,
            request=JsonSchema(method.get("request", {}), schemas),
            response=JsonSchema(method.get("response", {}), schemas),
            parameters=method.get("parameters", {}),
            takes_full_name=_takes_full_name(method),
        )


def _takes_full_name(method: Json) -> bool:
    patterns = (
        method["parameters"][name].get("pattern", "/") for name in re.findall(r"{\+(\w+)}", method["path"])
    )
    return any("/" in pattern.replace("[^/]", "") for pattern in patterns)


def _methods(resource: Json) -> Iterator[Json]:
    yield from resource.get("methods", {}).values()
    for child in resource.get("resources", {}).values():
        yield from _methods(child)


def split_version(path: str) -> tuple[str, str]:
    """`/compute/v1/projects/p` gives `v1` and `projects/p`."""
    segments = path.strip("/").split("/")
    for index, segment in enumerate(segments[:3]):
        version, colon, verb = segment.partition(":")
        if _VERSION.fullmatch(version):
            return version, "/".join(segments[index + 1 :]) + colon + verb
    return "", "/".join(segments)


def service_of(host: str, path: str) -> str:
    """The service behind `run.googleapis.com`, `us-east1-run...`, `run.us-east1.rep...` or `www.../run/`."""
    label = host.removesuffix(DOMAIN).split(".")[0].rpartition("-")[2]
    if label == "www":
        return path.removeprefix("/upload").strip("/").partition("/")[0]
    return label


def find_route(service: str, version: str, method: str, path: str) -> Route | None:
    """Another version of the service stands in where this one has no document, or lacks the route."""
    files = documents().get(service, {})
    if not files or is_left_out(service, version, path):
        return conventional_route(service, method, path)
    versions = sorted(files, key=lambda other: (other != version, other[:2] != version[:2], _rank(other)))
    # Compute Engine's documents are too large to search them all, and each holds nearly everything.
    for other in versions[:1] if service == "compute" else versions:
        document = load(files[other])
        if route := document.find(method, path) or document.find_open_ended(method, path):
            return route
    if _is_ahead_of_documents(files, version, path):
        return conventional_route(service, method, path)
    return None


def is_no_path(request: HttpRequest) -> bool:
    """Whether the API cannot have it. A new word or version may only be missing in the documents."""
    version, path = split_version(request.path)
    files = documents().get(service := service_of(request.host, request.path), {})
    if (
        version not in files
        or ":" in path
        or find_route(service, version, request.method, re.sub("/+", "/", path))
    ):
        return False
    templates = [route.template for route in load(files[version]).routes]
    words, segments = {word for template in templates for word in template}, path.split("/")
    # Each segment is a word of the API, or an id after one.
    return all(one in words or before in words - {"global"} for before, one in pairwise(["", *segments]))


def _is_ahead_of_documents(files: dict[str, Path], version: str, path: str) -> bool:
    """A beta API gains whole collections before any document shows them."""
    found = re.match(r"(projects|folders|organizations)/[^/]+/locations/[^/]+/(?!operations)(\w+s)\b", path)
    if not found or not re.match(r"v\d\w*(alpha|beta)", version):
        return False
    return not any(found[2] in route.template for file in files.values() for route in load(file).routes)


def _rank(version: str) -> tuple[bool, bool, str]:
    return not re.fullmatch(r"v\d+", version), "beta" not in version, version


@lru_cache(maxsize=64)  # a worker lives long, and there are hundreds
def load(file: Path) -> DiscoveryDocument:
    return DiscoveryDocument(json.loads(file.read_bytes()))


@cache
def documents() -> dict[str, dict[str, Path]]:
    spec = find_spec("googleapiclient")  # importing the package would take longer than starting the fake
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("google-api-python-client is not installed")
    files: dict[str, dict[str, Path]] = {}
    for file in (Path(spec.origin).parent / "discovery_cache" / "documents").glob("*.*.json"):
        service, _, version = file.stem.partition(".")
        files.setdefault(service, {})[version] = file
    return files
