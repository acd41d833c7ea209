"""Planned changes, with one entry for each cause."""

import posixpath
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tfmatrix.model.addresses import without_keys
from tfmatrix.model.api import ObjectAge
from tfmatrix.model.results import CauseKind, Move, ValueChange, Verdict
from tfmatrix.report.document import BREAK, Item, names, quoted
from tfmatrix.report.environments import environments
from tfmatrix.report.folding import moved_block
from tfmatrix.report.groups import grouped
from tfmatrix.report.review.findings import CellFinding, in_brackets, marked
from tfmatrix.support.text import Code, Phrase, count, listed, where_they_differ
from tfmatrix.support.wording.reasons import Because

_LONGEST_VALUE = 140
_VALUES_SHOWN = 6  # of one resource
_COPY = re.compile(r"\b(?:effective|terraform)_(?=labels|annotations)")  # the provider derives these
_AGES = {
    ObjectAge.OLD: "is older than what Google now fills in",
    ObjectAge.NEW: "has what Google now fills in",
}
_KEY_VARIES = (
    "Only its key changes, and that depends on inputs, so no one `moved` block fits. "
    "Whoever gives those inputs needs a block with their own key."
)


class PlannedChanges:
    def __init__(self, found: Sequence[CellFinding]) -> None:
        self._found = found
        self._of_resource = grouped(
            found, lambda each: (each.cell.id, each.finding.address, each.finding.kind)
        )

    def by_cause(self) -> list[Item]:
        """What was not accepted comes first, and there the cause that hits the most resources."""
        origins = {id(each): self._origin(each) for each in self._found}
        groups = grouped(self._found, lambda each: (each.finding.accepted, _cause_key(origins[id(each)])))
        ordered = sorted(
            groups.values(), key=lambda group: (group[0].finding.accepted, -resource_count(group))
        )
        return [self._entry([origins[id(each)] for each in group], group) for group in ordered]

    def _origin(self, each: CellFinding) -> CellFinding:
        """A replacement that follows from another belongs to that one's cause."""
        seen = set()
        while (
            (cause := each.finding.cause) and cause.kind is CauseKind.RESOURCE and cause.subject not in seen
        ):
            seen.add(cause.subject)
            each = self._of_resource.get((each.cell.id, cause.subject, Verdict.REPLACE), [each])[0]
        return each

    def _entry(self, origins: list[CellFinding], group: list[CellFinding]) -> Item:
        # Each deployment's own values matter. Of a module's resource, those of one set of inputs will do.
        lines: dict[Hashable, list[CellFinding]] = {}
        for own in grouped(group, lambda each: (each.cell.id, each.resource, _verb(each))).values():
            first = own[0]
            alike = (first.finding.address, self._details(own)) if first.is_deployed else first.resource
            lines.setdefault((_verb(first), alike), []).extend(own)
        places = [environments(each.cell for each in own) for own in lines.values()]
        shared = (" in ", *places[0]) if len(set(places)) == 1 else ()
        texts = [
            self._line(own, () if shared else (" in ", *place))
            for own, place in zip(lines.values(), places, strict=True)
        ]
        texts += (quoted(fix) for fix in dict.fromkeys(each.finding.fix for each in group) if fix)
        moves = dict.fromkeys(filter(None, map(_move, group)))
        sound = [move for move in moves if not self._is_ambiguous(move)]
        if len(sound) < len(moves) or any(each.finding.key_varies for each in group):
            texts.append(quoted(_KEY_VARIES))
        texts += [("To keep what only has a new address, add:",)] if sound else []
        title = (*marked(group[0].finding.accepted), tally(group), *shared, *_because(origins))
        return Item(title, texts, "\n\n".join(map(moved_block, sound)))

    def _line(self, own: list[CellFinding], where: Phrase) -> Phrase:
        simplest = min(own, key=lambda e: (len(e.finding.inputs or ()), len(e.finding.address or "")))
        address = simplest.finding.address
        shown = [each for each in own if each.cell is simplest.cell and each.finding.address == address]
        # Other inputs may change other attributes.
        others = grouped(own, lambda each: each.finding.name)
        shown += [alike[0] for name, alike in others.items() if all(name != e.finding.name for e in shown)]
        return Code(address or ""), f" is {_verb(simplest)}", *where, *self._details(shown)

    def _details(self, own: list[CellFinding]) -> Phrase:
        """Of one resource."""
        first = own[0]
        whole = self._of_resource[first.cell.id, first.finding.address, first.finding.kind]
        ages = {each.finding.objects for each in whole}
        age = ages.pop() if len(ages) == 1 else None
        words = first.inputs
        if stopped_by := first.finding.stopped_by:
            words += (", but ", Code(stopped_by), " will stop the apply")
        if age:
            fields = names(field for each in own for field in each.finding.fields)
            words += (f", if the real object {_AGES[age]}", *((" (look at ", *fields, ")") if fields else ()))
        values = [
            (*_in_words(one), f", on {only} objects" if only and not age else "")
            for one, only in _differences(own)
        ]
        if rest := values[_VALUES_SHOWN:]:
            values[_VALUES_SHOWN:] = [(f"and {len(rest):,} more in results.json",)]
        for at, value in enumerate(values):
            words += (";" if at else ":", BREAK if values[1:] else " ", *value)
        return words

    def _is_ambiguous(self, move: Move) -> bool:
        """Environments that share their code cannot each move one address to a key of their own."""
        return len(self._targets[_start_of(move)]) > 1

    @cached_property
    def _targets(self) -> dict[tuple[str, str], list[Move]]:
        return grouped(dict.fromkeys(filter(None, map(_move, self._found))), _start_of)


