"""Judging a planned change. Each needs evidence that tfmatrix and its fake API did not cause it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tfmatrix.findings.blame import Blame, because_of, undecided, with_note
from tfmatrix.findings.evidence import NOTHING, by_evidence, resting_on
from tfmatrix.findings.sides import Sides
from tfmatrix.model.addresses import member_path
from tfmatrix.model.families import OWN_LABELS, has_fake_api
from tfmatrix.model.results import AttributeChange, Finding, Move, Stage, Verdict
from tfmatrix.model.workspace import NOT_REAL, Cause
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Action, Evidence, Mismatch, Outcome, PlannedChange, beyond_control
from tfmatrix.support.wording.reasons import Doubt, Note
from tfmatrix.support.wording.verdicts import Summary, what_happens
from tfmatrix.terraform.plan import UNKNOWN

_KINDS = {
    Action.REPLACE: Verdict.REPLACE,
    Action.DELETE: Verdict.DESTROY,
    Action.UPDATE: Verdict.UPDATE,
    Action.CREATE: Verdict.UPDATE,
    Action.FORGET: Verdict.UPDATE,
    Action.FORGET_AND_CREATE: Verdict.UPDATE,
}
_OWN_LABELS = {OWN_LABELS}
_Change = tuple[PlannedChange, AttributeChange | None]


@dataclass(frozen=True, slots=True)
class ChangeReader:
    blame: Blame  # of the target
    sides: Sides

    def upgraded(self, upgrade: Outcome) -> Iterator[Finding]:
        for change, attribute in _each(beyond_control(upgrade.changes, self.sides.control)):
            finding = self._finding(change, attribute, upgrade)
            finding = self.sides.doubt(finding, change, attribute, upgrade) or finding
            fields = change.evidence.get(finding.name or "", Evidence()).fields
            yield resting_on(finding, fields) if fields else finding

    def not_refreshed(self, upgrade: Outcome) -> Iterator[Finding]:
        """The resources that a user's export lacks, and that have no finding yet."""
        source = self.sides.target
        changed = {change.address for change in beyond_control(upgrade.changes, self.sides.control)}
        for address in (address for address in upgrade.unread if address not in changed):
            place, summary = source.place_of(source.block_for(address)), Summary.NOT_REFRESHED.format(address)
            found = Finding(
                Verdict.INCONCLUSIVE, Stage.UPGRADE, None, address, place.file, place.line, summary
            )
            yield undecided(found, Doubt.NOT_EXPORTED)

    def settled(self, settle: Outcome, upgrade: Sequence[Finding]) -> Iterator[Finding]:
        """What is still planned after the upgrade was applied."""
        for change, attribute in _each(beyond_control(settle.changes, self.sides.control)):
            finding = _as_permadiff(self._finding(change, attribute, settle), Summary.PERMADIFF)
            evidence = change.evidence.get(finding.name or "", Evidence())
            if attribute and _may_have_given_way(change, attribute, upgrade):
                yield undecided(finding, Doubt.NOT_STORED)
            elif change.address in settle.silent_updates:
                yield with_note(finding, Note.NO_WRITE)
            elif evidence.mismatch is not Mismatch.UNCLEAR:
                yield by_evidence(finding, evidence)
            elif not any(error.refusal for error in settle.errors):  # it would have waited for that
                yield undecided(finding, Doubt.NOT_STORED)

    def applied(self, control: Outcome, applied: Outcome) -> Iterator[Finding]:
        """What is still planned after a fresh apply. A resource that it did not create has its error."""
        changes = list(control.changes)
        if not applied.succeeded or len(control.resources) < len(applied.resources):
            changes = [c for c in changes if c.action is not Action.CREATE and not _only_follows(c)]
        for change, attribute in _each(_leading(changes)):
            summary = Summary.REPLACED_AGAIN if change.action is Action.REPLACE else Summary.PERMADIFF
            finding = _as_permadiff(self._finding(change, attribute, applied), summary)
            yield self._by_traffic(finding, change, attribute)

    def imported(self, imported: Outcome, control: Outcome) -> Iterator[Finding]:
        for change, attribute in _each(_leading(beyond_control(imported.changes, control.changes))):
            # The provider marked the object when it made it. One that is worth importing has no such mark.
            if attribute and attribute.path.rpartition(".")[2] in _OWN_LABELS:
                continue
            finding = self._finding(change, attribute, imported)
            summary = Summary.AFTER_IMPORT.format(change.address, what_happens(finding))
            finding = self._by_traffic(replace(finding, summary=summary), change, attribute)
            is_in_id = attribute and _is_only_in(imported.import_ids.get(change.address, ""), attribute)
            yield with_note(finding, Note.IN_THE_ID) if finding.doubt and is_in_id else finding

    def _finding(self, change: PlannedChange, attribute: AttributeChange | None, outcome: Outcome) -> Finding:
        path, sides = attribute.path if attribute else None, self.sides
        source = sides.target if sides.target.block_for(change.address) else sides.baseline
        place = source.place_of(block := source.block_for(change.address, path), path)
        is_silent = outcome.step is Step.UPGRADE and change.address in outcome.silent_updates
        notes: list[str] = [sides.start.basis]
        if attribute and sides.start is Start.APPLIED and _was_not_returned(attribute, outcome):
            notes.append(Note.NOT_RETURNED.format(path))
        if source is not sides.target and place.file:
            notes.append(Note.PLACE_IN_BASELINE)
        is_guarded = block and source is sides.target and block.prevents_destroy
        stopped_by = "prevent_destroy" if is_guarded else change.protected_by
        if stopped_by := stopped_by if change.action in (Action.REPLACE, Action.DELETE) else "":
            notes.append(Note.STOPPED_BY.format(stopped_by))
        if change.missed_at:
            notes.append(Note.NO_SUCH_PATH.format(change.missed_at))
        finding = Finding(
            kind=_KINDS[change.action],
            stage=outcome.stage,
            name=path,
            address=change.address,
            file=place.file,
            line=place.line,
            summary="",
            source=place.source,
            changes=(attribute,) if attribute else (),
            notes=tuple(notes),
            added=change.action in (Action.CREATE, Action.FORGET_AND_CREATE),
            forgotten=change.action in (Action.FORGET, Action.FORGET_AND_CREATE),
            action_reason="" if path else change.reason,
            moved=Move(change.address, change.moves_to) if change.moves_to else None,
            stopped_by=stopped_by,
            moved_from=change.previous_address,
            state_only=is_silent and block is not None and has_fake_api(block.provider),
        )
        return replace(finding, summary=f"{change.address} {what_happens(finding)}")

    def _by_traffic(
        self, finding: Finding, change: PlannedChange, attribute: AttributeChange | None
    ) -> Finding:
        """With no other side to compare with, the evidence is what the provider and the fake API said."""
        source = self.sides.target
        block = source.block_for(change.address, finding.name)
        if attribute is None or block is None:
            return undecided(finding, Doubt.NOT_FOUND if finding.added else Doubt.NO_EVIDENCE)
        if gone := self.blame.members_left_out(block):
            return undecided(finding, Doubt.LEFT_OUT, ", ".join(gone))
        is_local = not has_fake_api(block.provider)
        causes = NOT_REAL - {Cause.DEFAULT} | ({Cause.PROVIDER} if is_local else set())
        if influences := source.influences_on(block, [attribute.path], causes):
            if influences[0].cause is Cause.PROVIDER:
                return undecided(finding, Doubt.NO_EVIDENCE)
            return because_of(influences, finding)
        if attribute.after == UNKNOWN and member_path(attribute.path) in block.members:
            return with_note(finding, Note.NEVER_KNOWN)
        if is_local:
            return replace(finding, notes=())
        return by_evidence(finding, change.evidence.get(attribute.path, Evidence()))


