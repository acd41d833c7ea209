"""What a scenario can start from, and how private each start is."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple, Self

from tfmatrix.support.wording.reasons import Note


class _StartRow(NamedTuple):
    value: str
    basis: Note  # what each finding on it says that it rests on
    files: tuple[str, ...] = ()  # the keys of `upgrade_from` that give it, the state's first
    # Nothing that comes of it is cached, sent to Dask or explored, and results mask its values.
    is_private: bool = True


class Start(StrEnum):
    basis: Note
    files: tuple[str, ...]
    is_private: bool

    def __new__(cls, value: str, *row: Any) -> Self:
        start = str.__new__(cls, value)
        start._value_ = value
        start.basis, start.files, start.is_private = row
        return start

    FRESH = _StartRow("fresh", Note.SIMULATED, is_private=False)
    APPLIED = _StartRow(
        "applied", Note.SIMULATED, is_private=False
    )  # by the scenario before, to the fake API
    STATE = _StartRow("state", Note.UNREFRESHED, ("state",))
    EXPORT = _StartRow("export", Note.EXPORTED, ("state", "assets"))  # with the user's real objects

    @property
    def is_given(self) -> bool:
        """By the user. It holds real values where tfmatrix has made-up ones, and nothing is applied to it."""
        return bool(self.files)


START_FILES = tuple(dict.fromkeys(key for start in Start for key in start.files))


def start_from(files: Collection[str]) -> Start:
    """That of an upgrade which names these files."""
    return next(start for start in Start if start is not Start.FRESH and set(start.files) == set(files))
