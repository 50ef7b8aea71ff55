"""The Rust SDK refuses a reply whose outer elements are misnamed. boto3 does not look."""

from xml.etree import ElementTree

import pytest

from sandbox import seed


def outer_elements(client, method, **params):
    bodies = []
    client.meta.events.register(
        "after-call", lambda http_response, **_: bodies.append(http_response.content)
    )
    getattr(client, method)(**params)
    root = ElementTree.fromstring(bodies[0])
    return [element.tag.rpartition("}")[2] for element in (root, *root)]


@pytest.mark.parametrize(
    ("method", "root"),
    [
        ("get_bucket_encryption", "ServerSideEncryptionConfiguration"),
        ("get_bucket_location", "LocationConstraint"),
        ("get_bucket_logging", "BucketLoggingStatus"),
        ("get_bucket_notification_configuration", "NotificationConfiguration"),
        ("get_bucket_ownership_controls", "OwnershipControls"),
        ("get_bucket_versioning", "VersioningConfiguration"),
        ("get_public_access_block", "PublicAccessBlockConfiguration"),
        ("list_multipart_uploads", "ListMultipartUploadsResult"),
        ("list_object_versions", "ListVersionsResult"),
        ("list_objects_v2", "ListBucketResult"),
    ],
)
def test_s3_root_elements(s3, bucket, method, root):
    assert outer_elements(s3, method, Bucket=bucket)[0] == root


def test_a_query_result_comes_before_its_metadata(elb):
    expected = ["DescribeTargetGroupsResponse", "DescribeTargetGroupsResult", "ResponseMetadata"]
    assert outer_elements(elb, "describe_target_groups") == expected


def test_ec2_root_element(account):
    assert outer_elements(account.client("ec2"), "describe_subnets")[0] == "DescribeSubnetsResponse"


def test_services_left_to_moto_answer_in_the_callers_account(account):
    user = account.client("iam").create_user(UserName="u")["User"]
    for arn in (user["Arn"], seed.kms_key(account), seed.topic(account), seed.certificate(account)):
        assert arn.split(":")[4] == account.id
