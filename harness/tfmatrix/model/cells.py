"""What to run. Cells hold host paths; the engine turns them into tasks, which do not."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath
from typing import Any

from tfmatrix.model.api import ApiSeed
from tfmatrix.model.families import pinned_by
from tfmatrix.model.outputs import Borrowed, Recorded
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import Release
from tfmatrix.model.results import LeftOut

DEFAULT_VARIANT = "default"
DEFAULT_TIMEOUT = 600
WORKSPACE = "terraform.workspace"
WORKSPACE_NAME = re.compile(r"[A-Za-z0-9_-][A-Za-z0-9_.-]{0,89}")


@dataclass(frozen=True, slots=True)
class Configuration:
    """A root module and its inputs."""

    path: str  # absolute
    ref: str | None = None  # read the repository at this git ref instead of the working tree
    vars: dict[str, Any] = field(default_factory=dict)  # these beat `var_files`
    var_files: tuple[str, ...] = ()  # absolute
    later_vars: dict[str, Any] = field(
        default_factory=dict
    )  # set since `ref`; only required variables take them
    workspace: str | None = None  # what `terraform.workspace` is, if anything says
    invent_vars: bool = False  # give required variables that have no value a plausible one
    redirect_to_self: bool = False  # registry calls to this repository use the working tree
    left_out: tuple[LeftOut, ...] = ()
    out_of_scope: tuple[str, ...] = ()  # providers, by source or by their last name
    override_data: dict[str, dict[str, Any]] = field(default_factory=dict)  # by address
    borrowed: tuple[Borrowed, ...] = ()  # the engine fills it in; `override_data` beats it
    recorded: Recorded | None = None  # it counts only in a cell that starts from that state
    only: tuple[str, ...] | None = None  # addresses: it keeps only these, and what they need
    # What a search chose. They give way to the user's values, and whoever chose them judges their errors.
    explored: dict[str, Any] = field(default_factory=dict)
    # In the place of invented values and defaults, where the two sides of an upgrade would differ in them.
    assumed: dict[str, Any] = field(default_factory=dict)
    edited: dict[str, bytes] = field(default_factory=dict)  # in the place of the repository's files
    # These start at `path`.
    test_file: str | None = None  # the one to run, in the place of every other step
    sampled_tests: tuple[str, ...] = ()  # their variables and overrides stand in for made-up values

    def testing(self, file: str) -> "Configuration":
        return replace(self, test_file=file, sampled_tests=(), left_out=(), explored={})


@dataclass(frozen=True, slots=True)
class Baseline:
    """Where an upgrade starts. Everything is spelled out, also what is the same as in the cell."""

    configuration: Configuration
    core: Release
    pins: dict[str, str]  # provider name -> version
    files: dict[str, str] = field(
        default_factory=dict
    )  # of a start that the user gives: key -> absolute path
    label: str = ""  # as in `BaselineRecord`; neither holds a host path or a variable's value
    key: str = ""
    earlier: tuple["Baseline", ...] = ()  # applied in turn before it, so that it takes their state over

    def changing(self, change: Callable[[Configuration], Configuration]) -> "Baseline":
        """Its configuration, and those before it."""
        earlier = tuple(one.changing(change) for one in self.earlier)
        return replace(self, configuration=change(self.configuration), earlier=earlier)


@dataclass(frozen=True, slots=True)
class Assertions:
    present: tuple[str, ...] = ()  # address globs
    absent: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Cell:
    fixture: str
    variant: str
    core: Release
    provider: Release | None  # the column; None off the provider axis
    configuration: Configuration
    baseline: Baseline | None = None
    assertions: Assertions = Assertions()
    rehearsals: Rehearsals = field(default_factory=Rehearsals)
    skip: str | None = None
    api: ApiSeed = field(default_factory=ApiSeed)
    timeout: int = DEFAULT_TIMEOUT  # seconds
    must_plan_resources: bool = False  # a plan without a resource proves nothing, so it is inconclusive
    held: dict[str, str] = field(default_factory=dict)  # versions for providers other than the column's
    notes: tuple[str, ...] = ()  # shown with the result, such as why an upgrade has no baseline
    error: str | None = None  # a mistake in the fixture's files; the cell only keeps its place in the report
    explore: bool | None = None  # None leaves it to the command
    environment: dict[str, Any] = field(default_factory=dict)  # guessed values of what nothing sets
    state: str | None = None  # the file that its variant declares, whether or not it starts from that
    may_leave_out: bool = True  # run again without what the GA build refuses
    test_files: tuple[str, ...] = ()  # each runs by itself
    only_tests: bool = False  # nothing asks for a first plan, to which the tests give no inputs

    @property
    def id(self) -> str:
        releases = [f"{release.name}-{release.version}" for release in (self.core, self.provider) if release]
        return "/".join([self.fixture, self.variant, *releases])

    @property
    def pins(self) -> dict[str, str]:
        return self.held | column_pins(self.provider)

    @property
    def is_on_a_state(self) -> bool:
        return bool(self.baseline and self.baseline.files)

    @property
    def state_name(self) -> str:
        """For reports, which hold no host path."""
        return f"{PurePath(self.state or '').name} of {self.fixture}"

    def changing(self, change: Callable[[Configuration], Configuration]) -> "Cell":
        """On both sides of an upgrade, or the difference would look like a change."""
        start = self.baseline and self.baseline.changing(change)
        return replace(self, configuration=change(self.configuration), baseline=start)

    def with_inputs(self, explored: dict[str, Any]) -> "Cell":
        return self.changing(partial(replace, explored=explored))

    def starting_side(self) -> "Cell":
        """A first plan of where its upgrade starts."""
        start, column = self.baseline, self.provider
        assert start
        provider = column and replace(column, version=start.pins.get(column.name, column.version))
        return replace(
            self,
            core=start.core,
            provider=provider,
            configuration=start.configuration,
            held=start.pins,
            baseline=None,
        )

    def testing(self, file: str) -> "Cell":
        """One of its test files."""
        configuration = self.configuration.testing(file)
        return replace(self, configuration=configuration, baseline=None, rehearsals=Rehearsals(tests=True))

    def without(self, parts: tuple[LeftOut, ...]) -> "Cell":
        return self.changing(partial(replace, left_out=parts))

    def borrowing(self, before: tuple[Borrowed, ...], after: tuple[Borrowed, ...]) -> "Cell":
        start = self.baseline and self.baseline.changing(partial(replace, borrowed=before))
        return replace(self, configuration=replace(self.configuration, borrowed=after), baseline=start)


def column_pins(provider: Release | None) -> dict[str, str]:
    """The provider versions that a column fixes. A google-beta column keeps both builds in step."""
    if provider is None:
        return {}
    return dict.fromkeys(pinned_by(provider.name), provider.version)
