"""The one graph of references, for any inputs: what each value flows into, and what each block needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import Definition, Module, referred
from tfmatrix.config.secrets import may_hold_secret, secrets_held, secrets_read
from tfmatrix.hcl.native import parse_expression
from tfmatrix.hcl.syntax import Call, Expression, Mapping, Member, Reference, Step, string
from tfmatrix.model.cells import WORKSPACE
from tfmatrix.model.families import has_fake_api
from tfmatrix.model.workspace import Cause, Influence

_Path = tuple[str, ...]
_REPETITION = ("count", "for_each")
_ORDERING = {"depends_on", "ignore_changes", "provider", "providers", "provisioner", "connection"}
# What a computed attribute, such as `id`, `self_link` or `email`, is usually built from.
_IDENTITY = {"name", "name_prefix", "project", "location", "region", "zone", "parent", "prefix", "input"}
# The provider builds these from the configuration, or the fake API does so as Google would.
_FAITHFUL = _IDENTITY | {"id", "self_link", "email", "member", "instance_group", "address"}
_KEEP_CALLS = (Cause.INVENTED, Cause.PROVIDER, Cause.EXPLORED, Cause.COMPUTED)


@dataclass(slots=True, eq=False)
class _Node:
    """A value, or the part of it at `path`."""

    path: _Path
    marks: list[tuple[str, str]] = field(default_factory=list)  # the blocks and members that it decides
    dependents: list["_Node"] = field(default_factory=list)


@lru_cache(maxsize=32)
def graph_of(root: Module) -> "Graph":
    """It is the same for every set of inputs."""
    return Graph(root)


class Graph:
    """A unit is a block, variable, local value or output, by its address without instance keys."""

    def __init__(self, root: Module) -> None:
        self.modules = dict(root.instances())  # by the prefix of their addresses
        self.blocks = {p + d.address: (m, d) for p, m in self.modules.items() for d in m.definitions.values()}
        # By unit: the units that it refers to or waits for, each with the first name that it reads there.
        self.reads: defaultdict[str, set[tuple[str, Step]]] = defaultdict(set)
        self._values: defaultdict[str, list[_Node]] = defaultdict(list)  # by address
        self._results: dict[str, _Node] = {}  # what a block gives to whatever refers to it
        self._wholes = {WORKSPACE: _Node(())}  # whether and how often a block exists
        self._contents: defaultdict[_Node, list[_Node]] = defaultdict(list)  # of each module call
        # What is read of a remote state, by its address and an output's name; None for all of them.
        self._state_outputs: defaultdict[tuple[str, Step], _Node] = defaultdict(lambda: _Node(()))
        self._computed = _Node(())  # any other attribute of a resource that the fake API serves
        self._uses: list[tuple[_Node, str, Module, Expression]] = []
        self._secret_sources: list[tuple[_Node, str, Cause, Expression]] = []
        self._add_module("", root)
        for node, prefix, module, expression in self._uses:
            self._secret_sources += ((node, prefix, *found) for found in secrets_read(module, expression))
            for reference in expression.references():
                for used in self._resolve(prefix, module, reference.path, node):
                    used.dependents.append(node)

    def downstream(
        self, units: Iterable[str], follows: Callable[[str, str, Step], bool] | None = None
    ) -> set[str]:
        """These, and all that read them in the end. `follows` takes a reader, a unit and a name."""
        reached, pending = set(units), list(units)
        while pending:
            for reader, name in self._readers[unit := pending.pop()]:
                if reader not in reached and (not follows or follows(reader, unit, name)):
                    reached.add(reader)
                    pending.append(reader)
        return reached

    def upstream(self, units: Iterable[str]) -> set[str]:
        """These, and all that they read in the end."""
        reached, pending = set[str](), [*units]
        while pending:
            if (unit := pending.pop()) not in reached:
                reached.add(unit)
                pending += (read for read, _ in self.reads.get(unit, ()))
        return reached

    def needed_by(self, units: Iterable[str]) -> set[str]:
        """All that must stay for these to run. What stays in a module stays for each of its calls."""
        kept, pending = set[str](), [*units, *self._always("")]
        while pending:
            while pending:
                if (unit := pending.pop()) not in kept:
                    kept.add(unit)
                    pending += (read for read, _ in self.reads.get(unit, ()))
                    pending += self._always(f"{unit}.")
            prefixes = [prefix for prefix in self.modules if not prefix or prefix[:-1] in kept]
            shared = {(self.modules[p], name) for p, name in map(split_unit, kept) if p in self.modules}
            providers = self.providers_of(kept)
            for prefix in prefixes:
                module = self.modules[prefix]
                pending += (prefix + name for owner, name in shared if owner is module)
                pending += (
                    prefix + d.address
                    for d in module.of_kind("provider")
                    if module.provider_of(d) in providers
                )
            pending = [unit for unit in pending if unit not in kept]
        return kept

    @property
    def file_readers(self) -> Iterator[str]:
        for prefix, module in self.modules.items():
            for definition in module.definitions.values():
                for member in (member for _, block in definition.parts for member in block.members):
                    calls = (
                        part
                        for value in member.expressions()
                        for part in value.walk()
                        if isinstance(part, Call)
                    )
                    if any(call.name.startswith(("file", "templatefile")) for call in calls):
                        yield unit_of(prefix, module, definition, member)

    def providers_of(self, units: Set[str]) -> set[str | None]:
        return {module.provider_of(block) for unit, (module, block) in self.blocks.items() if unit in units}

    def _always(self, prefix: str) -> list[str]:
        module = self.modules.get(prefix)
        return [prefix + one.address for one in module.of_kind("variable", "removed")] if module else []

    @cached_property
    def _readers(self) -> defaultdict[str, list[tuple[str, Step]]]:
        readers = defaultdict(list)
        for reader, reads in self.reads.items():
            for unit, name in reads:
                readers[unit].append((reader, name))
        return readers

    def influence(self, cause: Cause, subject: str, blocks: list[str] | None = None) -> Influence:
        # A mistake in a data source's own arguments is not the fake API's doing.
        starts = self._results if cause in (Cause.DATA, Cause.RECORDED, Cause.PROVIDER) else self._wholes
        if cause is Cause.LEFT_OUT:
            pending = [node for local in blocks or () for node in self._values[local]]
        else:
            pending = [starts[address] for address in blocks or [subject]]
        return self._spread(cause, subject, pending)

    def influence_of_computed(self) -> Influence:
        return self._spread(Cause.COMPUTED, "an attribute of another resource", [self._computed])

    def secrets(self, root: Scope, made_up: Set[str]) -> Iterator[Influence]:
        """A source that holds nothing, or only what tfmatrix `made_up`, has no secret to lose."""
        instances = {scope.prefix: scope for scope in root.walk()}
        sources = defaultdict(list)
        for node, prefix, cause, expression in self._secret_sources:
            if may_hold_secret(expression, instances[prefix], made_up):
                sources[cause].append(node)
        return (self._spread(cause, cause.value, nodes) for cause, nodes in sources.items())

    def influence_of_outputs(self, address: str, names: set[str]) -> Influence:
        reads = self._state_outputs.items()
        starts = [node for (source, name), node in reads if source == address and name in (None, *names)]
        return self._spread(Cause.DATA, address, starts)

    def _spread(self, cause: Cause, subject: str, pending: list[_Node]) -> Influence:
        reached = set(pending)
        members = defaultdict(set)
        while pending:
            node = pending.pop()
            for address, member in node.marks:
                members[address].add(member)
            # Any real input would call the module too, so its errors stand unless an argument is invented.
            contents = [] if cause in _KEEP_CALLS else self._contents.get(node, [])
            for dependent in (*node.dependents, *contents):
                if dependent not in reached:
                    reached.add(dependent)
                    pending.append(dependent)
        listed = {
            address: ("",) if "" in names else tuple(sorted(names)) for address, names in members.items()
        }
        return Influence(cause, subject, dict(sorted(listed.items())))

    def _add_module(self, prefix: str, module: Module) -> None:
        for definition in module.definitions.values():
            address = prefix + definition.address
            self._results[address] = result = _Node(())
            self._wholes[address] = _Node((), [(address, "")], [result])
        for name, called in module.calls.items():
            inner = f"{prefix}module.{name}."
            self._add_module(inner, called)
            self._contents[self._wholes[inner[:-1]]] = [
                self._wholes[below + definition.address]
                for below, nested in called.instances(inner)
                for definition in nested.of_kind("resource", "data")
            ]
        for definition in module.definitions.values():
            if prefix:
                self.reads[prefix + definition.address].add((prefix[:-1], None))
            for _, block in definition.parts:
                self._add_block(prefix, module, definition, block)
                for member in block.members:
                    unit = unit_of(prefix, module, definition, member)
                    self.reads[unit].update(_units_read(prefix, module, member))
                    if prefix:
                        self.reads[unit].add((prefix[:-1], None))

    def _add_block(self, prefix: str, module: Module, definition: Definition, block: Member) -> None:
        address = prefix + definition.address
        paths = list(block.paths())
        for path, member in paths:
            if member.value is None or member.members or _ORDERING.intersection(path):
                continue
            last = definition.argument(path[0]) if definition.kind != "import" else None
            if last and last is not block.argument(path[0]):
                continue  # overridden
            marks = [(address, ".".join(path))]
            value = self._value_address(prefix, definition, path)
            first_use = len(self._uses)
            if path[0] in _REPETITION and definition.kind != "locals":
                self._uses.append((self._wholes[address], prefix, module, member.value))
            elif value:
                marks += [(value, "")] if definition.kind == "module" else []
                for keys, part in _leaves(member.value):
                    self._add_node(value, _Node(keys, marks), prefix, module, part)
            else:
                if member.name != path[-1]:  # a dynamic block's `for_each` decides all that is in it
                    marks += [(address, ".".join(below)) for below, _ in paths if below[: len(path)] == path]
                node = self._add_node(address, _Node(path, marks), prefix, module, member.value)
                if definition.kind in ("data", "ephemeral") and path[0] != "lifecycle":
                    node.dependents.append(self._results[address])
            for held in secrets_held(module, definition, block, member):
                for node, _, _, part in self._uses[first_use:]:
                    if held.start < part.end and part.start < held.end:
                        self._secret_sources.append((node, prefix, Cause.SECRET, held))

    def _add_node(self, address: str, node: _Node, prefix: str, module: Module, value: Expression) -> _Node:
        self._values[address].append(node)
        self._uses.append((node, prefix, module, value))
        return node

    def _value_address(self, prefix: str, definition: Definition, path: _Path) -> str | None:
        """The name under which a member can be referred to, if it has one of its own."""
        if definition.kind == "locals":
            return f"{prefix}local.{path[0]}"
        if definition.kind == "module":
            return f"{prefix}{definition.address}.var.{path[0]}"
        return prefix + definition.address if (definition.kind, path) == ("output", ("value",)) else None

    def _resolve(self, prefix: str, module: Module, path: tuple[Step, ...], user: _Node) -> list[_Node]:
        if path[0] in ("each", "count"):
            return [self._wholes[user.marks[0][0]]]
        if path[:2] in (("terraform", "workspace"), ("tofu", "workspace")):
            return [self._wholes[WORKSPACE]]
        if path[0] == "self":
            return self._attributes(user.marks[0][0], path[1:])
        name, length = referred(path)
        address, steps = prefix + name, path[length:]
        if path[0] == "local":
            return self._parts(address, steps)
        if not (definition := module.definitions.get(name)):
            return []
        if any(map(definition.argument, _REPETITION)):
            steps = steps[1:]
        if definition.kind == "variable":
            found = self._parts(address, steps)
        elif definition.kind == "module":
            found = self._outputs(address, module.calls.get(name.partition(".")[2]), steps)
        elif definition.labels[:1] == ("terraform_remote_state",):
            output = steps[1] if steps[1:] else None
            found = [self._state_outputs[address, output], *self._attributes(address, steps)]
        else:
            found = self._attributes(address, steps)
            attribute = next((step for step in steps if isinstance(step, str)), "")
            is_known = attribute in _FAITHFUL or (attribute and definition.argument(attribute))
            if (
                definition.kind == "resource"
                and has_fake_api(module.provider_of(definition))
                and not is_known
            ):
                found = [*found, self._computed]
        return [self._results[address], *found]

    def _parts(self, address: str, steps: tuple[Step, ...]) -> list[_Node]:
        return [node for node in self._values.get(address, ()) if _overlap(node.path, steps)]

    def _outputs(self, address: str, called: Module | None, steps: tuple[Step, ...]) -> list[_Node]:
        names = [output.labels[0] for output in called.of_kind("output")] if called else []
        chosen = [name for name in names if _overlap((name,), steps)]
        return [node for name in chosen for node in self._parts(f"{address}.output.{name}", steps[1:])]

    def _attributes(self, address: str, steps: tuple[Step, ...]) -> list[_Node]:
        names = tuple(step for step in steps if isinstance(step, str))
        return self._parts(address, names) or [
            node for node in self._values.get(address, ()) if is_identity(node.path[0])
        ]


def is_identity(argument: str) -> bool:
    return argument in _IDENTITY or argument.endswith("_id")


def split_unit(unit: str) -> tuple[str, str]:
    """The prefix of its module, and its address there."""
    prefix = re.match(r"(?:module\.[^.]+\.)*", unit)
    return unit[: prefix.end() if prefix else 0], unit[prefix.end() if prefix else 0 :]


def unit_of(prefix: str, module: Module, definition: Definition, member: Member) -> str:
    """The unit that a member of a top-level block decides."""
    if definition.kind == "locals":
        return f"{prefix}local.{member.name}"
    if definition.kind == "import":
        blocks = (block for _, block in definition.parts if member in block.members)
        return prefix + (address_in(next(blocks, member).argument("to")) or "import")
    called = module.calls.get(definition.address.removeprefix("module."))
    is_argument = called and f"var.{member.name}" in called.definitions
    return f"{prefix}{definition.address}" + (f".var.{member.name}" if is_argument else "")


def address_in(written: Expression | None) -> str | None:
    """The address in an argument such as `to`, without instance keys. In JSON it is a string."""
    written = parse_expression(text) if (text := string(written)) else written
    steps, names = [*written.path] if isinstance(written, Reference) else [], list[Step]()
    while steps[1:]:
        names += steps[:2]
        # A key reads like a name here, but a module's is followed by a whole address or by nothing.
        is_keyed = steps[0] != "module" or not isinstance(steps[2:3] and steps[2], str) or _is_key(steps[2:])
        steps = steps[2 + is_keyed :]
    return ".".join(map(str, names)) or None


def _is_key(steps: list[Step]) -> bool:
    is_start = steps[0] == "module" or "_" in str(steps[0])
    return not (is_start and steps[1:]) or steps[1] == "module"


def _units_read(prefix: str, module: Module, member: Member) -> Iterator[tuple[str, Step]]:
    for inner in (member, *member.descendants()):
        values = [inner.value] if inner.value else []
        if inner.name in ("depends_on", "replace_triggered_by") and inner.value:
            values += filter(
                None, (parse_expression(text) for text in map(string, inner.value.parts) if text)
            )
        for read in (read for value in values for read in value.references()):
            name, length = referred(read.path)
            definition = module.definitions.get(name)
            steps = read.path[
                length + bool(definition and not {*_REPETITION}.isdisjoint(definition.members)) :
            ]
            asked = steps[0] if steps else None
            yield prefix + name, inner.name if inner.name in ("depends_on", "replace_triggered_by") else asked
            if called := module.calls.get(name.removeprefix("module.")):
                outputs = [one.address for one in called.of_kind("output")]
                chosen = [one for one in outputs if one == f"output.{asked}"] or outputs
                yield from ((f"{prefix}{name}.{one}", None) for one in chosen if inner.name != "depends_on")


def _overlap(path: _Path, steps: tuple[Step, ...]) -> bool:
    return all(step is None or str(step) == name for name, step in zip(path, steps, strict=False))


def _leaves(value: Expression, path: _Path = ()) -> Iterator[tuple[_Path, Expression]]:
    """An object that is written out is followed key by key."""
    if isinstance(value, Mapping) and all(string(key) is not None for key, _ in value.entries()):
        for key, item in value.entries():
            yield from _leaves(item, (*path, string(key) or ""))
    else:
        yield path, value
