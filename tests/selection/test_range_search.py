"""The search, against a made-up world in which a function says what each cell finds."""

import json
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.index.helpers import index_of
from tfmatrix.index.names import Name
from tfmatrix.matrix.document import Place
from tfmatrix.matrix.fixtures import Fixture, Variant
from tfmatrix.model.cells import Configuration
from tfmatrix.model.declared import Declared, Requirement
from tfmatrix.model.question import Question, VersionSearch
from tfmatrix.model.releases import Listing
from tfmatrix.model.results import CellResult, Finding, Results, Stage, Verdict
from tfmatrix.model.versions import Constraint
from tfmatrix.report.formats import terminal
from tfmatrix.report.searches import describe, range_json
from tfmatrix.results.outcome import exit_code
from tfmatrix.selection import range_search
from tfmatrix.selection.range_fixes import CannotFix, fixes_for
from tfmatrix.selection.range_search import Dependency, RangeSearch
from tfmatrix.support.codec import decode, encode

GOOGLE = tuple(f"{major}.{minor}.0" for major in range(3, 8) for minor in range(45))
TERRAFORM = ("0.13.7", "1.3.9", "1.9.8")
FIXTURE = Fixture("m", Place("m"), {}, {}, (Variant(Configuration("/m")),))
LOST, NO_PLAN = "lost", "no plan"  # undecided before and after validate


def within(constraint, version):
    return Constraint.parse(constraint).allows(version)


def needs(lowest, beyond="99"):
    return lambda google, _: (
        ["new"] * within(f"< {lowest}", google) + ["old"] * within(f">= {beyond}", google)
    )


@dataclass
class Answer:
    results: Results
    cells: list

    def __getitem__(self, name):
        return json.loads(range_json(self.results))[name]

    @property
    def bounds(self):
        return self["google"]["lowest"], self["google"]["highest"]

    @property
    def text(self):
        return terminal.render(describe(self.results))

    @property
    def code(self):
        return exit_code(self.results)

    @property
    def fixed(self):
        return [fix.constraint for fix in fixes_for(self.results.ranges[0])]


def search(
    world, declared=None, *, nested=None, google=GOOGLE, cores=TERRAFORM[-1:], every=False, names=(), **fields
):
    ran = []

    def run_on(cell):
        ran.append(cell)
        found = world(cell.provider.version, cell.core.version)
        identity = cell.id, "m", "default", cell.core, cell.provider
        if found in (LOST, NO_PLAN):
            stages = (Stage.PLAN,) * (found == NO_PLAN)
            return CellResult(
                *identity, Verdict.INCONCLUSIVE, complete=False, stages=stages, incomplete=(found,)
            )
        errors = tuple(Finding(Verdict.UNSUPPORTED, Stage.VALIDATE, n, None, "main.tf", 7, "") for n in found)
        return CellResult(*identity, Verdict.UNSUPPORTED if errors else Verdict.OK, findings=errors, **fields)

    written = [(declared, "versions.tf", True), (nested, "sub/versions.tf", False)]
    requirements = tuple(Requirement("google", text, file, 3, own) for text, file, own in written if text)
    dependencies = [
        Dependency(
            "google", Declared(requirements), Listing(google, "the mirror"), google, names=frozenset(names)
        ),
        Dependency("terraform", Declared(), Listing(cores, authoritative=True), cores),
    ]
    dependencies = RangeSearch(FIXTURE, dependencies, lambda cells: list(map(run_on, cells))).search(
        every=every
    )
    assert len(set(map(repr, ran))) == len(ran)
    question = Question("range", ".", search=VersionSearch.WHOLE_RANGE if every else VersionSearch.RANGE)
    results = Results(cells=(), invocation=question, ranges=tuple(each.range() for each in dependencies))
    return Answer(decode(Results, encode(results)), ran)  # all that is said comes from what is stored


def test_a_floor_that_is_too_low():
    answer = search(needs("6.42.0"), ">= 6.37.0, < 8")
    contract = {"declared": ">= 6.37.0, < 8", "lowest": "6.42.0", "highest": "7.44.0", "method": "bisect"}
    assert answer["google"].items() >= (contract | {"failing": ["6.41.0"], "untried": []}).items()
    assert answer.text.startswith(
        "google: declares >= 6.37.0, < 8, needs >= 6.42.0\n  main.tf:7  new is unsupported in 6.41.0\n"
    )
    assert (answer.code, answer.fixed) == (1, [">= 6.42.0, < 8"])


def test_a_true_floor_takes_three_probes():
    answer = search(needs("6.2.0"), ">= 6.2")
    assert ([cell.provider.version for cell in answer.cells], answer.code) == (
        ["7.44.0", "6.2.0", "6.1.0"],
        0,
    )


def test_a_range_that_is_stricter_than_needed_is_a_note():
    answer = search(needs("5.0.0"), "~> 6.0")
    assert (answer.bounds, answer.code) == (("5.0.0", "7.44.0"), 0)
    assert "stricter than needed" in answer.text


def test_a_nested_module_s_constraint_counts():
    answer = search(needs("6.2.0"), ">= 4, < 9", nested=">= 6.2, < 8")
    assert (answer["google"]["effective"], answer.code) == (">= 6.2, < 8", 0)


def test_a_module_that_declares_nothing_gets_its_bounds_and_a_note():
    answer = search(needs("6.2.0"))
    assert (answer["google"]["declared"], answer.bounds[0], answer.code) == (None, "6.2.0", 0)


positions = st.integers(0, len(GOOGLE) - 1)


