"""`review.md`, which must fit in a pull request's comment, and the same for a terminal."""

from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.model.workspace import digest
from tfmatrix.report.document import Block, Heading, Item, Section, SmallPrint, capped, capped_lines
from tfmatrix.report.formats.markdown import COMMENT
from tfmatrix.report.review.sections import ReviewReport
from tfmatrix.support.text import Code, count, join_phrases

LIMIT = 64_000  # bytes. GitHub takes 65,536 characters, and whoever posts it adds a line.
# By whether a section is pressing:
_RESERVED = {True: 8_000, False: 2_000}  # while those before it take their room
_LINES = {True: 12, False: 6}  # of one item
_LONGEST_FOLD = 12_000
_LONGEST_SNIPPET = 4_000
_ITEMS_IN_TERMINAL = 30
_SMALL_PRINT = (
    "Rehearsed by tfmatrix with real binaries against a simulated Google API, from the code and not from "
    "your state. Still read the real plan."
)


def render_review(report: ReviewReport) -> str:
    # A job that reviews another folder keeps a comment of its own.
    marker = f"<!-- tfmatrix review {digest(report.review.directory.encode(errors='replace'))[:12]} -->"
    blocks: list[Block] = [Section((report.headline,), report.lead, Heading.CHAPTER)]
    ending = [SmallPrint((_SMALL_PRINT,))] if report.review.touched else []
    claims = [_size(_fitted(each, _RESERVED[each.is_pressing])) for each in report.sections]
    for at, section in enumerate(report.sections, 1):
        room = LIMIT - len(marker) - _size(*blocks, *ending) - sum(claims[at:])
        blocks.append(_fitted(section, room if section.is_pressing else min(room, _LONGEST_FOLD)))
    return f"{marker}\n\n{COMMENT.render([*blocks, *ending])}\n"


def review_summary(report: ReviewReport) -> Iterator[Block]:
    for section in report.sections:
        shown = [_shortened(item, _LINES[section.is_pressing]) for item in section.items]
        yield replace(section, blocks=capped(shown, _ITEMS_IN_TERMINAL))
    yield f"{report.headline}. ", *join_phrases(report.lead, " ")


def _fitted(section: Section, room: int) -> Section:
    """Entries lose lines before any of them is left out."""
    room -= 300  # for the heading, and the line that says what is missing
    for lines in (_LINES[section.is_pressing], 4, 1):
        kept, size = [], 0
        for item in section.items:
            kept.append(_shortened(item, lines))
            if (size := size + _size(kept[-1])) > room:
                break
        else:
            return replace(section, blocks=kept)
    missing = f"No room is left for {count(len(section.blocks) - len(kept) + 1, 'more item')}. "
    return replace(section, blocks=[*kept[:-1], Item((missing, Code("index.html"), " has them all."))])


def _shortened(item: Item, lines: int) -> Item:
    snippet = item.snippet
    if len(snippet) > _LONGEST_SNIPPET:
        start = snippet[:_LONGEST_SNIPPET]
        snippet = start.rpartition("\n\n" if "\n\n" in start else "\n")[0] + "\n\n# index.html has more"
    return replace(item, lines=capped_lines(item.lines, lines, "index.html"), snippet=snippet)


def _size(*blocks: Block) -> int:
    return len(COMMENT.render(blocks).encode()) + 2
