"""Reading, writing and merging `results.json`."""

import json
import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tfmatrix.model.errors import ConfigError
from tfmatrix.model.question import Question
from tfmatrix.model.results import CellResult, Coverage, Provenance, Results, Shard
from tfmatrix.model.review import Review, united
from tfmatrix.results.older_files import with_typed_fields
from tfmatrix.results.order import release_order
from tfmatrix.results.outcome import Status, status
from tfmatrix.support.codec import decode, encode
from tfmatrix.support.files import read_text
from tfmatrix.support.text import count, listed, one_line

RESULTS_FILE = "results.json"
SIZE_LIMIT = 512 * 2**20
_REWRITE = "Run tfmatrix again to write a new one."


def results_schema() -> dict[str, Any]:
    schema = TypeAdapter(Results).json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "tfmatrix results"}


def results_file(path: Path) -> Path:
    return path / RESULTS_FILE if path.is_dir() else path


def load_results(path: Path) -> Results:
    """Read a results file, or the one in a folder."""
    file = results_file(path)
    text = read_text(file, SIZE_LIMIT)
    try:
        results = decode(Results, text)
    except ValidationError as error:
        raise ConfigError(_explain(file, text, error)) from None
    for cell_id, times in Counter(cell.id for cell in results.cells).items():
        if times > 1:
            raise ConfigError(f"{file}: holds the cell {one_line(cell_id)} {times} times. {_REWRITE}")
    return with_typed_fields(results)


def _explain(file: Path, text: str, error: ValidationError) -> str:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as syntax:
        return f"{file}:{syntax.lineno}: not valid JSON, perhaps cut off: {syntax.msg}. {_REWRITE}"
    except (ValueError, RecursionError):
        document = None
    written = document.get("format") if isinstance(document, dict) else None
    if isinstance(written, int) and written > 1:
        return f"{file}: is in format {written}, and this tfmatrix reads format 1. Upgrade tfmatrix."
    first = error.errors(include_input=False)[0]
    place = one_line(".".join(map(str, first["loc"]))) or "the top level"
    return f"{file}: not a tfmatrix results file: {place}: {first['msg']}. {_REWRITE}"


def dump_results(results: Results) -> bytes:
    """One cell a line, so that a diff shows which cells changed and a large file stays small."""
    frame = encode(replace(results, cells=()), indent=1)
    cells = b",".join(b"\n  " + encode(cell) for cell in results.cells)
    return frame.replace(b'"cells": []', b'"cells": [' + cells + b"\n ]", 1) + b"\n"


def canonical(cells: Iterable[CellResult]) -> tuple[CellResult, ...]:
    def order(cell: CellResult) -> tuple[object, ...]:
        return cell.fixture, cell.variant, release_order(cell.core), release_order(cell.provider), cell.id

    return tuple(sorted(cells, key=order))


def normalized(results: Results) -> Results:
    """The same results in the one order that does not depend on how the run was scheduled."""
    return replace(
        results,
        cells=canonical(results.cells),
        descriptions=dict(sorted(results.descriptions.items())),
        coverage=dict(sorted(results.coverage.items())),
        stale=tuple(sorted(set(results.stale))),
        untested=tuple(sorted(set(results.untested), key=lambda entry: (entry.what, entry.why))),
    )


def rebased(results: Results, old: Path, new: Path) -> Results:
    """Results that were in the folder `old`, ready to be written to the folder `new`."""

    def move(path: str) -> str:
        return Path(os.path.relpath(old.resolve() / path, new.resolve())).as_posix()

    return replace(results, invocation=results.invocation and results.invocation.with_paths(move))


