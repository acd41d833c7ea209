import pytest

from tests.matrix.helpers import RELEASES, Catalog, cells, expansion, ids, one_fixture, refusal
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import Release


def columns(*arguments, **options):
    return [str(cell.provider) for cell in cells(*arguments, **options)]


def test_a_cell_is_fixture_by_variant_by_core_by_release(tmp_path):
    text = one_fixture("variants: {b: , a: }", google="5.0.0, 4.17.0, 4.17") + "opentofu: [latest]"
    assert ids(tmp_path, text) == [
        f"m/{variant}/{core}/google-{version}"
        for variant in "ba"
        for core in ("terraform-1.9.8", "opentofu-1.11.5")
        for version in ("4.17.0", "5.0.0")
    ]


@pytest.mark.parametrize(
    ("selector", "versions"),
    [
        ("latest", "6.49.0"),
        ("4", "4.20.1"),
        ("4.2", "4.2.0"),
        ("{range: '>= 5', each: major}", "5.1.1 6.49.0"),
        ("{range: '~> 5.0', each: minor}", "5.0.0 5.1.1"),
        ("{range: '> 5.0.0, < 6', each: patch}", "5.1.0 5.1.1"),
        ("5.7.7", "5.7.7"),
    ],
)
def test_selectors(tmp_path, selector, versions):
    assert columns(tmp_path, one_fixture(google=selector)) == [f"google {v}" for v in versions.split()]


def test_a_range_leaves_out_terraform_before_0_13(tmp_path):
    [cell] = cells(tmp_path, one_fixture(terraform="{range: '< 1', each: minor}"))
    assert cell.core.version == "0.13.7"


def test_what_a_partial_source_cannot_resolve_is_still_a_cell(tmp_path):
    text = one_fixture(google="9, {range: '>= 8', each: major}")
    assert columns(tmp_path, text) == ["google 9", "google >= 8"]


@pytest.mark.parametrize(("selector", "nearest"), [("5.0.1", "5.0.0 or 5.1.0"), ("9", "6.49.0")])
def test_a_complete_source_refuses_a_release_that_does_not_exist(tmp_path, selector, nearest):
    message = refusal(tmp_path, one_fixture(google=selector), catalog=Catalog(authoritative=True))
    assert message == f"matrix.yaml:2: google has no release `{selector}`. The nearest is {nearest}."


def test_providers_are_never_multiplied_together(tmp_path):
    found = cells(tmp_path, one_fixture(more="random: [3.5, 3.6]"), {"m/main.tf": "google random"})
    assert [cell.pins for cell in found] == [{"google": "5.0.0"}, {"random": "3.5.0"}, {"random": "3.6.0"}]


def test_a_fixture_off_the_axis_runs_once_per_core(tmp_path):
    text = one_fixture(terraform="1.3, 1.9", google="4, 5")
    assert ids(tmp_path, text, {"m/main.tf": "null"}) == [
        "m/default/terraform-1.3.9",
        "m/default/terraform-1.9.8",
    ]


def test_a_provider_without_its_namespace_is_not_silently_left_out(tmp_path):
    message = refusal(tmp_path, one_fixture(more="github: 6.0.0"), {"m/main.tf": "integrations/github"})
    assert "Did you mean `integrations/github`?" in message


def test_a_fixture_replaces_the_whole_provider_map_and_both_cores(tmp_path):
    text = one_fixture("opentofu: 1.9.1, providers: {random: 3.5.0}")
    assert ids(tmp_path, text, {"m/main.tf": "google random"}) == ["m/default/opentofu-1.9.1/random-3.5.0"]


def test_a_configuration_that_needs_only_google_also_runs_in_beta_columns(tmp_path):
    assert columns(tmp_path, one_fixture(more="google-beta: latest")) == [
        "google 5.0.0",
        "google-beta 6.49.0",
    ]


def test_one_that_needs_beta_gets_both_builds_once_for_each_version_in_either_list(tmp_path):
    text = one_fixture(google="4.17.0, 5.0.0", more="google-beta: [5.0.0, 5.1.0]")
    found = cells(tmp_path, text, {"m/main.tf": "google google-beta"})
    assert [cell.provider for cell in found] == [
        Release("google-beta", v) for v in ("4.17.0", "5.0.0", "5.1.0")
    ]
    assert found[0].pins == {"google": "4.17.0", "google-beta": "4.17.0"}


