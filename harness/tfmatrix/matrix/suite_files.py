"""Which test files belong to which module."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tfmatrix.matrix.folders import holds_configuration

TEST_FOLDERS = ("tests", "test")
_SUFFIXES = (".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json")
_DECLARED = re.compile(rb'^(?:variable|output|module|(?:resource|data) +"[\w-]+") +"([\w-]+)"', re.MULTILINE)
_USED = re.compile(rb"\.([\w-]+)|([\w-]+) *=")
_BYTES_SEARCHED = 2**20


def is_test_file(name: str) -> bool:
    return name.endswith(_SUFFIXES) and not name.startswith(".")


def suite_files(module: Path) -> tuple[str, ...]:
    """From a module's folder: those in it, and those at any depth in its `tests` or `test`."""
    found = []
    for parent, children, names in os.walk(module):
        folder = Path(parent)
        found += [
            (folder / name).relative_to(module).as_posix() for name in sorted(names) if is_test_file(name)
        ]
        searched = (name for name in children if name in TEST_FOLDERS or folder != module)
        children[:] = sorted(n for n in searched if not n.startswith(".") and not owns_its_tests(folder / n))
    return tuple(found)


def owns_its_tests(folder: Path) -> bool:
    """For one among a module's tests that holds configuration too: whether its tests are about that.

    Nothing but the folder that `terraform test` is started in says so. The names that they use tell.
    """
    if not holds_configuration(folder):
        return False
    tests, module = _text(folder, is_test_file), next(filter(holds_configuration, folder.parents), None)
    if not module:
        return True
    if f'/{os.path.relpath(folder, module)}"'.encode(errors="replace") in tests.replace(b'/"', b'"'):
        return False  # it is their setup module
    used = {name for match in _USED.findall(tests) for name in match}
    own, above = (len(used & _declared(one)) for one in (folder, module))
    return own > above or (own == above and folder.name not in TEST_FOLDERS)


def _declared(folder: Path) -> set[bytes]:
    return set(_DECLARED.findall(_text(folder, lambda name: name.endswith((".tf", ".tofu")))))


def _text(folder: Path, is_wanted: Callable[[str], bool]) -> bytes:
    parts = []
    for path in folder.glob("*"):
        with suppress(OSError):  # its cell says what is wrong
            if is_wanted(path.name) and path.is_file():
                with path.open("rb") as file:
                    parts.append(file.read(_BYTES_SEARCHED))
    return b"\n".join(parts)
