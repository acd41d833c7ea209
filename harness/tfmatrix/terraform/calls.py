"""The names of a core's calls to a provider, in plugin protocols 5 and 6."""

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
ABOUT_A_TYPE = NEED_CONFIGURATION | {
    "ValidateDataResourceConfig",
    "ValidateDataSourceConfig",
    "ValidateResourceConfig",
    "ValidateResourceTypeConfig",
}
