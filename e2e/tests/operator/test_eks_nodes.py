"""What is particular to node groups, Fargate profiles and access entries."""

import pytest

from sandbox import ApiError, eventually
from tests.operator.kinds.eks import ACCESS_ENTRY, FARGATE_PROFILE, NODE_GROUP
from tests.operator.kinds.eks.common import VERSION, role, seeded_cluster, subnets, update
from tests.operator.tenant import unique


def template(account, **data):
    made = account.client("ec2").create_launch_template(
        LaunchTemplateName=unique(), LaunchTemplateData=data
    )
    return made["LaunchTemplate"]["LaunchTemplateId"]


def add_version(account, id_, **data):
    ec2 = account.client("ec2")
    ec2.create_launch_template_version(LaunchTemplateId=id_, LaunchTemplateData=data)


def test_an_autoscalers_resize_is_not_drift(tenant):
    account = tenant.account
    it = tenant.make(NODE_GROUP, scalingConfig={"maxSize": 6, "initialSize": 2}).ready()

    def size():
        return NODE_GROUP.describe(account, it.name)["scalingConfig"]["desiredSize"]

    assert size() == 2
    address, mark = NODE_GROUP.address(account, it.name), account.mark()
    update(account, "update_nodegroup_config", **address, scalingConfig={"desiredSize": 5})
    it.passes(1)
    assert account.writes(mark) == []
    assert not {"drift", "lastRepair"} & set(it.ready().status)

    it.declare(scalingConfig={"minSize": 1, "maxSize": 8, "initialSize": 3}).ready()
    assert size() == 5
    # Not even the size that was read is sent, since the autoscaler may have changed it since.
    assert "desiredSize" not in account.writes(mark)[0].params["scalingConfig"]
    it.declare(scalingConfig={"minSize": 1, "maxSize": 4}).ready()
    assert size() == 4
    assert it.warnings() == []


def test_a_new_template_version_replaces_the_nodes_without_upgrading_them(tenant):
    account, id_ = tenant.account, template(tenant.account, InstanceType="m6i.large")
    it = tenant.make(NODE_GROUP, launchTemplate={"id": id_, "version": "1"}, forceUpdate=True)
    cluster = seeded_cluster(account, it.ready().name)
    update(account, "update_cluster_version", name=cluster, version="1.35")
    add_version(account, id_, InstanceType="m7i.large")

    it.declare(launchTemplate={"id": id_, "version": "2"}).ready()
    found = NODE_GROUP.describe(account, it.name)
    assert (found["launchTemplate"]["version"], found["version"]) == ("2", VERSION)
    [replacement] = account.writes(operation="Update*")
    assert replacement.params["force"] is True

    it.declare(launchTemplate={"id": template(account, InstanceType="m5.large"), "version": "1"})
    it.stalled("InvalidSpec", saying="launchTemplate.id")
    assert len(account.writes(operation="Update*")) == 1


def test_a_template_that_eks_prohibits_is_refused_by_setting_before_any_write(tenant):
    account, id_ = tenant.account, template(tenant.account, InstanceType="m6i.large")
    first = {"id": id_, "version": "1"}
    it = tenant.make(NODE_GROUP, launchTemplate=first, instanceTypes=["m5.large"])
    it.stalled("InvalidSpec", saying="has an instanceType")
    it.declare(instanceTypes=None).ready()
    prohibited = {
        "capacityType: SPOT": {"InstanceMarketOptions": {"MarketType": "spot"}},
        "instanceProfile": {"IamInstanceProfile": {"Name": "nodes"}},
        "SubnetId": {"NetworkInterfaces": [{"DeviceIndex": 0, "SubnetId": subnets(account)[0]}]},
        "hibernation": {"HibernationOptions": {"Configured": True}},
        "instanceInitiatedShutdownBehavior": {"InstanceInitiatedShutdownBehavior": "stop"},
        "instanceRequirements": {
            "InstanceRequirements": {"VCpuCount": {"Min": 2}, "MemoryMiB": {"Min": 1024}}
        },
    }
    for number, (saying, data) in enumerate(prohibited.items(), start=2):
        add_version(account, id_, **data)
        it.declare(launchTemplate=first | {"version": str(number)})
        it.wait("Stalled", reason="InvalidSpec", saying=saying)
    assert [call.operation for call in account.writes()] == ["CreateNodegroup"]


def test_a_new_group_cannot_start_below_its_clusters_version(tenant):
    account, it = tenant.account, tenant.draft(NODE_GROUP, version=VERSION)
    update(account, "update_cluster_version", name=seeded_cluster(account, it.name), version="1.35")
    it.apply().stalled("InvalidSpec", saying="Declare 1.35")
    assert account.writes() == []
    it.declare(version="1.35").ready()


