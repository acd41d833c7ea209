"""The native syntax, parsed with tree-sitter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

from tfmatrix.hcl.syntax import (
    Call,
    Expression,
    Literal,
    Loop,
    Mapping,
    Member,
    ParseError,
    Reference,
    Selection,
    Sequence,
    Splats,
    Step,
    Template,
    string,
)

_LANGUAGE = Language(tree_sitter_hcl.language())
_STEPS = {"get_attr", "index", "splat"}
_WRAPPERS = {"literal_value", "collection_value", "template_expr", "operation", "for_expr"}
_ESCAPE = re.compile(r'\\(?:[nrt"\\]|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})')
_INLINE_COMMENT = re.compile(rb"/\*.*?\*/", re.DOTALL)
_CONSTANTS = {"true": True, "false": False, "null": None}

_SPACED_SPLAT = re.compile(rb"\[[ \t]*\*[ \t]*\]|\.[ \t]+\*")
_EXPONENT_WITHOUT_POINT = re.compile(rb"(?<![\w.])\d+[eE][+-]?\d+")
_SPACED_NAMESPACE = re.compile(rb"(?<=\w)[ \t]*::[ \t]*")
# After a line that ends in a name, the grammar takes `(key) = value` for that function's arguments.
_KEY_IN_PARENTHESES = re.compile(
    rb"(\w[ \t]*+(?:(?:#|//)[^\n]*+)?\s*\n[ \t]*)[ \t](?=\([^\n]*\)[ \t]*=[^=>])"
)

_LINES = re.compile(r"[^\n]*\n|[^\n]+")


def _tree(source: bytes) -> Node:
    root = Parser(_LANGUAGE).parse(source).root_node
    return Parser(_LANGUAGE).parse(respelled(source)).root_node if root.has_error else root


def with_readable_comments(source: bytes) -> bytes:
    """Terraform allows any bytes in a comment. Those that are not UTF-8 become question marks."""
    readable = source.decode(errors="surrogateescape").encode(errors="replace")
    if readable == source:
        return source
    kept, pending = bytearray(source), [_tree(readable)]
    while pending:
        node = pending.pop()
        pending += node.children
        if node.type == "comment":
            kept[node.start_byte : node.end_byte] = readable[node.start_byte : node.end_byte]
    return bytes(kept)


def parse_body(source: bytes) -> Member:
    root = _tree(source)
    if root.has_error:
        while faulty := next((child for child in root.children if child.has_error), None):
            root = faulty
        raise ParseError(root.start_byte)
    if stray := _children(root, "object"):  # the grammar also accepts a file that is one object
        raise ParseError(stray[0].start_byte)
    return Member("", 0, len(source), members=_NativeReader(source).members(root))


def parse_expression(text: str) -> Expression | None:
    try:
        return parse_body(f"x = {text}\n".encode(errors="replace")).argument("x")
    except ParseError:
        return None


def parse_template(text: str) -> Expression | None:
    """A string of the JSON syntax, or the file of a `templatefile`."""
    whole = parse_expression(f"<<END_OF_TEMPLATE\n{text}\nEND_OF_TEMPLATE")
    if whole is None:
        return None
    *parts, last = whole.parts or [whole]
    tail = (string(last) or "").removesuffix("\n")  # which the heredoc added
    return Template(0, 0, (*parts, *[Literal(0, 0, (), tail)] * bool(tail or not parts)))


def _children(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def _after_splat(node: Node) -> list[Node]:
    return _children(node.children[0], *_STEPS) if node.type == "splat" else []


def _unescape(match: re.Match[str]) -> str:
    return match[0].encode().decode("unicode_escape")


class _NativeReader:
    def __init__(self, source: bytes) -> None:
        self.source = source

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def members(self, parent: Node) -> tuple[Member, ...]:
        bodies = _children(parent, "body")
        nodes = [node for body in bodies for node in _children(body, "attribute", "block")]
        members = tuple(map(self.member, nodes))
        self.check_layout(members, _children(parent, "block_start", "block_end"))
        return members

    def check_layout(self, members: tuple[Member, ...], braces: list[Node]) -> None:
        """The grammar ignores line breaks. Terraform does not, and an edit must not hide its error."""
        edges = [edge for member in members for edge in (member.start, member.end)]
        edges = [braces[0].end_byte, *edges, braces[1].start_byte] if braces and members else edges[1:-1]
        gaps = zip(edges[::2], edges[1::2], strict=True)
        unbroken = [start for start, end in gaps if b"\n" not in self.source[start:end]]
        is_one_line_block = braces and len(members) == 1 and members[0].value and len(unbroken) == 2
        if unbroken and not is_one_line_block:
            raise ParseError(unbroken[0])

    def member(self, node: Node) -> Member:
        name, *labels = _children(node, "identifier", "string_lit")
        if node.type == "attribute":
            [value] = self.inner(node)
            if b"\n" in _INLINE_COMMENT.sub(b"", self.source[name.end_byte : value.start]):
                raise ParseError(node.start_byte)
            return Member(self.text(name), node.start_byte, value.end, value)
        names = tuple(_ESCAPE.sub(_unescape, self.text(label).strip('"')) for label in labels)
        return Member(self.text(name), node.start_byte, node.end_byte, None, names, self.members(node))

    def inner(self, node: Node) -> tuple[Expression, ...]:
        """The outermost expressions below a node."""
        found: list[Expression] = []
        for child in node.named_children:
            found += [self.chain(child.children)] if child.type == "expression" else self.inner(child)
        return tuple(found)

    def chain(self, nodes: list[Node]) -> Expression:
        """A term and the steps after it, which the grammar gives as siblings."""
        nodes = [node for node in nodes if node.type != "comment"]
        start, end = nodes[0].start_byte, nodes[-1].end_byte
        head, *rest = [node for node in nodes if node.is_named]
        if head.type == "variable_expr":
            steps, splats, indexes = self.steps(rest, [self.text(head)])
            return Reference(start, end, indexes, steps, splats)
        term = self.term(head)
        if rest:
            steps, splats, indexes = self.steps(rest, [])
            return Selection(start, end, (term, *indexes), steps, splats)
        return term if (term.start, term.end) == (start, end) else replace(term, start=start, end=end)

    def steps(
        self, nodes: list[Node], steps: list[Step]
    ) -> tuple[tuple[Step, ...], Splats, tuple[Expression, ...]]:
        """Adds to `steps`. Also returns the splats and the computed indexes among them."""
        flat = [step for node in nodes for step in (node, *_after_splat(node))]
        splats: list[tuple[int, int]] = []
        indexes: list[Expression] = []
        for position, node in enumerate(flat):
            if node.type == "get_attr":
                steps.append(self.text(_children(node, "identifier")[0]))
            elif node.type == "splat":
                reach = flat[position + 1 :]
                if node.children[0].type == "attr_splat":  # `.*` stops at the first bracket
                    reach = list(takewhile(lambda step: self.text(step).startswith("."), reach))
                splats.append((len(steps), len(steps) + 1 + len(reach)))
                steps.append(None)
            elif not (keys := self.inner(node)):
                steps.append(int(self.text(node)[1:]))
            elif isinstance(keys[0], Literal) and isinstance(keys[0].value, str | int):
                steps.append(keys[0].value)
            else:
                steps.append(None)
                indexes += keys
        return tuple(steps), tuple(splats), tuple(indexes)

    def term(self, node: Node) -> Expression:
        while node.type in _WRAPPERS:
            node = node.children[0]
        start, end = node.start_byte, node.end_byte
        match node.type:
            case "expression":
                return self.chain(node.children)
            case "string_lit" | "quoted_template":
                return self.template(node, start + 1, end - 1)
            case "heredoc_template":
                return self.heredoc(node)
            case "numeric_lit":
                text = self.text(node)
                if text.startswith("0x"):
                    raise ParseError(start)
                number = int(text) if text.isdigit() else float(text)
                return Literal(start, end, (), int(number) if number % 1 == 0 else number)
            case "bool_lit" | "null_lit":
                return Literal(start, end, (), _CONSTANTS[self.text(node)])
            case "tuple":
                return Sequence(start, end, self.inner(node))
            case "object":
                return self.mapping(node)
            case "function_call":
                spreads = any(_children(listed, "ellipsis") for listed in node.children)
                return Call(
                    start, end, self.inner(node), "".join(self.text(node.children[0]).split()), spreads
                )
            case "conditional":
                return self.conditional(node)
            case "unary_operation" | "binary_operation":
                nodes = node.children
                at = next(i for i, n in enumerate(nodes) if not n.is_named and n.type not in "()")
                operands = tuple(self.chain(side) for side in (nodes[:at], nodes[at + 1 :]) if side)
                return Call(start, end, operands, nodes[at].type)
            case "for_tuple_expr" | "for_object_expr":
                names = tuple(map(self.text, _children(_children(node, "for_intro")[0], "identifier")))
                has_key, groups = node.type == "for_object_expr", bool(_children(node, "ellipsis"))
                return Loop(start, end, self.inner(node), names, has_key, groups)
        return Call(start, end, self.inner(node), self.tokens(node))

    def conditional(self, node: Node) -> Expression:
        """The grammar reads `a ? b : c ? d : e` from the left, and Terraform from the right."""
        operands: list[Node] = []
        while True:
            first, *branches = _children(node, "expression")
            operands[:0] = branches
            if first.children[0].type != "conditional":
                break
            node = first.children[0]
        *pairs, result = (self.chain(operand.children) for operand in (first, *operands))
        while pairs:
            *pairs, condition, taken = pairs
            result = Call(condition.start, result.end, (condition, taken, result), "?")
        return result

    def tokens(self, node: Node) -> str:
        """Those outside the expressions that it holds."""
        if node.type in ("expression", "comment"):
            return ""
        return " ".join(filter(None, map(self.tokens, node.children))) if node.children else self.text(node)

    def mapping(self, node: Node) -> Mapping:
        parts: list[Expression] = []
        for element in _children(node, "object_elem"):
            key, value = self.inner(element)
            if isinstance(key, Reference) and self.source[key.start : key.end].decode() == key.path[0]:
                key = Literal(key.start, key.end, (), key.path[0])
            parts += [key, value]
        return Mapping(node.start_byte, node.end_byte, tuple(parts))

    def heredoc(self, node: Node) -> Expression:
        opening, closing = _children(node, "heredoc_identifier")
        start = self.source.find(b"\n", opening.end_byte) + 1
        end = self.source.rfind(b"\n", 0, closing.start_byte) + 1
        # If Terraform ended the heredoc on another line, it would run code that is taken for text here.
        marker = self.text(opening)
        lines = self.source[start:end].decode().split("\n")
        if self.source[end : closing.start_byte].strip() or any(line.strip() == marker for line in lines):
            raise ParseError(node.start_byte)
        return self.template(node, start, end, is_flush=self.text(node).startswith("<<-"))

    def template(self, node: Node, start: int, end: int, *, is_flush: bool = False) -> Expression:
        marks = list(_marks(node))
        edges = [start, *(edge for mark in marks for edge in (mark.start_byte, mark.end_byte)), end]
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        texts = [
            self.source[first:last].decode().replace("$${", "${").replace("%%{", "%{")
            for first, last in spans
        ]
        if node.type != "heredoc_template":
            texts = [_ESCAPE.sub(_unescape, text) for text in texts]
        strips = [(self.text(mark)[2] == "~", self.text(mark)[-2] == "~") for mark in marks]
        texts = _trimmed(texts, strips, by_line=node.type == "heredoc_template", is_flush=is_flush)
        if not marks:
            return Literal(node.start_byte, node.end_byte, (), texts[0])
        literals = [
            [Literal(*span, (), text)] * (span[0] < span[1]) for span, text in zip(spans, texts, strict=True)
        ]
        parts: list[Expression] = [*literals[0]]
        opened: list[
            tuple[Node, list[Expression], list[Expression]]
        ] = []  # a directive, its bodies, what is around
        for mark, after in zip(marks, literals[1:], strict=True):
            if mark.type == "template_interpolation":
                parts += self.inner(mark)
            elif mark.type in ("template_for_start", "template_if_intro"):
                opened.append((mark, [], parts))
                parts = []
            else:
                empty = Literal(mark.start_byte, mark.start_byte, (), "")  # so that a lone value becomes text
                opened[-1][1].append(Template(opened[-1][0].end_byte, mark.start_byte, (*parts, empty)))
                parts = []
                if mark.type != "template_else_intro":
                    first, bodies, parts = opened.pop()
                    parts.append(self.directive(first, mark.end_byte, *bodies, empty))
            parts += after
        return Template(node.start_byte, node.end_byte, tuple(parts))

    def directive(
        self, opening: Node, end: int, body: Expression, otherwise: Expression, *_: Expression
    ) -> Call:
        """As the conditional or the joined loop that it stands for."""
        start, parts = opening.start_byte, (*self.inner(opening), body)
        if opening.type == "template_if_intro":
            return Call(start, end, (*parts, otherwise), "?")
        names = tuple(map(self.text, _children(opening, "identifier")))
        return Call(start, end, (otherwise, Loop(start, end, parts, names)), "join")


def _marks(node: Node) -> Iterator[Node]:
    """A template's `${...}` and `%{...}`, in their order."""
    for child in node.children:
        if child.type in ("template_directive", "template_for", "template_if"):
            yield from _marks(child)
        elif child.type.startswith(
            ("template_interpolation", "template_for_", "template_if_", "template_else_")
        ):
            yield child


