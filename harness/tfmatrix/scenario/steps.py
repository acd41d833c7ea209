"""Each kind of step, and the steps that each role takes."""

from enum import StrEnum
from typing import Any, NamedTuple, Self

from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.results import Stage
from tfmatrix.scenario.starts import Start


class _Row(NamedTuple):
    value: str
    stage: Stage  # as results name it
    script: str = ""  # what `repro` prints; `engine/repro.py` fills in the names in braces
    needs: tuple[str, ...] = ()  # it is held back if one of these failed, or was held back
    applies: bool = False  # so it runs only in a sandbox, and never on a user's state


class Step(StrEnum):
    stage: Stage
    script: str
    needs: tuple[str, ...]
    applies: bool

    def __new__(cls, value: str, *row: Any) -> Self:
        step = str.__new__(cls, value)
        step._value_ = value
        step.stage, step.script, step.needs, step.applies = row
        return step

    INIT = _Row("init", Stage.INIT, "terraform init -input=false{early}")
    # Also after a failed init: for a parse error, validate has the diagnostic with its place.
    VALIDATE = _Row("validate", Stage.VALIDATE, "terraform validate{early}")
    PLAN = _Row("plan", Stage.PLAN, "terraform plan {inputs}", ("init", "validate"))
    # Puts the start in place. A scenario whose start could not be had ends before it.
    RESTORE = _Row("restore", Stage.INIT, 'cp "{state}" terraform.tfstate', ("init", "validate"))
    SAVE_PLAN = _Row("save-plan", Stage.APPLY)  # only to be applied
    APPLY = _Row("apply", Stage.APPLY, "terraform apply -auto-approve {inputs}", ("plan", "save-plan"), True)
    # Plans again with nothing changed, and leaves a start for the next scenario.
    CONTROL = _Row("control", Stage.CONTROL, "terraform plan {inputs}", ("save-plan",))
    REFRESH = _Row("refresh", Stage.CONTROL)  # a control that leaves the state as it read it
    IMPORT = _Row("import", Stage.IMPORT, "{imports}terraform plan {inputs}", ("control",))
    UPGRADE = _Row("upgrade", Stage.UPGRADE, "terraform plan {inputs}{refresh}", ("restore",))
    SETTLE = _Row(
        "settle",
        Stage.SETTLE,
        "# To look for a permadiff:\n# terraform apply {inputs} && terraform plan {inputs}",
        ("upgrade",),
        applies=True,
    )
    DESTROY = _Row(
        "destroy",
        Stage.DESTROY,
        "terraform destroy -auto-approve {inputs}",
        ("apply", "upgrade", "settle"),
        applies=True,
    )
    TEST = _Row(
        "test",
        Stage.TEST,
        "terraform init -input=false{early}{tests}\nterraform test{variables}{tests}",
        applies=True,
    )
    MARKS = _Row("marks", Stage.PLAN)  # a plan whose values no provider checks, to read the sensitive ones


CHECKS = (Step.INIT, Step.VALIDATE)  # they evaluate nothing, so they get the files before any is disarmed
FIRST_STEPS = (*CHECKS, Step.PLAN)
OPTIONAL = (Step.RESTORE, Step.SETTLE)  # a cell can be `ok` without an outcome of these


class Role(StrEnum):
    """What a scenario is for."""

    BASELINE = "baseline"  # leaves the state that the next one starts from
    CELL = "cell"  # the first plan, and the upgrade
    FRESH = "fresh"  # the cell's own configuration, applied from nothing once its first plan has passed


def steps_for(role: Role, start: Start, asked: Rehearsals) -> tuple[Step, ...]:
    """Empty if the role has nothing to do."""
    steps: list[Step] = []
    match role:
        case Role.BASELINE:
            steps += [] if start is Start.FRESH else [Step.RESTORE]
            steps += [] if start.is_given else [Step.SAVE_PLAN, Step.APPLY]
            steps += [Step.CONTROL]
        case Role.CELL:
            steps += FIRST_STEPS
            steps += [] if start is Start.FRESH else [Step.RESTORE, Step.UPGRADE, Step.SETTLE]
            steps += [Step.APPLY] if asked.destroy and start is Start.FRESH else []
            steps += [Step.DESTROY] if asked.destroy else []
        case Role.FRESH if asked.applies:
            steps += [Step.SAVE_PLAN, Step.APPLY, Step.CONTROL]
            steps += [Step.IMPORT] if asked.imports else []
    return tuple(step for step in steps if not (step.applies and start.is_given))
