"""`--only` and `--shard`."""

import re
from collections.abc import Sequence

from tfmatrix.model.addresses import glob_matches
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.explored import glob_beside
from tfmatrix.model.families import ga_build
from tfmatrix.model.results import Shard
from tfmatrix.model.versions import version_key
from tfmatrix.model.workspace import digest
from tfmatrix.support.hints import suggest

_APPLY_COST = 4  # in first plans: an apply, a control and at least one more plan


def only(cells: Sequence[Cell], globs: Sequence[str]) -> tuple[Cell, ...]:
    """The cells whose id or fixture matches any of the globs; all of them if there is no glob."""
    for glob in globs if cells else ():  # a change need not touch any folder
        if not any(_matches(glob, cell) for cell in cells):
            if any(_matches(f"*{glob}*", cell) for cell in cells):
                fix = f"Did you mean '*{glob}*'?"
            else:
                fix = suggest(glob, dict.fromkeys(cell.fixture for cell in cells))
            raise ConfigError(f"--only: '{glob}' matches no cell or fixture. {fix} --list shows the cells.")
    return tuple(cell for cell in cells if not globs or any(_matches(glob, cell) for glob in globs))


def _matches(glob: str, cell: Cell) -> bool:
    """An explored cell is had by running the one that it is beside."""
    return glob_matches(glob, cell.fixture) or any(
        glob_matches(g, cell.id) for g in {glob, glob_beside(glob)}
    )


def shard(cells: Sequence[Cell], text: str) -> tuple[tuple[Cell, ...], Shard]:
    """Lines the cells up by release and cuts the line into parts of equal cost."""
    match = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text, re.ASCII)
    index, count = map(int, match.groups()) if match else (0, 0)
    if not 1 <= index <= count:
        raise ConfigError(f"--shard: '{text}' is not I/N with I from 1 to N. Write it as in --shard 1/4.")
    total = sum(map(_cost, cells))
    mine, spent, part = set(), 0, -1
    for position, cell in enumerate(sorted(cells, key=_by_release)):
        # No part is passed over, and each of those that are left still gets a cell.
        part = min(max(spent * count // total, count - len(cells) + position), part + 1)
        if part == index - 1:
            mine.add(cell.id)
        spent += _cost(cell)
    identity = digest("\n".join(sorted(cell.id for cell in cells)).encode())
    return tuple(cell for cell in cells if cell.id in mine), Shard(index, count, identity)


def _cost(cell: Cell) -> int:
    return (
        _APPLY_COST
        if cell.baseline or cell.rehearsals.destroy or cell.rehearsals.applies or cell.test_files
        else 1
    )


def _by_release(cell: Cell) -> tuple[object, ...]:
    # The two google builds of one version stay together, since a google-beta column needs both.
    column = cell.provider or cell.core
    return ga_build(column.name), version_key(column.version), str(cell.core), cell.id
