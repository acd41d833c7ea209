"""What a command asked of the fake API, and making up the objects that it expects to exist."""

from collections.abc import Callable
from dataclasses import replace

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.model.api import NAME_TAKEN, ApiRequest, Refusal, ReplyKind
from tfmatrix.model.results import Stage
from tfmatrix.scenario.transcript import Diagnostic, Outcome
from tfmatrix.terraform.diagnostics import parse_error
from tfmatrix.terraform.output import is_in_data_source

_INVENTION_ROUNDS = 8  # one for each link in a chain of data sources
_GAPS = {ReplyKind.UNKNOWN_ROUTE, ReplyKind.REFUSED_HOST, ReplyKind.POLLED_IN_VAIN}


class Traffic:
    def __init__(self, cloud: FakeCloud) -> None:
        self._cloud = cloud
        self._invented_before: set[str] = set()
        self.wrote = False  # during the last `watch`
        self.requests: list[ApiRequest] = []  # during all of them

    def watch(self, command: Callable[[], Outcome], *, refreshes: bool = True) -> Outcome:
        """Run a command, and again for as long as inventing the objects that it missed may help.

        A plan that refreshes nothing looks only for objects that data sources expect to exist.
        """
        invented: dict[str, ApiRequest] = {}
        self.wrote = False
        learned: set[str] = set()
        refusals: set[Refusal] = set()
        for rounds_left in reversed(range(_INVENTION_ROUNDS)):
            outcome, requests = command(), self._cloud.take_requests()
            # In a later round, a name may be taken by what the same resource left behind.
            refusals.update(
                r.refusal for r in requests if r.refusal and not (invented and r.refusal.rule == NAME_TAKEN)
            )
            self.wrote |= any(request.write for request in requests)
            self.requests += requests
            learned.update(
                field.path for request in requests for field in request.learned if not field.is_token
            )
            if outcome.stopped or not rounds_left:
                break
            missed = {r.url: r for r in requests if r.answer is ReplyKind.NOT_FOUND and r.url not in invented}
            wanted = (r for r in missed.values() if not refreshes or self._was_expected(r, outcome))
            made = {request.url: request for request in wanted if self._cloud.invent(request)}
            if not made:
                break
            invented |= made
        self._invented_before.update(invented)
        gaps = {
            str(r): ApiRequest(r.method, r.url, r.status, r.answer, r.write, r.target)
            for r in requests
            if r.answer in _GAPS
        }
        return replace(
            outcome,
            diagnostics=tuple(_with_refusal(found, refusals) for found in outcome.diagnostics),
            asked_api=bool(requests),
            learned=tuple(sorted(learned)),
            unanswered=tuple(gaps[key] for key in sorted(gaps)),
            invented=tuple(sorted({request.target or url for url, request in invented.items()})),
            returned=tuple(sorted({path.rpartition(".")[2] for r in requests for path in r.returned})),
        )

    def _was_expected(self, request: ApiRequest, outcome: Outcome) -> bool:
        """A resource that is gone gets the same 404, and must not be brought back."""
        errors = [found.text for found in outcome.errors if _expects_object(found, outcome)]
        name = (request.target or request.url).rpartition("/")[2]
        return request.url in self._invented_before or any(name in text for text in errors)


def _with_refusal(error: Diagnostic, refusals: set[Refusal]) -> Diagnostic:
    quoted = (one for one in refusals if " ".join(one.message.split()) in " ".join(error.text.split()))
    return error if is_in_data_source(error) else replace(error, refusal=min(quoted, key=repr, default=None))


def _expects_object(error: Diagnostic, outcome: Outcome) -> bool:
    """A data source, what a provider looks up, or what a new resource is part of, such as a NAT's router."""
    creates = outcome.stage in (Stage.APPLY, Stage.TEST) and not error.in_teardown
    said = parse_error(error.text)
    return is_in_data_source(error) or said.is_failed_lookup or (creates and said.is_not_found)
