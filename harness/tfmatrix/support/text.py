"""Wording that every format shares, and the first step in keeping users' text inert."""

import re
import shlex
from collections.abc import Iterable, Sequence
from os.path import commonprefix

# Control characters, line separators, direction overrides, and what XML cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Code(str):
    """A part of a phrase that is an identifier or a command."""


Phrase = tuple[str, ...]


def one_line(text: str) -> str:
    """Line breaks become spaces, and other unprintable characters are spelled out."""
    flat = re.sub(r"[\r\n\t]+", " ", text)
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), flat)


def printable(text: str) -> str:
    """Like `one_line`, but line breaks stay."""
    return "\n".join(one_line(line.expandtabs(4)) for line in re.split(r"\r\n|\r|\n", text))


def log_line(text: str) -> str:
    """One line that a CI runner will not take for a command: `::x::` at the start, `##[x]` anywhere."""
    line = re.sub(r"##(?=(?:vso)?\[)", r"##\\", one_line(text))
    return re.sub(r"^(\s*)::", r"\1\\::", line)


def plain(phrase: Phrase) -> str:
    return one_line("".join(f"`{part}`" if isinstance(part, Code) else part for part in phrase))


def join_phrases(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return tuple(part for phrase in phrases for part in (separator, *phrase))[1:]


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def where_they_differ(one: str, other: str, limit: int) -> list[str]:
    """Two long texts that start alike would look the same once they are cut."""
    alike = len(commonprefix([one, other]))  # noqa: RUF071 (these are no paths)
    is_late = alike > limit // 2 and max(len(one), len(other)) > limit
    return [shorten(f"…{text[alike - limit // 4 :]}" if is_late else text, limit) for text in (one, other)]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], limit: int = 6) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = [*items] if len(items) <= limit else [*items[: limit - 1], f"{len(items) - limit + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def repro_command(cell_id: str) -> str:
    if one_line(cell_id) == cell_id:
        quoted = shlex.quote(cell_id)
    else:
        escaped = (chr(b) if 32 <= b < 127 and b not in b"'\\" else f"\\x{b:02x}" for b in cell_id.encode())
        quoted = f"$'{''.join(escaped)}'"
    return f"tfmatrix repro {'-- ' if cell_id.startswith('-') else ''}{quoted}"
