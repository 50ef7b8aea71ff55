"""Installs conda-forge packages without conda: install_programs.py PINS PREFIX."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def main(pins: Path, prefix: Path) -> None:
    specs = [line for line in pins.read_text().splitlines() if line and not line.startswith("#")]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2])))
    # Skips the interpreter's shutdown, which rattler's native threads may still be running into.
    os._exit(0)
