"""Which parts of an edit some inputs put to use. One that nothing uses has not been proved."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tfmatrix.changes.settings import settings_of
from tfmatrix.config.evaluator import Calls, Evaluator, Instances, Scope
from tfmatrix.hcl.forms import content, shape
from tfmatrix.hcl.interpreter import Names
from tfmatrix.hcl.syntax import Call, Expression
from tfmatrix.hcl.values import UNKNOWN, EvaluationError, UnknownError, Value, is_known, plain
from tfmatrix.migrate.expressions import Text
from tfmatrix.migrate.sites import Body, Option, Site

# A case is one of these, or the position of a condition in the new expression with its outcome.
THERE, GIVEN, SET, DIFFERS = "there", "not null", "not empty", "differs"


class Place(NamedTuple):
    address: str
    scope: Scope
    names: Names
    around: tuple[Instances, ...]  # of the resource, and of each block down to the site's


def option_of(site: Site) -> Option | None:
    """The edit that is made, or would be if it were needed."""
    return next((option for option in site.options if option.write), None)


def cases(site: Site, evaluator: Evaluator) -> Iterator[tuple[str, Hashable]]:
    """Each with the address of the instance that has it."""
    option = option_of(site)
    for address, scope, names, around in places(site, evaluator):
        if option and all(instances.is_known for instances in around):
            watcher = _Branches(evaluator, scope.calls)
            old = value_of(scope, Text.parse(site.old).tree, names)
            new = value_of(watcher, Text.parse(option.value).tree, names)
            found: list[Hashable] = [THERE, *watcher.taken]
            found += [GIVEN] * (old.data is not None or bool(content(new)))
            found += [SET] * (old.data is UNKNOWN or bool(old.data))
            found += [DIFFERS] * (is_known(old) and is_known(new) and content(old) != content(new))
            yield from ((address, case) for case in found)


def places(site: Site, evaluator: Evaluator) -> Iterator[Place]:
    """Each time that the site's block stands."""
    for scope in evaluator.scope().walk(keyed=True) if site.body else ():
        if scope.module is site.module and site.body:
            instances = scope.instances(site.definition)
            for position in scope.positions(site.definition):
                address = scope.address(site.definition, position)
                for names, around in _names_in(site.body, scope, scope.names(site.definition, position)):
                    yield Place(address, scope, names, (instances, *around))


def _names_in(body: Body, scope: Scope, names: Names) -> Iterator[tuple[Names, tuple[Instances, ...]]]:
    if not (body.above and body.block):
        yield names, ()
        return
    for outer, around in _names_in(body.above, scope, names):
        instances, bodies = scope.nested("", body.file, body.block, outer)
        yield from ((inner, (*around, instances)) for _, inner in bodies)


def value_of(scope: Scope, expression: Expression, names: Names) -> Value:
    with suppress(EvaluationError, RecursionError):
        return scope.value(expression, names)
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
