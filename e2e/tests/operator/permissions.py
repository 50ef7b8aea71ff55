"""Which IAM action each AWS call needs."""

import json
from functools import cache

from sandbox.aws.cloud_control.schemas import bundled_types, permissions
from sandbox.records import CLOUD_CONTROL, TAG_INDEX
from tests.operator.kinds import KINDS

PREFIXES = {CLOUD_CONTROL: "cloudformation", "service-quotas": "servicequotas", TAG_INDEX: "tag"}
PREFIXES |= {service: prefix for kind in KINDS for service, prefix in kind.iam_prefixes.items()}
SECOND_POLICY = "--service=acm,kms,rds,secretsmanager"
# Azure's services, and STS.
OUTSIDE = {"blob", "entra", "sts"}
RENAMED = {operation: action for kind in KINDS for operation, action in kind.iam_actions.items()}

# The calls that always need iam:PassRole, and the service that each passes its role to.
PASSES_ROLE_TO = {
    "AddRoleToInstanceProfile": "ec2",
    "CreateAccessEntry": "ec2",
    "CreateCluster": "eks",
    "CreateFargateProfile": "eks",
    "CreateNodegroup": "eks",
    "CreatePodIdentityAssociation": "pods.eks",
    "PutBucketReplication": "s3",
}

# What AWS checks on behalf of a call, besides the call's own action.
ALSO_NEEDS = {
    "AssociateWebACL": {"elasticloadbalancing:CreateWebACLAssociation"},
    "CreateLoadBalancer": {"ec2:DescribeAvailabilityZones", "ec2:DescribeVpcPeeringConnections"},
    "DisassociateWebACL": {"elasticloadbalancing:DeleteWebACLAssociation"},
    "GetWebACLForResource": {"elasticloadbalancing:GetLoadBalancerWebACL"},
}
HANDLERS = {
    "CreateResource": "create",
    "DeleteResource": "delete",
    "GetResource": "read",
    "ListResources": "list",
    "UpdateResource": "update",
}


def handler_actions(call):
    """What the handler does in its type's own service. The rest is for optional features."""
    type_name = call.params.get("TypeName")
    if call.service != CLOUD_CONTROL or type_name not in bundled_types():
        return set()
    own = type_name.split("::")[1].lower() + ":"
    listed = permissions(type_name, HANDLERS[call.operation])
    return {each for each in listed if each.startswith(own) and each != "iam:PassRole"}


def with_types(policy, operator, calls):
    """Adds what `iam-policy --type` prints for the Cloud Control types of these calls."""
    types = {call.params.get("TypeName") for call in calls if call.service == CLOUD_CONTROL}
    statements = [each for name in types - {None} for each in _statements_for(operator, name)]
    return {"Statement": policy["Statement"] + statements}


@cache
def _statements_for(operator, type_name):
    return json.loads(operator.run("iam-policy", f"--type={type_name}").stdout)["Statement"]


def action_of(call):
    action = f"{PREFIXES.get(call.service, call.service)}:{call.operation}"
    return RENAMED.get(action, action)


def allowed_by(policy):
    return {action for statement in policy["Statement"] for action in statement["Action"]}


def services_in(policy, key):
    conditions = [each.get("Condition", {}).get("StringEquals", {}) for each in policy["Statement"]]
    return {service for condition in conditions for service in condition.get(key, [])}


def not_allowed(calls, policy):
    """STS is left out: asking who one is needs no permission, and roles are a matter of trust."""
    needed = {action_of(call) for call in calls if call.service not in OUTSIDE}
    needed |= {action for call in calls for action in ALSO_NEEDS.get(call.operation, ())}
    needed |= {action for call in calls for action in handler_actions(call)}
    passed = {PASSES_ROLE_TO[call.operation] for call in calls if call.operation in PASSES_ROLE_TO}
    principals = {f"{service}.amazonaws.com" for service in passed}
    unlisted = principals - services_in(policy, "iam:PassedToService")
    # IAM ignores the case of an action, and some of AWS's schemas spell one in two ways.
    allowed = {action.lower() for action in allowed_by(policy)}
    denied = {action for action in needed if action.lower() not in allowed}
    return denied | {f"iam:PassRole to {each}" for each in unlisted}
