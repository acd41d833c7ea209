"""What the web pages share. Each is one file that needs nothing else, not even a server."""

import base64
import hashlib
import json
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from itertools import pairwise
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from tfmatrix.index.storage import Index
from tfmatrix.index.timeline import NameState, Transition
from tfmatrix.report.document import BREAK, Strong
from tfmatrix.support.text import Code, Phrase, one_line, printable

# `common.js` does the same to the text that it adds.
_TICKED = re.compile(r"`([^`]+)`")
_LONG_WORD = re.compile(r"(\S{16,})")
_WORD = Markup('<span class="word">{}</span>')
_JOINT = re.compile(r"(?<=[_./])(?=[^_./])")


def render(name: str, data: object, **values: object) -> str:
    """The assets of this name. `data` is for the script."""
    style, script = (_asset(f"common.{kind}") + _asset(f"{name}.{kind}") for kind in ("css", "js"))
    return _template(name).render(
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        # `<` could end the script element that holds this.
        data=Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")),
        **values,
    )


@cache
def _template(name: str) -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "phrase": _phrase,
        "prose": _prose,
        "name": _name,
        "line": one_line,
        "printable": printable,
        "link": _link,
    }
    template = re.sub(r"(?m)^ +", "", _asset(f"{name}.html.j2"))  # a large report repeats every indent
    return environment.from_string(template)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _link(cell_id: str) -> str:
    return f"#cell={quote(cell_id)}"


def _name(text: str) -> Markup:
    """A word that is too long for a phone may break between its parts."""
    parts = _LONG_WORD.split(one_line(text))
    return Markup("").join(
        _WORD.format(Markup("<wbr>").join(_JOINT.split(part))) if at % 2 else part
        for at, part in enumerate(parts)
    )


def _code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(_name(text))


def _prose(text: str) -> Markup:
    """What stands between backticks is code."""
    return Markup("").join(
        _code(part) if at % 2 else _name(part) for at, part in enumerate(_TICKED.split(text))
    )


def _phrase(parts: Phrase) -> Markup:
    return Markup("").join(map(_part, parts))


def _part(part: str) -> Markup:
    if part is BREAK:
        return Markup("<br>")
    if isinstance(part, Strong):
        return Markup("<b>{}</b>").format(_name(part))
    return _code(part) if isinstance(part, Code) else _prose(part)


def render_since_page(index: Index) -> str:
    """The index of `tfmatrix since`, to search in a browser."""
    after_gaps = [b for a, b in pairwise(index.releases) if not Transition(NameState.PRESENT, b, a).is_exact]
    data = {"index": base64.b64encode(index.to_bytes()).decode(), "afterGaps": after_gaps}
    names = sum(map(len, index.owners.values()))
    return render("since", data, releases=index.releases, names=names, version=version("tfmatrix"))
