"""Running the cells that a search over releases asks for, each with the same explored inputs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tfmatrix.commands.exploring import Explored
from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.matrix.expand import with_options
from tfmatrix.matrix.expectations import ExpectRule, judge
from tfmatrix.matrix.fixtures import Matrix
from tfmatrix.model.cells import Cell
from tfmatrix.model.question import Question, VersionSearch
from tfmatrix.model.results import CellResult, Results
from tfmatrix.results.input_faults import with_input_faults
from tfmatrix.results.outcome import blamed, is_incomplete, releases_at_fault
from tfmatrix.selection.bisection import first_replacement
from tfmatrix.selection.modules import RequirementsReader
from tfmatrix.selection.range_search import RangeSearch, errors_in, find_dependencies
from tfmatrix.selection.subjects import cells_of


class Searcher:
    def __init__(
        self,
        question: Question,
        reader: RequirementsReader,
        explore: Callable[[Sequence[Cell], Sequence[Cell]], Explored],
    ) -> None:
        self._question, self._reader, self._explore = question, reader, explore
        self._anchors: Sequence[Cell] = ()  # where inputs are searched for: the first cells whose plan passes
        # An id does not name the providers that were held, so the later of two alike stands.
        self._results: dict[str, CellResult] = {}

    def ranges(self, matrix: Matrix) -> Results:
        fixture = with_options(matrix.fixtures[0], self._question)
        wanted = find_dependencies(fixture.variants[0].configuration, self._question, self._reader)
        every = self._question.search is VersionSearch.WHOLE_RANGE
        dependencies = RangeSearch(fixture, wanted, self._run).search(every=every)
        ranges = tuple(dependency.range() for dependency in dependencies)
        # A search is meant to meet failures. Only those that set the exit code are unexpected.
        wrong = releases_at_fault(ranges)
        at_fault = {each.tried[version].id for each in dependencies for version in wrong[each.name]}
        cells = []
        for result in self._results.values():
            kinds = tuple(dict.fromkeys(error.kind for error in errors_in(result)))
            is_harmless = kinds and result.declared and result.id not in at_fault
            cells.append(judge(result, ExpectRule(kinds) if is_harmless else None, ()))
        return Results(cells=tuple(cells), ranges=ranges, untested=matrix.untested)

    def first_replacement(self, matrix: Matrix, cells: Sequence[Cell]) -> Results:
        """On the newest core."""
        self._anchors, core = cells, cells[-1].core
        targets = {r.provider.version: r for r in self._run(cells) if r.core == core and r.provider}
        # Without a starting release, each cell starts on its own, so the search ends at the lowest target.
        first, name = next((c, c.provider.name) for c in cells if c.core == core and c.provider)
        start = (first.baseline.pins if first.baseline else first.pins)[name]

        def run_on(version: str) -> CellResult:
            cores = (core.version,) if self._question.terraform else ()
            narrowed = replace(self._question, terraform=cores, google=(version,))
            return self._run(cells_of(matrix, narrowed, self._reader).cells)[-1]

        releases = self._reader.resolver.listing(name, core.name).versions
        found = first_replacement(name, start, releases, targets, run_on)
        judged = (judge(with_input_faults(each), None, (), excuse=False) for each in self._results.values())
        return Results(cells=tuple(judged), first_replacement=found, untested=matrix.untested)

    def _run(self, cells: Sequence[Cell]) -> list[CellResult]:
        explored = self._explore(cells, self._anchors or cells)
        passed = [cell for cell, result in zip(cells, explored.results, strict=True) if plan_passed(result)]
        self._anchors = self._anchors or passed
        decided = (result for _, result in explored.more if blamed(result) or not is_incomplete(result))
        self._results |= {result.id: result for result in (*explored.results, *decided)}
        return explored.together()
