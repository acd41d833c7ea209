"""The document in `compatibility.md`."""

from collections.abc import Iterator, Sequence

from tfmatrix.hcl.literals import tfvars
from tfmatrix.model.results import CellResult, Verdict
from tfmatrix.report import coverage
from tfmatrix.report.document import (
    BREAK,
    Alerts,
    Aside,
    Block,
    Heading,
    Item,
    Section,
    SmallPrint,
    Snippet,
    Strong,
    Table,
    capped,
    items,
)
from tfmatrix.report.excerpts import mismatch, plan_diff, source_lines
from tfmatrix.report.folding import addresses, because, joint_claim, moved_block, moves
from tfmatrix.report.grid import EXCUSED, MEANINGS, GridEntry, is_of_all
from tfmatrix.report.groups import FixtureResults, Occurrence, grouped, place, sharing
from tfmatrix.report.overview import TITLE, Overview
from tfmatrix.report.runs import runs_section, tally
from tfmatrix.report.searches import search_answers
from tfmatrix.report.sentences import upgrade_start
from tfmatrix.report.spans import by_name, span, title, unbroken_runs
from tfmatrix.results.outcome import Status, has_run, status
from tfmatrix.support.text import Code, Phrase, count, join_phrases, listed, repro_command, shorten

MAX_LISTED = 25
MAX_DETAIL = 2000
MAX_DETAILED_FINDINGS = 25  # for each fixture; the rest get a line each
NOT_RUN = "·"
# They differ in shape, and in a table the verdict always stands beside its mark.
MARKS = {
    Status.UNEXPECTED: "❌",
    Status.INCOMPLETE: "❓",
    Status.EXPECTED: "🔶",
    Status.OK: "✅",
    Status.ALLOWED: "⚪",
    Status.SKIPPED: "⚪",
}


def compatibility(overview: Overview, *, findings: bool = True) -> Iterator[Block]:
    """The most important first. The report may end after any block."""
    yield Section(TITLE, [(Strong(f"{overview.headline}."), f" {overview.tally}.")], Heading.TITLE)
    yield Alerts(overview.alerts)
    if overview.news is not None:
        yield Section("What changed", [*map(shortened, overview.news)] or [("Nothing.",)], Heading.CHAPTER)
    if not overview.fixtures:
        return
    yield from (searches := list(search_answers(overview.results)))
    answers = []
    for fixture in overview.fixtures:
        share = (
            f" {coverage.share([fixture.coverage])}." if fixture.coverage and fixture.coverage.missed else ""
        )
        name = (f"{MARKS[fixture.status]} ", Strong(fixture.name), ": ")
        answers.append(Item((*name, *overview.sentences[fixture.name], share)))
    is_first = overview.news is None and not searches
    yield from answers if is_first else [Section("Answers", answers, Heading.CHAPTER)]
    for heading, lines in overview.caveats.items():
        yield Section(heading, _capped(items(lines)), Heading.LABEL)
    yield legend(overview)
    for fixture in overview.fixtures:
        if fixture.status is not Status.SKIPPED:
            yield Section((fixture.name,), [*_fixture(fixture, overview, findings)], Heading.CHAPTER)


def shortened(topic: Section) -> Section:
    return topic.capped(MAX_LISTED, "results.json")


def _capped(listed: Sequence[Item]) -> list[Item]:
    return capped(listed, MAX_LISTED, "results.json")


def legend(overview: Overview) -> SmallPrint:
    marks = [
        *(f"{MARKS[kind]} {meaning}" for kind, meaning in MEANINGS.items()),
        f"{NOT_RUN} not in the matrix",
    ]
    words: Phrase = (" \N{EM SPACE} ".join(marks), BREAK, overview.small_print)
    for label, meaning in overview.labels.items():
        words += (BREAK, Aside(label), f": {meaning}.")
    return SmallPrint(words)


def tables(fixture: FixtureResults, overview: Overview) -> Iterator[Table]:
    grids = overview.grids[fixture.name]
    for grid, variants in grids.items():
        caption = ("Variant ", *join_phrases(((Strong(name),) for name in variants), ", "), ":")
        yield grid.table(() if is_of_all(grids, variants) else caption, _marked)


def _marked(entry: GridEntry | None) -> str:
    if entry is None:
        return NOT_RUN
    text = f"{MARKS[entry.status]}\N{NO-BREAK SPACE}{entry}"
    return Strong(text) if entry.status is Status.UNEXPECTED else text


