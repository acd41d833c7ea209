"""The releases that `check` and `upgrade` try, chosen from what each module declares."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tfmatrix.matrix.fixtures import Fixture, Upgrade, Variant
from tfmatrix.matrix.history import Deployment, locked_versions
from tfmatrix.matrix.selectors import LATEST, Selector, newest_of_each
from tfmatrix.matrix.suite_files import suite_files
from tfmatrix.model.declared import Declared, contradictory
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.releases import GOOGLE, OPENTOFU, Listing
from tfmatrix.model.versions import Version
from tfmatrix.selection.modules import FixtureEntry, RequirementsReader, core_for

Axis = list[Any]  # selectors, as a matrix writes them


def choose_axes(fixture: Fixture, reader: RequirementsReader, *, for_tests: bool = False) -> FixtureEntry:
    """The keys that give this fixture its versions, and say why."""
    configuration = fixture.variants[0].configuration
    is_for_tofu = for_tests and all(".tofutest." in file for file in suite_files(Path(configuration.path)))
    core = OPENTOFU if is_for_tofu else core_for(configuration)
    try:
        requirements = reader.workspace(configuration, core).requirements
        lock = Deployment(requirements, tuple(locked_versions(Path(configuration.path)).items()))
    except (UnavailableError, ConfigError):
        # One cell is enough to say that a module cannot be had or read.
        return {core: [LATEST], "providers": {GOOGLE: [LATEST]}}
    declared = {name: Declared.of(name, requirements) for name in (core, GOOGLE)}
    claims = " and ".join(f"{name} {found.text}" for name, found in declared.items() if found.text)
    description = fixture.description or f"Declares {claims or 'no versions'}."
    versions = {}
    for name, found in declared.items():
        listing = reader.resolver.listing(name, core)
        versions[name] = runnable(found, listing)
        if found.floor and (lowest := found.among(listing.versions)[:1]) and lowest[0] not in versions[name]:
            description += f" {name} {lowest[0]} has no build for this machine, so it is not tried."
    providers = provider_axis(declared[GOOGLE], versions[GOOGLE])
    if locked := lock.locked(GOOGLE):
        description += f" Its lock file has {GOOGLE} {locked}."
        providers = list(dict.fromkeys([locked, *providers]))
    return {
        "description": description,
        core: core_axis(declared[core], versions[core]),
        "providers": {GOOGLE: providers},
    }


def runnable(declared: Declared, listing: Listing) -> Sequence[str]:
    """Old releases often have no Arm build. They stay if nothing else is declared, to show as unavailable."""
    built = [version for version in listing.versions if version not in listing.unbuilt]
    return built if declared.among(built) else listing.versions


def upgrade_fixture(module: Fixture, start: Upgrade, reader: RequirementsReader) -> Fixture:
    """On the newest declared core. The provider moves to the newest release, unless only the module moves.

    Then each side has its locked or newest declared release; `expand` finds the old side's.
    """
    variants = []
    for own in module.variants:
        configuration = own.configuration
        if start.files or own.state:  # a real state must meet the real configuration
            configuration = replace(configuration, invent_vars=False, redirect_to_self=False)
        variants.append(
            Variant(
                configuration,
                own.name,
                upgrade=start,
                source=own.source,
                explore=own.explore,
                state=own.state,
            )
        )
    core = core_for(configuration)
    try:
        requirements = reader.workspace(configuration, core).requirements
    except (UnavailableError, ConfigError):
        requirements = ()  # the cell will say so

    def newest_declared(name: str) -> str:
        allowed = Declared.of(name, requirements).among(reader.resolver.listing(name, core).versions)
        return allowed[-1] if allowed else LATEST

    google = LATEST
    if start.ref and not start.providers:
        today = Deployment.locking(reader.builder, configuration, requirements)
        google = today.locked(GOOGLE) or newest_declared(GOOGLE)
    return replace(
        module,
        cores={core: (Selector(newest_declared(core), start.place),)},
        providers={GOOGLE: (Selector(google, start.place),)},
        variants=tuple(variants),
        fails_alone=True,
    )


def core_axis(declared: Declared, versions: Sequence[str]) -> Axis:
    """The lowest declared release, the newest declared one, and the newest."""
    return _axis(declared, versions, declared.among(versions)[-1:])


def provider_axis(declared: Declared, versions: Sequence[str]) -> Axis:
    """The lowest declared release, the newest of each declared major, and the newest."""
    return _axis(declared, versions, newest_of_each("major", declared.among(versions)))


def _axis(declared: Declared, versions: Sequence[str], newest: list[str]) -> Axis:
    allowed = declared.among(versions)
    if any(contradictory(declared.requirements, r.name) for r in declared.requirements):
        return [LATEST]
    if not allowed:
        # The range stays as a cell of its own, so that a run outside it cannot pass for a run inside.
        return [{"range": declared.text, "each": "major"}, LATEST] if declared.text else [LATEST]
    # Without a lower bound nothing is claimed for old releases.
    lowest, newest = (allowed[:1], newest) if declared.floor else ([], newest[-1:])
    moving = {version: _moving(version, versions) for version in [*newest, versions[-1]]}
    return [*(version for version in lowest if version not in moving), *moving.values()]


def _moving(version: str, versions: Sequence[str]) -> str:
    """A selector that gives this version today, and follows later releases where it can."""
    if version == versions[-1]:
        return LATEST
    return str(Version.parse(version).major) if version in newest_of_each("major", versions) else version
