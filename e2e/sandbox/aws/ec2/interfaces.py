"""Network interfaces, by which other things keep subnets, groups and addresses in use."""

from collections.abc import Iterator
from hashlib import sha256

from sandbox.aws.autoscaling.state import groups_of
from sandbox.aws.ec2.common import describe
from sandbox.aws.ec2.lookup import held
from sandbox.aws.ec2.state import Region
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FILTERS = {
    "network-interface-id": "NetworkInterfaceId",
    "group-id": "Groups.GroupId",
    "subnet-id": "SubnetId",
    "vpc-id": "VpcId",
    "description": "Description",
}


def describe_network_interfaces(call: Invocation) -> Json:
    return describe(call, "NetworkInterfaces", interfaces(call), "NetworkInterfaceId", _FILTERS)


def interfaces(call: Invocation) -> list[Json]:
    subnets = held(call, "subnet")
    return [
        each | {"VpcId": subnets[each["SubnetId"]].vpc_id}
        for source in (_in_moto, _of_nat_gateways, _of_balancers, _of_scaling_groups)
        for each in source(call)
        if each["SubnetId"] in subnets
    ]


def _in_moto(call: Invocation) -> Iterator[Json]:
    addresses = {each.eni.id: each for each in held(call, "eipalloc").values() if each.eni}
    for each in held(call, "eni").values():
        if not (each.instance and each.instance.state == "terminated"):
            public = {"AllocationId": addresses[each.id].id} if each.id in addresses else None
            groups = [group.id for group in each.group_set]
            yield _interface(each.description, each.subnet.id, groups, public, each.id)


def _of_nat_gateways(call: Invocation) -> Iterator[Json]:
    for name, gateway in call.state(Region).nat_gateways.items():
        if gateway.has_interface:
            address, subnet = gateway.address, gateway.fields["SubnetId"]
            public = address if "AllocationId" in address else None
            description = f"Interface for NAT Gateway {name}"
            yield _interface(description, subnet, [], public, address["NetworkInterfaceId"])


def _of_balancers(call: Invocation) -> Iterator[Json]:
    for arn, balancer in call.elb.balancers.items():
        description, fields = f"ELB {arn.partition('/')[2]}", balancer.fields
        for zone in fields["AvailabilityZones"]:
            [address] = zone.get("LoadBalancerAddresses") or [{}]
            public = address if fields["Scheme"] == "internet-facing" else None
            groups = fields.get("SecurityGroups") or []
            yield _interface(description, zone["SubnetId"], groups, public)


def _of_scaling_groups(call: Invocation) -> Iterator[Json]:
    for group in groups_of(call).values():
        for instance in group.instances:
            yield _interface(instance.id, instance.subnet, instance.security_groups, None)


def _interface(
    description: str, subnet: str, groups: list[str], public: Json | None, known_id: str = ""
) -> Json:
    """`public` is its public address, which may be one of AWS's own and have no allocation."""
    digest = sha256(f"{description} {subnet}".encode()).hexdigest()[:17]
    association = None
    if public is not None:
        association = {
            "AssociationId": f"eipassoc-{digest}",
            "AllocationId": public.get("AllocationId"),
        }
    return {
        "NetworkInterfaceId": known_id or f"eni-{digest}",
        "Description": description,
        "SubnetId": subnet,
        "Groups": [{"GroupId": group} for group in groups],
        "Association": association,
    }
