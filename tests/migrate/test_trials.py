"""What a trial holds against an edit."""

import json
from dataclasses import replace

import pytest

from tests.migrate.helpers import draft_of, thing
from tests.prepare.helpers import GOOGLE, TERRAFORM
from tfmatrix.engine.host import Created
from tfmatrix.migrate.rules import Rule, Rules
from tfmatrix.migrate.trials import Trial, Weight
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.results import AttributeChange, CellResult, Finding, Stage, Verdict
from tfmatrix.prepare.builder import Builder

ADDRESS = "google_thing.a"


def trial_of(folder, *findings, files=None, twins=(), objects=(), rules=()):
    builder, configuration = Builder(None), Configuration(str(folder))
    known = replace(
        draft_of(folder, {"main.tf": thing()}, builder).known, rules=Rules(rules, "4.0.0", "5.0.0")
    )
    start = Baseline(configuration, TERRAFORM, {}, files or {})
    cell = Cell("it", "default", TERRAFORM, GOOGLE, configuration, start)
    result = CellResult(cell.id, "it", "default", TERRAFORM, GOOGLE, Verdict.OK, findings=findings)
    entry = {
        "mode": "managed",
        "type": "google_thing",
        "name": "a",
        "instances": [{"attributes": {"id": "x"}}],
    }
    state = json.dumps({"resources": [entry]}).encode()
    created = (Created(state, json.dumps({"objects": {"things/x": one}}).encode(), ()) for one in objects)
    return Trial(cell, builder.source(configuration, TERRAFORM, GOOGLE), known, [result], [*twins], created)


@pytest.mark.parametrize(("is_state_only", "weight"), [(False, Weight.CHANGE), (True, Weight.NOTE)])
def test_an_update_on_a_users_state_counts_unless_it_was_seen_to_send_nothing(
    tmp_path, is_state_only, weight
):
    change = AttributeChange("colour", '"RED"', '"BLUE"')
    update = Finding(
        Verdict.UPDATE, Stage.UPGRADE, "colour", ADDRESS, "main.tf", 1, "It changes.", changes=(change,)
    )
    twin = trial_of(tmp_path, *[replace(update, state_only=True)] * is_state_only)
    trial = trial_of(tmp_path, update, files={"state": "prod.tfstate"}, twins=[twin])
    assert [one.weight for one in trial.objections] == [weight]


@pytest.mark.parametrize(
    ("keys", "after", "weight"),
    [
        ({}, {}, Weight.LOSS),
        ({"google_ignores": "speed"}, {}, Weight.EXCUSED),
        ({"google_ignores": "speed"}, {"speed": 3}, Weight.LOSS),
        ({"google_fills": {"speed": 2}}, {}, Weight.EXCUSED),
        ({"google_fills": {"speed": 3}}, {}, Weight.LOSS),
    ],
)
def test_a_rule_excuses_only_what_it_says_and_never_in_silence(tmp_path, keys, after, weight):
    rules = [Rule("5.0.0", "google_thing", "Why.", **keys)]
    trial = trial_of(tmp_path, objects=[{"id": "x", "speed": 2}, {"id": "x", **after}], rules=rules)
    assert [(one.weight, one.path) for one in trial.objections] == [(weight, ("speed",))]
