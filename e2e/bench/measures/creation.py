"""How soon new buckets are Ready: one, a hundred beside the peer, a thousand beside the floor."""

import time
from collections.abc import Iterator

from bench import buckets, floor
from bench.cluster import creation
from bench.failure import BenchmarkError
from bench.ministack import Ministack
from bench.pacing import paced
from bench.peer import Peer
from bench.readiness import ReadyWatch
from bench.settings import Settings
from bench.stage import Stage, ministack_stage
from bench.table import Row, Target, duration, spread, tally

_SINGLES = 20
_MEMORY_SHARE = 15


def one_at_a_time(stage: Stage) -> Row:
    applied = {}
    stage.settle()
    with ReadyWatch(stage.cluster, buckets.collection()) as watch, stage.cluster.connect() as api:
        for name in paced(buckets.names("single", _SINGLES), 0.25):
            applied[name] = time.time()
            api.send(creation(buckets.collection(), buckets.manifest(name)))
            stage.wait(lambda: len(applied) - watch.count(), "a Ready bucket")
    waits = [watch.ready_at[name] - at for name, at in applied.items()]
    return Row("Apply to Ready, one bucket", Target("within {} s", 0.3), max(waits), spread(waits))


def beside_peer(settings: Settings, stage: Stage, cloud: Ministack) -> Iterator[Row]:
    count = settings.scaled(100)
    own = buckets.create(stage, cloud, buckets.names("hundred", count))
    own_peak = stage.windlass.peak_resident_mib
    stage.windlass.stop()
    variables = {"names": buckets.names("peer", count), "tags": buckets.TAGS}
    peer = Peer(cloud, "buckets", variables).apply()

    times = peer.seconds / own.seconds
    working = peer.calls[-1].time - peer.calls[0].time
    yield Row(
        f"{count:,} buckets created",
        Target("at least {} times faster than the peer", 10, "at least"),
        times,
        f"{duration(own.seconds)}: {times:.1f} times faster",
        f"{duration(peer.seconds)}; {duration(working)} from its first call to its last",
        f"the verdict is on the whole of `tofu apply`, while Windlass is already running. Without "
        f"its start-up and plan, the peer takes {working / own.seconds:.1f} times as long. "
        f"CPU seconds with Windlass: {own.cpu_shares}.",
    )
    share = peer.provider_peak_mib / own_peak
    yield Row(
        f"Peak resident memory at {count:,} buckets",
        Target("at most 1/{} of the peer's provider", _MEMORY_SHARE, "at least"),
        share,
        f"{own_peak:.1f} MiB: 1/{share:.1f}",
        f"{peer.provider_peak_mib:.0f} MiB",
    )


def floor_for(settings: Settings, count: int) -> buckets.Batch:
    """On a stage of its own, as empty as the operator's was."""
    with ministack_stage(settings, "floor") as (stage, cloud):
        stage.windlass.start()
        recording = floor.record(stage, cloud)
        stage.windlass.stop()
        return floor.replay(stage, cloud, recording, buckets.names("floor", count))


def beside_floor(own: buckets.Batch, bare: buckets.Batch) -> Row:
    if padding := bare.requests - own.requests:
        raise BenchmarkError(f"the floor made requests that Windlass did not: {tally(padding)}")
    # These can only count against Windlass, so they are told and do not end the run.
    surplus = own.requests - bare.requests
    times = own.seconds / bare.seconds
    return Row(
        f"{own.count:,} buckets Ready",
        Target("within {} times the floor", 1.5),
        times,
        f"{duration(own.seconds)}: {times:.2f} times",
        duration(bare.seconds),
        f"both made {tally(bare.requests)}. "
        + (f"**Windlass also made {tally(surplus)}.** " if surplus else "Neither made any more. ")
        + f"CPU seconds with Windlass: {own.cpu_shares}; with the floor: {bare.cpu_shares}.",
    )
