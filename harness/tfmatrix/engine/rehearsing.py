"""Running a job's scenarios as tasks. Whatever another task has shown already is not run again."""

import threading
from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from tfmatrix.engine.cache import Cache, key_of
from tfmatrix.engine.workers import Workers
from tfmatrix.findings.blame import Blame
from tfmatrix.findings.refusals import rules_to_waive
from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.api import EVERY_RULE, ObjectAge
from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import Binary, Release
from tfmatrix.model.workspace import Blobs, Cause, digest
from tfmatrix.scenario.jobs import Job, Scenario, Side
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import CHECKS, FIRST_STEPS, Role, Step, steps_for
from tfmatrix.scenario.tasks import Task, TaskReply
from tfmatrix.scenario.transcript import Outcome, Rehearsal, Snapshot, Transcript
from tfmatrix.support.locks import lock
from tfmatrix.support.memo import Memo
from tfmatrix.terraform.commands import loading_key
from tfmatrix.terraform.diagnostics import may_be_the_machines
from tfmatrix.terraform.state import state_addresses, without_providers

Binaries = dict[tuple[Release, str], Binary]  # by release, and the core whose registry serves it
_SLOW_SECONDS = 3  # a quicker rehearsal is better waited for: the next one then shares its first plan


class SharedBaselines:
    """One apply for each baseline on this machine, however many cells and runs start from it."""

    def __init__(self, workers: Workers, cancelled: threading.Event, *, use_cache: bool) -> None:
        self._workers, self._cancelled, self._use_cache = workers, cancelled, use_cache
        self._cache = Cache(TaskReply)
        self._replies: Memo[TaskReply] = Memo()

    def reply(self, task: Task, blobs: Blobs, *, is_private: bool) -> TaskReply:
        """A task that starts fresh is private too if its files may hold a state's values."""
        key = key_of(task)
        run = self._workers.run if is_private else partial(self._shared, key)
        return self._replies.get(key, lambda: run(task, blobs))

    def _shared(self, key: str, task: Task, blobs: Blobs) -> TaskReply:
        with lock(self._cache.lock_path(key), cancelled=self._cancelled):
            if self._use_cache and (stored := self._cache.get(key)):
                return stored
            reply = self._workers.run(task, blobs)
            if not any(map(may_be_the_machines, reply.transcript.outcomes)):
                self._cache.put(key, reply)
            return reply


