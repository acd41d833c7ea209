"""The lines of `fixture.yaml` that would answer an edit."""

from dataclasses import replace
from typing import Any

import yaml

from tfmatrix.config.graph import WORKSPACE
from tfmatrix.config.packages import join
from tfmatrix.model.cells import DEFAULT_VARIANT
from tfmatrix.model.families import has_fake_api
from tfmatrix.model.review import Edit
from tfmatrix.review.account import Lack
from tfmatrix.review.scope import Trial
from tfmatrix.support.wording.edits import Open


def with_answer(edit: Edit, lack: Lack, trial: Trial) -> Edit:
    keys: dict[str, Any] = {}
    provider = trial.provider_of(str(lack.details[0])) if lack.details else None
    if lack.why is Open.ANSWER:
        keys["override_data"] = {
            address: {"ATTRIBUTE": "VALUE"} for address in lack.inputs or map(str, lack.details[1:])
        }
    elif lack.why is Open.VALUE_DELETED:
        keys["vars"] = {edit.subject.removeprefix("var."): "VALUE"}
    elif lack.inputs:
        variables = dict.fromkeys((name for name in lack.inputs if name != WORKSPACE), "VALUE")
        keys = ({"workspace": "NAME"} if WORKSPACE in lack.inputs else {}) | (
            {"vars": variables} if variables else {}
        )
    elif lack.why is Open.NOT_REHEARSED and provider and not has_fake_api(provider):
        keys["out_of_scope"] = [provider]
    elif lack.why is Open.NOT_REHEARSED:
        keys = {"vars": {"NAME": "VALUE"}} if trial.is_module else {"state": "PATH/TO/terraform.tfstate"}
    if not keys:
        return edit
    declared = trial.cell.variant if trial.cell and not trial.cell.environment else DEFAULT_VARIANT
    text = yaml.safe_dump(
        {"variants": {"NAME" if declared == DEFAULT_VARIANT else declared: keys}}, sort_keys=False
    )
    return replace(
        edit,
        answer=text.rstrip(),
        answer_in=join(trial.comparison.after.assembly.root.folder, "fixture.yaml"),
    )
