"""`index.html`. The answers show without its script, which adds the filters and each cell's details."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tfmatrix.hcl.literals import tfvars
from tfmatrix.model.explored import as_one_variant
from tfmatrix.model.results import CellResult, Finding, Verdict
from tfmatrix.report import coverage
from tfmatrix.report.document import Section, items
from tfmatrix.report.excerpts import mismatch, plan_diff
from tfmatrix.report.folding import because, fold_key, joint_claim, moved_block
from tfmatrix.report.formats.html import render
from tfmatrix.report.grid import LABEL_MEANINGS, MEANINGS, GridEntry, GridRow, grid, grid_entry
from tfmatrix.report.groups import FixtureResults, grouped, place, warnings_of
from tfmatrix.report.not_tested import GATHERED, left_undone, not_tested
from tfmatrix.report.overview import TITLE, Overview
from tfmatrix.report.runs import run_line, runs_section
from tfmatrix.report.spans import describe, release_title
from tfmatrix.results.order import release_order
from tfmatrix.results.outcome import Status, has_verdict, incomplete_reasons, status
from tfmatrix.support.text import one_line, plain, printable, repro_command
from tfmatrix.support.wording.verdicts import claim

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

MARKS = {
    Status.UNEXPECTED: "✖",
    Status.INCOMPLETE: "?",
    Status.EXPECTED: "◆",
    Status.OK: "✓",
    Status.ALLOWED: "○",
    Status.SKIPPED: "○",
}


@dataclass(frozen=True, slots=True)
class Tile:
    row: GridRow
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
        _page_data(overview),
        title=TITLE,
        links=links or {},
        overview=overview,
        provenance=overview.results.provenance,
        not_tested=[] if overview.has_account else not_tested(overview),
        caveats=[Section(t, items(lines)) for t, lines in overview.caveats.items() if t not in GATHERED],
        strips=_strips,
        runs=runs_section,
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


def _page_data(overview: Overview) -> dict[str, object]:
    """Most cells repeat their neighbours, so each distinct value is stored once."""
    numbers: dict[str, int] = {}
    values: list[object] = []
    upgrades = {(cell.fixture, cell.variant) for cell in overview.results.cells if cell.baseline}

    def shared(value: object) -> int:
        number = numbers.setdefault(json.dumps(value), len(values))
        if number == len(values):
            values.append(value)
        return number

    cells = []
    for cell in overview.results.cells:
        shown = grid_entry(cell, upgrades=(cell.fixture, cell.variant) in upgrades)
        command, label = repro_command(cell.id), f"{MARKS[shown.status]} {shown}"
        is_incomplete = shown.status is Status.INCOMPLETE or any(left_undone(cell))
        is_decided = has_verdict(cell) and shown.status is not Status.INCOMPLETE
        cells.append(
            [
                cell.id,
                shared((cell.fixture, cell.variant, release_title(cell.core))),
                shared(str(cell.provider or "")),
                shared((shown.status, shown.verdict, label, is_incomplete, is_decided)),
                [shared(entry) for entry in _entries(cell.findings)],
                [shared(section) for section in _sections(cell, shown) if section["lines"]],
                *([] if command == f"tfmatrix repro {cell.id}" else [command]),
            ]
        )
    provenance = overview.results.provenance
    return {
        "cells": cells,
        "values": values,
        "verdicts": {verdict: verdict.meaning for verdict in Verdict},
        "commit": provenance and provenance.commit,
    }


def _section(title: str, lines: Sequence[str], *traits: str) -> dict[str, object]:
    return {"title": title, "lines": [*map(one_line, lines)], **dict.fromkeys(traits, True)}


def _sections(cell: CellResult, shown: GridEntry) -> Iterator[dict[str, object]]:
    """A `first` section stands above the findings. Hashes are `mute`: they would match almost any search."""
    labels = [f"{label}: {LABEL_MEANINGS[label]}" for label in shown.labels if label in LABEL_MEANINGS]
    state = "unavailable" if cell.verdict is Verdict.UNAVAILABLE else "incomplete"
    binaries = [f"{b.name} {b.version} from {b.source}, SHA-256 {b.sha256}" for b in cell.binaries]
    yield _section("Not as expected", [mismatch(cell)] if status(cell) is Status.UNEXPECTED else [], "first")
    yield _section(f"Why it is {state}", incomplete_reasons(cell), "first")
    yield _section("Notes", [*labels, *cell.notes], "first")
    yield _section("Unanswered API calls", cell.unanswered, "first")
    yield _section("Not rehearsed", cell.not_rehearsed, "first")
    yield _section("Not imported", cell.not_imported, "first")
    yield _section("Upgraded from", [cell.baseline.label] if cell.baseline else [])
    yield _section("Explored inputs", tfvars(cell.inputs), "code", *([] if cell.findings else ["first"]))
    yield _section("Tests", [*map(run_line, cell.tests)], *([] if cell.findings else ["first"]))
    yield _section("Not tested", [f"{entry.what}: {entry.why}" for entry in cell.untested])
    yield _section("Warnings", warnings_of(cell))
    yield _section("Stages", [", ".join(cell.stages)] if cell.stages else [])
    yield _section("Resources", cell.resources)
    yield _section("Binaries", binaries, "mute")


def _entries(findings: Sequence[Finding]) -> Iterator[dict[str, object]]:
    """Findings with one cause are one entry, which holds the others."""
    groups = grouped(findings, lambda finding: fold_key(finding) or id(finding)).values()
    for first, *others in sorted(groups, key=lambda alike: alike[0].state_only):
        yield _finding(first) | {
            "title": plain(joint_claim([first, *others])),
            "more": [*map(_finding, others)],
        }


def _finding(finding: Finding) -> dict[str, object]:
    facts = [
        finding.kind,
        f"{finding.stage} stage",
        place(finding),
        finding.address,
        finding.objects and f"only on {finding.objects} objects",
        finding.in_base and "the base had it too",
        finding.excused and "excused",
    ]
    lead = [
        because(finding) and f"Because {because(finding)}.",
        finding.moved_from and f"It was moved here from `{finding.moved_from}`.",
        finding.needs_core and f"It needs Terraform {finding.needs_core} or later.",
    ]
    snippets = {
        "The smallest inputs that show it": "\n".join(tfvars(finding.inputs)),
        "This block would keep it": finding.moved and moved_block(finding.moved),
        "A configuration that shows it": finding.configuration.rstrip(),
    }
    return {
        "title": plain(claim(finding)),
        "facts": one_line(" · ".join(fact for fact in facts if fact)),
        "text": printable("\n\n".join(filter(None, [finding.summary, finding.detail]))),
        "source": [[line.line, printable(line.text), line.line == finding.line] for line in finding.source],
        "diff": plan_diff(finding).splitlines(),
        "lead": [one_line(line) for line in lead if line],
        "notes": [*map(one_line, filter(None, (*finding.notes, finding.fix)))],
        "snippets": [[title, printable(text)] for title, text in snippets.items() if text],
    }
