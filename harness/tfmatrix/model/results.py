"""What `results.json` holds. Fields may be added with a default; none is ever renamed or removed."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, Self

from tfmatrix.model.api import ObjectAge
from tfmatrix.model.migration import Migration
from tfmatrix.model.question import Question
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import Binary, Release
from tfmatrix.model.review import InterfaceChange, Review
from tfmatrix.model.searches import FirstReplacement, Range


class Verdict(StrEnum):
    """In order of precedence: the first that applies is the cell's."""

    rank: int  # the lower, the graver
    words: str  # what a report claims of a finding; empty if only its summary can say
    meaning: str  # for a reader who has not seen the manual

    def __new__(cls, value: str, words: str = "", meaning: str = "") -> Self:
        verdict = str.__new__(cls, value)
        verdict._value_, verdict.words, verdict.meaning = value, words, meaning
        verdict.rank = len(cls.__members__)
        return verdict

    SKIPPED = "skipped", "", "It did not run: the fixture asks so, or the core cannot run its tests."
    UNAVAILABLE = "unavailable", "", "It did not run, since a download or a sandbox could not be had."
    CRASH = "crash", "the {stage} stage crashes", "Terraform or a provider panics."
    UNSUPPORTED = (
        "unsupported",
        "{subject} is unsupported",
        "This release does not know a block, argument, attribute, type or function in use.",
    )
    CONFLICT = (
        "conflict",
        "{subject} conflicts with another argument",
        "Two arguments are set, of which only one may be.",
    )
    ORPHANED_PROVIDER = (
        "orphaned-provider",
        "{address} is left without its provider configuration",
        "A resource in the state has lost the provider block that could destroy it.",
    )
    STATE_REJECTED = (
        "state-rejected",
        "the earlier state is rejected",
        "The new version cannot read the state that the old one wrote.",
    )
    INVALID = (
        "invalid",
        "{subject} is invalid ({title})",
        "Terraform, a provider or Google refuses the configuration.",
    )
    REPLACE = "replace", "{address} is replaced", "The plan would destroy a resource and create it again."
    DESTROY = "destroy", "{address} is destroyed", "The plan would remove a resource."
    PERMADIFF = "permadiff", "{subject} never settles", "A change is planned again after it was applied."
    UPDATE = (
        "update",
        "{address} is changed in place",
        "The plan would change a resource in place, or add one.",
    )
    ASSERTION = (
        "assertion",
        "the assertion on {subject} fails",
        "A test's assert fails, or the first plan does not hold the resources that the fixture asks for.",
    )
    UNCONFIGURED_CALL = (
        "unconfigured-call",
        "the core calls a provider that it has not configured",
        "A destroy used a provider before configuring it.",
    )
    INCONCLUSIVE = "inconclusive", "", "It ran, but gave no answer that can be trusted."
    OK = "ok", "", "Every stage passed, without a finding."


UNDECIDED = frozenset({Verdict.UNAVAILABLE, Verdict.INCONCLUSIVE})
CONFIGURATION_ERRORS = frozenset({Verdict.UNSUPPORTED, Verdict.CONFLICT, Verdict.INVALID})
ERRORS = CONFIGURATION_ERRORS | {Verdict.CRASH, Verdict.ORPHANED_PROVIDER, Verdict.STATE_REJECTED}


class Stage(StrEnum):
    INIT = "init"
    VALIDATE = "validate"
    PLAN = "plan"
    APPLY = "apply"  # the baseline, or the cell's own configuration
    CONTROL = "control"  # that planned again
    IMPORT = "import"  # what was applied, imported and planned
    UPGRADE = "upgrade"  # the target planned on the baseline's state
    SETTLE = "settle"  # that plan applied, and planned again
    DESTROY = "destroy"
    TEST = "test"  # the module's own


# These show whether a configuration works on a release at all.
FIRST_STAGES = frozenset({Stage.INIT, Stage.VALIDATE, Stage.PLAN, Stage.TEST})


@dataclass(frozen=True, slots=True)
class ValueChange:
    """One key, element or line that differs inside an attribute."""

    path: str  # `labels.team`, or `script:12` for a line of a text
    before: str  # display text; empty if the element or line is new
    after: str  # empty if it is gone


@dataclass(frozen=True, slots=True)
class AttributeChange:
    path: str  # `node_config.0.gcfs_config`
    before: str  # display text: JSON, `(sensitive)` or `(known after apply)`
    after: str
    forces_replacement: bool = False
    within: tuple[ValueChange, ...] = ()  # if `before` and `after` hold more than what differs

    @property
    def differences(self) -> tuple[ValueChange, ...]:
        return self.within or (ValueChange(self.path, self.before, self.after),)


