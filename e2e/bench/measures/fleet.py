"""A fleet of buckets that grows, is restarted, and shows what that costs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from bench import buckets
from bench.ministack import Ministack
from bench.settings import progress
from bench.stage import Stage
from bench.table import Row, Target, duration

# Long enough for a sweep.
_WATCHED_AFTER_RESTART = 20
# Equal costs would give 1. The rest is room for noise.
_LINEAR = Target("at most {} times as much", 1.25)


@dataclass(frozen=True)
class Size:
    """`batch` is the growth that led to it."""

    count: int
    batch: buckets.Batch
    heap_mib: float


class Fleet:
    """The operator runs with no flags."""

    def __init__(self, stage: Stage, cloud: Ministack):
        self.stage, self.cloud = stage, cloud
        self.names: list[str] = []
        self.sizes: list[Size] = []
        self.grown_at = 0.0
        stage.windlass.start()
        stage.settle()
        self.empty_heap_mib = self._heap_mib = stage.windlass.peak_heap_mib

    def grow_to(self, count: int) -> buckets.Batch:
        added = buckets.names("fleet", count - len(self.names), len(self.names))
        self._batch = buckets.create(self.stage, self.cloud, added)
        self.names += added
        self.grown_at = time.time()
        return self._batch

    def restart_with_edits(self) -> Row:
        """One edit is made while the operator is away, and one as its caches fill."""
        windlass, (after, before) = self.stage.windlass, self.names[-2:]
        self._heap_mib = max(self._heap_mib, windlass.peak_heap_mib)
        windlass.stop()
        mark = self.cloud.mark()
        self._edit(before)
        windlass.start()
        self._edit(after)

        def unserved() -> int:
            return len({before, after} - buckets.first_writes(self.cloud, mark).keys())

        self.stage.wait(unserved, "edits after a restart", stall=660, every=0.5)
        served = buckets.first_writes(self.cloud, mark)
        waits = [served[name] - windlass.caches_full_at for name in (before, after)]
        return Row(
            f"An edit served just after a restart, {len(self.names):,} resources",
            Target("within {} s of the caches filling", 2),
            max(waits),
            duration(max(waits)),
            note=f"the caches filled {duration(windlass.caches_full_at - windlass.launched_at)} "
            f"after the launch. An edit made before it was served {duration(waits[0])} later, "
            f"and one made at that moment {duration(waits[1])} later.",
        )

    def heap(self, most_mib: int) -> Row:
        """To be called after a restart. Adds to `sizes`."""
        windlass = self.stage.windlass
        progress("watching the heap")
        time.sleep(max(windlass.caches_full_at + _WATCHED_AFTER_RESTART - time.time(), 0))
        windlass.check_running()
        peak = max(self._heap_mib, windlass.peak_heap_mib)
        self.sizes.append(Size(len(self.names), self._batch, peak))
        return Row(
            f"Heap at {len(self.names):,} resources",
            Target("{} MiB, start-up included", most_mib),
            peak,
            f"{peak:.1f} MiB",
            note=f"{self._heap_mib:.1f} MiB up to the restart, {windlass.peak_heap_mib:.1f} MiB "
            f"after it, and {self.empty_heap_mib:.1f} MiB with no resources.",
        )

    def _edit(self, name: str) -> None:
        tags = {"edited-at": str(len(self.names))}
        self.stage.cluster.api.patch("Bucket", name, {"spec": {"forProvider": {"tags": tags}}})


def linearity(fleet: Fleet) -> Iterator[Row]:
    small, large = fleet.sizes

    def costs(size: Size) -> dict[tuple[str, str], float]:
        batch = size.batch
        return {
            ("Time to Ready", "ms"): batch.seconds * 1000 / batch.count,
            ("Operator's CPU", "ms"): batch.cpu_seconds["windlass"] * 1000 / batch.count,
            ("Heap", "KiB"): (size.heap_mib - fleet.empty_heap_mib) * 1024 / size.count,
        }

    for (what, unit), cost in costs(large).items():
        base = costs(small)[what, unit]
        growth = (
            f"growing took {duration(large.batch.seconds)}. CPU seconds: {large.batch.cpu_shares}."
        )
        yield Row(
            f"{what} for each resource, at {large.count:,} against {small.count:,}",
            _LINEAR,
            cost / base,
            f"{cost:.2f} against {base:.2f} {unit}: {cost / base:.2f} times",
            note=growth if what == "Time to Ready" else "",
        )
