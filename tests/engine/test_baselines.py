from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

from tfmatrix.engine.rehearsing import SharedBaselines
from tfmatrix.model.releases import Binary
from tfmatrix.model.workspace import Tree
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import Task, TaskReply
from tfmatrix.scenario.transcript import Action, Diagnostic, Outcome, PlannedChange, Snapshot, Transcript

TASK = Task((Step.CONTROL,), Tree(".", {}), Binary("terraform", "1.9.8", "a source", "0" * 64), {}, 9)
CLEAN = Snapshot(Start.APPLIED, "state", "api")
NOISY = replace(CLEAN, control=(PlannedChange("a.b", Action.UPDATE),))
PASSED = Outcome(Step.CONTROL, True)


def failed(message):
    return Outcome(Step.APPLY, False, (Diagnostic(True, message),))


class CountingWorkers:
    def __init__(self, transcript):
        self.reply, self.runs = TaskReply(transcript), []

    def run(self, task, blobs):
        self.runs.append(task)
        return self.reply


@pytest.mark.parametrize(
    ("task", "transcript", "use_cache", "runs"),
    [
        (TASK, Transcript((PASSED,), CLEAN), True, 1),
        (TASK, Transcript((PASSED,), CLEAN), False, 2),
        (TASK, Transcript((failed("googleapi: Error 404: not found"), PASSED), NOISY), True, 1),
        (TASK, Transcript((failed("timeout while waiting for state"), PASSED), NOISY), True, 2),
        (TASK, Transcript((failed("Plugin did not respond"), PASSED), NOISY), True, 2),
        (TASK, Transcript((Outcome(Step.APPLY, False, stopped="its worker was lost"),)), True, 2),
        (replace(TASK, snapshot=Snapshot(Start.STATE, "a user's")), Transcript((PASSED,), CLEAN), True, 2),
    ],
)
def test_cells_share_a_baseline_and_runs_share_one_that_the_machine_did_not_spoil(
    tmp_path, monkeypatch, task, transcript, use_cache, runs
):
    monkeypatch.setenv("TFMATRIX_CACHE_DIR", str(tmp_path))
    workers = CountingWorkers(transcript)
    two_runs = [SharedBaselines(workers, Event(), use_cache=use_cache) for _ in range(2)]
    with ThreadPoolExecutor(8) as threads:
        replies = list(
            threads.map(
                lambda baselines: baselines.reply(task, {}, is_private=task.start.is_private), two_runs * 4
            )
        )
    assert (replies, len(workers.runs)) == ([workers.reply] * 8, runs)
