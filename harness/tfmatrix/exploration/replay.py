"""Running the inputs that a search kept on the other releases, and saying whose fault a failure is."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial

from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.exploration.inputs.edits import Edit
from tfmatrix.exploration.learning import learn, locate, parsed
from tfmatrix.exploration.restrictions import scalars
from tfmatrix.exploration.search import Fault
from tfmatrix.exploration.shrinking import Values, changed, guesses_for
from tfmatrix.exploration.solver import reach
from tfmatrix.exploration.space import Point, Space, fingerprint
from tfmatrix.hcl.values import InputPath, Value, text_of
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.cells import Assertions, Cell
from tfmatrix.model.results import FIRST_STAGES, UNDECIDED, CellResult, Finding, Stage, Verdict
from tfmatrix.support.deciding import decided

TRIAL = "trying-inputs"
_CONFIRMATIONS = 6
_OTHER_VALUES = 3  # plans
_TRIES = 60  # simulations for each
Runs = Generator[list[Cell], list[CellResult], list[CellResult]]


class Replayer:
    """Its generators yield the cells to run, and take their results."""

    def __init__(
        self,
        space: Callable[[], Space],
        space_of: Callable[[Cell, CellResult], Space],
        firsts: Sequence[CellResult],
        *,
        mends_applies: bool,
    ) -> None:
        """`space` is that of the search, and `firsts` are the cells' results without one."""
        self._space, self._space_of = space, space_of
        self._mends_applies = mends_applies
        # What the GA build lacks it lacks under any inputs, and finding that out again costs a run.
        self._left_out = {r.id: r.left_out for r in firsts if r.substituted and r.verdict in UNDECIDED}
        # What it refuses after that is a value, which the search should mend and not plan around.
        self._settled = {r.id for r in firsts if plan_passed(r) and not r.baseline}
        self._results: dict[str, CellResult] = {}
        self._shown_by: dict[object, Values] = {}
        self._confirmations = _CONFIRMATIONS

    def run(self, trials: Sequence[tuple[Cell, Values]]) -> Runs:
        """All have one name, so that a set of inputs is planned once whatever it is later called."""
        cells = [self._trial(cell).with_inputs(inputs) for cell, inputs in trials]
        if new := {repr(cell): cell for cell in cells if repr(cell) not in self._results}:
            self._results.update(zip(new, (yield list(new.values())), strict=True))
        return [self._results[repr(cell)] for cell in cells]

    def _trial(self, cell: Cell) -> Cell:
        return replace(
            cell.without(self._left_out.get(cell.id, ())),
            variant=TRIAL,
            assertions=Assertions(),
            rehearsals=replace(cell.rehearsals, destroy=False),
            may_leave_out=cell.id not in self._settled or bool(cell.baseline) or cell.rehearsals.applies,
        )

    @staticmethod
    def is_like_trial(cell: Cell) -> bool:
        return cell.assertions == Assertions() and not cell.rehearsals.destroy

    def judged(
        self, cell: Cell, result: CellResult, usual: Sequence[Finding] = ()
    ) -> Generator[list[Cell], list[CellResult], CellResult | None]:
        """For inputs that pass elsewhere. None if only the search's own values are wrong here."""
        known, findings = set(map(_identity, usual)), []
        result = yield from self._with_other_values(cell, result, known)
        definite = [finding for finding in result.findings if finding.kind not in UNDECIDED]
        if not definite:
            return result
        for finding in definite:
            if _identity(finding) in known:
                findings.append(finding)
            elif not self._is_own_value(result.inputs, finding):
                shown = yield from self.shown_by(cell, result.inputs, finding)
                findings.append(replace(_at_declaration(finding), inputs=shown))
        return with_findings(result, findings) if findings else None

    def _with_other_values(
        self, cell: Cell, result: CellResult, known: set[object]
    ) -> Generator[list[Cell], list[CellResult], CellResult]:
        """That made-up values pass on another release proves nothing, if others pass on this one.

        Those that are refused at apply would leave their resources without an answer.
        """

        def errors_in(one: CellResult) -> list[Finding]:
            kinds = (Verdict.INVALID, Verdict.CONFLICT)
            errors = [f for f in one.findings if f.kind in kinds and f.stage in FIRST_STAGES]
            errors += filter(_is_refused_at_apply, one.findings if self._mends_applies else ())
            return [error for error in errors if _identity(error) not in known]

        if not errors_in(result):
            return result
        space, best, tried = self._space_of(cell, result), result, {fingerprint(result.inputs)}
        for _ in range(_OTHER_VALUES):
            space.start = result.inputs
            point, errors = space.at(()), errors_in(result)
            ours = {
                path
                for error in errors
                for value in _made_up_at(space, point, error)
                for path in value.made_of
            }
            for error in errors:
                if not any(problem.is_shown_by(error) for problem in point.problems):
                    learn(space, point, error, is_stuck=False)
            in_use = sorted(point.simulation.reached)
            mended = reach(space, (), in_use, _TRIES, may_edit=partial(_changes_one_of, ours)).point.inputs
            if fingerprint(mended) in tried:
                break
            tried.add(fingerprint(mended))
            [result] = yield from self.run([(cell, mended)])
            if plan_passed(result) and not errors_in(result):
                return result
            left, before = (set(map(_identity, errors_in(one))) for one in (result, best))
            if (plan_passed(result), left < before) > (plan_passed(best), False):
                best = result
        return best

    def shown_by(
        self, cell: Cell, inputs: Values, finding: Finding
    ) -> Generator[list[Cell], list[CellResult], Values]:
        """The fewest variables with which a real run has shown the finding."""
        space, key = self._space(), _identity(finding)
        for guess in guesses_for(space, inputs, finding) if key not in self._shown_by else ():
            if fingerprint(guess) == fingerprint(inputs) or not self._confirmations:
                break
            before = len(self._results)
            [result] = yield from self.run([(cell, guess)])
            self._confirmations -= len(self._results) - before
            if key in map(_identity, result.findings):
                inputs = guess
                break
        return self._shown_by.setdefault(key, changed(inputs, space.start) or inputs)

    def _is_own_value(self, inputs: Values, finding: Finding) -> bool:
        """The provider refuses a made-up text that the module itself does not suggest."""
        if finding.stage not in FIRST_STAGES or finding.kind is Verdict.CRASH:
            return False
        space = self._space()
        values = _made_up_at(space, space.with_inputs(inputs), finding)
        return any(text_of(value) in parsed(finding).text for value in values)


