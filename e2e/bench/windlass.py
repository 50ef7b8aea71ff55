"""The operator, with its own defaults in place of the tests', and watched from its first moment."""

import json
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from bench.failure import BenchmarkError
from bench.settings import progress
from bench.usage import HeapSampler, cpu_seconds, memory_mib
from sandbox.paths import windlass_binary
from sandbox.process import Service

_START_SECONDS = 120


class Windlass(Service):
    """Nothing runs until `start`. The figures are those of the last process."""

    def __init__(self, directory: Path, environment: Mapping[str, str], binary: Path | None = None):
        super().__init__(directory)
        self.environment, self._binary = environment, binary or windlass_binary()
        self._log_path = self.directory / "windlass.log"
        self.launched_at = self.caches_full_at = 0.0

    @property
    def running(self) -> bool:
        return bool(self._processes)

    @property
    def pid(self) -> int:
        return self._processes["windlass"].pid

    @property
    def peak_heap_mib(self) -> float:
        return self._heap.peak_mib

    @property
    def peak_resident_mib(self) -> float:
        return memory_mib(self.pid, "VmHWM")

    @property
    def cpu_seconds(self) -> float:
        return cpu_seconds(self.pid)

    def start(self, *flags: str) -> None:
        """Starts it, or starts it again, and returns when its caches are full."""
        self.stop()
        logged, self.launched_at = self._log_path.stat().st_size, time.time()
        command = [str(self._binary), "run", "--log-format=json", *flags]
        self._launch("windlass", command, self.environment)
        self._heap = HeapSampler(self.pid)
        self._cleanup.callback(self._heap.stop)
        (self.directory / "windlass.pid").write_text(f"{self.pid}\n")
        progress(f"windlass has the pid {self.pid}, and logs to {self._log_path}")
        # The front ends list Pods, Nodes and EndpointSlices after the engine has started.
        has_front_ends = any(flag.startswith("--cluster-name") for flag in flags)
        message = "serving Ingresses and Services" if has_front_ends else "started"
        self.caches_full_at = self._await_message(message, logged)

    def stop(self) -> None:
        self.check_running()
        if process := self._processes.pop("windlass", None):
            self._heap.stop()
            process.stop()

    def _await_message(self, message: str, logged: int) -> float:
        while time.time() < self.launched_at + _START_SECONDS:
            self.check_running()
            with self._log_path.open("rb") as log:
                log.seek(logged)
                for line in log:
                    if f'"message":"{message}"'.encode() in line and line.endswith(b"\n"):
                        return datetime.fromisoformat(json.loads(line)["timestamp"]).timestamp()
            time.sleep(0.01)
        raise BenchmarkError(f"windlass did not log `{message}`; see {self._log_path}")

    def _start(self) -> None:
        self._log_path.touch()