def _fixture(fixture: FixtureResults, overview: Overview, findings: bool) -> Iterator[Block]:
    yield (fixture.description.strip(),)
    yield from tables(fixture, overview)
    if fixture.coverage and fixture.coverage.blocks:
        summary = f"Coverage: {coverage.share([fixture.coverage])}"
        reasons: list[Block] = []
        for why, places in coverage.missed_by_reason(fixture.coverage).items():
            reasons += [(why,), *_capped([Item((Code(one),)) for one in places])]
        is_detailed = reasons and findings
        yield (
            Section(summary, [(coverage.MEANING,), *reasons], Heading.FOLDED)
            if is_detailed
            else (f"{summary}.",)
        )
    if any(cell.tests for cell in fixture.cells):
        yield runs_section(fixture) if findings else (f"{tally(fixture.cells)}.",)
    gone = [c for c in fixture.cells if status(c) is Status.UNEXPECTED and c.verdict not in c.expectation]
    for text, cells in grouped((c for c in gone if c.expectation != (Verdict.OK,)), mismatch).items():
        yield f"{MARKS[Status.UNEXPECTED]} ", Strong(text.capitalize()), f" in {fixture.where(cells)}."
    if not findings:
        return
    for index, found in enumerate(fixture.entries[:MAX_DETAILED_FINDINGS]):
        is_open = found.unexpected and index < 3 and not found.finding.state_only
        yield Section(
            _heading(found), [*_finding(found, fixture)], Heading.UNFOLDED if is_open else Heading.FOLDED
        )
    if rest := fixture.entries[MAX_DETAILED_FINDINGS:]:
        yield Section(count(len(rest), "more finding"), [_brief(f, fixture) for f in rest], Heading.FOLDED)
    for module in dict.fromkeys(fixture.inherited.values()):
        yield "It also has what was found in ", Strong(module), "."
    yield from _small_print(fixture, overview)


def _heading(found: Occurrence) -> Phrase:
    finding = found.finding
    kind = Status.INCOMPLETE if finding.kind is Verdict.INCONCLUSIVE else Status.EXPECTED
    location = (" at ", Code(place(finding))) if finding.file and len(addresses(found.alike)) < 2 else ()
    label = f" ({EXCUSED})" if found.excused == len(found.cells) else ""
    return (
        MARKS[Status.UNEXPECTED if found.unexpected else kind],
        " ",
        *joint_claim(found.alike),
        *location,
        label,
    )


def _brief(found: Occurrence, fixture: FixtureResults) -> Item:
    location = (" at ", Code(place(found.finding))) if found.finding.file else ()
    command = Code(repro_command(found.example.id))
    return Item((*joint_claim(found.alike), *location, f" in {fixture.where(found.cells)}: ", command))


def _finding(found: Occurrence, fixture: FixtureResults) -> Iterator[Block]:
    finding = found.finding
    scope = " ".join(filter(None, [fixture.where(found.cells), upgrade_start(found.cells)]))
    subject = (" of ", Code(finding.address)) if finding.address else ()
    yield Strong(finding.kind), f" at the {finding.stage} stage", *subject, f", in {scope}."
    if finding.detail:
        yield Snippet(f"{finding.summary}\n\n{shorten(finding.detail, MAX_DETAIL)}")
    else:
        yield (finding.summary.strip(),)
    if cause := because(finding):
        yield (f"That is because {cause}.",)
    if finding.source:
        yield Snippet(source_lines(finding))
    if finding.changes:
        yield Snippet(plan_diff(finding), "diff")
    if finding.inputs:
        yield ("The smallest inputs that show it:",)
        yield Snippet("\n".join(tfvars(finding.inputs)), "hcl")
    if others := [Code(" ".join(filter(None, [one.address, one.name]))) for one in found.others]:
        yield ("Likewise:",)
        yield from _capped(items(others))
    if blocks := moves(found.alike):
        yield ("To keep what exists, add:",)
        yield Snippet("\n\n".join(map(moved_block, blocks)), "hcl")
    if (finding.notes or found.excused) and others and not blocks:
        yield ("Notes:",)  # or the two lists would be one
    yield from items(note.strip() for note in (*finding.notes, finding.fix) if note)
    if found.excused:
        yield Item((f"Excused in {count(found.excused, 'cell')} outside the declared versions.",))
    yield Snippet(repro_command(found.example.id), "sh")


def _small_print(fixture: FixtureResults, overview: Overview) -> Iterator[Section]:
    def located(groups: dict[str, list[CellResult]]) -> list[Item]:
        return [
            Item((text.strip(), " ", Aside(f"({fixture.where(cells)})"))) for text, cells in groups.items()
        ]

    if incomplete := fixture.incomplete:
        cells = {cell.id for group in incomplete.values() for cell in group}
        gaps = sharing(
            fixture.cells,
            lambda cell: [
                *(f"Not rehearsed: {address}" for address in cell.not_rehearsed),
                *(f"Unanswered API call: {request}" for request in cell.unanswered if cell.id in cells),
            ],
        )
        is_open = any(status(cell) is Status.INCOMPLETE for cell in fixture.cells)
        summary = f"{count(len(cells), 'cell')} without a full answer"
        yield Section(
            summary, _capped(located(incomplete | gaps)), Heading.UNFOLDED if is_open else Heading.FOLDED
        )
    if warnings := fixture.warnings:
        yield Section(count(len(warnings), "warning"), _capped(located(warnings)), Heading.FOLDED)
    notes = located(sharing(fixture.cells, lambda cell: cell.notes))
    if any(grid.is_folded for grid in overview.grids[fixture.name]):
        ran = by_name(
            release for cell in filter(has_run, fixture.cells) for release in (cell.core, cell.provider)
        )
        notes[:0] = items(
            f"Tested {title(name)} {listed([*map(span, unbroken_runs(v))], 200)}" for name, v in ran.items()
        )
    if notes:
        yield Section("How it was tested", _capped(notes), Heading.FOLDED)
