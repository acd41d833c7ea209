"""Where two sides of one folder differ in what they tell a provider, under open or given inputs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from tfmatrix.changes.common_inputs import differing_outright, renamed_variables
from tfmatrix.changes.settings import (
    Setting,
    SideForms,
    differences,
    is_opaque,
    moves_in,
    renamer,
    settings_of,
)
from tfmatrix.changes.symbols import ANSWERED, OpenEvaluator, path_from, symbol
from tfmatrix.config.checkout import lineage
from tfmatrix.config.graph import Graph, graph_of
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.roles import is_reusable
from tfmatrix.hcl.syntax import Step
from tfmatrix.hcl.type_constraints import read_type
from tfmatrix.hcl.values import Entries, Value
from tfmatrix.model.cells import WORKSPACE
from tfmatrix.model.families import has_fake_api
from tfmatrix.model.outputs import Recording
from tfmatrix.prepare.assembly import Assembly

# What an update in place leaves as it is in Google's provider, so that its readers need no rehearsal.
_STABLE = {
    "id",
    "name",
    "self_link",
    "email",
    "member",
    "project",
    "project_id",
    "number",
    "unique_id",
    "url",
}
_WORD = r"[\w-]+"


@dataclass(frozen=True, slots=True)
class Inputs:
    """Beside those that the user gave."""

    values: Mapping[str, Any] = field(default_factory=dict)
    open: Collection[str] = ()  # variables, and `terraform.workspace`
    is_not: Mapping[str, Sequence[Any]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Reading:
    """One side of a folder in one environment."""

    assembly: Assembly
    workspace: str | None
    overrides: Mapping[str, Any]  # `override_data`
    owner_of: Callable[[str], "Reading | None"]  # of the state that a data source reads, by its address
    has_state: bool = False  # so it is deployed, whatever its files suggest
    recorded: Mapping[str, Recording] = field(default_factory=dict)
    from_outside: frozenset[str] = frozenset()  # variables whose default or value a pipeline may replace

    @property
    def answers(self) -> Mapping[str, Any]:
        return {**self.overrides, **{address: one.attributes for address, one in self.recorded.items()}}

    @cached_property
    def is_reusable(self) -> bool:
        return not self.has_state and is_reusable(self.assembly.root)

    def evaluator(self, inputs: Inputs, symbols: Mapping[str, Value], **more: Any) -> OpenEvaluator:
        @cache
        def outputs_of(address: str) -> Value | None:
            if not (owner := self.owner_of(address)):
                return None
            # What its own inputs leave open, only a rehearsal of the reader can tell.
            names = [*owner.unset(), *[WORKSPACE] * (owner.workspace is None)]
            opened = {name: symbol(f"{address}.{name}", kind=ANSWERED) for name in names}
            scope = owner.evaluator(Inputs(), opened, **more).scope()
            return Value(
                Entries((d.labels[0], scope.read((), d.address)) for d in scope.module.of_kind("output"))
            )

        replaced = self.from_outside & {*symbols, *inputs.values}
        values = {**inputs.values} | {
            n: v for n, v in self.assembly.inputs.given.items() if n not in replaced
        }
        if self.assembly.unit:  # nothing else sets a variable that it leaves at its default
            unset = {*self.unset(), *self.assembly.inputs.invented, *self.assembly.inputs.given, WORKSPACE}
            values = {name: value for name, value in values.items() if name in unset}
            symbols = {name: one for name, one in symbols.items() if name in unset}
        return OpenEvaluator(
            self.assembly.root,
            values,
            inputs.values.get(WORKSPACE) or self.workspace or "default",
            self.answers,
            open={name: one for name, one in symbols.items() if name not in values},
            is_not=inputs.is_not,
            outputs_of=outputs_of,
            **more,
        )

    def unset(self) -> list[str]:
        """The required variables that nothing sets, and those whose real value may be another."""
        variables = self.assembly.root.of_kind("variable")
        return [
            v.labels[0]
            for v in variables
            if (not v.argument("default") and v.labels[0] not in self.assembly.inputs.given)
            or v.labels[0] in (*self.assembly.inputs.of_unit, *self.from_outside)
        ]

    def symbols(self, names: Iterable[str]) -> dict[str, Value]:
        types = {v.labels[0]: read_type(v.argument("type")) for v in self.assembly.root.of_kind("variable")}
        return {name: symbol(name, types[name]) if name in types else symbol(name) for name in names}


@dataclass(frozen=True, eq=False)
class Comparison:
    before: Reading
    after: Reading
    edited: frozenset[str]  # units
    changed_files: frozenset[str]  # that hold neither configuration nor variables
    files_read: set[str] = field(default_factory=set)  # those of them that may have had a part so far

    @cached_property
    def graphs(self) -> tuple[Graph, Graph]:
        return graph_of(self.before.assembly.root), graph_of(self.after.assembly.root)

    @cached_property
    def renamed(self) -> Callable[[str], str]:
        return renamer(moves_in(self.after.assembly.root), self.graphs[1].blocks)

    @cached_property
    def _by_new_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for unit in self.graphs[0].blocks:
            found[self.renamed(unit)].append(unit)
        return found

    def _earlier(self, units: Iterable[str]) -> set[str]:
        """The base's blocks that are now these."""
        return {old for unit in units for old in self._by_new_name.get(unit, ())}

    @cached_property
    def planned(self) -> frozenset[str]:
        """The resources and data sources of either side."""
        blocks = (unit for graph in self.graphs for unit in graph.blocks)
        return frozenset(unit for unit in blocks if self.kind(unit) in ("resource", "data"))

    def reach(self, units: Iterable[str]) -> set[str]:
        """On either side, under both of a moved block's names."""
        units = set(units)
        reached = self.graphs[0].downstream(units) | self.graphs[1].downstream(units)
        reached |= set(map(self.renamed, reached))
        return reached | self._earlier(reached)

    @cached_property
    def _reached(self) -> set[str]:
        return self.reach(self.edited)

    def evaluators(self, inputs: Inputs) -> tuple[OpenEvaluator, OpenEvaluator]:
        """An open input has the type that the base gave it."""
        symbols = self.after.symbols(inputs.open) | self.before.symbols(
            name for name in inputs.open if f"var.{name}" in self.graphs[0].blocks
        )
        carried = renamed_variables(self.before.assembly.root, self.after.assembly.root)
        later = Inputs(
            {n: inputs.values[o] for n, o in carried.items() if o in inputs.values} | {**inputs.values},
            (),
            inputs.is_not,
        )
        outright = differing_outright(self.before.assembly, self.after.assembly)
        inputs, later = (
            replace(
                own, values={**own.values, **{n: v for n, v in side.inputs.invented.items() if n in outright}}
            )
            for own, side in ((inputs, self.before.assembly), (later, self.after.assembly))
        )
        words = self._words
        return (
            self.before.evaluator(
                inputs, symbols, known_words=words, changed_files="old" * bool(self.changed_files)
            ),
            self.after.evaluator(
                later,
                symbols | {n: symbols[o] for n, o in carried.items() if o in symbols},
                known_words=words,
            ),
        )

    def differences(self, inputs: Inputs, within: Collection[str] | None = None) -> dict[Setting, Value]:
        """`within` are the only units to look at."""
        units: Collection[str] | None = None if self.changed_files else self._reached
        if within is not None:
            units = {*within, *self._earlier(within)}
        sides = self.evaluators(inputs)
        forms = (SideForms("old", self._names_changed_file), SideForms("new", self._names_changed_file))
        old, new = (settings_of(side, units) for side in sides)
        found = dict(differences(old, new, forms, self.renamed))
        paths = {path for side in sides for path in side.located}
        self.files_read.update(
            file for file in self.changed_files if not paths.isdisjoint([".", *lineage(file)])
        )
        # What cannot be evaluated differs from everything, but only an edit can have changed it.
        return {
            one: value for one, value in found.items() if one.unit in self._suspects or not is_opaque(value)
        }

    @cached_property
    def _suspects(self) -> set[str]:
        readers = (
            {unit for graph in self.graphs for unit in graph.file_readers} if self.changed_files else set()
        )
        return self._reached | self.reach(readers)

    def _names_changed_file(self, text: str) -> bool:
        if not self.changed_files or not text or len(text) > 1024:
            return False
        paths = {path_from(self.after.assembly.root.path, word) for word in (text, *text.split())}
        named = [file for file in self.changed_files if not paths.isdisjoint([".", *lineage(file)])]
        self.files_read.update(named)
        return bool(named)

    @cached_property
    def _words(self) -> frozenset[str]:
        texts = (file.document.source for module in self.graphs[0].modules.values() for file in module.files)
        return frozenset(word for text in texts for word in re.findall(_WORD, text.decode(errors="replace")))

    def block(self, unit: str) -> tuple[Module, Definition] | None:
        return self.graphs[1].blocks.get(unit) or self.graphs[0].blocks.get(unit)

    def kind(self, unit: str) -> str:
        return found[1].kind if (found := self.block(unit)) else "local"

    def dependents(self, resources: Collection[str], *, replaced: bool = False) -> set[str]:
        """What a plan may change because these do. A data source that waits for one is read late."""
        graph = self.graphs[1]

        def follows(reader: str, unit: str, name: Step) -> bool:
            if self.kind(reader) == "data":
                return True
            if name == "depends_on" or self.kind(unit) == "module":
                return self.kind(reader) == "module" and (
                    name == "depends_on" or reader.startswith(f"{unit}.")
                )
            if self.kind(unit) != "resource" or replaced or unit not in graph.blocks:
                return True
            module, read = graph.blocks[unit]
            # Evaluating follows an argument into its readers, but not a nested block.
            is_known = name in _STABLE or (isinstance(name, str) and read.argument(name))
            return not (has_fake_api(module.provider_of(read)) and is_known)

        waiting = {
            reader
            for reader, unit in self._waits
            if any(resource.startswith(f"{unit}.") for resource in resources)
        }
        return graph.downstream({*resources, *waiting}, follows)

    @cached_property
    def _waits(self) -> list[tuple[str, str]]:
        """Each data source and module call, with what its `depends_on` names."""
        return [
            (reader, unit)
            for reader, reads in self.graphs[1].reads.items()
            for unit, name in reads
            if name == "depends_on" and self.kind(reader) in ("data", "module")
        ]

    def needed_by(self, units: Iterable[str]) -> set[str]:
        """Both sides keep the same blocks, or one that is missing would look like a change."""
        kept, more = set[str](), set(units)
        while more - kept:
            kept |= more
            more = self.graphs[0].needed_by(kept) | self.graphs[1].needed_by(kept)
            more |= {*map(self.renamed, more), *self._earlier(more)}
        return kept
