"""Sweeps and events for generated kinds. Nothing else causes a read here."""

import pytest

from sandbox import eventually
from tests.operator.event_queues import EventQueues
from tests.operator.test_sweeps import sweeps

GROUP = "AWS::Logs::LogGroup"


@pytest.fixture
def run_arguments():
    return "run", "--poll", "1h", "--sweep", "1s"


def reads(account, mark):
    return account.calls(mark, operation="GetResource")


def test_a_sweep_finds_tag_drift_and_an_unlisted_resource_costs_no_read(tenant, operator):
    operator.turn_on(GROUP)
    account, cloud = tenant.account, tenant.account.cloud_control
    listed, unlisted = (tenant.generated(GROUP, tags={"team": "web"}) for _ in range(2))
    arn = listed.apply().ready().status["atProvider"]["arn"].removesuffix(":*")
    account.configure(index_overrides={arn.replace(listed.name, unlisted.name): None})
    unlisted.apply().ready()
    mark = account.mark()
    sweeps(account, 3)
    assert reads(account, mark) == []

    tags = cloud.resources(GROUP)[listed.name]["Tags"]
    changed = [tag | {"Value": "ops"} if tag["Key"] == "team" else tag for tag in tags]
    cloud.tamper(GROUP, listed.name, Tags=changed)
    assert listed.repaired("tags.team")["actual"] == "ops"


def test_an_event_wakes_what_it_names_and_the_repair_wakes_nothing(tenant, operator):
    operator.turn_on(GROUP)
    account, queues = tenant.account, EventQueues(tenant, by_hand=True)
    it = tenant.generated(GROUP, retentionInDays=7).apply().ready()
    queues.drained()
    account.cloud_control.update(GROUP, it.name, RetentionInDays=1)
    assert it.repaired("retentionInDays")["actual"] == "1"
    eventually(lambda: it.status["lastRepair"].get("action"), equals="UpdateResource")
    it.ready()
    queues.drained()
    mark = account.mark()
    sweeps(account, 2)
    assert reads(account, mark) == []
