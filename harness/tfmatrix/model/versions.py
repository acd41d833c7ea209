"""Version numbers, and constraints in Terraform's syntax."""

import operator
import re
from dataclasses import dataclass, replace
from functools import lru_cache, total_ordering

_VERSION = re.compile(r"v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?", re.ASCII)
_CLAUSE = re.compile(r"(~>|>=|<=|!=|=|>|<)?\s*(\S+)")
_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}

VersionKey = tuple[bool, tuple[tuple[int, int, int], bool, str], str]


@total_ordering
@dataclass(frozen=True, slots=True)
class Version:
    major: int
    minor: int = 0
    patch: int = 0
    prerelease: str = ""

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(text: str) -> "Version":
        match = _VERSION.fullmatch(text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a version such as 1.9.8")
        major, minor, patch = [*map(int, match[1].split(".")), 0, 0][:3]
        return Version(major, minor, patch, match[2] or "")

    @property
    def numbers(self) -> tuple[int, int, int]:
        return self.major, self.minor, self.patch

    @property
    def order(self) -> tuple[tuple[int, int, int], bool, str]:
        """A plain tuple sorts many times faster."""
        return self.numbers, not self.prerelease, self.prerelease

    def __lt__(self, other: "Version") -> bool:
        return self.order < other.order

    def __str__(self) -> str:
        return ".".join(map(str, self.numbers)) + (f"-{self.prerelease}" if self.prerelease else "")


def exact_version(text: str) -> Version | None:
    """None for the text of a selector, such as `latest` or `1.3`."""
    try:
        version = Version.parse(text)
    except ValueError:
        return None
    return version if str(version) == text else None


@lru_cache(maxsize=8192)
def version_key(text: str) -> VersionKey:
    """Sort key. A selector that no source could resolve, such as `latest`, sorts last."""
    try:
        return False, Version.parse(text).order, text
    except ValueError:
        return True, Version(0).order, text


def implied_between(low: Version, high: Version) -> list[str]:
    """A partial source has gaps, but numbers are not skipped: 3.88.0 implies 3.87.0."""
    minors = [Version(high.major, minor) for minor in range(high.minor + 1)]
    patches = [Version(high.major, high.minor, patch) for patch in range(1, high.patch)]
    return [str(version) for version in [*minors, *patches] if low < version < high]


@dataclass(frozen=True, slots=True)
class Clause:
    operator: str
    version: Version
    precision: int  # how many numbers were written; `~>` depends on it

    def allows(self, version: Version) -> bool:
        if self.operator != "~>":
            return bool(_COMPARISONS[self.operator](version, self.version))
        fixed = max(self.precision - 1, 1)
        return version >= self.version and version.numbers[:fixed] == self.version.numbers[:fixed]


@dataclass(frozen=True, slots=True)
class Constraint:
    clauses: tuple[Clause, ...] = ()

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(text: str) -> "Constraint":
        clauses = []
        for part in text.split(",") if text.strip() else ():
            match = _CLAUSE.fullmatch(part.strip())
            written = _VERSION.fullmatch(match[2]) if match else None
            if not match or not written:
                raise ValueError(f"{text!r} is not a version constraint such as '>= 5.0, < 7'")
            clauses.append(Clause(match[1] or "=", Version.parse(match[2]), written[1].count(".") + 1))
        return Constraint(tuple(clauses))

    def allows(self, version: Version | str) -> bool:
        parsed = Version.parse(version) if isinstance(version, str) else version
        return all(clause.allows(parsed) for clause in self.clauses)

    def for_core(self) -> "Constraint":
        """`required_version` is read by another library than a provider's, where `~> 1` has no ceiling."""
        return Constraint(
            tuple(
                replace(clause, operator=">=") if (clause.operator, clause.precision) == ("~>", 1) else clause
                for clause in self.clauses
            )
        )
