"""What a Key does besides what every kind does, and the fields that take one."""

import json

import pytest

from sandbox import eventually, seed
from tests.operator.kinds import BUCKET, BY_NAME
from tests.operator.kinds.iam import text
from tests.operator.kinds.kms import KEY, SCHEDULED, all_keys, key_policy
from tests.operator.manifests import come_up, fact, go_together, ref, role, typed, written
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, Tenant, unique

QUEUE = BY_NAME["Queue"]
ELSEWHERE = "eu-west-1"


@pytest.fixture
def team(cluster, tenant):
    """A second namespace in the tenant's account."""
    with Tenant(cluster, tenant.account) as made:
        yield made


def state(tenant, it):
    return KEY.describe(tenant.account, it.name)["KeyState"]


def sealed(tenant, it):
    """A function that decrypts what has been encrypted under the key just now."""
    kms = tenant.account.client("kms")
    blob = kms.encrypt(KeyId=fact(it), Plaintext=b"orders")["CiphertextBlob"]
    return lambda: kms.decrypt(CiphertextBlob=blob)["Plaintext"]


def encrypted(**key):
    return {"sseAlgorithm": "aws:kms", **key}


def key_of_bucket(account, it):
    reply = account.client("s3").get_bucket_encryption(Bucket=it.status["externalName"])
    [rule] = reply["ServerSideEncryptionConfiguration"]["Rules"]
    return rule["ApplyServerSideEncryptionByDefault"].get("KMSMasterKeyID")


def test_a_deletion_by_hand_is_cancelled_and_so_is_ones_own_if_the_object_returns(tenant):
    account, it = tenant.account, tenant.example(KEY).ready()
    before, read = KEY.snapshot(account, it.name), sealed(tenant, it)

    KEY.call(account, it.name, "schedule_key_deletion")
    assert it.repaired("keyState")["actual"] == SCHEDULED
    eventually(lambda: KEY.snapshot(account, it.name), equals=before)
    it.ready().declare(enabled=False).ready()
    assert state(tenant, it) == "Disabled"
    it.declare(enabled=None).ready()
    assert account.writes(operation="EnableKeyRotation")[1:] == []

    it.delete().gone()
    [call] = KEY.sent_deletes(account)
    assert (call.params["PendingWindowInDays"], state(tenant, it)) == (7, SCHEDULED)
    assert KEY.inventory(account) == []
    it.apply().ready()
    assert (KEY.snapshot(account, it.name), read()) == (before, b"orders")

    # Under another name, the object has to point at the key.
    it.delete().gone()
    heir = tenant.draft(KEY, rich=True, of=it.name).apply().ready()
    assert (KEY.tags(account, it.name)[OWNER], read()) == (heir.owner_tag, b"orders")
    assert len(KEY.sent_creates(account)) == 1
    assert not any("Bypass" in str(call.params) for call in account.writes())


def test_a_key_that_the_index_lacks_is_found_among_others_that_deny_us(tenant):
    account, kms = tenant.account, tenant.account.client("kms")
    denial = {"Effect": "Deny", "Principal": "*", "Action": "kms:DescribeKey", "Resource": "*"}
    closed = kms.create_key(Policy=json.dumps({"Statement": [denial]}))["KeyMetadata"]["KeyId"]
    it = tenant.draft(KEY)
    with account.lose_reply(operation="CreateKey", times=1):
        with account.hold("after", operation="CreateKey") as create:
            it.apply()
            create.wait()
            keys = kms.list_keys()["Keys"]
            account.configure(index_overrides={key["KeyArn"]: None for key in keys})
        it.ready()
    assert len(KEY.sent_creates(account)) == 1
    assert len(account.calls(operation="DescribeKey", resource=closed)) == 1

    mark = account.mark()
    tenant.polls(KEY, it.name)
    polled = {call.operation for call in account.calls(mark)}
    assert polled - {"GetCallerIdentity"} == {"DescribeKey", "ListResourceTags", "ListAliases"}


