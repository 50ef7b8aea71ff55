from typing import ClassVar

from sandbox import eventually
from tests.operator.kinds.base import TAG_QUOTAS, Field, Kind, Listing, Settings, without
from tests.operator.kinds.ec2.base import case
from tests.operator.kinds.ec2.site import site_of
from tests.operator.tenant import OWNER, REGION

SIZE = {"minSize": 1, "maxSize": 3}
MIX = {
    "onDemandBaseCapacity": 1,
    "onDemandPercentageAboveBaseCapacity": 20,
    "spotAllocationStrategy": "capacity-optimized",
    "overrides": [{"instanceType": "m6i.large"}, {"instanceType": "m5.large"}],
}
DEFAULTS = {
    "capacityRebalance": False,
    "healthCheckType": "EC2",
    "healthCheckGracePeriod": 0,
    "maxInstanceLifetime": 0,
    "protectFromScaleIn": False,
    "terminationPolicies": ["Default"],
    "suspendedProcesses": [],
    "instanceTags": {},
}


def template_in(group):
    mixed = group.get("MixedInstancesPolicy", {}).get("LaunchTemplate", {})
    return group.get("LaunchTemplate") or mixed["LaunchTemplateSpecification"]


def mix_in(group):
    if not (policy := group.get("MixedInstancesPolicy")):
        return None
    shares, types = policy["InstancesDistribution"], policy["LaunchTemplate"]["Overrides"]
    return [
        shares["OnDemandBaseCapacity"],
        shares["OnDemandPercentageAboveBaseCapacity"],
        shares["SpotAllocationStrategy"],
        *(" ".join(each.values()) for each in types),
    ]


def tag(name, key, value, *, propagates=False):
    resource = {"ResourceId": name, "ResourceType": "auto-scaling-group"}
    return resource | {"Key": key, "Value": value, "PropagateAtLaunch": propagates}


def tags_in(group, *, propagates):
    tags = group["Tags"]
    return {each["Key"]: each["Value"] for each in tags if each["PropagateAtLaunch"] == propagates}


