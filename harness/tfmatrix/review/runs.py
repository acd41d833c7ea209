"""What one cell's result answers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from tfmatrix.changes.settings import Setting
from tfmatrix.matrix.history import LOCK_FILE
from tfmatrix.model.addresses import member_path, without_keys
from tfmatrix.model.results import ERRORS, UNDECIDED, CellResult, Finding, Stage
from tfmatrix.review.scope import Trial
from tfmatrix.support.wording.reasons import Doubt, GapKind

# A result lists the blocks that these are about. Any other gap may bear on every block.
_ABOUT_BLOCKS = {
    kind.key
    for kind in (
        *(GapKind.DOUBT, GapKind.NOT_CREATED, GapKind.ALSO_IN_CONTROL, GapKind.NO_RESOURCES),
        *(GapKind.NO_INSTANCES, GapKind.STAND_IN_CHANGED, GapKind.DATA_CHANGED),
        *(GapKind.GA_FOR_BETA, GapKind.LEFT_OUT, GapKind.REFUSED, GapKind.MADE_UP_IN_CONTROL),
    )
}
_QUANTITY = re.compile(r'"?([A-Z_]+_)?\d[\d._/]*"?')  # a number, an address range or a version


class Run:
    def __init__(self, trial: Trial, result: CellResult) -> None:
        self.trial, self.result = trial, result

    def _renamed(self, address: str) -> str:
        return self.trial.comparison.renamed(without_keys(address))

    @cached_property
    def _about(self) -> defaultdict[str, list[Finding]]:
        """The findings by unit."""
        found = defaultdict(list)
        for finding in self.result.findings:
            found[self._renamed(finding.address or "")].append(finding)
        return found

    @cached_property
    def _undecided(self) -> list[tuple[str, Finding]]:
        return [(self._renamed(f.address or ""), f) for f in self.result.findings if f.kind in UNDECIDED]

    @cached_property
    def _fails_to_upgrade(self) -> bool:
        return any(f.stage is Stage.UPGRADE and f.kind in ERRORS for f in self.result.findings)

    @cached_property
    def shown(self) -> set[Setting]:
        return self.trial.shown_by(self.result.inputs)

    @cached_property
    def planned(self) -> set[str]:
        return set(map(self._renamed, (*self.result.rehearsed, *self.result.resources)))

    @cached_property
    def unimported(self) -> set[str]:
        return {self._renamed(f.address or "") for f in self.result.findings if f.doubt == Doubt.IMPORTED.key}

    def changes_any(self, units: Iterable[str]) -> bool:
        """Also within a module that is one of them."""
        changed = (without_keys(f.address or "") for f in self.result.findings if f.stage is Stage.UPGRADE)
        return any(f"{address}.".startswith(tuple(f"{unit}." for unit in units)) for address in changed)

    def shows(self, setting: Setting) -> bool:
        def is_at(name: str | None) -> bool:
            path = member_path(name or "")
            return bool(path) is bool(setting.path) and (
                f"{path}.".startswith(f"{setting.path}.") or setting.path.startswith(f"{path}.")
            )

        changes = (
            f for f in self._about[setting.unit] if f.stage is Stage.UPGRADE and f.kind not in UNDECIDED
        )
        return setting in self.shown or any(is_at(f.name) for f in changes)

    def changes_a_quantity(self, setting: Setting) -> bool:
        own = self._about[setting.unit]
        changes = (one for f in own for one in f.changes if member_path(one.path) == setting.path)
        return any(_QUANTITY.fullmatch(one.before) and _QUANTITY.fullmatch(one.after) for one in changes)

    @cached_property
    def unvalidated(self) -> str:
        doubts = (
            f for f in self.result.findings if f.kind in UNDECIDED and f.stage in (Stage.INIT, Stage.VALIDATE)
        )
        # The run does not use the lock file, which is judged by itself.
        is_refused = any(f.stage is Stage.INIT and f.file != LOCK_FILE for f in self.result.findings)
        if (
            Stage.VALIDATE in self.result.stages
            and not is_refused
            and not any(f.doubt != Doubt.GA_FOR_BETA.key for f in doubts)
        ):
            return ""
        return self._first_reason

    def trouble_with(self, units: Iterable[str]) -> str:
        """Why it has no answer for one of these blocks, or nothing."""
        result, units = self.result, set(units)
        is_identical = result.baseline and result.baseline.identical and Stage.PLAN in result.stages
        if not (is_identical or result.rehearsed or Stage.UPGRADE in result.stages):
            return self._first_reason
        for address, finding in self._undecided:
            # An error that stops a plan is about every block, unless the cell ran again without it.
            is_stop = (
                finding.stage in (Stage.PLAN, Stage.VALIDATE, Stage.UPGRADE)
                and not finding.changes
                and not result.rehearsed
            )
            if is_stop or address in units or not finding.address:
                return " ".join([finding.summary.removesuffix(".") + ".", *finding.notes[:1]])
        if self._fails_to_upgrade:
            return self._first_reason
        if gap := next((gap for gap in result.gaps if gap.kind not in _ABOUT_BLOCKS), None):
            return gap.text
        troubled = (*result.not_rehearsed, *(part.address for part in (*result.left_out, *result.refused)))
        if block := next((one for one in troubled if self._renamed(one) in units), None):
            return next((gap.text for gap in result.gaps if block in gap.text), self._first_reason)
        return ""

    def behind(self, trouble: str) -> Finding | None:
        """The finding that these words tell of, or else its first doubted one."""
        told = [finding for finding in self.result.findings if finding.summary.removesuffix(".") in trouble]
        return next(iter(told or (finding for finding in self.result.findings if finding.doubt)), None)

    @property
    def _first_reason(self) -> str:
        errors = (f.summary for f in self.result.findings if f.kind not in UNDECIDED)
        return next(iter((*self.result.incomplete, *errors, *self.result.notes)), "it did not run.")
