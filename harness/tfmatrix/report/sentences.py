"""The answer for a fixture, in a sentence: where it was seen to work, and what fails elsewhere."""

import json
from collections.abc import Sequence

from tfmatrix.model.explored import variant_beside
from tfmatrix.model.families import is_beta
from tfmatrix.model.releases import CORES, GOOGLE, GOOGLE_BETA, Release
from tfmatrix.model.results import FIRST_STAGES, UNDECIDED, CellResult, Finding, RunStatus, Stage, Verdict
from tfmatrix.model.versions import version_key
from tfmatrix.report.folding import addresses, joint_claim
from tfmatrix.report.groups import FixtureResults, folded, grouped, occurrences
from tfmatrix.report.spans import adjacent, by_name, describe, span, spans, title
from tfmatrix.results.outcome import has_verdict, is_incomplete
from tfmatrix.support.text import Phrase, count, join_phrases, listed
from tfmatrix.support.wording.verdicts import needs_clause

MAX_CLAUSES = 3
MAX_VARIANTS = 4
_FRESH = {Stage.APPLY: "when applied", Stage.CONTROL: "when applied", Stage.IMPORT: "when imported"}


def sentence(fixture: FixtureResults) -> Phrase:
    if all(cell.verdict is Verdict.SKIPPED for cell in fixture.cells):
        return (": ".join(["skipped", *fixture.cells[0].notes[:1]]).rstrip(".") + ".",)
    # An explored variant is the same module under other inputs, so it shares the answer of its own variant.
    variants_cells = grouped(fixture.cells, lambda cell: variant_beside(cell.variant))
    alike = grouped(variants_cells, lambda variant: _answer(variants_cells[variant], fixture.cores))
    parts = [
        (f"variant {listed(variants, 4)}: ", *answer) if len(alike) > 1 else answer
        for answer, variants in alike.items()
    ]
    if len(parts) > MAX_VARIANTS:
        parts[MAX_VARIANTS:] = [(f"{count(len(parts) - MAX_VARIANTS, 'more answer')} for other variants",)]
    parts[1:] = [(first[0].upper() + first[1:], *rest) for first, *rest in parts[1:]]
    return (*join_phrases(parts, ". "), _caveats(fixture), ".")


def _answer(cells: Sequence[CellResult], cores: frozenset[Release]) -> Phrase:
    decided = [cell for cell in cells if has_verdict(cell)]
    if not decided:
        is_partial = all(cell.left_out and cell.resources and not cell.findings for cell in cells)
        return ("nothing found in the part that ran" if is_partial else "no answer",)
    axes = by_name([*cores, *(cell.provider for cell in cells)])
    clauses = _clauses(decided)
    if not clauses:
        return (_all_clear(cells, axes),)
    bounds = {name: text for name in axes if (text := bound(name, decided))}
    lead = (f"{listed([*bounds.values()])}: ",) if bounds else ()
    providers = by_name(cell.provider for cell in decided)
    is_named = len(providers) == 1 and providers.keys() == bounds.keys()
    # What explains the bounds comes straight after them.
    shown = sorted(clauses[:MAX_CLAUSES], key=lambda clause: clause[0].stage not in FIRST_STAGES)
    scopes = grouped(shown, lambda clause: _circumstances(clause[0], clause[1], decided, axes, is_named))
    starts = {start for _, start in scopes}
    said = []
    for position, ((scope, start), alike) in enumerate(scopes.items(), 1):
        is_said_later = len(starts) == 1 and position < len(scopes)
        ending = f" {scope}" if is_said_later or not start else f" {scope} {start}"
        ending += _needed([finding for finding, *_ in alike], axes)
        said.append((*join_phrases((_with_inputs(words, one) for one, _, words in alike), " and "), ending))
    if len(clauses) > len(shown):
        said.append((count(len(clauses) - len(shown), "more finding"),))
    # A core on which nothing is ok says nothing about a provider's releases.
    able = {cell.core for cell in cells if is_clean(cell)}
    only = "" if all(cell.core in able for cell in cells) else f" on {describe(able, axes)}"
    for name in axes:
        counted = [cell for cell in cells if name in CORES or cell.core in able]
        if text := _recovery(name, counted, is_bounded=name in bounds):
            said.append((text if name in CORES else text + only,))
    if beta := _beta_lead(decided):
        said.append((beta,))
    return (*lead, *join_phrases(said, "; "))


