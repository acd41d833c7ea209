"""How much of each folder the plans held, in words."""

from collections.abc import Iterable
from functools import reduce

from tfmatrix.model.results import Coverage
from tfmatrix.report.groups import grouped
from tfmatrix.support.text import count

MEANING = "A block is a resource or a dynamic block. It is reached when a plan that passed held it."


def total(coverages: Iterable[Coverage]) -> tuple[int, int]:
    """The blocks that were reached, and all of them."""
    alike = grouped(coverages, lambda one: (one.folder, one.blocks) if one.folder else object())
    folders = [reduce(Coverage.joined, fixtures) for fixtures in alike.values()]
    return sum(one.reached for one in folders), sum(one.blocks for one in folders)


def share(coverages: Iterable[Coverage]) -> str:
    """The percentage is rounded down, so that 100% means all."""
    reached, blocks = total(coverages)
    text = f"{reached:,} of {count(blocks, 'block')} reached"
    return f"{text} ({100 * reached // blocks}%)" if reached < blocks else text


def missed_by_reason(coverage: Coverage) -> dict[str, list[str]]:
    return {
        why: [f"{b.file}:{b.line} {b.name}".strip() if b.file else b.name for b in blocks]
        for why, blocks in grouped(coverage.missed, lambda block: block.why).items()
    }
