"""Where reports go, and which files there tfmatrix wrote, in any release, and so may replace."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tfmatrix.model.errors import ConfigError
from tfmatrix.model.question import Question, SubjectKind
from tfmatrix.model.workspace import digest
from tfmatrix.report.publish import MIGRATION_FILE, PATCH_FILE, RANGE_FILE, REVIEW_FILE
from tfmatrix.results.storage import RESULTS_FILE
from tfmatrix.support.files import write_atomically
from tfmatrix.support.paths import REPRO_TASK, cache_dir

_LAST_RUN = "last-run"

# How each begins. Content travels with a file through git and CI artifacts, where a list of names would not.
_BEGINNINGS = {
    "results.json": rb'\{\s*"format":\s*\d+,\s*"cells"',
    "compatibility.md": rb"# (Compatibility|Radar: google \S+)\s+\*\*[^\n]+\*\* [\d,]+ (cells?[:.]|of \d)",
    "review.md": rb"<!-- tfmatrix review [0-9a-f]+ -->",
    "migration.md": rb"<!-- tfmatrix migrate -->",
    "migration.patch": rb"# Written by tfmatrix migrate|\Z",
    "index.html": rb'<!doctype html>.*<p class="kicker">tfmatrix ',
    "junit.xml": rb'<\?xml [^>]*>\s*<testsuites name="tfmatrix"',
    "badge.svg": rb'<svg [^>]*"20" role="img">\s*<title>[^<]*</title>\s*<rect [^>]* fill="#555"/>',
    "range.json": rb'\{\s*"format":\s*\d+,\s*"[^"]+":\s*\{\s*"declared"',
    "run.sh": rb"#!/bin/sh\s.*TFMATRIX_REPRO",
    "last-run": rb"/[^\n]*/results\.json\Z",
}
REPORTS = ("results.json", "compatibility.md", "index.html", "junit.xml", "badge.svg")
# What tfmatrix names the entries of each cache folder. `repro` is not among them, since users edit those.
_IN_CACHE = {
    "conda-forge": r"[0-9a-f]{8}\.(info\.json|json|lock|shards-cache-v\d+)|shards-v\d+",
    "modules": r"[0-9a-f]{32}|[0-9a-f]{64}|\.(last|listings|locks|partial)",
    "schemas": r"[0-9a-f]{64}(\.zlib)?",
}
_HEAD = 2**16
_LEFT_BY_TERRAFORM = re.compile(r"(^|/)(\.terraform|terraform\.tfstate)")


def default_out(question: Question) -> Path:
    if question.subject is SubjectKind.MATRIX:
        return Path(question.path).parent / "reports"
    if question.subject is SubjectKind.RESOURCE_TYPES:
        return Path(question.path)
    tested = Path(question.path).resolve()
    return cache_dir() / "reports" / f"{tested.name}-{digest(os.fsencode(tested))[:8]}" / question.command


def require_folder(out: Path) -> None:
    existing = next(path for path in (out.absolute(), *out.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise ConfigError(f"--out: {existing} is not a folder that can be written to. Choose another.")


def require_reports_folder(out: Path, question: Question | None) -> None:
    """Before a run, so that a refusal costs nothing."""
    require_folder(out)
    require_room(out)
    if question and question.subject is SubjectKind.CHANGE:
        require_room(out, [REVIEW_FILE])
    if question and question.asks_for_range:
        require_room(out, [RANGE_FILE])
    if question and question.command == "migrate":
        require_room(out, [MIGRATION_FILE, PATCH_FILE])


def remember(out: Path) -> None:
    """So that the `tfmatrix repro` commands in this report find its cells."""
    with suppress(OSError):  # `report --out` needs no cache
        if not _is_in_the_way(cache_dir() / _LAST_RUN):
            write_atomically(cache_dir() / _LAST_RUN, os.fsencode(out.resolve() / RESULTS_FILE))


def last_results() -> Path:
    try:
        return Path(os.fsdecode((cache_dir() / _LAST_RUN).read_bytes()))
    except FileNotFoundError:
        raise ConfigError(
            "Nothing has run on this machine yet, and no report or matrix here has that cell. "
            "Go to the checkout that was tested, or name a results file with --results."
        ) from None


def is_ours(file: Path) -> bool:
    if file.name not in _BEGINNINGS or not file.is_file():
        return False
    with file.open("rb") as opened:
        return bool(re.match(_BEGINNINGS[file.name], opened.read(_HEAD), re.DOTALL))


def _is_in_the_way(file: Path) -> bool:
    return os.path.lexists(file) and not is_ours(file)


def require_room(out: Path, names: Iterable[str] = REPORTS) -> None:
    _refuse([out / name for name in names if _is_in_the_way(out / name)])


def require_room_for_repro(directory: Path) -> None:
    """Writing a cell again replaces its whole tree, where the user may have worked since."""
    task = directory / REPRO_TASK
    if not os.path.lexists(task):
        return
    try:
        tree = json.loads(task.read_bytes())["task"]["tree"]
        hashes = {*tree["files"].values(), *tree["disarmed"].values()}
        hashes.update(tree["var_files"].values() if isinstance(tree["var_files"], dict) else ())
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        _refuse([task])
    require_room(directory, ["run.sh"])
    _refuse(list(_not_among(hashes, directory / "work")))


def _not_among(hashes: set[str], folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_scratch = _LEFT_BY_TERRAFORM.search(path.relative_to(folder).as_posix())
        if path.is_file() and not is_scratch and digest(path.read_bytes()) not in hashes:
            yield path


def _refuse(files: list[Path]) -> None:
    if files:
        problem = "tfmatrix did not write this, and will not overwrite it. Move it, or choose another --out."
        raise ConfigError("\n".join(f"{file}: {problem}" for file in files[:10]))


def remove_downloads_and_reports(cache: Path) -> None:
    """TFMATRIX_CACHE_DIR may name a folder that holds the user's own files too."""
    for name, pattern in _IN_CACHE.items():
        for entry in (cache / name).glob("*"):
            if re.fullmatch(pattern, entry.name):
                _remove(entry)
        _remove_if_empty(cache / name)
    reports = cache / "reports"
    for folder in (reports / "report", *reports.glob(f"*-{'[0-9a-f]' * 8}/*")):
        if ours := [file for file in folder.glob("*") if is_ours(file)]:
            for file in ours:
                _remove(file)
            for above in (folder, folder.parent, reports):
                _remove_if_empty(above)


def _remove(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry, ignore_errors=True)
    else:
        entry.unlink(missing_ok=True)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
