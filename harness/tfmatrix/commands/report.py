"""`tfmatrix report`: merge result files and render them again."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tfmatrix.commands.options import Options
from tfmatrix.commands.outputs import remember, require_reports_folder, require_room
from tfmatrix.model.errors import ConfigError, ExitCode
from tfmatrix.model.results import Results
from tfmatrix.report.comment import render_review
from tfmatrix.report.github import SUMMARY_LIMIT, annotations, job_summary
from tfmatrix.report.overview import Overview
from tfmatrix.report.publish import REVIEW_FILE, publish
from tfmatrix.report.readme import refresh_readme
from tfmatrix.report.review.sections import ReviewReport
from tfmatrix.results.outcome import exit_code, verdicts_to_fail_on
from tfmatrix.results.review import judged
from tfmatrix.results.storage import load_results, merge, rebased, results_file
from tfmatrix.support.paths import cache_dir
from tfmatrix.support.text import log_line


def report(
    options: Options, paths: Sequence[Path], *, readme: Path | None, github: bool, comment: bool
) -> ExitCode:
    out = options.out or cache_dir() / "reports" / "report"
    results = merge([rebased(load_results(path), results_file(path).parent, out) for path in paths])
    require_reports_folder(out, results.invocation)
    if results.review:
        require_room(out, [REVIEW_FILE])
    elif comment:
        raise ConfigError(f"--comment: {paths[0]} holds no review. Name the results of `tfmatrix review`.")
    results = replace(
        results,
        fail_on=verdicts_to_fail_on(options.fail_on) or results.fail_on,
        min_coverage=results.min_coverage if options.min_coverage is None else options.min_coverage,
        strict=results.strict or options.strict,
    )
    if comment and exit_code(judged(results)) is ExitCode.UNEXPECTED:
        results = _with_acceptances(results)
    published = publish(results, out, baseline=load_results(options.baseline) if options.baseline else None)
    remember(out)
    print(published.text)
    if readme:
        changed = refresh_readme(readme, published.overview)
        print(log_line(f"{readme}: {'refreshed' if changed else 'already up to date'}"))
    if github:
        _tell_github(published.overview)
    if comment and published.overview.reviewed:
        print(log_line(_comment(published.overview.reviewed)), file=sys.stderr)
    return published.exit_code


def _with_acceptances(results: Results) -> Results:
    from tfmatrix.commands.review.comment import ThreadError, acceptances, thread_of_this_job

    assert results.review
    try:
        thread = thread_of_this_job()
        found = acceptances(thread) if thread.head else {}
    except ThreadError as error:
        print(log_line(f"No acceptance was read: {error}"), file=sys.stderr)
        return results
    for name, globs in found.items():
        print(log_line(f"{name} accepts {', '.join(globs)}"), file=sys.stderr)
    accept = dict.fromkeys([*results.review.accept, *chain(*found.values())])
    review = replace(results.review, accept=tuple(accept), head=thread.head, accepted_by=tuple(found))
    return replace(results, review=review)


def _comment(reviewed: ReviewReport) -> str:
    from tfmatrix.commands.review.comment import ThreadError, keep_comment, thread_of_this_job

    has_news = bool(reviewed.sections)
    try:
        return keep_comment(thread_of_this_job(), render_review(reviewed), is_worth_starting=has_news)
    except ThreadError as error:
        return f"No comment was posted: {error}"


def _tell_github(overview: Overview) -> None:
    for command in annotations(overview):
        print(command)
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        print("GITHUB_STEP_SUMMARY is not set, so no job summary was written.")
        return
    try:
        with Path(path).open("ab") as file:
            # The limit is for the whole step, which may have written to the file already.
            file.write(job_summary(overview, SUMMARY_LIMIT - file.tell()).encode())
    except OSError as error:
        raise ConfigError(
            f"{path}: cannot be written: {error.strerror}. Check GITHUB_STEP_SUMMARY."
        ) from None
