"""Random edits, drift, kills and faults. When they stop, the cloud holds what is declared."""

import time
from contextlib import ExitStack
from random import Random
from statistics import median

import pytest

from sandbox import KubeProxy, Operator, eventually
from sandbox.records import FAULTS
from tests.resilience.fleet import ACTIONS, Fleet
from tests.resilience.life import PATIENCE, run_arguments

CLOUD_FAULT_RATE = 0.2
KUBERNETES_FAULT_RATE = 0.05
TICK_SECONDS = 0.0625
# The kills fall in this first share of the run. One process lives through the rest.
SHARE_WITH_KILLS = 0.35
KILLS_A_MINUTE = 2
# Every action must have happened, which takes more ticks on a busy machine than the clock allows.
EXTRA_TICKS = 5000
MIB = 2**20
STARTED = "started installation="


class Soak:
    def __init__(self, fleet, operator, proxy, random):
        self.fleet, self.operator, self.proxy, self.random = fleet, operator, proxy, random
        self.kills = self.dropped_watches = 0

    def churn(self, seconds):
        """Returns the operator's memory at each tick."""
        memory, end = [], time.monotonic() + seconds
        while (now := time.monotonic()) < end:
            self.operator.check_running()
            memory.append(self.operator.anonymous_memory())
            self.fleet.churn()
            if self.random.random() < 0.01:
                self.dropped_watches += self.proxy.drop_watches(expire=self.random.random() < 0.5)
            time.sleep(max(0, now + TICK_SECONDS - time.monotonic()))
        return memory

    def churn_with_kills(self, seconds, kills):
        lives = [self.random.uniform(1, 3) for _ in range(kills)]
        for life in lives:
            self.churn(seconds * life / sum(lives))
            self.operator.kill()
            self.kills += 1
            self.start_operator()

    def start_operator(self):
        """It exits if its first requests to Kubernetes fail, and a kubelet would then try again."""
        operator, poll = self.operator, max(5, len(self.fleet.subjects) // 12)
        starts = operator.log().count(STARTED)

        def has_started():
            if not operator.running:
                assert "cannot use the Kubernetes API" in operator.log().splitlines()[-1]
                operator.restart()
            return operator.log().count(STARTED) > starts

        operator.start(*run_arguments(f"{poll}s"), "--sweep=3s", env=self.proxy.operator_env)
        eventually(has_started, timeout=PATIENCE, what="the operator to start")

    def churn_until_all_has_happened(self):
        for _ in range(EXTRA_TICKS):
            if set(self.fleet.done) == set(ACTIONS) and self.dropped_watches:
                return
            self.churn(TICK_SECONDS)
        pytest.fail(f"some things never happened: {self.fleet.done}")


def listed(counts):
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


@pytest.mark.timeout(0)  # Its length is an option, and each of its waits has a limit.
def test_everything_converges_and_memory_stays_flat(request, tmp_path, cluster, gateway, figure):
    seed, minutes, size = (
        request.config.getoption(f"--soak-{name}") for name in ("seed", "minutes", "objects")
    )
    fleet = Fleet(cluster, gateway, size, Random(seed))
    with ExitStack() as stack:
        for tenant in fleet.tenants:
            tenant.account.configure(enforce_rates=True, page_size=3, deletion_seconds=1)
            stack.callback(tenant.leave)
        proxy = stack.enter_context(KubeProxy(tmp_path, cluster))
        operator = stack.enter_context(Operator(tmp_path, cluster, gateway))
        soak = Soak(fleet, operator, proxy, Random(seed))
        soak.start_operator()

        cloud = gateway.chaos(seed, CLOUD_FAULT_RATE, hang_seconds=2)
        kubernetes = proxy.chaos(seed, KUBERNETES_FAULT_RATE)
        with cloud, kubernetes:
            fleet.apply()
            kills = max(1, round(minutes * KILLS_A_MINUTE))
            soak.churn_with_kills(minutes * 60 * SHARE_WITH_KILLS, kills)
            memory = soak.churn(minutes * 60 * (1 - SHARE_WITH_KILLS))
            soak.churn_until_all_has_happened()

        # The first third is the new process filling its caches and pools.
        third = len(memory) // 3
        early, late = median(memory[third : third * 3 // 2 + 1]), median(memory[-third // 2 :])
        kinds = len({each.kind for each in fleet.subjects})
        spread = f"{size} objects of {kinds} kinds, {len(fleet.tenants)} accounts"
        figure(f"soak, seed {seed}: {spread}, {minutes:g} min")
        figure(f"soak, actions: {listed(fleet.done)}, kills {soak.kills}")
        figure(f"soak, cloud faults: {listed(cloud.injected())}")
        dropped = {"dropped watches": soak.dropped_watches}
        figure(f"soak, Kubernetes faults: {listed(dict(kubernetes.injected()) | dropped)}")
        figure(f"soak, anonymous memory: {early / MIB:.1f} MiB early, {late / MIB:.1f} MiB late")

        calm = time.monotonic()
        eventually(fleet.discrepancies, equals=[], timeout=PATIENCE, what="the fleet to converge")
        figure(f"soak, converged within {time.monotonic() - calm:.0f} s of the last fault")
        assert [str(each) for each in fleet.subjects if each.reports_a_false_loss()] == []
        assert "panicked" not in operator.log()
        assert set(cloud.injected()) == set(FAULTS)
        assert kubernetes.calls()
        assert late <= early * 1.15 + 2 * MIB
