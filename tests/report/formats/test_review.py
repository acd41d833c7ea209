"""`review.md`."""

import random
import re
from dataclasses import replace

import pytest

from tests.report.helpers import cell, finding, results, saturated
from tfmatrix.model.api import ObjectAge
from tfmatrix.model.releases import Binary
from tfmatrix.model.results import (
    AttributeChange,
    CauseKind,
    ChangeCause,
    Coverage,
    LeftOut,
    Move,
    Untested,
    ValueChange,
    Verdict,
)
from tfmatrix.model.review import Edit, EditStatus, FolderRole, InterfaceChange, Presence, Review, Touched
from tfmatrix.report.comment import render_review
from tfmatrix.report.formats.page import render_page
from tfmatrix.report.overview import Overview
from tfmatrix.report.review.sections import ReviewReport
from tfmatrix.results.outcome import exit_code
from tfmatrix.results.review import judged, with_errors_of_base

FLIPPED = ChangeCause(CauseKind.DEFAULT, "var.a", "the default of var.a changed", file="variables.tf", line=3)


def reviewed(run):
    touched = tuple(Touched(name, Presence.CHANGED, ("main.tf",)) for name in {c.fixture for c in run.cells})
    return judged(replace(run, review=Review("main", "0" * 40, touched=touched)))


def comment(*cells, **fields):
    return render_review(ReviewReport(reviewed(results(*cells, **fields))))


def upgrade(*findings, **fields):
    fields = {"rehearsed": ("google_thing.main",), "findings": findings} | fields
    return cell("6.1.0", findings[0].kind, start="6.0.0", **fields)


def test_what_is_lost_comes_first_then_what_breaks_then_what_is_open():
    cells = (
        upgrade(finding("replace")),
        cell(verdict="inconclusive", fixture="a"),
        upgrade(finding(), fixture="b"),
    )
    titles = re.findall(r"^### (.*)", comment(*cells), re.MULTILINE)
    assert titles == ["Destroyed or replaced", "What breaks", "Not rehearsed"]


def test_one_cause_is_one_entry_and_silent_updates_are_one_line():
    lost = [finding("replace", address=f"google_thing.r{n}", cause=FLIPPED) for n in range(3)]
    silent = [finding("update", "policy", address=f"google_thing.u{n}", state_only=True) for n in range(70)]
    text = comment(upgrade(*lost, *silent))
    assert (
        text.count("the default of var.a changed") == 1 and "3 resources replaced in `net`, because" in text
    )
    assert "70 resources updated in the state alone" in text and "google_thing.u" not in text


def test_several_edits_of_one_block_are_one_entry():
    def edited(name, line):
        cause = ChangeCause(CauseKind.EXPRESSION, f"google_thing.main.{name}", "", file="main.tf", line=line)
        return finding("update", name, cause=cause)

    text = comment(upgrade(edited("size", 2), edited("tier", 3)))
    assert text.count("because") == 1 and "google_thing.main was edited" in text


def test_long_values_are_shown_where_they_differ():
    change = AttributeChange("query", "x" * 500 + "below 5000", "x" * 500 + "below 4000")
    assert re.search("below 5000.*below 4000", comment(upgrade(finding("update", changes=(change,)))))


def test_an_error_of_the_base_stands_apart_even_on_another_line():
    known = with_errors_of_base(upgrade(finding(line=30), rehearsed=()), cell(verdict="unsupported"))
    text = comment(known)
    assert "### Errors that the base already had" in text and "What breaks" not in text
    assert exit_code(reviewed(results(known))) == 3


def test_a_rehearsal_around_an_error_is_no_all_clear():
    known = upgrade(finding(in_base=True), refused=(LeftOut("google_thing.main"),))
    assert exit_code(reviewed(results(known))) == 3


def test_an_all_clear_says_how_little_it_covers():
    text = comment(cell(start="5.0.0"), coverage={"net": Coverage(blocks=12, reached=2)})
    assert "The plans reached 2 of 12 blocks." in text.partition("<details>")[0]


def test_a_provider_that_needs_a_cluster_gets_the_option_that_leaves_it_out():
    binaries = tuple(Binary(name, "1.0.0", "", "") for name in ("google", "kubernetes", "helm"))
    lost = ("google_thing.a", 'module.m["a.b"].kubernetes_namespace.n')
    assert "`--out-of-scope kubernetes`" in comment(
        cell(verdict="inconclusive", binaries=binaries, not_rehearsed=lost)
    )


