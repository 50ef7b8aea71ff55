"""Under each fault, an object's life ends each step as it does without the fault."""

from functools import partial

import pytest

from tests.parallel import side_by_side
from tests.resilience import faults
from tests.resilience.life import STEPS

pytestmark = [pytest.mark.timeout(1200), pytest.mark.any_cloud, pytest.mark.cloud_control]


@pytest.fixture
def undisturbed(new_lab, kind, outcomes):
    """How each step ends without a fault."""
    if kind not in outcomes:
        with new_lab() as lab:
            outcomes[kind] = lab.undisturbed()
    return outcomes[kind]


def live_through(new_lab, undisturbed, fault):
    with new_lab() as lab:
        return lab.live_through(fault, undisturbed)


def live_through_each(table, new_lab, undisturbed, kind):
    trials = {
        name: partial(live_through, new_lab, undisturbed, fault)
        for name, fault in table.items()
        if kind.kind in faults.ONLY_FOR.get(name, [kind.kind])
    }
    return ", ".join(f"{name} {count}" for name, count in side_by_side(trials).items())


@pytest.mark.sample("Bucket", "LoadBalancer")
def test_no_fault_of_the_cloud_changes_how_things_end(new_lab, undisturbed, kind, figure):
    counts = live_through_each(faults.PROVIDER, new_lab, undisturbed, kind)
    figure(f"faults survived, {kind.kind}, cloud: {counts}")


@pytest.mark.one_kind
def test_a_restart_of_the_api_server_during_a_create_changes_nothing(new_lab, undisturbed):
    with new_lab() as lab:
        faults.api_server_restart(lab, STEPS["create"], 0)
        assert (lab.outcome(), lab.creates()) == (undisturbed["create"], 1)


# The engine's Rust tests hold the rest for a fake kind. Every real kind meets the transient faults
# mixed, in test_every_kind.py.
@pytest.mark.exhaustive
def test_no_transient_fault_changes_how_things_end(new_lab, undisturbed, kind, figure):
    counts = live_through_each(faults.TRANSIENT, new_lab, undisturbed, kind)
    figure(f"faults survived, {kind.kind}, transient: {counts}")


@pytest.mark.exhaustive
def test_no_fault_of_kubernetes_changes_how_things_end(new_lab, undisturbed, kind, figure):
    counts = live_through_each(faults.KUBERNETES, new_lab, undisturbed, kind)
    figure(f"faults survived, {kind.kind}, Kubernetes: {counts}")


@pytest.mark.exhaustive
def test_a_restart_of_the_api_server_changes_nothing(new_lab, undisturbed, kind, figure):
    restarts = live_through(new_lab, undisturbed, faults.api_server_restart)
    figure(f"faults survived, {kind.kind}, API server restarts: {restarts}")
