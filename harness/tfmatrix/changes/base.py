"""The commit that a change is compared with, and the files that differ from it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfmatrix.config import git, limits
from tfmatrix.config.checkout import Checkout
from tfmatrix.config.filenames import is_configuration
from tfmatrix.config.packages import Kind, Package, join, parent
from tfmatrix.model.errors import ConfigError

_FETCH_ALL = "git fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'"
_BRANCHES = ("refs/heads/", "refs/remotes/")


@dataclass(frozen=True, slots=True)
class Base:
    top: Path
    ref: str  # what the user named, or else the merge base
    commit: str
    is_merge_base: bool
    is_tag: bool = False


def find_base(directory: Path, ref: str) -> Base:
    """What a branch gained after the change left it is no part of the change. A tag or commit is exact."""
    if not directory.is_dir():
        raise ConfigError(f"{directory}: not a folder. Name a folder in a git clone.")
    if not (top := git.find_top(directory.resolve())):
        raise ConfigError(
            f"{directory}: not in a git repository, so it has no base. Name a folder in a clone."
        )
    git.run(top, "rev-parse", "--git-dir")  # git's own words, if it distrusts the clone's owner
    if not (commit := _commit(top, ref)):
        raise ConfigError(f"--base: {_why_missing(top, ref)}")
    name = _ask(top, "rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", ref)
    if name.startswith(_BRANCHES):
        shared = _ask(top, "merge-base", commit, "HEAD")
        if shared and shared != commit:
            return Base(top, shared[:12], shared, is_merge_base=True)
    return Base(top, ref, commit, is_merge_base=False, is_tag=name.startswith("refs/tags/"))


def changed_paths(before: Checkout, after: Package) -> frozenset[str]:
    """Files, links and submodules, whether or not the change is committed or staged."""
    options = ("-z", "--name-only", "--ignore-submodules=untracked")
    listed = os.fsdecode(git.run(before.top, "diff-index", *options, before.tree, "--")).split("\0")
    paths = {path.rstrip("/") for path in (*listed, *before.untracked) if path}
    # Plumbing also lists a file of which only the time has changed.
    return frozenset(path for path in paths if not _is_same(before, after, path, path))


def known_paths(before: Checkout) -> frozenset[str]:
    """The files of the working tree that git does not ignore, and those that it has just lost."""
    tracked = os.fsdecode(git.run(before.top, "ls-files", "-z")).split("\0")
    return frozenset(filter(None, tracked)) | before.untracked


def _is_same(before: Package, after: Package, earlier: str, path: str) -> bool:
    old, new = before.entry(earlier), after.entry(path)
    if not old or not new or old.kind is not new.kind:
        return old is new
    if old.kind is Kind.LINK:
        return before.resolve(earlier) == after.resolve(path)
    if old.kind is not Kind.FILE or max(old.size, new.size) > limits.DATA_FILE:
        return False
    return before.read(earlier, limits.DATA_FILE) == after.read(path, limits.DATA_FILE)


def _why_missing(top: Path, ref: str) -> str:
    if not ref.strip():
        return "it is empty. Name the branch, tag or commit that the change starts from."
    if _commit(top, f"origin/{ref}"):
        return f"this clone has no `{ref}`. Did you mean `origin/{ref}`?"
    if _ask(top, "rev-parse", "--is-shallow-repository") == "true":
        return (
            f"this is a shallow clone, and it lacks `{ref}`. Run `{_FETCH_ALL}`. "
            "In GitHub Actions, give actions/checkout `fetch-depth: 0`; in GitLab, set `GIT_DEPTH: 0`."
        )
    return f"this clone has no branch, tag or commit `{ref}`. Check the name, or run `git fetch --tags`."


def _commit(top: Path, ref: str) -> str:
    return _ask(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def _ask(top: Path, *arguments: str) -> str:
    """Empty if git says no."""
    try:
        return os.fsdecode(git.run(top, *arguments)).strip()
    except ConfigError:
        return ""


def moved_folders(
    before: Checkout, after: Package, gone: Sequence[str], new: Sequence[str]
) -> dict[str, str]:
    """For a new folder, the lost one whose files make up most of it. Git sees only staged renames."""
    moved: dict[str, str] = {}
    for folder in new if gone else ():
        files = {name: e.size for name, e in after.entries(folder).items() if is_configuration(name)}
        for source in (source for source in gone if source not in moved.values()):
            kept = sum(
                size
                for name, size in files.items()
                if parent(before.earlier_path(join(folder, name))) == source
                or _is_same(before, after, join(source, name), join(folder, name))
            )
            if 2 * kept > sum(files.values()):
                moved[folder] = source
                break
    return moved
