"""What a rule is: a function that finds the problems for which Google refuses a write."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.wire.fields import lookup, messages_at
from tfmatrix.cloud.wire.messages import Json


@dataclass(frozen=True, slots=True)
class Problem:
    field: str  # the path of the one at fault, without indexes; empty if no value is
    message: str
    reason: str = "invalid"
    status: int = 400


@dataclass(slots=True)
class Write:
    """What one request did to one object. It notes what a rule reads, which a refusal then rests on."""

    call: ApiCall
    name: str
    old: Json | None  # None if it is created
    new: Json | None  # None if it is deleted
    is_request: bool = True  # or else the old object alone is held against a rule
    fields_read: list[str] = field(default_factory=list)
    read_others: bool = False

    @property
    def objects(self) -> Objects:
        return self.call.objects

    def __getitem__(self, path: str) -> Any:
        """The value at a dotted path, as it would be stored. None if there is none."""
        self.fields_read.append(path)
        return lookup(self.new, path)

    def was(self, path: str) -> Any:
        self.fields_read.append(path)
        return lookup(self.old, path)

    def each(self, path: str) -> list[Json]:
        """The messages at a path that may lead through lists."""
        self.fields_read.append(path)
        return list(messages_at(self.new, path))

    def other(self, name: str, service: str = "") -> Json | None:
        """Another object, unless it was made up: nothing is known of those."""
        self.read_others = True
        objects = self.objects.of(service) if service else self.objects
        return objects.get(name) if objects.exists(name) and not objects.is_made_up(name) else None

    def others(self, collection: str) -> Iterator[tuple[str, Json]]:
        for name in self.objects.names_in(collection):
            if name != self.name and (fields := self.other(name)) is not None:
                yield name, fields

    def held(self) -> list[str]:
        """For a delete: the objects right below it that went with it."""
        self.read_others = True
        gone = (key.partition("/")[2] for key in self.objects.store.journal if "#" not in key)
        return [one for one in gone if names.parent(one, 2) == self.name and not self.objects.is_made_up(one)]

    def invalid(self, path: str, why: str, value: Any = None) -> Problem:
        """In the words of Compute Engine."""
        value = lookup(self.new, path) if value is None else value
        text = "" if isinstance(value, dict | list | None) else str(value)
        text = text.lower() if isinstance(value, bool) else text
        return Problem(path, f"Invalid value for field 'resource.{path}': '{text}'. {why}")


Check = Callable[[Write], Iterator[Problem]]


@dataclass(frozen=True, slots=True)
class Rule:
    check: Check  # its docstring says what is refused
    source: str  # a field of a Discovery document, a page of the provider's docs, or a report
    on_delete: bool = False

    @property
    def id(self) -> str:
        return f"{self.check.__module__.rpartition('.')[2]}.{self.check.__name__}"
