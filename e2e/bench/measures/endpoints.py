"""How soon a new endpoint is registered with its target group."""

import time
from contextlib import AbstractContextManager
from itertools import cycle, islice

from bench.pacing import evenly, paced
from bench.settings import Settings, progress
from bench.site import ENDPOINTS_EACH, Site, site
from bench.table import Row, Target, duration, percentile, spread, tally

# Each takes two calls about targets, of which Windlass allows itself 3.6 a second.
# Together they outlast a poll of every target group.
_CHANGES, _CHANGES_A_SECOND = 100, 1.5


def endpoint_site(settings: Settings) -> AbstractContextManager[Site]:
    """At AWS's rates it needs minutes to converge."""
    return site(settings, "endpoints", settings.scaled(500), _CHANGES)


def endpoint_changes(settings: Settings, built: Site) -> Row:
    progress("waiting for the Ingresses")
    built.converge()
    windlass, account = built.stage.windlass, built.account
    set_up = time.time() - windlass.launched_at
    built.stage.settle()

    progress("replacing endpoints")
    count, mark, written_at = settings.scaled(_CHANGES, least=20), account.mark(), {}
    apps = list(islice(cycle(evenly(built.apps, count)), min(count, _CHANGES)))
    for app in paced(apps, 1 / _CHANGES_A_SECOND):
        address, _ = new = built.spare.pop()
        app.endpoints = [*app.endpoints[1:], new]
        written_at[address] = time.monotonic()
        built.stage.cluster.api.patch("EndpointSlice", app.name, app.slice())
    built.converge()

    calls = account.calls(mark)
    registered_at = {
        target["Id"]: call.time
        for call in reversed(calls)
        if call.operation == "RegisterTargets" and not call.error
        for target in call.params["Targets"]
    }
    waits = [registered_at[address] - at for address, at in written_at.items()]
    ingresses = len(built.apps)
    return Row(
        f"An endpoint change registered, {ingresses:,} Ingresses "
        f"and {ingresses * ENDPOINTS_EACH:,} endpoints",
        Target("p99 within {} s", 1),
        percentile(waits, 99),
        spread(waits, 99),
        note=f"set-up took at most {duration(set_up)}, and the heap peaked at "
        f"{windlass.peak_heap_mib:.1f} MiB. During the changes Windlass made "
        f"{tally(call.operation for call in calls)}; "
        f"{sum(call.fault == 'rate-limit' for call in calls)} were throttled.",
    )
