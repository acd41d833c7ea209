"""The releases that have a page, as `releases.json` keeps them from night to night."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pydantic import ValidationError

from tfmatrix.model.errors import FatalError
from tfmatrix.model.versions import version_key
from tfmatrix.report.radar import Sweep
from tfmatrix.support.codec import decode, encode

ENTRIES_FILE = "releases.json"
_MOST_A_NIGHT = 3


@dataclass(frozen=True, slots=True)
class Entry:
    version: str
    start: str  # the release that it was tried from
    date: str  # of the run
    headline: str
    tally: str
    types: tuple[str, ...] = ()  # those with findings
    is_whole: bool = True  # or another night tries the release again

    def page(self, suffix: str = ".md") -> str:
        return f"google-{self.version}{suffix}"

    @staticmethod
    def of(sweep: Sweep) -> "Entry":
        assert sweep.results.provenance
        types = dict.fromkeys(one.cell.fixture for found in sweep.sightings.values() for one in found)
        versions, date = (sweep.after.version, sweep.before.version), sweep.results.provenance.date
        return Entry(*versions, date, sweep.headline, sweep.tally, (*types,), not sweep.is_partial)


@dataclass(frozen=True, slots=True)
class _File:
    releases: tuple[Entry, ...]


def read_entries(content: bytes | None) -> tuple[Entry, ...]:
    try:
        return decode(_File, content).releases if content is not None else ()
    except ValidationError:
        raise FatalError(f"{ENTRIES_FILE} is damaged. Pass --fresh to use the committed one.") from None


def dump_entries(entries: Iterable[Entry]) -> bytes:
    return encode(_File((*entries,)), indent=1) + b"\n"


def best_of(entries: Iterable[Entry]) -> list[Entry]:
    """One for each release, the newest release first."""
    kept = {entry.version: entry for entry in sorted(entries, key=_worth)}
    return sorted(kept.values(), key=lambda entry: version_key(entry.version), reverse=True)


def _worth(entry: Entry) -> tuple[bool, int, str]:
    """A whole run before a partial one, a partial one with more findings before another, then the latest."""
    return entry.is_whole, 0 if entry.is_whole else len(entry.types), entry.date


def due(offered: Sequence[str], entries: Sequence[Entry]) -> list[str]:
    """The newest releases that lack a whole run from the one before, back to the first that has a page."""
    newest_first = sorted(offered, key=version_key, reverse=True)
    if not entries:
        return newest_first[:1]
    first = min(version_key(entry.version) for entry in entries)
    before = dict(pairwise(newest_first))
    done = {
        entry.version
        for entry in entries
        if entry.is_whole and version_key(entry.start) >= version_key(before.get(entry.version, entry.start))
    }
    return [one for one in newest_first if version_key(one) >= first and one not in done][:_MOST_A_NIGHT]
