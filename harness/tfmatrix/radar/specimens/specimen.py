"""One generated resource with its parents, as values and as a configuration, and what a trial of it gives."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from tfmatrix.hcl.literals import literal
from tfmatrix.model.radar import SPECIMEN_NAME, Suspect, Symptom
from tfmatrix.radar.specimens.members import owner


@dataclass(frozen=True, slots=True)
class Blocks:
    copies: int


@dataclass(frozen=True, slots=True)
class ParentReference:
    parent: "Specimen"
    attribute: str


@dataclass(frozen=True, slots=True)
class Specimen:
    type: str
    members: dict[
        str, Any
    ]  # by path: a value, a ParentReference or Blocks. Each block comes before what it holds

    @property
    def parents(self) -> list["Specimen"]:
        """Theirs too, in the order in which they can be created."""
        direct = (value.parent for value in self.members.values() if isinstance(value, ParentReference))
        return list({one.type: one for parent in direct for one in (*parent.parents, parent)}.values())

    def written(self, resolve: Callable[[ParentReference], Any]) -> dict[str, Any]:
        blocks: dict[str, dict[str, Any]] = {"": {}}
        for path, value in self.members.items():
            if isinstance(value, Blocks):
                value = [blocks.setdefault(path, {})] * value.copies
            name = path.rpartition(".")[2]
            blocks[owner(path)][name] = resolve(value) if isinstance(value, ParentReference) else value
        return blocks[""]

    def suspect(self, symptoms: Iterable[Symptom], more: str = "") -> Suspect:
        parents = tuple(f"{parent.type}.{SPECIMEN_NAME}" for parent in self.parents)
        return Suspect(tuple(symptoms), self.configuration() + more, parents)

    def configuration(self) -> str:
        return "\n\n".join(one._resource() for one in (*self.parents, self))

    def _resource(self) -> str:
        contents: dict[str, dict[str, Any]] = defaultdict(dict)
        for path, value in self.members.items():
            contents[owner(path)][path.rpartition(".")[2]] = value
        return "\n".join([f'resource "{self.type}" "{SPECIMEN_NAME}" {{', *_body(contents, "", "  "), "}"])


def _body(contents: dict[str, dict[str, Any]], block: str, indent: str) -> Iterator[str]:
    """Laid out as `terraform fmt` leaves it."""
    own = contents[block]
    arguments = {name: value for name, value in own.items() if not isinstance(value, Blocks)}
    width = max(map(len, arguments), default=0)
    for name, value in arguments.items():
        yield f"{indent}{name:{width}} = {_expression(value)}"
    for name, value in own.items():
        if isinstance(value, Blocks):
            inner = list(_body(contents, f"{block}.{name}".lstrip("."), f"{indent}  "))
            lines = [f"{indent}{name} {{", *inner, f"{indent}}}"] if inner else [f"{indent}{name} {{}}"]
            yield from lines * value.copies


def _expression(value: Any) -> str:
    if isinstance(value, ParentReference):
        return f"{value.parent.type}.{SPECIMEN_NAME}.{value.attribute}"
    return literal(value)


@dataclass(frozen=True, slots=True)
class Refusal:
    """An error of the provider."""

    text: str
    path: str = ""  # the member that it points at, dotted and without indexes


@dataclass(frozen=True, slots=True)
class Trial:
    """A specimen, applied on the first release and planned on the second."""

    refusals: tuple[Refusal, ...] = ()  # of the first release; then nothing else is known
    noise: frozenset[str] = frozenset()  # members that the first release plans to change too
    is_replaced: bool = False  # by that noise, which hides any update
    symptoms: tuple[Symptom, ...] = ()
    unanswered: tuple[str, ...] = ()  # requests that the fake API could not serve


class Rehearser(Protocol):
    def validate(self, specimen: Specimen) -> tuple[Refusal, ...]:
        """On the first release."""

    def rehearse(self, specimen: Specimen) -> Trial: ...
