"""What became of one name over a row of releases."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from tfmatrix.model.versions import Version, implied_between


class NameState(StrEnum):
    PRESENT = "+"
    DEPRECATED = "~"
    ABSENT = "-"


@dataclass(frozen=True, slots=True)
class Transition:
    state: NameState
    release: str  # the first known to have this state
    previous: str | None  # the known release before it

    @property
    def is_exact(self) -> bool:
        """Whether no release is missing just before it."""
        return self.previous is not None and not implied_between(
            Version.parse(self.previous), Version.parse(self.release)
        )


@dataclass(frozen=True, slots=True)
class Timeline:
    changes: tuple[Transition, ...]  # ascending; none if no known release has the name

    @staticmethod
    def of(states: Iterable[tuple[str, NameState]]) -> "Timeline":
        """From ascending releases."""
        changes, previous, last = [], None, NameState.ABSENT
        for release, state in states:
            if state is not last:
                changes.append(Transition(state, release, previous))
            previous, last = release, state
        return Timeline(tuple(changes))

    def at(self, release: str) -> NameState:
        """A release that is not known counts as the known one before it."""
        version = Version.parse(release)
        earlier = [change.state for change in self.changes if Version.parse(change.release) <= version]
        return earlier[-1] if earlier else NameState.ABSENT

    @property
    def added(self) -> Transition | None:
        return self.changes[0] if self.changes else None

    @property
    def deprecated(self) -> Transition | None:
        """Not a deprecation that was taken back."""
        held = [change for change in self.changes if change.state is not NameState.ABSENT]
        return held[-1] if held and held[-1].state is NameState.DEPRECATED else None

    @property
    def removed(self) -> Transition | None:
        """Not a removal that was taken back."""
        return self.changes[-1] if self.changes and self.changes[-1].state is NameState.ABSENT else None

    @property
    def spans(self) -> list[tuple[Transition, Transition | None]]:
        """Each time that the name came, with the time that it went."""
        spans: list[tuple[Transition, Transition | None]] = []
        for change in self.changes:
            if change.state is NameState.ABSENT:
                spans[-1] = spans[-1][0], change
            elif not spans or spans[-1][1]:
                spans.append((change, None))
        return spans
