"""Edits that leave every other token on its line."""

import json
import re
from collections import defaultdict

from tfmatrix.hcl.json_syntax import STRING
from tfmatrix.hcl.literals import quote
from tfmatrix.hcl.syntax import Document, Enclosure, Expression, Member

_JSON_COMMA = re.compile(rb"\s*,")
_NATIVE_COMMA = re.compile(rb"(?:[ \t]|/\*(?:(?!\*/).)*\*/)*,", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(rb"(" + STRING + rb")|,(?=\s*[}\]])")
_CLOSING_BRACE = re.compile(rb"[ \t]*}")


class Editor:
    """Collects edits to one document. An edit inside a replaced stretch is dropped."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._edits: dict[tuple[int, int], str] = {}
        self._removed: defaultdict[Enclosure, set[Member]] = defaultdict(set)

    def remove(self, member: Member) -> None:
        self._cut(member.start, member.end)
        for enclosure in member.enclosures:  # Terraform refuses `"provisioner": {}`
            self._removed[enclosure].add(member)
            if len(self._removed[enclosure]) == enclosure.blocks:
                self._cut(enclosure.start, enclosure.end)

    def remove_entry(self, key: Expression, value: Expression) -> None:
        self._cut(key.start, value.end)

    def set_string(self, expression: Expression, text: str) -> None:
        self.replace(expression, json.dumps(text) if self.document.is_json else quote(text))

    def replace(self, expression: Expression, text: str) -> None:
        lost = self._newlines(expression.start, expression.end) - text.count("\n")
        if lost and not self.document.is_json and _CLOSING_BRACE.match(self.document.source, expression.end):
            text = "(" + text + "\n" * lost + ")"  # a one-line block may break only inside brackets
        self._edits[expression.start, expression.end] = text

    def insert(self, offset: int, text: str) -> None:
        """Unlike the other edits, it moves what follows down if the text has several lines."""
        self._edits[offset, offset] = self._edits.get((offset, offset), "") + text

    def substitute(self, expression: Expression, pattern: re.Pattern[bytes], text: str) -> None:
        for match in pattern.finditer(self.document.source, expression.start, expression.end):
            self._edits[match.span()] = text

    def replace_with_local(self, block: Member, name: str, value: Expression) -> None:
        """Turn a top-level block into a local value that holds one of its expressions."""
        text = self._apply(value.start, value.end).decode()
        if self.document.is_json:
            self.remove(block)
            root = self.document.body.start
            entry = f'"locals": {{"{name}": {" ".join(text.splitlines())}}}'
            entry = entry if self.document.source[root : root + 1] == b"{" else f"{{{entry}}}"
            self.insert(root + 1, f"{entry},")
        else:
            before = "\n" * self._newlines(block.start, value.start)
            after = "\n" * self._newlines(value.end, block.end)
            self._edits[block.start, block.end] = f"locals {{ {name} = ({before}{text}{after}) }}"

    def result(self) -> bytes:
        if not self._edits:
            return self.document.source
        edited = self._apply(0, len(self.document.source))
        if self.document.is_json:
            return _STRING_OR_LAST_COMMA.sub(lambda match: match[1] or b"", edited)
        return edited

    def _cut(self, start: int, end: int) -> None:
        comma = (_JSON_COMMA if self.document.is_json else _NATIVE_COMMA).match(self.document.source, end)
        self._edits[start, comma.end() if comma else end] = ""

    def _newlines(self, start: int, end: int) -> int:
        return self.document.line(end) - self.document.line(start)

    def _apply(self, position: int, limit: int) -> bytes:
        source = self.document.source
        pieces = []
        for start, end in sorted(self._edits, key=lambda span: (span[0], span[0] != span[1], -span[1])):
            if position <= start and end <= limit:
                text = self._edits[start, end]
                padding = b"\n" * (self._newlines(start, end) - text.count("\n"))
                pieces += [source[position:start], text.encode(), padding]
                position = end
        return b"".join([*pieces, source[position:limit]])
