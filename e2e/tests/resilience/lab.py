"""One object with an operator, a namespace and an account to itself, so that many run at once."""

import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from sandbox import CloudRelay, KubeProxy, Operator, eventually
from tests.operator.kinds.elb import local_name
from tests.operator.tenant import OWNER, Tenant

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


def owner_tag(it):
    installation = it.api.get("Namespace", "kube-system")["metadata"]["uid"]
    return f"{installation}/{it.kind}/{it.tenant.namespace}/{it.name}"


class Lab:
    def __init__(self, directory, cluster, gateway, kind):
        self.kind, self.account = kind, gateway.new_account()
        self.plural = f"{kind.kind.lower()}s"
        self.tenant = Tenant(cluster, self.account)
        self.it = self.tenant.draft(kind, rich=True)
        self.kubernetes = KubeProxy(directory, cluster, confine_to=self.tenant.namespace)
        self.cloud = CloudRelay(gateway)
        self.operator = Operator(directory, cluster, gateway)

    def __enter__(self):
        with ExitStack() as stack:
            stack.callback(self.tenant.leave)
            for part in (self.kubernetes, self.cloud, self.operator):
                stack.enter_context(part)
            self.start()
            self.tenant.config.wait("Ready", timeout=PATIENCE)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, _, error, __):
        with self._cleanup:
            if error:
                error.add_note(self._story())
            assert "panicked" not in self.operator.log()

    def start(self):
        env = self.kubernetes.operator_env | self.cloud.operator_env
        self.operator.start(*run_arguments("4s"), env=env)

    def create(self):
        self.it.apply()

    def edit(self):
        self.it.declare(**(self.kind.edit(self.account, self.it.name) | {"tags": TAGS}))

    def tamper(self):
        """Drift from what `edit` declared."""
        self.kind.add_tags(self.account, self.it.name, {"team": "x", "stray": "y"})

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
        def tags():
            return self.kind.user_tags(self.account, self.it.name)

        eventually(tags, equals=TAGS, timeout=PATIENCE, what="the drift to be repaired")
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
            found["is ours"] = kind.tags(self.account, name).get(OWNER) == owner_tag(self.it)
            found["lastLoss"] = self.it.status.get("lastLoss")
        return found

    def creates(self):
        """Those that the cloud accepted. It accepts a repeat too, which no inventory shows."""
        sent = self.account.writes(operation=self.kind.create_call)
        return len([call for call in sent if call.status == 200])

    def _story(self):
        calls = self.account.calls()
        told = [call for call in calls if call.write or call.fault not in (None, "lag")]
        lines = [
            f"{call.time - calls[0].time:6.1f} s {call.operation} {call.status} "
            f"{call.error or ''} {call.fault or ''}"
            for call in told[-40:]
        ]
        return "\n".join([f"The log is {self.operator.log_path}. Writes and faults:", *lines])


def side_by_side(trials, at_once):
    """Runs named functions in threads, so that their waits overlap. Reports every failure."""
    with ThreadPoolExecutor(at_once) as pool:
        futures = {name: pool.submit(trial) for name, trial in trials.items()}
    failures = [
        f"--- {name}\n{''.join(traceback.format_exception(error, limit=-5))}"
        for name, future in futures.items()
        if (error := future.exception())
    ]
    if failures:
        pytest.fail("\n".join([f"{len(failures)} of {len(trials)} failed", *failures]), False)
    return {name: future.result() for name, future in futures.items()}
