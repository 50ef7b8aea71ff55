"""AWS's documented token buckets for the services that have them, by account and region."""

from dataclasses import dataclass
from typing import NamedTuple

from sandbox.records import TAG_INDEX, Call


class Limit(NamedTuple):
    name: str
    burst: float
    per_second: float


@dataclass
class _TokenBucket:
    limit: Limit
    tokens: float
    filled_at: float

    def fill(self, now: float) -> None:
        # Calls can act in another order than they arrived in.
        now = max(now, self.filled_at)
        earned = (now - self.filled_at) * self.limit.per_second
        self.tokens, self.filled_at = min(self.limit.burst, self.tokens + earned), now


class RateLimits:
    def __init__(self) -> None:
        self._buckets: dict[tuple[str, str, str, Limit], _TokenBucket] = {}

    def admit(self, call: Call) -> bool:
        """Takes a token from each of the call's buckets, or from none if one is empty."""
        buckets = []
        for limit in _limits(call):
            region = "" if call.service == "route53" else call.region
            key = (call.account, region, call.service, limit)
            bucket = self._buckets.setdefault(key, _TokenBucket(limit, limit.burst, call.time))
            bucket.fill(call.time)
            buckets.append(bucket)
        if any(bucket.tokens < 1 for bucket in buckets):
            return False
        for bucket in buckets:
            bucket.tokens -= 1
        return True


def _limits(call: Call) -> list[Limit]:
    match call.service:
        case "elbv2":
            return [Limit("all", 40, 10), _elb_category(call)]
        case "ec2" if call.write:
            return [Limit(call.operation, 50, 5)]
        case "ec2" if any(call.params.values()):
            return [Limit(call.operation, 100, 20)]
        case "ec2":
            return [Limit(f"{call.operation}, unfiltered", 50, 10)]
        case "route53":
            return [Limit("all", 5, 5)]
        case service if service == TAG_INDEX:
            return [Limit("all", 15, 15)]
        case _:
            return []


def _elb_category(call: Call) -> Limit:
    if call.operation in ("CreateLoadBalancer", "SetSubnets"):
        return Limit("resource-intensive", 10, 0.2)
    if call.operation in ("RegisterTargets", "DeregisterTargets"):
        return Limit("registration", 20, 4)
    return Limit("mutating", 20, 3) if call.write else Limit("non-mutating", 40, 10)
