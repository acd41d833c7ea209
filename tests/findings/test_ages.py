from dataclasses import replace

from tfmatrix.findings.ages import combine
from tfmatrix.model.releases import Release
from tfmatrix.model.results import AttributeChange, CellResult, Finding, Stage, Verdict
from tfmatrix.support.deciding import decided
from tfmatrix.support.wording.reasons import GapKind

OK = CellResult("id", "fixture", "default", Release("terraform", "1.9.8"), None, Verdict.OK)
OK = replace(OK, complete=True, rehearsed=("x.a", "x.b"))


def showing(*found):
    findings = tuple(Finding(kind, Stage.UPGRADE, name, "x.a", "main.tf", 1, "") for kind, name in found)
    return replace(OK, verdict=findings[0].kind, findings=findings)


def test_a_finding_says_which_age_shows_it_and_which_field_to_look_for():
    old = showing((Verdict.UPDATE, "labels"), (Verdict.UPDATE, "stack_type"))
    new = showing((Verdict.REPLACE, "guest_accelerator.0.count"), (Verdict.UPDATE, "labels"))
    both = combine(old, new, ["guestAccelerators", "stackType", "etag"])
    assert both.verdict is Verdict.REPLACE
    assert [(f.name, f.objects, f.fields) for f in both.findings] == [
        ("guest_accelerator.0.count", "new", ("guestAccelerators",)),
        ("labels", None, ()),
        ("stack_type", "old", ("stackType",)),
    ]


def test_a_block_that_one_age_gains_and_the_other_changes_is_shown_by_both():
    def changing(*paths):
        cell = showing(*((Verdict.UPDATE, path) for path in paths))
        changed = (replace(f, changes=(AttributeChange(f.name, "1", "2"),)) for f in cell.findings)
        return replace(cell, findings=tuple(changed))

    both = combine(changing("disk"), changing("disk.0.type", "disk_size"), [])
    assert {f.name: f.objects for f in both.findings} == {
        "disk": None,
        "disk.0.type": None,
        "disk_size": "new",
    }


def test_a_permadiff_that_one_age_proves_settles_the_doubt_of_the_other_about_it_alone():
    proven = showing((Verdict.PERMADIFF, "labels"))
    doubts = tuple(
        replace(proven.findings[0], kind=Verdict.INCONCLUSIVE, name=n, summary=n) for n in ("labels", "tags")
    )
    for count, gaps in ((1, ()), (2, ("On new objects: x.a: tags.",))):
        both = combine(proven, decided(OK, doubts[:count], ()), [])
        assert (both.findings[0], both.incomplete, len(both.findings)) == (proven.findings[0], gaps, count)


def test_a_gap_on_either_age_is_a_gap():
    gap = decided(replace(OK, not_rehearsed=("x.b",)), (), [GapKind.NOT_CREATED.about("x.b")])
    for both in (combine(OK, gap, []), combine(gap, OK, [])):
        assert (both.verdict, both.complete) == (Verdict.INCONCLUSIVE, False)
        assert (both.rehearsed, both.not_rehearsed) == (("x.a",), ("x.b",))
