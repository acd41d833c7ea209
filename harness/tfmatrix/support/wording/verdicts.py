"""A finding in words: its stored `summary`, and the `claim` that reports make of it."""

from enum import StrEnum
from string import Formatter

from tfmatrix.model.results import Finding, Needs, RefusedBy, Stage, Verdict
from tfmatrix.support.text import Code, Phrase, shorten

MAX_NAME = 300


class Summary(StrEnum):
    """For findings that are neither Terraform's own errors nor planned changes."""

    STOPPED = "{} did not finish: {}"
    BOM = "Byte order mark (BOM): Terraform refuses one in JSON. Save the file as UTF-8 without it."
    NOT_PRESENT = "{} must be in the plan, and is not"
    NOT_ABSENT = "{} must not be in the plan, and is"
    LOCK_UNREADABLE = "The lock file cannot be parsed. Write it again with `terraform providers lock`"
    LOCK_REFUSED = 'The lock file has {} {}, which "{}" ({}:{}) refuses. Run `terraform init -upgrade`'
    ORPHANED = "{} is removed together with the provider block that could destroy it"
    CONTRADICTION = "No version of {} can meet {}"
    SCREENED = "{} may show `{}`: {}"
    NOT_REFRESHED = "{} could not be refreshed"
    PERMADIFF = "{} is still planned after it was applied"
    REPLACED_AGAIN = "{} forces a replacement again after it was applied"
    AFTER_IMPORT = "After an import, {} {}"
    UNCONFIGURED_CALL = "{} called {} on a provider that it had not configured"


def what_happens(change: Finding) -> str:
    """A planned change's summary, after its address."""
    if change.forgotten:
        again = "is created anew" + (f" for {change.name}" if change.name else "") if change.added else ""
        return f"{again or 'leaves the state'}, and its old object stays without an owner"
    words = "is added" if change.added else change.kind.words.format(address="").lstrip()
    if change.name:
        return f"{words}: {change.name}" + (" forces it" if change.kind is Verdict.REPLACE else "")
    return f"{words} ({change.action_reason.replace('_', ' ')})" if change.action_reason else words


def claim(finding: Finding) -> Phrase:
    """A finding as the start of a sentence."""
    name, address = (shorten(part or "", MAX_NAME) for part in (finding.name, finding.address))
    summary = shorten(finding.summary.rstrip("."), 120)
    match finding.kind:
        case Verdict.ASSERTION if finding.run:
            return "the test ", Code(name), " fails"
        case Verdict.INVALID if finding.refused_by and address:
            who = "Google" if finding.refused_by is RefusedBy.GOOGLE else "the provider"
            when = " at destroy" if finding.stage is Stage.DESTROY else " at apply"
            return f"{who} refuses ", Code(address), when
        case Verdict.REPLACE if address and name:
            return Code(name), " forces the replacement of ", Code(address)
        case Verdict.UPDATE if address and name and not finding.forgotten:
            return Code(name), " of ", Code(address), " changes in place"
        case Verdict.UPDATE if address:
            return Code(address), f" {what_happens(finding)}"
    values = {"subject": Code(name or address), "address": Code(address), "stage": str(finding.stage)}
    values["title"] = shorten(finding.title or summary, 60)
    phrase: list[str] = []
    for text, field, _, _ in Formatter().parse(finding.kind.words):
        phrase += [text] if text else []
        phrase += [values[field]] if field else []
    return tuple(phrase) if phrase and all(phrase) else (f"{finding.kind} ({summary})",)


def needs_clause(needs: Needs) -> str:
    """Which release an `unsupported` finding needs. Short, to stand in brackets."""
    when = "in" if needs.is_exact else "by"
    if needs.added:
        return f"added {when} google {needs.added}"
    if needs.removed:
        return f"removed {when} google {needs.removed}"
    return f"in no google release up to {needs.newest}"


def needs_note(needs: Needs) -> str:
    if needs.added and needs.is_exact:
        return f"It needs google {needs.added} or later, which added {needs.name}."
    if needs.added:
        return (
            f"google {needs.added} is the first release known to have {needs.name}. "
            "`tfmatrix since --bisect` looks for an earlier one."
        )
    if needs.removed:
        return f"{needs.name} was {needs_clause(needs)}. The last release known to have it is {needs.last}."
    fix = f"Did you mean {needs.meant}?" if needs.meant else "It may be newer, or only in google-beta."
    return f"{needs.name} is {needs_clause(needs)}. {fix}"
