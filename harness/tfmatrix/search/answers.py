"""What a finished search says: range.json, the lines for the terminal, and the exit code."""

from collections.abc import Iterator, Sequence
from typing import Any

from tfmatrix.model.errors import ExitCode
from tfmatrix.model.releases import GOOGLE, GOOGLE_BETA
from tfmatrix.model.versions import Version
from tfmatrix.search.bisection import Edge, Outcome, errors_in, outcome_of
from tfmatrix.search.subjects import Subject

FORMAT = 1
_MAX_ERRORS = 3
_MAX_VERSIONS = 5


def range_document(subjects: Sequence[Subject], *, every: bool) -> dict[str, Any]:
    document: dict[str, Any] = {"format": FORMAT}
    for subject in subjects:
        names = (GOOGLE, GOOGLE_BETA) if subject.name == GOOGLE_BETA else (subject.name,)
        document |= dict.fromkeys(names, _entry(subject, every))
    return document


def _entry(subject: Subject, every: bool) -> dict[str, Any]:
    working, edges = subject.having(Outcome.WORKS), subject.edges
    failing = subject.having(Outcome.FAILS)
    untried = set(subject.having(Outcome.UNDECIDED, Outcome.VALIDATES))
    if edges and working:
        if not every:
            failing = [v for v in failing if v in (*holes(subject), *(edge.outside for edge in edges))]
            untried &= set(_inside(subject))
        untried.update(*map(subject.untried, edges))
    return {
        "declared": subject.declared.root.text,
        "effective": subject.declared.text,
        "lowest": working[0] if working else None,
        "highest": working[-1] if working else None,
        "method": "every" if every else "bisect",
        "failing": failing,
        "untried": sorted(untried, key=Version.parse),
        "substituted": is_substituted(subject),
        "probes": {v: outcome_of(subject.probes[v]).value for v in subject.having(*Outcome)},
    }


def _inside(subject: Subject) -> Sequence[str]:
    passing, position = subject.passing, subject.candidates.index
    return subject.candidates[position(passing[0]) : position(passing[-1])] if passing else ()


def holes(subject: Subject) -> list[str]:
    """Releases that fail although an older and a newer one pass."""
    inside = _inside(subject)
    return [version for version in subject.having(Outcome.FAILS) if version in inside]


def is_substituted(subject: Subject) -> bool:
    return any(result.substituted for result in subject.probes.values())


def exit_code(subjects: Sequence[Subject], *, strict: bool) -> ExitCode:
    if any(is_at_fault(subject, subjects) for subject in subjects):
        return ExitCode.UNEXPECTED
    for subject in subjects:
        undecided = subject.having(Outcome.UNDECIDED, Outcome.VALIDATES)
        # Very old releases often cannot run at all, which matters only where the module claims them.
        claimed = subject.declared.among(undecided) if subject.declared.floor else []
        claimed += [
            v for v in undecided if subject.passing and Version.parse(v) > Version.parse(subject.passing[0])
        ]
        if claimed or (strict and undecided) or (undecided and not subject.having(Outcome.WORKS)):
            return ExitCode.INCOMPLETE
    return ExitCode.OK


def is_at_fault(subject: Subject, subjects: Sequence[Subject]) -> bool:
    """It declares a release that fails, or fails while nothing works at all."""
    if any(other.passing for other in subjects):
        return bool(subject.wrongly_allowed)
    return bool(subject.having(Outcome.FAILS))


def describe(subjects: Sequence[Subject], *, every: bool) -> Iterator[str]:
    if not any(subject.passing for subject in subjects):
        yield "No combination that was tried works, so there are no bounds to measure."
    for subject in subjects:
        name = "google and google-beta" if subject.name == GOOGLE_BETA else subject.name
        yield f"{name}: {_claim(subject)}, {_measure(subject)}"
        yield from (f"  {line}" for line in _details(subject, every))


def _claim(subject: Subject) -> str:
    root, effective = subject.declared.root.text, subject.declared.text
    nested = f" ({effective} with its modules)" if effective != root else ""
    return f"declares {root or 'nothing'}{nested}"


