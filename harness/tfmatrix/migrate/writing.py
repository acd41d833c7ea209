"""Edits to a user's own file. New lines are laid out as `terraform fmt` would, and no other byte moves."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import Any

from tfmatrix.hcl.editor import Editor
from tfmatrix.hcl.json_syntax import STRING
from tfmatrix.hcl.syntax import Document, Expression, Member
from tfmatrix.migrate.expressions import as_json

_UP_TO_BRACE = re.compile(rb"(?:" + STRING + rb'|/\*.*?\*/|[^{"])*+\{', re.DOTALL)
_STRING_OR_COMMENT = re.compile(STRING.decode() + r"|(#[^\n]*|//[^\n]*|/\*.*?\*/)", re.DOTALL)
_REST_OF_LINE = re.compile(rb"(?:[ \t]|/\*.*?\*/)*(?:(?:#|//)[^\r\n]*)?", re.DOTALL)
_BLANK_LINE = re.compile(rb"[ \t]*\r?\n")


@dataclass(frozen=True, slots=True)
class Piece:
    """An argument, or a block if it has no value."""

    name: str
    value: str | None = None
    inside: tuple["Piece", ...] = ()
    labels: tuple[str, ...] = ()


def dynamic(name: str, for_each: str, inside: Sequence[Piece]) -> Piece:
    return Piece(
        "dynamic", None, (Piece("for_each", for_each), Piece("content", None, tuple(inside))), (name,)
    )


def lines_of(pieces: Sequence[Piece], step: str = "  ", width: int = 0) -> Iterator[str]:
    for at, (is_block, alike) in enumerate(groupby(pieces, lambda piece: piece.value is None)):
        group = list(alike)
        yield from [""] * (at > 0 and group[0].name != "content")
        column = max(width, *(len(piece.name) for piece in group))
        for piece in group:
            head = " ".join([piece.name, *map(json.dumps, piece.labels)])
            if not is_block:
                first, *rest = [text] if "<<" in (text := piece.value or "") else text.split("\n")
                yield f"{piece.name:{column}} = {first}"
                yield from textwrap.dedent("\n".join(rest)).splitlines()
            elif piece.inside:
                yield from (
                    f"{head} {{",
                    *(line and step + line for line in lines_of(piece.inside, step)),
                    "}",
                )
            else:
                yield f"{head} {{}}"


def _json_of(pieces: Sequence[Piece]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for piece in pieces:
        value = _json_of(piece.inside) if piece.value is None else as_json(piece.value)
        for label in reversed(piece.labels):
            value = {label: value}
        if piece.name in found:
            earlier = found[piece.name]
            value = [*(earlier if isinstance(earlier, list) else [earlier]), value]
        found[piece.name] = value
    return found


class Rewriter(Editor):
    """Unlike an `Editor`, it lets lines move. Text that it is given has LF, and gets the file's line ends."""

    def __init__(self, document: Document, content: bytes) -> None:
        super().__init__(replace(document, source=content))
        self._source, self._end_of_line = content, "\r\n" if b"\r\n" in content else "\n"
        self._reads: dict[str, str] = {}  # so that an expression which is moved has its references edited
        self._opened: set[int] = set()
        self._swapped: set[Member] = set()  # arguments that are none any more
        self._added: dict[Member, list[Piece]] = {}

    def result(self) -> bytes:
        while self._added:
            self._write_added(*self._added.popitem())
        self._edits = {span: re.sub(r"\r?\n", self._end_of_line, text) for span, text in self._edits.items()}
        return super().result()

    def _newlines(self, start: int, end: int) -> int:
        return 0

    def replace_read(self, place: Expression, old: str, new: str) -> None:
        """In JSON, `place` is the string that holds it."""
        self._reads[old] = new
        if self.document.is_json:
            new = self._renamed(json.loads(self._source[place.start : place.end]))
            new = json.dumps(new, ensure_ascii=False)
        self._edits[place.start, place.end] = new

    def _renamed(self, text: str) -> str:
        reads = "|".join(map(re.escape, sorted(self._reads, key=len, reverse=True)))
        return (
            re.sub(rf"(?<![\w.-])(?:{reads})(?![\w-])", lambda m: self._reads[m[0]], text) if reads else text
        )

    def _with_reads(self, piece: Piece) -> Piece:
        value = piece.value and self._renamed(piece.value)
        return replace(piece, value=value, inside=tuple(map(self._with_reads, piece.inside)))

    def rename(self, member: Member, body: Member, name: str) -> None:
        """Its value stays as it is written."""
        if self.document.is_json:
            self._edits[member.start, member.start + len(member.name) + 2] = json.dumps(name)
        elif member.value:
            width = self._width(member, body)
            self._edits[member.start, self._source.index(b"=", member.start)] = f"{name:{width}} "
        else:
            self._edits[member.start, member.start + len(member.name)] = name

    def set_value(self, value: Expression, text: str) -> None:
        text = self._renamed(text)
        new = json.dumps(as_json(text), ensure_ascii=False) if self.document.is_json else text
        self._edits[value.start, value.end] = new

    def swap(self, member: Member, body: Member, pieces: Sequence[Piece]) -> None:
        """Comments in and beside the member are kept."""
        pieces = [*map(self._with_reads, pieces)]
        self._swapped.update([member] * (not pieces or pieces[-1].value is None))
        if self.document.is_json:
            if not pieces:
                return self._remove_from_json(member)
            self._edits[member.start, member.end] = self._json_text(pieces, body)
            return None
        lines = [*lines_of(pieces, self._step(body), self._width(member, body) if member.value else 0)]
        written = self._source[member.start : member.end].decode(errors="replace").replace("\r", "")
        comments = [c for c in _STRING_OR_COMMENT.findall(written) if c and c not in "\n".join(lines)]
        if not (lines := [*comments * ("<<" not in written), *lines]):
            return self._remove_line(member)
        if len(lines) > 1 or pieces[0].value is None:
            self._open(body)
        self._edits[member.start, member.end] = self._indented(lines, body).lstrip()
        return None

    def add(self, body: Member, pieces: Sequence[Piece]) -> None:
        self._added.setdefault(body, []).extend(pieces)

    def _write_added(self, body: Member, pieces: Sequence[Piece]) -> None:
        """After the block's first arguments, and apart from them unless it fits their column."""
        pieces, brace = [*map(self._with_reads, pieces)], self._brace(body)
        if self.document.is_json:
            gap = re.compile(rb"\s*").match(self._source, brace)
            self.insert(brace, f"{gap[0].decode() if gap else ''}{self._json_text(pieces, body)},")
            return
        leading = [m for m in takewhile(lambda member: member.value, body.members) if m not in self._swapped]
        last = leading[-1] if leading else None
        width = self._column(last) if last and b"\n" not in self._source[last.start : last.end] else 0
        fits = all(piece.value is not None and len(piece.name) <= width for piece in pieces)
        text = self._indented([*lines_of(pieces, self._step(body), width * fits)], body)
        text = "\n" * bool(last and not fits) + text
        if self._open(body):
            self.insert(body.members[-1].end if body.members else brace, f"\n{text}")
            return
        at = self._source.index(b"\n", self._end_of(last.end if last else brace)) + 1
        is_followed = any(member.start >= at and member not in self._swapped for member in body.members)
        is_crowded = is_followed and not fits and not _BLANK_LINE.match(self._source, at)
        self.insert(at, text + "\n" * (1 + is_crowded))

    def add_after(self, block: Member, piece: Piece) -> None:
        """A top-level block, after the given one."""
        if self.document.is_json:
            self.add(self.document.body, [piece])
        else:
            self.insert(self._end_of(block.end), "\n\n" + "\n".join(lines_of([piece])))

    def _remove_from_json(self, member: Member) -> None:
        self.remove(member)
        [(start, end)] = [span for span in self._edits if span[0] == member.start and span[1] >= member.end]
        self._edits[len(self._source[:start].rstrip()), end] = ""

    def _remove_line(self, member: Member) -> None:
        start, end = self._source.rfind(b"\n", 0, member.start) + 1, member.end
        if not self._source[start : member.start].strip() and (rest := _BLANK_LINE.match(self._source, end)):
            end, above = rest.end(), self._source[:start]
            if (blank := re.search(rb"(?<=\n)[ \t]*\r?\n\Z", above[-200:])) and (
                _BLANK_LINE.match(self._source, end) or self._source[end:].lstrip().startswith(b"}")
            ):
                start -= len(blank[0])
            self._edits[start, end] = ""
        else:
            self._edits[member.start, len(self._source) - len(self._source[end:].lstrip(b" \t"))] = ""

    def _open(self, body: Member) -> bool:
        """Spreads a block of one line over several, if it is one."""
        brace, end = self._brace(body), body.end - 1
        first = body.members[0] if body.members else None
        if b"\n" in self._source[brace : first.start if first else end]:
            return False
        if body.start not in self._opened:
            self._opened.add(body.start)
            inside = self._source[brace:end]
            if first:
                self._edits[brace, end - len(inside.lstrip())] = "\n" + self._indent(body)
            self._edits[brace + len(inside.rstrip()), end + 1] = f"\n{self._margin(body.start)}}}"
        return True

    def _brace(self, body: Member) -> int:
        found = _UP_TO_BRACE.match(self._source, body.start)
        return found.end() if found else body.start

    def _end_of(self, offset: int) -> int:
        found = _REST_OF_LINE.match(self._source, offset)
        return found.end() if found else offset

    def _margin(self, offset: int) -> str:
        line = self._source[self._source.rfind(b"\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(b" \t"))].decode()

    def _indent(self, body: Member) -> str:
        own = self._margin(body.start)
        inner = self._margin(body.members[0].start) if body.members else own
        return inner if len(inner) > len(own) else own + ("\t" if "\t" in own else "  ")

    def _step(self, body: Member) -> str:
        return self._indent(body)[len(self._margin(body.start)) :]

    def _indented(self, lines: Sequence[str], body: Member) -> str:
        return "\n".join(line and self._indent(body) + line for line in lines)

    def _column(self, member: Member) -> int:
        return self._source.index(b"=", member.start) - member.start - 1

    def _width(self, member: Member, body: Member) -> int:
        """The column of its `=`, if a neighbour shares that."""
        line = self.document.line(member.start)
        beside = (m for m in body.members if m.value and abs(self.document.line(m.start) - line) == 1)
        return self._column(member) * any(self._column(other) == self._column(member) for other in beside)

    def _json_text(self, pieces: Sequence[Piece], body: Member) -> str:
        if b"\n" not in self._source[body.start : body.end]:
            return json.dumps(_json_of(pieces), ensure_ascii=False)[1:-1]
        step = self._step(body)
        lines = json.dumps(_json_of(pieces), ensure_ascii=False, indent=step).split("\n")[1:-1]
        return self._indented([line.removeprefix(step) for line in lines], body).lstrip()
