"""Whether a test's failure rests on a value that a real run would not have had.

The failing expression is evaluated from the source. All that providers and tfmatrix supply stays unknown, and
what is left in the result is what the failure depends on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from tfmatrix.config.evaluator import Position
from tfmatrix.config.graph import is_identity
from tfmatrix.config.modules import META_ARGUMENTS, Definition, File, referred
from tfmatrix.config.runs import INVENTED, UNSET, RunScope
from tfmatrix.config.suites import unquoted
from tfmatrix.findings.blame import depends_on_values, undecided
from tfmatrix.hcl.forms import all_operands, operands
from tfmatrix.hcl.interpreter import Names
from tfmatrix.hcl.syntax import Expression, Member, Reference, Step
from tfmatrix.hcl.values import UNKNOWN, Entries, Value, parts_of, unknown
from tfmatrix.model.families import NEVER_READ, has_fake_api, is_computed_locally
from tfmatrix.model.results import CellResult, Finding, Verdict
from tfmatrix.model.schemas import BlockSchema
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.edits.disarm import DURATIONS
from tfmatrix.prepare.edits.suites import written_duration
from tfmatrix.support.deciding import decided
from tfmatrix.support.wording.reasons import Doubt
from tfmatrix.terraform.diagnostics import parse_error

SchemaOf = Callable[[str, str], BlockSchema | None]  # of a provider's resource type
_Reason = tuple[Doubt, str]
_OBJECT, _DISARMED = "a provider's object", "disarmed"
_INSTANCES_TRIED = 50
# From the provider block if a resource has none, each with the text that shows it in an id.
_PLACEMENT = {"project": ("projects/", "@"), "region": ("regions/", "locations/"), "zone": ("zones/",)}
# The provider's documentation gives the form of these, from the resource's names and the arguments here.
_DERIVED = {
    "google_compute_subnetwork.gateway_address": ("ip_cidr_range",),
    "google_service_account.email": (),
    "google_service_account.member": (),
    "google_service_account.name": (),
    "google_sql_database_instance.connection_name": (),
    "google_storage_bucket.url": (),
    "terraform_labels": ("labels",),
}


@dataclass(frozen=True, slots=True)
class _Object:
    scope: "_Tracing"
    definition: Definition
    position: Position

    @property
    def address(self) -> str:
        return self.scope.prefix + self.definition.address

    @property
    def identity(self) -> object:
        return self.scope.evaluator, self.scope.calls, self.definition, self.position

    def written(self, path: Sequence[str]) -> Value:
        parts, names = self.definition.members.get(path[0]), self.scope.names(self.definition, self.position)
        return self.scope.member(path[0], parts, names, path[1:]) if parts else Value(None)

    def arguments(self, wanted: Callable[[str], bool] = lambda _: True) -> list[Value]:
        return [self.written([n]) for n in self.definition.members if n not in META_ARGUMENTS and wanted(n)]


class _Tracing(RunScope):
    @property
    def has_applied(self) -> bool:
        """Before that, the API has filled in nothing."""
        runs = (scope.evaluator.run for scope in (*self.evaluator.earlier.values(), self))
        return any(run.applies and run.module is self.evaluator.root for run in runs)

    @property
    def lacks_commands(self) -> bool:
        runs = [scope.evaluator.run for scope in (*self.evaluator.earlier.values(), self)]
        modules = {module for run in runs if run.applies for _, module in run.module.instances()}
        return any(any(module.inside("resource", "provisioner")) for module in modules)

    def object(self, definition: Definition, position: Position, asked: Step = None) -> Value:
        written = super().object(definition, position, asked).data
        is_rewritten = definition.labels[0] in ("time_sleep", "http", *NEVER_READ)
        rest = unknown(_OBJECT, _Object(self, definition, position))
        return Value(Entries(() if is_rewritten else written.items(), rest=rest))

    def argument(self, subject: str, file: File, member: Member, names: Names) -> Value:
        return self.quietly(member.value, names) if member.value else Value(UNKNOWN)

    def value(self, expression: Expression, names: Names) -> Value:
        suite, run = self.evaluator.suite, self.evaluator.run
        is_duration = isinstance(expression, Reference) and written_duration(suite, run, expression)
        if is_duration and any(expression in set(one.walk()) for one in run.block.expressions()):
            return Value(UNKNOWN)
        return super().value(expression, names)

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        if name.startswith("file") and self.lacks_commands:
            exists = arguments[:1] and super().call("fileexists", arguments[:1]).data is True
            if not exists:
                return unknown(_DISARMED, "a provisioner")
        return super().call(name, arguments)


def doubting_runs(
    result: CellResult, assembly: Assembly, told: dict[str, dict[str, Any]], schema_of: SchemaOf
) -> CellResult:
    """`told` is the fixture's `override_data`."""
    scopes = assembly.runs(_Tracing) if result.findings else {}

    def judged(finding: Finding) -> Finding:
        kind = parse_error(finding.detail or finding.summary).kind
        is_open = finding.kind is Verdict.ASSERTION or depends_on_values(kind, finding.kind, is_written=True)
        scope = scopes.get(finding.run or next(iter(scopes)))
        if not (scope and is_open) or finding.by_core:
            return finding
        try:
            values = list(_values_at(scope, finding))
            reason = next(_Trace(told, schema_of, values).reasons(), None)
        except RecursionError:
            reason = Doubt.NO_EVIDENCE, ""
        return undecided(finding, *reason) if reason else finding

    return decided(result, map(judged, result.findings), result.gaps) if scopes else result


