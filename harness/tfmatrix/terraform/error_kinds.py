"""What went wrong, by an error's words. They come from the cores, HCL, both provider SDKs and Go."""

import re
from enum import Enum
from functools import cached_property

from tfmatrix.model.api import FAKE_API
from tfmatrix.model.results import Verdict

_TYPES = "resource type|data source|ephemeral resource|action type|list resource"
_OF_TYPES = (
    "Inconsistent conditional result types|Incorrect attribute value type|Unsupported attribute"
    "|Invalid (for_each argument|count argument|dynamic for_each value)"
    "|Invalid value for (input variable|module argument)"
)
_OF_CONTENT = r"a (number|bool) is required|\bnull\b|whole number|greater than"


class ErrorKind(Enum):
    """Each with its verdict and its patterns. The first kind that matches is the one."""

    # These quote the user's own message or values, which may say anything.
    USERS_CHECK = (
        Verdict.INVALID,
        r"^Invalid value for variable|^(Resource|Module output value) (pre|post)condition failed",
    )
    FAILED_ASSERT = Verdict.ASSERTION, r"^Test assertion failed"
    FAILED_CHECK = Verdict.ASSERTION, r"^Check block assertion failed"  # an error only in a test
    MISSING_FAILURE = Verdict.ASSERTION, r"^Missing expected failure"
    INCONSISTENT_PLAN = Verdict.INVALID, r"^Provider produced inconsistent final plan"
    INCONSISTENT_RESULT = Verdict.INVALID, r"^Provider produced inconsistent result after apply"

    CORE_LACKS_FEATURE = (
        Verdict.UNSUPPORTED,
        r"^Call to unknown function(?!.*provider::)|^Reserved (argument|block type) name",
        r'Keyword "optional" is not a valid type constructor|attributes are experimental',
        r"Optional attribute modifier expects only one argument",
        r"provider (provider\.terraform|terraform\.io/builtin/terraform) does not support",
    )
    CORE_LACKS_BACKEND = Verdict.UNSUPPORTED, r"^Unsupported backend type"
    CORE_LACKS_WRITE_ONLY = Verdict.UNSUPPORTED, r"^Write-only Attribute Not Allowed"
    MISWRITTEN_MEMBER = Verdict.UNSUPPORTED, r"^Unsupported (argument|block type).*Did you mean to define"
    UNKNOWN_MEMBER = Verdict.UNSUPPORTED, r"^Unsupported (argument|block type)|^Extraneous JSON object prop"
    REMOVED_MEMBER = Verdict.UNSUPPORTED, r": \[REMOVED\]"
    UNKNOWN_TYPE = Verdict.UNSUPPORTED, rf"^Invalid ({_TYPES}).*does not support|not have an action schema"
    VALUE_LACKS_ATTRIBUTE = Verdict.UNSUPPORTED, r"^Unsupported attribute: This object does not have"
    SCHEMA_LACKS_ATTRIBUTE = Verdict.UNSUPPORTED, r"^Unsupported attribute: This object"
    UNKNOWN_CONSTRUCT = (
        Verdict.UNSUPPORTED,
        r'^Unexpected "[^"]+" block',
        r"^(Call to unknown function|Unknown provider function|Function not found in provider)",
    )
    ORPHANED = Verdict.ORPHANED_PROVIDER, r"^Provider configuration not present"

    PLUGIN_FAILED = (
        Verdict.INCONCLUSIVE,
        r"^(Plugin (did not respond|error)|Request cancelled|The \S+ plugin crashed!)",
        r"^(Could not|Failed to) load (plugin|provider schema)",
        r"^Failed to (install|query available|instantiate|read) provider",
        r"^(Missing required provider|Incompatible provider version):",
        r"^(Inconsistent dependency lock file|Required plugins are not installed)",
        r"Incompatible API version with plugin|Unrecognized remote plugin message",
        r"rpc error: code = (Unavailable|Canceled)",
    )
    DOWNLOAD_FAILED = (
        Verdict.INCONCLUSIVE,
        r"^Failed to (download module|retrieve available versions)|^Error accessing remote module registry",
    )
    # The fake API could not answer as Google would.
    API_GAP = Verdict.INCONCLUSIVE, FAKE_API, r"json: cannot unmarshal \w+ into Go struct field"
    # It answered with an error, as Google might.
    API_REFUSAL = Verdict.INCONCLUSIVE, r"googleapi: (Error|got HTTP)|rpc error: code = "
    SURROUNDINGS = (
        Verdict.INCONCLUSIVE,
        r'\b(Get|Post|Put|Patch|Delete|Head) "?https?://|\bdial (tcp|udp|unix)|proxyconnect|x509: |oauth2: ',
        r"could not find default credentials|Attempted to load application default credentials",
        r"timeout while waiting for|context deadline exceeded",
        r"no space left on device|disk quota exceeded|too many open files|cannot allocate memory",
        r"resource temporarily unavailable|read-only file system",
        r"^Failed to construct REST client|Kubernetes cluster unreachable",
    )
    MISSING_INPUT = Verdict.INCONCLUSIVE, r"^No value for required variable"

    STATE_REJECTED = (
        Verdict.STATE_REJECTED,
        r"managed by newer provider version|state snapshot was created by|^Unsupported state file format",
        r"^(Failed to load|Error loading|Error refreshing) (the )?state",
        r"^(Invalid resource instance data in state|Invalid legacy provider address)",
        r"^Failed to decode (resource|current|identity)|^Unexpected Identity Change",
        r"^Unable to (Read Previously Saved State|Upgrade Resource (State|Identity))",
        r"no (resource type )?schema (available|found) for|(upgrad|migrat)\w* (the |resource )*state",
    )
    CONFLICT = (
        Verdict.CONFLICT,
        r"conflicts with|only one of .* (can|may|should|must) be|mutually.exclusive",
        r"(cannot|can't|can not|must not|may not) (both )?be (set|specified|used|enabled|configured) "
        r"(together|at the same time|simultaneously|with|when)",
        r"(cannot|can't|can not) (both be|(set|specify|use|have) both)",
        r"attributes specified when one \(and only one\) of .* is required",
    )

    NOT_INITIALISED = Verdict.INVALID, r"^Module not installed|(terraform|tofu) init"
    NO_IMPORT = Verdict.INVALID, r"resource \S+ doesn't support import|^Resource Import Not Implemented"
    BAD_IMPORT_ID = Verdict.INVALID, r"^Invalid import id argument|Import id .* doesn't match any of the"
    # No value of any variable would mend these.
    BAD_CODE = (
        Verdict.INVALID,
        r'^(Output refers to sensitive values|Reference to undeclared|Cycle)|argument "for_each" is required',
    )
    # Whatever its values hold, they are sensitive, or only an apply gives them.
    UNCOUNTABLE = (
        Verdict.INVALID,
        r"^Invalid (for_each|count) argument.*(cannot be determined until apply|Sensitive values)",
    )
    MISSING_ARGUMENT = Verdict.INVALID, r'is required, but no definition|": required field is not set'
    INCOMPLETE_BLOCK = Verdict.INVALID, r"^(Missing required argument|Insufficient \S+ blocks)"
    WRONG_TYPE = Verdict.INVALID, rf"^(?!.*({_OF_CONTENT}))({_OF_TYPES})"
    BAD_VALUE = (
        Verdict.INVALID,
        rf"^({_OF_TYPES}|Attempt to (index|get attribute from) null value)",
        r"^(Invalid (index|function argument|template)|Error in function call)",
    )
    OTHER = Verdict.INVALID, r""  # mostly a provider's own words

    def __init__(self, verdict: Verdict, *patterns: str) -> None:
        self.verdict, self._patterns = verdict, patterns

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self._patterns), re.IGNORECASE)


