"""What a command asks. `results.json` stores it, so that `repro` can choose a cell again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from tfmatrix.model.module_folders import ModuleFolder
from tfmatrix.model.rehearsals import Ages


class SubjectKind(StrEnum):
    """What a question's path stands for."""

    MATRIX = "matrix"  # a file
    MODULES = "modules"  # each in or below a folder
    MODULE = "module"  # the one in a folder
    CHANGE = "change"  # the folders that were touched since `from_ref`
    RESOURCE_TYPES = "resource-types"  # the provider's own; the path is where the reports go


class VersionSearch(StrEnum):
    """How the releases are chosen."""

    NONE = "none"  # those that the options or the subject list
    STEPWISE = "stepwise"  # one major at a time, each from the state that the one before left
    FIRST_REPLACEMENT = "first-replacement"
    RANGE = "range"  # the lowest and highest that work, by bisection
    WHOLE_RANGE = "whole-range"  # the same, by trying every release


@dataclass(frozen=True, slots=True)
class Question:
    """In a results file, its paths start at that file's folder."""

    command: str
    # What is tested.
    path: str
    subject: SubjectKind = SubjectKind.MATRIX
    var_files: tuple[str, ...] = ()
    modules: tuple[ModuleFolder, ...] = ()
    out_of_scope: tuple[str, ...] = ()
    explore: bool | None = None  # None leaves it to the subject
    # Where an upgrade starts.
    from_google: str | None = None
    from_ref: str | None = None
    state: str | None = None
    assets: str | None = None
    # The steps, besides those that the subject asks for.
    apply: bool = False
    imports: bool = False
    tests: bool = False  # the modules' own, in the place of every other step
    objects: Ages | None = None
    # The versions.
    terraform: tuple[str, ...] = ()
    google: tuple[str, ...] = ()
    ga_for_beta: bool = False
    search: VersionSearch = VersionSearch.NONE

    @property
    def has_start(self) -> bool:
        return bool(self.from_google or self.from_ref or self.state)

    @property
    def asks_for_range(self) -> bool:
        return self.search in (VersionSearch.RANGE, VersionSearch.WHOLE_RANGE)

    def without_choices(self) -> "Question":
        """Without the steps and versions, which each cell's result repeats."""
        plain = replace(self, explore=None, apply=False, imports=False, objects=None, terraform=(), google=())
        return replace(plain, from_google=None, search=VersionSearch.NONE)

    def with_paths(self, move: Callable[[str], str]) -> "Question":
        return replace(
            self,
            path=move(self.path),
            var_files=tuple(map(move, self.var_files)),
            modules=tuple(replace(folder, path=move(folder.path)) for folder in self.modules),
            state=self.state and move(self.state),
            assets=self.assets and move(self.assets),
        )
