"""`python conda_python.py SPEC PREFIX` installs a Python from conda-forge."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(spec, prefix):
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=prefix.with_name("packages"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
    os._exit(0)  # rattler's threads can crash an interpreter that shuts down normally
