"""`run`, `check`, `test`, `range` and `upgrade`: the question that each one asks."""

import os
from dataclasses import replace
from pathlib import Path

from tfmatrix.commands.options import Options
from tfmatrix.commands.session import Session, question_from
from tfmatrix.matrix import select
from tfmatrix.model.errors import ConfigError, ExitCode
from tfmatrix.model.question import SubjectKind, VersionSearch
from tfmatrix.selection.modules import MATRIX_FILE
from tfmatrix.selection.range_fixes import fix_constraints
from tfmatrix.selection.starter import starter_matrix
from tfmatrix.selection.subjects import module_entries
from tfmatrix.support.files import write_atomically


def run(options: Options, path: Path) -> ExitCode:
    with Session(options, question_from(options, "run", SubjectKind.MATRIX, path)) as session:
        return session.answer(session.matrix())


def check(options: Options, directory: Path, *, write_matrix: bool) -> ExitCode:
    file, only = directory / MATRIX_FILE, options.only or ()
    if write_matrix and os.path.lexists(file):
        raise ConfigError(f"{file}: exists already, and --write-matrix never overwrites. Move it away first.")
    question = question_from(options, "check", SubjectKind.MODULES, directory)
    with Session(options, question) as session:
        matrix = session.matrix()
        if write_matrix:
            cells = select.only(session.expand(matrix).cells, only)
            entries = module_entries(question, session.reader, only)
            text = starter_matrix(question, entries, cells, session.explorer.is_on_by_default)
            write_atomically(file, text.encode())
            session.events.notice(f"wrote {file}")
        return session.answer(matrix)


def run_tests(options: Options, directory: Path) -> ExitCode:
    question = question_from(options, "test", SubjectKind.MODULES, directory)
    with Session(options, replace(question, tests=True)) as session:
        return session.answer(session.matrix())


def find_range(options: Options, directory: Path, *, fix: bool, every: bool) -> ExitCode:
    question = question_from(options, "range", SubjectKind.MODULE, directory)
    with Session(
        options, replace(question, search=VersionSearch.WHOLE_RANGE if every else VersionSearch.RANGE)
    ) as session:
        matrix = session.matrix()
        root = Path(matrix.fixtures[0].variants[0].configuration.path)
        return session.answer(matrix, lambda results: fix_constraints(results, root) if fix else results)


def upgrade(options: Options, directory: Path, *, bisect: bool, stepwise: bool) -> ExitCode:
    question = question_from(options, "upgrade", SubjectKind.MODULE, directory)
    if stepwise or bisect:
        question = replace(
            question, search=VersionSearch.STEPWISE if stepwise else VersionSearch.FIRST_REPLACEMENT
        )
    if options.assets and not options.state:
        raise ConfigError("--assets holds the objects of a state. Give --state FILE too.")
    if stepwise and not question.has_start:
        raise ConfigError("Say where the upgrade starts: --from-google V or --from-ref GIT_REF.")
    if stepwise and options.state:
        raise ConfigError(
            "--stepwise applies each step, and nothing is applied to your state. Leave out --state."
        )
    if stepwise and bisect:
        raise ConfigError("--stepwise chooses its own releases. Leave out --bisect.")
    if bisect and (options.shard or options.only):
        raise ConfigError("--bisect chooses its own cells. Leave out --shard and --only.")
    with Session(options, question) as session:
        matrix = session.matrix()
        cells = session.expand(matrix).cells
        if (options.from_google or bisect or stepwise) and not any(cell.provider for cell in cells):
            option = "--from-google" if options.from_google else "--bisect" if bisect else "--stepwise"
            raise ConfigError(f"{directory}: uses no google provider, so {option} has nothing to move.")
        for cell in cells:
            if not cell.baseline:
                session.events.notice(f"{cell.id} is where the upgrade starts, so it gets a first plan only.")
        return session.answer(matrix)
