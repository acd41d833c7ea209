"""One set of inputs, rehearsed from the old code to the new and created afresh with both."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice
from typing import Any

from tfmatrix.config.evaluator import Evaluator
from tfmatrix.config.graph import graph_of
from tfmatrix.engine.engine import Engine
from tfmatrix.engine.host import Created
from tfmatrix.findings.leaving_out import REFUSED
from tfmatrix.migrate.arguments import Knowledge, owner_of
from tfmatrix.migrate.objects import (
    OWN_LABELS,
    Difference,
    Made,
    are_equal,
    differences,
    is_named_alike,
    leaves,
    values_at,
)
from tfmatrix.migrate.sites import ABOUT_DESTROY, Path, attribute_at, holds
from tfmatrix.model.addresses import member_path, without_keys
from tfmatrix.model.api import ObjectAge
from tfmatrix.model.cells import Cell
from tfmatrix.model.results import ERRORS, UNDECIDED, CellResult, Finding, LeftOut, Stage, Verdict
from tfmatrix.model.schemas import BlockSchema
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.support.text import listed
from tfmatrix.support.wording.reasons import Doubt
from tfmatrix.terraform.diagnostics import address_of
from tfmatrix.terraform.plan import UNKNOWN

_LAYERS_OF_ERRORS = 6
_EMPTY = ("null", '""', "[]", "{}", "false", "0")
_CHANGES = (Verdict.REPLACE, Verdict.DESTROY, Verdict.UPDATE, Verdict.PERMADIFF)


class Weight(Enum):
    ERROR = auto()
    CHANGE = auto()  # the two sides do not mean the same
    DOUBT = auto()  # an update that may well send what the object has already
    LOSS = auto()  # of a field of the API. It counts against an edit of that resource, and is a gap
    HINT = auto()  # of a `false` or 0, which counts only against an edit that is named alike
    NOTE = auto()
    EXCUSED = auto()  # a field of the API that differs, and of which a rule says that it means the same


@dataclass(frozen=True, slots=True)
class Objection:
    weight: Weight
    unit: str  # a block's address, without instance keys; empty if that is not known
    text: str
    path: Path = ()  # of an attribute, or for a `LOSS` or `HINT` of a field
    before: tuple[Any, ...] = field(default=(), compare=False)
    finding: Finding | None = field(default=None, compare=False)


@dataclass(eq=False)
class Trial:
    cell: Cell  # without the parts that had errors
    assembly: Assembly  # of the code as it is
    known: Knowledge
    results: list[CellResult]  # the last is the upgrade's
    twins: list["Trial"]  # if it is on a user's state: those that start from the code alone
    created: Iterator[Created] = field(default_factory=lambda: iter(()))

    @staticmethod
    def run(engine: Engine, trial: "Trial", is_hopeless: Callable[["Trial"], bool]) -> "Trial":
        """Around each error, unless an edit is to blame for it."""
        cell = trial.cell
        for _ in range(_LAYERS_OF_ERRORS):
            last = trial.results[-1]
            parts = tuple(dict.fromkeys([*last.left_out, *(last.refused or trial._failing_late())]))
            if is_hopeless(trial):
                return trial
            if parts == last.left_out and last.baseline:
                break
            cell = cell.without(parts)
            trial.results += engine.run([cell if parts == last.left_out else replace(cell, baseline=None)])
        trial.cell = cell.without(trial.result.left_out)
        if trial.result.rehearsed and not cell.is_on_a_state:
            trial.created = engine.created(trial.cell)
        return trial

    def _failing_late(self) -> Iterator[LeftOut]:
        """Resources whose errors show only once their values are known, if they hold others back."""
        blocks, result = graph_of(self.assembly.root).blocks, self.result
        failed = {
            without_keys(f.address or ""): f
            for f in result.findings
            if (f.kind in ERRORS and not result.rehearsed) or f.doubt == Doubt.BASELINE_FAILED.key
        }
        is_holding_back = not result.rehearsed or set(map(without_keys, result.not_rehearsed)) - failed.keys()
        for unit, finding in failed.items() if is_holding_back else ():
            if (found := blocks.get(unit)) and found[1].kind in ("resource", "data"):
                yield LeftOut(
                    unit, "", "", found[0].provider_of(found[1]), REFUSED, finding.file, finding.line
                )

    @property
    def result(self) -> CellResult:
        return self.results[-1]

    @cached_property
    def _sides(self) -> list[Created]:
        return [*islice(self.created, 2)]

    @property
    def failure(self) -> str:
        """Of a fresh create, without its details, which nothing has masked."""
        for side, name in zip(self._sides, ("old", "new"), strict=False):
            for outcome in (one for one in side.outcomes if not one.succeeded):
                places = {without_keys(address_of(error) or "") for error in outcome.errors} - {""}
                at = f" at {listed(sorted(places), 3)}" if places else ""
                return f"the {outcome.step} step of a fresh create with the {name} code failed{at}"
        return ""

    @cached_property
    def made(self) -> tuple[Made, Made] | None:
        sides = [Made(one.state, one.objects) for one in self._sides if one.state]
        return (sides[0], sides[1].named_as_in(sides[0])) if len(sides) == 2 else None

    @cached_property
    def compared(self) -> set[str]:
        """The instances for which all three questions have an answer."""
        if not self.made:
            return set()
        old, new = self.made
        doubted = {without_keys(f.address or "") for f in self.result.findings if f.kind in UNDECIDED}
        read = old.answers.keys() - old.resources.keys()
        both = {*self.result.rehearsed, *read, *self._restless()} & old.answers.keys() & new.answers.keys()
        return {address for address in both if without_keys(address) not in doubted}

    def _restless(self) -> Iterator[str]:
        """Those for which the old release never settles, but only in arguments that the new one lacks."""
        blocks = graph_of(self.assembly.root).blocks
        for change in self._sides[0].outcomes[-1].changes if Stage.UPGRADE in self.result.stages else ():
            block = blocks.get(without_keys(change.address))
            now = self.known.schemas_of(*block)[1] if block else None
            paths = [tuple(member_path(one.path).split(".")) for one in change.attributes]
            if now and paths and not any(holds(now, path) for path in paths):
                yield change.address

    def evaluator(self, kind: Any = Evaluator, side: int = 0, assembly: Assembly | None = None) -> Any:
        """With all that one side's state knows."""
        assembly, chosen = assembly or self.assembly, self.cell.configuration
        inputs = assembly.inputs.invented | chosen.explored | assembly.inputs.given
        answers = self.made[side].answers if self.made else {}
        return kind(assembly.root, inputs, chosen.workspace or "default", answers)

    @property
    def errors(self) -> list[Objection]:
        findings = dict.fromkeys(f for result in self.results for f in result.findings if f.kind in ERRORS)
        return [
            Objection(Weight.ERROR, without_keys(f.address or ""), f.summary, _path(f), finding=f)
            for f in findings
        ]

    @cached_property
    def objections(self) -> list[Objection]:
        return [*dict.fromkeys([*self.errors, *self._of_the_plan(), *self._of_fresh_creates()])]

    def _of_the_plan(self) -> Iterator[Objection]:
        changes = [f for f in self.result.findings if f.kind in _CHANGES and not f.state_only]
        replaced_on = {f.objects for f in changes if f.kind is Verdict.REPLACE and not _is_unknown(f)}
        for finding in changes:
            path, before = _path(finding), finding.changes[0].before if finding.changes else ""
            follows = _is_unknown(finding) and replaced_on & {None, finding.objects}
            is_listed = path and ABOUT_DESTROY.search(path[-1]) and not self._is_written(finding)
            if not follows and not (is_listed and finding.kind is Verdict.UPDATE):  # by the fresh creates
                is_plain = re.fullmatch(r'"[^"\\]*"|true|false|\d+', before) and not self.cell.is_on_a_state
                weight, text = self._weighed(finding, ".".join(path), before in _EMPTY)
                values = (json.loads(before),) if is_plain else ()
                yield Objection(weight, without_keys(finding.address or ""), text, path, values, finding)

    def _weighed(self, finding: Finding, name: str, was_empty: bool) -> tuple[Weight, str]:
        is_only_old = finding.objects is ObjectAge.OLD
        if finding.kind is Verdict.REPLACE and was_empty and self._is_derived(finding):
            # It hides the resource's other changes, unless new objects were rehearsed too.
            text = f"an old object is replaced if it lacks `{name}`, which Google fills in"
            return Weight.NOTE if is_only_old else Weight.DOUBT, text
        if finding.kind is Verdict.UPDATE and finding.stage is Stage.UPGRADE and name:
            if OWN_LABELS.fullmatch(last := name.rpartition(".")[2]):
                return Weight.NOTE, f"the first apply fills in `{last}`, and sends the same labels"
            if was_empty and (is_only_old or any(one._is_derived(finding) for one in (self, *self.twins))):
                return Weight.NOTE, f"an old object that lacks `{name}` gets it in place"
            if self.cell.is_on_a_state and self._sends_nothing(finding, was_empty):
                return Weight.NOTE, f"on your state, `{name}` is planned in place"
            if was_empty and self._is_new(finding):
                return Weight.DOUBT, f"the first apply sends an update for `{name}`"
        return Weight.CHANGE, f"the upgrade is not clean: {finding.summary}"

    def _sends_nothing(self, finding: Finding, was_empty: bool) -> bool:
        """Nothing is applied to a user's state, so its twins have to tell."""
        if was_empty and _is_unknown(finding) and self._is_new(finding):
            return True
        told = (one for twin in self.twins for one in twin.result.findings if one.state_only)
        return any((one.address, one.name) == (finding.address, finding.name) for one in told)

    def _is_new(self, finding: Finding) -> bool:
        found = graph_of(self.assembly.root).blocks.get(without_keys(finding.address or ""))
        was = self.known.schemas_of(*found)[0] if found else None
        return bool(was and not holds(was, _path(finding)))

    def _is_derived(self, finding: Finding) -> bool:
        """Whether the planned value is what the old code gets too, on an object that has all its fields."""
        held = self.made[0].resources.get(finding.address or "", {}) if self.made else {}
        values = values_at(held, _path(finding)) if finding.changes else []
        return bool(values) and finding.changes[0].after in map(
            json.dumps, (values, *values[: values[1:] == []])
        )

    def _is_written(self, finding: Finding) -> bool:
        found = graph_of(self.assembly.root).blocks.get(without_keys(finding.address or ""))
        return bool(
            found and any(at == _path(finding) for _, block in found[1].parts for at, _ in block.paths())
        )

    def _of_fresh_creates(self) -> Iterator[Objection]:
        if not self.made:
            return
        old, new = self.made
        fields: dict[str, dict[Path, Difference]] = {}
        # What one side could not create has a gap, and no difference.
        lacking = old.resources.keys() ^ new.resources.keys()
        # One release may look up an object that the other has no use for.
        looked_up = {
            key.removesuffix("#made-up")
            for key in old.objects.keys() ^ new.objects.keys()
            if key.endswith("#made-up")
        }
        for key in sorted(
            key for key in {*old.objects, *new.objects} if key.removesuffix("#made-up") not in looked_up
        ):
            if changed := differences(old.objects.get(key, Counter()), new.objects.get(key, Counter())):
                for address in (old if key in old.objects else new).owners(key) or [""] * (not lacking):
                    fields.setdefault(address, {}).update(changed)
        for address in ("", *sorted(old.resources.keys() & new.resources.keys())):
            yield from self._of_resource(address, fields.get(address, {}))
        for name in sorted({*old.outputs, *new.outputs}) if not lacking else ():
            if not are_equal(old.outputs.get(name), new.outputs.get(name), old, new):
                yield Objection(Weight.CHANGE, f"output.{name}", f"the output `{name}` has another value")

    def _of_resource(self, address: str, fields: dict[Path, Difference]) -> Iterator[Objection]:
        assert self.made
        unit = without_keys(address)
        block = graph_of(self.assembly.root).blocks.get(unit)
        was, now = self.known.schemas_of(*block) if block else (None, None)
        rules = self.known.rules.of(owner_of(block[1])) if block else []
        fills = {name: value for rule in rules for name, value in rule.google_fills.items()}
        ignored = [name for rule in rules for name in rule.google_ignores.split()]
        old, new = (Counter(leaves(side.resources.get(address))) for side in self.made)
        for path, one in list(fields.items()):
            # Google also fills in what is no longer sent if the new release reads the same value back.
            kept = [json.loads(text) for at, text in old & new if at and is_named_alike(at, path)]
            kept = [fills[name]] if (name := ".".join(path)) in fills else kept * (not one.after)
            is_filled = all(value in kept for value in one.before + one.after)
            # A field that gets another value is still in use.
            is_ignored = not one.after and any(fnmatchcase(name, glob) for glob in ignored)
            if is_filled or is_ignored:
                del fields[path]
                if (is_ignored or name in fills) and not one.is_faint:
                    says = "ignores it" if is_ignored else "fills in the same"
                    text = f"a new object has {_change(path, one)}. A rule says that Google {says}"
                    yield Objection(Weight.EXCUSED, unit, text, path)
        for path, one in fields.items():
            text = f"a new object has {_change(path, one)}"
            if one.before:
                yield Objection(Weight.HINT if one.is_faint else Weight.LOSS, unit, text, path)
            elif not one.is_faint:
                yield Objection(Weight.NOTE, unit, f"A new object is also given `{'.'.join(path)}`.", path)
        if was and now:
            for path, one in differences(old, new).items():
                yield from _of_attribute(unit, path, one, fields, was, now)


