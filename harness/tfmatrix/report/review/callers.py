"""What a change does to variables, outputs and versions, and the release that this calls for."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from tfmatrix.model.results import Results
from tfmatrix.model.review import FolderRole, InterfaceChange, Presence, Review
from tfmatrix.report.document import Item, Strong, names, quoted
from tfmatrix.report.environments import folder_of, folders
from tfmatrix.report.groups import grouped
from tfmatrix.report.review.findings import CellFinding, marked
from tfmatrix.support.text import Code, Phrase

_VERSION = re.compile(r"(.*?)(\d{1,9})\.(\d{1,9})\.(\d{1,9})")


def name_count(changes: Iterable[InterfaceChange]) -> int:
    return len({(folder_of(change.fixture), change.name) for change in changes})


def interface(changes: Sequence[InterfaceChange], review: Review) -> Iterator[Item]:
    """Folders with the same changes are one entry."""
    touched = {each.fixture: each for each in review.touched}
    own = grouped(sorted(changes, key=lambda change: change.accepted), lambda c: (c.fixture, c.accepted))

    def title_of(fixture: str) -> tuple[str, str]:
        each = touched.get(fixture)
        has_callers = changes[0].breaking or (each and each.role is FolderRole.MODULE)
        is_deleted = each and each.presence is Presence.DELETED
        return "For callers of " if has_callers else "In ", ", now deleted" if is_deleted else ""

    alike = grouped(own, lambda key: (title_of(key[0]), key[1], *((c.name, c.change) for c in own[key])))
    for keys in alike.values():
        (start, end), is_accepted = title_of(keys[0][0]), keys[0][1]
        lines = [
            (
                "Each of " if same[1:] else "",
                *names((change.name for change in same), 12),
                " ",
                *quoted(words),
            )
            for words, same in grouped(own[keys[0]], lambda change: change.change).items()
        ]
        yield Item((*marked(is_accepted), start, *folders(fixture for fixture, _ in keys), end), lines)


def release(results: Results, found: Sequence[CellFinding]) -> Phrase:
    """By semantic versioning, if modules are compared with a tag. To accept a break does not undo it."""
    review = results.review
    assert review
    modules = [each for each in review.touched if each.role is FolderRole.MODULE]
    if not (review.from_tag and modules):
        return ()
    homes = {folder_of(each.fixture) for each in modules}
    own = [each for each in found if each.role is FolderRole.MODULE or _home_of_cause(each) in homes]
    changes = [change for change in results.interface if folder_of(change.fixture) in homes]
    reasons = {
        "major": {
            "it destroys or replaces resources": any(each.is_lost for each in own),
            "it brings new errors": any(each.is_new_error for each in own),
            "it may break callers' code": any(change.breaking for change in changes),
        },
        "minor": {
            "it adds a module": any(each.presence is Presence.ADDED for each in modules),
            "it changes variables, outputs or versions without a break": bool(changes),
            "it creates or changes resources": any(e.is_planned and not e.finding.state_only for e in own),
        },
        "patch": {"no change for callers was found": True},
    }
    bump = next(bump for bump, facts in reasons.items() if any(facts.values()))
    is_open = bump != "major" and (review.unanswered or results.incomplete)
    number = _next_version(review.base, bump)
    return (
        "As a release",
        *(() if "." in homes else (" of ", *folders(sorted(homes)))),
        ", this calls for ",
        Strong(f"{'at least ' if is_open else ''}a {bump} version"),
        *((", ", Code(number)) if number else ()),
        f": {', and '.join(words for words, is_so in reasons[bump].items() if is_so)}.",
    )


def _home_of_cause(each: CellFinding) -> str | None:
    """A caller's finding counts against the module that was edited, and not if the caller was."""
    file = each.finding.cause.file if each.finding.cause else each.finding.file
    return (posixpath.dirname(each.path(file)) or ".") if file else None


def _next_version(tag: str, bump: str) -> str:
    if not (match := _VERSION.fullmatch(tag)):
        return ""
    major, minor, patch = map(int, match.groups()[1:])
    if bump == "major" and major:  # before 1.0.0, a break takes the next minor number
        return f"{match[1]}{major + 1}.0.0"
    return f"{match[1]}{major}.{minor}.{patch + 1}" if bump == "patch" else f"{match[1]}{major}.{minor + 1}.0"
