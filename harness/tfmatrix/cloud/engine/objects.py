"""One service's objects, by resource name."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.hooks import Hooks
from tfmatrix.cloud.engine.identity import add_identity, made_up_fields
from tfmatrix.cloud.engine.store import ObjectStore
from tfmatrix.cloud.routing.discovery import find_route
from tfmatrix.cloud.routing.route import Route
from tfmatrix.cloud.routing.schemas import UNKNOWN, JsonSchema
from tfmatrix.cloud.wire.fields import lookup, merged, without_empty_lists, without_nulls
from tfmatrix.cloud.wire.messages import Json, NotFound

_MADE_UP = "made-up"


@dataclass(frozen=True, slots=True)
class ObjectRules:
    """How a service's objects differ. Hooks match a resource name, with `{}` for any one id."""

    # Adds what the server adds, each time that an object is saved.
    completes: Hooks[Callable[["Objects", str, Json], None]] = field(default_factory=lambda: Hooks("/"))
    # Adds what only a new object shows, each time that one is returned. For what recordings do not teach.
    fills_in: Hooks[Callable[["Objects", str, Json], None]] = field(default_factory=lambda: Hooks("/"))
    # Gives the fields of an object that has to be made up.
    invents: Hooks[Callable[["Objects", str], Json]] = field(default_factory=lambda: Hooks("/"))
    # Matches the whole name of objects that exist without being created.
    always_there: str = ""
    # Matches the whole name of objects that clients ask for again and again while they are missing.
    awaited: str = ""
    # The `name` in the body of a create is the object's id.
    named_by_body: bool = False
    # A PATCH without a mask clears what it leaves out. The provider's acceptance tests rely on that.
    patch_replaces: bool = False
    # Gives the name under which an object with several names is kept.
    rename: Callable[["Objects", str], str] = lambda _, name: name


@dataclass(frozen=True, slots=True)
class Objects:
    store: ObjectStore
    rules_of: Callable[[str], ObjectRules]
    service_name: str
    version: str = ""

    @property
    def rules(self) -> ObjectRules:
        return self.rules_of(self.service_name)

    def of(self, service_name: str) -> "Objects":
        return Objects(self.store, self.rules_of, service_name)

    def key(self, name: str) -> str:
        return f"{self.service_name}/{name}"

    def resolve(self, path: str) -> str:
        """The name under which the object at this path is kept."""
        return self.rules.rename(self, self.store.by_project_id(names.canonical(path)))

    def route(self, method: str, path: str) -> Route | None:
        return find_route(self.service_name, self.version, method, path)

    def schema(self, name: str) -> JsonSchema:
        route = self._describing_route(name)
        return route.response if route else UNKNOWN

    def _describing_route(self, name: str) -> Route | None:
        """A method that returns the object. Some collections can only be written to."""
        if route := self.route("GET", name):
            return route
        route = self.route("POST", names.parent(name))
        return route if route and route.action == "create" and not route.response.is_operation else None

    def project_number(self, name: str) -> str:
        return self.store.project_number(names.project_of(name))

    def exists(self, name: str) -> bool:
        return self.key(name) in self.store

    def find(self, name: str) -> Json | None:
        if (fields := self.store.get(self.key(name))) is not None:
            return fields
        return self.invent(name) if self._is_implied(name) else None

    def stored(self, name: str, path: str) -> Any:
        """For `completes`: a field as it was before this save."""
        return lookup(self.store.get(self.key(name)), path)

    def get(self, name: str) -> Json:
        if (fields := self.find(name)) is None:
            raise NotFound(name)
        return fields

    def get_or_invent(self, name: str) -> Json:
        """For a change to part of an object, which shows that the client knows the object to exist."""
        fields = self.find(name)
        return self.invent(name) if fields is None else fields

    def save(self, name: str, fields: Json) -> Json:
        fields = without_nulls(fields)
        add_identity(self.service_name, name, fields, self._describing_route(name))
        for complete in self.rules.completes.matching(name):
            complete(self, name, fields)
        return self.store.put(self.key(name), without_empty_lists(fields))

    def change(self, name: str, patch: Json) -> Json:
        return self.save(name, merged(self.get_or_invent(name), patch))

    def invent(self, name: str, known: Json | None = None) -> Json:
        schema = self.schema(name)
        inventors = self.rules.invents.matching(name)
        fields = inventors[0](self, name) if inventors else made_up_fields(name, schema)
        self.save_note(name, _MADE_UP, {})
        return self.save(name, merged(fields, schema.conform(known or {})))

    def is_made_up(self, name: str) -> bool:
        """Also if the request in hand deleted it."""
        note = f"{self.key(name)}#{_MADE_UP}"
        return note in self.store or note in self.store.journal

    def remove(self, name: str) -> None:
        self.store.remove(self.key(name))

    def names_in(self, collection: str) -> list[str]:
        """`-` in place of an id stands for any."""
        pattern = "/".join("[^/]+" if part == "-" else re.escape(part) for part in collection.split("/"))
        keys = self.store.keys_under(self.key(collection.partition("/-")[0] + "/"))
        found = (key.partition("/")[2] for key in keys)
        return [name for name in found if re.fullmatch(f"{pattern}/[^/]+", name)]

    def all_in(self, collection: str) -> list[Json]:
        return [self.get(name) for name in self.names_in(collection)]

    def note(self, name: str, topic: str) -> Json:
        return self.store.get(f"{self.key(name)}#{topic}") or {}

    def save_note(self, name: str, topic: str, content: Json) -> Json:
        return self.store.put(f"{self.key(name)}#{topic}", content)

    def _is_implied(self, name: str) -> bool:
        """Whether an object that nobody created here must exist all the same."""
        if self.rules.always_there and re.fullmatch(self.rules.always_there, name):
            return True
        if (route := self.route("GET", name)) is None:
            return False
        can_be_absent = self.route("DELETE", name) or (
            route.ends_in_id and self.route("POST", names.parent(name))
        )
        return not can_be_absent or bool(self.store.keys_under(self.key(f"{name}/")))