@dataclass(frozen=True, slots=True)
class SourceLine:
    line: int
    text: str


class CauseKind(StrEnum):
    DEFAULT = "default"  # of a variable
    INPUT = "input"  # the value that a variable file or the matrix gives to a variable
    EXPRESSION = "expression"  # an argument, nested block, local or output that was edited, added or removed
    REMOVED = "removed"  # the block of the resource, or of its module call
    ADDED = "added"
    RESOURCE = "resource"  # another resource is replaced
    PROVIDER = "provider"  # nothing that it rests on was edited, and the provider's release differs
    CORE = "core"


@dataclass(frozen=True, slots=True)
class ChangeCause:
    """Why a change is planned. Findings with equal causes belong together."""

    kind: CauseKind
    subject: str  # `var.location`, `local.name`, `google_x.y.name`, a resource's address, `google`
    summary: str  # goes after "because": `the default of var.location changed from "EU" to "US"`
    file: str | None = None  # as in a finding
    line: int | None = None
    before: str = ""  # a short value, or a version; empty if there is none to show
    after: str = ""


@dataclass(frozen=True, slots=True)
class Move:
    """A `moved` block, with its addresses as they are written in the module that should hold it."""

    source: str
    target: str
    file: str | None = None  # a file of that module, as in a finding


@dataclass(frozen=True, slots=True)
class Needs:
    """What the index of google releases knows of a name that a cell's release lacks."""

    name: str  # as `tfmatrix since` takes it
    added: str | None = None  # the next release that has it
    removed: str | None = None  # if none will: the first that lacked it
    last: str | None = None  # with `removed`: the last that had it
    is_exact: bool = True  # false if it may have happened earlier, in a release that the index lacks
    newest: str | None = None  # if no release has it: the newest in the index
    meant: str | None = None  # with `newest`: a name like it


class RefusedBy(StrEnum):
    PROVIDER = "provider"
    GOOGLE = "google"


TIMEOUT = "timeout"  # the `doubt` of a stage that ran out of time


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Verdict  # `inconclusive` for one that tfmatrix may have caused itself
    stage: Stage
    name: str | None  # the offending block, argument or attribute path
    address: str | None
    file: str | None  # relative to the fixture's directory
    line: int | None
    summary: str  # one line
    detail: str = ""
    source: tuple[SourceLine, ...] = ()
    changes: tuple[AttributeChange, ...] = ()
    notes: tuple[str, ...] = ()  # what it rests on, such as the simulated API
    excused: bool = False  # outside the declared ranges
    expected: bool = False  # it fits the cell's rule
    title: str = ""  # the heading of Terraform's error, if the summary goes on after it
    added: bool = False  # an `update` that creates the resource
    forgotten: bool = False  # an `update` that takes an object out of the state, and leaves it in place
    action_reason: str = ""  # Terraform's, for a change that no attribute explains
    doubt: str = ""  # a name for the reason, if it is `inconclusive`
    objects: ObjectAge | None = None  # set if both ages were rehearsed, and only this one shows it
    fields: tuple[str, ...] = ()  # the API's fields that it rests on, to look for on the real object
    needs: Needs | None = None  # if it is `unsupported` by the google provider
    cause: ChangeCause | None = None  # of a `replace`, `destroy` or `update`, where one can be traced
    moved: Move | None = None  # what would turn a `destroy` into a change of address
    key_varies: bool = False  # a `moved` block would keep it, but its key depends on inputs that nobody gave
    moved_from: str | None = None  # the resource's address before a `moved` block that is there already
    accepted: bool = False  # in a review: `--accept` lets it through
    in_base: bool = False  # in a review: an error that the base had too
    state_only: bool = False  # an `update` whose apply sent no write to the API
    by_core: bool = False  # the core itself refuses it, so no release of a provider would help
    configuration: str = ""  # one that shows it, if tfmatrix wrote that; `file` and `line` point into it
    needs_core: str = ""  # the first version that has it, such as `1.11`, if the error names one
    run: str | None = None  # the test's `run` block in which it first came
    refused_by: RefusedBy | None = None  # for an `invalid` that comes after a clean plan
    stopped_by: str = ""  # the setting that would stop a `replace` or `destroy`, such as `prevent_destroy`
    fix: str = ""  # what a rule of `migrate` says about it
    inputs: dict[str, Any] | None = field(default=None, hash=False)  # the fewest variables that show it


