"""Rendering Jinja2 templates in a sandbox, within limits, with a map back to the template's lines."""

import re
import traceback
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import Release
from tfmatrix.model.versions import Version, version_key
from tfmatrix.workspace import limits

_LINE_MARK = re.compile("\ue000(\\d+)\ue001")
_BUDGET = "remaining budget"  # not an identifier, so a template cannot name it
_TOO_LARGE = f"it makes more than the limit of {limits.CONFIGURATION_FILE // limits.MIB} MiB"
_WIDE_FORMAT = re.compile(r"%[-+ #0]*(\d*\.)?(\d{7}|\*)|\{[^{}]*:[^{}]*(\d{7}|\{)")
_TAKE_A_SIZE = {"batch", "center", "expandtabs", "indent", "ljust", "rjust", "round", "slice", "tojson"}
_TAKE_A_SIZE |= {"to_bytes", "zfill"}


class _ComparableVersion:
    def __init__(self, text: str) -> None:
        self._text = text
        is_selector, version, _ = version_key(text)
        self._key = is_selector, version
        self.major, self.minor, self.patch = version.numbers

    def _compare(self, other: object) -> int:
        if isinstance(other, float):
            raise TypeError(f'quote the version, as in "{other}": as numbers, 1.1 and 1.10 are equal')
        key = other._key if isinstance(other, _ComparableVersion) else (False, Version.parse(str(other)))
        return (self._key > key) - (self._key < key)

    def __eq__(self, other: object) -> bool:
        return self._compare(other) == 0

    def __lt__(self, other: object) -> bool:
        return self._compare(other) < 0

    def __le__(self, other: object) -> bool:
        return self._compare(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._compare(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._compare(other) >= 0

    def __str__(self) -> str:
        return self._text


@dataclass(slots=True)
class _Budget:
    steps: int = limits.TEMPLATE_STEPS
    size: int = 4 * limits.CONFIGURATION_FILE  # a value is counted at each step that it passes through

    def spend(self, size: int = 0) -> None:
        self.steps -= 1
        self.size -= size
        if self.steps < 0:
            raise SecurityError(f"it takes more than the limit of {limits.TEMPLATE_STEPS:,} steps")
        if self.size < 0:
            raise SecurityError(_TOO_LARGE)


@pass_context
def _counted(context: Context, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        context[_BUDGET].spend()
        yield item


@pass_context
def _weighed(context: Context, value: Any) -> Any:
    context[_BUDGET].spend(len(value) if isinstance(value, str | bytes | list | tuple) else 0)
    return value


def _modest(value: Any) -> Any:
    """Refuses a width before it is allocated."""
    if isinstance(value, int) and abs(value) > limits.TEMPLATE_STEPS:
        raise SecurityError(_TOO_LARGE)
    if isinstance(value, str) and _WIDE_FORMAT.search(value):
        raise SecurityError(_TOO_LARGE)
    return value


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**", "%"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%":
            _modest(left if isinstance(left, str) else None)
        elif isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length() * right if operator == "**" else left.bit_length() + right.bit_length()
            _modest(bits)
        else:
            for items, times in ((left, right), (right, left)):
                if isinstance(items, Sized) and isinstance(times, int):
                    context[_BUDGET].spend(len(items) * max(times, 0))
        return super().call_binop(context, operator, left, right)


def _through(name: str, node: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Metering(NodeTransformer):
    """Makes every loop turn and every operation that can grow a value draw on the budget."""

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        self.generic_visit(node)
        if isinstance(node, nodes.For) and isinstance(node.iter, nodes.Expr):
            node.iter = _through("_counted", node.iter)
        if isinstance(node, nodes.Filter | nodes.Call):
            name = node.name if isinstance(node, nodes.Filter) else getattr(node.node, "attr", "")
            if name in _TAKE_A_SIZE:
                node.args = [_through("_modest", argument) for argument in node.args]
                for keyword in node.kwargs:
                    keyword.value = _through("_modest", keyword.value)
            elif name == "format" and node.node:
                holder = (
                    node.node if isinstance(node.node, nodes.Getattr) and node.node.attr == name else node
                )
                holder.node = _through("_modest", holder.node or node.node)
        if isinstance(node, nodes.CallBlock) and isinstance(
            inner := getattr(node.call, "node", 0), nodes.Call
        ):
            node.call = inner  # Jinja2 needs a bare call here
        if isinstance(node, nodes.Filter | nodes.Call | nodes.Concat | nodes.Add):
            return _through("_weighed", node)
        return node


def _mark_lines(node: nodes.Node) -> None:
    """Put each piece's line number into the output, except where the template can capture it."""
    if isinstance(node, nodes.Output):
        marked: list[nodes.Expr] = []
        for piece in node.nodes:
            if isinstance(piece, nodes.TemplateData):
                lines = enumerate(piece.data.split("\n"), piece.lineno)
                text = "\n".join(f"\ue000{number}\ue001{line}" for number, line in lines)
                marked.append(nodes.TemplateData(text, lineno=piece.lineno))
            else:
                marked += [nodes.TemplateData(f"\ue000{piece.lineno}\ue001", lineno=piece.lineno), piece]
        node.nodes = marked
    elif not isinstance(node, nodes.Macro | nodes.AssignBlock | nodes.FilterBlock | nodes.CallBlock):
        for child in node.iter_child_nodes():
            _mark_lines(child)


@lru_cache(maxsize=256)
def _compile(text: str) -> Template:
    sandbox = _Sandbox(undefined=StrictUndefined, keep_trailing_newline=True, optimized=False)
    sandbox.filters |= {"_counted": _counted, "_weighed": _weighed, "_modest": _modest}
    del sandbox.globals["lipsum"], sandbox.filters["random"]  # a cell must be the same on every run
    tree = _Metering().visit(sandbox.parse(text))
    _mark_lines(tree)
    tree.set_environment(sandbox)
    assert isinstance(tree, nodes.Template)
    return sandbox.from_string(tree)


@dataclass(frozen=True, slots=True)
class _Named:
    name: str
    version: _ComparableVersion


def render(
    name: str, text: str, core: Release, provider: Release | None, variables: dict[str, Any]
) -> tuple[str, tuple[int, ...]]:
    """The output, and the template's line for each of its lines."""
    core_value, provider_value = (
        release and _Named(release.name, _ComparableVersion(release.version)) for release in (core, provider)
    )
    names = {"core": core_value, "provider": provider_value, "vars": variables, _BUDGET: _Budget()}
    pieces, size = [], 0
    try:
        for piece in _compile(text).generate(names):
            pieces.append(piece)
            if (size := size + len(piece)) > limits.CONFIGURATION_FILE:
                raise SecurityError(_TOO_LARGE)
    except TemplateSyntaxError as error:
        raise ConfigError(f"{name}:{error.lineno}: this is not valid Jinja2: {error.message}") from None
    except Exception as error:  # a template can make any Python operation fail
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<template>"]
        raise ConfigError(
            f"{name}:{frames[-1].lineno if frames else 1}: the template cannot be rendered: "
            f"{str(error).rstrip('.')}. It can use `core`, `vars` and, on the provider axis, `provider`."
        ) from None
    return _unmark("".join(pieces))


def _unmark(marked: str) -> tuple[str, tuple[int, ...]]:
    """A line belongs to the template line that wrote its first visible character."""
    current, numbers = 1, []
    for line in marked.split("\n"):
        first = None
        for index, piece in enumerate(_LINE_MARK.split(line)):
            if index % 2:
                current = int(piece)
            elif piece.strip() and first is None:
                first = current
        numbers.append(first or current)
    return _LINE_MARK.sub("", marked), tuple(numbers)
