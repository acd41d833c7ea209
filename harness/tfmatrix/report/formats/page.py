"""`index.html`. The answers show without its script, which adds the filters and each cell's details."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tfmatrix.model.explored import as_one_variant
from tfmatrix.model.results import CellResult, Verdict
from tfmatrix.report import coverage
from tfmatrix.report.document import Section, items
from tfmatrix.report.formats.html import render
from tfmatrix.report.formats.page_data import MARKS, page_data
from tfmatrix.report.grid import MEANINGS, GridEntry, Row, grid
from tfmatrix.report.groups import FixtureResults, grouped
from tfmatrix.report.not_tested import GATHERED, not_tested
from tfmatrix.report.overview import TITLE, Overview
from tfmatrix.report.spans import describe, release_title
from tfmatrix.results.order import release_order
from tfmatrix.results.outcome import Status

# For a reader who has not seen the manual.
TERMS = {
    "fixture": "A Terraform configuration that was tested. A variant is one set of its inputs.",
    "core": "Terraform or OpenTofu.",
    "cell": "One variant, on one release of a core and one of a provider. A tile holds cells that agree.",
    "finding": "One error or planned change. The gravest is the cell's verdict.",
    "expected": "The fixture says that this finding is known. The problem is real, but it is no news.",
    "incomplete": "Some or all of the cell has no answer.",
}
EXPLORED = (
    "A variant whose inputs tfmatrix chose, to turn on what the defaults leave off. Its cells list them."
)


@dataclass(frozen=True, slots=True)
class Tile:
    row: Row
    answer: GridEntry | None
    cells: list[CellResult]  # the one that the tile opens comes last


@dataclass(frozen=True, slots=True)
class Strips:
    """One provider's releases in one variant: a strip of tiles for each set of cores that agree."""

    title: str
    by_core: dict[str, list[Tile]]
    not_run: str  # the report's other cores


def render_page(overview: Overview, links: Mapping[str, str] | None = None) -> str:
    """`links` lead to the other pages of a site, by their titles."""
    cells = overview.results.cells
    verdicts = {cell.verdict for cell in cells}
    kinds = verdicts | {finding.kind for cell in cells for finding in cell.findings}
    legend = MEANINGS | {Status.ALLOWED: "unavailable", Status.SKIPPED: "skipped"}
    return render(
        "page",
        page_data(overview),
        title=TITLE,
        links=links or {},
        overview=overview,
        provenance=overview.results.provenance,
        not_tested=[] if overview.has_account else not_tested(overview),
        caveats=[Section(t, items(lines)) for t, lines in overview.caveats.items() if t not in GATHERED],
        strips=_strips,
        share=coverage.share,
        numbers={cell.id: number for number, cell in enumerate(cells)},
        verdicts=[verdict for verdict in Verdict if verdict in verdicts],
        cores=[release_title(core) for core in sorted({cell.core for cell in cells}, key=release_order)],
        marks=MARKS,
        legend={status: words for status, words in legend.items() if overview.counts[status]},
        meanings={verdict: verdict.meaning for verdict in Verdict if verdict in kinds},
        terms=TERMS
        | ({"block": coverage.MEANING} if overview.coverage else {})
        | ({"explored": EXPLORED} if any(cell.inputs for cell in cells) else {}),
    )


def _strips(fixture: FixtureResults) -> Iterator[Strips]:
    places = grouped(fixture.cells, lambda cell: (as_one_variant(cell.variant), cell.core, cell.provider))
    for variant, members in fixture.table_variants.items():
        upgrades = any(cell.baseline for cell in members)
        for provider, cells in grouped(members, lambda c: c.provider.name if c.provider else "").items():
            table = grid(cells, fixture.cores, upgrades=upgrades, fold_cores=True)
            at = {(cell.core, cell.provider.version if cell.provider else ""): cell for cell in cells}
            by_core: dict[str, list[Tile]] = {}
            for index, column in enumerate(table.columns):
                tiles = by_core[describe(column.cores, fixture.axes)] = []
                for row in table.rows:
                    found = row.answers[index]
                    shown = [at[core, v] for core in column.cores for v in row.versions] if found else []
                    behind = [o for c in shown for o in places[variant, c.core, c.provider] if o is not c]
                    tiles.append(Tile(row, found, [*behind, *shown]))
            labels = [provider, f"variant {variant}" if len(fixture.table_variants) > 1 else ""]
            not_run = describe(fixture.cores - {cell.core for cell in cells}, fixture.axes)
            yield Strips(", ".join(filter(None, labels)), by_core, not_run)