def _needed(findings: Sequence[Finding], axes: dict[str, list[str]]) -> str:
    """What the index says, unless the run tried that very release."""
    known = (finding.needs for finding in findings if finding.needs)
    clauses = (
        needs_clause(each) for each in known if (each.added or each.removed) not in axes.get(GOOGLE, ())
    )
    text = "; ".join(dict.fromkeys(clauses))
    return f" ({text})" if text else ""


def _with_inputs(words: Phrase, finding: Finding) -> Phrase:
    if not finding.inputs:
        return words
    return (*words, f" when {listed([_setting(*pair) for pair in finding.inputs.items()], 3)}")


def _setting(name: str, value: object) -> str:
    if value is None or isinstance(value, bool):
        return f"{name} is {json.dumps(value)}"
    return f"{name} is {'set' if value else '0' if value == 0 else 'empty'}"


def _clauses(decided: Sequence[CellResult]) -> list[tuple[Finding, list[CellResult], Phrase]]:
    """The findings behind the verdicts, and all of an unexpected cell's. Those that read alike are one."""
    pairs = [
        (cell, finding)
        for cell in decided
        for finding in cell.findings
        if finding.kind is cell.verdict or (not cell.expected and finding.kind not in UNDECIDED)
    ]
    pairs += [
        (cell, Finding(cell.verdict, Stage.PLAN, None, None, None, None, "no details"))
        for cell in decided
        if cell.verdict is not Verdict.OK and not any(f.kind is cell.verdict for f in cell.findings)
    ]
    clauses: dict[object, tuple[Finding, list[CellResult], Phrase]] = {}
    for words, alike in grouped(folded(occurrences(pairs)), lambda found: joint_claim(found.alike)).items():
        finding, cells = alike[0].finding, {cell.id: cell for found in alike for cell in found.cells}
        # One attribute is enough to say why a resource is replaced or changed.
        is_change = finding.stage not in FIRST_STAGES and len(addresses(alike[0].alike)) == 1
        key = (finding.kind, finding.address, frozenset(cells)) if is_change else words
        clauses.setdefault(key, (finding, [*cells.values()], words))
    return [*clauses.values()]


def _all_clear(cells: Sequence[CellResult], axes: dict[str, list[str]]) -> str:
    complete = [cell for cell in cells if has_verdict(cell) and not is_incomplete(cell)]
    if not complete:
        return "nothing found, but no cell is complete"
    providers = describe((cell.provider for cell in complete), axes)
    if (tested := len({cell.provider for cell in complete})) > 1:
        providers += f" ({tested} releases)"
    text = "ok on " + " with ".join(filter(None, [providers, describe((c.core for c in complete), axes)]))
    fresh = {
        _FRESH[Stage.APPLY]: all(cell.rehearsals.apply for cell in complete),
        _FRESH[Stage.IMPORT]: all(cell.rehearsals.imports and cell.rehearsed for cell in complete),
    }
    if also := [*filter(fresh.get, fresh), *filter(None, [upgrade_start(complete)])]:
        text += f", also {listed(also)}"
    if upgrade_start(complete):
        return text
    return f"{text}, but no upgrade was fully rehearsed" if upgrade_start(cells) else text


def upgrade_start(cells: Sequence[CellResult]) -> str:
    labels = list(
        dict.fromkeys(cell.baseline.label for cell in cells if cell.baseline and not cell.baseline.identical)
    )
    if len(labels) > 2:
        return f"when upgraded from {len(labels)} starting points"
    return f"when upgraded from {' or '.join(labels)}" if labels else ""


