"""Chooses what of the host's file system the local sandbox shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# Programs and libraries. Not all of /usr or /etc: projects live in /usr/src, and secrets in /etc.
SYSTEM_PATHS = (
    *(f"{prefix}/{name}" for prefix in ("", "/usr", "/usr/local") for name in ("bin", "lib", "lib64")),
    "/usr/libexec",
    "/usr/share/terminfo",
    "/usr/share/zoneinfo",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/home/linuxbrew/.linuxbrew/lib",
    "/home/linuxbrew/.linuxbrew/opt",
)
MOVED_TMP = Path("/run/tfmatrix/host")


@dataclass(frozen=True)
class View:
    binds: dict[str, str]  # the path inside -> the host's file or folder
    links: dict[str, str]  # the path inside -> what the symlink holds


def view_of(paths: Iterable[Path]) -> View:
    """The fewest binds and symlinks with which each of `paths` that exists is found at `inside(path)`."""
    links: dict[Path, Path] = {}
    targets = {_resolve(path, links) for path in paths if _exists(path)}
    binds = sorted(target for target in targets if targets.isdisjoint(target.parents))
    return View(
        binds={inside(path): str(path) for path in binds},
        links={
            inside(link): inside(text) for link, text in links.items() if targets.isdisjoint(link.parents)
        },
    )


def inside(path: Path) -> str:
    """Where the sandbox shows a path of the host's: in the same place, unless that is the tasks' /tmp."""
    return str(MOVED_TMP / path.relative_to("/") if path.is_relative_to("/tmp") else path)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except PermissionError:
        return False


def _resolve(path: Path, links: dict[Path, Path]) -> Path:
    """Like `Path.resolve`, and notes every symlink on the way."""
    current = Path("/")
    for part in path.absolute().parts[1:]:
        current = current.parent if part == ".." else current / part
        if current.is_symlink():
            links[current] = current.readlink()
            current = _resolve(current.parent / links[current], links)
    return current
