"""How what ran differs from what was asked, under headings that every format shows."""

import posixpath
from collections.abc import Callable, Iterable, Iterator

from tfmatrix.model.addresses import without_keys
from tfmatrix.model.results import CellResult, Results
from tfmatrix.model.versions import version_key
from tfmatrix.report.environments import guesses
from tfmatrix.report.groups import grouped
from tfmatrix.support.text import listed
from tfmatrix.support.wording.reasons import GapKind

NOT_TESTED, NOT_IMPORTED = "Not tested", "Not imported"
_INPUTS_NAMED = 6


def caveats(results: Results) -> dict[str, list[str]]:
    untested = [f"{entry.what}: {entry.why}" for entry in results.untested]
    sections = {
        NOT_TESTED: untested + _by_fixture(results, _untested),
        NOT_IMPORTED: _by_fixture(results, _not_imported),
        "Constraints that `terraform init` would stop on, which tfmatrix lifted": [
            *unmet_constraints(results)
        ],
        "Inputs that nothing here sets. `fixture.yaml` can give the real ones": _guessed(results),
        "Defaults that had to be overridden to get a plan": _by_fixture(results, _overridden),
        "Inputs that decide a `count` or `for_each`, and must be known at plan time": [
            f"{fixture}: {listed(coverage.needed_at_plan, _INPUTS_NAMED)}"
            for fixture, coverage in results.coverage.items()
            if coverage.needed_at_plan
        ],
        "About the starting point": _by_fixture(results, _starting_point),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _by_fixture(results: Results, lines_of: Callable[[CellResult], Iterable[str]]) -> list[str]:
    pairs = dict.fromkeys((line, cell.fixture) for cell in results.cells for line in lines_of(cell))
    return [
        f"{listed([fixture for _, fixture in alike], 3)}: {line}"
        for line, alike in grouped(pairs, lambda pair: pair[0]).items()
    ]


def _guessed(results: Results) -> list[str]:
    by_fixture = grouped(results.cells, lambda cell: cell.fixture)
    lines = {fixture: [*guesses(cells)] for fixture, cells in by_fixture.items()}
    return _by_fixture(results, lambda cell: lines[cell.fixture])


def _untested(cell: CellResult) -> list[str]:
    """A gap is shown as the reason why its cell is incomplete."""
    shown = {gap.subject for gap in cell.gaps if gap.kind == GapKind.UNTESTED.key}
    return [f"{one.what}: {one.why}" for one in cell.untested if not (one.is_gap and one.what in shown)]


def _overridden(cell: CellResult) -> Iterator[str]:
    if cell.overridden:
        yield f"{listed(cell.overridden, _INPUTS_NAMED)} must be set."


def _not_imported(cell: CellResult) -> Iterator[str]:
    if addresses := list(dict.fromkeys(map(without_keys, cell.not_imported))):
        yield f"{listed(addresses, 6)}: there is no import for the type, or no fake API for its provider."


def _starting_point(cell: CellResult) -> Iterator[str]:
    if cell.baseline and cell.baseline.identical:
        yield f"both sides are identical ({cell.baseline.label}), so this was a first plan and no rehearsal."
    yield from cell.baseline.assumptions if cell.baseline else ()


def unmet_constraints(results: Results) -> Iterator[str]:
    versions: dict[str, set[str]] = {}
    for cell in results.cells:
        for unmet in cell.unmet:
            file = unmet.file
            if "//" not in file:
                file = posixpath.normpath(posixpath.join(cell.directory, file))
            claim = f'{file}:{unmet.line}: {unmet.release.name} "{unmet.constraint}"'
            versions.setdefault(claim, set()).add(unmet.release.version)
    for claim, refused in versions.items():
        yield f"{claim}; ran on {listed(sorted(refused, key=version_key), 4)}"
