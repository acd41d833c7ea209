"""Which folders a change touches, and what each side of their rehearsal gets."""

import shutil

import pytest

from tests.commands.helpers import TOPIC, lock, requiring
from tests.e2e.helpers import write_files
from tests.prepare.helpers import commit, git

BACKEND = 'terraform {\n  backend "gcs" { prefix = "a" }\n}\n'
NAMED = 'variable "name" { %s }\nresource "google_pubsub_topic" "this" { name = var.name }\n'
PLATFORM = {
    "modules/topic/main.tf": TOPIC,
    "modules/outer/main.tf": 'module "m" { source = "../topic" }',
    "envs/a/main.tf": BACKEND + 'module "m" { source = "../../modules/outer" }',
    "envs/b/main.tf": BACKEND + 'resource "google_pubsub_topic" "t" { name = file("../../data/name.txt") }',
    "envs/b/.terraform.lock.hcl": lock(google="6.48.0"),
    "envs/c/main.tf": BACKEND + NAMED % "",
    "envs/c/dev.tfvars": 'name = "dev"',
    "envs/c/prod.tfvars": 'name = "prod"',
    ".infra/main.tf": TOPIC,
    "data/name.txt": "orders",
    "README.md": "",
}


@pytest.fixture
def review(command, tmp_path):
    def run(before, after, *options):
        top = write_files(commit(tmp_path, before), after)
        return command(top, "review", "--base", "v1", "--no-explore", *options)

    return run


@pytest.mark.parametrize(
    ("change", "touched"),
    [
        ({"modules/topic/more.tf": "locals {}"}, {"modules/topic", "modules/outer", "envs/a"}),
        ({"data/name.txt": "payments"}, {"envs/b"}),
        ({"envs/b/.terraform.lock.hcl": lock(google="6.49.0")}, {"envs/b"}),
        ({"envs/c/prod.tfvars": 'name = "live"'}, {"envs/c:prod.tfvars"}),
        ({"envs/c/more.tf": "locals {}"}, {"envs/c:dev.tfvars", "envs/c:prod.tfvars"}),
        ({".infra/more.tf": "locals {}"}, {".infra"}),
        ({"envs/new one é/main.tf": TOPIC}, {"envs/new one é"}),
        ({"README.md": "words"}, set()),
    ],
)
def test_only_what_reads_a_changed_file_runs(review, change, touched):
    planned = review(PLATFORM, change)
    assert (set(planned.verdicts), planned.code) == (touched, 0)


def releases(job):
    return job.baseline.providers["google"].version, job.target.providers["google"].version


def test_each_side_has_its_own_locked_release(review):
    [job] = review(PLATFORM, {"envs/b/.terraform.lock.hcl": lock(google="6.49.0")}).jobs
    assert releases(job) == ("6.48.0", "6.49.0")


@pytest.mark.parametrize(
    ("options", "both"), [((), ("5.1.1", "6.49.0")), (("--google", "5.0.0"), ("5.0.0",) * 2)]
)
def test_without_a_lock_each_has_its_newest_unless_pinned(review, options, both):
    before, after = (
        {"main.tf": requiring(limit) + TOPIC.replace("orders", f"v{limit[-1]}")} for limit in ("< 6", "< 7")
    )
    [job] = review(before, after, *options).jobs
    assert releases(job) == both


@pytest.mark.parametrize(
    ("before", "after"),
    [("", 'description = "An e-mail address"'), ('default = "kept"', ""), ("", 'default = "new"')],
)
def test_no_value_is_made_up_for_one_side_only(review, before, after):
    planned = review({"main.tf": NAMED % before}, {"main.tf": NAMED % after})
    [job] = planned.jobs
    old, new = ([planned.blobs[sha] for sha in side.workspace.tree.var_files.values()] for side in job.sides)
    assert old == new != []


def test_what_a_branch_gained_since_is_no_part_of_the_change(command, tmp_path):
    top = commit(tmp_path, PLATFORM)
    git(top, "checkout", "--quiet", "-b", "trunk")
    commit(top, {"data/name.txt": "theirs"}, "v2")
    git(top, "checkout", "--quiet", "v1")
    commit(top, {".infra/more.tf": "locals {}"}, "v3")
    assert set(command(top, "review", "--base", "trunk").verdicts) == {".infra"}


def test_a_shallow_clone_gets_the_fix(command, tmp_path):
    commit(commit(tmp_path / "origin", PLATFORM), {}, "v2")
    git(tmp_path, "clone", "--quiet", "--depth=1", (tmp_path / "origin").as_uri(), "clone")
    refused = command(tmp_path / "clone", "review", "--base", "v1")
    assert refused.code == 2
    assert "git fetch --unshallow" in refused.said and "fetch-depth: 0" in refused.said


def test_a_changed_terragrunt_stack_is_named_and_never_passes(review):
    unit = "live/prod/terragrunt.stack.hcl"
    planned = review({unit: 'inputs = { name = "a" }'}, {unit: 'inputs = { name = "b" }'})
    assert (planned.code, [entry["what"] for entry in planned.results["untested"]]) == (3, [unit])


def test_a_deleted_deployment_is_named_and_never_passes(command, tmp_path):
    shutil.rmtree(commit(tmp_path, PLATFORM) / "envs/a")
    planned = command(tmp_path, "review", "--base", "v1")
    assert (planned.code, [entry["what"] for entry in planned.results["untested"]]) == (3, ["envs/a"])


def test_check_tests_the_locked_release_too(command, tmp_path):
    files = {"main.tf": requiring("~> 5.0") + TOPIC, ".terraform.lock.hcl": lock(google="5.1.0")}
    cells = command(write_files(tmp_path, files), "check", "--no-explore").results["cells"]
    assert {cell["provider"]["version"] for cell in cells} == {"5.0.0", "5.1.0", "5.1.1", "6.49.0"}
