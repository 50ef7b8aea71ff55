"""A group's tags, each of which may also be passed on to its instances."""

from sandbox.aws.autoscaling.state import Group, Region, named
from sandbox.aws.messages import require
from sandbox.aws.tags import MOST_TAGS, is_reserved
from sandbox.aws.world import Invocation, World
from sandbox.records import Json

_TYPE = "auto-scaling-group"


def create_or_update_tags(call: Invocation) -> None:
    for tag in call.params["Tags"]:
        message = "Incomplete tags information for these tags: PropagateAtLaunch"
        require("PropagateAtLaunch" in tag, message)
        add(_group_of(call, tag), [tag])


def delete_tags(call: Invocation) -> None:
    for tag in call.params["Tags"]:
        _check_key(tag)
        tags = _group_of(call, tag).tags
        if tag["Key"] in tags and tag.get("Value") in (None, tags[tag["Key"]][0]):
            del tags[tag["Key"]]


def add(group: Group, listed: list[Json]) -> None:
    require(len({tag["Key"] for tag in listed}) == len(listed), "Duplicate tag keys were given.")
    tags = dict(group.tags)
    for tag in listed:
        _check_key(tag)
        tags[tag["Key"]] = (tag.get("Value", ""), tag.get("PropagateAtLaunch", True))
    count = sum(not is_reserved(key) for key in tags)
    require(count <= MOST_TAGS, f"A group may have {MOST_TAGS} tags at most.", "LimitExceeded")
    group.tags = tags


def described(group: Group) -> list[Json]:
    resource = {"ResourceId": group.fields["AutoScalingGroupName"], "ResourceType": _TYPE}
    return [
        resource | {"Key": key, "Value": value, "PropagateAtLaunch": propagates}
        for key, (value, propagates) in sorted(group.tags.items())
    ]


def plant(world: World, arn: str, tags: dict[str, str]) -> None:
    """Adds tags as AWS itself can."""
    region, account = arn.split(":")[3:5]
    group = world.states[account][Region, region].groups[arn.partition("/")[2]]
    group.tags |= {key: (value, True) for key, value in tags.items()}


def _group_of(call: Invocation, tag: Json) -> Group:
    require(tag.get("ResourceType") == _TYPE, f"The only valid resource type is {_TYPE}.")
    require(tag.get("ResourceId"), "Incomplete tags information for these tags: ResourceId")
    return named(call, tag["ResourceId"])


def _check_key(tag: Json) -> None:
    require(not is_reserved(tag["Key"]), "Tag keys starting with 'aws:' are reserved.")
