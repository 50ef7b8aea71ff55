"""What is particular to Secrets Manager's Secret: its value, and its recovery window."""

import base64
import json

import pytest

from sandbox import ApiError, eventually, seed
from tests.operator.kinds import BY_NAME
from tests.operator.kinds.iam import document, text
from tests.operator.kinds.secrets_manager import ELSEWHERE, SECRET, function
from tests.operator.manifests import fact, written
from tests.operator.tenant import EXTERNAL_NAME, OWNER, unique

ONE_KEY, WHOLE = {"secretRef": {"name": "source", "key": "key"}}, {"secretRef": {"name": "source"}}


def put_source(tenant, **values):
    tenant.api.put_secret(tenant.namespace, "source", **values)


def value(tenant, name):
    held = SECRET.call(tenant.account, name, "get_secret_value")
    return held.get("SecretString", held.get("SecretBinary"))


def holds(tenant, it, expected):
    eventually(lambda: value(tenant, it.name), equals=expected)
    return it.ready()


def versions(tenant, name):
    listed = SECRET.call(tenant.account, name, "list_secret_version_ids", IncludeDeprecated=True)
    return [each["VersionId"] for each in listed["Versions"]]


def is_scheduled(tenant, name):
    return "DeletedDate" in SECRET.describe(tenant.account, name)


def test_the_value_follows_its_source_with_one_version_for_each_change(tenant, operator):
    account = tenant.account
    first, second, by_hand = (f" {unique()}\n" for _ in range(3))
    it = tenant.make(SECRET, valueFrom=ONE_KEY)
    it.wait("Reconciling", reason="SecretNotFound", saying="Kubernetes Secret")
    assert account.writes() == []
    put_source(tenant, key=first)
    [original] = versions(tenant, holds(tenant, it.ready(), first).name)

    # A steady secret's value is not even read, and a new revision of the source writes nothing.
    mark = account.mark()
    tenant.assert_quiet(SECRET, it.name)
    assert account.calls(mark, operation="GetSecretValue") == []
    put_source(tenant, key=first, other="x")
    eventually(lambda: account.calls(mark, operation="GetSecretValue"))
    it.passes(1)
    assert account.writes(mark) == []

    account.configure(lag_seconds=2)
    with account.lose_reply(operation="PutSecretValue", times=1):
        put_source(tenant, key=second)
        holds(tenant, it, second)
        eventually(lambda: it.status["atProvider"]["versionId"] != original)
    account.configure(lag_seconds=0)
    _, current = versions(tenant, it.ready().name)
    assert "lastRepair" not in it.status

    # The version that was replaced is made current again. Its successor is then reused.
    rollback = {"MoveToVersionId": original, "RemoveFromVersionId": current}
    SECRET.call(
        account, it.name, "update_secret_version_stage", VersionStage="AWSCURRENT", **rollback
    )
    assert holds(tenant, it, second).repaired("valueFrom")["actual"] == "[redacted]"
    assert versions(tenant, it.name) == [original, current]

    with account.fail("InvalidRequestException", message=second, operation="PutSecretValue"):
        SECRET.call(account, it.name, "put_secret_value", SecretString=by_hand)
        it.stalled("RefusedByCloud", saying="[redacted]")
    holds(tenant, it, second)

    mark = account.mark()
    put_source(tenant, key="\n")
    it.wait("Reconciling", reason="SecretNotFound", saying="is empty")
    tenant.api.delete("Secret", "source", tenant.namespace)
    it.wait("Reconciling", reason="SecretNotFound", saying="does not exist")
    assert account.writes(mark) == []

    put_source(tenant, key=b"\xff\x00\n")
    holds(tenant, it, b"\xff\x00\n")
    told = str([operator.log(), it.get(), it.events()])
    for each in (first, second, by_hand):
        assert each.strip() not in told
        assert base64.b64encode(each.encode()).decode() not in told


