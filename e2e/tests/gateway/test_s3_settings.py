import json
from datetime import UTC, datetime

import pytest

from sandbox import seed
from tests.gateway.support import IN_REGION, content, refused, tag_list

ENABLED, SUSPENDED = {"Status": "Enabled"}, {"Status": "Suspended"}
EXPIRING = {"ID": "r", **ENABLED, "Filter": {"Prefix": ""}, "Expiration": {"Days": 90}}
FULL_LIFECYCLE = [
    {
        **EXPIRING,
        "Filter": {"And": {"Prefix": "a/", "Tags": tag_list({"k": "v"}), "ObjectSizeLessThan": 9}},
        "Transitions": [{"Days": 30, "StorageClass": "STANDARD_IA"}],
        "NoncurrentVersionTransitions": [{"NoncurrentDays": 0, "StorageClass": "GLACIER"}],
        "NoncurrentVersionExpiration": {"NoncurrentDays": 5, "NewerNoncurrentVersions": 2},
    },
    {
        **EXPIRING,
        "ID": "date",
        "Filter": {},
        "Expiration": {"Date": datetime(2040, 1, 1, tzinfo=UTC)},
    },
    {**EXPIRING, "ID": "uploads", "AbortIncompleteMultipartUpload": {"DaysAfterInitiation": 7}},
]
CORS = {
    "CORSRules": [{"AllowedMethods": ["GET", "PUT"], "AllowedOrigins": ["*"], "MaxAgeSeconds": 0}]
}
ROUTED_SITE = {
    "IndexDocument": {"Suffix": "index.html"},
    "RoutingRules": [{"Condition": {"KeyPrefixEquals": "a/"}, "Redirect": {"HostName": "b.test"}}],
}


def policy_of(bucket, **changes):
    statement = {"Effect": "Deny", "Principal": "*", "Action": ["s3:*"]}
    statement |= {"Resource": [f"arn:aws:s3:::{bucket}/*"], **changes}
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]}, indent=2)


def test_a_new_bucket_is_encrypted_private_and_owner_enforced(s3, bucket):
    def encryption():
        return s3.get_bucket_encryption(Bucket=bucket)["ServerSideEncryptionConfiguration"][
            "Rules"
        ][0]

    default = encryption()
    assert default["ApplyServerSideEncryptionByDefault"] == {"SSEAlgorithm": "AES256"}
    assert default["BlockedEncryptionTypes"] == {"EncryptionType": ["SSE-C"]}
    block = s3.get_public_access_block(Bucket=bucket)["PublicAccessBlockConfiguration"]
    assert list(block.values()) == [True] * 4
    ownership = s3.get_bucket_ownership_controls(Bucket=bucket)["OwnershipControls"]
    assert ownership == {"Rules": [{"ObjectOwnership": "BucketOwnerEnforced"}]}

    kms = {
        "ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms"},
        "BucketKeyEnabled": True,
    }
    s3.put_bucket_encryption(Bucket=bucket, ServerSideEncryptionConfiguration={"Rules": [kms]})
    assert encryption() == default | kms
    s3.delete_bucket_encryption(Bucket=bucket)
    assert encryption() == default


