"""Reads that lag writes: S3 and ELBv2 as they were `lag_seconds` ago."""

import time
from collections import defaultdict, deque
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from sandbox.aws.world import Invocation, World

_STATE_OF = {"s3": "s3", "s3control": "s3", "elbv2": "elbv2"}


class _Past(NamedTuple):
    ended_at: float
    world: World


class History:
    def __init__(self) -> None:
        self._pasts: dict[tuple[str, str], deque[_Past]] = defaultdict(deque)

    def remember(self, write: Invocation) -> None:
        """Keeps the state that a write is about to end."""
        if write.settings["lag_seconds"] and write.operation.service in _STATE_OF:
            self._recent(write).append(_Past(time.monotonic(), _copy_for(write)))

    def stale_world(self, read: Invocation) -> World | None:
        """The state before the account's recent writes, if there are any."""
        recent = self._recent(read) if read.operation.service in _STATE_OF else None
        return recent[0].world if recent else None

    def _recent(self, call: Invocation) -> deque[_Past]:
        pasts = self._pasts[call.account, _STATE_OF[call.operation.service]]
        horizon = time.monotonic() - call.settings["lag_seconds"]
        while pasts and pasts[0].ended_at <= horizon:
            pasts.popleft()
        return pasts


def _copy_for(call: Invocation) -> World:
    """A world in which the caller's part of the service no longer changes."""
    world = call.world
    if call.operation.service == "elbv2":
        own = {key: each for key, each in world.elb_regions.items() if key[0] == call.account}
        return replace(world, elb_regions=deepcopy(own))
    # The objects are moto's, and S3 is consistent about them.
    buckets = {
        name: replace(bucket, tags=dict(bucket.tags), settings=deepcopy(bucket.settings))
        for name, bucket in world.buckets.items()
        if bucket.owner == call.account
    }
    return replace(world, buckets=world.buckets | buckets)
