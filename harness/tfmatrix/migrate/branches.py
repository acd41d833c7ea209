"""The branches of an edit that a folder's open inputs could take, and a search's aim at them."""

import json
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from tfmatrix.changes.accepted_values import variables_of
from tfmatrix.changes.comparison import Inputs, Reading
from tfmatrix.changes.symbols import OPEN, OpenEvaluator, open_paths, rests_on
from tfmatrix.changes.told_apart import told_apart
from tfmatrix.config.roles import is_deployment, is_reusable
from tfmatrix.exploration.aims import Aim
from tfmatrix.exploration.inputs.edits import Edit, Edits, joined
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.forms import all_operands, shape
from tfmatrix.hcl.syntax import Call, Expression, Loop, Reference
from tfmatrix.hcl.values import UNKNOWN, EvaluationError, InputPath, Value, truth_of
from tfmatrix.migrate.expressions import NULL, VARIES, Text, fixed
from tfmatrix.migrate.sites import Site
from tfmatrix.migrate.watching import SET, THERE, Place, cases, option_of, places, value_of
from tfmatrix.model.workspace import digest

_NULL = shape(Text.parse(NULL).tree)


def owed_cases(site: Site, side: Reading) -> set[Hashable]:
    """Those that a proof must have seen. A deployment has no other inputs than those that nothing sets."""
    root, option = side.assembly.root, option_of(site)
    is_open = is_reusable(root) or not is_deployment(root)
    opened = side.evaluator(Inputs(), side.symbols(variables_of(root) if is_open else side.unset()))
    owed = set[Hashable]()
    for place in places(site, opened) if option else ():
        if option and all(one.is_known or rests_on(one.decider, OPEN) for one in place.around):
            found = _branches(Text.parse(option.value).tree, place, opened)
            owed |= {THERE, *((c.start, taken) for c, taken, _ in found if not _is_idle(site, c, taken))}
    return owed


def aim_at(sites: Sequence[Site], side: Reading) -> Aim:
    """Inputs for each branch of each edit, besides those that reach every block."""
    opened = side.evaluator(Inputs(), side.symbols(variables_of(side.assembly.root)))
    deciders: defaultdict[Hashable, list[Value]] = defaultdict(list)
    leads: defaultdict[Hashable, Edits] = defaultdict(tuple)  # the search knows only the old code's values
    for at, site in enumerate(sites):
        for place in places(site, opened) if (option := option_of(site)) else ():
            old, new = (Text.parse(text).tree for text in (site.old, option.value if option else NULL))
            around = [one.decider for one in place.around]
            values = [value_of(place.scope, tree, place.names) for tree in (old, new)]
            found: dict[Hashable, list[Value]] = {THERE: []}
            found |= {SET: []} if fixed(site.old) is VARIES else {}
            for call, taken, condition in _branches(new, place, opened):
                if not (taken and _asks_for_null(call.parts[0], site)):
                    found[call.start, taken] = [condition] * taken
            for case, conditions in found.items():
                deciders[at, case] += around if case == THERE else [*values, *around]
                leads[at, case] = joined(leads[at, case], _compared([*conditions, *around]))
    wanted = {key: paths for key, values in deciders.items() if (paths := frozenset(_paths(values)))}

    def shown_by(inputs: Mapping[str, Any], some: Collection[Any]) -> set[Hashable]:
        evaluator = side.evaluator(Inputs(side.assembly.inputs.invented | {**inputs}), {})
        numbers = {at for at, _ in some}
        return {(at, case) for at in numbers for _, case in cases(sites[at], evaluator) if (at, case) in some}

    values_written = [option.value for site in sites for option in site.options]
    key = digest(repr([values_written, *wanted]).encode())
    return Aim(wanted, shown_by, (), key, needs_every_block=True, leads=leads)


def _branches(tree: Expression, place: Place, opened: OpenEvaluator) -> Iterator[tuple[Call, bool, Value]]:
    """Each conditional with an outcome that it can have, and its condition."""
    if not (isinstance(tree, Call) and tree.name == "?"):
        for part in () if isinstance(tree, Loop) else tree.parts:
            yield from _branches(part, place, opened)
        return
    condition = value_of(place.scope, tree.parts[0], place.names)
    outcomes = []
    if condition.data is not UNKNOWN:
        with suppress(EvaluationError):
            outcomes = [truth_of(condition)]
    elif rests_on(condition, OPEN):
        outcomes = [False] if _is_ruled_out(condition, opened) else [True, False]
    for taken in outcomes:
        yield tree, taken, condition
        yield from _branches(tree.parts[1 if taken else 2], place, opened)


def _is_idle(site: Site, call: Call, taken: bool) -> bool:
    """Whether the branch says what the old code said there."""
    old, condition, result = Text.parse(site.old).tree, call.parts[0], call.parts[1 if taken else 2]
    own = [part for part in old.walk() if isinstance(part, Call) and part.name == "?"]
    if shape(result) == shape(old) or shape(call) in map(shape, own):
        return True
    tested = _tested_for_null(condition) if taken else None
    if tested and (_asks_for_null(condition, site) or (shape(tested), shape(result)) == (shape(old), _NULL)):
        return True
    was = (one.parts[1 if taken else 2] for one in own if shape(one.parts[0]) == shape(condition))
    return not result.parts and not constant(result) and _NULL in map(shape, was)


def _tested_for_null(condition: Expression) -> Expression | None:
    is_test = isinstance(condition, Call) and condition.name == "==" and shape(condition.parts[1]) == _NULL
    return condition.parts[0] if is_test else None


def _asks_for_null(condition: Expression, site: Site) -> bool:
    """Of a variable that has a value unless a caller passes `null`, which no search does."""
    tested = _tested_for_null(condition)
    name = ".".join(map(str, tested.path)) if isinstance(tested, Reference) else ""
    default = variable.argument("default") if (variable := site.module.definitions.get(name)) else None
    return bool(variable) and (not default or constant(default) is not None)


def _is_ruled_out(condition: Value, opened: OpenEvaluator) -> bool:
    """Whether it asks for a text that is in none of the values which a variable's validation names."""
    if not (condition.term and condition.term[0] == "==" and isinstance(text := condition.term[2].data, str)):
        return False
    names = rests_on(condition, OPEN) & opened.open.keys()
    named = told_apart(opened, [opened.open[name] for name in names])
    return bool(names) and all(
        named.get(name) and text not in str(named[name]) and not variables_of(opened.root)[name].accepts(text)
        for name in names
    )


def _compared(values: Iterable[Value]) -> Iterator[Edit]:
    """Each input that they compare with a text or with `null`, set to that."""
    for part in all_operands(*values):
        match part.term:
            case ("==" | "!=", Value() as tested, Value(data=str() | None as other)):
                paths = set(open_paths(tested))
                inner = (path for path in paths if not any(path == one[: len(path)] != one for one in paths))
                yield from (Edit(path, json.dumps(other)) for path in sorted(inner))


def _paths(values: Sequence[Value]) -> Iterator[InputPath]:
    for value in values:
        yield from open_paths(value)
        yield from ((name,) for name in rests_on(value, OPEN))