CORE_FEATURES = {ErrorKind.CORE_LACKS_FEATURE, ErrorKind.CORE_LACKS_BACKEND, ErrorKind.CORE_LACKS_WRITE_ONLY}
INCONSISTENCIES = {ErrorKind.INCONSISTENT_PLAN, ErrorKind.INCONSISTENT_RESULT}
# A block sets what its schema does not have.
LACKING_MEMBER = {ErrorKind.UNKNOWN_MEMBER, ErrorKind.MISWRITTEN_MEMBER}
# An expression reads what a value does not have.
LACKING_ATTRIBUTE = {ErrorKind.VALUE_LACKS_ATTRIBUTE, ErrorKind.SCHEMA_LACKS_ATTRIBUTE}
_LACKING_REQUIRED = {ErrorKind.MISSING_ARGUMENT, ErrorKind.INCOMPLETE_BLOCK}
# Another build of the provider might take it.
OF_THE_SCHEMA = _LACKING_REQUIRED | {
    ErrorKind.UNKNOWN_MEMBER,
    ErrorKind.REMOVED_MEMBER,
    ErrorKind.UNKNOWN_TYPE,
    ErrorKind.CORE_LACKS_WRITE_ONLY,
}
# The values' types decide these, whatever the values hold.
OF_TYPES = LACKING_ATTRIBUTE | {ErrorKind.WRONG_TYPE}
# These come before a provider reads or imports anything.
OF_EXPRESSIONS = (
    OF_TYPES | _LACKING_REQUIRED | {ErrorKind.BAD_CODE, ErrorKind.BAD_VALUE, ErrorKind.UNCOUNTABLE}
)
