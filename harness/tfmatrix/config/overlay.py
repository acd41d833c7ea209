"""A repository in which one folder holds all that Terragrunt would give Terraform to run in."""

import posixpath
from collections.abc import Iterator

from tfmatrix.config.packages import Entry, Kind, Package, join, parent, relative
from tfmatrix.model.terragrunt import UNIT_FILE
from tfmatrix.model.workspace import Origin

_FETCHED = ".terragrunt-cache"


class Overlay(Package):
    """The root is the module's own folder, so that its paths lead where they do in the repository."""

    def __init__(self, base: Package, home: str, folder: str, fetched: tuple[Package, str] | None) -> None:
        """`home` is the unit's folder. `fetched` is the package that holds `folder`, with its address."""
        super().__init__(base.top)
        self.base, self.home, self._fetched = base, home, fetched
        self._graft = join(home, _FETCHED)
        self.root = join(self._graft, folder) if fetched else folder
        self._generated: dict[str, tuple[bytes, str, int]] = {}

    def generate(self, path: str, content: bytes, file: str, line: int) -> None:
        """Before anything is listed."""
        self._generated[path] = content, file, line

    def has_written(self, path: str) -> bool:
        return any(package.entry(real) for package, real in self._layers(path))

    def written_at(self, path: str) -> tuple[str, int | None] | None:
        """The repository's file that a path stands for, and the line if it is generated. None if fetched."""
        if path in self._generated:
            return self._generated[path][1:]
        package, real = self._holder(path)
        return (real, None) if package is self.base else None

    def origin(self, path: str) -> Origin:
        """As a user knows it."""
        if place := self.written_at(path):
            return Origin(relative(place[0], self.root), (place[1],) if place[1] else ())
        return Origin(f"{self._fetched and self._fetched[1]}//{relative(path, self._graft)}")

    def _layers(self, path: str) -> Iterator[tuple[Package, str]]:
        """The uppermost first."""
        inside = relative(path, self.root)
        is_copied = inside == "." or not (inside.startswith(".") or inside == UNIT_FILE)
        if self.root != self.home and is_copied and (real := self.base.resolve(join(self.home, inside))):
            yield self.base, real
        if not (self._fetched and f"{path}/".startswith(f"{self._graft}/")):
            yield self.base, path
        elif real := self._fetched[0].resolve(relative(path, self._graft)):
            yield self._fetched[0], real

    def _holder(self, path: str) -> tuple[Package, str]:
        return next(((one, real) for one, real in self._layers(path) if one.entry(real)), (self.base, path))

    def _list(self, folder: str) -> dict[str, Entry]:
        entries = {}
        for name in {name for package, real in self._layers(folder) for name in package.entries(real)}:
            package, real = self._holder(join(folder, name))
            if entry := package.entry(real):
                entries[name] = entry
        if self._fetched and folder == self.home:
            entries[_FETCHED] = Entry(Kind.FOLDER)
        for path, (content, _, _) in self._generated.items():
            if parent(path) == folder:
                entries[posixpath.basename(path)] = Entry(Kind.FILE, len(content))
            elif not (below := relative(path, folder)).startswith("../"):
                entries.setdefault(below.partition("/")[0], Entry(Kind.FOLDER))
        return dict(sorted(entries.items()))

    def _read(self, path: str) -> bytes:
        if path in self._generated:
            return self._generated[path][0]
        package, real = self._holder(path)
        return package._read(real)

    def _link_target(self, path: str) -> str:
        return self.base._link_target(path)
