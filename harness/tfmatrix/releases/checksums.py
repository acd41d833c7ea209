"""Comparing an archive with what its source says about it."""

from pathlib import Path

from tfmatrix.model.errors import FatalError
from tfmatrix.releases.disk import file_sha256
from tfmatrix.releases.source import Build


def not_genuine(build: Build, source: str, problem: str) -> FatalError:
    return FatalError(
        f"{build} from {source} failed verification: {problem}. Nothing was stored. "
        "The source is damaged or has been tampered with: tell whoever keeps it."
    )


def check_sha256(archive: Path, expected: str, build: Build, source: str) -> None:
    actual = file_sha256(archive)
    if actual != expected.lower():
        raise not_genuine(build, source, f"the archive's SHA-256 checksum is {actual}, not {expected}")
