"""The environments of a folder that declares none, from the values that its code tells apart."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod
from typing import Any

from tfmatrix.changes.comparison import Inputs, Reading
from tfmatrix.changes.settings import settings_of
from tfmatrix.changes.symbols import OpenEvaluator
from tfmatrix.changes.told_apart import told_apart
from tfmatrix.config.graph import graph_of
from tfmatrix.config.roles import is_deployment
from tfmatrix.config.secrets import is_secret_variable
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.values import Value
from tfmatrix.matrix.expand import Expansion
from tfmatrix.matrix.expectations import ExpectRule
from tfmatrix.model.cells import WORKSPACE, Cell, Configuration
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.explored import variant_in
from tfmatrix.prepare.builder import Builder
from tfmatrix.prepare.remote_states import owner_configuration

MOST_ENVIRONMENTS = 24  # of one folder and variable file; past it, the inputs vary one at a time
_OTHER = object()
_NAMES_A_STAGE = re.compile(r"(^|_)(prod|production|live|staging|dev|development)($|_)")


@dataclass(frozen=True, slots=True)
class Environment:
    cell: Cell | None  # None for all the combinations that are not tried
    inputs: Inputs


def reading(cell: Cell, builder: Builder, readers: Sequence[str] = ()) -> Reading:
    """The cell's own side as it is written, with the folders whose state it reads."""
    configuration = cell.configuration

    def owner_of(address: str) -> Reading | None:
        for read, folder in builder.state_owners(configuration, cell.core, cell.provider):
            if read.address == address and str(folder) not in readers:
                owner = replace(cell, configuration=owner_configuration(folder, configuration, read))
                with suppress(ConfigError):
                    return reading(owner, builder, (*readers, str(folder)))
        return None

    assembly = builder.source(configuration, cell.core, cell.provider)
    recorded = configuration.recorded.by_address if configuration.recorded else {}
    has_state = bool(cell.state) and not readers
    return Reading(
        assembly, configuration.workspace, configuration.override_data, owner_of, has_state, recorded
    )


def open_inputs(side: Reading) -> list[str]:
    """What nothing here sets."""
    root, inputs = side.assembly.root, side.assembly.inputs
    variables = {v.labels[0]: v for v in root.of_kind("variable") if v.labels[0] not in inputs.given}
    names = variables if side.is_reusable else side.unset()
    return [*names, *[WORKSPACE] * (side.workspace is None)]


def environments(
    cell: Cell,
    side: Reading,
    opened: Sequence[str],
    evaluated: Callable[[Inputs], tuple[OpenEvaluator, Iterable[Value]]],
) -> list[Environment]:
    """One for each value that `evaluated` tells apart, and one for any other."""
    if cell.is_on_a_state:  # which is that of one environment
        return [Environment(cell, Inputs(open=opened))]
    root = side.assembly.root
    varied = [name for name in opened if name == WORKSPACE or not side.is_reusable]
    defaults = {
        v.labels[0]: constant(v.argument("default"))
        for v in root.of_kind("variable")
        if not is_secret_variable(v)
    }
    # Without any variable file, a pipeline may well pass a name such as `env` in place of its default.
    replaced = [
        n
        for n, v in defaults.items()
        if (isinstance(v, str) or (isinstance(v, bool) and _NAMES_A_STAGE.search(n)))
        and is_deployment(root)
        and not (side.assembly.inputs.given or side.assembly.unit)
    ]
    told = told_apart(*evaluated(Inputs(open=[*opened, *replaced])))
    told = {
        name: values
        for name, values in told.items()
        if name in (*varied, *replaced) and name in (*defaults, WORKSPACE)
    }
    stems = {
        part.partition(".")[0] for file in cell.configuration.var_files[-1:] for part in file.split("/")[-2:]
    }
    choices: dict[str, list[Any]] = {}
    for name, known in told.items():
        if name in replaced:
            choices[name] = [_OTHER, *(value for value in known if value != defaults[name])]
        else:  # `prod.tfvars` goes with the workspace `prod`
            paired = [value for value in known if value in stems]
            choices[name] = paired or [_OTHER] * (known != [False, True]) + known
    found, needed = [], _needed_to_plan(side, opened, [name for name in varied if name not in choices])
    every = [*_combinations(choices)]
    for chosen in [one for one in every if not every[1:] or _may_plan(side, opened, one, told)] or every:
        values = {name: value for name, value in chosen.items() if value is not _OTHER}
        is_not = {name: told[name] for name in chosen if name not in values}
        if "default" in is_not.get(WORKSPACE, ()):
            values[WORKSPACE] = "other"
        still_open = [name for name in opened if name not in values or name in is_not]
        found.append(
            Environment(
                in_environment(cell, needed | values),
                Inputs({n: v for n, v in values.items() if n not in is_not}, still_open, is_not),
            )
        )
    is_whole = prod(map(len, choices.values())) <= MOST_ENVIRONMENTS
    return found if is_whole else [*found, Environment(None, Inputs(open=opened))]


