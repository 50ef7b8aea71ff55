"""What other people's Secrets and Pods cost an operator whose front ends are on."""

import json
import time
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from bench import bystanders
from bench.settings import Settings, progress
from bench.site import Site, site
from bench.table import Row, Target, duration
from bench.wire import Request

_STARTS = 3
_WATCHED_SECONDS = 3


class Start(NamedTuple):
    heap_mib: float
    cpu_seconds: float
    seconds: float


def unrelated_objects(settings: Settings) -> Iterator[Row]:
    count = settings.scaled(5000)
    with site(settings, "unrelated", ingresses=2) as built:
        built.converge()
        windlass, cluster = built.stage.windlass, built.stage.cluster
        without = _typical_start(built)

        progress(f"creating {count:,} Secrets and {count:,} Pods")
        spent = windlass.cpu_seconds
        bystanders.create(cluster, count)
        built.stage.settle()
        arrival_cpu, arrival_heap = windlass.cpu_seconds - spent, windlass.peak_heap_mib
        among = _typical_start(built)
        with cluster.connect() as api:
            listed = api.send(Request("GET", f"{bystanders.PODS}?limit=1", {}))
        pod_kib = len(json.dumps(json.loads(listed)["items"][0], separators=(",", ":"))) / 1024

    where = f"with {count:,} unrelated Secrets and {count:,} Pods"
    heap = max(among.heap_mib, arrival_heap)
    yield Row(
        f"Heap {where}",
        Target("at most {} MiB more", 10),
        heap - without.heap_mib,
        f"{heap:.1f} MiB",
        f"{without.heap_mib:.1f} MiB without",
        f"a Pod is {pod_kib:.1f} KiB of JSON. While they were created, the heap peaked at "
        f"{arrival_heap:.1f} MiB and Windlass spent {duration(arrival_cpu)} of CPU.",
    )
    for what, own, base in (
        ("CPU for a start", among.cpu_seconds, without.cpu_seconds),
        ("Time to fill the caches", among.seconds, without.seconds),
    ):
        target = Target("at most {} s more", 1)
        yield Row(f"{what} {where}", target, own - base, duration(own), f"{duration(base)} without")


def _typical_start(built: Site) -> Start:
    """The median of each figure."""
    windlass, starts = built.stage.windlass, []
    for _ in range(_STARTS):
        built.start()
        time.sleep(_WATCHED_SECONDS)
        built.stage.settle()
        filling = windlass.caches_full_at - windlass.launched_at
        starts.append(Start(windlass.peak_heap_mib, windlass.cpu_seconds, filling))
    return Start(*map(median, zip(*starts, strict=True)))
