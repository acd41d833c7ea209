"""Where the value in a planned change came from, by what the provider and the fake API told each other.

A provider names its attributes after the API's fields, give or take case and number. Where it does not, a
text that both hold links them.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import unquote

from tfmatrix.findings.blame import undecided, with_note
from tfmatrix.model.api import ApiRequest, ApiSeed, LearnedField
from tfmatrix.model.results import AttributeChange, Finding
from tfmatrix.model.secrets import MASK
from tfmatrix.scenario.transcript import Action, Evidence, Mismatch, PlannedChange
from tfmatrix.support.wording.reasons import Doubt, Note

NOTHING = frozenset({"null", "[]", "{}", '""', "false", "0"})
_TEXT = re.compile(r'("(?:[^"\\]|\\.)*")(:?)')
_KEY_IN_A_TEXT = re.compile(r'\\"(\w+)\\":')  # some attributes hold a whole JSON document
_TAKES_MASKS = re.compile(r"[^/]+/v\d")  # older APIs repeat their name before the version
_SHORTEST_TELLING_TEXT = 3
_SHORTEST_TELLING_NAME = 8  # `enabled` and `type` are in every other block
_FIELDS_NAMED = 3
_Leaf = tuple[tuple[str, ...], str]  # a path of stems, and the value as text


def with_evidence(
    change: PlannedChange, identity: str, requests: Sequence[ApiRequest], seed: ApiSeed
) -> PlannedChange:
    """`identity` is the resource's id and name, which tell its objects from the others."""
    wire = _Wire.of(_about(identity, requests) or requests, requests, seed)
    return replace(change, evidence={one.path: wire.evidence(one) for one in change.attributes})


def with_evidence_of_edit(
    change: PlannedChange, identity: str, requests: Sequence[ApiRequest], seed: ApiSeed
) -> PlannedChange:
    """For a change that is still planned after its update."""
    own = _about(identity, requests)
    wire, writes = _Wire.of(own, requests, seed), [request for request in own if request.write]
    texts = (
        f"{unquote(r.url)}?{unquote(r.query)} {r.sent.decode(errors='replace')}" for r in requests if r.write
    )
    asked = " ".join(texts).lower()
    found = {one.path: Evidence(wire.unsent(one, writes, asked)) for one in change.attributes if writes}
    return replace(change, evidence=found if change.action is Action.UPDATE else {})


def _about(identity: str, requests: Sequence[ApiRequest]) -> list[ApiRequest]:
    words = f"/{re.sub('[ :]', '/', unquote(identity))}/"
    return [r for r in requests if r.target and f"/{unquote(r.target.rpartition('/')[2])}/" in words]


def by_evidence(finding: Finding, evidence: Evidence) -> Finding:
    if evidence.mismatch is Mismatch.UNCLEAR:
        return undecided(finding, Doubt.NO_EVIDENCE)
    if evidence.mismatch is Mismatch.LEARNED:
        return resting_on(finding, evidence.fields)
    return with_note(finding, Note[evidence.mismatch.name])


def resting_on(finding: Finding, fields: Sequence[LearnedField]) -> Finding:
    """A finding that rests on what Google fills in says so."""
    named = list({field.path: field for field in fields}.values())[:_FIELDS_NAMED]
    if any(field.value is None for field in fields):
        named = [field for field in dict.fromkeys(fields) if field.value is None][:_FIELDS_NAMED]
        note = Note.LEARNED_ABSENCE.format(", ".join(field.path for field in named))
    else:
        note = Note.LEARNED.format(", ".join(f"{f.path} = {f.value}" if f.value else f.path for f in named))
    return replace(finding, fields=tuple(field.path for field in named), notes=(*finding.notes, note))


def stems(path: str) -> tuple[str, ...]:
    """`guest_accelerator.0.type` and `guestAccelerators.type` come out the same."""
    words = (part.replace("_", "").lower() for part in path.split(".") if not part.isdigit())
    return tuple(re.sub(r"(ie|e)?s+$|[ye]$", "", word) for word in words)


