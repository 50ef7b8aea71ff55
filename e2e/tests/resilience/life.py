"""One object with a namespace and an account to itself, and the steps of its life."""

from collections.abc import Callable
from typing import NamedTuple

from sandbox import eventually
from tests.operator.kinds.elb import local_name
from tests.operator.tenant import OWNER

# Room for a hung call, a settling time and a back-off in a row, on a busy machine.
PATIENCE = 200
# Every edit declares these, so that a stray tag is drift.
TAGS = {"team": "ops", "stage": "edited"}


def run_arguments(poll):
    # Without a Lease to wait out, a restart after a kill is immediate.
    return "run", "--poll", poll, "--no-leader-election"


def is_ready(it):
    states = {type_: each["status"] for type_, each in it.conditions().items()}
    return states == {"Synced": "True", "Ready": "True"}


def is_gone(it):
    return not it.exists()


class Life:
    def __init__(self, cluster, gateway, kind):
        self.kind, self.account = kind, gateway.new_account()
        self.tenant = kind.tenant(cluster, self.account)
        self.it = self.tenant.draft(kind, rich=True)
        self._before_drift = None

    def __enter__(self):
        return self

    def __exit__(self, _, error, __):
        if error:
            error.add_note(self._story())
        self.tenant.leave()

    def create(self):
        self.it.apply()

    def edit(self):
        self.it.declare(**(self.kind.edit(self.account, self.it.name) | self.kind.tagged(**TAGS)))

    def tamper(self):
        """Drift from what `edit` declared. Without tags, it is the owner's mark that goes."""
        if not self.kind.is_marked:
            self._before_drift = self.kind.snapshot(self.account, self.it.name)
            self.kind.tamper(self.account, self.it.name)
        elif self.kind.takes_tags:
            self.kind.add_tags(self.account, self.it.name, {"team": "x", "stray": "y"})
        else:
            self.kind.set_tags(self.account, self.it.name, {})

    def delete(self):
        self.it.delete()

    def force_out(self):
        """Takes the finalizer off a deleted object, as an impatient person would."""
        if self.it.exists():
            kind, name, namespace = self.it.address
            self.it.api.patch(kind, name, {"metadata": {"finalizers": None}}, namespace)
        self.it.gone()

    def ready(self):
        self.it.ready(PATIENCE)

    def repaired(self):
        read, wanted = self.kind.snapshot, self._before_drift
        if self.kind.is_marked:
            read = self.kind.tags
            wanted = (TAGS if self.kind.takes_tags else {}) | {OWNER: self.it.owner_tag}
        eventually(
            lambda: read(self.account, self.it.name),
            equals=wanted,
            timeout=PATIENCE,
            what="the drift to be repaired",
        )
        self.ready()

    def gone(self):
        self.it.gone(PATIENCE)

    def outcome(self):
        """All that two runs must agree on, without the names that differ between them."""
        kind, name = self.kind, self.it.name
        inventory = kind.inventory(self.account)
        found = {"inventory": sorted(local_name(each).replace(name, "NAME") for each in inventory)}
        if self.it.exists():
            found["snapshot"] = kind.snapshot(self.account, name)
            found["is ours"] = kind.belongs_to(self.account, name, self.it)
            found["lastLoss"] = self.it.status.get("lastLoss")
        return found

    def creates(self):
        """Those that the cloud accepted. It may accept a repeat too, which no inventory shows."""
        return self.kind.accepted_creates(self.account)

    def undisturbed(self):
        """Goes through every step, and returns how each ends."""
        outcomes = {}
        for name, step in STEPS.items():
            step.act(self)
            step.wait(self)
            outcomes[name] = self.outcome()
        assert outcomes["create"] != outcomes["edit"] == outcomes["repair"]
        assert (outcomes["repair"]["is ours"], outcomes["repair"]["lastLoss"]) == (True, None)
        assert outcomes["delete"] == {"inventory": []}
        return outcomes

    def live_through(self, fault, undisturbed):
        """Takes each step through one of faults.py, and returns how many faults that injected."""
        injected = 0
        for seed, (name, step) in enumerate(STEPS.items()):
            try:
                injected += fault(self, step, seed)
                outcome = self.outcome()
                assert outcome == undisturbed[name], f"{outcome} is not {undisturbed[name]}"
            except Exception as error:
                error.add_note(f"The step was: {name}")
                raise
        assert self.creates() == 1
        assert injected > 0
        return injected

    def _story(self):
        calls = self.account.calls()
        told = [call for call in calls if call.write or call.fault not in (None, "lag")]
        lines = [
            f"{call.time - calls[0].time:6.1f} s {call.operation} {call.status} "
            f"{call.error or ''} {call.fault or ''}"
            for call in told[-40:]
        ]
        return "\n".join(["Writes and faults:", *lines])


class Step(NamedTuple):
    act: Callable
    wait: Callable


STEPS = {
    "create": Step(Life.create, Life.ready),
    "edit": Step(Life.edit, Life.ready),
    "repair": Step(Life.tamper, Life.repaired),
    "delete": Step(Life.delete, Life.gone),
}