def test_a_whole_secret_is_json_and_may_be_a_connection_secret_that_comes_later(tenant):
    account, name = tenant.account, "shop/prod/queue-AbCdEf"
    with account.hold("before", operation="CreateQueue"):
        queue = tenant.make(
            BY_NAME["Queue"], spec={"writeConnectionSecretToRef": {"name": "source"}}
        )
        it = tenant.make(SECRET, valueFrom=WHOLE, annotations={EXTERNAL_NAME: name})
        it.wait(
            "Reconciling",
            reason="ReferenceNotReady",
            saying=f"waiting for Queue {tenant.namespace}",
        )
    it.ready()
    data = tenant.api.get("Secret", "source", tenant.namespace)["data"]
    held = json.loads(value(tenant, name))
    assert held == {key: base64.b64decode(each).decode() for key, each in data.items()}
    assert held["url"] == queue.status["atProvider"]["url"]

    # The same keys and values in another layout are the same value.
    mark = account.mark()
    laid_out = json.dumps(dict(reversed(held.items())), indent=2)
    version = SECRET.call(account, name, "put_secret_value", SecretString=laid_out)["VersionId"]
    eventually(lambda: it.status["atProvider"]["versionId"], equals=version)

    tenant.api.put_secret(tenant.namespace, "binary", text="a", keystore=b"\xff")
    it.declare(valueFrom={"secretRef": {"name": "binary"}}).stalled(
        "InvalidSecret", saying="keystore"
    )
    assert account.writes(mark) == []


def test_a_connection_secret_is_not_copied_while_its_object_is_being_created(tenant):
    writes = {"writeConnectionSecretToRef": {"name": "source"}}
    pending = written(tenant, "Certificate", "shop", domainNames=["a.example.com"], spec=writes)
    pending.apply().wait("Reconciling", saying="waiting for ACM to validate")
    assert tenant.api.get("Secret", "source", tenant.namespace)["data"]
    it = written(tenant, "Secret", "copy", valueFrom=WHOLE).apply()
    it.wait("Reconciling", reason="ReferenceNotReady", saying="waiting for Certificate")
    assert tenant.account.writes(operation="CreateSecret") == []
    tenant.account.set_certificate(fact(pending, "arn"), "ISSUED")
    pending.passes(1)
    it.ready()


def test_a_source_without_the_password_does_not_replace_its_last_copy(tenant):
    put_source(tenant, host="a", password="one")
    it = tenant.make(SECRET, valueFrom=WHOLE).ready()
    put_source(tenant, host="b", password="")
    it.stalled("InvalidSecret", saying="writing would lose it")
    assert json.loads(value(tenant, it.name)) == {"host": "a", "password": "one"}
    put_source(tenant, host="b", password="two")
    holds(tenant, it, '{"host":"b","password":"two"}')


def test_a_value_that_is_not_declared_or_not_ours_is_never_read(tenant):
    account, name = tenant.account, unique()
    account.client("secretsmanager").create_secret(Name=name, SecretString="theirs")
    put_source(tenant, key="guess")
    it = tenant.make(SECRET, name, valueFrom=ONE_KEY)
    it.stalled("NotOwned")
    it.set_spec(managementPolicies=["Observe"]).ready()

    tenant.config.set_spec(allow={"adoption": True})
    it.declare(valueFrom=None).set_spec(managementPolicies=None, adoptionPolicy="IfUnowned").ready()
    it.delete().stalled("DeletionProtected", saying="forceDestroy: true")
    assert account.calls(operation="GetSecretValue") == []
    assert value(tenant, name) == "theirs"


def test_a_deleted_secret_is_restored_for_its_own_object_only(tenant):
    account = tenant.account
    put_source(tenant, key="one")
    it = tenant.make(SECRET, valueFrom=ONE_KEY, replicas=[{"region": ELSEWHERE}]).ready()
    arn = it.status["atProvider"]["arn"]
    # The cluster has a copy of the value, so this needs no forceDestroy.
    it.delete().gone()
    [deletion] = SECRET.sent_deletes(account)
    assert deletion.params == {"SecretId": arn, "RecoveryWindowInDays": 30}

    mark = account.mark()
    tenant.config.set_spec(allow={"adoption": True})
    other = tenant.make(SECRET, of=it.name, spec={"adoptionPolicy": "IfUnowned"})
    other.stalled("NameTaken", saying="scheduled for deletion")
    other.delete().gone()
    assert account.writes(mark) == []

    put_source(tenant, key="two")
    holds(tenant, it.apply().ready(), "two")
    assert it.status["atProvider"]["arn"] == arn
    assert SECRET.settings(account, it.name)["replicas"] == [ELSEWHERE]

    it.declare(replicas=None).ready()
    SECRET.call(account, it.name, "delete_secret")
    it.repaired("scheduledDeletion")
    assert (is_scheduled(tenant, it.name), it.ready().status.get("lastLoss")) == (False, None)

    # AWS now has the only copy.
    tenant.api.delete("Secret", "source", tenant.namespace)
    it.wait("Reconciling", reason="SecretNotFound")
    it.delete().stalled("DeletionProtected")
    it.declare(forceDestroy=True, recoveryWindowDays=0).gone()
    listed = account.client("secretsmanager").list_secrets(IncludePlannedDeletion=True)
    assert listed["SecretList"] == []


