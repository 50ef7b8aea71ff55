"""The order of a run: what shares a fleet, and what may go on at the same time.

Whatever is timed to less than a second has the machine to itself, but for `unrelated`, whose two
sides are both measured beside the slow set-up of the Ingresses.
"""

from collections.abc import Iterator, Set
from contextlib import ExitStack, nullcontext

from bench.measures import creation, drift, generated
from bench.measures.calls import count_calls
from bench.measures.endpoints import endpoint_changes, endpoint_site
from bench.measures.fleet import Fleet, linearity
from bench.measures.idle import IdleWindow
from bench.measures.unrelated import unrelated_objects
from bench.settings import Settings
from bench.stage import ministack_stage
from bench.table import Row

# In the order of the table.
MEASURES = {
    "calls": "calls to create and to observe, beside the peer's",
    "idle": "calls a second for 1,000 idle buckets",
    "tag-drift": "repairs by the sweep, among 1,000 buckets",
    "event-drift": "repairs after an event, among 10,000 buckets",
    "one": "apply to Ready, for one bucket",
    "hundred": "time and memory for 100 buckets, beside the peer's",
    "thousand": "time for 1,000 buckets, beside the floor's",
    "heap": "heap at 1,000 and 10,000 buckets",
    "restart": "an edit just after a restart, among 10,000 buckets",
    "endpoints": "endpoint changes among 500 Ingresses",
    "unrelated": "the cost of 5,000 Secrets and 5,000 Pods",
    "linearity": "costs for each bucket, at 10,000 against 1,000",
    "types-off": "requests and memory for the Cloud Control types that are not turned on",
    "types-on": "time until a type that is turned on is usable, and the calls of its polls",
}
_ON_HEAP = {"heap", "linearity"}
_ON_LARGE_FLEET = _ON_HEAP | {"event-drift", "restart"}
_ON_FLEET = _ON_LARGE_FLEET | {"idle", "tag-drift", "thousand"}

Rows = Iterator[tuple[str, Row]]


def run(settings: Settings, chosen: Set[str]) -> Rows:
    """Gives each row with its measure's name, and may give some that were not chosen."""
    yield from _small_batches(settings, chosen)
    for name, measure in (("types-off", generated.types_off), ("types-on", generated.types_on)):
        if name in chosen:
            yield from ((name, row) for row in measure(settings))
    with ExitStack() as fleet_stage:
        fleet = None
        if chosen & _ON_FLEET:
            count = settings.scaled(1000, least=2)
            bare = creation.floor_for(settings, count) if "thousand" in chosen else None
            fleet = Fleet(*fleet_stage.enter_context(ministack_stage(settings, "fleet")))
            batch = fleet.grow_to(count)
            if bare:
                yield "thousand", creation.beside_floor(batch, bare)
        with endpoint_site(settings) if "endpoints" in chosen else nullcontext() as site:
            yield from _while_waiting(settings, chosen, fleet)
            if site:
                yield "endpoints", endpoint_changes(settings, site)
        if fleet and chosen & _ON_LARGE_FLEET:
            yield from _tenfold(chosen, fleet)


def _while_waiting(settings: Settings, chosen: Set[str], fleet: Fleet | None) -> Rows:
    """What a little work in the background does not distort."""
    idle = IdleWindow(fleet) if fleet and "idle" in chosen else None
    counts = count_calls(settings) if "calls" in chosen else None
    if counts:
        yield from (("calls", row) for row in counts.rows)
    if idle:
        yield "idle", idle.row(counts.peer_per_bucket if counts else None)
    if fleet and "tag-drift" in chosen:
        yield "tag-drift", drift.tag_drift(fleet)
    if fleet and chosen & _ON_HEAP:
        fleet.restart_with_edits()
        yield "heap", fleet.heap(most_mib=50)
    if "unrelated" in chosen:
        yield from (("unrelated", row) for row in unrelated_objects(settings))


def _tenfold(chosen: Set[str], fleet: Fleet) -> Rows:
    fleet.grow_to(len(fleet.names) * 10)
    if "event-drift" in chosen:
        yield "event-drift", drift.event_drift(fleet)
    yield "restart", fleet.restart_with_edits()
    if chosen & _ON_HEAP:
        yield "heap", fleet.heap(most_mib=120)
        yield from (("linearity", row) for row in linearity(fleet))


def _small_batches(settings: Settings, chosen: Set[str]) -> Rows:
    if not chosen & {"hundred", "one"}:
        return
    with ministack_stage(settings, "batches") as (stage, cloud):
        if "hundred" in chosen:
            stage.windlass.start()
            yield from (("hundred", row) for row in creation.beside_peer(settings, stage, cloud))
        if "one" in chosen:
            stage.windlass.start()
            yield "one", creation.one_at_a_time(stage)
