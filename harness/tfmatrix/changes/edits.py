"""The edits between two sides of one folder, as they are written."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from tfmatrix.config import addresses
from tfmatrix.config.graph import address_in, graph_of, unit_of
from tfmatrix.config.modules import Definition, Module, Part, by_name
from tfmatrix.config.packages import join
from tfmatrix.config.roles import is_example, is_reusable
from tfmatrix.hcl.forms import shape
from tfmatrix.hcl.syntax import Member, string
from tfmatrix.model.families import in_step
from tfmatrix.model.releases import CORES
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.support.wording.edits import Open

_UNNAMED = ("moved", "import", "removed", "provider")  # several such blocks share an address
_STATE = ("backend", "cloud", "state_store")


@dataclass(frozen=True, slots=True)
class WrittenEdit:
    file: str  # from the top of the repository
    line: int
    subject: str
    units: frozenset[str] = frozenset()  # where it enters the graph of references
    path: str = ""  # in a resource or data source: the argument or nested block
    stays_open: Open | None = None  # no rehearsal can answer it
    release: tuple[str, str, str] | None = None  # a core or provider that it moves, from a release to another
    details: tuple[str, ...] = ()  # for the words of `stays_open`

    def serves(self, provider: str | None) -> bool:
        return bool(self.release) and (self.release or "")[0] in (*CORES, *in_step(provider or ""))

    @property
    def own_units(self) -> frozenset[str]:
        """Those that must run for it to be validated. Evaluating finds what differs in a whole module."""
        outermost = min(self.units, key=len, default="")
        return (
            frozenset([outermost])
            if all(f"{unit}.".startswith(f"{outermost}.") for unit in self.units) and outermost
            else self.units
        )


def edits_between(before: Assembly, after: Assembly) -> list[WrittenEdit]:
    """An edit in a module that is called twice is listed for each call."""
    edits = [*_Sides(before, after).of_module("", before.root, after.root), *_of_inputs(before, after)]
    if before.home != after.home:  # any name may be built from the folder's
        graph = graph_of(after.root)
        edits.append(
            WrittenEdit(after.home, 1, "the folder's place", frozenset([*graph.blocks, *graph.reads]))
        )
    return edits


@dataclass(frozen=True, slots=True)
class _Sides:
    before: Assembly
    after: Assembly

    def of_module(self, prefix: str, old: Module, new: Module) -> Iterator[WrittenEdit]:
        for address in dict.fromkeys([*new.definitions, *old.definitions]):
            was, now = old.definitions.get(address), new.definitions.get(address)
            module, definition = (new, now) if now else (old, old.definitions[address])
            if definition.kind in _UNNAMED:
                yield from self._of_unnamed(prefix, module, was, now)
            elif (was and now) or definition.kind in ("locals", "terraform"):
                yield from self._of_members(prefix, old, new, was, now)
            else:
                yield _edit(definition.parts[0], address, self._within(prefix + address))
        for name in new.calls.keys() & old.calls.keys():
            calls = [module.definitions[f"module.{name}"] for module in (old, new)]
            if _origin(calls[0]) == _origin(calls[1]) and not new.calls[name].mount.source:
                yield from self.of_module(f"{prefix}module.{name}.", old.calls[name], new.calls[name])

    def _of_members(
        self, prefix: str, old: Module, new: Module, was: Definition | None, now: Definition | None
    ) -> Iterator[WrittenEdit]:
        sides = [(module, one) for module, one in ((old, was), (new, now)) if one]
        definition = sides[-1][1]
        if was and now and _repeats(was) != _repeats(now):  # Terraform refuses what stands twice
            yield _edit(now.parts[-1], now.address, self._within(prefix + now.address))
        for path, part in _differing("", _members(was), _members(now)):
            name = path.partition(".")[0]
            top = Member(name, 0, 0)
            units = {unit_of(prefix, module, one, top) for module, one in sides}
            subject = f"{'local' if definition.kind == 'locals' else definition.address}.{path}"
            edit = _edit(part, subject, units)
            if definition.kind == "module" and name in ("source", "version"):
                edit = replace(edit, units=frozenset(self._within(prefix + definition.address)))
                edit = replace(edit, stays_open=self._same_files(old, new, definition))
            elif definition.kind == "terraform" and name in _STATE and not prefix:
                edit = replace(edit, stays_open=Open.BACKEND)
            elif definition.kind == "variable" and path == "default" and now and not now.argument("default"):
                is_set = prefix or is_reusable(new) or now.labels[0] in self.after.inputs.given
                edit = replace(edit, subject=now.address, stays_open=None if is_set else Open.VALUE_DELETED)
            elif name == "lifecycle" and _ignores_less(was, now):
                edit = replace(edit, stays_open=Open.DRIFT)
            yield replace(edit, path=path) if definition.kind in ("resource", "data") else edit

    def _of_unnamed(
        self, prefix: str, module: Module, was: Definition | None, now: Definition | None
    ) -> Iterator[WrittenEdit]:
        old, new = ({_shape(part[1]): part for part in one.parts} if one else {} for one in (was, now))
        added, removed = (
            [new[key] for key in new if key not in old],
            [old[key] for key in old if key not in new],
        )
        for file, block in added + removed[len(added) :]:
            named = [*filter(None, (address_in(block.argument(end)) for end in ("from", "to")))]
            address = (now or was or Definition("", [])).address
            units = {unit for name in named or [address] for unit in self._within(prefix + name)}
            yield _edit((file, block), " ".join([address, *named[-1:]]), units)

    def _same_files(self, old: Module, new: Module, call: Definition) -> Open | None:
        """Both sides of a remote module's move got the same folder in its place."""
        was, now = (module.calls.get(call.labels[0]) for module in (old, new))
        source = string(call.argument("source")) or ""
        if not (was and now) or addresses.is_local(source) or is_example(self.after.root):
            return None
        is_folder = was.mount.package is now.mount.package and self.after.loader.is_replaced(source)
        return Open.MODULE_FOLDER if is_folder or not (was.mount.source or now.mount.source) else None

    def _within(self, address: str) -> set[str]:
        graphs = (graph_of(side.root) for side in (self.before, self.after))
        return {address} | {
            unit
            for graph in graphs
            for unit in (*graph.blocks, *graph.reads)
            if unit.startswith(f"{address}.")
        }


