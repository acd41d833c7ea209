"""`tfmatrix cache`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tabulate import tabulate

from tfmatrix.commands.options import Options
from tfmatrix.commands.outputs import remove_downloads_and_reports
from tfmatrix.commands.session import Session, question_from
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.engine.cache import cached_results_size, prune_results
from tfmatrix.engine.planning import unavailable
from tfmatrix.engine.testing import files_of
from tfmatrix.matrix.expectations import judge
from tfmatrix.model.errors import ExitCode, UnavailableError
from tfmatrix.model.question import SubjectKind
from tfmatrix.model.releases import Binary, Release
from tfmatrix.model.versions import version_key
from tfmatrix.scenario.jobs import Job
from tfmatrix.support.paths import cache_dir
from tfmatrix.support.text import log_line

_DOWNLOADS_AT_ONCE = 4


def show() -> ExitCode:
    store = default_store()
    entries = sorted(
        store.entries(), key=lambda entry: (entry.release.name, version_key(entry.release.version))
    )
    rows = [
        (e.release, e.source, e.platform, _size(e.size), "in use" if e.in_use else e.last_use.date())
        for e in entries
    ]
    if rows:
        headers = ["release", "source", "platform", "size", "last used"]
        print(tabulate(rows, headers, disable_numparse=True), end="\n\n")
    limit = f" of {_size(store.limit)}" if store.limit else ""
    binaries = f"{len(entries)} binaries, {_size(sum(entry.size for entry in entries))}{limit}"
    print(f"{cache_dir()}: {binaries}; results, {_size(cached_results_size())}.")
    return ExitCode.OK


def prune(*, everything: bool) -> ExitCode:
    evicted = default_store().prune(everything=everything)
    prune_results(everything=everything)
    if everything:
        remove_downloads_and_reports(cache_dir())
    print(f"Removed {len(evicted)} binaries, {_size(sum(entry.size for entry in evicted))}.")
    return ExitCode.OK


def fill(options: Options, path: Path) -> ExitCode:
    with Session(
        options, question_from(options, "cache fill", SubjectKind.MATRIX, path), publishes=False
    ) as session:
        matrix = session.matrix()
        # Planning fetches the remote modules and the listings.
        cells = session.select(session.expand(matrix).cells)[0]
        parts = [
            *(cell for cell in cells if not cell.only_tests),
            *(f for cell in cells for f in files_of(cell)),
        ]
        planned = [session.engine.planner.plan(part) for part in parts]
        session.mention_unused_modules()
        session.require_a_sound_cell([getattr(item, "error", None) for item in planned])
        jobs = [job for job in planned if isinstance(job, Job)]
        fetched = _fetch(session, list(dict.fromkeys(need for job in jobs for need in job.needs)))
        gaps = [
            result for result in planned if not isinstance(result, Job) and (result.missing or result.error)
        ]
        for job in jobs:
            if errors := [got for need in job.needs if isinstance(got := fetched[need], UnavailableError)]:
                gaps.append(unavailable(job.header, errors))
    binaries = {got.sha256 for got in fetched.values() if isinstance(got, Binary)}
    kept = sum(map(session.store.has, binaries))
    for reason in dict.fromkeys(reason for gap in gaps for reason in gap.incomplete):
        print(log_line(reason))
    print(f"{kept} binaries for {len(cells)} cells are in {session.store.directory}.")
    if kept < len(binaries):
        print(f"{len(binaries) - kept} more did not fit. Raise TFMATRIX_CACHE_LIMIT.")
    allowed = () if options.strict else matrix.allow_unavailable
    excused = all(judge(gap, None, allowed).allowed_unavailable for gap in gaps)
    return ExitCode.OK if excused and kept == len(binaries) else ExitCode.INCOMPLETE


def _fetch(
    session: Session, needs: list[tuple[Release, str]]
) -> dict[tuple[Release, str], Binary | UnavailableError]:
    platform = session.engine.host.runner.platform

    def fetch_one(need: tuple[Release, str]) -> Binary | UnavailableError:
        try:
            with session.catalog.lease(*need, platform) as binary:
                return binary
        except UnavailableError as error:
            return error

    with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
        try:
            return dict(zip(needs, threads.map(fetch_one, needs), strict=True))
        except BaseException:
            session.catalog.cancel()
            raise


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