@pytest.mark.parametrize(
    ("setting", "member", "value", "code"),
    [
        ("bucket_cors", "CORSConfiguration", CORS, "NoSuchCORSConfiguration"),
        ("bucket_website", "WebsiteConfiguration", ROUTED_SITE, "NoSuchWebsiteConfiguration"),
        (
            "bucket_website",
            "WebsiteConfiguration",
            {"RedirectAllRequestsTo": {"HostName": "b.test", "Protocol": "https"}},
            "NoSuchWebsiteConfiguration",
        ),
        (
            "bucket_lifecycle_configuration",
            "LifecycleConfiguration",
            {"Rules": FULL_LIFECYCLE},
            "NoSuchLifecycleConfiguration",
        ),
        (
            "bucket_ownership_controls",
            "OwnershipControls",
            {"Rules": [{"ObjectOwnership": "ObjectWriter"}]},
            "OwnershipControlsNotFoundError",
        ),
        (
            "public_access_block",
            "PublicAccessBlockConfiguration",
            {"BlockPublicAcls": True},
            "NoSuchPublicAccessBlockConfiguration",
        ),
    ],
)
def test_a_setting_round_trips_and_can_be_deleted(s3, bucket, setting, member, value, code):
    read = getattr(s3, f"get_{setting}")
    getattr(s3, f"put_{setting}")(Bucket=bucket, **{member: value})
    reply = read(Bucket=bucket)
    assert {name: reply.get(member, reply)[name] for name in value} == value
    getattr(s3, f"delete_{setting.removesuffix('_configuration')}")(Bucket=bucket)
    with refused(code, 404):
        read(Bucket=bucket)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"Filter": {"Prefix": "a", "ObjectSizeLessThan": 1}}, "MalformedXML"),
        ({"Filter": {"And": {"Prefix": "a"}}}, "MalformedXML"),
        ({"Status": "On"}, "MalformedXML"),
        ({"Expiration": {"Days": 1, "ExpiredObjectDeleteMarker": True}}, "MalformedXML"),
        ({"Transitions": [{"Days": 29, "StorageClass": "STANDARD_IA"}]}, "InvalidArgument"),
        ({"Transitions": [{"Days": 90, "StorageClass": "GLACIER"}]}, "InvalidArgument"),
    ],
)
def test_bad_lifecycle_rules_are_refused(s3, bucket, change, code):
    lifecycle = {"Rules": [EXPIRING | change]}
    with refused(code):
        s3.put_bucket_lifecycle_configuration(Bucket=bucket, LifecycleConfiguration=lifecycle)


def test_a_policy_comes_back_rewritten(s3, bucket):
    with refused("NoSuchBucketPolicy", 404):
        s3.get_bucket_policy(Bucket=bucket)
    insecure = {"Bool": {"aws:SecureTransport": False}}
    policy = policy_of(bucket, Principal={"AWS": ["111122223333"]}, Condition=insecure)
    s3.put_bucket_policy(Bucket=bucket, Policy=policy)
    assert s3.get_bucket_policy(Bucket=bucket)["Policy"] == (
        '{"Version":"2012-10-17","Statement":[{"Effect":"Deny",'
        '"Principal":{"AWS":"arn:aws:iam::111122223333:root"},"Action":"s3:*",'
        f'"Resource":"arn:aws:s3:::{bucket}/*",'
        '"Condition":{"Bool":{"aws:SecureTransport":"false"}}}]}'
    )


def test_malformed_policies_are_refused(s3, bucket):
    for policy in ("{", "{}", policy_of("other"), policy_of(bucket, Effect="Maybe")):
        with refused("MalformedPolicy"):
            s3.put_bucket_policy(Bucket=bucket, Policy=policy)


def test_a_public_policy_needs_the_block_lifted(s3, bucket):
    public = policy_of(bucket, Effect="Allow")
    with refused("AccessDenied", 403):
        s3.put_bucket_policy(Bucket=bucket, Policy=public)
    s3.delete_public_access_block(Bucket=bucket)
    s3.put_bucket_policy(Bucket=bucket, Policy=public)
    assert s3.get_bucket_policy_status(Bucket=bucket)["PolicyStatus"] == {"IsPublic": True}


def test_logging_needs_its_target_and_is_turned_off_by_an_empty_status(s3, bucket):
    status = {"LoggingEnabled": {"TargetBucket": f"{bucket}-logs", "TargetPrefix": ""}}
    with refused("InvalidTargetBucketForLogging"):
        s3.put_bucket_logging(Bucket=bucket, BucketLoggingStatus=status)
    s3.create_bucket(Bucket=f"{bucket}-logs", CreateBucketConfiguration=IN_REGION)
    for wanted in (status, {}):
        s3.put_bucket_logging(Bucket=bucket, BucketLoggingStatus=wanted)
        assert content(s3.get_bucket_logging(Bucket=bucket)) == wanted


