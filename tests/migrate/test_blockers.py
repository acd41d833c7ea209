"""Remote modules in the way, and a rule's fix in other commands' findings."""

from dataclasses import replace

from tests.commands.helpers import requiring
from tests.e2e.helpers import write_files
from tests.migrate.helpers import draft_of
from tests.prepare.helpers import GOOGLE, TERRAFORM
from tfmatrix.migrate.blockers import Blockers
from tfmatrix.migrate.fixes import with_fixes
from tfmatrix.model.cells import Cell, Configuration
from tfmatrix.model.module_folders import FetchedModule
from tfmatrix.model.releases import Release
from tfmatrix.model.results import CellResult, Finding, Needs, Stage, Verdict
from tfmatrix.prepare.builder import Builder
from tfmatrix.report.excerpts import folded_summaries


def calling(name, version):
    return f'module "{name}" {{\n  source  = "acme/{name}/google"\n  version = "{version}"\n}}\n'


def test_a_module_is_named_with_its_lowest_version_that_allows_the_target(tmp_path):
    outer = {"1.0.0": "1.0.0", "1.1.0": "1.0.0", "2.0.0": "2.0.0", "3.0.0": "2.0.0", "4.0.0": "3.0.0"}
    inner = {"1.0.0": "< 5", "2.0.0": "< 6", "3.0.0": ">= 6"}

    def fetch(source, version, core):
        text = calling("inner", outer[version]) if "outer" in source else requiring(inner[version])
        return FetchedModule(write_files(tmp_path / source / version, {"main.tf": text}), "")

    builder, root = Builder(fetch), tmp_path / "root"
    draft = draft_of(root, {"main.tf": "\n\n" + calling("outer", "1.0.0")}, builder)
    cell = Cell("root", "default", TERRAFORM, GOOGLE, Configuration(str(root)))
    [remark] = Blockers(draft, cell, builder, lambda _: [*outer]).remarks()
    assert (remark.file, remark.line, remark.subject) == ("main.tf", 2, "module.outer")
    assert "through `module.outer.module.inner`" in remark.text and "allows it is 2.0.0" in remark.text
    assert draft.files(with_constraints=True) == {}


def test_a_finding_shows_the_fix_that_a_rule_knows():
    needs = Needs("google_storage_bucket.bucket_policy_only", removed="4.0.0")
    finding = Finding(
        Verdict.UNSUPPORTED, Stage.VALIDATE, "bucket_policy_only", None, "a.tf", 1, "x", needs=needs
    )
    other = replace(finding, needs=Needs("google_storage_bucket.colour", newest="7.0.0"))
    cell = CellResult("id", "f", "v", TERRAFORM, Release("google", "5.42.0"), Verdict.UNSUPPORTED)
    fixed, unknown = with_fixes(replace(cell, findings=(finding, other))).findings
    assert "tfmatrix migrate --from-google 3 --google 5.42.0" in [*folded_summaries([fixed])][1]
    assert not unknown.fix
