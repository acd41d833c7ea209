"""The stages of a task, as a worker runs them. Nothing is judged here: they only record what happened."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from tfmatrix.checks.differences import beyond_control
from tfmatrix.cloud.api import FakeCloud
from tfmatrix.model.api import Answer, ApiRequest
from tfmatrix.model.results import Stage
from tfmatrix.model.tasks import Action, Goal, Observation, Snapshot, Step, Task
from tfmatrix.model.workspace import Blobs, digest
from tfmatrix.terraform import state
from tfmatrix.terraform.commands import Terraform
from tfmatrix.terraform.output import is_data_source

_INVENTION_ROUNDS = 8  # one for each link in a chain of data sources
_PERMADIFFS_EXAMINED = 10
_GAPS = {Answer.UNKNOWN_ROUTE, Answer.REFUSED_HOST, Answer.POLLED_IN_VAIN}
_NO_SANDBOX = "an apply needs a sandbox"


class Stages:
    def __init__(self, task: Task, blobs: Blobs, terraform: Terraform, cloud: FakeCloud) -> None:
        self._task, self._blobs, self._terraform, self._cloud = task, blobs, terraform, cloud
        self._layout = terraform.layout
        self._read_by_data_sources: set[str] = set()
        self._wrote = False
        self.new_blobs: Blobs = {}

    def observe(self) -> Observation:
        self._cloud.reset(self._task.api)
        self._layout.write(self._task.tree.files, self._blobs)
        if self._task.goal is Goal.BASELINE:
            return self._baseline()
        return Observation(tuple(self._cell()))

    def _cell(self) -> Iterator[Step]:
        task = self._task
        yield (init := self._terraform.init())
        if init.stopped:
            return
        # Also after a failed init: for a parse error, validate has the diagnostic with its place.
        yield (validate := self._terraform.validate())
        if not (init.succeeded and validate.succeeded and task.may_plan):
            return
        self._layout.write(task.tree.disarmed, self._blobs)
        yield (plan := self._first_plan(Stage.PLAN, save=task.destroy and not task.start))
        if plan.stopped:
            return
        last = plan
        if task.start:
            for last in self._upgrade(task.start):
                yield last
        elif task.destroy and plan.succeeded and task.may_apply:
            yield (last := self._apply())
        has_own_state = task.start is None or task.start.api is not None
        if task.destroy and last.succeeded and has_own_state and task.may_apply:
            yield self._with_requests(self._terraform.destroy)

    def _baseline(self) -> Observation:
        task = self._task
        self._layout.write(task.tree.disarmed, self._blobs)
        if task.start:
            self._restore(task.start)
        prepared = self._terraform.init(Stage.CONTROL if task.start else Stage.APPLY)
        if not prepared.succeeded:
            return Observation((prepared,))
        if task.start:
            control = self._plan_on_state(Stage.CONTROL, task.start)
            snapshot = replace(task.start, control=control.changes)
            return Observation((control,), snapshot if control.succeeded else None)
        plan = self._first_plan(Stage.APPLY, save=True)
        if not plan.succeeded:
            return Observation((replace(plan, resources=()),))
        applied = self._apply()
        applied = replace(applied, invented=(*plan.invented, *applied.invented))
        if applied.stopped and not applied.resources:
            return Observation((applied,))
        saved = self._save(self._read_state())
        control = self._plan_on_state(Stage.CONTROL, Snapshot(saved, api=""))
        snapshot = Snapshot(saved, self._save(self._cloud.snapshot().encode()), control.changes)
        return Observation((applied, control), snapshot if control.succeeded else None)

    def _upgrade(self, start: Snapshot) -> Iterator[Step]:
        self._restore(start)
        # The state may need providers that the configuration no longer names. The relay serves them already.
        if not self._task.relay and not (again := self._terraform.init(Stage.UPGRADE)).succeeded:
            yield again
            return
        yield (upgrade := self._plan_on_state(Stage.UPGRADE, start))
        actions = {change.action for change in beyond_control(upgrade.changes, start.control)}
        if actions and actions <= {Action.UPDATE, Action.CREATE} and start.api is not None:
            yield self._settle(start)

    def _settle(self, start: Snapshot) -> Step:
        """Apply the upgrade and plan again. For what is still planned, see whether its update writes."""
        applied = self._apply(Stage.SETTLE)
        if applied.stopped or applied.panic:
            return applied
        anything_written = self._wrote
        again = self._plan_on_state(Stage.SETTLE, start)
        if not again.succeeded:
            return again
        remaining = beyond_control(again.changes, start.control)
        updates = [change.address for change in remaining if change.action is Action.UPDATE]
        if anything_written or not applied.succeeded:
            updates = [address for address in updates[:_PERMADIFFS_EXAMINED] if self._is_silent(address)]
        return replace(applied, changes=again.changes, silent_updates=tuple(updates), succeeded=True)

    def _is_silent(self, address: str) -> bool:
        step = self._with_requests(partial(self._terraform.apply, Stage.SETTLE, address))
        return step.succeeded and not self._wrote and not step.unanswered

    def _first_plan(self, stage: Stage, *, save: bool) -> Step:
        """With no state, every object that a plan looks for is one that a data source expects to exist."""
        plan = partial(self._terraform.plan, stage, save=save)
        return self._with_requests(plan, wanted=lambda request, step: True)

    def _plan_on_state(self, stage: Stage, start: Snapshot) -> Step:
        users = start.api is None
        plan = partial(self._terraform.plan_changes, stage, refresh=not users, mask_all=users)
        step = self._with_requests(plan, wanted=lambda *seen: users or self._for_data_source(*seen))
        return replace(step, resources=state.state_addresses(self._read_state()))

    def _apply(self, stage: Stage = Stage.APPLY) -> Step:
        if not self._task.may_apply:
            return Step(stage, succeeded=False, stopped=_NO_SANDBOX)
        # A saved plan goes stale with the first attempt.
        attempts = iter([self._terraform.apply_saved])
        step = self._with_requests(
            lambda: next(attempts, self._terraform.apply)(stage), self._for_data_source
        )
        try:
            self._layout.state.write_bytes(state.without_tainted(self._read_state()))
        except ValueError:  # killed while it wrote the state
            self._layout.state.unlink()
        return replace(step, resources=state.state_addresses(self._read_state()))

    def _for_data_source(self, request: ApiRequest, step: Step) -> bool:
        """A resource that is gone gets the same 404, and must not be brought back."""
        errors = [
            found.text
            for found in step.diagnostics
            if found.is_error and (is_data_source(found.address or "") or found.context.startswith("data "))
        ]
        name = (request.target or request.url).rpartition("/")[2]
        return request.url in self._read_by_data_sources or any(name in text for text in errors)

    def _with_requests(
        self, command: Callable[[], Step], wanted: Callable[[ApiRequest, Step], bool] | None = None
    ) -> Step:
        """Run a command, and again for as long as inventing the objects that it missed may help."""
        invented: dict[str, ApiRequest] = {}
        self._wrote = False
        for rounds_left in reversed(range(_INVENTION_ROUNDS)):
            step, requests = command(), self._cloud.take_requests()
            self._wrote |= any(request.write for request in requests)
            missed = {r.url: r for r in requests if r.answer is Answer.NOT_FOUND and r.url not in invented}
            if step.stopped or not wanted or not rounds_left:
                break
            made = {url: r for url, r in missed.items() if wanted(r, step) and self._cloud.invent(r)}
            if not made:
                break
            invented |= made
        self._read_by_data_sources.update(invented)
        gaps = {
            str(request): replace(request, returned=()) for request in requests if request.answer in _GAPS
        }
        return replace(
            step,
            unanswered=tuple(gaps[key] for key in sorted(gaps)),
            invented=tuple(sorted({request.target or url for url, request in invented.items()})),
            returned=tuple(sorted({path.rpartition(".")[2] for r in requests for path in r.returned})),
        )

    def _restore(self, start: Snapshot) -> None:
        self._layout.state.write_bytes(state.for_core(self._blobs[start.state], self._task.core.name))
        self._cloud.reset(self._task.api, self._blobs[start.api].decode() if start.api else None)

    def _read_state(self) -> bytes:
        written = self._layout.state.read_bytes() if self._layout.state.exists() else b""
        return written or state.EMPTY_STATE

    def _save(self, content: bytes) -> str:
        self.new_blobs[digest(content)] = content
        return digest(content)
