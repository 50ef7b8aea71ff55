"""`windlass convert` onto the kinds that are generated from Cloud Control's types."""

import json

import pytest

from tests.commands.crossplane import generated
from tests.commands.crossplane.converting import convert, fields, namespaced
from tests.commands.crossplane.running import live, seen
from tests.commands.crossplane.written import AWS_POLICY, managed, statement, to
from tests.operator.tenant import EXTERNAL_NAME, REGION, Object, merged

TOPIC = f"arn:aws:sns:{REGION}:111122223333:Orders"


def external_name(objects, *key):
    return objects[key]["metadata"].get("annotations", {}).get(EXTERNAL_NAME)


def test_the_everyday_kinds_convert_whole_in_both_scopes(offline):
    objects, _ = convert(offline, generated.everything(), "-n", "web", "--manage")
    scoped = [namespaced(each, "web") for each in generated.everything()]
    assert convert(offline, scoped, "--manage")[0] == objects
    provider = next(iter(objects.values()))
    assert (provider["kind"], len(provider["spec"]["types"])) == ("Provider", 10)
    assert not any("managementPolicies" in each["spec"] for each in objects.values())

    def key(*names):
        return [{"attributeName": n, "keyType": t} for n, t in zip(names, ("HASH", "RANGE"))]  # noqa: B905

    table = fields(objects, "Table", "orders")
    assert table["keySchema"] == key("id", "day")
    assert table["provisionedThroughput"] == {"readCapacityUnits": 5, "writeCapacityUnits": 2}
    assert table["globalSecondaryIndexes"][0]["keySchema"] == key("user")
    assert table["localSecondaryIndexes"][0]["keySchema"] == key("id", "user")
    assert table["timeToLiveSpecification"] == {"attributeName": "until", "enabled": True}
    assert table["pointInTimeRecoverySpecification"] == {"pointInTimeRecoveryEnabled": True}
    assert table["streamSpecification"] == {"streamViewType": "NEW_IMAGE"}
    assert fields(objects, "Repository", "web") == {
        "region": REGION,
        "imageScanningConfiguration": {"scanOnPush": True},
        "lifecyclePolicy": {"lifecyclePolicyText": generated.EXPIRY},
        "repositoryPolicyText": json.loads(generated.PULLING),
    }
    assert fields(objects, "LogGroup", "web") == {"region": REGION, "retentionInDays": 7}
    assert fields(objects, "User", "ann") == {
        "path": "/staff/",
        "managedPolicyArns": [AWS_POLICY + "ReadOnlyAccess"],
        "groupRefs": [to("oncall"), to("staff")],
    }
    assert fields(objects, "VPCEndpoint", "s3")["routeTableIdRefs"] == [to("out")]
    assert fields(objects, "VPCPeeringConnection", "p")["peerVpcIdRef"] == to("other")
    [route] = fields(objects, "RouteTable", "out")["routes"]
    assert route["targetRef"] == {"kind": "VPCPeeringConnection.ec2", "name": "p"}
    topic = {"kind": "Topic.sns", "name": "orders", "field": "arn"}
    filled = objects["TopicInlinePolicy", "orders"]["spec"]["valuesFrom"]
    assert filled == [{"to": "topicArn", "from": topic}]


def test_a_running_topic_and_its_subscription_are_adopted_unchanged(tenant, operator, offline):
    types = ("AWS::SNS::Topic", "AWS::SNS::Subscription")
    operator.turn_on(*types)
    cloud, mail = tenant.account.cloud_control, {"protocol": "email", "endpoint": "a@example.com"}
    topic = cloud.create(types[0], TopicName="Orders", DisplayName="All")
    subscription = cloud.create(
        types[1], TopicArn=topic, Protocol="email", Endpoint=mail["endpoint"]
    )
    default = statement(
        Sid="__default_statement_ID", Condition={"StringEquals": {"AWS:SourceOwner": "1"}}
    )
    linked = {"topicArn": topic, "topicArnRef": to("orders"), "confirmationTimeoutInMinutes": 1}
    originals = [
        live("sns.Topic", "orders", "Orders", arn=topic, displayName="All", policy=default),
        live("sns.TopicSubscription", "mail", subscription, arn=subscription, **mail, **linked),
    ]
    config = {"spec": {"providerConfigRef": to(tenant.config.name)}}
    originals = [merged(each, config) for each in originals]
    provider, *objects = convert(offline, originals, "-n", tenant.namespace, "--manage")[0].values()
    assert provider["spec"]["types"] == sorted(types)
    before = cloud.resources(types[1])
    tenant.config.set_spec(allow={"adoption": True})
    adopted = [Object(tenant, each).apply() for each in objects]
    assert [each.ready().status["externalName"] for each in adopted] == [topic, subscription]
    assert [call.operation for call in tenant.account.writes()] == ["UpdateResource"]
    assert cloud.resources(types[1]) == before


def test_a_topics_own_policy_becomes_an_object_and_its_name_no_identifier(offline):
    topic = managed("sns.Topic", "orders", policy=generated.PUBLISHING)
    topic["metadata"]["annotations"] = {EXTERNAL_NAME: "Orders"}
    objects, _ = convert(offline, [topic])
    assert fields(objects, "Topic", "orders") == {"region": REGION, "topicName": "Orders"}
    assert external_name(objects, "Topic", "orders") is None
    policy = objects["TopicInlinePolicy", "orders"]["spec"]
    assert policy["forProvider"]["policyDocument"] == json.loads(generated.PUBLISHING)
    assert "'name': 'orders'" in str(policy)


