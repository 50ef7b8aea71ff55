"""What the Auto Scaling stand-in refuses, delays and fills in."""

import pytest

from sandbox import eventually, seed
from tests.gateway.support import refused

NAME = {"AutoScalingGroupName": "nodes"}
DATA = {"ImageId": "ami-12345678", "InstanceType": "m5.large"}
TEMPLATE = {"LaunchTemplateName": "nodes", "Version": "1"}


@pytest.fixture
def scaling(account):
    return account.client("autoscaling")


@pytest.fixture
def create(account, scaling):
    def create(data=DATA, **source):
        ec2, subnet = account.client("ec2"), seed.default_subnets(account)[0]["SubnetId"]
        ec2.create_launch_template(LaunchTemplateName="nodes", LaunchTemplateData=data)
        source = source or {"LaunchTemplate": TEMPLATE}
        scaling.create_auto_scaling_group(
            **NAME, **source, MinSize=1, MaxSize=3, VPCZoneIdentifier=subnet
        )

    return create


def described(scaling):
    return scaling.describe_auto_scaling_groups()["AutoScalingGroups"][0]


def test_an_unknown_instance_profile_is_refused(create):
    with refused("ValidationError") as caught:
        create(DATA | {"IamInstanceProfile": {"Name": "nobody"}})
    assert "Invalid IAM Instance Profile name" in str(caught.value)


def test_a_mix_gets_defaults_and_an_update_keeps_what_it_leaves_out(create, scaling):
    overrides = [{"InstanceType": "m6i.large"}]
    choice = {"LaunchTemplateSpecification": TEMPLATE, "Overrides": overrides}
    create(MixedInstancesPolicy={"LaunchTemplate": choice})
    base = {"InstancesDistribution": {"OnDemandBaseCapacity": 1}}
    scaling.update_auto_scaling_group(**NAME, MixedInstancesPolicy=base)
    mix = described(scaling)["MixedInstancesPolicy"]
    assert mix["LaunchTemplate"]["Overrides"] == overrides
    assert mix["InstancesDistribution"] == {
        "OnDemandAllocationStrategy": "prioritized",
        "OnDemandBaseCapacity": 1,
        "OnDemandPercentageAboveBaseCapacity": 100,
        "SpotAllocationStrategy": "lowest-price",
        "SpotInstancePools": 2,
    }


def test_instances_keep_the_group_and_its_subnet_in_use(account, create, scaling):
    create()
    account.configure(deletion_seconds=60)
    with refused("ResourceInUse"):
        scaling.delete_auto_scaling_group(**NAME)
    scaling.delete_auto_scaling_group(**NAME, ForceDelete=True)
    assert described(scaling)["Status"] == "Delete in progress"
    with refused("DependencyViolation"):
        account.client("ec2").delete_subnet(SubnetId=described(scaling)["VPCZoneIdentifier"])


def test_only_a_refresh_replaces_instances_and_only_one_runs(account, create, scaling):
    def versions():
        return [each["LaunchTemplate"]["Version"] for each in described(scaling)["Instances"]]

    create()
    ec2 = account.client("ec2")
    ec2.create_launch_template_version(LaunchTemplateName="nodes", LaunchTemplateData=DATA)
    scaling.update_auto_scaling_group(**NAME, LaunchTemplate=TEMPLATE | {"Version": "2"})
    scaling.suspend_processes(**NAME, ScalingProcesses=["InstanceRefresh"])
    scaling.start_instance_refresh(**NAME)
    with refused("InstanceRefreshInProgress"):
        scaling.start_instance_refresh(**NAME)
    assert versions() == ["1"]
    scaling.resume_processes(**NAME)
    eventually(versions, equals=["2"])


def test_a_mix_refuses_a_template_that_asks_for_spot_instances(create):
    mix = {"LaunchTemplate": {"LaunchTemplateSpecification": TEMPLATE}}
    with refused("InvalidQueryParameter"):
        create(DATA | {"InstanceMarketOptions": {"MarketType": "spot"}}, MixedInstancesPolicy=mix)
