"""What a provider has said of a type's members, and the fullest set of them that keeps to it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from copy import copy

from tfmatrix.radar.specimens.members import MembersByPath, owner


class MemberRules:
    def __init__(self, members: MembersByPath) -> None:
        self._members = members
        self.banned: dict[str, str] = {}  # with the error that did it
        self._excludes: dict[str, set[str]] = defaultdict(set)
        # By member, or "" for the resource: groups of which it needs one member each.
        self._needs: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for path, member in members.items():
            if member.required and member.settable:
                self._needs[owner(path)].append((path,))

    def copy(self) -> "MemberRules":
        twin = copy(self)
        twin.banned = dict(self.banned)
        twin._excludes = defaultdict(
            set, {path: {*others} for path, others in self._excludes.items() if others}
        )
        twin._needs = defaultdict(list, {path: [*groups] for path, groups in self._needs.items() if groups})
        return twin

    def at_most_one(self, paths: Iterable[str]) -> bool:
        """Each of these three says whether the rule is new."""
        group = set(paths) & self._members.keys()
        is_new = any(group - {path} - self._excludes[path] for path in group)
        for path in group:
            self._excludes[path] |= group - {path}
        return is_new

    def at_least_one(self, holder: str, paths: Iterable[str]) -> bool:
        group = tuple(path for path in paths if path in self._members and self._members[path].settable)
        if not group or group in self._needs[holder]:
            return False
        self._needs[holder].append(group)
        return True

    def stand_ins(self, chosen: Collection[str]) -> list[str]:
        """Members that would meet a need of the resource in place of the chosen ones."""
        return [path for group in self._needs[""] for path in group if path not in chosen]

    def prefer(self, path: str) -> None:
        self._needs[""] = [tuple(sorted(group, key=path.__ne__)) for group in self._needs[""]]

    def rivals(self, path: str) -> int:
        return len(self._excludes[path])

    def ban(self, path: str, why: str) -> bool:
        is_new = path not in self.banned
        self.banned.setdefault(path, why)
        return is_new

    def choose(self, wanted: Sequence[str]) -> list[str] | None:
        """As many as can go together, the earlier ones first, with all that they need. None if none can."""
        chosen: dict[str, None] = {}
        preferred = set(wanted)
        # A member joins before its block's needs are met, so that those are met in a way that suits it.
        if not any(self._add(first, chosen, preferred) for first in (*wanted[:1], "")):
            return None
        for path in wanted:
            self._add(path, chosen, preferred)
        return [path for path in self._members if path in chosen]

    def _add(self, path: str, chosen: dict[str, None], preferred: set[str]) -> bool:
        """Leaves `chosen` as it was if the member cannot join."""
        if path in chosen:
            return True
        if path in self.banned or not self._excludes[path].isdisjoint(chosen):
            return False
        size = len(chosen)
        chosen[path] = None
        if self._add(owner(path), chosen, preferred) and self._meet_needs(path, chosen, preferred):
            return True
        while len(chosen) > size:
            chosen.popitem()
        return False

    def _meet_needs(self, path: str, chosen: dict[str, None], preferred: set[str]) -> bool:
        return all(
            any(one in chosen for one in group)
            or any(
                self._add(one, chosen, preferred) for one in sorted(group, key=lambda p: p not in preferred)
            )
            for group in self._needs[path]
        )
