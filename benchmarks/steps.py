"""Rehearsing steps whose outcome at Google is known."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

TERRAFORM = "1.15.5"
GOOGLE = "7.33.0"
_TIMEOUT = 90


@dataclass(frozen=True)
class KnownStep:
    name: str
    before: str  # the configuration that was applied; empty for none
    after: str
    error: str | None  # a pattern; None if Google accepts the step
    google: str = GOOGLE


def rehearse(steps: list[KnownStep], terraform: str = TERRAFORM) -> list[dict[str, Any]]:
    """The cell of each."""
    with tempfile.TemporaryDirectory() as name:
        folder, fixtures = Path(name), []
        for step in steps:
            for side, text in {"before": step.before, "after": step.after}.items():
                (folder / step.name / side).mkdir(parents=True)
                (folder / step.name / side / "main.tf").write_text(text, encoding="utf-8")
            start = {"upgrade_from": {"path": f"{step.name}/before"}} if step.before else {"apply": True}
            own = {"name": step.name, "path": f"{step.name}/after", "providers": {"google": [step.google]}}
            fixtures.append({**own, **start, "timeout": _TIMEOUT})
        matrix = {"terraform": [terraform], "providers": {"google": [GOOGLE]}, "fixtures": fixtures}
        (folder / "matrix.yaml").write_text(yaml.safe_dump(matrix))
        command = [sys.executable, "-m", "tfmatrix", "run", "--out", "out"]
        code = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
        if code not in (0, 1, 3):
            sys.exit(f"tfmatrix exited with {code}")
        cells = json.loads((folder / "out/results.json").read_text(encoding="utf-8"))["cells"]
    by_name = {cell["fixture"]: cell for cell in cells}
    return [by_name[step.name] for step in steps]


def alarms(cell: dict[str, Any]) -> list[dict[str, Any]]:
    """The findings which say that the step would not go through."""
    kinds = ("crash", "unsupported", "conflict", "invalid", "permadiff")
    return [finding for finding in cell["findings"] if finding["kind"] in kinds]
