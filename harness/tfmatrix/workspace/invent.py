"""Values for required variables: guessed from names and types, then fitted to the validations."""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from rstr.xeger import Xeger

from tfmatrix.workspace.guesses import guess_number, guess_string
from tfmatrix.workspace.hcl import syntax
from tfmatrix.workspace.hcl.evaluate import EvaluationError, UnknownError, constant, evaluate, python_pattern
from tfmatrix.workspace.hcl.native import parse_expression
from tfmatrix.workspace.hcl.syntax import Call, Expression, Literal, Mapping, Reference, string
from tfmatrix.workspace.modules import Definition, Module

T = TypeVar("T")
_Leaf = tuple[str, str]  # the name of a variable or attribute, and its primitive type
_ATTEMPTS = 500
_LONGEST = 256
_TESTS = {"contains", "regex", "regexall", "startswith", "endswith", "strcontains", "cidrhost", "cidrnetmask"}
_TESTS |= {"==", "!=", "<", "<=", ">", ">="}
_CHOICES = re.compile(
    r"(?i:one of|either|(?:possible|valid|allowed|accepted|supported) (?:values|options)(?: are| include)?)"
    r"""[:\s\[(]+(?:[`"']([\w./-]+)[`"']|([A-Z][A-Z0-9_]+)\b)"""
)


def invent_values(root: Module, given: dict[str, Any]) -> dict[str, Any]:
    """A value for each variable that has neither a default nor a given value."""
    known = {d.labels[0]: constant(d.argument("default")) for d in root.of_kind("variable")} | given
    invented = {}
    for variable in root.of_kind("variable"):
        name = variable.labels[0]
        if name not in given and variable.argument("default") is None:
            invented[name] = known[name] = _Inventor(variable, root).invent(known)
    return invented


