"""Inputs under which the two sides of a change differ."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from tfmatrix.exploration.inputs.edits import Edits
from tfmatrix.exploration.shrinking import Values
from tfmatrix.exploration.solver import Obstacle, climb
from tfmatrix.exploration.space import Point, Space
from tfmatrix.hcl.values import Inputs

_TRIES = 120


@dataclass(frozen=True, slots=True)
class Aim:
    wanted: Mapping[Hashable, Inputs]  # each difference that may show, with the inputs that it rests on
    shown_by: Callable[[Values, Collection[Hashable]], set[Hashable]]  # which of these some inputs show
    guesses: Sequence[Values]  # such as the keys of a map that only another folder's state holds
    key: str  # a digest of the other side
    needs_every_block: bool = False  # as for another release
    leads: Mapping[Hashable, Edits] = field(default_factory=dict)  # for a difference, edits to climb on from


def inputs_for(space: Space, aim: Aim, wanted: Hashable, starts: Sequence[Values]) -> Values | None:
    """The first inputs near one of `starts` that show it, and in which the simulation sees no error."""

    def obstacle_in(point: Point) -> Obstacle | None:
        if problem := next(iter(point.problems), None):
            return Obstacle(
                problem.key, problem.inputs | problem.enclosing.inputs, problem.distance, problem.inputs
            )
        return None if aim.shown_by(point.inputs, [wanted]) else Obstacle(wanted, aim.wanted[wanted], 1)

    usual = space.start
    guessed = ({**start, **guess} for start in starts[:1] for guess in aim.guesses)
    led = (space.editor.applied(start, (lead,)) for lead in aim.leads.get(wanted, ()) for start in starts)
    try:
        for space.start in chain(starts, (one for one in guessed if aim.shown_by(one, [wanted])), led):
            if not (outcome := climb(space, space.at(()), obstacle_in, _TRIES)).obstacle:
                return outcome.point.inputs
    finally:
        space.start = usual
    return None
