"""spec.valuesFrom on a real API server, with real kinds. The engine's rules are Rust tests."""

import pytest

from sandbox import ApiError, eventually
from tests.commands.test_drift import drift, lost
from tests.operator.manifests import come_up, fact, go_together, subnet, vpc, written
from tests.operator.tenant import Tenant


def setting(to, key=None):
    return {"to": to, "from": {"kind": "ConfigMap", "name": "settings", "key": key or to}}


def fact_of(to, kind, name, field):
    return {"to": to, "from": {"kind": kind, "name": name, "field": field}}


def filling(*entries):
    return {"valuesFrom": list(entries)}


def settings(tenant, **data):
    metadata = {"name": "settings", "namespace": tenant.namespace}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def test_the_api_server_still_refuses_what_no_entry_can_fill(tenant):
    cors = {"corsRules": [{"allowedMethods": ["GET"]}]}
    targets = {"scheduleExpression": "rate(1 hour)", "targets": [{"id": "a"}]}
    lacking = [
        ("VPC", {}, "cidrBlock", "cidrBlock: Required value"),
        ("Subnet", {"cidrBlock": "10.0.0.0/24"}, "vpcId", "exactly one of vpcId"),
        ("Rule", targets, "targets[0].arn", "exactly one of arn, arnRef"),
        ("Bucket", cors, "corsRules[0].allowedOrigins", r"\[0\].allowedOrigins: Required value"),
    ]
    for kind, fields, to, refusal in lacking:
        with pytest.raises(ApiError, match=refusal):
            written(tenant, kind, "a", **fields).apply()
        it = written(tenant, kind, "a", spec=filling(setting(to, "key")), **fields).apply()
        it.wait("Reconciling", reason="ReferenceNotFound", saying="settings does not exist")
    assert tenant.account.writes() == []

    elsewhere = setting("a")
    elsewhere["from"]["namespace"] = "other"
    for entry, refusal in [
        (setting("forceDestroy"), "must be set in forProvider"),
        (fact_of("a", "ConfigMap", "settings", "a"), "set key for a ConfigMap"),
        (elsewhere, "must be in this namespace"),
    ]:
        with pytest.raises(ApiError, match=refusal):
            written(tenant, "Queue", "a", spec=filling(entry)).apply()


def test_a_config_map_is_planned_watched_and_left_to_its_owner_by_drift(tenant, person, outsider):
    entries = [setting("delaySeconds"), setting("tags.example.com/team", "team")]
    it = written(tenant, "Queue", "orders", spec=filling(*entries))
    first = settings(tenant, delaySeconds="5\n", team="shop")
    planned = person.plan([it.manifest, first], exits=2).changes("Queue", "orders")
    assert planned["delaySeconds"] == (None, "5")
    blind = outsider.plan([it.manifest], exits=2)
    assert blind.doing("create") == {("Queue", "orders")}
    assert "delaySeconds" in blind.marked("unknown")
    assert "ConfigMaps cannot be read" in blind.caveats

    tenant.api.apply(first)
    sqs, url = tenant.account.client("sqs"), fact(it.apply().ready(), "url")

    def delay():
        found = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["DelaySeconds"])
        return found["Attributes"]["DelaySeconds"]

    # A number cannot be a placeholder, and what stands in for it must not show as a change.
    blind = outsider.plan([it.manifest], exits=2)
    assert blind.doing("unknown") == {("Queue", "orders")}
    assert blind.changes("Queue", "orders") == {}

    second = settings(tenant, delaySeconds="7", team="shop")
    assert person.plan([second], exits=2).changes("Queue", "orders") == {"delaySeconds": ("5", "7")}
    tenant.api.apply(second)
    eventually(delay, equals="7")

    mark = tenant.account.mark()
    tenant.api.apply(settings(tenant, delaySeconds="901", team="shop"))
    it.stalled("InvalidSpec", saying="delaySeconds: it is 901")
    tenant.api.delete("ConfigMap", "settings", tenant.namespace)
    it.wait("Reconciling", reason="ReferenceNotFound")
    assert tenant.account.writes(mark) == []
    assert sqs.list_queue_tags(QueueUrl=url)["Tags"]["example.com/team"] == "shop"

    tenant.api.apply(second)
    it.ready().pause()
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "9"})
    patch, said = drift(person, it, exits=(1, 2))
    assert not patch
    assert lost(said) == {"delaySeconds"}
    assert "ConfigMap settings" in said


def test_an_id_from_a_config_map_needs_its_owners_share_like_any_other(tenant):
    with Tenant(tenant.cluster, tenant.account) as owner:
        network = vpc(owner).apply().ready()
        tenant.api.apply(settings(tenant, vpcId=fact(network)))
        it = subnet(tenant, network, 0, spec=filling(setting("vpcId"))).declare(vpcIdRef=None)
        eventually(lambda: it.status.get("reason"), equals="NotShared")
    assert tenant.account.calls(operation="CreateSubnet") == []


def test_hand_written_and_generated_kinds_fill_each_other(operator, tenant, person):
    operator.turn_on("AWS::SNS::Topic", "AWS::SNS::Subscription")
    topic, queue = tenant.generated("AWS::SNS::Topic", "orders"), written(tenant, "Queue", "orders")
    of_topic = fact_of("topicArn", "Topic.sns", "orders", "topicArn")
    entries = filling(of_topic, fact_of("endpoint", "Queue", "orders", "arn"))
    link = tenant.generated("AWS::SNS::Subscription", "orders", protocol="sqs", spec=entries)
    rule = written(
        tenant,
        "Rule",
        "hourly",
        spec=filling(of_topic | {"to": "targets[0].arn"}),
        scheduleExpression="rate(1 hour)",
        targets=[{"id": "topic"}],
    )
    objects = [link, rule, topic, queue]
    plan = person.plan([it.manifest for it in objects], exits=2)
    assert len(plan.doing("create")) == 4
    assert "topicArn" in plan.marked("unknown")

    come_up(*objects)
    [subscription] = tenant.account.cloud_control.resources("AWS::SNS::Subscription").values()
    assert subscription["TopicArn"] == fact(topic, "topicArn")
    assert subscription["Endpoint"] == fact(queue, "arn")
    [target] = tenant.account.client("events").list_targets_by_rule(Rule="hourly")["Targets"]
    assert target["Arn"] == fact(topic, "topicArn")

    queue.declare(forceDestroy=True).ready()
    topic.delete().wait("Reconciling", reason="InUse", saying="Subscription.sns")
    go_together(link, rule, queue)
    topic.gone()
