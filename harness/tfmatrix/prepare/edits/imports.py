"""The targets of `import` blocks."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import File, Module
from tfmatrix.hcl.native import parse_expression
from tfmatrix.hcl.syntax import Member, Reference, Step, string

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_Target = list[
    tuple[str, tuple[Step, ...]]
]  # each module call, then the resource, with its key if it has one


@dataclass(slots=True)
class Imports:
    places: dict[str, tuple[tuple[str, int, int], ...]] = field(default_factory=dict)  # as in `Tree`
    without_target: set[Member] = field(default_factory=set)  # they stay, for Terraform to refuse


def find_imports(root: Scope) -> Imports:
    imports = Imports()
    for file, block in (part for definition in root.module.of_kind("import") for part in definition.parts):
        if not (target := _target(file, block)):
            continue
        if _is_missing(root, target):
            imports.without_target.add(block)
        else:
            resource, (first, last) = ".".join(address for address, _ in target), file.document.lines(block)
            imports.places[resource] = (*imports.places.get(resource, ()), (file.path, first, last))
    return imports


def remove_imports(root: Module, resources: Container[str]) -> None:
    for file, block in (part for definition in root.of_kind("import") for part in definition.parts):
        if ".".join(address for address, _ in _target(file, block)) in resources:
            file.editor.remove(block)


def _target(file: File, block: Member) -> _Target:
    to = block.argument("to")
    written = string(to) or (file.document.text(to) if to else "")  # in JSON it is a string
    to = parse_expression(written)
    steps = list(to.path) if isinstance(to, Reference) else []
    # `a["b"]` and `a.b` are parsed alike. With its keys blanked, an address shows where they are.
    blanked = parse_expression(_QUOTED.sub("0", written))
    shape = blanked.path if isinstance(blanked, Reference) else ()
    if len(shape) != len(steps):
        return []
    target: _Target = []
    while len(steps) >= 2:
        kind, name, *steps = steps
        has_key = bool(steps) and not isinstance(shape[-len(steps)], str)
        target.append((f"{kind}.{name}", tuple(steps[:has_key])))
        steps = steps[has_key:]
    return target


def _is_missing(scope: Scope, target: _Target) -> bool:
    (address, key), *below = target
    if not (definition := scope.module.definitions.get(address)):
        return True
    keys = scope.instances(definition).keys
    is_computed = key == (None,)
    if keys is not None and not is_computed and str(key[0] if key else None) not in map(str, keys):
        return True
    called = scope.called(address.removeprefix("module."))
    return bool(below and called and _is_missing(called, below))
