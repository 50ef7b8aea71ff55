"""Security groups."""

import re
from typing import Any

from sandbox.aws.ec2.common import IN_USE, INVALID, describe, tags_of
from sandbox.aws.ec2.interfaces import interfaces
from sandbox.aws.ec2.lookup import get, held, number
from sandbox.aws.ec2.rules import TEXT, permissions
from sandbox.aws.ec2.tagging import requested
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FILTERS = {
    "group-id": "GroupId",
    "group-name": "GroupName",
    "description": "Description",
    "vpc-id": "VpcId",
}


def create_security_group(call: Invocation) -> Json:
    name, description = call.params["GroupName"], call.params["Description"]
    vpc = get(call, "vpc", call.params.get("VpcId", ec2(call).default_vpc.id)).id
    for part, text in (("name", name), ("description", description)):
        require(text and re.fullmatch(TEXT, text), f"Invalid security group {part}.", INVALID)
    require(not name.startswith("sg-"), "Group names may not be in the format sg-*.", INVALID)
    require(name != "default", "Cannot use reserved security group name: default", INVALID)
    taken = {group.name.lower() for group in ec2(call).groups[vpc].values()}
    message = f"The security group '{name}' already exists for VPC '{vpc}'"
    require(name.lower() not in taken, message, "InvalidGroup.Duplicate")
    tags = requested(call, "security-group")
    group = ec2(call).create_security_group(name, description, vpc, tags)
    number(call, group)
    return {"GroupId": group.id, "SecurityGroupArn": group.arn, "Tags": tags_of(call, group.id)}


def describe_security_groups(call: Invocation) -> Json:
    groups, rules = list(held(call, "sg").values()), list(held(call, "sgr").values())
    if names := call.params.get("GroupNames"):
        default_vpc = ec2(call).default_vpc.id
        groups = [each for each in groups if each.name in names and each.vpc_id == default_vpc]
        message = f"The security group does not exist in default VPC '{default_vpc}'"
        require(len(groups) == len(names), message, "InvalidGroup.NotFound")
    described = (_described(group, rules) for group in groups)
    return describe(call, "SecurityGroups", described, "GroupId", _FILTERS)


def delete_security_group(call: Invocation) -> Json:
    group = get(call, "sg", call.params.get("GroupId", ""))
    message = f'the specified group: "{group.id}" name: "default" cannot be deleted by a user'
    require(not group.is_default, message, "CannotDelete")
    require(not is_in_use(call, group.id), f"resource {group.id} has a dependent object", IN_USE)
    ec2(call).delete_security_group(group_id=group.id)
    return {"Return": True, "GroupId": group.id}


def is_in_use(call: Invocation, group: str) -> bool:
    """By another group's rule, or by a network interface."""
    others = (rule for rule in held(call, "sgr").values() if rule["GroupId"] != group)
    is_named = any(rule["ReferencedGroupId"] == group for rule in others)
    return is_named or any({"GroupId": group} in each["Groups"] for each in interfaces(call))


def _described(group: Any, rules: list[Json]) -> Json:
    own = [rule for rule in rules if rule["GroupId"] == group.id]
    return {
        "GroupId": group.id,
        "SecurityGroupArn": group.arn,
        "OwnerId": group.owner_id,
        "GroupName": group.name,
        "Description": group.description,
        "VpcId": group.vpc_id,
        "IpPermissions": permissions([rule for rule in own if not rule["IsEgress"]]),
        "IpPermissionsEgress": permissions([rule for rule in own if rule["IsEgress"]]),
    }
