"""A secret is planted in every text that a worker can report, and looked for in the whole result."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.findings import test_conclusion
from tests.findings.test_conclusion import ADDRESS, FIRST, decide
from tfmatrix.model.api import ApiRequest, ReplyKind
from tfmatrix.model.results import AttributeChange
from tfmatrix.model.secrets import MASK
from tfmatrix.model.workspace import Cause, Influence, Origin
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Action, Diagnostic, Outcome, PlannedChange

SECRETS = st.text("AKZbqy047", min_size=12, max_size=400).map("Q7x{}".format)
WRITTEN = {"origins": {"main.tf": Origin("main.tf")}}


def steps_with(text, stage):
    address = f'module.m["{text}"].{ADDRESS}["{text}"]'
    said = [Diagnostic(is_error, f'"{text}": bad', f"got {text}", address) for is_error in (False, True)]
    changes = (PlannedChange(address, Action.REPLACE, (AttributeChange(f"labels.{text}", text, text),)),)
    request = ApiRequest("GET", f"a.googleapis.com/v1/{text}", 404, ReplyKind.UNKNOWN_ROUTE)
    step = Outcome(
        stage, True, tuple(said[:1]), resources=(address,), unanswered=(request,), invented=(text,)
    )
    return [
        replace(step, changes=changes),
        replace(step, changes=(PlannedChange(address, Action.DELETE),)),
        replace(step, succeeded=False, diagnostics=tuple(said)),
        replace(step, succeeded=False, panic=f"panic: {text}\n\ngoroutine 1 [running]:\nmain.f({text})"),
        replace(step, succeeded=False, stopped=f"the provider kept polling {request}"),
    ]


def on_state(steps, instance, control=(), name="a", lineage="one"):
    resources = [{"mode": "managed", "type": "google_thing", "name": name, "instances": [instance]}]
    with pytest.MonkeyPatch.context() as patch:
        state = json.dumps({"lineage": lineage, "resources": resources}).encode()
        patch.setitem(test_conclusion.BLOBS, "state", state)
        return decide(steps, control=list(control), state="state", workspace=WRITTEN)


@settings(max_examples=15)
@given(SECRETS, st.integers(10, 400), st.sampled_from([str, str.lower]))
def test_no_field_holds_a_variables_secret(secret, length, spell):
    text, workspace = spell(secret[:length]), {"secrets": (secret,)}
    results = [decide([*FIRST[:2], step], workspace=workspace) for step in steps_with(text, Step.PLAN)]
    for step in steps_with(text, Step.UPGRADE):
        results += [decide([*FIRST, step], control=c, workspace=workspace) for c in ([], step.changes)]
    assert text[:8] not in repr(results)
    assert all(ADDRESS in repr(result) for result in results[:3])


@settings(max_examples=15)
@given(SECRETS, st.integers(10, 400), st.integers(0, 2))
def test_no_field_holds_what_only_a_users_state_has(secret, length, place):
    instance = [{"index_key": secret}, {"attributes": {"a": [secret]}}, {"attributes": {"a": {secret: ""}}}][
        place
    ]
    for step in steps_with(secret[:length], Step.UPGRADE):
        for control in ([], step.changes):
            assert secret[:8] not in repr(on_state([*FIRST, step], instance, control))


def test_a_states_keys_and_names_are_told_apart_and_stay_the_same_between_runs():
    addresses = ('google_thing.acme["alice"]', 'google_thing.acme["bob"]', f'{ADDRESS}["ours"]')
    steps = [*FIRST[:2], Outcome(Step.PLAN, True, resources=addresses[2:])]
    steps.append(Outcome(Step.UPGRADE, True, resources=addresses))
    first, again, other = (
        on_state(
            steps, {"attributes": {"name": "ours", "serial": serial}}, name="acme", lineage=lineage
        ).rehearsed
        for serial, lineage in [("1", "one"), ("2", "one"), ("1", "two")]
    )
    assert first == again != other
    assert len(set(first)) == 3
    assert addresses[2] in first
    assert not [word for word in ("acme", "alice", "bob") if word in repr(first)]


def test_secret_keys_are_told_apart():
    secrets = ("first-Zq7Xk2", "second-Vw9Lm4")
    plan = Outcome(Step.PLAN, True, resources=tuple(f'{ADDRESS}["{secret}"]' for secret in secrets))
    assert set(decide([*FIRST[:2], plan], workspace={"secrets": secrets}).resources) == {
        f'{ADDRESS}["(sensitive)"]',
        f'{ADDRESS}["(sensitive) 2"]',
    }


@pytest.mark.parametrize(("after", "lines"), [("(sensitive)", 0), ('"plain"', 1)])
def test_the_source_line_of_a_value_that_the_diff_hides_is_not_shown(after, lines):
    change = PlannedChange(ADDRESS, Action.REPLACE, (AttributeChange("name", "null", after, True),))
    [finding] = decide(test_conclusion.upgraded(change), control=[]).findings
    assert (finding.line, len(finding.source)) == (2, lines)


@pytest.mark.parametrize(("path", "shown"), [("data_wo_version", '"0"'), ("effective_data", MASK)])
def test_a_providers_own_attribute_is_withheld_beside_a_secret_unless_it_only_counts(path, shown):
    member = next(iter(test_conclusion.BLOCK.members))
    workspace = WRITTEN | {"influences": (Influence(Cause.SECRET, "secret", {ADDRESS: (member,)}),)}
    change = PlannedChange(ADDRESS, Action.REPLACE, (AttributeChange(path, '"0"', "null", True),))
    [finding] = decide(test_conclusion.upgraded(change), control=[], workspace=workspace).findings
    assert finding.changes[0].before == shown
