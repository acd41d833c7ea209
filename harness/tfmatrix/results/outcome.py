"""What a cell and a run amount to, and the exit code that says so."""

from collections.abc import Sequence
from enum import StrEnum

from tfmatrix.model.errors import ConfigError, ExitCode
from tfmatrix.model.results import UNDECIDED, CellChange, CellResult, ChangeKind, Finding, Results, Verdict
from tfmatrix.model.review import Presence
from tfmatrix.model.searches import Range
from tfmatrix.model.versions import Version
from tfmatrix.support.hints import suggest


class Status(StrEnum):
    """Most pressing first."""

    UNEXPECTED = "unexpected"
    INCOMPLETE = "incomplete"
    EXPECTED = "expected"  # a finding that a rule expects, or that is excused
    OK = "ok"
    ALLOWED = "allowed"  # unavailable, and named by `allow_unavailable`
    SKIPPED = "skipped"


def has_verdict(cell: CellResult) -> bool:
    return cell.verdict not in UNDECIDED and cell.verdict is not Verdict.SKIPPED


def has_run(cell: CellResult) -> bool:
    return cell.verdict not in (Verdict.SKIPPED, Verdict.UNAVAILABLE)


def is_incomplete(cell: CellResult) -> bool:
    return cell.verdict is not Verdict.SKIPPED and (cell.verdict in UNDECIDED or not cell.complete)


def status(cell: CellResult) -> Status:
    if cell.verdict is Verdict.SKIPPED:
        return Status.SKIPPED
    if cell.verdict is Verdict.UNAVAILABLE and cell.allowed_unavailable:
        return Status.ALLOWED
    if has_verdict(cell) and not cell.expected:
        return Status.UNEXPECTED
    if is_incomplete(cell):
        return Status.INCOMPLETE
    return Status.OK if cell.verdict is Verdict.OK else Status.EXPECTED


def blamed(cell: CellResult) -> list[Finding]:
    """The findings that count against the configuration."""
    return [f for f in cell.findings if not f.excused and f.kind is not Verdict.INCONCLUSIVE]


def unexpected_findings(cell: CellResult) -> list[Finding]:
    return [finding for finding in blamed(cell) if not finding.expected]


def incomplete_reasons(cell: CellResult) -> tuple[str, ...]:
    if not is_incomplete(cell):
        return ()
    doubts = tuple(f.summary for f in cell.findings if f.kind in UNDECIDED)
    return cell.incomplete or doubts or ("no reason was recorded",)


def is_open_regression(change: CellChange) -> bool:
    """A regression stays open also while its cell cannot be decided."""
    if change.kind in (ChangeKind.UNDECIDED, ChangeKind.MISSING):
        return change.before is not None and change.before.regressed
    return change.kind is ChangeKind.REGRESSED


def nothing_ran(results: Results) -> bool:
    """Not so if a review had nothing to run."""
    if results.review and all(each.presence is Presence.DELETED for each in results.review.touched):
        return False
    return not any(map(has_run, results.cells))


def only_excused(results: Results) -> list[str]:
    """The folders that failed, with an excuse, and ran on no release that they declare."""
    if results.shard and results.shard.count > 1:
        return []  # another shard may hold the declared ones
    excused = {
        cell.fixture for cell in results.cells if any(f.excused and not f.expected for f in cell.findings)
    }
    return sorted(excused - {cell.fixture for cell in results.cells if cell.declared and has_run(cell)})


def below_minimum(results: Results) -> list[str]:
    """One shard holds only some of a folder's plans, so the merged run decides."""
    if results.min_coverage is None or (results.shard and results.shard.count > 1):
        return []
    return [
        name
        for name, coverage in results.coverage.items()
        if 100 * coverage.reached < results.min_coverage * coverage.blocks
    ]


def has_gaps(results: Results) -> bool:
    """Whether a part of the question got no cell."""
    return any(entry.is_gap for entry in results.untested)