class _Inventor:
    def __init__(self, variable: Definition, module: Module) -> None:
        self._name = variable.labels[0]
        self._description = string(variable.argument("description")) or ""
        written = variable.argument("type")
        declared = parse_expression(text) if (text := string(written)) else written
        self._type = declared or _type_from_use(module, self._name)
        conditions = (validation.argument("condition") for _, validation in variable.named("validation"))
        self._conditions = [condition for condition in conditions if condition]
        self._locals = (
            {name: constant(value) for name, value in module.locals.items()} if self._conditions else {}
        )

    def invent(self, known: dict[str, Any]) -> Any:
        options: dict[_Leaf, list[Any]] = {}
        self._build(self._type, self._name, lambda leaf: options.setdefault(leaf, self._options(leaf)))
        best, fewest = {}, len(self._conditions) + 1
        for values in itertools.islice(itertools.product(*options.values()), _ATTEMPTS):
            chosen = dict(zip(options, values, strict=True))
            value = self._build(self._type, self._name, chosen.__getitem__, complete=True)
            scope = {"var": known | {self._name: value}, "local": self._locals}
            if (failures := sum(_fails(condition, scope) for condition in self._conditions)) < fewest:
                best, fewest = chosen, failures
            if not failures:
                break
        return self._build(self._type, self._name, best.__getitem__)

    def _build(
        self, kind: Expression | None, name: str, pick: Callable[[_Leaf], Any], complete: bool = False
    ) -> Any:
        """A value of a type. A `complete` one also has the optional attributes, as Terraform adds them."""
        match kind:
            case Call(name="list" | "set", parts=(element,)):
                return [self._build(element, name, pick, complete)]
            case Call(name="map", parts=(element,)):
                key = "roles/viewer" if re.search(r"(^|_)(iam|bindings)$", name) else "example"
                return {key: self._build(element, "member" if "/" in key else name, pick, complete)}
            case Call(name="tuple", parts=(elements,)):
                return [self._build(element, name, pick, complete) for element in elements.parts]
            case Call(name="object", parts=(Mapping() as attributes,)):
                value = {}
                for written, inner in attributes.entries():
                    key = string(written) or ""
                    if not (isinstance(inner, Call) and inner.name == "optional"):
                        qualified = f"{name.removesuffix('s')}.{key}"
                        value[key] = self._build(inner, qualified, pick, complete)
                    elif complete:
                        value[key] = constant(inner.parts[1]) if inner.parts[1:] else None
                return value
            case Reference(path=("list" | "set",)):
                return [pick((name, "string"))]
            case Reference(path=("map",)):
                return {"example": pick((name, "string"))}
            case Reference(path=("number" | "bool" as primitive,)):
                return pick((name, str(primitive)))
        return pick((name, "string"))

    def _options(self, leaf: _Leaf) -> list[Any]:
        """The guess, then whatever the validations that mention this leaf hint at."""
        name, primitive = leaf
        attribute = name.rpartition(".")[2]
        tests = [
            part
            for condition in self._conditions
            for part in condition.walk()
            if isinstance(part, Call) and part.name in _TESTS
            if name == self._name or any(attribute in reference.path for reference in part.references())
        ]
        if primitive == "bool":
            return [False, True] if tests else [False]
        constants = [value for test in tests for value in self._constants(test)]
        numbers = [int(v) + step for v in constants if type(v) is int for step in (0, 1, -1)]
        if primitive == "number":
            return list(dict.fromkeys([guess_number(attribute), *numbers]))
        description = self._description if name == self._name else ""
        guess = guess_string(name.replace(".", "_"), description)
        texts = [value for value in constants if isinstance(value, str) and value]
        options = [match[1] or match[2] for match in [_CHOICES.search(description)] if match] + [guess]
        for test in tests:
            if test.name.startswith("regex") and test.parts and (pattern := string(test.parts[0])):
                options += _matching(pattern)
            elif test.name.startswith("cidr"):
                options.append(guess_string("cidr"))
        options += texts + [joined for text in texts for joined in (text + guess, guess + text)]
        options += [("example" * length)[:length] for length in numbers if 0 < length <= _LONGEST]
        return list(dict.fromkeys(options))

    def _constants(self, test: Call) -> Iterator[Any]:
        for part in test.walk():
            if isinstance(part, Literal) and not (test.name.startswith("regex") and part is test.parts[0]):
                yield part.value
            elif isinstance(part, Reference) and part.path[0] == "local":
                value = constant(part, {"local": self._locals})
                yield from value if isinstance(value, list | dict) else [value]


def _type_from_use(module: Module, name: str) -> Expression | None:
    """A variable without a type is a string, unless the module treats it as something else."""
    for definition in module.definitions.values():
        if isinstance(each := definition.argument("for_each"), Reference) and each.path == ("var", name):
            return parse_expression("map(string)")
    for _, expression in module.expressions():
        for part in expression.walk():
            first = part.parts[0] if part.parts else None
            if isinstance(first, Reference) and first.path == ("var", name):
                function = part.name if isinstance(part, Call) else ""
                if isinstance(part, syntax.Loop) or function in ("toset", "concat", "element", "distinct"):
                    return parse_expression("list(string)")
                if function in ("merge", "lookup", "keys", "values"):
                    return parse_expression("map(string)")
                if function in ("?", "!", "&&", "||"):
                    return parse_expression("bool")
    return None


def _fails(condition: Expression, scope: dict[str, Any]) -> bool:
    try:
        return not evaluate(condition, scope)
    except EvaluationError:
        return True
    except UnknownError:
        return False


class _Plainest(random.Random):
    """Steers a random string generator to a short, readable and repeatable answer."""

    def __init__(self) -> None:
        super().__init__(0)
        self._left = _LONGEST

    def randint(self, a: int, b: int) -> int:
        if a > _LONGEST:
            raise ValueError("too long")
        return min(max(a, 6), b) if b > 1 else a

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        self._left -= 1
        if self._left < 0:
            raise ValueError("too long")
        return next((item for plain in "a1A" for item in seq if item == plain), seq[0])


def _matching(pattern: str) -> list[str]:
    try:
        return [Xeger(_Plainest()).xeger(python_pattern(pattern))]
    except (re.error, ValueError, LookupError):
        return []
