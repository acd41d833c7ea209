"""Remote modules from the user's own folders and clones. Nothing is copied, checked out or contacted."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tfmatrix.downloads.modules.git import Git
from tfmatrix.downloads.modules.registry import newest_allowed, parse_constraint
from tfmatrix.downloads.source import MissingError, SourceError
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.module_folders import WORKTREE, FetchedModule, ModuleAddress, ModuleFolder
from tfmatrix.support.hints import nearest
from tfmatrix.support.paths import is_git_clone

_CONFIGURATION = ("*.tf", "*.tf.json", "*.tofu", "*.tofu.json")
_TYPO = 0.93  # the modules of one publisher share most of their address


class ModuleFolders:
    """Safe to share between threads."""

    def __init__(self, folders: Sequence[ModuleFolder]) -> None:
        self.folders = folders
        self._calls: set[ModuleAddress] = set()
        for folder in folders:
            if not Path(folder.path).is_dir():
                raise ConfigError(f"{folder.path}: is gone. Name another with --module {folder.address}=DIR.")
            if folder.ref and folder.ref != WORKTREE:
                try:
                    Git(Path(folder.path)).local_commit(folder.ref)
                except SourceError as error:
                    raise ConfigError(f"{folder.path}, given for {folder.address}: {error}.") from None

    def replaces(self, source: str, repository: Path) -> bool:
        """Whether a repository's call to itself is to use something other than its working tree."""
        found = self._match(source)
        return found is not None and (Path(found[1].path), found[1].ref) != (repository, None)

    def take(self, source: str, version: str | None) -> FetchedModule | None:
        """None if no folder was given for it. Raises `UnavailableError`."""
        if not (found := self._match(source)):
            return None
        call, folder = found
        try:
            return _take(call, version, folder)
        except SourceError as error:
            name = Path(folder.path).name
            raise UnavailableError(
                str(call), f"the module {call} cannot be had from {name}: {error}"
            ) from None

    def tags(self, source: str) -> list[str] | None:
        """Of the clone that was given for it. None if no folder was."""
        if not (found := self._match(source)):
            return None
        path = Path(found[1].path)
        return Git(path).local_tags() if is_git_clone(path) and not found[1].ref else []

    def unused(self) -> Iterator[str]:
        """A sentence for each folder that no call has asked for."""
        called = {call.package.lower(): call.package for call in self._calls}
        for folder in self.folders:
            if not any(map(folder.address.covers, self._calls)):
                close = nearest(folder.address.package, called, _TYPO)
                hint = f" Did you mean {called[close]}?" if close else ""
                yield f"no module call matches {folder.address}, so its folder was not used.{hint}"

    def _match(self, source: str) -> tuple[ModuleAddress, ModuleFolder] | None:
        if not (call := ModuleAddress.parse(source)):
            return None
        self._calls.add(call)
        matching = [folder for folder in self.folders if folder.address.covers(call)]
        matching.sort(key=lambda folder: (len(folder.address.subdirectory), bool(folder.address.ref)))
        return (call, matching[-1]) if matching else None


def _take(call: ModuleAddress, version: str | None, folder: ModuleFolder) -> FetchedModule:
    path = Path(folder.path)
    asked = f"{call} {version}" if version else str(call)
    if ref := _ref_for(call, version, folder):
        git = Git(path)
        commit = git.local_commit(ref)
        given = folder.address.subdirectory
        subdirectory = call.subdirectory if git.holds(commit, given) else _below(call, given)
        note = f"Calls to {asked} use {ref} of the clone {path.name}."
        return FetchedModule(path, subdirectory, commit=commit, note=note)
    top, subdirectory = _on_disk(call, folder)
    if not any(any((top / subdirectory).glob(pattern)) for pattern in _CONFIGURATION):
        raise MissingError(f"{Path(top.name, subdirectory)} holds no .tf or .tofu file")
    whatever = ", whatever their version" if version or call.ref else ""
    return FetchedModule(top, subdirectory, note=f"Calls to {asked} use the files in {path.name}{whatever}.")


def _ref_for(call: ModuleAddress, version: str | None, folder: ModuleFolder) -> str | None:
    """None for the files on disk."""
    path = Path(folder.path)
    if folder.ref == WORKTREE or not is_git_clone(path):
        return None
    if ref := folder.ref or call.ref:
        return ref
    if not version:
        return None if (path / ".git").exists() else "HEAD"
    # As in the registries, a release's tag has three numbers, so a moving `v9` is none.
    releases = [tag for tag in Git(path).local_tags() if tag.count(".") >= 2]
    if tag := newest_allowed(releases, parse_constraint(version)):
        return tag
    raise MissingError(
        f"no tag fits {version!r}; run `git fetch --tags` there, "
        f"or add @{WORKTREE} to the folder's name to use its files as they are"
    )


def _on_disk(call: ModuleAddress, folder: ModuleFolder) -> tuple[Path, str]:
    """For an address with a `//subdirectory`, people name either the whole package or that module."""
    path, given = Path(folder.path), PurePosixPath(folder.address.subdirectory)
    if (path / given).is_dir():
        return path, call.subdirectory
    if path.parts[-len(given.parts) :] == given.parts:  # so its neighbours are within reach
        return path.parents[len(given.parts) - 1], call.subdirectory
    return path, _below(call, str(given))


def _below(call: ModuleAddress, subdirectory: str) -> str:
    return call.subdirectory.removeprefix(subdirectory).lstrip("/")
