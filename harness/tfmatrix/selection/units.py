"""Which changed files a Terragrunt unit may rest on. Nothing is rendered, so a large repository is quick."""

from collections.abc import Collection
from functools import cache

from tfmatrix.changes.reach import Reach
from tfmatrix.config.checkout import lineage
from tfmatrix.config.packages import Package, parent
from tfmatrix.hcl.syntax import Call, string
from tfmatrix.model.terragrunt import UNIT_FILE
from tfmatrix.prepare.terragrunt.files import UnitFiles


class TouchedUnits:
    def __init__(
        self,
        before: Package,
        after: Package,
        changed: Collection[str],
        folders: Collection[str],
        reach: Reach,
    ) -> None:
        """`folders` are all that hold a configuration or a unit."""
        self._before, self._changed, self._folders, self._reach = before, changed, folders, reach
        self._units = {f: UnitFiles(after, f) for f in folders if changed and UNIT_FILE in after.entries(f)}
        self._in_module = cache(lambda folder: reach.configuration(folder) | reach.data(folder, ()))
        self._dependencies = cache(lambda folder: self._units[folder].dependencies(self._units))

    def __contains__(self, folder: str) -> bool:
        return folder in self._units

    def changed_files(self, folder: str, earlier: str | None) -> set[str]:
        if not (files := self._units.get(folder)):
            return set()
        found = files.may_read(self._changed)
        if earlier and UNIT_FILE in self._before.entries(earlier):  # for a file that is gone
            found |= UnitFiles(self._before, earlier).may_read(self._changed)
        for source in files.sources(self._folders):
            found |= self._in_module(source) | self._reach.data(source, files.documents)
        return found

    def environment(self) -> set[str]:
        """The variables that any unit reads with `get_env`."""
        documents = {document for files in self._units.values() for document in files.documents.values()}
        parts = (part for one in documents for value in one.body.expressions() for part in value.walk())
        calls = (part for part in parts if isinstance(part, Call) and part.name == "get_env")
        return {name for call in calls for first in call.parts[:1] if (name := string(first))}

    def is_near(self, folder: str, paths: Collection[str]) -> bool:
        """Whether it surely reads one. A computed path fits many files that it never does."""
        above = {".", *lineage(folder)}
        return any(parent(path) in above and path in self._units[folder].paths for path in paths)

    def is_reader(self, folder: str) -> bool:
        return folder in self._units and (bool(self._dependencies(folder)) or self._reads_a_state(folder))

    def may_follow(self, folder: str, touched: Collection[str]) -> bool:
        """Whether a changed output may get to this reader. Whose state a module reads is found out later."""
        needed = [folder]
        for one in needed:
            if one not in self._units or one in touched or self._reads_a_state(one):
                return True
            needed += (other for other in self._dependencies(one) if other not in needed)
        return False

    def _reads_a_state(self, folder: str) -> bool:
        files = self._units[folder]
        is_generated = any(b"terraform_remote_state" in one.source for one in files.documents.values())
        return is_generated or any(map(self._reach.reads_a_state, [folder, *files.sources(self._folders)]))
