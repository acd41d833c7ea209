"""A module's inputs as a space to search: each set of edits leads to a simulated plan."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from tfmatrix.exploration.inputs.clues import Clues
from tfmatrix.exploration.inputs.edits import Edits, InputEditor, leaves
from tfmatrix.exploration.inputs.samples import samples_of
from tfmatrix.exploration.restrictions import Restriction, ValueAt
from tfmatrix.exploration.simulation.records import Branch, Problem, Simulation
from tfmatrix.exploration.simulation.simulator import SchemaOf, Simulator
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.syntax import string
from tfmatrix.hcl.type_constraints import TypeKind, read_type
from tfmatrix.hcl.values import KEY, InputPath, Inputs, union
from tfmatrix.model.releases import OPENTOFU, Release
from tfmatrix.model.versions import Version
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.inputs.of_tests import without_secrets

_FIRST_TO_SHORT_CIRCUIT = {OPENTOFU: Version(1, 10), "terraform": Version(1, 12)}
_REFITS = 6


@dataclass(frozen=True, slots=True)
class Point:
    edits: Edits
    inputs: dict[str, Any]
    simulation: Simulation
    problems: list[Problem]
    value_at: ValueAt  # of an input, or of its default

    def problem(self, key: object) -> Problem | None:
        return next((problem for problem in self.problems if problem.key == key), None)

    def guard_of(self, problem: Problem) -> Inputs:
        """The inputs that decide the innermost block, loop or branch around the problem."""
        sides = (goal._replace(side=not goal.side) for goal in problem.enclosing.goals[-1:])
        return union(gate.inputs for side in sides if (gate := self.simulation.gates.get(side)))

    @property
    def is_forbidden(self) -> bool:
        return any(problem.is_forbidden for problem in self.problems)


class Space:
    def __init__(self, assembly: Assembly, schema_of: SchemaOf, core: Release) -> None:
        self.assembly = assembly
        self.start: dict[str, Any] = assembly.inputs.invented  # what edits apply to
        self.restrictions: dict[Branch, list[Restriction]] = {}  # learned from real plans, by where they hold
        self.passed: list[Point] = []  # by real plans
        self.imagined: set[object] = set()  # problems that a real plan did not have
        self.suspicious: dict[object, Point] = {}  # problems that may be the module's, with the fewest edits
        self.lacks_beta = False  # the GA build stands in for it
        variables = {variable.labels[0]: variable for variable in assembly.root.of_kind("variable")}
        self.clues = Clues(
            {name: read_type(v.argument("type")) for name, v in variables.items()},
            {name: string(v.argument("description")) or "" for name, v in variables.items()},
        )
        defaults = {name: constant(variable.argument("default")) for name, variable in variables.items()}
        # An edited default is shown in reports.
        shown = {name: without_secrets(variables[name], default) for name, default in defaults.items()}
        self.editor = InputEditor(self.clues, shown)
        for name, default in defaults.items():
            self.clues.note_example((name,), default)
        short_circuits = Version.parse(core.version) >= _FIRST_TO_SHORT_CIRCUIT[core.name]
        self.simulator = Simulator(
            assembly.root, assembly.inputs.given, self.clues, schema_of, short_circuits
        )

    def read_samples(self) -> None:
        for name, sample in samples_of(self.assembly):
            for path, value in leaves(sample, (name,)):
                self.clues.note_example(path, value)
                if (wanted := self.clues.type_at(path)) and value not in (None, "", [], {}):
                    self.clues.about(path).samples.append(value)
                    if wanted.kind is TypeKind.MAP and isinstance(value, dict):
                        self.clues.about((*path, KEY)).samples.extend(value)

    def at(self, edits: Edits, focus: Branch | None = None) -> Point:
        inputs = self.editor.applied(self.start, edits)
        for _ in range(_REFITS):  # a simulation shows how the values are used, and so what they should be
            simulation = self.simulator.run(inputs, focus)
            simulated, inputs = inputs, self.editor.applied(self.start, edits)
            if inputs == simulated:
                break
        if focus in simulation.unsure:  # perhaps only because of an error elsewhere
            return self.at(edits)
        return self._point(edits, simulated, simulation)

    def note_problems(self, point: Point) -> None:
        if point.is_forbidden:
            return
        for problem in self.worth_blaming(point):
            earlier = self.suspicious.get(problem.key)
            is_simpler = not earlier or (len(point.problems), len(point.edits)) < (
                len(earlier.problems),
                len(earlier.edits),
            )
            if is_simpler and (problem.missing or not problem.about_content or self.chosen(point, problem)):
                self.suspicious[problem.key] = point

    def chosen(self, point: Point, problem: Problem) -> InputPath | None:
        """The input whose value a validation lists, if no made-up content has a part in the problem."""
        if problem.seen_as and self.lacks_beta:  # that build may take more values
            return None
        texts = [path for path in problem.inputs if not isinstance(point.value_at(path), bool)]
        inner = [path for path in texts if not any(other[: len(path)] == path != other for other in texts)]
        is_listed = len(inner) == 1 and point.value_at(inner[0]) in [*self.clues.about(inner[0]).allowed]
        return inner[0] if is_listed else None

    def worth_blaming(self, point: Point) -> list[Problem]:
        """Few modules mean to take an explicit null, so only a branch that tests for one must work."""
        nulls = {edit.path for edit in point.edits if edit.value == "null"}
        if not all(self.clues.about(path).expects_null for path in nulls):
            return []
        return [p for p in point.problems if not nulls or nulls <= point.guard_of(p) - p.nulls]

    def with_inputs(self, inputs: dict[str, Any]) -> Point:
        return self._point((), inputs, self.simulator.run(inputs))

    def _point(self, edits: Edits, inputs: dict[str, Any], simulation: Simulation) -> Point:
        found, value_at = list(simulation.problems), partial(self.editor.value_at, inputs)
        for block in simulation.blocks if self.restrictions else ():
            for restriction in self.restrictions.get(block.site, ()):
                if problem := restriction.problem_in(block, value_at):
                    found.append(problem)
        problems = {problem.key: problem for problem in found if problem.key not in self.imagined}
        return Point(edits, inputs, simulation, list(problems.values()), value_at)


def fingerprint(inputs: dict[str, Any]) -> str:
    return json.dumps(inputs, sort_keys=True)