def _measure(subject: Subject) -> str:
    if not subject.edges:
        return "works on no release that was tried" if subject.having(Outcome.FAILS) else "undecided"
    lower, upper = subject.edges
    span = lower.inside if lower.inside == upper.inside else f"{lower.inside} to {upper.inside}"
    if not subject.having(Outcome.WORKS):
        return f"validates on {span}, but no plan was decided"
    bounds = [(">=", lower), ("<=", upper)]
    needs = [f"{sign} {edge.inside}" for sign, edge in bounds if edge.outside and not subject.untried(edge)]
    is_exact = len(needs) == sum(edge.outside is not None for _, edge in bounds)
    return f"needs {', '.join(needs)}" if needs and is_exact else f"works on {span}"


def _details(subject: Subject, every: bool) -> Iterator[str]:
    failing = subject.having(Outcome.FAILS)
    if not subject.edges:
        tried = subject.having(*Outcome)
        yield from (
            _errors(subject, subject.declared.newest(failing)) if failing else _doubt(subject, tried[-1:])
        )
    for edge in subject.edges or ():
        yield from _errors(subject, edge.outside) if edge.outside else ()
        yield from _gap(subject, edge)
    for version in holes(subject)[:_MAX_VERSIONS]:
        yield from _errors(subject, version)
    if subject.edges and not subject.having(Outcome.WORKS):
        yield from _doubt(subject, subject.passing[-1:])
    elif inner := [v for v in subject.having(Outcome.UNDECIDED, Outcome.VALIDATES) if v in _inside(subject)]:
        yield from _doubt(subject, inner)
    yield from _comparison(subject)
    if is_substituted(subject):
        yield "the GA build stood in for google-beta"
    total, count = len(subject.candidates), len(subject.probes)
    method = "tried every release" if every and count == total else "bisected"
    yield f"{method}: {count} of {total} tried, up to {subject.candidates[-1]}"


def _errors(subject: Subject, version: str) -> Iterator[str]:
    lines = []
    for error in errors_in(subject.probes[version]):
        place = ":".join(str(part) for part in (error.file, error.line) if part)
        what = f"{error.name} is {error.kind} in {version}" if error.name else f"{error.kind} in {version}"
        is_plain = error.name and error.kind == "unsupported"
        lines.append(f"{place}  {what}".strip() + ("" if is_plain else f": {error.summary}"))
    unique = list(dict.fromkeys(lines))
    yield from unique[:_MAX_ERRORS]
    if len(unique) > _MAX_ERRORS:
        yield f"and {len(unique) - _MAX_ERRORS} more in {version}"


def _gap(subject: Subject, edge: Edge) -> Iterator[str]:
    undecided = [version for version in edge.between if version in subject.probes]
    yield from _doubt(subject, undecided)
    untried = subject.untried(edge)
    if edge.outside and untried and not undecided:
        low, high = sorted((edge.inside, edge.outside), key=Version.parse)
        if set(untried).isdisjoint(subject.listing.versions):
            yield f"{subject.listing.source} has nothing between {low} and {high}, so the bound may lie there"
        else:
            yield f"not tried: {_some(untried)}, so the bound may lie there"


def _doubt(subject: Subject, versions: Sequence[str]) -> Iterator[str]:
    if versions:
        reason = next(iter(subject.probes[versions[0]].incomplete), "no reason was recorded")
        yield f"undecided on {_some(sorted(versions, key=Version.parse))}: {reason}"


def _comparison(subject: Subject) -> Iterator[str]:
    working, failing = subject.having(Outcome.WORKS), subject.having(Outcome.FAILS)
    if wrong := subject.wrongly_allowed:
        declared = subject.declared.root.requirements or subject.declared.requirements
        yield f"{declared[0].file}:{declared[0].line}  the declared range is wrong: it allows {_some(wrong)}"
    elif working and failing and not subject.declared.text:
        yield "note: no constraint keeps users off the releases that fail"
    if spare := [version for version in working if not subject.declared.allows(version)]:
        strict = next(r for r in subject.declared.requirements if not r.allows(spare[0]))
        yield f"{strict.file}:{strict.line}  note: stricter than needed: it also works on {_some(spare)}"


def _some(versions: Sequence[str]) -> str:
    if len(versions) > _MAX_VERSIONS:
        return f"{len(versions)} releases from {versions[0]} to {versions[-1]}"
    return ", ".join(versions)
