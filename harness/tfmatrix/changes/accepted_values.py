"""Whether a variable still takes every value that it took."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from tfmatrix.config.modules import Definition, Module
from tfmatrix.hcl.evaluate import PlainScope, constant, evaluate
from tfmatrix.hcl.patterns import example_matching
from tfmatrix.hcl.syntax import Call, Expression, Literal, Reference, string
from tfmatrix.hcl.type_constraints import Type, TypeKind, completed, convert, read_type
from tfmatrix.hcl.values import EvaluationError, UnknownError, wrap

_SEQUENCES = (TypeKind.LIST, TypeKind.SET)
_PROBES = 2000
_LONGEST = 300
_ODD_CHARACTERS = "aZ0-_./:@ "


class Variable:
    def __init__(self, module: Module, definition: Definition) -> None:
        self.definition, self.name = definition, definition.labels[0]
        self.type = read_type(definition.argument("type"))
        self.is_required = definition.argument("default") is None
        self.default = constant(definition.argument("default"))
        self._module = module

    @property
    def refuses_null(self) -> bool:
        """With a default, null only stands for that."""
        return self.is_required and constant(self.definition.argument("nullable")) is False

    def conditions(self) -> dict[str, Expression]:
        """By what they say, which includes the local values that they use."""
        found = ((file, block.argument("condition")) for file, block in self.definition.named("validation"))
        scope = self._scope()
        return {
            re.sub(r"\s+|,\s*(?=[\])}])", "", file.document.text(condition))
            + repr([constant(r, scope) for r in condition.references() if r.path[0] == "local"]): condition
            for file, condition in found
            if condition
        }

    def accepts(self, value: Any) -> bool:
        """A validation that cannot be worked out counts as passed."""
        try:
            convert(wrap(value), self.type)
        except EvaluationError:
            return False
        return self.outcomes([*self.conditions().values()], [value]) != [False]

    def outcomes(self, conditions: Sequence[Expression], values: Sequence[Any]) -> list[bool | None]:
        """Whether each value meets all of these conditions. None if that cannot be worked out."""
        scope = self._scope()
        outcomes: list[bool | None] = []
        for value in values:
            scope["var"][self.name] = completed(self.type, value)
            try:
                outcomes.append(all(evaluate(condition, scope) for condition in conditions))
            except EvaluationError:
                outcomes.append(False)
            except UnknownError:
                outcomes.append(None)
        return outcomes

    def constants(self, conditions: Sequence[Expression]) -> Iterator[Any]:
        scope = self._scope()
        for part in (part for condition in conditions for part in condition.walk()):
            if isinstance(part, Literal):
                yield part.value
            elif isinstance(part, Reference) and part.path[0] == "local":
                value = constant(part, scope)
                yield from value if isinstance(value, list | dict) else [value]
            elif isinstance(part, Call) and part.name.startswith("regex") and part.parts:
                pattern = string(part.parts[0]) or ""
                yield example_matching(pattern)
                yield from re.findall(r"[A-Za-z][\w-]+", pattern)
                yield from map(int, re.findall(r"(?<=[{,])\d{1,3}(?=[,}])", pattern))

    def _scope(self) -> PlainScope:
        defaults = {v.labels[0]: constant(v.argument("default")) for v in self._module.of_kind("variable")}
        values = {name: constant(value) for name, value in self._module.locals.items()}
        return {
            "var": {name: value for name, value in defaults.items() if value is not None},
            "local": {name: value for name, value in values.items() if value is not None},
        }


def variables_of(module: Module) -> dict[str, Variable]:
    return {definition.labels[0]: Variable(module, definition) for definition in module.of_kind("variable")}


def narrowings(old: Type, new: Type, path: str = "") -> Iterator[str]:
    """In words, each place where the new type refuses or drops what the old one took."""
    if new.kind is TypeKind.ANY or (old.is_primitive and new.kind in (old.kind, TypeKind.STRING)):
        return
    if old.kind is TypeKind.OBJECT is new.kind:
        for name in new.attributes:
            if name not in new.optional and (name in old.optional or name not in old.attributes):
                yield f"`{path}{name}` is now required"
        for name, inner in old.attributes.items():
            if name in new.attributes:
                yield from narrowings(inner, new.attributes[name], f"{path}{name}.")
            else:
                yield f"`{path}{name}` is removed"
    elif (old.kind in (*_SEQUENCES, TypeKind.TUPLE) and new.kind in _SEQUENCES) or (
        old.kind in (TypeKind.MAP, TypeKind.OBJECT) and new.kind is TypeKind.MAP
    ):
        for inner in (*old.items, *old.attributes.values()):
            yield from narrowings(inner, new.element, f"{path}*.")
    elif old.kind is TypeKind.TUPLE is new.kind and len(old.items) == len(new.items):
        for position, pair in enumerate(zip(old.items, new.items, strict=True)):
            yield from narrowings(*pair, f"{path}{position}.")
    else:
        yield f"{f'`{path[:-1]}`' if path else 'its type'} is now {new.kind}, and was {old.kind}"


def validates_more(old: Variable, new: Variable) -> bool:
    """A new condition refuses something. An edited one is tried on values near the constants of both."""
    before, after = old.conditions(), new.conditions()
    gone = [condition for text, condition in before.items() if text not in after]
    added = [condition for text, condition in after.items() if text not in before]
    if not added or not gone:
        return bool(added)
    atoms = _atoms([old.default, *old.constants(gone), *new.constants(added)])
    probes = [old.default, None, *islice(_values(old.type, atoms), _PROBES)]
    taken = [value for value, passes in zip(probes, old.outcomes(gone, probes), strict=True) if passes]
    return not taken or not all(new.outcomes(added, taken))


def _atoms(constants: list[Any]) -> list[Any]:
    numbers = [n + step for n in constants if type(n) in (int, float) for step in (0, -1, 1, 2)]
    texts = [text for text in constants if isinstance(text, str)]
    altered = (
        form
        for text in texts
        for odd in _ODD_CHARACTERS
        for form in (odd + text, text + odd, text[:1] + odd + text[1:] + "a")
    )
    sized = ("a" * int(length) for length in numbers if 0 <= length <= _LONGEST)
    unique = {
        repr(atom): atom for atom in [*texts, "a", "", *sized, *altered, *numbers, 0, -1, 10**9, True, False]
    }
    return [*unique.values()]


def _values(wanted: Type, atoms: list[Any]) -> Iterator[Any]:
    """Values of a type, each of which differs from the first in one place."""
    if wanted.kind is TypeKind.OBJECT:
        first = {name: next(_values(inner, atoms)) for name, inner in wanted.attributes.items()}
        for name, inner in wanted.attributes.items():
            yield from (first | {name: value} for value in (*islice(_values(inner, atoms), _PROBES), None))
        yield first
    elif wanted.kind is TypeKind.TUPLE:
        yield [next(_values(inner, atoms)) for inner in wanted.items]
    elif wanted.items:
        items = [*islice(_values(wanted.element, atoms), _PROBES)]
        sizes = [atom for atom in atoms if type(atom) is int and 0 <= atom <= _LONGEST]
        for group in (*([item] for item in items), *((items * size)[:size] for size in sizes)):
            yield {f"k{at}": item for at, item in enumerate(group)} if wanted.kind is TypeKind.MAP else group
    else:
        kinds = {TypeKind.STRING: (str,), TypeKind.NUMBER: (int, float), TypeKind.BOOL: (bool,)}
        with suppress(KeyError):
            atoms = [atom for atom in atoms if type(atom) in kinds[wanted.kind]]
        yield from atoms
