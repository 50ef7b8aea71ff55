"""Declaring buckets, and timing them until they are Ready."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench.cloud_call import CloudCall
from bench.ministack import REGION, Ministack
from bench.readiness import ReadyWatch
from bench.settings import progress
from bench.stage import Stage
from bench.usage import cpu_seconds
from sandbox import Json

TAGS = {"team": "storage", "cost-centre": "platform"}


@dataclass(frozen=True)
class Batch:
    """From the first create to the last Ready. `requests` are to the cloud and to Kubernetes."""

    count: int
    seconds: float
    cpu_seconds: Counter[str]
    requests: Counter[str]

    @property
    def cpu_shares(self) -> str:
        return ", ".join(f"{name} {spent:.1f}" for name, spent in self.cpu_seconds.most_common())


def collection(namespace: str = "default") -> str:
    return f"/apis/s3.aws.windlass.dev/v1beta1/namespaces/{namespace}/buckets"


def names(prefix: str, count: int, first: int = 0) -> list[str]:
    """Of one length, so that none is the start of another."""
    return [f"{prefix}-{number:06}" for number in range(first, first + count)]


def manifest(name: str) -> Json:
    return {
        "apiVersion": "s3.aws.windlass.dev/v1beta1",
        "kind": "Bucket",
        "metadata": {"name": name},
        "spec": {"forProvider": {"region": REGION, "tags": TAGS}},
    }


def create(stage: Stage, cloud: Ministack, wanted: Sequence[str]) -> Batch:
    """Leaves the work to the operator."""
    return timed(
        stage, cloud, wanted, lambda: stage.cluster.create_all(collection(), map(manifest, wanted))
    )


def timed(stage: Stage, cloud: Ministack, wanted: Sequence[str], act: Callable[[], None]) -> Batch:
    def spent() -> Counter[str]:
        return stage.cpu_seconds() + Counter({"ministack": cpu_seconds(cloud.pid)})

    progress(f"creating {len(wanted):,} buckets")
    requests_before, mark = stage.cluster.requests_about("buckets", "events"), cloud.mark()
    with ReadyWatch(stage.cluster, collection()) as watch:
        stage.settle()
        spent_before, began = spent(), time.time()
        act()
        stage.wait(lambda: len(wanted) - watch.count(), "Ready buckets", every=0.02)
        cpu = spent() - spent_before
    stage.settle()  # An event may follow the last status.
    requests = stage.cluster.requests_about("buckets", "events") - requests_before
    requests.update(call.operation for call in about_buckets(cloud.calls(mark)))
    return Batch(len(wanted), max(watch.ready_at.values()) - began, cpu, requests)


def about_buckets(calls: Sequence[CloudCall]) -> list[CloudCall]:
    """Leaves out signing in and sweeps, which are made for the account."""
    return [call for call in calls if call.bucket]


def first_writes(cloud: Ministack, since: int) -> dict[str, float]:
    """By bucket, when the emulator carried out the operator's first write to it."""
    writes = (call for call in cloud.calls(since) if call.is_bucket_write and call.status < 300)
    return {call.bucket: call.time for call in reversed(list(writes))}
