"""The modules in a folder, as the fixtures of a matrix that nobody wrote."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tfmatrix.config.filenames import is_configuration, loaded_files
from tfmatrix.matrix.fixtures import Fixture, Variant
from tfmatrix.matrix.folders import fixture_file, holds_configuration, is_unit
from tfmatrix.matrix.load import matrix_from
from tfmatrix.matrix.schema import MAX_NAME
from tfmatrix.matrix.selectors import LATEST, Resolver
from tfmatrix.matrix.suite_files import TEST_FOLDERS, owns_its_tests, suite_files
from tfmatrix.model.cells import Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import GOOGLE, OPENTOFU, TERRAFORM, Release
from tfmatrix.model.workspace import Workspace
from tfmatrix.prepare.builder import Builder
from tfmatrix.selection.variable_files import variable_layers
from tfmatrix.support.text import one_line

MATRIX_FILE = "matrix.yaml"
MAX_MODULES = 2000

FixtureEntry = dict[str, Any]  # one item of `fixtures`

NOT_MODULES = {"test", "tests", "testdata", "fixtures", "node_modules", "vendor", "venv"}
_AMONG_TESTS = {*TEST_FOLDERS, "fixtures"}
_NO_SETUP = {"invent_vars": True, "redirect_to_self": True}
_ONLY_FOR_MATRICES = dict.fromkeys(
    ["expect", "assert", "upgrade_from", "destroy", "apply", "import", "tests", "skip"]
)


@dataclass(frozen=True, slots=True)
class RequirementsReader:
    """Reads what a configuration uses and declares, before any version has been chosen."""

    resolver: Resolver
    builder: Builder

    def workspace(self, configuration: Configuration, core: str) -> Workspace:
        """Its requirements name the user's own files and lines."""
        # Templates need some release to render for.
        workspace = self.builder.prepare(configuration, self.newest(core), self.newest(GOOGLE))
        requirements = []
        for requirement in workspace.requirements:
            origin = workspace.origins[requirement.file]
            requirements.append(replace(requirement, file=origin.file, line=origin.line(requirement.line)))
        return replace(workspace, requirements=tuple(requirements))

    def newest(self, name: str) -> Release:
        return Release(name, (self.resolver.listing(name).versions or (LATEST,))[-1])


def core_for(configuration: Configuration) -> str:
    """Terraform, unless it would find nothing to read."""
    names = (path.name for path in Path(configuration.path).glob("*"))
    return core_among([*names])


def core_among(names: Collection[str]) -> str:
    return (
        OPENTOFU
        if any(map(is_configuration, names)) and not loaded_files(names, reads_tofu=False)
        else TERRAFORM
    )


def single_module(directory: Path, *, with_var_file: bool = False) -> Fixture:
    """The module in this folder, with the inputs that its fixture.yaml or its only environment gives."""
    entries = _own_entries(directory, with_var_file)
    [entry] = entries if len(entries) == 1 else _own_entries(directory, with_var_files=False)
    return fixtures_of([entry | _ONLY_FOR_MATRICES | {"variants": None}], directory)[0]


def in_each_environment(directory: Path, *, with_var_files: bool) -> tuple[Fixture, ...]:
    return fixtures_of([e | _ONLY_FOR_MATRICES for e in _own_entries(directory, with_var_files)], directory)


def _own_entries(directory: Path, with_var_files: bool) -> list[FixtureEntry]:
    _require_folder(directory)
    if not holds_configuration(directory):
        raise ConfigError(f"{directory}: holds no .tf or .tofu file. Name the folder of a module.")
    return _entries(directory, directory, with_var_files)


def fixtures_of(entries: Sequence[FixtureEntry], directory: Path) -> tuple[Fixture, ...]:
    return matrix_from({TERRAFORM: LATEST, "fixtures": list(entries)}, directory / MATRIX_FILE).fixtures


