"""Which parts of an edit some inputs put to use. One that nothing uses has not been proved."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.changes.comparison import Inputs, Reading
from tfmatrix.changes.settings import settings_of
from tfmatrix.changes.symbols import OPEN, open_paths, rests_on
from tfmatrix.config.evaluator import Calls, Evaluator, Scope
from tfmatrix.exploration.aims import Aim
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.forms import content, shape
from tfmatrix.hcl.interpreter import Names
from tfmatrix.hcl.syntax import Call, Expression, Reference, string
from tfmatrix.hcl.values import UNKNOWN, EvaluationError, UnknownError, Value, is_known, plain
from tfmatrix.hcl.values import Inputs as InputPaths
from tfmatrix.migrate.expressions import VARIES, Text, fixed
from tfmatrix.migrate.sites import Body, Option, Site
from tfmatrix.model.workspace import digest

# A case is one of these, or the position of a condition in the new expression with its outcome.
THERE, GIVEN, SET, DIFFERS = "there", "not null", "not empty", "differs"


def option_of(site: Site) -> Option | None:
    """The edit that is made, or would be if it were needed."""
    return next((option for option in site.options if option.write), None)


def cases(site: Site, evaluator: Evaluator) -> Iterator[tuple[str, Hashable]]:
    """Each with the address of the instance that has it."""
    option = option_of(site)
    for address, scope, names, is_sure in _places(site, evaluator):
        if is_sure and option:
            watcher = _Branches(evaluator, scope.calls)
            old, new = _value(scope, site.old, names), _value(watcher, option.value, names)
            found: list[Hashable] = [THERE, *watcher.taken]
            found += [GIVEN] * (old.data is not None or bool(content(new)))
            found += [SET] * (old.data is UNKNOWN or bool(old.data))
            found += [DIFFERS] * (is_known(old) and is_known(new) and content(old) != content(new))
            yield from ((address, case) for case in found)


def possible_cases(site: Site) -> list[Hashable]:
    option, found = option_of(site), list[Hashable]([SET] * (fixed(site.old) is VARIES))
    as_it_was = shape(Text.parse(site.old).tree)
    for part in Text.parse(option.value).tree.walk() if option else ():
        if isinstance(part, Call) and part.name == "?":
            found += [(part.start, True)] * (not _asks_for_null(part.parts[0], site))
            found += [(part.start, False)] * (shape(part.parts[2]) != as_it_was)
    return found


def _asks_for_null(condition: Expression, site: Site) -> bool:
    """Of a variable that has a value unless a caller passes `null`, which no search does."""
    if not (isinstance(condition, Call) and condition.name == "==" and shape(condition.parts[1]) == _NULL):
        return False
    tested = condition.parts[0]
    name = ".".join(map(str, tested.path)) if isinstance(tested, Reference) else ""
    default = variable.argument("default") if (variable := site.module.definitions.get(name)) else None
    return bool(variable) and (not default or constant(default) is not None)


_NULL = shape(Text.parse("null").tree)


def aim_at(sites: Sequence[Site], side: Reading) -> Aim:
    """Inputs for each branch of each edit, besides those that reach every block."""
    variables = [v.labels[0] for v in side.assembly.root.of_kind("variable")]
    opened = side.evaluator(Inputs(), side.symbols(variables))
    wanted: dict[Hashable, InputPaths] = {}
    guesses: list[dict[str, Any]] = []  # the search knows only the values that the old code names
    for at, site in enumerate(sites):
        if (option := option_of(site)) and (possible := possible_cases(site)):
            texts = (site.old, option.value)
            values = [_value(s, text, names) for _, s, names, _ in _places(site, opened) for text in texts]
            paths = {path for value in values for path in open_paths(value)}
            paths |= {(name,) for value in values for name in rests_on(value, OPEN)}
            wanted |= {(at, case): frozenset(paths) for case in possible if paths}
            tests = (
                p for p in Text.parse(option.value).tree.walk() if isinstance(p, Call) and p.name == "=="
            )
            named = [text for test in tests if (text := string(test.parts[1]))]
            guesses += ({path[0]: text} for path in sorted(paths) if not path[1:] for text in named)

    def shown_by(inputs: Mapping[str, Any], some: Collection[Any]) -> set[Hashable]:
        evaluator = side.evaluator(Inputs(side.assembly.inputs.invented | {**inputs}), {})
        places = {at for at, _ in some}
        return {(at, case) for at in places for _, case in cases(sites[at], evaluator) if (at, case) in some}

    values_written = [option.value for site in sites for option in site.options]
    key = digest(repr([values_written, *wanted]).encode())
    return Aim(wanted, shown_by, guesses, key, needs_every_block=True)


def _places(site: Site, evaluator: Evaluator) -> Iterator[tuple[str, Scope, Names, bool]]:
    """Each time that the site's block stands, with the names that it sees and whether it surely does."""
    for scope in evaluator.scope().walk(keyed=True) if site.body else ():
        if scope.module is site.module and site.body:
            is_sure = scope.instances(site.definition).is_known
            for position in scope.positions(site.definition):
                address = scope.address(site.definition, position)
                for names, is_there in _names_in(site.body, scope, scope.names(site.definition, position)):
                    yield address, scope, names, is_sure and is_there


def _names_in(body: Body, scope: Scope, names: Names) -> Iterator[tuple[Names, bool]]:
    if not (body.above and body.block):
        yield names, True
        return
    for outer, is_sure in _names_in(body.above, scope, names):
        instances, bodies = scope.nested("", body.file, body.block, outer)
        yield from ((inner, is_sure and instances.is_known) for _, inner in bodies)


def _value(scope: Scope, text: str, names: Names) -> Value:
    with suppress(EvaluationError, RecursionError):
        return scope.value(Text.parse(text).tree, names)
    return Value(UNKNOWN)


class _Branches(Scope):
    def __init__(self, evaluator: Evaluator, calls: Calls) -> None:
        super().__init__(evaluator, calls)
        self.taken: list[Hashable] = []

    def at(self, calls: Calls) -> Any:
        return self.evaluator.scope(calls)

    def decided(self, expression: Expression, taken: bool, condition: Value) -> None:
        self.taken += [(expression.start, taken)] * isinstance(expression, Call)


@dataclass(eq=False)
class ReadWatcher(Evaluator):
    """Notes what some expressions come to, given a state as its `answers`."""

    forms: Collection[Hashable] = ()
    seen: defaultdict[Hashable, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def scope(self, calls: Calls = ()) -> Scope:
        return _Reads(self, calls)

    def values_of(self, texts: Collection[str], units: Collection[str]) -> dict[str, list[Any]]:
        forms = {text: shape(Text.parse(text).tree) for text in texts}
        self.forms = set(forms.values())
        with suppress(RecursionError):
            settings_of(self, units)
        return {text: self.seen[form] for text, form in forms.items()}


class _Reads(Scope):
    evaluator: ReadWatcher

    def value(self, expression: Expression, names: Names) -> Value:
        value = super().value(expression, names)
        if (form := shape(expression)) in self.evaluator.forms:
            with suppress(UnknownError):
                self.evaluator.seen[form].append(plain(value))
        return value
