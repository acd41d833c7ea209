"""Which test files run, for which module, and what runs beside them."""

import pytest

from tests.commands.helpers import TOPIC
from tests.e2e.helpers import write_files

RUN = 'run "a" {}\n'
VERSIONS = ("--terraform", "1.9.8", "--google", "5.0.0")
CALLER = 'module "under_test" { source = ".." }\n'


def ran(planned):
    return {(job.header.fixture, job.test_file) for job in planned.jobs}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"test/unit/a.tftest.hcl": RUN}, ("top", "test/unit/a.tftest.hcl")),
        ({"tests/a.tftest.hcl": RUN, "tests/a.tofutest.hcl": RUN}, ("top", "tests/a.tftest.hcl")),
        ({"tests/a.tftest.hcl": RUN, "tests/old.tf": CALLER}, ("top", "tests/a.tftest.hcl")),
        (
            {
                "tests/a.tftest.hcl": 'run "a" {\nassert { condition = module.under_test.ok }\n}',
                "tests/main.tf": CALLER,
            },
            ("tests", "a.tftest.hcl"),
        ),
        (
            {
                "tests/b/a.tftest.hcl": 'run "a" {\nmodule { source = "./tests/b" }\n}',
                "tests/b/main.tf": TOPIC,
            },
            ("top", "tests/b/a.tftest.hcl"),
        ),
        (
            {"modules/m/main.tf": TOPIC, "modules/m/tests/a.tftest.hcl": RUN},
            ("modules/m", "tests/a.tftest.hcl"),
        ),
    ],
)
def test_a_file_runs_once_with_the_module_that_it_is_about(command, tmp_path, files, expected):
    planned = command(write_files(tmp_path / "top", {"main.tf": TOPIC, **files}), "test", *VERSIONS)
    assert (planned.code, ran(planned)) == (0, {expected})


def test_without_a_test_that_ran_nothing_passes(command, tmp_path):
    matrix = {"terraform": "1.9.8", "fixtures": [{"path": ".", "tests": True}]}
    write_files(tmp_path / "top", {"main.tf": TOPIC, "matrix.yaml": matrix, "docs/a.tftest.hcl": RUN})
    assert [command(tmp_path / "top", name).code for name in ("test", "run")] == [2, 3]
    write_files(tmp_path / "top", {"a.tftest.hcl": RUN})
    planned = command(tmp_path / "top", "test", "--terraform", "1.3")
    assert (planned.code, planned.verdicts) == (3, {"top": "skipped"})
    assert "docs/a.tftest.hcl" in planned.said


@pytest.mark.parametrize(
    ("keys", "arguments", "plans"),
    [
        ({}, ["run"], False),
        ({"assert": {"present": "google_*"}}, ["run"], True),
        ({}, ["run", "--apply"], True),
        ({}, ["check"], True),
        ({"apply": True}, ["test"], False),
    ],
)
def test_a_first_plan_runs_beside_the_tests_only_if_something_needs_it(
    command, tmp_path, keys, arguments, plans
):
    files = {
        "matrix.yaml": {"terraform": "1.9.8", "fixtures": ["m"]},
        "m/fixture.yaml": {"tests": True, **keys},
        "m/main.tf": TOPIC,
        "m/a.tftest.hcl": RUN,
    }
    planned = command(write_files(tmp_path / "top", files), *arguments, *VERSIONS)
    assert ran(planned) == {("m", "a.tftest.hcl"), *([("m", None)] if plans else [])}
    assert not planned.results["untested"]


def test_a_provider_that_only_a_setup_module_uses_gets_its_column(command, tmp_path):
    files = {
        "main.tf": "",
        "tests/s/main.tf": TOPIC,
        "a.tftest.hcl": 'run "a" {\nmodule { source = "./tests/s" }\n}',
    }
    [job] = command(write_files(tmp_path / "top", files), "test", *VERSIONS).jobs
    assert job.target.providers["google"].version == "5.0.0"
