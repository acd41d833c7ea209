"""Which tasks an upgrade takes on each age of object, with scripted workers."""

from threading import Event

import pytest

from tests.e2e.helpers import write_files
from tests.engine.test_planning import CORE, Catalog
from tfmatrix.engine import rehearsing
from tfmatrix.engine.planning import Planner
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.releases import Binary, Release
from tfmatrix.prepare.builder import Builder
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import TaskReply
from tfmatrix.scenario.transcript import Action, Outcome, PlannedChange, Snapshot, Transcript

NOISE = (PlannedChange("a.b", Action.UPDATE),)


class ScriptedWorkers:
    has_room = True

    def __init__(self, *, learned=("field",), controls=None, is_slow=False):
        self.learned, self.controls, self.is_slow = learned, controls or {}, is_slow
        self.finished, self._old_is_done = [], Event()

    def run(self, task, blobs):
        age, last = task.api.age.value, task.steps[-1]
        if self.is_slow and (age, last) == ("new", Step.SETTLE):
            assert self._old_is_done.wait(60)
        self.finished.append(f"{age} {last}")
        if (age, last) == ("old", Step.SETTLE):
            self._old_is_done.set()
        outcomes = (Outcome(step, True, learned=self.learned if age == "new" else ()) for step in task.steps)
        left = Snapshot(Start.APPLIED, "state", "objects", self.controls.get(age, ()))
        return TaskReply(Transcript(tuple(outcomes), left))


@pytest.fixture
def rehearse(tmp_path, monkeypatch):
    monkeypatch.setenv("TFMATRIX_CACHE_DIR", str(tmp_path / "cache"))
    write_files(tmp_path, {"m/main.tf": 'resource "google_pubsub_topic" "a" {}\n'})
    code, planner = Configuration(str(tmp_path / "m")), Planner(Builder(None), Catalog(), ga_for_beta=False)
    start = Baseline(code, CORE, {"google": "5.0.0"})
    job = planner.plan(Cell("f", "default", CORE, Release("google", "6.0.0"), code, start))
    binaries = {need: Binary(need[0].name, need[0].version, "a source", "0" * 64) for need in job.needs}

    def rehearse(workers):
        baselines = rehearsing.SharedBaselines(workers, Event(), use_cache=False)
        run = rehearsing.JobRun(job, binaries, planner.blobs(job), workers, baselines, {}, True, True)
        return [one.age.value for one in run.rehearsals()], workers.finished

    return rehearse


def test_old_objects_are_rehearsed_only_if_they_differ(rehearse):
    assert rehearse(ScriptedWorkers(learned=())) == (["new"], ["old control", "new refresh", "new settle"])
    ages, finished = rehearse(ScriptedWorkers())
    assert (ages, sorted(finished[2:])) == (["new", "old"], ["new settle", "old settle"])


def test_old_objects_do_not_wait_for_a_slow_rehearsal_on_new_ones(rehearse, monkeypatch):
    monkeypatch.setattr(rehearsing, "_SLOW_SECONDS", 0.01)
    ages, finished = rehearse(ScriptedWorkers(is_slow=True))
    assert (ages, finished[2:]) == (["new", "old"], ["old settle", "new settle"])


@pytest.mark.parametrize(
    ("controls", "is_applied_again"),
    [({"old": NOISE, "new": NOISE}, False), ({"old": NOISE}, False), ({"new": NOISE}, True)],
)
def test_a_baseline_is_applied_again_only_if_new_objects_add_to_its_control(
    rehearse, controls, is_applied_again
):
    _, finished = rehearse(ScriptedWorkers(controls=controls))
    assert ("new control" in finished) == is_applied_again
