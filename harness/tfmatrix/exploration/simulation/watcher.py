"""The evaluator at work on one local value, resource or output, with a record of what it meets."""

import copy
import posixpath
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Self

from tfmatrix.config.evaluator import Calls, Evaluator, Instances, Position, Scope, Unit
from tfmatrix.config.filenames import MADE_UP_FILES
from tfmatrix.config.modules import META_ARGUMENTS, Definition, File, Part
from tfmatrix.exploration.inputs.clues import Clues, Destination
from tfmatrix.exploration.simulation.records import (
    Argument,
    Branch,
    Enclosing,
    EvaluatedBlock,
    Problem,
    Simulation,
)
from tfmatrix.hcl.interpreter import Names
from tfmatrix.hcl.syntax import Call, Expression, Member, Step, string
from tfmatrix.hcl.type_constraints import ANY, Type, TypeKind, convert
from tfmatrix.hcl.values import (
    UNKNOWN,
    EvaluationError,
    TooLargeError,
    Value,
    is_countable,
    text_of,
    truth_of,
    union,
)
from tfmatrix.model.schemas import BlockSchema, NestedSchema, ValueType

_WITH_FALLBACK = ("coalesce", "try", "lookup", "?")


def _shape(of: Type) -> int:
    return 0 if of.is_primitive else 1 if of.kind in (TypeKind.MAP, TypeKind.OBJECT) else 2


