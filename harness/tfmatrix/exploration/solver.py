"""Working back from what stands in the way to the inputs that decide it, one edit at a time."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from tfmatrix.exploration.inputs.edits import Edit, Edits
from tfmatrix.exploration.simulation.records import Branch
from tfmatrix.exploration.space import Point, Space, fingerprint
from tfmatrix.hcl.values import NO_INPUTS, Inputs
from tfmatrix.support.shrinking import shrunk


@dataclass(frozen=True, slots=True)
class Obstacle:
    key: object
    inputs: Inputs
    distance: int
    first: Inputs = NO_INPUTS  # the likeliest of `inputs`
    goals_missed: int = 0
    is_forbidden: bool = False


@dataclass(frozen=True, slots=True)
class Climb:
    """The point with no obstacle if there is one, or else the nearest."""

    point: Point
    obstacle: Obstacle | None
    is_thorough: bool = True  # every single edit was tried, and every chain of edits that came nearer


def climb(
    space: Space,
    start: Point,
    obstacle_in: Callable[[Point], Obstacle | None],
    limit: int,
    may_edit: Callable[[Edit], bool] = lambda _: True,
    focus: Branch | None = None,
) -> Climb:
    """Follows an edit at once if it comes nearer or shows more inputs. The others are followed last."""
    best = Climb(start, obstacle_in(start))
    if best.obstacle is None:
        return best
    met, seen = set(best.obstacle.inputs), {fingerprint(start.inputs)}
    promising = [(start, best.obstacle, _edits(space, start, best.obstacle))]
    level: deque[tuple[Point, Obstacle]] = deque()
    is_thorough = False
    while limit > 0 and (promising or level):
        if not promising:
            is_thorough, (point, before) = True, level.popleft()
            promising.append((point, before, _edits(space, point, before, highest_rank=0)))
        point, before, edits = promising[-1]
        if (edit := next(edits, None)) is None:
            promising.pop()
            continue
        changed = (*(e for e in point.edits if e.path != edit.path or edit.value is None), edit)
        inputs = fingerprint(space.editor.applied(point.inputs, (edit,)))
        if inputs in seen or not may_edit(edit):
            continue
        seen.add(inputs)
        limit -= 1
        child = space.at(tuple(dict.fromkeys(changed)), focus)
        if (after := obstacle_in(child)) is None:
            return Climb(child, None)
        if after.goals_missed > before.goals_missed and not point.simulation.unsure:
            continue
        if _rank(child, after) < _rank(best.point, best.obstacle or after):
            best = Climb(child, after)
        is_past = after.key != before.key and not child.problem(before.key)
        if after.goals_missed <= before.goals_missed and (
            is_past or after.distance < before.distance or not after.inputs <= met
        ):
            met |= after.inputs
            promising.append((child, after, _edits(space, child, after)))
        else:
            level.append((child, after))
    return Climb(best.point, best.obstacle, is_thorough or not promising)


def reach(
    space: Space,
    edits: Edits,
    goals: Collection[Branch],
    limit: int,
    ignoring: object = None,
    focus: Branch | None = None,
    may_edit: Callable[[Edit], bool] = lambda _: True,
) -> Climb:
    """Inputs under which a plan has all of these goals, and no error."""

    def obstacle_in(point: Point) -> Obstacle | None:
        missed = [goal for goal in goals if goal not in point.simulation.reached]
        # Half of a swap says nothing of the goals yet.
        if missed and not (point.is_forbidden and point.edits and _makes_way(point, point.edits[-1])):
            gate = point.simulation.gates.get(missed[0])
            inputs, texts = gate.inputs if gate else NO_INPUTS, space.clues.texts.get(missed[0], ())
            named = frozenset(path for path in inputs if path[-1] in texts)
            return Obstacle(missed[0], inputs, gate.distance if gate else 99, named, len(missed))
        space.note_problems(point)
        for problem in point.problems:
            if problem.key != ignoring:
                inputs = problem.inputs | problem.enclosing.inputs
                return Obstacle(
                    problem.key, inputs, problem.distance, problem.inputs, 0, problem.is_forbidden
                )
        return None

    return climb(space, space.at(edits, focus), obstacle_in, limit, may_edit, focus)


def fewest_edits(
    space: Space, point: Point, holds: Callable[[Point], bool], kept: Edits = (), focus: Branch | None = None
) -> Point:
    def is_enough(needed: list[Edit]) -> bool:
        nonlocal point
        smaller = space.at(tuple(edit for edit in edits if edit in kept or edit in needed), focus)
        point = smaller if holds(smaller) else point
        return point is smaller

    edits = point.edits
    shrunk((edit for edit in edits if edit not in kept), is_enough)
    return point


def _edits(space: Space, point: Point, obstacle: Obstacle, highest_rank: int = 2) -> Iterator[Edit]:
    ranked = [
        (
            -1 if obstacle.is_forbidden and _makes_way(point, edit) else rank,
            obstacle.first and path not in obstacle.first,
            turn,
            -len(path),
            path,
            edit,
        )
        for path in obstacle.inputs
        for turn, (rank, edit) in enumerate(space.editor.edits_of(point.inputs, path))
        if rank <= highest_rank
    ]
    return (
        entry[-1] for entry in sorted(ranked, key=lambda entry: (bool(entry[1]), *entry[:1], *entry[2:5]))
    )


def _makes_way(point: Point, edit: Edit) -> bool:
    """It unsets an attribute beside the one that was set last, as a rule of "exactly one" asks."""
    if edit.value != "null" or len(edit.path) < 2:
        return False
    last = next((one.path for one in reversed(point.edits) if not one.empties), ())[: len(edit.path)]
    return last[:-1] == edit.path[:-1] and last != edit.path


def _rank(point: Point, obstacle: Obstacle) -> tuple[int, bool, int]:
    return obstacle.goals_missed, point.is_forbidden, len(point.problems)
