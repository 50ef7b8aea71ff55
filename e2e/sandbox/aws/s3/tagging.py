"""Bucket tags, through S3 and through S3 Control, and the ABAC switch between the two."""

from sandbox.aws.messages import AwsError, require
from sandbox.aws.s3.state import Bucket
from sandbox.aws.tags import MOST_TAGS, is_reserved, listed, read_tags, user_tag_count
from sandbox.aws.world import Invocation
from sandbox.records import Json


def checked_tags(tag_set: list[Json], current: dict[str, str]) -> dict[str, str]:
    """The tags that are to replace `current`, if S3 would allow that."""
    tags = read_tags(tag_set, "InvalidTag", "InvalidTag")
    require(user_tag_count(tags) <= MOST_TAGS, "Bucket tag count cannot exceed 50", "BadRequest")
    for key in filter(is_reserved, tags.keys() | current.keys()):
        require(key in tags, "System tags cannot be removed by requester", "InvalidTag")
        unchanged = tags[key] == current.get(key)
        require(unchanged, "System tags cannot be added/updated by requester", "InvalidTag")
    return tags


def get_bucket_tagging(call: Invocation) -> Json:
    if not call.bucket.tags:
        raise AwsError("NoSuchTagSet", "The TagSet does not exist", 404)
    return {"TagSet": listed(call.bucket.tags)}


def put_bucket_tagging(call: Invocation) -> None:
    _replace_tags(call.bucket, call.params["Tagging"]["TagSet"])


def delete_bucket_tagging(call: Invocation) -> None:
    _replace_tags(call.bucket, [])


def get_bucket_abac(call: Invocation) -> Json:
    return {"AbacStatus": call.bucket.settings.get("abac", {"Status": "Disabled"})}


def put_bucket_abac(call: Invocation) -> None:
    call.bucket.settings["abac"] = call.params["AbacStatus"]


def list_tags_for_resource(call: Invocation) -> Json:
    return {"Tags": listed(_by_arn(call).tags)}


def tag_resource(call: Invocation) -> None:
    bucket = _by_arn(call)
    added = read_tags(call.params["Tags"], "InvalidTag", "InvalidTag")
    bucket.tags = checked_tags(listed(bucket.tags | added), bucket.tags)


def untag_resource(call: Invocation) -> None:
    bucket = _by_arn(call)
    kept = [tag for tag in listed(bucket.tags) if tag["Key"] not in call.params["TagKeys"]]
    bucket.tags = checked_tags(kept, bucket.tags)


def _replace_tags(bucket: Bucket, tag_set: list[Json]) -> None:
    require(
        bucket.settings.get("abac") != {"Status": "Enabled"},
        "This bucket has ABAC enabled. Use TagResource and UntagResource to manage its tags.",
        "BadRequest",
    )
    bucket.tags = checked_tags(tag_set, bucket.tags)


def _by_arn(call: Invocation) -> Bucket:
    bucket = call.world.buckets.get(call.params["ResourceArn"].removeprefix("arn:aws:s3:::"))
    if bucket is None or bucket.region != call.region:
        raise AwsError("NoSuchResource", "The specified resource doesn't exist.", 404)
    if bucket.owner != call.account:
        raise AwsError("AccessDenied", "Access Denied", 403)
    return bucket
