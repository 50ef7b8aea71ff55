"""Reads that lag writes: the state as it was `lag_seconds` ago.

A stand-in's state is copied at each write. moto's cannot be copied, so there a read gets the reply
that the same read got before the write. A read that had not been made by then sees the present.
"""

import time
from collections import defaultdict, deque
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from sandbox.aws.messages import Reply
from sandbox.aws.moto_bridge import MOTO_SERVICES
from sandbox.aws.world import Invocation, World
from sandbox.records import TAG_INDEX

_SHARES_STATE_WITH = {"s3control": "s3"}
_NEVER_STALE = ("sts", "wafv2")
# Cloud Control keeps its requests itself. Only what its handlers read from the services lags.
_ABOUT_REQUESTS = ("GetResourceRequestStatus", "ListResourceRequests")


class _Past(NamedTuple):
    ended_at: float
    world: World
    replies: dict[str, Reply]


class History:
    def __init__(self) -> None:
        self._pasts: dict[tuple[str, str], deque[_Past]] = defaultdict(deque)
        # By account and service: what moto has answered since the last write.
        self._replies: dict[tuple[str, str], dict[str, Reply]] = defaultdict(dict)

    def remember(self, write: Invocation) -> None:
        """Keeps the state that a write is about to end."""
        replies = self._replies.pop((write.account, write.operation.service), {})
        if write.settings["lag_seconds"] and write.operation.service not in _NEVER_STALE:
            self._recent(write, write.operation.service).append(
                _Past(time.monotonic(), _copy_for(write), replies)
            )

    def remember_reply(self, read: Invocation, reply: Reply) -> None:
        self._replies[read.account, read.operation.service][_question(read)] = reply

    def stale_reply(self, read: Invocation) -> Reply | None:
        pasts, question = self._recent(read, read.operation.service), _question(read)
        return next((past.replies[question] for past in pasts if question in past.replies), None)

    def stale_world(self, read: Invocation) -> World | None:
        """The state before the account's recent writes, if there are any."""
        if read.operation.service == TAG_INDEX:
            return self._stale_in_every_service(read)
        recent = self._recent(read, read.operation.service)
        return recent[0].world if recent and read.operation.name not in _ABOUT_REQUESTS else None

    def _stale_in_every_service(self, read: Invocation) -> World | None:
        services = [service for account, service in self._pasts if account == read.account]
        services = [each for each in services if each not in MOTO_SERVICES]
        oldest = {each: pasts[0] for each in services if (pasts := self._recent(read, each))}
        if not oldest:
            return None
        # A copy holds either the buckets or everything else.
        present = _Past(time.monotonic(), read.world, {})
        buckets = oldest.pop("s3", present).world.buckets
        rest = min(oldest.values(), key=lambda past: past.ended_at, default=present)
        return replace(rest.world, buckets=buckets)

    def _recent(self, call: Invocation, service: str) -> deque[_Past]:
        pasts = self._pasts[call.account, _SHARES_STATE_WITH.get(service, service)]
        horizon = time.monotonic() - call.settings["lag_seconds"]
        while pasts and pasts[0].ended_at <= horizon:
            pasts.popleft()
        return pasts


def _question(read: Invocation) -> str:
    return f"{read.region} {read.operation.name} {read.params}"


def _copy_for(call: Invocation) -> World:
    """A world in which the caller's part of the service no longer changes."""
    world = call.world
    if call.operation.service in MOTO_SERVICES:
        return world
    if call.operation.service not in ("s3", "s3control"):
        return world.fork(call.account)
    # The objects are moto's, and S3 is consistent about them.
    buckets = {
        name: replace(bucket, tags=dict(bucket.tags), settings=deepcopy(bucket.settings))
        for name, bucket in world.buckets.items()
        if bucket.owner == call.account
    }
    return replace(world, buckets=world.buckets | buckets)
