from dataclasses import replace

import pytest

from tests.report.helpers import radar_results
from tfmatrix.commands.outputs import is_ours
from tfmatrix.model.results import Shard, Untested
from tfmatrix.report.publish import publish
from tfmatrix.report.radar import radar_run


def published(folder, results):
    text = publish(results, folder).text
    assert is_ours(folder / "compatibility.md")
    return text, (folder / "compatibility.md").read_text()


def test_the_page_gives_each_finding_its_configuration_and_names_what_was_not_rehearsed(tmp_path):
    text, page = published(tmp_path, radar_results())
    conclusion = "Found replacements in 1 type. 2 of 3 resource types rehearsed from google 6.0.0."
    assert conclusion in text
    assert conclusion in page.replace("**", "")
    assert '```hcl\nresource "google_a" "x" {}\n```' in page
    assert "- `google_c`: &lt;b&gt;Refused&lt;/b&gt;" in page
    assert "google_c: <b>Refused</b>" in text
    assert "- `google_d`" in page
    assert "google_b" not in page


@pytest.mark.parametrize(
    "fields",
    [
        {"untested": (Untested("9 resource types", "--only chose others."),)},
        {"shard": Shard(1, 2, "m")},
        {"incomplete": ("shard 2/2 is missing",)},
    ],
)
def test_a_partial_run_says_so_and_names_what_it_did_rehearse(tmp_path, fields):
    _, page = published(tmp_path, radar_results(verdict="ok", **fields))
    assert "**No finding in what was rehearsed.**" in page
    assert "the other types were not tried" in page
    assert "- `google_a`\n- `google_b`" in page


def test_two_pairs_in_one_file_are_no_single_release():
    first, second = radar_results("6.1.0"), radar_results("6.2.0")
    assert radar_run(replace(first, cells=first.cells + second.cells)) is None


@pytest.mark.parametrize(("version", "spans"), [("6.1.0", False), ("6.3.0", True)])
def test_the_page_says_how_to_run_it_again_and_whether_it_spans_releases(tmp_path, version, spans):
    _, page = published(tmp_path, radar_results(version))
    assert f"`tfmatrix radar --from-google 6.0.0 --google {version} --only TYPE`" in page
    assert ("releases between the two were not tried" in page) == spans
