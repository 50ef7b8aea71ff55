"""Tags, on any of EKS's resources."""

from sandbox.aws.eks.clock import region
from sandbox.aws.eks.common import tags_of
from sandbox.aws.eks.state import Region, Resource
from sandbox.aws.messages import AwsError, require
from sandbox.aws.tags import MOST_TAGS, is_reserved, user_tag_count
from sandbox.aws.world import Invocation, World
from sandbox.records import Json

_BAD = "BadRequestException"


def planted(world: World, arn: str) -> dict[str, str]:
    """A resource's tags, to be changed as AWS itself can."""
    name, account = arn.split(":")[3:5]
    return _find(world.states[account][Region, name], arn).tags


def list_tags_for_resource(call: Invocation) -> Json:
    return {"tags": _resource(call).tags}


def tag_resource(call: Invocation) -> None:
    resource, tags = _resource(call), tags_of(call, _BAD)
    require(tags, "Tags cannot be empty", _BAD)
    require(user_tag_count(resource.tags | tags) <= MOST_TAGS, "Too many tags", _BAD)
    resource.tags |= tags


def untag_resource(call: Invocation) -> None:
    resource, keys = _resource(call), call.params["tagKeys"]
    require(not any(map(is_reserved, keys)), "Tag keys cannot start with aws:", _BAD)
    resource.tags = {key: value for key, value in resource.tags.items() if key not in keys}


def _resource(call: Invocation) -> Resource:
    return _find(region(call), call.params["resourceArn"])


def _find(within: Region, arn: str) -> Resource:
    for cluster in within.clusters.values():
        for resource in cluster.with_children():
            if resource.arn == arn:
                return resource
    raise AwsError("NotFoundException", "The resource was not found", 404)