class AutoScalingGroup(Kind):
    kind = "AutoScalingGroup"
    api_version = "autoscaling.aws.windlass.dev/v1beta1"
    first_read = "DescribeAutoScalingGroups"
    create_call, delete_call = "CreateAutoScalingGroup", "DeleteAutoScalingGroup"
    not_found = None
    listings = (
        Listing(
            "instance",
            "ec2",
            "describe_instances",
            "Reservations[].Instances[] | [?State.Name != 'terminated'].InstanceId",
        ),
        Listing(
            "AutoScalingGroup",
            "autoscaling",
            "describe_auto_scaling_groups",
            "AutoScalingGroups[].AutoScalingGroupName",
        ),
    )
    holds_data = False
    quotas: ClassVar = TAG_QUOTAS | {"mixedInstancesPolicy.overrides": 40, "targetGroupArns": 50}

    def __init__(self):
        self.fields = {"launching": self.launching, "settings": self.settings, "spot": self.spot}

    def least(self, account, name):
        site = site_of(account, name)
        source = {"launchTemplate": site.template(), "subnetIds": [site.subnet()]}
        return {"region": REGION, "scalingConfig": SIZE} | source

    def rich(self, account, name):
        return self.least(account, name) | {
            "scalingConfig": SIZE | {"initialSize": 2},
            "mixedInstancesPolicy": MIX,
            "capacityRebalance": True,
            "suspendedProcesses": ["AZRebalance"],
            "instanceRefresh": {"minHealthyPercentage": 50},
            "tags": {"team": "platform"},
        }

    def edit(self, account, name):
        return {"launchTemplate": site_of(account, name).template(2), "suspendedProcesses": []}

    def everything(self, account):
        pages = account.client("autoscaling").get_paginator("describe_auto_scaling_groups")
        return pages.paginate().build_full_result()["AutoScalingGroups"]

    def item(self, account, name):
        [found] = (
            each for each in self.everything(account) if each["AutoScalingGroupName"] == name
        )
        return found

    def inventory(self, account):
        return sorted(each["AutoScalingGroupName"] for each in self.everything(account))

    def snapshot(self, account, name):
        site, group = site_of(account, name), self.item(account, name)
        template, tags = template_in(group), tags_in(group, propagates=False)
        return {
            "template": site.labelled([template["LaunchTemplateId"], template["Version"]]),
            "mix": mix_in(group),
            "subnets": sorted(site.labelled(group["VPCZoneIdentifier"].split(","))),
            "size": [group["MinSize"], group["DesiredCapacity"], group["MaxSize"]],
            "targets": sorted(site.labelled(group["TargetGroupARNs"])),
            "capacityRebalance": group.get("CapacityRebalance", False),
            "healthCheckType": group["HealthCheckType"],
            "healthCheckGracePeriod": group["HealthCheckGracePeriod"],
            "maxInstanceLifetime": group.get("MaxInstanceLifetime", 0),
            "protectFromScaleIn": group["NewInstancesProtectedFromScaleIn"],
            "terminationPolicies": group["TerminationPolicies"],
            "suspendedProcesses": [each["ProcessName"] for each in group["SuspendedProcesses"]],
            "instanceTags": tags_in(group, propagates=True),
            "tags": {key: value for key, value in tags.items() if key != OWNER},
        }

    def tags(self, account, name):
        return tags_in(self.item(account, name), propagates=False)

    def set_tags(self, account, name, tags):
        client, present = account.client("autoscaling"), self.tags(account, name)
        stale = [key for key in present if key not in tags and not key.startswith("aws:")]
        if stale:
            client.delete_tags(Tags=[tag(name, key, present[key]) for key in stale])
        if fresh := tags.items() - present.items():
            client.create_or_update_tags(Tags=[tag(name, *each) for each in fresh])

    def create(self, account, name):
        site = site_of(account, name)
        account.client("autoscaling").create_auto_scaling_group(
            AutoScalingGroupName=name,
            LaunchTemplate={"LaunchTemplateId": site.template()["id"], "Version": "1"},
            VPCZoneIdentifier=site.subnet(),
            MinSize=SIZE["minSize"],
            MaxSize=SIZE["maxSize"],
        )

    def race(self, account, call):
        params = {key: value for key, value in call.params.items() if key != "Tags"}
        account.client("autoscaling", call.region).create_auto_scaling_group(**params)

    def destroy(self, account, name):
        def arns():
            return [each["AutoScalingGroupARN"] for each in self.everything(account)]

        arn, client = self.item(account, name)["AutoScalingGroupARN"], account.client("autoscaling")
        client.delete_auto_scaling_group(AutoScalingGroupName=name, ForceDelete=True)
        eventually(lambda: arn not in arns(), what=f"{name} to go")

    def launching(self, account, name):
        site = site_of(account, name)
        weighted = [{"instanceType": "m5.large", "weightedCapacity": 2}]
        first = {"mixedInstancesPolicy": {"overrides": weighted}}
        after_first = {
            "template": ["template", "1"],
            "mix": [0, 100, "lowest-price", "m5.large 2"],
            "subnets": ["subnet-a"],
            "size": [1, 1, 3],
        }
        second = {
            "launchTemplate": site.template(2),
            "mixedInstancesPolicy": MIX,
            "subnetIds": [site.subnet("c"), site.subnet("b")],
            "scalingConfig": {"minSize": 2, "desiredSize": 5, "maxSize": 6},
        }
        after_second = {
            "template": ["template", "2"],
            "mix": [1, 20, "capacity-optimized", "m6i.large", "m5.large"],
            "subnets": ["subnet-b", "subnet-c"],
            "size": [2, 5, 6],
        }

        def tamper(name):
            account.client("autoscaling").update_auto_scaling_group(
                AutoScalingGroupName=name,
                LaunchTemplate={"LaunchTemplateId": site.template()["id"], "Version": "$Latest"},
                VPCZoneIdentifier=site.subnet("a"),
                MinSize=0,
                MaxSize=1,
            )

        first, second = (first, after_first), (second, after_second)
        finally_ = after_first | {"mix": None, "size": [1, 3, 3]}
        return case(self, account, "scalingConfig", first, second, tamper, finally_)

    def spot(self, account, name):
        mix = {"overrides": MIX["overrides"]}
        first = {"spotInstancePools": 2, "spotMaxPrice": "0.10"}
        second = {"spotInstancePools": 4, "spotMaxPrice": "0.25"}
        second |= {"onDemandAllocationStrategy": "lowest-price"}

        def read(name):
            shares = self.item(account, name)["MixedInstancesPolicy"]["InstancesDistribution"]
            keys = ("SpotInstancePools", "SpotMaxPrice", "OnDemandAllocationStrategy")
            return [shares.get(key) for key in keys]

        def tamper(name):
            account.client("autoscaling").update_auto_scaling_group(
                AutoScalingGroupName=name,
                MixedInstancesPolicy={"InstancesDistribution": {"SpotMaxPrice": "9"}},
            )

        return Field(
            "mixedInstancesPolicy.spotMaxPrice",
            ({"mixedInstancesPolicy": mix | first}, [2, "0.1", "prioritized"]),
            ({"mixedInstancesPolicy": mix | second}, [4, "0.25", "lowest-price"]),
            read,
            tamper,
            [2, None, "lowest-price"],
            {"mixedInstancesPolicy": mix},
        )

    def settings(self, account, name):
        site = site_of(account, name)
        first = DEFAULTS | {"suspendedProcesses": ["HealthCheck"], "instanceTags": {"old": "1"}}
        second = {
            "capacityRebalance": True,
            "healthCheckType": "ELB",
            "healthCheckGracePeriod": 120,
            "maxInstanceLifetime": 86400,
            "protectFromScaleIn": True,
            "terminationPolicies": ["OldestLaunchTemplate", "NewestInstance"],
            "suspendedProcesses": ["AZRebalance", "ScheduledActions"],
            "instanceTags": {"pool": "gpu"},
        }

        def declared(fields, label):
            arns = [site.target_group(label)]
            return fields | {"targetGroupArns": arns}, fields | {"targets": [label]}

        def tamper(name):
            client, group = account.client("autoscaling"), {"AutoScalingGroupName": name}
            reversed_ = second["terminationPolicies"][::-1]
            client.update_auto_scaling_group(**group, TerminationPolicies=reversed_)
            client.suspend_processes(**group, ScalingProcesses=["Launch"])
            client.resume_processes(**group, ScalingProcesses=["AZRebalance"])
            client.attach_load_balancer_target_groups(
                **group, TargetGroupARNs=[site.target_group("blue")]
            )
            stray = tag(name, "stray", "x", propagates=True)
            client.create_or_update_tags(Tags=[tag(name, "pool", "gpu"), stray])

        both = declared(first, "blue"), declared(second, "green")
        finally_ = DEFAULTS | {"targets": ["green"]}
        return case(self, account, "terminationPolicies", *both, tamper, finally_)


