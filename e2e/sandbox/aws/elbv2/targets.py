"""Registering targets, and their health. No target is ever contacted."""

import time
from ipaddress import ip_network

from sandbox.aws.elbv2.placement import parse_ip
from sandbox.aws.elbv2.state import Target, TargetGroup
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_PRIVATE = [
    ip_network(block)
    for block in ("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16")
]
_DRAINING = {"State": "draining", "Reason": "Target.DeregistrationInProgress"}
_NOT_IN_USE = {"State": "unused", "Reason": "Target.NotInUse"}
_NOT_REGISTERED = {"State": "unused", "Reason": "Target.NotRegistered"}


def register_targets(call: Invocation) -> None:
    group = _group(call)
    require(call.params["Targets"], "Targets must be specified")
    for description in [_checked(call, group, target) for target in call.params["Targets"]]:
        group.targets[_key(group, description)] = Target(description)


def deregister_targets(call: Invocation) -> None:
    group = _group(call)
    require(call.params["Targets"], "Targets must be specified")
    for description in call.params["Targets"]:
        target = group.targets.get(_key(group, description))
        if target and target.gone_at is None:
            target.gone_at = time.monotonic() + call.settings["draining_seconds"]


def describe_target_health(call: Invocation) -> Json:
    group = _group(call)
    in_use = call.elb.balancers_using(group)
    check_port = group.fields["HealthCheckPort"]
    descriptions = []
    for key in [_key(group, each) for each in call.params.get("Targets", [])] or group.targets:
        target = group.targets.get(key)
        if target is None:
            health = _NOT_REGISTERED
        elif target.gone_at is not None:
            health = _DRAINING
        else:
            health = {"State": "healthy"} if in_use else _NOT_IN_USE
        descriptions.append(
            {
                "Target": target.description if target else {"Id": key[0], "Port": key[1]},
                "HealthCheckPort": str(key[1]) if check_port == "traffic-port" else check_port,
                "TargetHealth": health,
            }
        )
    return {"TargetHealthDescriptions": descriptions}


def _group(call: Invocation) -> TargetGroup:
    """The call's group, rid of the targets that have finished draining."""
    group, now = call.elb.group(call.params["TargetGroupArn"]), time.monotonic()
    group.targets = {
        key: target
        for key, target in group.targets.items()
        if target.gone_at is None or target.gone_at > now
    }
    return group


def _key(group: TargetGroup, target: Json) -> tuple[str, int]:
    return target["Id"], target.get("Port") or group.fields["Port"]


def _checked(call: Invocation, group: TargetGroup, target: Json) -> Json:
    """The target as AWS will describe it."""
    target_id, port = _key(group, target)
    described, vpc = target | {"Port": port}, group.fields["VpcId"]
    if group.fields["TargetType"] == "instance":
        require(target_id.startswith("i-"), f"Instance ID '{target_id}' is not valid")
        running = {each.id for each in ec2(call).all_instances() if each.vpc_id == vpc}
        require(target_id in running, f"The target '{target_id}' is not in {vpc}", "InvalidTarget")
        return described
    address = parse_ip(target_id)
    family = group.fields["IpAddressType"]
    require(family == f"ipv{address.version}", f"'{target_id}' is not a valid {family} address")
    for subnet in ec2(call).describe_subnets():
        ipv6 = [each["ipv6CidrBlock"] for each in subnet.ipv6_cidr_block_associations.values()]
        blocks = [subnet.cidr, *map(ip_network, ipv6)]
        if subnet.vpc_id == vpc and any(block and address in block for block in blocks):
            return described | {"AvailabilityZone": subnet.availability_zone}
    message = f"The IP address '{target_id}' is not in the VPC or in a private range"
    require(any(address in block for block in _PRIVATE), message)
    message = f"The Availability Zone is required for '{target_id}', which is in no subnet of {vpc}"
    require("AvailabilityZone" in target, message)
    return described
