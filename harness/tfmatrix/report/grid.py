"""The provider x core table of a fixture, folded as far as its size calls for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from tfmatrix.model.explored import variant_beside
from tfmatrix.model.families import ga_build
from tfmatrix.model.releases import Release
from tfmatrix.model.results import CellResult, Verdict
from tfmatrix.model.versions import version_key
from tfmatrix.report.document import BREAK, Table
from tfmatrix.report.groups import FixtureResults, grouped
from tfmatrix.report.spans import by_name, describe, span, unbroken_runs
from tfmatrix.results.order import release_order
from tfmatrix.results.outcome import Status, has_run, has_verdict, is_incomplete, status
from tfmatrix.support.text import Phrase

MAX_ROWS = 12
MAX_COLUMNS = 6

MEANINGS = {
    Status.OK: "ok",
    Status.EXPECTED: "expected or excused finding",
    Status.UNEXPECTED: "not as expected",
    Status.INCOMPLETE: "incomplete",
    Status.ALLOWED: "not run",
}
EXCUSED, SUBSTITUTED, FROM_STATE, PLAN_ONLY = "excused", "substituted", "state file", "first plan only"
LABEL_MEANINGS = {
    EXCUSED: "outside the versions that the configuration declares",
    SUBSTITUTED: "the GA build stood in for google-beta, so beta-only features were not tested",
    FROM_STATE: "planned from a state file without refresh, which can both show and hide changes",
    PLAN_ONLY: "no upgrade was rehearsed in this cell",
}


@dataclass(frozen=True, slots=True)
class GridEntry:
    """What a table shows for a cell. Only cells with equal answers are folded together."""

    status: Status
    verdict: Verdict
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return self.verdict + (f" ({', '.join(self.labels)})" if self.labels else "")


def grid_entry(cell: CellResult, *, upgrades: bool = False) -> GridEntry:
    """`upgrades` says that other cells of the table rehearse an upgrade."""
    labels = {
        "unexpected": status(cell) is Status.UNEXPECTED,
        "incomplete": has_verdict(cell) and is_incomplete(cell),
        EXCUSED: any(f.excused for f in cell.findings if f.kind is cell.verdict),
        SUBSTITUTED: cell.substituted,
        FROM_STATE: cell.baseline is not None and cell.baseline.from_state and not cell.baseline.refreshed,
        PLAN_ONLY: upgrades and cell.baseline is None and cell.verdict is Verdict.OK,
    }
    return GridEntry(status(cell), cell.verdict, tuple(label for label, applies in labels.items() if applies))


@dataclass(frozen=True, slots=True)
class Column:
    provider: str | None
    cores: tuple[Release, ...]
    title: str  # of the cores


@dataclass(frozen=True, slots=True)
class GridRow:
    versions: tuple[str, ...]  # just "" off the provider axis
    answers: tuple[GridEntry | None, ...]  # by column; None where there is no such cell

    @property
    def extent(self) -> str:
        """How much of its range a folded row stands for."""
        if len(self.versions) == 1:
            return ""
        return f"{len(self.versions)} releases" + (
            ", with gaps" if len(unbroken_runs(self.versions)) > 1 else ""
        )

    @property
    def title(self) -> str:
        return f"{span(self.versions)} ({self.extent})" if self.extent else self.versions[0] or "no provider"


@dataclass(frozen=True, slots=True)
class Grid:
    columns: tuple[Column, ...]
    rows: tuple[GridRow, ...]

    @property
    def is_folded(self) -> bool:
        return any(row.extent for row in self.rows) or any(column.cores[1:] for column in self.columns)

    def table(self, caption: Phrase, show: Callable[[GridEntry | None], str]) -> Table:
        providers = list(dict.fromkeys(column.provider for column in self.columns if column.provider))
        header: list[Phrase] = [("Release" if providers[1:] else "".join(providers) or "Provider",)]
        for column in self.columns:
            header.append((column.provider or "", BREAK, column.title) if providers[1:] else (column.title,))
        rows = [[(row.title,), *((show(entry),) for entry in row.answers)] for row in self.rows]
        return Table(caption, header, rows)


def grids(fixture: FixtureResults) -> dict[Grid, list[str]]:
    """Each table with the variants that it is true of. google and google-beta share a table."""
    found: dict[Grid, list[str]] = {}
    for variant, cells in fixture.table_variants.items():
        own = fixture.variants.get(variant_beside(cells[0].variant), cells)
        if cells[0].variant != variant and _adds_nothing(cells, own):
            continue
        upgrades = any(cell.baseline for cell in cells)
        for family in grouped(cells, _family).values():
            found.setdefault(grid(family, fixture.cores, upgrades=upgrades), []).append(variant)
    return found


def _adds_nothing(explored: Sequence[CellResult], own: Sequence[CellResult]) -> bool:
    answers = {(cell.core, cell.provider): grid_entry(cell) for cell in own}
    return explored is not own and all(answers.get((c.core, c.provider)) == grid_entry(c) for c in explored)


def is_of_all(tables: dict[Grid, list[str]], variants: Sequence[str]) -> bool:
    """Whether a table is true of every variant that has one, and so needs no name."""
    return {name for names in tables.values() for name in names} == set(variants)


def _family(cell: CellResult) -> str | None:
    return ga_build(cell.provider.name) if cell.provider else None


def grid(
    cells: Sequence[CellResult], all_cores: frozenset[Release], *, upgrades: bool, fold_cores: bool = False
) -> Grid:
    strips: dict[tuple[str | None, Release], dict[str, GridEntry]] = {}
    for cell in sorted(cells, key=lambda c: (release_order(c.provider)[:2], release_order(c.core))):
        name, version = (cell.provider.name, cell.provider.version) if cell.provider else (None, "")
        strips.setdefault((name, cell.core), {})[version] = grid_entry(cell, upgrades=upgrades)
    versions = sorted({version for strip in strips.values() for version in strip}, key=version_key)
    fold_cores = fold_cores or len(strips) > MAX_COLUMNS or len(versions) > MAX_ROWS
    ran = {cell.provider.name if cell.provider else None for cell in cells if has_run(cell)}

    def likeness(key: tuple[str | None, Release]) -> object:
        return (key[0], frozenset(strips[key].items())) if fold_cores or key[0] not in ran else key

    alike = list(grouped(strips, likeness).values())
    core_axes = by_name(all_cores)
    columns = []
    for keys in alike:
        cores = tuple(core for _, core in keys)
        is_all = len(cores) == len(all_cores) > 1
        columns.append(
            Column(keys[0][0], cores, f"all {len(cores)} cores" if is_all else describe(cores, core_axes))
        )
    rows = [
        GridRow((version,), tuple(strips[keys[0]].get(version) for keys in alike)) for version in versions
    ]
    return Grid(tuple(columns), tuple(_folded(rows)))


def _folded(rows: list[GridRow]) -> list[GridRow]:
    """Fold neighbouring releases first, and across releases that were not run only if that is not enough."""
    if len(rows) <= MAX_ROWS:
        return rows
    runs = [
        GridRow(tuple(row.versions[0] for row in run), answers)
        for answers, run in groupby(rows, lambda r: r.answers)
    ]
    unbroken = [GridRow(tuple(part), run.answers) for run in runs for part in unbroken_runs(run.versions)]
    return unbroken if len(unbroken) <= MAX_ROWS else runs
