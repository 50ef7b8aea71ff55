"""Under each fault, an object's life ends each step as it does without the fault."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pytest

from tests.resilience import faults
from tests.resilience.lab import Lab, side_by_side

pytestmark = pytest.mark.timeout(1200)


class Step(NamedTuple):
    act: Callable
    wait: Callable


LIFE = {
    "create": Step(Lab.create, Lab.ready),
    "edit": Step(Lab.edit, Lab.ready),
    "repair": Step(Lab.tamper, Lab.repaired),
    "delete": Step(Lab.delete, Lab.gone),
}


@pytest.fixture
def undisturbed(new_lab):
    """How each step ends without a fault."""
    outcomes = {}
    with new_lab() as lab:
        for name, step in LIFE.items():
            step.act(lab)
            step.wait(lab)
            outcomes[name] = lab.outcome()
    assert outcomes["create"] != outcomes["edit"] == outcomes["repair"]
    assert (outcomes["repair"]["is ours"], outcomes["repair"]["lastLoss"]) == (True, None)
    assert outcomes["delete"] == {"inventory": []}
    return outcomes


def live_through(new_lab, undisturbed, fault):
    injected = 0
    with new_lab() as lab:
        for seed, (name, step) in enumerate(LIFE.items()):
            try:
                injected += fault(lab, step, seed)
                assert lab.outcome() == undisturbed[name]
            except Exception as error:
                error.add_note(f"The step was: {name}")
                raise
        assert lab.creates() == 1
        assert injected > 0
    return injected


@pytest.mark.parametrize("side", ["cloud", "Kubernetes"])
def test_no_fault_changes_how_things_end(new_lab, undisturbed, kind, side, figure):
    table = faults.CLOUD if side == "cloud" else faults.KUBERNETES
    trials = {
        name: partial(live_through, new_lab, undisturbed, fault)
        for name, fault in table.items()
        if name not in faults.CANNOT_MEET.get(kind.kind, ())
    }
    survived = side_by_side(trials, len(trials))
    counts = ", ".join(f"{name} {count}" for name, count in survived.items())
    figure(f"faults survived, {kind.kind}, {side}: {counts}")


def test_a_restart_of_the_api_server_changes_nothing(new_lab, undisturbed, kind, figure):
    restarts = live_through(new_lab, undisturbed, faults.api_server_restart)
    figure(f"faults survived, {kind.kind}, API server restarts: {restarts}")
