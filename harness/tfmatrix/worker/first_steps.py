"""`init` and the first plan. Where `init` and `validate` can add nothing to a plan, they are not run."""

import re
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from tfmatrix.model.versions import Version
from tfmatrix.model.workspace import BACKEND_FOLDER, BACKEND_STOPPER, Blobs
from tfmatrix.scenario.steps import CHECKS, Step
from tfmatrix.scenario.tasks import Task
from tfmatrix.scenario.transcript import Diagnostic, Outcome
from tfmatrix.terraform.commands import Terraform, loading_key
from tfmatrix.terraform.diagnostics import is_refused_import, kind_of
from tfmatrix.terraform.error_kinds import LACKING_MEMBER, ErrorKind
from tfmatrix.worker.traffic import Traffic
from tfmatrix.worker.workdir import Workdir

CONFIGURATION_SUFFIXES = (".tf", ".tofu", ".json", ".hcl")
# From here on, a plan begins with the very walk that `validate` runs.
_FIRST_WITH_ONE_VALIDATION = Version(1, 2, 0)
# The word anywhere will do, but for `path.module`: a needless init does no harm.
_INSTALLS = re.compile(rb"(?<![\w.-])(module|backend|cloud|state_store|encryption)(?![\w.-])|\\[uU]")
_PASSED = Outcome(Step.INIT, succeeded=True)


def init(work: Workdir) -> Outcome:
    """To learn whether it is needed, it may run `validate` or the plan ahead of their turn."""
    task, ahead = work.task, work.ahead
    ran = _init(work) if needs_init(task, work.blobs) else None
    if ran and ran.stopped:
        return ran
    if Step.VALIDATE not in ahead and plan_validates(task) and (not ran or ran.succeeded):
        ahead[Step.PLAN] = planned = ahead.get(Step.PLAN) or plan(work)
        if planned.stopped:
            ahead[Step.VALIDATE] = None
            return _PASSED
        # A plan configures no provider until its validation has passed. A warning may come of either.
        is_valid = planned.succeeded or (work.terraform.launcher.was_configured and not planned.panic)
        if is_valid and all(found.is_error for found in planned.diagnostics):
            ahead[Step.VALIDATE] = Outcome(Step.VALIDATE, succeeded=True)
    ahead[Step.VALIDATE] = validated = ahead.get(Step.VALIDATE) or work.terraform.validate()
    return ran or (_PASSED if validated.succeeded else _init(work))


def init_for(step: Step, work: Workdir) -> Outcome | None:
    """Before a step that no `init` has prepared for. Only a failure is an outcome, and it is that step's."""
    if _replayed(work) or not needs_init(work.task, work.blobs):
        return None
    outcome = work.terraform.init(step)
    return None if outcome.succeeded else outcome


def plan(work: Workdir) -> Outcome:
    task = work.task
    outcome = work.first_plan(Step.PLAN, save=task.lists_nested_blocks or Step.APPLY in task.steps)
    if outcome.succeeded and task.lists_nested_blocks:
        outcome = replace(outcome, nested_blocks=work.terraform.nested_blocks())
    return _check_imports(outcome, work) if outcome.succeeded and task.tree.importing else outcome


def needs_init(task: Task, blobs: Blobs) -> bool:
    """Behind the relay, it has only modules and a backend to set up."""
    if not _takes_shortcuts(task) or task.start.is_given:
        return True
    files = [*task.tree.files.items(), *task.tree.disarmed.items()]
    return any(_INSTALLS.search(blobs[key]) for name, key in files if name.endswith(CONFIGURATION_SUFFIXES))


def plan_validates(task: Task) -> bool:
    """Whether the plan begins with all that `validate` would check."""
    has_tests = any(name.endswith((".hcl", "test.json")) for name in task.tree.files)
    return _takes_shortcuts(task) and Step.PLAN in task.steps and not task.tree.disarmed and not has_tests


def _takes_shortcuts(task: Task) -> bool:
    is_recent = Version.parse(task.core.version) >= _FIRST_WITH_ONE_VALIDATION
    return task.relay and is_recent and task.steps != CHECKS


def _init(work: Workdir) -> Outcome:
    if _replayed(work):
        return _PASSED
    outcome = work.terraform.init()
    if outcome.succeeded:
        outcome = _check_backend(outcome, work.terraform)
    if work.task.relay and outcome.succeeded:
        work.inits.remember(_init_key(work.task), work.layout.module)
    return outcome


def _replayed(work: Workdir) -> bool:
    return work.task.relay and work.inits.replay(_init_key(work.task), work.layout.module)


def _init_key(task: Task) -> Hashable:
    return loading_key(task), *task.providers


def _check_backend(init: Outcome, terraform: Terraform) -> Outcome:
    """A cell runs without its backend. It still fails if this core lacks that, or one of its arguments."""
    layout = replace(terraform.layout, root=f"{terraform.layout.root}/{BACKEND_FOLDER}")
    if not layout.module.is_dir():
        return init
    probe = replace(terraform, layout=layout, var_files=(), test_file=None).init()
    unknown = [d for d in probe.diagnostics if kind_of(d) in {*LACKING_MEMBER, ErrorKind.CORE_LACKS_BACKEND}]
    return _with_errors(init, probe, [found for found in unknown if BACKEND_STOPPER not in found.text])


def _check_imports(plan: Outcome, work: Workdir) -> Outcome:
    """A first plan runs without `import` blocks. It still fails if an id is refused, on made-up objects."""
    tree, objects = work.task.tree, work.cloud.snapshot()
    work.layout.write_imports(tree, work.blobs)
    probe = Traffic(work.cloud).watch(partial(work.terraform.plan, Step.PLAN), refreshes=False)
    work.layout.write(tree.disarmed, work.blobs)
    work.cloud.reset(work.task.api, objects)
    return _with_errors(plan, probe, list(filter(is_refused_import, probe.diagnostics)))


def _with_errors(outcome: Outcome, probe: Outcome, errors: list[Diagnostic]) -> Outcome:
    if probe.stopped:
        return probe
    failed = replace(outcome, succeeded=False, diagnostics=(*errors, *outcome.diagnostics))
    return failed if errors else outcome
