"""A replacement says nothing of a deployment if the value that tfmatrix made up is all that differs."""

from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.changes.settings import INSTANCES, Setting
from tfmatrix.changes.symbols import OPEN, rests_on
from tfmatrix.hcl.values import UNKNOWN, Value
from tfmatrix.model.addresses import member_path, without_keys
from tfmatrix.model.results import CauseKind, CellResult, Finding, Stage, Verdict
from tfmatrix.review.scope import RELEASE, Trial
from tfmatrix.support.deciding import decided
from tfmatrix.support.wording.reasons import Doubt, GapKind


def with_doubts(result: CellResult, trial: Trial) -> CellResult:
    """Such a change is `inconclusive`, and so is one that follows from it alone."""
    changes = [
        f
        for f in result.findings
        if f.stage is Stage.UPGRADE and f.kind in (Verdict.REPLACE, Verdict.DESTROY)
    ]
    doubted = {id(f): names for f in changes if (names := _rests_on_a_guess(f, trial))}
    if not doubted:
        return result
    known = 0
    while known < len(doubted):
        known = len(doubted)
        certain = {f.address for f in changes if id(f) not in doubted}
        guessed = {f.address: doubted[id(f)] for f in changes if f.address not in certain}
        causes = ((id(f), f.cause.subject) for f in changes if f.cause and f.cause.kind is CauseKind.RESOURCE)
        doubted |= {key: guessed[subject] for key, subject in causes if subject in guessed}
    findings = (
        replace(
            f,
            kind=Verdict.INCONCLUSIVE,
            doubt=Doubt.INVENTED.key,
            notes=(Doubt.INVENTED.format(doubted[id(f)]),),
        )
        if id(f) in doubted
        else f
        for f in result.findings
    )
    return decided(result, findings, (gap for gap in result.gaps if gap.kind != GapKind.DOUBT.key))


def _rests_on_a_guess(finding: Finding, trial: Trial) -> str:
    unit, path = (
        trial.comparison.renamed(without_keys(finding.address or "")),
        member_path(finding.name or ""),
    )
    settings = [one for one in trial.settings_in([unit]) if f"{path}.".startswith(f"{one.path}.")]
    guesses = [guesses_in(setting, trial) for setting in settings]
    return ", ".join(f"var.{name}" for name in guesses[0]) if guesses and all(guesses) else ""


def guesses_in(setting: Setting, trial: Trial) -> list[str]:
    """The open inputs that only one side rests on, if their real values may make the two sides equal."""
    old, new = trial.differences[setting].data if setting.path != RELEASE else (Value([]), Value([]))
    names = sorted(rests_on(old, OPEN) ^ rests_on(new, OPEN))
    if trial.is_module or not names:
        return []
    is_paired = setting.path != INSTANCES and len(old.data) == len(new.data)
    return names if not is_paired or all(map(_may_be_equal, old.data, new.data)) else []


def _may_be_equal(one: Value, other: Value) -> bool:
    first, second = sorted(("".join(_pieces(value)).split("\0") for value in (one, other)), key=len)
    if len(second) == 1:
        return first == second
    if len(first) == 1:
        is_longer = len(first[0]) > len("".join(second))
        return is_longer and first[0].startswith(second[0]) and first[0].endswith(second[-1])
    starts, ends = (sorted((first[at], second[at]), key=len) for at in (0, -1))
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])


def _pieces(value: Value) -> Iterator[str]:
    """Its text, with a NUL for each part that is not known."""
    match value.term if value.data is UNKNOWN else None:
        case ("template", *parts):
            yield from (piece for part in parts for piece in _pieces(part))
        case ("in" | "attribute", *_, inner) | ("as", inner, _):
            yield from _pieces(inner)
        case _:
            yield str(value.data) if isinstance(value.data, str | int | float) else "\0"
