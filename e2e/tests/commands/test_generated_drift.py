"""What a generated kind remembers between reconciles, and what the commands say about it."""

import pytest
import yaml

from sandbox import eventually
from tests.operator.tenant import merged

GROUP, TOPIC, USER = "AWS::Logs::LogGroup", "AWS::SNS::Topic", "AWS::IAM::User"
PUBLIC = {"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "logs:GetLogEvents"}]}


@pytest.fixture(autouse=True)
def _types(operator):
    operator.turn_on(GROUP, TOPIC, USER)


def updates(account, since=0):
    return [call for call in account.writes(since) if call.operation == "UpdateResource"]


def test_aws_s_form_of_a_value_is_remembered_and_hides_no_later_change(tenant, person):
    account, cloud = tenant.account, tenant.account.cloud_control
    account.configure(rewritten_values={"alias/orders": "key-1"})
    it = tenant.generated(TOPIC, kmsMasterKeyId="alias/orders", displayName="Orders")
    arn = it.apply().ready().status["externalName"]
    assert it.status["record"]["notes"]["returnedDifferently"] == "kmsMasterKeyId"
    it.passes()
    assert len(updates(account)) == 1
    [note] = person.plan([it.manifest], exits=0).entries["Topic", it.name]["notes"]
    assert note.startswith("kmsMasterKeyId: AWS returns another form")

    cloud.tamper(TOPIC, arn, KmsMasterKeyId="key-2")
    assert it.repaired("kmsMasterKeyId")["actual"] == "key-2"
    it.ready().declare(displayName=None).ready()
    live = cloud.resources(TOPIC)[arn]
    assert (live["KmsMasterKeyId"], live.get("DisplayName")) == ("key-1", None)
    assert "displayName" not in it.status["record"]["managed"]
    assert len(updates(account)) == 3


def test_plan_marks_only_the_fields_at_fault_and_drift_keeps_a_change(tenant, person):
    cloud = tenant.account.cloud_control
    it = tenant.generated(GROUP, retentionInDays=30, tags={"team": "web"})
    public = {"resourcePolicyDocument": PUBLIC}
    new = person.plan([merged(it.manifest, {"spec": {"forProvider": public}})], exits=2)
    assert {field.split(".")[0] for field in new.marked("widensAccess")} == set(public)

    it.apply().ready()
    edit = public | {"retentionInDays": 7, "tags": {"team": "shop"}}
    plan = person.plan([merged(it.manifest, {"spec": {"forProvider": edit}})], exits=2)
    assert set(plan.changes("LogGroup", it.name)) == {*public, "retentionInDays", "tags.team"}
    assert plan.marked("widensAccess") == set(public)
    assert plan.marked("destructive") == {"retentionInDays"}

    cloud.tamper(GROUP, it.name, RetentionInDays=90)
    it.repaired("retentionInDays")
    printed = person.run("drift", f"loggroup.logs/{it.name}", "-n", tenant.namespace).stdout
    assert yaml.safe_load(printed) == {"spec": {"forProvider": {"retentionInDays": 90}}}


def test_a_password_is_sent_when_its_secret_changes_and_with_every_other_update(tenant, person):
    def put(password):
        metadata = {"name": "login", "namespace": tenant.namespace}
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}
        tenant.api.apply(secret | {"stringData": {"password": password}})

    def password():
        return tenant.account.cloud_control.resources(USER)[it.name]["LoginProfile"]["Password"]

    put("first-hunter2")
    profile = {"passwordSecretRef": {"name": "login", "key": "password"}}
    it = tenant.generated(USER, region=None, loginProfile=profile).apply().ready()
    assert updates(tenant.account) == []
    put("second-hunter2")
    eventually(password, equals="second-hunter2")

    it.ready()
    plan = person.plan([merged(it.manifest, {"spec": {"forProvider": {"path": "/a/"}}})], exits=2)
    notes = " ".join(plan.entries["User", it.name]["notes"])
    assert "loginProfile.passwordSecretRef: AWS does not return" in notes
    it.declare(tags={"team": "web"}).ready().passes()
    assert (password(), len(updates(tenant.account))) == ("second-hunter2", 2)
    assert "hunter2" not in f"{it.get()} {it.events()} {plan.report}"