def _values_at(top: RunScope, finding: Finding) -> Iterator[Value]:
    """Of the expressions on a finding's line, in each instance."""

    def holds(file: File, member: Member) -> bool:
        first, last = map(file.origin.line, file.document.lines(member))
        return file.origin.file == finding.file and first <= (finding.line or 0) <= last

    def expressions(file: File, block: Member) -> list[Expression]:
        around = [member for member in block.descendants() if holds(file, member)]
        repeated = (member.argument("for_each") for member in around if member.name == "dynamic")
        own = [member.value for member in around if member.value and not member.members]
        return [*filter(None, repeated), *(own or (around[-1] if around else block).expressions())]

    suite, run = top.evaluator.suite, top.evaluator.run
    if holds(suite.file, run.block):
        for expression in expressions(suite.file, run.block):
            is_expected = expression is run.block.argument("expect_failures")
            for read in (r for part in expression.parts if is_expected for r in unquoted(part).references()):
                if definition := top.module.definitions.get(referred(read.path)[0]):
                    yield from _in_each_instance(top, definition, list(definition.parts[0][1].expressions()))
            is_input = expression in suite.variables(run).values()
            yield top.in_test_file(expression) if is_input else top.quietly(expression, {})
    for block in suite.file.document.body.named("provider", "variables"):
        yield from map(top.in_test_file, expressions(suite.file, block) if holds(suite.file, block) else ())
    for scope in islice(top.walk(keyed=True), _INSTANCES_TRIED):
        for definition in scope.module.definitions.values():
            for file, block in definition.parts:
                if holds(file, block):
                    yield from _in_each_instance(scope, definition, expressions(file, block))


def _in_each_instance(scope: RunScope, definition: Definition, values: list[Expression]) -> Iterator[Value]:
    if definition.kind == "variable":
        yield scope.read(scope.calls, definition.address)
    yield scope.instances(definition).decider
    for position in scope.positions(definition)[:_INSTANCES_TRIED]:
        names = scope.names(definition, position)
        if definition.kind in ("resource", "data"):
            names["self"] = scope.object(definition, position)
        yield from (scope.quietly(value, names) for value in values)


