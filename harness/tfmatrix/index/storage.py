"""The index, and the gzipped JSON file that holds it.

A name's history is written as its changes, such as `+4.47.0 ~5.2.0 -6.0.0`. Naming releases, and not
their positions, lets one be added anywhere.
"""

import gzip
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tfmatrix.index.names import Name
from tfmatrix.index.timeline import NameState, Timeline
from tfmatrix.model.versions import Version

SHIPPED = Path(__file__).with_name("google.json.gz")


@dataclass(frozen=True, slots=True)
class Index:
    releases: list[str] = field(default_factory=list)  # ascending
    owners: dict[str, dict[str, str]] = field(default_factory=dict)  # owner -> path -> history

    @staticmethod
    def from_bytes(content: bytes) -> "Index":
        return Index(**json.loads(gzip.decompress(content)))

    def to_bytes(self) -> bytes:
        document = {"releases": self.releases, "owners": self.owners}
        return gzip.compress(json.dumps(document, separators=(",", ":"), sort_keys=True).encode(), mtime=0)

    def __contains__(self, name: Name) -> bool:
        return name.path in self.owners.get(name.owner, ())

    def states(self, name: Name) -> dict[str, NameState]:
        return dict(self._states(self.owners.get(name.owner, {}).get(name.path, "")))

    def timeline(self, name: Name) -> Timeline:
        return Timeline.of(self.states(name).items())

    def with_release(self, release: str, names: Mapping[str, Mapping[str, NameState]]) -> "Index":
        """`names` are all that the release has. What the index held of that release gives way."""
        releases = sorted({*self.releases, release}, key=Version.parse)

        @cache  # most names share their history with many others
        def extended(history: str, state: NameState) -> str:
            states = dict(self._states(history)) | {release: state}
            changes = Timeline.of((each, states[each]) for each in releases).changes
            return " ".join(change.state + change.release for change in changes)

        owners = {}
        for owner in self.owners.keys() | names.keys():
            old, new = self.owners.get(owner, {}), names.get(owner, {})
            paths = {
                path: extended(old.get(path, ""), new.get(path, NameState.ABSENT)) for path in old | dict(new)
            }
            if kept := {path: history for path, history in paths.items() if history}:
                owners[owner] = kept
        return Index(releases, owners)

    def _states(self, history: str) -> Iterator[tuple[str, NameState]]:
        changes = {change[1:]: NameState(change[0]) for change in history.split()}
        state = NameState.ABSENT
        for release in self.releases:
            state = changes.get(release, state)
            yield release, state


@cache
def shipped_index() -> Index:
    return Index.from_bytes(SHIPPED.read_bytes())