def named_alike(attribute: str, fields: Iterable[str]) -> list[str]:
    """The fields that the attribute stands for, holds or is part of; those that share most of its path."""
    own = stems(attribute)

    def likeness(field: str) -> int:
        other = stems(field)
        shared = set(own) & set(other)
        is_telling = len(shared) > 1 or any(len(stem) >= _SHORTEST_TELLING_NAME for stem in shared)
        is_nested = own[: len(other)] == other[: len(own)]
        return len(shared) if is_nested or (is_telling and shared & {*own[-1:], *other[-1:]}) else 0

    scores = {field: likeness(field) for field in fields}
    best = max(scores.values(), default=0)
    return [field for field, score in scores.items() if score and score == best]


@dataclass(frozen=True, slots=True)
class _Wire:
    sent: frozenset[_Leaf]
    returned: frozenset[_Leaf]
    supplied: frozenset[_Leaf]  # by the fixture's `api.fields`
    learned: tuple[LearnedField, ...]
    names_returned: frozenset[str]  # for any object, since a create may make several

    @classmethod
    def of(cls, requests: Sequence[ApiRequest], every: Sequence[ApiRequest], seed: ApiSeed) -> "_Wire":
        sent = (leaf for r in requests if r.write for leaf in _leaves(_parsed(r.sent)))
        returned = (leaf for r in requests if not r.write for leaf in _leaves(_parsed(r.reply)))
        forced = [f for glob, f in seed.fields.items() if any(fnmatchcase(r.target, glob) for r in requests)]
        learned = dict.fromkeys(field for r in requests for field in r.learned)
        paths = {path for r in every for path in r.returned} | {field.path for field in learned}
        names = frozenset(stem for path in paths for stem in stems(path)[-1:])
        return cls(frozenset(sent), frozenset(returned), frozenset(_leaves(forced)), tuple(learned), names)

    def evidence(self, change: AttributeChange) -> Evidence:
        if fields := self._learned(change):
            return Evidence(Mismatch.LEARNED, tuple(_as_shown_in(change, field) for field in fields))
        return Evidence(self._mismatch(change))

    def _learned(self, change: AttributeChange) -> list[LearnedField]:
        # What Google adds cannot be why a value is missing.
        possible = [f for f in self.learned if change.before not in NOTHING or f.value in {None, *NOTHING}]
        named = named_alike(change.path, (field.path for field in possible))
        unexplained = _texts(change.before) - _texts(change.after) - {value for _, value in self.sent}
        by_name = [field for field in possible if field.path in named]
        by_value = [field for field in possible if _texts(field.value or "") & unexplained]
        held, wanted = (Counter(_KEY_IN_A_TEXT.findall(side)) for side in (change.before, change.after))
        keys = {key for key in held | wanted if held[key] != wanted[key]}
        return by_name or by_value or [field for field in possible if field.path.rpartition(".")[2] in keys]

    def _mismatch(self, change: AttributeChange) -> Mismatch:
        path, before, after = stems(change.path), _texts(change.before), _texts(change.after)
        sent, returned, supplied = (
            {value for where, value in leaves if path[-1] in where}
            for leaves in (self.sent, self.returned, self.supplied)
        )
        if supplied and not sent:
            return Mismatch.SUPPLIED
        is_in_place = any(_leads_to(path, where) for where, _ in self.returned)
        # A block of the same name may come back elsewhere in the object.
        if not sent and (not returned or (change.before == "[]" and not is_in_place)):
            is_taken_apart = _KEY_IN_A_TEXT.search(change.before)
            return (
                Mismatch.UNCLEAR
                if is_taken_apart or self._may_be_renamed(before, after)
                else Mismatch.NOT_SENT
            )
        # A block that is sent empty may clear what an earlier request wrote.
        is_cleared = any(value == "{}" and where[-1] in path[:-1] for where, value in self.sent)
        if not sent or not sent <= returned or is_cleared:
            return Mismatch.UNCLEAR
        if is_in_place and after <= returned and (change.before in NOTHING or before < after):
            return Mismatch.NOT_READ
        # Google may spell a text in yet another way, which the provider would accept.
        is_respelled = not after - before <= sent
        is_readable = change.before not in NOTHING and MASK not in change.before
        return Mismatch.WRITTEN if is_readable and before <= sent and not is_respelled else Mismatch.UNCLEAR

    def unsent(self, change: AttributeChange, writes: Sequence[ApiRequest], asked: str) -> Mismatch:
        """Whether no API could have made the edit. `asked` is the text of all writes, to any object."""
        path, before, after = stems(change.path), _scalars(change.before), _scalars(change.after)
        if before is None or after is None or before == after:
            return Mismatch.UNCLEAR
        sent, returned = (
            {v for where, v in leaves if where[-1] == path[-1]} for leaves in (self.sent, self.returned)
        )
        # Unless the field came back with the state's value, it may have another name.
        is_identified = bool(before) and before <= returned
        if is_identified and sent == before:
            return Mismatch.OLD_VALUE_SENT
        methods = {"PATCH" if "/patch" in request.url else request.method for request in writes}
        letters = asked.replace("_", "")
        if path[-1] in letters or not methods <= {"PATCH", "PUT"}:  # a verb may stand for the value
            return Mismatch.UNCLEAR
        if change.after in NOTHING:
            # Leaving a field out clears it in a PUT, and in a block that is written whole.
            is_cleared = "PUT" in methods or any(word in letters for word in (*path[:-1], "mask=*"))
            # Of the APIs that take a mask, some replace the whole object when they get none.
            is_cleared |= "mask" not in letters and any(_TAKES_MASKS.match(one.url) for one in writes)
            return Mismatch.EDIT_NOT_SENT if is_identified and not is_cleared else Mismatch.UNCLEAR
        is_absent = not any(value.rpartition("/")[2].lower() in asked for value in after - before)
        is_telling = is_identified or _texts(change.after) - _texts(change.before)
        return Mismatch.EDIT_NOT_SENT if is_absent and is_telling else Mismatch.UNCLEAR

    def _may_be_renamed(self, before: set[str], after: set[str]) -> bool:
        """Whether the value may have travelled under another name than the attribute's."""
        sent, returned = ({value for _, value in leaves} for leaves in (self.sent, self.returned))
        lost = (value for where, value in self.sent if where[-1] not in self.names_returned)
        is_lost = any(value == "true" or value.isdigit() for value in lost)
        return is_lost or bool(sent & (before ^ after) or returned & (before - after))