def respelled(source: bytes) -> bytes:
    """Forms that Terraform reads and the tree-sitter grammar does not, in forms that it does.

    Each keeps its length, and none moves the edge of a string or a comment. So positions in the tree are
    right for the original, from which all text is then read.
    """
    source = source.replace(b"\0", b"?")
    source = _SPACED_SPLAT.sub(lambda splat: b"".join(splat[0].split()).rjust(len(splat[0])), source)
    source = _EXPONENT_WITHOUT_POINT.sub(lambda number: b"0" * len(number[0]), source)
    source = _SPACED_NAMESPACE.sub(lambda colons: b"::".ljust(len(colons[0]), b"_"), source)
    return _KEY_IN_PARENTHESES.sub(rb"\1,", source)


def _trimmed(
    texts: list[str], strips: list[tuple[bool, bool]], *, by_line: bool, is_flush: bool
) -> list[str]:
    """Between each two texts stands a `${}` or `%{}`, and `strips` says which of its ends have a `~`.

    In a heredoc a `~` reaches only into the nearest line. `<<-` then removes what all lines are indented by.
    """
    pieces = [_LINES.findall(text) if by_line else [text] * bool(text) for text in texts]
    for before, after, (at_start, at_end) in zip(pieces, pieces[1:], strips, strict=False):
        if at_start and before:
            before[-1] = before[-1].rstrip()
        if at_end and after:
            after[0] = after[0].lstrip()
    if is_flush:
        _flush(pieces)
    return ["".join(lines) for lines in pieces]


def _flush(pieces: list[list[str]]) -> None:
    indented, starts_line = [], True
    for lines in pieces:
        for at, line in enumerate(lines):
            if starts_line and not (line.isspace() and line.endswith("\n")):
                indented.append((lines, at))
            starts_line = line.endswith("\n")
        if starts_line and lines is not pieces[-1]:
            return  # a line begins with `${`, so nothing is indented
        starts_line = False
    margin = min((len(lines[at]) - len(lines[at].lstrip()) for lines, at in indented), default=0)
    for lines, at in indented:
        lines[at] = lines[at][margin:]