def test_a_list_that_may_be_incomplete_is_never_adopted_unseen(offline):
    user, *rest = generated.people()
    objects, said = convert(offline, [user, *rest], "--manage")
    assert "adoptionPolicy" not in objects["User", "ann"]["spec"]
    assert "it adopts nothing" in said
    objects, said = convert(offline, [seen(user, id="ann"), *rest], "--manage", exits=2)
    assert objects["User", "ann"]["spec"]["managementPolicies"] == ["Observe"]
    assert "managedPolicyArns and groups" in said


def test_an_endpoint_keeps_the_groups_that_no_association_declares(offline):
    endpoint = live("ec2.VPCEndpoint", "sqs", "vpce-0a", vpcId="vpc-0a", serviceName="sqs")
    endpoint["status"]["atProvider"]["securityGroupIds"] = ["sg-0d", "sg-0a"]
    named = {"vpcEndpointId": "vpce-0a", "securityGroupId": "sg-0a"}
    association = live("ec2.VPCEndpointSecurityGroupAssociation", "sqs", "x", **named)
    objects, _ = convert(offline, [endpoint, association], "--manage")
    assert fields(objects, "VPCEndpoint", "sqs")["securityGroupIds"] == ["sg-0a", "sg-0d"]
    assert external_name(objects, "VPCEndpoint", "sqs") == "vpce-0a"


LOSSES = {
    "replica": generated.table(replica=[{"regionName": "eu-west-1"}]),
    "globalSecondaryIndex": seen(generated.table(), globalSecondaryIndex=[{}, {}]),
    "skipDestroy": managed("cloudwatchlogs.Group", "web", skipDestroy=True),
    "deliveryPolicy": managed("sns.Topic", "orders", deliveryPolicy="{}"),
    "topicArn": seen(managed("sns.Topic", "orders"), owner="111122223333"),
    "autoAccept": managed("ec2.VPCPeeringConnection", "p", vpcId="vpc-0a", peerVpcId="vpc-0b"),
    "userData": managed("ec2.Instance", "worker", instanceType="t3.micro", userData="#!/bin/sh"),
    "enforceConsumerDeletion": managed("kinesis.Stream", "clicks", enforceConsumerDeletion=True),
}


@pytest.mark.parametrize("field", LOSSES)
def test_what_has_no_place_is_reported_and_its_object_only_observes(offline, field):
    objects, said = convert(offline, [LOSSES[field]], "--manage", exits=2)
    assert field in said.partition("not converted:")[2]
    assert list(objects.values())[-1]["spec"]["managementPolicies"] == ["Observe"]


def test_a_field_without_a_counterpart_is_not_called_a_wrong_value(offline):
    _, said = convert(offline, [LOSSES["deliveryPolicy"]], exits=2)
    assert "deliveryPolicy: Windlass has no such setting" in said


def test_another_kind_converts_by_the_names_of_its_fields(offline):
    alarm = managed(
        "cloudwatch.MetricAlarm",
        "slow",
        alarmDescription="Slow",
        comparisonOperator="GreaterThanThreshold",
        evaluationPeriods=2.0,
        dimensions={"QueueName": "orders"},
        alarmActions=[TOPIC],
    )
    api = live("apigatewayv2.API", "shop", "a1", name="Shop", protocolType="HTTP")
    route = live("apigatewayv2.Route", "home", "r1", apiId="a1", apiIdRef=to("shop"), routeKey="a")
    objects, said = convert(offline, [alarm, api, route])
    assert "by the names of its fields alone" in said
    assert fields(objects, "Alarm", "slow") == alarm["spec"]["forProvider"] | {
        "dimensions": [{"name": "QueueName", "value": "orders"}]
    }
    assert external_name(objects, "Api", "shop") == "a1"
    assert external_name(objects, "Route", "home") == "a1|r1"
    assert fields(objects, "Route", "home")["apiIdRef"] == to("shop")


def test_a_name_that_does_not_follow_the_objects_is_written_out(offline):
    pinned = merged(generated.table(), {"metadata": {"annotations": {EXTERNAL_NAME: "orders"}}})
    pool = managed("cognitoidp.UserPool", "pool")
    pool["spec"]["forProvider"]["name"] = "pool"
    objects, _ = convert(offline, [pinned, pool])
    assert fields(objects, "Table", "orders")["tableName"] == "orders"
    assert fields(objects, "UserPool", "pool")["userPoolName"] == "pool"


def test_an_empty_block_that_makes_a_choice_stays(offline):
    metrics = {"cloudwatchMetricsEnabled": True, "metricName": "a", "sampledRequestsEnabled": True}
    given = {"scope": "REGIONAL", "defaultAction": [{"block": [{}]}], "visibilityConfig": [metrics]}
    objects, _ = convert(offline, [managed("wafv2.WebACL", "shop", **given)])
    assert fields(objects, "WebACL", "shop")["defaultAction"] == {"block": {}}
