"""A cluster's old nodes stay until the new ones that replace them are Ready."""

import pytest

from tests.operator.kinds import BY_NAME
from tests.parallel import together


@pytest.mark.sample("NodeGroup", "AutoScalingGroup", "FargateProfile", only=True)
@together
def test_the_old_group_goes_only_once_the_new_one_is_ready(tenant, kind):
    account = tenant.account
    old = tenant.make(kind).ready()
    fields = old.manifest["spec"]["forProvider"]
    with account.hold("before", operation=kind.create_call) as create:
        new = tenant.make(kind, **fields)
        create.wait()
        old.delete().wait("Reconciling", reason="ReplacementNotReady", saying=new.name)
        assert kind.sent_deletes(account) == []
    new.ready()
    old.gone()
    assert old.name not in kind.inventory(account)


def test_an_auto_scaling_group_is_ready_only_once_an_instance_is_in_service(tenant):
    kind, size = BY_NAME["AutoScalingGroup"], {"minSize": 1, "maxSize": 2}
    old = tenant.make(kind, scalingConfig=size).ready()
    tenant.account.configure(provisioning_seconds=3600)
    new = tenant.make(kind, scalingConfig=size)
    new.wait("Ready", "False", saying="no instance is in service")
    old.delete().wait("Reconciling", reason="ReplacementNotReady")
    assert kind.sent_deletes(tenant.account) == []


def test_a_new_group_of_another_cluster_holds_nothing_up(tenant):
    kind = BY_NAME["NodeGroup"]
    old = tenant.make(kind).ready()
    tenant.make(kind, clusterName="another").wait("Ready", "False")
    old.delete().gone()
