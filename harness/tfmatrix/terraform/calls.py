"""A core's calls to a provider: their names in plugin protocols 5 and 6, and their order in its trace log."""

import re

CONFIGURE = frozenset({"Configure", "ConfigureProvider"})
NEED_CONFIGURATION = frozenset(
    {
        "ApplyResourceChange",
        "ImportResourceState",
        "PlanResourceChange",
        "ReadDataSource",
        "ReadResource",
        "UpgradeResourceState",
    }
)
# These leave nothing behind in a provider, unless they make it ask its API.
ONLY_PLAN = CONFIGURE | {
    "CallFunction",
    "GetFunctions",
    "GetMetadata",
    "GetProviderSchema",
    "GetResourceIdentitySchemas",
    "GetSchema",
    "PlanResourceChange",
    "PrepareProviderConfig",
    "ValidateDataResourceConfig",
    "ValidateDataSourceConfig",
    "ValidateProviderConfig",
    "ValidateResourceConfig",
    "ValidateResourceTypeConfig",
}
ABOUT_A_TYPE = NEED_CONFIGURATION | {
    "ValidateDataResourceConfig",
    "ValidateDataSourceConfig",
    "ValidateResourceConfig",
    "ValidateResourceTypeConfig",
}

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
