"""Telling a client that waits for a change that will never come from one that just reads a lot.

A count of reads cannot: fifty resources may read one parent at once, and the provider confirms some writes
twenty times. But a client that waits sleeps between its reads, and longer each time. So what counts is the
pauses between equal requests with equal replies. The more reason a reply gives to wait, the shorter the
pauses that count. Anything new, asked or answered, starts the counts again.
"""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.wire.fields import lookup
from tfmatrix.cloud.wire.messages import HttpReply, Json

# A wait is in vain after so many pauses of at least so many seconds. Most waits pause for 0.5, 1, 2, 4 and
# 8 s, and then 10 s each time. Others pause for 5 or 10 s from the start.
Limits = dict[float, int]
_IF_UNFINISHED: Limits = {0.4: 3, 4: 2}
_IF_IN_DOUBT: Limits = {0.9: 3, 4: 2}
_WHILE_APPLYING: Limits = {0.4: 60, 0.9: 20, 1.9: 3}
_WHILE_PLANNING: Limits = {0.4: 60, 7: 3}  # on a busy machine, Terraform itself can pause between two reads
_AFTER_FAILURE: Limits = {0.4: 2, 4: 1}

_STATE_FIELDS = ("state", "status", "lifecycleState")
_UNFINISHED = re.compile(r"PENDING|PROGRESS|UNKNOWN|(CREAT|PROVISION|START|UPDAT|RECONCIL|DELET|STOPP)ING")


class Patience(Enum):
    ANSWER = auto()
    FAIL = auto()
    STALLED = auto()  # failed before, and still asking


@dataclass(slots=True)
class _Repeats:
    times: list[float] = field(default_factory=list)
    has_failed: bool = False

    def exceed(self, limits: Limits) -> bool:
        gaps = [later - earlier for earlier, later in pairwise(self.times[-300:])]
        # Many readers come in bursts, so that few of their gaps are pauses.
        return any(
            gaps and gaps[-1] >= pause and sum(gap >= pause for gap in gaps) >= max(count, len(gaps) / 4)
            for pause, count in limits.items()
        )


class PollWatch:
    """Watches the requests of one command."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._repeats: dict[int, _Repeats] = defaultdict(_Repeats)
        self._written: dict[str, str] = {}  # the HTTP method of each object's last write
        self._never_read_back: set[str] = set()

    def new_client(self) -> None:
        """What it reads first repeats nothing of its own."""
        self._repeats.clear()

    def patience(self, call: ApiCall, reply: HttpReply, wrote: bool) -> Patience:
        target = call.objects.key(call.target)
        self._never_read_back.discard(target)
        if wrote:
            self._written[target] = call.request.method
            if call.route.action in ("create", "insert"):
                self._never_read_back.add(target)
        # Without the query of a read, which may hold a value that changes each time.
        request = call.request
        exchange = hash((request.method, request.url, wrote and request.query, request.body, reply.body))
        if exchange not in self._seen:
            self._seen.add(exchange)
            self._repeats.clear()
        repeats = self._repeats[exchange]
        repeats.times.append(time.monotonic())
        if repeats.has_failed:
            return Patience.STALLED if repeats.exceed(_AFTER_FAILURE) else Patience.FAIL
        if repeats.exceed(self._limits(call, target, reply.status)):
            self._repeats[exchange] = _Repeats(repeats.times[-1:], has_failed=True)
            return Patience.FAIL
        return Patience.ANSWER

    def _limits(self, call: ApiCall, target: str, status: int) -> Limits:
        usual = _WHILE_APPLYING if self._written else _WHILE_PLANNING
        if status == 404:
            if call.route.response.is_operation and call.route.action in ("get", "wait"):
                return _IF_UNFINISHED
            if re.fullmatch(call.objects.rules.awaited, call.target):
                return _IF_UNFINISHED
            # The client may be looking for its new object under a name that the fake did not give it.
            is_lost = names.parent(target) in map(names.parent, self._never_read_back)
            return _IF_IN_DOUBT if is_lost and target not in self._written else usual
        if status != 200 or call.route.action != "get" or target not in self._written:
            return usual
        if is_unfinished(call.shown or {}):
            return _IF_UNFINISHED
        is_in_doubt = self._written[target] == "DELETE" or _lacks_state(call) or _is_running_job(call)
        return _IF_IN_DOUBT if is_in_doubt else usual


def is_unfinished(fields: Json) -> bool:
    states = [lookup(fields, path) for path in (*_STATE_FIELDS, "status.state")]
    states += [lookup(condition, "status") for condition in lookup(fields, "status.conditions") or ()]
    return any(isinstance(state, str) and _UNFINISHED.search(state.upper()) for state in states)


def _is_running_job(call: ApiCall) -> bool:
    can_succeed = any(choice.endswith("SUCCEEDED") for choice in call.route.response["state"].choices)
    return can_succeed and str(lookup(call.shown, "state")).endswith("RUNNING")


def _lacks_state(call: ApiCall) -> bool:
    schema = call.route.response
    may_have_one = not call.route.is_documented or any(schema[name].is_output_only for name in _STATE_FIELDS)
    return may_have_one and not any(lookup(call.shown, name) for name in _STATE_FIELDS)
