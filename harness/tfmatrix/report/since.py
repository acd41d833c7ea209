"""What `tfmatrix since` prints."""

from collections.abc import Iterator, Mapping, Sequence

from tfmatrix.index.names import Name
from tfmatrix.index.timeline import NameState, Timeline, Transition
from tfmatrix.model.releases import GOOGLE
from tfmatrix.model.versions import Version
from tfmatrix.report.document import Item

States = Mapping[str, Mapping[str, NameState]]  # by provider, and then by ascending release


def document(states: States) -> dict[str, object]:
    return {provider: _entry(Timeline.of(known.items())) for provider, known in states.items()}


def _entry(timeline: Timeline) -> dict[str, object] | None:
    if not timeline.changes:
        return None
    bounds = {"added": timeline.added, "deprecated": timeline.deprecated, "removed": timeline.removed}
    entry: dict[str, object] = {key: change and change.release for key, change in bounds.items()}
    if gaps := {key: [c.previous, c.release] for key, c in bounds.items() if c and not c.is_exact}:
        entry["gaps"] = gaps
    if len(timeline.spans) > 1:
        entry["spans"] = [[came.release, went and went.release] for came, went in timeline.spans]
    return entry


def describe(name: Name, states: States, *, bisected: bool) -> Iterator[Item]:
    rows = []
    for provider, known in states.items():
        lines = list(_history(known)) if known else [_why_unknown(bisected)]
        rows += [(f"{'' if position else provider:13}{line}",) for position, line in enumerate(lines)]
    yield Item((str(name),), rows)
    if not bisected:
        yield Item(
            (f"--bisect asks the binaries of google-beta, and of google after {[*states[GOOGLE]][-1]}.",)
        )


def _why_unknown(bisected: bool) -> str:
    return "not known: no source has a release that can be read" if bisected else "not known"


def _history(known: Mapping[str, NameState]) -> Iterator[str]:
    timeline, newest = Timeline.of(known.items()), [*known][-1]
    before = None
    for change in timeline.changes:
        yield f"{_event(before, change.state)} {_when(change)}"
        before = change.state
    if not timeline.changes:
        yield f"not found, up to {newest}"
    elif not timeline.removed:
        yield f"still in {newest}, the newest release known"


def _event(before: NameState | None, after: NameState) -> str:
    if after is NameState.ABSENT:
        return "removed"
    if before in (None, NameState.ABSENT):
        return ("added again" if before else "added") + (
            ", as deprecated," if after is NameState.DEPRECATED else ""
        )
    return "deprecated" if after is NameState.DEPRECATED else "no longer deprecated"


def _when(change: Transition) -> str:
    if change.previous is None:
        return f"in {change.release} or earlier: no older release is known"
    if not change.is_exact:
        return f"in {change.release} or earlier: the releases between {change.previous} and it are missing"
    if Version.parse(change.previous).major < Version.parse(change.release).major:
        return f"in {change.release} (the release known before it is {change.previous})"
    return f"in {change.release}"


def not_found(name: Name, states: States, meant: Sequence[Name]) -> str:
    searched = " or ".join(f"{provider} up to {[*known][-1]}" for provider, known in states.items() if known)
    unasked = "".join(f" {provider} could not be asked." for provider, known in states.items() if not known)
    fix = "".join(f"\n  {other}" for other in meant)
    return f"{name} is not in {searched}.{unasked} " + (
        f"Did you mean:{fix}" if meant else "Check its spelling."
    )
