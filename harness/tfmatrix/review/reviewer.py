"""A review from its cells to its account: which to run, and what their results say of each edit."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from tfmatrix.changes.edits import WrittenEdit, edits_between
from tfmatrix.changes.units import changed_data, doubting, with_unit_edits, written_place
from tfmatrix.config.filenames import is_configuration
from tfmatrix.config.packages import join, parent
from tfmatrix.config.roles import is_deployment, is_example
from tfmatrix.exploration.coverage import plan_passed
from tfmatrix.matrix.folders import FIXTURE_FILES
from tfmatrix.model.cells import Cell
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.explored import environment_name
from tfmatrix.model.results import CellResult, Finding
from tfmatrix.model.review import Edit, united
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.review.account import Account, edit
from tfmatrix.review.addressing import out_of_scope_findings
from tfmatrix.review.answers import Answer
from tfmatrix.review.releases import Releases, release_edits
from tfmatrix.review.scope import Trial, trials
from tfmatrix.review.stacks import ChangedOutputs
from tfmatrix.selection.change import ReviewedFolders
from tfmatrix.selection.modules import RequirementsReader
from tfmatrix.support.wording.edits import Inert, Open, Rehearsed

# A cell's own result and those of its explored inputs. None if the options leave the cell out.
ResultsOf = Callable[[Cell], Sequence[CellResult] | None]


@dataclass(eq=False)
class Folder:
    """A touched folder with one set of variable files, or one of its declared variants."""

    cell: Cell
    trials: list[Trial] = field(default_factory=list)  # none if it has no two sides that can be read
    findings: list[Finding] = field(default_factory=list)  # that show in its files alone
    edits: list[Edit] = field(default_factory=list)  # that need no run

    @cached_property
    def to_run(self) -> list[Trial]:
        """Each in which something differs, or else the first, which shows that the edits are valid."""
        runnable = [trial for trial in self.trials if trial.cell]
        return [trial for trial in runnable if trial.differences] or runnable[:1]

    @cached_property
    def cells(self) -> list[Cell]:
        return [trial.cut_down() for trial in self.to_run] or [self.cell]


class Reviewer:
    def __init__(self, change: ReviewedFolders, reader: RequirementsReader) -> None:
        self._change, self._reader, self._builder = change, reader, reader.builder
        self._outputs = ChangedOutputs()
        self._answers: dict[str, Answer] = {}  # by the path of a fixture.yaml
        self.folders: dict[str, Folder] = {}  # by its cell's id

    def take(self, cells: Sequence[Cell]) -> bool:
        """Whether they change an output in a way that was not known, so that its readers are touched too."""
        known = len(self._outputs)
        for cell in cells:
            folder = Folder(cell)
            with suppress(ConfigError, RecursionError):  # its cell says what is wrong, and answers nothing
                if cell.baseline and not (cell.error or cell.skip):
                    self._compare(folder)
            is_hit = not folder.trials or any(
                trial.settings
                or any(one.stays_open or (one.subject and _is_unit(trial)) for one in trial.edits)
                or trial.loses_a_value
                for trial in folder.trials
            )
            if cell.fixture not in self._change.beyond and (
                is_hit or cell.fixture not in self._change.optional
            ):
                self.folders[cell.id] = folder
        return len(self._outputs) > known

    def account(self, results_of: ResultsOf) -> tuple[Edit, ...]:
        edits = [
            edit(entry.what, 1, "", Open.NOT_RUN if entry.is_gap else Inert.PASSED_OVER, entry.why)
            for entry in self._change.untested
        ]
        for folder in self.folders.values():
            if any(results_of(cell) is not None for cell in folder.cells):
                edits += folder.edits
                edits += (
                    self._of_trials(folder, results_of)
                    if folder.trials
                    else self._of_whole(folder, results_of)
                )
        texts = {file: answer.text for file, answer in self._answers.items()}
        return united(replace(one, answer=texts.get(one.answer_in, "")) for one in edits)

    def deployed_modules(self) -> set[str]:
        """The fixtures of the modules whose callers are here, and were rehearsed with them."""
        folders = (folder for folder in self.folders.values() if folder.trials)
        return {folder.cell.fixture for folder in folders if self._is_deployed_by_another(folder.trials[0])}

    def _of_trials(self, folder: Folder, results_of: ResultsOf) -> Iterator[Edit]:
        results = {t: results_of(t.cell) if t.cell and t in folder.to_run else () for t in folder.trials}
        is_deployed = self._is_deployed_by_another(folder.trials[0])
        for trial, one, lack in Account({t: own for t, own in results.items() if own is not None}).edits():
            sides = trial.comparison.before.assembly, trial.comparison.after.assembly
            path, line = written_place(*sides, one.file, one.line)
            one = replace(one, file=path, line=line)
            if lack and lack.is_about_inputs and is_deployed:
                one = edit(one.file, one.line, one.subject, Inert.UNUSED)
            elif lack:
                home = trial.comparison.after.assembly.home
                if (file := join(home, "fixture.yaml")) not in self._answers:
                    self._answers[file] = Answer(home, self._change.environments(home))
                if self._answers[file].add(lack, one.subject, trial, folder.cell):
                    one = replace(one, answer_in=file)
            yield replace(one, environments=(_name(trial.cell or folder.cell),))

    def _is_deployed_by_another(self, trial: Trial) -> bool:
        """Then the inputs of those deployments are the ones that count."""
        home = trial.comparison.after.assembly.root.folder
        return trial.is_module and home != "." and home in self._called

    @cached_property
    def _called(self) -> set[str]:
        """The local modules of the deployments. It is asked for once all folders are taken."""
        roots = (
            folder.trials[0].comparison.after.assembly.root
            for folder in self.folders.values()
            if folder.trials
        )
        return {
            module.folder
            for root in roots
            if is_deployment(root) and not is_example(root)
            for _, module in root.instances()
            if not module.mount.source
        }

    def _of_whole(self, folder: Folder, results_of: ResultsOf) -> Iterator[Edit]:
        """A new folder or environment can lose nothing. One that cannot be read has no answer."""
        cell, [result, *_] = folder.cell, results_of(folder.cell) or ()
        is_new = not cell.baseline and result.complete and (plan_passed(result) or result.findings)
        reason = next(iter(result.incomplete), "Its two sides could not be compared.")
        why = Rehearsed.NEW if is_new and not cell.skip else Open.NOT_RUN
        for path in self._change.touched[cell.fixture].through or [cell.fixture]:
            yield replace(edit(path, 1, "", why, cell.skip or reason), environments=(_name(cell),))

    def _compare(self, folder: Folder) -> None:
        cell, start, change = folder.cell, folder.cell.starting_side(), self._change
        before, after = (
            self._builder.source(one.configuration, one.core, one.provider) for one in (start, cell)
        )
        old, new = Releases(start, self._builder), Releases(cell, self._builder)
        if refused_release := new.refusing(cell.provider, change.pinned):
            folder.cell = replace(
                cell, skip=refused_release
            )  # any other release would answer another question
            return

        def listed(name: str) -> Sequence[str]:
            return self._reader.resolver.listing(name, cell.core.name).versions

        edits = [
            *with_unit_edits(edits_between(before, after), before, after),
            *release_edits(cell, old, new, listed, change.pinned),
            *_of_fixture_file(start, cell, join(after.home, "fixture.yaml")),
        ]
        if cell.is_on_a_state:
            edits = [replace(one, stays_open=None) if one.stays_open is Open.DRIFT else one for one in edits]
        through = set(change.touched[cell.fixture].through)
        # What Terragrunt reads shows in the edits above, unless Terraform reads it too.
        rendered = {path for side in (before, after) if side.unit for path in side.unit.files.paths}
        copied = changed_data(before, after)
        data = (change.data_files & through) - rendered | copied
        edited = {written_place(before, after, one.file, one.line)[0] for one in edits}
        edited |= {after.root.mount.package.resolve(path) or path for path in edited}  # behind a link
        folder.edits = [*_without_edits(through - data - edited, before, after)]
        borrowed = [*self._outputs.read_by(cell, self._builder)]
        every = [*edits, *(WrittenEdit(path, 1, "") for path in sorted(data)), *borrowed]
        folder.trials = trials(
            cell,
            self._builder,
            doubting(every, before.unit, after.unit),
            change.data_files | copied if data or borrowed else data,  # a state's owner may read any of them
            [one.release[0] for one in edits if one.release and not one.stays_open],
            cell.configuration.out_of_scope + self._builder.out_of_scope,
            change.set_from_outside(cell, after),
        )
        refused = {(finding.name, finding.detail) for finding in old.refused_locks()}
        found = [replace(f, in_base=(f.name, f.detail) in refused) for f in new.refused_locks()]
        for trial in folder.trials:
            found += out_of_scope_findings(trial)
            self._outputs.add(trial)
        folder.findings = [*dict.fromkeys(found)]


def _of_fixture_file(start: Cell, cell: Cell, file: str) -> Iterator[WrittenEdit]:
    if start.configuration.workspace != cell.configuration.workspace:
        yield WrittenEdit(file, 1, "workspace", stays_open=Open.BACKEND)
    if start.configuration.override_data != cell.configuration.override_data:
        yield WrittenEdit(file, 1, "override_data", frozenset(cell.configuration.override_data))


def _without_edits(paths: set[str], before: Assembly, after: Assembly) -> Iterator[Edit]:
    """Changed files in which the two sides mean the same, unless the core did not load them."""
    top = after.root.mount.package
    named = (join(side.root.folder, o.file) for side in (before, after) for o in side.shared.origins.values())
    loaded = {top.resolve(path) or path for path in named}
    folders = {parent(path) for path in loaded}
    for path in paths:
        if after.unit and not (is_configuration(posixpath.basename(path)) and parent(path) in folders):
            yield edit(
                path, 1, "", Inert.RENDERS_ALIKE
            )  # also another module, which its source might have been
            continue
        is_loaded = not is_configuration(posixpath.basename(path)) or (top.resolve(path) or path) in loaded
        why = Inert.DECLARES if posixpath.basename(path) in FIXTURE_FILES else Inert.LAYOUT
        yield edit(path, 1, "", why if is_loaded else Open.NOT_LOADED)


def _is_unit(trial: Trial) -> bool:
    return bool(trial.comparison.after.assembly.unit)


def _name(cell: Cell) -> str:
    return environment_name(cell.fixture, cell.variant)
