"""Tags on ELBv2 resources."""

from collections.abc import Iterable

from sandbox.aws.messages import require
from sandbox.aws.tags import MOST_TAGS, is_reserved, listed, read_tags, user_tag_count
from sandbox.aws.world import Invocation
from sandbox.records import Json


def requested_tags(call: Invocation, current: dict[str, str] | None = None) -> dict[str, str]:
    """`current` with the call's tags added, if ELBv2 would allow that."""
    added = read_tags(call.params.get("Tags", []), "ValidationError", "DuplicateTagKeys")
    _refuse_reserved(added)
    tags = (current or {}) | added
    require(user_tag_count(tags) <= MOST_TAGS, "A resource takes at most 50 tags", "TooManyTags")
    return tags


def add_tags(call: Invocation) -> None:
    resources = [call.elb.tagged(arn) for arn in call.params["ResourceArns"]]
    for resource, tags in [(each, requested_tags(call, each.tags)) for each in resources]:
        resource.tags = tags


def remove_tags(call: Invocation) -> None:
    keys = call.params["TagKeys"]
    require(keys, "At least one tag key must be specified")
    _refuse_reserved(keys)
    for resource in [call.elb.tagged(arn) for arn in call.params["ResourceArns"]]:
        resource.tags = {key: value for key, value in resource.tags.items() if key not in keys}


def describe_tags(call: Invocation) -> Json:
    arns = call.params["ResourceArns"]
    require(1 <= len(arns) <= 20, "Between 1 and 20 resources can be described at a time")
    default_rules = {listener.default_rule_arn for listener in call.elb.listeners.values()}
    descriptions = [
        {
            "ResourceArn": arn,
            "Tags": [] if arn in default_rules else listed(call.elb.tagged(arn).tags),
        }
        for arn in arns
    ]
    return {"TagDescriptions": descriptions}


def _refuse_reserved(keys: Iterable[str]) -> None:
    require(not any(map(is_reserved, keys)), "Tag keys starting with 'aws:' are reserved")
