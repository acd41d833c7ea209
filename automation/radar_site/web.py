"""The radar's Markdown as web pages, since GitHub Pages serves a deployed file as it is."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt

from automation.radar_site.entries import Entry
from automation.radar_site.listings import FEED_FILE, TITLE, render_feed, render_list
from tfmatrix.report.formats.html import asset
from tfmatrix.support.files import write_atomically

_SUFFIX = ".html"
_STYLE = """
body { max-width: 60rem; overflow-wrap: anywhere; }
h1, h2, p, table, details { margin: .8rem 0; }
h2 { margin-top: 1.6rem; }
details { padding: .6rem 1rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
pre { padding: .6rem; overflow-x: auto; border-radius: 6px; background: var(--page); }
pre code { max-width: none; padding: 0; font-size: 1em; }
table { border-collapse: collapse; overflow-wrap: normal; }
th, td { padding: .4rem .8rem .4rem 0; border-bottom: 1px solid var(--line); text-align: left; }
"""
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<link rel="alternate" type="application/atom+xml" href="{feed}">
<style>{style}</style>
<nav class="kicker">tfmatrix · <a href="index.html">Every release</a> ·
<a href="../since.html">Since which release?</a> · <a href="../index.html">Compatibility report</a></nav>
<main>{body}</main>
"""


def write_web_pages(folder: Path, entries: Sequence[Entry]) -> None:
    """Beside the Markdown pages. The feed then leads to these."""
    for entry in entries:
        page = _page(f"Radar: google {entry.version}", (folder / entry.page()).read_bytes())
        write_atomically(folder / entry.page(_SUFFIX), page)
    write_atomically(folder / "index.html", _page(TITLE, render_list(entries, _SUFFIX)))
    write_atomically(folder / FEED_FILE, render_feed(entries, "index.html", _SUFFIX))


def _page(title: str, markdown: bytes) -> bytes:
    body = MarkdownIt().enable("table").render(markdown.decode())
    return _PAGE.format(
        title=escape(title), feed=FEED_FILE, style=asset("common.css") + _STYLE, body=body
    ).encode()
