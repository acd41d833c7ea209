"""A cell with its configuration prepared and its releases chosen: what a host needs to decide it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tfmatrix.model.api import ApiSeed, ObjectAge
from tfmatrix.model.cells import DEFAULT_TIMEOUT, Assertions, Cell
from tfmatrix.model.rehearsals import Ages, Rehearsals
from tfmatrix.model.releases import Release
from tfmatrix.model.results import CellResult
from tfmatrix.model.workspace import Workspace
from tfmatrix.scenario.starts import Start, start_from
from tfmatrix.scenario.steps import CHECKS, Role, Step, steps_for
from tfmatrix.scenario.transcript import Snapshot


@dataclass(frozen=True, slots=True)
class Side:
    """One end of an upgrade, or the whole of a cell that has none."""

    workspace: Workspace
    fingerprint: str  # a digest of `workspace`
    core: Release
    providers: dict[str, Release]  # by the name that the configuration asks for
    folder: str = "."  # its root module, seen from the cell's


@dataclass(frozen=True, slots=True)
class Scenario:
    """What one worker does, in one folder. Unless it starts fresh, it takes over from the one before."""

    role: Role
    side: Side
    start: Start
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Job:
    header: CellResult  # what is known before anything runs
    target: Side
    before: tuple[Side, ...] = ()  # an upgrade's; each takes over the state of the one before it
    given: Snapshot | None = None  # the user's state, for the first of them
    whole_state: str | None = None  # its blob as it was before it was cut down, for masking
    assertions: Assertions = field(default_factory=Assertions)
    must_plan_resources: bool = False
    api: ApiSeed = field(default_factory=ApiSeed)
    timeout: int = DEFAULT_TIMEOUT
    substituted: tuple[str, ...] = ()  # providers that the GA build stands in for

    @property
    def baseline(self) -> Side | None:
        return self.before[-1] if self.before else None

    @property
    def sides(self) -> list[Side]:
        return [self.target, *self.before]

    @property
    def test_file(self) -> str | None:
        return self.target.workspace.tree.test_file

    @property
    def start(self) -> Start:
        """The cell's."""
        return self.given.start if self.given else Start.APPLIED if self.before else Start.FRESH

    @property
    def scenarios(self) -> list[Scenario]:
        """In the order to run."""
        if self.test_file:  # if it cannot be disarmed, a core can still say what is wrong with it
            steps: tuple[Step, ...] = CHECKS if self.target.workspace.unsafe else (Step.TEST,)
            return [Scenario(Role.CELL, self.target, Start.FRESH, steps)]
        scenarios = self.baselines(self.before)
        for role, start in ((Role.CELL, self.start), (Role.FRESH, Start.FRESH)):
            if steps := steps_for(role, start, self.header.rehearsals):
                scenarios.append(Scenario(role, self.target, start, steps))
        return scenarios

    def baselines(self, sides: Sequence[Side]) -> list[Scenario]:
        scenarios = []
        for at, side in enumerate(sides):
            start = self.start if at or self.given else Start.FRESH
            steps = steps_for(Role.BASELINE, start, Rehearsals())
            scenarios.append(Scenario(Role.BASELINE, side, start, steps))
        return scenarios

    @property
    def needs(self) -> list[tuple[Release, str]]:
        """Each release, with the core whose registry serves it."""
        pairs = ((r, side.core.name) for side in self.sides for r in (side.core, *side.providers.values()))
        return list(dict.fromkeys(pairs))

    @property
    def needs_apply(self) -> bool:
        return any(step.applies for scenario in self.scenarios for step in scenario.steps)

    @property
    def ages(self) -> tuple[ObjectAge, ...]:
        """In the order to run. A first plan, a destroy and a user's state gain nothing from a second one."""
        asked = self.header.rehearsals
        if self.test_file:  # what a test makes is new
            return (ObjectAge.NEW,)
        if asked.objects is not Ages.BOTH:
            return (ObjectAge(asked.objects),)
        compares = asked.applies or self.start is Start.APPLIED
        return (ObjectAge.NEW, ObjectAge.OLD) if compares else (ObjectAge.OLD,)


def start_of(cell: Cell) -> Start:
    return start_from(cell.baseline.files) if cell.baseline else Start.FRESH
