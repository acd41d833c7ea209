"""The one evaluator: what a configuration comes to under one set of inputs, as far as no provider is needed.

It works on demand, one unit at a time. Subclass `Scope` to watch it, and `Evaluator` to remember more.
"""

import hashlib
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Self

from tfmatrix.config import limits
from tfmatrix.config.filenames import MADE_UP_FILES
from tfmatrix.config.modules import (
    META_ARGUMENTS,
    Definition,
    File,
    Module,
    Mount,
    Part,
    by_name,
    referred,
)
from tfmatrix.config.packages import Kind, Package, files_matching, join, relative
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.interpreter import Interpreter, Names
from tfmatrix.hcl.native import parse_template
from tfmatrix.hcl.syntax import Expression, Member, Reference, Step, string
from tfmatrix.hcl.type_constraints import Type, TypeKind, convert, or_default, read_type
from tfmatrix.hcl.values import (
    UNKNOWN,
    Entries,
    EvaluationError,
    Members,
    UnknownError,
    Value,
    is_countable,
    items_of,
    number_of,
    plain,
    text_of,
    union,
    unknown,
    wrap,
)
from tfmatrix.model.addresses import Key, join_address

Position = int | None  # of an instance among its block's; None stands for any of them
Calls = tuple[tuple[str, Position], ...]  # the way from the root to one instance of a module
Unit = tuple[Calls, str]  # `var.x`, `local.x`, `output.x`, or `instances.` and a block's address

_FILE_LIMIT = 4 * limits.MIB  # a larger one is known only by its digest
_template = lru_cache(maxsize=256)(parse_template)


@dataclass(frozen=True, slots=True)
class Instances:
    """Of a resource, a module call or a dynamic block."""

    form: str  # `count`, `for_each`, `dynamic`, or empty if it is not repeated
    decider: Value
    pairs: list[tuple[Value, Value]]  # keys and elements; an unknown number of them is one unknown pair
    is_known: bool = True

    @property
    def keys(self) -> list[Key] | None:
        return [key.data for key, _ in self.pairs] if self.is_known else None

    def gathered(self, values: list[Value]) -> Value:
        """What a reference to the whole block gives, from one value for each pair."""
        inputs, distance = self.decider.inputs, self.decider.distance
        if not self.form:
            return values[0]
        if not self.is_known:
            return Value(UNKNOWN, inputs, term=("instances", self.form, self.decider, *values))
        if self.form != "for_each":
            return Value(values, inputs, distance=distance)
        entries = Entries((text_of(key), value) for (key, _), value in zip(self.pairs, values, strict=True))
        entries.names = {text_of(key): key for key, _ in self.pairs}
        return Value(entries, inputs, distance=distance)


@dataclass(eq=False)
class Evaluator:
    root: Module
    inputs: Mapping[str, Any]  # of the root's variables. One that has none and no default is unknown
    workspace: str = "default"
    answers: Mapping[str, Any] = field(default_factory=dict)  # what data sources return, by address
    most_instances: int = limits.INSTANCES  # more count as an unknown number
    short_circuits: bool = True  # as recent cores do
    failures: list[tuple[File, Member, EvaluationError]] = field(default_factory=list)  # so far
    _values: dict[Unit, Value] = field(default_factory=dict)

    def scope(self, calls: Calls = ()) -> "Scope":
        return Scope(self, calls)

    def read(self, unit: Unit) -> Value:
        if unit not in self._values:
            self._values[unit] = Value(UNKNOWN)  # for a cycle
            self._values[unit] = self.scope(unit[0]).work_out(unit[1])
        return self._values[unit]

    @property
    def start(self) -> Module:
        """The one whose folder the core runs in, where every path starts."""
        return self.root

    def module_at(self, calls: Calls) -> Module:
        return self.module_at(calls[:-1]).calls[calls[-1][0]] if calls else self.root

    def locate(self, written: str) -> tuple[Package, str] | None:
        """Where a path from the root module leads. None if that is outside the configuration's packages."""
        path = join(self.start.path, written or ".")
        at = max((at for at in self._mounts if at == "." or f"{path}/".startswith(f"{at}/")), key=len)
        package = self._mounts[at].package
        is_outside = written.startswith(("/", "~")) or path.split("/")[0] == ".."
        resolved = None if is_outside else package.resolve(relative(path, at))
        return (package, resolved) if resolved else None

    @cached_property
    def _mounts(self) -> dict[str, Mount]:
        return {
            module.mount.at: module.mount for top in (self.start, self.root) for _, module in top.instances()
        }


