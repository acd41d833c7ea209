"""Gets the worker's libraries for the image from the host, since an engine need not have a network."""

import importlib.metadata
import importlib.util
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path

from packaging import tags
from packaging.requirements import Requirement as PythonRequirement
from packaging.utils import canonicalize_name

from tfmatrix.model.errors import UnavailableError
from tfmatrix.runners.host_python import RARE_IMPORTS, WORKER_IMPORTS
from tfmatrix.support.paths import raise_if_disk_full

ONLY_READ = ("google-api-python-client",)  # never imported, so what it depends on is left out
OLD_MANYLINUX_NAMES = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


@dataclass(frozen=True)
class ImagePython:
    version: tuple[int, int]
    machine: str  # as `uname -m` has it
    glibc_minor: int | None  # None stands for musl

    @property
    def dotted_version(self) -> str:
        return f"{self.version[0]}.{self.version[1]}"

    def platforms(self) -> list[str]:
        if self.glibc_minor is None:
            names = ["musllinux_1_2", "musllinux_1_1"]
        else:
            minors = range(self.glibc_minor, 4, -1)
            names = [f"manylinux_2_{minor}" for minor in minors]
            names += [name for minor, name in OLD_MANYLINUX_NAMES.items() if minor in minors]
        return [f"{name}_{self.machine}" for name in names]

    def can_run(self, wheel_file: str) -> bool:
        """`wheel_file` is the text of a distribution's WHEEL."""
        abi = f"cp{self.version[0]}{self.version[1]}"
        supported = {
            *tags.cpython_tags(self.version, [abi], self.platforms()),
            *tags.compatible_tags(self.version, abi, self.platforms()),
        }
        offered = [
            line.removeprefix("Tag:").strip() for line in wheel_file.splitlines() if line.startswith("Tag:")
        ]
        return any(tags.parse_tag(tag) & supported for tag in offered)


def worker_libraries(python_version: str) -> dict[str, Distribution | None]:
    """Requirements for Linux and that Python. One that is installed here is pinned to what is installed."""
    markers = {
        "extra": "",
        "os_name": "posix",
        "sys_platform": "linux",
        "platform_system": "Linux",
        "implementation_name": "cpython",
        "platform_python_implementation": "CPython",
        "python_version": python_version,
        "python_full_version": f"{python_version}.0",
    }
    found: dict[str, Distribution | None] = {}
    imported = WORKER_IMPORTS | RARE_IMPORTS
    pending = [PythonRequirement(name) for name in (*imported.values(), *ONLY_READ)]
    while pending:
        requirement = pending.pop()
        try:
            installed = importlib.metadata.distribution(requirement.name)
        except importlib.metadata.PackageNotFoundError:
            found[f"{requirement.name}{requirement.specifier}"] = None
            continue
        pin = f"{canonicalize_name(requirement.name)}=={installed.version}"
        if pin not in found and requirement.name not in ONLY_READ:
            needs = map(PythonRequirement, installed.requires or [])
            pending += [need for need in needs if not need.marker or need.marker.evaluate(markers)]
        found[pin] = installed
    return found


def gather_libraries(python: ImagePython, folder: Path, notice: Callable[[str], None]) -> None:
    fitting, missing = [], []
    for requirement, installed in worker_libraries(python.dotted_version).items():
        if installed and _can_be_copied(installed, python):
            fitting.append(installed)
        else:
            missing.append(requirement)
    if missing:
        notice(f"Downloading {', '.join(sorted(missing))} for the image's Python {python.dotted_version}.")
        _download(missing, python, folder)
    for installed in fitting:  # last, since pip drops what belongs in a folder that exists, such as google/
        _copy(installed, folder)


def _can_be_copied(installed: Distribution, python: ImagePython) -> bool:
    # conda and Linux distributions link against their own libraries, whatever the tags say.
    installer = (installed.read_text("INSTALLER") or "").strip().lower()
    is_from_a_wheel = installer.startswith(("pip", "uv", "poetry", "pdm")) and bool(installed.files)
    return is_from_a_wheel and python.can_run(installed.read_text("WHEEL") or "")


def _copy(installed: Distribution, folder: Path) -> None:
    for file in installed.files or []:
        if ".." not in file.parts and "__pycache__" not in file.parts:
            target = folder / file
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(str(installed.locate_file(file)), target)


def _download(requirements: list[str], python: ImagePython, folder: Path) -> None:
    options = ["--quiet", "--no-input", "--no-deps", "--no-compile", "--only-binary=:all:", "--no-user"]
    options += [f"--target={folder}", f"--python-version={python.dotted_version}", "--implementation=cp"]
    options += [f"--platform={platform}" for platform in python.platforms()]
    pip = subprocess.run([*_pip(), "install", *options, *requirements], capture_output=True, text=True)
    if pip.returncode != 0:
        raise_if_disk_full(pip.stderr)
        cause = next(
            (line for line in reversed(pip.stderr.splitlines()) if "ERROR" in line), pip.stderr.strip()
        )
        raise UnavailableError(
            "isolation",
            f"pip could not get the worker's libraries for the Docker image ({cause}). "
            "Check the network, or set TFMATRIX_BASE_IMAGE to an image with the same Python as this one.",
        )


def _pip() -> list[str]:
    """pipx and uv make environments without pip, but Python brings a wheel of it that runs as it is."""
    if not importlib.util.find_spec("pip"):
        bundle = (
            sysconfig.get_config_var("WHEEL_PKG_DIR") or f"{sysconfig.get_path('stdlib')}/ensurepip/_bundled"
        )
        for wheel in Path(bundle).glob("pip-*.whl"):
            return [sys.executable, str(wheel / "pip")]
    return [sys.executable, "-P", "-m", "pip"]
