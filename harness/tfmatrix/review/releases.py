"""The releases that a change moves a folder between, by its lock file and its constraints."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from tfmatrix.changes.edits import WrittenEdit
from tfmatrix.config.packages import join
from tfmatrix.hcl.parse import parse
from tfmatrix.matrix.history import LOCK_FILE, Deployment
from tfmatrix.model.cells import Cell
from tfmatrix.model.families import ga_build
from tfmatrix.model.releases import Release, provider_name
from tfmatrix.model.results import Finding, Stage, Verdict
from tfmatrix.model.versions import Constraint
from tfmatrix.prepare.builder import Builder
from tfmatrix.support.wording.edits import Open
from tfmatrix.support.wording.verdicts import Summary


class Releases:
    """Of one side."""

    def __init__(self, cell: Cell, builder: Builder) -> None:
        self.workspace = builder.source(cell.configuration, cell.core, cell.provider).shared
        self.deployment = Deployment.locking(builder, cell.configuration, self.workspace.requirements)
        self._lock = builder.read(Path(cell.configuration.path, LOCK_FILE), cell.configuration.ref) or ""

    def line_in_lock(self, name: str) -> int:
        entries = re.finditer(r'provider\s+"([^"]+)"[^}]*?version', self._lock)
        return next(
            (self._lock.count("\n", 0, one.end()) + 1 for one in entries if provider_name(one[1]) == name), 1
        )

    def constraints(self, name: str) -> dict[str, tuple[str, int]]:
        """Each with its file, from the top of the repository, and its line."""
        origins, own = self.workspace.origins, (r for r in self.workspace.requirements if r.name == name)
        return {r.constraint: (origins[r.file].file, origins[r.file].line(r.line)) for r in own}

    def refusing(self, release: Release | None, pinned: Collection[str]) -> str:
        """Why the release that would run is none that this side allows, or nothing."""
        if (
            not release
            or ga_build(release.name) in pinned
            or self.deployment.allows(release.name, release.version)
        ):
            return ""
        return Open.NO_RELEASE.format(release.name, ", ".join(self.constraints(release.name)))

    def refused_locks(self) -> Iterator[Finding]:
        """`terraform init` stops on them."""
        if at := parse(LOCK_FILE, self._lock.encode()).error_line:
            summary = Summary.LOCK_UNREADABLE.value
            yield Finding(Verdict.INVALID, Stage.INIT, None, None, LOCK_FILE, at, summary, "", by_core=True)
        for name, version in self.deployment.lock:
            for constraint, (file, line) in self.constraints(name).items():
                if name in self.workspace.providers and not Constraint.parse(constraint).allows(version):
                    summary = Summary.LOCK_REFUSED.format(name, version, constraint, file, line)
                    yield Finding(
                        Verdict.INVALID,
                        Stage.INIT,
                        name,
                        None,
                        LOCK_FILE,
                        self.line_in_lock(name),
                        summary,
                        f"{version} is outside {constraint}.",
                        by_core=True,
                    )


def release_edits(
    cell: Cell, old: Releases, new: Releases, listed: Callable[[str], Sequence[str]], pinned: Collection[str]
) -> Iterator[WrittenEdit]:
    """Without a lock file, a release has moved only if the old constraints refuse the new one."""
    assert cell.baseline
    folder = new.workspace.directory
    moves = {cell.core.name: (cell.baseline.core.version, cell.core.version)}
    for name in sorted(set(old.workspace.providers) & set(new.workspace.providers)):
        locks = [side.deployment.locked(name) for side in (old, new)]
        if locks[0] != locks[1] or (
            not locks[1] and old.constraints(name).keys() != new.constraints(name).keys()
        ):
            before, after = (
                [version for version in listed(name) if side.deployment.allows(name, version)][-1:]
                or ["none"]
                for side in (old, new)
            )
            target = locks[1] or after[0]
            moves[name] = locks[0] or (target if old.deployment.allows(name, target) else before[0]), target
    for name, (start, target) in moves.items():
        if start != target:
            stays_open = Open.PINNED if ga_build(name) in pinned else None
            added = [
                place
                for text, place in new.constraints(name).items()
                if text not in old.constraints(name) and "//" not in place[0]
            ]
            is_locked = name in dict(new.deployment.lock + old.deployment.lock)
            file, line = (LOCK_FILE, new.line_in_lock(name)) if is_locked or not added else added[0]
            yield WrittenEdit(
                join(folder, file),
                line,
                f"the release of {name}",
                stays_open=stays_open,
                release=(name, start, target),
            )
