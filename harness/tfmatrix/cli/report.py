"""`tfmatrix report`: merge result files and render them again."""

from collections.abc import Sequence
from pathlib import Path

from tfmatrix.model.errors import ExitCode
from tfmatrix.model.paths import cache_dir
from tfmatrix.report.publish import publish
from tfmatrix.report.storage import load_results, merge, rebased, results_file


def report(
    paths: Sequence[Path],
    out: Path | None,
    baseline: Path | None,
    strict: bool,
    readme: Path | None,
    github: bool,
) -> ExitCode:
    out = out or cache_dir() / "reports" / "report"
    results = merge([rebased(load_results(path), results_file(path).parent, out) for path in paths])
    published = publish(results, out, baseline=load_results(baseline) if baseline else None, strict=strict)
    print(published.text)
    return published.exit_code
