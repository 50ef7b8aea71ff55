import pytest

from sandbox import eventually, seed
from tests.gateway.support import content, forward, refused, tag_dict, tag_list


def describe(elb, arn):
    return elb.describe_load_balancers(LoadBalancerArns=[arn])["LoadBalancers"][0]


def set_attributes(elb, arn, values):
    elb.modify_load_balancer_attributes(LoadBalancerArn=arn, Attributes=tag_list(values))


def test_repeating_a_create_returns_the_first_resource_with_its_own_tags(elb, make):
    def create_all(owner):
        tags = tag_list({"by": owner})
        balancer = make.balancer(Tags=tags)
        return [balancer, make.group(Tags=tags), make.listener(balancer, Tags=tags)]

    arns = create_all("first")
    assert create_all("second") == arns
    arns.append(make.rule(arns[2], Tags=tag_list({"by": "first"})))
    described = elb.describe_tags(ResourceArns=arns)["TagDescriptions"]
    assert [tag_dict(each["Tags"]) for each in described] == [{"by": "first"}] * 4
    with refused("DuplicateLoadBalancerName"):
        make.balancer(Scheme="internal")
    with refused("DuplicateTargetGroupName"):
        make.group(Port=81)
    with refused("DuplicateListener"):
        make.listener(arns[0], forward(arns[1]))


@pytest.mark.parametrize("name", ["a" * 33, "-a", "a-", "a.b", "internal-a"])
def test_bad_names_are_refused(make, name):
    with refused("ValidationError"):
        make.balancer(name)


def test_an_alb_needs_two_zones_with_one_subnet_each(account, make):
    zone = seed.default_subnets(account)[0]["AvailabilityZone"]
    twin = account.client("ec2").create_subnet(
        VpcId=make.vpc, CidrBlock="172.31.200.0/24", AvailabilityZone=zone
    )["Subnet"]["SubnetId"]
    for extra, code in [
        ([], "ValidationError"),
        ([twin], "InvalidConfigurationRequest"),
        (["subnet-0"], "SubnetNotFound"),
    ]:
        with refused(code):
            make.balancer(Subnets=[make.subnets[0], *extra])


def test_a_balancer_provisions_and_then_is_active(account, elb, make):
    quick = make.balancer("quick")
    account.configure(provisioning_seconds=600)
    slow = make.balancer("slow")
    eventually(lambda: describe(elb, quick)["State"], equals={"Code": "active"})
    assert describe(elb, slow)["State"] == {"Code": "provisioning"}
    account.set_balancer_state(slow, "failed", "no room")
    assert describe(elb, slow)["State"] == {"Code": "failed", "Reason": "no room"}


def test_only_an_alb_gets_a_default_security_group(account, elb, make):
    alb, nlb = make.balancer(), make.balancer("edge", Type="network")
    assert ":loadbalancer/net/edge/" in nlb
    assert describe(elb, nlb)["Scheme"] == "internet-facing"
    given = account.client("ec2").describe_security_groups(
        GroupIds=describe(elb, alb)["SecurityGroups"]
    )
    assert [group["GroupName"] for group in given["SecurityGroups"]] == ["default"]
    groups = [seed.security_group(account)]
    elb.set_security_groups(LoadBalancerArn=alb, SecurityGroups=groups)
    assert describe(elb, alb)["SecurityGroups"] == groups
    with refused("InvalidConfigurationRequest"):
        elb.set_security_groups(LoadBalancerArn=nlb, SecurityGroups=groups)


def test_subnets_and_address_type_can_change(account, elb, make):
    arn = make.balancer()
    elb.set_subnets(LoadBalancerArn=arn, Subnets=make.subnets[1:3])
    with refused("ValidationError"):
        elb.set_ip_address_type(LoadBalancerArn=arn, IpAddressType="dualstack")
    seed.add_ipv6(account)
    elb.set_ip_address_type(LoadBalancerArn=arn, IpAddressType="dualstack")
    changed = describe(elb, arn)
    assert [zone["SubnetId"] for zone in changed["AvailabilityZones"]] == make.subnets[1:3]
    assert changed["IpAddressType"] == "dualstack"


