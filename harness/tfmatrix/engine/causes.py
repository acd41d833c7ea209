"""Giving each planned change of an upgrade its cause, and its `moved` block. No worker has the source."""

import posixpath
from dataclasses import replace

from tfmatrix.changes.causes.describing import Describer
from tfmatrix.changes.causes.evaluation import Program
from tfmatrix.changes.causes.moves import has_real_keys, placed
from tfmatrix.changes.causes.tracing import Tracer
from tfmatrix.config.roles import is_reusable
from tfmatrix.hcl import values
from tfmatrix.model.cells import WORKSPACE, Cell, Configuration
from tfmatrix.model.results import CauseKind, CellResult, ChangeCause, Finding, Stage, Verdict
from tfmatrix.model.secrets import MASK, Scrubber
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.builder import Builder
from tfmatrix.prepare.edits.answers import answers_in
from tfmatrix.scenario.jobs import Job
from tfmatrix.terraform.plan import UNKNOWN

_CHANGES = (Verdict.REPLACE, Verdict.DESTROY, Verdict.UPDATE)
_BY_TRIGGERS = "replace_by_triggers"


def with_causes(result: CellResult, cell: Cell, job: Job, builder: Builder) -> CellResult:
    changes = [f for f in result.findings if f.kind in _CHANGES and f.stage is Stage.UPGRADE and f.address]
    if not (changes and cell.baseline and job.baseline and result.baseline):
        return result
    start, target = job.baseline, job.target
    before = builder.assembly(cell.baseline.configuration, start.core, result.baseline.provider)
    after = builder.assembly(cell.configuration, cell.core, cell.provider)
    providers = {name: (old, target.providers.get(name, old)) for name, old in start.providers.items()}
    secrets = [*start.workspace.secrets, *target.workspace.secrets]
    scrubber = None if job.start.is_private else Scrubber(secrets)
    tracer = Tracer(
        _program(before, cell.baseline.configuration),
        _program(after, cell.configuration),
        Describer((start.core, target.core), providers, scrubber),
        frozenset(f.address for f in changes if f.address and f.kind is Verdict.REPLACE),
        {f.address: f.moved_from for f in changes if f.address and f.moved_from},
    )

    discreet = replace(tracer, describe=replace(tracer.describe, scrubber=None))

    def explained(finding: Finding) -> Finding:
        is_hidden = any(MASK in change.before + change.after for change in finding.changes)
        cause = _cause(discreet if is_hidden else tracer, finding)
        if cause and cause.kind is CauseKind.REMOVED and cause.file and "//" not in cause.file:
            cause = replace(cause, file=posixpath.normpath(posixpath.join(start.folder, cause.file)))
        if not (whole := finding.moved):
            return replace(finding, cause=cause)
        move = placed(whole, after.root)
        is_real = has_real_keys(move.target, whole.target, _without_guesses(tracer.after, cell)) and (
            job.start.is_given
            or has_real_keys(move.source, whole.source, _without_guesses(tracer.before, cell))
        )
        return replace(finding, cause=cause, moved=move if is_real else None, key_varies=not is_real)

    chosen = set(map(id, changes))
    return replace(result, findings=tuple(explained(f) if id(f) in chosen else f for f in result.findings))


def _cause(tracer: Tracer, finding: Finding) -> ChangeCause | None:
    address = finding.address or ""
    try:
        if finding.kind is Verdict.DESTROY or ((finding.added or finding.forgotten) and not finding.changes):
            return tracer.of_existence(address)
        if finding.changes:
            change = finding.changes[0]
            return tracer.of_attribute(address, change.path, is_unknown=change.after == UNKNOWN)
        return tracer.of_trigger(address) if finding.action_reason == _BY_TRIGGERS else None
    except RecursionError:
        return None


def _without_guesses(program: Program, cell: Cell) -> Program:
    """Unknown in it is all that tfmatrix chose, and all that a module's callers choose."""
    chosen = [name for name in program.inputs if name not in program.given or name in cell.environment]
    if is_reusable(program.root):
        chosen = [variable.labels[0] for variable in program.root.of_kind("variable")]
    is_declared = cell.configuration.workspace and WORKSPACE not in cell.environment
    return replace(
        program,
        inputs={**program.inputs, **dict.fromkeys(chosen, values.UNKNOWN)},
        workspace=program.workspace if is_declared else f"not-{program.workspace}",
    )


def _program(assembly: Assembly, configuration: Configuration) -> Program:
    inputs = assembly.inputs
    files = (*inputs.automatic, *inputs.passed)
    given = {member.name: (file, member) for file in files for member in file.document.body.members}
    data = {address: answer.attributes for address, answer in answers_in(configuration)}
    return Program(
        assembly.root,
        inputs.invented | configuration.explored | inputs.given,
        given,
        data,
        configuration.workspace or "default",
    )