@dataclass(frozen=True, slots=True)
class Gap:
    """A part of a cell's question that got no answer."""

    kind: str  # `doubt` for an `inconclusive` finding, or a name for another reason
    text: str
    subject: str = ""  # what the text is about, such as an address


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning from Terraform. It never changes a verdict."""

    stage: Stage
    summary: str
    detail: str = ""
    address: str | None = None
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A part of the configuration that a cell ran without."""

    address: str  # of a block, without instance keys
    member: str = ""  # an argument or nested block, by dotted path; empty for the whole block
    attribute: str = ""  # if set, the member stays, and only what it reads under this name is unknown
    provider: str | None = None  # the block's; on the other side of an upgrade it may have another
    reason: str = field(default="", compare=False)  # `ga_for_beta`, or `left_out` if it needs another part
    file: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)

    def __str__(self) -> str:
        part = f"{self.address}.{self.member}" if self.member else self.address
        return f"{self.attribute} in {part}" if self.attribute else part


@dataclass(frozen=True, slots=True)
class Untested:
    """A folder, file, variable or option that had no part in the answer."""

    what: str
    why: str
    is_gap: bool = False  # the answer is then about something else than was asked, and so incomplete


class RunStatus(StrEnum):
    """Most pressing first."""

    FAILED = "failed"  # an assert, or an expected failure that did not come
    ERROR = "error"
    INCONCLUSIVE = "inconclusive"
    NOT_REACHED = "not-reached"  # something before it went wrong
    SKIPPED = "skipped"  # the core cannot run it
    PASSED = "passed"


@dataclass(frozen=True, slots=True)
class RunResult:
    """Of one `run` block in a test file."""

    file: str
    line: int
    name: str
    status: RunStatus = RunStatus.NOT_REACHED
    reasons: tuple[str, ...] = ()  # why it did not pass


@dataclass(frozen=True, slots=True)
class UnmetConstraint:
    """`terraform init` would stop on it. The cell ran without it."""

    release: Release
    constraint: str
    file: str  # as in a finding
    line: int
    is_contradictory: bool = False  # one of several that no version can meet together


@dataclass(frozen=True, slots=True)
class BaselineRecord:
    core: Release
    provider: Release | None  # the starting release of the cell's column
    label: str  # what differs from the cell, in words: `google 6.48.0`, `another value of var.x`
    key: str  # equal for upgrades that are alike: the same `upgrade_from`, with `previous` unresolved
    from_state: bool = False  # a user's state file, planned without refresh unless `refreshed`
    identical: bool = False  # the same files and releases as the cell's, so nothing was rehearsed
    providers: tuple[Release, ...] = ()  # the starting releases, if they come from a git ref
    assumptions: tuple[str, ...] = ()  # where a git ref left open what was deployed
    refreshed: bool = False  # against the user's real objects, from `assets`
    earlier: tuple[Release, ...] = ()  # with `--stepwise`: the releases that the state came through before


@dataclass(frozen=True, slots=True)
class CellResult:
    id: str
    fixture: str
    variant: str
    core: Release
    provider: Release | None
    verdict: Verdict
    expected: bool = True
    declared: bool = True
    complete: bool = True
    findings: tuple[Finding, ...] = ()
    warnings: tuple[Notice, ...] = ()
    baseline: BaselineRecord | None = None
    binaries: tuple[Binary, ...] = ()
    stages: tuple[Stage, ...] = ()  # those that ran
    resources: tuple[str, ...] = ()  # addresses in the first plan
    dynamic_blocks: tuple[str, ...] = ()  # those in the first plan, as `google_x.y.a.b` without keys
    inputs: dict[str, Any] = field(default_factory=dict)  # the values that a search gave to variables
    overridden: tuple[str, ...] = ()  # the variables whose default the search had to replace, such as `var.x`
    environment: dict[str, Any] = field(default_factory=dict)  # those guessed for it, with its workspace
    made_up: tuple[str, ...] = ()  # of a deployment: the other inputs that nothing sets, such as `var.env`
    var_files: tuple[str, ...] = ()  # in order, from the fixture's directory
    only: tuple[str, ...] | None = None  # in a review: the blocks and values that it was cut down to
    rehearsed: tuple[str, ...] = ()  # addresses that the upgrade says something about
    not_rehearsed: tuple[str, ...] = ()
    not_imported: tuple[str, ...] = ()  # addresses whose type has no import
    rehearsals: Rehearsals = field(default_factory=Rehearsals)  # what was asked for
    incomplete: tuple[str, ...] = ()  # the texts of `gaps`
    gaps: tuple[Gap, ...] = ()
    missing: tuple[str, ...] = ()  # names of the downloads that could not be had
    allowed_unavailable: bool = False  # `allow_unavailable` covers all of `missing`
    unanswered: tuple[str, ...] = ()  # requests that the fake API could not serve
    invented: tuple[str, ...] = ()  # objects that the configuration expects, and the fake API made up
    substituted: bool = False  # the GA build stood in for google-beta
    expectation: tuple[Verdict, ...] = (Verdict.OK,)  # from the rule that matched
    directory: str = "."  # the fixture, relative to the top of its repository
    notes: tuple[str, ...] = ()  # for a skipped cell, the reason
    left_out: tuple[LeftOut, ...] = ()
    refused: tuple[LeftOut, ...] = ()  # the parts that hold the errors of its first plan
    unmet: tuple[UnmetConstraint, ...] = ()
    untested: tuple[Untested, ...] = ()
    error: str | None = None  # a mistake in the user's files that kept the cell from running
    tests: tuple[RunResult, ...] = ()


