"""A document as GitHub-flavoured Markdown, in which any text stays text."""

import html
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tfmatrix.report.document import (
    BREAK,
    Alerts,
    Aside,
    Block,
    Heading,
    Item,
    Section,
    SmallPrint,
    Snippet,
    Strong,
    Table,
)
from tfmatrix.support.text import Code, Phrase, one_line, printable, repro_command, shorten

# An underscore inside a word means nothing to Markdown, and Terraform names are full of them.
_ACTIVE = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=:|\w+:)|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
# In a comment, these would notify someone, or become a link.
_REFERENCE = re.compile(r"[@#!%~&$](?=[\w\"])|:(?=//)|\bwww(?=\.)|\bGH(?=-\d)", re.IGNORECASE)
_TAGS: dict[type, str] = {Code: "code", Strong: "b", Aside: "i"}


@dataclass(frozen=True, slots=True)
class Markdown:
    longest_part: int
    is_comment: bool = False

    def render(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(self.paragraphs(blocks))

    def paragraphs(self, blocks: Iterable[Block], *, with_commands: bool = False) -> Iterator[str]:
        """One for each block or list. `with_commands` gives each item its cell's `repro` command."""
        for is_list, alike in groupby(blocks, lambda block: isinstance(block, Item)):
            texts = (self._block(block, with_commands) for block in alike)
            yield from ["\n".join(texts)] if is_list else filter(None, texts)

    def _block(self, block: Block, with_commands: bool) -> str:
        match block:
            case Section():
                return self._section(block)
            case Item(title, lines, snippet, fixture, cell, language):
                title = (Strong(fixture), ": ", *title) if fixture else title
                title += (BREAK, Code(repro_command(cell))) if cell and with_commands else ()
                parts = [f"- {self._phrase(title)}", *(f"  - {self._phrase(line)}" for line in lines)]
                parts += ["", textwrap.indent(_fenced(snippet, language), "  "), ""] if snippet else []
                return "\n".join(parts)
            case Snippet(content, language):
                return _fenced(content, language)
            case Table(caption, header, rows):
                cells = ([self._phrase(cell) for cell in row] for row in rows)
                grid = table([self._phrase(cell) for cell in header], cells)
                return f"{self._phrase(caption)}\n\n{grid}" if caption else grid
            case Alerts(lines):
                alerts = "\n>\n".join(f"> {self._phrase((line,))}" for line in lines)
                return alerts and f"> [!WARNING]\n{alerts}"
            case SmallPrint(words):
                return f"<sub>{self._phrase(words)}</sub>"
        return self._phrase(block)

    def _section(self, section: Section) -> str:
        body = "\n\n".join(self.paragraphs(section.blocks, with_commands=section.is_pressing))
        if section.heading in (Heading.FOLDED, Heading.UNFOLDED):
            summary = "".join(map(_html, section.phrase))  # Markdown is not read in there
            state = " open" if section.heading is Heading.UNFOLDED else ""
            return f"<details{state}><summary>{summary}</summary>\n\n{body}\n\n</details>"
        title = self._phrase(section.phrase)
        heading = (
            f"**{title}:**" if section.heading is Heading.LABEL else f"{'#' * section.heading.value} {title}"
        )
        return f"{heading}\n\n{body}" if body else heading

    def _phrase(self, phrase: Phrase) -> str:
        """Neighbours are joined first, or two harmless halves could make a link."""
        runs = groupby(
            filter(None, phrase), lambda part: type(part) if type(part) in _TAGS or part is BREAK else str
        )
        parts = [(kind, "".join(shorten(part, self.longest_part) for part in run)) for kind, run in runs]
        written = []
        for at, (kind, words) in enumerate(parts):
            if kind is Code:
                written.append(_code(words))
                continue
            inert = text(_REFERENCE.sub("\\g<0>\N{WORD JOINER}", words) if self.is_comment else words)
            if kind is Strong:
                # Asterisks count as emphasis only with a letter on the inside or a space on the outside.
                inert = inert.strip()
                opens = inert[:1].isalnum() or (inert and (at == 0 or parts[at - 1][1].endswith(" ")))
                closes = inert[-1:].isalnum() or at + 1 == len(parts) or parts[at + 1][1].startswith(" ")
                inert = f"**{inert}**" if opens and closes else f"<b>{inert}</b>"
            written.append("<br>" if kind is type(BREAK) else f"<i>{inert}</i>" if kind is Aside else inert)
        return "".join(written).lstrip(" ")


PAGE = Markdown(longest_part=4000)
COMMENT = Markdown(longest_part=600, is_comment=True)


def text(value: str) -> str:
    escaped = _ACTIVE.sub(r"\\\g<0>", one_line(value))
    inert = html.escape(_LIST_NUMBER.sub(r"\1\\\2", escaped), quote=False).replace("\N{EM SPACE}", "&emsp;")
    return re.sub(r"^ (?= {3})", "&#32;", inert)  # four spaces would start a code block


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Unpadded, so that one changed cell is one changed line. The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _code(value: str) -> str:
    line = one_line(value)
    # A code span has no escapes, and a table would split it at a pipe.
    return f"`{line}`" if line.strip() and not re.search(r"[`|<]", line) else f"<code>{text(line)}</code>"


def _html(part: str) -> str:
    escaped = html.escape(one_line(part), quote=False)
    return f"<{tag}>{escaped}</{tag}>" if (tag := _TAGS.get(type(part))) else escaped


def _fenced(content: str, language: str) -> str:
    lines = printable(content)
    if re.search(r"```|</?[A-Za-z!]|^\s*::", lines, re.MULTILINE):
        return f"<pre>{html.escape(lines, quote=False).replace('::', ':&#58;')}</pre>"
    return f"```{language}\n{lines}\n```"
