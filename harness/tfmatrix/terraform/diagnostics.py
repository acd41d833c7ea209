"""The one reader of errors' words: what kind each is, what it is about, and what would mend it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tfmatrix.model.addresses import member_path
from tfmatrix.model.results import AttributeChange, Verdict
from tfmatrix.scenario.transcript import Action, Diagnostic, Outcome, PlannedChange
from tfmatrix.terraform.error_kinds import OF_EXPRESSIONS, ErrorKind

_NAMES = (
    r'(?:argument|attribute|function|block type is) named "([^"]+)"',
    r'Blocks of type "([^"]+)"',
    r'Unexpected "([^"]+)" block',
    r'does not support (?:\w+ type|data source|\w+ resource) "([^"]+)"|an action schema for (\w+)',
    r'(?:[Tt]he (?:argument|name|function|block type name)|[Kk]eyword|(?:input|required) variable) "([^"]+)"',
    r'(?:At least \d+|No more than \d+) "([^"]+)" blocks',
    r'Function "([^"]+)"',
    r'no backend type named "([^"]+)"',
    r'(?:^|: )"([\w.]+)": ',
    r'Attribute "([\w.\[\]]+)" cannot be specified',
    r"expected ([a-z_]+[\w.]*) to ",
    r'^"([\w.]+)" \(',
)


@dataclass(frozen=True, slots=True)
class AtMostOne:
    """Of these members and the one that the error names."""

    members: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AtLeastOne:
    members: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AllOf:
    """The member that the error names needs these."""

    members: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MinItems:
    count: int


@dataclass(frozen=True, slots=True)
class OneOf:
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Matching:
    pattern: str  # in Go's syntax


@dataclass(frozen=True, slots=True)
class Between:
    low: float
    high: float


Form = OneOf | Matching | Between  # of one value
Demand = AtMostOne | AtLeastOne | AllOf | MinItems | Form


@dataclass(frozen=True, slots=True)
class ParsedError:
    """Members are dotted paths without indexes. Only `name` is spelt as in the error."""

    text: str
    kind: ErrorKind

    def verdict(self, *, with_state: bool) -> Verdict:
        is_misread = self.kind is ErrorKind.STATE_REJECTED and not with_state
        return Verdict.INVALID if is_misread else self.kind.verdict

    @property
    def name(self) -> str | None:
        """The block, argument, attribute, type or function that it is about."""
        return None if self.kind is ErrorKind.USERS_CHECK else self._first(*_NAMES)

    @property
    def address(self) -> str | None:
        return self._first(
            r"(?:To work with|The current state of|When applying changes to|When expanding the plan for) "
            r'((?:[\w.-]|\[(?:\d+|"[^"]*")\])+)'
        )

    @property
    def mentions(self) -> list[str]:
        """What reads like a member. A plain word such as `name` counts only in quotes."""
        words = re.findall(r"""[`"']([\w.]+)|(\w+[_.][\w.]*\w)""", self.text)
        return [member_path(quoted or bare) for quoted, bare in words]

    @property
    def demand(self) -> Demand | None:
        """What it asks for, whether the provider or the API refused. A user's own message is not read."""
        if self.kind is ErrorKind.USERS_CHECK:
            return None
        if rivals := self._first(
            r'only one of `([^`]+)`|conflicts with (\S+)|specified when "(\S+)" is spec'
        ):
            return AtMostOne(_members(rivals))
        if listed := self._first(r"one of `([^`]+)` must be specified"):
            return AtLeastOne(_members(listed))
        if listed := self._first(r"all of `([^`]+)` must be specified"):
            return AllOf(_members(listed))
        if count := self._first(r"(?:requires|supports) (\d) item minimum"):
            return MinItems(int(count))
        return self._form()

    def _form(self) -> Form | None:
        if listed := self._first(r"(?:to be|must be) one of:? \[(.*?)\]"):
            values = tuple(word.strip('"') for word in listed.split())
            # Most lists leave unsaid that they take an empty text.
            return OneOf(values if self.text.endswith(", got") else tuple(dict.fromkeys((*values, ""))))
        wording = "match regexp?|match regular expression|must match"
        if pattern := self._first(rf"""(?:{wording}) ["`'](.+?)["`'](?:$|[,.] )"""):
            return Matching(pattern.replace("\\\\", "\\"))
        number = r"(-?\d+(?:\.\d+)?)"
        bounds = re.search(
            rf"(?:range \(|between |at least \(?){number}(?:(?: - | and ){number})?", self.text
        )
        if bounds and not re.search(r"length|characters|item|block", self.text):
            return Between(float(bounds[1]), float(bounds[2] or "inf"))
        return None

    @property
    def asks_for_members(self) -> bool:
        """In any words. `mentions` may say which."""
        return self._says(r"must (also )?be (set|specified|provided|defined|configured)|is required")

    @property
    def asks_for_one_of(self) -> bool:
        return self.kind is not ErrorKind.USERS_CHECK and self._says(r"(one|all) of .* must be")

    @property
    def is_a_providers_own(self) -> bool:
        """In words that are neither the core's nor the API's, and not about the machine's files."""
        return self.kind in (ErrorKind.OTHER, ErrorKind.CONFLICT) and not self.missing_file

    @property
    def forbids(self) -> bool:
        """It objects to what was asked for, and not to an answer that it got."""
        objects = "must|can ?not|can't|requir\\w+|only|please|already|force_destroy"
        objects += "|(should|may) not|has to be|mandatory|remove the|values conflict|is an invalid|incorrect"
        objects += "|(not (yet )?|un)(supported|allowed|permitted)"
        is_about_an_answer = self._says(r"error (sett|read|pars|wait)ing|response|cannot (find|convert)")
        return self._says(rf"\b({objects})\b") and not is_about_an_answer

    @property
    def is_about_rivals(self) -> bool:
        """It objects that arguments are set together, whatever they hold."""
        return self.kind is ErrorKind.CONFLICT or self._says(r"cannot use \S+ with")

    @property
    def is_about_protection(self) -> bool:
        return self._says("(delete|deletion|drop).?(protection|policy)|protected")

    @property
    def is_not_found(self) -> bool:
        return self._says("not found") or self.is_failed_lookup

    @property
    def is_failed_lookup(self) -> bool:
        """The provider searched several places for an image that a resource names."""
        return self._says("could not find image or family")

    @property
    def is_name_taken(self) -> bool:
        return self._says("already exists")

    @property
    def missing_file(self) -> str | None:
        return self._first(
            r'no file exists at "?(.+?)"?;|(?:open|stat) (.+?): no such file'
            r"|archive missing (?:file|directory): (\S+)"
        )

    @property
    def unnamed_collections(self) -> set[str]:
        """Those with a gap after them in a URL, as `instance` in `instances//tables`."""
        return {word.lower() for word in re.findall(r"(\w+)s//", self.text)}

    @property
    def panicked_in(self) -> str | None:
        """The end of the name of the function that was converting a member, in lower case."""
        name = self._first(r"/(?:services/\w+|google)\.(?:\(\*?\w+\)\.)?(?:expand|flatten)(\w+)")
        return name and name.lower()

    @property
    def declared_at(self) -> tuple[str, int] | None:
        """The file and line of the variable or validation that refused a value."""
        place = re.search(r"(?:declared|defined|validation rule) at\s+(.+?):(\d+),", self.text)
        return (place[1], int(place[2])) if place else None

    @property
    def needs_core(self) -> str | None:
        core = r"(?<!not supported in )(?:Terraform|OpenTofu)(?: version)?"
        return self._first(rf"{core} v?(\d+\.\d+(?:\.\d+)?) (?:and|or) (?:later|newer)")

    @property
    def inconsistent_attribute(self) -> str | None:
        path = self._first(r"(?:invalid|unexpected) new value(?: for|:) \.([^\s:]+):")
        return path and re.sub(r'\["?([^"\]]*)"?\]', r".\1", path)

    @property
    def lost_a_value(self) -> bool:
        """For an inconsistency."""
        return self._says(
            r'but now (null|absent|cty\.(StringVal\(""\)|NullVal|\w+ValEmpty))|has vanished|to 0\.'
        )

    def _first(self, *patterns: str) -> str | None:
        for pattern in patterns:
            if match := re.search(pattern, self.text):
                return match[match.lastindex or 0]
        return None

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))


