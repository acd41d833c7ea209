"""What a configuration tells its providers, setting by setting, and where two sides differ in that."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from tfmatrix.changes.symbols import OpenForms
from tfmatrix.config.evaluator import Evaluator, Scope
from tfmatrix.config.graph import address_in
from tfmatrix.config.modules import Definition, Module, Part, by_name
from tfmatrix.hcl.forms import all_operands, shape
from tfmatrix.hcl.interpreter import Names
from tfmatrix.hcl.values import UNKNOWN, Value, all_inputs, unknown

INSTANCES = ""  # the path of the setting that says which instances a block has
LOST = "-"  # of the one that says that it loses some
_NOT_SETTINGS = {"count", "for_each", "provisioner", "connection"}  # no plan shows the last two
_ADDRESSES = {
    "provider",
    "providers",
    "depends_on",
    "lifecycle.ignore_changes",
    "lifecycle.replace_triggered_by",
}
_Leaves = defaultdict[str, list[Value]]  # by dotted path, in the order of the nested blocks


@dataclass(frozen=True, slots=True)
class Setting:
    """An argument or nested block, over all instances of its block."""

    unit: str  # the block, local value or output, as the graph of references names it
    path: str

    def __str__(self) -> str:
        return f"{self.unit}.{self.path}" if self.path else self.unit


def settings_of(evaluator: Evaluator, units: Container[str] | None = None) -> dict[str, dict[str, _Leaves]]:
    """By unit, and then by instance. A call that is loaded stands only for how it is ordered and served."""
    found: dict[str, dict[str, _Leaves]] = defaultdict(dict)
    for scope in evaluator.scope().walk(keyed=True):
        prefix, module = scope.prefix, scope.module
        for name in (
            *(f"local.{n}" for n in module.local_parts),
            *(d.address for d in module.of_kind("output", "variable")),
        ):
            if units is None or prefix + name in units:
                found[prefix + name][scope.keyed_prefix + name] = defaultdict(
                    list, value=[scope.read(scope.calls, name)]
                )
        for definition in module.of_kind("resource", "data", "ephemeral", "module", "provider"):
            if units is None or prefix + definition.address in units:
                for position in scope.positions(definition):
                    leaves = _leaves(scope, definition, scope.names(definition, position))
                    found[prefix + definition.address][scope.address(definition, position)] = leaves
    return found


def _leaves(scope: Scope, definition: Definition, names: Names) -> _Leaves:
    leaves: _Leaves = defaultdict(list)
    block: tuple[Scope, Definition] | None = (scope, definition)
    while block:  # its own repetition, and that of each call around it
        if not (instances := block[0].instances(block[1])).is_known:
            leaves[INSTANCES].append(unknown("keys of", instances.decider))
        block = block[0].caller
    members = {name: parts for name, parts in definition.members.items() if name not in _NOT_SETTINGS}
    if definition.kind == "provider":  # each alias has a block of its own
        for at, part in enumerate(definition.parts):
            _add(leaves, scope, "", by_name(*part), names, Value(at))
    elif definition.kind == "module" and definition.labels[0] in scope.module.calls:
        _add(
            leaves,
            scope,
            "",
            {name: parts for name, parts in members.items() if name in _ADDRESSES},
            names,
            None,
        )
    else:
        _add(leaves, scope, "", members, names, None)
    return leaves


def _add(
    leaves: _Leaves,
    scope: Scope,
    above: str,
    members: Mapping[str, list[Part]],
    names: Names,
    holder: Value | None,
) -> None:
    """`holder` tells a nested block from its neighbours, and rests on whatever decides that it is there."""
    for name, parts in members.items():
        path = f"{above}.{name}".removeprefix(".")
        file, last = parts[-1]
        if last.value:
            value = (
                Value(repr(shape(last.value)))
                if path in _ADDRESSES
                else scope.argument(path, file, last, names)
            )
            if value.data is not None:
                leaves[path].append(unknown("in", holder, value) if holder else value)
            continue
        for file, block in parts:
            instances, bodies = scope.nested(path, file, block, names)
            for body, inner in bodies:
                place = unknown("at", holder, len(leaves[path]))
                leaves[path].append(
                    place
                    if instances.is_known
                    else unknown("if", place, unknown("keys of", instances.decider))
                )
                _add(
                    leaves,
                    scope,
                    path,
                    by_name(file, body),
                    inner,
                    Value(UNKNOWN, leaves[path][-1].inputs, term=("beside", place, leaves[path][-1])),
                )


class SideForms(OpenForms):
    def __init__(self, opaque: str, names_changed_file: Callable[[str], bool]) -> None:
        """What cannot be evaluated, and a text that names a changed file, have a form of the side's own."""
        super().__init__(opaque)
        self._names_changed_file = names_changed_file

    def described(self, value: Value) -> Any:
        is_changed = isinstance(value.data, str) and self._names_changed_file(value.data)
        return (self.opaque, value.data) if is_changed else super().described(value)


