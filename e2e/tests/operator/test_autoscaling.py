"""What is particular to AutoScalingGroup."""

from sandbox import eventually
from tests.operator.kinds.autoscaling import AUTO_SCALING_GROUP, SIZE
from tests.operator.kinds.ec2.site import IMAGE, site_of
from tests.operator.tenant import unique


def described(it):
    return AUTO_SCALING_GROUP.item(it.tenant.account, it.name)


def launched_from(it):
    """The template version of each instance in service."""
    serving = (each for each in described(it)["Instances"] if each["LifecycleState"] == "InService")
    return [each["LaunchTemplate"]["Version"] for each in serving]


def by_hand(it, operation, **params):
    client = it.tenant.account.client("autoscaling")
    return getattr(client, operation)(AutoScalingGroupName=it.name, **params)


def test_an_autoscalers_resize_is_not_drift(tenant):
    account = tenant.account
    it = tenant.make(AUTO_SCALING_GROUP, scalingConfig={"maxSize": 6, "initialSize": 2}).ready()
    assert described(it)["DesiredCapacity"] == 2
    mark = account.mark()
    by_hand(it, "set_desired_capacity", DesiredCapacity=5)
    it.passes(1)
    assert account.writes(mark) == []
    assert not {"drift", "lastRepair"} & set(it.status)

    it.declare(scalingConfig={"minSize": 1, "maxSize": 8, "initialSize": 3}).ready()
    [update] = account.writes(mark)
    assert "DesiredCapacity" not in update.params
    it.declare(scalingConfig={"minSize": 1, "maxSize": 4}).ready()
    assert described(it)["DesiredCapacity"] == 4


def test_instances_are_replaced_only_with_instance_refresh(tenant):
    account, it = tenant.account, tenant.make(AUTO_SCALING_GROUP).ready()
    site = site_of(account, it.name)
    eventually(lambda: launched_from(it), equals=["1"])
    it.declare(launchTemplate=site.template(2)).ready().passes(1)
    assert launched_from(it) == ["1"]

    it.declare(instanceRefresh={"minHealthyPercentage": 50, "instanceWarmup": 30})
    eventually(lambda: launched_from(it), equals=["2"])
    it.ready().declare(launchTemplate=site.template(1))
    eventually(lambda: launched_from(it), equals=["1"])
    it.ready().passes(1)
    starts = [call.params["Preferences"] for call in account.writes(operation="StartInstance*")]
    assert starts == [{"MinHealthyPercentage": 50, "InstanceWarmup": 30}] * 2
    assert (it.warnings(), it.status.get("lastRepair")) == ([], None)


def test_a_refresh_does_not_hold_up_the_size_and_a_cancelled_one_is_not_repeated(tenant):
    account, held = tenant.account, ["InstanceRefresh"]
    it = tenant.make(AUTO_SCALING_GROUP, instanceRefresh={}, suspendedProcesses=held).ready()
    eventually(lambda: launched_from(it), equals=["1"])
    it.declare(launchTemplate=site_of(account, it.name).template(2))
    it.wait("Reconciling", reason="Updating")
    by_hand(it, "update_auto_scaling_group", MaxSize=1)
    eventually(lambda: described(it)["MaxSize"], equals=SIZE["maxSize"])
    assert it.conditions()["Ready"]["status"] == "True"

    by_hand(it, "cancel_instance_refresh")
    it.stalled("UpdateFailed", saying="Cancelled")
    tenant.polls(AUTO_SCALING_GROUP, it.name, 2)
    assert len(account.writes(operation="StartInstanceRefresh")) == 1
    it.declare(suspendedProcesses=[])
    eventually(lambda: launched_from(it), equals=["2"])
    it.ready()


def test_protected_instances_are_replaced_if_the_refresh_says_so(tenant):
    refresh = {"scaleInProtectedInstances": "Refresh"}
    it = tenant.make(AUTO_SCALING_GROUP, protectFromScaleIn=True, instanceRefresh=refresh).ready()
    eventually(lambda: launched_from(it), equals=["1"])
    it.declare(launchTemplate=site_of(tenant.account, it.name).template(2))
    eventually(lambda: launched_from(it), equals=["2"])
    assert it.ready().warnings() == []


def test_an_undeclared_mix_outlives_a_new_template_version(tenant):
    it = tenant.make(AUTO_SCALING_GROUP).ready()
    site = site_of(tenant.account, it.name)
    template = {"LaunchTemplateId": site.template()["id"], "Version": "1"}
    choice = {"LaunchTemplateSpecification": template, "Overrides": [{"InstanceType": "c5.large"}]}
    by_hand(it, "update_auto_scaling_group", MixedInstancesPolicy={"LaunchTemplate": choice})
    it.declare(launchTemplate=site.template(2)).ready()
    found = AUTO_SCALING_GROUP.snapshot(tenant.account, it.name)
    assert (found["template"][1], found["mix"]) == ("2", [0, 100, "lowest-price", "c5.large"])


def test_a_group_waits_for_an_instance_profile_that_aws_does_not_know_yet(tenant):
    account, profile = tenant.account, unique("seed")
    data = {"ImageId": IMAGE, "InstanceType": "m5.large", "IamInstanceProfile": {"Name": profile}}
    made = account.client("ec2").create_launch_template(
        LaunchTemplateName=profile, LaunchTemplateData=data
    )
    template = {"id": made["LaunchTemplate"]["LaunchTemplateId"]}
    it = tenant.make(AUTO_SCALING_GROUP, launchTemplate=template)
    it.wait("Reconciling", reason="NotPropagated", saying=profile)
    account.client("iam").create_instance_profile(InstanceProfileName=profile)
    assert it.ready().warnings() == []


def test_deletion_scales_in_whatever_holds_the_instances_and_never_forces(tenant):
    account = tenant.account
    account.configure(deletion_seconds=1)
    holds = {"protectFromScaleIn": True, "suspendedProcesses": ["Terminate"]}
    it = tenant.make(AUTO_SCALING_GROUP, **holds).ready()
    eventually(lambda: launched_from(it), equals=["1"])
    it.delete().gone()
    assert (AUTO_SCALING_GROUP.inventory(account), it.warnings()) == ([], [])
    deletes = account.writes(operation="DeleteAutoScalingGroup")
    assert not any(call.params.get("ForceDelete") for call in deletes)
