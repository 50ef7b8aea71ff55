"""A kill before or after any write of a create neither loses the password nor resets it."""

from functools import partial

import pytest

from sandbox import eventually
from tests.operator.databases import CONNECTED, can_log_in, passwords_sent
from tests.operator.kinds.rds import CLUSTER, INSTANCE
from tests.parallel import side_by_side
from tests.resilience.failpoint import Failpoint, points_in
from tests.resilience.life import PATIENCE, is_ready
from tests.resilience.test_crashes import AT_ONCE, is_in_cloud

pytestmark = pytest.mark.timeout(1200)


def after(point, lab):
    failpoint = Failpoint(lab, point)
    lab.create()
    failpoint.run_until(partial(is_ready, lab.it))
    lab.start()
    return failpoint.writes if point is None else failpoint.triggered


def before_the_password_is_stored(lab):
    with lab.kubernetes.refuse(resource="secrets", write=True) as refused:
        lab.create()
        refused.wait(timeout=PATIENCE)
        lab.operator.kill()
    assert passwords_sent(lab.account) == []
    lab.start()
    return True


def before_the_connection_secret(lab):
    with lab.account.hold("after", operation=lab.kind.create_call) as create:
        lab.create()
        create.wait(timeout=PATIENCE)
        with lab.kubernetes.refuse(resource="secrets", write=True) as refused:
            create.release()
            refused.wait(timeout=PATIENCE)
            lab.operator.kill()
    lab.start()
    return True


def before_a_call(operation, lab):
    """The call arrives late, when the next process has already looked for its result."""
    with lab.account.hold("before", operation=operation) as held:
        lab.create()
        held.wait(timeout=PATIENCE)
        lab.operator.kill()
        mark = lab.account.mark()
        lab.start()
        eventually(lambda: lab.account.calls(mark, operation=lab.kind.first_read), timeout=PATIENCE)
    return True


def keeps_its_password(new_lab, is_rich, crash):
    with new_lab() as lab:
        lab.it = lab.tenant.draft(lab.kind, rich=is_rich, spec=CONNECTED)
        result = crash(lab)
        lab.ready()
        lab.it.passes(1)
        password = can_log_in(lab.tenant, lab.kind, lab.it.name)
        assert set(passwords_sent(lab.account)) == {(lab.kind.create_call, password)}
        assert lab.creates() == 1
        return result


@pytest.mark.parametrize(
    ("kind", "is_rich"),
    [
        pytest.param(INSTANCE, False, id="DBInstance"),
        pytest.param(INSTANCE, True, id="DBInstance-groups", marks=pytest.mark.exhaustive),
        pytest.param(CLUSTER, True, id="DBCluster-groups", marks=pytest.mark.exhaustive),
    ],
)
def test_a_kill_at_any_write_of_a_create_keeps_the_password(new_lab, kind, is_rich, figure):
    trial = partial(keeps_its_password, new_lab, is_rich)
    points = [each for each in points_in(trial(partial(after, None))) if "events" not in each[0]]
    crashes = {f"after {point}": partial(after, point) for point in points}
    crashes |= {
        f"before {it[0]}": partial(before_a_call, it[0]) for it in filter(is_in_cloud, points)
    }
    crashes |= {
        it.__name__: it for it in (before_the_password_is_stored, before_the_connection_secret)
    }
    killed = side_by_side({name: partial(trial, it) for name, it in crashes.items()}, AT_ONCE)
    # Timing decides how often the status is written, so only such a point may be missed.
    assert [name for name, was in killed.items() if not was and "status" not in name] == []
    assert {("create secrets", 1), ("create secrets", 2), (kind.create_call, 1)} <= set(points)
    figure(f"crash points that keep the password, {kind.kind}: {sum(killed.values())}")
