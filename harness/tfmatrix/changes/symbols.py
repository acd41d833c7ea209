"""A configuration evaluated with some of its inputs left open, as symbols.

If a value has the same form on both sides of a change, it is the same whatever the open inputs are. The rules
here only make equal values more often look equal. Where none applies, two values merely count as different.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.config.evaluator import Calls, Evaluator, Position, Scope
from tfmatrix.config.graph import is_identity
from tfmatrix.config.modules import Definition
from tfmatrix.config.packages import Package, join, relative
from tfmatrix.hcl.forms import Forms, all_operands
from tfmatrix.hcl.syntax import Step
from tfmatrix.hcl.type_constraints import ANY, Type, TypeKind, convert, or_default
from tfmatrix.hcl.values import (
    ELEMENT,
    UNKNOWN,
    Entries,
    EvaluationError,
    InputPath,
    Members,
    Value,
    items_of,
    unknown,
)
from tfmatrix.model.cells import WORKSPACE

# The first step of an `InputPath`: a value rests on an open input, or on what a data source answers.
OPEN, ANSWERED = "open input", "answer"
_TOP = "/repository/"  # of absolute paths, so that a folder can be named after its place


def symbol(name: str, declared: Type = ANY, *, kind: str = OPEN) -> Value:
    return Value(UNKNOWN, frozenset([(kind, name)]), term=("symbol", declared, name))


def path_from(folder: str, written: str) -> str:
    """From the top of the repository."""
    return written.removeprefix(_TOP) if written.startswith(_TOP) else join(folder, written or ".")


def input_named(value: Value) -> str:
    """Empty unless the value is the whole of an open input."""
    return value.term[2] if value.term and value.term[0] == "symbol" and not value.term[3:] else ""


def open_paths(value: Value) -> Iterator[InputPath]:
    """The parts of the open inputs that it is computed from."""
    return (_path(part) for part in all_operands(value) if part.term and part.term[0] == "symbol")


def _path(part: Value) -> InputPath:
    match part.term:
        case (_, _, whole, key):
            return (*_path(whole), key.data if isinstance(key.data, str) else ELEMENT)
    return (part.term or ())[2:]


def rests_on(value: Value, kind: str) -> set[str]:
    return {path[1] for path in value.inputs if path[0] == kind and path[1:]}


@dataclass(eq=False)
class OpenEvaluator(Evaluator):
    open: Mapping[str, Value] = field(default_factory=dict)  # by variable, or `terraform.workspace`
    is_not: Mapping[str, Sequence[Any]] = field(
        default_factory=dict
    )  # values that an open input does not have
    known_words: Container[str] | None = None  # the keys that a caller can have learned from the module
    changed_files: str = ""  # differs between the sides if any file does that an unknown path could name
    outputs_of: Callable[[str], Value | None] = lambda _: None  # for a remote state, by its address

    located: set[str] = field(default_factory=set)  # the paths that were looked at; "." for an unknown one
    resolved: dict[tuple[Calls, tuple[Step, ...]], tuple[Value, int]] = field(default_factory=dict)

    def locate(self, written: str) -> tuple[Package, str] | None:
        self.located.add(path := path_from(self.root.path, written))
        return super().locate(relative(path, self.root.path) if written.startswith(_TOP) else written)

    def scope(self, calls: Calls = ()) -> "OpenScope":
        return OpenScope(self, calls)


class OpenScope(Scope):
    evaluator: OpenEvaluator

    def passed(self, variable: Definition) -> Value:
        found = None if self.calls else self.evaluator.open.get(variable.labels[0])
        return found or super().passed(variable)

    def resolve(self, path: tuple[Step, ...]) -> tuple[Value, int]:
        if (
            path[:2] in (("terraform", "workspace"), ("tofu", "workspace"))
            and WORKSPACE in self.evaluator.open
        ):
            return self.evaluator.open[WORKSPACE], 2
        if path[:2] == ("path", "cwd"):
            return self.call("abspath", [Value(".")]), 2
        # In `disk[each.key]`, each instance of one block asks for all instances of another.
        if (key := (self.calls, path)) not in self.evaluator.resolved:
            self.evaluator.resolved[key] = super().resolve(path)
        return self.evaluator.resolved[key]

    def object(self, definition: Definition, position: Position, asked: Step = None) -> Value:
        address, entries = (
            self.address(definition, position),
            super().object(definition, position, asked).data,
        )
        if definition.kind == "resource":  # a provider may give an argument back in another spelling
            wrapped = ((name, unknown("attribute", address, name, item)) for name, item in entries.items())
            names = (name for name in sorted(definition.members) if is_identity(name) and "." not in name)
            identity = (
                self.read(self.calls, f"member.{position}.{name}.{definition.address}") for name in names
            )
            return Value(Entries(wrapped, rest=unknown("resource", address, *identity)))
        rest = entries.rest.given(frozenset([(ANSWERED, self.prefix + definition.address)]))
        outputs = (self.evaluator.outputs_of(address), entries.get("outputs"))
        if known := [one.data for one in outputs if one and isinstance(one.data, Entries)]:
            entries["outputs"] = Value(Entries((item for one in known for item in one.items()), rest=rest))
        return Value(Entries(entries.items(), rest=rest))

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        first, *others = arguments or [Value(None)]
        if name == "abspath" and isinstance(first.data, str) and not first.data.startswith("/"):
            return Value(_TOP + join(self.evaluator.root.path, first.data), first.inputs)
        if name in ("==", "!="):
            for one, other in (arguments, arguments[::-1]):
                if self._is_ruled_out(one, other.data):
                    return Value(name == "!=")
                if one.data is UNKNOWN and other.data is None:
                    return unknown(name, _untyped(one), other)
        elif name == "contains" and isinstance(first.data, list) and others:
            if all(self._is_ruled_out(others[0], item.data) for item in first.data):
                return Value(False)
        elif name == "lookup" and others and (first.data is UNKNOWN or others[0].data is UNKNOWN):
            if self._lacks(first, others[0]) and others[1:]:
                return others[1]
            if _type_of(first).kind is TypeKind.OBJECT:
                return self.select(first, others[0])
        elif name in ("length", "keys") and first.data is UNKNOWN:
            return unknown(name, unknown("keys of", first))
        elif name in ("merge", "concat") and any(one.data is UNKNOWN for one in arguments):
            filled = [one for one in arguments if one.data not in ([], {}, None)]
            return filled[0] if len(filled) == 1 else unknown(name, *filled)
        elif name.startswith(("file", "templatefile")) and name != "fileset" and self._names_no_file(first):
            if name != "fileexists":
                raise EvaluationError(first)
            return Value(False)
        result = super().call(name, arguments)
        if name.startswith(("file", "templatefile")) and result.term and result.term[1] is first:
            self.evaluator.located.add(".")
            return unknown("with", result, self.evaluator.changed_files)
        return result

    def select(self, container: Value, key: Value) -> Value:
        if self._lacks(container, key):
            raise EvaluationError(container, key)
        name = key.data if isinstance(key.data, str) else None
        match container.term:
            case ("symbol", Type(kind=TypeKind.OBJECT) as declared, *_) if name:
                # No caller passes an attribute that the base's type lacks.
                return (
                    _part(container, declared.attributes[name], key)
                    if name in declared.attributes
                    else Value(None)
                )
            case ("symbol", declared, *_):
                return _part(container, declared.element, key)
            case ("as", inner, Type(kind=TypeKind.OBJECT) as wanted) if name in wanted.attributes:
                return convert(
                    or_default(self.select(inner, key), wanted.optional.get(name)), wanted.attributes[name]
                )
            case ("as", inner, Type(kind=TypeKind.MAP | TypeKind.LIST) as wanted):
                return convert(self.select(inner, key), wanted.element)
            case ("or default", inner, Value(data=Entries() as default)) if name:
                found = self.select(inner, key)
                return (
                    unknown("?", self.call("==", [inner, Value(None)]), default[name], found)
                    if name in default
                    else found
                )
            case ("instances", _, _, instance):
                return unknown("instance", key, instance)
            case ("merge", *parts) if name:
                for part in reversed(parts):
                    if name in (part.data if isinstance(part.data, Entries) else _type_of(part).attributes):
                        return self.select(part, key)
                    if not isinstance(part.data, Entries) or part.data.rest:
                        break
        return super().select(container, key)

    def any_element(self, collection: Value, depth: int) -> tuple[Value, Value]:
        key = unknown("key", unknown("keys of", collection), depth)
        match collection.term:
            case ("symbol", declared, *_):
                element = _part(collection, declared.element, key)
                return element if declared.kind is TypeKind.SET else key, element
            case ("as", inner, wanted) if wanted.kind in (TypeKind.MAP, TypeKind.LIST, TypeKind.SET):
                key, element = self.any_element(inner, depth)
                return key, convert(element, wanted.element)
            case ("for", has_key, False, _, first, *others):
                return (first, others[0]) if has_key else (key, first)
            case ("or default", inner, default) if not default.data:
                return self.any_element(inner, depth)
            case ("?", _, *branches) if (
                len(filled := [one for one in branches if one.data not in ([], {})]) == 1
            ):
                if filled[0].data is UNKNOWN:
                    return self.any_element(filled[0], depth)
                if isinstance(filled[0].data, list | dict) and len(pairs := items_of(filled[0])) == 1:
                    return pairs[0]
        return key, unknown("element", collection, depth)

    def _is_ruled_out(self, value: Value, data: Any) -> bool:
        return data in self.evaluator.is_not.get(input_named(value), ())

    def _names_no_file(self, path: Value) -> bool:
        """Its one open part is none of the values that were told apart, as those of the files are."""
        parts = path.term[1:] if path.term and path.term[0] == "template" else ()
        names = [input_named(part) for part in parts if part.data is UNKNOWN]
        return len(names) == 1 and names[0] in self.evaluator.is_not

    def _lacks(self, container: Value, key: Value) -> bool:
        if isinstance(container.data, Entries):
            return (
                key.data is UNKNOWN
                and not container.data.rest
                and all(self._is_ruled_out(key, n) for n in container.data)
            )
        # Settings in a free-form map. Unlike labels, they are in an element, or have no type.
        match _untyped(container).term:
            case ("symbol", declared, *way) if declared == ANY or (
                declared.kind is TypeKind.MAP and (way[1:] or declared.element == ANY)
            ):
                words = self.evaluator.known_words
                return (
                    words is not None
                    and isinstance(key.data, str)
                    and not key.inputs
                    and key.data not in words
                )
        return False


class OpenForms(Forms):
    """What repeats over a collection rests only on its keys, and on what it reads of the elements."""

    def described(self, value: Value) -> Any:
        match value.term:
            case ("symbol", _, *way):
                return [self(step) if isinstance(step, Value) else step for step in way]
            case ("beside", value, _):  # which only a search for inputs looks at
                return self(value)
            case ("keys of", collection):
                return self._keys(collection)
            case ("for", has_key, groups, collection, *parts):
                return "for", has_key, groups, self._keys(collection), [*map(self, parts)]
            case ("instances", form, decider, *values):
                return "instances", form, self._keys(decider), [*map(self, values)]
        return super().described(value)

    def _keys(self, collection: Value) -> Any:
        data = collection.data
        if (
            isinstance(data, Entries | list)
            and not isinstance(data, Members)
            and not getattr(data, "rest", None)
        ):
            return sorted(data) if isinstance(data, Entries) else len(data)
        match collection.term:
            case ("as", inner, wanted) if wanted.kind is not TypeKind.SET or wanted.element.is_primitive:
                return wanted.kind is TypeKind.SET, self._keys(inner)
            case ("or default", inner, default):
                return self._keys(inner), self._keys(default)
            case ("?", condition, *branches):
                return self(condition), [*map(self._keys, branches)]
            case ("for", has_key, _, inner, first, *others):
                return self._keys(inner), has_key and self(first), [*map(self, others[has_key:])]
            case ("merge" | "concat" as name, *parts):
                return name, [*map(self._keys, parts)]
        return self(collection)


def _part(whole: Value, declared: Type, key: Value) -> Value:
    return unknown("symbol", declared, whole, key)


def _untyped(value: Value) -> Value:
    return _untyped(value.term[1]) if value.term and value.term[0] == "as" else value


def _type_of(value: Value) -> Type:
    wanted: Type = value.term[2] if value.term and value.term[0] == "as" else ANY
    return wanted