def find_modules(directory: Path, *, with_var_files: bool) -> list[FixtureEntry]:
    """The module itself, then each folder below it that holds one."""
    _require_folder(directory)
    entries: list[FixtureEntry] = []
    for parent, children, _ in os.walk(directory):
        children[:] = sorted(c for c in children if is_searched(c))
        folder = Path(parent)
        if holds_configuration(folder) and is_fixture_path(folder.relative_to(directory).as_posix()):
            entries += _entries(folder, directory, with_var_files)
        if len(entries) > MAX_MODULES:
            raise ConfigError(f"{directory}: holds more than {MAX_MODULES:,} modules. Name one repository.")
    if not entries:
        raise ConfigError(
            f"{directory}: no .tf or .tofu file is in or below it. Name the folder of a module. "
            "Hidden, test and vendor folders are not searched."
        )
    return entries


def find_tested_modules(directory: Path) -> list[FixtureEntry]:
    """Those with test files. As with `terraform test`, no variable file is read that nothing names."""
    _require_folder(directory)
    entries: list[FixtureEntry] = []
    for parent, children, _ in os.walk(directory):
        children[:] = sorted(name for name in children if is_searched(name) or name in _AMONG_TESTS)
        folder, path = Path(parent), Path(parent).relative_to(directory)
        is_root = (
            owns_its_tests(folder) if _AMONG_TESTS.intersection(path.parts) else holds_configuration(folder)
        )
        if is_root and is_fixture_path(path.as_posix()) and suite_files(folder):
            entries += _entries(folder, directory, with_var_files=False)
    if not entries:
        raise ConfigError(
            f"{directory}: no module in or below it has a *.tftest.hcl file, in its folder or in `tests`. "
            "`tfmatrix check` needs none."
        )
    return entries


def with_only_tests(fixture: Fixture) -> Fixture:
    """`expect` rules that were written for other steps do not hold for tests."""
    variants = tuple(
        Variant(one.configuration, one.name, rehearsals=Rehearsals(tests=True), skip=one.skip)
        for one in fixture.variants
    )
    alike = all(one.rehearsals == Rehearsals(tests=True) and not one.upgrade for one in fixture.variants)
    return replace(fixture, variants=variants, rules=fixture.rules if alike else ())


def is_searched(name: str) -> bool:
    return not name.startswith(".") and name not in NOT_MODULES


def is_fixture_path(path: str) -> bool:
    """Whether a matrix can name it. There a backslash separates folders, and `~` is the home folder."""
    is_plain = one_line(path).strip() == path and "\\" not in path and not path.startswith("~")
    return is_plain and len(path) <= MAX_NAME


def module_entry(path: str, name: str) -> FixtureEntry:
    return {"path": path, "name": name, **_NO_SETUP}


def _entries(folder: Path, top: Path, with_var_files: bool) -> list[FixtureEntry]:
    path = folder.relative_to(top).as_posix()
    name = _own_name(top) if folder == top else path
    if name == _own_name(top) and folder != top:
        name = f"./{path}"
    entry = module_entry(path, name)
    files = var_files_in(folder) if with_var_files and not fixture_file(folder) else []
    environments = variable_layers(folder, files)
    return [
        entry
        | {"name": f"{name}:{layers[-1].name}" if environments[1:] else name}
        | {"var_files": [file.relative_to(top).as_posix() for file in layers]}
        for layers in environments
    ] or [entry]


def var_files_in(folder: Path) -> list[Path]:
    """Those that Terraform does not read by itself. A Terragrunt unit names its own."""
    if is_unit(folder):
        return []
    return [
        path
        for path in sorted([*folder.glob("*.tfvars"), *folder.glob("*.tfvars.json")])
        if not path.name.startswith((".", "terraform.tfvars", "backend."))
        and ".auto.tfvars" not in path.name
        and path.is_file()
        and not path.is_symlink()
        and is_fixture_path(path.name)
    ]


def _own_name(directory: Path) -> str:
    return one_line(directory.resolve().name).strip()[:MAX_NAME] or "root"


def _require_folder(directory: Path) -> None:
    if not directory.is_dir():
        raise ConfigError(f"{directory}: not a folder. Name the folder of a module.")
