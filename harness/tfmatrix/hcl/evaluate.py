"""The plain value of an expression, where that can be told before a plan."""

from typing import Any

from tfmatrix.hcl.interpreter import Interpreter
from tfmatrix.hcl.syntax import Expression, Literal, Step
from tfmatrix.hcl.values import UNKNOWN, EvaluationError, UnknownError, Value, plain, wrap

PlainScope = dict[str, Any]  # `var`, `local` and the like, each with plain values by name


class _InScope(Interpreter):
    def __init__(self, scope: PlainScope) -> None:
        super().__init__()
        self._scope = scope

    def resolve(self, path: tuple[Step, ...]) -> tuple[Value, int]:
        if path[1:] and path[1] in (names := self._scope.get(str(path[0]), ())):
            return wrap(names[path[1]]), 2
        return Value(UNKNOWN), len(path)


def evaluate(expression: Expression, scope: PlainScope) -> Any:
    """Raises UnknownError or EvaluationError."""
    if isinstance(expression, Literal):
        return expression.value
    try:
        return plain(_InScope(scope).value(expression, {}))
    except RecursionError:
        raise UnknownError from None


def constant(expression: Expression | None, scope: PlainScope | None = None) -> Any:
    """The value, or None if it cannot be told."""
    try:
        return evaluate(expression, scope or {}) if expression else None
    except (UnknownError, EvaluationError):
        return None
