"""Findings from a fresh apply or an import that failed. Most such failures are the fake API's doing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.findings.blame import because_of, undecided, with_note
from tfmatrix.findings.errors import ErrorReader
from tfmatrix.findings.evidence import by_evidence, resting_on, stems
from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.api import LearnedField
from tfmatrix.model.results import Finding, Stage, Verdict
from tfmatrix.model.workspace import NOT_REAL
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Diagnostic, Evidence, FailedImport, Outcome
from tfmatrix.support.wording.reasons import Doubt, Note
from tfmatrix.terraform.diagnostics import kind_of, parse_error
from tfmatrix.terraform.error_kinds import INCONSISTENCIES, ErrorKind

_FUNCTION = re.compile(r"^\S*terraform-provider-\S*\.((?:[A-Za-z]\w{5,}))\S*\(", re.MULTILINE)
_HANDLES_AN_ANSWER = re.compile(r"flatten|Read|Decoder|Operation|Wait|Poll|Refresh", re.IGNORECASE)
_BUILDS_A_REQUEST = re.compile(r"expand|Encoder", re.IGNORECASE)
_SHORTEST_FIELD_IN_A_TRACE = 6
_FROM_THE_PROVIDER_BLOCK = {"project", "region", "zone", "location"}


def failures(errors: ErrorReader, outcome: Outcome) -> Iterator[Finding]:
    """Of the apply, or of a step after it."""
    for failure in outcome.failed_imports:
        if not failure.has_no_import:
            for finding in errors.findings(Outcome(Step.IMPORT, False, failure.errors, failure.panic)):
                yield _failed_import(finding, failure, outcome.import_ids[failure.address], errors.source)
    if outcome.panic or outcome.stopped:
        yield from (_panic(finding, outcome) for finding in errors.findings(outcome))
        return
    for error in outcome.errors:
        finding = errors.from_diagnostic(error, outcome)
        if error.refusal:
            yield finding
        elif kind_of(error) in INCONSISTENCIES:
            yield _inconsistency(finding, error, outcome, errors.source)
        else:
            yield undecided(
                finding, Doubt.NOT_APPLIED if outcome.stage is Stage.APPLY else Doubt.NOT_READ_BACK
            )


def _panic(finding: Finding, outcome: Outcome) -> Finding:
    if finding.kind is not Verdict.CRASH:
        return finding
    finding = replace(finding, notes=(Note.SIMULATED,))
    functions = _FUNCTION.findall(outcome.panic or "")
    if not any(map(_HANDLES_AN_ANSWER.search, functions)):
        if any(map(_BUILDS_A_REQUEST.search, functions)) or outcome.panics_before_writing:
            return with_note(finding, Note.PANIC_BEFORE_REQUEST)
    elif fields := _named_in(functions[0], outcome.learned):
        return resting_on(finding, [LearnedField(path, "") for path in fields])
    return undecided(finding, Doubt.PANIC_ON_ANSWER)


def _inconsistency(finding: Finding, error: Diagnostic, outcome: Outcome, source: SourceMap) -> Finding:
    parsed = parse_error(error.text)
    path = parsed.inconsistent_attribute
    block = source.block_for(finding.address, path)
    place = source.place_of(block, path)
    finding = replace(finding, name=path, file=place.file, line=place.line, source=place.source)
    if finding.kind is not Verdict.INVALID:
        return finding
    finding = replace(finding, notes=(Note.SIMULATED,))
    if parsed.kind is ErrorKind.INCONSISTENT_PLAN:
        # The provider planned twice and disagreed with itself. Only a missing input is the fake's doing.
        return undecided(finding, Doubt.NO_EVIDENCE) if parsed.lost_a_value else finding
    traced = (c.evidence.get(path or "") for c in outcome.changes if c.address == finding.address)
    return by_evidence(finding, next(filter(None, traced), Evidence()))


def _failed_import(finding: Finding, failure: FailedImport, identifier: str, source: SourceMap) -> Finding:
    """The same object was read back after the apply, so a panic is not the fake API's doing."""
    block = source.block_for(failure.address)
    place = source.place_of(block)
    is_elsewhere = any(error.file for error in failure.errors) and not failure.panic
    if not is_elsewhere:
        finding = replace(finding, address=failure.address, name=None)
        finding = replace(finding, file=place.file, line=place.line, source=place.source)
    if finding.kind is Verdict.INCONCLUSIVE:
        return finding if finding.doubt else undecided(finding, Doubt.NOT_IMPORTED)
    if block is None or is_elsewhere or not (failure.panic or failure.is_refused):
        return undecided(finding, Doubt.NOT_IMPORTED)
    # An id with a part that the fake API made up may have another form in reality.
    if not failure.made_from or not set(failure.made_from) <= block.members.keys() | _FROM_THE_PROVIDER_BLOCK:
        return undecided(finding, Doubt.ID_NOT_KNOWN, identifier)
    if influences := source.influences_on(block, failure.made_from, NOT_REAL):
        return because_of(influences, finding)
    kind = Verdict.CRASH if failure.panic else Verdict.INVALID
    return replace(finding, kind=kind, notes=(Note.DOCUMENTED_ID.format(identifier),))


def _named_in(function: str, fields: tuple[str, ...]) -> list[str]:
    """A provider names the function that reads a field after it."""
    name = stems(function)[0]
    return [
        field
        for field in fields
        if any(len(stem) >= _SHORTEST_FIELD_IN_A_TRACE and name.endswith(stem) for stem in stems(field))
    ]
