"""The files and folders that a matrix names."""

import glob
import os
from itertools import islice
from pathlib import Path

from tfmatrix.matrix.document import Place
from tfmatrix.model.results import Untested
from tfmatrix.model.terragrunt import UNIT_FILE, UNREAD_FILES, is_only_included
from tfmatrix.support.hints import nearest
from tfmatrix.support.wording.reasons import Unused

FIXTURE_FILES = ("fixture.yaml", "fixture.yml")
_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")


def holds_configuration(folder: Path) -> bool:
    names = (name.removesuffix(".j2") for _, _, files in islice(os.walk(folder), 1) for name in files)
    return any(name.endswith(_SUFFIXES) and not name.startswith(".") for name in names) or is_unit(folder)


def is_unit(folder: Path) -> bool:
    try:
        below = (path.read_bytes() for path in folder.glob(f"*/**/{UNIT_FILE}"))
        return not is_only_included((folder / UNIT_FILE).read_bytes(), below)
    except OSError:
        return os.path.lexists(folder / UNIT_FILE)


def fixture_file(folder: Path) -> Path | None:
    return next((folder / name for name in FIXTURE_FILES if os.path.lexists(folder / name)), None)


def find_folders(pattern: str, place: Place) -> list[Path]:
    """The folder of this name, else the folders with something to test that the glob matches."""
    path = beside(pattern, place)
    if os.path.lexists(path) or not glob.has_magic(pattern):
        return [_existing(pattern, place, "folder")]
    if found := [
        folder for folder in _matches(pattern, place) if holds_configuration(folder) or fixture_file(folder)
    ]:
        return found
    raise place.error(f"`{pattern}` matches no folder with Terraform files. {_fix(path)}")


def unread_units(pattern: str, place: Place) -> list[Untested]:
    """Those among the folders that a fixture's path matches."""
    base = Path(place.file).resolve().parent
    files = (folder / name for folder in _matches(pattern, place) for name in UNREAD_FILES)
    return [
        Untested(os.path.relpath(file, base), Unused.TERRAGRUNT.value)
        for file in files
        if os.path.lexists(file)
    ]


def _matches(pattern: str, place: Place) -> list[Path]:
    base = Path(place.file).resolve().parent
    names = glob.glob(pattern.replace("\\", "/"), root_dir=base, recursive=True)  # noqa: PTH207 (skips dot folders)
    return sorted({beside(name, place) for name in names})


def module_folder(text: str, place: Place) -> Path:
    return require_configuration(_existing(text, place, "folder"), place)


def require_configuration(folder: Path, place: Place) -> Path:
    if not holds_configuration(folder):
        raise place.error(f"{folder} holds no .tf or .tofu file. Name the folder of a root module.")
    return folder


def existing_file(text: str, place: Place) -> Path:
    return _existing(text, place, "file")


def beside(text: str, place: Place) -> Path:
    # Backslashes are what people type on Windows, and a matrix is shared between systems.
    written = os.path.expanduser(text.replace("\\", "/"))  # noqa: PTH111 (Path's raises for an unknown user)
    return Path(os.path.normpath(Path(place.file).resolve().parent / written))


def _existing(text: str, place: Place, kind: str) -> Path:
    path = beside(text, place)
    # Unlike Path's methods, these never raise, not even for a name that is too long.
    if not (os.path.isdir if kind == "folder" else os.path.isfile)(path):
        raise place.error(f"`{text}` is not a {kind}. {_fix(path)}")
    return path


def _fix(path: Path) -> str:
    missing = next((part for part in [*reversed(path.parents), path] if not os.path.lexists(part)), None)
    if missing and not glob.has_magic(missing.name):
        siblings = [sibling.name for sibling in missing.parent.glob("*")]
        if close := nearest(missing.name, siblings):
            return f"Did you mean `{close}` for `{missing.name}`?"
    return "Paths are relative to the file that names them."
