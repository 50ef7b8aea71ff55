"""EC2's tags. Unlike other services' they may hold any character."""

from moto.ec2.models import ec2_backends

from sandbox.aws.ec2.common import INVALID, arn, describe
from sandbox.aws.ec2.lookup import get, held, is_known_sort
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.tags import MOST_TAGS, is_reserved, listed, user_tag_count
from sandbox.aws.world import Invocation
from sandbox.records import Json

_TYPES = {
    "eigw": "egress-only-internet-gateway",
    "eipalloc": "elastic-ip",
    "eni": "network-interface",
    "i": "instance",
    "igw": "internet-gateway",
    "lt": "launch-template",
    "nat": "natgateway",
    "pl": "prefix-list",
    "rtb": "route-table",
    "sg": "security-group",
    "sgr": "security-group-rule",
    "tgw": "transit-gateway",
    "vpce": "vpc-endpoint",
}
_FILTERS = {
    "key": "Key",
    "resource-id": "ResourceId",
    "resource-type": "ResourceType",
    "value": "Value",
}


def describe_tags(call: Invocation) -> Json:
    size = call.params.get("MaxResults", 1000)
    require(5 <= size <= 1000, f"Value ( {size} ) for parameter maxResults is invalid.", INVALID)
    rows = [
        {"ResourceId": resource_id, "ResourceType": _type_of(resource_id)} | tag
        for resource_id, tags in sorted(_of_existing(call).items())
        for tag in listed(tags)
    ]
    return describe(call, "Tags", rows, "ResourceId", _FILTERS, page=size)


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


def by_arn(call: Invocation) -> dict[str, dict[str, str]]:
    return {arn(call, f"{_type_of(id_)}/{id_}"): tags for id_, tags in _of_existing(call).items()}


def planted(resource_arn: str) -> dict[str, str]:
    """A resource's tags, to be changed as AWS itself can."""
    region, account, path = resource_arn.split(":")[3:6]
    tags: dict[str, str] = ec2_backends[account][region].tags[path.rpartition("/")[2]]
    return tags


def _of_existing(call: Invocation) -> dict[str, dict[str, str]]:
    """moto keeps the tags of what has been deleted."""
    tags = ec2(call).tags
    prefixes = {resource_id.partition("-")[0] for resource_id in filter(is_known_sort, tags)}
    existing = {resource_id for prefix in prefixes for resource_id in held(call, prefix)}
    return {id_: each for id_, each in tags.items() if id_ in existing or not is_known_sort(id_)}


def _type_of(resource_id: str) -> str:
    prefix = resource_id.partition("-")[0]
    return _TYPES.get(prefix, prefix)


def _targets(call: Invocation) -> list[dict[str, str]]:
    for resource_id in filter(is_known_sort, call.params["Resources"]):
        get(call, resource_id.partition("-")[0], resource_id)
    return [ec2(call).tags[resource_id] for resource_id in call.params["Resources"]]


def _checked(given: list[Json]) -> dict[str, str]:
    tags = {tag.get("Key", ""): tag.get("Value") or "" for tag in given}
    for key, value in tags.items():
        require(0 < len(key) <= 128 and len(value) <= 256, f"The tag '{key}' is invalid", INVALID)
        message = "Tag keys starting with 'aws:' are reserved for internal use"
        require(not is_reserved(key), message, INVALID)
    return tags


def _check_count(tags: dict[str, str]) -> None:
    message = "The maximum number of Tags for a resource has been reached."
    require(user_tag_count(tags) <= MOST_TAGS, message, "TagLimitExceeded")
