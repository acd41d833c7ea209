"""Everything that the formats say about a run, worked out once."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from tfmatrix.model.results import ChangeKind, Coverage, Results
from tfmatrix.report.caveats import caveats
from tfmatrix.report.coverage import share
from tfmatrix.report.document import Section
from tfmatrix.report.grid import LABEL_MEANINGS, Grid, grids
from tfmatrix.report.groups import FixtureResults, fixtures
from tfmatrix.report.news import news
from tfmatrix.report.review.sections import ReviewReport
from tfmatrix.report.runs import tally
from tfmatrix.report.sentences import sentence
from tfmatrix.report.spans import title
from tfmatrix.results.outcome import (
    Status,
    below_minimum,
    failing_on_request,
    nothing_ran,
    only_excused,
    status,
)
from tfmatrix.support.text import Phrase, count, listed

TITLE = "Compatibility"
RANGE_NOTE = "A range covers only the releases that were tested."
SIMULATION_NOTE = "Upgrades are rehearsed with real binaries against a simulated Google API."
APPLY_NOTE = "Every apply ran with real binaries against a simulated Google API."

_TALLY = {
    Status.UNEXPECTED: "not as expected",
    Status.INCOMPLETE: "incomplete",
    Status.OK: "ok",
    Status.EXPECTED: "with expected or excused findings",
    Status.ALLOWED: "unavailable but allowed",
    Status.SKIPPED: "skipped",
}


@dataclass(frozen=True)
class Overview:
    results: Results

    @cached_property
    def fixtures(self) -> list[FixtureResults]:
        return fixtures(replace(self.results, coverage=self.coverage))

    @property
    def has_account(self) -> bool:
        """Then its cells are cut down to what the edits reach, and only an unanswered edit is a gap."""
        return bool(self.results.review and self.results.review.edits is not None)

    @property
    def coverage(self) -> dict[str, Coverage]:
        return {} if self.has_account and self.results.min_coverage is None else self.results.coverage

    @cached_property
    def sentences(self) -> dict[str, Phrase]:
        return {fixture.name: sentence(fixture) for fixture in self.fixtures}

    @cached_property
    def grids(self) -> dict[str, dict[Grid, list[str]]]:
        return {fixture.name: grids(fixture) for fixture in self.fixtures}

    @cached_property
    def news(self) -> list[Section] | None:
        """None without an earlier run to compare with."""
        comparison = self.results.comparison
        return news(comparison, self.fixtures) if comparison else None

    @cached_property
    def caveats(self) -> dict[str, list[str]]:
        return caveats(self.results)

    @cached_property
    def counts(self) -> Counter[Status]:
        return Counter(map(status, self.results.cells))

    @cached_property
    def reviewed(self) -> ReviewReport | None:
        return ReviewReport(self.results) if self.results.review else None

    @property
    def headline(self) -> str:
        if self.reviewed:
            return self.reviewed.headline
        comparison = self.results.comparison
        changes = Counter(change.kind for change in comparison.changes) if comparison else Counter()
        if changes[ChangeKind.REGRESSED]:
            return f"{count(changes[ChangeKind.REGRESSED], 'cell')} regressed"
        if self.counts[Status.UNEXPECTED]:
            text = f"{count(self.counts[Status.UNEXPECTED], 'cell')} not as expected"
            return f"No regression, but {text}" if comparison else text
        if failing := failing_on_request(self.results):
            return f"{count(len(failing), 'cell')} failed by --fail-on {','.join(self.results.fail_on)}"
        if nothing_ran(self.results):
            return "No cell ran"
        cells = self.results.cells
        is_short = self.results.strict and (self.results.stale or self.counts[Status.ALLOWED])
        if self.counts[Status.INCOMPLETE] or self.results.incomplete or is_short:
            return "Nothing unexpected, but the run is incomplete"
        if below := below_minimum(self.results):
            return f"Nothing unexpected, but {count(len(below), 'folder')} stayed below --min-coverage"
        if unproven := only_excused(self.results):
            return f"No declared release ran for {listed(unproven, 3)}, and others failed"
        if excused := sum(any(f.excused and not f.expected for f in cell.findings) for cell in cells):
            return f"{count(excused, 'cell')} failed outside the declared versions, which is excused"
        starts = [cell.baseline for cell in cells if cell.baseline]
        if starts and all(start.identical for start in starts):
            return "No upgrade was rehearsed: both sides are identical"
        if any(cell.baseline and cell.unmet for cell in cells):
            return "As expected, but only with constraints lifted that terraform init would stop on"
        is_partial = self.counts[Status.ALLOWED] or self.counts[Status.SKIPPED] or self.results.untested
        if is_partial or any(cell.untested for cell in cells):
            return "Everything that ran is as expected"
        return "Everything is as expected"

    @property
    def tally(self) -> str:
        parts = ", ".join(
            f"{self.counts[kind]:,} {text}" for kind, text in _TALLY.items() if self.counts[kind]
        )
        coverages = self.coverage.values()
        reached = f"; {share(coverages)}" if any(coverage.missed for coverage in coverages) else ""
        reached += f"; {runs}" if (runs := tally(self.results.cells)) else ""
        return count(len(self.results.cells), "cell") + (f": {parts}" if parts else "") + reached

    @property
    def alerts(self) -> list[str]:
        """What a reader must know before trusting the rest."""
        alerts = [f"This run is incomplete: {reason.rstrip('.')}." for reason in self.results.incomplete]
        if self.results.stale:
            names = listed([title(name) for name in self.results.stale])
            alerts.append(f"The latest release of {names} came from a fallback source and may be stale.")
        if below := below_minimum(self.results):
            alerts.append(f"Coverage is below {self.results.min_coverage:g}% in {listed(below, 5)}.")
        if shard := self.results.shard:
            alerts.append(f"This is shard {shard.index} of {shard.count}.")
        return alerts

    @cached_property
    def labels(self) -> dict[str, str]:
        """The labels that the tables use, with their meanings."""
        rows = (row for tables in self.grids.values() for table in tables for row in table.rows)
        used = {label for row in rows for answer in row.answers if answer for label in answer.labels}
        return {label: meaning for label, meaning in LABEL_MEANINGS.items() if label in used}

    @property
    def small_print(self) -> str:
        if any(cell.rehearsals.applies or cell.tests for cell in self.results.cells):
            return f"{RANGE_NOTE} {APPLY_NOTE}"
        simulated = any(cell.baseline for cell in self.results.cells)
        return f"{RANGE_NOTE} {SIMULATION_NOTE}" if simulated else RANGE_NOTE
