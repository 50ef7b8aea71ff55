"""examples/application, from nothing to Ready and back."""

import json
from base64 import b64decode

import pytest

from sandbox import eventually
from tests.operator import manifests
from tests.operator.kinds import BY_NAME
from tests.operator.manifests import all_ready, fact, placed, unready, warnings

HOLDING_DATA = ("DBInstance", "DBCluster", "Key", "Secret")


@pytest.fixture
def run_arguments():
    return ("run", "--poll", "1h", "--no-leader-election")


def connection(tenant, name):
    data = tenant.api.get("Secret", name, tenant.namespace)["data"]
    return {key: b64decode(value).decode() for key, value in data.items()}


def assert_wired(tenant, objects):
    account, key = tenant.account, fact(objects["Key"], "arn")
    database = BY_NAME["DBInstance"].describe(account, "orders")
    address, password = database["Endpoint"], BY_NAME["DBInstance"].password(account, "orders")
    details = connection(tenant, "orders-database")
    assert (details["host"], details["password"]) == (address["Address"], password)
    assert details["uri"] == f"postgresql://orders:{password}@{address['Address']}:5432/orders"
    assert (database["KmsKeyId"], database["PubliclyAccessible"]) == (key, False)

    copy = account.client("secretsmanager").get_secret_value(SecretId="orders-database")
    assert json.loads(copy["SecretString"]) == details
    bucket = objects["Bucket"].status["externalName"]
    encryption = account.client("s3").get_bucket_encryption(Bucket=bucket)
    assert key in json.dumps(encryption["ServerSideEncryptionConfiguration"])
    arn = fact(objects["Certificate"], "arn")
    certificate = account.client("acm").describe_certificate(CertificateArn=arn)["Certificate"]
    assert certificate["Status"] == "ISSUED"


@pytest.mark.timeout(300)
def test_the_application_comes_up_in_any_order_and_its_data_goes_only_on_request(tenant):
    account, example = tenant.account, manifests.read("examples/application")
    every = [placed(tenant, each).apply() for each in reversed(example)]
    objects = {each.kind: each for each in every}
    all_ready(tenant)
    assert_wired(tenant, objects)
    assert warnings(tenant) == []
    mark = account.mark()
    for each in every:
        each.passes(1)
    assert account.writes(mark) == []

    key = fact(objects["Key"], "arn")
    for each in every:
        each.delete()
    for kind in ("DBInstance", "DBCluster", "Secret"):
        objects[kind].stalled("DeletionProtected")
    objects["Zone"].gone()
    services = {call.service for call in account.writes(mark)}
    assert not services & {"ec2", "kms", "rds", "secretsmanager"}

    for kind in HOLDING_DATA:
        objects[kind].declare(forceDestroy=True)
    eventually(
        lambda: set(unready(tenant)), equals={"Key orders"}, what="the rest to go", timeout=120
    )
    [of_instance] = BY_NAME["DBInstance"].snapshots(account, "orders")
    [of_cluster] = BY_NAME["DBCluster"].snapshots(account, "orders-analytics")
    objects["Key"].stalled("DeletionProtected", saying=f"{of_cluster}, {of_instance}")
    assert account.writes(mark, service="kms") == []

    # Only a final snapshot holds the key, so a copy of one does not.
    rds = account.client("rds")
    rds.copy_db_snapshot(SourceDBSnapshotIdentifier=of_instance, TargetDBSnapshotIdentifier="copy")
    rds.delete_db_snapshot(DBSnapshotIdentifier=of_instance)
    rds.delete_db_cluster_snapshot(DBClusterSnapshotIdentifier=of_cluster)
    objects["Key"].annotate("crossplane.io/reconcile-requested-at", "now").gone()
    state = account.client("kms").describe_key(KeyId=key)["KeyMetadata"]["KeyState"]
    assert state == "PendingDeletion"
    stored = tenant.api.list("Secret", tenant.namespace, fields="type=windlass.dev/password")
    assert stored == []


@pytest.mark.parametrize("manager", ["windlass", "velero"])
def test_a_key_without_a_status_is_lost_only_if_its_finalizer_came_with_it(
    tenant, operator, manager
):
    operator.stop()
    it = tenant.make(BY_NAME["Key"], spec={"providerConfigRef": {"name": "late-" + manager}})
    patch = json.dumps({"metadata": {"finalizers": ["windlass.dev/managed"]}})
    where = (*it.address[:2], f"--namespace={tenant.namespace}")
    tenant.cluster.kubectl("patch", *where, "--type=merge", "-p", patch, "--field-manager", manager)
    # The ProviderConfig may be restored later, so the first status says nothing of a loss.
    operator.restart()
    it.wait("Reconciling", reason="ProviderConfigNotFound")
    operator.stop()
    tenant.add_config("late-" + manager)
    operator.restart()
    if manager == "windlass":
        it.ready()
    else:
        it.stalled("Vanished", saying="without its status")
        it.wait("Ready", "False", "Unavailable")
        assert tenant.account.writes() == []