def test_the_request_payer_is_kept(s3, bucket):
    s3.put_bucket_request_payment(Bucket=bucket, RequestPaymentConfiguration={"Payer": "Requester"})
    assert s3.get_bucket_request_payment(Bucket=bucket)["Payer"] == "Requester"


def test_notifications_gain_ids_and_capitalised_filter_names(account, s3, bucket):
    def put(configuration):
        s3.put_bucket_notification_configuration(
            Bucket=bucket, NotificationConfiguration=configuration
        )
        return content(s3.get_bucket_notification_configuration(Bucket=bucket))

    queue = {"QueueArn": seed.queue(account), "Events": ["s3:ObjectCreated:*"]}
    queue["Filter"] = {"Key": {"FilterRules": [{"Name": "prefix", "Value": "in/"}]}}
    topics = [{"Id": "t", "TopicArn": seed.topic(account), "Events": ["s3:ObjectRemoved:*"]}]
    stored = put(
        {
            "QueueConfigurations": [queue],
            "TopicConfigurations": topics,
            "EventBridgeConfiguration": {},
        }
    )
    assert (stored["EventBridgeConfiguration"], stored["TopicConfigurations"]) == ({}, topics)
    assert stored["QueueConfigurations"][0]["Id"]
    assert stored["QueueConfigurations"][0]["Filter"]["Key"]["FilterRules"][0]["Name"] == "Prefix"
    with refused("InvalidArgument"):
        put({"QueueConfigurations": [queue | {"QueueArn": queue["QueueArn"] + "-gone"}]})
    assert put({}) == {}


def test_replication_needs_versioning_and_pins_it(account, s3, bucket):
    copy = f"{bucket}-copy"
    s3.create_bucket(Bucket=copy, CreateBucketConfiguration=IN_REGION)
    rule = {"ID": "r", **ENABLED, "Priority": 1, "Filter": {}, "DeleteMarkerReplication": ENABLED}
    rule["Destination"] = {"Bucket": f"arn:aws:s3:::{copy}"}
    replication = {"Role": account.role("replication"), "Rules": [rule]}
    for unversioned in (bucket, copy):
        with refused("InvalidRequest"):
            s3.put_bucket_replication(Bucket=bucket, ReplicationConfiguration=replication)
        s3.put_bucket_versioning(Bucket=unversioned, VersioningConfiguration=ENABLED)
    s3.put_bucket_replication(Bucket=bucket, ReplicationConfiguration=replication)
    assert s3.get_bucket_replication(Bucket=bucket)["ReplicationConfiguration"] == replication
    with refused("InvalidBucketState", 409):
        s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration=SUSPENDED)
    s3.delete_bucket_replication(Bucket=bucket)
    with refused("ReplicationConfigurationNotFoundError", 404):
        s3.get_bucket_replication(Bucket=bucket)


def test_object_lock_goes_on_for_a_versioned_bucket_and_never_off(s3, bucket):
    lock = {"ObjectLockEnabled": "Enabled"}
    with refused("ObjectLockConfigurationNotFoundError", 404):
        s3.get_object_lock_configuration(Bucket=bucket)
    with refused("InvalidBucketState", 409):
        s3.put_object_lock_configuration(Bucket=bucket, ObjectLockConfiguration=lock)
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration=ENABLED)
    s3.put_object_lock_configuration(Bucket=bucket, ObjectLockConfiguration=lock)
    with refused("MalformedXML"):
        s3.put_object_lock_configuration(Bucket=bucket, ObjectLockConfiguration={})
    with refused("InvalidBucketState", 409):
        s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration=SUSPENDED)
    assert s3.get_object_lock_configuration(Bucket=bucket)["ObjectLockConfiguration"] == lock
