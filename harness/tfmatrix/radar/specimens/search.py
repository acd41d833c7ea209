"""The search for one type's specimens: the smallest that applies, and others that hold all the rest."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from tfmatrix.model.results import CONFIGURATION_ERRORS
from tfmatrix.radar.specimens.drafts import Drafts
from tfmatrix.radar.specimens.members import MembersByPath, is_within, owner
from tfmatrix.radar.specimens.specimen import ParentReference, Refusal, Rehearser, Specimen, Trial

_VALIDATIONS = 40  # for one specimen; each teaches a rule or a value for every member at once
_TRIES_FOR_THE_SMALLEST = 16
_STAND_INS = 2  # other ways to meet "one of these must be specified"
_OTHER_VALUES = 2  # for a member that an apply's error names
_TRIALS = 8  # for each fuller kind of specimen, and one more for every few blocks
_BLOCKS_PER_TRIAL = 4
_MOST_TRIALS = 30
_EFFORT_FOR_CONTRASTS = 0.5
_RIVALS_OF_A_MODE = 3
# Optional, but part of the object's name. Their absence gives an error about a URL.
_ADDRESSING = ("location", "parent", "name", "region", "zone")
CONFLICTS = "It cannot be set together with what the resource requires."
OUT_OF_TRIES = "The search ran out of tries."
NOT_KEPT = "The starting release also plans to change {}."


@dataclass(frozen=True, slots=True)
class Attempt:
    specimen: Specimen
    trial: Trial

    @property
    def problem(self) -> str:
        if self.trial.refusals:
            return self.trial.refusals[0].text.partition("\n")[0]
        return NOT_KEPT.format(", ".join(sorted(self.trial.noise)[:4])) if self.trial.noise else ""

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """The lower, the more it tells."""
        return bool(self.trial.refusals), self.trial.is_replaced, len(self.trial.noise)


class SpecimenSearch:
    def __init__(self, members: MembersByPath, drafts: Drafts, rehearser: Rehearser) -> None:
        self.members, self.drafts, self._rehearser = members, drafts, rehearser
        self.applied: list[Attempt] = []
        self.held: set[str] = set()  # by a specimen in which the first release left them alone
        self.why_not: dict[str, str] = {}
        self._trials: dict[str, Attempt] = {}  # by configuration
        self._validated: dict[str, tuple[Refusal, ...]] = {}  # likewise
        self._retried: dict[str, int] = {}

    def valid(self, wanted: Sequence[str]) -> Attempt | None:
        """A specimen with as many of them as pass validation together; or the errors that stay."""
        last = None
        for _ in range(_VALIDATIONS):
            if (specimen := self.drafts.write(wanted)) is None:
                break
            last = Attempt(specimen, Trial(self._validate(specimen)))
            if not last.trial.refusals or not self.drafts.learn(specimen, last.trial.refusals):
                break
        return last

    def valid_without(self, path: str) -> Attempt | None:
        """One that has the member's block, and not the member."""
        self.drafts.remember()
        self.drafts.rules.ban(path, "")
        tried = self.valid([owner(path)])
        self.drafts.restore()
        return tried

    def attempt(self, wanted: Sequence[str]) -> Attempt | None:
        tried = self.valid(wanted)
        return tried if tried is None or tried.trial.refusals else self._rehearse(tried.specimen)

    def _validate(self, specimen: Specimen) -> tuple[Refusal, ...]:
        if (key := specimen.configuration()) not in self._validated:
            self._validated[key] = self._rehearser.validate(specimen)
        return self._validated[key]

    def _rehearse(self, specimen: Specimen) -> Attempt:
        if (key := specimen.configuration()) not in self._trials:
            self._trials[key] = tried = Attempt(specimen, self._rehearser.rehearse(specimen))
            if not tried.trial.refusals:
                self.applied.append(tried)
            if not (tried.trial.refusals or tried.trial.is_replaced):
                noise = tried.trial.noise
                self.held |= {
                    p for p in ("", *tried.specimen.members) if not any(is_within(p, n) for n in noise)
                }
        return self._trials[key]

    def smallest(self) -> Attempt | None:
        """Whatever makes it apply stays in force for every later specimen."""
        best, tries = self.attempt([]), 0
        while best and best.problem and tries < _TRIES_FOR_THE_SMALLEST:
            for tried in self._remedies(best):
                tries += 1
                if tried and _is_progress(best, tried):
                    best = tried
                    break
                self.drafts.restore()
                if tries >= _TRIES_FOR_THE_SMALLEST:
                    break
            else:
                break
        return best

    def _remedies(self, failed: Attempt) -> Iterator[Attempt | None]:
        """Each is one change, which the caller keeps or takes back."""
        drafts, specimen = self.drafts, failed.specimen
        refusal = failed.trial.refusals[0] if failed.trial.refusals else Refusal("")
        drafts.remember()
        if drafts.learn_rule(specimen, refusal) or drafts.learn_need(specimen, refusal):
            yield self.attempt([])
        if drafts.fill_gaps(specimen, refusal):
            yield self.attempt([])
        if self._fill(specimen, failed.trial.noise or [""]):
            yield self.attempt([])
        for path in list(dict.fromkeys(drafts.rules.stand_ins(specimen.members)))[-_STAND_INS:][::-1]:
            drafts.rules.prefer(path)
            yield self.attempt([])
        blamed = drafts.blamed(specimen, refusal) or [p for p in specimen.members if p in failed.trial.noise]
        linked = [path for path, value in specimen.members.items() if isinstance(value, ParentReference)]
        absent = [
            p for p, m in self.members.items() if m.settable and not owner(p) and p not in specimen.members
        ]
        for path in absent:
            is_likely = path in failed.trial.noise or path in _ADDRESSING or drafts.is_linked(path)
            if is_likely and drafts.rules.at_least_one("", [path]):
                yield self.attempt([])
        for path in drafts.mentioned(specimen, refusal)[:2]:
            if drafts.rules.at_least_one(owner(path), [path]):
                drafts.fill(path)
                yield self.attempt([])
        for skipped in range(1, _OTHER_VALUES + 2):
            for path in dict.fromkeys([*blamed[:3], *linked, *filter(drafts.has_a_format, specimen.members)]):
                if all(drafts.try_another(path, refusal.text) for _ in range(skipped)):
                    yield self.attempt([])
                else:
                    drafts.restore()
        for path in blamed[:3]:
            if not self.members[path].required and drafts.rules.ban(path, failed.problem):
                yield self.attempt([])
        for path in absent:
            if path.endswith(("_id", "_name")) and drafts.rules.at_least_one("", [path]):
                yield self.attempt([])
        for path in absent:
            if not self.members[path].type and drafts.rules.at_least_one("", [path]):
                drafts.fill(path)
                yield self.attempt([])

    def cover(self, wanted: Sequence[str], *, effort: float = 1) -> None:
        """Apply specimens until each of them was in one, or is known to be refused."""
        blocks = sum(not self.members[path].type for path in wanted)
        limit = len(self._trials) + int(effort * min(_TRIALS + blocks // _BLOCKS_PER_TRIAL, _MOST_TRIALS))
        parts = [list(wanted)] if wanted else []
        for _ in range(limit * 2):  # validation alone may refuse a part
            if not parts or len(self._trials) >= limit:
                break
            parts.sort(key=len)  # the tries may run out, so they go where most can be held
            parts += filter(None, self._try_part(parts.pop()))
        for path in (path for part in parts for path in part):
            self.why_not.setdefault(path, OUT_OF_TRIES)

    def try_modes(self) -> None:
        """A switch that rules out much else makes another kind of object, whose defaults are its own."""
        switches = (path for path, one in self.members.items() if one.type and one.type.kind == "bool")
        for path in switches:
            if self.drafts.rules.rivals(path) >= _RIVALS_OF_A_MODE:
                self.attempt([path])

    def try_spellings(self, smallest: Specimen) -> None:
        """A release may stop taking a parent's `id` where it took that as well as the `name`."""
        for specimen in self.drafts.respelt(smallest):
            if not self._validate(specimen):
                self._rehearse(specimen)

    def try_contrasts(self, smallest: Specimen) -> None:
        """What was held, again with zeros and other choices. Earlier specimens cannot be written after it."""
        held = [path for path in self.members if path in self.held]
        free = (p for p in held if self.members[p].type and (owner(p) or p not in smallest.members))
        if [path for path in free if self.drafts.vary(path)]:
            self.cover(held, effort=_EFFORT_FOR_CONTRASTS)

    def _try_part(self, wanted: list[str]) -> list[list[str]]:
        """Returns what is left to try."""
        tried = self.attempt(wanted)
        if tried is None:
            return []
        inside = [path for path in wanted if path in tried.specimen.members]
        left = [p for p in wanted if p not in tried.specimen.members and p not in self.drafts.rules.banned]
        if not inside:
            # The first had the first choice, so nothing lets it in.
            return [[path for path in left if not is_within(path, wanted[0])]]
        if self._fill(tried.specimen, tried.trial.noise):
            return [wanted]
        if not (tried.trial.refusals or tried.trial.is_replaced):
            self.why_not |= dict.fromkeys(tried.trial.noise, tried.problem)
            # What the second release refuses keeps it from planning the rest.
            refused = [
                symptom.name for symptom in tried.trial.symptoms if symptom.kind in CONFIGURATION_ERRORS
            ]
            behind = _without(inside, [self._optional_above(path) for path in refused])
            return [self._not_banned(left), behind if behind != inside else []]
        if tried.trial.refusals and self._mend(tried):
            return [wanted]
        refusals = tried.trial.refusals
        blamed = [p for one in refusals for p in self.drafts.blamed(tried.specimen, one)[:3]]
        if tried.problem.startswith("panic:") and self._fill(tried.specimen, blamed):
            return [wanted]  # most panics are over an empty block
        culprits = {self._optional_above(path) for path in (blamed if refusals else tried.trial.noise)} - {""}
        self.why_not |= dict.fromkeys(culprits, tried.problem)
        alone = [[path for path in inside if is_within(path, culprit)] for culprit in sorted(culprits)]
        if any(alone) and inside not in alone:
            # Each may do well by itself. Only a block is worth the try.
            return [
                _without(wanted, culprits),
                *(part for part in alone if part and not self.members[part[0]].type),
            ]
        if halves := _halves(inside):
            return [*halves, self._not_banned(left)]
        self.why_not |= dict.fromkeys(inside, tried.problem)
        return [self._not_banned(left)]

    def _fill(self, specimen: Specimen, blocks: Iterable[str]) -> bool:
        within = [path for path in specimen.members if any(is_within(path, block) for block in blocks)]
        holders = {owner(path) for path in specimen.members}
        filled = [path for path in within if path not in holders and self.drafts.fill(path)]
        return bool(filled)

    def _not_banned(self, paths: list[str]) -> list[str]:
        return [path for path in paths if not self._is_under_ban(path)]

    def _is_under_ban(self, path: str) -> bool:
        return bool(path) and (path in self.drafts.rules.banned or self._is_under_ban(owner(path)))

    def _mend(self, failed: Attempt) -> bool:
        drafts, specimen, mended = self.drafts, failed.specimen, False
        for refusal in failed.trial.refusals:
            if drafts.learn_rule(specimen, refusal) or drafts.learn_need(specimen, refusal):
                mended = True
            elif len(blamed := drafts.blamed(specimen, refusal)) == 1 and blamed[0] not in self.held:
                self._retried[blamed[0]] = self._retried.get(blamed[0], 0) + 1
                mended |= self._retried[blamed[0]] == 1 and drafts.try_another(blamed[0], refusal.text)
        return mended

    def _optional_above(self, path: str) -> str:
        """The nearest member that can be left out, and takes this one with it."""
        while path and (path not in self.members or self.members[path].required):
            path = owner(path)
        return path


def _without(paths: list[str], blocks: Collection[str]) -> list[str]:
    return [path for path in paths if not any(block and is_within(path, block) for block in blocks)]


def _is_progress(before: Attempt, after: Attempt) -> bool:
    if after.rank != before.rank or not after.trial.refusals:
        return after.rank < before.rank
    # An error that names nothing new is the same one. One that asked for more may have another behind it.
    return len(after.specimen.members) > len(before.specimen.members) and _gist(after) != _gist(before)


def _gist(tried: Attempt) -> str:
    return " ".join(word for word in tried.problem.split() if word.isalpha())


def _halves(paths: list[str]) -> list[list[str]]:
    """Cut between blocks, as near the top as can be. None if there is nothing to cut."""
    for depth in range(1, max(path.count(".") for path in paths) + 2):
        deep = [path for path in paths if path.count(".") >= depth - 1]
        keyed = groupby([(path.split(".")[:depth], path) for path in deep], itemgetter(0))
        groups = [[path for _, path in group] for _, group in keyed]
        if len(groups) > 1:
            middle = len(groups) // 2
            return [[path for group in half for path in group] for half in (groups[:middle], groups[middle:])]
    return []
