"""Replacing a data source or a resource, and each reference to it, by a local value. Then nothing runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.packages import join
from tfmatrix.hcl.forms import Forms
from tfmatrix.hcl.literals import literal, quote
from tfmatrix.hcl.syntax import Call, Expression, Loop, Reference, Step, string
from tfmatrix.hcl.values import Entries, Value
from tfmatrix.model.addresses import Key
from tfmatrix.model.families import NEVER_READ
from tfmatrix.model.workspace import digest
from tfmatrix.plausible.candidates import Slot, candidates
from tfmatrix.prepare.edits.answers import Answer, Answers
from tfmatrix.prepare.edits.call_paths import path_expression

FILE_NAME = "tfmatrix_stand_ins.tf"
_ORDERING = ("depends_on", "replace_triggered_by")

# Functions that take a collection, with its kind and the positions of such arguments.
_TAKES: dict[str, tuple[type, slice]] = {
    **dict.fromkeys(("keys", "values", "merge", "tomap"), (dict, slice(None))),
    **dict.fromkeys(
        ("concat", "toset", "tolist", "distinct", "compact", "sort", "flatten"), (list, slice(None))
    ),
    **dict.fromkeys(("element", "contains", "slice"), (list, slice(1))),
    "lookup": (dict, slice(1)),
    "join": (list, slice(1, None)),
}

_NOT_ASKED = {"depends_on", "lifecycle", "retry", "request_timeout_ms"}


def is_needed(definition: Definition) -> bool:
    return definition.labels[0] in NEVER_READ


def replace(
    module: Module, definitions: list[Definition], *, unknown: bool = False, answers: Answers | None = None
) -> list[str]:
    """Edit the module, and return the local values that it now needs."""
    for definition in definitions:  # references first: one stand-in's `count` may use another
        _redirect_references(module, definition)
    values = [_answered(one, made_up_value(module, one), (answers or {}).get(one, {})) for one in definitions]
    values = [_unknown(value) if unknown else value for value in values]
    return [_replace_block(definition, value) for definition, value in zip(definitions, values, strict=True)]


def is_answered(module: Module, definition: Definition, answers: dict[Key, Answer]) -> bool:
    """Whether all that the module reads of it was given, so that nothing has to be made up."""

    def holds(answer: Answer, steps: tuple[Step, ...]) -> bool:
        if answer.is_partial:
            return bool(steps[1:]) and steps[1] in answer.attributes["outputs"]
        if not steps:
            return "outputs" in answer.attributes or (answer.is_recorded and bool(answer.attributes))
        return steps[0] in answer.attributes

    reads = list(reads_of(module, definition))
    return bool(answers) and all(holds(answer, steps) for answer in answers.values() for steps in reads)


def _answered(definition: Definition, made_up: Any, answers: dict[Key, Answer]) -> str:
    """An instance's value, where `index` or `key` is its own."""

    def value(answer: Answer | None) -> str:
        given = dict(answer.attributes) if answer else {}
        if answer and answer.is_partial:
            given["outputs"] = made_up["outputs"] | given["outputs"]
        return literal(made_up | given if given else made_up)

    name = "index" if definition.argument("count") else "key" if definition.argument("for_each") else None
    if any(one.is_recorded for one in answers.values()):
        name = path_expression(definition, "index", "key")
    own = ", ".join(f"{quote(str(key))} = {value(one)}" for key, one in answers.items() if key is not None)
    others = value(answers.get(None))
    return f"try({{{own}}}[{name}], {others})" if own and name else others


def unknown_attribute(name: str, steps: tuple[Step, ...]) -> str:
    """For an expression with these steps, one of which is the attribute."""
    return _unknown(literal(_grown(None, (None,) if None in steps else (), name)))


def _unknown(value: str) -> str:
    """A plan knows neither its value nor its type, so any use of it passes. An apply gets `value`."""
    return f'jsondecode(timestamp() == "" ? "" : jsonencode({value}))'


def local_name(definition: Definition) -> str:
    return "tfmatrix--" + definition.address.replace(".", "--")


def _redirect_references(module: Module, definition: Definition) -> None:
    head = tuple(definition.address.split("."))
    dotted = r"\s*\.\s*".join(map(re.escape, head))
    pattern = re.compile(rf"(?<![\w.])(?<!\w-){dotted}(?![\w-])".encode())
    local = f"local.{local_name(definition)}"
    for file in module.files:
        for member in file.document.body.descendants():
            for item in member.value.parts if member.name in _ORDERING and member.value else ():
                if not pattern.search(file.document.source, item.start, item.end):
                    continue
                if member.name == "depends_on":
                    file.editor.replace(item, f'"{local}"' if file.document.is_json else local)
                else:  # only a resource may stand there
                    file.editor.remove_entry(item, item)
    addresses = {
        member.value for kind in ("moved", "removed") for _, member in module.inside(kind, "from", "to")
    }
    for file, expression in module.expressions():
        for reference in expression.references():
            if reference.path[: len(head)] == head and expression not in addresses:
                file.editor.substitute(reference, pattern, local)