@dataclass(slots=True)
class JobRun:
    job: Job
    binaries: Binaries
    blobs: Blobs
    workers: Workers
    baselines: SharedBaselines
    validated: dict[Hashable, Outcome]  # shared by all jobs
    relay: bool
    is_isolated: bool

    def rehearsals(self) -> list[Rehearsal]:
        """A rule whose refusals are not the configuration's doing is waived, so that it hides nothing."""
        blame = Blame(SourceMap(self.job.target.workspace, self.blobs), left_out=self.job.header.left_out)
        while True:
            done, waived = self._on_each_age(), set(self.job.api.waived)
            if not (rules := rules_to_waive(done, blame) - waived):
                return done
            self.job = replace(self.job, api=replace(self.job.api, waived=tuple(sorted(waived | rules))))

    def _on_each_age(self) -> list[Rehearsal]:
        """New objects go first. If they showed nothing that old ones lack, that rehearsal stands for both.

        A slow one mostly waits out a provider's sleeps, so old objects join it once they are surely needed.
        """
        if len(self.job.ages) == 1:
            return [self._rehearse(self.job.ages[0], {})]
        so_far: dict[Role, Transcript] = {}
        old = None
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(self._rehearse, ObjectAge.NEW, so_far)
            while not old and not wait([running], _SLOW_SECONDS).done:
                start = so_far.get(Role.BASELINE, Transcript())
                if any(outcome.learned for outcome in start.outcomes) and self.workers.has_room:
                    old = self._rehearse(ObjectAge.OLD, {})
        new = running.result()
        return [new, old or self._rehearse(ObjectAge.OLD, {}, new.of(Role.CELL))] if new.learned else [new]

    def _rehearse(
        self, age: ObjectAge, so_far: dict[Role, Transcript], other_age: Transcript | None = None
    ) -> Rehearsal:
        for scenario, seen in self.play(self.job.scenarios, age, other_age):
            if seen.outcomes:
                so_far[scenario.role] = seen
        return Rehearsal(age, so_far)

    def play(
        self, scenarios: Iterable[Scenario], age: ObjectAge, other_age: Transcript | None = None
    ) -> Iterator[tuple[Scenario, Transcript]]:
        """Each starts from what the one before left. `other_age` is the cell's own transcript there."""
        left, is_planned = self.job.given, True
        for scenario in scenarios:
            task = self.task(scenario, age, left)
            if not (task.steps and is_planned):
                seen = Transcript()
            elif scenario.role is Role.CELL:
                seen = self._cell(task, other_age)
                is_planned = seen.passed(Step.PLAN)
            elif scenario.role is Role.BASELINE:
                seen = self._baseline(task)
            else:  # a fresh apply is a baseline too, so an upgrade from these versions shares it
                seen = self._shared(task)
            left = seen.snapshot
            yield scenario, seen

    def afresh(self, start: Side) -> Iterator[Transcript]:
        """Both sides applied from nothing, and then `start` planned on what the target left."""
        steps = steps_for(Role.BASELINE, Start.FRESH, Rehearsals())
        yield (old := self._read_back(Scenario(Role.BASELINE, start, Start.FRESH, steps), None))
        if not old.snapshot:
            return
        scenario, kept = Scenario(Role.BASELINE, self.job.target, Start.FRESH, steps), None
        # The target takes over what other providers made, or every random name would differ.
        if state_addresses(others := without_providers(self.blobs[old.snapshot.state], GOOGLE_BUILDS)):
            self.blobs[digest(others)] = others
            kept = replace(old.snapshot, state=digest(others), api=None)
            scenario = replace(scenario, start=Start.APPLIED, steps=(Step.RESTORE, *steps))
        yield (new := self._read_back(scenario, kept))
        if new.snapshot:
            back = Scenario(Role.BASELINE, start, Start.APPLIED, (Step.RESTORE, Step.CONTROL))
            yield self._shared(self.task(back, ObjectAge.NEW, replace(new.snapshot, control=())))

    def _read_back(self, scenario: Scenario, left: Snapshot | None) -> Transcript:
        """With its state refreshed on new objects, since an apply leaves some attributes unread."""
        seen = self._baseline(task := self.task(scenario, ObjectAge.NEW, left))
        if not seen.snapshot or seen.of(Step.REFRESH):
            return seen
        read = self._shared(replace(task, steps=(Step.RESTORE, Step.REFRESH), snapshot=seen.snapshot))
        return replace(seen, snapshot=read.snapshot or seen.snapshot)

    def destroyed(self, start: Side) -> Iterator[Transcript]:
        """Both sides applied from nothing, and destroyed."""
        for side in (start, self.job.target):
            steps = (Step.SAVE_PLAN, Step.APPLY, Step.DESTROY, Step.CONTROL)
            yield self._shared(
                self.task(Scenario(Role.BASELINE, side, Start.FRESH, steps), ObjectAge.OLD, None)
            )

    def task(self, scenario: Scenario, age: ObjectAge, left: Snapshot | None) -> Task:
        """With the steps up to the first that cannot run. `left` is what the scenario before left."""
        side, snapshot = scenario.side, None if scenario.start is Start.FRESH else left
        steps = tuple(takewhile(lambda step: snapshot or step is not Step.RESTORE, scenario.steps))
        if side.workspace.unsafe:
            steps = tuple(takewhile(lambda step: step in CHECKS, steps))
        core = side.core.name
        return Task(
            steps=steps,
            tree=side.workspace.tree,
            core=self.binaries[side.core, core],
            providers={name: self.binaries[release, core] for name, release in side.providers.items()},
            timeout=self.job.timeout,
            api=replace(self.job.api, age=age),
            snapshot=snapshot,
            relay=self.relay,
            may_apply=self.is_isolated and not scenario.start.is_given,
            lists_nested_blocks=Step.PLAN in steps and any(block.dynamic for block in side.workspace.blocks),
        )

    def marked_values(self, rehearsals: list[Rehearsal]) -> tuple[str, ...] | None:
        """What Terraform marks on any side, if a message may quote that. None if it cannot be known."""
        messages = [found for one in rehearsals for outcome in one.outcomes for found in outcome.diagnostics]
        marked: list[str] = []
        for side in self.job.sides:
            source = SourceMap(side.workspace, self.blobs)
            if any(Cause.MARKED in source.secrets_behind(found) for found in messages):
                if self.job.test_file:  # each run has inputs of its own
                    return None
                task = self.task(Scenario(Role.CELL, side, Start.FRESH, (Step.MARKS,)), ObjectAge.OLD, None)
                outcome = self.workers.run(task, self.blobs).transcript.of(Step.MARKS) if task.steps else None
                if not outcome or outcome.marked is None:
                    return None
                marked += outcome.marked
        return tuple(marked)

    def _cell(self, task: Task, other_age: Transcript | None) -> Transcript:
        known, same_code = {}, (loading_key(task), *task.providers.items())
        plan = other_age.of(Step.PLAN) if other_age else None
        if other_age and plan and not (plan.learned or plan.invented or plan.stopped):
            if task.steps == FIRST_STEPS:
                return Transcript(tuple(one for one in other_age.outcomes if one.step in FIRST_STEPS))
            if task.snapshot:  # so no step needs that plan's file
                known[Step.PLAN] = plan
        if same_code in self.validated:
            known[Step.VALIDATE] = self.validated[same_code]
        seen = self.workers.run(replace(task, known=known), self.blobs).transcript
        if (validate := seen.of(Step.VALIDATE)) and validate.succeeded:
            self.validated[same_code] = validate
        return seen

    def _baseline(self, task: Task) -> Transcript:
        """It exists in production, whatever Google would say to it today."""
        task = replace(task, snapshot=task.snapshot and replace(task.snapshot, control=()))
        is_on_new_objects = not task.snapshot and task.api.age is ObjectAge.NEW
        run = self._baseline_on_new_objects if is_on_new_objects else self._shared
        seen = run(task)
        if any(e.refusal and e.refusal.can_be_waived for outcome in seen.outcomes for e in outcome.errors):
            return run(replace(task, api=replace(task.api, waived=(EVERY_RULE,))))
        return seen

    def _baseline_on_new_objects(self, task: Task) -> Transcript:
        """Both ages store the same, so a refresh saves an apply unless a value feeds another resource."""
        old = self._shared(replace(task, api=replace(task.api, age=ObjectAge.OLD)))
        if old.snapshot and old.has_passed:
            new = self._shared(replace(task, steps=(Step.RESTORE, Step.REFRESH), snapshot=old.snapshot))
            if new.snapshot and new.has_passed and _planned(new.snapshot) <= _planned(old.snapshot):
                applied = (outcome for outcome in old.outcomes if outcome.step is not Step.CONTROL)
                is_different = any(outcome.learned for outcome in new.outcomes)
                return replace(new, outcomes=(*applied, *new.outcomes)) if is_different else old
        return self._shared(task)

    def _shared(self, task: Task) -> Transcript:
        reply = self.baselines.reply(task, self.blobs, is_private=self.job.start.is_private)
        self.blobs |= reply.blobs
        return reply.transcript


def _planned(start: Snapshot) -> set[str]:
    return {repr((change.address, change.action, change.attributes)) for change in start.control}