def _leads_to(attribute: tuple[str, ...], field: tuple[str, ...]) -> bool:
    """A provider may prefix a block's name: `cluster_autoscaling` is a cluster's `autoscaling`."""
    return len(attribute) <= len(field) and all(map(str.endswith, attribute, field))


def _as_shown_in(change: AttributeChange, field: LearnedField) -> LearnedField:
    """Only the attribute has been searched for secrets, so no other value may leave with it."""
    is_shown = field.value is None or field.value.strip('"') in change.before
    return field if is_shown else replace(field, value="")


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError:
        return {}


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[_Leaf]:
    if isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _leaves(item, path + stems(name))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    elif path and value is not None:
        yield path, value if isinstance(value, str) else json.dumps(value)


def _scalars(display: str) -> set[str] | None:
    """Those of a plain value or list, as `_leaves` spells them. None for a block, or a hidden one."""
    value = _parsed(display.encode())
    items = value if isinstance(value, list) else [value]
    return (
        None if any(isinstance(item, dict) for item in items) else {text for _, text in _leaves(items, ("",))}
    )


def _texts(display: str) -> set[str]:
    """The strings in a value as it is shown, which may be cut short or masked in part."""
    found = (str(_parsed(text.encode())) for text, is_key in _TEXT.findall(display) if not is_key)
    return {text for text in found if len(text) >= _SHORTEST_TELLING_TEXT}
