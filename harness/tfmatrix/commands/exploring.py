"""Running cells with the inputs that a search finds for them, and counting what their plans held."""

import gc
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.roles import is_deployment, is_reusable
from tfmatrix.engine.cache import Cache, key_of
from tfmatrix.engine.engine import Engine
from tfmatrix.engine.testing import OnResult
from tfmatrix.exploration.aims import Aim
from tfmatrix.exploration.coverage import Tally
from tfmatrix.exploration.inputs.samples import samples_of
from tfmatrix.exploration.search import SearchResult
from tfmatrix.exploration.space import Space
from tfmatrix.exploration.variants import Steps, VariantRun
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import TfmatrixError, UnavailableError
from tfmatrix.model.events import Events
from tfmatrix.model.families import in_step
from tfmatrix.model.releases import Release
from tfmatrix.model.results import CellResult, Coverage
from tfmatrix.model.schemas import BlockSchema, ProviderSchema
from tfmatrix.model.workspace import digest
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.builder import Builder
from tfmatrix.scenario.jobs import start_of
from tfmatrix.support.codec import encode
from tfmatrix.support.wording.reasons import Missed


@dataclass(frozen=True, slots=True)
class Explored:
    results: list[CellResult]  # of the cells, in their order
    more: list[tuple[Cell, CellResult]]  # explored variants, each with the cell that it is beside

    def together(self) -> list[CellResult]:
        """For a search over releases: each cell's worst result, with what all of its inputs showed."""
        united = []
        for result in self.results:
            every = [result, *(other for cell, other in self.more if cell.id == result.id)]
            worst = min(every, key=lambda each: each.verdict.rank)
            findings = dict.fromkeys(finding for each in every for finding in each.findings)
            rehearsed = dict.fromkeys(address for each in every for address in each.rehearsed)
            united.append(replace(worst, findings=tuple(findings), rehearsed=tuple(rehearsed)))
        return united


