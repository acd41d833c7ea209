"""Whose doing a refusal is. One of a value that is not the user's own is no finding."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tfmatrix.findings.blame import Blame, because_of, members_mentioned, undecided
from tfmatrix.findings.evidence import stems
from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.api import BY_THE_PROVIDER, NAME_TAKEN
from tfmatrix.model.results import Finding, RefusedBy, Stage, Verdict
from tfmatrix.model.workspace import NOT_REAL, Block, Cause, Influence
from tfmatrix.scenario.steps import Role
from tfmatrix.scenario.transcript import Diagnostic, Rehearsal
from tfmatrix.support.wording.reasons import Doubt, Note
from tfmatrix.terraform.diagnostics import parse_error

_NOT_THE_USERS = NOT_REAL | {Cause.EXPLORED, Cause.COMPUTED}
_SAYS_NOTHING = set(stems("config.enabled.enable.settings.properties.template.spec.ip"))
_NAMES_AN_OBJECT = re.compile(r"\s*\w+\s*=\s*(data\.)?google_\w+\.[\w-]+\.(id|name|self_link|email)")
_LONGEST_SUMMARY = 1000  # a refusal often ends with its fix


def refused(finding: Finding, error: Diagnostic, block: Block | None, blame: Blame) -> Finding:
    assert error.refusal
    if doubted := _doubt(finding, error, block, blame):
        return doubted
    if len(error.text) <= _LONGEST_SUMMARY:
        finding = replace(finding, summary=error.text, detail="")
    finding = replace(finding, kind=Verdict.INVALID)
    if error.refusal == BY_THE_PROVIDER:
        return replace(finding, refused_by=RefusedBy.PROVIDER, notes=(Note.PROVIDER_REFUSES,))
    words = _words(error.refusal.fields[:1])
    paths = _members_for(error.refusal.fields[:1], block)
    name = max(
        paths, key=lambda path: len(_words([path]) & words) / len(_words([path]) | words), default=None
    )
    place, note = blame.source.place_of(block, name), Note.GOOGLE_REFUSES.format(error.refusal.source)
    finding = replace(finding, name=name, file=place.file, line=place.line, source=place.source)
    return replace(finding, refused_by=RefusedBy.GOOGLE, notes=(note,))


def rules_to_waive(rehearsals: Iterable[Rehearsal], blame: Blame) -> set[str]:
    """Those whose every refusal is in doubt, on both ages, as of a value that tfmatrix chose."""
    doubted, definite = set[str](), set[str]()
    for rehearsal in rehearsals:
        start = rehearsal.of(Role.BASELINE).snapshot
        blame = replace(blame, control=start.control if start else ())
        for outcome in (*rehearsal.of(Role.CELL).outcomes, *rehearsal.of(Role.FRESH).outcomes):
            finding = Finding(Verdict.INVALID, outcome.stage, None, None, None, None, "")
            for error in outcome.errors:
                if error.refusal and error.refusal.can_be_waived:
                    doubt = _doubt(finding, error, blame.source.block_for(error.address), blame)
                    (doubted if doubt else definite).add(error.refusal.rule)
    return doubted - definite


def _doubt(finding: Finding, error: Diagnostic, block: Block | None, blame: Blame) -> Finding | None:
    assert error.refusal
    if block is None:
        return None
    if block.address in blame.source.workspace.imported:
        return undecided(finding, Doubt.IMPORTED)
    if finding.stage is not Stage.DESTROY and any(c.address == error.address for c in blame.control):
        return undecided(finding, Doubt.ALSO_IN_CONTROL)
    for part in blame.left_out:
        if part.address == block.address or error.refusal.involves_others:
            return undecided(finding, Doubt.LEFT_OUT, part)
    influences = _influences(error, block, blame.source)
    if error.refusal == BY_THE_PROVIDER and parse_error(error.text).is_about_rivals:
        influences = [one for one in influences if not _only_names_objects(one, block, blame.source)]
    return because_of(influences, finding) if influences else None


def _only_names_objects(influence: Influence, block: Block, source: SourceMap) -> bool:
    """Such an argument is set, whatever Google would have answered."""
    spans = [span for path in influence.members[block.address] for span in block.members.get(path, [(0, 0)])]
    lines = (source.place(block.file, first).source for first, _ in spans)
    is_answer = influence.cause in (Cause.DATA, Cause.COMPUTED)
    return is_answer and all(line and _NAMES_AN_OBJECT.fullmatch(line[0].text) for line in lines)


def _influences(error: Diagnostic, block: Block, source: SourceMap) -> list[Influence]:
    assert error.refusal
    fields, blocks = error.refusal.fields, source.workspace.blocks
    suspects = [(block, _members_for(fields, block))]
    if error.refusal == BY_THE_PROVIDER:
        suspects = [(block, members_mentioned(block, error) or list(block.members))]
    elif error.refusal.rule == NAME_TAKEN:  # by the object's project and place too
        kind = block.address.split(".")[-2]
        alike = (one for one in blocks if one.kind == "provider" or kind in one.address.split("."))
        suspects = [(one, [path for path in one.members if "." not in path]) for one in alike]
    elif fields and not _members_for(fields[:1], block):
        suspects = [(block, list(block.members))]
    if error.refusal.involves_others:
        suspects += [(one, _members_for(fields, one)) for one in blocks if one.kind == "resource"]
    return [
        found
        for one, paths in suspects
        if paths
        for found in source.influences_on(one, paths, _NOT_THE_USERS)
    ]


def _members_for(fields: Iterable[str], block: Block | None) -> list[str]:
    """Those that share a word with a field of the API."""
    words = _words(fields)
    return [path for path in block.members if _words([path]) & words] if block else []


def _words(paths: Iterable[str]) -> set[str]:
    spelled = ".".join(word for path in paths for word in re.findall(r"[A-Z]?[a-z]+", path))
    return set(stems(spelled)) - _SAYS_NOTHING - {""}