def state_only(found: Sequence[CellFinding]) -> list[Item]:
    if not found:
        return []
    attributes = names(each.finding.name for each in found if each.finding.name)
    words = (
        f"{count(resource_count(found), 'resource')} updated in the state alone, ",
        "with no request to Google, in ",
        *environments(each.cell for each in found),
    )
    return [Item((*words, *((": ", *attributes) if attributes else ()), "."))]


def resource_count(found: Iterable[CellFinding]) -> int:
    return len({each.resource for each in found})


def tally(found: Sequence[CellFinding]) -> str:
    """`2 resources replaced and 1 destroyed`."""
    return listed(tallies(found))


def tallies(found: Sequence[CellFinding]) -> list[str]:
    numbers = [(resource_count(alike), verb) for verb, alike in sorted(grouped(found, _verb).items())]
    return [f"{f'{n:,}' if at else count(n, 'resource')} {verb}" for at, (n, verb) in enumerate(numbers)]


def _verb(each: CellFinding) -> str:
    finding = each.finding
    if finding.forgotten and not finding.added:
        return "taken out of the state"
    verbs = {Verdict.REPLACE: "replaced", Verdict.DESTROY: "destroyed"}
    return verbs.get(finding.kind, "created" if finding.added else "changed in place")


def _cause_key(each: CellFinding) -> Hashable:
    finding = each.finding
    if not (cause := finding.cause):
        return _verb(each), each.place(finding.file, finding.line) or without_keys(finding.address or "")
    if _is_own_edit(each):
        return each.path(cause.file), each.block
    # A caller's name for the module is part of the subject, and its inputs are part of the values.
    return (cause.kind, each.place(cause.file, cause.line)) if cause.file else cause


def _is_own_edit(each: CellFinding) -> bool:
    """Several edits of the resource's own block are one cause."""
    cause = each.finding.cause
    return bool(cause and cause.kind is CauseKind.EXPRESSION and cause.subject.startswith(f"{each.block}."))


def _because(origins: list[CellFinding]) -> Phrase:
    first = min(origins, key=lambda each: len(each.finding.address or ""))
    if not (cause := first.finding.cause):
        return in_brackets(first.place(first.finding.file, first.finding.line))
    causes = [each.finding.cause for each in origins if each.finding.cause]
    summary = cause.summary
    if _is_own_edit(first) and any(other.subject != cause.subject for other in causes):
        summary = Because.EDITED.format(first.block)
    elif any((other.before, other.after) != (cause.before, cause.after) for other in causes):
        summary = Because.EDITED.format(cause.subject)
    return ", because ", *quoted(summary), *in_brackets(first.place(cause.file, cause.line))


def _differences(own: list[CellFinding]) -> Iterator[tuple[ValueChange, ObjectAge | None]]:
    """Each once, with the only age of object that shows it."""
    changes = [(change, each.finding.objects) for each in own for change in each.finding.changes]
    seen = set()
    for change, age in sorted(changes, key=lambda pair: bool(_COPY.search(pair[0].path))):
        # Where one age gains a whole block, the other shows what the value was.
        if any(other.path.startswith(f"{change.path}.") for other, _ in changes):
            continue
        for one in change.differences:
            if (key := replace(one, path=_COPY.sub("", one.path))) not in seen:
                seen.add(key)
                yield one, age


def _in_words(one: ValueChange) -> Phrase:
    before, after = map(Code, where_they_differ(one.before, one.after, _LONGEST_VALUE))
    if not (before and after):
        return Code(one.path), " gains " if after else " loses ", after or before
    if one.before == one.after:
        return Code(one.path), " may differ in a part that is not shown"
    return Code(one.path), " goes from ", before, " to ", after


def _move(each: CellFinding) -> Move | None:
    move = each.finding.moved
    return move and replace(move, file=each.path(move.file))


def _start_of(move: Move) -> tuple[str, str]:
    return posixpath.dirname(move.file or ""), move.source
