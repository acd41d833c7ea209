"""Rendering Jinja2 templates within bounds of time and memory, with a map back to their lines."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import lru_cache, total_ordering, wraps
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from tfmatrix.config import limits
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import Release
from tfmatrix.model.secrets import Scrubber, strings_in
from tfmatrix.model.versions import Version, version_key

BUDGET = "remaining budget"  # not an identifier, so a template cannot name it
TOO_LARGE = f"it makes more than the limit of {limits.CONFIGURATION_FILE // limits.MIB} MiB"
_WIDE_FORMAT = re.compile(r"%[-+ #0]*(\d*\.)?(\d{7}|\*)|\{[^{}]*:[^{}]*(\d{7}|\{)")
# Filters and methods whose result can be as large as the product of their arguments' sizes.
_MULTIPLYING = {"batch", "center", "expandtabs", "format", "format_map", "indent", "join", "ljust", "replace"}
_MULTIPLYING |= {"rjust", "round", "slice", "to_bytes", "tojson", "wordwrap", "zfill"}

_LINE_MARK = re.compile("\ue000(\\d+)\ue001")


@dataclass(slots=True)
class Budget:
    steps: int = limits.TEMPLATE_STEPS
    size: int = 4 * limits.CONFIGURATION_FILE  # a value is counted at each step that it passes through

    def spend(self, size: int = 0) -> None:
        self.steps -= 1
        self.size -= size
        if self.steps < 0:
            raise SecurityError(f"it takes more than the limit of {limits.TEMPLATE_STEPS:,} steps")
        if self.size < 0:
            raise SecurityError(TOO_LARGE)


class Sandbox(ImmutableSandboxedEnvironment):
    """Its templates need a `Budget` under the name `BUDGET`."""

    intercepted_binops = frozenset({"*", "**", "%"})

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, keep_trailing_newline=True, optimized=False)
        del self.globals["lipsum"], self.filters["random"]  # a cell must be the same on every run
        self.filters |= {
            name: _guarded(name, self.filters[name]) for name in _MULTIPLYING & set(self.filters)
        }
        self.filters |= {"_counted": _counted, "_weighed": _weighed}

    def parse_metered(self, text: str) -> nodes.Template:
        tree = self.parse(text)
        _Metering().visit(tree)
        return tree

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if (name := getattr(function, "__name__", "")) in _MULTIPLYING:
            owner = getattr(getattr(function, "__wrapped__", function), "__self__", None)
            _refuse_large_product(name, [owner, *args, *kwargs.values()])
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%":
            _refuse_large_product("format", [left])
        elif isinstance(left, int) and isinstance(right, int):
            bits = left.bit_length() * right if operator == "**" else left.bit_length() + right.bit_length()
            if bits > limits.TEMPLATE_STEPS:
                raise SecurityError(TOO_LARGE)
        else:
            for items, times in ((left, right), (right, left)):
                if isinstance(items, Sized) and isinstance(times, int):
                    context[BUDGET].spend(len(items) * max(times, 0))
        return super().call_binop(context, operator, left, right)


def _refuse_large_product(name: str, arguments: list[Any]) -> None:
    """Before the memory is allocated."""
    if name.startswith("format"):
        is_large = isinstance(arguments[0], str) and bool(_WIDE_FORMAT.search(arguments[0]))
    else:
        sizes = (abs(value) if isinstance(value, int) else _size(value) for value in arguments)
        *_, second, first = [1, 1, *sorted(max(size, 1) for size in sizes)]
        is_large = first * second > 4 * limits.CONFIGURATION_FILE
    if is_large:
        raise SecurityError(TOO_LARGE)


def _guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        _refuse_large_product(name, [*args, *kwargs.values()])
        return function(*args, **kwargs)

    return guarded


def _size(value: Any) -> int:
    return len(value) if isinstance(value, str | bytes | list | tuple | range) else 0


@pass_context
def _counted(context: Context, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        context[BUDGET].spend()
        yield item


@pass_context
def _weighed(context: Context, value: Any) -> Any:
    context[BUDGET].spend(_size(value))
    return value


def _through(name: str, node: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Metering(NodeTransformer):
    """Makes every loop turn, and every operation that can grow a value, draw on the budget."""

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        call = node.call if isinstance(node, nodes.CallBlock) else None
        self.generic_visit(node)
        if isinstance(node, nodes.CallBlock) and call:
            node.call = call  # Jinja2 needs a bare call here
        if isinstance(node, nodes.For) and isinstance(node.iter, nodes.Expr):
            node.iter = _through("_counted", node.iter)
        if isinstance(node, nodes.Filter | nodes.Call | nodes.Concat | nodes.Add):
            return _through("_weighed", node)
        return node


@total_ordering
class _ComparableVersion:
    def __init__(self, text: str) -> None:
        self._text, self._key = text, version_key(text)[:2]
        self.major, self.minor, self.patch = self._key[1][0]

    def _key_of(self, other: object) -> tuple[bool, Any]:
        if isinstance(other, float):
            raise TypeError(f'quote the version, as in "{other}": as numbers, 1.1 and 1.10 are equal')
        return other._key if isinstance(other, type(self)) else (False, Version.parse(str(other)).order)

    def __eq__(self, other: object) -> bool:
        return self._key == self._key_of(other)

    def __lt__(self, other: object) -> bool:
        return self._key < self._key_of(other)

    def __str__(self) -> str:
        return self._text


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
    sandbox = Sandbox()
    tree = sandbox.parse_metered(text)
    _mark_lines(tree)
    tree.set_environment(sandbox)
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
    names = {"core": core_value, "provider": provider_value, "vars": variables, BUDGET: Budget()}
    pieces, size = [], 0
    try:
        for piece in _compile(text).generate(names):
            pieces.append(piece)
            if (size := size + len(piece)) > limits.CONFIGURATION_FILE:
                raise SecurityError(TOO_LARGE)
    except TemplateSyntaxError as error:
        raise ConfigError(f"{name}:{error.lineno}: this is not valid Jinja2: {error.message}") from None
    except Exception as error:  # a template can make any Python operation fail
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<template>"]
        # Which variables are sensitive shows only once the templates are rendered.
        reason = Scrubber(strings_in(variables))(str(error).rstrip("."))
        raise ConfigError(
            f"{name}:{frames[-1].lineno if frames else 1}: the template cannot be rendered: "
            f"{reason}. It can use `core`, `vars` and, on the provider axis, `provider`."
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
