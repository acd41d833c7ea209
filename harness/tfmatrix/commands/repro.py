"""`tfmatrix repro`."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from tfmatrix.commands.options import Options, RunnerName
from tfmatrix.commands.outputs import last_results, require_room_for_repro
from tfmatrix.commands.session import Session, question_from
from tfmatrix.config import git
from tfmatrix.engine.repro import SCRIPT, read_repro, write_repro
from tfmatrix.engine.testing import files_of
from tfmatrix.matrix import module_folders
from tfmatrix.matrix.load import load_matrix
from tfmatrix.matrix.selectors import LATEST
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import ConfigError, ExitCode, UnavailableError
from tfmatrix.model.question import SubjectKind
from tfmatrix.model.releases import Release
from tfmatrix.model.workspace import digest
from tfmatrix.radar.cells import cell_showing
from tfmatrix.results.storage import RESULTS_FILE, load_results, results_file
from tfmatrix.scenario.jobs import Job, start_of
from tfmatrix.selection.again import chosen_again, showing_its_finding
from tfmatrix.selection.modules import MATRIX_FILE
from tfmatrix.support.hints import nearest
from tfmatrix.support.paths import REPRO_TASK, cache_dir
from tfmatrix.support.text import log_line


def repro(options: Options, cell: str, results: Path | None, *, shell: bool) -> int:
    if shell and options.runner is RunnerName.UNSANDBOXED:
        raise ConfigError("--shell needs a sandbox. Use --runner docker or local.")
    # A directory from an earlier `repro` is opened as it is, with the user's edits.
    directory = Path(cell)
    is_left = (directory / REPRO_TASK).is_file()
    if is_left and not shell:
        raise ConfigError(f"{directory}: holds a cell already. Add --shell, or run its {SCRIPT}.")
    if not is_left:
        path = results or results_holding(cell)
        if not path and (matrix := _matrix_holding(cell)):
            directory = _from_matrix(options, cell, matrix)
        else:
            directory = _from_results(options, cell, path or last_results())
        print(log_line(f"The cell is in {directory}"))
        print(log_line(f"  run its commands: {shlex.quote(str(directory / SCRIPT))}"))
        print(
            log_line(f"  open a shell:     tfmatrix repro {shlex.quote(str(directory))} --shell"), flush=True
        )
    return _open_shell(options, directory) if shell else ExitCode.OK


def _from_results(options: Options, cell_id: str, path: Path) -> Path:
    results = load_results(path)
    by_id = {result.id: result for result in results.cells}
    if cell_id not in by_id:
        raise _no_such_cell(str(path), cell_id, by_id)
    if results.invocation is None:
        raise ConfigError(f"{path}: does not say what was run. Use the results of a single run.")
    if results.migration:
        raise ConfigError(
            f"{path}: holds a migration, whose two sides are not both on disk. "
            "Apply its patch, run `tfmatrix upgrade --from-ref HEAD`, and take a cell of that."
        )
    folder, result = results_file(path).parent, by_id[cell_id]
    question = results.invocation.with_paths(lambda stored: str((folder / stored).resolve()))
    given = module_folders.from_options(options.module or ())
    question = replace(question, modules=module_folders.overridden(question.modules, given))
    is_upgrade = question.subject is SubjectKind.MODULE and (result.baseline or question.command == "upgrade")
    if is_upgrade and not question.has_start:  # an older or merged file; the cell knows the release
        question = replace(question, from_google=LATEST)
    with Session(options, question, publishes=False) as session:
        if question.subject is SubjectKind.RESOURCE_TYPES:
            cell = cell_showing(result, cache_dir() / "specimens")
        else:
            cell = chosen_again(result, session.matrix([cell_id]), question, session.reader)
        return _leave_directory(session, showing_its_finding(cell, result))


def _from_matrix(options: Options, cell_id: str, path: Path) -> Path:
    with Session(
        options, question_from(options, "repro", SubjectKind.MATRIX, path), publishes=False
    ) as session:
        by_id = {cell.id: cell for cell in session.expand(session.matrix()).cells}
        if cell_id not in by_id:
            raise _no_such_cell(MATRIX_FILE, cell_id, by_id)
        cell = by_id[cell_id]
        return _leave_directory(session, [*files_of(cell), cell][0] if cell.only_tests else cell)


def results_holding(cell_id: str) -> Path | None:
    """The last run's, or else those of a report in this checkout."""
    for path in _results_files():
        with suppress(ConfigError):  # gone since, or another program's
            if any(cell.id == cell_id for cell in load_results(path).cells):
                return path
    return None


def _results_files() -> Iterator[Path]:
    with suppress(ConfigError):
        yield last_results()
    yield from (folder / "reports" / RESULTS_FILE for folder in _folders())
    with suppress(ConfigError):
        top = _folders()[-1]
        listed = git.run(top, "ls-files", "-z", "--", f":(glob)**/{RESULTS_FILE}")
        paths = [top / os.fsdecode(name) for name in listed.split(b"\0") if name]
        yield from sorted(paths, key=lambda path: len(path.parts))


def _matrix_holding(cell_id: str) -> Path | None:
    """A published report is often not committed, but its matrix is."""
    for path in (folder / MATRIX_FILE for folder in _folders()):
        if path.is_file() and any(cell_id.startswith(f"{each.name}/") for each in load_matrix(path).fixtures):
            return path
    return None


def _folders() -> list[Path]:
    return list(dict.fromkeys([Path.cwd(), git.find_top(Path.cwd()) or Path.cwd()]))


def _no_such_cell(file: str, cell_id: str, ids: Iterable[str]) -> ConfigError:
    close = nearest(cell_id, ids)
    fix = f"Did you mean {close}?" if close else "Name the run's results with --results."
    return ConfigError(f"{file}: has no cell {cell_id}. {fix}")


def _leave_directory(session: Session, cell: Cell) -> Path:
    options, cell_id = session.options, cell.id
    if start_of(cell).is_private and not options.out:
        raise ConfigError(
            "This cell needs a copy of your state, which stays out of the cache. Give --out DIR."
        )
    name = re.sub(r"[^\w.]+", "-", cell_id)[:120]
    directory = (options.out or cache_dir() / "repro" / f"{name}-{digest(cell_id.encode())[:6]}").absolute()
    require_room_for_repro(directory)
    with ExitStack() as leases:
        job = session.engine.planner.plan(
            cell if cell.configuration.test_file else session.engine.remote_states.resolved(cell)
        )
        if not isinstance(job, Job):
            session.require_a_sound_cell([job.error])
            raise UnavailableError(cell_id, " ".join([*job.incomplete, *(one.why for one in job.untested)]))
        write_repro(job, session.engine.planner.blobs(job), session.engine.host, leases, directory)
    return directory


def _open_shell(options: Options, directory: Path) -> int:
    task = read_repro(directory)
    with Session(options) as session, ExitStack() as leases:
        runner = session.engine.host.runner
        for binary in (task.core, *task.providers.values()):
            release = Release(binary.name, binary.version)
            if (
                leases.enter_context(session.catalog.lease(release, task.core.name, runner.platform))
                != binary
            ):
                raise ConfigError(f"{directory}: was made with another build of {release}. Make it again.")
        session.events.close()
        return runner.interactive([], directory.absolute())