def test_a_launch_template_goes_with_twenty_instance_types_at_most(tenant):
    types = [f"m{number}.large" for number in range(21)]
    used = {"id": template(tenant.account, EbsOptimized=True), "version": "1"}
    with pytest.raises(ApiError, match="20 instanceTypes at most"):
        tenant.make(NODE_GROUP, launchTemplate=used, instanceTypes=types)
    tenant.make(NODE_GROUP, launchTemplate=used, instanceTypes=types[:20]).ready()


def test_nodes_with_an_image_of_their_own_take_a_new_one(tenant):
    account, id_ = tenant.account, template(tenant.account, ImageId="ami-0123456789abcdef0")
    it = tenant.make(NODE_GROUP, launchTemplate={"id": id_, "version": "1"}).ready()
    add_version(account, id_, ImageId="ami-0fedcba9876543210")
    it.declare(launchTemplate={"id": id_, "version": "2"}).ready()
    assert it.status["atProvider"]["releaseVersion"] == "ami-0fedcba9876543210"
    assert it.warnings() == []


def test_a_failed_replacement_is_not_repeated_and_other_edits_go_on(tenant):
    account = tenant.account
    it = tenant.example(NODE_GROUP).ready()
    account.configure(eks_failure="Reached max retries while trying to evict pods")
    it.declare(releaseVersion=f"{VERSION}.2-20260601").stalled("UpdateFailed", saying="evict pods")
    account.configure(eks_failure="")

    address = NODE_GROUP.address(account, it.name)
    update(account, "update_nodegroup_config", **address, labels={"removeLabels": ["pool"]})
    eventually(lambda: NODE_GROUP.describe(account, it.name)["labels"], equals={"pool": "general"})
    tenant.polls(NODE_GROUP, it.name)
    it.wait("Stalled", reason="UpdateFailed", saying="evict pods")
    assert len(account.writes(operation="UpdateNodegroupVersion")) == 1

    it.declare(forceUpdate=True).ready()
    assert it.status["atProvider"]["releaseVersion"] == f"{VERSION}.2-20260601"


@pytest.mark.parametrize(
    ("kind", "at_apply"),
    [
        (NODE_GROUP, {"instanceTypes": ["c5.large"], "capacityType": "ON_DEMAND", "diskSize": 9}),
        (FARGATE_PROFILE, {"selectors": [{"namespace": "other"}], "clusterName": "other"}),
    ],
    ids=["NodeGroup", "FargateProfile"],
)
def test_an_edit_of_a_fixed_field_is_refused_by_name(tenant, kind, at_apply):
    it = tenant.example(kind).ready()
    declared = it.manifest
    for field, value in at_apply.items():
        with pytest.raises(ApiError, match=rf"forProvider\.{field}"):
            it.declare(**{field: value})
        it.manifest = declared
    it.declare(subnetIds=subnets(tenant.account)[1:]).stalled("InvalidSpec", saying="subnetIds")
    assert len(tenant.account.writes()) == 1


def test_fargate_profiles_of_one_cluster_wait_for_their_turns(tenant):
    account, first = tenant.account, tenant.draft(FARGATE_PROFILE)
    second = tenant.draft(FARGATE_PROFILE, clusterName=seeded_cluster(account, first.name))
    account.configure(provisioning_seconds=600, deletion_seconds=600)
    first.apply().wait("Reconciling", reason="Provisioning")
    second.apply().wait("Reconciling", reason="CloudBusy")
    account.configure(provisioning_seconds=0)
    second.ready()

    first.ready().delete().wait("Reconciling", reason="Deleting")
    second.delete().wait("Reconciling", reason="CloudBusy")
    account.configure(deletion_seconds=0)
    for each in (first, second):
        each.gone()
        assert each.warnings() == []
    assert FARGATE_PROFILE.inventory(account) == []


def test_the_entry_that_eks_made_for_a_node_group_is_not_taken(tenant):
    account, nodes = tenant.account, tenant.make(NODE_GROUP).ready()
    entry = {"clusterName": seeded_cluster(account, nodes.name), "principalArn": role(account)}
    it = tenant.make(ACCESS_ENTRY, **entry, type="EC2_LINUX")
    it.stalled("NotOwned")
    it.delete().gone()
    assert account.client("eks").describe_access_entry(**entry)["accessEntry"]["tags"] == {}


def test_an_entry_for_nobody_names_whom_it_waits_for(tenant):
    nobody = f"arn:aws:iam::{tenant.account.id}:role/nobody"
    it = tenant.make(ACCESS_ENTRY, principalArn=nobody)
    it.wait("Reconciling", reason="NotPropagated", saying=f"Check that {nobody} exists")


def test_an_edit_of_an_entrys_groups_keeps_the_user_name_that_is_not_declared(tenant):
    account, it = tenant.account, tenant.make(ACCESS_ENTRY).ready()
    address = ACCESS_ENTRY.address(account, it.name)
    account.client("eks").update_access_entry(**address, username="by-hand")
    it.declare(kubernetesGroups=["viewers"]).ready()
    found = ACCESS_ENTRY.describe(account, it.name)
    assert (found["username"], found["kubernetesGroups"]) == ("by-hand", ["viewers"])
