"""A generated kind is no way round a share or a ProviderConfig's limits."""

import json

import pytest

from sandbox import eventually
from tests.operator.kinds import BY_NAME
from tests.operator.manifests import NEVER_POLLED, come_up, fact, ref, role, typed, written
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, Tenant

TOPIC, SUBSCRIPTION = "AWS::SNS::Topic", "AWS::SNS::Subscription"
USER, ROLE_POLICY, GROUP = "AWS::IAM::User", "AWS::IAM::RolePolicy", "AWS::Logs::LogGroup"
LOG_POLICY, WEB_ACL = "AWS::Logs::ResourcePolicy", "AWS::WAFv2::WebACL"
BUCKET_POLICY, CLIENT = "AWS::S3::BucketPolicy", "AWS::Cognito::UserPoolClient"
TABLE, GLOBAL_TABLE = "AWS::DynamoDB::Table", "AWS::DynamoDB::GlobalTable"
POOL = "AWS::Cognito::UserPool"
READS = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}],
}


@pytest.fixture(autouse=True)
def _types(operator):
    operator.turn_on(TOPIC, SUBSCRIPTION, USER, ROLE_POLICY, GROUP, LOG_POLICY)


@pytest.fixture
def team(cluster, tenant):
    """A second namespace in the tenant's account."""
    with Tenant(cluster, tenant.account) as made:
        yield made


def generated(tenant, type_name, name, /, **fields):
    """It is never polled, so that only the engine's own waking moves it on."""
    region = {"region": None} if "::IAM::" in type_name else {}
    return tenant.generated(type_name, name, annotations=NEVER_POLLED, **region, **fields)


def share(owner, *kinds):
    owner.set_spec(shareWith=[{"namespaces": {}} | ({"kinds": list(kinds)} if kinds else {})])


def refused(it, reason, saying=""):
    """The fields that it is refused for."""
    it.wait("Stalled", reason=reason, saying=saying)
    return {each.get("field") for each in it.status["problems"]}


def test_a_topic_takes_subscriptions_and_events_only_with_its_owners_share(tenant, team):
    account = tenant.account
    topic, queue = generated(tenant, TOPIC, "orders"), written(team, "Queue", "orders")
    come_up(topic, queue)
    arn, mark = fact(topic, "arn"), account.mark()
    to_queue = {"protocol": "sqs", "endpointRef": typed(queue)}
    subscription = generated(team, SUBSCRIPTION, "orders", topicArn=arn, **to_queue).apply()
    events = {"eventPattern": '{"source": ["shop"]}', "targets": [{"id": "a", "arn": arn}]}
    rule = written(team, "Rule", "orders", **events).apply()
    owner = f"Topic.sns {tenant.namespace}/orders"
    assert refused(subscription, "NotShared", owner) == {"topicArn"}
    assert refused(rule, "NotShared", owner) == {"targets.arn"}

    # A read that fails lets nobody in. A hand-written kind then goes by the owner's record.
    with account.deny(service="cloudcontrol", operation="GetResource"):
        for it in (subscription, rule):
            it.passes(1)
        refused(subscription, "AccessDenied", f"the owner of {arn} cannot be read")
        refused(rule, "NotShared", owner)
    assert account.writes(mark) == []

    share(topic)
    by_reference = ref(topic) | {"kind": "Topic.sns", "namespace": tenant.namespace}
    rule.declare(targets=[{"id": "a", "arnRef": by_reference}]).ready()
    subscription.passes(1)
    subscription.ready()
    (made,) = account.cloud_control.resources(SUBSCRIPTION).values()
    assert (made["TopicArn"], made["Endpoint"]) == (arn, fact(queue, "arn"))
    mark = account.mark()
    subscription.passes(1)
    polled = [call.params.get("TypeName") for call in account.calls(mark, service="cloudcontrol")]
    assert polled == [SUBSCRIPTION]

    # Without the share the subscription stays, and is not edited.
    topic.set_spec(shareWith=None).ready()
    subscription.declare(rawMessageDelivery=True)
    refused(subscription, "NotShared", owner)
    assert account.writes(mark) == []


def test_an_untagged_part_of_anothers_topic_is_not_adopted_under_a_topic_of_ones_own(tenant, team):
    theirs, own = generated(tenant, TOPIC, "theirs"), generated(team, TOPIC, "own")
    come_up(theirs, own)
    mail = {"Protocol": "email", "Endpoint": "shop@example.com"}
    arn = tenant.account.cloud_control.create(SUBSCRIPTION, TopicArn=fact(theirs, "arn"), **mail)
    team.config.set_spec(allow={"adoption": True}).ready()
    fields = {"topicArnRef": ref(own), "protocol": "email", "spec": {"adoptionPolicy": "IfUnowned"}}
    it = generated(team, SUBSCRIPTION, "taken", **fields).annotate(EXTERNAL_NAME, arn)
    refused(it, "NotShared", f"Topic.sns {tenant.namespace}/theirs")
    it.delete().gone()
    assert list(tenant.account.cloud_control.resources(SUBSCRIPTION)) == [arn]


