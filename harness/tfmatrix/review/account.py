"""The status of each edit. It is unanswered unless a rehearsal shows each setting that it changes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tfmatrix.changes.edits import WrittenEdit
from tfmatrix.changes.settings import INSTANCES, Setting
from tfmatrix.changes.symbols import ANSWERED, OPEN, rests_on
from tfmatrix.config.graph import address_in
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.results import CellResult, Finding
from tfmatrix.model.review import Edit, EditStatus
from tfmatrix.review.made_up import guesses_in
from tfmatrix.review.runs import Run
from tfmatrix.review.scope import RELEASE, Trial
from tfmatrix.support.text import listed
from tfmatrix.support.wording.edits import Inert, Open, Rehearsed

_STATUSES = {Open: EditStatus.UNANSWERED, Rehearsed: EditStatus.REHEARSED, Inert: EditStatus.INERT}


def edit(file: str, line: int, subject: str, why: Open | Rehearsed | Inert, *details: object) -> Edit:
    return Edit(file, line, _STATUSES[type(why)], why.format(*details), subject, why.name.lower())


@dataclass(frozen=True, slots=True)
class Lack:
    """What keeps a setting from an answer."""

    why: Open
    details: tuple[object, ...]
    inputs: tuple[str, ...] = ()  # the open inputs or data sources whose values would settle it
    finding: Finding | None = None  # that stood in the way

    @property
    def is_about_inputs(self) -> bool:
        return self.why in (Open.NOT_SHOWN, Open.NOT_REHEARSED, Open.ANSWER, Open.MOVED_KEY, Open.DRIFT)


class Account:
    """Of one folder with one set of variable files, in all of its environments."""

    def __init__(self, results: Mapping[Trial, Sequence[CellResult]]) -> None:
        self._runs = {trial: [Run(trial, result) for result in own] for trial, own in results.items()}
        self._everywhere = [run for runs in self._runs.values() for run in runs]

    def edits(self) -> Iterator[tuple[Trial, Edit, Lack | None]]:
        for trial in self._runs:
            lacks = {setting: self._lack(trial, setting) for setting in trial.settings}
            reached = {written: self._reached_by(trial, written) for written in trial.edits}
            # Whatever no edit is seen to reach is everyone's, so that a gap in the graph hides nothing.
            unclaimed = set(lacks).difference(*reached.values())
            for written, settings in reached.items():
                own = {setting: lacks[setting] for setting in sorted(settings | unclaimed, key=str)}
                yield trial, *self._status(trial, written, own)

    def _reached_by(self, trial: Trial, written: WrittenEdit) -> set[Setting]:
        if written.release:
            return {
                one
                for one in trial.settings
                if one.path == RELEASE and written.serves(trial.provider_of(one.unit))
            }
        if not written.subject:
            is_read = written.file in trial.comparison.files_read
            return {one for one in trial.settings if is_read and one.path != RELEASE}
        reach, own = trial.comparison.reach(written.units), written.path.partition(".")[0]
        return {
            one
            for one in trial.settings_in(reach)
            if one.path != RELEASE
            if own in ("", "count", "for_each", one.path.partition(".")[0]) or one.unit not in written.units
        }

    def _status(
        self, trial: Trial, written: WrittenEdit, lacks: Mapping[Setting, Lack | None]
    ) -> tuple[Edit, Lack | None]:
        place = written.file, written.line, written.subject
        lack = (
            Lack(written.stays_open, written.release or written.details)
            if written.stays_open
            else next(filter(None, lacks.values()), None)
        )
        untested = (entry for run in self._runs[trial] for entry in run.result.untested if entry.is_gap)
        if why_not := next((entry.why for entry in untested if entry.what == written.subject), None):
            lack = Lack(Open.NOT_RUN, (why_not,))
        if not lack and all(run.unvalidated for run in self._everywhere):
            lack = Lack(
                Open.NOT_VALIDATED, (next((run.unvalidated for run in self._everywhere), "it did not run."),)
            )
        in_scope = [setting for setting in lacks if trial.is_in_scope(setting.unit)]
        # What the base has done with such a block, only a state can say.
        is_history = written.subject.startswith(("moved ", "removed ", "import ")) and not in_scope
        if (cell := trial.cell) and cell.state and not written.stays_open:
            if not cell.is_on_a_state and (in_scope or is_history):
                lack = Lack(Open.NO_STATE, (cell.state_name,))
            for run in self._runs[trial] if is_history and not lack else ():
                if run.changes_any(written.units):
                    return edit(*place, Rehearsed.ON_STATE), None
                if trouble := run.trouble_with(written.units):
                    lack = Lack(Open.NOT_REHEARSED, (written.subject.partition(" ")[2], trouble))
        if lack:
            return edit(*place, lack.why, *lack.details), lack
        if in_scope:
            if written.release:
                return edit(*place, Rehearsed.RELEASE, *written.release), None
            return edit(*place, Rehearsed.DIFFERS, listed(list(map(str, in_scope)), 3)), None
        reaches = any(
            trial.comparison.kind(unit) in ("resource", "data", "provider")
            for unit in trial.comparison.reach(written.units)
        )
        why = (
            Inert.OUT_OF_SCOPE
            if lacks
            else Inert.ALIKE
            if reaches or written.file in trial.comparison.files_read
            else Inert.UNREACHED
        )
        return edit(*place, why if written.subject or why is not Inert.UNREACHED else Inert.UNREAD), None

    def _lack(self, trial: Trial, setting: Setting) -> Lack | None:
        if not trial.is_in_scope(setting.unit):
            return None
        value, kind, blocks = (
            trial.differences[setting],
            trial.comparison.kind(setting.unit),
            trial.blocks_for(setting),
        )
        opened, answered = (tuple(sorted(rests_on(value, source))) for source in (OPEN, ANSWERED))
        if kind == "data" and any(
            without_keys(address) == setting.unit for address in trial.comparison.after.overrides
        ):
            return Lack(Open.ANSWER, (setting, setting.unit))
        if setting.path == INSTANCES and opened and _moves_by_key(trial, setting.unit):
            return Lack(Open.MOVED_KEY, (setting.unit, _names(opened)))
        # Any value would show that an argument can change in place, so another environment's run will do.
        runs = self._everywhere if opened and setting.path != RELEASE else self._runs[trial]
        if setting.path == RELEASE:
            showing = [run for run in runs if setting.unit in run.planned or run.trouble_with(blocks)]
        elif kind in ("data", "ephemeral") or setting.path.startswith("lifecycle."):
            showing = runs  # what reads it is a setting of its own, and a condition changes no value
        else:
            showing = [run for run in runs if run.shows(setting)]
        troubles = [
            run.trouble_with(blocks)
            or (
                kind == "resource"
                and setting.unit not in run.planned
                and showing is not runs
                and "No plan held it."
            )
            for run in showing
        ]
        if troubles and not all(troubles):
            # A disk grows in place, and is replaced to shrink.
            is_ordered = any(run.changes_a_quantity(setting) for run in showing)
            guesses = tuple(guesses_in(setting, trial)) if is_ordered else ()
            return Lack(Open.MADE_UP, (setting, _names(guesses)), guesses) if guesses else None
        if trouble := next(
            filter(None, (*troubles, *(run.trouble_with(blocks) for run in self._runs[trial]))), None
        ):
            if unimported := [unit for run in self._runs[trial] for unit in sorted(run.unimported & blocks)]:
                return Lack(Open.NOT_IMPORTED, (unimported[0],))
            if guesses := tuple(guesses_in(setting, trial)):
                return Lack(Open.MADE_UP, (setting, _names(guesses)), guesses)
            found = filter(None, (run.behind(trouble) for run in (*showing, *self._runs[trial])))
            unset = trial.unset_behind(blocks)
            return Lack(Open.NOT_REHEARSED, (setting.unit, trouble), unset, finding=next(found, None))
        subject = setting.unit if setting.path == RELEASE else setting
        if answered:
            return Lack(Open.ANSWER, (subject, listed(answered, 3)), answered)
        if opened and not trial.is_module:
            return Lack(Open.MADE_UP, (subject, _names(opened)), opened)
        return Lack(Open.NOT_SHOWN, (subject,), opened)


def _names(inputs: Sequence[str]) -> str:
    return listed([name if "." in name else f"var.{name}" for name in inputs], 3)


def _moves_by_key(trial: Trial, unit: str) -> bool:
    for prefix, module in trial.comparison.graphs[1].modules.items():
        for file, end in module.inside("moved", "from", "to"):
            address = trial.comparison.renamed(prefix + (address_in(end.value) or ""))
            if f"{unit}.".startswith(f"{address}.") and re.search(r'\[\\?"', file.document.text(end)):
                return True
    return False
