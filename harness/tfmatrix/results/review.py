"""What counts against a change."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

from tfmatrix.model.addresses import glob_matches, without_keys
from tfmatrix.model.results import UNDECIDED, CellResult, Finding, Results, Stage, Verdict
from tfmatrix.results.outcome import has_verdict, subject
from tfmatrix.support.deciding import adding
from tfmatrix.support.wording.reasons import GapKind

_ON_THE_OLD_STATE = {Stage.UPGRADE, Stage.SETTLE}
_PLANNED = {Verdict.REPLACE, Verdict.DESTROY, Verdict.UPDATE, Verdict.PERMADIFF}
_POSITION = re.compile(r":\d+(,\d+(-[\d,]*\d)?)?")


def own_faults(cell: CellResult) -> list[Finding]:
    """Those that the new side shows by itself, and so the base may show too."""
    return [f for f in cell.findings if f.stage not in _ON_THE_OLD_STATE and f.kind not in UNDECIDED]


def with_errors_of_base(cell: CellResult, base: CellResult) -> CellResult:
    """Each error of the base accounts for one of the cell's, wherever in the file that now stands."""
    unmatched = list(base.findings)
    known: set[int] = set()
    # Other releases word an error differently, so the words decide only among several about one thing.
    is_worded_alike = (cell.core, cell.provider) == (base.core, base.provider)
    for key in (_with_source, _with_words) if is_worded_alike else (_with_source, _with_words, _about):
        for finding in own_faults(cell):
            alike = (old for old in unmatched if key(old) == key(finding) and _is_same_kind(old, finding))
            if id(finding) not in known and (old := next(alike, None)):
                unmatched.remove(old)
                known.add(id(finding))
    return replace(cell, findings=tuple(replace(f, in_base=id(f) in known) for f in cell.findings))


def judged(results: Results) -> Results:
    globs = results.review.accept if results.review else ()
    return replace(
        results,
        cells=tuple(judged_cell(cell, results.fail_on, globs) for cell in results.cells),
        interface=tuple(replace(c, accepted=_is_accepted(globs, c.name)) for c in results.interface),
    )


def _is_accepted(globs: Sequence[str], *names: str | None) -> bool:
    spellings = (spelling for name in filter(None, names) for spelling in (name, without_keys(name)))
    return any(glob_matches(glob, spelling) for spelling in spellings for glob in globs)


def judged_cell(cell: CellResult, fail_on: Sequence[Verdict], globs: Sequence[str]) -> CellResult:
    """Any finding but `update` fails a review, unless `--fail-on` names others or the base had it."""
    if not has_verdict(cell):
        return cell
    failing = set(fail_on) or set(Verdict) - {Verdict.UPDATE}

    def judge(finding: Finding) -> Finding:
        fails = finding.kind in failing and not finding.in_base
        accepted = fails and _is_accepted(globs, finding.address, finding.name)
        return replace(finding, expected=accepted or not fails, accepted=accepted)

    findings = tuple(f if f.kind in UNDECIDED else judge(f) for f in cell.findings)
    cell = replace(cell, findings=findings, expected=all(f.expected or f.kind in UNDECIDED for f in findings))
    # An error that does not fail the review must not pass for a rehearsal that found nothing.
    has_error = any(f.kind not in _PLANNED and f.kind not in UNDECIDED for f in findings)
    if has_error and cell.baseline and not cell.baseline.identical and (cell.refused or not cell.rehearsed):
        gap = GapKind.AROUND_ERRORS if cell.rehearsed else GapKind.STOPPED_BY_ERROR
        return adding(cell, gaps=[gap.about()])
    return cell


def _is_same_kind(old: Finding, new: Finding) -> bool:
    return old.kind in (new.kind, Verdict.INCONCLUSIVE)


def _about(finding: Finding) -> Hashable:
    return _POSITION.sub("", subject(finding))


def _with_words(finding: Finding) -> Hashable:
    return _about(finding), _POSITION.sub("", finding.summary)


def _with_source(finding: Finding) -> Hashable:
    return _with_words(finding), tuple(
        line.text.strip() for line in finding.source if line.line == finding.line
    )
