import random

import pytest

from tests.radar.specimens.helpers import THING, ScriptedRehearser, block, optional, required, survey
from tfmatrix.model.radar import Symptom
from tfmatrix.model.results import Verdict
from tfmatrix.model.schemas import AttributeSchema, ValueType
from tfmatrix.radar.specimens.specimen import Refusal, Trial

SCHEMA = block(
    name=required(),
    tier=optional(description='Possible values: ["BASIC", "PREMIUM"]'),
    backup=block(days=optional("number"), window=block(start=required())),
    logging=block(enabled=optional("bool"), level=optional()),
)
REPLACED = Trial(symptoms=(Symptom(Verdict.REPLACE, "backup.days"),))


def resource(*lines):
    return "\n".join([f'resource "{THING}" "example" {{', *(f"  {line}" for line in lines), "}"])


def test_the_smallest_comes_first_and_the_others_hold_every_member():
    rehearser = ScriptedRehearser()
    found = survey(SCHEMA, rehearser)
    assert rehearser.rehearsed[0].configuration() == resource('name = "example-name"')
    held = {path for specimen in rehearser.rehearsed for path in specimen.members}
    assert held >= {"tier", "backup.days", "backup.window.start", "logging.enabled", "logging.level"}
    assert (found.failure, found.blocks, found.missed, found.suspects) == ("", 4, {}, ())


def test_a_default_inside_an_optional_block_is_found_and_shrunk_to_that_block():
    rehearser = ScriptedRehearser(
        rehearse=lambda m: REPLACED if "backup" in m and "backup.days" not in m else None
    )
    (suspect,) = survey(SCHEMA, rehearser).suspects
    assert suspect.symptoms == REPLACED.symptoms
    assert suspect.configuration == resource('name = "example-name"', "backup {}")


@pytest.mark.parametrize(
    ("path", "value", "lines"),
    [
        ("logging.enabled", False, ['name = "example-name"', "logging {", "  enabled = false", "}"]),
        ("backup.days", 0, ['name = "example-name"', "backup {", "  days = 0", "}"]),
        ("tier", "PREMIUM", ['name = "example-name"', 'tier = "PREMIUM"']),
    ],
)
def test_a_fault_that_only_a_zero_or_another_choice_shows_is_found(path, value, lines):
    rehearser = ScriptedRehearser(rehearse=lambda members: REPLACED if members.get(path) == value else None)
    assert [one.configuration for one in survey(SCHEMA, rehearser).suspects] == [resource(*lines)]


def test_a_switch_that_rules_out_much_is_tried_alone():
    def validate(members):
        rivals = [name for name in "abc" if name in members and "managed" in members]
        return [f'"managed": conflicts with {name}' for name in rivals]

    schema = block(managed=optional("bool"), a=optional(), b=optional(), c=optional(), zone=optional())
    rehearser = ScriptedRehearser(validate)
    survey(schema, rehearser)
    assert {"managed": True} in [specimen.members for specimen in rehearser.rehearsed]


@pytest.mark.parametrize("seed", range(20))
def test_blocks_that_exclude_each_other_are_all_held_in_turn(seed):
    names = [f"part{number}" for number in range(8)]
    draw = random.Random(seed)
    groups = [sorted(draw.sample(names, draw.randint(2, 3))) for _ in range(3)]

    def validate(members):
        clashing = (group for group in groups if sum(name in members for name in group) > 1)
        return [f'"{group[0]}": only one of `{",".join(group)}` can be specified' for group in clashing]

    rehearser = ScriptedRehearser(validate)
    found = survey(block(**{name: block(size=optional()) for name in names}), rehearser)
    assert found.missed == {}
    assert {path for specimen in rehearser.rehearsed for path in specimen.members} >= set(names)


def test_errors_teach_what_is_needed_and_which_values_pass():
    def validate(members):
        if "disk" not in members and "image" not in members:
            yield '"disk": one of `disk,image` must be specified'
        if members["kind"] not in ("SSD", "HDD"):
            yield Refusal('expected kind to be one of ["SSD" "HDD"], got example', "kind")

    rehearser = ScriptedRehearser(validate)
    assert not survey(block(kind=required(), disk=block(), image=block()), rehearser).failure
    assert rehearser.rehearsed[0].configuration() == resource('kind = "SSD"', "disk {}")


def test_a_block_that_cannot_be_applied_is_missed_with_its_error_and_spoils_no_other():
    refused = Trial((Refusal("Error creating Thing: 400"),))
    found = survey(
        SCHEMA, ScriptedRehearser(rehearse=lambda members: refused if "logging" in members else None)
    )
    assert (found.failure, found.missed) == ("", {"logging": "Error creating Thing: 400"})


@pytest.mark.parametrize(
    ("trial", "why"),
    [
        (Trial((Refusal("Error creating Thing: 400"),)), "Error creating Thing: 400"),
        (
            Trial(noise=frozenset({"name"}), is_replaced=True),
            "The starting release also plans to change name.",
        ),
    ],
)
def test_a_type_that_never_settles_on_the_first_release_is_not_rehearsed(trial, why):
    assert survey(SCHEMA, ScriptedRehearser(rehearse=lambda _: trial)).failure == why


def test_a_parent_is_created_and_referred_to():
    rehearser = ScriptedRehearser()
    survey(block(shelf=required()), rehearser, others={"google_shop_shelf": block(name=required())})
    assert rehearser.rehearsed[-1].configuration() == (
        'resource "google_shop_shelf" "example" {\n  name = "example-name"\n}\n\n'
        + resource("shelf = google_shop_shelf.example.name")
    )


