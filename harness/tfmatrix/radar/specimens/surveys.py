"""Screening resource types, from any number of threads. Children share the search for their parent."""

from collections.abc import Iterator, Sequence

from tfmatrix.model.radar import SPECIMEN_NAME, Survey, Suspect, Symptom
from tfmatrix.model.results import Verdict
from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.radar.specimens.drafts import Drafts
from tfmatrix.radar.specimens.members import MembersByPath, is_within, members_of, owner
from tfmatrix.radar.specimens.parents import Ancestry
from tfmatrix.radar.specimens.search import CONFLICTS, Attempt, SpecimenSearch
from tfmatrix.radar.specimens.specimen import Rehearser, Specimen
from tfmatrix.support.memo import Memo
from tfmatrix.support.shrinking import shrunk

_NOTHING_FITS = "No configuration fits its schema."

_SHRUNK = 6  # symptoms of one type; a larger specimen stands for any more
_TRIES = 24  # for each


class Surveyor:
    def __init__(self, before: ProviderSchema, after: ProviderSchema, rehearser: Rehearser) -> None:
        self._before, self._after, self._rehearser = before.resources, after.resources, rehearser
        self._ancestry = Ancestry(self._before)
        self._started: Memo[tuple[SpecimenSearch, Attempt | None]] = Memo()

    def survey(self, kind: str) -> Survey:
        """A release may bring a schema or an answer that nothing here expects. That costs only its type."""
        try:
            return self._survey(kind)
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            return Survey(kind, failure=f"tfmatrix failed on it with {error!r}.")

    def _survey(self, kind: str) -> Survey:
        search, smallest = self._start(kind)
        if kind not in self._after:
            gone = (Symptom(Verdict.UNSUPPORTED, kind),)
            if smallest is None:
                return Survey(kind, failure=_NOTHING_FITS)
            return Survey(kind, suspects=(smallest.specimen.suspect(gone),))
        members, after = search.members, members_of(self._after[kind])
        breaks = list(_schema_suspects(search, after))
        # A configuration that sets one of these never gets as far as a plan.
        removed = _removed_members(members, after)
        settable = [p for p, m in members.items() if m.settable and not any(is_within(p, r) for r in removed)]
        blocks = [path for path in settable if not members[path].type]
        suspects: list[Suspect] = []
        if smallest and not smallest.trial.refusals:
            # A default shows only where its attribute is left out, and most else only where it is set.
            search.cover([path for path in blocks if path not in smallest.specimen.members])
            search.cover([path for path in settable if path != "project"])
            search.try_modes()
            search.try_spellings(smallest.specimen)
            suspects += _shrunk_suspects(search)
            search.try_contrasts(smallest.specimen)
        suspects += [*_shrunk_suspects(search, suspects), *breaks]
        failure = ""
        if not any(not tried.problem for tried in search.applied):
            failure = smallest.problem if smallest else _NOTHING_FITS
        return Survey(
            kind,
            specimens=len(search.applied),
            failure=failure,
            blocks=len(blocks) + 1,
            missed={path: _why_missed(search, path) for path in blocks if path not in search.held},
            unanswered=smallest.trial.unanswered if smallest and failure else (),
            suspects=tuple(suspects),
        )

    def _start(self, kind: str) -> tuple[SpecimenSearch, Attempt | None]:
        def start() -> tuple[SpecimenSearch, Attempt | None]:
            members = members_of(self._before[kind])
            drafts = Drafts(kind, members, self._ancestry.links(kind), self._parent)
            search = SpecimenSearch(members, drafts, self._rehearser)
            return search, search.smallest()

        return self._started.get(kind, start)

    def _parent(self, kind: str) -> Specimen | None:
        smallest = self._start(kind)[1]
        return smallest.specimen if smallest and not smallest.trial.refusals else None


def _why_missed(search: SpecimenSearch, block: str) -> str:
    reasons = search.why_not | search.drafts.rules.banned
    path = block
    while path and path not in reasons:
        path = owner(path)
    inner = (why for other, why in reasons.items() if is_within(other, block))
    return reasons[path] if path else next(inner, CONFLICTS)


def _shrunk_suspects(search: SpecimenSearch, earlier: Sequence[Suspect] = ()) -> Iterator[Suspect]:
    """Between them they show every symptom that the earlier ones do not, the gravest first."""
    symptoms = {symptom for tried in search.applied for symptom in tried.trial.symptoms}
    shown = {symptom for suspect in earlier for symptom in suspect.symptoms}
    gravest_first = sorted(symptoms - shown, key=lambda one: (one.kind.rank, one.name))
    for position, symptom in enumerate(gravest_first):
        if symptom not in shown:
            smallest = _smallest_with(search, symptom)
            if position < _SHRUNK:
                smallest = _shrink(search, smallest, symptom)
            yield smallest.specimen.suspect(one for one in smallest.trial.symptoms if one not in shown)
            shown.update(smallest.trial.symptoms)


def _smallest_with(search: SpecimenSearch, symptom: Symptom) -> Attempt:
    showing = (tried for tried in search.applied if symptom in tried.trial.symptoms)
    return min(showing, key=lambda tried: (tried.rank, len(tried.specimen.members)))


def _shrink(search: SpecimenSearch, start: Attempt, symptom: Symptom) -> Attempt:
    def shows(paths: Sequence[str]) -> bool:
        tried = search.attempt(paths)
        return tried is not None and symptom in tried.trial.symptoms

    optional = [path for path in start.specimen.members if not search.members[path].required]
    above = [path for path in optional if is_within(symptom.name, path)]
    beside = [path for path in optional if is_within(path, owner(symptom.name))]
    kept = next((paths for paths in (above, beside) if paths != optional and shows(paths)), optional)
    shrunk(kept, shows, _TRIES)
    return _smallest_with(search, symptom)


def _removed_members(before: MembersByPath, after: MembersByPath) -> list[str]:
    """The outermost ones."""
    return [path for path in before if path not in after and (not owner(path) or owner(path) in after)]


def _schema_suspects(search: SpecimenSearch, after: MembersByPath) -> Iterator[Suspect]:
    """What the second release no longer has, or newly requires. That needs no apply."""
    before = search.members
    for path in _removed_members(before, after):
        tried = search.valid([path] if before[path].settable else [])
        if tried is None:
            continue
        reader = "" if path in tried.specimen.members else _output(tried.specimen.type, path)
        yield tried.specimen.suspect([Symptom(Verdict.UNSUPPORTED, path)], reader)
    for path in _newly_required(before, after):
        tried = search.valid_without(path)
        if tried and not tried.trial.refusals and owner(path) in ("", *tried.specimen.members):
            yield tried.specimen.suspect([Symptom(Verdict.INVALID, path)])


def _newly_required(before: MembersByPath, after: MembersByPath) -> Iterator[str]:
    for path, member in after.items():
        was_required = path in before and before[path].required
        if member.required and member.settable and not was_required and owner(path) in ("", *before):
            yield path


def _output(kind: str, path: str) -> str:
    return (
        f'\n\noutput "{SPECIMEN_NAME}" {{\n  value = {kind}.{SPECIMEN_NAME}.{path.replace(".", "[*].")}\n}}'
    )