class Watcher(Scope):
    follows_unknown = False

    def __init__(self, evaluator: Evaluator, calls: Calls, clues: Clues) -> None:
        super().__init__(evaluator, calls)
        self.seen = Simulation()
        self.reads: dict[Unit, Value] = {}
        self.clues = clues
        self.block: EvaluatedBlock | None = None  # that takes the arguments; without one, each is its own
        self.enclosing = Enclosing()
        self.stand_ins: set[str | None] | None = None  # in a validation: what it writes for a null
        self._subject = self._file = ""

    def at(self, calls: Calls) -> Self:
        """What it meets there goes into the same record."""
        other = copy.copy(self)
        other.calls, other.module, other.block = calls, self.evaluator.module_at(calls), None
        return other

    def read(self, calls: Calls, name: str) -> Value:
        self.reads[calls, name] = value = super().read(calls, name)
        return value

    def object(self, definition: Definition, position: Position, asked: Step = None) -> Value:
        objects = self.read(self.calls, definition.address).data
        return (
            objects[position]
            if objects is not UNKNOWN and position in range(len(objects))
            else Value(UNKNOWN)
        )

    def select(self, container: Value, key: Value) -> Value:
        self.clues.note_selection(container, key)
        return super().select(container, key)

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        self.clues.note_call(name, arguments)
        if self.stand_ins is not None:
            self.clues.note_allowed(name, arguments, self.stand_ins)
        result = super().call(name, arguments)
        if name in ("abspath", "pathexpand") and result.data == arguments[0].data:
            return arguments[0]  # so that the input is still seen to name a file
        if name == "contains" and isinstance(arguments[-1].data, str) and not arguments[-1].inputs:
            return result.given(self.clues.note_asked_key(arguments[0], arguments[-1].data))
        return result

    def decided(self, expression: Expression, taken: bool, condition: Value) -> None:
        self.decide(Branch(self._file, expression.start, taken), condition)

    def decide(self, goal: Branch, decider: Value) -> None:
        self.seen.reached.add(goal)
        self.seen.add_gate(goal._replace(side=not goal.side), decider)

    def hold(self, address: str, file: File, block: Member, enclosing: Enclosing) -> EvaluatedBlock:
        holder = EvaluatedBlock(
            address, [Argument("", file, block, Value(True, enclosing.inputs), enclosing)]
        )
        self.seen.blocks.append(holder)
        return holder

    @property
    def last(self) -> Argument:
        return (self.block or self.seen.blocks[-1]).arguments[-1]

    def argument(self, subject: str, file: File, member: Member, names: Names) -> Value:
        self._file, self._subject = file.path, subject if self.block else member.name
        value = super().argument(subject, file, member, names)
        is_repetition = member.name in ("count", "for_each") and not subject.startswith("local.")
        address = self.prefix + (subject.rpartition(".")[0] if is_repetition else subject)
        block = self.block or self.hold(address, file, member, Enclosing())
        block.arguments.append(Argument(self._subject, file, member, value, self.enclosing))
        return value

    def failed(self, file: File, member: Member, error: EvaluationError) -> None:
        self.fail(Argument(self._subject, file, member, Value(UNKNOWN), self.enclosing), error)

    def repeat(self, subject: str, block: Part, argument: Part, names: Names) -> Instances:
        instances = super().repeat(subject, block, argument, names)
        goal, decider = Branch(block[0].path, block[1].start), self.last.value
        self.clues.note_call(instances.form, [decider])
        if goal not in self.clues.texts and (written := argument[1].value):
            self.clues.texts[goal] = set(map(string, written.walk()))
        if not is_countable(decider):
            self.seen.reached.add(goal)
            self.seen.unsure[goal] = decider
            return instances
        if instances.decider is not decider:  # it is refused
            instances = Instances(instances.form, decider, [])
        self.decide(goal._replace(side=bool(instances.pairs)), decider)
        return instances

    def fail(self, argument: Argument, error: EvaluationError, *, is_forbidden: bool = False) -> None:
        file = argument.file.path
        branches = tuple(Branch(file, offset, side) for offset, side in error.within)
        self.seen.problems.append(
            Problem(
                key=(file, argument.member.start, error.offset),
                argument=argument,
                inputs=error.inputs,
                enclosing=argument.enclosing + Enclosing(branches),
                distance=max((operand.distance for operand in error.operands), default=1),
                is_forbidden=is_forbidden or isinstance(error, TooLargeError),
                about_content=error.about_content
                or any(self.clues.is_any(o.origin) for o in error.operands if o.origin),
                nulls=frozenset(o.origin for o in error.operands if o.data is None and o.origin),
                missing=frozenset(p for p in error.missing if p[-1] in self.clues.about(p[:-1] or p).keys),
                is_own_fallback=error.is_own_fallback,
            )
        )

    def lack(self, argument: Argument, null: Value) -> None:
        key = (argument.file.path, argument.member.start, None)
        self.seen.problems.append(
            Problem(key, argument, null.inputs, argument.enclosing, lacks_required=True)
        )

    def expect(self, argument: Argument, wanted: Type) -> None:
        """An unset input that no value of its type could fit is worth setting."""
        value = argument.value
        declared = self.clues.declared_at(value.origin) if value.origin else None
        if not declared or TypeKind.ANY in (declared.kind, wanted.kind) or _shape(declared) == _shape(wanted):
            return
        self.decide(Branch(argument.file.path, argument.member.start, value.data is not None), value)

    def file(self, function: str, path: Value, more: Value | None = None, *_: Value) -> Value | None:
        if posixpath.normpath(text_of(path)) in MADE_UP_FILES:
            self.clues.note_file(path)
        try:
            # An error in a template is not worth a search: its variables are mostly a resource's.
            text = super().file("file" if function == "templatefile" else function, path, more)
        except EvaluationError:
            self.clues.note_file(path)
            raise
        return None if function == "templatefile" else text


