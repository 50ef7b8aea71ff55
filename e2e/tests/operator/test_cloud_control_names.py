"""A generated kind keeps to its own resource, whatever AWS makes of names and identifiers."""

import pytest

from sandbox import eventually
from tests.operator.kinds.cloud_control import GATEWAY, LOG_GROUP, QUERY, USER
from tests.operator.tenant import EXTERNAL_NAME
from tests.operator.test_cloud_control_creates import ADOPT, TOPIC, cases  # noqa: F401

pytestmark = pytest.mark.cloud_control

REGISTRY_POLICY = "AWS::ECR::RegistryPolicy"


def operations(tenant, since=0):
    return [call.operation for call in tenant.account.writes(since)]


def a_strangers_topic_gets_no_create(tenant, _):
    arn = tenant.account.cloud_control.create(TOPIC, TopicName="orders")
    it = tenant.generated(TOPIC, "orders").apply()
    it.stalled("NotOwned", saying=arn)
    assert operations(tenant) == []
    tenant.config.set_spec(allow={"adoption": True})
    assert it.set_spec(**ADOPT).ready().status["externalName"] == arn


def a_renamed_topic_is_kept(tenant, _):
    old = tenant.generated(TOPIC, "orders").apply().ready()
    arn = old.status["externalName"]
    # A paused object stands for one that has not been reconciled yet.
    paused = {"crossplane.io/paused": "true"}
    new = tenant.generated(TOPIC, "renamed", topicName="orders", annotations=paused).apply()
    new.wait("Synced", "False")
    old.delete().wait("Reconciling", reason="InUse", saying=f"{EXTERNAL_NAME}: {arn}")
    assert new.annotate("crossplane.io/paused", None).ready().status["externalName"] == arn
    old.gone()
    assert operations(tenant) == ["CreateResource", "UpdateResource"]


def a_topic_that_was_made_again_by_hand_is_a_strangers(tenant, _):
    cloud = tenant.account.cloud_control
    it = tenant.generated(TOPIC, "orders").apply().ready()
    arn = it.status["externalName"]
    # That is all that a poll would see of it.
    cloud.tamper(TOPIC, arn, Tags=[])
    it.stalled("NotOwned", timeout=60)
    it.delete().gone()
    assert (operations(tenant), list(cloud.resources(TOPIC))) == (["CreateResource"], [arn])


def aws_changes_the_identifier(tenant, _):
    cloud = tenant.account.cloud_control
    tenant.account.configure(rewritten_values={"Mixed": "mixed"})
    it = tenant.generated(LOG_GROUP, logGroupName="Mixed", forceDestroy=True).apply().ready()
    it.declare(retentionInDays=7).ready()
    assert cloud.resources(LOG_GROUP)["mixed"]["RetentionInDays"] == 7
    it.delete().gone()
    assert operations(tenant) == ["CreateResource", "UpdateResource", "DeleteResource"]
    assert cloud.resources(LOG_GROUP) == {}


def a_create_succeeds_for_another_objects_resource(tenant, kind):
    owner = tenant.make(kind).ready()
    tenant.account.cloud_control.fail("CREATE", identifier=owner.status["externalName"], times=-1)
    mark, it = tenant.account.mark(), tenant.make(kind)
    it.stalled("OwnedByAnother", saying=owner.name)
    it.passes()
    it.delete().gone()
    assert operations(tenant, mark) == ["CreateResource"]


def a_delete_removes_the_tags_and_then_fails(tenant, kind):
    account, cloud = tenant.account, tenant.account.cloud_control
    it = tenant.make(kind).ready()
    cloud.fail("DELETE", code="GeneralServiceException", message="It is in use.")
    with cloud.holding_requests():
        it.delete().wait("Reconciling", saying="AWS deletes it")
        kind.set_tags(account, it.name, {})
        it.passes(1)
    it.gone(60)
    assert kind.inventory(account) == []


def a_delete_only_resets_it(tenant, kind):
    it = tenant.make(kind).ready()
    tenant.account.cloud_control.fail("DELETE", acts=False)
    it.delete().wait("Stalled", reason="IneffectiveWrite", saying="Orphan", timeout=60)
    assert operations(tenant) == ["CreateResource", "DeleteResource"]
    kind.destroy(tenant.account, it.name)
    it.gone()


def a_lost_create_has_left_what_it_does_not_name(tenant, kind):
    account = tenant.account
    account.cloud_control.fail("CREATE", code="ServiceTimeout", acts=True, identifier=False)
    with account.lose_reply(operation="CreateResource", times=None):
        it = tenant.make(kind)
        eventually(lambda: kind.inventory(account), equals=[it.name])
        it.delete().gone(90)
    assert kind.inventory(account) == []


def a_setting_of_the_account_is_not_overwritten(tenant, _):
    cloud = tenant.account.cloud_control
    tenant.config.set_spec(allow={"kinds": ["RegistryPolicy.ecr"]})
    registry = cloud.create(REGISTRY_POLICY, PolicyText=registry_policy("Allow"))
    it = tenant.generated(REGISTRY_POLICY, policyText=registry_policy("Deny")).apply()
    it.stalled("NotOwned", saying=registry)
    it.delete().gone()
    assert (operations(tenant), list(cloud.resources(REGISTRY_POLICY))) == ([], [registry])


def a_policy_that_denies_is_deleted_only_on_request(tenant, _):
    tenant.config.set_spec(allow={"kinds": ["RegistryPolicy.ecr"]})
    it = tenant.generated(REGISTRY_POLICY, policyText=registry_policy("Deny")).apply().ready()
    it.delete().stalled("DeletionProtected", saying="denies access")
    assert operations(tenant) == ["CreateResource"]
    it.declare(forceDestroy=True).gone()
    assert tenant.account.cloud_control.resources(REGISTRY_POLICY) == {}


def registry_policy(effect):
    statement = {
        "Effect": effect,
        "Principal": "*",
        "Action": "ecr:ReplicateImage",
        "Resource": "*",
    }
    return {"Version": "2012-10-17", "Statement": [statement]}


def test_an_object_takes_no_other_resource_and_leaks_none(cases, operator):  # noqa: F811
    operator.turn_on(LOG_GROUP, REGISTRY_POLICY)
    cases(
        (a_strangers_topic_gets_no_create, None),
        (a_setting_of_the_account_is_not_overwritten, None),
        (a_policy_that_denies_is_deleted_only_on_request, None),
        (a_renamed_topic_is_kept, None),
        (a_topic_that_was_made_again_by_hand_is_a_strangers, None),
        (aws_changes_the_identifier, None),
        (a_create_succeeds_for_another_objects_resource, QUERY),
        (a_delete_removes_the_tags_and_then_fails, USER),
        (a_delete_only_resets_it, QUERY),
        (a_lost_create_has_left_what_it_does_not_name, GATEWAY),
    )