def differences(
    before: Mapping[str, Mapping[str, _Leaves]],
    after: Mapping[str, Mapping[str, _Leaves]],
    forms: tuple[Callable[[Value], str], Callable[[Value], str]],
    renamed: Callable[[str], str],
) -> Iterator[tuple[Setting, Value]]:
    """By new name, each with a list of its two sides. `renamed` follows `moved` blocks."""
    earlier: defaultdict[str, dict[str, _Leaves]] = defaultdict(dict)
    for unit, instances in before.items():
        earlier[renamed(unit)] |= instances
    for unit in {*earlier, *after}:
        old, new = earlier.get(unit, {}), after.get(unit, {})
        gone, come = [old[key] for key in old if key not in new], [new[key] for key in new if key not in old]
        pairs = [(old[key], new[key]) for key in old if key in new]
        # Instances that change their address may be the same objects, by a `moved` block or an unknown key.
        if gone and come:
            pairs += zip(gone, cycle(come)) if len(gone) > len(come) else zip(cycle(gone), come)
        found: defaultdict[str, tuple[list[Value], list[Value]]] = defaultdict(lambda: ([], []))
        if gone or come:
            found[INSTANCES] = (
                [v for one in gone for v in one[INSTANCES]],
                [v for one in come for v in one[INSTANCES]],
            )
        if gone:
            found[LOST] = found[INSTANCES]
        for was, now in pairs:
            for path in {*was, *now}:
                if [*map(forms[0], was.get(path, ()))] != [*map(forms[1], now.get(path, ()))]:
                    found[path][0].extend(was.get(path, ()))
                    found[path][1].extend(now.get(path, ()))
        for path, sides in found.items():
            both = [Value(values, all_inputs(*values)) for values in sides]
            yield Setting(unit, path), Value(both, all_inputs(*both))


def is_opaque(value: Value) -> bool:
    """Whether tfmatrix failed to evaluate a part of it."""
    return any(part.data is UNKNOWN and part.term is None for part in all_operands(value))


def moves_in(root: Module) -> dict[str, str]:
    """What `moved` blocks rename, without instance keys."""
    blocks = (
        (prefix, block)
        for prefix, module in root.instances()
        for d in module.of_kind("moved")
        for _, block in d.parts
    )
    named = ((prefix, address_in(b.argument("from")), address_in(b.argument("to"))) for prefix, b in blocks)
    return {prefix + old: prefix + new for prefix, old, new in named if old and new and old != new}


def renamer(moves: Mapping[str, str], existing: Container[str]) -> Callable[[str], str]:
    """An address that the new side still has stays, since only some of its instances can have moved."""

    def renamed(unit: str) -> str:
        for _ in moves:
            old = max((old for old in moves if f"{unit}.".startswith(f"{old}.")), key=len, default=None)
            if old is None or unit in existing:
                break
            unit = moves[old] + unit.removeprefix(old)
        return unit

    return renamed
