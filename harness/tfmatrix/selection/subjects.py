"""A question's subject as a matrix, and that matrix as cells. Every command and `repro` choose them here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfmatrix.matrix.document import Place
from tfmatrix.matrix.expand import Expansion, expand
from tfmatrix.matrix.fixtures import Matrix, Upgrade
from tfmatrix.matrix.load import load_matrix, matrix_from
from tfmatrix.matrix.selectors import option_selectors
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.question import Question, SubjectKind, VersionSearch
from tfmatrix.model.releases import GOOGLE
from tfmatrix.selection.change import ReviewedFolders
from tfmatrix.selection.environments import worked_out
from tfmatrix.selection.modules import (
    MATRIX_FILE,
    FixtureEntry,
    RequirementsReader,
    find_modules,
    find_tested_modules,
    fixtures_of,
    in_each_environment,
    single_module,
    with_only_tests,
)
from tfmatrix.selection.passed_over import passed_over, stray_tests
from tfmatrix.selection.recorded import with_recordings
from tfmatrix.selection.stepwise import chained, stops
from tfmatrix.selection.versions import choose_axes, upgrade_fixture


def matrix_of(question: Question, reader: RequirementsReader, only: Sequence[str] = ()) -> Matrix:
    """Modules that the globs of `only` cannot match may be left out."""
    path = Path(question.path)
    if question.subject is SubjectKind.MATRIX:
        return load_matrix(path)
    if question.subject is SubjectKind.CHANGE:
        change = ReviewedFolders(question, reader)
        if not any(_may_match(name, only) for name in change.touched):
            change.add_readers()
        return change.matrix
    if question.subject is SubjectKind.MODULES:
        found = fixtures_of(_modules(question), path)
        matrix = matrix_from({"fixtures": module_entries(question, reader, only)}, path / MATRIX_FILE)
        fixtures = tuple(replace(fixture, fails_alone=True) for fixture in matrix.fixtures)
        if question.tests:
            return Matrix(tuple(map(with_only_tests, fixtures)), untested=stray_tests(path, found))
        return Matrix(fixtures, untested=passed_over(path, found, question.var_files, below=True))
    is_upgrade = question.has_start or question.command == "upgrade"  # which declared states may start
    if is_upgrade and not question.state and question.search is VersionSearch.NONE:
        modules = in_each_environment(path, with_var_files=not question.var_files)
    else:
        modules = (single_module(path, with_var_file=not question.var_files and not question.state),)
    untested = passed_over(path, modules, question.var_files, below=False)
    if not is_upgrade:
        return Matrix(modules, untested=untested)
    if not (question.has_start or all(one.state for module in modules for one in module.variants)):
        raise ConfigError(
            "Say where the upgrade starts: --from-google V, --from-ref GIT_REF or --state FILE."
        )
    # An upgrade asks what happens beyond today's constraint, so that excuses nothing.
    fixtures = tuple(upgrade_fixture(module, _start(question), reader) for module in modules)
    return Matrix(fixtures, excuse=False, untested=untested)


def module_entries(question: Question, reader: RequirementsReader, only: Sequence[str]) -> list[FixtureEntry]:
    """Each module in or below the folder, with the releases that its constraints call for."""
    directory = Path(question.path)
    entries = _modules(question)
    # Those that are left out are not prepared, so they fetch nothing.
    entries = [entry for entry in entries if _may_match(entry["name"], only)] or entries
    fixtures = fixtures_of(entries, directory)
    axes = (choose_axes(fixture, reader, for_tests=question.tests) for fixture in fixtures)
    return [entry | own for entry, own in zip(entries, axes, strict=True)]


def _modules(question: Question) -> list[FixtureEntry]:
    path = Path(question.path)
    return (
        find_tested_modules(path)
        if question.tests
        else find_modules(path, with_var_files=not question.var_files)
    )


def cells_of(matrix: Matrix, question: Question, reader: RequirementsReader) -> Expansion:
    expansion = as_declared(matrix, question, reader)
    if question.search is VersionSearch.STEPWISE and (releases := stops(expansion.cells, reader.resolver)):
        expansion = as_declared(matrix, replace(question, google=releases), reader)
        return replace(expansion, cells=chained(expansion.cells))
    is_plain = question.search is VersionSearch.NONE and question.subject is not SubjectKind.CHANGE
    return worked_out(expansion, reader.builder) if is_plain else expansion


def as_declared(matrix: Matrix, question: Question, reader: RequirementsReader) -> Expansion:
    builder = reader.builder
    return with_recordings(expand(matrix, question, reader.resolver, builder.providers, builder), builder)


def _may_match(name: str, globs: Sequence[str]) -> bool:
    starts = [re.split(r"[*?]", glob)[0] for glob in globs]
    return any(name.startswith(start) or start.startswith(f"{name}/") for start in starts)


def _start(question: Question) -> Upgrade:
    state, assets, release = question.state, question.assets, question.from_google
    if state and not Path(state).is_file():
        raise ConfigError(f"--state: {state} is not a file. Save one with `terraform state pull > FILE`.")
    if assets and not Path(assets).is_file():
        raise ConfigError(f"--assets: {assets} is not a file. Check the path.")
    if release and "," in release:
        raise ConfigError("--from-google: an upgrade starts on one release. Give the targets with --google.")
    return Upgrade(
        Place(state or question.command),
        providers={GOOGLE: option_selectors("--from-google", [release])[0]} if release else {},
        ref=question.from_ref,
        files={
            key: str(Path(path).absolute()) for key, path in (("state", state), ("assets", assets)) if path
        },
    )
