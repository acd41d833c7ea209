"""What `review` adds to `results.json`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

ACCEPT = "tfmatrix accept"  # begins a comment on a pull request that adds to `--accept`


@dataclass(frozen=True, slots=True)
class InterfaceChange:
    fixture: str
    name: str  # `var.NAME`, `output.NAME`, `terraform` or a provider
    change: str  # words that follow the name
    breaking: bool
    accepted: bool = False  # `--accept` lets it through


class Presence(StrEnum):
    CHANGED = "changed"
    ADDED = "added"  # so it gets a first plan only
    DELETED = "deleted"  # so nothing runs


class FolderRole(StrEnum):
    MODULE = "module"  # others call it
    EXAMPLE = "example"
    DEPLOYMENT = "deployment"


@dataclass(frozen=True, slots=True)
class Touched:
    """A folder, or a folder with one of its variable files. Paths start at the top of the repository."""

    fixture: str
    presence: Presence
    through: tuple[str, ...]  # the changed files that it reads
    moved_from: str | None = None
    backend_changed: bool = False
    role: FolderRole | None = None  # None if it cannot be read


class EditStatus(StrEnum):
    """Most pressing first."""

    UNANSWERED = "unanswered"
    REHEARSED = "rehearsed"
    INERT = "inert"


@dataclass(frozen=True, slots=True)
class Edit:
    """One changed thing between the two sides."""

    file: str  # from the top of the repository
    line: int
    status: EditStatus
    why: str
    subject: str = ""  # such as `google_x.y.location` or `var.env`; empty for a whole file
    reason: str = ""  # a name for `why`
    environments: tuple[str, ...] = ()  # where it has that status, each as a fixture and perhaps a variant
    answer: str = ""  # lines that would answer it, for the fixture.yaml that `answer_in` names
    answer_in: str = ""

    @property
    def identity(self) -> tuple[str, int, str]:
        return self.file, self.line, self.subject


@dataclass(frozen=True, slots=True)
class Review:
    base: str  # as the user named it
    commit: str  # where the rehearsals start
    directory: str = "."
    from_merge_base: bool = False  # `base` is a branch that has moved on since `commit`
    touched: tuple[Touched, ...] = ()
    accept: tuple[str, ...] = ()  # globs
    edits: tuple[Edit, ...] | None = None  # None in the results of a release that kept no account
    from_tag: bool = False
    head: str = ""  # the newest commit of the pull request, once a job of that has reported the review
    accepted_by: tuple[str, ...] = ()  # those who added to `accept` there

    @property
    def unanswered(self) -> list[Edit]:
        return [edit for edit in self.edits or () if edit.status is EditStatus.UNANSWERED]


def united(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Each edit with its most pressing status, and once for each answer that it needs."""
    statuses: dict[tuple[str, int, str], EditStatus] = {}
    kept: dict[tuple[tuple[str, int, str], str, str], Edit] = {}
    for one in sorted(edits, key=lambda one: [*EditStatus].index(one.status)):
        if statuses.setdefault(one.identity, one.status) is one.status:
            need = (one.why, one.answer_in) if one.status is EditStatus.UNANSWERED else ("", "")
            first = kept.get(key := (one.identity, *need), one)
            kept[key] = replace(first, environments=tuple(sorted({*first.environments, *one.environments})))
    return tuple(kept[key] for key in sorted(kept))