def _made_up_at(space: Space, point: Point, finding: Finding) -> list[Value]:
    """The texts and numbers behind an error that the module itself does not suggest."""
    arguments = (argument for _, found in locate(point, finding) for argument in found)
    values = (value for argument in arguments for value in scalars(argument.value) if value.made_of)
    sources = [file.document.source for _, module in space.assembly.root.instances() for file in module.files]
    return [
        value
        for value in values
        if not isinstance(value.data, bool)
        and not any(f'"{value.data}"'.encode() in text for text in sources)
    ]


def _is_refused_at_apply(finding: Finding) -> bool:
    """By the provider, or for its name. What a rule of the fake API refuses is let through instead."""
    error = parsed(finding)
    is_undecided = finding.stage is Stage.APPLY and finding.kind is Verdict.INCONCLUSIVE
    return is_undecided and bool(finding.address) and (error.is_name_taken or error.is_a_providers_own)


def _changes_one_of(paths: set[InputPath], edit: Edit) -> bool:
    return edit.path in paths and not edit.empties


def with_fault(result: CellResult, fault: Fault) -> CellResult | None:
    """The result with only the errors that the search blamed on the module. None if it has only others."""
    if plan_passed(result):
        return result
    blamed = {(finding.file, finding.line): finding.inputs for finding in fault.findings}
    findings = [
        replace(finding, inputs=blamed[finding.file, finding.line])
        for finding in result.findings
        if (finding.file, finding.line) in blamed and finding.kind not in UNDECIDED
    ]
    return with_findings(result, findings) if findings else None


def with_findings(result: CellResult, findings: Sequence[Finding]) -> CellResult:
    # An error in the first plan ends a cell, whatever else was in doubt.
    return decided(result, findings, result.gaps if plan_passed(result) else ())


def _at_declaration(finding: Finding) -> Finding:
    """Terraform points into the file of made-up values, which no maintainer has."""
    if (finding.file or "").startswith("<") and (declared := parsed(finding).declared_at):
        return replace(finding, file=declared[0], line=declared[1], source=())
    return finding


def _identity(finding: Finding) -> object:
    return finding.kind, without_keys(finding.address or ""), finding.name, finding.file, finding.line
