"""Terraform's functions whose result is new data, on plain Python values."""

import base64
import hashlib
import ipaddress
import json
import math
import posixpath
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import yaml

from tfmatrix.hcl.patterns import compiled
from tfmatrix.hcl.values import UnknownError

_MOST_NODES = 500_000  # with aliases expanded, which can blow a small file up without limit
_TRUE = re.compile(r"[yY]|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON")
_FALSE = re.compile(r"[nN]|[nN]o|NO|[fF]alse|FALSE|[oO]ff|OFF")
_NULL = re.compile(r"|~|[nN]ull|NULL")
_NUMBER = re.compile(r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?", re.ASCII)

_RANGE_LIMIT = 1024  # as in Terraform
_VERB = re.compile(r"%(%|[-+0 ]*\d{0,3}(?:\.\d)?[sdvqtf])")


@lru_cache(maxsize=256)
def yamldecode(text: str) -> Any:
    """Raises ValueError, and UnknownError for what is not worked out here."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from None

    @cache
    def size(node: yaml.Node) -> int:
        parts = (
            [part for pair in node.value for part in pair]
            if isinstance(node, yaml.MappingNode)
            else node.value
        )
        return 1 if isinstance(node, yaml.ScalarNode) else 1 + sum(map(size, parts))

    if root is None or size(root) > _MOST_NODES:
        raise UnknownError
    return _value(root)


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_value(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        entries: dict[str, Any] = {}
        for key, item in node.value:
            name = _value(key)
            entries |= (
                _value(item)
                if name == "<<"
                else {str(name).lower() if isinstance(name, bool) else str(name): _value(item)}
            )
        return entries
    text = node.value
    if isinstance(node, yaml.ScalarNode) and node.style:
        return text
    if node.tag != yaml.BaseLoader.DEFAULT_SCALAR_TAG:
        raise UnknownError
    if re.fullmatch(r"0[xo][0-9a-fA-F]+", text):
        return int(text, 0)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return f"{text}T00:00:00Z"
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return (
        True
        if _TRUE.fullmatch(text)
        else False
        if _FALSE.fullmatch(text)
        else None
        if _NULL.fullmatch(text)
        else text
    )


def _text(value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        raise TypeError
    return str(value).lower() if isinstance(value, bool) else str(value)


def _on_text(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*map(_text, values))


def _format(layout: str, *values: Any) -> str:
    if "%" in _VERB.sub("", layout):
        raise UnknownError
    pending = list(values)

    def fill(verb: re.Match[str]) -> str:
        if verb[1] == "%":
            return "%"
        value, kind = pending.pop(0), verb[1][-1]
        if kind in "df":
            value = _whole(value) if kind == "d" else value
            return verb[0] % float(value)
        is_data = kind == "q" or (kind == "v" and (value is None or isinstance(value, dict | list)))
        return f"{verb[0][:-1]}s" % (json.dumps(value, ensure_ascii=False) if is_data else _text(value))

    return _VERB.sub(fill, layout)


def _formatlist(layout: str, *values: Any) -> list[str]:
    length = max((len(value) for value in values if isinstance(value, list)), default=1)
    rows = ([value[at] if isinstance(value, list) else value for value in values] for at in range(length))
    return [_format(layout, *row) for row in rows]


def _regexall(pattern: str, text: str) -> list[Any]:
    found = compiled(pattern).finditer(text)
    return [match.groupdict() or list(match.groups()) or match[0] for match in found]


def _replace(text: str, old: str, new: str) -> str:
    if len(old) < 2 or not (old.startswith("/") and old.endswith("/")):
        return text.replace(old, new)

    def expand(match: Any) -> str:
        return re.sub(r"\$\{?(\w+)\}?", lambda g: match[int(g[1]) if g[1].isdigit() else g[1]] or "", new)

    return str(compiled(old[1:-1]).sub(expand, text))


def _network(block: Any) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    if "/" not in _text(block):
        raise ValueError
    return ipaddress.ip_network(block, strict=False)


def _whole(number: Any) -> int:
    if float(number) % 1:
        raise ValueError
    return int(float(number))


def _cidrsubnet(block: str, bits: Any, number: Any) -> str:
    network = _network(block)
    length = network.prefixlen + _whole(bits)
    if _whole(number) < 0:
        raise UnknownError
    return f"{network[_whole(number) << (network.max_prefixlen - length)]}/{length}"


def _range(*numbers: Any) -> list[int]:
    if any(float(number) % 1 for number in numbers):
        raise UnknownError
    start, end, *step = [0] * (len(numbers) == 1) + list(map(_whole, numbers))
    if len(whole := range(start, end, *(step or [1 if start <= end else -1]))) > _RANGE_LIMIT:
        raise ValueError
    return list(whole)


def _jsonencode(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return re.sub("[<>&\u2028\u2029]", lambda sign: f"\\u{ord(sign[0]):04x}", text)  # as Go writes JSON


def _digest(name: str) -> Callable[..., Any]:
    return _on_text(lambda text: hashlib.new(name, text.encode()).hexdigest())


SCALAR_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda number: abs(float(number)),
    "abspath": _text,  # this and `pathexpand` name the same file as their argument
    "base64decode": _on_text(lambda text: base64.b64decode(text, validate=True).decode()),
    "base64encode": _on_text(lambda text: base64.b64encode(text.encode()).decode()),
    "basename": _on_text(lambda path: posixpath.basename(path.rstrip("/")) or "."),
    "ceil": lambda number: math.ceil(float(number)),
    "chomp": _on_text(lambda text: text.rstrip("\r\n")),
    "cidrhost": lambda block, index: str(_network(block)[_whole(index)]),
    "cidrnetmask": lambda block: str(_network(block).netmask),
    "cidrsubnet": _cidrsubnet,
    "dirname": _on_text(lambda path: posixpath.dirname(path) or "."),
    "endswith": _on_text(str.endswith),
    "floor": lambda number: math.floor(float(number)),
    "format": _format,
    "formatlist": _formatlist,
    "index": list.index,
    "join": lambda separator, *lists: separator.join(_text(item) for items in lists for item in [*items]),
    "jsondecode": _on_text(json.loads),
    "jsonencode": _jsonencode,
    "lower": _on_text(str.lower),
    "max": lambda *numbers: max(map(float, numbers)),
    "md5": _digest("md5"),
    "min": lambda *numbers: min(map(float, numbers)),
    "parseint": int,
    "pathexpand": _text,
    "range": _range,
    "regex": _on_text(lambda pattern, text: _regexall(pattern, text)[0]),
    "regexall": _on_text(_regexall),
    "replace": _on_text(_replace),
    "sha1": _digest("sha1"),
    "sha256": _digest("sha256"),
    "signum": lambda number: (float(number) > 0) - (float(number) < 0),
    "split": _on_text(lambda separator, text: text.split(separator) if separator else list(text)),
    "startswith": _on_text(str.startswith),
    "strcontains": _on_text(str.__contains__),
    "substr": lambda text, start, length: _text(text)[start:][: length if length >= 0 else None],
    "sum": lambda numbers: float(numbers[0]) + sum(map(float, numbers[1:])),
    "title": _on_text(lambda text: re.sub(r"\b\w", lambda letter: letter[0].upper(), text)),
    "trim": _on_text(str.strip),
    "trimprefix": _on_text(str.removeprefix),
    "trimspace": _on_text(str.strip),
    "trimsuffix": _on_text(str.removesuffix),
    "upper": _on_text(str.upper),
    "yamldecode": _on_text(yamldecode),
}
