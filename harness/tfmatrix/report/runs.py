"""What became of each run of a fixture's own tests."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tfmatrix.model.results import CellResult, RunResult, RunStatus
from tfmatrix.report.document import Heading, Item, Section
from tfmatrix.report.groups import FixtureResults, grouped
from tfmatrix.support.text import Code, count

WORDS = {status: status.replace("-", " ") for status in RunStatus} | {RunStatus.ERROR: "stopped by an error"}


def tally(cells: Iterable[CellResult]) -> str:
    """`12 test runs: 1 failed, 11 passed`. Empty if there are none."""
    runs = [run for cell in cells for run in cell.tests]
    return f"{count(len(runs), 'test run')}: {_counted(runs)}" if runs else ""


def _counted(runs: Iterable[RunResult]) -> str:
    counts = Counter(run.status for run in runs)
    return ", ".join(f"{counts[status]:,} {words}" for status, words in WORDS.items() if counts[status])


def run_line(run: RunResult) -> str:
    return f"{run.file}:{run.line} {run.name}: {WORDS[run.status]}"


def runs_by_file(fixture: FixtureResults) -> list[Item]:
    """An item for each file, with a line for each run. What needs a look comes first."""
    pairs = [(cell, run) for cell in fixture.cells for run in cell.tests]
    pairs.sort(key=lambda pair: (_rank(pair[1].status), pair[1].file, pair[1].line))
    listed = []
    for file, own in grouped(pairs, lambda pair: pair[1].file).items():
        runs = grouped(own, lambda pair: pair[1].name)
        lines = [(Code(name), f": {_outcomes(fixture, each)}") for name, each in runs.items()]
        listed.append(Item((Code(file), f" ({_counted(run for _, run in own)})"), lines))
    return listed


def runs_section(fixture: FixtureResults) -> Section:
    statuses = {run.status for cell in fixture.cells for run in cell.tests}
    is_quiet = statuses <= {RunStatus.PASSED, RunStatus.SKIPPED}
    return Section(
        tally(fixture.cells), runs_by_file(fixture), Heading.FOLDED if is_quiet else Heading.UNFOLDED
    )


def _rank(status: RunStatus) -> int:
    return [*RunStatus].index(status)


def _outcomes(fixture: FixtureResults, own: Sequence[tuple[CellResult, RunResult]]) -> str:
    by_status = grouped(own, lambda pair: pair[1].status)
    *others, last = by_status
    said = [f"{WORDS[s]} in {fixture.where([cell for cell, _ in by_status[s]])}" for s in others]
    return "; ".join([*said, f"otherwise {WORDS[last]}" if said else WORDS[last]])
