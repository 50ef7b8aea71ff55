"""What the figures were measured on."""

import os
import platform
import re
import subprocess
from pathlib import Path

from bench.tools import BENCH
from sandbox.paths import E2E, windlass_binary

_SHOWN = ("kubernetes-server", "etcd", "ministack", "moto", "opentofu", "terraform-provider-aws")


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    return f"{cores}, {memory:.0f} GiB, Linux {platform.release()}"


def load() -> str:
    return f"{os.getloadavg()[0]:.2f}"


def versions() -> str:
    pins: dict[str, str] = {}
    for folder in (E2E, BENCH):
        for name in ("requirements.txt", "programs.txt"):
            pins |= re.findall(r"^(\S+)==(\S+)$", (folder / name).read_text(), re.MULTILINE)
    binary = windlass_binary()
    own = subprocess.check_output([binary, "--version"], text=True).strip()
    size = f"a binary of {binary.stat().st_size / 2**20:.0f} MiB"
    others = (f"{name} {pins[name]}" for name in _SHOWN)
    return ", ".join([f"{own} ({size})", *others, f"Python {platform.python_version()}"])
