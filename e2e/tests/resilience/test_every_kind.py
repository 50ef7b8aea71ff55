"""Kills and faults for every kind. The kinds share an operator, so this costs few starts."""

from contextlib import suppress
from functools import partial

import pytest

from sandbox import Operator, eventually
from tests.operator.kinds import GENERATED
from tests.parallel import in_step, side_by_side
from tests.resilience import faults
from tests.resilience.life import STEPS, Life, is_gone, is_ready, run_arguments

pytestmark = [pytest.mark.timeout(1200), pytest.mark.any_cloud, pytest.mark.cloud_control]
RUN = run_arguments("4s")
# No step of any kind needs nearly so many.
MOST_ROUNDS = 40
# While one kind settles, the others' held calls must not reach their deadline and be passed over.
ROUND_SECONDS = 10


@pytest.fixture
def new_life(cluster, gateway):
    return partial(Life, cluster, gateway)


@pytest.fixture
def operator(tmp_path, cluster, gateway):
    with Operator(tmp_path, cluster, gateway) as running:
        running.start(*RUN)
        yield running
        assert "panicked" not in running.log()


@pytest.fixture
def undisturbed(operator, new_life, kinds, outcomes):
    def live(kind):
        with new_life(kind) as life:
            outcomes[kind] = life.undisturbed()

    side_by_side({kind.kind: partial(live, kind) for kind in kinds if kind not in outcomes})
    return outcomes


def kill_at_each_write(life, operator, finished):
    """Starts the operator and kills it at its first write, until it has none left to make."""
    kills = 0
    for _ in range(MOST_ROUNDS):
        # Only the reply to a create, or to its repeat, gives Cloud Control's request token.
        fatal = "[!C]*" if life.kind in GENERATED and kills >= 2 else "*"
        with life.account.hold("after", write=True, operation=fatal, times=None) as held:
            operator.start(*RUN)
            with suppress(TimeoutError):
                eventually(lambda: held.calls() or finished(life.it), timeout=ROUND_SECONDS)
            operator.kill()
        if held.calls():
            kills += 1
        elif finished(life.it):
            return kills
    raise AssertionError("it cannot get on without the reply to a write")


@pytest.mark.every_kind
def test_a_life_in_which_every_cloud_write_is_fatal_ends_like_any_other(
    operator, new_life, kinds, undisturbed, figure
):
    def live(kind, operator):
        kills = {}
        with new_life(kind) as life:
            for name, finished in {"create": is_ready, "edit": is_ready, "delete": is_gone}.items():
                STEPS[name].act(life)
                kills[name] = kill_at_each_write(life, operator, finished)
                assert kills[name] > 0
                assert life.outcome() == undisturbed[kind][name]
            assert life.creates() == 1
        return ", ".join(f"{name} {number}" for name, number in kills.items())

    operator.stop()
    trials = {kind.kind: partial(live, kind) for kind in kinds}
    for name, kills in in_step(trials, operator=operator).items():
        figure(f"fatal cloud writes, {name}: {kills}")


@pytest.mark.every_kind
def test_a_life_under_mixed_faults_ends_like_any_other(new_life, kinds, undisturbed, figure):
    def live(kind):
        with new_life(kind) as life:
            return life.live_through(faults.all_at_once, undisturbed[kind])

    survived = side_by_side({kind.kind: partial(live, kind) for kind in kinds})
    figure("mixed faults survived: " + ", ".join(f"{k} {n}" for k, n in survived.items()))
