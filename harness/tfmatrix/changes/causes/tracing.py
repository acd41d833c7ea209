"""From a planned change to its cause. Where two causes are as likely, none is given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tfmatrix.changes.causes.describing import Describer
from tfmatrix.changes.causes.evaluation import Evaluation, Program, Site, SiteKind, Traced, definition_in
from tfmatrix.config.modules import META_ARGUMENTS, Definition, Part
from tfmatrix.hcl.forms import content, shape
from tfmatrix.hcl.syntax import Member
from tfmatrix.hcl.values import UNKNOWN, Value, all_inputs, is_known
from tfmatrix.model.addresses import Key, join_address, split_address, without_keys
from tfmatrix.model.results import ChangeCause

_Segments = Sequence[tuple[str, Key]]
_Probe = Callable[[Evaluation], Value]


@dataclass(eq=False)
class Tracer:
    before: Program
    after: Program
    describe: Describer
    replaced: frozenset[str]  # addresses
    moved_from: Mapping[str, str] = field(default_factory=dict)  # where a `moved` block renamed a resource

    def __post_init__(self) -> None:
        self._old, self._new = Evaluation(self.before), Evaluation(self.after)

    def of_attribute(self, address: str, path: str, *, is_unknown: bool) -> ChangeCause | None:
        """`is_unknown`: the plan does not know the new value."""
        found = self._block(self._new, address)
        if not found or not self._block(self._old, address):
            return None
        steps = [step for step in path.split(".") if not step.isdigit() and step != "#"]
        if cause := self._of_member(address, steps, is_unknown):
            return cause
        # A provider derives some attributes from others, as `effective_labels` from `labels`.
        others = self._member_names(address)
        related = [name for name in others if name != steps[0] and _are_related(name, steps[0])]
        if cause := _only(self._of_member(address, [name], is_unknown) for name in related):
            return cause
        if cause := self._of_provider_block(found[0].module.provider_of(found[1]), steps[0]):
            return cause
        release = self.describe.release(found[0].module.provider_of(found[1]))
        if release and not is_unknown:
            return release
        near = (self._of_member(address, steps[:length], False) for length in range(len(steps) - 1, 0, -1))
        edits = {*(self._of_member(address, [name], is_unknown) for name in others)} - {None}
        return next(filter(None, near), None) or (_only(iter(edits)) if edits else release)

    def of_trigger(self, address: str) -> ChangeCause | None:
        """For `replace_triggered_by`."""
        return self._of_member(address, ["lifecycle", "replace_triggered_by"], True)

    def of_existence(self, address: str) -> ChangeCause | None:
        """Why only one side has this instance: the outermost block that lacks it."""
        segments = split_address(address)
        for depth, (name, key) in enumerate(segments):
            above = segments[:depth]
            old, new = (definition_in(side, above, name) for side in (self._old, self._new))
            subject = without_keys(join_address([*above, (name, None)]))
            if old is None or new is None:
                one = old or new
                return one and self.describe.block(subject, one[1].parts[0], is_added=old is None)

            def exists(side: Evaluation, above: _Segments = above, name: str = name, key: Key = key) -> Value:
                found = definition_in(side, above, name)
                if not found:
                    return Value(False)
                instances = found[0].instances(found[1])
                inputs = instances.decider.inputs | all_inputs(*(one for one, _ in instances.pairs))
                if instances.keys is None:
                    return Value(UNKNOWN, inputs | all_inputs(instances.decider))
                return Value(key in instances.keys, inputs)

            for word in ("for_each", "count"):
                was, now = old[1].members.get(word, []), new[1].members.get(word, [])
                if bool(was) != bool(now):
                    return self.describe.member(f"{subject}.{word}", was, now, new[1].parts[0])
            if cause := self._explain(exists, address, None, is_unknown=False):
                return cause
        return None

    def _of_member(self, address: str, steps: Sequence[str], is_unknown: bool) -> ChangeCause | None:
        def probe(side: Evaluation) -> Value:
            if not (found := self._block(side, address)):
                return Value(UNKNOWN)
            scope, definition, key = found
            names = scope.names(definition, scope.position(definition, key))
            return scope.member("", definition.members.get(steps[0], []), names, steps[1:])

        old, new = (self._block(side, address) for side in (self._old, self._new))
        if not old or not new:
            return None
        edit = self._edit(without_keys(address), old[1], new[1], steps)
        return self._explain(probe, address, edit, is_unknown=is_unknown)

    def _of_provider_block(self, provider: str | None, attribute: str) -> ChangeCause | None:
        """A resource takes its project, region and labels from there."""
        before, after = self.before.root, self.after.root
        causes = []
        for new in (one for one in after.of_kind("provider") if after.provider_of(one) == provider):
            old = before.definitions.get(new.address) or Definition(new.address, [])
            names = {m.effective_name for one in (old, new) for _, block in one.parts for m in block.members}
            for name in sorted(name for name in names if _are_related(name, attribute)):
                was, now = list(old.named(name)), list(new.named(name))

                def probe(side: Evaluation, was: list[Part] = was, now: list[Part] = now) -> Value:
                    parts = was if side is self._old else now
                    return Value([side.scope().member("", [part], {}) for part in parts])

                edit = None
                if _shapes(was) != _shapes(now):
                    edit = self.describe.member(f"{new.address}.{name}", was, now, new.parts[0])
                causes.append(self._explain(probe, "", edit, is_unknown=False))
        return _only(iter(causes))

    def _edit(
        self, address: str, old: Definition, new: Definition, steps: Sequence[str]
    ) -> ChangeCause | None:
        """The outermost difference in how the two blocks spell the member."""
        was, now = old.members.get(steps[0], []), new.members.get(steps[0], [])
        holder, depth = new.parts[0], 1
        while was and now and steps[depth:] and _headers(was) == _headers(now) and not now[-1][1].value:
            holder, was, now = now[0], _inside(was, steps[depth]), _inside(now, steps[depth])
            depth += 1
        if _shapes(was) == _shapes(now):
            return None
        return self.describe.member(".".join([address, *steps[:depth]]), was, now, holder)

    def _explain(
        self, probe: _Probe, address: str, own_edit: ChangeCause | None, *, is_unknown: bool
    ) -> ChangeCause | None:
        old, new = probe(self._old), probe(self._new)
        differs = content(old) != content(new)
        if not differs and is_known(new) and not is_unknown:
            return None
        inputs = all_inputs(old, new)
        sites = [site for site in self._new.readings if site in inputs and site in self._old.readings]
        parents = [
            site for site in sites if site[0] == SiteKind.RESOURCE and self._is_replaced(site[1], address)
        ]
        if is_unknown and parents and not (differs and own_edit):
            return self.describe.replacement(self._new.readings[parents[-1]])
        edits = [site for site in sites if self._is_edited(site)]
        effects = {site: content(probe(self._undoing(site))) for site in (*parents, *edits) if differs}
        # An edit that by itself accounts for the change, else the member's own, else one with a part in it.
        whole = [site for site, effect in effects.items() if effect == content(old)]
        partly = [site for site in edits if effects.get(site) != content(new)]
        if not whole and (own_edit or not partly):
            return own_edit
        site = (whole or partly)[0]
        if site in parents:
            return self.describe.replacement(self._new.readings[site])
        return self.describe.site(SiteKind(site[0]), self._old.readings[site], self._new.readings[site])

    def _is_replaced(self, other: str, address: str) -> bool:
        """`other` lacks its key if only a plan can tell the instances."""
        return other != address and any(one == other or one.startswith(f"{other}[") for one in self.replaced)

    def _is_edited(self, site: Site) -> bool:
        old, new = self._old.readings[site], self._new.readings[site]
        is_same = content(old.value) == content(new.value) and is_known(new.value)
        return old.written != new.written and not is_same

    def _undoing(self, site: Site) -> Evaluation:
        return Evaluation(self.after, {site: self._old.readings[site].value})

    def _block(self, side: Evaluation, address: str) -> tuple[Traced, Definition, Key] | None:
        *above, (name, key) = split_address(
            self.moved_from.get(address, address) if side is self._old else address
        )
        found = definition_in(side, above, name)
        return found and (*found, key)

    def _member_names(self, address: str) -> list[str]:
        blocks = filter(None, (self._block(side, address) for side in (self._old, self._new)))
        members = (member for _, one, _ in blocks for _, block in one.parts for member in block.members)
        return sorted({member.effective_name for member in members} - META_ARGUMENTS)


def _only(causes: Iterator[ChangeCause | None]) -> ChangeCause | None:
    distinct = set(filter(None, causes))
    return distinct.pop() if len(distinct) == 1 else None


def _are_related(one: str, other: str) -> bool:
    """As `labels`, `default_labels` and `effective_labels` are."""
    short, long = sorted((one, other), key=len)
    return f"_{long}".endswith(f"_{short}") or all(name.endswith("_labels") for name in (one, other))


def _inside(parts: Sequence[Part], name: str) -> list[Part]:
    bodies = ((file, body) for file, block in parts for body in _bodies(block))
    return [(file, member) for file, body in bodies for member in body.named(name)]


def _bodies(block: Member) -> list[Member]:
    return block.named("content") if block.name == "dynamic" else [block]


def _headers(parts: Sequence[Part]) -> list[object]:
    return [shape(block.argument("for_each")) for _, block in parts]


def _shapes(parts: Sequence[Part]) -> list[object]:
    return [[(m.name, shape(m.value)) for m in (member, *member.descendants())] for _, member in parts]
