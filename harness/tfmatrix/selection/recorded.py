"""Giving the cells that start from a user's state what it says of their data sources."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from tfmatrix.changes.recorded import recordings
from tfmatrix.engine.user_files import state_in
from tfmatrix.matrix.expand import Expansion
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.outputs import Recorded
from tfmatrix.prepare.builder import Builder
from tfmatrix.selection.environments import reading
from tfmatrix.terraform.state import without_providers
from tfmatrix.terraform.state_values import data_sources_in


def with_recordings(expansion: Expansion, builder: Builder) -> Expansion:
    held = cache(lambda files, left_out: data_sources_in(without_providers(state_in(dict(files)), left_out)))

    def answered(cell: Cell) -> Cell:
        if not (cell.baseline and cell.is_on_a_state) or cell.skip or cell.error:
            return cell
        with suppress(ConfigError, UnavailableError, RecursionError):  # its cell says what is wrong
            sources = held(
                tuple(cell.baseline.files.items()), cell.configuration.out_of_scope + builder.out_of_scope
            )
            before, after = reading(cell.starting_side(), builder), reading(cell, builder)
            found = recordings(before, before if before.assembly is after.assembly else after, sources)
            old, new = (Recorded(one) if one else None for one in found)
            start = replace(cell.baseline, configuration=replace(cell.baseline.configuration, recorded=old))
            return replace(cell, configuration=replace(cell.configuration, recorded=new), baseline=start)
        return cell

    return replace(expansion, cells=tuple(map(answered, expansion.cells)))
