"""Ways to name releases (`1.9.8`, `1.3`, `latest`, a range), and the versions that they stand for."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tfmatrix.matrix.document import Place
from tfmatrix.model.families import ga_build, is_beta
from tfmatrix.model.releases import TERRAFORM, Catalog, Listing
from tfmatrix.model.versions import Constraint, Version, version_key

LATEST = "latest"
PREVIOUS = "previous"
OLDEST_TERRAFORM = Version(0, 13)

Granularity = Literal["major", "minor", "patch"]
_NUMBERS_IN_STEP = {"major": 1, "minor": 2, "patch": 3}
_PARTIAL = re.compile(r"\d{1,9}(\.\d{1,9})?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Selector:
    text: str  # as `normalise` gives it; a constraint if `each` is set
    place: Place
    each: Granularity | None = None

    def pick(self, versions: Sequence[str]) -> list[str]:
        """What this selects from an ascending list."""
        if self.each:
            return newest_of_each(self.each, filter(Constraint.parse(self.text).allows, versions))
        if self.text == LATEST:
            return list(versions[-1:])
        return [version for version in versions if f"{version}.".startswith(f"{self.text}.")][-1:]


def normalise(text: str) -> str:
    """One spelling of a single version, or of `latest`. Raises `ValueError`."""
    text = text.strip()
    if text.lower() == LATEST:
        return LATEST
    bare = text[1:] if text.startswith(("v", "V")) else text
    if _PARTIAL.fullmatch(bare):
        return ".".join(str(int(number)) for number in bare.split("."))
    try:
        return str(Version.parse(bare))
    except ValueError:
        if text.startswith(tuple("<>=~!")):
            fix = f'In a matrix, write a range as {{range: "{text}", each: major}}.'
        elif "," in text:
            fix = f"Write a list as [{text}]."
        else:
            fix = "Write 1.9.8, 1.9 for the newest 1.9.x, or latest."
        raise ValueError(f"`{text}` is not a version. {fix}") from None


def option_selectors(option: str, texts: Iterable[str]) -> tuple[Selector, ...]:
    place = Place(option)
    try:
        return tuple(Selector(normalise(text), place) for text in texts)
    except ValueError as error:
        raise place.error(str(error)) from None


def newest_of_each(step: Granularity, versions: Iterable[str]) -> list[str]:
    width = _NUMBERS_IN_STEP[step]
    return list({Version.parse(version).numbers[:width]: version for version in versions}.values())


class Resolver:
    """Turns selectors into versions. It asks the catalog once for each name, and again before it refuses."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._listings: dict[tuple[str, str], Listing] = {}
        self._resolved: dict[tuple[str, str, str, Granularity | None], list[str]] = {}

    def listing(self, name: str, core: str = TERRAFORM) -> Listing:
        """The releases that tfmatrix can run."""
        if (name, core) not in self._listings:
            listing = self._catalog.listing(name, core)
            versions, authoritative = listing.versions, listing.authoritative
            if is_beta(name) and not versions:
                # The two builds are released together.
                versions, authoritative = self.listing(ga_build(name), core).versions, False
            elif name == TERRAFORM:
                versions = tuple(v for v in versions if Version.parse(v) >= OLDEST_TERRAFORM)
            self._listings[name, core] = replace(listing, versions=versions, authoritative=authoritative)
        return self._listings[name, core]

    def versions(self, name: str, selectors: Iterable[Selector], core: str = TERRAFORM) -> list[str]:
        """Ascending. A selector that a partial source cannot resolve stands for itself."""
        found: set[str] = set()
        for selector in selectors:
            key = name, core, selector.text, selector.each
            if key not in self._resolved:
                self._resolved[key] = self._resolve(name, selector, core)
            found.update(self._resolved[key])
        return sorted(found, key=version_key)

    def _resolve(self, name: str, selector: Selector, core: str) -> list[str]:
        text = selector.text
        version = None if selector.each or text == LATEST else Version.parse(text)
        if name == TERRAFORM and version and text != "0" and version.numbers < OLDEST_TERRAFORM.numbers:
            raise selector.place.error(f"terraform {text} is too old. Use 0.13 or later.")
        if version and version.prerelease:
            return [text]  # listings leave prereleases out
        if found := self._find(name, selector, core):
            return found
        # A listing that an earlier run saved may be older than the release.
        for registry in {core, TERRAFORM}:
            self._catalog.refresh(name, registry)
            self._listings.pop((name, registry), None)
        if found := self._find(name, selector, core):
            return found
        listing = self.listing(name, core)
        if not listing.versions:
            raise selector.place.error(f"{name} has no releases. Check the name.")
        after = bisect(listing.versions, version, key=Version.parse) if version else len(listing.versions)
        near = " or ".join(listing.versions[max(after - 1, 0) : after + 1])
        raise selector.place.error(f"{name} has no release `{text}`. The nearest is {near}.")

    def _find(self, name: str, selector: Selector, core: str) -> list[str]:
        """Empty only if the listings say that there is no such release."""
        listing = self.listing(name, core)
        if picked := selector.pick(listing.versions):
            return picked
        # OpenTofu's registry can lag behind Terraform's, which is no mistake of the user's.
        may_exist = not listing.authoritative or selector.pick(self.listing(name).versions)
        return [selector.text] if may_exist else []
