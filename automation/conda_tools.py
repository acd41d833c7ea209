"""Install programs from conda-forge: `python -m automation.conda_tools FOLDER NAME...`."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def provide(prefix: Path, names: list[str]) -> None:
    if not all((prefix / "bin" / name).exists() for name in names):
        records = await solve(["conda-forge"], names, virtual_packages=VirtualPackage.detect())
        await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(provide(Path(sys.argv[1]).resolve(), sys.argv[2:]))
    os._exit(0)  # rattler's threads can crash an interpreter that shuts down normally
