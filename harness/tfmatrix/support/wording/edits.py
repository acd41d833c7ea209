"""Why an edit has its status. The name, in lower case, is stored as its `reason`."""

from enum import StrEnum


class Inert(StrEnum):
    LAYOUT = "Only comments or layout changed."
    DECLARES = "It only declares environments, and changes no value in them."
    UNREACHED = "It reaches no resource, data source or provider."
    ALIKE = "All that it reaches evaluates alike on both sides, whatever the inputs that nothing sets."
    RENDERS_ALIKE = "Terragrunt gives Terraform the same files and inputs on both sides."
    UNREAD = "No expression reads this file."
    OUT_OF_SCOPE = "It reaches only providers that are out of scope."
    UNUSED = "No deployment here reaches it, and for other inputs it has no answer."
    PASSED_OVER = "{}"


class Rehearsed(StrEnum):
    DIFFERS = "Rehearsed with inputs under which it changes {}."
    RELEASE = "Every resource was rehearsed with {} going from {} to {}."
    ON_STATE = "It changes what is planned on the state."
    NEW = "It is new, and its first plan was decided."


class Open(StrEnum):
    """Each ends with the way to an answer."""

    BACKEND = (
        "It points at another state. Read the real plan, or migrate the state and merge this edit by itself."
    )
    MODULE_FOLDER = (
        "Both sides got the same files for this module. Give --module the top of a git clone with its tags."
    )
    VALUE_DELETED = (
        "The variable is required, and no longer has a value. Give it one, or declare the pipeline's."
    )
    NOT_VALIDATED = "The new side could not be validated: {}"
    NOT_REHEARSED = "It reaches {}, which was not rehearsed: {}"
    NOT_SHOWN = "It may change {}, and no inputs were found under which it does. Give inputs that reach it."
    MADE_UP = "Its effect on {} depends on {}, which nothing here sets."
    ANSWER = "Its effect on {} depends on what {} really returns."
    MOVED_KEY = "{} moves to or from a key that depends on {}, so the `moved` block fits only some values."
    PINNED = (
        "It moves {} from {} to {}, and that was not rehearsed. Leave out the option that pins both sides."
    )
    DRIFT = "It ignores less than before, and only the real state holds what was ignored. Give that state."
    NO_RELEASE = 'No source has a release of {} that "{}" allows. Mend the constraint, or add a source.'
    NOT_LOADED = "The core that ran does not load this file. Review it with the other core."
    UNKNOWN_READER = (
        "An output of this name is read from a state that tfmatrix cannot place. Read the reader's real plan."
    )
    NO_STATE = "It needs the state {}, which is absent. Save it with `terraform state pull > FILE` first."
    NOT_IMPORTED = (
        "{} would be imported, and the fake API does not hold its object or cannot serve it. "
        "Describe that object, or read the real plan."
    )
    UNIT_GUESS = "Its effect depends on {}, which only a real Terragrunt run knows. Read the real plan."
    UNIT_SETTING = "It changes what Terragrunt runs, or how, which no rehearsal repeats. Read the real plan."
    NOT_RUN = "{}"


# Above the edits of each `reason` in a report.
HEADINGS = {
    why.name.lower(): heading
    for heading, whys in {
        "Another state": [Open.BACKEND],
        "A value that nothing here sets": [Open.MADE_UP, Open.VALUE_DELETED],
        "A value that only a real plan knows": [
            Open.ANSWER,
            Open.UNKNOWN_READER,
            Open.DRIFT,
            Open.UNIT_GUESS,
        ],
        "No inputs show the effect": [Open.NOT_SHOWN],
        "A `moved` block that fits only some inputs": [Open.MOVED_KEY],
        "Both sides ran alike": [Open.MODULE_FOLDER, Open.PINNED],
        "The rehearsal gave no answer": [Open.NOT_REHEARSED, Open.NOT_VALIDATED],
        "No rehearsal covers it": [Open.NOT_RUN, Open.NOT_LOADED, Open.UNIT_SETTING],
    }.items()
    for why in whys
}