def _each(changes: Iterable[PlannedChange]) -> Iterator[_Change]:
    return ((change, attribute) for change in changes for attribute in change.attributes or [None])


def _as_permadiff(finding: Finding, summary: Summary) -> Finding:
    what = f"{finding.address}: {finding.name}" if finding.name else finding.address
    return replace(finding, kind=Verdict.PERMADIFF, summary=summary.format(what))


def _leading(changes: list[PlannedChange]) -> Iterator[PlannedChange]:
    """Without what is only unknown because something else changes."""
    for change in [change for change in changes if not _only_follows(change)] or changes:
        known = tuple(attribute for attribute in change.attributes if attribute.after != UNKNOWN)
        yield replace(change, attributes=known or change.attributes)


def _is_only_in(identifier: str, attribute: AttributeChange) -> bool:
    return attribute.before in NOTHING and attribute.after.strip('"') in re.split("[/ :]", identifier)


def _only_follows(change: PlannedChange) -> bool:
    if not change.attributes:
        return change.reason == "replace_by_triggers"
    return all(attribute.after == UNKNOWN for attribute in change.attributes)


def _was_not_returned(attribute: AttributeChange, outcome: Outcome) -> bool:
    # An argument that forces a replacement also stands for its block, if the state lacks that.
    depth = 2 if attribute.forces_replacement and attribute.before == "null" else 1
    fields = set(member_path(attribute.path).replace("_", "").split(".")[-depth:])
    return attribute.before in NOTHING and not fields <= {name.lower() for name in outcome.returned}


def _may_have_given_way(change: PlannedChange, gone: AttributeChange, upgrade: Sequence[Finding]) -> bool:
    """Of two fields that exclude each other, Google clears one as the other is set. The fake does not."""
    edits = (one for finding in upgrade if finding.address == change.address for one in finding.changes)
    return gone.after in NOTHING and any(
        one.before in NOTHING
        and (one.after == "true" or one.after.startswith("[{"))
        and one.path.rpartition(".")[0] == gone.path.rpartition(".")[0]
        for one in edits
    )
