"""A whole configuration under one set of inputs. What the inputs leave as it was is not worked out again."""

import json
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tfmatrix.config.evaluator import Calls, Evaluator, Instances, Unit, held
from tfmatrix.config.modules import Definition, Module
from tfmatrix.exploration.inputs.clues import Clues
from tfmatrix.exploration.simulation.records import Argument, Branch, Enclosing, EvaluatedBlock, Simulation
from tfmatrix.exploration.simulation.watcher import Watcher, check_conditions, read_body
from tfmatrix.hcl.type_constraints import read_type
from tfmatrix.hcl.values import UNKNOWN, Entries, EvaluationError, Value, union, wrap
from tfmatrix.model.schemas import BlockSchema

SchemaOf = Callable[[Module, Definition], BlockSchema | None]
_INSTANCES_SIMULATED = 12
_REMEMBERED = 4
_NOT_KNOWN = Value(UNKNOWN)


@dataclass(frozen=True, slots=True)
class _WorkedOut:
    reads: list[tuple[Unit, Value]]
    value: Value
    seen: Simulation
    variables: frozenset[str] = frozenset()  # of the root, read directly or not


_IN_A_CYCLE = _WorkedOut([], _NOT_KNOWN, Simulation())


class Simulator(Evaluator):
    """Beside the evaluator's own units, it has `validation.x` and each resource's address."""

    def __init__(
        self, root: Module, given: dict[str, Any], clues: Clues, schema_of: SchemaOf, short_circuits: bool
    ) -> None:
        """`given` are the user's own values, with None where only Terraform can tell."""
        super().__init__(root, given, most_instances=_INSTANCES_SIMULATED, short_circuits=short_circuits)
        self.clues, self.schema_of = clues, schema_of
        self.work = 0  # arguments worked out, and a share for what was only looked up
        self.members: dict[Branch, Unit] = {}  # for a goal inside a resource: where it was met
        self._memo: defaultdict[Unit, deque[_WorkedOut]] = defaultdict(deque)
        self._variables: dict[tuple[str, str | None], _WorkedOut] = {}
        self._inputs: dict[str, Any] = {}
        self._outcomes: dict[Unit, _WorkedOut] = {}  # in this run
        self._last: dict[Unit, _WorkedOut] = {}  # in the last whole run
        self._last_inputs: dict[str, Any] = {}
        self._changed: set[str] = set()  # since then

    def read(self, unit: Unit) -> Value:
        return self.outcome(unit).value

    def run(self, inputs: dict[str, Any], focus: Branch | None = None) -> Simulation:
        """With a `focus` inside a resource, only the member around it and the validations are worked out."""
        self._inputs, self._outcomes, last = inputs, {}, self._last_inputs
        self._changed = {
            name for name in {*inputs, *last} if repr(inputs.get(name, ...)) != repr(last.get(name, ...))
        }
        whole = Simulation()
        if unit := self.members.get(focus) if focus else None:
            known = _units(self.root)
            checks = (f"{kind}.{name}" for name in inputs for kind in ("var", "validation"))
            for part in (*(((), name) for name in checks if name in known), unit):
                whole.include(self.outcome(part).seen if self._exists(part[0]) else Simulation())
        else:
            self._gather((), Enclosing(), whole)
            self._last, self._last_inputs = self._unchanged() | self._outcomes, inputs
        self.work += len(self._outcomes) // 16
        return whole

    def _unchanged(self) -> dict[Unit, _WorkedOut]:
        return {unit: last for unit, last in self._last.items() if last.variables.isdisjoint(self._changed)}

    def _exists(self, calls: Calls) -> bool:
        steps = ((calls[:at], *calls[at]) for at in range(len(calls)))
        return all(at in self.scope(above).positions(self._call(above, name)) for above, name, at in steps)

    def _call(self, calls: Calls, name: str) -> Definition:
        return self.module_at(calls).definitions[f"module.{name}"]

    def outcome(self, unit: Unit) -> _WorkedOut:
        outcome = self._outcomes.get(unit)
        if outcome is None:
            outcome = self._last.get(unit)
            if outcome is None or not outcome.variables.isdisjoint(self._changed):
                self._outcomes[unit] = _IN_A_CYCLE
                outcome = self._work_out(unit)
            self._outcomes[unit] = outcome
        return outcome

    def _gather(self, calls: Calls, enclosing: Enclosing, whole: Simulation) -> None:
        module = self.module_at(calls)
        for name in _units(module):
            whole.include(self.outcome((calls, name)).seen, enclosing)
        for name in module.calls:
            instances = self.scope(calls).instances(call := self._call(calls, name))
            for position in range(len(instances.pairs)):
                self._gather((*calls, (name, position)), enclosing + _around(call, instances), whole)

    def _work_out(self, unit: Unit) -> _WorkedOut:
        calls, name = unit
        if not calls and name.startswith("var."):
            label = name.removeprefix("var.")
            key = label, json.dumps(self._inputs[label]) if label in self._inputs else None
            if key not in self._variables:
                value = (part := _UnitWatcher(self, calls, self.clues)).root_variable(label, self._inputs)
                self._variables[key] = _WorkedOut([], value, part.seen, frozenset([label]))
            return self._variables[key]
        remembered = self._memo[unit]
        for earlier in remembered:
            if all(self.read(read) is value for read, value in earlier.reads):
                return earlier
        value = (part := _UnitWatcher(self, calls, self.clues)).work_out(name)
        variables = frozenset[str]().union(*(self.outcome(read).variables for read in part.reads))
        remembered.appendleft(outcome := _WorkedOut(list(part.reads.items()), value, part.seen, variables))
        self.work += 1
        if name.startswith("member."):
            self.members |= dict.fromkeys(outcome.seen.gates, unit)
        if len(remembered) > _REMEMBERED:
            del remembered[-2]  # the oldest is from the defaults, which every search comes back to
        return outcome


