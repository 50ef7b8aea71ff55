"""The memory and processor time of a process, from Linux's /proc."""

import ctypes
import mmap
import os
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from bench.failure import BenchmarkError

_SAMPLE_SECONDS = 0.01
_libc = ctypes.CDLL(None)


def memory_mib(pid: int, field: str) -> float:
    """Such as `RssAnon` or `VmHWM`. A process that has ended has 0."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split(maxsplit=1)[0]) / 1024
    return 0


def resident_mib(pid: int, binary: Path, embedded: Path) -> float:
    """How much of a file that is compiled into the binary the process has in memory."""
    content = embedded.read_bytes()
    with binary.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as whole:
        offset = whole.find(content)
    for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
        addresses, _, mapped_from, _, inode, *_ = line.split()
        start, end = (int(address, 16) for address in addresses.split("-"))
        address = start + offset - int(mapped_from, 16)
        if offset >= 0 and int(inode) == binary.stat().st_ino and start <= address < end:
            # Each page has eight bytes there, whose highest bit says that it is present.
            with Path(f"/proc/{pid}/pagemap").open("rb", buffering=0) as pages:
                pages.seek(address // mmap.PAGESIZE * 8)
                entries = pages.read((len(content) // mmap.PAGESIZE + 1) * 8)
            return sum(byte >> 7 for byte in entries[7::8]) * mmap.PAGESIZE / 2**20
    raise BenchmarkError(f"{binary} does not hold this checkout's {embedded.name}")


def cpu_seconds(pid: int) -> float:
    """Of all its threads, in user and system mode. /proc would round it to 10 ms."""
    clock = ctypes.c_int()
    if _libc.clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise ProcessLookupError(pid)
    return time.clock_gettime(clock.value)


def children(pid: int) -> list[int]:
    """Of a process that leads its own session, as all of the sandbox's do."""
    found = []
    for other in (int(each.name) for each in Path("/proc").iterdir() if each.name.isdigit()):
        with suppress(OSError):
            if other != pid and os.getsid(other) == pid:
                found.append(other)
    return found


class HeapSampler:
    """The kernel keeps no high-water mark of anonymous memory, so this looks often."""

    def __init__(self, pid: int):
        self.peak_mib = 0.0
        self._pid, self._stopped = pid, Event()
        Thread(target=self._sample, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _sample(self) -> None:
        while not self._stopped.wait(_SAMPLE_SECONDS):
            self.peak_mib = max(self.peak_mib, memory_mib(self._pid, "RssAnon"))