AUTO_SCALING_GROUP = AutoScalingGroup()


def _group(account, name, policy, **options):
    def plant():
        account.client("autoscaling").update_auto_scaling_group(
            AutoScalingGroupName=name, MixedInstancesPolicy=policy, DefaultCooldown=77
        )

    def read():
        group = AUTO_SCALING_GROUP.item(account, name)
        mixed = group["MixedInstancesPolicy"]
        shares = without(mixed["InstancesDistribution"], "OnDemandBaseCapacity")
        return group["DefaultCooldown"], mixed["LaunchTemplate"]["Overrides"], shares

    return Settings(plant, read, **options)


@AUTO_SCALING_GROUP.unmodelled_case
def own_templates(account, name):
    own = {"LaunchTemplateId": site_of(account, name).template()["id"], "Version": "2"}
    overrides = [
        {"InstanceType": "m6i.large"},
        {"InstanceType": "m5.large", "LaunchTemplateSpecification": own},
    ]
    shares = {"SpotMaxPrice": "0.05", "OnDemandAllocationStrategy": "lowest-price"}
    return _group(
        account,
        name,
        {"LaunchTemplate": {"Overrides": overrides}, "InstancesDistribution": shares},
        start={"mixedInstancesPolicy": MIX},
        edit={"mixedInstancesPolicy": MIX | {"onDemandBaseCapacity": 2}, "capacityRebalance": True},
    )


@AUTO_SCALING_GROUP.unmodelled_case
def types_by_attributes(account, name):
    needs = {"InstanceRequirements": {"VCpuCount": {"Min": 2}, "MemoryMiB": {"Min": 4096}}}
    return _group(
        account,
        name,
        {"LaunchTemplate": {"Overrides": [needs]}},
        start={"mixedInstancesPolicy": without(MIX, "overrides")},
        edit={"mixedInstancesPolicy": MIX},
        refused_for="InstanceRequirements",
    )
