"""What a fleet costs while nothing happens."""

import time

from bench.measures.fleet import Fleet
from bench.settings import progress
from bench.table import Row, Target, tally

# Polls begin about a minute after an object's last read.
_WARM_UP_SECONDS = 60
_WINDOW_SECONDS = 60
_CROSSPLANE_POLL_SECONDS = 600


class IdleWindow:
    """Opens a minute or more after the fleet became Ready."""

    def __init__(self, fleet: Fleet):
        self._fleet, self._mark = fleet, fleet.cloud.mark()
        self._opens = max(fleet.grown_at + _WARM_UP_SECONDS, time.time())

    def row(self, peer_calls_to_observe: int | None) -> Row:
        progress("counting idle calls")
        closes, count = self._opens + _WINDOW_SECONDS, len(self._fleet.names)
        time.sleep(max(closes - time.time(), 0))
        self._fleet.stage.windlass.check_running()
        calls = [
            each
            for each in self._fleet.cloud.calls(self._mark)
            if self._opens <= each.time < closes
        ]
        rate, peer = len(calls) / _WINDOW_SECONDS, ""
        if peer_calls_to_observe:
            peer_rate = peer_calls_to_observe * count / _CROSSPLANE_POLL_SECONDS
            peer = f"{peer_rate:.3g}, by arithmetic: its calls at Crossplane's poll of 10 minutes"
        return Row(
            f"Idle calls a second, {count:,} buckets, defaults",
            Target("at most {}", 3),
            rate,
            f"{rate:.2f}",
            peer,
            f"in {_WINDOW_SECONDS} s, {tally(call.operation for call in calls) or 'none'}.",
        )