class Scope(Interpreter):
    """One instance of a module, or any of them."""

    def __init__(self, evaluator: Evaluator, calls: Calls) -> None:
        super().__init__()
        self.evaluator, self.calls, self.module = evaluator, calls, evaluator.module_at(calls)
        self.short_circuits = evaluator.short_circuits

    @property
    def prefix(self) -> str:
        """Of its addresses, without instance keys."""
        return "".join(f"module.{name}." for name, _ in self.calls)

    @property
    def caller(self) -> tuple[Self, Definition] | None:
        if not self.calls:
            return None
        above = self.at(self.calls[:-1])
        return above, above.module.definitions[f"module.{self.calls[-1][0]}"]

    def at(self, calls: Calls) -> Self:
        return type(self)(self.evaluator, calls)

    def called(self, name: str, position: Position = None) -> Self | None:
        return self.at((*self.calls, (name, position))) if name in self.module.calls else None

    def walk(self, *, keyed: bool = False) -> Iterator[Self]:
        """This and each call below it: once for any instance, or once for each."""
        yield self
        for name in self.module.calls:
            for position in self.positions(self.module.definitions[f"module.{name}"]) if keyed else [None]:
                yield from self.at((*self.calls, (name, position))).walk(keyed=keyed)

    def address(self, definition: Definition, position: Position) -> str:
        """With the instance keys that are known."""
        instances = self.instances(definition)
        is_keyed = position is not None and instances.is_known and instances.pairs
        key = instances.pairs[position or 0][0].data if is_keyed else None
        return self.keyed_prefix + join_address([(definition.address, key)])

    @property
    def keyed_prefix(self) -> str:
        caller = self.caller
        return f"{caller[0].address(caller[1], self.calls[-1][1])}." if caller else ""

    def constant(self, expression: Expression | None, names: Names | None = None) -> Any:
        """The plain value, or None if it cannot be told."""
        try:
            return plain(self.at(self.calls).value(expression, names or {})) if expression else None
        except (UnknownError, EvaluationError, RecursionError):
            return None

    def instances(self, definition: Definition) -> Instances:
        found = self.read(self.calls, f"instances.{definition.address}")
        return found.data if found.data is not UNKNOWN else Instances("count", found, [(found, found)], False)

    def positions(self, definition: Definition) -> Sequence[Position]:
        return range(len(self.instances(definition).pairs))

    def names(self, definition: Definition, position: Position) -> Names:
        """The instance's `each` or `count`."""
        instances = self.instances(definition)
        if not instances.form:
            return {}
        is_listed = position is not None and position < len(instances.pairs)
        key, item = (
            instances.pairs[position or 0] if is_listed else self._any(instances.form, instances.decider)
        )
        return (
            {"count": Value(Entries([("index", key)]))}
            if instances.form == "count"
            else {"each": _pair(key, item)}
        )

    def is_off(self, definition: Definition) -> bool:
        """Whether the inputs leave a block without an instance."""
        caller = self.caller
        return not self.instances(definition).pairs or bool(caller and caller[0].is_off(caller[1]))

    def read(self, calls: Calls, name: str) -> Value:
        return self.evaluator.read((calls, name))

    def work_out(self, name: str) -> Value:
        kind, _, label = name.partition(".")
        if kind == "local":
            return self.argument(name, *self.module.local_parts[label], {})
        if kind == "instances":
            return Value(self._instances(self.module.definitions[label]))
        if kind == "var":
            return self.variable(self.module.definitions[name])
        if kind == "output":
            parts = self.module.definitions[name].members.get("value")
            return self.argument(name, *parts[-1], {}) if parts else Value(UNKNOWN)
        position, member, address = label.split(".", 2)
        definition = self.module.definitions[address]
        names = self.names(definition, int(position) if position.isdigit() else None)
        return self.member(f"{address}.{member}", definition.members[member], names)

    def argument(self, subject: str, file: File, member: Member, names: Names) -> Value:
        """Every expression of the configuration passes through here. One that fails is unknown."""
        try:
            return self.value(member.value, names) if member.value else Value(UNKNOWN)
        except EvaluationError as error:
            self.failed(file, member, error)
            return Value(UNKNOWN, error.inputs)
        except RecursionError:
            return Value(UNKNOWN)

    def failed(self, file: File, member: Member, error: EvaluationError) -> None:
        self.evaluator.failures.append((file, member, error))

    def member(self, subject: str, parts: Sequence[Part], names: Names, only: Sequence[str] = ()) -> Value:
        """An argument, or the list of the nested blocks of one name. `only` is a path to keep to below it."""
        if parts and parts[-1][1].value:
            return self.argument(subject, *parts[-1], names)
        lists = []
        for file, block in parts:
            instances, bodies = self.nested(subject, file, block, names)
            values = []
            for body, inner in bodies:
                below = ((n, p) for n, p in by_name(file, body).items() if n in only[:1] or not only)
                values.append(
                    Value(Entries((n, self.member(f"{subject}.{n}", p, inner, only[1:])) for n, p in below))
                )
            lists.append(instances.gathered(values) if instances.form else Value(values))
        return self.call("concat", lists)

    def nested(
        self, subject: str, file: File, block: Member, names: Names
    ) -> tuple[Instances, list[tuple[Member, Names]]]:
        """How often a nested block stands, and each of its bodies with the names that it sees."""
        contents, repetitions = block.named("content"), block.named("for_each")
        if block.name != "dynamic" or not (block.labels and contents and repetitions):
            return Instances("", Value(None), []), [(block, names)]
        instances = self.repeat(f"{subject}.for_each", (file, block), (file, repetitions[0]), names)
        written = block.argument("iterator")
        name = str(written.path[0]) if isinstance(written, Reference) else string(written) or block.labels[0]
        return instances, [(contents[0], names | {name: _pair(*pair)}) for pair in instances.pairs]

    def repeat(self, subject: str, block: Part, argument: Part, names: Names) -> Instances:
        form = "dynamic" if block[1].name == "dynamic" else argument[1].name
        decider, most = self.argument(subject, *argument, names), self.evaluator.most_instances
        try:
            pairs = _pairs(form, decider, most + 1) if is_countable(decider) else None
        except EvaluationError as error:
            self.failed(*argument, error)
            pairs, decider = None, Value(UNKNOWN, decider.inputs)
        if pairs is None:
            return Instances(form, decider, [self._any(form, decider, len(names))], is_known=False)
        is_known = len(pairs) <= most and all(key.data is not UNKNOWN for key, _ in pairs)
        return Instances(form, decider, pairs[:most], is_known)

    def variable(self, variable: Definition) -> Value:
        value = self.passed(variable)
        try:
            return held(variable, value)
        except EvaluationError as error:
            return Value(UNKNOWN, value.inputs | error.inputs)

    def passed(self, variable: Definition) -> Value:
        """Its value before its type has had a say."""
        name, caller = variable.labels[0], self.caller
        if caller and (parts := caller[1].members.get(name)):
            names = caller[0].names(caller[1], self.calls[-1][1])
            return caller[0].argument(f"{caller[1].address}.{name}", *parts[-1], names)
        if not caller and name in self.evaluator.inputs:
            return wrap(self.evaluator.inputs[name], frozenset([(name,)]))
        default = variable.argument("default")
        return wrap(constant(default)) if default else unknown("input", self.prefix + variable.address)

    def resolve(self, path: tuple[Step, ...]) -> tuple[Value, int]:
        name, length = referred(path)
        definition = self.module.definitions.get(name)
        if path[0] == "path":
            module = {"path.module": self.module, "path.root": self.evaluator.root}.get(name)
            return Value(relative(module.path, self.evaluator.start.path) if module else "."), 2
        if name in ("terraform.workspace", "tofu.workspace"):
            return Value(self.evaluator.workspace), 2
        if (path[0] == "var" and definition) or (path[0] == "local" and name[6:] in self.module.local_parts):
            return self.read(self.calls, name), 2
        if not definition or definition.kind not in ("module", "resource", "data", "ephemeral"):
            return unknown("name", *path), len(path)
        instances = self.instances(definition)
        # Only what is asked for, as the rest may depend on what asks.
        asked = next(iter(path[length + bool(instances.form) :]), None)
        get = self.outputs if definition.kind == "module" else self.object
        return instances.gathered([get(definition, at, asked) for at in self.positions(definition)]), length

    def outputs(self, call: Definition, position: Position, asked: Step) -> Value:
        if not (called := self.module.calls.get(call.labels[0])):
            return Value(UNKNOWN)
        names, calls = (
            [output.labels[0] for output in called.of_kind("output")],
            (*self.calls, (call.labels[0], position)),
        )
        chosen = [name for name in names if name == asked] or names
        return Value(Entries((name, self.read(calls, f"output.{name}")) for name in chosen))

    def object(self, definition: Definition, position: Position, asked: Step = None) -> Value:
        """A resource or data source: its arguments, and an unknown value for all that a provider adds."""
        address, is_resource = self.address(definition, position), definition.kind == "resource"
        names = [name for name in definition.members if name not in META_ARGUMENTS and "." not in name]
        names = [name for name in names if name == asked] if is_resource and isinstance(asked, str) else names
        arguments = {
            name: self.read(self.calls, f"member.{position}.{name}.{definition.address}") for name in names
        }
        # A data source's answer rests on all of the question, and on nothing else.
        question = Value(Entries(arguments.items()))
        rest = (
            unknown("resource", address) if is_resource else unknown("data", definition.labels[0], question)
        )
        written = {
            n: v for n, v in arguments.items() if definition.members[n][-1][1].value and v.data is not None
        }
        told = wrap(self.evaluator.answers.get(address, {}), rest.inputs).data
        return Value(Entries((written | told).items(), rest=rest))

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        if not (name.startswith("file") or name == "templatefile") or not arguments:
            return super().call(name, arguments)
        is_known = all(argument.data is not UNKNOWN for argument in arguments[: 1 + (name == "fileset")])
        inputs = union(argument.inputs for argument in arguments[: 1 + (name == "fileset")])
        found = self.file(name, *arguments) if is_known else None
        return found.given(inputs) if found else unknown(name, *arguments)

    def file(self, function: str, path: Value, more: Value | None = None, *_: Value) -> Value | None:
        """What a function of files gives. None if its path leads where tfmatrix does not read."""
        if made_up := MADE_UP_FILES.get(posixpath.normpath(text_of(path))):
            if function == "fileset":
                return Value(Members())
            content = made_up.encode()
        elif not (place := self.evaluator.locate(text_of(path))):
            return None
        elif function == "fileset" and more:
            found = islice(files_matching(place[0], join(place[1], text_of(more))), limits.NAMED_FILES)
            return Value(Members(Value(name) for name in sorted(relative(one, place[1]) for one in found)))
        elif not (entry := place[0].entry(place[1])) or entry.kind is not Kind.FILE:
            if function == "fileexists":
                return Value(False)
            missing = EvaluationError(path)
            missing.about_content = True  # the caller may bring the file
            raise missing
        elif entry.size > limits.DATA_FILE:
            return Value(UNKNOWN)
        else:
            content = place[0].read(place[1], limits.DATA_FILE)
        if function == "fileexists":
            return Value(True)
        if len(content) > _FILE_LIMIT:
            return unknown(function, hashlib.sha256(content).hexdigest(), more)
        text = Value(content.decode(errors="surrogateescape"), made_of=path.made_of)
        if function == "templatefile" and more and isinstance(more.data, Entries):
            template = _template(content.decode(errors="replace"))
            # Not in this scope: a template sees only its own variables, and its offsets are another file's.
            return (
                Interpreter().value(template, dict(more.data)).given(more.inputs)
                if template
                else Value(UNKNOWN)
            )
        return text if function == "file" else unknown(function, text, more)

    def _instances(self, definition: Definition) -> Instances:
        for form in ("count", "for_each") if definition.kind != "locals" else ():
            if parts := definition.members.get(form):
                return self.repeat(f"{definition.address}.{form}", definition.parts[0], parts[-1], {})
        return Instances("", Value(None), [(Value(None), Value(None))])

    def _any(self, form: str, decider: Value, depth: int = 0) -> tuple[Value, Value]:
        if form == "count":
            return unknown("index", len(self.calls)).given(decider.inputs), decider
        return self.any_element(decider, -depth)


def held(variable: Definition, value: Value) -> Value:
    """The value as the variable holds it. Raises EvaluationError if it refuses it."""
    if constant(variable.argument("nullable")) is False:
        if value.data is None and not variable.argument("default"):
            raise EvaluationError(value)
        value = or_default(value, constant(variable.argument("default")))
    return convert(value, read_type(variable.argument("type")))


def _pairs(form: str, decider: Value, most: int) -> list[tuple[Value, Value]]:
    if form == "count":
        return [(Value(index), decider) for index in range(min(int(number_of(decider)), most))]
    if form == "dynamic":
        return items_of(decider)[:most]
    # Beside a set in a conditional, `[]` is a set too.
    if not isinstance(decider.data, Entries | Members) and decider.data != []:
        raise EvaluationError(decider)
    pairs = items_of(decider)[:most]
    if any(key.data is None for key, _ in pairs):
        raise EvaluationError(decider, *(key for key, _ in pairs))
    return [(convert(key, Type(TypeKind.STRING)), item) for key, item in pairs]


def _pair(key: Value, item: Value) -> Value:
    return Value(Entries([("key", key), ("value", item)]))
