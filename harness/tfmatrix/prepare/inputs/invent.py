"""Values for required variables: guessed from names, types and uses, then fitted to the validations."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from tfmatrix.config.evaluator import Evaluator
from tfmatrix.config.filenames import EMPTY_MAP_FILE
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.packages import join
from tfmatrix.config.roles import is_reusable
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.patterns import LONGEST_EXAMPLE, example_matching
from tfmatrix.hcl.syntax import Call, Expression, Literal, Loop, Reference, Step, string
from tfmatrix.hcl.type_constraints import ANY, Type, TypeKind, read_type
from tfmatrix.hcl.values import KEY, EvaluationError, InputPath, UnknownError, plain
from tfmatrix.plausible.candidates import Slot, candidates
from tfmatrix.plausible.guesses import known_string
from tfmatrix.plausible.shapes import OF_FIRST_ARGUMENT, filled

_ALWAYS_SET = ("project_id", "region")  # often null by default, and still needed
_ATTEMPTS = 200
_TESTS = {"contains", "regex", "regexall", "startswith", "endswith", "strcontains", "cidrhost", "cidrnetmask"}
_TESTS |= {"==", "!=", "<", "<=", ">", ">="}

_READERS = ("file", "templatefile", "filebase64", "filemd5", "filesha256", "filebase64sha256")


def invent_values(root: Module, given: dict[str, Any]) -> dict[str, Any]:
    """A value for each variable that needs one and has none."""
    paths = _needing_files(root)
    variables = {
        v.labels[0]: _VariableToFill(v, root, v.labels[0] in paths) for v in root.of_kind("variable")
    }
    invented: dict[str, Any] = {}
    # Whether a default will do can depend on the required variables, so they come first.
    for name, variable in sorted(variables.items(), key=lambda item: item[1].default is not None):
        if name not in given and variable.needs_value(given | invented):
            invented[name] = variable.invent(given | invented)
    empty = {
        name: default
        for name, variable in variables.items()
        if variable.is_collection and name not in given | invented
        if (default := constant(variable.default)) in ([], {})
    }
    if chosen := _collection_to_fill(root, given | invented, empty):
        invented[chosen] = variables[chosen].invent(given | invented)
    return invented


def _type_of(module: Module, variable: Definition) -> Type | None:
    written = variable.argument("type")
    return read_type(written) if written else _type_from_use(module, variable.labels[0])


class _VariableToFill:
    def __init__(self, variable: Definition, module: Module, needs_file: bool) -> None:
        self._name, self._module = variable.labels[0], module
        self._description = string(variable.argument("description")) or ""
        self.default = variable.argument("default")
        written = variable.argument("type")
        passed_to = [] if written or self.default else list(_receivers(module, variable))
        used_as = next(filter(None, (_type_of(*receiver) for receiver in passed_to)), None)
        # Without a type of its own, a called module's default shows what it takes, such as "1" or "false".
        defaults = (constant(inner.argument("default")) for _, inner in passed_to)
        self._known_good = [value for value in defaults if value and isinstance(value, str)]
        self._needs_file = needs_file
        self.type = read_type(written) if written else used_as or ANY
        self.is_collection = bool(written or used_as) and not self.type.optional
        conditions = (validation.argument("condition") for _, validation in variable.named("validation"))
        self._conditions = [condition for condition in conditions if condition]

    def needs_value(self, known: dict[str, Any]) -> bool:
        """An empty default that the variable's own validation refuses is a way to say "required"."""
        if self.default is None or self._needs_file:
            return True
        is_null = isinstance(self.default, Literal) and self.default.value is None
        if is_null and self._name in _ALWAYS_SET:
            return True
        return (is_null or constant(self.default) in ("", [], {})) and False in self._outcomes(known)

    def invent(self, known: dict[str, Any]) -> Any:
        """The first that passes every validation, or else the most."""
        failing = []
        for value in self._candidates():
            if all(outcomes := self._outcomes(known | {self._name: value})):
                return value
            failing.append((sum(not outcome for outcome in outcomes), value))
        return min(failing, key=lambda pair: pair[0])[1]

    def _candidates(self) -> Iterator[Any]:
        """Only the required attributes at first; then, as for a "one of" rule, each optional one too."""
        yield from [EMPTY_MAP_FILE] if self._needs_file else self._known_good
        outermost = self.type
        while outermost.items:
            outermost = outermost.element
        for extra in (None, *outermost.optional):
            yield from self._combinations(extra)

    def _combinations(self, extra: str | None) -> Iterator[Any]:
        options: dict[tuple[InputPath, TypeKind], list[Any]] = {}
        chosen: dict[tuple[InputPath, TypeKind], Any] = {}

        def pick(path: InputPath, kind: TypeKind) -> Any:
            if (path, kind) not in options:
                options[path, kind] = self._options(path, kind)
            return chosen.get((path, kind), options[path, kind][0])

        def value() -> Any:
            return filled(self.type, (self._name,), pick, also=lambda n: n == extra or n.endswith("region"))

        value()  # which meets every part
        for values in itertools.islice(itertools.product(*options.values()), _ATTEMPTS):
            chosen.update(zip(options, values, strict=True))
            yield value()

    def _outcomes(self, variables: dict[str, Any]) -> list[bool | None]:
        """Of each validation: None if it is an error. One that cannot be worked out counts as passed."""
        scope, outcomes = Evaluator(self._module, variables).scope(), list[bool | None]()
        for condition in self._conditions:
            try:
                outcomes.append(bool(plain(scope.value(condition, {}))))
            except EvaluationError:
                outcomes.append(None)
            except (UnknownError, RecursionError):
                outcomes.append(True)
        return outcomes

    def _options(self, path: InputPath, kind: TypeKind) -> list[Any]:
        """The best guess, and more only if a validation mentions this part. It hints at what would pass."""
        slot = Slot(path, kind, written=[False] if kind is TypeKind.BOOL else ())
        is_whole = slot.words == [self._name]
        slot = replace(slot, description=self._description if is_whole else "")
        guess = candidates(slot)[0]
        tests = [
            part
            for condition in self._conditions
            for part in condition.walk()
            if isinstance(part, Call) and part.name in _TESTS
            if is_whole or any(self._may_be("".join(slot.words[-1:]), found) for found in part.references())
        ]
        if not tests or path[-1] == KEY:
            return [guess]
        constants = [value for test in tests for value in self._constants(test)]
        numbers = [int(v) + step for v in constants if type(v) is int for step in (0, 1, -1)]
        if kind in (TypeKind.NUMBER, TypeKind.BOOL):
            return candidates(replace(slot, hints=numbers))
        hints = []
        for test in tests:
            if test.name.startswith("regex") and test.parts and (pattern := string(test.parts[0])):
                hints.append(example_matching(pattern))
            elif test.name.startswith("cidr"):
                hints.append(known_string("cidr"))
        texts = [value for value in constants if isinstance(value, str) and value]
        hints += texts + [joined for text in texts for joined in (text + guess, guess + text)]
        hints += [("example" * length)[:length] for length in numbers if 0 < length <= LONGEST_EXAMPLE]
        return candidates(replace(slot, hints=list(filter(None, hints))))

    @staticmethod
    def _may_be(attribute: str, reference: Reference) -> bool:
        """A bare name is a loop's variable, which can stand for any element."""
        return attribute in reference.path or len(reference.path) == 1

    def _constants(self, test: Call) -> Iterator[Any]:
        for part in test.walk():
            if isinstance(part, Literal) and not (test.name.startswith("regex") and part is test.parts[0]):
                yield part.value
            elif isinstance(part, Reference) and part.path[0] == "local":
                value = Evaluator(self._module, {}).scope().constant(part)
                yield from value if isinstance(value, list | dict) else [value]


