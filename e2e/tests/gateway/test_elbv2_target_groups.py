import pytest

from sandbox import eventually, seed
from tests.gateway.support import NOT_FOUND, forward, refused, tag_dict, tag_list


def describe(elb, arn):
    return elb.describe_target_groups(TargetGroupArns=[arn])["TargetGroups"][0]


def health(elb, group):
    found = elb.describe_target_health(TargetGroupArn=group)["TargetHealthDescriptions"]
    return {each["Target"]["Port"]: each["TargetHealth"]["State"] for each in found}


def test_health_checks_and_attributes_follow_the_protocol(elb, make):
    web, tcp = make.group(), make.group("tcp", Protocol="TCP")
    assert describe(elb, web)["Matcher"] == {"HttpCode": "200"}
    assert describe(elb, tcp).keys().isdisjoint({"Matcher", "HealthCheckPath"})
    elb.modify_target_group(TargetGroupArn=tcp, HealthCheckProtocol="HTTP")
    assert describe(elb, tcp)["HealthCheckPath"] == "/"
    for arn, stickiness in [(web, "lb_cookie"), (tcp, "source_ip")]:
        values = tag_dict(elb.describe_target_group_attributes(TargetGroupArn=arn)["Attributes"])
        assert values["stickiness.type"] == stickiness
    proxy_protocol = tag_list({"proxy_protocol_v2.enabled": "true"})
    elb.modify_target_group_attributes(TargetGroupArn=tcp, Attributes=proxy_protocol)
    with refused("ValidationError"):
        elb.modify_target_group_attributes(TargetGroupArn=web, Attributes=proxy_protocol)


@pytest.mark.parametrize(
    "settings",
    [
        {"HealthCheckIntervalSeconds": 5},
        {"HealthCheckProtocol": "TCP"},
        {"HealthyThresholdCount": 11},
        {"Matcher": {"HttpCode": "200-500"}},
        {"Protocol": "TCP", "HealthCheckPath": "/"},
        {"Protocol": "TCP", "Matcher": {"HttpCode": "200"}},
    ],
)
def test_bad_health_checks_are_refused(make, settings):
    with refused("ValidationError"):
        make.group(**settings)


def test_a_group_belongs_to_the_one_balancer_whose_actions_name_it(elb, make):
    balancer, group = make.balancer(), make.group()
    assert elb.describe_target_groups(LoadBalancerArn=balancer)["TargetGroups"] == []
    rule = make.rule(make.listener(balancer), actions=forward(group))
    assert describe(elb, group)["LoadBalancerArns"] == [balancer]
    with refused("ResourceInUse"):
        elb.delete_target_group(TargetGroupArn=group)
    with refused("TargetGroupAssociationLimit"):
        make.listener(make.balancer("other"), forward(group))
    elb.modify_rule(RuleArn=rule, Actions=NOT_FOUND)
    assert describe(elb, group)["LoadBalancerArns"] == []
    elb.delete_target_group(TargetGroupArn=group)


def test_one_address_serves_two_ports_and_each_drains_alone(account, elb, make):
    group = make.group()
    first, second = {"Id": "172.31.0.10"}, {"Id": "172.31.0.10", "Port": 81}
    elb.register_targets(TargetGroupArn=group, Targets=[first, second])
    assert health(elb, group) == {80: "unused", 81: "unused"}
    make.listener(make.balancer(), forward(group))
    account.configure(draining_seconds=600)
    elb.deregister_targets(TargetGroupArn=group, Targets=[first, {"Id": "172.31.0.99"}])
    assert health(elb, group) == {80: "draining", 81: "healthy"}
    account.configure(draining_seconds=0.1)
    elb.deregister_targets(TargetGroupArn=group, Targets=[second])
    eventually(lambda: health(elb, group), equals={80: "draining"})
    elb.register_targets(TargetGroupArn=group, Targets=[first])
    assert health(elb, group) == {80: "healthy"}


def test_targets_must_be_reachable(account, elb, make):
    addresses, instances = make.group(), make.group("nodes", TargetType="instance")
    for target in ("i-0123", "203.0.113.9", "10.0.0.1"):
        with refused("ValidationError"):
            elb.register_targets(TargetGroupArn=addresses, Targets=[{"Id": target}])
    with refused("InvalidTarget"):
        elb.register_targets(TargetGroupArn=instances, Targets=[{"Id": "i-0123"}])
    elb.register_targets(TargetGroupArn=instances, Targets=[{"Id": seed.instance(account)}])
    assert health(elb, instances) == {80: "unused"}