def _of_inputs(before: Assembly, after: Assembly) -> Iterator[WrittenEdit]:
    old, new = before.inputs.written, after.inputs.written
    for name in dict.fromkeys([*new, *old]):
        if name not in old or name not in new or _shape(old[name][1]) != _shape(new[name][1]):
            file, member = new.get(name) or old[name]
            side = after if name in new or not before.unit else before
            variable = after.root.definitions.get(f"var.{name}")
            is_lost = name not in new and variable and not variable.argument("default")
            is_lost = is_lost and name not in after.inputs.of_unit
            in_a_file = not file.origin.file.startswith("<")
            yield WrittenEdit(
                join(side.root.folder, file.origin.file) if in_a_file else join(after.home, "fixture.yaml"),
                file.origin.line(file.document.line(member.start)) if in_a_file else 1,
                f"var.{name}",
                frozenset([f"var.{name}"]),
                stays_open=Open.VALUE_DELETED if is_lost else None,
            )


def _edit(part: Part, subject: str, units: set[str]) -> WrittenEdit:
    file, member = part
    name = file.path + ".j2" * file.origin.file.endswith(".j2")
    return WrittenEdit(name, file.origin.line(file.document.line(member.start)), subject, frozenset(units))


def _members(definition: Definition | None) -> dict[str, list[Part]]:
    if definition and definition.kind == "terraform":  # these add up, where others override
        merged: dict[str, list[Part]] = {}
        for name, parts in (item for part in definition.parts for item in by_name(*part).items()):
            merged.setdefault(name, []).extend(parts)
        return merged
    return definition.members if definition else {}


def _differing(
    above: str, old: dict[str, list[Part]], new: dict[str, list[Part]]
) -> Iterator[tuple[str, Part]]:
    """As deep as both sides have the same nested blocks."""
    for name in dict.fromkeys([*new, *old]):
        was, now = old.get(name, []), new.get(name, [])
        path = above if name == "content" and above else f"{above}.{name}".removeprefix(".")
        shapes = [[_shape(member) for _, member in side] for side in (was, now)]
        if [_header(member) for _, member in was] != [_header(member) for _, member in now]:
            yield path, next((part for part in now if _shape(part[1]) not in shapes[0]), (now or was)[0])
            continue
        for first, second in zip(was, now, strict=True):
            yield from _differing(path, by_name(*first), by_name(*second)) if not second[1].value else ()


def _header(member: Member) -> Hashable:
    return member.name, member.labels, shape(member.value)


def _shape(member: Member) -> Hashable:
    return _header(member), tuple(map(_shape, sorted(member.members, key=lambda inner: inner.effective_name)))


def _repeats(definition: Definition) -> list[str]:
    primary = [block for file, block in definition.parts if not file.is_override]
    names = [m.name for block in primary for m in block.members if m.value or definition.kind == "locals"]
    counts = Counter(names + [""] * len(primary) * (definition.kind not in ("locals", "terraform")))
    return sorted(name for name, times in counts.items() if times > 1)


def _ignores_less(was: Definition | None, now: Definition | None) -> bool:
    old, new = (
        {
            tuple(map(str, read.path))
            for _, block in (side.named("lifecycle") if side else ())
            for member in block.named("ignore_changes")
            for read in (member.value.references() if member.value else ())
        }
        for side in (was, now)
    )
    return ("all",) not in new and not all(any(path[: len(kept)] == kept for kept in new) for path in old)


def _origin(call: Definition) -> Hashable:
    return shape(call.argument("source")), shape(call.argument("version"))