@dataclass(slots=True)
class _Trace:
    told: dict[str, dict[str, Any]]
    schema_of: SchemaOf
    start: list[Value]

    def reasons(self) -> Iterator[_Reason]:
        pending, seen = list(self.start), set[object]()
        while pending:
            if (value := pending.pop()) in seen:
                continue
            seen.add(value)
            base, path, keys = _read(value)
            match base.term:
                case (operation, str(name)) if operation == INVENTED:
                    yield Doubt.INVENTED, f"var.{name}"
                case (operation,) if operation == UNSET and path:
                    yield Doubt.MISSING_INPUT, path[0]
                case (operation, str(name)) if operation == _DISARMED:
                    yield Doubt.DISARMED, name
                case (_, _Object() as source) if (source.identity, *path) not in seen:
                    seen.add((source.identity, *path))
                    behind = list(self._behind(source, path))
                    pending += (found for found in behind if isinstance(found, Value))
                    yield from (found for found in behind if not isinstance(found, Value))
            pending += (*keys, *operands(base))

    def _behind(self, source: _Object, path: list[str]) -> Iterator[Value | _Reason]:
        """Why an attribute is in doubt, or else the values that decide it."""
        scope, definition = source.scope, source.definition
        provider, kind = scope.module.provider_of(definition), definition.labels[0]
        suite, run = scope.evaluator.suite, scope.evaluator.run
        is_rewritten = path[:1] in (["program"], ["command"], ["backend"], ["config"], ["url"])
        if kind in ("http", *NEVER_READ) and is_rewritten:
            yield Doubt.DISARMED, source.address
        elif kind == "time_sleep" and path and path[0] in DURATIONS and any(r.applies for r in suite.runs):
            yield Doubt.DISARMED, f"the wait of {source.address}"
        elif path and _is_set(written := source.written(path)):
            yield written
        elif suite.answers(run, source.address, provider) or (
            path and path[0] in self.told.get(source.address, ())
        ):
            return
        elif kind in ("http", *NEVER_READ):
            yield Doubt.DISARMED, source.address
        elif not has_fake_api(provider) or is_computed_locally(kind, provider):
            if definition.kind == "data" and provider == "local" and scope.lacks_commands:
                yield Doubt.DISARMED, "a provisioner"
            yield from source.arguments()
        elif definition.kind != "resource":
            yield Doubt.DATA, source.address
        else:
            yield from self._filled_in(source, path, self.schema_of(provider, kind))

    def _filled_in(
        self, source: _Object, path: list[str], schema: BlockSchema | None
    ) -> Iterator[Value | _Reason]:
        """For what a resource of Google's does not set."""
        kind, name = source.definition.labels[0], ".".join(path)
        extra = _DERIVED.get(f"{kind}.{name}", _DERIVED.get(name))
        if name in _PLACEMENT:
            yield from self._placement(source, [name])
        elif extra is not None or (name in ("id", "self_link") and _is_named_by_user(source, schema)):
            texts = [value.data for value in all_operands(*self.start) if isinstance(value.data, str)]
            shown = [one for one, marks in _PLACEMENT.items() if any(m in t for m in marks for t in texts)]
            yield from self._placement(source, [one for one in shown if schema and one in schema.attributes])
            yield from source.arguments(lambda argument: is_identity(argument) or argument in (extra or ()))
        elif source.scope.has_applied and _may_be_computed(schema, path):
            yield Doubt.FILLED_IN, ".".join([source.address, *path])

    def _placement(self, source: _Object, names: list[str]) -> Iterator[Value | _Reason]:
        scope = source.scope
        top, provider = scope.at(()), scope.module.provider_of(source.definition)
        in_test = list(scope.evaluator.suite.providers_in(scope.evaluator.run, provider))
        in_module = [
            b
            for d in top.module.of_kind("provider")
            if top.module.provider_of(d) == provider
            for _, b in d.parts
        ]
        for name in (name for name in names if source.written([name]).data is None):
            if values := [value for block in in_test or in_module if (value := block.argument(name))]:
                yield from (top.in_test_file(one) if in_test else top.quietly(one, {}) for one in values)
            else:
                yield Doubt.PLACEMENT, ""


def _read(value: Value) -> tuple[Value, list[str], list[Value]]:
    """What it is a part of, the names on the way from there, and the keys that chose it."""
    keys: list[Value] = []
    while value.term and value.term[0] in ("[]", "splat", "element"):
        operation, value, *steps = value.term
        keys[:0] = [] if operation == "element" else steps
    return value, [key.data for key in keys if isinstance(key.data, str)], keys


def _is_set(value: Value) -> bool:
    return any(part.data is not None and not isinstance(part.data, dict | list) for part in parts_of(value))


def _is_named_by_user(source: _Object, schema: BlockSchema | None) -> bool:
    """Google chooses the names of folders, tags and alert policies, for example."""
    names = ("name", f"{source.definition.labels[0].rpartition('_')[2]}_id")
    has_no_name = schema is not None and "name" not in schema.attributes
    return has_no_name or any(source.written([name]).data is not None for name in names)


def _may_be_computed(schema: BlockSchema | None, path: list[str]) -> bool:
    """A schema does not say it of a block."""
    for name in path:
        if schema and name in schema.attributes:
            return schema.attributes[name].computed
        schema = schema.blocks[name].block if schema and name in schema.blocks else None
    return True