class Explorer:
    def __init__(self, engine: Engine, builder: Builder, events: Events, *, use_cache: bool) -> None:
        self._engine, self._builder, self._events, self._use_cache = engine, builder, events, use_cache
        self._found: dict[str, SearchResult] = {}
        self._schema = cache(self._read_schema)
        self._tallies: dict[str, Tally] = {}
        self._folders: dict[str, Path] = {}  # by fixture, also of those in other shards
        self._announced: set[str] = set()
        self.aims: dict[tuple[str, str], Aim] = {}  # by fixture and variant

    @property
    def coverage(self) -> dict[str, Coverage]:
        """Of all that has run, by fixture. A called module that is a fixture too counts only as that."""
        tested = set(self._folders.values())

        def counts(own: Path, file: str) -> bool:
            return "/" not in file or (own / file).parent.resolve() not in tested

        return {n: tally.coverage(partial(counts, self._folders[n])) for n, tally in self._tallies.items()}

    def run(
        self,
        cells: Sequence[Cell],
        candidates: Sequence[Cell],
        on_first_result: OnResult,
        *,
        chosen: bool | None,
        by_default: bool,
        with_faults: bool,
    ) -> Explored:
        """`chosen` is what the command line says. A variant is searched on one of its `candidates`."""
        results = {result.id: result for result in self._engine.run(cells, on_first_result)}
        others = _by_variant(candidates)
        paths = {
            c.fixture: c.configuration.path for c in (*candidates, *cells) if c.skip is None and not c.error
        }
        self._folders |= {name: Path(path).resolve() for name, path in paths.items()}
        runs = []
        for key, own in _by_variant(cells).items():
            explore = self._may_explore(own, results, chosen, by_default)
            known = {cell.id: results[cell.id] for cell in own}
            runs.append(
                VariantRun(self, own, others.get(key, own), known, explore, with_faults, self.aims.get(key))
            )
            if not explore and self._may_explore(own, results, chosen, by_default, even_deployments=True):
                runs[-1].otherwise = Missed.DEPLOYMENT
        self._in_step(
            {run.steps(): run for run in runs if run.explore or _may_be_given_other_inputs(run.cells[0])}
        )
        for run in runs:
            results |= run.results
            self._count(run)
        # A variant of the user's own may have an explored one's name.
        more = [
            pair for run in runs for pair in run.explored if (pair[1].fixture, pair[1].variant) not in others
        ]
        return Explored([results[cell.id] for cell in cells], more)

    def is_on_by_default(self, cell: Cell) -> bool:
        try:
            root = self._assembly(cell).root
            return is_reusable(root) or not is_deployment(root)
        except TfmatrixError:
            return False  # its cell says what is wrong

    def space(self, cell: Cell, result: CellResult) -> Space:
        if cell.fixture not in self._announced:
            self._announced.add(cell.fixture)
            self._events.searching(cell.fixture)
        return Space(self._assembly(cell), partial(self._schema_of, result), cell.core)

    def recall(self, cell: Cell, result: CellResult, *, explore: bool) -> SearchResult | None:
        key = self._key(cell, result, explore)
        return self._found.get(key) or (Cache(SearchResult).get(key) if self._use_cache else None)

    def remember(self, cell: Cell, result: CellResult, found: SearchResult, *, explore: bool) -> None:
        self._found[key := self._key(cell, result, explore)] = found
        if found.is_repeatable:
            Cache(SearchResult).put(key, found)

    def _may_explore(
        self,
        cells: Sequence[Cell],
        results: dict[str, CellResult],
        chosen: bool | None,
        by_default: bool,
        *,
        even_deployments: bool = False,
    ) -> bool:
        ran = [cell for cell in cells if results[cell.id].stages]
        if not ran or any(start_of(cell).is_private for cell in cells):
            return False
        if (said := ran[0].explore if chosen is None else chosen) is not None:
            return said
        return by_default and (even_deployments or self.is_on_by_default(ran[0]))

    def _in_step(self, searches: dict[Steps, VariantRun]) -> None:
        """Each round's cells of all searches run together, to keep the machine busy."""
        gc.set_threshold(50_000)  # a simulation makes many small values, and next to no garbage in circles
        answers: dict[Steps, list[CellResult] | None] = dict.fromkeys(searches)
        while answers:
            asked = {}
            for steps, answer in answers.items():
                try:
                    asked[steps] = next(steps) if answer is None else steps.send(answer)
                except StopIteration:
                    pass
                except Exception as error:
                    if isinstance(error, TfmatrixError | OSError) or os.environ.get("TFMATRIX_DEBUG"):
                        raise
                    # The folder's own cells have run, and their answer stands.
                    searches[steps].otherwise = Missed.BROKEN
                    self._events.notice(f"{searches[steps].cells[0].fixture}: {Missed.BROKEN} ({error!r})")
            results = iter(
                self._engine.run([cell for cells in asked.values() for cell in cells]) if asked else ()
            )
            answers = {steps: [next(results) for _ in cells] for steps, cells in asked.items()}

    def _count(self, run: VariantRun) -> None:
        for cell, result in (*((cell, run.results[cell.id]) for cell in run.cells), *run.passed):
            with suppress(TfmatrixError):  # its cell says what is wrong
                if cell.skip is None and not cell.error:
                    assembly = self._assembly(cell)
                    tally = self._tallies.setdefault(cell.fixture, Tally())
                    tally.add(assembly, result, cell.core)
                    tally.explain(run.missed, run.otherwise)
                    tally.needed_at_plan.update(run.needed_at_plan)

    def _assembly(self, cell: Cell) -> Assembly:
        return self._builder.assembly(cell.configuration, cell.core, cell.provider)

    def _key(self, cell: Cell, result: CellResult, explore: bool) -> str:
        assembly = self._assembly(cell)
        workspace = self._builder.prepare(cell.configuration, cell.core, cell.provider)
        aim = self.aims.get((cell.fixture, cell.variant))
        ran_on = (result.binaries, result.substituted, cell.api, cell.timeout)
        return key_of(
            "search", digest(encode(workspace.tree)), samples_of(assembly), ran_on, explore, aim and aim.key
        )

    def _schema_of(self, result: CellResult, module: Module, definition: Definition) -> BlockSchema | None:
        name = module.provider_of(definition) or ""
        builds = (b for wanted in (name, *in_step(name)) for b in result.binaries if b.name == wanted)
        if not (binary := next(builds, None)):
            return None
        schema = self._schema(Release(binary.name, binary.version), result.core.name)
        types = schema and (schema.resources if definition.kind == "resource" else schema.data_sources)
        return types.get(definition.labels[0]) if types else None

    def _read_schema(self, provider: Release, core: str) -> ProviderSchema | None:
        try:
            return self._engine.host.schema(provider, core)
        except UnavailableError:
            return None


def _may_be_given_other_inputs(cell: Cell) -> bool:
    return cell.configuration.invent_vars and not start_of(cell).is_private


def _by_variant(cells: Sequence[Cell]) -> dict[tuple[str, str], list[Cell]]:
    groups: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        groups.setdefault((cell.fixture, cell.variant), []).append(cell)
    return groups
