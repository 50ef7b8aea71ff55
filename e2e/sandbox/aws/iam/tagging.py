"""Tags, which each kind of entity has its own three calls for."""

from sandbox.aws import tags
from sandbox.aws.iam.state import (
    Entities,
    entities,
    no_conflict,
    paged,
    the_policy,
    the_profile,
    the_provider,
    the_role,
)
from sandbox.aws.messages import require
from sandbox.aws.world import Invocation, World
from sandbox.records import Json


def tags_of(world: World, arn: str) -> dict[str, str]:
    state: Entities = world.states[arn.split(":")[4]][Entities, ""]
    return state.tags[arn]


def given_tags(call: Invocation) -> dict[str, str]:
    given = tags.read_tags(call.params.get("Tags", []), "ValidationError", "InvalidInput")
    reserved = any(map(tags.is_reserved, given))
    require(not reserved, "Tag keys beginning with aws: are reserved.", "InvalidInput")
    distinct = len({_identity(call, key) for key in given}) == len(given)
    message = "Duplicate tag keys found. Please note that Tag keys are case insensitive."
    require(distinct, message, "InvalidInput")
    return given


def shown_tags(call: Invocation, arn: str) -> list[Json] | None:
    return tags.listed(entities(call).tags.get(arn, {})) or None


def tag_role(call: Invocation) -> None:
    _tag(call, the_role(call).arn)


def untag_role(call: Invocation) -> None:
    _untag(call, the_role(call).arn)


def list_role_tags(call: Invocation) -> Json:
    return _list(call, the_role(call).arn)


def tag_policy(call: Invocation) -> None:
    _tag(call, the_policy(call).arn)


def untag_policy(call: Invocation) -> None:
    _untag(call, the_policy(call).arn)


def list_policy_tags(call: Invocation) -> Json:
    return _list(call, the_policy(call).arn)


def tag_instance_profile(call: Invocation) -> None:
    _tag(call, the_profile(call).arn)


def untag_instance_profile(call: Invocation) -> None:
    _untag(call, the_profile(call).arn)


def list_instance_profile_tags(call: Invocation) -> Json:
    return _list(call, the_profile(call).arn)


def tag_open_id_connect_provider(call: Invocation) -> None:
    _tag(call, the_provider(call).arn)


def untag_open_id_connect_provider(call: Invocation) -> None:
    _untag(call, the_provider(call).arn)


def list_open_id_connect_provider_tags(call: Invocation) -> Json:
    return _list(call, the_provider(call).arn)


def _identity(call: Invocation, key: str) -> str:
    """The keys of a role's tags ignore case; those of the other entities' do not."""
    return key.lower() if "RoleName" in call.params else key


def _without(call: Invocation, arn: str, keys: list[str]) -> dict[str, str]:
    unwanted = {_identity(call, key) for key in keys}
    present = entities(call).tags.get(arn, {})
    return {key: value for key, value in present.items() if _identity(call, key) not in unwanted}


def _tag(call: Invocation, arn: str) -> None:
    given = given_tags(call)
    after = _without(call, arn, list(given)) | given
    fits = tags.user_tag_count(after) <= tags.MOST_TAGS
    no_conflict(fits, "LimitExceeded", "The number of tags has reached the maximum limit.")
    entities(call).tags[arn] = after


def _untag(call: Invocation, arn: str) -> None:
    keys = call.params["TagKeys"]
    require(not any(map(tags.is_reserved, keys)), "System tags cannot be removed.", "InvalidInput")
    entities(call).tags[arn] = _without(call, arn, keys)


def _list(call: Invocation, arn: str) -> Json:
    return paged(call, "Tags", sorted(shown_tags(call, arn) or [], key=lambda tag: tag["Key"]))
