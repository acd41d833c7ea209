"""How far up from a root module tfmatrix may read."""

import os
import re
import tempfile
from pathlib import Path

from tfmatrix.config import git, limits
from tfmatrix.config.filenames import is_configuration
from tfmatrix.model.terragrunt import UNIT_FILE

_LOCAL_SOURCE = re.compile(r'\bsource"?\s*[=:]\s*"(\.\.?/[^"\n\0]*)"')
_LEVELS_TO_ROOT_MODULE = 3


def find_top(root: Path) -> Path:
    """The top of the git repository. Without one, the lowest folder that holds the modules in use."""
    if top := git.find_top(root):
        return top
    # An example or submodule in an unpacked archive belongs to the module above it.
    above = [folder for folder in root.parents[:_LEVELS_TO_ROOT_MODULE] if not _is_shared(folder)]
    top = next((folder for folder in above if _configuration_files(folder)), root)
    if (root / UNIT_FILE).is_file():  # it reads the files above it, and the modules beside those
        around = (folder for folder in root.parents if not _is_shared(folder))
        top = next((f for f in [*around][::-1] if f == Path.cwd() or any(f.glob("*.hcl"))), top)
    seen, pending = {root}, [root]
    while pending and len(seen) <= limits.MODULE_CALLS:
        for called in _called_folders(pending.pop()) - seen:
            common = Path(os.path.commonpath([top, called]))
            if _configuration_files(called) and (common == top or not _holds_home(common)):
                top = common
                seen.add(called)
                pending.append(called)
    return top


def neighbourhood(root: Path) -> Path:
    """Without a repository, the folder that holds a root module's siblings."""
    return root if _is_shared(root.parent) else root.parent


def _holds_home(folder: Path) -> bool:
    return Path.home().resolve().is_relative_to(folder)


def _is_shared(folder: Path) -> bool:
    return _holds_home(folder) or folder == Path(tempfile.gettempdir()).resolve()


def _configuration_files(folder: Path) -> list[Path]:
    try:
        return [path for path in folder.iterdir() if is_configuration(path.name) and path.is_file()]
    except OSError:
        return []


def _called_folders(folder: Path) -> set[Path]:
    """A pattern and not a parse, since templates are not rendered yet."""
    called = set()
    for path in (*_configuration_files(folder), folder / UNIT_FILE):
        if not path.is_symlink() and os.access(path, os.R_OK):
            with path.open(encoding="utf-8", errors="replace") as file:
                text = re.sub(r"(?m)^[ \t]*(#|//).*", "", file.read(limits.CONFIGURATION_FILE))
            called |= {Path(os.path.normpath(folder / source)) for source in _LOCAL_SOURCE.findall(text)}
    return called