def made_up_value(module: Module, definition: Definition) -> Any:
    """An instance's, in the shape that the references expect."""
    value: Any = NEVER_READ.get(definition.labels[0], {"id": "-"})
    reads = [(steps, str) for steps in reads_of(module, definition)]
    indexed = {steps[:at] for steps, _ in reads for at, step in enumerate(steps) if isinstance(step, int)}
    uses = [(steps, kind) for path, kind in _collections(module) for steps in _steps_into(definition, [path])]
    for steps, kind in (*(use for use in uses if use[0] not in indexed), *reads):
        value = _grown(value, steps, "", kind)
    return value


def reads_of(module: Module, definition: Definition) -> Iterator[tuple[Step, ...]]:
    """The steps that the module takes into an instance."""
    return _steps_into(definition, _used_paths(module))


def _steps_into(definition: Definition, paths: Iterable[tuple[Step, ...]]) -> Iterator[tuple[Step, ...]]:
    head = tuple(definition.address.split("."))
    skipped = len(head) + bool(definition.argument("count") or definition.argument("for_each"))
    return (path[skipped:] for path in paths if path[: len(head)] == head)


def digest_of_reads(module: Module, definition: Definition) -> str:
    return digest(ascii(sorted(set(map(repr, reads_of(module, definition))))).encode())


def _used_paths(module: Module) -> Iterator[tuple[Step, ...]]:
    """Every path that the module reads, also through `lookup` and through a local that is an alias."""
    for _, expression in module.expressions():
        for part in expression.walk():
            match part:
                case Reference(path=path):
                    pass
                case Call(name="lookup", parts=(Reference(path=path), key)) if string(key):
                    path = (*path, string(key))
                case _:
                    continue
            yield _behind_alias(module, path)


def _collections(module: Module) -> Iterator[tuple[tuple[Step, ...], type]]:
    """The paths that the module uses as a list or as a map, where text would be an error."""
    uses: list[tuple[Expression, type]] = []
    for part in (part for _, expression in module.expressions() for part in expression.walk()):
        if isinstance(part, Call) and part.name in _TAKES:
            kind, positions = _TAKES[part.name]
            uses += ((argument, kind) for argument in part.parts[positions])
    members = (member for file in module.files for member in file.document.body.descendants())
    uses += ((member.value, dict) for member in members if member.name == "for_each" and member.value)
    uses += (
        (p.parts[0], dict) for _, value in module.expressions() for p in value.walk() if isinstance(p, Loop)
    )
    return (
        (_behind_alias(module, use.path), kind)
        for use, kind in uses
        if isinstance(use, Reference) and not use.splats
    )


def _behind_alias(module: Module, path: tuple[Step, ...]) -> tuple[Step, ...]:
    alias = module.locals.get(str(path[1])) if path[0] == "local" and path[1:] else None
    return alias.path + path[2:] if isinstance(alias, Reference) else path


def _grown(value: Any, steps: tuple[Step, ...], name: str, kind: type = str) -> Any:
    """The value, extended so that the steps lead to something of that kind."""
    if not steps:
        text = candidates(Slot((name,)))[0]
        samples: dict[type, Any] = {str: text, list: [text], dict: {}}
        return samples[kind] if value is None else value
    step, rest = steps[0], steps[1:]
    if isinstance(step, str):
        mapping = value if isinstance(value, dict) else {}
        return mapping | {step: _grown(mapping.get(step), rest, step, kind)}
    if isinstance(value, dict):
        return value
    items = value if isinstance(value, list) else [None]
    return [_grown(items[0], rest, name, kind)] * max(len(items), min(step or 0, 99) + 1)


def _replace_block(definition: Definition, value: str) -> str:
    name = local_name(definition)
    count, for_each = definition.argument("count"), definition.argument("for_each")
    repetition = count or for_each
    repeated = f"{name}--{'count' if count else 'for_each'}--0"  # named as a kept expression is
    for file, block in definition.parts:
        if repetition and any(member.value is repetition for member in block.members):
            file.editor.replace_with_local(block, repeated, repetition)
        else:
            file.editor.remove(block)
    if count:
        return f"{name} = [for index in range(local.{repeated}) : {value}]"
    if for_each:
        return f"{name} = {{for key, item in local.{repeated} : key => {value}}}"
    return f"{name} = {value}"


class Questions(Forms):
    """A text also stands for any script or file that it names."""

    def __init__(self, root: str, data_files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._root, self._data_files = root, data_files

    def of_block(self, scope: Scope, definition: Definition) -> str:
        names = scope.names(definition, None)
        members = {} if scope.is_off(definition) else definition.members
        asked = (
            (name, scope.member(name, parts, names))
            for name, parts in members.items()
            if name not in _NOT_ASKED
        )
        return self(Value(Entries(asked)))

    def described(self, value: Value) -> Any:
        if not isinstance(value.data, str):
            return super().described(value)
        paths = {
            join(self._root, word) for word in (value.data, *value.data.split())
        } & self._data_files.keys()
        return [value.data, sorted(digest(self._data_files[path]) for path in paths)]
