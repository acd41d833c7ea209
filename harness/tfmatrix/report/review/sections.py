"""A review's headline and sections, from its results."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from tfmatrix.model.addresses import without_keys
from tfmatrix.model.results import CellResult, Results
from tfmatrix.model.review import ACCEPT, Presence, Touched
from tfmatrix.report.coverage import total
from tfmatrix.report.document import Heading, Item, Section, names, quoted
from tfmatrix.report.environments import environments, folder_of, folders, inputs_of
from tfmatrix.report.groups import grouped
from tfmatrix.report.review.callers import interface, release
from tfmatrix.report.review.changes import PlannedChanges, state_only
from tfmatrix.report.review.edits import EditEntries
from tfmatrix.report.review.findings import CellFinding, in_brackets, marked
from tfmatrix.report.review.gaps import gaps
from tfmatrix.report.review.headline import headline
from tfmatrix.report.spans import title
from tfmatrix.support.text import Code, Phrase, count


class ReviewReport:
    def __init__(self, results: Results) -> None:
        assert results.review
        self._results, self.review = results, results.review
        roles = {touched.fixture: touched.role for touched in self.review.touched}
        self._found = [
            CellFinding(cell, finding, roles.get(cell.fixture))
            for cell in results.cells
            for finding in cell.findings
        ]

    @cached_property
    def headline(self) -> str:
        return headline(self._results, self._found)

    @cached_property
    def lead(self) -> list[Phrase]:
        """The paragraphs below the headline."""
        return [*filter(None, [self._scope(), release(self._results, self._found)])]

    def _scope(self) -> Phrase:
        review = self.review
        start: Phrase = (Code(review.commit[:12]),)
        if review.from_merge_base:
            start += (", where the change left ", Code(review.base))
        elif not review.commit.startswith(review.base):
            start = (Code(review.base), *in_brackets(review.commit[:12]))
        touched = len({folder_of(each.fixture) for each in review.touched})
        within: Phrase = () if review.directory == "." else (" in ", Code(review.directory))
        words = (f"{count(touched, 'folder')} touched" if touched else "No folder touched", *within)
        words += (" since ", *start, ".", self._reach())
        return (*words, " Accepted by ", *names(review.accepted_by), ".") if review.accepted_by else words

    def _reach(self) -> str:
        """Without an account of the edits, an all-clear for a part of a module must say so."""
        reached, blocks = total(self._results.coverage.values())
        is_told = 0 < reached < blocks and (self.review.edits is None or self._results.min_coverage)
        return f" The plans reached {reached:,} of {count(blocks, 'block')}." if is_told else ""

    @cached_property
    def sections(self) -> list[Section]:
        results, review = self._results, self.review
        if review.edits == () and not (review.touched or results.incomplete):
            return []  # an option or variable that had no use is no news where nothing had to run
        lost = self._where(lambda each: each.is_lost)
        updated = self._where(lambda each: each.is_planned and not each.is_lost)
        in_place = [
            *PlannedChanges([each for each in updated if not each.finding.state_only]).by_cause(),
            *state_only([each for each in updated if each.finding.state_only]),
        ]
        by_break = grouped(results.interface, lambda change: change.breaking)
        breaks = [
            *_errors(self._where(lambda each: each.is_new_error)),
            *interface(by_break.get(True, []), review),
        ]
        pressing, others = gaps(results)
        is_open = review.edits is None or bool(review.unanswered)
        edits = EditEntries(review.edits or (), results.cells)
        done = len(review.edits or ()) - len(review.unanswered)
        parts = [  # each with whether it is shown unfolded
            ("Destroyed or replaced", PlannedChanges(lost).by_cause(), True),
            ("What breaks", breaks, True),
            ("Edits without an answer", [*edits.unanswered()], True),
            ("Not rehearsed", pressing, True),
            (
                "Errors that the base already had",
                [*_errors(self._where(lambda e: e.finding.in_base))],
                is_open,
            ),
            ("Created or changed in place", in_place, not lost or any(each.fails for each in updated)),
            ("If this is intended", [*self._how_to_accept()], False),
            (
                "Other changes to variables, outputs and versions",
                [*interface(by_break.get(False, []), review)],
                False,
            ),
            (f"{count(done, 'edit')} with an answer", [*edits.answered()], False),
            ("What ran", [*self._what_ran()], False),
            ("What the rehearsals left out", others, False),
        ]
        return [
            Section(heading, items, Heading.TOPIC if is_shown else Heading.FOLDED, is_shown)
            for heading, items, is_shown in sorted(parts, key=lambda part: not part[2])
            if items
        ]

    def _where(self, test: Callable[[CellFinding], bool]) -> list[CellFinding]:
        return [*filter(test, self._found)]

    def _how_to_accept(self) -> Iterator[Item]:
        failing = (each.finding for each in self._found if each.fails)
        named = [without_keys(finding.address or finding.name or "") for finding in failing]
        named += (
            change.name for change in self._results.interface if change.breaking and not change.accepted
        )
        # They get pasted into a shell or a comment, where an odd character could be a command.
        globs = [*dict.fromkeys(re.sub(r"[^\w.-]", "?", name) for name in named if name)]
        if globs and self.review.head:
            words = (
                "Someone with write access can post this as a comment, and run the job again. "
                "It holds until the next push."
            )
            yield Item((words,), snippet="\n".join([f"{ACCEPT} {self.review.head}", *globs]), language="text")
        elif globs:
            options = " \\\n".join(f"--accept={shlex.quote(glob)}" for glob in globs)
            yield Item(("These options let it through:",), snippet=options, language="text")

    def _what_ran(self) -> Iterator[Item]:
        cells = grouped(self._results.cells, lambda cell: cell.fixture)
        for own in grouped(self.review.touched, lambda t: (folder_of(t.fixture), _how_touched(t))).values():
            ran = [cell for touched in own for cell in cells.get(touched.fixture, [])]
            lines = [
                (*inputs, " on " if inputs else "", releases, *_extent(alike))
                for (inputs, releases), alike in grouped(ran, lambda c: (inputs_of(c), _releases(c))).items()
            ]
            if invented := sorted({name for cell in ran for name in cell.invented}):
                lines.append(("Taken to exist, and made up: ", *names(invented)))
            is_whole = own[0].presence is not Presence.ADDED or ":" not in own[0].fixture
            name = folders([own[0].fixture]) if is_whole else names(touched.fixture for touched in own)
            yield Item((*name, *_how_touched(own[0])), lines)


def _errors(found: Sequence[CellFinding]) -> Iterator[Item]:
    alike = grouped(found, lambda each: (each.finding.accepted, *each.error))
    for (is_accepted, place, summary), group in sorted(alike.items(), key=lambda pair: pair[0][0]):
        first = min(group, key=lambda each: len(each.finding.inputs or ()))
        addresses = names(each.finding.address for each in group if each.finding.address)
        where = (*addresses, " in " if addresses else "In ", *environments(each.cell for each in group))
        finding, cell = first.finding, first.cell
        blamed = cell.core if finding.by_core or not cell.provider else cell.provider
        line = (*where, f", on {title(blamed.name)} {blamed.version}", *first.inputs)
        yield Item(
            (*marked(is_accepted), *((Code(place), ": ") if place else ()), *quoted(summary)),
            [line, *map(quoted, filter(None, [finding.fix]))],
        )


def _how_touched(touched: Touched) -> Phrase:
    if touched.presence is Presence.ADDED:
        return (" is new, so it was only planned",)
    if touched.presence is Presence.DELETED:
        return (" is deleted",)
    if touched.moved_from:
        return (", moved from ", Code(touched.moved_from))
    return (", through ", *names(touched.through)) if touched.through else ()


def _releases(cell: CellResult) -> str:
    start = cell.baseline
    pairs = [(cell.core, start and start.core), (cell.provider, start and start.provider)]
    return ", ".join(
        f"{title(new.name)} {f'{old.version} to ' if old and old.version != new.version else ''}{new.version}"
        for new, old in pairs
        if new
    )


def _extent(cells: Sequence[CellResult]) -> Phrase:
    if all(cell.baseline and cell.baseline.identical for cell in cells):
        return (": Terraform would see no difference",)
    rehearsed = {address for cell in cells for address in cell.rehearsed}
    planned = {address for cell in cells for address in cell.resources}
    words = (
        f"{count(len(rehearsed), 'resource')} rehearsed"
        if rehearsed
        else f"{count(len(planned), 'resource') if planned else 'no resource'} planned"
    )
    return (f": {words}", f", with {len(cells):,} sets of inputs" if cells[1:] else "")