def test_an_alias_is_never_taken_and_keeps_to_the_name_prefix(tenant):
    account, kms = tenant.account, tenant.account.client("kms")
    tenant.config.set_spec(allow={"namePrefix": "shop-"}).ready()
    theirs = seed.kms_key(account)
    kms.create_alias(AliasName="alias/shop-data", TargetKeyId=theirs)

    it = tenant.make(KEY, aliases=["alias/blog-data"])
    it.stalled("NotAllowed", saying="starts with shop-")
    it.declare(aliases=["alias/shop-data"]).wait("Reconciling", reason="NameTaken", saying=theirs)
    assert account.writes() == []

    it.declare(aliases=["alias/shop-old"]).ready()
    it.declare(aliases=["alias/shop-old", "alias/blog-data"]).stalled("NotAllowed")
    it.declare(aliases=["alias/shop-data"]).wait("Reconciling", reason="NameTaken")
    assert (KEY.aliases(account, theirs), KEY.aliases(account, fact(it))) == (
        ["alias/shop-data"],
        ["alias/shop-old"],
    )
    kms.delete_alias(AliasName="alias/shop-data")
    it.passes(1)
    eventually(lambda: KEY.aliases(account, fact(it)), equals=["alias/shop-data"])


def test_a_policy_may_name_what_needs_the_key_and_waits_for_a_new_principal(tenant):
    account, user = tenant.account, role(tenant, "shop", "ec2.amazonaws.com")
    bucket = written(tenant, "Bucket", "uploads", encryption=encrypted(kmsKeyIdRef={"name": "k"}))
    policy = key_policy(account)
    condition = {"StringEquals": {"kms:EncryptionContext:aws:s3:arn": "$(bucket)"}}
    more = {"Principal": {"AWS": "$(role)"}, "Resource": "$(self)", "Condition": condition}
    policy["Statement"].append(policy["Statement"][0] | more)
    names = {"role": typed(user), "bucket": typed(bucket)}
    key = written(tenant, "Key", "k", description="k", policy=text(policy), arnRefs=names)

    refusal = "Policy contains a statement with one or more invalid principals."
    unknown = {"operation": "PutKeyPolicy", "message": refusal, "times": 1}
    with account.fail("MalformedPolicyDocumentException", 400, **unknown) as refused:
        come_up(key, bucket, user)
    assert (len(refused.calls()), key.warnings()) == (1, [])
    stored = KEY.settings(account, "k")["policy"]["Statement"][1]
    assert (stored["Principal"], stored["Resource"]) == ({"AWS": fact(user, "arn")}, "*")
    assert fact(bucket, "arn") in str(stored["Condition"])
    assert key_of_bucket(account, bucket) == fact(key, "arn")


def test_a_reference_to_a_missing_key_makes_nothing_and_changes_nothing(tenant):
    account, missing = tenant.account, {"name": "second"}
    first = written(tenant, "Key", "first", forceDestroy=True)
    bucket = written(tenant, "Bucket", "uploads", encryption=encrypted(kmsKeyIdRef=ref(first)))
    queue = written(tenant, "Queue", "jobs", kmsMasterKeyIdRef=ref(first))
    for it in (bucket, queue):
        it.apply().wait("Reconciling", reason="ReferenceNotFound")
    assert account.writes() == []
    come_up(first, bucket, queue)

    def in_use():
        return {key_of_bucket(account, bucket), QUEUE.attributes(account, "jobs")["KmsMasterKeyId"]}

    assert in_use() == {fact(first, "arn")}
    mark = account.mark()
    bucket.declare(encryption=encrypted(kmsKeyIdRef=missing))
    queue.declare(kmsMasterKeyIdRef=missing)
    for it in (bucket, queue):
        it.wait("Reconciling", reason="ReferenceNotFound")
    assert account.writes(mark) == []
    second = written(tenant, "Key", "second", forceDestroy=True)
    come_up(second, bucket, queue)
    assert in_use() == {fact(second, "arn")}
    # The bucket's older objects are still under the first key. The empty queue has none.
    message = first.delete().wait("Reconciling", reason="InUse", saying="uploads")["message"]
    assert ("jobs" in message, fact(bucket, "formerKmsKeyIds")) == (False, [fact(first, "arn")])
    first.set_spec(deletionPolicy="Orphan").gone()

    # Without the fields both keep the key, and so they hold up its deletion.
    bucket.declare(encryption=None).ready()
    queue.declare(kmsMasterKeyIdRef=None).ready()
    message = second.delete().wait("Reconciling", reason="InUse", saying="uploads")["message"]
    assert ("jobs" in message, KEY.sent_deletes(account)) == (True, [])