def _is_variable(expression: Expression | None, name: str) -> bool:
    return isinstance(expression, Reference) and expression.path == ("var", name)


def _receivers(module: Module, variable: Definition) -> Iterator[tuple[Module, Definition]]:
    """The variable, and then each one of a called module that it is passed to whole."""
    yield module, variable
    for name, called in module.calls.items():
        call = module.definitions[f"module.{name}"]
        for inner in called.of_kind("variable"):
            if _is_variable(call.argument(inner.labels[0]), variable.labels[0]):
                yield from _receivers(called, inner)


def _needing_files(root: Module) -> set[str]:
    """The variables that name a file which is read, and which only a caller can supply."""
    read = cache(lambda module: {name for _, value in module.expressions() for name in _read_by(value)})
    return {
        variable.labels[0]
        for variable in root.of_kind("variable")
        if any(inner.labels[0] in read(module) for module, inner in _receivers(root, variable))
        and _lacks_file(root, variable)
    }


def _lacks_file(root: Module, variable: Definition) -> bool:
    if not (default := variable.argument("default")):
        return True
    # A root module's own default has to work, as no caller can replace it.
    if not (path := string(default)) or not is_reusable(root):
        return False
    inside = None if path.startswith(("/", "~")) else root.mount.package.resolve(join(root.folder, path))
    return not (inside and root.mount.package.entry(inside))


def _read_by(expression: Expression) -> Iterator[Step]:
    """A read inside `try` or `can` does without the file."""
    match expression:
        case Call(name="try" | "can"):
            return
        case Call(name=reader, parts=(Reference(path=("var", name)), *_)) if reader in _READERS:
            yield name
    for part in expression.parts:
        yield from _read_by(part)


def _type_from_use(module: Module, name: str) -> Type | None:
    """What the module treats a variable without a type as, if that is not a string."""
    if any(_is_variable(one.argument("for_each"), name) for one in module.definitions.values()):
        return OF_FIRST_ARGUMENT["for_each"]
    for _, expression in module.expressions():
        for part in expression.walk():
            user = "for" if isinstance(part, Loop) else part.name if isinstance(part, Call) else ""
            if user in OF_FIRST_ARGUMENT and part.parts and _is_variable(part.parts[0], name):
                return OF_FIRST_ARGUMENT[user]
    return None


def _collection_to_fill(root: Module, values: dict[str, Any], empty: dict[str, Any]) -> str | None:
    """One of the variables with an `empty` default, if every resource and call is off without it."""
    scope, driving = Evaluator(root, values | empty).scope(), list[str]()
    for definition in root.of_kind("resource", "module") if empty else ():
        instances = scope.instances(definition)
        names = sorted(path[0] for path in instances.decider.inputs if path[0] in empty)
        if instances.pairs and (instances.is_known or not names):
            return None
        driving += names
    return max(driving, key=driving.count, default=None)