def _circumstances(
    finding: Finding,
    found: Sequence[CellResult],
    decided: Sequence[CellResult],
    axes: dict[str, list[str]],
    is_named: bool,
) -> tuple[str, str]:
    """Where a finding appears, and on what upgrade. `is_named`: the sentence has named the one provider."""
    is_upgrade = finding.stage not in FIRST_STAGES
    # Only a cell that got as far as the finding's stage could have had it.
    variants = {cell.variant for cell in found}
    could = {c.id: c for c in decided if c.variant in variants and (not is_upgrade or plans(c))}
    could |= {cell.id: cell for cell in found}
    scope = _scope(found, [*could.values()], axes, is_named)
    if finding.by_core:
        cores = describe((cell.core for cell in found), axes)
        scope = f"on {cores}" + (f" (it needs {finding.needs_core} or later)" if finding.needs_core else "")
    if finding.excused and all(f.excused for cell in found for f in cell.findings if f.kind is finding.kind):
        scope += " (outside the declared versions)"
    if finding.stage in _FRESH:
        return scope, _FRESH[finding.stage] if finding.kind is not Verdict.CRASH else ""
    return scope, upgrade_start(found) if is_upgrade and finding.stage is not Stage.DESTROY else ""


def _scope(
    found: Sequence[CellResult], could: Sequence[CellResult], axes: dict[str, list[str]], is_named: bool
) -> str:
    """Names only the axis that makes the difference, where one does."""

    def within(providers: set[Release | None]) -> str:
        name, versions = next(iter(by_name(providers).items()))
        return f"in {spans(versions, axes[name]) if is_named else describe(providers, axes)}"

    places = {(cell.core, cell.provider) for cell in found}
    spared = [cell for cell in could if (cell.core, cell.provider) not in places]
    providers, cores = {cell.provider for cell in found}, {cell.core for cell in found}
    whole_providers = providers - {cell.provider for cell in spared} - {None}
    whole_cores = cores - {cell.core for cell in spared}
    if whole_providers == providers:
        is_every = len(cores) == sum(len(axes.get(name, ())) for name in CORES) > 1
        return within(providers) + (" on every core" if is_every and not spared else "")
    if whole_cores == cores or None in providers:
        return f"on {describe(cores, axes)}"
    if all(cell.provider in whole_providers or cell.core in whole_cores for cell in found):
        return f"{within(whole_providers)}, and on {describe(whole_cores, axes)}"
    is_partial = any(cell.provider in providers and cell.core in cores for cell in spared)
    return f"{within(providers)} on {describe(cores, axes)}" + (
        f" ({len(found):,} of those cells)" if is_partial else ""
    )


def _caveats(fixture: FixtureResults) -> str:
    cells = fixture.cells
    not_run = fixture.cores - {cell.core for cell in cells}
    unavailable = [cell for cell in cells if cell.verdict is Verdict.UNAVAILABLE]
    missing = sorted({name for cell in unavailable for name in cell.missing})
    incomplete = sum(map(is_incomplete, cells)) - len(unavailable)
    left_out = list(dict.fromkeys(str(part) for cell in cells for part in cell.left_out))
    too_old = {cell.core for cell in cells for run in cell.tests if run.status is RunStatus.SKIPPED}
    caveats = {
        f"not run on {describe(not_run, fixture.axes)}": not_run,
        f"{count(len(unavailable), 'cell')} unavailable"
        + (f": {listed(missing, 3)}" if missing else ""): unavailable,
        f"{count(incomplete, 'cell')} incomplete": incomplete,
        "the GA build stood in for google-beta": any(cell.substituted for cell in cells),
        f"tests skipped on {describe(too_old, fixture.axes)}": too_old,
        f"left out: {listed(left_out, 3)}": left_out,
        "planned from a state file, without refresh": any(
            c.baseline and c.baseline.from_state and not c.baseline.refreshed for c in cells
        ),
    }
    text = "; ".join(caveat for caveat, applies in caveats.items() if applies)
    return f" ({text})" if text else ""


def plans(cell: CellResult) -> bool:
    """Whether a decided cell got through its first plan, whatever an upgrade then showed."""
    if cell.verdict is Verdict.OK:
        return True
    found = [finding for finding in cell.findings if finding.kind is not Verdict.INCONCLUSIVE]
    return bool(found) and all(finding.stage not in FIRST_STAGES for finding in found)


def is_clean(cell: CellResult) -> bool:
    return cell.verdict is Verdict.OK and not is_incomplete(cell)


