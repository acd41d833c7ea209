"""The inputs of a test file, and those that a first plan takes from one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tfmatrix.config.loader import Loader
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.suites import Run, Suite, read_suite, target_of
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.syntax import Expression
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.secrets import is_secret_name
from tfmatrix.plausible.candidates import Slot, candidates
from tfmatrix.plausible.guesses import known_string
from tfmatrix.prepare.inputs.invent import invent_values


def invent_for_runs(suite: Suite, given: dict[str, Any]) -> dict[str, Any]:
    """What a pipeline would have to pass. Every run sees it, so a module's default comes before a guess."""
    known = given.keys() | {v.labels[0] for v in suite.of_kind("variable") if v.argument("default")}
    shared = suite.variables()
    lacking = _read_by(*shared.values()) - known
    known |= shared.keys()
    in_providers = (
        value for block in suite.of_kind("provider") for _, b in block.parts for value in b.expressions()
    )
    lacking |= _read_by(*in_providers) - known - {name for run in suite.runs for name in suite.variables(run)}
    for run in suite.runs:
        own = suite.variables(run)
        required = {v.labels[0] for v in run.module.of_kind("variable") if not v.argument("default")}
        lacking |= ((required - own.keys()) | _read_by(*own.values())) - known
    values: dict[str, Any] = {}
    for module in suite.tested if lacking else ():
        defaults = {v.labels[0]: v.argument("default") for v in module.of_kind("variable")}
        values = invent_values(module, given) | values
        values |= {name: constant(default) for name, default in defaults.items() if default}
    return {name: values.get(name, candidates(Slot((name,)))[0]) for name in sorted(lacking)}


def _read_by(*expressions: Expression) -> set[str]:
    paths = (read.path for expression in expressions for read in expression.references())
    return {str(path[1]) for path in paths if path[0] == "var" and path[1:]}


def passing_runs(root: Module, names: Sequence[str], loader: Loader) -> Iterator[tuple[Suite, Run]]:
    """Those that run the module itself, and expect no failure."""
    for name in names:
        with suppress(ConfigError):  # what the module does not need cannot fail it
            suite = read_suite(root, name, loader)
            yield from ((suite, r) for r in suite.runs if not r.block.named("module", "expect_failures"))


def variables_of(suite: Suite, run: Run) -> dict[str, Any]:
    """The module's, as far as they need no earlier run. Secrets are never among them."""
    found = {}
    for name, value in _constants(suite, run).items():
        variable = suite.root.definitions.get(f"var.{name}")
        if variable and not is_sensitive(variable) and not is_secret_name(name) and value is not None:
            found[name] = without_secrets(variable, value)
    return found


def overrides_of(suite: Suite, run: Run) -> dict[str, dict[str, Any]]:
    """What its data sources give, by address."""
    body, scope = suite.file.document.body, {"var": _constants(suite, run)}
    holders = (*body.named("mock_provider"), body, run.block)
    blocks = (block for holder in holders for block in holder.named("override_data"))
    values = {target_of(block): constant(block.argument("values"), scope) for block in blocks}
    return {address: value for address, value in values.items() if address and isinstance(value, dict)}


def _constants(suite: Suite, run: Run) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for written in (suite.variables(), suite.variables(run)):
        known = {name: value for name, value in values.items() if value is not None}
        values |= {name: constant(value, {"var": known}) for name, value in written.items()}
    return values


def is_sensitive(variable: Definition) -> bool:
    return any(constant(variable.argument(flag)) for flag in ("sensitive", "ephemeral"))


def without_secrets(variable: Definition, value: Any) -> Any:
    """A value of the variable, with made-up text in place of what is sensitive or named like a secret."""

    def cleaned(part: Any, is_secret: bool) -> Any:
        if isinstance(part, dict):
            return {key: cleaned(item, is_secret or is_secret_name(key)) for key, item in part.items()}
        if isinstance(part, list):
            return [cleaned(item, is_secret) for item in part]
        return known_string("password") if is_secret and part and isinstance(part, str) else part

    return cleaned(value, is_sensitive(variable) or is_secret_name(variable.labels[0]))
