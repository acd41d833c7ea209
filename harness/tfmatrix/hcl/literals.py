"""Plain values in the native syntax."""

import json
import re
from typing import Any

from tfmatrix.model.outputs import SetOf

_TEMPLATE_SIGN = re.compile(r"[$%](?=[$%]*\{)")


def quote(text: str) -> str:
    """A native string literal."""
    # Doubling the sign would be ambiguous after another sign, as in `$$${`.
    return _TEMPLATE_SIGN.sub(lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(text, ensure_ascii=False))


def literal(value: Any) -> str:
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, list):
        items = f"[{', '.join(map(literal, value))}]"
        return f"toset({items})" if isinstance(value, SetOf) else items
    if isinstance(value, dict):
        pairs = (f"{_key(key)} = {literal(v)}" for key, v in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    return json.dumps(value)


def tfvars(inputs: dict[str, Any] | None) -> list[str]:
    """One line for each variable."""
    return [f"{name} = {literal(value)}" for name, value in (inputs or {}).items()]


def _key(key: str) -> str:
    # At the start of an object, `for` would begin a loop.
    return key if re.fullmatch(r"[A-Za-z_][\w-]*", key, re.ASCII) and key != "for" else quote(key)