def _needed_to_plan(side: Reading, opened: Sequence[str], names: Sequence[str]) -> dict[str, Any]:
    """For inputs that make no environment, a value that the code knows, where it takes no other."""
    if WORKSPACE in names and not graph_of(side.assembly.root).downstream([WORKSPACE]) - {WORKSPACE}:
        names = [name for name in names if name != WORKSPACE]
    told = told_apart(*_all_settings(side, Inputs(open=opened))) if names else {}
    made_up, needed = side.assembly.inputs.invented | {WORKSPACE: "default"}, {}
    for name, known in told.items():
        is_unknown = name in names and made_up.get(name) not in known
        if is_unknown and not _may_plan(side, opened, {name: _OTHER}, told):
            fitting = (value for value in known if _may_plan(side, opened, {name: value}, told))
            needed[name] = next(fitting, known[0])
    return needed


def _all_settings(side: Reading, inputs: Inputs) -> tuple[OpenEvaluator, Iterable[Value]]:
    evaluator = side.evaluator(inputs, side.symbols(inputs.open))
    instances = (leaves for unit in settings_of(evaluator).values() for leaves in unit.values())
    return evaluator, [value for leaves in instances for values in leaves.values() for value in values]


def _combinations(choices: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    if prod(map(len, choices.values())) <= MOST_ENVIRONMENTS:
        yield from (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
        return
    yield (first := {name: values[0] for name, values in choices.items()})
    yield from (first | {name: value} for name, values in choices.items() for value in values[1:])


def _may_plan(
    side: Reading, opened: Sequence[str], chosen: Mapping[str, Any], told: Mapping[str, list[Any]]
) -> bool:
    """Whether these values bring no error of their own."""

    def errors(inputs: Inputs) -> set[object]:
        evaluator = side.evaluator(inputs, side.symbols(inputs.open))
        settings_of(evaluator)
        variables = (v for v in evaluator.root.of_kind("variable") if v.labels[0] in chosen)
        conditions = (block.argument("condition") for v in variables for _, block in v.named("validation"))
        refused = {id(one) for one in conditions if evaluator.scope().constant(one) is False}
        return {*refused, *(id(member) for _, member, _ in evaluator.failures)}

    values = {name: value for name, value in chosen.items() if value is not _OTHER}
    is_not = {name: told[name] for name in chosen if name not in values}
    found = errors(Inputs(values, opened, is_not))
    return not found or found <= errors(Inputs(open=[*opened, *chosen]))


def in_environment(cell: Cell, values: Mapping[str, Any]) -> Cell:
    """On both sides."""
    if not values:
        return cell
    variables = {name: value for name, value in values.items() if name != WORKSPACE}

    def changed(configuration: Configuration) -> Configuration:
        workspace = values.get(WORKSPACE, configuration.workspace)
        return replace(configuration, vars=configuration.vars | variables, workspace=workspace)

    return replace(cell.changing(changed), variant=variant_in(cell.variant, values), environment=dict(values))


def worked_out(expansion: Expansion, builder: Builder) -> Expansion:
    """Each deployment in its first environment, and on its newest core in the others too."""
    known: dict[str, list[dict[str, Any]]] = {}
    newest = {(cell.fixture, cell.variant): cell.core for cell in expansion.cells}
    cells: list[Cell] = []
    rules: dict[str, ExpectRule] = {}
    for cell in expansion.cells:
        if (key := repr(cell.configuration)) not in known:
            known[key] = [{}]
            with suppress(ConfigError, UnavailableError, RecursionError):  # its cell says what is wrong
                if cell.configuration.invent_vars and not (cell.skip or cell.error or cell.only_tests):
                    known[key] = _values_of(cell, reading(cell, builder))
        for values in known[key][: None if cell.core == newest[cell.fixture, cell.variant] else 1]:
            cells.append(in_environment(cell, values))
            rules |= {cells[-1].id: expansion.rules[cell.id]} if cell.id in expansion.rules else {}
    return replace(expansion, cells=tuple(cells), rules=rules)


def _values_of(cell: Cell, side: Reading) -> list[dict[str, Any]]:
    if not is_deployment(side.assembly.root):
        return [{}]
    found = environments(cell, side, open_inputs(side), partial(_all_settings, side))
    return [one.cell.environment for one in found if one.cell]
