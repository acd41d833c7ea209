"""Every reason that a result gives. A new one is a line here, and `format` fills its `{}`."""

# ruff: noqa: PIE796 (gaps of several kinds have the same words)
from enum import Enum, StrEnum
from typing import Self

from tfmatrix.model.results import Gap


class Doubt(StrEnum):
    """Why a finding is `inconclusive`."""

    @property
    def key(self) -> str:
        """What is stored as the finding's `doubt`."""
        return self.name.lower()

    DISARMED = "It depends on {}, which tfmatrix does not run."
    INVENTED = "It depends on an invented value: set {}."
    DATA = "It depends on {}, which the fake API answered."
    RECORDED = "It depends on {}, whose values were taken from the state."
    EXPLORED = "It depends on {}, which tfmatrix chose."
    COMPUTED = "It depends on {}, which the fake API may have made up."
    DEFAULT = "It depends on {}, which has its default value here."
    IMAGE_OR_FAMILY = "It depends on whether {} is an image or a family, which the code does not say."
    PLACEMENT = "It rests on tfmatrix's dummy project or region. Set them in the configuration."
    MISSING_INPUT = "Give var.{} a value, in `vars` or with --var-file."
    GA_FOR_BETA = "The GA build stood in for google-beta, which may accept this."
    LEFT_OUT = "It depends on {}, which was left out."
    UNSAFE = "{}."
    FILE_NOT_COPIED = "{} is not in tfmatrix's copy of the configuration."
    CALLERS_FILE = "The module's caller supplies this file: set {}."
    FAILED_READ = "The data source was read without a real API behind it."
    PANIC_IN_READ = "The provider panicked on the fake API's answer to a data source."
    BASELINE_FAILED = "The baseline failed here."
    ALSO_IN_CONTROL = "The starting version plans to change this resource too, and may be refused alike."
    CHANGE_FAILED = "The change could not be applied to the fake API."
    APPLY_FAILED = "The apply before the destroy failed here."
    DESTROY_FAILED = "The destroy did not go through."
    UNCONFIRMED = "Only the radar's screening saw it. {}"
    NOT_STORED = "The fake API may not have stored what the provider sent."
    NOT_APPLIED = "It could not be applied to the fake API."
    NOT_READ_BACK = "It could not be read back from the fake API."
    NOT_IMPORTED = "It could not be imported from the fake API."
    ID_NOT_KNOWN = "Its real import id may have another form than {}."
    NO_EVIDENCE = "The fake API may have caused it: Google may return something else here."
    PANIC_ON_ANSWER = "The provider may have panicked on the fake API's answer."
    IMPORTED = "It would be imported, and the fake API does not hold its object or cannot serve it."
    READS_IMPORTED = "It depends on {}, whose import could not be rehearsed."
    NOT_FOUND = "It is in the state, but this version did not find it in the fake API."
    NOT_EXPORTED = "The export does not hold its object, or not in a form that the provider reads."
    FILLED_IN = "It depends on {}, which Google chooses and the fake API made up."
    TEARDOWN_FAILED = "The teardown after the last run did not go through."
    NO_WITNESS = "This core may be too old for it, and {} could not be asked."
    MAYBE_MOVED = "It may be a moved resource that the baseline could not create."


class GapKind(Enum):
    """Why a cell is incomplete."""

    words: str

    def __new__(cls, words: str) -> Self:
        kind = object.__new__(cls)
        kind._value_, kind.words = len(cls.__members__), words
        return kind

    @property
    def key(self) -> str:
        """What is stored as the gap's `kind`."""
        return self.name.lower()

    def about(self, *details: object) -> Gap:
        """The first detail is its subject, unless that is the whole text."""
        text = self.words.format(*details)
        return Gap(self.key, text, str(details[0]) if details and self.words != "{}" else "")

    DOUBT = "{}"  # an `inconclusive` finding
    UNAVAILABLE = "{}"
    ERROR = "{}"  # a mistake in the user's files
    UNSAFE = "{}"  # something could not be disarmed
    BLIND_SPOT = "{}"
    RECORDED = "{}"  # by a release that stored only the text
    UNTESTED = "{}: {}"
    STAGE_FAILED = "The {} stage did not pass."
    STOPPED_BY_ERROR = "An error stopped the rehearsal, so nothing is known about replacements."
    AROUND_ERRORS = "The parts that have errors were left out of the rehearsal."
    NO_RESOURCES = "The plan holds none of the module's resources. Set inputs that create some."
    NO_INSTANCES = "{} is not run, and its made-up value leaves out {}."
    NO_SPECIMEN = "No specimen could be rehearsed: {}"
    FAILS_ON_TARGET = "The upgrade was not rehearsed, because the configuration fails on this version."
    NOT_CREATED = "{} could not be created in the fake API."
    NOT_APPLIED = "The rehearsal did not get through {}."
    ALSO_IN_CONTROL = "The starting version also plans to {}, so that is no finding."
    MADE_UP_IN_CONTROL = "The starting version also plans to {}. That rests on {}, which nothing here sets."
    READ_LATE = "{} waits for {}, which changes. So it is read late, and what uses it may be replaced."
    STAND_IN_CHANGED = "The upgrade changes {}, which tfmatrix does not run."
    DATA_CHANGED = "{} now rests on another lookup, {}, whose real answer may differ."
    GA_FOR_BETA = "{} ({}:{}) was left out: the GA build, which stood in for google-beta, refuses it."
    LEFT_OUT = "{} ({}:{}) was left out, because it needs something else that was."
    REFUSED = "{} ({}:{}) was left out, because it has an error."
    NO_TESTS = "No test ran: no *.tftest.hcl file with a `run` block is in the folder or in its `tests`."
    DESTROY_ON_STATE = "A destroy cannot be rehearsed on a user's state."


