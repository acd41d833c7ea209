"""The evaluator for a test's runs: each sees the file's variables, its own, and the runs before it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.config.evaluator import Calls, Evaluator, Scope
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.suites import Run, Suite
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.syntax import Expression, Step
from tfmatrix.hcl.values import Entries, Value, unknown, wrap

INVENTED = "invented"  # the operation of a value that stands for an invented variable
UNSET = "unset"  # of one that holds the variables which nothing gives to the test file


class RunScope(Scope):
    evaluator: "RunEvaluator"

    def passed(self, variable: Definition) -> Value:
        given = None if self.calls else self.evaluator.variables.get(variable.labels[0])
        return given or super().passed(variable)

    def resolve(self, path: tuple[Step, ...]) -> tuple[Value, int]:
        evaluator = self.evaluator
        match path:
            case ("run", str(run), str(name), *_) if run in evaluator.earlier:
                return evaluator.earlier[run].resolve(("output", name))[0], 3
            case ("output", str(name), *_) if f"output.{name}" in self.module.definitions:
                return self.read(self.calls, f"output.{name}"), 2
            case ("var", str(name), *_) if f"var.{name}" not in self.module.definitions:
                return evaluator.variables.get(name) or unknown("name", name), 2
        return super().resolve(path)

    def in_test_file(self, expression: Expression) -> Value:
        """Outside an assert, `var` is what the test has set so far, whatever the module declares."""
        known = Entries(self.evaluator.variables.items(), rest=unknown(UNSET))
        return self.quietly(expression, {"var": Value(known)})


@dataclass(eq=False, kw_only=True)
class RunEvaluator(Evaluator):
    suite: Suite
    run: Run
    earlier: dict[str, RunScope]
    scope_type: type[RunScope]
    variables: dict[str, Value] = field(default_factory=dict)

    @property
    def start(self) -> Module:
        return self.suite.root

    def scope(self, calls: Calls = ()) -> RunScope:
        return self.scope_type(self, calls)


def run_scopes(
    suite: Suite, given: Mapping[str, Any], invented: Collection[str], scope_type: type[RunScope] = RunScope
) -> dict[str, RunScope]:
    """By the name of the run. `given` is what variable files set."""
    defaults = {one.labels[0]: one.argument("default") for one in suite.of_kind("variable")}
    outer = {name: wrap(constant(default)) for name, default in defaults.items() if default}
    outer |= {name: unknown(INVENTED, name) for name in invented}
    outer |= {name: wrap(value) for name, value in given.items()}
    scopes: dict[str, RunScope] = {}
    for run in suite.runs:
        evaluator = RunEvaluator(
            run.module, given, suite=suite, run=run, earlier={**scopes}, scope_type=scope_type
        )
        scopes[run.name] = scope = evaluator.scope()
        evaluator.variables |= outer
        for written in (suite.variables(), suite.variables(run)):
            evaluator.variables |= {name: scope.in_test_file(value) for name, value in written.items()}
    return scopes
