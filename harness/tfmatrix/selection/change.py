"""Both sides of each folder that a change touches, as a matrix and as changes for callers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tfmatrix.changes.base import find_base
from tfmatrix.changes.interface import backend_of
from tfmatrix.config.checkout import lineage
from tfmatrix.config.graph import graph_of
from tfmatrix.config.roles import is_reusable, role_of
from tfmatrix.matrix.baselines import starting_configuration
from tfmatrix.matrix.document import Place
from tfmatrix.matrix.fixtures import Fixture, Matrix, Upgrade
from tfmatrix.matrix.history import with_earlier_inputs
from tfmatrix.model.cells import DEFAULT_VARIANT, Cell, Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.question import Question
from tfmatrix.model.releases import GOOGLE, TERRAFORM
from tfmatrix.model.results import Untested
from tfmatrix.model.review import FolderRole, InterfaceChange, Touched
from tfmatrix.model.workspace import Cause
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.inputs.variables import values_in
from tfmatrix.selection.interface import interface_changes
from tfmatrix.selection.modules import RequirementsReader, core_among
from tfmatrix.selection.touched import Candidate, TouchedFolders
from tfmatrix.selection.versions import upgrade_fixture
from tfmatrix.support.wording.reasons import Unused


class ReviewedFolders:
    def __init__(self, question: Question, reader: RequirementsReader) -> None:
        self._builder, self._reader = reader.builder, reader
        self._base = find_base(Path(question.path), question.from_ref or "")
        self._folders = folders = TouchedFolders(
            self._base, Path(question.path), reader.builder, question.var_files
        )
        given = {TERRAFORM: question.terraform, GOOGLE: question.google}
        self.pinned = frozenset(name for name, versions in given.items() if versions)
        self.fixtures: list[Fixture] = []
        self.touched: dict[str, Touched] = {}
        self.interface: list[InterfaceChange] = []
        self.untested = list(folders.untested)
        self.optional: set[str] = set()  # fixtures that count only if the change does something there
        self.beyond: set[str] = set()  # those outside the folder that was named, whose outputs it may read
        self.data_files = folders.data_files
        for candidate in folders.candidates:
            self._add(candidate)
        self.directory = folders.directory

    @property
    def matrix(self) -> Matrix:
        return Matrix(tuple(self.fixtures), excuse=False, untested=tuple(self.untested))

    def environments(self, folder: str) -> list[list[str]]:
        return self._folders.variables.environments(folder)

    def set_from_outside(self, cell: Cell, side: Assembly) -> frozenset[str]:
        """The variables of a deployment that may have other values, unless its environments are declared."""
        if cell.variant != DEFAULT_VARIANT or cell.state or side.unit or is_reusable(side.root):
            return frozenset()
        settled = values_in(side.inputs.passed).keys()
        return frozenset(self._folders.set_from_outside(side.home, side.inputs.given) - settled)

    def add_readers(self) -> set[str]:
        """Returns the fixtures that read some other folder's state, whether or not they were touched."""
        readers = [*self._folders.readers()]
        for candidate in readers:
            if candidate.touched.fixture not in self.touched:
                self._add(replace(candidate, only_by_name=False, is_optional=True))
        return {candidate.touched.fixture for candidate in readers}

    def _add(self, candidate: Candidate) -> None:
        touched = candidate.touched
        if not candidate.fixture:
            self._add_deleted(candidate)
            return
        fixture = self._on_its_releases(candidate.fixture)
        if sides := self._sides(fixture):
            if candidate.only_by_name and not any(_may_read(side, touched.through) for side in sides):
                return
            has_callers = not any(variant.state for variant in fixture.variants)
            changes = interface_changes(touched.fixture, *sides)
            self.interface += (replace(one, breaking=one.breaking and has_callers) for one in changes)
            touched = replace(touched, backend_changed=backend_of(sides[0].root) != backend_of(sides[1].root))
        with suppress(ConfigError):
            read = sides[1] if sides else self._read(fixture.variants[0].configuration)
            touched = replace(touched, role=role_of(read.root))
            if candidate.new_file and (candidate.is_first_file or not _names_anew(read)):
                self.untested.append(Untested(candidate.new_file, Unused.NEW_ENVIRONMENT.value, is_gap=True))
        self.fixtures.append(fixture)
        self.optional |= {fixture.name} if candidate.is_optional else set()
        self.beyond |= set() if self._folders.is_asked_for(candidate.folder) else {fixture.name}
        self.touched[touched.fixture] = touched

    def _on_its_releases(self, fixture: Fixture) -> Fixture:
        """Those of its lock file, or else the newest that it allows. `expand` finds the base's."""
        chosen = upgrade_fixture(fixture, Upgrade(Place("review"), ref=self._base.ref), self._reader)
        variants = tuple(
            replace(
                variant,
                upgrade=variant.upgrade and replace(variant.upgrade, pinned=self.pinned),
                # A real state must meet the modules that are really called.
                configuration=replace(variant.configuration, redirect_to_self=False)
                if variant.state
                else variant.configuration,
            )
            for variant in fixture.variants
        )
        return replace(chosen, variants=variants)

    def _add_deleted(self, candidate: Candidate) -> None:
        name = candidate.touched.fixture
        role = None
        with suppress(ConfigError):
            before = self._read(Configuration(str(self._base.top / candidate.folder), self._base.ref))
            self.interface += interface_changes(name, before, None)
            role = role_of(before.root)
        self.touched[name] = replace(candidate.touched, role=role)
        if role in (None, FolderRole.DEPLOYMENT):
            self.untested.append(Untested(name, Unused.DELETED_FOLDER.value, is_gap=True))

    def _sides(self, fixture: Fixture) -> tuple[Assembly, Assembly] | None:
        """None for a new folder, or if a side cannot be read. The cell then says why."""
        try:
            variant = with_earlier_inputs(fixture, self._builder).variants[0]
            if not variant.upgrade:
                return None
            earlier = starting_configuration(variant.upgrade, variant.configuration)
            return self._read(earlier), self._read(variant.configuration)
        except ConfigError:
            return None

    def _read(self, configuration: Configuration) -> Assembly:
        package = self._builder.repository(self._base.top, configuration.ref)
        names = package.entries(package.locate(Path(configuration.path)) or ".")
        core = core_among(names)
        return self._builder.assembly(configuration, self._reader.newest(core), self._reader.newest(GOOGLE))


def _may_read(side: Assembly, paths: Sequence[str]) -> bool:
    workspace = side.workspace({})
    copied = {step for file in workspace.tree.files for step in lineage(file)}
    resolved = {side.root.mount.package.resolve(file) for file in workspace.tree.files}
    return bool(workspace.blind_spots) or any(
        path in copied or path in resolved or not set(lineage(path)).isdisjoint(workspace.omitted)
        for path in paths
    )


def _names_anew(side: Assembly) -> bool:
    """Whether its variable files decide a name or a project, as those of another environment would."""
    variables = [
        f"var.{name}" for name in values_in(side.inputs.passed) if f"var.{name}" in side.root.definitions
    ]
    graph = graph_of(side.root)
    reached = graph.influence(Cause.INVENTED, "", variables).members
    kinds = {unit: block.kind for unit, (_, block) in graph.blocks.items()}
    paths = (
        path for unit in reached if kinds.get(unit) in ("resource", "provider") for path in reached[unit]
    )
    return any(path in ("", "name", "project") or path.endswith("_id") for path in paths)