@settings(max_examples=40)
@given(positions, positions, st.none() | positions)
def test_any_window_is_found_in_few_probes(one, other, floor):
    low, high = sorted([one, other])
    beyond = (*GOOGLE, "99")[high + 1]
    answer = search(needs(GOOGLE[low], beyond), None if floor is None else f">= {GOOGLE[floor]}")
    assert answer.bounds == (GOOGLE[low], GOOGLE[high])
    assert answer["google"]["failing"] == [*GOOGLE[max(low - 1, 0) : low], *GOOGLE[high + 1 : high + 2]]
    assert len(answer.cells) <= 25


@settings(max_examples=40)
@given(positions, st.sets(positions, max_size=60))
def test_an_undecided_probe_is_never_a_bound(low, lost):
    lost = {GOOGLE[index] for index in lost} - {GOOGLE[-1]}
    entry = search(lambda google, core: LOST if google in lost else needs(GOOGLE[low])(google, core))[
        "google"
    ]
    assert lost.isdisjoint([entry["lowest"], entry["highest"], *entry["failing"]])
    assert GOOGLE[low] in (entry["lowest"], *entry["untried"])


def test_a_long_undecided_run_is_closed_in_on_and_not_fixed():
    answer = search(lambda g, c: LOST if within(">= 4, < 6", g) else needs("4.0.0")(g, c), ">= 3")
    assert (answer.bounds[0], answer["google"]["failing"]) == ("6.0.0", ["3.44.0"])
    assert len(answer["google"]["untried"]) == 90 and len(answer.cells) <= 25
    with pytest.raises(CannotFix, match="could not be decided"):
        fixes_for(answer.results.ranges[0])


def test_an_undecided_declared_floor_is_incomplete():
    assert search(lambda g, c: LOST if g == "6.2.0" else needs("6.2.0")(g, c), ">= 6.2").code == 3


def test_a_declared_range_that_the_source_lacks_is_incomplete():
    answer = search(needs("6.2.0"), ">= 9")
    assert answer.code == 3 and "the mirror has no declared release" in answer.text


def test_an_error_on_every_version_gives_no_bound():
    answer = search(lambda g, c: ["typo", *needs("5.0.0")(g, c)], ">= 4", cores=TERRAFORM)
    assert (answer.bounds, answer.code) == ((None, None), 1)
    assert "typo is unsupported" in answer.text and len(answer.cells) <= 15


def test_nothing_decided_gives_no_bound():
    answer = search(lambda *_: LOST)
    assert (answer.bounds, answer["google"]["failing"], answer.code) == ((None, None), [], 3)


def test_validate_alone_is_not_called_working():
    answer = search(lambda g, c: needs("6.2.0")(g, c) or NO_PLAN, ">= 6.2")
    assert (answer.bounds, answer.code) == ((None, None), 3)
    assert "validates on 6.2.0 to 7.44.0, but no plan was decided" in answer.text


def test_an_old_module_may_need_an_old_provider_and_an_old_core():
    answer = search(lambda g, c: needs("3.0.0", "5")(g, c) + ["list"] * (c != "0.13.7"), cores=TERRAFORM)
    assert (answer.bounds, answer["terraform"]["highest"]) == (("3.0.0", "4.44.0"), "0.13.7")


def test_a_gap_in_the_source_is_named():
    answer = search(needs("3.60.0"), ">= 3.53", google=("3.25.0", "3.51.0", "3.88.0", "4.0.0"))
    assert answer["google"]["untried"] == [f"3.{minor}.0" for minor in range(52, 88)]
    assert "the mirror has nothing between 3.51.0 and 3.88.0" in answer.text
    assert "needs" not in answer.text


def test_every_finds_a_regression_of_one_release():
    def world(google, _):
        return ["regression"] * (google == "6.7.0")

    assert search(world, ">= 6").code == 0
    answer = search(world, ">= 6", every=True)
    assert (answer["google"]["method"], answer["google"]["failing"], answer.code) == ("every", ["6.7.0"], 1)
    assert answer.fixed == [">= 6, != 6.7.0"]


@pytest.mark.parametrize(
    ("declared", "fixed"),
    [
        (">= 4", ">= 5.3.0, < 7.0.0"),
        (">=5.3,<8", ">=5.3, < 7.0.0"),
        ("~> 5.0", ">= 5.3.0, < 6.0.0"),
        ("~> 5", ">= 5.3.0, ~> 5"),
        ("< 6, != 5.9.0", ">= 5.3.0, < 6, != 5.9.0"),
    ],
)
def test_a_fix_only_narrows(declared, fixed):
    assert search(needs("5.3.0", "7"), declared).fixed == [fixed]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"declared": ">= 4", "substituted": True}, "GA build"),
        ({"declared": "4.1.0"}, "no declared release"),
        ({"nested": ">= 4"}, "has no constraint"),
    ],
)
def test_what_a_fix_refuses(options, reason):
    with pytest.raises(CannotFix, match=reason):
        fixes_for(search(needs("5.3.0"), **options).results.ranges[0])


@pytest.mark.parametrize(
    ("lowest", "beyond", "probes"),
    [
        ("4.13.0", "6.0.0", ["7.44.0", "5.44.0", "4.13.0", "6.0.0", "4.12.0"]),
        ("4.30.0", "5.7.0", None),
        ("3.5.0", "7.2.0", None),
    ],
)
def test_the_index_picks_the_first_probes_and_the_runs_decide(monkeypatch, lowest, beyond, probes):
    index = index_of({"3.0.0": ["t old"], "4.13.0": ["t old", "t new"], "6.0.0": ["t new"]})
    monkeypatch.setattr(range_search, "shipped_index", lambda: index)
    answer = search(needs(lowest, beyond), names=[Name("t", "old"), Name("t", "new"), Name("t", "beta")])
    assert answer.bounds == (lowest, GOOGLE[GOOGLE.index(beyond) - 1])
    assert probes in (None, [cell.provider.version for cell in answer.cells])
