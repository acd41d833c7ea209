"""Where the two sides of an upgrade rest on made-up values, so that a change, or none, proves nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from tfmatrix.findings.blame import because_of, undecided
from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.addresses import member_path, type_in, without_keys
from tfmatrix.model.results import AttributeChange, Finding, Gap, LeftOut
from tfmatrix.model.workspace import Cause, Influence, Workspace
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.transcript import Action, Outcome, PlannedChange, beyond_control
from tfmatrix.support.wording.reasons import Doubt, GapKind
from tfmatrix.terraform.plan import UNKNOWN

_MADE_UP = {Cause.INVENTED, Cause.DISARMED}
_UNSET = {Cause.INVENTED, Cause.DEFAULT}


@dataclass(frozen=True, slots=True)
class Sides:
    target: SourceMap
    baseline: SourceMap  # the target itself, for a fresh apply
    start: Start
    control: tuple[PlannedChange, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    invented: frozenset[str] = frozenset()  # objects of the fake API

    def changed_stand_ins(self) -> Iterator[Gap]:
        """The made-up answer is the same on both sides, where the real one might not be."""
        asked = {one.subject: one.inputs for one in self.baseline.workspace.influences}
        for influence in self.target.workspace.influences:
            if (
                influence.cause is Cause.DISARMED
                and asked.get(influence.subject, influence.inputs) != influence.inputs
            ):
                yield GapKind.STAND_IN_CHANGED.about(influence.subject)

    def swapped_data_sources(self, upgrade: Outcome) -> Iterator[Gap]:
        """The fake API makes up much the same answer to any question, so a swap may plan no change."""
        before, after = (_questions_behind(side.workspace) for side in (self.baseline, self.target))
        existing = set(map(without_keys, upgrade.resources))
        changed = {
            (without_keys(change.address), member_path(attribute.path))
            for change in upgrade.changes
            for attribute in change.attributes
        }
        for (address, member), asked in after.items():
            earlier = before.get((address, member), {})
            shows = any(
                where == address and (f"{member}.".startswith(f"{path}.") or path.startswith(f"{member}."))
                for where, path in changed
            )
            if address in existing and earlier.keys() - asked.keys() and not shows:
                for question in sorted(asked.keys() - earlier.keys()):
                    yield GapKind.DATA_CHANGED.about(f"{address}.{member}".rstrip("."), asked[question])

    def read_late(self, upgrade: Outcome) -> Iterator[Gap]:
        """A recorded answer is known in a plan where the real one would not be."""
        changes = [c for c in beyond_control(upgrade.changes, self.control) if c.action is not Action.DELETE]
        existing = set(map(without_keys, upgrade.resources))
        for one in self.target.workspace.influences:
            for change in changes if one.rests_on and not existing.isdisjoint(one.members) else ():
                causes = one.waits_for if change.action is not Action.REPLACE else one.rests_on
                if (resource := without_keys(change.address)) in causes:
                    yield GapKind.READ_LATE.about(one.subject, resource)
                    break

    def unset_behind(self, noise: PlannedChange) -> list[str]:
        """The inputs that nothing sets, if they explain all that the start plans here on a user's state."""
        if not (self.start.is_given and (block := self.baseline.block_for(noise.address))):
            return []
        found = []
        for path in [attribute.path for attribute in noise.attributes] or ["count"]:
            # A provider copies arguments into attributes of its own, as `labels` into `effective_labels`.
            copied = [member for member in block.members if path.endswith(f"_{member}")]
            found.append(self.baseline.influences_on(block, [path, *copied], _UNSET))
        return sorted({one.subject for own in found for one in own}) if all(found) else []

    def doubt(
        self, finding: Finding, change: PlannedChange, attribute: AttributeChange | None, upgrade: Outcome
    ) -> Finding | None:
        if change.address in upgrade.unread:
            return undecided(finding, Doubt.NOT_EXPORTED)
        if part := next((p for p in self.left_out if _may_cause(p, change, attribute)), None):
            return undecided(finding, Doubt.LEFT_OUT, part)
        if attribute and attribute.after == UNKNOWN and (read := self._unimported_behind(change, upgrade)):
            return undecided(finding, Doubt.READS_IMPORTED, read)
        if change.action is Action.CREATE:
            if without_keys(change.address) in upgrade.imports_left_out:
                return undecided(finding, Doubt.IMPORTED)
            if (change.previous_address or change.address) in upgrade.resources:
                return None if change.missed_at else undecided(finding, Doubt.NOT_FOUND)
            never_made = {type_in(noise.address) for noise in self.control if noise.action is Action.CREATE}
            if type_in(change.address) in never_made and not self.baseline.block_for(change.address):
                return undecided(finding, Doubt.MAYBE_MOVED)
        # Whether a resource exists at all rests on its `count` or `for_each`.
        paths = [attribute.path] if attribute else ["count", "for_each"]
        causes = {Cause.DISARMED, Cause.DATA, Cause.LEFT_OUT, *(_UNSET if self.start.is_given else ())}
        before, after = (
            side.influences_on(side.block_for(address), paths, causes)
            for side, address in [
                (self.baseline, change.previous_address or change.address),
                (self.target, change.address),
            ]
        )
        # A made-up value on both sides cancels out, except against a user's state, which holds the real one.
        one_sided = bool(before) != bool(after) and (attribute or self._is_in_both(change))
        is_unknown = attribute and any(one.cause is Cause.LEFT_OUT for one in after)
        if (self.start.is_given and after) or one_sided or is_unknown:
            return because_of(after or before, finding)
        if lone := self._invented_for_one_side(change, paths):
            return because_of(lone, finding)
        if attribute and (name := self._image_or_family(attribute)):
            return undecided(finding, Doubt.IMAGE_OR_FAMILY, name)
        dummy = change.from_defaults.get(attribute.path) if attribute else None
        if dummy and not (self.target.mentions(dummy) or self.baseline.mentions(dummy)):
            return undecided(finding, Doubt.PLACEMENT)
        return None

    def _image_or_family(self, attribute: AttributeChange) -> str:
        """A short name that was looked up as both, if the two values are spellings of it."""
        sides = attribute.before, attribute.after
        values = [one.strip('"').rpartition("projects/")[2].split("/") for one in sides]
        for family in (one for one in self.invented if "/family/" in one):
            steps, has_twin = family.split("/"), family.replace("/family/", "/") in self.invented
            if has_twin and all(value[-1] == steps[-1] and {*value} <= {*steps} for value in values):
                return steps[-1]
        return ""

    def _unimported_behind(self, change: PlannedChange, upgrade: Outcome) -> str | None:
        """A resource that it reads, and that is planned as new only because its import was left out."""
        created = {without_keys(one.address) for one in upgrade.changes if one.action is Action.CREATE}
        readers, reader = self.target.workspace.imported, without_keys(change.address)
        return next(
            (one for one in upgrade.imports_left_out if one in created and reader in readers[one]), None
        )

    def _invented_for_one_side(self, change: PlannedChange, paths: list[str]) -> list[Influence]:
        """After a variable or a remote output is renamed, say, the real value may be the same."""
        if change.action not in (Action.REPLACE, Action.DELETE) or not self._is_in_both(change):
            return []
        sides = (self.target, self.baseline)
        before, after = (set(map(_made_up_as, side.workspace.influences)) for side in sides)
        return [
            one
            for side in sides
            for one in side.influences_on(side.block_for(change.address), paths, _MADE_UP)
            if _made_up_as(one) not in before & after
        ]

    def _is_in_both(self, change: PlannedChange) -> bool:
        return all(side.block_for(change.address) for side in (self.baseline, self.target))


