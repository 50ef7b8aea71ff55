"""Kills a lab's operator at an exact write."""

from threading import Lock

from sandbox import eventually
from tests.resilience.lab import PATIENCE


class Tripwire:
    """SIGKILL follows the nth write from now, before its reply. With None, it only counts."""

    def __init__(self, lab, nth):
        self.writes, self.tripped = [], False
        self._lab, self._nth, self._lock = lab, nth, Lock()
        lab.kubernetes.after_write = lab.cloud.after_write = self._count

    def run_until(self, finished):
        """Leaves the operator down: killed, or else stopped once the work is finished."""
        what = "the kill, or the end of the work"
        eventually(lambda: self.tripped or finished(), timeout=PATIENCE, what=what)
        # A pass ends with its events, which a graceful stop still lets it write.
        self._lab.operator.stop()
        with self._lock:
            self._nth = None

    def _count(self, write):
        with self._lock:
            self.writes.append(write)
            if len(self.writes) == self._nth:
                self._lab.operator.kill()
                self.tripped = True
