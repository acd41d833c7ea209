"""The answers of `range`, `upgrade --bisect` and `--stepwise`, in words, and `range.json`."""

import json
from collections.abc import Iterator, Sequence

from tfmatrix.hcl.literals import tfvars
from tfmatrix.model.declared import contradictory
from tfmatrix.model.families import pinned_by
from tfmatrix.model.question import VersionSearch
from tfmatrix.model.results import CellResult, Results
from tfmatrix.model.searches import Edge, FirstReplacement, Range
from tfmatrix.model.versions import Version, version_key
from tfmatrix.report.document import Block, Heading, Item, Section, capped_lines
from tfmatrix.report.excerpts import folded_summaries
from tfmatrix.report.groups import grouped
from tfmatrix.results.outcome import blamed, is_incomplete, subject

_LINES_A_STOP = 12

_MAX_ERRORS = 3
_MAX_VERSIONS = 5


def search_answers(results: Results) -> Iterator[Block]:
    if results.ranges:
        yield from describe(results)
    if results.first_replacement:
        yield (first_replacement(results.first_replacement),)
    if results.invocation and results.invocation.search is VersionSearch.STEPWISE:
        for core, row in grouped(sorted(results.cells, key=_order), lambda cell: cell.core).items():
            yield Section((f"Step by step, on {core}",), [*_stops(row)], Heading.LABEL, is_pressing=True)


def first_replacement(found: FirstReplacement) -> str:
    name, edge, what = found.provider, found.edge, ", ".join(found.addresses)
    if found.missing_start:
        return f"Nothing to bisect: no source has a release for {found.missing_start}."
    if undecided := ", ".join(found.undecided):
        return f"Nothing to bisect: no replacement was seen, but {name} {undecided} stayed undecided."
    if not edge:
        return "Nothing to bisect: no target replaces a resource."
    if undecided := ", ".join(reversed(edge.between)):
        return f"{name} {edge.inside} replaces {what}. An earlier one may too: {undecided} stayed undecided."
    if edge.outside is None:
        return f"{name} {edge.inside}, where the search starts, already replaces {what}."
    return f"{name} {edge.inside} is the first release tried that replaces {what}; {edge.outside} does not."


def _stops(row: Sequence[CellResult]) -> Iterator[Item]:
    """An error stands under the first stop that has it."""
    seen: set[tuple[str, str]] = set()
    for release, stop in grouped(row, lambda cell: cell.provider).items():
        findings = {(f.kind.value, subject(f)): f for cell in stop for f in blamed(cell)}
        lines = [(line,) for line in folded_summaries([f for key, f in findings.items() if key not in seen])]
        seen.update(findings)
        clean = " nothing more to fix" if findings else " nothing to fix"
        state = " no full answer" if any(map(is_incomplete, stop)) else "" if lines else clean
        yield Item((f"{release}:{state}",), capped_lines(lines, _LINES_A_STOP))


def _order(result: CellResult) -> tuple[object, ...]:
    return version_key(result.core.version), version_key(result.provider.version if result.provider else "0")


def range_json(results: Results) -> str:
    document: dict[str, object] = {"format": 1}
    for found in results.ranges:
        document |= dict.fromkeys(pinned_by(found.name), _entry(found, _tried_every(results)))
    return f"{json.dumps(document, indent=2)}\n"


def describe(results: Results) -> Iterator[Block]:
    if not any(found.passing for found in results.ranges):
        yield ("No combination was seen to work, so there are no bounds to measure.",)
    for found in results.ranges:
        details = [(line,) for line in _details(found, _tried_every(results))]
        name = " and ".join(pinned_by(found.name))
        yield Item((f"{_claim(found)}, {_measure(found)}",), details, fixture=name)


def range_fixes(results: Results) -> Iterator[str]:
    for found in results.ranges:
        if found.not_fixed:
            yield f"Not fixed: {found.name}: {found.not_fixed}."
        for fix in found.fixes:
            old = fix.requirement
            yield f'Fixed: {old.file}:{old.line}  {old.name} is now "{fix.constraint}"'


def _tried_every(results: Results) -> bool:
    return results.invocation is not None and results.invocation.search is VersionSearch.WHOLE_RANGE


def _entry(found: Range, every: bool) -> dict[str, object]:
    working, failing, untried = found.working, found.failing, found.undecided
    if found.edges and working:
        if not every:
            failing = [v for v in failing if v in (*found.holes, *(edge.outside for edge in found.edges))]
            untried = found.inside(untried)
        untried += [version for edge in found.edges for version in edge.untried]
    return {
        "declared": found.declared.root.text,
        "effective": found.declared.text,
        "lowest": working[0] if working else None,
        "highest": working[-1] if working else None,
        "method": "every" if every else "bisect",
        "failing": failing,
        "untried": sorted(set(untried), key=Version.parse),
        "substituted": found.substituted,
        "probes": {version: probe.outcome for version, probe in found.probes.items()},
    }


