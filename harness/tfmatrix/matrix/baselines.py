"""`upgrade_from`, spelled out for one cell."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tfmatrix.matrix.fixtures import Upgrade
from tfmatrix.matrix.history import LOCK_FILE, Deployment, Repository, locked_versions, parse_lock_file
from tfmatrix.matrix.selectors import PREVIOUS, Resolver, Selector
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.families import GOOGLE_BUILDS, ga_build, in_step
from tfmatrix.model.releases import GOOGLE, GOOGLE_BETA, Release
from tfmatrix.model.versions import exact_version, version_key
from tfmatrix.support.text import listed


class _NoPrevious(Exception):
    """Holds the release that is the lowest on its axis."""


def starting_configuration(upgrade: Upgrade, target: Configuration) -> Configuration:
    start = upgrade.earlier or target
    return replace(start, path=upgrade.path or start.path, ref=upgrade.ref, vars=start.vars | upgrade.vars)


class Baselines:
    """Gives the cells of one variant on one core their baselines."""

    def __init__(
        self,
        upgrade: Upgrade,
        target: Configuration,
        resolver: Resolver,
        axes: Mapping[str, Sequence[str]],
        repository: Repository | None,
        state: str | None,
    ) -> None:
        """`axes` holds the ascending versions of each core and column, before any filter.

        `state` is the environment's. With a git ref, that still says which releases were deployed.
        """
        self._files = upgrade.files or ({"state": state} if state else {})
        upgrade = upgrade if upgrade.ref else replace(upgrade, files=self._files)
        self._upgrade = upgrade
        self._configuration = starting_configuration(upgrade, target)
        self._resolver, self._repository = resolver, repository
        self._axes = {name: list(filter(exact_version, versions)) for name, versions in axes.items()}
        self._key = _key(upgrade)
        self._locked: dict[str, str] = {}
        if upgrade.files:
            self._locked = locked_versions(Path(next(iter(upgrade.files.values()))).parent)
            folder = Path(self._configuration.path)
            if upgrade.ref and repository:
                self._locked |= parse_lock_file(repository.read(folder / LOCK_FILE, upgrade.ref) or "")
            else:
                self._locked |= locked_versions(folder)

    def attach(self, cell: Cell, used: frozenset[str]) -> Cell:
        """`used` are the providers that the cell or its baseline needs."""
        try:
            core = self._core(cell.core)
            pins = self._pins(cell, core, used)
        except _NoPrevious as lowest:
            return replace(cell, notes=(f"First plan only: nothing on the axis comes before {lowest}.",))
        if self._upgrade.ref and self._repository:
            cell, core, pins = self._as_deployed(self._repository, cell, core, pins, used)
        baseline = Baseline(self._configuration, core, pins, self._files, key=self._key)
        if label := _label(baseline, cell):
            return replace(cell, baseline=replace(baseline, label=label))
        return replace(cell, notes=("First plan only: the cell is the same as its baseline.",))

    def _as_deployed(
        self, repository: Repository, cell: Cell, core: Release, pins: dict[str, str], used: frozenset[str]
    ) -> tuple[Cell, Release, dict[str, str]]:
        """Where no version is given, each side has those of its own lock file and constraints."""
        then = Deployment.of(repository, self._configuration, core, cell.provider)
        today = Deployment.of(repository, cell.configuration, cell.core, cell.provider)
        if not self._upgrade.cores and core.name not in self._upgrade.pinned:
            core = replace(core, version=then.before(core, self._resolver.listing(core.name).versions, today))
        held = {name: version for name in sorted(used - set(cell.pins)) if (version := today.locked(name))}
        starts = {}
        for name in sorted(used | set(cell.pins)):
            if self._upgrade.files or {name, ga_build(name)} & {
                *self._upgrade.providers,
                *self._upgrade.pinned,
            }:
                continue
            if version := then.locked(name):
                starts[name] = version
            elif name in cell.pins:
                releases = self._resolver.listing(name, core.name).versions
                starts[name] = then.before(Release(name, cell.pins[name]), releases, today)
        return replace(cell, held=cell.held | held), core, pins | starts

    def _core(self, target: Release) -> Release:
        cores = self._upgrade.cores
        if not cores:
            return target
        name = target.name if target.name in cores else next(iter(cores))
        if cores[name].text == PREVIOUS:
            return Release(target.name, self._previous(target))
        return Release(name, self._resolver.versions(name, [cores[name]])[0])

    def _pins(self, cell: Cell, core: Release, used: frozenset[str]) -> dict[str, str]:
        names = set(cell.pins) | used
        starts: dict[str, str] = {}
        for name in sorted(names):
            selector = self._upgrade.providers.get(name) or self._upgrade.providers.get(ga_build(name))
            if selector and (version := self._start(name, selector, cell, core)):
                starts[name] = version
        if self._upgrade.files:
            # Off the axis every provider moves from its locked release to the newest.
            for name in sorted((set(cell.pins) or used) - set(starts)):
                if version := self._locked_version(name, starts):
                    starts[name] = version
                elif name in cell.pins or name in GOOGLE_BUILDS:
                    raise self._upgrade.place.error(
                        f"a state file does not say which release of {name} wrote it, and no {LOCK_FILE} "
                        "beside the module or the state does. Set `upgrade_from` or use --from-google."
                    )
        return cell.pins | starts

    def _start(self, name: str, selector: Selector, cell: Cell, core: Release) -> str | None:
        if selector.text != PREVIOUS:
            return self._resolver.versions(name, [selector], core.name)[0]
        return self._previous(cell.provider) if cell.provider and name in cell.pins else None

    def _locked_version(self, name: str, starts: dict[str, str]) -> str | None:
        known = self._locked | starts
        return next((known[candidate] for candidate in (name, *in_step(name)) if candidate in known), None)

    def _previous(self, release: Release) -> str:
        versions = self._axes.get(release.name, [])
        if position := bisect_left(versions, version_key(release.version), key=version_key):
            return versions[position - 1]
        raise _NoPrevious(release)


def _label(baseline: Baseline, cell: Cell) -> str:
    """What differs from the cell; empty if nothing does."""
    start, target, target_pins = baseline.configuration, cell.configuration, cell.pins
    moved = {name: version for name, version in baseline.pins.items() if target_pins.get(name) != version}
    if moved.get(GOOGLE) == moved.get(GOOGLE_BETA):
        moved.pop(GOOGLE, None)
    parts = [
        *[f"{key} {Path(path).name}" for key, path in baseline.files.items()][:1],
        start.ref and f"ref {start.ref}",
        start.path != target.path and f"the configuration in {Path(start.path).name}/",
        baseline.core != cell.core and str(baseline.core),
        *(f"{name} {version}" for name, version in moved.items()),
        _other_values(start.vars, target.vars),
    ]
    return ", ".join(part for part in parts if part)


def _other_values(start: Mapping[str, object], target: Mapping[str, object]) -> str:
    """Names only, since a value may be a secret."""
    # Compared as text, since Python takes 1 and true for equal.
    old, new = ({name: repr(value) for name, value in side.items()} for side in (start, target))
    names = [f"var.{name}" for name in sorted(old | new) if old.get(name) != new.get(name)]
    return f"{'other values' if names[1:] else 'another value'} of {listed(names, 4)}" if names else ""


def _key(upgrade: Upgrade) -> str:
    parts = {name: selector.text for name, selector in (upgrade.cores | upgrade.providers).items()}
    parts |= {
        "vars": "+".join(sorted(upgrade.vars)),
        "path": Path(upgrade.path or "").name,
        "ref": upgrade.ref or "",
        **{key: Path(path).name for key, path in upgrade.files.items()},
    }
    return ",".join(f"{name}={value}" for name, value in sorted(parts.items()) if value)
