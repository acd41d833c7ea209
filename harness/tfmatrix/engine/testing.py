"""A cell's own tests. Each file runs like a cell of its own, with a copy and a fake API to itself."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tfmatrix.engine.planning import header_of, skipping
from tfmatrix.findings.blame import undecided
from tfmatrix.model.cells import Cell
from tfmatrix.model.releases import TERRAFORM, Release, reads_tofu_files
from tfmatrix.model.results import ERRORS, CellResult, Finding, RunResult, RunStatus, Stage, Untested, Verdict
from tfmatrix.support.deciding import decided
from tfmatrix.support.wording.reasons import Doubt, GapKind, Unused

OnResult = Callable[[Cell, CellResult, bool], None]  # the last is whether it was cached
_ENDED = (RunStatus.PASSED, RunStatus.FAILED, RunStatus.ERROR)


def files_of(cell: Cell) -> list[Cell]:
    """Of `x.tftest.hcl` and `x.tofutest.hcl`, each core reads one."""
    own, other = (".tofutest.", ".tftest.") if reads_tofu_files(cell.core) else (".tftest.", ".tofutest.")
    hidden = {file.replace(own, other) for file in cell.test_files if own in file}
    return [cell.testing(file) for file in cell.test_files if file not in hidden]


class Tester:
    def __init__(
        self, run: Callable[[Sequence[Cell], OnResult], object], newest: Callable[[str], Release]
    ) -> None:
        self._run, self._newest = run, newest
        self._results: dict[tuple[str, str | None], CellResult] = {}
        self._ran: set[str] = set()  # the ids of the cells that were not all in the cache

    def results(self, cells: Sequence[Cell], on_result: OnResult) -> list[CellResult]:
        by_id, done = {cell.id: cell for cell in cells}, dict[str, CellResult]()

        def finish(cell: Cell) -> None:
            done[cell.id] = _together(cell, [self._settled(file) for file in files_of(cell)])
            on_result(cell, done[cell.id], cell.id not in self._ran)

        def lacking(cell: Cell) -> list[Cell]:
            return [other for file in files_of(cell) for other in self._lacking(file)]

        def keep(file: Cell, result: CellResult, cached: bool) -> None:
            self._results[_key(file)] = result
            self._ran |= set() if cached else {file.id}
            if (cell := by_id.get(file.id)) and cell.id not in done and not lacking(cell):
                finish(cell)

        while wanted := {_key(file): file for cell in cells for file in lacking(cell)}:
            self._run(list(wanted.values()), keep)
        for cell in cells:
            if cell.id not in done:
                finish(cell)
        return [done[cell.id] for cell in cells]

    def _witnesses(self, file: Cell) -> list[Cell]:
        """The same file on the cores that know the most of the test language."""
        names = [file.core.name] + [TERRAFORM] * (".tofutest." not in (file.configuration.test_file or ""))
        cores = dict.fromkeys(map(self._newest, names))
        return [replace(file, core=core) for core in cores if core != file.core]

    def _lacking(self, file: Cell) -> list[Cell]:
        """The next thing to run, if there is any."""
        if not (result := self._results.get(_key(file))):
            return [file]
        refusals = _refusals(file, result)
        for witness in self._witnesses(file) if refusals else ():
            if not (seen := self._results.get(_key(witness))):
                return [witness]
            refusals = [finding for finding in refusals if not _gets_past(seen, finding)]
            if not refusals:
                break
        return []

    def _settled(self, file: Cell) -> CellResult:
        """What only this core refuses in a test file is the core's lack, and no finding."""
        result = self._results[_key(file)]
        findings = list(result.findings)
        for refusal in _refusals(file, result):
            seen = [one for w in self._witnesses(file) if (one := self._results.get(_key(w)))]
            if able := next((one for one in seen if _gets_past(one, refusal)), None):
                findings.remove(refusal)
                said = refusal.file, refusal.line, refusal.summary
                result = skipping(result, Unused.CORE_LACKS.format(file.core, able.core, *said))
            elif seen and all(one.missing for one in seen):
                findings[findings.index(refusal)] = undecided(refusal, Doubt.NO_WITNESS, seen[0].core)
        return decided(result, findings, result.gaps)


def _key(file: Cell) -> tuple[str, str | None]:
    return file.id, file.configuration.test_file


