"""A review in one line. It starts from the exit code, so the two cannot disagree."""

from collections.abc import Sequence

from tfmatrix.model.errors import ExitCode
from tfmatrix.model.results import Results
from tfmatrix.model.review import InterfaceChange
from tfmatrix.report.review.callers import name_count
from tfmatrix.report.review.changes import tallies, tally
from tfmatrix.report.review.edits import edit_count
from tfmatrix.report.review.findings import CellFinding
from tfmatrix.results.outcome import below_minimum, exit_code, has_gaps, is_incomplete
from tfmatrix.support.text import count, listed


def headline(results: Results, found: Sequence[CellFinding]) -> str:
    assert results.review
    breaking = [change for change in results.interface if change.breaking]
    failing = _counted([each for each in found if each.fails], [c for c in breaking if not c.accepted])
    accepted = _counted(
        [each for each in found if each.finding.accepted], [c for c in breaking if c.accepted]
    )
    grave = [each for each in found if each.is_lost or each.is_new_error]
    allowed = _counted([each for each in grave if not (each.fails or each.finding.accepted)], [])
    passing = [accepted and f"accepted: {accepted}", allowed and f"allowed by --fail-on: {allowed}"]
    code, gap = exit_code(results), _gap(results)
    if code is ExitCode.UNEXPECTED:
        parts = [failing or "The review fails", gap, *passing]
    elif code is not ExitCode.OK:
        parts = [f"No all-clear: {gap or 'not everything was rehearsed'}", *passing]
    elif any(passing):
        parts = ["The review passes", *passing]
    elif not results.review.touched:
        others = results.untested if results.review.edits is None else results.review.edits
        parts = [
            f"The change touches {'nothing that is rehearsed' if others else 'no Terraform configuration'}"
        ]
    else:
        updated = [each for each in found if each.is_planned and not each.finding.state_only]
        parts = ["Nothing is destroyed, replaced or broken", tally(updated)]
    return "; ".join(filter(None, parts))


def _counted(found: Sequence[CellFinding], breaking: Sequence[InterfaceChange]) -> str:
    parts = tallies([each for each in found if each.is_planned])
    if errors := {each.error for each in found if not each.is_planned}:
        parts.append(count(len(errors), "new error"))
    if breaking:
        parts.append(f"{count(name_count(breaking), 'breaking change')} for callers")
    return listed(parts)


def _gap(results: Results) -> str:
    assert results.review
    if number := edit_count(results.review.unanswered):
        return f"{count(number, 'edit')} {'has' if number == 1 else 'have'} no answer"
    if below_minimum(results):
        return "the coverage is below --min-coverage"
    has_open_cells = results.review.edits is None and any(map(is_incomplete, results.cells))
    return "not everything was rehearsed" if has_open_cells or has_gaps(results) or results.incomplete else ""
