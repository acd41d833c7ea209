"""Doing each piece of work once, whichever thread asks first."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from tfmatrix.model.errors import TfmatrixError
from tfmatrix.support.locks import KeyedLocks

T = TypeVar("T")


class Memo(Generic[T]):
    """Remembers results, and tfmatrix's own errors too. Different keys do not wait for each other."""

    def __init__(self) -> None:
        self._outcomes: dict[Hashable, T | TfmatrixError] = {}
        self._locks = KeyedLocks()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._outcomes

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._outcomes:
            with self._locks[key]:
                if key not in self._outcomes:
                    try:
                        self._outcomes[key] = compute()
                    except TfmatrixError as error:
                        self._outcomes[key] = error
        outcome = self._outcomes[key]
        if isinstance(outcome, TfmatrixError):
            raise outcome.with_traceback(None)
        return outcome