def test_a_huge_review_fits_and_keeps_every_section():
    def many(kind):
        return (finding(kind, "é" * 300, address=f"google_thing.r{n}", line=n) for n in range(400))

    doubts = [cell(verdict="inconclusive", fixture=f"f{n}", incomplete=(f"{n}" * 200,)) for n in range(400)]
    interface = tuple(InterfaceChange(f"f{n}", f"var.v{n}", "is removed", True) for n in range(400))
    text = comment(upgrade(*many("replace"), *many("invalid"), *many("update")), *doubts, interface=interface)
    assert 50_000 < len(text.encode()) < 65_000
    assert all(words in text for words in ("### What breaks", "### Not rehearsed", "No room is left"))


def accounted(*cells, edits=(), roles=None, accept=(), base="main", **fields):
    roles = roles or {each.fixture: FolderRole.DEPLOYMENT for each in cells}
    touched = tuple(Touched(name, Presence.CHANGED, ("main.tf",), role=role) for name, role in roles.items())
    review = Review(base, "0" * 40, touched=touched, edits=edits, accept=accept, from_tag=base != "main")
    return judged(results(*cells, review=review, **fields))


def text_of(run):
    return render_review(ReviewReport(run))


def unanswered(line=3, why="It rests on var.env.", reason="made_up", **fields):
    return Edit("main.tf", line, EditStatus.UNANSWERED, why, "local.a", reason, ("net",), **fields)


def test_the_headline_agrees_with_the_exit_code():
    chance, seen = random.Random(1), set()
    for _ in range(300):
        kinds = chance.sample(["replace", "destroy", "update", "invalid"], chance.randrange(3))
        found = [finding(kind, address=f"google_thing.{kind}") for kind in kinds]
        run = accounted(
            upgrade(*found) if found else cell(),
            cell(verdict=chance.choice(["ok", "inconclusive"]), fixture="other"),
            edits=chance.choice([None, (), (), (unanswered(),)]),
            accept=chance.choice([(), ("*",), ("*.replace",)]),
            fail_on=chance.choice([(), (), (Verdict.UPDATE,), (Verdict.DESTROY,)]),
            interface=chance.choice([(), (InterfaceChange("net", "var.a", "is removed", True),)]),
            incomplete=chance.choice([(), (), (), ("shard 2/2 is missing",)]),
        )
        headline, code = ReviewReport(run).headline, exit_code(run)
        start = {0: "Nothing is destroyed|The review passes", 1: r"\d", 3: "No all-clear"}[code]
        assert re.match(start, headline), headline
        if "Nothing" in headline:
            assert set(kinds) <= {"update"} and not run.interface and not run.review.unanswered
        assert ("1 edit has no answer" in headline) == bool(run.review.unanswered)
        seen.add(headline.split()[0])
    assert seen >= {"Nothing", "The", "No", "1"}


def test_what_is_accepted_stays_marked_and_the_rest_gets_its_option():
    lost = [
        finding("replace", address=name, cause=FLIPPED) for name in ("google_thing.a", 'google_thing.b["k"]')
    ]
    text = text_of(accounted(upgrade(*lost), accept=("*.a",)))
    assert re.search(
        r"\n- 1 resource replaced.*\n.*google_thing.b.*\n- \*\*Accepted:.*\n.*google_thing.a", text
    )
    assert re.findall("--accept=.*", text) == ["--accept=google_thing.b"]


def test_unanswered_edits_come_by_reason_with_their_lines_and_only_once():
    lines = {"answer": "vars:\n  env: VALUE", "answer_in": "net/fixture.yaml"}
    edits = (unanswered(3, **lines), unanswered(4, "It timed out.", "not_rehearsed"), unanswered(5, **lines))
    text = text_of(accounted(cell(verdict="inconclusive", made_up=("var.env",)), edits=edits))
    assert re.search(r"\(2 edits\)\n.*`main.tf:3,5`.* in `net` \(made-up `var.env`\): It rests", text)
    assert (text.count("env: VALUE"), text.count("timed out"), "Not rehearsed" in text) == (1, 1, False)


def test_a_gap_that_no_edit_reaches_is_folded_away():
    run = accounted(cell(verdict="inconclusive"), coverage={"net": Coverage(blocks=12, reached=2)})
    shown, _, folded = text_of(run).partition("<details>")
    assert "###" not in shown and "it timed out" in folded
    assert "of 12" not in shown + folded + render_page(Overview(run))
    assert "### Not rehearsed" in text_of(replace(run, strict=True))


def test_a_change_to_no_configuration_has_no_section():
    run = accounted(untested=(Untested("TF_VAR_env", "cells do not see your environment."),))
    assert ReviewReport(run).sections == []


