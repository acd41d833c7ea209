"""`tfmatrix review`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfmatrix.changes.base import find_base
from tfmatrix.commands.options import Options
from tfmatrix.commands.session import Session, question_from
from tfmatrix.matrix import select
from tfmatrix.matrix.expand import Expansion
from tfmatrix.model.addresses import glob_matches
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import ExitCode
from tfmatrix.model.explored import variant_beside
from tfmatrix.model.question import SubjectKind
from tfmatrix.model.results import CellResult, Finding, Results, Shard
from tfmatrix.model.review import Presence, Review, Touched
from tfmatrix.results.outcome import unexpected_findings
from tfmatrix.results.review import judged_cell, own_faults, with_errors_of_base
from tfmatrix.review.made_up import with_doubts
from tfmatrix.review.reviewer import Folder, Reviewer
from tfmatrix.selection.change import ReviewedFolders
from tfmatrix.support.deciding import adding


def review(options: Options, directory: Path, *, base: str, accept: Sequence[str]) -> ExitCode:
    start = find_base(directory, base)
    question = replace(question_from(options, "review", SubjectKind.CHANGE, directory), from_ref=start.ref)
    with Session(options, question) as session:
        change = ReviewedFolders(question, session.reader)
        reviewer = Reviewer(change, session.reader)
        expansion = session.expand(change.matrix)
        if reviewer.take(expansion.cells) and (readers := change.add_readers()):
            expansion = session.expand(change.matrix)
            while reviewer.take([cell for cell in expansion.cells if cell.fixture in readers]):
                pass
        folders, cells, shard = _chosen(options, [*reviewer.folders.values()])
        if options.list_only:
            return session.print_ids(cells)
        results = _rehearsed(session, change, expansion if cells else Expansion(()), folders, cells, accept)
        own = _by_cell(results.cells, cells)
        edits = reviewer.account(lambda cell: own.get(cell.id))
        touched = _touched(change, folders, options.only)
        shown = {each.fixture for each in touched}
        internal = set() if start.is_tag else reviewer.deployed_modules()  # a release has other callers too
        found = Review(
            base, start.commit, change.directory, start.is_merge_base, touched, tuple(accept), edits
        )
        return session.publish(
            replace(
                results,
                shard=shard,
                review=replace(found, from_tag=start.is_tag),
                interface=tuple(
                    replace(entry, breaking=False) if entry.fixture in internal else entry
                    for entry in change.interface
                    if entry.fixture in shown
                ),
            )
        )


def _chosen(options: Options, folders: Sequence[Folder]) -> tuple[list[Folder], list[Cell], Shard | None]:
    """A folder's environments stay in one shard, since its account needs them all."""
    named = {cell.id for cell in select.only([c for f in folders for c in f.cells], options.only or ())}
    kept, shard = [f for f in folders if any(cell.id in named for cell in f.cells)], None
    if options.shard:
        own, shard = select.shard([folder.cell for folder in kept], options.shard)
        ids = {cell.id for cell in own}
        kept = [folder for folder in kept if folder.cell.id in ids]
    return kept, [cell for folder in kept for cell in folder.cells if cell.id in named], shard


def _rehearsed(
    session: Session,
    change: ReviewedFolders,
    expansion: Expansion,
    folders: Sequence[Folder],
    cells: Sequence[Cell],
    accept: Sequence[str],
) -> Results:
    trials = {trial.cell.id: trial for folder in folders for trial in folder.to_run if trial.cell}
    for cell in (cell for cell in cells if cell.id in trials):
        session.explorer.aims[cell.fixture, cell.variant] = trials[cell.id].aim()

    def harm_in(result: CellResult) -> list[Finding]:
        """Without an error that the base may turn out to have too."""
        result = with_doubts(result, trials[result.id]) if result.id in trials else result
        result = judged_cell(result, session.fail_on, accept)
        return [f for f in unexpected_findings(result) if not (result.baseline and f in own_faults(result))]

    results = session.judged(change.matrix, expansion, cells, cells, harm_in)
    # What reads a resource's name is left out at first, and is hit only if that resource is replaced.
    own = _by_cell(results.cells, cells)
    chosen = [trials[c.id].after(own[c.id]) if c.id in trials else c for c in cells]
    if wider := [cell for cell, first in zip(chosen, cells, strict=True) if cell != first]:
        own |= _by_cell(session.judged(change.matrix, expansion, wider, wider, harm_in).cells, wider)
    pairs = [(cell, result) for cell in chosen for result in own[cell.id]]
    found = {cell.id: folder.findings for folder in folders for cell in folder.cells}
    amended = []
    for (cell, _), result in zip(pairs, _against_the_base(session, pairs), strict=True):
        result = with_doubts(result, trials[cell.id]) if cell.id in trials else result
        amended.append(adding(result, findings=more) if (more := found.get(result.id)) else result)
    return replace(results, cells=tuple(amended))


def _by_cell(results: Sequence[CellResult], cells: Sequence[Cell]) -> dict[str, list[CellResult]]:
    """By id: each one's result, and then those of its explored inputs."""
    found = defaultdict(list)
    for result in results:
        for variant in {result.variant, variant_beside(result.variant)}:
            found[result.fixture, variant, result.core, result.provider].append(result)
    return {cell.id: found[cell.fixture, cell.variant, cell.core, cell.provider] for cell in cells}


def _against_the_base(session: Session, pairs: Sequence[tuple[Cell, CellResult]]) -> list[CellResult]:
    """Where the new side fails by itself, the base is tried in the same way."""
    starts = {}
    for cell, result in pairs:
        if cell.baseline and own_faults(result):
            start = cell.with_inputs(result.inputs).starting_side()
            # On a state it keeps its baseline, so that its messages are masked alike.
            starts[result.id] = replace(start, baseline=cell.baseline) if cell.is_on_a_state else start
    earlier = dict(zip(starts, session.engine.run([*starts.values()]) if starts else (), strict=True))
    stopped = {name: (starts[name], result) for name, result in earlier.items() if result.refused}
    earlier |= zip(stopped, session.engine.past_errors([*stopped.values()]), strict=True)
    return [with_errors_of_base(r, earlier[r.id]) if r.id in earlier else r for _, r in pairs]


def _touched(
    change: ReviewedFolders, folders: Sequence[Folder], only: Sequence[str] | None
) -> tuple[Touched, ...]:
    found = {
        name: each
        for name, each in change.touched.items()
        if each.presence is Presence.DELETED and any(glob_matches(glob, name) for glob in only or ["*"])
    }
    for folder in folders:
        each = change.touched[folder.cell.fixture]
        borrowed = sorted({edit.file for trial in folder.trials for edit in trial.edits})
        found[each.fixture] = replace(each, through=each.through or tuple(borrowed))
    return tuple(found[name] for name in sorted(found))
