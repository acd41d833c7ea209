"""From a touched folder's cell to the cells that its edits call for, each cut down to what they reach."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tfmatrix.changes.common_inputs import carried, common_inputs
from tfmatrix.changes.comparison import Comparison, Inputs
from tfmatrix.changes.edits import WrittenEdit
from tfmatrix.changes.rivals import rivals
from tfmatrix.changes.settings import INSTANCES, LOST, Setting, is_opaque, settings_of
from tfmatrix.changes.symbols import ANSWERED, OPEN, OpenEvaluator, open_paths, rests_on
from tfmatrix.changes.told_apart import told_apart
from tfmatrix.exploration.aims import Aim
from tfmatrix.hcl.forms import shape
from tfmatrix.hcl.values import Inputs as InputPaths
from tfmatrix.hcl.values import Value, all_inputs
from tfmatrix.model.addresses import type_in, without_keys
from tfmatrix.model.cells import WORKSPACE, Cell
from tfmatrix.model.families import has_fake_api, in_step
from tfmatrix.model.releases import CORES, is_among
from tfmatrix.model.results import CellResult, Verdict
from tfmatrix.model.workspace import digest
from tfmatrix.prepare.builder import Builder
from tfmatrix.selection.environments import environments, open_inputs, reading
from tfmatrix.support.codec import encode

RELEASE = "*"  # as a setting's path: the block is served by another release
_VALUES = ("local", "variable", "output")  # these only have to stay valid


@dataclass(eq=False)
class Trial:
    """One environment of one folder, and what the change does there."""

    cell: Cell | None  # None for the combinations of inputs that are too many to try
    comparison: Comparison
    inputs: Inputs
    differences: dict[Setting, Value]
    edits: Sequence[WrittenEdit]
    out_of_scope: Collection[str]

    @cached_property
    def settings(self) -> list[Setting]:
        """Those that a provider is told, or that say which blocks exist."""
        kind = self.comparison.kind
        found = (one for one in self.differences if one.path != LOST and kind(one.unit) not in _VALUES)
        return sorted(found, key=str)

    @cached_property
    def _by_unit(self) -> dict[str, list[Setting]]:
        found = defaultdict(list)
        for setting in self.settings:
            found[setting.unit].append(setting)
        return found

    def settings_in(self, units: Iterable[str]) -> list[Setting]:
        return [setting for unit in units for setting in self._by_unit.get(unit, ())]

    @property
    def loses_a_value(self) -> bool:
        """Whether something is read that another folder's state may no longer hold."""
        return any(rests_on(value, ANSWERED) for value in self.differences.values())

    @property
    def is_module(self) -> bool:
        return self.comparison.after.is_reusable

    def provider_of(self, unit: str) -> str | None:
        return found[0].provider_of(found[1]) if (found := self.comparison.block(unit)) else None

    def is_in_scope(self, unit: str) -> bool:
        return not is_among(self.provider_of(unit), self.out_of_scope)

    def blocks_for(self, setting: Setting, *, replaced: bool = False) -> set[str]:
        """The resources and data sources that a plan may change because this setting does."""
        comparison, unit = self.comparison, setting.unit
        if setting.path == RELEASE:
            return {unit}
        blocks = comparison.planned
        if comparison.kind(unit) == "provider":
            own = {one for one in blocks if self.provider_of(one) == self.provider_of(unit)}
        else:
            own = {unit, *(() if unit in blocks else (one for one in blocks if one.startswith(f"{unit}.")))}
        changed = {one for one in own if comparison.kind(one) == "resource"}
        return set(
            filter(self.is_in_scope, own | (comparison.dependents(changed, replaced=replaced) & blocks))
        )

    def cut_down(self, *, replaced: Collection[Setting] = ()) -> Cell:
        """To the edited blocks, those that evaluate differently, their rivals, and what they may change."""
        assert self.cell
        by_unit = {(one.unit, one.path == RELEASE, one in replaced): one for one in self.settings}
        units = {one.unit for one in self.differences} | {
            unit for edit in self.edits for unit in edit.own_units
        }
        units.update(*(self.blocks_for(one, replaced=one in replaced) for one in by_unit.values()))
        kept = self.comparison.needed_by(units | self._rivals | self._may_hold_imports(units))
        blocks = (unit for graph in self.comparison.graphs for unit in graph.blocks)
        is_whole = all(
            unit in kept for unit in blocks if self.comparison.kind(unit) in ("resource", "data", "module")
        )
        # Cutting takes out the providers that are not needed, and would hide a faulty entry.
        is_whole |= any(edit.subject.startswith("terraform.required_providers") for edit in self.edits)
        only = None if is_whole else tuple(sorted(kept))
        return self.cell.changing(lambda configuration: replace(configuration, only=only))

    @cached_property
    def _rivals(self) -> set[str]:
        changed = {one.unit for one in self.settings if has_fake_api(self.provider_of(one.unit) or "")}
        return set(filter(self.is_in_scope, rivals(self.comparison, self.inputs, changed)))

    def _may_hold_imports(self, units: set[str]) -> set[str]:
        """The base's resources that may have created an object which one of these newly imports."""
        comparison = self.comparison
        imported = (
            comparison.after.assembly.shared.imported.keys() - comparison.before.assembly.shared.imported
        )
        types = {type_in(unit) for unit in imported & units}
        blocks = comparison.graphs[0].blocks.items()
        return {unit for unit, (_, block) in blocks if block.kind == "resource" and block.labels[0] in types}

    def unset_behind(self, units: Collection[str]) -> tuple[str, ...]:
        """The open inputs that these blocks rest on, where a state holds their real values."""
        names = self.inputs.open if self.cell and self.cell.is_on_a_state else ()
        reach = {
            name: self.comparison.reach([name if name == WORKSPACE else f"var.{name}"]) for name in names
        }
        return tuple(name for name in names if not reach[name].isdisjoint(units))

    def after(self, results: Iterable[CellResult]) -> Cell:
        """With all that reads the resources that these results replace."""
        findings = (f for result in results for f in result.findings if f.kind is Verdict.REPLACE)
        lost = {without_keys(finding.address or "") for finding in findings}
        return self.cut_down(replaced={one for one in self.settings if lost & self.blocks_for(one)})

    def aim(self) -> Aim:
        """For a module, whose callers choose its inputs."""
        lost = (
            Setting(one.unit, LOST)
            for one in self.settings
            if one.path == INSTANCES and self.differences[one].data[0].data
        )
        evaluators = self.comparison.evaluators(self.inputs)
        sides = [settings_of(side, self._by_unit) for side in evaluators]
        wanted: dict[Hashable, InputPaths] = {}
        for setting in (
            *lost,
            *(one for one in self.settings if one.path != RELEASE and self.is_in_scope(one.unit)),
        ):
            own = self.differences.get(setting) or self.differences[replace(setting, path=INSTANCES)]
            blocks = (leaves for side in sides for leaves in side[setting.unit].values())
            deciders = Value([own, *(value for leaves in blocks for value in leaves[INSTANCES])])
            wanted[setting] = frozenset(open_paths(deciders)) | {(name,) for name in rests_on(own, OPEN)}

        def shown_by(inputs: Mapping[str, Any], some: Collection[Hashable]) -> set[Hashable]:
            return set(some) & self.shown_by(inputs, {one.unit for one in some if isinstance(one, Setting)})

        tree = self.comparison.after.assembly.workspace({}).tree
        key = digest(encode(tree) + repr([*map(str, wanted)]).encode())
        told = told_apart(evaluators[0], self.differences.values())
        guesses = [{name: value} for name, values in told.items() if name != WORKSPACE for value in values]
        return Aim(wanted, shown_by, guesses, key, any(one.path == RELEASE for one in self.settings))

    def shown_by(self, explored: Mapping[str, Any], units: Collection[str] | None = None) -> set[Setting]:
        """The settings that surely differ in a run with these inputs."""
        before, after = self.comparison.before.assembly, self.comparison.after.assembly
        made_up = after.inputs.invented | before.inputs.invented | common_inputs(before, after)
        environment = self.cell.environment if self.cell else {}
        inputs = Inputs(made_up | carried(explored, before, after) | environment)
        found = self.comparison.differences(
            inputs, {one.unit for one in self.settings} if units is None else units
        )
        return {
            setting
            for setting, value in found.items()
            if not rests_on(value, ANSWERED)
            and not (is_opaque(value) and rests_on(self.differences.get(setting, value), OPEN))
        }


