"""One value for both sides of an upgrade, where each would invent its own and so fake a change."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tfmatrix.changes.accepted_values import variables_of
from tfmatrix.config.modules import Module
from tfmatrix.hcl.forms import shape
from tfmatrix.prepare.assembly import Assembly


def common_inputs(before: Assembly, after: Assembly) -> dict[str, Any]:
    """A variable that became required keeps its old default. One that became optional stays set."""
    invented = carried(before.inputs.invented, before, after), after.inputs.invented
    differing = [name for name in invented[0] | invented[1] if invented[0].get(name) != invented[1].get(name)]
    differing = [name for name in differing if name not in differing_outright(before, after)]
    if not differing:
        return {}
    old, new = variables_of(before.root), variables_of(after.root)
    given = before.inputs.given | after.inputs.given
    common = {name: value for name, value in invented[0].items() if name not in old}
    for name in differing:
        if name in old and name in new:
            default = None if old[name].default in ("", [], {}) else old[name].default
            for value in (given.get(name), default, *(side.get(name) for side in invented)):
                if value is not None and old[name].accepts(value) and new[name].accepts(value):
                    common[name] = value
                    break
    return common


@lru_cache(maxsize=64)
def differing_outright(before: Assembly, after: Assembly) -> frozenset[str]:
    """A unit's made-up inputs that differ though the same facts were made up. Each side keeps its own."""
    if not (before.unit and after.unit):
        return frozenset()
    old, new = before.inputs, after.inputs
    return frozenset(
        name
        for name in (old.of_unit.keys() | new.of_unit.keys()) - old.given.keys() - new.given.keys()
        if repr(old.of_unit.get(name)) != repr(new.of_unit.get(name))
        and before.unit.input(name).guesses == after.unit.input(name).guesses
        and all(name in side.of_unit or name not in side.invented for side in (old, new))
    )


@lru_cache(maxsize=64)
def renamed_variables(before: Module, after: Module) -> dict[str, str]:
    """A new variable's old name, if just one that is gone was declared in the same way."""
    old, new = ({one.labels[0]: one for one in side.of_kind("variable")} for side in (before, after))
    found: dict[str, str] = {}
    for name in sorted(new.keys() - old.keys()):
        alike = sorted(old.keys() - new.keys() - set(found.values()))
        for argument in ("type", "default", "description"):
            if argument != "description" or alike[1:]:
                wanted = shape(new[name].argument(argument))
                alike = [other for other in alike if shape(old[other].argument(argument)) == wanted]
        found |= {name: alike[0]} if len(alike) == 1 else {}
    return found


def carried(values: Mapping[str, Any], before: Assembly, after: Assembly) -> dict[str, Any]:
    """The base's values, also under the names that a change gives their variables."""
    renamed = renamed_variables(before.root, after.root)
    return {new: values[old] for new, old in renamed.items() if old in values} | dict(values)
