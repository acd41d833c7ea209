"""`tfmatrix migrate`."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tfmatrix.changes.comparison import Inputs
from tfmatrix.commands.options import Options
from tfmatrix.commands.session import Session, question_from
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.overlay import Overlay
from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.migrate.account import Account
from tfmatrix.migrate.arguments import Knowledge
from tfmatrix.migrate.blockers import Blockers
from tfmatrix.migrate.branches import aim_at
from tfmatrix.migrate.draft import Draft
from tfmatrix.migrate.objects import Made, values_at
from tfmatrix.migrate.patches import Changed, patch_of, write_all
from tfmatrix.migrate.proof import Proof
from tfmatrix.migrate.rules import Rules, shipped_rules
from tfmatrix.migrate.watching import DIFFERS, cases
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import ConfigError, ExitCode, UnavailableError
from tfmatrix.model.explored import explored_variant
from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.migration import Migration, Remark
from tfmatrix.model.question import SubjectKind
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import OPENTOFU, Release
from tfmatrix.model.results import CONFIGURATION_ERRORS, CellResult, Results, Verdict
from tfmatrix.model.versions import Version
from tfmatrix.results.input_faults import with_input_faults
from tfmatrix.scenario.jobs import Job
from tfmatrix.selection.environments import reading

_ANY_OPENTOFU = Release(OPENTOFU, "1.9.0")  # that reads `.tofu` files


def migrate(options: Options, directory: Path, *, write: bool) -> ExitCode:
    question = question_from(options, "migrate", SubjectKind.MODULE, directory)
    if not (options.from_google or options.from_ref):
        raise ConfigError("Say which release the code runs on today: --from-google V.")
    if options.assets and not options.state:
        raise ConfigError("--assets holds the objects of a state. Give --state FILE too.")
    with Session(options, question) as session:
        matrix = session.matrix()
        cells, _ = session.select(session.expand(matrix).cells)
        if options.list_only:
            return session.print_ids(cells)
        session.require_a_sound_cell([cell.error for cell in cells])
        job = _first_job(session, cells, directory)
        start, known = _knowledge(session, cells[0], job)
        draft = _draft(session, cells[0], known)
        firsts, trials = _inputs(session, [*cells, *_on_opentofu(session, cells, draft)], draft)
        files: Changed = {}
        if results := _plans_if_done(session, draft, start, firsts, trials):
            note = (
                f"The code needs a later release than {start} already, and plans on {known.target}. "
                "To compare it with the code as it was, add --from-ref."
            )
            migration = Migration(start, known.target, notes=(Remark(None, None, "", note),))
        else:
            proof = Proof(_informed(session, draft, firsts, trials), trials, session.engine, session.builder)
            proof.settle()
            versions = partial(session.module_versions, core=cells[0].core.name)
            blockers = Blockers(draft, cells[0], session.builder, versions)
            account = Account(proof, job.target.workspace.secrets, is_written=write)
            migration, files = account.migration(start, [*blockers.remarks()]), account.files
            errors = (f for first in firsts for f in first.findings if f.kind in CONFIGURATION_ERRORS)
            failing = (
                Remark(None, None, f.address or "", f"It fails on {start} too: {f.summary}") for f in errors
            )
            migration = replace(migration, gaps=tuple(dict.fromkeys([*failing, *migration.gaps])))
            results = [_with_errors(trial.results) for trial in proof.trials]
        if write:
            write_all(draft.package.top, files)
        found = Results(
            cells=tuple(with_input_faults(result) for result in results),
            untested=(*matrix.untested, *(gap for r in results[:1] for gap in r.untested if gap.is_gap)),
            migration=replace(migration, lock_command=_lock_command(cells[0], draft, directory)),
        )
        return session.publish(found, patch_of(files))


def _first_job(session: Session, cells: Sequence[Cell], directory: Path) -> Job:
    if not any(cell.provider for cell in cells):
        raise ConfigError(f"{directory}: uses no google provider, so there is nothing to migrate.")
    if len({cell.provider for cell in cells}) > 1:
        raise ConfigError("--google: a migration goes to one release. Name only that one.")
    if not isinstance(job := session.engine.planner.plan(cells[0]), Job):
        if job.error:
            raise ConfigError(job.error)
        raise UnavailableError(job.id, " ".join(job.incomplete or job.notes))
    return job


def _knowledge(session: Session, cell: Cell, job: Job) -> tuple[str, Knowledge]:
    """With the release that it starts on."""
    before = job.baseline.providers if job.baseline else job.target.providers
    pairs = {
        name: (before.get(name, new), new)
        for name, new in job.target.providers.items()
        if name in GOOGLE_BUILDS
    }
    start, target = (release.version for release in next(iter(pairs.values())))
    if Version.parse(start) >= Version.parse(target):
        raise ConfigError(f"google {target} is not later than {start}. Name a later release with --google.")
    read = session.engine.host.schema
    schemas = {
        name: (read(old, cell.core.name), read(new, cell.core.name)) for name, (old, new) in pairs.items()
    }
    return start, Knowledge(Rules(shipped_rules(), start, target), schemas, target)


def _draft(session: Session, cell: Cell, known: Knowledge) -> Draft:
    """Where there are `.tofu` files, OpenTofu reads another configuration."""
    assemblies = [own := session.builder.source(cell.configuration, cell.core, cell.provider)]
    local = (module for _, module in own.root.instances() if not module.mount.source)
    names = (name for module in local for name in module.mount.package.entries(module.folder))
    if cell.core.name != OPENTOFU and any(name.endswith((".tofu", ".tofu.json")) for name in names):
        assemblies.append(session.builder.source(cell.configuration, _ANY_OPENTOFU, cell.provider))
    return Draft(assemblies, known)


def _on_opentofu(session: Session, cells: Sequence[Cell], draft: Draft) -> Iterator[Cell]:
    """The same cells, if it reads resources that Terraform does not."""
    own = session.builder.source(cells[0].configuration, cells[0].core, cells[0].provider)
    if draft.unread_by([own]) and not session.question.terraform:
        core = session.reader.newest(OPENTOFU)
        for cell in cells:
            start = cell.baseline and replace(cell.baseline, core=core)
            yield replace(cell, variant=f"{cell.variant}-tofu", core=core, baseline=start)


def _lock_command(cell: Cell, draft: Draft, directory: Path) -> str:
    folder = os.path.relpath(directory)
    if isinstance(draft.root.mount.package, Overlay):
        return shlex.join(["terragrunt", "init", "-upgrade", *["--working-dir", folder] * (folder != ".")])
    program = "tofu" if cell.core.name == OPENTOFU else "terraform"
    return shlex.join([program, *[f"-chdir={folder}"] * (folder != "."), "init", "-upgrade"])


def _alone(cell: Cell) -> Cell:
    return replace(cell, baseline=None, rehearsals=Rehearsals())


def _inputs(session: Session, cells: Sequence[Cell], draft: Draft) -> tuple[list[CellResult], list[Cell]]:
    """First plans of the old code, and a cell for each environment and explored set of inputs."""
    on_states = [replace(cell, variant=f"{cell.variant}-state") for cell in cells if cell.is_on_a_state]
    made_up = [cell.changing(lambda one: replace(one, invent_vars=True)) for cell in cells]
    cells = [replace(c, baseline=c.baseline and replace(c.baseline, files={})) for c in made_up]
    starts = [_alone(cell.starting_side()) for cell in cells]
    for cell in cells:
        side = reading(cell, session.builder)
        session.explorer.aims[cell.fixture, cell.variant] = aim_at(draft.sites_in(side.assembly), side)
    explored = session.explorer.run(
        starts, starts, lambda *_: None, chosen=session.question.explore, by_default=True, with_faults=False
    )
    trials = []
    for cell, start, first in zip(cells, starts, explored.results, strict=True):
        trials.append(cell.with_inputs(first.inputs).without(first.refused))
        more = [result.inputs for own, result in explored.more if own.id == start.id and plan_passed(result)]
        for number, inputs in enumerate(more, 1):
            trials.append(replace(cell.with_inputs(inputs), variant=explored_variant(cell.variant, number)))
    return explored.results, [*trials, *on_states]


def _plans_if_done(
    session: Session, draft: Draft, start: str, firsts: Sequence[CellResult], cells: Sequence[Cell]
) -> list[CellResult]:
    """After an earlier run, the code forbids the old release and fails there, and has nothing to edit."""
    fails = all(any(f.kind is Verdict.UNSUPPORTED for f in result.findings) for result in firsts)
    has_work = any(site.edit or not site.options for site in draft.sites)
    allowed = [all(r.allows(version) for r in draft.requirements) for version in (start, draft.known.target)]
    if has_work or not fails or allowed != [False, True]:
        return []
    for side in (reading(cell, session.builder) for cell in cells):
        evaluator = side.evaluator(Inputs(side.assembly.inputs.invented), {})
        found = (case for site in draft.sites_in(side.assembly) for _, case in cases(site, evaluator))
        if DIFFERS in found:  # an edit that is held back until it is needed
            return []
    plans = session.engine.run([_alone(cell.without(())) for cell in cells])
    return plans if all(map(plan_passed, plans)) else []


def _informed(session: Session, draft: Draft, firsts: Sequence[CellResult], cells: Sequence[Cell]) -> Draft:
    """Once more, with the old release's warnings, and with its states if a site has nothing else to go on."""
    warnings: dict[str, str] = {}
    for notice in (notice for result in firsts for notice in result.warnings):
        address = ".".join(without_keys(notice.address or "").split(".")[-2:])
        warnings[address] = f"{warnings.get(address, '')}\n{notice.summary} {' '.join(notice.detail.split())}"
    states: list[Made] = []

    def held(module: Module, definition: Definition, path: tuple[str, ...]) -> list[Any]:
        if not states:
            olds = (next(session.engine.created(cell), None) for cell in cells if not cell.is_on_a_state)
            states.extend(Made(old.state, old.objects) for old in olds if old and old.state)
        units = {prefix + definition.address for prefix, own in draft.root.instances() if own is module}
        own = (found for made in states for at, found in made.answers.items() if without_keys(at) in units)
        return [value for attributes in own for value in values_at(attributes, path)]

    return (
        _draft(session, cells[0].without(()), replace(draft.known, warnings=warnings, held=held))
        if draft.sites
        else draft
    )


def _with_errors(results: Sequence[CellResult]) -> CellResult:
    """A cell that had errors is shown with them, and not as it ran without those parts."""
    return results[0] if results[0].refused else results[-1]
