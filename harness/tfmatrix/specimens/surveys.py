"""Screening resource types, from any number of threads. A parent is grown once for all of its children."""

from tfmatrix.model.radar import Sign, Survey, Suspect
from tfmatrix.model.results import Verdict
from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.specimens.bench import Bench
from tfmatrix.specimens.drafts import Drafts
from tfmatrix.specimens.growth import CONFLICTS, Growth, Tried
from tfmatrix.specimens.members import is_within, members_of, owner
from tfmatrix.specimens.parents import Ancestry
from tfmatrix.specimens.specimen import Specimen
from tfmatrix.specimens.suspects import removed_members, schema_suspects, shrunk_suspects
from tfmatrix.support.memo import Memo

_NOTHING_FITS = "No configuration fits its schema."


class Surveyor:
    def __init__(self, before: ProviderSchema, after: ProviderSchema, bench: Bench) -> None:
        self._before, self._after, self._bench = before.resources, after.resources, bench
        self._ancestry = Ancestry(self._before)
        self._started: Memo[tuple[Growth, Tried | None]] = Memo()

    def survey(self, kind: str) -> Survey:
        """A release may bring a schema or an answer that nothing here expects. That costs only its type."""
        try:
            return self._survey(kind)
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            return Survey(kind, failure=f"tfmatrix failed on it with {error!r}.")

    def _survey(self, kind: str) -> Survey:
        growth, smallest = self._start(kind)
        if kind not in self._after:
            gone = (Sign(Verdict.UNSUPPORTED, kind),)
            if smallest is None:
                return Survey(kind, failure=_NOTHING_FITS)
            return Survey(kind, suspects=(smallest.specimen.suspect(gone),))
        members, after = growth.members, members_of(self._after[kind])
        breaks = list(schema_suspects(growth, after))
        # A configuration that sets one of these never gets as far as a plan.
        removed = removed_members(members, after)
        settable = [p for p, m in members.items() if m.settable and not any(is_within(p, r) for r in removed)]
        blocks = [path for path in settable if not members[path].type]
        suspects: list[Suspect] = []
        if smallest and not smallest.trial.refusals:
            # A default shows only where its attribute is left out, and most else only where it is set.
            growth.cover([path for path in blocks if path not in smallest.specimen.members])
            growth.cover([path for path in settable if path != "project"])
            growth.try_modes()
            growth.try_spellings(smallest.specimen)
            suspects += shrunk_suspects(growth)
            growth.try_contrasts(smallest.specimen)
        suspects += [*shrunk_suspects(growth, suspects), *breaks]
        failure = ""
        if not any(not tried.problem for tried in growth.applied):
            failure = smallest.problem if smallest else _NOTHING_FITS
        return Survey(
            kind,
            specimens=len(growth.applied),
            failure=failure,
            blocks=len(blocks) + 1,
            missed={path: _why_missed(growth, path) for path in blocks if path not in growth.held},
            unanswered=smallest.trial.unanswered if smallest and failure else (),
            suspects=tuple(suspects),
        )

    def _start(self, kind: str) -> tuple[Growth, Tried | None]:
        def start() -> tuple[Growth, Tried | None]:
            members = members_of(self._before[kind])
            drafts = Drafts(kind, members, self._ancestry.links(kind), self._parent)
            growth = Growth(members, drafts, self._bench)
            return growth, growth.smallest()

        return self._started.get(kind, start)

    def _parent(self, kind: str) -> Specimen | None:
        smallest = self._start(kind)[1]
        return smallest.specimen if smallest and not smallest.trial.refusals else None


def _why_missed(growth: Growth, block: str) -> str:
    reasons = growth.why_not | growth.drafts.rules.banned
    path = block
    while path and path not in reasons:
        path = owner(path)
    inner = (why for other, why in reasons.items() if is_within(other, block))
    return reasons[path] if path else next(inner, CONFLICTS)