def verdicts_to_fail_on(given: list[str] | None) -> tuple[Verdict, ...]:
    failures = [verdict for verdict in Verdict if verdict is not Verdict.OK]
    words = dict.fromkeys(word.strip().lower() for text in given or () for word in text.split(","))
    for word in words:
        if word not in failures:
            raise ConfigError(
                f"--fail-on: `{word}` is not a verdict that can fail. {suggest(word, failures)}"
            )
    return tuple(map(Verdict, words))


def failing_on_request(results: Results) -> list[CellResult]:
    """The cells that `--fail-on` names. It sets aside an excuse or a baseline, but not an `expect` rule."""
    return [
        cell
        for cell in results.cells
        if any(f.kind in results.fail_on and not f.expected for f in cell.findings)
        or (cell.verdict in results.fail_on and not has_verdict(cell))
    ]


def releases_at_fault(ranges: Sequence[Range]) -> dict[str, list[str]]:
    """By name: the declared ones that fail, or all that fail while nothing works at all."""
    any_works = any(found.passing for found in ranges)
    return {found.name: found.wrongly_allowed or ([] if any_works else found.failing) for found in ranges}


def _is_open(found: Range, strict: bool) -> bool:
    if not found.working or not found.is_declared_offered:
        return True
    # Very old releases often cannot run at all, which matters only where the module claims them.
    return any(
        strict
        or Version.parse(version) > Version.parse(found.working[0])
        or (found.declared.floor and found.declared.allows(version))
        for version in found.undecided
    )


def _exit_code_of_ranges(results: Results) -> ExitCode:
    unfixed = [found for found in results.ranges if not found.fixes]
    if any(releases_at_fault(unfixed).values()) or failing_on_request(results):
        return ExitCode.UNEXPECTED
    has_gap = any(entry.is_gap for cell in results.cells for entry in cell.untested)
    is_open = any(_is_open(found, results.strict) for found in unfixed) or (results.strict and results.stale)
    return ExitCode.INCOMPLETE if is_open or has_gap or below_minimum(results) else ExitCode.OK


def exit_code(results: Results) -> ExitCode:
    if migration := results.migration:
        if migration.left or failing_on_request(results):
            return ExitCode.UNEXPECTED
        is_open = has_gaps(results) or below_minimum(results) or (results.strict and results.stale)
        return ExitCode.OK if migration.is_proved and not is_open else ExitCode.INCOMPLETE
    if results.ranges and results.comparison is None:
        return _exit_code_of_ranges(results)
    statuses = {cell.id: status(cell) for cell in results.cells}
    if results.comparison is None:
        failed = Status.UNEXPECTED in statuses.values()
        incomplete = Status.INCOMPLETE in statuses.values()
    else:
        changes = results.comparison.changes
        failed = any(change.kind is ChangeKind.REGRESSED for change in changes)
        incomplete = any(
            is_open_regression(change) or statuses.get(change.cell) is not Status.ALLOWED
            for change in changes
            if change.kind is ChangeKind.UNDECIDED
        )
    if failed or failing_on_request(results) or any(c.breaking and not c.accepted for c in results.interface):
        return ExitCode.UNEXPECTED
    if results.review and results.review.edits is not None:
        # A part that got no answer counts only if an edit reaches it, or a further step was asked for.
        further = (cell for cell in results.cells if cell.rehearsals.applies)
        incomplete = bool(results.review.unanswered) or any(map(is_incomplete, further))
    if results.review and has_gaps(results):
        return ExitCode.INCOMPLETE
    if any(cell.error for cell in results.cells):  # a baseline may hold nothing to compare such a cell with
        return ExitCode.INCOMPLETE
    if below_minimum(results) or only_excused(results):
        return ExitCode.INCOMPLETE
    if results.strict and (results.stale or any(map(is_incomplete, results.cells))):
        return ExitCode.INCOMPLETE
    return ExitCode.INCOMPLETE if incomplete or results.incomplete or nothing_ran(results) else ExitCode.OK


def subject(finding: Finding) -> str:
    """What a finding is about. Cores word one problem differently, so little of the wording counts."""
    heading = finding.title if finding.address else ""
    return " ".join(filter(None, [finding.address, finding.name or heading or finding.summary]))
