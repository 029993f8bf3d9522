"""`conda_create.py PREFIX SPEC...` installs packages of conda-forge where there is no conda."""

import asyncio
import platform
import sys

from rattler import Override, VirtualPackage, VirtualPackageOverrides, install, solve


async def create(prefix: str, specs: list[str]) -> None:
    # The baseline builds run on any x86-64, and a mirror may lack those for the exact processor.
    baseline = VirtualPackageOverrides()
    if platform.machine() in ("x86_64", "AMD64"):
        baseline.archspec = Override.string("x86_64")
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect(baseline))
    await install(records, target_prefix=prefix, show_progress=False)


asyncio.run(create(sys.argv[1], sys.argv[2:]))