def _of_attribute(
    unit: str, path: Path, one: Difference, fields: dict[Path, Difference], was: BlockSchema, now: BlockSchema
) -> Iterator[Objection]:
    old, new, name = attribute_at(was, path), attribute_at(now, path), ".".join(path)
    if not new or not (new.optional or new.required) or one.is_faint:
        return
    if ABOUT_DESTROY.search(path[-1]):
        if one.before or one.after != ["DELETE"]:
            text = (
                f"`{name}` is now {_shown(one.after)}, and was {_shown(one.before)}. Only a destroy shows it."
            )
            yield Objection(Weight.NOTE, unit, text, path)
    # Only what reaches the API counts. What the fake API fills in, only if the old release had sent it.
    elif (
        old
        and one.before
        and any(is_named_alike(path, at) and (sent.before or not old.computed) for at, sent in fields.items())
    ):
        text = f"a fresh create has {_change(path, one)}"
        yield Objection(Weight.CHANGE, unit, text, path, tuple(one.before))


def _is_unknown(finding: Finding) -> bool:
    return any(one.after == UNKNOWN for one in finding.changes)


def _path(finding: Finding) -> Path:
    return tuple(filter(None, member_path(finding.name or "").split(".")))


def _change(path: Path, one: Difference) -> str:
    after, before = _shown(one.after), _shown(one.before)
    return (
        f"another value in `{'.'.join(path)}`"
        if after == before
        else f"{after} in `{'.'.join(path)}`, where it had {before}"
    )


def _shown(values: list[Any]) -> str:
    """Any other text may be a secret."""
    if not values:
        return "nothing"
    text = json.dumps(values[0])
    return f"`{text}`" if re.fullmatch(r'true|false|\d{1,4}|\{\}|"[A-Z][A-Z_]*"', text) else "a value"
