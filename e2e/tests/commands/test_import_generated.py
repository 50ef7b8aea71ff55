"""`windlass import` for the kinds that are generated from Cloud Control's types."""

import json

from tests.operator.permissions import allowed_by, not_allowed
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, Object

GROUP, FILTER = "AWS::Logs::LogGroup", "AWS::Logs::MetricFilter"
TOPIC, SUBSCRIPTION = "AWS::SNS::Topic", "AWS::SNS::Subscription"
COUNT = [{"MetricName": "errors", "MetricNamespace": "shop", "MetricValue": "1"}]


def test_what_is_imported_refers_to_the_rest_and_is_adopted_unchanged(tenant, operator, outsider):
    operator.turn_on(GROUP, FILTER, TOPIC, SUBSCRIPTION)
    account, cloud = tenant.account, tenant.account.cloud_control
    url = account.client("sqs").create_queue(QueueName="jobs")["QueueUrl"]
    queue = f"arn:aws:sqs:{REGION}:{account.id}:{url.rpartition('/')[2]}"
    topic = cloud.create(TOPIC, TopicName="Jobs", Tags=[{"Key": "team", "Value": "web"}])
    cloud.create(SUBSCRIPTION, TopicArn=topic, Protocol="sqs", Endpoint=queue)
    cloud.create(GROUP, LogGroupName="/shop/web", RetentionInDays=7)
    errors = {"FilterName": "errors", "FilterPattern": "ERROR", "MetricTransformations": COUNT}
    cloud.create(FILTER, LogGroupName="/shop/web", **errors)

    place = ("-n", tenant.namespace, "--provider-config", tenant.config.name)
    types = f"--type={TOPIC},{SUBSCRIPTION},{GROUP}"
    found, said = outsider.manifests("import", "queue", types, *place)
    found += outsider.manifests("import", "metricfilter.logs", "/shop/web|errors", *place)[0]
    by_kind = {each["kind"]: each for each in found}
    assert ("applying it would" in said, len(found)) == (False, 5), said
    assert by_kind["Topic"]["metadata"]["annotations"] == {EXTERNAL_NAME: topic}
    assert by_kind["LogGroup"]["spec"]["forProvider"] == {
        "region": REGION,
        "logGroupName": "/shop/web",
        "retentionInDays": 7,
    }
    assert "arn:" not in str(by_kind["Subscription"]["spec"])
    assert outsider.manifests("import", "topic.sns", "Jobs", *place)[0] == [by_kind["Topic"]]
    printed = outsider.run("iam-policy", "--commands", "--service=sqs", f"{types},{FILTER}")
    policy, calls = json.loads(printed.stdout), outsider.calls()
    assert not_allowed(calls, policy) == set()
    used = {f"cloudformation:{call.operation}" for call in calls if call.service == "cloudcontrol"}
    assert used <= allowed_by(policy)

    def untagged():
        held = [cloud.resources(name) for name in (GROUP, FILTER, TOPIC, SUBSCRIPTION)]
        return [{id_: it | {"Tags": None} for id_, it in each.items()} for each in held]

    before = untagged()
    tenant.config.set_spec(allow={"adoption": True})
    for each in [Object(tenant, each).apply() for each in found]:
        each.ready()
    assert untagged() == before
    assert {tag["Key"] for tag in cloud.resources(TOPIC)[topic]["Tags"]} == {"team", OWNER}


def test_a_type_that_aws_lists_by_parent_needs_its_parent(outsider, account):
    for api in ("a1", "b2"):
        account.cloud_control.create("AWS::ApiGatewayV2::Stage", ApiId=api, StageName="live")
    assert "one apiId at a time" in outsider.run("import", "stage.apigatewayv2", exits=1).stderr
    [stage], _ = outsider.manifests("import", "stage.apigatewayv2", "a1")
    assert stage["spec"]["forProvider"] == {"region": REGION, "apiId": "a1", "stageName": "live"}
    assert "there is none" in outsider.run("import", "stage.apigatewayv2", "c3", exits=1).stderr


def test_importing_everything_asks_cloud_control_nothing(outsider):
    outsider.run("import", "--all")
    services = {call.service for call in outsider.calls()}
    assert ("sqs" in services, "cloudcontrol" in services) == (True, False)
