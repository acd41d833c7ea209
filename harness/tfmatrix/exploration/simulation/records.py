"""What a simulated plan shows."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tfmatrix.config.modules import File
from tfmatrix.hcl.syntax import Member
from tfmatrix.hcl.values import NO_INPUTS, Inputs, Value
from tfmatrix.model.addresses import member_path
from tfmatrix.model.results import Finding


class Branch(NamedTuple):
    """One side of a decision: a block or loop with or without instances, a branch, or a flag's value."""

    file: str  # in the tree
    offset: int
    side: bool = True


@dataclass(frozen=True, slots=True)
class Enclosing:
    """The blocks around something, and the inputs that could turn them off."""

    goals: tuple[Branch, ...] = ()
    inputs: Inputs = NO_INPUTS

    def __add__(self, inner: "Enclosing") -> "Enclosing":
        return Enclosing(self.goals + inner.goals, self.inputs | inner.inputs)


@dataclass(frozen=True, slots=True, eq=False)
class Argument:
    """An argument's value. For a nested block it is true, or null if the block has no instance."""

    path: str  # dotted, without indexes
    file: File
    member: Member
    value: Value
    enclosing: Enclosing

    def is_at(self, finding: Finding) -> bool:
        first, last = map(self.file.origin.line, self.file.document.lines(self.member))
        return finding.file == self.file.origin.file and first <= (finding.line or 0) <= last


@dataclass(frozen=True, slots=True, eq=False)
class EvaluatedBlock:
    """One instance of a resource, or anything else that holds arguments. It is the first of them itself."""

    address: str  # without instance keys
    arguments: list[Argument]

    @property
    def site(self) -> Branch:
        return Branch(self.arguments[0].file.path, self.arguments[0].member.start)

    @property
    def is_resource(self) -> bool:
        return self.arguments[0].member.name == "resource"

    @property
    def is_repetition(self) -> bool:
        """The `count` or `for_each` of a resource, a data source or a module call."""
        is_named = self.arguments[0].member.name in ("count", "for_each")
        return is_named and self.address.split(".")[-2:-1] != ["local"]

    def at(self, path: str) -> list[Argument]:
        return [argument for argument in self.arguments if argument.path == path]


@dataclass(frozen=True, slots=True, eq=False)
class Problem:
    """An error that a real plan would give."""

    key: Hashable  # the same for the same error under other inputs
    argument: Argument
    inputs: Inputs  # those that could mend it
    enclosing: Enclosing
    distance: int = 1
    is_forbidden: bool = False  # the module refuses these inputs itself
    about_content: bool = False  # about an input's own text, number or keys
    lacks_required: bool = False  # an argument that the provider requires is null
    nulls: Inputs = NO_INPUTS  # the inputs that it met as null
    missing: Inputs = NO_INPUTS  # the keys that it read by name, and a free-form map lacks
    is_own_fallback: bool = False  # as in `coalesce(var.a, null)`
    seen_as: Finding | None = None  # if it was learned from a real plan

    def is_shown_by(self, finding: Finding) -> bool:
        if self.seen_as:
            return (finding.file, finding.line, finding.title) == (
                self.seen_as.file,
                self.seen_as.line,
                self.seen_as.title,
            ) and finding.name == self.seen_as.name
        # The provider's error about a member of a set points at the resource.
        is_named = self.lacks_required and member_path(finding.name or "") == self.argument.path
        return self.argument.is_at(finding) or (is_named and finding.file == self.argument.file.origin.file)


@dataclass(slots=True)
class Simulation:
    """Of a whole plan, or of one local value, resource or output in it."""

    reached: set[Branch] = field(default_factory=set)
    gates: dict[Branch, Value] = field(default_factory=dict)  # goals that were close, and what decided each
    unsure: dict[Branch, Value] = field(default_factory=dict)  # reached, if an unknown value is not empty
    problems: list[Problem] = field(default_factory=list)
    blocks: list[EvaluatedBlock] = field(default_factory=list)

    def include(self, part: "Simulation", enclosing: Enclosing | None = None) -> None:
        if part.reached:
            self.reached |= part.reached
            self.unsure |= part.unsure
            for goal, decider in part.gates.items():
                self.add_gate(goal, decider)
        self.blocks += part.blocks
        for problem in part.problems:
            self.problems.append(
                replace(problem, enclosing=enclosing + problem.enclosing) if enclosing else problem
            )

    def add_gate(self, goal: Branch, decider: Value) -> None:
        if (known := self.gates.get(goal)) is not None:
            decider = decider.given(known.inputs, min(known.distance, decider.distance))
        if decider.inputs:
            self.gates[goal] = decider