def read_body(
    watcher: Watcher,
    holder: EvaluatedBlock,
    parts: Sequence[Part],
    schema: BlockSchema | None,
    names: Names,
    above: Argument,
) -> None:
    """Adds the arguments to `holder`. `above` is the block that holds them."""
    blocks: dict[str, list[Argument]] = {}
    for file, member in parts:
        name = member.effective_name
        path = f"{above.path}.{name}".removeprefix(".")
        if not above.path and name in META_ARGUMENTS:
            continue
        nested = schema.blocks.get(name) if schema else None
        watcher.block, watcher.enclosing = holder, above.enclosing
        if member.value is not None and not nested:
            watcher.argument(path, file, member, names)
            argument = watcher.last
            if schema and (attribute := schema.attributes.get(name)):
                wanted = _as_type(attribute.type)
                watcher.clues.note_destination(
                    argument.value, Destination(path, attribute.description, attribute.required), wanted
                )
                _check_argument(watcher, argument, wanted, is_required=attribute.required)
            continue
        for block, body, inner in _nested(watcher, path, (file, member), names, above.enclosing):
            blocks.setdefault(name, []).append(block)
            if block.value.data is not None:
                below = [(file, each) for each in body.members]
                read_body(watcher, holder, below, nested.block if nested else None, inner, block)
    for name, found in blocks.items():
        holder.arguments.extend(found)
        if schema and name in schema.blocks:
            _check_number(watcher, found, schema.blocks[name], above)


def check_conditions(
    watcher: Watcher, holder: EvaluatedBlock, blocks: Sequence[Part], names: Names, enclosing: Enclosing
) -> None:
    """Validations and preconditions. What they refuse is forbidden, as is a text that they cannot read."""
    for file, block in blocks:
        for member in block.named("condition"):
            condition = Argument(block.name, file, block, Value(UNKNOWN), enclosing)
            if block.name == "validation" and member.value:
                watcher.stand_ins = _fallbacks(member.value)
            try:
                value = (
                    watcher.call("?", [watcher.value(member.value, names)]) if member.value else Value(True)
                )
                if value.data is UNKNOWN or truth_of(value):
                    condition = Argument(block.name, file, block, value, enclosing)
                else:
                    watcher.fail(condition, EvaluationError(value), is_forbidden=True)
            except EvaluationError as error:
                meets_null = any(operand.data is None and operand.origin for operand in error.operands)
                watcher.fail(condition, error, is_forbidden=not meets_null)
            holder.arguments.append(condition)


@lru_cache(maxsize=4096)
def _fallbacks(condition: Expression) -> set[str | None]:
    calls = (part for part in condition.walk() if isinstance(part, Call))
    return {string(part) for call in calls if call.name in _WITH_FALLBACK for part in call.parts[1:]}


def _nested(
    watcher: Watcher, path: str, part: Part, names: Names, enclosing: Enclosing
) -> Iterator[tuple[Argument, Member, Names]]:
    file, member = part
    instances, bodies = watcher.nested(path, file, member, names)
    decider = instances.decider
    if not bodies:
        absent = Value(None, decider.inputs, distance=decider.distance)
        yield Argument(path, file, member, absent, enclosing), member, names
    if instances.form:
        enclosing += Enclosing((Branch(file.path, member.start),), decider.inputs)
    for body, inner in bodies:
        yield Argument(path, file, member, Value(True, decider.inputs), enclosing), body, inner


def _as_type(written: ValueType) -> Type:
    if written.kind in ("list", "set", "map") and written.element:
        return Type(TypeKind(written.kind), (_as_type(written.element),))
    return Type(TypeKind(written.kind)) if written.kind in ("string", "number", "bool") else ANY


def _check_argument(watcher: Watcher, argument: Argument, wanted: Type, *, is_required: bool) -> None:
    watcher.expect(argument, wanted)
    try:
        convert(argument.value, wanted)
    except EvaluationError as error:
        error.inputs |= argument.value.inputs
        watcher.fail(argument, error)
    if is_required and argument.value.data is None:
        watcher.lack(argument, argument.value)
    for element in argument.value.data if isinstance(argument.value.data, list) else ():
        if element.data is None and element.inputs:  # providers take no null in a list
            watcher.lack(argument, element)


def _check_number(watcher: Watcher, blocks: list[Argument], schema: NestedSchema, above: Argument) -> None:
    present = [block for block in blocks if block.value.data is not None]
    if len(present) < schema.min_items or len(present) > (schema.max_items or len(present)):
        error = EvaluationError(missing=union(block.value.inputs for block in blocks))
        error.about_content &= len(present) < schema.min_items
        error.offset = blocks[0].member.start
        watcher.fail(present[-1] if len(present) > schema.min_items else above, error)
