"""What a role is allowed: its attachments and its inline policies."""

from typing import Any

from sandbox.aws.iam import documents
from sandbox.aws.iam.state import (
    exists,
    new_name,
    no_conflict,
    paged,
    the_policy,
    the_role,
    under_prefix,
    within_quota,
)
from sandbox.aws.world import Invocation
from sandbox.records import Json

_INLINE_BYTES = 10_240


def attach_role_policy(call: Invocation) -> None:
    role, policy = the_role(call), the_policy(call)
    within_quota(len({*role.managed_policies, policy.arn}), "PoliciesPerRole", 10)
    policy.attach_to(role)


def detach_role_policy(call: Invocation) -> None:
    role, policy = the_role(call), the_policy(call)
    exists(policy.arn in role.managed_policies, f"Policy {policy.arn} was not found.")
    policy.detach_from(role)


def list_attached_role_policies(call: Invocation) -> Json:
    attached = under_prefix(call, the_role(call).managed_policies.values())
    listed = [{"PolicyName": policy.name, "PolicyArn": policy.arn} for policy in attached]
    return paged(call, "AttachedPolicies", listed)


def put_role_policy(call: Invocation) -> None:
    role = the_role(call)
    name = _stored_name(role, new_name(call, "PolicyName"))
    after = role.policies | {name: documents.permissions(call.params["PolicyDocument"])}
    message = f"Maximum policy size of {_INLINE_BYTES} bytes exceeded for role {role.name}"
    no_conflict(sum(map(documents.size, after.values())) <= _INLINE_BYTES, "LimitExceeded", message)
    role.policies = after


def get_role_policy(call: Invocation) -> Json:
    role, name = _inline(call)
    document = documents.encoded(role.policies[name])
    return {"RoleName": role.name, "PolicyName": name, "PolicyDocument": document}


def delete_role_policy(call: Invocation) -> None:
    role, name = _inline(call)
    del role.policies[name]


def list_role_policies(call: Invocation) -> Json:
    return paged(call, "PolicyNames", sorted(the_role(call).policies))


def _stored_name(role: Any, name: str) -> str:
    return next((each for each in role.policies if each.lower() == name.lower()), name)


def _inline(call: Invocation) -> tuple[Any, str]:
    role = the_role(call)
    name = _stored_name(role, call.params["PolicyName"])
    exists(name in role.policies, f"The role policy with name {name} cannot be found.")
    return role, name
