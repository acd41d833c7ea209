"""The folders that a change touches, as fixtures."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from tfmatrix.changes.base import Base, changed_paths, known_paths, moved_folders
from tfmatrix.changes.pipelines import Pipelines
from tfmatrix.changes.reach import Reach
from tfmatrix.config.checkout import Checkout, lineage
from tfmatrix.config.filenames import is_automatic_variables, is_configuration
from tfmatrix.config.packages import Package, join, parent, relative
from tfmatrix.matrix.document import Place
from tfmatrix.matrix.fixtures import Fixture, Upgrade
from tfmatrix.matrix.folders import FIXTURE_FILES
from tfmatrix.matrix.history import LOCK_FILE
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.model.review import Presence, Touched
from tfmatrix.model.terragrunt import UNIT_FILE, UNREAD_FILES
from tfmatrix.prepare.builder import Builder
from tfmatrix.prepare.terragrunt.files import listed
from tfmatrix.selection.changed_variables import (
    VariableFiles,
    declared_variants,
    is_variable_file,
    skipped_part,
)
from tfmatrix.selection.modules import (
    MAX_MODULES,
    fixtures_of,
    is_fixture_path,
    module_entry,
)
from tfmatrix.selection.passed_over import CACHES
from tfmatrix.selection.units import TouchedUnits
from tfmatrix.selection.variable_files import plans_on_defaults
from tfmatrix.support.paths import cache_dir
from tfmatrix.support.text import one_line
from tfmatrix.support.wording.reasons import Unused


@dataclass(frozen=True, slots=True)
class Candidate:
    touched: Touched
    folder: str
    fixture: Fixture | None = None  # None if it is deleted
    only_by_name: bool = False  # no more than a string that could be a path leads to the changed files
    is_optional: bool = False  # it counts only if the change does something there
    new_file: str = ""  # of an environment that may have run on the defaults until now
    is_first_file: bool = False


class TouchedFolders:
    """From a base to the working tree. Paths start at the top of the repository."""

    def __init__(self, base: Base, directory: Path, builder: Builder, var_files: Sequence[str]) -> None:
        self._base, self._top, self._builder = base, base.top, builder
        before, self._after = builder.repository(base.top, base.ref), builder.repository(base.top, None)
        assert isinstance(before, Checkout)
        self._before = before
        self.directory = directory.resolve().relative_to(base.top).as_posix()
        cache = self._after.locate(cache_dir())  # in CI it often lies inside the checkout

        def counts(path: str) -> bool:
            return CACHES.isdisjoint(path.split("/")) and cache not in lineage(path)

        self._changed = set(filter(counts, changed_paths(before, self._after)))
        self._known = set(filter(counts, known_paths(before))) | self._changed
        self._changed -= set(self._declared_states())
        named = sorted({parent(path) for path in self._known if _makes_a_folder(posixpath.basename(path))})
        self._folders = {folder: None for folder in named if _holds_configuration(self._after, folder)}
        self._gone = [f for f in named if f not in self._folders and _holds_configuration(before, f)]
        self._reach = Reach(self._after, self._changed, self._folders)
        self._reach_before = Reach(before, (), ())
        self.variables = VariableFiles(
            before, self._after, self._known, self._folders, self._reach, self._reach_before, var_files
        )
        self._pipelines = Pipelines(before, self._after)
        self._units = TouchedUnits(before, self._after, self._changed, self._folders, self._reach)
        self.untested: list[Untested] = []
        self._others = {path for path in self._changed if not _is_terraform_file(path)}
        self._variable_files = set(self.variables.given)
        self.candidates = self._candidates() if self._changed else []

    @property
    def data_files(self) -> frozenset[str]:
        """The changed files that only an expression can read."""
        return frozenset(self._others - self._variable_files)

    def readers(self) -> Iterator[Candidate]:
        """The folders that read a state, as if they were touched."""
        touched = {candidate.folder for candidate in self.candidates}
        for folder in filter(lambda folder: self._units.may_follow(folder, touched), self._state_readers):
            if _holds_configuration(self._before, folder) and not self._why_skipped(folder, folder):
                yield from self._in_folder(folder, folder, even_untouched=True)

    @cached_property
    def _state_readers(self) -> list[str]:
        return [
            folder
            for folder in self._folders
            if self._reach.reads_a_state(folder) or self._units.is_reader(folder)
        ]

    def _declared_states(self) -> Iterator[str]:
        """They say what is deployed, and are no part of the change."""
        if all(map(_is_terraform_file, self._changed)):
            return
        for folder in {parent(path) for path in self._known if posixpath.basename(path) in FIXTURE_FILES}:
            states = (variant.state for variant in declared_variants(self._after, folder))
            yield from filter(None, (self._after.locate(Path(state)) for state in states if state))

    def _candidates(self) -> list[Candidate]:
        new = {folder: None for folder in self._folders if not _holds_configuration(self._before, folder)}
        moved = moved_folders(self._before, self._after, self._gone, [*new])
        # A module's callers name its folder, so only what has a state of its own can move.
        moved = {to: source for to, source in moved.items() if self._is_deployed(to)}
        has_readers = cache(lambda: any(map(self.is_asked_for, self._state_readers)))
        found = [
            candidate
            for folder in self._folders
            if self.is_asked_for(folder) or (self._is_deployed(folder) and has_readers())
            for candidate in self._in_folder(folder, moved.get(folder, None if folder in new else folder))
        ]
        for folder in filter(self.is_asked_for, self._gone):
            was_deployed = LOCK_FILE in self._before.entries(folder) or self._reach_before.has_backend(folder)
            if folder not in moved.values() and (was_deployed or not skipped_part(folder)):
                lost = tuple(sorted(path for path in self._changed if parent(path) == folder))
                found.append(Candidate(Touched(one_line(folder), Presence.DELETED, lost), folder))
        if len(found) > MAX_MODULES:
            raise ConfigError(
                f"{self._top}: the change touches more than {MAX_MODULES:,} folders. Name a part."
            )
        read = {path for candidate in found for path in candidate.touched.through}
        read.update(self._before.earlier_path(path) for path in [*read])
        asked = filter(self.is_asked_for, self._changed - read)
        gone = set(self._gone)
        self.untested += self.variables.unread(p for p in asked if gone.isdisjoint(lineage(p)))
        self.untested += self._unread_units()
        unread = (
            path for path in self._others - read if self.is_asked_for(path) or not self._is_in_a_folder(path)
        )
        self.untested += self._pipelines.changes(unread, self._units.environment())
        self.untested += self._taken_states([folder for folder in new if folder not in moved])
        return found

    def _in_folder(
        self, folder: str, earlier: str | None, *, even_untouched: bool = False
    ) -> Iterator[Candidate]:
        """`earlier` is where the base has it."""
        names = self._after.entries(folder).keys() | self._before.entries(earlier or folder).keys()
        inputs = [join(folder, name) for name in names if is_automatic_variables(name)] + self.variables.given
        own = [*inputs, *(join(folder, name) for name in (LOCK_FILE, UNIT_FILE, *FIXTURE_FILES))]
        shared = self._reach.configuration(folder).union(*map(self._reach.behind, own))
        of_unit = self._units.changed_files(folder, earlier)
        is_perhaps = bool(of_unit) and not shared and not self._units.is_near(folder, of_unit)
        shared |= of_unit
        environments = self.variables.environments(folder)
        layers = [[self._top / file for file in files] for files in environments]
        lost = self.variables.lost(folder) if len(environments) < 2 else []
        named = {
            f"{folder}:{relative(files[-1], folder)}" if environments[1:] else folder: files
            for files in environments
        }
        was_automatic = any(
            is_automatic_variables(posixpath.basename(self._before.earlier_path(files[-1])))
            and parent(self._before.earlier_path(files[-1])) == earlier
            for files in environments
        )
        has_defaults = bool(earlier) and not was_automatic and plans_on_defaults(self._top / folder, layers)
        if not environments or has_defaults:
            named[f"{folder}:defaults" if environments else folder] = []
        for name, own_files in named.items():
            files = own_files or self.variables.named_in_fixture_file(folder)
            self._variable_files.update(*map(self._reach.behind, files))
            was = self.variables.dissolved_layers(folder, own_files) if environments else lost[:1]
            through = shared.union(*map(self._reach.behind, files), self._changed.intersection(was))
            data = self._reach.data(folder, [*inputs, *files])
            if not (through or data or even_untouched):
                continue
            if why := self._why_skipped(folder, name):
                self.untested += [why] * self.is_asked_for(folder)
                continue
            is_new = earlier is None or (
                own_files
                and (lost or environments[1:] or has_defaults)
                and not self.variables.existed(files[-1], folder, earlier)
            )
            presence = Presence.ADDED if is_new else Presence.CHANGED
            source = earlier if earlier != folder else None
            touched = Touched(name, presence, (*sorted(through), *sorted(data - through)), source)
            fixture = self._fixture(folder, name, own_files)
            start = None if is_new else self._start(fixture, source, was)
            fixture = replace(
                fixture, variants=tuple(replace(one, upgrade=start) for one in fixture.variants)
            )
            yield Candidate(
                touched,
                folder,
                fixture,
                not through,
                is_optional=bool(environments and not own_files) or is_perhaps,
                new_file=own_files[-1] if is_new and has_defaults and own_files else "",
                is_first_file=not environments[1:],
            )

    def set_from_outside(self, folder: str, given: Collection[str]) -> set[str]:
        """The variables that a script passes, or a file of no environment. `given` have a value already."""
        passed = self._pipelines.variables.items()
        found = {name for name, beats_files in passed if beats_files or name not in given}
        return found | self.variables.set_by_strays(folder)

    def _taken_states(self, new: Sequence[str]) -> Iterator[Untested]:
        """A folder that was copied with its backend would plan on the original's state."""
        if not (deployed := {f for f in new if self.is_asked_for(f) and self._reach.has_backend(f)}):
            return
        depth = 1 + max(folder.count("/") for folder in (*self._folders, *self._gone))
        before, after = (self._builder.state_places(side, depth) for side in (self._before, self._after))
        owners = {place: folder for folder, place in before.items()}
        for folder, place in after.items():
            is_whole = None not in place.settings and place.settings[-1]
            if folder in deployed and is_whole and place in owners:
                yield Untested(one_line(folder), Unused.TAKEN_STATE.format(owners[place]), is_gap=True)

    def _is_in_a_folder(self, path: str) -> bool:
        return any(step in self._folders for step in lineage(path))

    def _fixture(self, folder: str, name: str, var_files: list[str]) -> Fixture:
        entry = module_entry(folder, name) | dict.fromkeys(["expect", "assert", "upgrade_from", "destroy"])
        entry |= {"var_files": var_files} if var_files else {}
        return fixtures_of([entry], self._top)[0]

    def _start(self, fixture: Fixture, moved_from: str | None, lost: list[str]) -> Upgrade:
        path = str(self._top / moved_from) if moved_from else None
        start = Upgrade(Place("review"), ref=self._base.ref, path=path)
        if not lost:
            return start
        var_files = tuple(str(self._top / file) for file in lost)
        return replace(start, earlier=replace(fixture.variants[0].configuration, var_files=var_files))

    def _why_skipped(self, folder: str, name: str) -> Untested | None:
        if (part := skipped_part(folder)) and not self._is_deployed(folder) and folder != self.directory:
            return Untested(one_line(name), Unused.TEST_FOLDER.format(part))
        return None if is_fixture_path(name) else Untested(one_line(name), Unused.ODD_NAME.value, is_gap=True)

    def _is_deployed(self, folder: str) -> bool:
        return (
            LOCK_FILE in self._after.entries(folder)
            or folder in self._units
            or self._reach.has_backend(folder)
        )

    def is_asked_for(self, path: str) -> bool:
        return self.directory in (".", *lineage(path))

    def _unread_units(self) -> Iterator[Untested]:
        """A unit also reads the `.hcl` files of the folders above it."""
        settings = {parent(p) for p in self._changed if p.endswith((".hcl", ".yaml", ".yml", ".json"))}
        for unit in sorted(path for path in self._known if posixpath.basename(path) in UNREAD_FILES):
            is_changed = not settings.isdisjoint([".", *lineage(unit)])
            if self.is_asked_for(unit) and (is_changed or self._reach.called_from(unit)):
                yield Untested(one_line(unit), Unused.TERRAGRUNT.value, is_gap=True)


def _holds_configuration(package: Package, folder: str) -> bool:
    return any(map(is_configuration, package.entries(folder))) or listed(package).is_unit(folder)


def _makes_a_folder(name: str) -> bool:
    return is_configuration(name) or name == UNIT_FILE


def _is_terraform_file(path: str) -> bool:
    name = posixpath.basename(path)
    return is_configuration(name) or is_variable_file(path) or name in (LOCK_FILE, *FIXTURE_FILES)