def _claim(found: Range) -> str:
    root, effective = found.declared.root.text, found.declared.text
    nested = f" ({effective} with its modules)" if effective != root else ""
    return f"declares {root or 'nothing'}{nested}"


def _measure(found: Range) -> str:
    if not found.edges:
        return "works on no release that was tried" if found.failing else "undecided"
    lower, upper = found.edges
    span = lower.inside if lower.inside == upper.inside else f"{lower.inside} to {upper.inside}"
    if not found.working:
        return f"validates on {span}, but no plan was decided"
    bounds = [(">=", lower), ("<=", upper)]
    needs = [f"{sign} {edge.inside}" for sign, edge in bounds if edge.outside and not edge.untried]
    is_exact = len(needs) == sum(edge.outside is not None for _, edge in bounds)
    return f"needs {', '.join(needs)}" if needs and is_exact else f"works on {span}"


def _details(found: Range, every: bool) -> Iterator[str]:
    failing = found.failing
    if not found.edges:
        tried = list(found.probes)
        yield from (_errors(found, found.declared.newest(failing)) if failing else _doubt(found, tried[-1:]))
    for edge in found.edges or ():
        yield from _errors(found, edge.outside) if edge.outside else ()
        yield from _gap(found, edge)
    for version in found.holes[:_MAX_VERSIONS]:
        yield from _errors(found, version)
    if found.edges and not found.working:
        yield from _doubt(found, found.passing[-1:])
    elif inner := found.inside(found.undecided):
        yield from _doubt(found, inner)
    yield from _comparison(found)
    if found.substituted:
        yield "the GA build stood in for google-beta"
    total, count = len(found.candidates), len(found.probes)
    if total > 1:
        method = "tried one by one" if every and count == total else "bisected"
        first, *_, last = found.candidates
        yield f"{method}: {count} of {total} releases from {first} to {last}"
    else:
        yield "no other release was a candidate"


def _errors(found: Range, version: str) -> Iterator[str]:
    lines = []
    for error in found.probes[version].errors:
        place = ":".join(str(part) for part in (error.file, error.line) if part)
        what = f"{error.name} is {error.kind} in {version}" if error.name else f"{error.kind} in {version}"
        is_plain = error.name and error.kind == "unsupported"
        inputs = f" (with {'; '.join(tfvars(error.inputs))})" if error.inputs else ""
        lines.append(f"{place}  {what}".strip() + ("" if is_plain else f": {error.summary}") + inputs)
    unique = list(dict.fromkeys(lines))
    yield from unique[:_MAX_ERRORS]
    if len(unique) > _MAX_ERRORS:
        yield f"and {len(unique) - _MAX_ERRORS} more in {version}"


def _gap(found: Range, edge: Edge) -> Iterator[str]:
    undecided = [version for version in edge.between if version in found.probes]
    yield from _doubt(found, undecided)
    untried = edge.untried
    if edge.outside and untried and not undecided:
        low, high = sorted((edge.inside, edge.outside), key=Version.parse)
        if not edge.is_offered:
            yield f"{found.source} has nothing between {low} and {high}, so the bound may lie there"
        else:
            yield f"not tried: {_some(untried)}, so the bound may lie there"


def _doubt(found: Range, versions: Sequence[str]) -> Iterator[str]:
    if versions:
        reason = found.probes[versions[0]].reason
        yield f"undecided on {_some(sorted(versions, key=Version.parse))}: {reason}"


def _comparison(found: Range) -> Iterator[str]:
    working, failing = found.working, found.failing
    if wrong := found.wrongly_allowed:
        declared = found.declared.root.requirements or found.declared.requirements
        yield f"{declared[0].file}:{declared[0].line}  the declared range is wrong: it allows {_some(wrong)}"
    elif culprits := contradictory(found.declared.requirements, found.name):
        yield from (
            f'{r.file}:{r.line}  "{r.constraint}" is one of the constraints that exclude each other'
            for r in culprits
        )
    elif not found.is_declared_offered:
        yield f"{found.source} has no declared release, so the declared range was not tried"
    elif working and failing and not found.declared.text:
        yield "note: no constraint keeps users off the releases that fail"
    if spare := [version for version in working if not found.declared.allows(version)]:
        strict = next(r for r in found.declared.requirements if not r.allows(spare[0]))
        yield f"{strict.file}:{strict.line}  note: stricter than needed: it also works on {_some(spare)}"


def _some(versions: Sequence[str]) -> str:
    if len(versions) > _MAX_VERSIONS:
        return f"{len(versions)} releases from {versions[0]} to {versions[-1]}"
    return ", ".join(versions)
