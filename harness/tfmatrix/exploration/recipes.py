"""For each block and branch the edits that reach it, and sets of inputs that reach many at once."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tfmatrix.exploration.inputs.edits import Edit, Edits, contradict, joined
from tfmatrix.exploration.simulation.records import Branch
from tfmatrix.exploration.solver import Climb, fewest_edits, reach
from tfmatrix.exploration.space import Point, Space
from tfmatrix.hcl.values import Inputs

_TRIES_FOR_A_BLOCK = 60
_TRIES_FOR_A_BRANCH = 6
_TRIES_TO_JOIN = 6
_TRIES_TO_MEND = 25
_JOINED_AT_ONCE = 12
_STARTS = 3  # for a block, each where other inputs decide it


@dataclass(frozen=True, slots=True)
class InputSet:
    point: Point
    goals: tuple[Branch, ...]  # those that it was made for


@dataclass(eq=False)
class Recipes:
    space: Space
    blocks: set[Branch]
    files: set[str]  # the module's own
    has_time: Callable[[], bool]
    edits: dict[Branch, Edits] = field(default_factory=dict)
    failed: dict[Branch, Climb] = field(default_factory=dict)
    apart: list[tuple[set[Branch], set[Branch]]] = field(default_factory=list)  # halves of sets that failed
    _clashing: list[set[Edit]] = field(default_factory=list)  # with the set that is being packed
    _sound: dict[Branch, tuple[int, Edits]] = field(default_factory=dict)  # under so many restrictions
    _tried: dict[Branch, list[Inputs]] = field(default_factory=dict)

    def discover(self, start: Point) -> None:
        """Each recipe shows the decisions behind it, which are solved in turn. Blocks come first."""
        self.edits = dict.fromkeys(start.simulation.reached, start.edits) | self.edits
        points = [start]
        pending: dict[bool, deque[tuple[Point, Branch]]] = {True: deque(), False: deque()}
        while points or (self.has_time() and any(pending.values())):
            if points:
                point = points.pop()
                for goal in sorted(point.simulation.gates):
                    if goal.file in self.files and goal not in self.edits:
                        pending[goal in self.blocks].append((point, goal))
            elif found := self._solve(*(pending[True] or pending[False]).popleft()):
                self.edits = dict.fromkeys(found.simulation.reached, found.edits) | self.edits
                points.append(found)

    def retry(self, key: object) -> None:
        """A problem turned out not to be one."""
        for goal, failure in list(self.failed.items()):
            if (
                failure.point.problem(key)
                and not (again := reach(self.space, failure.point.edits, [goal], 0)).obstacle
            ):
                del self.failed[goal]
                self.discover(again.point)

    def turn_on(self, start: Point, goal: Branch) -> None:
        """Fills what decides a block that the simulation is unsure of, and that a real plan lacked."""
        gate = start.simulation.unsure[goal]
        ranked = (
            pair for path in sorted(gate.inputs) for pair in self.space.editor.edits_of(start.inputs, path)
        )
        if edits := joined(edit for rank, edit in ranked if rank == 0 and edit.value != "false"):
            self.edits[goal] = edits

    def pack(self, goals: Sequence[Branch]) -> InputSet:
        """As many as go together, in their order. Those that cannot be had even alone move to `failed`."""
        packed = InputSet(self.space.at(()), ())
        self._clashing.clear()
        for at in range(0, len(goals), _JOINED_AT_ONCE):
            packed = self._with(packed, goals[at : at + _JOINED_AT_ONCE])
        return packed

    def _with(self, packed: InputSet, goals: Sequence[Branch]) -> InputSet:
        """Most recipes go together, so many are joined at once, and halved only if that fails."""
        simulation, edits, added = packed.point.simulation, packed.point.edits, list[Branch]()
        for goal in goals:
            if goal not in self.edits or self._is_kept_apart(goal, (*packed.goals, *added)):
                continue
            if packed.goals and goal in simulation.reached and goal not in simulation.unsure:
                packed = InputSet(packed.point, (*packed.goals, goal))
            elif not contradict(edits, self.edits[goal]) and not self._clashes(goal):
                edits = joined(edits, self.edits[goal])
                added.append(goal)
        if not added or not self.has_time():
            return packed
        if not (outcome := reach(self.space, edits, (*packed.goals, *added), 0)).obstacle:
            return InputSet(outcome.point, (*packed.goals, *added))
        # A recipe alone is far quicker to simulate than a whole set.
        if sum(map(self._mend, added)):
            return self._with(packed, added)
        if len(added) > 1:
            return self._with(self._with(packed, added[: len(added) // 2]), added[len(added) // 2 :])
        if added[0] in self.blocks:
            outcome = reach(self.space, edits, (*packed.goals, *added), _TRIES_TO_JOIN)
        if not outcome.obstacle:
            return InputSet(outcome.point, (*packed.goals, *added))
        if new := set(edits) - set(packed.point.edits):
            self._clashing.append(new)
        return packed

    def _clashes(self, goal: Branch) -> bool:
        """As all the blocks inside one that did not go with the set do."""
        return any(edits.issubset(self.edits[goal]) for edits in self._clashing)

    def _mend(self, goal: Branch) -> bool:
        """Whether the recipe had to change or go, for what real plans have taught since it was made."""
        learned = sum(map(len, self.space.restrictions.values()))
        if self._sound.get(goal) == (learned, self.edits[goal]):
            return False
        tries = _TRIES_TO_MEND if goal in self.blocks else _TRIES_FOR_A_BRANCH
        outcome = reach(self.space, before := self.edits[goal], [goal], tries)
        if outcome.obstacle:
            self.failed[goal] = outcome
            del self.edits[goal]
            return True
        self.edits[goal] = outcome.point.edits
        self._sound[goal] = learned, outcome.point.edits
        return outcome.point.edits != before

    def _solve(self, parent: Point, goal: Branch) -> Point | None:
        inputs, tried = parent.simulation.gates[goal].inputs, self._tried.setdefault(goal, [])
        if goal in self.edits or inputs in tried or len(tried) >= (_STARTS if goal in self.blocks else 1):
            return None
        tried.append(inputs)
        outcome = reach(self.space, parent.edits, [goal], self._tries(goal), focus=goal)
        if outcome.obstacle:
            self.failed[goal] = outcome
            return None
        if len(outcome.point.edits) <= len(parent.edits) + 1:
            return outcome.point
        return fewest_edits(
            self.space,
            outcome.point,
            lambda p: goal in p.simulation.reached and not p.problems,
            parent.edits,
            goal,
        )

    def _tries(self, goal: Branch) -> int:
        return _TRIES_FOR_A_BLOCK if goal in self.blocks else _TRIES_FOR_A_BRANCH

    def _is_kept_apart(self, goal: Branch, packed: tuple[Branch, ...]) -> bool:
        halves = (pair for first, second in self.apart for pair in ((first, second), (second, first)))
        return any(goal in own and not other.isdisjoint(packed) for own, other in halves)