def test_a_queue_keeps_its_former_key_until_it_is_empty(tenant):
    account, sqs = tenant.account, tenant.account.client("sqs")
    key = written(tenant, "Key", "old", forceDestroy=True)
    queue = written(tenant, "Queue", "jobs", kmsMasterKeyIdRef=ref(key))
    come_up(key, queue)
    sqs.send_message(QueueUrl=fact(queue, "url"), MessageBody="order")
    queue.declare(kmsMasterKeyIdRef=None, kmsMasterKeyId="alias/aws/sqs").ready()
    key.delete().wait("Reconciling", reason="InUse", saying="jobs")
    queue.passes(1)
    assert (fact(queue, "formerKmsKeyIds"), KEY.sent_deletes(account)) == ([fact(key, "arn")], [])
    sqs.purge_queue(QueueUrl=fact(queue, "url"))
    queue.passes(1)
    key.gone()


def test_a_rename_that_keeps_the_alias_never_puts_a_new_key_behind_it(tenant):
    fields = {"aliases": [unique("alias/k")], "forceDestroy": True}
    old = written(tenant, "Key", "old", **fields).apply().ready()
    id_, new = fact(old), written(tenant, "Key", "new", **fields).apply()
    old.delete().wait("Reconciling", reason="InUse", saying=f"{EXTERNAL_NAME}: {id_}")
    assert fact(new.annotate(EXTERNAL_NAME, id_).ready()) == id_
    old.gone()
    assert (len(KEY.sent_creates(tenant.account)), KEY.sent_deletes(tenant.account)) == (1, [])


def test_an_orphan_that_is_deleted_together_with_its_key_keeps_that_key(tenant):
    key = written(tenant, "Key", "data", forceDestroy=True)
    stays = {"spec": {"deletionPolicy": "Orphan"}, "encryption": encrypted(kmsKeyIdRef=ref(key))}
    bucket = written(tenant, "Bucket", "uploads", **stays)
    come_up(key, bucket)
    key.delete().wait("Reconciling", reason="InUse")
    bucket.delete().stalled("DeletionProtected", saying=f"Key {tenant.namespace}/data")
    key.set_spec(deletionPolicy="Orphan").gone()
    bucket.gone()
    assert KEY.sent_deletes(tenant.account) == []


def test_a_replica_shares_its_primary_key_and_encrypts_a_buckets_copies(tenant):
    account, there = tenant.account, {"region": ELSEWHERE}
    primary = written(tenant, "Key", "main", multiRegion=True, forceDestroy=True)
    own = {"aliases": ["alias/copy"], "description": "copy", "forceDestroy": True}
    replica = written(tenant, "Key", "copy", primaryKeyArnRef=ref(primary), **own, **there)
    copies = written(tenant, "Bucket", "copies", versioning="Enabled", **there)
    copier = role(tenant, "copier", "s3.amazonaws.com")
    to = {"bucketRef": ref(copies), "replicaKmsKeyIdRef": ref(replica)}
    replication = {"roleRef": ref(copier), "rules": [{"id": "all", "destination": to}]}
    source = written(tenant, "Bucket", "source", versioning="Enabled", replication=replication)
    come_up(source, copies, copier, replica, primary)

    assert fact(replica, "arn") == fact(primary, "arn").replace(REGION, ELSEWHERE)
    [rule] = account.writes(operation="PutBucketReplication")
    assert fact(replica, "arn") in str(rule.params)
    assert "alias/copy" in fact(replica, "identifiers")
    assert "alias/copy" not in fact(primary, "identifiers")

    go_together(primary, replica, source)
    assert [call.region for call in KEY.sent_deletes(account)] == [ELSEWHERE, REGION]
    assert [key["KeyState"] for key in all_keys(account, ELSEWHERE)] == [SCHEDULED]


