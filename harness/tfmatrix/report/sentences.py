"""The answer for a fixture, in a sentence."""

from collections.abc import Iterator, Sequence

from tfmatrix.model.releases import CORES, GOOGLE, GOOGLE_BETA
from tfmatrix.model.results import FIRST_STAGES, CellResult, Finding, Stage, Verdict
from tfmatrix.report.groups import Fixture, grouped, occurrences
from tfmatrix.report.outcome import has_verdict, is_incomplete
from tfmatrix.report.spans import adjacent, by_name, describe, spans, title, version_order
from tfmatrix.report.text import Code, Phrase, count, join_phrases, listed, shorten

MAX_CLAUSES = 3
MAX_VARIANTS = 4


def claim(finding: Finding) -> Phrase:
    """A finding as the start of a sentence."""
    name, address = finding.name, finding.address
    subject = Code(name or address or "")
    summary = shorten(finding.summary.rstrip("."), 120)
    match finding.kind:
        case Verdict.UNSUPPORTED if subject:
            return subject, " is unsupported"
        case Verdict.CONFLICT if subject:
            return subject, " conflicts with another argument"
        case Verdict.INVALID if subject:
            return subject, " is invalid"
        case Verdict.REPLACE if address and name:
            return Code(name), " forces the replacement of ", Code(address)
        case Verdict.REPLACE if address:
            return Code(address), " is replaced"
        case Verdict.DESTROY if address:
            return Code(address), " is destroyed"
        case Verdict.UPDATE if address and name:
            return Code(name), " of ", Code(address), " changes in place"
        case Verdict.PERMADIFF if subject:
            return subject, " never settles"
        case Verdict.ORPHANED_PROVIDER if address:
            return Code(address), " is left without its provider configuration"
        case Verdict.STATE_REJECTED:
            return ("the earlier state is rejected",)
        case Verdict.UNCONFIGURED_CALL:
            return ("the core calls a provider that it has not configured",)
        case Verdict.CRASH:
            return (f"the {finding.stage} stage crashes",)
    return (f"{finding.kind} ({summary})",)


def sentence(fixture: Fixture) -> Phrase:
    if all(cell.verdict is Verdict.SKIPPED for cell in fixture.cells):
        return (": ".join(["skipped", *fixture.cells[0].notes[:1]]).rstrip(".") + ".",)
    alike = grouped(fixture.variants, lambda variant: _answer(fixture.variants[variant]))
    parts = [
        (f"{listed(variants, 4)}: ", *answer) if len(alike) > 1 else answer
        for answer, variants in alike.items()
    ]
    if len(parts) > MAX_VARIANTS:
        parts[MAX_VARIANTS:] = [(f"{count(len(parts) - MAX_VARIANTS, 'more answer')} for other variants",)]
    return (*join_phrases(parts, ". "), _caveats(fixture.cells), ".")


def _answer(cells: Sequence[CellResult]) -> Phrase:
    decided = [cell for cell in cells if has_verdict(cell)]
    if not decided:
        return ("no answer",)
    axes = by_name(release for cell in cells for release in (cell.core, cell.provider))
    clauses = _clauses(decided)
    if not clauses:
        return (_all_clear(decided, axes),)
    bounds = [bound for name in axes if (bound := _bound(name, decided))]
    lead = (f"{listed(bounds)}: ",) if bounds else ()
    is_named = len(bounds) == 1 and len(by_name(cell.provider for cell in decided)) == 1
    said = [
        _clause(finding, found, decided, axes, named=bounds[0] if is_named else "")
        for finding, found in clauses
    ]
    if len(said) > MAX_CLAUSES:
        said[MAX_CLAUSES:] = [(count(len(said) - MAX_CLAUSES, "more finding"),)]
    return (*lead, *join_phrases([*said, *_beta_lead(decided)], "; "))


def _clauses(decided: Sequence[CellResult]) -> list[tuple[Finding, list[CellResult]]]:
    """The findings behind the verdicts. Those that read the same are one clause."""
    pairs = [(cell, f) for cell in decided for f in cell.findings if f.kind is cell.verdict]
    pairs += [
        (cell, Finding(cell.verdict, Stage.PLAN, None, None, None, None, "no details"))
        for cell in decided
        if cell.verdict is not Verdict.OK and not any(f.kind is cell.verdict for f in cell.findings)
    ]
    return [
        (alike[0].finding, list({cell.id: cell for found in alike for cell in found.cells}.values()))
        for alike in grouped(occurrences(pairs), lambda found: claim(found.finding)).values()
    ]


def _all_clear(decided: Sequence[CellResult], axes: dict[str, list[str]]) -> str:
    complete = [cell for cell in decided if not is_incomplete(cell)]
    if not complete:
        return "nothing found, but no cell is complete"
    providers = describe((cell.provider for cell in complete), axes)
    text = "ok on " + " with ".join(filter(None, [providers, describe((c.core for c in complete), axes)]))
    return f"{text}, also {start}" if (start := upgrade_start(complete)) else text


