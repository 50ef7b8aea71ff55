"""Bad input to the EC2 kinds and AutoScalingGroup is refused by the name of its field."""

import pytest

from sandbox import ApiError
from tests.operator.kinds import BY_NAME
from tests.operator.kinds.ec2 import NAT_GATEWAY, SECURITY_GROUP_RULE, SUBNET, VPC
from tests.operator.kinds.ec2.launch_template import CLUSTER
from tests.operator.kinds.ec2.site import site_of
from tests.operator.tenant import REGION, unique

PAUSED = {"crossplane.io/paused": "true"}
MALFORMED = [
    ("VPC", {"cidrBlock": "10.0.0.0/33"}, "cidrBlock"),
    ("VPC", {"secondaryCidrBlocks": ["10.1.0.0"]}, "secondaryCidrBlocks[0]"),
    ("Subnet", {"cidrBlock": "10.0.300.0/24"}, "cidrBlock"),
    ("Subnet", {"availabilityZone": "a", "availabilityZoneId": "b"}, "either availabilityZone"),
    ("Subnet", {"ipv6CidrBlock": "2001:db8::/64", "ipv6CidrBlockIndex": 0}, "either ipv6CidrBlock"),
    ("Subnet", {"ipv6Native": True, "ipv6CidrBlockIndex": 0}, "either cidrBlock or ipv6Native"),
    ("Subnet", {"ipv6Native": True}, "ipv6Native needs"),
    ("NATGateway", {"connectivityType": "private", "allocationId": "eipalloc-1"}, "allocationId"),
    ("RouteTable", {"routes": [{"destination": "::/0", "target": "sg-1"}]}, "routes[0].target"),
    ("SecurityGroup", {"ingress": [{"protocol": "all"}]}, "at least one of cidrBlocks"),
    ("SecurityGroup", {"egress": [{"protocol": "tcp", "self": True}]}, "need fromPort"),
    ("SecurityGroupRule", {"protocol": "all"}, "open every port"),
    ("SecurityGroupRule", {"peer": "sg-1"}, "exactly one of cidrBlock"),
    ("LaunchTemplate", {"imageId": "latest"}, "imageId"),
    ("AutoScalingGroup", {"scalingConfig": {"minSize": 4}}, "minSize cannot exceed"),
]
FIXED = [
    ("VPC", "cidrBlock", "10.1.0.0/16"),
    ("Subnet", "vpcId", "vpc-1"),
    ("Subnet", "cidrBlock", "10.0.1.0/24"),
    ("Subnet", "availabilityZone", f"{REGION}a"),
    ("EgressOnlyInternetGateway", "vpcId", "vpc-1"),
    ("NATGateway", "subnetId", "subnet-1"),
    ("NATGateway", "connectivityType", "private"),
    ("RouteTable", "vpcId", "vpc-1"),
    ("SecurityGroup", "description", "Other"),
    ("SecurityGroupRule", "type", "egress"),
]
UNUSABLE = [
    ("VPC", {"cidrBlock": "10.0.0.0/8"}, "cidrBlock"),
    ("VPC", {"secondaryCidrBlocks": ["2001:db8::/56"]}, "secondaryCidrBlocks"),
    ("Subnet", {"cidrBlock": "10.0.0.0/29"}, "cidrBlock"),
    ("RouteTable", {"routes": [{"destination": "1.2.3/8", "target": "igw-1"}]}, "routes"),
    ("LaunchTemplate", {"userData": "팀" * 6000}, "userData"),
    (
        "LaunchTemplate",
        {
            "eksBootstrap": {"cluster": CLUSTER, "family": "Bottlerocket"},
            "userData": "#!/bin/sh\nx",
        },
        "userData",
    ),
    ("AutoScalingGroup", {"tags": {"a": "1"}, "instanceTags": {"a": "1"}}, "instanceTags"),
]


def test_what_the_schema_can_tell_is_refused_at_apply(tenant):
    for kind, declared, saying in MALFORMED:
        with pytest.raises(ApiError) as refusal:
            tenant.make(BY_NAME[kind], "one", annotations=PAUSED, **declared)
        assert saying in refusal.value.message


def test_an_edit_of_a_fixed_field_is_refused_at_apply(tenant):
    for kind, field, value in FIXED:
        it = tenant.example(BY_NAME[kind], "one", annotations=PAUSED)
        with pytest.raises(ApiError, match=rf"forProvider\.{field}.* cannot"):
            it.declare(**{field: value})


def test_what_aws_would_refuse_is_never_sent(tenant):
    made = [(tenant.make(BY_NAME[kind], **declared), field) for kind, declared, field in UNUSABLE]
    for it, field in made:
        it.stalled("InvalidSpec", saying=f"forProvider.{field}")
    assert tenant.account.writes() == []
    for it, _ in made:
        it.delete()
    for it, _ in made:
        it.gone()


def test_a_change_that_only_the_cloud_shows_to_be_impossible_is_refused(tenant):
    account = tenant.account
    vpc, subnet, rule = (tenant.make(each) for each in (VPC, SUBNET, SECURITY_GROUP_RULE))
    gateway = tenant.make(NAT_GATEWAY)
    for each in (vpc, subnet, rule, gateway):
        each.ready()
    mark = account.mark()
    edits = [
        (vpc, {"instanceTenancy": "dedicated"}),
        (subnet, {"availabilityZone": f"{REGION}c"}),
        (gateway, {"allocationId": "eipalloc-1"}),
        (rule, {"peer": site_of(account, rule.name).group(), "cidrBlock": None}),
    ]
    for it, fields in edits:
        assert "second object" in it.declare(**fields).stalled(
            "InvalidSpec", saying=next(iter(fields))
        )
    assert account.writes(mark) == []


def test_a_subnet_that_overlaps_another_says_so(tenant):
    name = unique()
    site_of(tenant.account, name).subnet("a")
    it = tenant.make(SUBNET, name, cidrBlock="10.0.0.0/20")
    it.stalled("RefusedByCloud", saying="conflicts with another subnet")
    it.delete().gone()
