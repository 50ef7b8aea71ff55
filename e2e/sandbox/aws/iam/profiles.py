"""Instance profiles."""

from typing import Any

from sandbox.aws import moto_bridge
from sandbox.aws.iam import roles
from sandbox.aws.iam.state import (
    entities,
    exists,
    named,
    new_name,
    new_path,
    no_conflict,
    paged,
    the_profile,
    the_role,
    to_the_second,
    under_prefix,
    within_quota,
)
from sandbox.aws.iam.tagging import given_tags, shown_tags
from sandbox.aws.world import Invocation
from sandbox.records import Json


def create_instance_profile(call: Invocation) -> Json:
    state = entities(call)
    name, path, tags = new_name(call, "InstanceProfileName"), new_path(call), given_tags(call)
    is_free = not named(state.profiles.values(), name)
    no_conflict(is_free, "EntityAlreadyExists", f"Instance Profile {name} already exists.")
    profile = moto_bridge.iam(call).create_instance_profile(name, path, [])
    state.tags[profile.arn] = tags
    return _in_full(call, profile)


def get_instance_profile(call: Invocation) -> Json:
    return _in_full(call, the_profile(call))


def list_instance_profiles(call: Invocation) -> Json:
    profiles = under_prefix(call, entities(call).profiles.values())
    return paged(call, "InstanceProfiles", [_summary(profile) for profile in profiles])


def list_instance_profiles_for_role(call: Invocation) -> Json:
    role, profiles = the_role(call), under_prefix(call, entities(call).profiles.values())
    holding = [_summary(profile) for profile in profiles if role in profile.roles]
    return paged(call, "InstanceProfiles", holding)


def add_role_to_instance_profile(call: Invocation) -> None:
    profile, role = the_profile(call), the_role(call)
    within_quota(len(profile.roles) + 1, "InstanceSessionsPerInstanceProfile", 1)
    profile.roles.append(role)


def remove_role_from_instance_profile(call: Invocation) -> None:
    profile, role = the_profile(call), the_role(call)
    exists(role in profile.roles, f"The role {role.name} is not in the instance profile.")
    profile.roles.remove(role)


def delete_instance_profile(call: Invocation) -> None:
    state, profile = entities(call), the_profile(call)
    message = "Cannot delete entity, must remove roles from instance profile first."
    no_conflict(not profile.roles, "DeleteConflict", message)
    del state.profiles[profile.name]
    state.tags.pop(profile.arn, None)


def _summary(profile: Any) -> Json:
    return {
        "Path": profile.path,
        "InstanceProfileName": profile.name,
        "InstanceProfileId": profile.id,
        "Arn": profile.arn,
        "CreateDate": to_the_second(profile.create_date),
        "Roles": [roles.summary(role) for role in profile.roles],
    }


def _in_full(call: Invocation, profile: Any) -> Json:
    return {"InstanceProfile": _summary(profile) | {"Tags": shown_tags(call, profile.arn)}}
