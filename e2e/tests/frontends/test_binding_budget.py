"""TargetGroupBindings are polled under the read budget, and their changes are not held to it."""

from tests.frontends.sources import POD_PORT
from tests.frontends.targets import OwnGroup, at
from tests.operator.pacing import STARVED, Witness
from tests.operator.tenant import Tenant


def test_polls_wait_for_the_budget_and_a_new_pod_does_not(idle_site, gateway):
    site = idle_site.start(*STARVED, poll=None)
    space, groups = site.space(), [OwnGroup(site, f"group-{number}") for number in range(3)]
    app = space.app("web", pods=1)
    for binding in [group.bind(space, "web") for group in groups]:
        binding.ready()
    with Tenant(site.cluster, gateway.new_account()) as neighbour:
        witness = Witness(neighbour)
        witness.polls(2)
        mark = site.account.mark()
        witness.polls(5)
        # Without the budget there would be fifteen.
        assert len(site.account.calls(mark, operation="DescribeTargetHealth")) <= 3

    added = space.pod("web")
    for group in groups:
        group.holds(at(POD_PORT, *app.pods, added))