def merge(parts: Sequence[Results]) -> Results:
    """All shards of a run give what a single run would have. Anything amiss makes the run incomplete."""
    parts = sorted(parts, key=lambda part: part.shard.index if part.shard else 0)
    shards = [part.shard for part in parts if part.shard]
    cells, disputed = _united(cell for part in parts for cell in part.cells)
    problems = [reason for part in parts for reason in part.incomplete] + _shard_problems(shards)
    commits = sorted({p.provenance.commit or "none" for p in parts if p.provenance and (p.shard or p.review)})
    if commits[1:]:
        problems.append(f"its parts ran on different commits: {listed([c[:12] for c in commits], 3)}")
    if disputed:
        problems.append(f"the merged files disagree on {count(len(disputed), 'cell')}: {listed(disputed, 3)}")
    # A search's answer is about its own cells alone.
    searched = parts[0] if len({(repr(part.ranges), part.first_replacement) for part in parts}) == 1 else None
    merged = Results(
        cells=cells,
        descriptions={name: text for part in parts for name, text in part.descriptions.items()},
        coverage=merged_coverage(parts),
        min_coverage=max((p.min_coverage for p in parts if p.min_coverage is not None), default=None),
        stale=tuple(name for part in parts for name in part.stale),
        incomplete=tuple(dict.fromkeys(problems)),
        untested=tuple(entry for part in parts for entry in part.untested),
        fail_on=tuple(dict.fromkeys(verdict for part in parts for verdict in part.fail_on)),
        review=_one_review(parts),
        interface=tuple(dict.fromkeys(change for part in parts for change in part.interface)),
        invocation=_one_question(parts),
        provenance=_common_provenance([part.provenance for part in parts if part.provenance]),
        strict=any(part.strict for part in parts),
        ranges=searched.ranges if searched else (),
        first_replacement=searched.first_replacement if searched else None,
        comparison=parts[0].comparison if len(parts) == 1 else None,
        migration=parts[0].migration if len(parts) == 1 else None,
    )
    return normalized(merged)


def _one_question(parts: Sequence[Results]) -> Question | None:
    """Runs that differ only in their steps and versions still have what `repro` needs."""
    questions = [part.invocation for part in parts]
    if len(set(questions)) == 1 or all(part.shard for part in parts):
        return next(iter(questions), None)
    subjects = {question and question.without_choices() for question in questions}
    return subjects.pop() if len(subjects) == 1 else None


def _one_review(parts: Sequence[Results]) -> Review | None:
    """A review has its own rules for what fails, so it merges only with its like."""
    reviews = [part.review for part in parts if part.review]
    if not reviews:
        return None
    if len({(part.review and part.review.commit, frozenset(part.fail_on)) for part in parts}) > 1:
        raise ConfigError(
            "A review merges only with reviews of the same base and --fail-on. Report these files apart."
        )
    touched = {each.fixture: each for review in reviews for each in review.touched}
    directory = posixpath.commonpath([review.directory for review in reviews]) or "."
    edits = united(edit for review in reviews for edit in review.edits or ())
    return replace(
        reviews[0],
        directory=directory,
        touched=tuple(touched[name] for name in sorted(touched)),
        accept=tuple(dict.fromkeys(glob for review in reviews for glob in review.accept)),
        edits=None
        if any(review.edits is None for review in reviews) and not any(r.unanswered for r in reviews)
        else edits,
    )


def _common_provenance(parts: Sequence[Provenance]) -> Provenance | None:
    """The latest, without a commit if they differ in it."""
    latest = max(parts, key=lambda part: (part.date, part.tfmatrix), default=None)
    return replace(latest, commit=None) if latest and len({part.commit for part in parts}) > 1 else latest


def _united(cells: Iterable[CellResult]) -> tuple[tuple[CellResult, ...], list[str]]:
    """Of two results for one cell, the more pressing is kept."""
    kept: dict[str, CellResult] = {}
    disputed = set()
    for cell in cells:
        other = kept.setdefault(cell.id, cell)
        if other is not cell and other != cell:
            disputed.add(cell.id)
            kept[cell.id] = min(cell, other, key=lambda c: ([*Status].index(status(c)), encode(c)))
    return tuple(kept.values()), sorted(disputed)


def _shard_problems(shards: list[Shard]) -> list[str]:
    if not shards:
        return []
    runs = Counter((shard.count, shard.matrix) for shard in set(shards))
    total, matrix = max(sorted(runs), key=runs.__getitem__)
    own = Counter(shard.index for shard in shards if (shard.count, shard.matrix) == (total, matrix))
    problems = [
        f"shard {shard.index}/{shard.count} belongs to a run with other cells"
        for shard in shards
        if (shard.count, shard.matrix) != (total, matrix)
    ]
    problems += [
        f"shard {index}/{total} was given {times} times" for index, times in own.items() if times > 1
    ]
    absent = (index for index in range(1, total + 1) if index not in own)
    named = [f"shard {index}/{total} is missing" for index, _ in zip(absent, range(10), strict=False)]
    unnamed = total - len(own) - len(named)
    return problems + named + ([f"{count(unnamed, 'more shard')} did not arrive"] if unnamed > 0 else [])


def merged_coverage(parts: Iterable[Results]) -> dict[str, Coverage]:
    merged: dict[str, Coverage] = {}
    for name, coverage in (pair for part in parts for pair in part.coverage.items()):
        merged[name] = merged.get(name, coverage).joined(coverage)
    return merged
