import pytest
from botocore.exceptions import ClientError

from tests.gateway.support import IN_REGION, content, refused, tag_dict, tag_list


def tags_of(s3, bucket):
    return tag_dict(s3.get_bucket_tagging(Bucket=bucket)["TagSet"])


def put_tags(s3, bucket, tags):
    s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tag_list(tags)})


def test_creating_again_in_us_east_1_succeeds_but_applies_no_tags(account):
    s3, name = account.client("s3", "us-east-1"), f"twice-{account.id}"
    for owner in ("first", "second"):
        s3.create_bucket(Bucket=name, CreateBucketConfiguration={"Tags": tag_list({"by": owner})})
    assert tags_of(s3, name) == {"by": "first"}
    assert s3.get_bucket_location(Bucket=name)["LocationConstraint"] is None


def test_creating_again_elsewhere_is_refused(s3, bucket):
    with refused("BucketAlreadyOwnedByYou", 409):
        s3.create_bucket(Bucket=bucket, CreateBucketConfiguration=IN_REGION)


@pytest.mark.parametrize(
    ("region", "configuration", "code"),
    [
        ("us-east-1", {"LocationConstraint": "us-east-1"}, "InvalidLocationConstraint"),
        ("us-west-2", {}, "IllegalLocationConstraintException"),
        ("us-west-2", IN_REGION, "IllegalLocationConstraintException"),
    ],
)
def test_the_location_must_match_the_endpoint(account, region, configuration, code):
    with pytest.raises(ClientError):
        account.client("s3", region).create_bucket(
            Bucket="lost", CreateBucketConfiguration=configuration
        )
    assert account.calls(source="test")[0].error == code


@pytest.mark.parametrize("name", ["ab", "Upper", "a_b", "a..b", "10.0.0.1", "xn--a", "a" * 64])
def test_bad_names_are_refused(s3, name):
    with refused("InvalidBucketName"):
        s3.create_bucket(Bucket=name, CreateBucketConfiguration=IN_REGION)


def test_another_accounts_bucket_is_closed(gateway, s3, bucket):
    stranger = gateway.new_account()
    with refused("BucketAlreadyExists", 409):
        stranger.client("s3").create_bucket(Bucket=bucket, CreateBucketConfiguration=IN_REGION)
    with refused("403") as caught:
        stranger.client("s3").head_bucket(Bucket=bucket)
    headers = caught.value.response["ResponseMetadata"]["HTTPHeaders"]
    assert headers["x-amz-bucket-region"] == IN_REGION["LocationConstraint"]
    with refused("AccessDenied", 403):
        s3.delete_bucket(Bucket=bucket, ExpectedBucketOwner=stranger.id)


def test_the_wrong_region_redirects_to_the_right_one(account, bucket):
    mark = account.mark()
    account.client("s3", "us-west-2").get_bucket_versioning(Bucket=bucket)
    assert [
        (call.region, call.status, call.error) for call in account.calls(mark, source="test")
    ] == [
        ("us-west-2", 301, "PermanentRedirect"),
        (IN_REGION["LocationConstraint"], 200, None),
    ]


def test_a_deleted_bucket_is_gone_with_its_tags(s3, bucket):
    put_tags(s3, bucket, {"a": "b"})
    s3.delete_bucket(Bucket=bucket)
    with refused("NoSuchBucket", 404):
        tags_of(s3, bucket)
    s3.create_bucket(Bucket=bucket, CreateBucketConfiguration=IN_REGION)
    with refused("NoSuchTagSet", 404):
        tags_of(s3, bucket)


def test_the_bucket_list_pages_and_names_regions_only_when_asked_something(s3, bucket):
    s3.create_bucket(Bucket=f"{bucket}-b", CreateBucketConfiguration=IN_REGION)
    assert ["BucketRegion" in each for each in s3.list_buckets()["Buckets"]] == [False, False]
    first = s3.list_buckets(MaxBuckets=1)
    second = s3.list_buckets(MaxBuckets=1, ContinuationToken=first["ContinuationToken"])
    assert [page["Buckets"][0]["Name"] for page in (first, second)] == [bucket, f"{bucket}-b"]
    assert "ContinuationToken" not in second
    assert second["Buckets"][0]["BucketRegion"] == IN_REGION["LocationConstraint"]


@pytest.mark.parametrize(
    ("tags", "code"),
    [
        ({f"k{n}": "" for n in range(51)}, "BadRequest"),
        ({"aws:made-up": "x"}, "InvalidTag"),
        ({"k": "no,commas"}, "InvalidTag"),
        ({"k" * 129: ""}, "InvalidTag"),
    ],
)
def test_bad_tags_are_refused(s3, bucket, tags, code):
    with refused(code):
        put_tags(s3, bucket, tags)


def test_system_tags_must_be_sent_back_unchanged(account, s3, bucket):
    account.plant_tags(bucket, {"aws:stack": "one"})
    for tags in ({"team": "web"}, {"aws:stack": "two"}):
        with refused("InvalidTag"):
            put_tags(s3, bucket, tags)
    put_tags(s3, bucket, {"aws:stack": "one", "team": ""})
    assert tags_of(s3, bucket) == {"aws:stack": "one", "team": ""}


def test_with_abac_only_s3_control_changes_tags(account, s3, bucket):
    s3.put_bucket_abac(Bucket=bucket, AbacStatus={"Status": "Enabled"})
    with refused("BadRequest"):
        put_tags(s3, bucket, {"a": "1"})
    control = account.client("s3control")
    target = {"AccountId": account.id, "ResourceArn": f"arn:aws:s3:::{bucket}"}
    control.tag_resource(**target, Tags=tag_list({"a": "1", "b": "2", "c": "3"}))
    control.untag_resource(**target, TagKeys=["c", "a"])
    assert content(control.list_tags_for_resource(**target)) == {"Tags": tag_list({"b": "2"})}