class Note(StrEnum):
    """What a finding or a cell rests on."""

    SIMULATED = "Rehearsed against a simulated API."
    UNREFRESHED = "Planned on the given state without a refresh, which can both show and hide changes."
    SCREENED = "Screened {} on the provider itself, without Terraform."
    NOT_SHOWN = "Terraform planned the same configuration without it."
    FILE_NOT_COPIED = "{}: {} could find {}, which tfmatrix left out of its copy."
    NEW_TYPE = "{} does not have this type."
    NOT_CHOSEN = "--only chose others."
    EXPORTED = "Planned on the given state, refreshed against the exported objects."
    BY_ADDRESS = "Its provider is out of scope, so only its address was compared."
    PROVIDER_REFUSES = "The provider itself refuses this, after a clean plan."
    GOOGLE_REFUSES = "The fake API refuses this as Google does. Source: {}."
    STOPPED_BY = "{} will stop this: turn it off first, or keep the resource."
    NO_SUCH_PATH = "This release looks for it at {}, a path that the API does not have."
    EDIT_NOT_SENT = "The provider's request left the new value out."
    OLD_VALUE_SENT = "The provider sent the old value again."
    NO_WRITE = "The update sent no write request."
    NOT_RETURNED = "The simulated API did not return {}. A real object that has it may differ."
    SUPPLIED = "It rests on a value from the fixture's `api.fields`."
    NOT_SENT = "The provider sent nothing of this name or value."
    IN_THE_ID = "The import id holds this value, and the provider did not take it into the state."
    NOT_READ = "The API returned the value as it was sent, and the provider did not take it into the state."
    WRITTEN = "The state holds a value that the provider itself wrote."
    DOCUMENTED_ID = "The id {} has the documented form."
    NEVER_KNOWN = "The value is unknown in every plan, whatever the API returns."
    PANIC_BEFORE_REQUEST = "The provider panicked while it built its request."
    LEARNED = "It rests on what Google fills in: {}. Look for that on the real object."
    LEARNED_ABSENCE = "It rests on Google leaving out {}. Look for that on the real object."
    ONLY_OLD = "Only old objects show it. Look for {} on the real object: one that has it may differ."
    ONLY_NEW = "Only new objects show it. Look for {} on the real object."
    ON_NEW_OBJECTS = "On new objects: {}"
    CONTROL_ON_NEW_OBJECTS = "On new objects the starting version also plans to {}, so that is no finding."
    PLACE_IN_BASELINE = "The file and line are those of the starting configuration."
    ALL_OUT_OF_SCOPE = "all of its resources are out of scope"
    PAST_ERRORS = "Found with the parts that have other errors left out: {}."
    INVENTED_OBJECT = "Invented {}, which the configuration expects to exist."


class Because(StrEnum):
    """The cause of a planned change."""

    CHANGED = "{} changed"
    CHANGED_FROM = "{} changed from {} to {}"
    EDITED = "{} was edited"
    ADDED = "{} was added"
    REMOVED = "{} was removed"
    REPLACED = "{} is replaced"
    RELEASE = "{} moves from {} to {}"
    DEFAULT_OF = "the default of {}"
    DECLARATION_OF = "the declaration of {}"
    ANSWER_OF = "what {} returns"