@lru_cache(maxsize=256)
def _units(module: Module) -> dict[str, None]:
    validated = (f"validation.{d.labels[0]}" for d in module.of_kind("variable") if "validation" in d.members)
    named = (
        f"instances.{d.address}" if d.kind == "module" else d.address
        for d in module.of_kind("variable", "data", "resource", "module", "output")
    )
    return dict.fromkeys([*validated, *(f"local.{name}" for name in module.local_parts), *named])


def _around(definition: Definition, instances: Instances) -> Enclosing:
    file, block = definition.parts[0]
    return Enclosing((Branch(file.path, block.start),), instances.decider.inputs)


class _UnitWatcher(Watcher):
    """Works out one unit."""

    evaluator: Simulator

    def work_out(self, name: str) -> Value:
        kind, _, label = name.partition(".")
        definitions = self.module.definitions
        if kind == "validation":
            self._check(name, definitions[f"var.{label}"], kind)
            return _NOT_KNOWN
        if kind == "member":
            position, member, resource = label.split(".", 2)
            return self._member(definitions[resource], int(position), member)
        if kind not in ("local", "var", "output", "instances"):
            return self._resource(definitions[name])
        value = super().work_out(name)
        if kind == "output":
            self._check(name, definitions[name], "precondition")
        elif kind == "instances" and not value.data.form:
            self.seen.reached.update(_around(definitions[label], value.data).goals)
        return value

    def root_variable(self, name: str, inputs: dict[str, Any]) -> Value:
        variable, given = self.module.definitions[f"var.{name}"], self.evaluator.inputs
        file, block = variable.parts[0]
        value = _NOT_KNOWN
        try:
            if name not in given and (name in inputs or variable.argument("default")):
                chosen = wrap(inputs[name]) if name in inputs else self.passed(variable)
                value = self.clues.traced(held(variable, chosen), (name,))
            elif given.get(name) is not None:
                value = held(variable, wrap(given[name]))
        except EvaluationError:
            refused = Argument(name, file, block, _NOT_KNOWN, Enclosing())
            self.fail(refused, EvaluationError(missing=frozenset([(name,)])), is_forbidden=True)
        if isinstance(value.data, bool):
            self.decide(Branch(file.path, block.start, value.data), value)
        return value

    def variable(self, variable: Definition) -> Value:
        value = self.passed(variable)
        argument = self.last if self.seen.blocks else None  # the caller's
        if argument:
            self.clues.note_type(value, wanted := read_type(variable.argument("type")))
            self.expect(argument, wanted)
        try:
            return held(variable, value)
        except EvaluationError as error:
            if argument:
                self.fail(argument, error)
            return _NOT_KNOWN

    def _check(self, name: str, definition: Definition, kind: str) -> None:
        block = self.hold(self.prefix + name, *definition.parts[0], Enclosing())
        check_conditions(self, block, list(definition.named(kind)), {}, Enclosing())

    def _resource(self, definition: Definition) -> Value:
        """A list of its instances' values."""
        instances: Instances = self._included(f"instances.{definition.address}")
        enclosing = _around(definition, instances)
        conditions = [
            (f, c) for f, block in definition.named("lifecycle") for c in block.named("precondition")
        ]
        values = []
        for position in range(len(instances.pairs)):
            block = self.hold(self.prefix + definition.address, *definition.parts[0], enclosing)
            entries = Entries(rest=_NOT_KNOWN)
            for name in (name for name in definition.members if "." not in name):
                arguments = self._included(f"member.{position}.{name}.{definition.address}")
                block.arguments.extend(arguments)
                if arguments and arguments[-1].member.value and arguments[-1].value.data is not None:
                    entries[name] = arguments[-1].value
                elif deciders := union(a.value.inputs for a in arguments if a.path == name):
                    entries[name] = Value(UNKNOWN, deciders)  # so that an error in reading it can be traced
            values.append(Value(entries))
            check_conditions(self, block, conditions, self.names(definition, position), enclosing)
        return Value(values)

    def _included(self, name: str) -> Any:
        self.seen.include(self.evaluator.outcome((self.calls, name)).seen)
        return self.read(self.calls, name).data

    def _member(self, definition: Definition, position: int, name: str) -> Value:
        """A list of the arguments in it."""
        instances = self.instances(definition)
        if position >= len(instances.pairs):
            return Value([])
        enclosing = _around(definition, instances)
        whole = Argument("", *definition.parts[0], Value(True, enclosing.inputs), enclosing)
        block, schema = (
            EvaluatedBlock(definition.address, []),
            self.evaluator.schema_of(self.module, definition),
        )
        read_body(self, block, definition.members[name], schema, self.names(definition, position), whole)
        self.evaluator.work += len(block.arguments)
        return Value(block.arguments)
