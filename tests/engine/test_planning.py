"""Which releases a cell gets, and whether they are within its declared ranges."""

import pytest

from tests.e2e.helpers import write_files
from tfmatrix.engine.planning import Planner
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.releases import Listing, Release
from tfmatrix.prepare.builder import Builder

CORE = Release("terraform", "1.9.8")
LISTED = {
    "google": ("5.0.0", "6.0.0"),
    "google-beta": ("5.0.0", "6.0.0"),
    "random": ("2.0.0", "3.0.0", "3.1.0"),
}


class Catalog:
    def listing(self, name, core="terraform"):
        return Listing(LISTED.get(name, ()), "a source")


@pytest.fixture
def plan(tmp_path):
    def plan(required, column, *, core="", start=None, ga_for_beta=False):
        entries = "".join(f'{name} = {{ version = "{version}" }}\n' for name, version in required.items())
        text = f"terraform {{\n{core}\nrequired_providers {{\n{entries}}}\n}}\n"
        write_files(tmp_path, {"main.tf": 'module "m" {\n  source = "./m"\n}\n', "m/main.tf": text})
        configuration = Configuration(str(tmp_path))
        baseline = start and Baseline(configuration, CORE, start)
        cell = Cell("f", "default", CORE, column and Release(*column.split()), configuration, baseline)
        return Planner(Builder(None), Catalog(), ga_for_beta=ga_for_beta).plan(cell)

    return plan


def releases(side):
    return {name: str(release) for name, release in side.providers.items()}


def test_a_provider_off_the_axis_gets_the_newest_that_it_allows(plan):
    job = plan({"google": ">= 5", "random": "~> 3.0.0"}, "google 5.0.0")
    assert releases(job.target) == {"google": "google 5.0.0", "random": "random 3.0.0"}


def test_a_ga_configuration_runs_on_the_beta_build_in_a_beta_column(plan):
    assert releases(plan({"google": ">= 5"}, "google-beta 5.0.0").target) == {"google": "google-beta 5.0.0"}


@pytest.mark.parametrize("column", ["google-beta 5.0.0", None])
def test_both_builds_stay_in_step(plan, column):
    job = plan({"google": "< 6", "google-beta": ">= 5"}, column)
    assert releases(job.target) == {"google": "google 5.0.0", "google-beta": "google-beta 5.0.0"}


def test_a_substituted_build_is_labelled(plan):
    job = plan({"google": ">= 5", "google-beta": ">= 5"}, "google-beta 6.0.0", ga_for_beta=True)
    assert releases(job.target) == {"google": "google 6.0.0", "google-beta": "google 6.0.0"}
    assert (job.header.substituted, job.substituted) == (True, ("google-beta",))


def test_a_baseline_differs_only_in_what_it_names(plan):
    job = plan({"google": ">= 5", "random": ">= 2"}, "google 6.0.0", start={"google": "5.0.0"})
    assert releases(job.baseline) == {"google": "google 5.0.0", "random": "random 3.1.0"}


@pytest.mark.parametrize(
    ("google", "core", "declared"),
    [(">= 5", ">= 1.3", True), (">= 6", ">= 1.3", False), (">= 5", "< 1.9", False)],
)
def test_declared_covers_the_core_and_nested_modules(plan, google, core, declared):
    assert (
        plan({"google": google}, "google 5.0.0", core=f'required_version = "{core}"').header.declared
        is declared
    )


@pytest.mark.parametrize(
    ("required", "column", "missing"),
    [
        ({"random": "> 4"}, None, "random"),
        ({"nope": "> 1"}, None, "nope"),
        ({"google": "> 1"}, "google latest", "google"),
    ],
)
def test_a_release_that_cannot_be_chosen_is_unavailable(plan, required, column, missing):
    result = plan(required, column)
    assert (result.verdict, result.missing, result.complete) == ("unavailable", (missing,), False)
    assert ("--out-of-scope nope" in result.incomplete[0]) == (missing == "nope")
