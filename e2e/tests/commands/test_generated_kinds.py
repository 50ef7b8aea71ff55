"""`plan` and `status` load a generated kind when something names it."""

import yaml

from tests.operator.tenant import Object, merged

TOPIC, SUBSCRIPTION = "AWS::SNS::Topic", "AWS::SNS::Subscription"
APPLICATION = """
apiVersion: pkg.windlass.dev/v1beta1
kind: Provider
metadata: {name: shop}
spec: {types: [AWS::DynamoDB::Table, "AWS::SNS::*"]}
---
apiVersion: dynamodb.awscc.windlass.dev/v1alpha1
kind: Table
metadata: {name: carts}
spec:
  forProvider:
    region: ap-northeast-2
    billingMode: PAY_PER_REQUEST
    attributeDefinitions: [{attributeName: customer, attributeType: S}]
    keySchema: [{attributeName: customer, keyType: HASH}]
---
apiVersion: sns.awscc.windlass.dev/v1alpha1
kind: Topic
metadata: {name: carts}
spec: {forProvider: {region: ap-northeast-2}}
---
apiVersion: sqs.aws.windlass.dev/v1beta1
kind: Queue
metadata: {name: carts}
spec: {forProvider: {region: ap-northeast-2}}
---
apiVersion: sns.awscc.windlass.dev/v1alpha1
kind: Subscription
metadata: {name: carts}
spec:
  valuesFrom:
    - {to: topicArn, from: {kind: Topic.sns, name: carts, field: topicArn}}
    - {to: endpoint, from: {kind: Queue, name: carts, field: arn}}
  forProvider: {region: ap-northeast-2, protocol: sqs}
"""


def application():
    return list(yaml.safe_load_all(APPLICATION))


def test_a_plan_needs_no_cluster_and_refuses_a_type_that_a_provider_would(outsider):
    provider, *objects = application()
    plan = outsider.plan([provider, *objects], exits=2)
    assert plan.doing("create") == {(it["kind"], "carts") for it in objects}
    assert "Table.dynamodb" in plan.entries["Provider", "shop"]["notes"][0]

    provider["spec"]["types"].append("AWS::SQS::Queue")
    text = outsider.run("plan", "-f", outsider.save([provider, objects[1]]), exits=1).stdout
    for said in ("has a hand-written kind", "Topic.sns default/carts"):
        assert said in " ".join(text.split())


def test_plan_and_status_read_the_clusters_kinds_and_say_which_are_off(operator, tenant, person):
    operator.turn_on(TOPIC, SUBSCRIPTION)
    provider, table, *objects = application()
    for each in (table, *objects):
        each["metadata"]["namespace"] = tenant.namespace
        each["spec"]["providerConfigRef"] = {"name": tenant.config.name}
    topic, queue, subscription = (Object(tenant, each).apply() for each in objects)
    subscription.ready()
    assert person.plan(objects, exits=0).doing("none") == {(it["kind"], "carts") for it in objects}

    # No file names a generated kind, and yet the plan sees the Queue's user.
    removal = person.plan([queue.manifest], "--destroy", exits=(1, 2))
    assert f"Subscription.sns {tenant.namespace}/carts" in str(removal.entries["Queue", "carts"])

    rare = {"apiVersion": "ses.awscc.windlass.dev/v1alpha1", "kind": "ConfigurationSet"}
    rare |= {"metadata": topic.manifest["metadata"], "spec": topic.manifest["spec"]}
    assert (
        "ConfigurationSet.ses is not turned on in the cluster"
        in person.plan([rare], exits=2).caveats
    )
    needy = merged(queue.manifest, {"spec": {"dependsOn": [{"kind": "Template.ses", "name": "a"}]}})
    assert "Template.ses is not turned on" in person.plan([needy], exits=0).caveats
    provider["spec"]["types"] = ["AWS::SES::ConfigurationSet"]
    assert "once its Provider is healthy" in person.plan([provider, rare], exits=2).caveats
    assert person.plan([provider], exits=2).doing("create") == {("Provider", "shop")}

    def status(*words, exits=0):
        return person.run("status", *words, "-n", tenant.namespace, exits=exits)

    shown = status("subscription.sns/carts", "-o", "json").stdout
    assert all(f"{kind} {tenant.namespace}/carts" in shown for kind in ("Topic.sns", "Queue"))
    assert "Subscription.sns" in status("-o", "json").stdout
    assert "Did you mean Topic.sns?" in status("topc.sns/carts", exits=1).stderr
    assert "is not turned on" in status("configurationset.ses/carts", exits=1).stderr


def test_a_misspelt_generated_kind_or_group_gets_a_suggestion(offline):
    table = "Did you mean dynamodb.awscc.windlass.dev/v1alpha1?"
    meant = {
        ("dynamodb.awscc.windlass.dev/v1alpha1", "Tabel"): "Did you mean Table?",
        ("dynamodb.awscc.windlass.dev/v1beta1", "Table"): table,
        ("dynamdb.awscc.windlass.dev/v1alpha1", "Table"): table,
        ("dynamodb.awscc.windlas.dev/v1alpha1", "Table"): table,
        ("dynamodb.aws.windlass.dev/v1beta1", "Table"): "as dynamodb.awscc.windlass.dev/v1alpha1",
        ("sqs.awscc.windlass.dev/v1alpha1", "Queue"): "Did you mean sqs.aws.windlass.dev/v1beta1?",
        ("sns.awscc.windlass.dev/v1alpha1", "Pigeon"): "windlass types WORD",
    }
    manifests = [{"apiVersion": version, "kind": kind} for version, kind in meant]
    manifests += [{"apiVersion": "pkg.crossplane.io/v1", "kind": "Provider"}]
    lines = offline.run("plan", "-f", offline.save(manifests), exits=1).stderr.splitlines()
    for line, said in zip(lines, meant.values(), strict=True):
        assert said in line
