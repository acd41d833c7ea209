"""What a worker saw. Nothing here is judged yet."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from tfmatrix.model.api import ApiRequest, LearnedField, ObjectAge, Refusal
from tfmatrix.model.results import AttributeChange, RunStatus, Stage
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Role, Step


@dataclass(frozen=True, slots=True)
class Diagnostic:
    is_error: bool
    summary: str
    detail: str = ""
    address: str | None = None
    file: str | None = None  # in the tree
    line: int | None = None
    context: str = ""  # the enclosing block's header, such as `data "google_project" "this"`
    uncounted: tuple[str, ...] = ()  # the data sources in the failing expression whose `count` is 0
    refusal: Refusal | None = None  # if a real run would meet this error too, given the same values
    # In a test:
    run: str | None = None
    in_teardown: bool = False
    values: tuple[str, ...] = ()  # what the failing expression read, as in `var.x is "y"`

    @property
    def text(self) -> str:
        return f"{self.summary}: {self.detail}" if self.detail else self.summary


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    REPLACE = "replace"
    DELETE = "delete"
    FORGET = "forget"  # it leaves the state, and its object stays
    FORGET_AND_CREATE = "forget and create"  # a replacement under `lifecycle { destroy = false }`


class Mismatch(StrEnum):
    """Why the state's value is not the configuration's. Each but the first two has a `Note` of its name."""

    UNCLEAR = "unclear"
    LEARNED = "learned"  # a new object differs there from what was written
    SUPPLIED = "supplied"  # by the fixture, for a field that the provider did not write
    NOT_SENT = "not-sent"
    NOT_READ = "not-read"  # it was sent and returned, and the provider did not take it into the state
    WRITTEN = "written"  # the provider itself sent what the state holds
    EDIT_NOT_SENT = "edit-not-sent"  # these two are about an update
    OLD_VALUE_SENT = "old-value-sent"


@dataclass(frozen=True, slots=True)
class Evidence:
    """From what the provider and the fake API told each other."""

    mismatch: Mismatch = Mismatch.UNCLEAR
    fields: tuple[LearnedField, ...] = ()


@dataclass(frozen=True, slots=True)
class PlannedChange:
    """One resource's planned change. Its values are already masked."""

    address: str
    action: Action
    attributes: tuple[AttributeChange, ...] = ()
    previous_address: str | None = None  # before a `moved` block
    reason: str = ""  # Terraform's `action_reason`
    # Attributes in which the dummy project or region stands against another, and which of those it is.
    from_defaults: dict[str, str] = field(default_factory=dict)
    moves_to: str = ""  # for a delete: the new resource that a `moved` block could make of it
    evidence: dict[str, Evidence] = field(default_factory=dict)  # by attribute
    protected_by: str = ""  # the attribute for which the provider or Google would not delete the object
    missed_at: str = ""  # for a create: the URL that the API does not have, at which the object was not found


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The content of a start, as blobs."""

    start: Start
    state: str
    api: str | None = None  # the fake API's objects, after an apply
    control: tuple[PlannedChange, ...] = ()  # what its own configuration still plans against it
    root: str | None = None  # that configuration's root module, in its tree
    files: dict[str, str] = field(default_factory=dict)  # what its apply wrote, by path from there
    inventory: str | None = None  # beside a user's state: their real objects

    @property
    def has_objects(self) -> bool:
        """Without any, there is nothing to refresh against."""
        return bool(self.api or self.inventory)

    @property
    def blobs(self) -> set[str]:
        return {key for key in (self.state, self.api, self.inventory, *self.files.values()) if key}


@dataclass(frozen=True, slots=True)
class FailedImport:
    address: str
    has_no_import: bool  # its type has none, or its provider has no fake API to import from
    errors: tuple[Diagnostic, ...] = ()
    panic: str | None = None
    is_refused: bool = False  # whatever the API holds
    made_from: tuple[str, ...] = ()  # the attributes in its id, if that has a documented form


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one step showed."""

    step: Step
    succeeded: bool
    diagnostics: tuple[Diagnostic, ...] = ()
    panic: str | None = None  # the trace
    stopped: str | None = None  # why tfmatrix ended it, or could not run it
    timed_out: bool = False
    resources: tuple[str, ...] = ()  # planned; after an apply, those in the state
    failed: tuple[str, ...] = ()  # resources whose change failed, if the core says
    data_sources: tuple[str, ...] = ()  # read
    nested_blocks: tuple[str, ...] = ()  # of both, as `google_x.y.a.b` without keys; if the task asked
    changes: tuple[PlannedChange, ...] = ()
    asked_api: bool = False
    wrote: bool = False  # of a test: it asked the API for a change
    unanswered: tuple[ApiRequest, ...] = ()
    invented: tuple[str, ...] = ()  # objects made up for data sources
    returned: tuple[str, ...] = ()  # names of the fields that the fake API sent
    learned: tuple[str, ...] = ()  # paths of the fields in which it would have sent old objects differently
    unread: tuple[str, ...] = ()  # resources that could not be refreshed, and that the plan went around
    import_ids: dict[str, str] = field(default_factory=dict)  # by address, of those that were imported
    failed_imports: tuple[FailedImport, ...] = ()
    imports_left_out: tuple[str, ...] = ()  # of an upgrade: resources whose `import` blocks it ran without
    panics_before_writing: bool = False  # the apply was run again, and the panic came back without a write
    silent_updates: tuple[str, ...] = ()  # resources whose update sent no write
    unconfigured_calls: tuple[str, ...] = ()
    marked: tuple[str, ...] | None = None  # the plan's sensitive values, if it was asked and could say
    runs: dict[str, RunStatus] = field(default_factory=dict)  # of a test file, by name

    @property
    def stage(self) -> Stage:
        return self.step.stage

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.is_error]