def _made_up_as(influence: Influence) -> tuple[str, str]:
    """Equal on both sides if the made-up value is."""
    return influence.subject, influence.inputs if influence.cause is Cause.INVENTED else influence.reads


def _questions_behind(workspace: Workspace) -> dict[tuple[str, str], dict[str, str]]:
    """For each member of a block: the data sources that it rests on, by their type and arguments."""
    questions: dict[tuple[str, str], dict[str, str]] = {}
    for one in workspace.influences:
        for address, members in (
            one.members.items() if one.cause in (Cause.DATA, Cause.RECORDED) and one.inputs else ()
        ):
            for member in members:
                questions.setdefault((address, member), {})[type_in(one.subject) + one.inputs] = one.subject
    return questions


def _may_cause(part: LeftOut, change: PlannedChange, attribute: AttributeChange | None) -> bool:
    """One side may still have the part, under another address or provider."""
    if not part.member:
        return change.action in (Action.CREATE, Action.DELETE) and type_in(part.address) == type_in(
            change.address
        )
    if not attribute or part.address not in map(
        without_keys, [change.address, change.previous_address or ""]
    ):
        return False
    path = f"{member_path(attribute.path)}."
    if part.attribute:
        return part.member == "lifecycle.ignore_changes" and f".{part.attribute}." in f".{path}"
    return path.startswith(f"{part.member}.") or part.member.startswith(path)
