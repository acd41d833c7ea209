"""The target planned on the start, and that plan applied."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from tfmatrix.model.api import ReplyKind
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Action, Outcome, PlannedChange, beyond_control
from tfmatrix.terraform import state
from tfmatrix.worker.import_blocks import plan_with_imports
from tfmatrix.worker.refusals import examined
from tfmatrix.worker.workdir import Workdir

_PERMADIFFS_EXAMINED = 10
_SECONDS = 60  # some providers sleep after each update; those not reached by then count as real


def upgrade(work: Workdir) -> Outcome:
    # What the starting release could not read has left the state, so such a read is the target's own.
    work.cloud.knows_all_paths = work.task.start is Start.APPLIED
    planned = _with_misses(_with_moves_confirmed(plan_with_imports(work), work), work)
    updates = _updates(_own_changes(planned, work)) if work.task.may_apply else []
    silent = _silent(updates, work) if updates else ()
    work.layout.write(work.task.tree.disarmed, work.blobs)  # the saved plan holds the imports
    return replace(planned, silent_updates=silent)


def settle(work: Workdir) -> Outcome | None:
    """Apply the upgrade. For what is still planned, see whether it writes."""
    actions = {change.action for change in _own_changes(work.outcomes[-1], work)}
    # In the place of an import, it would create an object that exists.
    if not actions or (Action.CREATE in actions and work.outcomes[-1].imports_left_out):
        return None
    apply = partial(work.apply, Step.SETTLE)
    afresh = partial(apply, saved=False)
    if not actions <= {Action.UPDATE, Action.CREATE}:
        # The plan is a finding already, so all that its apply can add is a refusal.
        with work.on_trial(_SECONDS):
            refused = tuple(error for error in examined(work, afresh, afresh).errors if error.refusal)
        return Outcome(Step.SETTLE, True, refused) if refused else None
    applied = examined(work, apply, afresh)
    if applied.stopped or applied.panic:
        return applied
    anything_written = work.traffic.wrote
    again = work.plan_on_readable(Step.SETTLE)
    if not again.succeeded:
        return again
    updates = _updates(_own_changes(again, work))
    if anything_written or not applied.succeeded:
        updates = [address for address in updates[:_PERMADIFFS_EXAMINED] if _is_silent(address, work)]
    # What waited for a change that failed has sent nothing, which is not the provider's doing.
    changes = again.changes if applied.succeeded else tuple(replace(c, evidence={}) for c in again.changes)
    return replace(applied, changes=changes, silent_updates=tuple(updates), succeeded=True)


def _own_changes(plan: Outcome, work: Workdir) -> list[PlannedChange]:
    return beyond_control(plan.changes, work.task.snapshot.control if work.task.snapshot else ())


def _updates(changes: Iterable[PlannedChange]) -> list[str]:
    return [change.address for change in changes if change.action is Action.UPDATE]


def _with_misses(upgrade: Outcome, work: Workdir) -> Outcome:
    """Which objects were taken for gone, because they were read at a path that the API does not have."""
    urls = [request.url for request in work.traffic.requests if request.answer is ReplyKind.NO_SUCH_PATH]
    ids = state.attributes_by_address(work.layout.read_state()) if urls else {}

    def missed_at(address: str) -> str:
        name = str(ids.get(address, {}).get("id")).rpartition("/")[2]
        return next((url for url in urls if name in url.split("/")), "")

    return replace(
        upgrade, changes=tuple(replace(c, missed_at=missed_at(c.address)) for c in upgrade.changes)
    )


def _with_moves_confirmed(upgrade: Outcome, work: Workdir) -> Outcome:
    """Which destroyed resources a `moved` block would keep: the state is edited so, and planned on again.

    That uses up the saved plan, so one that destroys something is made again to be applied.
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
    with work.on_trial(_SECONDS) as terraform:
        silent = [
            address
            for address, (start, end) in terraform.apply_in_turn(updates).items()
            if not any(start <= moment <= end for moment in work.cloud.write_times)
        ]
    return tuple(sorted(set(silent) & set(updates)))


def _is_silent(address: str, work: Workdir) -> bool:
    outcome = work.traffic.watch(partial(work.terraform.apply, Step.SETTLE, target=address))
    return outcome.succeeded and not work.traffic.wrote and not outcome.unanswered
