from dataclasses import replace
from unittest.mock import Mock

import pytest

from tfmatrix.engine.workers import render
from tfmatrix.model.releases import Binary
from tfmatrix.scenario.tasks import Rendering, RenderRequest, UnitCopy

UNIT = UnitCopy("live", "app", {"app/terragrunt.hcl": b"inputs = {}"}, ("net",), {})
READ = Rendering('{"inputs": {}}')


@pytest.mark.parametrize(
    ("rendering", "later", "use_cache", "expected"),
    [
        (READ, UNIT, True, 1),
        (READ, UNIT, False, 2),
        (READ, replace(UNIT, files={"app/terragrunt.hcl": b"inputs = { a = 1 }"}), True, 2),
        (READ, replace(UNIT, outputs={"net": "{}"}), True, 2),
        (Rendering(log="no such output", asked=("net",)), UNIT, True, 1),
        (Rendering(log="it took more than 60 s"), UNIT, True, 2),
    ],
)
def test_terragrunt_reads_the_same_unit_once(monkeypatch, tmp_path, rendering, later, use_cache, expected):
    monkeypatch.setenv("TFMATRIX_CACHE_DIR", str(tmp_path))
    program, workers = (
        Binary("terragrunt", "1.0.6", "conda-forge", "a" * 64),
        Mock(render=Mock(return_value=rendering)),
    )
    for unit in (UNIT, later):
        assert render(workers, RenderRequest(program, unit), use_cache=use_cache) == rendering
    assert workers.render.call_count == expected
