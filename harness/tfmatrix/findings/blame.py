"""Reasons why an error might be tfmatrix's own doing, and not the configuration's."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.addresses import member_path
from tfmatrix.model.api import PROJECT, REGION
from tfmatrix.model.families import SELF_CONTAINED, has_fake_api
from tfmatrix.model.results import Finding, LeftOut, Stage, Verdict
from tfmatrix.model.workspace import NOT_REAL, Block, Cause, Influence
from tfmatrix.scenario.transcript import Diagnostic, Outcome, PlannedChange
from tfmatrix.support.wording.reasons import Doubt, Note
from tfmatrix.terraform.diagnostics import kind_of, parse_error
from tfmatrix.terraform.error_kinds import LACKING_ATTRIBUTE, OF_EXPRESSIONS, OF_THE_SCHEMA, ErrorKind
from tfmatrix.terraform.output import is_in_data_source

_BEFORE_VALUES = {Stage.INIT, Stage.VALIDATE}  # variables and data sources are still unknown
_PLACEMENT = {"project", "region", "zone", "location"}
_SUBJECTS_NAMED = 4
_TERRAFORMS_OWN = {"lifecycle", "provisioner", "connection"}
_MODULE_PREFIX = re.compile(r"(module\.[^.]+\.)*")


def undecided(finding: Finding, why: Doubt, *details: object) -> Finding:
    notes = (why.format(*details) if details else why, *finding.notes)
    return replace(finding, kind=Verdict.INCONCLUSIVE, doubt=why.key, notes=notes, refused_by=None)


def with_note(finding: Finding, note: Note) -> Finding:
    return replace(finding, notes=(note, *finding.notes))


def because_of(influences: Sequence[Influence], finding: Finding) -> Finding:
    """Names those that the offending line spells out, if it has any."""
    words = {word for line in finding.source for word in re.findall(r"[\w.-]+", line.text)}
    spelled = [one for one in influences if any(f"{word}.".startswith(f"{one.subject}.") for word in words)]
    likely = spelled or influences
    subjects = list(dict.fromkeys(one.subject for one in likely if one.cause is likely[0].cause))
    more = " and others" if len(subjects) > _SUBJECTS_NAMED else ""
    return undecided(finding, Doubt[likely[0].cause.name], ", ".join(subjects[:_SUBJECTS_NAMED]) + more)


def members_mentioned(block: Block, diagnostic: Diagnostic) -> list[str]:
    paths = parse_error(diagnostic.text).mentions
    found = (m for path in paths for m in block.members if path in (m, m.rpartition(".")[2]))
    return list(dict.fromkeys(found))


@dataclass(frozen=True, slots=True)
class Blame:
    source: SourceMap
    substituted: Set[str] = frozenset()  # providers for which the GA build stood in
    default_inputs: bool = False  # nobody chose the variables' values for this run
    left_out: Sequence[LeftOut] = ()
    control: Sequence[PlannedChange] = ()  # what the starting version plans too

    def doubt(
        self,
        finding: Finding,
        diagnostic: Diagnostic,
        block: Block | None,
        member: str | None,
        outcome: Outcome,
    ) -> Finding | None:
        """`member` is the one that the diagnostic points at, if it points at more than the header."""
        error = parse_error(diagnostic.text)
        if error.kind is ErrorKind.MISSING_INPUT:
            return undecided(finding, Doubt.MISSING_INPUT, finding.name)
        if block and (gone := self.members_left_out(block)):
            is_about_the_whole = not member and not members_mentioned(block, diagnostic)
            if finding.kind is Verdict.INVALID and (is_about_the_whole or error.asks_for_one_of):
                return undecided(finding, Doubt.LEFT_OUT, ", ".join(gone))
        if (
            block
            and self.substituted
            and _beta_might_differ(self.source, self.substituted, finding, diagnostic, block, member or "")
        ):
            return undecided(finding, Doubt.GA_FOR_BETA)
        if finding.stage is Stage.INIT and self.source.workspace.unsafe:
            return undecided(finding, Doubt.UNSAFE, self.source.workspace.unsafe[0])
        if path := error.missing_file:
            variables = [name for line in finding.source for name in re.findall(r"\bvar\.[\w-]+", line.text)]
            if self.source.was_omitted(path):
                return undecided(finding, Doubt.FILE_NOT_COPIED, path)
            if self.default_inputs and variables and finding.stage not in _BEFORE_VALUES:
                return undecided(finding, Doubt.CALLERS_FILE, variables[0])
        # A provider calls a required argument missing also when it is written, and null.
        is_written = block is not None and member_path(finding.name or "") in block.members
        if not depends_on_values(error.kind, finding.kind, is_written=is_written):
            return None
        causes = {Cause.DEFAULT}  # known from the start
        if finding.stage not in _BEFORE_VALUES:
            # An unknown value has every attribute.
            causes = set(NOT_REAL - {Cause.LEFT_OUT} if finding.kind is Verdict.UNSUPPORTED else NOT_REAL)
            is_failed_read = is_in_data_source(diagnostic) and error.kind not in OF_EXPRESSIONS
            if is_failed_read and finding.kind is Verdict.INVALID and _reaches_out(block, outcome):
                return undecided(finding, Doubt.FAILED_READ)
            if block and self._rests_on_placement(finding, diagnostic, block):
                return undecided(finding, Doubt.PLACEMENT)
        suspects = _suspects(block, member, diagnostic, finding) if block else []
        influences = [
            one
            for one in self.source.influences_on(block, suspects, causes)
            if not (one.cause is Cause.DATA and one.subject.endswith(diagnostic.uncounted))  # never read
        ]
        return because_of(influences, finding) if influences else None

    def _rests_on_placement(self, finding: Finding, diagnostic: Diagnostic, block: Block) -> bool:
        if any(dummy in diagnostic.text and not self.source.mentions(dummy) for dummy in (PROJECT, REGION)):
            return True
        read = {name for line in finding.source for name in re.findall(r"\bself\.(\w+)", line.text)}
        setters = [block, *(other for other in self.source.workspace.blocks if other.kind == "provider")]
        return any(all(name not in setter.members for setter in setters) for name in read & _PLACEMENT)

    def members_left_out(self, block: Block) -> list[str]:
        parts = (p for p in self.left_out if (p.address, p.provider) == (block.address, block.provider))
        return [part.member for part in parts if not part.attribute]


def depends_on_values(kind: ErrorKind, verdict: Verdict, *, is_written: bool) -> bool:
    if verdict is Verdict.UNSUPPORTED:
        return kind is ErrorKind.VALUE_LACKS_ATTRIBUTE
    if kind is ErrorKind.MISSING_ARGUMENT:
        return is_written
    return verdict in (Verdict.INVALID, Verdict.CONFLICT) and kind is not ErrorKind.BAD_CODE


def _reaches_out(block: Block | None, outcome: Outcome) -> bool:
    provider = block.provider if block else None
    return outcome.asked_api if has_fake_api(provider) else provider not in SELF_CONTAINED


def _suspects(block: Block, member: str | None, diagnostic: Diagnostic, finding: Finding) -> list[str]:
    """The members whose values could have caused the error."""
    mentioned = members_mentioned(block, diagnostic)
    if member:
        return [member, *mentioned] if finding.kind is Verdict.CONFLICT else [member]
    if mentioned:
        return mentioned
    # A provider's own check points at the header. If it names attributes that are not set, it is about those.
    error = parse_error(diagnostic.text)
    if error.asks_for_members and error.mentions:
        return error.mentions
    words = set(re.findall(r"[a-z]+", diagnostic.text.lower()))
    return [path for path in block.members if path not in _PLACEMENT - words]


def _beta_might_differ(
    source: SourceMap, substituted: Set[str], finding: Finding, error: Diagnostic, block: Block, member: str
) -> bool:
    """Whether google-beta might have accepted what the GA build refused in its place."""
    is_served = block.provider in substituted
    if kind_of(error) not in LACKING_ATTRIBUTE:
        return (
            is_served and member.partition(".")[0] not in _TERRAFORMS_OWN and kind_of(error) in OF_THE_SCHEMA
        )

    def is_fed(reader: Block) -> bool:
        influences = source.influences_on(reader, [member], {Cause.PROVIDER})
        return any(influence.subject in substituted for influence in influences)

    def may_be_betas(path: list[str]) -> bool:
        address = ".".join(path[: 3 if path[0] in ("data", "ephemeral") else 2])
        prefix = _MODULE_PREFIX.match(block.address)
        owner = source.block_for((prefix[0] if prefix else "") + address)
        if owner and owner.kind == "variable":  # validate knows nothing of it but its declared type
            return finding.stage is not Stage.VALIDATE and is_fed(owner)
        if owner and owner.provider:
            return owner.provider in substituted
        return is_served if path[0] == "self" else is_fed(block)

    if member == "lifecycle.ignore_changes":
        return is_served
    # The error is reported where the attribute is read, so find whose attribute it is.
    text = re.sub(r"\[[\w.\"*-]+\]", "", " ".join(line.text for line in finding.source))
    reads = re.findall(rf"([\w.*-]*)\.{re.escape(finding.name or '')}\b", text)
    return any(may_be_betas(read.split(".")) for read in reads or [""])
