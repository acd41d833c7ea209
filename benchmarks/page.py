"""Time the web pages in Chromium: `python -m benchmarks.page [RESULTS]`.

Without RESULTS, the report has a fixture for each resource type in the index, on five releases.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tests.report.helpers import cell, results
from tfmatrix.index.storage import shipped_index
from tfmatrix.model.results import Results
from tfmatrix.report.formats.html import render_since_page
from tfmatrix.report.formats.page import render_page
from tfmatrix.report.overview import Overview
from tfmatrix.results.storage import load_results

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def whole_provider() -> Results:
    index = shipped_index()
    kinds = [owner for owner in index.owners if owner.startswith("google_")]
    verdicts = ["ok"] * 16 + ["inconclusive", "update", "replace"]
    made: Results = results(
        *(
            cell(release, verdicts[(number + at) % len(verdicts)], fixture=kind, start=index.releases[-6])
            for number, kind in enumerate(kinds)
            for at, release in enumerate(index.releases[-5:])
        )
    )
    return made


def measure(browser: Browser, file: Path, steps: dict[str, str]) -> None:
    """The page's own processor time, which other work on the machine does not stretch."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        page.evaluate(PAINTED)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(one["value"]) for one in metrics if one["name"] == "TaskDuration")

    page.goto(file.as_uri())
    page.wait_for_function("() => !document.getElementById('filters').hidden")
    before = spent()
    print(f"  {file.stat().st_size / 1e6:.1f} MB; load {before:.2f} s")
    for name, step in steps.items():
        page.evaluate(step)
        after = spent()
        print(f"  {name} {after - before:.2f} s")
        before = after


def typing(text: str) -> str:
    return f"text.value = {text!r}; text.dispatchEvent(new Event('input', {{bubbles: true}}))"


def main() -> None:
    run = load_results(Path(sys.argv[1])) if sys.argv[1:] else whole_provider()
    overview, start = Overview(run), time.process_time()
    report = render_page(overview)
    seconds = time.process_time() - start
    print(f"{len(overview.fixtures):,} fixtures, {len(run.cells):,} cells, written in {seconds:.1f} s")
    searches = {"a broad search": typing("compute"), "a narrow one": typing("bucket"), "clearing": typing("")}
    pages = {
        "index.html": (report, searches | {"opening a cell": "document.querySelector('a.tile').click()"}),
        "since.html": (render_since_page(shipped_index()), searches),
    }
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None),
            args=["--host-resolver-rules=MAP * ~NOTFOUND"],
        )
        for name, (html, steps) in pages.items():
            Path(folder, name).write_text(html, encoding="utf-8")
            print(name)
            measure(browser, Path(folder, name), steps)


if __name__ == "__main__":
    main()