def test_each_entry_names_its_environments():
    cells = [
        upgrade(finding("replace"), fixture="app:live.tfvars", var_files=("all.tfvars", "live.tfvars")),
        upgrade(finding("replace"), variant="production,env=a", environment={"env": "a"}),
        upgrade(finding("replace"), variant="workspace=b", environment={"terraform.workspace": "b"}),
        upgrade(finding(), variant="sandbox"),
    ]
    lost, _, broken = text_of(accounted(*cells)).partition("<details>")[0].partition("What breaks")
    assert "`app` (`all.tfvars` and `live.tfvars`)" in lost and "sandbox" not in lost
    assert '`net` (variant `production`, guessed `var.env = "a"`; guessed workspace `b`)' in lost
    assert "`net` (variant `sandbox`)" in broken


def test_every_value_is_shown_once_and_only_what_one_age_alone_shows_is_hedged():
    def changed(path, key="", objects=None):
        within = (ValueChange(f"{path}.{key}", '"a"', '"b"'),) if key else ()
        return finding(
            "update", path, changes=(AttributeChange(path, "1", "2", within=within),), objects=objects
        )

    text = comment(upgrade(changed("effective_labels", "team"), changed("labels", "team"), changed("size")))
    assert re.findall(r"`([\w.]+)` goes from `(\S+)` to", text) == [("labels.team", '"a"'), ("size", "1")]
    old, new = changed("size", objects=ObjectAge.OLD), changed("tier", objects=ObjectAge.NEW)
    assert ["if the real object" in comment(upgrade(*found)) for found in ([old], [old, new])] == [
        True,
        False,
    ]


def test_one_resource_in_six_examples_is_one_entry():
    def example(n):
        cause = replace(FLIPPED, file="../../variables.tf", before=f"{n}", after=f"{n}-new")
        lost = finding(
            "replace", address=f"module.m{n}.google_thing.main[{n}]", file="../../main.tf", cause=cause
        )
        return upgrade(lost, fixture=f"examples/{n}", directory=f"examples/{n}")

    cells = [*map(example, range(6))]
    text = text_of(accounted(*cells, roles={each.fixture: FolderRole.EXAMPLE for each in cells}))
    assert "## 1 resource replaced\n" in text and text.count("is replaced") == 1
    assert "`examples/4` and `examples/5`, because var.a was edited" in text


def test_environments_that_need_other_keys_get_no_moved_block():
    def gone(key):
        move = Move("google_thing.main", f'google_thing.main["{key}"]', "main.tf")
        return upgrade(finding("destroy", moved=move), variant=key)

    assert ["moved {" in comment(*map(gone, keys)) for keys in ("a", "ab")] == [True, False]


@pytest.mark.parametrize(
    ("base", "kind", "is_breaking", "edits", "said"),
    [
        ("v2.1.3", "replace", None, (), "**a major version**, `v3.0.0`"),
        ("gke-0.4.1", None, True, (), "**a major version**, `gke-0.5.0`"),
        ("v2.1.3", "update", None, (), "**a minor version**, `v2.2.0`"),
        ("stable", None, False, (), "**a minor version**:"),
        ("v2.1.3", None, None, (), "**a patch version**, `v2.1.4`"),
        ("v2.1.3", None, None, (unanswered(),), "**at least a patch version**"),
    ],
)
def test_a_release_is_told_its_version(base, kind, is_breaking, edits, said):
    changes = () if is_breaking is None else (InterfaceChange("net", "var.a", "changed", is_breaking),)
    cells = (
        upgrade(finding(kind)) if kind else cell(),
        upgrade(finding("destroy"), fixture="app", directory="app"),
    )
    roles = {"net": FolderRole.MODULE, "app": FolderRole.DEPLOYMENT}
    assert said in text_of(
        accounted(*cells, base=base, roles=roles, interface=changes, edits=edits, accept=("*",))
    )


def test_thousands_of_edits_fit_and_keep_every_reason():
    reasons = ["made_up", "backend", "answer", "not_run"]
    edits = [
        unanswered(
            n, f"{n} " + "é" * 500, reasons[n % 4], answer="a: b\n" * 40, answer_in=f"f{n % 300}/fixture.yaml"
        )
        for n in range(2000)
    ]
    edits += [Edit(f"f{n}.tf", n, EditStatus.REHEARSED, f"It changes {n}.") for n in range(2000)]
    lost = (finding("replace", "é" * 300, address=f"google_thing.r{n}", line=n) for n in range(300))
    text = text_of(accounted(upgrade(*lost), edits=tuple(edits)))
    assert len(text.encode()) < 65_000
    assert (text.count("(500 edits)"), "2,000 rehearsed edits" in text, "a: b" in text) == (4, True, True)


def test_no_text_can_notify_link_or_run_a_quick_action():
    text = render_review(
        ReviewReport(reviewed(saturated("x\n/merge\n@ops #1 https://a.example <img src=x>")))
    )
    prose = re.sub(r"`[^`\n]*`|<code>.*?</code>", "", text)
    assert "merge" in text and not re.search(r"^/", text, re.MULTILINE)
    assert not re.search(r"@ops|#1|https://|<img", prose)
