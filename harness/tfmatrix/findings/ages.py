"""One result from the rehearsals on old and on new objects."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from tfmatrix.findings.evidence import named_alike
from tfmatrix.model.api import ObjectAge
from tfmatrix.model.results import CellResult, Finding, RefusedBy, Stage, Verdict
from tfmatrix.support.deciding import decided, gap_of, on_new_objects
from tfmatrix.support.wording.reasons import Doubt, Note

T = TypeVar("T")
_FIELDS_NAMED = 3


def combine(old: CellResult, new: CellResult, learned: Sequence[str]) -> CellResult:
    """`learned` are the fields in which the new objects differed."""
    old, new = _with_proof(old, new), _with_proof(new, old)
    findings = [*_compared(old, new, ObjectAge.OLD, learned)]
    known = set(map(identity, findings))
    findings += (f for f in _compared(new, old, ObjectAge.NEW, learned) if identity(f) not in known)
    gaps = [*old.gaps, *(on_new_objects(gap) for gap in new.gaps if gap not in old.gaps)]
    not_rehearsed = {*old.not_rehearsed, *new.not_rehearsed}
    return replace(
        decided(old, findings, gaps),
        warnings=_union(old.warnings, new.warnings),
        stages=tuple(stage for stage in Stage if stage in old.stages + new.stages),
        rehearsed=tuple(sorted({*old.rehearsed, *new.rehearsed} - not_rehearsed)),
        not_rehearsed=tuple(sorted(not_rehearsed)),
        not_imported=tuple(sorted({*old.not_imported, *new.not_imported})),
        left_out=_union(old.left_out, new.left_out),
        unanswered=tuple(sorted({*old.unanswered, *new.unanswered})),
        invented=_union(old.invented, new.invented),
        notes=_union(old.notes, new.notes),
    )


def _with_proof(own: CellResult, other: CellResult) -> CellResult:
    """A change that both ages plan again is a permadiff if either proves it, and so with a refusal.

    Any other change to the resource spoils the proof, which for a permadiff is an update that writes nothing.
    """
    refused = {(found.stage, found.address): found for found in other.findings if found.refused_by}
    proven = {identity(found): found for found in other.findings if found.kind is Verdict.PERMADIFF}
    findings, closed = [], set()
    for finding in own.findings:
        proof = proven.get(identity(replace(finding, kind=Verdict.PERMADIFF)))
        if finding.doubt == Doubt.CHANGE_FAILED.key:
            proof = refused.get((finding.stage, finding.address))
        if proof and finding.kind is Verdict.INCONCLUSIVE:
            closed.add(gap_of(finding))
            finding = proof
        findings.append(finding)
    return decided(own, findings, (gap for gap in own.gaps if gap not in closed))


def _compared(
    own: CellResult, other: CellResult, age: ObjectAge, learned: Sequence[str]
) -> Iterable[Finding]:
    shared = set(map(identity, other.findings))
    planned = [found for found in other.findings if found.changes]
    # Of two objects that clash, Google refuses whichever comes second. The note names the rule.
    rules = {
        (found.stage, found.notes[0]) for found in other.findings if found.refused_by is RefusedBy.GOOGLE
    }
    for finding in own.findings:
        is_refused_alike = finding.refused_by and (finding.stage, finding.notes[0]) in rules
        if identity(finding) in shared or is_refused_alike or any(_overlap(finding, one) for one in planned):
            yield finding
        elif finding.kind is Verdict.INCONCLUSIVE or finding.fields:
            yield replace(finding, objects=age)
        else:
            fields = named_alike(finding.name, learned)[:_FIELDS_NAMED] if finding.name else []
            note = Note.ONLY_OLD if age is ObjectAge.OLD else Note.ONLY_NEW
            subject = (
                ", ".join(fields) or finding.name or finding.address or "the fields that the error names"
            )
            yield replace(
                finding, objects=age, fields=tuple(fields), notes=(*finding.notes, note.format(subject))
            )


def _overlap(one: Finding, other: Finding) -> bool:
    """An object that lacks a block gains all of it, where one that has it changes an attribute inside."""
    if (one.address, one.kind, one.stage) != (other.address, other.kind, other.stage) or not one.changes:
        return False
    outer, inner = sorted((f"{one.name}.", f"{other.name}."), key=len)
    return inner.startswith(outer)


def identity(finding: Finding) -> tuple[object, ...]:
    """An error's text may quote a value, which differs by age."""
    return finding.kind, finding.stage, finding.address, finding.name, finding.file, finding.line


def _union(first: Iterable[T], second: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys([*first, *second]))
