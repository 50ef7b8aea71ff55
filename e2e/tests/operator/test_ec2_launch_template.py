"""A launch template's user data, interfaces and versions."""

import email
import json
import tomllib

import pytest

from sandbox import ApiError
from tests.operator.kinds.autoscaling import AUTO_SCALING_GROUP, template_in
from tests.operator.kinds.ec2 import LAUNCH_TEMPLATE
from tests.operator.kinds.ec2.launch_options import STORED_ON_A_HOST, STORED_SPOT
from tests.operator.kinds.ec2.launch_template import CLUSTER
from tests.operator.kinds.ec2.site import IMAGE, site_of
from tests.operator.tenant import unique

NODE = {
    "cluster": CLUSTER,
    "labels": {"example.com/pool": "gpu"},
    "taints": [{"key": "gpu", "value": "yes", "effect": "NoSchedule"}],
    "maxPods": 58,
}


def data(it):
    return LAUNCH_TEMPLATE.data(it.tenant.account, it.name)


def versions(it):
    """The default and the latest."""
    item = LAUNCH_TEMPLATE.item(it.tenant.account, it.name)
    return item["DefaultVersionNumber"], item["LatestVersionNumber"]


def test_bottlerocket_gets_toml_with_the_users_settings_merged_in(tenant):
    more = (
        "[settings.kubernetes]\nmax-pods = 20\n[settings.host-containers.admin]\nenabled = true\n"
    )
    bootstrap = NODE | {"family": "Bottlerocket"}
    it = tenant.make(LAUNCH_TEMPLATE, eksBootstrap=bootstrap, userData=more).ready()
    assert tomllib.loads(data(it)["UserData"])["settings"] == {
        "host-containers": {"admin": {"enabled": True}},
        "kubernetes": {
            "cluster-name": "prod",
            "api-server": CLUSTER["endpoint"],
            "cluster-certificate": "Q0E=",
            "cluster-dns-ip": "172.20.0.10",
            "max-pods": 20,
            "node-labels": {"example.com/pool": "gpu"},
            "node-taints": {"gpu": ["yes:NoSchedule"]},
        },
    }
    it.passes()
    assert versions(it) == (1, 1)


def test_al2023_gets_a_node_config_and_then_the_users_script(tenant):
    script, bootstrap = "#!/bin/sh\necho hello\n", NODE | {"family": "AL2023"}
    it = tenant.make(LAUNCH_TEMPLATE, eksBootstrap=bootstrap, userData=script).ready()
    config, more = email.message_from_string(data(it)["UserData"]).get_payload()
    assert (more.get_content_type(), more.get_payload()) == ("text/x-shellscript", script)
    assert config.get_content_type() == "application/node.eks.aws"
    flags = ["--node-labels=example.com/pool=gpu", "--register-with-taints=gpu=yes:NoSchedule"]
    assert json.loads(config.get_payload())["spec"] == {
        "cluster": {
            "name": "prod",
            "apiServerEndpoint": CLUSTER["endpoint"],
            "certificateAuthority": "Q0E=",
            "cidr": "172.20.0.0/16",
        },
        "kubelet": {"config": {"maxPods": 58}, "flags": flags},
    }


def test_raw_user_data_is_sent_as_it_is_and_shown_nowhere(tenant):
    it = tenant.make(LAUNCH_TEMPLATE, userData="token=hunter2\r\n").ready()
    assert data(it)["UserData"] == "token=hunter2\r\n"
    LAUNCH_TEMPLATE.supersede(tenant.account, it.name)
    it.repaired("userData")
    it.event("UpdatedExternalResource", saying="userData")
    assert "hunter2" not in json.dumps([it.status, it.events()])


def test_efa_interfaces_carry_the_groups_so_that_a_group_can_launch(tenant):
    name = unique()
    group = site_of(tenant.account, name).group()
    cards = [
        {"deviceIndex": 0, "interfaceType": "efa", "associatePublicIpAddress": False},
        {"deviceIndex": 1, "networkCardIndex": 1, "interfaceType": "efa-only"},
    ]
    fields = {"imageId": IMAGE, "securityGroupIds": [group], "networkInterfaces": cards}
    it = tenant.make(LAUNCH_TEMPLATE, name, **fields)
    launcher = {"launchTemplate": None, "launchTemplateRef": {"name": name}}
    tenant.make(AUTO_SCALING_GROUP, name, **launcher).ready()
    each = {"Groups": [group], "DeleteOnTermination": True}
    primary = {"InterfaceType": "efa", "AssociatePublicIpAddress": False}
    assert data(it)["NetworkInterfaces"] == [
        each | primary | {"DeviceIndex": 0, "NetworkCardIndex": 0},
        each | {"DeviceIndex": 1, "NetworkCardIndex": 1, "InterfaceType": "efa-only"},
    ]
    assert versions(it) == (1, 1)


