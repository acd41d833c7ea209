import pytest

from tests.report.helpers import cell, finding
from tfmatrix.model.radar import Survey, Suspect, Symptom
from tfmatrix.model.releases import Release
from tfmatrix.model.results import Verdict
from tfmatrix.radar.cells import Pair, coverage_of, type_results

PAIR = Pair(Release("terraform", "1.9.8"), Release("google", "6.0.0"), Release("google", "6.1.0"))
ADDRESS, PARENT = "google_thing.example", "google_parent.example"


def judged(*pairs):
    """Each pair is a symptom's kind, and what Terraform made of its suspect."""
    suspects = [
        Suspect((Symptom(Verdict(k), "size"),), f"# {at}", (PARENT,)) for at, (k, _) in enumerate(pairs)
    ]
    survey = Survey("google_thing", specimens=3, suspects=tuple(suspects))
    return type_results(PAIR, survey, [result for _, result in pairs])


def showing(kind, name="size", address=ADDRESS):
    return cell(verdict=kind, findings=(finding(kind, name, address=address),), rehearsed=(ADDRESS,))


def test_a_type_without_a_symptom_is_ok_and_one_without_a_specimen_is_not():
    (clean,) = judged()
    assert (clean.verdict, clean.complete, clean.rehearsed) == ("ok", True, (ADDRESS,))
    (failed,) = type_results(PAIR, Survey("google_thing", failure="It was refused."), [])
    assert (failed.verdict, failed.complete, failed.not_rehearsed) == ("inconclusive", False, (ADDRESS,))
    assert "It was refused." in failed.incomplete[0]


def test_each_configuration_with_a_new_finding_is_a_cell():
    cells = judged(*(("replace", showing("replace", name)) for name in ("size", "size", "zone")))
    assert [(c.variant, c.verdict, c.findings[0].configuration) for c in cells] == [
        ("specimens", "replace", "# 0"),
        ("specimens-2", "replace", "# 2"),
    ]


def test_a_parents_finding_is_not_the_childs():
    assert judged(("replace", showing("replace", address=PARENT)))[0].findings == ()


def test_a_change_that_terraform_does_not_plan_is_dropped():
    assert judged(("update", cell(rehearsed=(ADDRESS,))))[0].verdict == "ok"


@pytest.mark.parametrize(
    ("kind", "result"), [("replace", cell(verdict="inconclusive")), ("crash", cell(rehearsed=(ADDRESS,)))]
)
def test_a_symptom_that_terraform_did_not_settle_is_neither_a_finding_nor_ok(kind, result):
    (doubted,) = judged((kind, result))
    assert (doubted.verdict, doubted.complete) == ("inconclusive", False)
    assert [one.kind for one in doubted.findings] == ["inconclusive"]


def test_coverage_counts_every_missed_block_and_names_the_outermost():
    found = coverage_of(Survey("google_thing", 2, blocks=5, missed={"a": "refused", "a.b": "refused"}))
    assert (found.reached, [one.name for one in found.missed]) == (3, ["google_thing.a"])
    assert coverage_of(Survey("google_thing", 2, failure="noise", blocks=5)).reached == 0


def test_terraforms_own_doubt_about_the_resource_stands_for_the_symptom():
    lost = finding("inconclusive", None, address=ADDRESS, notes=("This version did not find it.",))
    (doubted,) = judged(("invalid", cell(verdict="inconclusive", findings=(lost,))))
    assert [one.notes for one in doubted.findings] == [lost.notes]
    assert not doubted.complete


def test_two_paths_that_end_alike_are_two_findings():
    paths = ["inner.size", "outer.size"]
    suspects = tuple(Suspect((Symptom(Verdict.UNSUPPORTED, path),), path, ()) for path in paths)
    cells = type_results(PAIR, Survey("google_thing", 3, suspects=suspects), [showing("unsupported")] * 2)
    assert [one.findings[0].name for one in cells] == paths
