"""What the cells left open, apart from what the account of edits says."""

from collections.abc import Iterator, Sequence

from tfmatrix.model.addresses import without_keys
from tfmatrix.model.explored import environment_name, variant_beside
from tfmatrix.model.families import has_fake_api
from tfmatrix.model.releases import CORES
from tfmatrix.model.results import UNDECIDED, CellResult, Results
from tfmatrix.report.caveats import unmet_constraints
from tfmatrix.report.document import Item, names, quoted
from tfmatrix.report.environments import environments, folders
from tfmatrix.report.groups import grouped, sharing
from tfmatrix.results.outcome import incomplete_reasons
from tfmatrix.support.text import Code
from tfmatrix.support.wording.reasons import GapKind

_LOCAL_PROVIDERS = ("archive", "cloudinit", "external", "local", "null", "random", "time", "tls")


def gaps(results: Results) -> tuple[list[Item], list[Item]]:
    """Those that cost the all-clear by themselves, and the others."""
    review = results.review
    assert review
    pressing = [Item((f"The run is incomplete: {reason}",)) for reason in results.incomplete]
    if review.edits is None:  # without an account, any gap may hide something
        pressing += [*_of_cells(results.cells, ()), *_advice(results), *_left_out(results, ())]
        return pressing, []
    told = [*{edit.why for edit in review.edits}]
    counts = grouped(results.cells, lambda c: bool(results.strict or c.error or c.rehearsals.applies))
    pressing += _of_cells(counts.get(True, []), told)
    unanswered = {name for edit in review.unanswered for name in edit.environments}
    others = [
        cell
        for cell in counts.get(False, [])
        if environment_name(cell.fixture, variant_beside(cell.variant)) not in unanswered
    ]
    return pressing, [*_of_cells(others, told), *_left_out(results, told)]


def _of_cells(cells: Sequence[CellResult], told: Sequence[str]) -> Iterator[Item]:
    said = "\n".join(told)
    reasons = sharing(cells, lambda cell: (text for text in _reasons(cell) if text.rstrip(".") not in said))
    for where, texts in grouped(reasons, lambda reason: environments(reasons[reason])).items():
        yield Item(("In ", *where), [quoted(text) for text in texts])


def _advice(results: Results) -> Iterator[Item]:
    assert results.review
    if others := sorted({name for cell in results.cells for name in _providers_in_the_way(cell)}):
        option = Code(f"--out-of-scope {','.join(others)}")
        yield Item(("To get a full answer for the rest, leave other providers out with ", option, "."))
    if moved := [each.fixture for each in results.review.touched if each.backend_changed]:
        words = " changes. The rehearsal assumes that the state is migrated."
        yield Item(("The backend of ", *folders(moved), words))


def _left_out(results: Results, told: Sequence[str]) -> Iterator[Item]:
    for why, entries in grouped(results.untested, lambda entry: entry.why).items():
        if why not in told:
            yield Item((*names(entry.what for entry in entries), ": ", *quoted(why)))
    unused = ((cell, entry) for cell in results.cells for entry in cell.untested if not entry.is_gap)
    for why, pairs in grouped(unused, lambda pair: pair[1].why).items():
        where = environments(cell for cell, _ in pairs)
        yield Item((*names(entry.what for _, entry in pairs), " in ", *where, ": ", *quoted(why)))
    yield from (Item(quoted(f"`terraform init` would stop on {line}")) for line in unmet_constraints(results))
    for text, cells in sharing(results.cells, lambda c: c.baseline.assumptions if c.baseline else ()).items():
        yield Item(("In ", *environments(cells), ": ", text))


def _reasons(cell: CellResult) -> list[str]:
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
