"""What lies in a folder and looks like Terraform, but is part of no fixture."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tfmatrix.config.filenames import TEMPLATE_SUFFIX, is_automatic_variables, is_configuration
from tfmatrix.matrix.fixtures import Fixture, Variant
from tfmatrix.matrix.folders import FIXTURE_FILES, fixture_file, holds_configuration, is_unit
from tfmatrix.matrix.suite_files import is_test_file, suite_files
from tfmatrix.model.results import Untested
from tfmatrix.model.terragrunt import UNIT_FILE, UNREAD_FILES
from tfmatrix.selection.modules import is_fixture_path, is_searched
from tfmatrix.support.text import one_line
from tfmatrix.support.wording.reasons import Unused

CACHES = {".git", ".terraform", ".terragrunt-cache", ".terragrunt-stack", ".tfmatrix"}
_VARIABLES = re.compile(r"(?!\.|backend\.).*\.tfvars(\.json)?(\.j2)?", re.DOTALL)
_STACK = re.compile(r".*\.(tfstack|tfcomponent|tfdeploy)\.(hcl|json)", re.DOTALL)
_LIKE_CONFIGURATION = re.compile(r".*\.(tf|tofu)(\.json)?", re.DOTALL | re.IGNORECASE)


def passed_over(
    top: Path, fixtures: Sequence[Fixture], var_files: Sequence[str], *, below: bool
) -> tuple[Untested, ...]:
    """`below` is whether the command also looks for modules in subfolders."""
    top = top.resolve()
    configurations = [variant.configuration for fixture in fixtures for variant in fixture.variants]
    named = [*var_files, *(file for each in configurations for file in each.var_files)]
    read = {os.path.realpath(file).removesuffix(TEMPLATE_SUFFIX) for file in named}
    for unit in filter(is_unit, {Path(each.path) for each in configurations}):  # it names its own
        read.update(str(file) for folder in (unit, *unit.parents) for file in folder.glob("*.tfvars*"))
    unrun = list(_tests_in(top)) if below else [top / name for name in suite_files(top)]
    unrun = sorted(set(unrun) - _tests_of(fixtures, lambda variant: variant.rehearsals.tests))
    return _listed(top, [*_walk(top, read, below), *((file, Unused.TEST_FILE) for file in unrun)])


def stray_tests(top: Path, fixtures: Sequence[Fixture]) -> tuple[Untested, ...]:
    """The test files that belong to none of these."""
    top = top.resolve()
    stray = sorted(set(_tests_in(top)) - _tests_of(fixtures, lambda _: True))
    return _listed(top, [(file, Unused.STRAY_TEST_FILE) for file in stray])


def _listed(top: Path, found: Sequence[tuple[Path, str]]) -> tuple[Untested, ...]:
    return tuple(Untested(one_line(path.relative_to(top).as_posix()), str(why)) for path, why in found)


def _tests_in(top: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(top):
        children[:] = set(children) - CACHES
        yield from (Path(parent, name) for name in names if is_test_file(name))


def _tests_of(fixtures: Sequence[Fixture], runs_them: Callable[[Variant], bool]) -> set[Path]:
    folders = {Path(v.configuration.path) for fixture in fixtures for v in fixture.variants if runs_them(v)}
    return {folder / name for folder in folders for name in suite_files(folder)}


def _walk(top: Path, read: set[str], below: bool) -> Iterator[tuple[Path, str]]:
    errors: list[OSError] = []
    for parent, children, names in os.walk(top, onerror=errors.append):
        folder = Path(parent)
        children[:] = sorted(set(children) - CACHES) if below else []
        parts = folder.relative_to(top).parts
        is_module = any(map(is_configuration, names))
        if skipped := next((part for part in parts if not is_searched(part)), None):
            if is_module or set(names).intersection([UNIT_FILE, *UNREAD_FILES]):
                yield folder, Unused.SKIPPED_FOLDER.format(one_line(skipped))
            continue
        if is_module and not is_fixture_path("/".join(parts) or "."):
            yield folder, Unused.ODD_NAME
        for link in (folder / name for name in children if (folder / name).is_symlink()):
            if not link.resolve().is_relative_to(top) and holds_configuration(link):
                yield link, Unused.LINKED_FOLDER
        for name in sorted(names):
            if why := _why_unread(folder / name, read, is_module):
                yield folder / name, why
    yield from ((Path(error.filename), Unused.UNREADABLE_FOLDER) for error in errors)


def _why_unread(file: Path, read: set[str], in_module: bool) -> Unused | None:
    if file.name in UNREAD_FILES:
        return Unused.TERRAGRUNT
    if file.name in FIXTURE_FILES and file != fixture_file(file.parent):
        return Unused.SECOND_FIXTURE_FILE
    if _STACK.fullmatch(file.name):
        return Unused.STACK
    if _LIKE_CONFIGURATION.fullmatch(file.name) and not is_configuration(file.name):
        return Unused.NOT_LOADED
    if not _VARIABLES.fullmatch(file.name) or (in_module and is_automatic_variables(file.name)):
        return None
    return None if os.path.realpath(file).removesuffix(TEMPLATE_SUFFIX) in read else Unused.VARIABLE_FILE