@lru_cache(maxsize=1024)
def parse_error(text: str) -> ParsedError:
    return ParsedError(text, next(kind for kind in ErrorKind if kind.pattern.search(text)))


def kind_of(error: Diagnostic) -> ErrorKind:
    return parse_error(error.text).kind


def may_be_the_machines(outcome: Outcome) -> bool:
    """Whether it failed in a way that a slow or full machine can cause, so that another try may pass."""
    kinds = {ErrorKind.PLUGIN_FAILED, ErrorKind.SURROUNDINGS}
    return bool(outcome.stopped or outcome.panic) or not kinds.isdisjoint(map(kind_of, outcome.errors))


def address_of(error: Diagnostic) -> str | None:
    return error.address or parse_error(error.text).address


def is_refused_import(error: Diagnostic) -> bool:
    """Whatever objects the API holds."""
    kinds = {ErrorKind.NO_IMPORT, ErrorKind.BAD_IMPORT_ID}
    return error.is_error and kind_of(error) in (
        kinds | OF_EXPRESSIONS if error.context == "import" else kinds
    )


def inconsistent_result(error: Diagnostic) -> PlannedChange | None:
    """What the provider returned against what it had planned, as the change that would mend it."""
    address, path = address_of(error), parse_error(error.text).inconsistent_attribute
    values = re.search(r": was (.+?), but now (.+?)\. This is a bug", error.text)
    if not (address and path and values and kind_of(error) is ErrorKind.INCONSISTENT_RESULT):
        return None
    planned, returned = (re.sub(r"cty\.\w+Val\((.*)\)", r"\1", value) for value in values.groups())
    return PlannedChange(address, Action.UPDATE, (AttributeChange(path, returned, planned),))


def _members(listed: str) -> tuple[str, ...]:
    return tuple(map(member_path, listed.split(",")))
