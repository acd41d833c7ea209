"""Which of a folder's variable files are environments, and which lie under those."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path

from tfmatrix.config import limits
from tfmatrix.config.filenames import is_automatic_variables, is_configuration
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Member
from tfmatrix.model.errors import ConfigError
from tfmatrix.support.files import read_text

_SHARED_NAME = re.compile(r"common|shared|global|base|defaults?", re.IGNORECASE)


def variable_layers(folder: Path, files: Sequence[Path]) -> list[list[Path]]:
    """Each environment's variable files, with its own last."""
    if len(files) < 2:
        return [[*files]] if files else []
    names = {str(file): {member.name for member in _members(file)} for file in files}
    return [[*map(Path, layers)] for layers in layered(names, required_in(folder))]


def plans_on_defaults(folder: Path, environments: Sequence[Sequence[Path]]) -> bool:
    """Whether no file gives a variable that has to be given."""
    given = {member.name for files in environments for file in files for member in _members(file)}
    return given.isdisjoint(required_in(folder))


def layered(files: Mapping[str, Set[str]], required: Set[str]) -> list[list[str]]:
    """`files` has the variables that each sets."""

    def is_named_shared(file: str) -> bool:
        return bool(_SHARED_NAME.fullmatch(posixpath.basename(file).partition(".")[0]))

    def lies_under(file: str) -> bool:
        others = [names for other, names in files.items() if other != file and not is_named_shared(other)]
        if not others or not any(files[file] - names for names in others):
            return False
        in_all = frozenset(others[0]).intersection(*others)
        # It lacks what every other has, and is either no environment without that or has nothing in common.
        is_apart = bool(in_all and others[1:]) and all(files[file].isdisjoint(names) for names in others)
        lacks = bool((in_all - files[file]) & required)
        return (
            is_named_shared(file)
            or is_apart
            or (lacks and any((files[file] - n) & required or files[file].isdisjoint(n) for n in others))
        )

    under = sorted(filter(lies_under, files), key=lambda file: not is_named_shared(file))
    own = [file for file in files if file not in under] or [under.pop()]
    # If every file is enough by itself, `shared` may well be an environment.
    is_each_whole = bool(required) and all(required <= names for names in files.values())
    return [[*under, file] for file in own] + [[file] for file in under if is_each_whole]


def required_in(folder: Path) -> set[str]:
    """Without those that Terraform finds a value for by itself."""
    files = sorted(folder.glob("*"))
    blocks = (
        m for file in files if is_configuration(file.name) for m in _members(file) if m.name == "variable"
    )
    given = {member.name for file in files if is_automatic_variables(file.name) for member in _members(file)}
    return {name for block in blocks if not block.argument("default") for name in block.labels} - given


def _members(file: Path) -> Iterator[Member]:
    with suppress(ConfigError):  # its cell says what is wrong
        text = read_text(file, limits.CONFIGURATION_FILE)
        yield from parse(file.name, text.encode(), plain=not is_configuration(file.name)).body.members
