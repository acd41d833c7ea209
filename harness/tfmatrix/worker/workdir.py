"""A task's folder, with its Terraform and its fake API: what every step works with."""

import posixpath
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.findings.evidence import with_evidence, with_evidence_of_edit
from tfmatrix.model.api import Inventory
from tfmatrix.model.workspace import Blobs, digest
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import Task
from tfmatrix.scenario.transcript import Outcome, Snapshot
from tfmatrix.support.codec import decode
from tfmatrix.terraform import state
from tfmatrix.terraform.commands import Terraform
from tfmatrix.terraform.layout import InitMemory
from tfmatrix.worker.traffic import Traffic
from tfmatrix.worker.unreadable import around_unreadable, plan_on_real_objects


class Workdir:
    def __init__(
        self, task: Task, blobs: Blobs, terraform: Terraform, cloud: FakeCloud, inits: InitMemory
    ) -> None:
        self.task, self.blobs, self.terraform, self.cloud, self.inits = task, blobs, terraform, cloud, inits
        self.layout = terraform.layout
        self.traffic = Traffic(cloud)
        self.outcomes: list[Outcome] = []  # so far
        self.ahead: dict[Step, Outcome | None] = dict(task.known)  # of later steps, which then need not run
        self.left: Snapshot | None = None  # for the next scenario
        self.new_blobs: Blobs = {}

    def first_plan(self, step: Step, *, save: bool) -> Outcome:
        return self.traffic.watch(partial(self.terraform.plan, step, save=save), refreshes=False)

    def plan_on_state(self, step: Step, refresh: bool = True) -> Outcome:
        snapshot, is_private = self.task.snapshot, self.task.start.is_private
        has_objects = not snapshot or snapshot.has_objects
        plan = partial(
            self.terraform.plan_changes, step, refresh=refresh and has_objects, mask_all=is_private
        )
        outcome = self.with_evidence(self.traffic.watch(plan, refreshes=has_objects))
        return replace(outcome, resources=state.state_addresses(self.layout.read_state()))

    def plan_on_readable(self, step: Step) -> Outcome:
        """Around the resources that cannot be refreshed."""
        plan = partial(self.plan_on_state, step)
        if self.task.snapshot and self.task.snapshot.inventory:
            return plan_on_real_objects(self.terraform, plan)
        return around_unreadable(plan(), self.terraform, plan)

    def apply(self, step: Step, *, saved: bool = True, serially: bool = False) -> Outcome:
        # A saved plan goes stale with the first attempt.
        attempts = iter([self.terraform.apply_saved] if saved else [])
        again = partial(self.terraform.apply, serially=serially)
        outcome = self.traffic.watch(lambda: next(attempts, again)(step))
        try:
            self.layout.state.write_bytes(state.without(self.layout.read_state()))
        except ValueError:  # killed while it wrote the state
            self.layout.state.unlink()
        return replace(outcome, resources=state.state_addresses(self.layout.read_state()))

    @contextmanager
    def on_trial(self, seconds: int) -> Iterator[Terraform]:
        """Commands stop after so long, and the state and the objects are put back at the end."""
        held, objects, usual = self.layout.read_state(), self.cloud.snapshot(), self.terraform
        deadline = time.monotonic() + seconds

        def stop_reason() -> str | None:
            return usual.stop_reason() or ("enough" if time.monotonic() > deadline else None)

        self.terraform = replace(usual, stop_reason=stop_reason)
        try:
            yield self.terraform
        finally:
            self.terraform = usual
            self.layout.state.write_bytes(held)
            self.cloud.reset(self.task.api, objects)

    def with_evidence(self, outcome: Outcome) -> Outcome:
        if not outcome.changes or self.task.start.is_given:
            return outcome
        names, requests = state.identities(self.layout.read_state()), self.traffic.requests
        trace = with_evidence_of_edit if outcome.step is Step.SETTLE else with_evidence
        changes = (trace(c, names.get(c.address, ""), requests, self.task.api) for c in outcome.changes)
        return replace(outcome, changes=tuple(changes))

    def leave_snapshot(self, control: Outcome) -> None:
        if self.task.snapshot and self.task.start.is_given:  # nothing was applied to it
            self.left = replace(self.task.snapshot, control=control.changes)
            return
        tree = self.task.tree
        written = {name: self._save(content) for name, content in self.layout.written(tree).items()}
        saved = self._save(self.layout.read_state()), self._save(self.cloud.snapshot().encode())
        self.left = Snapshot(Start.APPLIED, *saved, control.changes, tree.root, written)

    def restore(self) -> None:
        """As if the task's snapshot had been taken in its own root module."""
        layout, start = self.layout, self.task.snapshot
        assert start
        then, now = (f"{layout.tree / root}".encode() for root in (start.root or layout.root, layout.root))

        def moved(sha256: str) -> bytes:
            return re.sub(re.escape(then) + rb"(?![\w.-])", lambda _: now, self.blobs[sha256])

        layout.state.write_bytes(state.for_core(moved(start.state), self.task.core.name))
        self.cloud.reset(self.task.api, moved(start.api).decode() if start.api else None)
        if start.inventory:
            self.cloud.load(decode(Inventory, self.blobs[start.inventory]))
        files = {posixpath.normpath(f"{layout.root}/{name}"): key for name, key in start.files.items()}
        layout.write({name: key for name, key in files.items() if not name.startswith("../")}, self.blobs)

    def _save(self, content: bytes) -> str:
        self.new_blobs[digest(content)] = content
        return digest(content)
