"""Interpreting a task's steps. Nothing is judged here: they only record what happened."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tfmatrix.scenario.steps import CHECKS, Step
from tfmatrix.scenario.transcript import Outcome, Transcript
from tfmatrix.terraform.diagnostics import inconsistent_result
from tfmatrix.worker import first_steps, importing, upgrading
from tfmatrix.worker.refusals import examined
from tfmatrix.worker.unreadable import without_unreadable
from tfmatrix.worker.workdir import Workdir

_PANICS_SURVIVED = 4
_NO_SANDBOX = "an apply needs a sandbox"


def interpret(work: Workdir) -> Transcript:
    task, tree = work.task, work.task.tree
    work.cloud.reset(task.api)
    work.cloud.knows_all_paths = False
    work.layout.write(tree.files | tree.var_files, work.blobs)
    failed: set[str] = set()
    is_disarmed, is_initialised = False, Step.INIT in task.steps
    for step in task.steps:
        if failed.intersection(step.needs):
            failed.add(step)
            continue
        if step not in CHECKS and not is_disarmed:
            work.layout.write(tree.disarmed, work.blobs)
            is_disarmed = True
        if step is Step.RESTORE:
            # The state may need providers that the configuration no longer names. The relay serves them.
            is_initialised &= task.relay
        elif not is_initialised:
            if failure := first_steps.init_for(step, work):
                return Transcript((*work.outcomes, failure))
            is_initialised = True
        if outcome := _run(step, work):
            work.outcomes.append(outcome)
            if outcome.stopped and not (step.applies and outcome.resources):
                break
            if not outcome.succeeded:
                failed.add(step)
    return Transcript(tuple(work.outcomes), work.left)


def _run(step: Step, work: Workdir) -> Outcome | None:
    if step in work.ahead:
        return work.ahead.pop(step)
    if step.applies and not work.task.may_apply:
        return Outcome(step, succeeded=False, stopped=_NO_SANDBOX)
    return _STEPS[step](work)


def _save_plan(work: Workdir) -> Outcome:
    """If it passes, the apply shows all that it could."""
    step = Step.SAVE_PLAN
    plan = work.plan_on_state(step) if work.task.snapshot else work.first_plan(step, save=True)
    return Outcome(step, True, invented=plan.invented) if plan.succeeded else replace(plan, resources=())


def _apply(work: Workdir) -> Outcome:
    """A panic takes every resource in flight with it, so after one, start again one at a time."""
    before, held = work.cloud.snapshot(), work.layout.read_state()
    apply = partial(work.apply, Step.APPLY)
    first = last = examined(work, apply, partial(apply, saved=False))
    if first.panic:
        work.cloud.reset(work.task.api, before)
        work.layout.state.write_bytes(held)
    for _ in range(_PANICS_SURVIVED):
        # In the next round the culprit finds its own object, and fails without a panic.
        if last.panic and not last.stopped and not first.panics_before_writing:
            last = apply(saved=False, serially=True)
            first = replace(first, panics_before_writing=bool(last.panic) and not work.traffic.wrote)
    surprises = tuple(filter(None, map(inconsistent_result, first.diagnostics)))
    return work.with_evidence(replace(first, resources=last.resources, changes=surprises))


def _control(work: Workdir) -> Outcome:
    """An applied resource that cannot be read back leaves the state, so that the others are rehearsed."""
    if work.task.start.is_given:
        control = work.plan_on_readable(Step.CONTROL)
    else:
        plan = partial(work.plan_on_state, Step.CONTROL)
        control = without_unreadable(plan(), work.terraform, plan)
    if control.succeeded:
        work.leave_snapshot(control)
    return control


def _refresh(work: Workdir) -> Outcome:
    control = work.plan_on_state(Step.REFRESH)
    if control.succeeded:
        work.layout.state.write_bytes(work.terraform.refreshed_state())
        work.leave_snapshot(control)
    return control


def _test(work: Workdir) -> Outcome:
    def attempt() -> Outcome:
        work.cloud.start_over()  # a teardown that was refused leaves its objects
        return work.terraform.test()

    outcome = work.traffic.watch(attempt)
    work.cloud.start_over()  # for the shell of `repro`
    return replace(outcome, wrote=work.traffic.wrote)


def _destroy(work: Workdir) -> Outcome:
    destroy = partial(work.traffic.watch, work.terraform.destroy)
    return examined(work, destroy, destroy)


def _marks(work: Workdir) -> Outcome:
    passed = work.first_plan(Step.MARKS, save=True).succeeded
    return Outcome(Step.MARKS, passed, marked=work.terraform.marked_values() if passed else None)


# Each returns None if it had nothing to do, or has nothing to show.
_STEPS: dict[Step, Callable[[Workdir], Outcome | None]] = {
    Step.INIT: first_steps.init,
    Step.VALIDATE: lambda work: work.terraform.validate(),
    Step.PLAN: first_steps.plan,
    Step.RESTORE: Workdir.restore,
    Step.SAVE_PLAN: _save_plan,
    Step.APPLY: _apply,
    Step.CONTROL: _control,
    Step.REFRESH: _refresh,
    Step.IMPORT: importing.import_and_plan,
    Step.UPGRADE: upgrading.upgrade,
    Step.SETTLE: upgrading.settle,
    Step.DESTROY: _destroy,
    Step.TEST: _test,
    Step.MARKS: _marks,
}