def test_an_nlb_takes_elastic_ips(account, elb, make):
    address = account.client("ec2").allocate_address(Domain="vpc")
    mappings = [{"SubnetId": make.subnets[0], "AllocationId": address["AllocationId"]}]
    arn = make.balancer(Type="network", Subnets=[], SubnetMappings=mappings)
    assert describe(elb, arn)["AvailabilityZones"][0]["LoadBalancerAddresses"] == [
        {"AllocationId": address["AllocationId"], "IpAddress": address["PublicIp"]}
    ]


def test_attributes_have_defaults_and_limits_by_type(elb, make):
    alb, nlb = make.balancer(), make.balancer("edge", Type="network")
    idle = "idle_timeout.timeout_seconds"
    assert (
        tag_dict(elb.describe_load_balancer_attributes(LoadBalancerArn=alb)["Attributes"])[idle]
        == "60"
    )
    for arn, values in [(nlb, {idle: "90"}), (alb, {idle: "4001"}), (alb, {"made.up": "1"})]:
        with refused("ValidationError"):
            set_attributes(elb, arn, values)
    with refused("InvalidConfigurationRequest"):
        set_attributes(
            elb, alb, {"access_logs.s3.enabled": "true", "access_logs.s3.bucket": "none"}
        )


def test_deletion_respects_protection_takes_listeners_and_frees_groups(elb, make):
    arn, group = make.balancer(), make.group()
    listener = make.listener(arn, forward(group))
    set_attributes(elb, arn, {"deletion_protection.enabled": "true"})
    with refused("OperationNotPermitted"):
        elb.delete_load_balancer(LoadBalancerArn=arn)
    set_attributes(elb, arn, {"deletion_protection.enabled": "false"})
    for _ in range(2):
        elb.delete_load_balancer(LoadBalancerArn=arn)
    with refused("ListenerNotFound"):
        elb.describe_listeners(ListenerArns=[listener])
    assert elb.describe_target_groups()["TargetGroups"][0]["LoadBalancerArns"] == []


def test_one_missing_member_fails_a_describe(elb, make):
    arn = make.balancer()
    make.group()
    with refused("LoadBalancerNotFound"):
        elb.describe_load_balancers(Names=["web", "gone"])
    with refused("TargetGroupNotFound"):
        elb.describe_target_groups(Names=["pods", "gone"])
    with refused("LoadBalancerNotFound"):
        elb.describe_tags(ResourceArns=[arn, arn + "0"])
    with refused("ValidationError"):
        elb.describe_tags(ResourceArns=[arn] * 21)


def test_lists_page(account, elb, make):
    account.configure(page_size=2)
    for name in "abc":
        make.group(name)
    pages = elb.get_paginator("describe_target_groups").paginate()
    names = [[group["TargetGroupName"] for group in page["TargetGroups"]] for page in pages]
    assert names == [["a", "b"], ["c"]]


def test_tags_are_added_and_removed_but_never_system_ones(account, elb, make):
    arns = [make.group(Tags=tag_list({"a": "1"}))]
    account.plant_tags(arns[0], {"aws:stack": "s"})
    elb.add_tags(ResourceArns=arns, Tags=tag_list({"b": ""}))
    elb.remove_tags(ResourceArns=arns, TagKeys=["a"])
    with refused("ValidationError"):
        elb.remove_tags(ResourceArns=arns, TagKeys=["aws:stack"])
    with refused("TooManyTags"):
        elb.add_tags(ResourceArns=arns, Tags=tag_list({f"k{n}": "" for n in range(50)}))
    tags = elb.describe_tags(ResourceArns=arns)["TagDescriptions"][0]["Tags"]
    assert tag_dict(tags) == {"aws:stack": "s", "b": ""}


def test_a_balancer_has_one_web_acl_or_none(account, make):
    waf, arn = account.client("wafv2"), make.balancer()
    for acl in (seed.web_acl(account), seed.web_acl(account)):
        waf.associate_web_acl(WebACLArn=acl, ResourceArn=arn)
        assert waf.get_web_acl_for_resource(ResourceArn=arn)["WebACL"]["ARN"] == acl
    waf.disassociate_web_acl(ResourceArn=arn)
    assert content(waf.get_web_acl_for_resource(ResourceArn=arn)) == {}
