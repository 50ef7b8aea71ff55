"""EC2's tags. Unlike other services' they may hold any character."""

from moto.ec2.models import ec2_backends

from sandbox.aws.ec2.common import INVALID
from sandbox.aws.ec2.lookup import get, is_known_sort
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.tags import MOST_TAGS, is_reserved, user_tag_count
from sandbox.aws.world import Invocation
from sandbox.records import Json


def create_tags(call: Invocation) -> None:
    given, targets = _checked(call.params["Tags"]), _targets(call)
    for tags in targets:
        _check_count(tags | given)
    for tags in targets:
        tags.update(given)


def delete_tags(call: Invocation) -> None:
    _checked(call.params.get("Tags", []))
    for tags in _targets(call):
        all_users = [{"Key": key} for key in tags if not is_reserved(key)]
        for tag in call.params.get("Tags", all_users):
            if tag["Key"] in tags and tag.get("Value", tags[tag["Key"]]) == tags[tag["Key"]]:
                del tags[tag["Key"]]


def requested(call: Invocation, resource_type: str) -> dict[str, str]:
    """The tags in a create call."""
    tags: dict[str, str] = {}
    for each in call.params.get("TagSpecifications", []):
        given = each.get("ResourceType")
        message = f"'{given}' is not a valid taggable resource type for this operation."
        require(given == resource_type, message, INVALID)
        require(each.get("Tags"), "Tag specification must have at least one tag", INVALID)
        tags |= _checked(each["Tags"])
    _check_count(tags)
    return tags


def planted(arn: str) -> dict[str, str]:
    """A resource's tags, to be changed as AWS itself can."""
    region, account, path = arn.split(":")[3:6]
    tags: dict[str, str] = ec2_backends[account][region].tags[path.rpartition("/")[2]]
    return tags


def _targets(call: Invocation) -> list[dict[str, str]]:
    for resource_id in filter(is_known_sort, call.params["Resources"]):
        get(call, resource_id.partition("-")[0], resource_id)
    return [ec2(call).tags[resource_id] for resource_id in call.params["Resources"]]


def _checked(listed: list[Json]) -> dict[str, str]:
    tags = {tag.get("Key", ""): tag.get("Value") or "" for tag in listed}
    for key, value in tags.items():
        require(0 < len(key) <= 128 and len(value) <= 256, f"The tag '{key}' is invalid", INVALID)
        message = "Tag keys starting with 'aws:' are reserved for internal use"
        require(not is_reserved(key), message, INVALID)
    return tags


def _check_count(tags: dict[str, str]) -> None:
    message = "The maximum number of Tags for a resource has been reached."
    require(user_tag_count(tags) <= MOST_TAGS, message, "TagLimitExceeded")
