"""What a report says, before any format. A back end in `formats/` lays it out, and keeps all text inert."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from tfmatrix.support.text import Code, Phrase, join_phrases


class Strong(str):
    """A part of a phrase, like `Code`."""


class Aside(str):
    """A part of a phrase that a reader can skip."""


class LineBreak(str):
    pass


BREAK = LineBreak(" ")


@dataclass(frozen=True, slots=True)
class Item:
    """Neighbouring items make a list."""

    title: Phrase
    lines: Sequence[Phrase] = ()
    snippet: str = ""  # to paste
    fixture: str | None = None  # what it is about
    cell: str | None = None  # the id of one that shows it
    language: str = "hcl"  # of the snippet


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str
    language: str = "text"


@dataclass(frozen=True, slots=True)
class Table:
    caption: Phrase
    header: Sequence[Phrase]
    rows: Sequence[Sequence[Phrase]]


@dataclass(frozen=True, slots=True)
class Alerts:
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class SmallPrint:
    text: Phrase


class Heading(Enum):
    TITLE = 1
    CHAPTER = 2
    TOPIC = 3
    LABEL = auto()
    FOLDED = auto()  # a reader can do without what it holds
    UNFOLDED = auto()  # and may fold it away


@dataclass(frozen=True, slots=True)
class Section:
    title: str | Phrase
    blocks: Sequence["Block"]
    heading: Heading = Heading.TOPIC
    is_pressing: bool = False  # even a brief summary keeps it whole

    @property
    def phrase(self) -> Phrase:
        return quoted(self.title) if isinstance(self.title, str) else self.title

    @property
    def items(self) -> list[Item]:
        return [block for block in self.blocks if isinstance(block, Item)]

    def capped(self, limit: int, where: str = "the report") -> "Section":
        """Of a section that is a list."""
        return replace(self, blocks=capped(self.items, limit, where))


Block = Phrase | Item | Snippet | Table | Alerts | SmallPrint | Section  # a phrase is a paragraph


def items(lines: Iterable[str]) -> list[Item]:
    return [Item((line,)) for line in lines]


def capped(listed: Sequence[Item], limit: int, where: str = "the report") -> list[Item]:
    return [*listed[:limit], *(Item(line) for line in _rest(len(listed) - limit, where))]


def capped_lines(lines: Sequence[Phrase], limit: int, where: str = "the report") -> list[Phrase]:
    return [*lines[:limit], *_rest(len(lines) - limit, where)]


def _rest(number: int, where: str) -> list[Phrase]:
    return [(f"and {number:,} more in {where}",)] if number > 0 else []


def names(words: Iterable[str], limit: int = 4) -> Phrase:
    """`a`, `b` and 7 more."""
    return enumerated(((Code(word),) for word in words), limit)


def enumerated(phrases: Iterable[Phrase], limit: int) -> Phrase:
    shown = list(dict.fromkeys(phrases))
    if len(shown) > limit:
        shown[limit - 1 :] = [(f"{len(shown) - limit + 1:,} more",)]
    return join_phrases(filter(None, [join_phrases(shown[:-1], ", "), *shown[-1:]]), " and ")


def quoted(text: str) -> Phrase:
    """Words in which backticks mark the identifiers."""
    parts = text.split("`")
    return (
        tuple(Code(part) if at % 2 else part for at, part in enumerate(parts)) if len(parts) % 2 else (text,)
    )
