"""One side of an upgrade, evaluated so that each value remembers the sites that it came through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from tfmatrix.config.evaluator import Calls, Evaluator, Position, Scope
from tfmatrix.config.modules import Definition, File, Module, Part
from tfmatrix.config.packages import join
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.forms import content, shape
from tfmatrix.hcl.interpreter import Names
from tfmatrix.hcl.syntax import Member, Step
from tfmatrix.hcl.values import Value, text_of
from tfmatrix.model.addresses import Key

Site = tuple[str, ...]  # a `SiteKind`, and an address with its instance keys


class SiteKind(StrEnum):
    VARIABLE = "variable"
    TYPE = "type"  # what a variable's type makes of its value
    EXPRESSION = "expression"
    RESOURCE = "resource"
    FILE = "file"
    DATA = "data"  # what a data source was told to return


class ValueSource(StrEnum):
    """Where a variable has its value from."""

    DEFAULT = "default"
    ARGUMENT = "argument"
    INPUT = "input"
    INVENTED = "invented"


@dataclass(frozen=True, slots=True)
class SiteValue:
    value: Value
    written: object  # equal on both sides unless the site was edited
    subject: str
    file: File | None = None
    offset: int = 0
    source: ValueSource | None = None
    variable: Definition | None = None
    call: Definition | None = None  # that could pass the variable


@dataclass(frozen=True, slots=True)
class Program:
    """What one side is made of."""

    root: Module
    inputs: Mapping[str, Any]
    given: Mapping[str, Part]  # where the user sets each root variable
    data: Mapping[str, Any]  # what data sources were told to return, by address
    workspace: str


class Evaluation(Evaluator):
    def __init__(self, program: Program, forced: Mapping[Site, Value] | None = None) -> None:
        """`forced` values take the place of what their sites would give."""
        super().__init__(program.root, program.inputs, program.workspace, program.data)
        self.program, self._forced = program, forced or {}
        self.readings: dict[Site, SiteValue] = {}  # each after all that it rests on

    def scope(self, calls: Calls = ()) -> "Traced":
        return Traced(self, calls)

    def noted(self, site: Site, reading: SiteValue) -> Value:
        self.readings.setdefault(site, reading)
        return self._forced.get(site, reading.value).given(frozenset([site]))


class Traced(Scope):
    evaluator: Evaluation

    def position(self, definition: Definition, key: Key) -> Position:
        keys = self.instances(definition).keys or []
        return keys.index(key) if key in keys else None

    def names(self, definition: Definition, position: Position) -> Names:
        inputs = self.instances(definition).decider.inputs
        return {
            name: value.given(inputs) if name == "each" else value
            for name, value in super().names(definition, position).items()
        }

    def work_out(self, name: str) -> Value:
        value = super().work_out(name)
        kind, _, label = name.partition(".")
        if kind == "member":
            position, member, address = label.split(".", 2)
            definition = self.module.definitions[address]
            site = f"{self.address(definition, int(position) if position.isdigit() else None)}.{member}"
            return self._expression(site, f"{address}.{member}", definition.members[member][-1], value)
        if kind == "local":
            return self._expression(self.keyed_prefix + name, name, self.module.local_parts[label], value)
        if kind == "output" and (parts := self.module.definitions[name].members.get("value")):
            return self._expression(self.keyed_prefix + name, name, parts[-1], value)
        return value

    def argument(self, subject: str, file: File, member: Member, names: Names) -> Value:
        value = super().argument(subject, file, member, names)
        if subject.rpartition(".")[0] in self.module.definitions and member.name in ("count", "for_each"):
            return self._expression(self.keyed_prefix + subject, subject, (file, member), value)
        return value

    def object(self, definition: Definition, position: Position, asked: Step = None) -> Value:
        value, address = super().object(definition, position), self.address(definition, position)
        if definition.kind == "resource":
            return self.evaluator.noted(
                (SiteKind.RESOURCE, address), SiteValue(value, None, address, *_start(definition.parts[0]))
            )
        told = self.evaluator.answers.get(address, {})
        return self.evaluator.noted(
            (SiteKind.DATA, address), SiteValue(value, told, definition.address, *_start(definition.parts[0]))
        )

    def file(self, function: str, path: Value, more: Value | None = None, *others: Value) -> Value | None:
        value, shown = super().file(function, path, more), join(text_of(path))
        text = value if function in ("file", "fileset", "fileexists") else super().file("file", path)
        if not (value and text):
            return value
        noted = self.evaluator.noted((SiteKind.FILE, shown), SiteValue(text, repr(content(text)), shown))
        return noted if value is text else value.given(noted.inputs)

    def variable(self, variable: Definition) -> Value:
        fallback = variable.argument("default") if constant(variable.argument("nullable")) is False else None
        written = shape(variable.argument("type")), shape(fallback)
        reading = SiteValue(
            super().variable(variable),
            written,
            variable.address,
            *_start(variable.parts[0]),
            variable=variable,
        )
        return self.evaluator.noted((SiteKind.TYPE, self.keyed_prefix + variable.address), reading)

    def passed(self, variable: Definition) -> Value:
        name, program, value = variable.labels[0], self.evaluator.program, super().passed(variable)
        call = caller[1] if (caller := self.caller) else None
        site = SiteKind.VARIABLE, self.keyed_prefix + variable.address
        if call and name in call.members:
            source, part = ValueSource.ARGUMENT, call.members[name][-1]
        elif not call and name in program.given:
            source, part = ValueSource.INPUT, program.given[name]
        elif (call or name not in program.inputs) and "default" in variable.members:
            source, part = ValueSource.DEFAULT, variable.members["default"][-1]
        else:
            made_up = SiteValue(
                value, repr(program.inputs.get(name)), variable.address, source=ValueSource.INVENTED
            )
            return self.evaluator.noted(site, made_up)
        written = source, shape(part[1].value)
        return self.evaluator.noted(
            site, SiteValue(value, written, variable.address, *_start(part), source, variable, call)
        )

    def _expression(self, site: str, subject: str, part: Part, value: Value) -> Value:
        return self.evaluator.noted(
            (SiteKind.EXPRESSION, site), SiteValue(value, shape(part[1].value), subject, *_start(part))
        )


def definition_in(
    side: Evaluation, calls: Sequence[tuple[str, Key]], name: str
) -> tuple[Traced, Definition] | None:
    scope: Traced | None = side.scope()
    for call, key in calls:
        definition = scope and scope.module.definitions.get(call)
        scope = (
            scope.called(definition.labels[0], scope.position(definition, key))
            if scope and definition
            else None
        )
    found = scope and scope.module.definitions.get(name)
    return (scope, found) if scope and found else None


def _start(part: Part) -> tuple[File, int]:
    return part[0], part[1].start