@dataclass(frozen=True, slots=True)
class Transcript:
    """Of one scenario. A step that was held back, or had nothing to do, has no outcome."""

    outcomes: tuple[Outcome, ...] = ()
    snapshot: Snapshot | None = None  # what it left for the next one

    def of(self, step: Step) -> Outcome | None:
        """The last, if the step came more than once."""
        return next((outcome for outcome in reversed(self.outcomes) if outcome.step is step), None)

    def passed(self, step: Step) -> bool:
        outcome = self.of(step)
        return outcome is not None and outcome.succeeded

    @property
    def has_passed(self) -> bool:
        return all(outcome.succeeded for outcome in self.outcomes)


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """All that a job showed on objects of one age. Of several baselines, it holds the last that ran."""

    age: ObjectAge
    transcripts: dict[Role, Transcript]

    def of(self, role: Role) -> Transcript:
        return self.transcripts.get(role, Transcript())

    @property
    def outcomes(self) -> list[Outcome]:
        """The others count only if the cell got as far as needing them."""
        roles = Role if self.of(Role.CELL).of(Step.PLAN) else [Role.CELL]
        return [outcome for role in roles for outcome in self.of(role).outcomes]

    @property
    def learned(self) -> list[str]:
        return sorted({path for outcome in self.outcomes for path in outcome.learned})


def beyond_control(changes: Iterable[PlannedChange], control: Iterable[PlannedChange]) -> list[PlannedChange]:
    """Drop what the control has under the same address, action and attribute, and each listed parent."""
    noise = {(change.address, change.action): {a.path for a in change.attributes} for change in control}
    real = []
    for change in changes:
        paths = noise.get((change.previous_address or change.address, change.action))
        if paths is None:
            paths = noise.get((change.address, change.action))
        if paths is None:
            real.append(change)
        elif attributes := tuple(one for one in change.attributes if one.path not in paths):
            real.append(replace(change, attributes=attributes))
    return [replace(change, attributes=_innermost(change.attributes)) for change in real]


def _innermost(attributes: tuple[AttributeChange, ...]) -> tuple[AttributeChange, ...]:
    """A provider marks a nested block as forcing a replacement, and also the argument in it that does."""
    parents = {one.path.rsplit(".", up)[0] for one in attributes for up in range(1, one.path.count(".") + 1)}
    return tuple(one for one in attributes if one.path not in parents)