def test_a_removed_block_is_one_suspect_and_is_kept_out_of_the_specimens():
    rehearser = ScriptedRehearser()
    after = block(name=required(), tier=optional(), logging=SCHEMA.blocks["logging"].block)
    (suspect,) = survey(SCHEMA, rehearser, after={THING: after}).suspects
    assert suspect.symptoms == (Symptom(Verdict.UNSUPPORTED, "backup"),)
    assert suspect.configuration == resource('name = "example-name"', "backup {}")
    assert not any("backup" in specimen.members for specimen in rehearser.rehearsed)


def test_a_removed_type_is_a_suspect():
    assert [one.symptoms for one in survey(SCHEMA, after={}).suspects] == [
        (Symptom(Verdict.UNSUPPORTED, THING),)
    ]


def test_another_member_of_a_needed_group_stands_in_for_one_that_does_not_apply():
    def validate(members):
        return (
            []
            if {"clone", "settings"} & {*members}
            else ['"clone": one of `clone,settings` must be specified']
        )

    rehearser = ScriptedRehearser(
        validate, lambda m: Trial((Refusal("Error 400"),)) if "clone" in m else None
    )
    found = survey(block(clone=block(source=required()), settings=block()), rehearser)
    assert (found.failure, [*found.missed]) == ("", ["clone"])


def test_a_fault_of_our_own_leaves_the_type_not_rehearsed():
    assert "KeyError" in survey(SCHEMA, ScriptedRehearser(rehearse=lambda members: members["absent"])).failure


@pytest.mark.parametrize(
    ("change", "path", "lines"),
    [
        ({"tier": required()}, "tier", []),
        ({"zone": required()}, "zone", []),
        ({"logging": block(enabled=optional("bool"), level=required())}, "logging.level", ["logging {}"]),
    ],
)
def test_a_newly_required_argument_is_a_suspect_even_if_nothing_applies(change, path, lines):
    members = {**SCHEMA.attributes, **{name: one.block for name, one in SCHEMA.blocks.items()}}
    rehearser = ScriptedRehearser(rehearse=lambda _: Trial((Refusal("Error 400"),)))
    (suspect,) = survey(SCHEMA, rehearser, after={THING: block(**members | change)}).suspects
    assert suspect.symptoms == (Symptom(Verdict.INVALID, path),)
    assert suspect.configuration == resource('name = "example-name"', *lines)


def test_an_argument_that_was_needed_anyway_or_is_in_a_new_block_is_no_break():
    rehearser = ScriptedRehearser(
        lambda members: [] if "tier" in members else ['"tier": required field is not set']
    )
    after = block(tier=required(), backup=block(days=required()))
    assert survey(block(tier=optional()), rehearser, after={THING: after}).suspects == ()


@pytest.mark.parametrize(
    ("advice", "value"),
    [
        ("expected a domain like shop.googleapis.com", "shop.googleapis.com"),
        ("expected a domain such as `shop.googleapis.com`.", "shop.googleapis.com"),
        ("must end with a dot, for example test.example.com. (note it)", "test.example.com."),
    ],
)
def test_an_example_in_an_error_is_tried(advice, value):
    rehearser = ScriptedRehearser(
        lambda members: [] if members["kind"] == value else [Refusal(advice, "kind")]
    )
    assert not survey(block(kind=required()), rehearser).failure


@pytest.mark.parametrize(
    ("description", "value"),
    [
        ("Format: projects/<Project ID>/agents/<Agent ID>.", "projects/example-project/agents/example"),
        ("For example: projects/mine/clouds/my-cloud", "projects/mine/clouds/my-cloud"),
    ],
)
def test_a_parent_takes_the_form_that_its_description_gives(description, value):
    rehearser = ScriptedRehearser()
    survey(block(parent=required(description=description)), rehearser)
    assert rehearser.rehearsed[0].members == {"parent": value}


def test_a_share_is_tried_where_no_whole_number_passes():
    rehearser = ScriptedRehearser(
        lambda m: [] if 0 < m["goal"] < 1 else [Refusal("must be > 0 and < 1", "goal")]
    )
    assert not survey(block(goal=required("number")), rehearser).failure


def test_gaps_in_a_url_are_filled_together():
    def rehearse(members):
        url = f"v2/instances/{members.get('instance', '')}/dataSets/{members.get('data_set', '')}/things"
        return Trial((Refusal(f"no route for POST {url}"),)) if "//" in url else None

    found = survey(block(instance=optional(), data_set=optional()), ScriptedRehearser(rehearse=rehearse))
    assert not found.failure


def test_an_object_that_exists_only_with_some_block_gets_one():
    lost = Trial((Refusal("The provider lost the object that it had just created."),))
    rehearser = ScriptedRehearser(rehearse=lambda members: None if "logging.enabled" in members else lost)
    assert not survey(SCHEMA, rehearser).failure


def test_a_fault_that_only_another_way_to_refer_to_the_parent_shows_is_found():
    def rehearse(members):
        return REPLACED if "shelf" in members and members["shelf"].attribute == "self_link" else None

    shelf = block(name=required(), self_link=AttributeSchema(ValueType("string"), computed=True))
    found = survey(
        block(shelf=required()), ScriptedRehearser(rehearse=rehearse), others={"google_shop_shelf": shelf}
    )
    (suspect,) = found.suspects
    assert suspect.configuration.endswith(resource("shelf = google_shop_shelf.example.self_link"))
