"""The variable files of a changed repository: whose environments they are, and which came or went."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import cache, cached_property
from pathlib import Path

from tfmatrix.changes.reach import Reach
from tfmatrix.config.checkout import Checkout, lineage
from tfmatrix.config.filenames import is_automatic_variables, is_sample_variables
from tfmatrix.config.packages import Package, join, parent, relative
from tfmatrix.matrix.fixtures import Variant
from tfmatrix.matrix.folders import FIXTURE_FILES
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.model.terragrunt import UNIT_FILE
from tfmatrix.prepare.terragrunt.files import listed
from tfmatrix.selection.modules import (
    NOT_MODULES,
    fixtures_of,
    is_fixture_path,
    module_entry,
    var_files_in,
)
from tfmatrix.selection.variable_files import layered, required_in, variable_layers
from tfmatrix.support.text import one_line
from tfmatrix.support.wording.reasons import Unused

_VARIABLES = re.compile(r"[^.].*\.tfvars(\.json)?", re.DOTALL)
_LEVELS_OF_VARIABLES = 3  # how far below its folder a variable file may lie: `envs/prod/terraform.tfvars`


class VariableFiles:
    """Paths start at the top of the repository."""

    def __init__(
        self,
        before: Checkout,
        after: Package,
        known: Set[str],
        folders: Collection[str],
        reach: Reach,
        reach_before: Reach,
        given: Sequence[str],
    ) -> None:
        """`given` are the files of `--var-file`, which take the place of all environments."""
        self._before, self._after, self._top = before, after, after.top
        self._known, self._folders, self._reach, self._has_given = known, folders, reach, bool(given)
        self.given = [path for file in given if (path := after.locate(Path(file).absolute()))]
        self._reach_before = reach_before
        self.environments, self.lost = cache(self._find_environments), cache(self._find_lost)
        self._var_files, self._earlier_layers = cache(self._find_var_files), cache(self._find_earlier_layers)
        self.set_by_strays = cache(self._find_set_by_strays)
        self._lower_var_files: dict[str, list[str]] = {}
        for path in sorted(filter(is_variable_file, self._known)):
            above = [*reversed([".", *lineage(path)][:-1])][:_LEVELS_OF_VARIABLES]
            if (owner := next((f for f in above if f in self._folders), None)) and owner != parent(path):
                self._lower_var_files.setdefault(owner, []).append(path)

    def _find_environments(self, folder: str) -> list[list[str]]:
        """The variable files of each one that is worked out."""
        layers = variable_layers(self._top / folder, [self._top / file for file in self._var_files(folder)])
        return [[file.relative_to(self._top).as_posix() for file in files] for files in layers]

    def _find_var_files(self, folder: str) -> list[str]:
        """Those beside a folder's code or below it that make up its environments."""
        names = self._after.entries(folder)
        if self._has_given or not names.keys().isdisjoint([UNIT_FILE, *FIXTURE_FILES]):
            return []
        beside = var_files_in(self._top / folder) if any(map(_VARIABLES.fullmatch, names)) else []
        files = [*(join(folder, file.name) for file in beside), *self._lower_var_files.get(folder, ())]
        return [
            file
            for file in files
            if self._after.entry(file)
            and is_fixture_path(file)
            and not self._is_no_environment(file, folder)
            and self._reach.sets_variables_of(file, folder)
        ]

    def _find_lost(self, folder: str) -> list[str]:
        if self._has_given or listed(self._after).is_unit(folder):
            return []
        beside = (
            join(folder, name) for name in self._before.entries(folder) if not is_automatic_variables(name)
        )
        files = (*filter(is_variable_file, beside), *self._lower_var_files.get(folder, ()))
        renamed = set(map(self._before.earlier_path, self._var_files(folder)))
        return [file for file in files if not self._after.entry(file) and file not in renamed]

    def dissolved_layers(self, folder: str, files: list[str]) -> list[str]:
        """The environment's files in the base, if one that lay under it is gone."""
        if not (files and (lost := self.lost(folder))):
            return []
        own = (one for one in self._earlier_layers(folder) if one[-1] == files[-1])
        return next((one for one in own if not set(lost).isdisjoint(one)), [])

    def _find_earlier_layers(self, folder: str) -> list[list[str]]:
        files = filter(self._before.entry, (*self.lost(folder), *self._var_files(folder)))
        names = {file: self._reach_before.names_set_by(file) for file in files}
        return layered(names, required_in(self._top / folder))

    def existed(self, file: str, folder: str, earlier: str) -> bool:
        places = (self._before.earlier_path(file), join(earlier, relative(file, folder)))
        return any(map(self._before.entry, places))

    def named_in_fixture_file(self, folder: str) -> list[str]:
        files = (
            file
            for variant in declared_variants(self._after, folder)
            for file in variant.configuration.var_files
        )
        return [path for file in files if (path := self._after.locate(Path(file)))]

    def _find_set_by_strays(self, folder: str) -> set[str]:
        """The variables that a file sets which fits this folder, but is of no environment."""
        fitting = (file for file in self._stray_files if self._reach.sets_variables_of(file, folder))
        return set[str]().union(*map(self._reach.names_set_by, fitting))

    @cached_property
    def _stray_files(self) -> list[str]:
        files = [path for path in self._known if is_variable_file(path) and self._after.entry(path)]
        above = {folder for file in files for folder in [".", *lineage(file)] if folder in self._folders}
        owned = {
            f for folder in above for f in (*self._var_files(folder), *self.named_in_fixture_file(folder))
        }
        owned.update(self.given)
        automatic = (file for file in files if is_automatic_variables(posixpath.basename(file)))
        owned.update(file for file in automatic if parent(file) in self._folders)
        return [file for file in files if file not in owned and not self._is_no_environment(file)]

    def _is_no_environment(self, file: str, folder: str = ".") -> bool:
        """A sample, or a test's. But `envs/test` holds only settings, like its neighbours."""
        part, beside = skipped_part(relative(file, folder)), self._after.entries(parent(file))
        is_stage = part == "test" == posixpath.basename(parent(file)) and all(
            "tfvars" in name or "backend" in name for name in beside
        )
        return bool(is_sample_variables(file) or (part and not is_stage))

    def unread(self, paths: Iterable[str]) -> Iterator[Untested]:
        """`paths` changed, and no folder reads them."""
        for path in sorted(filter(is_variable_file, paths)):
            if self._is_no_environment(path):
                yield Untested(one_line(path), Unused.SAMPLE_VARIABLES.value)
            else:
                why = Unused.CHANGED_VARIABLES if self._after.entry(path) else Unused.DELETED_VARIABLES
                yield Untested(one_line(path), why.value, is_gap=True)


def is_variable_file(path: str) -> bool:
    name = posixpath.basename(path)
    return bool(_VARIABLES.fullmatch(name)) and "backend" not in name


def skipped_part(path: str) -> str | None:
    """Only what lies inside such a folder: `envs/test` is an environment like any other."""
    return next((part for part in path.split("/")[:-1] if part in NOT_MODULES), None)


def declared_variants(package: Package, folder: str) -> Sequence[Variant]:
    if package.entries(folder).keys().isdisjoint(FIXTURE_FILES):
        return []
    try:
        return fixtures_of([module_entry(folder, folder)], package.top)[0].variants
    except ConfigError:
        return []