def _refusals(file: Cell, result: CellResult) -> list[Finding]:
    """The errors in the test file itself, and in its mocks."""
    errors = (finding for finding in result.findings if finding.kind in ERRORS and finding.file)
    return [f for f in errors if f.file == file.configuration.test_file or ".tfmock." in (f.file or "")]


def _gets_past(witness: CellResult, refusal: Finding) -> bool:
    """Whether it loaded the file, or got through the run, at which another core stopped."""
    has_ended = any(run.status in _ENDED and refusal.run in (None, run.name) for run in witness.tests)
    return has_ended and not any(f.kind in ERRORS and f.run == refusal.run for f in witness.findings)


def _together(cell: Cell, files: Sequence[CellResult]) -> CellResult:
    result = replace(header_of(cell), baseline=None)
    if cell.skip is not None:
        return replace(result, verdict=Verdict.SKIPPED, notes=(cell.skip,))
    runs = tuple(run for file in files for run in _explained(file))
    declared = any(file.declared and file.stages for file in files) or all(file.declared for file in files)
    # A setup module may declare fewer releases than the module does.
    findings = [
        replace(finding, excused=declared and not file.declared and not finding.doubt)
        for file in files
        for finding in file.findings
    ]
    gaps = [gap for file in files for gap in file.gaps]
    empty = [
        Untested(one.configuration.test_file or "", Unused.NO_RUNS.value)
        for one, file in zip(files_of(cell), files, strict=True)
        if not file.tests and file.verdict is Verdict.OK
    ]
    if not (runs or findings or gaps):
        gaps.append(GapKind.NO_TESTS.about())
    elif not (findings or gaps) and {run.status for run in runs} - {RunStatus.PASSED, RunStatus.SKIPPED}:
        gaps.append(GapKind.STAGE_FAILED.about(Stage.TEST))
    for file in files:
        result = _adding(result, file)
    has_run = any(file.stages for file in files)
    skipped = {run.file: run.reasons[0] for run in runs if run.status is RunStatus.SKIPPED and has_run}
    untested = (*result.untested, *empty, *(Untested(*pair) for pair in skipped.items()))
    result = replace(result, tests=runs, declared=declared, untested=untested)
    result = decided(replace(result, missing=() if has_run else result.missing), _distinct(findings), gaps)
    if result.verdict is Verdict.OK and all(run.status is RunStatus.SKIPPED for run in runs):
        return replace(result, verdict=Verdict.SKIPPED, notes=(runs[0].reasons[0], *result.notes))
    return result


def with_tests(planned: CellResult, tested: CellResult) -> CellResult:
    """For a cell that has a first plan too."""
    result = replace(_adding(planned, tested), tests=tested.tests)
    return decided(result, _distinct([*planned.findings, *tested.findings]), [*planned.gaps, *tested.gaps])


def _adding(result: CellResult, more: CellResult) -> CellResult:
    lists = (
        "warnings",
        "binaries",
        "stages",
        "missing",
        "unanswered",
        "invented",
        "notes",
        "unmet",
        "untested",
    )
    united = {name: tuple(dict.fromkeys([*getattr(result, name), *getattr(more, name)])) for name in lists}
    return replace(
        result,
        directory=result.directory if more.error or not more.tests else more.directory,
        substituted=result.substituted or more.substituted,
        error=result.error or more.error,
        **united,  # type: ignore[arg-type]
    )


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """A fault of the module comes again in each file."""
    first: dict[object, Finding] = {}
    for one in findings:
        run = one.run if one.kind is Verdict.ASSERTION else None
        first.setdefault((one.kind, one.file, one.line, one.summary, run, one.excused), one)
    return list(first.values())


def _explained(file: CellResult) -> Iterable[RunResult]:
    by_run = defaultdict(list)
    for finding in file.findings:
        by_run[finding.run].append(finding)
    for run in file.tests:
        own = by_run[run.name]
        reasons = tuple(map(_reason, own or ([] if run.status in _ENDED else by_run[None]))) or run.reasons
        kinds = {finding.kind for finding in own}
        if kinds & ERRORS:
            run = replace(run, status=RunStatus.ERROR)
        elif kinds:
            status = RunStatus.FAILED if Verdict.ASSERTION in kinds else RunStatus.INCONCLUSIVE
            run = replace(run, status=status)
        yield run if run.status is RunStatus.SKIPPED else replace(run, reasons=reasons)


def _reason(finding: Finding) -> str:
    place = f"{finding.file}:{finding.line}: " if finding.line else ""
    return " ".join([place + finding.summary, *finding.notes[: bool(finding.doubt)]])
