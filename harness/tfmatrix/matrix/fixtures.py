"""A matrix as loaded: paths are absolute and defaults are filled in, but versions are still selectors."""

from dataclasses import dataclass, field
from typing import Any

from tfmatrix.matrix.document import Place
from tfmatrix.matrix.expectations import ExpectRule
from tfmatrix.matrix.selectors import Selector
from tfmatrix.model.api import ApiSeed
from tfmatrix.model.cells import DEFAULT_TIMEOUT, DEFAULT_VARIANT, Assertions, Configuration
from tfmatrix.model.module_folders import ModuleFolder
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.results import Untested

Axes = dict[str, tuple[Selector, ...]]  # by the name of a core or provider


@dataclass(frozen=True, slots=True)
class Upgrade:
    """`upgrade_from`. What it leaves out is the same as in the cell."""

    place: Place
    cores: dict[str, Selector] = field(default_factory=dict)
    providers: dict[str, Selector] = field(default_factory=dict)
    vars: dict[str, Any] = field(default_factory=dict)
    path: str | None = None
    ref: str | None = None
    files: dict[str, str] = field(default_factory=dict)  # as in `Baseline`
    pinned: frozenset[str] = frozenset()  # cores and providers that start on the cell's own release
    earlier: Configuration | None = None  # with the inputs that fixture.yaml gave at `ref`


@dataclass(frozen=True, slots=True)
class InputSource:
    """Which of a variant's inputs come from its folder's fixture.yaml, and so have a history of their own."""

    folder: str
    matrix_keys: frozenset[str]  # those that the matrix sets, which beat the file's
    fixture_vars: dict[str, Any]
    variant_vars: dict[str, Any]
    var_files: int  # how many of the configuration's are not from the command line


@dataclass(frozen=True, slots=True)
class Variant:
    configuration: Configuration
    name: str = DEFAULT_VARIANT
    assertions: Assertions = field(default_factory=Assertions)
    upgrade: Upgrade | None = None
    rehearsals: Rehearsals = field(default_factory=Rehearsals)
    skip: str | None = None
    source: InputSource | None = None
    explore: bool | None = None
    state: str | None = None  # the file may be absent
    test_files: tuple[str, ...] = ()  # as in `Cell`
    only_tests: bool = False


@dataclass(frozen=True, slots=True)
class Fixture:
    name: str
    place: Place
    cores: Axes
    providers: Axes
    variants: tuple[Variant, ...]
    rules: tuple[ExpectRule, ...] = ()
    api: ApiSeed = field(default_factory=ApiSeed)
    timeout: int = DEFAULT_TIMEOUT
    description: str = ""
    fails_alone: bool = False  # a mistake in it may be its folder's own, and must not end the run
    error: str | None = None  # such a mistake


@dataclass(frozen=True, slots=True)
class Matrix:
    fixtures: tuple[Fixture, ...]
    allow_unavailable: tuple[str, ...] = ()
    excuse: bool = True  # findings outside the declared ranges
    modules: tuple[ModuleFolder, ...] = ()
    untested: tuple[Untested, ...] = ()  # what the search for fixtures passed over

    @property
    def descriptions(self) -> dict[str, str]:
        return {fixture.name: fixture.description for fixture in self.fixtures if fixture.description}
