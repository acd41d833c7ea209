"""Raising the constraints on google, in the form in which they were written."""

import re
from collections.abc import Iterable

from tfmatrix.index.names import Name
from tfmatrix.index.storage import shipped_index
from tfmatrix.model.versions import Constraint, Version

_CLAUSE = re.compile(r"(~>|>=|<=|!=|=|>|<)?(\s*)(\d[^\s,]*)")


def raised(text: str, target: Version, floor: Version) -> str:
    """So that it allows `target`, and nothing below `floor`. An upper bound stays one."""

    def clause(match: re.Match[str]) -> str:
        operator, [parsed] = match[1] or "", Constraint.parse(match[0]).clauses
        allows, precision = parsed.allows(target), parsed.precision
        if allows and operator in (">=", ">", "~>") and parsed.version < floor:
            operator, version = ">=" if operator == ">" else operator, floor
            precision = max(precision, 3 if floor.patch and operator == ">=" else 2 if floor.minor else 1)
        elif allows or operator == "!=" or parsed.version > target:
            return match[0]
        elif operator == "<":
            version = Version(target.major + 1)
        else:
            version, precision = target, precision if operator == "~>" else 3
        return operator + match[2] + ".".join(map(str, version.numbers[:precision]))

    return _CLAUSE.sub(clause, text)


def floor_for(names: Iterable[Name], target: Version) -> Version:
    """The release since which all of these exist."""
    floors = [Version(0)]
    for name in names:
        added = [Version.parse(start.release) for start, _ in shipped_index().timeline(name).spans]
        floors.append(max((one for one in added if one <= target), default=target))
    return max(floors)
