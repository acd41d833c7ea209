"""The document that a command prints when it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfmatrix.model.results import CellResult, Coverage
from tfmatrix.report.caveats import NOT_TESTED
from tfmatrix.report.coverage import missed_by_reason, share
from tfmatrix.report.document import Alerts, Block, Item, Section, Table, capped, capped_lines, items
from tfmatrix.report.excerpts import reasons
from tfmatrix.report.grid import is_of_all
from tfmatrix.report.groups import grouped
from tfmatrix.report.overview import Overview
from tfmatrix.report.runs import runs_by_file
from tfmatrix.report.searches import range_fixes, search_answers
from tfmatrix.results.outcome import Status, status
from tfmatrix.support.text import Phrase, count, listed, repro_command, shorten

MAX_GRID_LINES = 40
MAX_FIXTURES = 40
MAX_NAMED = 50  # cells under one heading
MAX_REASONS = 5
MAX_LISTED = 20  # under one heading
MAX_MISSED = 12  # lines, for all folders


def summary(overview: Overview) -> Iterator[Block]:
    """The conclusion comes last, where the eye lands."""
    results = overview.results
    yield from _tables(overview)
    alike = grouped(overview.sentences, overview.sentences.__getitem__)
    yield from capped([Item(words, fixture=listed(names, 3)) for words, names in alike.items()], MAX_FIXTURES)
    yield _coverage(results.coverage)
    yield _tests(overview)
    yield from (listing(heading, lines) for heading, lines in overview.caveats.items())
    incomplete = [Status.INCOMPLETE, *([Status.ALLOWED] if results.strict else [])]
    for heading, kinds in {"Incomplete": incomplete, "Not as expected": [Status.UNEXPECTED]}.items():
        yield Section(heading, [*_named([cell for cell in results.cells if status(cell) in kinds], overview)])
    if overview.news == []:
        yield ("Nothing changed since the baseline.",)
    yield from (topic.capped(MAX_LISTED) for topic in overview.news or ())
    yield from search_answers(results)
    yield Alerts([*overview.alerts, f"{overview.headline}. {overview.tally}."])


def range_summary(overview: Overview) -> Iterator[Block]:
    yield from search_answers(overview.results)
    yield _coverage(overview.results.coverage)
    yield listing(NOT_TESTED, overview.caveats.get(NOT_TESTED, ()))
    yield from items(range_fixes(overview.results))


def listing(heading: str, lines: Sequence[str]) -> Section:
    return Section(heading, capped(items(lines), MAX_LISTED, "results.json"))


def _tests(overview: Overview) -> Section:
    files = [
        replace(file, fixture=fixture.name, lines=capped_lines(file.lines, MAX_LISTED))
        for fixture in overview.fixtures
        for file in runs_by_file(fixture)
    ]
    are_few = sum(len(file.lines) for file in files) <= MAX_LISTED
    return Section("Tests", capped(files, MAX_FIXTURES), is_pressing=are_few)


def _coverage(folders: dict[str, Coverage]) -> Section:
    """Folders with a gap come first. The missed blocks are named while they are few."""
    partial = {name: missed_by_reason(coverage) for name, coverage in folders.items() if coverage.missed}
    room = MAX_MISSED // max(len(partial), 1)
    lines = []
    for name, missed in partial.items():
        why: list[Phrase] = [(shorten(f"{listed(at, 2)}: {reason}", 300),) for reason, at in missed.items()]
        lines.append(Item((share([folders[name]]),), capped_lines(why, room) if room else (), fixture=name))
    lines = capped(lines, MAX_FIXTURES)
    if whole := [name for name, coverage in folders.items() if coverage.blocks and not coverage.missed]:
        lines.append(Item((share(folders[name] for name in whole),), fixture=listed(whole, 3)))
    return Section("Coverage", lines)


def _tables(overview: Overview) -> list[Table]:
    """Each fixture's grid while they fit on a screen, or else a line for each fixture."""
    tables = []
    for fixture in overview.fixtures:
        grids = overview.grids[fixture.name] if fixture.status is not Status.SKIPPED else {}
        for grid, variants in grids.items():
            caption = (fixture.name, "" if is_of_all(grids, variants) else f" ({listed(variants)})")
            tables.append(grid.table(caption, lambda entry: str(entry or "-")))
    if sum(len(table.rows) + 5 for table in tables) <= MAX_GRID_LINES:
        return tables
    rows = [["fixture", "cells", "verdicts", "status"]]
    for fixture in overview.fixtures[:MAX_FIXTURES]:
        verdicts = (f"{len(c):,} {v}" for v, c in grouped(fixture.cells, lambda cell: cell.verdict).items())
        rows.append(
            [shorten(fixture.name, 70), f"{len(fixture.cells):,}", ", ".join(verdicts), fixture.status]
        )
    if rest := overview.fixtures[MAX_FIXTURES:]:
        rows.append([f"and {len(rest):,} more", f"{sum(len(fixture.cells) for fixture in rest):,}", "", ""])
    header, *body = ([(str(cell),) for cell in row] for row in rows)
    return [Table((), header, body)]


def _named(cells: Sequence[CellResult], overview: Overview) -> Iterator[Item]:
    """Cells with the same reasons are listed together. Every such group gets its share of the room."""
    inherited = {fixture.name: fixture.inherited for fixture in overview.fixtures}
    groups = list(grouped(cells, lambda cell: reasons(cell, inherited[cell.fixture])).items())[:MAX_NAMED]
    for texts, alike in groups:
        room = len(cells) if len(cells) <= MAX_NAMED else MAX_NAMED // len(groups)
        lines = capped_lines([(text,) for text in texts], MAX_REASONS)
        if status(alike[0]) is Status.UNEXPECTED:
            lines.append((f"$ {repro_command(alike[0].id)}",))
        *others, last = capped(items(cell.id for cell in alike), room)
        yield from [*others, replace(last, lines=lines)]
    if rest := len(cells) - sum(len(alike) for _, alike in groups):
        yield Item((f"The report has {count(rest, 'more cell')}.",))