class Unused(StrEnum):
    """Why something is listed as not tested."""

    UNDECLARED = "{} sets it, but the root module does not declare it."
    UNDECLARED_AT_START = "the starting configuration does not declare it."
    TOFU_FILE = "only OpenTofu 1.8 and later reads it."
    SKIPPED_FOLDER = "folders named {} are not searched. Check it by itself."
    LINKED_FOLDER = "a link that leads out of the folder is not followed. Check it by itself."
    TEST_FOLDER = "what lies in a folder named {} is not reviewed, unless it has a backend or a lock file."
    DELETED_FOLDER = "it is deleted. That destroys nothing, and leaves what it created without an owner."
    SAMPLE_VARIABLES = "it is a sample, or belongs to a test."
    CHANGED_VARIABLES = "it changed, but no folder is seen to take it. Name it with --var-file."
    TAKEN_STATE = "it is new, and its backend names the state of {}. Give it a state of its own."
    NEW_ENVIRONMENT = (
        "it is new, and may be for an environment that ran on the defaults. If so, read the real plan. "
        "If not, declare the environments in fixture.yaml."
    )
    PIPELINE = (
        "it changed what Terraform may be run with: its inputs, workspace or backend. Read the real plan, "
        "or keep such values in a variable file."
    )
    DELETED_VARIABLES = (
        "it is deleted. That destroys nothing, and leaves what was created with it without an owner."
    )
    UNREADABLE_FOLDER = "it cannot be read."
    ODD_NAME = "a fixture's path cannot be spelled like this. Rename the folder."
    TERRAGRUNT = "tfmatrix reads neither Terragrunt's stacks nor its JSON syntax."
    STACK = "tfmatrix does not run Terraform's stacks."
    TEST_FILE = "it was not run. `tfmatrix test` runs it."
    STRAY_TEST_FILE = "it is neither in a module's folder nor below its `tests` or `test`."
    NO_RUNS = "it has no `run` block."
    NO_TEST_COMMAND = "Terraform runs tests from 1.6 on."
    CORE_LACKS = "{} cannot run it, and {} can. {}:{}: {}"
    SECOND_FIXTURE_FILE = "only the fixture.yaml beside it is read."
    NOT_LOADED = "Terraform does not load a file with this name."
    VARIABLE_FILE = "no cell reads it. Name it with --var-file or in `var_files`."
    PROVIDER = "no configuration uses this provider."
    OUT_OF_SCOPE = "{} is out of scope."
    NO_DATA_SOURCE = "`override_data` sets it, but the configuration has no such data source. {}"
    STATE = "only an upgrade starts from a state, and one with --stepwise does not."
    ABSENT_STATE = "this state file is absent. Save it with `terraform state pull > FILE` before the review."
    STATE_OF_NEW_FOLDER = (
        "its folder is new, so there is no base to compare on this state. Read the real plan."
    )
    ENVIRONMENT = "cells do not see your environment. Give values with --var-file or in `vars`."


class Assumption(StrEnum):
    """Where a git ref does not show what was deployed."""

    UNTRACKED = "Git neither tracks nor ignores {}, so only the new side has that."
    UNPINNED = "{}: {} is no tag or commit of this clone, so each side calls its own files in place of it."
    UNTRACKED_VARIABLES = "Git does not track {}, so both sides have it as it is today."
    NEW_VARIABLES = "{} did not exist at {}, so the old side takes only required variables from it."


class Missed(StrEnum):
    """Why no plan that passed held a block."""

    NO_PLAN = "No plan passed."
    LEFT_OUT = "It was left out of the plans."
    NOT_EXPLORED = "The inputs leave it off, and no others were explored."
    DEPLOYMENT = "The inputs leave it off. With a backend or tfvars of its own, only --explore tries others."
    NO_VARIABLE = "No variable that is free to change turns it on, or the block around it."
    NOT_FOUND = "The search found no inputs that turn it on."
    NOT_AN_INPUT = "It depends on a value that only a real plan knows, such as a data source."
    FORBIDDEN = "The module refuses the inputs that turn it on, at {}."
    FAILS = "The inputs that turn it on fail at {}."
    REFUSED = "The inputs that turn it on were refused: {}"
    BUDGET = "The search ran out of its budget."
    ELSEWHERE = "The inputs that turn it on did not pass in this run's cells."
    NOT_REHEARSED = "No rehearsal with inputs that turn it on was decided."
    BROKEN = "The search for inputs stopped on a bug in tfmatrix."


class Changed(StrEnum):
    """What happened to a variable, an output or a version constraint. The words follow its name."""

    ADDED = "is new"
    REMOVED = "is removed"
    ADDED_REQUIRED = "is new, and required"
    NOW_REQUIRED = "is now required"
    SUPPLIED = "{}, and the folder's own files set it"
    NOW_OPTIONAL = "is now optional"
    NARROWED = "is narrowed: {}"
    NOT_NULL = "it may not be null"
    VALIDATED = "a new or edited validation may refuse values that passed"
    TYPE = "has another type, which takes all that the old one took"
    DEFAULT = "has another default"
    DEFAULT_FROM_TO = "has another default: `{}` becomes `{}`"
    SENSITIVE = "is now sensitive"
    FLOOR = "must now be {} or later: `{}` becomes `{}`"
    FIRST_FLOOR = "must now be {} or later, and had no lower bound"
    CONSTRAINT = "has another constraint: `{}` becomes `{}`"
    NEW_PROVIDER = "is a provider that was not used before"
