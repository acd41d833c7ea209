"""From results to the files in the output folder, the closing text and the exit code."""

from dataclasses import dataclass, replace
from pathlib import Path

from tfmatrix.model.errors import ExitCode, FatalError
from tfmatrix.model.results import Results
from tfmatrix.report.comment import render_review, review_summary
from tfmatrix.report.compatibility import compatibility
from tfmatrix.report.formats import terminal
from tfmatrix.report.formats.badge import render_badge
from tfmatrix.report.formats.junit import render_junit
from tfmatrix.report.formats.markdown import COMMENT, PAGE
from tfmatrix.report.formats.page import render_page
from tfmatrix.report.migration import description, migration_summary
from tfmatrix.report.overview import Overview
from tfmatrix.report.radar import radar_page, radar_run, radar_summary
from tfmatrix.report.searches import range_json
from tfmatrix.report.summary import range_summary, summary
from tfmatrix.results.compare import compare
from tfmatrix.results.outcome import exit_code
from tfmatrix.results.review import judged
from tfmatrix.results.storage import RESULTS_FILE, dump_results, normalized
from tfmatrix.support.files import write_atomically
from tfmatrix.support.text import log_line

MARKDOWN_FILE = "compatibility.md"
REVIEW_FILE = "review.md"
RANGE_FILE = "range.json"
MIGRATION_FILE, PATCH_FILE = "migration.md", "migration.patch"
_FEW_LINES = 16


@dataclass(frozen=True, slots=True)
class Published:
    text: str  # for the terminal; plain text, not markup
    exit_code: ExitCode
    overview: Overview  # of the results as written


def publish(
    results: Results, out: Path, *, baseline: Results | None = None, patch: bytes | None = None
) -> Published:
    """Without a baseline, a comparison that the results already hold stays in force."""
    results = normalized(judged(results) if results.review else results)
    if baseline is not None:
        results = replace(results, comparison=compare(baseline, results))
    overview = Overview(results)
    write_reports(overview, out)
    if patch is not None:  # it quotes the source as it is, so the results do not hold it
        _write(out / PATCH_FILE, patch)
    code, main = exit_code(results), REVIEW_FILE if overview.reviewed else MARKDOWN_FILE
    files = f"{out / main} and {RANGE_FILE}" if results.ranges else out / main
    files = f"{out / MIGRATION_FILE} and {PATCH_FILE}" if results.migration else files
    return Published(render_terminal(overview) + "\n" + log_line(f"Report: {files}"), code, overview)


def render_terminal(overview: Overview) -> str:
    """When all is well, a few lines say so."""
    results = overview.results
    if results.ranges and not results.comparison:
        return terminal.render(range_summary(overview))
    if results.migration:
        return terminal.render(migration_summary(results, results.migration))
    if overview.reviewed:
        blocks = list(review_summary(overview.reviewed))
    else:
        blocks = list(radar_summary(run, overview) if (run := radar_run(results)) else summary(overview))
    text = terminal.render(blocks)
    is_long = text.count("\n") >= _FEW_LINES
    return terminal.render(terminal.brief(blocks)) if is_long and exit_code(results) is ExitCode.OK else text


def render_markdown(overview: Overview) -> str:
    run = radar_run(overview.results)
    return PAGE.render(radar_page(run, overview) if run else compatibility(overview)) + "\n"


def write_reports(overview: Overview, out: Path) -> None:
    # The results come first: everything else can be rendered from them again.
    _write(out / RESULTS_FILE, dump_results(overview.results))
    _write(out / MARKDOWN_FILE, render_markdown(overview).encode())
    _write(out / "index.html", render_page(overview).encode())
    _write(out / "junit.xml", render_junit(overview).encode())
    _write(out / "badge.svg", render_badge(overview).encode())
    if overview.results.ranges:
        _write(out / RANGE_FILE, range_json(overview.results).encode())
    if overview.reviewed:
        _write(out / REVIEW_FILE, render_review(overview.reviewed).encode())
    if migration := overview.results.migration:
        text = COMMENT.render(description(overview.results, migration))
        _write(out / MIGRATION_FILE, f"<!-- tfmatrix migrate -->\n\n{text}\n".encode())


def _write(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise FatalError(
            f"{path}: cannot be written: {error.strerror}. Choose another --out, or free space."
        ) from None