def test_a_template_may_need_other_providers_in_each_column(tmp_path):
    needs = {"4.17.0": {"google-beta"}, "5.0.0": {"google"}, "6.49.0": set()}
    text = one_fixture(google=", ".join(needs))
    found = columns(tmp_path, text, providers_of=lambda _, core, column: frozenset(needs[column.version]))
    assert found == ["google 5.0.0", "google 6.49.0", "google-beta 4.17.0"]


def test_a_skipped_fixture_stays_visible_even_if_it_cannot_be_read(tmp_path):
    def unreadable(*_):
        raise ConfigError("broken")

    [cell] = cells(tmp_path, one_fixture("skip: waits on a quota"), providers_of=unreadable)
    assert (cell.skip, cell.provider.version) == ("waits on a quota", "5.0.0")
    assert refusal(tmp_path, one_fixture(), providers_of=unreadable) == "broken"


def test_options_replace_the_axes(tmp_path):
    text = one_fixture(more="google-beta: 4.17.0") + "opentofu: latest"
    extra = str(tmp_path / "x.tfvars")
    found = cells(tmp_path, text, {"x.tfvars": ""}, terraform=("v1.3",), google=("6",), var_files=(extra,))
    assert [cell.id for cell in found] == [
        f"m/default/terraform-1.3.9/{n}-6.49.0" for n in ("google", "google-beta")
    ]
    assert found[0].configuration.var_files == (extra,)
    assert refusal(tmp_path, text, google=("six",)).startswith("--google: `six` is not a version")
    assert refusal(tmp_path, text, var_files=("gone",)).startswith("--var-file: gone")


def test_the_first_rule_that_matches_applies(tmp_path):
    keys = """variants: {a: , b: }, expect: [{variant: a, google: "< 5", verdict: conflict},
      {terraform: "~> 1.9.0", google: "< 6", verdict: invalid}]"""
    rules = expansion(tmp_path, one_fixture(keys, google="4.17.0, 6.49.0") + "opentofu: 1.9.1").rules
    assert {id: rule.verdicts[0] for id, rule in rules.items()} == {
        "m/a/terraform-1.9.8/google-4.17.0": "conflict",
        "m/a/opentofu-1.9.1/google-4.17.0": "conflict",
        "m/b/terraform-1.9.8/google-4.17.0": "invalid",
    }


@pytest.mark.parametrize(("key", "count"), [("google", 2), ("google-beta", 1)])
def test_in_a_rule_google_means_both_builds(tmp_path, key, count):
    text = one_fixture(f"expect: {{{key}: 5.0.0, verdict: crash}}", more="google-beta: 5.0.0")
    rules = expansion(tmp_path, text).rules
    assert len(rules) == count and "m/default/terraform-1.9.8/google-beta-5.0.0" in rules


def test_rules_are_checked_against_the_unfiltered_matrix(tmp_path):
    assert expansion(tmp_path, one_fixture("expect: {google: 5, verdict: crash}"), google=("6",)).rules == {}
    assert "no cell" in refusal(
        tmp_path, one_fixture("expect: {google: '> 6', verdict: crash}"), google=("6",)
    )


def test_a_missing_source_does_not_make_a_rule_wrong(tmp_path):
    text = one_fixture("expect: {google: '> 6', verdict: crash}", google="latest")
    assert expansion(tmp_path, text, catalog=Catalog({})).rules == {}


def test_a_large_matrix_expands_and_a_huge_one_is_refused(tmp_path):
    catalog = Catalog(RELEASES | {"google": " ".join(f"5.{minor}.0" for minor in range(1000))})

    def text(variants):
        names = ", ".join(f"v{number}: " for number in range(variants))
        return one_fixture(f"variants: {{{names}}}", google="{range: '> 1', each: patch}")

    assert len(set(ids(tmp_path, text(20), catalog=catalog, providers_of=lambda *_: {"google"}))) == 20_000
    assert "50,000 cells" in refusal(
        tmp_path, text(5000), catalog=catalog, providers_of=lambda *_: {"google"}
    )
