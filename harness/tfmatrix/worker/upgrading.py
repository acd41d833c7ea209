"""The target planned on the start, and that plan applied."""

import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Action, Outcome, PlannedChange, beyond_control
from tfmatrix.terraform import state
from tfmatrix.worker.import_blocks import plan_with_imports
from tfmatrix.worker.workdir import Workdir

_PERMADIFFS_EXAMINED = 10
_SECONDS = 60  # some providers sleep after each update; those not reached by then count as real


def upgrade(work: Workdir) -> Outcome:
    planned = _with_moves_confirmed(plan_with_imports(work), work)
    updates = _updates(_own_changes(planned, work)) if work.task.may_apply else []
    silent = _silent(updates, work) if updates else ()
    work.layout.write(work.task.tree.disarmed, work.blobs)  # the saved plan holds the imports
    return replace(planned, silent_updates=silent)


def settle(work: Workdir) -> Outcome | None:
    """Apply an upgrade that destroys nothing. For what is still planned, see whether it writes."""
    actions = {change.action for change in _own_changes(work.outcomes[-1], work)}
    # In the place of an import, it would create an object that exists.
    harmless = {Action.UPDATE} if work.outcomes[-1].imports_left_out else {Action.UPDATE, Action.CREATE}
    if not actions or not actions <= harmless:
        return None
    applied = work.apply(Step.SETTLE)
    if applied.stopped or applied.panic:
        return applied
    anything_written = work.traffic.wrote
    again = work.plan_on_readable(Step.SETTLE)
    if not again.succeeded:
        return again
    updates = _updates(_own_changes(again, work))
    if anything_written or not applied.succeeded:
        updates = [address for address in updates[:_PERMADIFFS_EXAMINED] if _is_silent(address, work)]
    return replace(applied, changes=again.changes, silent_updates=tuple(updates), succeeded=True)


def _own_changes(plan: Outcome, work: Workdir) -> list[PlannedChange]:
    return beyond_control(plan.changes, work.task.snapshot.control if work.task.snapshot else ())


def _updates(changes: Iterable[PlannedChange]) -> list[str]:
    return [change.address for change in changes if change.action is Action.UPDATE]


def _with_moves_confirmed(upgrade: Outcome, work: Workdir) -> Outcome:
    """Which destroyed resources a `moved` block would keep: the state is edited so, and planned on again.

    That uses up the saved plan, which is never applied if it destroys something.
    """
    guessed = {c.previous_address or c.address: c.moves_to for c in upgrade.changes if c.moves_to}
    if not guessed:
        return upgrade
    before = work.layout.read_state()
    work.layout.state.write_bytes(state.moved(before, guessed))
    tried = work.plan_on_readable(Step.UPGRADE)
    work.layout.state.write_bytes(before)
    lost = {change.address for change in tried.changes if change.action is not Action.UPDATE}
    changes = (
        c if tried.succeeded and c.moves_to not in lost else replace(c, moves_to="") for c in upgrade.changes
    )
    return replace(upgrade, changes=tuple(changes))


def _silent(updates: list[str], work: Workdir) -> tuple[str, ...]:
    """Those that send no write when they are applied in turn. The state and the objects are put back."""
    terraform, cloud = work.terraform, work.cloud
    held, objects = terraform.layout.read_state(), cloud.snapshot()
    deadline = time.monotonic() + _SECONDS

    def stop_reason() -> str | None:
        return terraform.stop_reason() or ("enough" if time.monotonic() > deadline else None)

    applied = replace(terraform, stop_reason=stop_reason).apply_in_turn(updates)
    silent = [
        address
        for address, (start, end) in applied.items()
        if not any(start <= moment <= end for moment in cloud.write_times)
    ]
    terraform.layout.state.write_bytes(held)
    cloud.reset(work.task.api, objects)
    return tuple(sorted(set(silent) & set(updates)))


def _is_silent(address: str, work: Workdir) -> bool:
    outcome = work.traffic.watch(partial(work.terraform.apply, Step.SETTLE, target=address))
    return outcome.succeeded and not work.traffic.wrote and not outcome.unanswered
