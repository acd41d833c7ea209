"""Expressions as native text: a rule's, filled in with the user's, and made as short as a person would."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tfmatrix.config.modules import Module
from tfmatrix.hcl.evaluate import constant, evaluate
from tfmatrix.hcl.literals import literal
from tfmatrix.hcl.native import parse_expression, parse_template
from tfmatrix.hcl.syntax import (
    Call,
    Document,
    Expression,
    Literal,
    Loop,
    Mapping,
    Reference,
    Selection,
    Sequence,
    Template,
)
from tfmatrix.hcl.values import EvaluationError, UnknownError

NULL = "null"
VARIES = object()
_BEFORE_EXPRESSION, _BEFORE_TEMPLATE = len("x = "), len("x = <<END_OF_TEMPLATE\n")  # as they are parsed
_MAY_GIVE_NULL = {"?", "try", "lookup", "one", "element", "jsondecode", "yamldecode", "sensitive"}
_MAY_GIVE_NULL |= {"nonsensitive", "tobool", "tostring", "tonumber", "tolist", "toset", "tomap"}


@dataclass(frozen=True, slots=True)
class Text:
    """An expression, with the text that its positions are in."""

    source: bytes
    tree: Expression

    @staticmethod
    def parse(text: str) -> "Text":
        tree = parse_expression(text)
        unreadable = Call(_BEFORE_EXPRESSION, _BEFORE_EXPRESSION + len(text.encode()), (), "?unreadable")
        return Text(b" " * _BEFORE_EXPRESSION + text.encode(), tree or unreadable)

    @staticmethod
    def template(text: str) -> "Text":
        """A string of the JSON syntax."""
        return Text(b" " * _BEFORE_TEMPLATE + text.encode(), parse_template(text) or Literal(0, 0, (), text))

    @property
    def parts(self) -> list["Text"]:
        return [Text(self.source, part) for part in self.tree.parts]

    def is_call(self, name: str) -> bool:
        return isinstance(self.tree, Call) and self.tree.name == name

    def __str__(self) -> str:
        return self.source[self.tree.start : self.tree.end].decode(errors="replace")


def native(document: Document, expression: Expression) -> str:
    text = str(Text(document.source, expression))
    return _from_json(json.loads(text)) if document.is_json else text.replace("\r\n", "\n")


def _from_json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_from_json, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_from_json(k)} = {_from_json(v)}' for k, v in value.items())} }}"
    if not isinstance(value, str) or not re.search(r"[$%]\{", value):
        return literal(value)
    parts = Text.template(value).parts
    if len(parts) == 1 and not isinstance(parts[0].tree, Literal) and value.startswith("${"):
        return str(parts[0])
    pieces = (literal(p.tree.value)[1:-1] if isinstance(p.tree, Literal) else f"${{{p}}}" for p in parts)
    return f'"{"".join(pieces)}"'


def as_json(text: str) -> Any:
    if (value := fixed(text)) is not VARIES and "{" not in text:
        return value
    if isinstance((parsed := Text.parse(text)).tree, Template) and not re.search(r"\\|^<<", text):
        return str(parsed)[1:-1]
    return f"${{{text}}}"


def fixed(text: str) -> Any:
    """Its value, or `VARIES`."""
    tree = Text.parse(text).tree
    with suppress(UnknownError, EvaluationError):
        own = {name for part in tree.walk() if isinstance(part, Loop) for name in part.names}
        return evaluate(tree, {}) if all(one.path[0] in own for one in tree.references()) else VARIES
    return VARIES


def operand(text: str, *, of_conditional: bool = False) -> str:
    """In brackets, if an operator around it would need them."""
    if text.startswith("<<"):
        return f"({text}\n)"
    tree = Text.parse(text).tree
    if not isinstance(tree, Call) or tree.name[:1].isalpha() or tree.name == "!":
        return text
    is_enclosed = tree.parts[:1] and text.startswith("(") and tree.parts[0].start > tree.start
    return text if is_enclosed or (of_conditional and tree.name != "?") else f"({text})"


def is_never_null(text: Text, module: Module) -> bool:
    tree = text.tree
    if isinstance(tree, Literal):
        return tree.value is not None
    if isinstance(tree, Reference) and len(tree.path) == 2:
        if tree.path[0] == "local" and (part := module.local_parts.get(str(tree.path[1]))):
            value = part[1].value
            return not isinstance(value, Reference | None) and not may_be_null_itself(value)
        variable = module.definitions.get(f"var.{tree.path[1]}") if tree.path[0] == "var" else None
        return bool(variable and constant(variable.argument("nullable")) is False)
    if text.is_call("?"):
        return all(is_never_null(part, module) for part in text.parts[1:])
    return not may_be_null_itself(tree)


def may_be_null_itself(tree: Expression) -> bool:
    if isinstance(tree, Literal):
        return tree.value is None
    if isinstance(tree, Template):
        return len(tree.parts) == 1
    return isinstance(tree, Reference | Selection) or (isinstance(tree, Call) and tree.name in _MAY_GIVE_NULL)


@dataclass(frozen=True, slots=True)
class Filler:
    module: Module
    lookup: Callable[[tuple[Any, ...]], str | None]  # the user's text for a name in a rule

    def __call__(self, template: str, old: str = NULL) -> str:
        """`old` is taken apart where that leaves fewer conditions, as in `c ? true : null`."""
        given = Text.parse(old)
        if given.is_call("?") and all(_is_decided(part) for part in given.parts[1:]):
            condition, *branches = map(str, given.parts)
            filled = [self(template, branch) for branch in branches]
            return old if filled == branches else _conditional(condition, *filled)
        return self._render(Text.parse(template), old)

    def _render(self, node: Text, old: str) -> str:
        tree = node.tree
        if isinstance(tree, Reference):
            return (old if tree.path == ("old",) else self.lookup(tree.path)) or str(node)
        if isinstance(tree, Literal):
            return str(node)
        parts = [self._render(part, old) for part in node.parts]
        if isinstance(tree, Call) and (folded := self._folded(tree.name, parts)):
            text = folded
        else:
            text, at = "", tree.start
            for part, new in zip(tree.parts, parts, strict=True):
                text, at = text + node.source[at : part.start].decode() + new, part.end
            text += node.source[at : tree.end].decode()
        return text if text in parts or (value := fixed(text)) is VARIES else literal(value)

    def _folded(self, name: str, parts: list[str]) -> str | None:
        match name, parts:
            case "?", [condition, yes, no]:
                return _conditional(condition, yes, no)
            case "&&" | "||", _:
                wins, yields = ("false", "true") if name == "&&" else ("true", "false")
                rest = [part for part in parts if part != yields] or [yields]
                return wins if wins in parts else f" {name} ".join(_beside(name, part) for part in rest)
            case "==" | "!=", [left, "null"] if is_never_null(Text.parse(left), self.module):
                return literal(name == "!=")
            case "==" | "!=", [left, right] if right == NULL and Text.parse(left).is_call("?"):
                whole = f"{operand(left)} {name} null"
                is_plain = all(map(_is_decided, Text.parse(left).parts[1:]))
                return self(f"old {name} null", left) if is_plain else whole
            case "==" | "!=", [left, right]:
                return f"{operand(left)} {name} {operand(right)}"
            case "!", [only]:
                return f"!{operand(only)}"
            case "coalesce", [first, second] if first == NULL or is_never_null(
                Text.parse(first), self.module
            ):
                return second if first == NULL else first
            case "trimprefix", [text, prefix] if text.startswith(prefix[:-1]):
                rest_of_it = Text.parse('"' + text.removeprefix(prefix[:-1]))
                lone = rest_of_it.parts if len(rest_of_it.parts) == 1 else [rest_of_it]
                return str(lone[0]) if isinstance(rest_of_it.tree, Template | Literal) else None
        return None


def _beside(operator: str, text: str) -> str:
    tree = Text.parse(text).tree
    return text if isinstance(tree, Call) and tree.name in (operator, "==", "!=") else operand(text)


def _is_decided(text: Text) -> bool:
    """A constant, or a choice among constants."""
    if text.is_call("?"):
        return all(map(_is_decided, text.parts[1:]))
    return isinstance(text.tree, Literal | Sequence | Mapping) and fixed(str(text)) is not VARIES


def _conditional(condition: str, yes: str, no: str) -> str:
    if (value := fixed(condition)) in (True, False, "true", "false"):
        return yes if value in (True, "true") else no
    if yes == no:
        return yes
    tree = Text.parse(condition).tree
    if {yes, no} == {"true", "false"} and isinstance(tree, Call) and tree.name in ("==", "!=", "&&", "||"):
        return condition if yes == "true" else f"!{operand(condition)}"
    return "{} ? {} : {}".format(*(operand(part, of_conditional=True) for part in (condition, yes, no)))
