"""The tags of hosted zones, which no create call takes."""

from sandbox.aws import tags
from sandbox.aws.messages import not_emulated, require
from sandbox.aws.route53.state import Dns, Zone, bare_id, the_zone
from sandbox.aws.world import Invocation, World
from sandbox.records import Json


def tags_of(world: World, arn: str) -> dict[str, str]:
    """A zone's ARN names no account."""
    accounts: list[Dns] = [own[Dns, ""] for own in world.states.values() if (Dns, "") in own]
    [zone] = [each.zones[bare_id(arn)] for each in accounts if bare_id(arn) in each.zones]
    return zone.tags


def change_tags_for_resource(call: Invocation) -> None:
    zone, removed = _tagged(call, call.params["ResourceId"]), call.params.get("RemoveTagKeys", [])
    added = tags.read_tags(call.params.get("AddTags", []), "InvalidInput", "InvalidInput")
    require(added or removed, "No tags to add or to remove were given.", "InvalidInput")
    reserved = any(map(tags.is_reserved, [*added, *removed]))
    require(not reserved, "Tag keys beginning with aws: are reserved.", "InvalidInput")
    after = {key: value for key, value in zone.tags.items() if key not in removed} | added
    require(tags.user_tag_count(after) <= tags.MOST_TAGS, "Too many tags.", "InvalidInput")
    zone.tags = after


def list_tags_for_resource(call: Invocation) -> Json:
    return {"ResourceTagSet": _tag_set(call, call.params["ResourceId"])}


def list_tags_for_resources(call: Invocation) -> Json:
    return {"ResourceTagSets": [_tag_set(call, each) for each in call.params["ResourceIds"]]}


def _tagged(call: Invocation, zone_id: str) -> Zone:
    if call.params["ResourceType"] != "hostedzone":
        raise not_emulated("the tags of health checks")
    return the_zone(call, zone_id)


def _tag_set(call: Invocation, zone_id: str) -> Json:
    zone = _tagged(call, zone_id)
    return {"ResourceType": "hostedzone", "ResourceId": zone.id, "Tags": tags.listed(zone.tags)}
