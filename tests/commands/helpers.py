"""Commands with everything real but the binaries: each job that would run is recorded, and passes."""

import json
from dataclasses import dataclass, replace

from typer.testing import CliRunner

from tests.matrix.helpers import Catalog
from tfmatrix.cli.app import app
from tfmatrix.commands.exploring import Explorer
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.engine.engine import Engine
from tfmatrix.model.errors import TfmatrixError
from tfmatrix.model.releases import Binary
from tfmatrix.model.results import RunStatus, Stage, Verdict

TOPIC = 'resource "google_pubsub_topic" "this" { name = "orders" }\n'


def requiring(constraint, name="google"):
    return f'terraform {{\n  required_providers {{\n    {name} = {{ version = "{constraint}" }}\n  }}\n}}\n'


def lock(**versions):
    entry = 'provider "registry.terraform.io/hashicorp/{}" {{\n  version = "{}"\n}}\n'
    return "".join(entry.format(*item) for item in versions.items())


@dataclass
class Planned:
    code: int
    said: str
    results: dict
    jobs: list
    blobs: dict

    @property
    def verdicts(self):
        return {cell["fixture"]: cell["verdict"] for cell in self.results["cells"]}

    def text(self, side):
        """All that one side of the only job holds."""
        [job] = self.jobs
        return b"\n".join(self.blobs[sha256] for sha256 in getattr(job, side).workspace.tree.blobs)


def without_binaries(monkeypatch, scratch):
    jobs, blobs = [], {}

    def pass_all(engine, planned):
        for position, job in planned.items():
            jobs.append(job)
            blobs.update(engine.planner.blobs(job))
            binaries = tuple(Binary(r.name, r.version, "the source", "") for r, _ in dict.fromkeys(job.needs))
            held = tuple(block.address for block in job.target.workspace.blocks if block.kind == "resource")
            passed = replace(job.header, verdict=Verdict.OK, binaries=binaries, stages=tuple(Stage))
            passed = replace(passed, tests=tuple(replace(r, status=RunStatus.PASSED) for r in passed.tests))
            yield position, replace(passed, resources=held, rehearsed=held if job.baseline else ()), False

    monkeypatch.setenv("TFMATRIX_CACHE_DIR", str(scratch / "cache"))
    monkeypatch.setattr(Engine, "_run_here", pass_all)
    monkeypatch.setattr(Supply, "listing", lambda _, *asked: Catalog().listing(*asked))
    monkeypatch.setattr(Explorer, "_may_explore", lambda *_, **__: False)  # that needs a real schema
    monkeypatch.setattr(Supply, "refresh", lambda *_: None)

    def run(folder, *arguments):
        jobs.clear()
        monkeypatch.chdir(folder)
        file = scratch / "out" / "results.json"
        file.unlink(missing_ok=True)
        done = CliRunner().invoke(
            app, [*arguments, *([] if "--out" in arguments else ["--out", str(file.parent)])]
        )
        if isinstance(done.exception, TfmatrixError):
            return Planned(done.exception.exit_code, str(done.exception), {}, [*jobs], blobs)
        if not isinstance(done.exception, SystemExit | None):
            raise done.exception
        results = json.loads(file.read_text()) if file.exists() else {}
        return Planned(done.exit_code, done.output, results, [*jobs], blobs)

    return run
