"""The resources that an edit does not reach, and for whose sake Google may refuse it all the same."""

import ipaddress
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import suppress

from tfmatrix.changes.comparison import Comparison, Inputs
from tfmatrix.changes.settings import settings_of
from tfmatrix.config.evaluator import Evaluator
from tfmatrix.hcl.forms import Forms, all_operands
from tfmatrix.hcl.values import Value
from tfmatrix.model.addresses import type_in

# By the end of a type: the argument in which two of them compete, whatever their names.
_CONTESTED = {"_router_nat": "router", "_networking_connection": "network", "_rule": "priority"}
_Claim = tuple[str, Hashable]  # a resource type, and a name, an address range or a contested value


def rivals(comparison: Comparison, inputs: Inputs, changed: Collection[str]) -> set[str]:
    """Those that hold what a changed resource of their type newly claims."""
    types = {type_in(unit) for unit in changed if comparison.kind(unit) == "resource"}
    alike = {u for u in comparison.planned if comparison.kind(u) == "resource" and type_in(u) in types}
    if not (others := alike.difference(changed)):
        return set()
    # With defaults in the place of open inputs, as the run will have them.
    before, after = (
        Evaluator(side.root, side.inputs, side.workspace, side.answers)
        for side in comparison.evaluators(inputs)
    )
    new = _claims(after, alike - others).keys() - _claims(before, alike - others).keys()
    held = _claims(after, others) if new else {}
    ranges = [(kind, what) for kind, what in new if isinstance(what, ipaddress.IPv4Network)]

    def is_contested(kind: str, what: Hashable) -> bool:
        if isinstance(what, ipaddress.IPv4Network):
            return any(kind == wanted_by and what.overlaps(wanted) for wanted_by, wanted in ranges)
        return (kind, what) in new

    return {unit for claim, units in held.items() if is_contested(*claim) for unit in units}


def _claims(evaluator: Evaluator, units: Collection[str]) -> dict[_Claim, set[str]]:
    found, forms = defaultdict(set), Forms()
    for unit, instances in settings_of(evaluator, units).items():
        for leaves in instances.values():
            for claim in _claimed_by(type_in(unit), leaves, forms):
                found[type_in(unit), claim].add(unit)
    return found


def _claimed_by(kind: str, leaves: Mapping[str, list[Value]], forms: Forms) -> Iterator[Hashable]:
    naming = [path for path in leaves if "." not in path and (path == "name" or path.endswith("_id"))]
    contested = [path for ending, path in _CONTESTED.items() if kind.endswith(ending) and path in leaves]
    for paths in filter(None, (naming, contested)):
        yield frozenset((path, forms(value)) for path in paths for value in leaves[path])
    # In a nested block, a value is wrapped with its place.
    for value in all_operands(*(one for path, values in leaves.items() if "cidr" in path for one in values)):
        with suppress(ValueError):
            yield ipaddress.IPv4Network(str(value.data), strict=False)