def test_groups_follow_an_edit_and_never_drift(tenant):
    account = tenant.account
    it = tenant.make(LAUNCH_TEMPLATE, imageId=IMAGE)
    launcher = {"launchTemplate": None, "launchTemplateRef": {"name": it.name}}
    group = tenant.make(AUTO_SCALING_GROUP, instanceRefresh={}, **launcher).ready()

    mark = account.mark()
    with account.deny(operation="ModifyLaunchTemplate"):
        LAUNCH_TEMPLATE.supersede(account, it.name)
        it.stalled("AccessDenied")
        group.passes(1)
        assert it.status["atProvider"]["version"] == "1"
    it.passes(1)
    assert versions(it.ready()) == (1, 2)
    assert account.writes(mark, service="autoscaling") == []

    with account.lose_reply(operation="CreateLaunchTemplateVersion", times=1):
        it.declare(instanceType="m6i.large").ready()
    group.event("UpdatedExternalResource", saying="launchTemplate")
    followed = template_in(AUTO_SCALING_GROUP.item(account, group.name))["Version"]
    assert (versions(it), followed) == ((3, 3), "3")
    assert "lastRepair" not in group.status


def test_a_repair_keeps_a_setting_without_a_field_that_came_with_the_drift(tenant):
    it = tenant.make(LAUNCH_TEMPLATE).ready().pause()
    before, protected = data(it), {"DisableApiTermination": True}
    LAUNCH_TEMPLATE.supersede(tenant.account, it.name, **protected)
    it.resume().repaired("instanceType")
    assert data(it) == before | protected


def test_settings_that_were_never_declared_make_no_new_version(tenant):
    it = tenant.make(LAUNCH_TEMPLATE, networkInterfaces=[{"deviceIndex": 0}]).ready().pause()
    by_hand = STORED_ON_A_HOST | {"ImageId": IMAGE, "BlockDeviceMappings": []}
    by_hand |= {"InstanceMarketOptions": STORED_SPOT["InstanceMarketOptions"]}
    LAUNCH_TEMPLATE.supersede(tenant.account, it.name, **by_hand)
    mark = tenant.account.mark()
    it.declare(imageId=IMAGE).resume().passes(1)
    assert it.ready().status["atProvider"]["version"] == "2"
    assert tenant.account.writes(mark) == []


def test_settings_that_exclude_each_other_are_refused_at_apply(tenant):
    needs = {"vcpuCount": {"min": 2}, "memoryMib": {"min": 1024}}
    disk = {"deviceName": "/dev/xvda", "ebs": {"kmsKeyIdRef": {"name": "nodes"}}}
    backwards = needs | {"memoryGibPerVcpu": {"min": 2.5, "max": 2}}
    refused = {
        "either instanceType or": {"instanceRequirements": needs},
        "min cannot exceed": {"instanceType": None, "instanceRequirements": backwards},
        "both nitroEnclaves": {"nitroEnclaves": True, "hibernation": True},
        "together": {"cpuOptions": {"coreCount": 2}},
        "needs encrypted": {"blockDeviceMappings": [disk]},
        "beside a reservation": {
            "capacityReservationId": "cr-1",
            "capacityReservationPreference": "open",
        },
    }
    for saying, fields in refused.items():
        with pytest.raises(ApiError, match=saying):
            tenant.make(LAUNCH_TEMPLATE, **fields)


def test_a_group_launches_spot_instances_by_attributes_but_not_in_a_mix(tenant):
    fields = {
        "imageId": IMAGE,
        "instanceType": None,
        "instanceRequirements": {"vcpuCount": {"min": 2}, "memoryMib": {"min": 4096}},
        "instanceMarketOptions": {"marketType": "spot"},
    }
    it = tenant.make(LAUNCH_TEMPLATE, **fields)
    launcher = {"launchTemplate": None, "launchTemplateRef": {"name": it.name}}
    group = tenant.make(AUTO_SCALING_GROUP, **launcher).ready()
    mark = tenant.account.mark()
    group.declare(mixedInstancesPolicy={"onDemandBaseCapacity": 1})
    group.stalled("InvalidSpec", saying="Remove instanceMarketOptions")
    assert tenant.account.writes(mark) == []
    it.declare(instanceMarketOptions=None)
    group.ready()
