"""One option at a time, as a caller sets them. Many at once hide what each needs of the others."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from tfmatrix.exploration.inputs.edits import Edit, Edits, joined
from tfmatrix.exploration.simulation.records import Argument
from tfmatrix.exploration.space import Point, Space
from tfmatrix.hcl.type_constraints import ANY, TypeKind
from tfmatrix.hcl.values import KEY, Entries, InputPath, all_inputs

_PLANS_FOR_A_VALUE = 2


class Options:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._read: set[Argument] = set()
        self._met: set[InputPath] = set()
        self._allowed: dict[Edit, Edits] = {}  # each value that a validation lists, with what puts it to use
        self._plans: Counter[Edit] = Counter()

    def try_each(self, recipes: Iterable[Edits], has_time: Callable[[], bool]) -> None:
        """In the simulation, each beside the fewest others with which a resource reads it."""
        space = self._space
        given = space.assembly.inputs.given
        self._try(space.at(()), [(name,) for name in space.clues.declared if name not in given], has_time)
        for edits in sorted(dict.fromkeys(recipes), key=len):
            if has_time() and not (point := space.at(edits)).problems:
                self._try(point, sorted(self._newly_read(point)), has_time)

    def next_set(self) -> Point | None:
        """Allowed values that no plan has passed with, as many as go together. Only a provider can tell."""
        space, chosen = self._space, dict[InputPath, Edit]()
        point = space.at(())
        for edit, needs in self._allowed.items():
            if edit.path in chosen or self._plans[edit] >= _PLANS_FOR_A_VALUE or self._has_passed(edit):
                continue
            more = space.at(joined(needs, point.edits, [edit]))
            space.note_problems(more)
            if not more.problems:
                point, chosen[edit.path] = more, edit
            elif space.at(joined(needs, [edit])).problems:
                self._plans[edit] = _PLANS_FOR_A_VALUE
        self._plans.update(chosen.values())
        return point if chosen else None

    def _has_passed(self, edit: Edit) -> bool:
        return any(json.dumps(point.value_at(edit.path)) == edit.value for point in self._space.passed)

    def _newly_read(self, point: Point) -> set[InputPath]:
        sent = (a for block in point.simulation.blocks if block.is_resource for a in block.arguments)
        new = [argument for argument in sent if argument not in self._read]
        self._read.update(new)
        paths = set(all_inputs(*(argument.value for argument in new)) - self._met)
        self._met |= paths
        for path in sorted(paths):
            self._allowed |= dict.fromkeys(self._allowed_edits(path), point.edits)
        return paths

    def _try(self, point: Point, paths: Iterable[InputPath], has_time: Callable[[], bool]) -> None:
        for path in paths:
            for edit in self._edits(point, path):
                if has_time():
                    self._space.note_problems(self._space.at(joined(point.edits, [edit])))

    def _edits(self, point: Point, path: InputPath) -> Iterator[Edit]:
        yield from (edit for rank, edit in self._space.editor.edits_of(point.inputs, path) if rank == 0)
        yield from self._allowed_edits(path)

    def _allowed_edits(self, path: InputPath) -> list[Edit]:
        return [Edit(path, json.dumps(value)) for value in self._space.clues.about(path).allowed]


def needed_at_plan(space: Space) -> list[str]:
    """The texts that decide a `count` or `for_each`. A caller cannot pass what only an apply gives."""
    paths = set[InputPath]()
    for point in space.passed:
        for block in point.simulation.blocks:
            if block.is_repetition:
                value = block.arguments[-1].value
                keys = value.data.names.values() if isinstance(value.data, Entries) else ()
                members = value.data if isinstance(value.data, list) else ()
                paths |= value.inputs | all_inputs(*keys, *members)

    def may_come_from_a_resource(path: InputPath) -> bool:
        is_text = (space.clues.type_at(path) or ANY).kind is TypeKind.STRING
        return is_text and path[-1] != KEY and not space.clues.about(path).literals

    names = ("var." + ".".join(path).replace(".[", "[") for path in paths if may_come_from_a_resource(path))
    return sorted(names)