@dataclass(frozen=True, slots=True)
class MissedBlock:
    file: str
    line: int
    why: str
    name: str = ""  # `google_x.y`, or `google_x.y.a.b` for a dynamic block


@dataclass(frozen=True, slots=True)
class Coverage:
    """The resource and dynamic blocks of a folder and its local modules that a passing plan held."""

    blocks: int
    reached: int
    missed: tuple[MissedBlock, ...] = ()
    folder: str = ""  # equal for the fixtures of one folder, whose blocks count once in a total
    needed_at_plan: tuple[str, ...] = ()  # the inputs whose text decides a `count` or `for_each`

    def joined(self, other: "Coverage") -> "Coverage":
        """What either reached, of the same blocks."""
        best, rest = sorted([self, other], key=lambda each: -each.reached)
        places = {(block.file, block.line, block.name) for block in rest.missed}
        missed = tuple(block for block in best.missed if (block.file, block.line, block.name) in places)
        return replace(best, reached=best.reached + len(best.missed) - len(missed), missed=missed)


@dataclass(frozen=True, slots=True)
class Shard:
    index: int  # from 1
    count: int
    matrix: str  # a digest of all shards' cell ids, so that shards of different runs are not mixed


@dataclass(frozen=True, slots=True)
class Provenance:
    """When a run was made, and with what."""

    date: str  # the day, in UTC
    tfmatrix: str  # its version
    commit: str | None = None  # the one that was checked out where it ran


@dataclass(frozen=True, slots=True)
class EarlierCell:
    """What a later run is measured against: a cell before it regressed, went undecided or went missing."""

    id: str
    fixture: str
    variant: str
    core: Release
    provider: Release | None
    upgrade: str | None  # the baseline's key
    verdict: Verdict
    expected: bool
    complete: bool
    findings: tuple[str, ...]  # signatures
    regressed: bool = False  # since then, and not yet seen fixed or expected


class ChangeKind(StrEnum):
    REGRESSED = "regressed"
    UNDECIDED = "undecided"  # it was decided before
    FIXED = "fixed"
    DROPPED = "dropped"  # no longer tested
    MISSING = "missing"  # absent from a run that did not finish
    UNCOMPARED = "uncompared"  # the earlier run holds nothing like it


@dataclass(frozen=True, slots=True)
class CellChange:
    kind: ChangeKind
    cell: str  # its id
    before: EarlierCell | None
    repeated: bool = False  # the earlier run reported it too


@dataclass(frozen=True, slots=True)
class Comparison:
    """What changed since the run that `--baseline` named."""

    changes: tuple[CellChange, ...] = ()
    new_releases: tuple[Release, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    """Holds no time of day or host path: but for `provenance`, the same outcome gives the same bytes."""

    format: Literal[1] = 1
    cells: tuple[CellResult, ...]
    descriptions: dict[str, str] = field(default_factory=dict)  # by fixture
    coverage: dict[str, Coverage] = field(default_factory=dict)  # by fixture
    min_coverage: float | None = None  # in per cent; a fixture below it makes the run incomplete
    stale: tuple[str, ...] = ()  # cores and providers whose newest release came from a fallback source
    incomplete: tuple[str, ...] = ()  # why the run as a whole is: an interruption, a missing shard
    shard: Shard | None = None
    invocation: Question | None = None  # None if the results of several were merged
    provenance: Provenance | None = None
    comparison: Comparison | None = None
    untested: tuple[Untested, ...] = ()  # besides what the cells list
    fail_on: tuple[Verdict, ...] = ()
    review: Review | None = None
    interface: tuple[InterfaceChange, ...] = ()  # in a review
    strict: bool = False
    ranges: tuple[Range, ...] = ()
    first_replacement: FirstReplacement | None = None
    migration: Migration | None = None
