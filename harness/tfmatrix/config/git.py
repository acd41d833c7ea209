"""Reading a git repository with plumbing commands, which run no hook or filter and write nothing."""

import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from tfmatrix.config.packages import Entry, Kind, Package, parent
from tfmatrix.model.errors import ConfigError

_KINDS = {"040000": Kind.FOLDER, "120000": Kind.LINK, "160000": Kind.OTHER}


def find_top(directory: Path) -> Path | None:
    """A repository of dotfiles does not count: it would put the whole home folder in reach."""
    for folder in (directory, *directory.parents):
        if Path.home().resolve().is_relative_to(folder):
            break
        if (folder / ".git").exists():
            return folder
    return None


def remote_urls(top: Path) -> list[str]:
    try:
        listed = run(top, "config", "--local", "--get-regexp", r"^remote\.(origin|upstream)\.url$")
    except ConfigError:
        return []
    return [line.partition(" ")[2] for line in listed.decode(errors="replace").splitlines()]


def run(top: Path, *arguments: str, given: bytes = b"") -> bytes:
    # Inside a hook, GIT_DIR and its kin name another repository. GIT_CONFIG_* may hold safe.directory.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or "CONFIG" in k}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-C", str(top), *arguments],
            env=environment | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
            input=given,
            capture_output=True,
            check=False,
        )
    except (OSError, ValueError) as error:
        raise ConfigError(f"git cannot be run: {error}.") from None
    if done.returncode:
        raise ConfigError(done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout


class Commit(Package):
    def __init__(self, top: Path, ref: str) -> None:
        super().__init__(top)
        try:
            tree = run(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{tree}}").decode().strip()
            listing = run(top, "ls-tree", "-r", "-t", "-l", "-z", tree)
        except ConfigError as error:
            raise ConfigError(
                f"{top}: cannot read the git ref {ref!r} ({error}). "
                "Check its name; a shallow clone needs `git fetch --tags --unshallow`."
            ) from None
        self.tree = tree
        self.objects: dict[str, str] = {}
        self._folders: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        rows = [os.fsdecode(row).split("\t", 1) for row in listing.split(b"\0") if row]
        for details, path in sorted(rows, key=lambda row: row[1]):
            mode, _, self.objects[path], size = details.split()
            entry = Entry(_KINDS.get(mode, Kind.FILE), int(size) if size.isdigit() else 0)
            if not {".", ".."} & set(path.split("/")):
                self._folders[parent(path)][path.rpartition("/")[2]] = entry

    def _list(self, folder: str) -> dict[str, Entry]:
        return self._folders.get(folder, {})

    def _read(self, path: str) -> bytes:
        try:
            return run(self.top, "cat-file", "blob", self.objects[path])
        except ConfigError as error:
            raise ConfigError(f"{self.top / path}: git cannot read it ({error}). Fetch it first.") from None

    def _link_target(self, path: str) -> str:
        return os.fsdecode(self._read(path))


def fixed_commit(top: Path, ref: str) -> Commit | None:
    """The tag or hash, if this clone has it. A branch moves, so it does not count."""
    try:
        return Commit(top, ref if re.fullmatch("[0-9a-f]{7,64}", ref) else f"refs/tags/{ref}")
    except ConfigError:
        return None