def trials(
    cell: Cell,
    builder: Builder,
    edits: Sequence[WrittenEdit],
    changed_files: frozenset[str],
    moved: Collection[str],
    out_of_scope: Collection[str],
    from_outside: frozenset[str],
) -> list[Trial]:
    """`moved` are the providers whose release differs. A core's name stands for them all."""
    before, after = (
        replace(reading(one, builder), from_outside=from_outside) for one in (cell.starting_side(), cell)
    )
    comparison = Comparison(
        before, after, frozenset(unit for edit in edits for unit in edit.units), changed_files
    )
    old, new = ({v.labels[0]: v for v in side.assembly.root.of_kind("variable")} for side in (before, after))
    # No caller sets a variable that is new, unless it has to.
    opened = [
        *dict.fromkeys(
            [*open_inputs(before), *(name for name in open_inputs(after) if name in (*old, *after.unset()))]
        )
    ]
    redefaulted = [
        n
        for n in opened
        if n in old
        and n in new
        and shape(old[n].argument("default")) != shape(new[n].argument("default"))
        and old[n].argument("default")
        and new[n].argument("default")
    ]

    def differences(inputs: Inputs) -> dict[Setting, Value]:
        found = comparison.differences(inputs)
        if redefaulted:  # an open variable is one that its caller sets
            found |= comparison.differences(
                replace(inputs, open=[n for n in inputs.open if n not in redefaulted])
            )
        return found | dict(_served_anew(comparison, inputs, moved)) if moved else found

    def evaluated(inputs: Inputs) -> tuple[OpenEvaluator, Iterable[Value]]:
        evaluator, everywhere = comparison.evaluators(inputs)[0], differences(replace(inputs, is_not={}))
        blocks = settings_of(evaluator, {setting.unit for setting in everywhere}).values()
        deciders = (value for block in blocks for leaves in block.values() for value in leaves[INSTANCES])
        return evaluator, [*everywhere.values(), *deciders]

    return [
        Trial(one.cell, comparison, one.inputs, differences(one.inputs), edits, out_of_scope)
        for one in environments(cell, before, opened, evaluated)
    ]


def _served_anew(
    comparison: Comparison, inputs: Inputs, moved: Collection[str]
) -> Iterator[tuple[Setting, Value]]:
    names = {build for name in moved for build in in_step(name)}
    served = {
        unit
        for unit, (module, block) in comparison.graphs[0].blocks.items()
        if block.kind == "resource" and (module.provider_of(block) in names or names & {*CORES})
    }
    for unit, instances in settings_of(comparison.evaluators(inputs)[0], served).items():
        values = [value for leaves in instances.values() for held in leaves.values() for value in held]
        yield Setting(comparison.renamed(unit), RELEASE), Value(values, all_inputs(*values))
