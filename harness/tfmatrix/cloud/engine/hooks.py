"""Functions that are chosen by a pattern."""

import re
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

Function = TypeVar("Function")


class Hooks(Generic[Function]):
    """Functions that are registered, as decorators, under a regular expression for the end of a text."""

    def __init__(self, separator: str) -> None:
        self._start = f"(?:^|{re.escape(separator)})"
        self._entries: list[tuple[re.Pattern[str], Function]] = []

    def __call__(self, pattern: str) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            self._entries.append(
                (re.compile(f"{self._start}(?:{pattern.replace('{}', '[^/]+')})$"), function)
            )
            return function

        return register

    def extend(self, other: "Hooks[Function]") -> None:
        self._entries += other._entries

    def __iter__(self) -> Iterator[Function]:
        return (function for _, function in self._entries)

    def matching(self, text: str) -> list[Function]:
        return [function for pattern, function in self._entries if pattern.search(text)]
