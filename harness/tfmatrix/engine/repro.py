"""One cell as a directory and a script, to run by hand."""

import os
import shlex
import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tfmatrix.engine.host import Host
from tfmatrix.engine.rehearsing import JobRun
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.workspace import Blobs
from tfmatrix.scenario.jobs import Job
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import Task, TaskRequest
from tfmatrix.support.codec import decode, encode
from tfmatrix.support.paths import REPRO_TASK
from tfmatrix.terraform.commands import options_for, takes_early_variables
from tfmatrix.terraform.layout import Layout
from tfmatrix.terraform.state import for_core

SCRIPT = "run.sh"
_START = "start.tfstate"
_PREAMBLE = """\
#!/bin/sh
# The cell's commands. They need its sandbox and fake API, so outside one this script opens it first.
if [ -z "${{TFMATRIX_REPRO:-}}" ]; then
    echo 'sh "$TFMATRIX_REPRO/{script}"' | {python} -m tfmatrix repro "$(dirname "$0")" --shell "$@"
    exit
fi
set -ex
"""


def write_repro(job: Job, blobs: Blobs, host: Host, leases: ExitStack, directory: Path) -> None:
    """For an upgrade this applies the baseline, unless the cache has it."""
    if directory.is_dir() and any(directory.iterdir()) and not (directory / REPRO_TASK).is_file():
        raise ConfigError(f"--out: {directory} holds other files. Name a new or empty folder.")
    if job.target.workspace.unsafe:
        raise UnavailableError("isolation", " ".join(job.target.workspace.unsafe))
    if job.needs_apply and not host.runner.isolated:
        raise ConfigError("This cell needs an apply, and so a sandbox. Use --runner docker or local.")
    binaries, missing = host.lease(job, leases)
    if missing:
        raise missing[0]
    job_run = host.job_run(job, binaries, blobs)
    task, commands = _task_and_commands(job_run)
    left_out = _imports_left_out(job_run, task)
    blobs = job_run.blobs
    layout = Layout(directory, task.tree.root)
    shutil.rmtree(layout.tree, ignore_errors=True)
    directory.mkdir(parents=True, exist_ok=True)
    directory.chmod(0o700)  # it holds variable files, and perhaps a state
    layout.module.mkdir(parents=True)
    layout.write(task.tree.files | task.tree.var_files | task.tree.disarmed, blobs)
    if task.tree.imports.keys() - left_out:
        layout.write_imports(task.tree, blobs, without=left_out)
    (directory / REPRO_TASK).write_bytes(encode(TaskRequest(task, {key: blobs[key] for key in task.blobs})))
    if task.snapshot:
        (directory / _START).write_bytes(for_core(blobs[task.snapshot.state], task.core.name))
    preamble = _PREAMBLE.format(script=SCRIPT, python=shlex.quote(sys.executable))
    (directory / SCRIPT).write_text(preamble + commands, encoding="utf-8")
    (directory / SCRIPT).chmod(0o755)


def read_repro(directory: Path) -> Task:
    try:
        return decode(TaskRequest, (directory / REPRO_TASK).read_bytes()).task
    except ValueError:
        raise ConfigError(f"{directory / REPRO_TASK}: is damaged. Run `tfmatrix repro CELL` again.") from None


def _task_and_commands(job_run: JobRun) -> tuple[Task, str]:
    """The baselines have run by then. One folder holds either an upgrade or what begins with nothing."""
    job, age = job_run.job, job_run.job.ages[0]
    baselines = list(job_run.play(job.baselines(job.before), age))
    cell, *later = job.scenarios[len(baselines) :]
    task = job_run.task(cell, age, baselines[-1][1].snapshot if baselines else None)
    steps, imports = [step for step in task.steps if not (task.snapshot and step is Step.PLAN)], {}
    for scenario in () if baselines else later:
        steps += scenario.steps
        if Step.IMPORT in scenario.steps:  # only a run shows the ids that work
            [(_, seen)] = job_run.play([scenario], age)
            imports = {a: id_ for outcome in seen.outcomes for a, id_ in outcome.import_ids.items()}
    lines = [step.script.format_map(_script_values(task, imports)) for step in steps if step.script]
    if baselines and not task.snapshot:
        lines.append("echo 'The baseline could not be applied, so this was a first plan only.'")
    return task, "".join(f"{line}\n" for line in lines)


def _imports_left_out(job_run: JobRun, task: Task) -> set[str]:
    """Only a run shows which objects the fake API holds."""
    if not (task.tree.imports and task.snapshot):
        return set(task.tree.imports)
    planned = job_run.workers.run(replace(task, may_apply=False), job_run.blobs).transcript.of(Step.UPGRADE)
    return set(planned.imports_left_out if planned else task.tree.imports)


def _script_values(task: Task, imports: dict[str, str]) -> dict[str, str]:
    files = (os.path.relpath(name, task.tree.root) for name in task.tree.var_files)
    variables = "".join(" " + shlex.quote(f"-var-file={name}") for name in files)
    inputs = f"-input=false{variables}"
    return {
        "inputs": inputs,
        "variables": variables,
        "tests": "".join(f" {shlex.quote(option)}" for option in options_for(task.tree.test_file)),
        "early": variables if takes_early_variables(task.core) else "",
        "state": f"$TFMATRIX_REPRO/{_START}",
        "refresh": " -refresh=false" if task.snapshot and not task.snapshot.has_objects else "",
        "imports": "".join(
            f"terraform state rm {shlex.quote(address)}\n"
            f"terraform import {inputs} {shlex.join([address, id_])}\n"
            for address, id_ in imports.items()
        ),
    }
