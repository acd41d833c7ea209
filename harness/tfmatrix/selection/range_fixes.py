"""`tfmatrix range --fix`, the one edit to a user's own file. It only ever narrows a constraint."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tfmatrix.model.declared import Requirement
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import OPENTOFU
from tfmatrix.model.results import Results
from tfmatrix.model.searches import ConstraintFix, Range
from tfmatrix.model.versions import Clause, Constraint, Version
from tfmatrix.support.files import encoding_of, write_atomically

_TOKEN = re.compile(r'/\*.*?\*/|#.*|//.*|(?P<string>"(?:[^"\\]|\\.)*")|(?<=[=:])\s*(?P<number>[\d.]+)')


class CannotFix(Exception):
    """Holds the reason."""


def fix_constraints(results: Results, root: Path) -> Results:
    """Edits the root module. Each range then says what was done, or why nothing was."""
    ranges = []
    for found in results.ranges:
        try:
            ranges.append(replace(found, fixes=fixes_for(found)) if found.wrongly_allowed else found)
        except CannotFix as reason:
            ranges.append(replace(found, not_fixed=str(reason)))
        for fix in ranges[-1].fixes:
            old = fix.requirement
            rewrite_constraint(root / old.file, old.line, old.constraint, fix.constraint)
    return replace(results, ranges=tuple(ranges))


def fixes_for(found: Range) -> tuple[ConstraintFix, ...]:
    """One for each constraint of the root module that allows a failing release."""
    working, wrong = found.working, found.wrongly_allowed
    if not working:
        raise CannotFix("no release is known to work")
    if found.substituted:
        raise CannotFix("the bounds rest on the GA build in place of google-beta")
    # In a .tf file, `required_version` is read by Terraform too.
    own = [r for r in found.declared.root.requirements if found.name != OPENTOFU or ".tofu" in r.file]
    if not own:
        raise CannotFix(f"the root module has no constraint that is for {found.name} alone")
    if not found.declared.among(working):
        raise CannotFix(f"no declared release is known to work, but {working[-1]} does")
    return tuple(ConstraintFix(r, _narrowed(r, found)) for r in own if any(map(r.allows, wrong)))


def _narrowed(requirement: Requirement, found: Range) -> str:
    assert found.edges
    lower, upper = found.edges
    wrong = [version for version in found.wrongly_allowed if requirement.allows(version)]
    too_old = Version.parse(wrong[0]) < Version.parse(lower.inside)
    too_new = Version.parse(wrong[-1]) > Version.parse(upper.inside)
    for edge, moves in ((lower, too_old), (upper, too_new)):
        if moves and edge.between:
            raise CannotFix(f"{edge.between[0]}, next to the bound, could not be decided")
    floor = f">= {lower.inside}" if too_old else None
    ceiling = (f"<= {upper.inside}" if upper.untried else f"< {upper.outside}") if too_new else None
    written = [text.strip() for text in requirement.constraint.split(",")]
    kept = [part for text in written for part in _kept(text, bool(floor), bool(ceiling))]
    excluded = [f"!= {version}" for version in found.holes if version in wrong]
    return ", ".join(filter(None, [floor, *kept, ceiling, *excluded]))


def _kept(text: str, new_floor: bool, new_ceiling: bool) -> Iterator[str]:
    """What remains of one clause."""
    [clause] = Constraint.parse(text).clauses
    if clause.operator == "~>" and new_floor and clause.precision > 1:
        if not new_ceiling:
            yield f"< {_ceiling(clause)}"
    elif not ((new_floor and clause.operator[0] == ">") or (new_ceiling and clause.operator[0] == "<")):
        yield text


def _ceiling(clause: Clause) -> Version:
    major, minor, _ = clause.version.numbers
    return Version(major, minor + 1) if clause.precision == 3 else Version(major + 1)


def rewrite_constraint(path: Path, line: int, old: str, new: str) -> None:
    """Replace the constraint `old` on that line, and no other byte."""
    target = path.resolve()
    try:
        content = target.read_bytes()
        encoding = encoding_of(content)
        lines = content.decode(encoding, "surrogateescape").split("\n")
        text = lines[line - 1] if 0 < line <= len(lines) else ""
        spans = [match.span(match.lastgroup or 0) for match in _TOKEN.finditer(text) if _value(match) == old]
        if len(spans) != 1:
            problem = "is on this line more than once" if spans else "is not written on this line"
            raise ConfigError(f'{path}:{line}: "{old}" {problem}. Change it to "{new}" by hand.')
        [(start, end)] = spans
        lines[line - 1] = text[:start] + json.dumps(new) + text[end:]
        write_atomically(target, "\n".join(lines).encode(encoding, "surrogateescape"), keep_mode=True)
    except (OSError, UnicodeError) as error:
        raise ConfigError(f'{path}: cannot be changed: {error}. Write "{new}" by hand.') from None


def _value(match: re.Match[str]) -> object:
    try:
        return json.loads(match["string"]) if match["string"] else match["number"]
    except ValueError:
        return None
