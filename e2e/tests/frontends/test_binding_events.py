"""A binding hears of targets that somebody else registers or deregisters."""

import pytest

from tests.frontends.targets import OwnGroup
from tests.operator.event_queues import EventQueues
from tests.operator.tenant import Tenant


@pytest.mark.unpolled
def test_a_change_of_targets_is_repaired_on_its_event(site):
    space, group = site.space(), OwnGroup(site, "pods")
    with Tenant(site.cluster, site.account) as tenant:
        queues, app = EventQueues(tenant, site.config), space.app("web")
        binding = group.bind(space, "web")
        for tamper in (
            lambda: group.register("192.168.8.250:80"),
            lambda: group.deregister(*app.targets),
        ):
            group.holds(app.targets)
            binding.ready()
            queues.drained()
            tamper()
        group.holds(app.targets)
