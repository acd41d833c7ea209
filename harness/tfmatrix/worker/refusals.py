"""Which errors of an apply or a destroy would come at Google too. Each of those gets its `refusal`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tfmatrix.model.addresses import without_keys
from tfmatrix.model.api import BY_THE_PROVIDER, ApiRequest, ReplyKind
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Action, Diagnostic, Outcome
from tfmatrix.terraform import state
from tfmatrix.terraform.diagnostics import parse_error
from tfmatrix.worker.workdir import Workdir

_ERRORS_EXAMINED = 4
_SECONDS = 30  # for each; a provider that refuses does so at once


def examined(work: Workdir, command: Callable[[], Outcome], again: Callable[[], Outcome]) -> Outcome:
    """The outcome of `command`. `again` takes up what that left undone."""
    before = work.layout.read_state()
    outcome, wrote = command(), work.traffic.wrote
    if outcome.succeeded or outcome.panic or outcome.stopped:
        return outcome
    if any(error.refusal and error.refusal.involves_others for error in outcome.errors):
        outcome = _without_races(outcome, again())
    names = {a: name for a, name in state.identities(before).items() if a in outcome.failed}
    diagnostics = [_addressed(found, outcome, names) for found in outcome.diagnostics]
    candidates = list({_gist(one): one for one in diagnostics if _may_be_the_providers(one)}.values())
    proven = [_gist(one) for one in candidates[:_ERRORS_EXAMINED] if _is_own(one, before, work, outcome.step)]
    work.traffic.wrote = wrote  # its callers ask about the first run
    marked = (replace(one, refusal=BY_THE_PROVIDER) if _gist(one) in proven else one for one in diagnostics)
    return _without_sequels(replace(outcome, diagnostics=tuple(marked)), work)


def _without_sequels(outcome: Outcome, work: Workdir) -> Outcome:
    """After a failure of the fake API's own, an object may be there that would have gone, or be missing."""
    control = work.task.snapshot.control if work.task.snapshot else ()
    if all(error.refusal for error in outcome.errors) and all(c.action is not Action.CREATE for c in control):
        return outcome
    diagnostics = (
        replace(one, refusal=None) if one.refusal and one.refusal.involves_others else one
        for one in outcome.diagnostics
    )
    return replace(outcome, diagnostics=tuple(diagnostics))


def _without_races(first: Outcome, second: Outcome) -> Outcome:
    """Requests that wait for nothing come in any order, so only a refusal that stays is the plan's."""
    if second.panic or second.stopped:
        return second
    staying = {error.refusal for error in second.errors}
    kept = [one for one in first.diagnostics if not one.refusal or one.refusal in staying]
    known = {(error.address, error.refusal) for error in kept}
    failed = {error.address for error in kept if error.is_error} - {None}
    later = [
        one for one in second.errors if one.address not in failed and (one.address, one.refusal) not in known
    ]
    diagnostics = second.diagnostics if second.succeeded else (*kept, *later)
    return replace(first, succeeded=second.succeeded, diagnostics=diagnostics, resources=second.resources)


def _addressed(error: Diagnostic, outcome: Outcome, names: dict[str, str]) -> Diagnostic:
    """The error of a delete names no resource. `names` are the identities of those that failed."""
    if error.address or not error.is_error:
        return error
    unexplained = [one for one in names if all(one != other.address for other in outcome.errors)]
    text = error.text.partition(" used by ")[0]
    named = [one for one in unexplained if names[one].split()[0].rpartition("/")[2] in text]
    likely = named if len(unexplained) > 1 else unexplained
    return replace(error, address=likely[0]) if len(likely) == 1 else error


def _gist(error: Diagnostic) -> tuple[str, str]:
    return without_keys(error.address or ""), error.text


def _may_be_the_providers(error: Diagnostic) -> bool:
    is_googles = without_keys(error.address or "").rpartition(".")[0].rpartition(".")[2].startswith("google_")
    return error.is_error and is_googles and not error.refusal and parse_error(error.text).is_a_providers_own


def _is_own(error: Diagnostic, before: bytes, work: Workdir, step: Step) -> bool:
    """The resource is applied alone, to see what the provider had heard from the fake API when it failed."""
    assert error.address
    is_new, forbids = error.address not in state.state_addresses(before), parse_error(error.text).forbids
    if not (is_new or forbids):  # it may stumble over what the fake API left in its state
        return False
    with work.on_trial(_SECONDS) as terraform:
        others = state.without(work.layout.read_state(), [error.address])
        work.layout.state.write_bytes(state.with_resources(others, before, [error.address]))
        options = [f"-target={error.address}", *(["-destroy"] if step is Step.DESTROY else [])]
        if not (plan := terraform.plan(step, *options, save=True)).succeeded:
            # Values that were unknown in the first plan are checked now. A new resource has read nothing.
            return is_new and (error.address, error.text) in ((one.address, one.text) for one in plan.errors)
        work.cloud.take_requests()
        errors, requests = terraform.apply_saved(step).errors, work.cloud.take_requests()
        if error.text not in (one.text for one in errors):
            return False
        # An answer that lacks what Google would have sent can make a provider fail in many ways.
        is_sound = all(map(partial(_is_like_googles, work), requests))
        return not requests or (is_sound and forbids)


def _is_like_googles(work: Workdir, request: ApiRequest) -> bool:
    is_project = request.target.partition("/")[2].count("/") == 1 and "/projects/" in request.target
    is_served = request.answer is ReplyKind.SERVED and request.status < 400
    return is_served and (is_project or not work.cloud.is_made_up(request.target))
