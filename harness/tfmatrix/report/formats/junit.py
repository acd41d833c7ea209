"""`junit.xml`: a suite for each fixture and a case for each cell and for each run of its tests."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tfmatrix.model.results import CellResult, RunResult, RunStatus
from tfmatrix.report.excerpts import folded_summaries, reasons
from tfmatrix.report.grid import grid_entry
from tfmatrix.report.overview import Overview
from tfmatrix.report.runs import WORDS
from tfmatrix.results.outcome import Status, nothing_ran, status
from tfmatrix.support.text import log_line, one_line, repro_command

_TAGS = {
    Status.UNEXPECTED: "failure",
    Status.INCOMPLETE: "error",
    Status.ALLOWED: "skipped",
    Status.SKIPPED: "skipped",
}


def render_junit(overview: Overview) -> str:
    root = Element("testsuites", name="tfmatrix")
    problems = [*overview.results.incomplete, *(["no cell ran"] if nothing_ran(overview.results) else [])]
    if problems:
        # Without this case, a run that lost a shard would look like a pass.
        case = Element("testcase", classname="tfmatrix", name="the run is complete")
        SubElement(case, "error", message=one_line("; ".join(problems)))
        root.append(_suite("tfmatrix", [case]))
    for fixture in overview.fixtures:
        runs = (_run_case(cell, run) for cell in fixture.cells for run in cell.tests)
        root.append(_suite(fixture.name, [*map(_case, fixture.cells), *runs]))
    root.attrib |= _totals([*root.iter("testcase")])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(name: str, cases: Sequence[Element]) -> Element:
    suite = Element("testsuite", {"name": one_line(name), **_totals(cases)})
    suite.extend(cases)
    return suite


def _totals(cases: Sequence[Element]) -> dict[str, str]:
    tags = Counter(child.tag for case in cases for child in case)
    totals = {
        "tests": len(cases),
        "failures": tags["failure"],
        "errors": tags["error"],
        "skipped": tags["skipped"],
    }
    return {name: str(total) for name, total in totals.items()}


def _run_case(cell: CellResult, run: RunResult) -> Element:
    """It fails only if its cell does, so not for a finding that is expected or excused."""
    place = {
        "file": one_line(posixpath.normpath(posixpath.join(cell.directory, run.file))),
        "line": str(run.line),
    }
    case = Element("testcase", place, classname=one_line(cell.id), name=one_line(f"{run.file}: {run.name}"))
    if run.status is not RunStatus.PASSED:
        is_fault = run.status in (RunStatus.FAILED, RunStatus.ERROR) and status(cell) is Status.UNEXPECTED
        tag = "failure" if is_fault else "error" if run.status is RunStatus.INCONCLUSIVE else "skipped"
        problem = SubElement(case, tag, message=one_line(": ".join([WORDS[run.status], *run.reasons[:1]])))
        problem.text = "\n".join(map(log_line, run.reasons))
    return case


def _case(cell: CellResult) -> Element:
    case = Element("testcase", classname=one_line(cell.fixture), name=one_line(cell.id))
    tag = _TAGS.get(status(cell))
    if tag == "skipped":
        SubElement(case, tag, message=one_line("; ".join(reasons(cell, {}) or cell.notes)))
    elif tag:
        lines = reasons(cell, {})
        problem = SubElement(case, tag, type=cell.verdict, message=one_line(": ".join(lines[:2])))
        problem.text = "\n".join(map(log_line, [*lines, repro_command(cell.id)]))
    elif cell.findings or grid_entry(cell).labels:
        lines = (str(grid_entry(cell)), *folded_summaries(cell.findings))
        SubElement(case, "system-out").text = "\n".join(map(log_line, lines))
    return case
