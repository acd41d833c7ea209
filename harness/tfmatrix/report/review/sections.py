"""A review's headline and sections, from its results."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from tfmatrix.model.addresses import without_keys
from tfmatrix.model.families import has_fake_api
from tfmatrix.model.releases import CORES
from tfmatrix.model.results import UNDECIDED, CellResult, Finding, Results, Stage, Verdict
from tfmatrix.model.review import InterfaceChange, Presence, Touched
from tfmatrix.report.caveats import unmet_constraints
from tfmatrix.report.document import Heading, Item, Section, names, quoted
from tfmatrix.report.groups import grouped, sharing
from tfmatrix.report.review.changes import by_cause, state_only, tally
from tfmatrix.report.review.findings import CellFinding, folders, in_brackets
from tfmatrix.report.spans import title
from tfmatrix.results.outcome import Status, has_gaps, incomplete_reasons, nothing_ran, status
from tfmatrix.support.text import Code, Phrase, count, listed
from tfmatrix.support.wording.reasons import GapKind

_LOST = (Verdict.REPLACE, Verdict.DESTROY)
_LOCAL_PROVIDERS = ("archive", "cloudinit", "external", "local", "null", "random", "time", "tls")


class ReviewReport:
    def __init__(self, results: Results) -> None:
        assert results.review
        self._results, self.review = results, results.review
        self._found = [CellFinding(cell, finding) for cell in results.cells for finding in cell.findings]
        self._lost = self._where(lambda f: _is_planned(f) and f.kind in _LOST)
        self._updated = self._where(lambda f: _is_planned(f) and f.kind not in _LOST and not f.state_only)
        self._errors = self._where(lambda f: not (_is_planned(f) or f.in_base or f.kind in UNDECIDED))
        self._presence = {touched.fixture: touched.presence for touched in self.review.touched}

    @cached_property
    def headline(self) -> str:
        results = self._results
        breaking = {(c.fixture.partition(":")[0], c.name) for c in results.interface if c.breaking}
        errors = len(self._error_entries(self._errors))
        open_ended = {cell.fixture for cell in results.cells if incomplete_reasons(cell)}
        if self.review.edits is not None:
            open_ended = {edit.file for edit in self.review.unanswered}
        is_partial = open_ended or has_gaps(results) or results.incomplete or nothing_ran(results)
        parts = [
            tally(self._lost),
            errors and count(errors, "new error"),
            breaking and count(len(breaking), "breaking change") + " for callers",
        ]
        if said := listed([part for part in parts if isinstance(part, str) and part]):
            return said + (", and not everything was rehearsed" if is_partial else "")
        if is_partial:
            was_rehearsed = any(cell.rehearsed for cell in results.cells)
            return (
                "Not everything was rehearsed; the rest loses nothing"
                if was_rehearsed
                else "The change could not be rehearsed"
            )
        if not self.review.touched:
            return "The change touches " + (
                "nothing that is rehearsed" if results.untested else "no Terraform configuration"
            )
        return "Nothing is destroyed, replaced or broken" + (
            f"; {tally(self._updated)}" if self._updated else ""
        )

    @property
    def scope(self) -> Phrase:
        review = self.review
        start: Phrase = (Code(review.commit[:12]),)
        if review.from_merge_base:
            start += (", where the change left ", Code(review.base))
        elif not review.commit.startswith(review.base):
            start = (Code(review.base), *in_brackets(review.commit[:12]))
        touched = len({each.fixture.partition(":")[0] for each in review.touched})
        within: Phrase = () if review.directory == "." else (" in ", Code(review.directory))
        return (
            f"{count(touched, 'folder')} touched" if touched else "No folder touched",
            *within,
            " since ",
            *start,
            ".",
            self._reach,
        )

    @property
    def _reach(self) -> str:
        """An all-clear for a part of a module must say so where it cannot be missed."""
        counted = self._results.coverage.values()
        reached, blocks = sum(each.reached for each in counted), sum(each.blocks for each in counted)
        return f" The plans reached {reached:,} of {count(blocks, 'block')}." if 0 < reached < blocks else ""

    @cached_property
    def sections(self) -> list[Section]:
        interface = grouped(self._results.interface, lambda change: change.breaking)
        silent = self._where(lambda f: f.state_only and f.kind is Verdict.UPDATE)
        shown = {
            "Destroyed or replaced": by_cause(self._lost),
            "What breaks": [*self._error_entries(self._errors), *self._interface(interface.get(True, ()))],
            "Edits without an answer": [
                Item(
                    (Code(f"{e.file}:{e.line}"), f" {e.subject} in {e.environments}: ", *quoted(e.why)),
                    [],
                    e.answer,
                )
                for e in self.review.unanswered
            ],
            "Not rehearsed": [*self._not_rehearsed()],
            "Errors that the base already had": self._error_entries(self._where(lambda f: f.in_base)),
        }
        folded = {
            "Other changes for callers": self._interface(interface.get(False, ())),
            "What ran": [*self._what_ran()],
        }
        in_place = {"Created or changed in place": [*by_cause(self._updated), *state_only(silent)]}
        shown, folded = (shown, in_place | folded) if self._lost else (shown | in_place, folded)
        sections = [Section(title, items, is_pressing=True) for title, items in shown.items() if items]
        return sections + [Section(title, items, Heading.FOLDED) for title, items in folded.items() if items]

    def _where(self, test: Callable[[Finding], bool]) -> list[CellFinding]:
        return [each for each in self._found if test(each.finding)]

    def _error_entries(self, found: Sequence[CellFinding]) -> list[Item]:
        """An error in a module that many folders call is one entry."""
        entries = []
        for (place, summary), group in grouped(
            found, lambda f: (f.place(f.finding.file, f.finding.line), f.finding.summary)
        ).items():
            first = min(group, key=lambda each: len(each.finding.inputs or ()))
            addresses = names(each.finding.address for each in group if each.finding.address)
            where = (
                *addresses,
                " in " if addresses else "In ",
                *folders(each.cell.fixture for each in group),
            )
            finding, cell = first.finding, first.cell
            release = cell.core if finding.by_core or not cell.provider else cell.provider
            line = (*where, f", on {title(release.name)} {release.version}", *first.inputs)
            entries.append(Item((*((Code(place), ": ") if place else ()), *quoted(summary)), [line]))
        return entries

    def _interface(self, changes: Sequence[InterfaceChange]) -> list[Item]:
        own = grouped(changes, lambda change: change.fixture)
        entries = []
        for fixtures in grouped(own, lambda name: tuple((c.name, c.change) for c in own[name])).values():
            alike = grouped(own[fixtures[0]], lambda change: change.change)
            lines = [
                (*names([c.name for c in same], 12), " ", *quoted(words))
                if len(same) == 1
                else ("Each of ", *names([c.name for c in same], 12), " ", *quoted(words))
                for words, same in alike.items()
            ]
            is_deleted = self._presence.get(fixtures[0]) is Presence.DELETED
            entries.append(
                Item(("For callers of ", *folders(fixtures), ", now deleted" if is_deleted else ""), lines)
            )
        return entries

    def _not_rehearsed(self) -> Iterator[Item]:
        results = self._results
        yield from (Item((f"The run is incomplete: {reason}",)) for reason in results.incomplete)
        reasons = sharing(results.cells, _reasons_to_tell)
        by_fixtures = grouped(
            reasons, lambda reason: tuple(dict.fromkeys(c.fixture for c in reasons[reason]))
        )
        for fixtures, texts in by_fixtures.items():
            yield Item(("In ", *folders(fixtures)), [quoted(text) for text in texts])
        if others := sorted({name for cell in results.cells for name in _providers_in_the_way(cell)}):
            option = Code(f"--out-of-scope {','.join(others)}")
            yield Item(("To get a full answer for the rest, leave other providers out with ", option, "."))
        for why, entries in grouped(results.untested, lambda entry: entry.why).items():
            yield Item((*names(entry.what for entry in entries), ": ", *quoted(why)))
        left = grouped(
            ((cell.fixture, entry) for cell in results.cells for entry in cell.untested if not entry.is_gap),
            lambda pair: pair[1].why,
        )
        for why, pairs in left.items():
            where = folders(fixture for fixture, _ in pairs)
            yield Item((*names(entry.what for _, entry in pairs), " in ", *where, ": ", *quoted(why)))
        if moved := [each.fixture for each in self.review.touched if each.backend_changed]:
            yield Item(
                (
                    "The backend of ",
                    *folders(moved),
                    " changes. The rehearsal assumes that the state is migrated.",
                )
            )
        yield from (Item((f"`terraform init` would stop on {line}",)) for line in unmet_constraints(results))
        for text, cells in sharing(
            results.cells, lambda c: c.baseline.assumptions if c.baseline else ()
        ).items():
            yield Item((*folders(cell.fixture for cell in cells), ": ", text))

    def _what_ran(self) -> Iterator[Item]:
        cells = grouped(self._results.cells, lambda cell: cell.fixture)
        for touched in self.review.touched:
            own = cells.get(touched.fixture, [])
            lines = [(_releases(alike[0]), *_extent(alike)) for alike in grouped(own, _releases).values()]
            coverage = self._results.coverage.get(touched.fixture)
            if coverage and coverage.missed and any(status(cell) is not Status.INCOMPLETE for cell in own):
                lines.append((f"Plans reached {coverage.reached:,} of {count(coverage.blocks, 'block')}",))
            yield Item((*folders([touched.fixture]), *_how_touched(touched)), lines)


def _is_planned(finding: Finding) -> bool:
    """Whether the change itself plans it, and not the plan after an import."""
    return finding.stage is Stage.UPGRADE and finding.kind in (*_LOST, Verdict.UPDATE)


def _reasons_to_tell(cell: CellResult) -> list[str]:
    """That a resource could not be created goes without saying beside its error."""
    doubted = {gap.subject for gap in cell.gaps if gap.kind == GapKind.DOUBT.key}
    told = {gap.text for gap in cell.gaps if gap.kind == GapKind.NOT_CREATED.key and gap.subject in doubted}
    return [reason for reason in incomplete_reasons(cell) if reason not in told]


def _providers_in_the_way(cell: CellResult) -> set[str]:
    """Those without a fake API whose blocks got no answer."""
    doubted = (finding.address for finding in cell.findings if finding.kind in UNDECIDED and finding.address)
    types = (
        part
        for address in (*cell.not_rehearsed, *doubted)
        for part in without_keys(address).split(".")[-2:-1]
    )
    names = {binary.name.rpartition("/")[2] for binary in cell.binaries if not has_fake_api(binary.name)}
    return names.intersection(name.partition("_")[0] for name in types).difference(CORES, _LOCAL_PROVIDERS)


def _how_touched(touched: Touched) -> Phrase:
    if touched.presence is Presence.ADDED:
        return (" is new, so it was only planned",)
    if touched.presence is Presence.DELETED:
        return (" is deleted",)
    if touched.moved_from:
        return (", moved from ", Code(touched.moved_from))
    return (", through ", *names(touched.through))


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
        else f"{count(len(planned), 'resource')} planned"
    )
    return (f": {words}", f", with {len(cells):,} sets of inputs" if cells[1:] else "")
