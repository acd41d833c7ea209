"""Taking blocks, arguments and reads of attributes out of a configuration, so that the rest can run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tfmatrix.config.modules import META_ARGUMENTS, RESOURCE_KINDS, Definition, File, Module
from tfmatrix.hcl.syntax import Call, Document, Expression, Member, Reference, Step, string
from tfmatrix.model.results import LeftOut
from tfmatrix.prepare.edits import stand_ins
from tfmatrix.prepare.edits.imports import remove_imports
from tfmatrix.prepare.edits.stand_ins import local_name

_LISTS_OF_NAMES = ("lifecycle.ignore_changes", "lifecycle.replace_triggered_by")

_Rows = list[tuple[int, str]]  # lines of text, each with the line that it comes from
_PAIR = "{key = k, value = v}"


@dataclass(slots=True)
class Replacements:
    values: dict[str, str] = field(default_factory=dict)  # a new local value's address -> what it stands for
    unsafe: list[str] = field(default_factory=list)

    def note_unreadable(self, files: Sequence[File]) -> None:
        self.unsafe += (f"{file.origin.file} cannot be read once parts are left out" for file in files)


def leave_out(root: Module, parts: Sequence[LeftOut], *, unknown: bool = True) -> Replacements:
    """Each module is read again afterwards, so later steps see only what is left. Its calls all share it."""
    done = Replacements()
    if not parts:
        return done
    prefixes: dict[Module, list[str]] = {}
    for prefix, module in root.instances():
        prefixes.setdefault(module, []).append(prefix)
    removed = {
        prefix + address
        for module in prefixes
        for address, part in _within(module, prefixes[module], parts)
        for prefix in prefixes[module]
        if not part.member
    }
    remove_imports(root, removed)
    for module, calls in prefixes.items():
        values = _edit(module, calls, parts, unknown)
        done.values |= {f"{call}local.{name}": call + what for name, what in values.items() for call in calls}
        done.note_unreadable(module.reread())
    return done


def _within(module: Module, prefixes: list[str], parts: Sequence[LeftOut]) -> Iterator[tuple[str, LeftOut]]:
    for part in parts:
        for address in (part.address.removeprefix(p) for p in prefixes if part.address.startswith(p)):
            definition = module.definitions.get(address)
            if definition and module.provider_of(definition) == part.provider:
                yield address, part


def _edit(module: Module, prefixes: list[str], parts: Sequence[LeftOut], unknown: bool) -> dict[str, str]:
    """Returns the names of the new local values, and what each stands for."""
    cuts = dict.fromkeys((a, p.member) for a, p in _within(module, prefixes, parts) if not p.attribute)
    for address, path in cuts:
        if any(a == address and p != path and f"{path}.".startswith(f"{p}.".lstrip(".")) for a, p in cuts):
            continue  # its expressions are kept with those of the part around it
        for file, rows in _kept_expressions(module.definitions[address], path):
            module.add_locals(file, rows)
    values: dict[str, str] = {}
    # A kept expression may be among those that read an attribute, so these are looked up only now.
    reads = dict.fromkeys(
        (a, p.member, p.attribute) for a, p in _within(module, prefixes, parts) if p.attribute
    )
    new = []
    for address, path, attribute in reads:
        for file, read, steps in _reads(module.definitions[address], path, attribute):
            if path in _LISTS_OF_NAMES:
                file.editor.remove_entry(read, read)
                continue
            name = f"tfmatrix--unknown-{len(values)}--{attribute}"
            values[name] = f"{address}'s {attribute}"
            file.editor.replace(read, f'"${{local.{name}}}"' if file.document.is_json else f"local.{name}")
            new.append((file, read.start, f"{name} = {stand_ins.unknown_attribute(attribute, steps)}"))
    for address, path in cuts:
        for file, block in module.definitions[address].parts:
            for member in (member for at, member in block.paths() if ".".join(at) == path):
                file.editor.remove(member)
    whole = [module.definitions[address] for address, path in cuts if not path]
    for definition, line in zip(whole, stand_ins.replace(module, whole, unknown=unknown), strict=True):
        values[stand_ins.local_name(definition)] = definition.address
        file, block = definition.parts[0]
        new.append((file, block.start, line))
    for file, offset, line in new:
        module.add_locals(file, [(file.document.line(offset), line)])
    return values


def _reads(
    definition: Definition, path: str, attribute: str
) -> Iterator[tuple[File, Expression, tuple[Step, ...]]]:
    """The expressions in a member that read the attribute, with all their steps."""
    for file, block in definition.parts:
        values = (member.value for at, member in block.paths() if member.value and ".".join(at) == path)
        for part in (part for value in values for part in value.walk()):
            steps: tuple[Step, ...] = ()
            if isinstance(part, Reference):
                steps = part.path if path in _LISTS_OF_NAMES else part.path[1:]
            elif isinstance(part, Call) and part.name == "[]":
                steps = tuple(map(string, part.parts[1:]))
            elif path in _LISTS_OF_NAMES:  # in JSON
                steps = tuple((string(part) or "").split("."))
            if attribute in steps:
                yield file, part, steps


def _kept_expressions(definition: Definition, path: str) -> Iterator[tuple[File, _Rows]]:
    """Those at or below a member's path. They are evaluated as often as they would have been."""
    (file, block), *overrides = definition.parts
    if overrides or file.document.is_json or definition.kind not in RESOURCE_KINDS:
        return
    document, wanted = file.document, path.split(".") if path else []
    for index, member in enumerate(block.members):
        if member.name in META_ARGUMENTS or not (rows := _rows(document, member, wanted)):
            continue
        # An error in the block's own repetition is reported once, for that.
        if count := block.argument("count"):
            rows = _loop(document, "[for count in [for i in range(try(", count, ", 0)) : {index = i}]", rows)
        elif for_each := block.argument("for_each"):
            rows = _loop(document, "[for each in [for k, v in try(", for_each, f", {{}}) : {_PAIR}]", rows)
        name = "--".join([local_name(definition), *(wanted or [member.effective_name]), str(index)])
        yield file, [(rows[0][0], f"{name} = ["), *rows, (rows[-1][0], "]")]


def _rows(document: Document, member: Member, wanted: list[str]) -> _Rows:
    if wanted and wanted[0] != member.effective_name:
        return []
    if member.value:
        return _between(document, "(", member.value, "),")
    bodies = member.named("content") if member.name == "dynamic" else [member]
    rows = [row for body in bodies for inner in body.members for row in _rows(document, inner, wanted[1:])]
    if member.name != "dynamic":
        return rows
    for_each, iterator = member.argument("for_each"), member.argument("iterator")
    name = str(iterator.path[0]) if isinstance(iterator, Reference) else member.effective_name
    if not for_each or (wanted[1:] and not rows):
        return []
    return _loop(document, f"[for {name} in [for k, v in (", for_each, f") : {_PAIR}]", rows)


def _loop(document: Document, before: str, collection: Expression, after: str, body: _Rows) -> _Rows:
    head = _between(document, before, collection, f"{after} : [")
    return [*head, *body, (head[-1][0], "]],")]


def _between(document: Document, before: str, expression: Expression, after: str) -> _Rows:
    first = document.line(expression.start)
    return [(first, before), *enumerate(document.text(expression).split("\n"), first), (first, after)]
