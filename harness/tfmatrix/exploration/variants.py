"""One variant's cells, from their first results to those with mended and explored inputs."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Protocol

from tfmatrix.exploration.aims import Aim
from tfmatrix.exploration.blame import asks_for_input, without_idle_doubt
from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.exploration.replay import Replayer, with_fault, with_findings
from tfmatrix.exploration.search import Fault, InputSearch, SearchResult
from tfmatrix.exploration.shrinking import Values
from tfmatrix.exploration.space import Space
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.cells import Cell
from tfmatrix.model.explored import explored_variant
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.results import CONFIGURATION_ERRORS, UNDECIDED, CellResult, Stage, Verdict
from tfmatrix.model.versions import version_key
from tfmatrix.support.wording.reasons import Doubt, Missed

_MENDABLE = {doubt.key for doubt in (Doubt.INVENTED, Doubt.CALLERS_FILE, Doubt.PLACEMENT)}
Steps = Generator[list[Cell], list[CellResult], None]


class Folders(Protocol):
    def space(self, cell: Cell, result: CellResult) -> Space: ...

    def recall(self, cell: Cell, result: CellResult, *, explore: bool) -> SearchResult | None: ...

    def remember(self, cell: Cell, result: CellResult, found: SearchResult, *, explore: bool) -> None: ...


@dataclass(eq=False)
class VariantRun:
    folders: Folders
    cells: Sequence[Cell]
    candidates: Sequence[Cell]  # to search on; the same in every shard
    results: dict[str, CellResult]  # of `cells`, by id
    explore: bool
    with_faults: bool = True
    aim: Aim | None = None
    explored: list[tuple[Cell, CellResult]] = field(default_factory=list)  # with the cell that each is beside
    passed: list[tuple[Cell, CellResult]] = field(default_factory=list)  # all that counts for coverage
    missed: dict[str, str] = field(default_factory=dict)
    needed_at_plan: Sequence[str] = ()
    otherwise: str = Missed.NOT_EXPLORED
    _asking: dict[object, bool] = field(default_factory=dict)  # by the places of the errors

    def steps(self) -> Steps:
        """Yields the cells to run, and takes their results."""
        if not self.explore and not any(map(_needs_other_inputs, self.results.values())):
            return
        self.results |= {cell.id: self._less_in_doubt(cell, self.results[cell.id]) for cell in self.cells}
        anchors = yield from self._anchors()
        for anchor, first in anchors:
            space = cache(lambda: self.folders.space(anchor, first))  # noqa: B023 (used within this turn)
            firsts = [*self.results.values(), first]
            replayer = Replayer(space, self.folders.space, firsts, mends_applies=not self.aim)
            if (found := self.folders.recall(anchor, first, explore=self.explore)) is None:
                found = yield from self._search(InputSearch(space(), self.aim), replayer, anchor, first)
                self.folders.remember(anchor, first, found, explore=self.explore)
            if found.start is not None or found.faults:
                yield from self._rerun(replayer, found, first)
                yield from self._replay(replayer, found, anchor, first)
                return

    def _less_in_doubt(self, cell: Cell, result: CellResult) -> CellResult:
        if not self.explore or self.aim or cell.baseline or plan_passed(result):
            return result
        if all(finding.doubt != Doubt.INVENTED.key for finding in result.findings):
            return result
        space = self.folders.space(cell, result)
        findings = tuple(without_idle_doubt(space, finding) for finding in result.findings)
        return result if findings == result.findings else with_findings(result, findings)

    def _is_mendable(self, cell: Cell, result: CellResult) -> bool:
        if not self.explore or not _fails_in_plan(result) or cell.baseline:
            return _needs_other_inputs(result)
        if (places := frozenset((f.file, f.line) for f in result.findings)) not in self._asking:
            self._asking[places] = asks_for_input(self.folders.space(cell, result), result.findings)
        return self._asking[places]

    def _anchors(self) -> Generator[list[Cell], list[CellResult], list[tuple[Cell, CellResult]]]:
        """The newest declared cell that can be searched on, and if that needs mending, one that passes.

        An upgrade is searched on its starting side, since that is what users have. Defaults that fail
        everywhere are a finding, and the search goes on around it.
        """
        usable: list[tuple[Cell, CellResult]] = []
        broken: list[tuple[Cell, CellResult]] = []
        for cell in sorted(self.candidates, key=_newest_first, reverse=True):
            if not (result := self.results.get(cell.id)):
                result = self._less_in_doubt(cell, *(yield [cell]))
            if cell.baseline and Stage.PLAN in result.stages:
                [result] = yield [cell := _first_plan_of(cell.starting_side())]
                return [(cell, result)] if plan_passed(result) or self._is_mendable(cell, result) else []
            if plan_passed(result) or self._is_mendable(cell, result):
                usable.append((cell, result))
            elif self.explore and self.with_faults and result.declared and _fails_in_plan(result):
                broken.append((cell, result))
            if plan_passed(result) and result.declared and not any(c.baseline for c in self.candidates):
                break
        usable.sort(key=lambda pair: not pair[1].declared)
        return [*usable[:1], *[pair for pair in usable[1:] if plan_passed(pair[1])][:1]] or broken[:1]

    def _search(
        self, search: InputSearch, replayer: Replayer, anchor: Cell, first: CellResult
    ) -> Generator[list[Cell], list[CellResult], SearchResult]:
        trials = search.run(first, explore=self.explore)
        try:
            wanted = next(trials)
            while True:
                wanted = trials.send(
                    (yield from replayer.run([(_first_plan_of(anchor), inputs) for inputs in wanted]))
                )
        except StopIteration:
            pass
        for at, fault in enumerate(search.found.faults):
            if (crash := fault.findings[0]).inputs is None:
                shown = yield from replayer.shown_by(anchor, fault.inputs, crash)
                search.found.faults[at] = Fault(fault.inputs, (replace(crash, inputs=shown),))
        return search.found

    def _rerun(self, replayer: Replayer, found: SearchResult, first: CellResult) -> Steps:
        """The cells whose errors were doubted for their invented values, or that lacked an input."""
        is_mended = not plan_passed(first) or not first.resources
        cells = [
            cell
            for cell in self.cells
            if self._is_mendable(cell, result := self.results[cell.id])
            or (is_mended and cell.baseline and Stage.PLAN in result.stages)
        ]
        inputs = found.faults[0].inputs if found.start is None else found.start
        if not cells or not inputs:
            return
        plain = [cell for cell in cells if replayer.is_like_trial(cell)]
        results = dict(
            zip(map(id, plain), (yield from replayer.run([(c, inputs) for c in plain])), strict=True)
        )
        if others := [cell for cell in cells if id(cell) not in results]:
            results.update(zip(map(id, others), (yield [c.with_inputs(inputs) for c in others]), strict=True))
        for cell in cells:
            result = results[id(cell)]
            if found.start is not None:
                judged = yield from replayer.judged(cell, result)
            else:
                errors = tuple(finding for fault in found.faults for finding in fault.findings)
                judged = None if cell.baseline else with_fault(result, Fault(inputs, errors))
            if judged:
                overridden = tuple(f"var.{name}" for name in found.overridden)
                self.results[cell.id] = replace(
                    judged, id=cell.id, variant=cell.variant, overridden=overridden
                )

    def _replay(self, replayer: Replayer, found: SearchResult, anchor: Cell, first: CellResult) -> Steps:
        """On each provider release with the anchor's core, and on each core with the anchor's provider."""
        if not self.explore or found.start is None:
            return
        self.needed_at_plan = found.needed_at_plan
        self.missed, self.otherwise = (
            found.missed,
            Missed.NOT_REHEARSED if self.cells[0].baseline else Missed.ELSEWHERE,
        )
        is_broken = _fails_in_plan(first) and not self._is_mendable(anchor, first)
        is_usable = _fails_in_plan if is_broken else plan_passed
        cells = [
            cell
            for cell in self.cells
            if is_usable(self.results[cell.id])
            and (cell.baseline or cell.core == anchor.core or cell.provider == anchor.provider)
        ]
        is_upgrade = any(cell.baseline for cell in cells)
        passing = [found.start, *found.passing] if is_broken else found.passing
        known = {(finding.file, finding.line) for finding in first.findings if is_broken}
        faults = (f for f in found.faults if any((one.file, one.line) not in known for one in f.findings))
        sets: list[tuple[Values, Fault | None]] = [(inputs, None) for inputs in passing]
        sets += [(fault.inputs, fault) for fault in faults if self.with_faults and not is_upgrade]
        trials = [(number, *each, cell) for number, each in enumerate(sets, 1) for cell in cells]
        results = yield from replayer.run([(cell, inputs) for _, inputs, _, cell in trials])
        for (number, _, fault, cell), result in zip(trials, results, strict=True):
            if fault:
                judged = with_fault(result, fault)
            else:
                judged = yield from replayer.judged(cell, result, self.results[cell.id].findings)
            is_decided = judged is not None and judged.verdict not in UNDECIDED
            if is_decided or result.rehearsed or not cell.baseline:
                self.passed.append((cell, _as_far_as_rehearsed(judged or result)))
            if judged and (is_decided or self.aim):  # a review accounts for what has no answer
                named = replace(cell, variant=explored_variant(cell.variant, number))
                self.explored.append((cell, replace(judged, id=named.id, variant=named.variant)))


def _as_far_as_rehearsed(result: CellResult) -> CellResult:
    """An explored cell that is undecided is not shown, so coverage is the only place to see its gaps."""
    gaps = tuple(f"{without_keys(address)}." for address in result.not_rehearsed)
    return replace(
        result,
        resources=tuple(address for address in result.resources if address not in result.not_rehearsed),
        dynamic_blocks=tuple(name for name in result.dynamic_blocks if not name.startswith(gaps)),
    )


def may_be_mended(cell: Cell, result: CellResult) -> bool:
    """Whether a search may give the cell other inputs, and so another result."""
    lacks_a_start = cell.baseline and Stage.PLAN in result.stages and not result.rehearsed
    return bool(lacks_a_start) or _needs_other_inputs(result) or _fails_in_plan(result)


def _needs_other_inputs(result: CellResult) -> bool:
    if result.verdict is not Verdict.INCONCLUSIVE or Stage.PLAN not in result.stages:
        return False
    is_empty = plan_passed(result) and not result.resources
    return is_empty or any(finding.doubt in _MENDABLE for finding in result.findings)


def _fails_in_plan(result: CellResult) -> bool:
    """Past `validate`, so other inputs may pass."""
    return result.verdict in CONFIGURATION_ERRORS and all(f.stage is Stage.PLAN for f in result.findings)


def _first_plan_of(cell: Cell) -> Cell:
    return replace(cell, rehearsals=Rehearsals())


def _newest_first(cell: Cell) -> tuple[object, ...]:
    return (
        version_key(cell.provider.version if cell.provider else "0"),
        cell.core.name,
        version_key(cell.core.version),
    )