def test_a_rotation_is_not_fought_and_a_new_schedule_rotates_nothing(tenant):
    account = tenant.account
    rotation = {
        "lambdaArn": function(account),
        "schedule": "rate(7 days)",
        "rotateImmediately": True,
    }
    with pytest.raises(ApiError, match="either valueFrom or rotation"):
        tenant.make(SECRET, valueFrom=ONE_KEY, rotation=rotation)

    put_source(tenant, key="first")
    it = tenant.make(SECRET, valueFrom=ONE_KEY).ready()
    rules = {"RotationLambdaARN": function(account), "RotationRules": {"AutomaticallyAfterDays": 7}}
    SECRET.call(account, it.name, "rotate_secret", **rules)
    SECRET.call(account, it.name, "put_secret_value", SecretString="rotated")
    it.stalled("Conflict", saying="rotation turned on")
    mark = account.mark()
    it.declare(valueFrom=None, rotation=rotation).ready()
    assert (account.writes(mark), value(tenant, it.name)) == ([], "rotated")

    it.declare(rotation=rotation | {"schedule": "rate(9 days)"}).ready()
    it.declare(rotation=None).ready().declare(rotation=rotation).ready()
    sent = account.writes(operation="RotateSecret")
    assert [call.params["RotateImmediately"] for call in sent] == [False, True]


def test_what_a_service_or_a_primary_controls_is_only_observed(tenant):
    account = tenant.account
    tenant.config.set_spec(allow={"adoption": True})
    of_rds, primary = SECRET.someone_elses(account), SECRET.someone_elses(account)
    account.plant_tags(
        SECRET.describe(account, of_rds)["ARN"], {"aws:secretsmanager:owningService": "rds"}
    )
    SECRET.call(
        account, primary, "replicate_secret_to_regions", AddReplicaRegions=[{"Region": ELSEWHERE}]
    )
    adopting = {"spec": {"adoptionPolicy": "IfUnowned"}, "forceDestroy": True}
    owned = tenant.make(SECRET, of_rds, **adopting)
    replica = tenant.make(SECRET, primary, region=ELSEWHERE, **adopting)
    owned.stalled("UnsafeAdoption", saying="the service rds owns it")
    replica.stalled("UnsafeAdoption", saying="it is a replica")
    assert owned.set_spec(managementPolicies=["Observe"]).ready().status["atProvider"]["arn"]
    replica.delete().gone()
    assert account.writes() == []


def test_no_policy_or_replica_goes_further_than_it_may(tenant):
    account, name = tenant.account, unique()
    theirs = account.client("secretsmanager", ELSEWHERE)
    theirs.create_secret(Name=name, SecretString="theirs")
    public = {"Effect": "Allow", "Principal": "*", "Action": "secretsmanager:*", "Resource": "*"}
    it = tenant.make(SECRET, name, policy=text(document(public)))
    it.stalled("RefusedByCloud", saying="PublicPolicyException")
    it.declare(blockPublicPolicy=False).ready()

    tenant.config.set_spec(allow={"regions": [it.manifest["spec"]["forProvider"]["region"]]})
    it.declare(replicas=[{"region": ELSEWHERE}]).stalled("NotAllowed", saying=ELSEWHERE)
    assert account.writes(operation="ReplicateSecretToRegions") == []
    tenant.config.set_spec(allow=None)
    it.stalled("Failed", saying="could not replicate")
    it.delete().gone()
    assert theirs.get_secret_value(SecretId=name)["SecretString"] == "theirs"
    assert OWNER not in str(theirs.describe_secret(SecretId=name))


def test_a_key_that_has_left_the_spec_stays_in_use_and_in_the_status(tenant):
    key = seed.kms_key(tenant.account)
    it = tenant.make(SECRET, kmsKeyId=key).ready().declare(kmsKeyId=None).ready()
    assert it.status["atProvider"]["kmsKeyId"] == key
    assert tenant.account.writes(operation="UpdateSecret") == []


def test_kubectl_still_means_the_core_kind_by_secrets(tenant):
    it = tenant.make(SECRET)
    for word, listed in (
        ("secrets", "secret/aws"),
        ("secret", "secret/aws"),
        ("secrets.secretsmanager", f"secret.{SECRET.group}/{it.name}"),
    ):
        found = tenant.cluster.kubectl("get", word, "-n", tenant.namespace, "-o", "name")
        assert found.stdout.split() == [listed]