def test_a_roles_policy_needs_a_share_for_its_kind_and_yields_to_the_roles_own_field(tenant, team):
    cloud = tenant.account.cloud_control_in("us-east-1")
    web = role(tenant, "web", "ec2.amazonaws.com", spec={"shareWith": [{"namespaces": {}}]})
    come_up(web)
    it = generated(team, ROLE_POLICY, "reads", roleName="web", policyDocument=READS).apply()
    assert refused(it, "NotShared", "in an entry that lists this kind") == {"roleName"}
    assert cloud.resources(ROLE_POLICY) == {}
    share(web, "RolePolicy.iam")
    it.ready()

    web.declare(inlinePolicies=[]).ready()
    mark = tenant.account.mark()
    it.declare(policyDocument=READS | {"Statement": [READS["Statement"][0] | {"Action": "*"}]})
    refused(it, "OwnedByAnother", "declares spec.forProvider.inlinePolicies")
    refused(it.delete(), "DeletionProtected", "inlinePolicies")
    it.set_spec(deletionPolicy="Orphan").gone()
    assert tenant.account.writes(mark) == []


def test_a_bucket_takes_no_policy_from_another_namespace(tenant, team, operator):
    operator.turn_on(BUCKET_POLICY)
    name = written(tenant, "Bucket", "data").apply().ready().status["externalName"]
    it = generated(team, BUCKET_POLICY, "open", bucket=name, policyDocument=READS).apply()
    assert refused(it, "NotShared", f"Bucket {tenant.namespace}/data") == {"bucket"}
    assert tenant.account.writes(service="cloudcontrol") == []


def test_an_unmanaged_parent_can_be_refused_and_a_named_key_stays(tenant):
    tenant.config.set_spec(allow={"kinds": ["*", "*.*"], "unmanagedParents": False}).ready()
    arn = tenant.account.cloud_control.create(TOPIC, TopicName="by-hand")
    it = generated(tenant, SUBSCRIPTION, "mail", topicArn=arn, protocol="email").apply()
    assert refused(it, "NotShared", "allow.unmanagedParents") == {"topicArn"}

    key = written(tenant, "Key", "data", forceDestroy=True).apply().ready()
    topic = generated(tenant, TOPIC, "orders", kmsMasterKeyId=fact(key)).apply().ready()
    key.delete().wait("Reconciling", reason="InUse", saying="orders")
    topic.delete().gone()
    key.gone()


def test_a_config_with_limits_allows_only_the_kinds_that_it_lists_and_holds_them_too(tenant):
    account, prefix = tenant.account, f"{tenant.namespace}-"
    policy = {"policyDocument": json.dumps(READS)}
    privileged = generated(tenant, LOG_POLICY, f"{prefix}all", **policy).apply()
    refused(privileged, "NotAllowed", "the whole account")

    boundary = f"arn:aws:iam::{account.id}:policy/boundary"
    limits = {"namePrefix": "$(namespace)-", "permissionsBoundary": boundary}
    tenant.config.set_spec(allow=limits, enforcedTags={"cost": "$(namespace)"}).ready()
    user = generated(tenant, USER, f"{prefix}ci").apply()
    refused(user, "NotAllowed", "only the generated kinds that it lists")
    assert account.calls(service="cloudcontrol") == []

    regions = [privileged.manifest["spec"]["forProvider"]["region"]]
    tenant.config.set_spec(allow={"kinds": ["*.*", "RolePolicy.iam"], "regions": regions}).ready()
    elsewhere = {"topicArn": "arn:aws:sns:us-west-2:444455556666:a", "protocol": "email"}
    attempts = {
        "topicName": generated(tenant, TOPIC, f"{prefix}a", topicName="blog-a"),
        "logGroupName": generated(tenant, GROUP, "a", logGroupName="/aws/lambda/blog-a"),
        "tags.cost": generated(tenant, TOPIC, f"{prefix}b", tags={"cost": "blog"}),
        "subscriptionRegion": generated(
            tenant, SUBSCRIPTION, "a", subscriptionRegion="us-west-2", **elsewhere
        ),
        "permissionsBoundary": generated(
            tenant, USER, f"{prefix}a", permissionsBoundary=f"{boundary}-2"
        ),
        None: generated(tenant, ROLE_POLICY, "a", roleName="admin", policyDocument=READS),
    }
    logs = generated(tenant, GROUP, "b", logGroupName=f"/aws/lambda/{prefix}b")
    for it in (*attempts.values(), logs):
        it.apply()
    for field, it in attempts.items():
        assert refused(it, "NotAllowed") == {field}
    come_up(user, logs)
    refused(privileged, "NotAllowed", "the whole account")

    # The prefix holds for the name that an adopted resource really has.
    tenant.config.set_spec(allow={"adoption": True}).ready()
    adopter = generated(tenant, TOPIC, f"{prefix}c", spec={"adoptionPolicy": "IfUnowned"})
    adopter.annotate(EXTERNAL_NAME, account.cloud_control.create(TOPIC, TopicName="blog-c"))
    refused(adopter, "NotAllowed", "the name blog-c")
    created = [call.params["TypeName"] for call in account.writes(operation="CreateResource")]
    assert sorted(created) == [USER, GROUP]
    (made,) = account.cloud_control_in("us-east-1").resources(USER).values()
    tags = {tag["Key"]: tag["Value"] for tag in made["Tags"]}
    assert made["PermissionsBoundary"] == boundary
    assert tags == {"cost": tenant.namespace, OWNER: user.owner_tag}


