import zipfile
from pathlib import Path

import pytest

from tfmatrix.model.releases import Binary
from tfmatrix.scenario.steps import Step
from tfmatrix.terraform import process
from tfmatrix.terraform.commands import Terraform
from tfmatrix.terraform.layout import Launcher, Layout

RECORDED = Path(__file__).with_name("recorded")


def terraform_in(folder, version):
    layout, core = Layout(folder, "."), Binary("terraform", version, "a source", "0" * 64)
    return Terraform(core, folder, layout, {}, Launcher(), (), lambda: None)


@pytest.mark.parametrize("version", ["0.15.5", "1.1.9"])
def test_data_sources_that_a_plan_does_not_print_come_from_the_saved_plan(tmp_path, monkeypatch, version):
    def replay(command, *_):
        [saved] = [argument.removeprefix("-out=") for argument in command if argument.startswith("-out=")]
        with zipfile.ZipFile(saved, "w") as archive:
            archive.write(RECORDED / "terraform-1.1.9.planned-state.json", "tfstate")
        return process.Finished(0, (RECORDED / "terraform-1.1.9.plan.txt").read_text(encoding="utf-8"), "")

    monkeypatch.setattr(process, "run", replay)
    step = terraform_in(tmp_path, version).plan(Step.PLAN)
    assert step.resources == ("null_resource.main",)
    assert step.data_sources == ("data.null_data_source.read[0]",)


def test_a_block_that_a_true_beta_build_lacks_is_an_error_with_its_place(tmp_path, monkeypatch):
    printed = (RECORDED / "google-beta-4.18.0.validate.json").read_text(encoding="utf-8")
    monkeypatch.setattr(process, "run", lambda *_: process.Finished(1, printed, ""))
    step = terraform_in(tmp_path, "1.1.9").validate()
    [error] = step.diagnostics
    assert (step.succeeded, step.stopped, error.file, error.line) == (False, None, "main.tf", 8)
    assert '"gke_backup_agent_config"' in error.detail


@pytest.mark.parametrize(
    ("version", "stdout", "stderr"),
    [
        ("1.9.8", '{"@level":"info","@message":"\\nInterrupt received.\\nPlease wait","type":"log"}', ""),
        ("0.13.7", "Interrupt received.\nPlease wait", "Error: execution halted"),
        ("1.9.8", "", "Error: Provider installation was canceled by an interrupt signal."),
    ],
)
def test_the_errors_of_an_interrupted_core_decide_nothing(tmp_path, monkeypatch, version, stdout, stderr):
    monkeypatch.setattr(process, "run", lambda *_: process.Finished(1, stdout, stderr))
    assert "interrupted" in terraform_in(tmp_path, version).plan(Step.PLAN).stopped
