"""The order of a core's calls to its providers, from its trace log."""

import re

from tfmatrix.terraform.calls import CONFIGURE, NEED_CONFIGURATION

_EVENT = re.compile(r"Starting graph walk: \w+|GRPCProvider(?:\.v6)?: (\w+)")


def unconfigured_calls(log: str) -> tuple[str, ...]:
    """Calls made before any provider was configured in the same graph walk.

    Every walk starts its own providers. The log does not say which provider a call went to, so one that
    is configured can hide another that is not; a call that is listed was surely unconfigured.
    """
    configured, calls = False, set()
    for event in _EVENT.finditer(log):
        if event[1] is None or event[1] in CONFIGURE:
            configured = event[1] is not None
        elif event[1] in NEED_CONFIGURATION and not configured:
            calls.add(event[1])
    return tuple(sorted(calls))
