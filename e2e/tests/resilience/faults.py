"""Each fault, as a function that takes one step of an object's life through it.

It gets the lab, the step, and a seed, and returns how many faults it injected.
"""

from functools import partial

from sandbox import eventually
from tests.operator.kinds import GENERATED, KINDS
from tests.resilience.life import PATIENCE

RATE = 0.15
# Under the 5 s for which the operator doubts the absence of a new resource that it has seen.
LAG_SECONDS = 3
SLOW_SECONDS = 12


def _total(*rules):
    return sum(rule.injected().total() for rule in rules)


def now_and_then(side, rule, fault):
    """Hits the step's first write, and a share of all other calls."""

    def disturb(lab, step, seed):
        target = getattr(lab, side)
        first = getattr(target, rule)(write=True, times=1)
        with first, target.chaos(seed, RATE, [fault]) as others:
            step.act(lab)
            first.wait(timeout=PATIENCE)
            step.wait(lab)
        return _total(first, others)

    return disturb


def all_at_once(life, step, seed):
    """Lagging reads, short pages, no reply to the step's first write, and other calls at risk."""
    life.account.configure(lag_seconds=LAG_SECONDS, page_size=1)
    mixed = ["throttle", "server-error", "reset", "lose-reply"]
    first = life.account.lose_reply(write=True, times=1)
    with first, life.account.chaos(seed, RATE, mixed) as others:
        step.act(life)
        first.wait(timeout=PATIENCE)
        step.wait(life)
    return _total(first, others)


def outage(side, rule, **match):
    """Fails every matching call until the operator has tried more than once."""

    def disturb(lab, step, _):
        with getattr(getattr(lab, side), rule)(**match) as failing:
            step.act(lab)
            failing.wait(2, PATIENCE)
            assert lab.it.exists(), "a failure was taken for the resource being gone"
        step.wait(lab)
        return _total(failing)

    return disturb


def hang(lab, step, _):
    """The first write is never answered, so the operator's own deadline has to end it."""
    with lab.account.hang(2 * PATIENCE, write=True, times=1) as hung:
        step.act(lab)
        step.wait(lab)
    return _total(hung)


def configured(shows, **settings):
    """A way that the account behaves. `shows` picks the calls that are bound to have met it."""

    def disturb(lab, step, _):
        lab.account.configure(**settings)
        mark = lab.account.mark()
        step.act(lab)
        step.wait(lab)
        return len(shows(lab.kind, lab.account.calls(mark)))

    return disturb


def stale_reads(_, calls):
    return [call for call in calls if call.fault == "lag"]


def later_pages(_, calls):
    return [call for call in calls if {"Marker", "ContinuationToken"} & set(call.params)]


def reads_soon_after(which_call, kind, calls):
    operation = getattr(kind, which_call)
    ends = [call.time + SLOW_SECONDS for call in calls if call.operation == operation][:1]
    return [c for c in calls for end in ends if not c.write and 0 < end - c.time < SLOW_SECONDS]


def held_write(lab, step, _):
    """The first write to the object arrives late, after the operator has given up on it."""
    with lab.kubernetes.hold(write=True, resource=lab.plural) as held:
        step.act(lab)
        held.wait(timeout=PATIENCE)
        step.wait(lab)
    return _total(held)


def dropped_watches(lab, step, _):
    eventually(lambda: lab.plural in lab.kubernetes.watched(), timeout=PATIENCE)
    dropped = lab.kubernetes.drop_watches()
    step.act(lab)
    dropped += lab.kubernetes.drop_watches()
    step.wait(lab)
    return dropped


def missed_events(lab, step, _):
    eventually(lambda: lab.plural in lab.kubernetes.watched(), timeout=PATIENCE)
    with lab.kubernetes.missing_events() as missed:
        step.act(lab)
        eventually(lambda: missed, timeout=PATIENCE, what="an event to be missed")
    step.wait(lab)
    return len(missed)


def api_server_restart(lab, step, _):
    """The API server dies while a write to the cloud is out, and is down when the reply comes."""
    with lab.account.hold("after", write=True) as held:
        step.act(lab)
        held.wait(timeout=PATIENCE)
        lab.tenant.cluster.stop_api_server()
    lab.tenant.cluster.start_api_server()
    step.wait(lab)
    return 1


# Each provider and service reports these in its own way, and `all_at_once` has none of them.
PROVIDER = {
    "expired credentials": outage("account", "expire"),
    "denied": outage("account", "deny"),
    "writes denied": outage("account", "deny", write=True),
    "slow provisioning": configured(
        partial(reads_soon_after, "create_call"), provisioning_seconds=SLOW_SECONDS
    ),
    "slow deletion": configured(
        partial(reads_soon_after, "delete_call"), deletion_seconds=SLOW_SECONDS
    ),
}
TRANSIENT = {
    "hang": hang,
    "throttle": now_and_then("account", "throttle", "throttle"),
    "server error": now_and_then("account", "server_error", "server-error"),
    "lost reply": now_and_then("account", "lose_reply", "lose-reply"),
    "reset": now_and_then("account", "reset", "reset"),
    "lagging reads": configured(stale_reads, lag_seconds=LAG_SECONDS),
    "short pages": configured(later_pages, page_size=1),
}
KUBERNETES = {
    "held write": held_write,
    "conflict": now_and_then("kubernetes", "conflict", "conflict"),
    "refusal": now_and_then("kubernetes", "refuse", "refuse"),
    "lost reply": now_and_then("kubernetes", "lose_reply", "lose-reply"),
    "dropped watches": dropped_watches,
    "missed events": missed_events,
}
# The kinds that can meet these: the others are made and deleted at once, or read in one page.
_SLOW = {"LoadBalancer", "NATGateway", "Cluster", "NodeGroup", "FargateProfile", "Addon"}
_SLOW |= {kind.kind for kind in GENERATED}
ONLY_FOR = {
    # Azure's Blob Storage shows a write to the very next read.
    "lagging reads": {kind.kind for kind in KINDS + GENERATED},
    "short pages": {"LoadBalancer"},
    "slow provisioning": _SLOW,
    "slow deletion": _SLOW,
}
