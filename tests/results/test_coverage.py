from dataclasses import replace

import pytest

from tests.e2e.helpers import write_files
from tests.report.helpers import cell, results
from tfmatrix.model.results import Coverage, MissedBlock, Shard
from tfmatrix.report.coverage import share
from tfmatrix.results.outcome import below_minimum
from tfmatrix.results.storage import merged_coverage


def covering(*missed_lines, **fields):
    missed = tuple(MissedBlock("main.tf", line, "off") for line in missed_lines)
    return results(cell(), coverage={"net": Coverage(4, 4 - len(missed), missed)}, **fields)


def test_a_block_is_reached_if_any_shard_reached_it():
    assert merged_coverage([covering(1, 2), covering(2, 3)]) == covering(2).coverage


@pytest.mark.parametrize(("minimum", "below"), [(None, []), (75, []), (75.1, ["net"])])
def test_the_minimum_itself_is_enough(minimum, below):
    assert list(below_minimum(covering(1, min_coverage=minimum))) == below


def test_one_shard_of_several_is_not_held_to_the_minimum():
    assert not below_minimum(replace(covering(1, min_coverage=100), shard=Shard(1, 2, "digest")))


def test_a_total_counts_a_folder_once_whatever_its_fixtures(command, tmp_path):
    topics = (
        'resource "google_pubsub_topic" "a" {\n  dynamic "b" {\n    for_each = []\n    content {}\n  }\n}\n'
    )
    files = {"app/main.tf": topics, "app/dev.tfvars": "", "app/prod.tfvars": "", "db/main.tf": topics}
    done = command(write_files(tmp_path, files), "check", "--no-explore")
    assert len(done.results["coverage"]) == 3
    assert "2 of 4 blocks reached" in done.said


def test_what_any_fixture_of_a_folder_reached_is_reached():
    each = (Coverage(4, 3, (MissedBlock("main.tf", line, "It is off."),), "app") for line in (1, 2))
    assert share(each) == "4 of 4 blocks reached"