def test_hand_written_kinds_refer_to_a_topic_and_respect_the_owner_of_a_web_acl(
    tenant, team, operator
):
    operator.turn_on(WEB_ACL)
    topic = generated(tenant, TOPIC, "uploads")
    notified = [{"id": "a", "events": ["s3:ObjectCreated:*"], "topicArnRef": ref(topic)}]
    bucket = written(tenant, "Bucket", "uploads", notifications={"topicConfigurations": notified})
    metrics = {"cloudWatchMetricsEnabled": False, "sampledRequestsEnabled": False}
    fields = {"defaultAction": {"allow": {}}, "visibilityConfig": metrics | {"metricName": "edge"}}
    acl = generated(tenant, WEB_ACL, "edge", scope="REGIONAL", **fields)
    come_up(topic, acl)
    bucket.apply()
    # The stand-in for S3 does not know Cloud Control's topics, and refuses the call.
    sent = eventually(lambda: tenant.account.writes(operation="PutBucketNotificationConfiguration"))
    assert fact(topic, "arn") in str(sent[0].params)

    balancer = team.make(BY_NAME["LoadBalancer"], webAclArn=fact(acl, "arn"))
    assert refused(balancer, "NotShared", f"WebACL.wafv2 {tenant.namespace}/edge") == {"webAclArn"}


def test_an_observer_gets_no_secret_of_another_namespaces_resource(tenant, team, operator):
    # Windlass looks for a parent only if its type is on, which must not depend on earlier tests.
    operator.turn_on(CLIENT, POOL)
    tenant.account.cloud_control.plant(POOL, "eu-west-1_pool")
    publishes = {"writeConnectionSecretToRef": {"name": "details"}}
    fields = {"userPoolId": "eu-west-1_pool"}
    owner = generated(tenant, CLIENT, "web", spec=publishes, **fields).apply().ready()

    def observed_keys(by, name, identifier):
        spec = {"managementPolicies": ["Observe"], "writeConnectionSecretToRef": {"name": name}}
        generated(by, CLIENT, name, spec=spec, **fields).annotate(EXTERNAL_NAME, identifier).ready()
        return set(eventually(lambda: by.api.find("Secret", name, by.namespace))["data"])

    own = observed_keys(tenant, "own", owner.status["externalName"])
    assert {"clientId", "clientSecret"} <= own
    assert observed_keys(team, "theirs", owner.status["externalName"]) == own - {"clientSecret"}

    unmanaged = tenant.account.cloud_control.create(CLIENT, UserPoolId="eu-west-1_pool")
    assert "clientSecret" in observed_keys(team, "open", unmanaged)
    team.config.set_spec(allow={"kinds": ["*.*"], "unmanagedParents": False}).ready()
    assert "clientSecret" not in observed_keys(team, "closed", unmanaged)


def test_a_table_is_not_adopted_as_a_global_table(tenant, team, operator):
    operator.turn_on(TABLE, GLOBAL_TABLE)
    fields = {
        "keySchema": [{"attributeName": "id", "keyType": "HASH"}],
        "attributeDefinitions": [{"attributeName": "id", "attributeType": "S"}],
    }
    table = generated(tenant, TABLE, "orders", **fields).apply().ready()
    # DynamoDB shows one table under both types, and the stand-in keeps them apart.
    cloud = tenant.account.cloud_control
    cloud.plant(GLOBAL_TABLE, "orders")
    cloud.tamper(GLOBAL_TABLE, "orders", Arn=fact(table, "arn"))
    team.config.set_spec(allow={"adoption": True}).ready()
    mark, replicas = tenant.account.mark(), [{"region": REGION}]
    adopts = {"adoptionPolicy": "IfUnowned"}
    it = generated(team, GLOBAL_TABLE, "orders", spec=adopts, replicas=replicas, forceDestroy=True)
    refused(it.apply(), "OwnedByAnother", f"Table.dynamodb {tenant.namespace}/orders")
    it.delete().gone()
    assert tenant.account.writes(mark) == []
