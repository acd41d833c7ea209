"""Findings from a test file, and what became of each of its runs."""

from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.findings.blame import undecided
from tfmatrix.findings.errors import ErrorReader, one_line
from tfmatrix.findings.failed_applies import failures
from tfmatrix.findings.source_map import member_at
from tfmatrix.model.results import ERRORS, Finding, RunResult, RunStatus, Stage, Verdict
from tfmatrix.scenario.transcript import Diagnostic, Outcome
from tfmatrix.support.wording.reasons import Doubt
from tfmatrix.terraform.diagnostics import kind_of
from tfmatrix.terraform.error_kinds import INCONSISTENCIES, ErrorKind


def run_findings(reader: ErrorReader, outcome: Outcome) -> Iterator[Finding]:
    """A panic or a time-out leaves the asserts that had failed before it."""
    is_cut_short = bool(outcome.panic or outcome.stopped)
    if is_cut_short:
        yield from failures(reader, outcome) if outcome.wrote else reader.findings(outcome)
    for error in outcome.errors:
        if kind_of(error).verdict is Verdict.ASSERTION and error.run:
            yield _failed_assert(reader, error)
        elif not is_cut_short:
            yield _error(reader, error, outcome)


def _failed_assert(reader: ErrorReader, error: Diagnostic) -> Finding:
    place = reader.source.place(error.file, error.line)
    text = error.detail if kind_of(error) is ErrorKind.FAILED_ASSERT and error.detail else error.text
    if reader.source.secrets_behind(error):  # the line may spell out what the secret should be
        place = replace(place, source=())
    elif error.values:
        text += f" ({'; '.join(error.values)})"
    summary = one_line(text)
    found = Finding(Verdict.ASSERTION, Stage.TEST, error.run, None, place.file, place.line, summary)
    return replace(found, detail="" if summary == text else text, source=place.source, run=error.run)


def _error(reader: ErrorReader, error: Diagnostic, outcome: Outcome) -> Finding:
    finding = replace(reader.from_diagnostic(error, outcome), run=error.run)
    if error.run and (finding.address or "").startswith("run."):  # the place says the rest
        is_lacking = finding.kind is Verdict.UNSUPPORTED
        finding = replace(finding, address=None, name=finding.name if is_lacking else error.run)
    if error.in_teardown:
        return undecided(finding, Doubt.TEARDOWN_FAILED)
    if finding.kind is Verdict.INCONCLUSIVE:
        return finding
    blocks = reader.source.blocks_at(error.file, error.line, error.address)
    # A provider's own check of an argument points at that. What comes of an apply points at the header.
    is_whole = all(block.kind == "resource" and not member_at(block, error.line) for block in blocks)
    if kind_of(error) in INCONSISTENCIES:
        return undecided(finding, Doubt.NO_EVIDENCE)
    if kind_of(error) is ErrorKind.OTHER and is_whole and blocks and outcome.wrote:
        return undecided(finding, Doubt.NOT_APPLIED)
    return replace(finding, by_core=finding.by_core or (finding.kind in ERRORS and not outcome.runs))


def with_statuses(runs: tuple[RunResult, ...], outcome: Outcome | None) -> tuple[RunResult, ...]:
    seen = outcome.runs if outcome else {}
    return tuple(replace(run, status=seen.get(run.name, RunStatus.NOT_REACHED)) for run in runs)
