"""Managed policies and their versions."""

from typing import Any

from moto.iam.models import AWSManagedPolicy

from sandbox.aws import moto_bridge
from sandbox.aws.iam import documents
from sandbox.aws.iam.state import (
    entities,
    exists,
    named,
    new_name,
    new_path,
    no_conflict,
    paged,
    the_policy,
    to_the_second,
    under_prefix,
    within_quota,
)
from sandbox.aws.iam.tagging import given_tags, shown_tags
from sandbox.aws.messages import AwsError
from sandbox.aws.world import Invocation
from sandbox.records import Json

_MOST_VERSIONS = 5


def create_policy(call: Invocation) -> Json:
    state = entities(call)
    name, path, tags = new_name(call, "PolicyName"), new_path(call), given_tags(call)
    document = _document(call)
    # A name is taken whatever the path.
    is_free = not named((each for each in state.policies.values() if not _is_aws(each)), name)
    message = f"A policy called {name} already exists. Duplicate names are not allowed."
    no_conflict(is_free, "EntityAlreadyExists", message)
    policy = moto_bridge.iam(call).create_policy(
        call.params.get("Description"), path, document, name, []
    )
    state.tags[policy.arn] = tags
    return {"Policy": _summary(call, policy) | {"Tags": shown_tags(call, policy.arn)}}


def get_policy(call: Invocation) -> Json:
    policy = the_policy(call)
    more = {"Description": policy.description or None, "Tags": shown_tags(call, policy.arn)}
    return {"Policy": _summary(call, policy) | more}


def list_policies(call: Invocation) -> Json:
    scope, only_attached = call.params.get("Scope", "All"), call.params.get("OnlyAttached")
    listed = [
        _summary(call, policy)
        for policy in under_prefix(call, entities(call).policies.values())
        if scope in ("All", "AWS" if _is_aws(policy) else "Local")
        and (policy.attachment_count or not only_attached)
    ]
    return paged(call, "Policies", listed)


def delete_policy(call: Invocation) -> None:
    state, policy = entities(call), _own_policy(call)
    obstacles = {
        "attached to entities": policy.attachment_count,
        "used as a permissions boundary": _bounded(call, policy),
        "that has more than one version": len(policy.versions) > 1,
    }
    for which, present in obstacles.items():
        no_conflict(not present, "DeleteConflict", f"Cannot delete a policy {which}.")
    del state.policies[policy.arn]
    state.tags.pop(policy.arn, None)


def create_policy_version(call: Invocation) -> Json:
    policy, document = _own_policy(call), _document(call)
    message = (
        f"A managed policy can have up to {_MOST_VERSIONS} versions. "
        "Before you create a new version, you must delete an existing version."
    )
    no_conflict(len(policy.versions) < _MOST_VERSIONS, "LimitExceeded", message)
    as_default = call.params.get("SetAsDefault", False)
    version = moto_bridge.iam(call).create_policy_version(policy.arn, document, as_default)
    return {"PolicyVersion": _described(version)}


def get_policy_version(call: Invocation) -> Json:
    version = _version(call, the_policy(call))
    document = documents.encoded(version.document)
    return {"PolicyVersion": _described(version) | {"Document": document}}


def list_policy_versions(call: Invocation) -> Json:
    newest_first = reversed(the_policy(call).versions)
    return paged(call, "Versions", [_described(version) for version in newest_first])


def set_default_policy_version(call: Invocation) -> None:
    policy = _own_policy(call)
    chosen = _version(call, policy)
    policy.default_version_id = chosen.version_id
    for version in policy.versions:
        version.is_default = version is chosen


def delete_policy_version(call: Invocation) -> None:
    policy = _own_policy(call)
    version = _version(call, policy)
    message = "Cannot delete the default version of a policy."
    no_conflict(not version.is_default, "DeleteConflict", message)
    policy.versions.remove(version)


def list_entities_for_policy(call: Invocation) -> Json:
    policy, moto = the_policy(call), moto_bridge.iam(call)
    usage, wanted = call.params.get("PolicyUsageFilter"), call.params.get("EntityFilter")
    holders = {"Role": entities(call).roles, "User": moto.users, "Group": moto.groups}
    found = [
        (kind, each)
        for kind, of_kind in holders.items()
        for each in under_prefix(call, of_kind.values())
        if wanted in (None, kind)
        and (
            (usage != "PermissionsBoundary" and policy.arn in each.managed_policies)
            or (usage != "PermissionsPolicy" and each in _bounded(call, policy))
        )
    ]
    result = paged(call, "found", found)
    page = result.pop("found")
    return result | {
        f"Policy{kind}s": [
            {f"{kind}Name": each.name, f"{kind}Id": each.id} for of, each in page if of == kind
        ]
        for kind in holders
    }


def _is_aws(policy: Any) -> bool:
    return isinstance(policy, AWSManagedPolicy)


def _own_policy(call: Invocation) -> Any:
    policy = the_policy(call)
    if _is_aws(policy):
        raise AwsError("AccessDenied", "Cannot change policies outside your own account.", 403)
    return policy


def _document(call: Invocation) -> str:
    document = documents.permissions(call.params["PolicyDocument"])
    within_quota(documents.size(document), "PolicySize", 6144)
    return document


def _bounded(call: Invocation, policy: Any) -> list[Any]:
    roles = entities(call).roles.values()
    return [role for role in roles if role.permissions_boundary_arn == policy.arn]


def _version(call: Invocation, policy: Any) -> Any:
    wanted = call.params["VersionId"]
    found = next((each for each in policy.versions if each.version_id == wanted), None)
    exists(found, f"Policy {policy.arn} version {wanted} does not exist or is not attachable.")
    return found


def _described(version: Any) -> Json:
    return {
        "VersionId": version.version_id,
        "IsDefaultVersion": version.is_default,
        "CreateDate": to_the_second(version.create_date),
    }


def _summary(call: Invocation, policy: Any) -> Json:
    return {
        "PolicyName": policy.name,
        "PolicyId": policy.id,
        "Arn": policy.arn,
        "Path": policy.path,
        "DefaultVersionId": policy.default_version_id,
        "AttachmentCount": policy.attachment_count,
        "PermissionsBoundaryUsageCount": len(_bounded(call, policy)),
        "IsAttachable": True,
        "CreateDate": to_the_second(policy.create_date),
        "UpdateDate": to_the_second(policy.versions[-1].create_date),
    }