def test_a_key_is_not_deleted_while_an_object_names_it_in_any_way(tenant, team):
    account, alias = tenant.account, unique("alias/k")
    queue = written(tenant, "Queue", "jobs", kmsMasterKeyId=alias, forceDestroy=True)
    key = tenant.draft(KEY, aliases=[alias], arnRefs={"jobs": typed(queue)})
    come_up(queue, key.set_spec(shareWith=[{"namespaces": {}}]))
    shared = encrypted(kmsKeyIdRef=ref(key) | {"namespace": tenant.namespace})
    bucket = written(team, "Bucket", "uploads", encryption=shared).apply().ready()

    key.set_spec(shareWith=None)
    bucket.wait("Reconciling", reason="NotShared")
    message = key.delete().wait("Reconciling", reason="InUse", saying="/uploads")["message"]
    assert f"Queue {tenant.namespace}/jobs" in message
    # The key's own reference to the queue must not make each wait for the other.
    queue.delete().gone()
    key.passes(1)
    assert KEY.sent_deletes(account) == []
    bucket.delete()
    key.gone()
    assert state(tenant, key) == SCHEDULED


@pytest.mark.parametrize("denied", [(), ("kms",), ("kms", "resourcegroupstaggingapi")])
def test_every_spelling_of_another_namespaces_key_needs_its_share(tenant, team, denied):
    account, alias = tenant.account, unique("alias/k")
    key = written(tenant, "Key", "data", aliases=[alias]).apply().ready()
    by_hand = seed.kms_key(account)
    for service in denied:
        account.deny(service=service)
    team.config.set_spec(allow={"unmanagedParents": False}).ready()

    def queues(*keys):
        return [written(team, "Queue", unique(), kmsMasterKeyId=each).apply() for each in keys]

    place = f"arn:aws:kms:{REGION}"
    theirs = queues(fact(key), fact(key, "arn"), alias, f"{place}:{account.id}:{alias}")
    nobodys = queues("alias/aws/sqs", "alias/missing", by_hand, f"{place}:111122223333:key/1")
    for it in theirs:
        it.stalled("NotShared", saying=f"Key {tenant.namespace}/data")
    for it in nobodys:
        it.ready()
    assert len(account.writes(operation="CreateQueue")) == len(nobodys)

    key.set_spec(shareWith=[{"namespaces": {}, "kinds": ["Queue"]}])
    for it in theirs:
        it.ready()


def test_an_orphaned_key_whose_policy_denies_us_still_belongs_to_its_namespace(tenant, team):
    key = tenant.make(KEY, spec={"deletionPolicy": "Orphan"}).ready()
    id_, alias = fact(key), unique("alias/k")
    tenant.account.client("kms").create_alias(AliasName=alias, TargetKeyId=id_)
    key.delete().gone()
    with (
        tenant.account.deny(operation="DescribeKey"),
        tenant.account.deny(operation="ListResourceTags"),
    ):
        it = team.make(BUCKET, encryption=encrypted(kmsKeyId=alias))
        it.stalled("NotShared", saying="no longer exists")


def test_a_key_that_aws_manages_cannot_be_adopted(tenant):
    tenant.config.set_spec(allow={"adoption": True})
    id_ = tenant.account.client("kms").describe_key(KeyId="alias/aws/s3")["KeyMetadata"]["KeyId"]
    it = tenant.make(KEY, annotations={EXTERNAL_NAME: id_}, spec={"adoptionPolicy": "IfUnowned"})
    it.stalled("InvalidName", saying="AWS manages the key")
    assert tenant.account.writes() == []
