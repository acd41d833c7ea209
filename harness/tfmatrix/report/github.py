"""The job summary and the annotations of a GitHub Actions step."""

import posixpath
from collections.abc import Iterable, Iterator

from tfmatrix.model.results import ChangeKind
from tfmatrix.report.comment import render_review
from tfmatrix.report.compatibility import compatibility
from tfmatrix.report.excerpts import mismatch
from tfmatrix.report.folding import because, joint_claim
from tfmatrix.report.formats.markdown import PAGE
from tfmatrix.report.groups import FixtureResults, Occurrence, folded, occurrences
from tfmatrix.report.overview import Overview
from tfmatrix.results.outcome import Status, status, unexpected_findings
from tfmatrix.support.text import log_line, plain, repro_command, shorten

SUMMARY_LIMIT = 2**20  # bytes for each step; GitHub drops a larger summary whole
ANNOTATION_LIMIT = 10  # of each level, for each step
_CUT = "*Shortened to fit. The full report is in `compatibility.md`.*"


def job_summary(overview: Overview, limit: int = SUMMARY_LIMIT) -> str:
    full = (
        render_review(overview.reviewed) if overview.reviewed else PAGE.render(compatibility(overview)) + "\n"
    )
    if len(full.encode()) <= limit:
        return full
    return fit(PAGE.paragraphs(compatibility(overview, findings=False)), limit)


def fit(blocks: Iterable[str], limit: int) -> str:
    """As many whole blocks as `limit` bytes hold, and a line that says that there is more."""
    kept = []
    room = limit - len(_CUT) - 1
    for block in blocks:
        room -= len(block.encode()) + 2
        if room < 0:
            break
        kept.append(block)
    return "\n\n".join([*kept, _CUT]) + "\n" if limit > len(_CUT) else ""


def annotations(overview: Overview) -> list[str]:
    """Errors for what fails the run, and warnings for the rest that needs a look."""
    comparison = overview.results.comparison
    regressed = {c.cell for c in comparison.changes if c.kind is ChangeKind.REGRESSED} if comparison else None
    errors: list[str] = []
    warnings = [_command("warning", {"title": "tfmatrix"}, [alert]) for alert in overview.alerts]
    for edit in overview.results.review.unanswered if overview.results.review else ():
        place = {"file": edit.file, "line": str(edit.line), "title": "This edit has no answer"}
        warnings.append(_command("warning", place, [edit.why]))
    for fixture in overview.fixtures:
        unexpected = [cell for cell in fixture.cells if status(cell) is Status.UNEXPECTED]
        failing = {cell.id for cell in unexpected if regressed is None or cell.id in regressed}
        errors += _unexpected("error", fixture, failing)
        warnings += _unexpected("warning", fixture, {cell.id for cell in unexpected} - failing)
        for reason, cells in () if overview.has_account else fixture.incomplete.items():
            if any(status(cell) is Status.INCOMPLETE for cell in cells):
                title = f"{fixture.name} is incomplete"
                warnings.append(_command("warning", {"title": title}, [reason, f"In {fixture.where(cells)}"]))
    return errors[:ANNOTATION_LIMIT] + warnings[:ANNOTATION_LIMIT]


def _unexpected(level: str, fixture: FixtureResults, ids: set[str]) -> Iterator[str]:
    cells = [cell for cell in fixture.cells if cell.id in ids]
    pairs = ((cell, finding) for cell in cells for finding in unexpected_findings(cell))
    for found in folded(occurrences(pair for pair in pairs if pair[1] not in fixture.inherited)):
        properties = {**_location(found), "title": f"{fixture.name}: {plain(joint_claim(found.alike))}"}
        summary = ", because ".join(filter(None, [found.finding.summary, because(found.finding)]))
        lines = [summary, f"In {fixture.where(found.cells)}", repro_command(found.example.id)]
        yield _command(level, properties, lines)
    if bare := [cell for cell in cells if not unexpected_findings(cell)]:
        yield _command(
            level, {"title": f"{fixture.name}: {mismatch(bare[0])}"}, [f"In {fixture.where(bare)}"]
        )


def _location(found: Occurrence) -> dict[str, str]:
    """Nothing for a file that is not in the repository, such as one of a fetched module."""
    file, line = found.finding.file, found.finding.line
    if not file or "//" in file:
        return {}
    path = posixpath.normpath(posixpath.join(found.example.directory, file))
    if path.startswith(("../", "/")):
        return {}
    return {"file": path, "line": str(line)} if line else {"file": path}


def _command(level: str, properties: dict[str, str], lines: Iterable[str]) -> str:
    def escape(text: str) -> str:
        return shorten(log_line(text), 1000).replace("%", "%25")

    settings = (f"{k}={escape(v).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items())
    return f"::{level} {','.join(settings)}::{'%0A'.join(map(escape, lines))}"
