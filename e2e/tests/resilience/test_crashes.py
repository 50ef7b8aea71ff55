"""The crash matrix: a kill after each write changes nothing about how things end.

The engine's Rust tests hold the whole matrix for a fake kind, so here it is `exhaustive`.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import pytest

from tests.parallel import side_by_side
from tests.resilience.failpoint import Failpoint, points_in
from tests.resilience.lab import Lab
from tests.resilience.life import PATIENCE, is_gone, is_ready

pytestmark = [pytest.mark.timeout(1200), pytest.mark.any_cloud, pytest.mark.cloud_control]
AT_ONCE = 6


def ends_ready(lab):
    lab.start()
    lab.ready()
    # Ready may date from before the kill, so the new process has to agree with it.
    mark = lab.account.mark()
    lab.it.passes(1)
    lab.ready()
    assert lab.account.writes(mark) == []


def ends_ready_after_one_create(lab):
    ends_ready(lab)
    assert lab.creates() == 1


def ends_gone(lab):
    lab.start()
    lab.gone()
    assert lab.kind.inventory(lab.account) == []


def is_deleted_while_down(lab):
    """A create whose reply was never seen is also missed by the next read."""
    calls = [call for call in lab.account.calls() if call.service != "sts"]
    lab.delete()
    with ExitStack() as faults:
        if any(map(lab.kind.is_create, calls[-1:])) and lab.kind.is_marked:
            faults.enter_context(lab.kind.seem_absent(lab.account))
        elif any(map(lab.kind.is_create, calls)) and "operation" not in lab.it.status["record"]:
            is_deleted_by_hand_if_asked(lab)
        ends_gone(lab)


def is_deleted_by_hand_if_asked(lab):
    """Without a mark or a request token, nothing proves whose the resource is."""
    if not lab.kind.is_marked and lab.it.status["record"]["stage"] == "Requested":
        lab.start()
        lab.it.wait("Stalled", reason="Unconfirmed", timeout=PATIENCE)
        lab.operator.stop()
        assert lab.kind.sent_deletes(lab.account) == []
        lab.kind.destroy(lab.account, lab.it.name)


def is_applied_again_once_gone(lab):
    ends_gone(lab)
    mark = lab.account.mark()
    lab.create()
    lab.ready()
    lab.it.passes(1)
    assert lab.account.writes(mark, operation="Delete*") == []


def is_forced_out_and_applied_again(lab):
    """The new object inherits whatever the deletion had not reached."""
    lab.force_out()
    mark = lab.account.mark()
    lab.create()
    ends_ready(lab)
    assert lab.account.writes(mark, operation="Delete*") == []


@dataclass
class Phase:
    act: Callable
    finished: Callable
    # What follows the kill. It starts the operator again.
    sequel: Callable


PHASES = {
    "create": Phase(Lab.create, is_ready, ends_ready_after_one_create),
    "update": Phase(Lab.edit, is_ready, ends_ready_after_one_create),
    "delete": Phase(Lab.delete, is_gone, ends_gone),
    "create-then-delete": Phase(Lab.create, is_ready, is_deleted_while_down),
    "delete-then-apply": Phase(Lab.delete, is_gone, is_applied_again_once_gone),
    "delete-force-apply": Phase(Lab.delete, is_gone, is_forced_out_and_applied_again),
}


def run(new_lab, phase, point, expected=None):
    """Returns the writes up to the kill, whether there was one, and how things ended."""
    with new_lab() as lab:
        if phase.act is not Lab.create:
            lab.create()
            lab.ready()
            # So that the last events of the create are not counted.
            lab.it.passes(1)
            lab.it.event("ReconcileRequestHandled")
        failpoint = Failpoint(lab, point)
        phase.act(lab)
        failpoint.run_until(partial(phase.finished, lab.it))
        writes = list(failpoint.writes)
        try:
            phase.sequel(lab)
            outcome = lab.outcome()
            assert outcome.get("is ours", True)
            assert not outcome.get("lastLoss")
            assert expected is None or outcome == expected
        except Exception as error:
            error.add_note(f"Before the operator went down, it wrote: {', '.join(writes)}")
            raise
        return writes, failpoint.triggered, outcome


@pytest.mark.sample("LoadBalancer")
@pytest.mark.aws_only("a container has no parts")
@pytest.mark.parametrize("name", ["create-then-delete", "delete-force-apply"])
def test_a_resource_of_several_parts_may_be_left_half_made_or_half_deleted(
    new_lab, name, figure, kind
):
    kill_after_each_write(new_lab, kind, name, figure, only=is_in_cloud)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", [name for name in PHASES if name.startswith("create")])
def test_a_kill_after_any_write_of_a_create_changes_nothing(new_lab, kind, name, figure):
    kill_after_each_write(new_lab, kind, name, figure)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", [name for name in PHASES if not name.startswith("create")])
def test_a_kill_after_any_later_write_changes_nothing(new_lab, kind, name, figure):
    kill_after_each_write(new_lab, kind, name, figure)


def is_in_cloud(point):
    """A write to Kubernetes is named by several words, and one to the cloud by its operation."""
    return " " not in point[0]


def kill_after_each_write(new_lab, kind, name, figure, only=None):
    if name == "delete-force-apply" and not kind.is_marked:
        pytest.skip("the record was the only proof of ownership, and it has been forced out")
    trial = partial(run, new_lab, PHASES[name])
    writes, _, expected = trial(None)
    tried, fatal, known = set(), [], set(points_in(writes))
    # Timing can add a write of the status, so each run may show a point that none has before.
    while untried := sorted(filter(only, known - tried)):
        tried.update(untried)
        trials = {point: partial(trial, point, expected) for point in untried}
        for point, (seen, killed, _) in side_by_side(trials, AT_ONCE).items():
            known.update(points_in(seen))
            fatal += [point] if killed else []

    in_kubernetes = [point for point in fatal if not is_in_cloud(point)]
    in_cloud = set(filter(is_in_cloud, points_in(writes)))
    assert in_kubernetes or only
    assert in_cloud
    assert in_cloud <= set(fatal)
    figure(
        f"crash points, {kind.kind} {name}: {len(fatal)} "
        f"({len(fatal) - len(in_kubernetes)} cloud, {len(in_kubernetes)} Kubernetes)"
    )