def upgrade_start(cells: Sequence[CellResult]) -> str:
    labels = list(dict.fromkeys(cell.baseline.label for cell in cells if cell.baseline))
    if len(labels) > 2:
        return f"when upgraded from {len(labels)} starting points"
    return f"when upgraded from {' or '.join(labels)}" if labels else ""


def _clause(
    finding: Finding,
    found: Sequence[CellResult],
    decided: Sequence[CellResult],
    axes: dict[str, list[str]],
    named: str,
) -> Phrase:
    """`named` is the start of the sentence, whose provider need not be named again."""
    providers, cores = {cell.provider for cell in found}, {cell.core for cell in found}
    candidates = decided if finding.stage in FIRST_STAGES else [c for c in decided if c.baseline] or decided
    places = []
    every_core = cores >= {cell.core for cell in candidates}
    if None not in providers and (every_core or not providers >= {cell.provider for cell in candidates}):
        name, versions = next(iter(by_name(providers).items()))
        places.append(
            f"in {spans(versions, axes[name]) if f' {name} ' in named else describe(providers, axes)}"
        )
    if not every_core or not places:
        places.append(f"on {describe(cores, axes)}")
    if sum(cell.provider in providers and cell.core in cores for cell in candidates) > len(found):
        places.append(f"({count(len(found), 'cell')} of those)")
    if finding.stage not in FIRST_STAGES and (start := upgrade_start(found)):
        places.append(start)
    if all(f.excused for cell in found for f in cell.findings if f.kind is finding.kind) and finding.excused:
        places.append("(outside the declared versions)")
    return (*claim(finding), " " + " ".join(places))


def plans(cell: CellResult) -> bool:
    """Whether a decided cell got through its first plan, whatever an upgrade then showed."""
    if cell.verdict is Verdict.OK:
        return True
    found = [finding for finding in cell.findings if finding.kind is not Verdict.INCONCLUSIVE]
    return bool(found) and all(finding.stage not in FIRST_STAGES for finding in found)


def _working(name: str, decided: Sequence[CellResult]) -> dict[str, bool]:
    """For each release in order, whether it planned beside any release of the other axis."""
    works: dict[str, bool] = {}
    for cell in decided:
        release = cell.core if name in CORES else cell.provider
        if release and release.name == name and not (cell.substituted and name == GOOGLE_BETA):
            works[release.version] = works.get(release.version, False) or plans(cell)
    return {version: works[version] for version in sorted(works, key=version_order)}


def _bound(name: str, decided: Sequence[CellResult]) -> str | None:
    works = _working(name, decided)
    versions = list(works)
    good = [index for index, version in enumerate(versions) if works[version]]
    if not good or len(good) == len(versions) or good[-1] - good[0] + 1 != len(good):
        return None
    lowest = versions[good[0]]
    if good[-1] < len(versions) - 1:
        return f"works on {title(name)} {spans(versions[good[0] : good[-1] + 1], versions)}"
    # "Needs" would be a claim about the releases in between, unless there are none.
    verb = "needs" if adjacent(versions[good[0] - 1], lowest) else "works on"
    return f"{verb} {title(name)} {lowest} or later"


def _beta_lead(decided: Sequence[CellResult]) -> Iterator[Phrase]:
    """Beta is earlier only if a GA release at least as new was seen to lack the feature."""
    first_beta = next((version for version, works in _working(GOOGLE_BETA, decided).items() if works), None)
    if first_beta is None:
        return
    ga = _working(GOOGLE, decided)
    first_ga = next((version for version, works in ga.items() if works), None)
    lacking = [
        cell.provider.version
        for cell in decided
        if cell.verdict is Verdict.UNSUPPORTED and cell.provider and cell.provider.name == GOOGLE
    ]
    later = [
        version
        for version in lacking
        if not ga[version] and version_order(version) >= version_order(first_beta)
    ]
    if later and first_ga is None:
        yield (f"only google-beta has it, from {first_beta}",)
    elif later and first_ga and version_order(first_ga) > version_order(first_beta):
        yield (f"google-beta has it earlier, from {first_beta}",)


def _caveats(cells: Sequence[CellResult]) -> str:
    unavailable = [cell for cell in cells if cell.verdict is Verdict.UNAVAILABLE]
    missing = sorted({name for cell in unavailable for name in cell.missing})
    incomplete = sum(map(is_incomplete, cells)) - len(unavailable)
    caveats = {
        f"{count(len(unavailable), 'cell')} unavailable"
        + (f": {listed(missing, 3)}" if missing else ""): unavailable,
        f"{count(incomplete, 'cell')} incomplete": incomplete,
        "the GA build stood in for google-beta": any(cell.substituted for cell in cells),
        "planned from a state file, without refresh": any(
            c.baseline and c.baseline.from_state for c in cells
        ),
    }
    text = "; ".join(caveat for caveat, applies in caveats.items() if applies)
    return f" ({text})" if text else ""