def _sides(name: str, cell: CellResult) -> tuple[Release | None, Release | None]:
    """The cell's release of this kind, core or provider, and its partner."""
    return (cell.core, cell.provider) if name in CORES else (cell.provider, cell.core)


def _working(name: str, decided: Sequence[CellResult]) -> dict[str, bool]:
    """For each release in order, whether it planned. A failure counts only beside a partner that can work."""
    # A release works only if it does under every set of inputs that works somewhere.
    sound = {cell.variant for cell in decided if plans(cell)}
    worst = {(c.core, c.provider): c for c in sorted(decided, key=plans, reverse=True) if c.variant in sound}
    placed = [(cell, *_sides(name, cell)) for cell in worst.values()]
    able = {partner for cell, _, partner in placed if plans(cell)}
    works: dict[str, bool] = {}
    for cell, release, partner in placed:
        is_stand_in = cell.substituted and is_beta(name)
        if release and release.name == name and partner in able and not is_stand_in:
            works[release.version] = works.get(release.version, False) or plans(cell)
    return {version: works[version] for version in sorted(works, key=version_key)}


def bound(name: str, decided: Sequence[CellResult]) -> str | None:
    """Nothing unless the working releases of this core or provider form one run, with failures beside it."""
    works = _working(name, decided)
    versions = list(works)
    good = [index for index, version in enumerate(versions) if works[version]]
    if not good or len(good) == len(versions) or good[-1] - good[0] + 1 != len(good):
        return None
    if good[-1] < len(versions) - 1:
        return f"works on {title(name)} {span([versions[index] for index in good])}"
    # "Needs" would be a claim about the releases in between, unless there are none.
    verb = "needs" if adjacent(versions[good[0] - 1], versions[good[0]]) else "works on"
    return f"{verb} {title(name)} {versions[good[0]]} or later"


def _recovery(name: str, cells: Sequence[CellResult], *, is_bounded: bool) -> str | None:
    """The releases after the last finding on which all that failed ran again, and was ok."""

    def question(cell: CellResult, is_upgrade: bool) -> object:
        return cell.variant, _sides(name, cell)[1], is_upgrade

    at = grouped(cells, lambda cell: _sides(name, cell)[0])
    own = {release.version: at[release] for release in at if release and release.name == name}
    versions = sorted(own, key=version_key)
    failed: list[CellResult] = []
    good: list[str] = []
    again = ""
    for version in versions:
        if found := [cell for cell in own[version] if has_verdict(cell) and cell.verdict is not Verdict.OK]:
            failed += found
            again, good = " again" if good else again, []
        elif all(is_clean(cell) and not cell.substituted for cell in own[version]):
            # A first plan does not stand in for an upgrade.
            tried = {question(c, upgrade) for c in own[version] for upgrade in (False, bool(c.baseline))}
            if all(question(cell, bool(cell.baseline)) in tried for cell in failed):
                good.append(version)
    if not failed or not good or (is_bounded and not any(map(plans, failed))):  # the bound says it already
        return None
    if good == versions[-len(good) :]:
        return f"ok{again} from {title(name)} {good[0]}"
    return f"ok{again} in {title(name)} {spans(good, versions)}"


def _beta_lead(decided: Sequence[CellResult]) -> str | None:
    """Beta is earlier only if a GA release at least as new was seen to lack the feature."""
    ga, beta = _working(GOOGLE, decided), _working(GOOGLE_BETA, decided)
    first_ga, first_beta = (next(filter(works.get, works), None) for works in (ga, beta))
    lacking = [
        version_key(cell.provider.version)
        for cell in decided
        if cell.verdict is Verdict.UNSUPPORTED and cell.provider and cell.provider.name == GOOGLE
        if ga.get(cell.provider.version) is False
    ]
    if first_beta is None or not lacking or max(lacking) < version_key(first_beta):
        return None
    if first_ga is None:
        return f"only google-beta has it, from {first_beta}"
    is_earlier = version_key(first_beta) < version_key(first_ga)
    return f"google-beta has it earlier, from {first_beta}" if is_earlier else None
