"""Subnets."""

import re
import time
from copy import copy
from ipaddress import ip_network
from typing import Any

from sandbox.aws.ec2.common import IN_USE, INVALID, block, describe, tags_of
from sandbox.aws.ec2.interfaces import interfaces
from sandbox.aws.ec2.lookup import get, held, number
from sandbox.aws.ec2.tagging import requested
from sandbox.aws.ec2.vpcs import ranges
from sandbox.aws.messages import AwsError, require
from sandbox.aws.moto_bridge import ec2, free_addresses
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FILTERS = {
    "subnet-id": "SubnetId",
    "vpc-id": "VpcId",
    "cidr-block": "CidrBlock",
    "availability-zone": "AvailabilityZone",
    "availability-zone-id": "AvailabilityZoneId",
    "default-for-az": "DefaultForAz",
    "state": "State",
}
_FLAGS = {
    "MapPublicIpOnLaunch": "map_public_ip_on_launch",
    "AssignIpv6AddressOnCreation": "assign_ipv6_address_on_creation",
    "EnableDns64": "enable_dns64",
}
# The attributes that PrivateDnsNameOptionsOnLaunch shows, with their names there.
_NAME_OPTIONS = {
    "PrivateDnsHostnameTypeOnLaunch": "HostnameType",
    "EnableResourceNameDnsARecordOnLaunch": "EnableResourceNameDnsARecord",
    "EnableResourceNameDnsAAAARecordOnLaunch": "EnableResourceNameDnsAAAARecord",
}
_NEED_IPV6 = (
    "AssignIpv6AddressOnCreation",
    "EnableDns64",
    "EnableResourceNameDnsAAAARecordOnLaunch",
)
_COMBINATION = "InvalidParameterCombination"


def create_subnet(call: Invocation) -> Json:
    vpc, tags = get(call, "vpc", call.params["VpcId"]), requested(call, "subnet")
    is_native, ipv6 = call.params.get("Ipv6Native", False), None
    message = "An IPv6-only subnet takes no IPv4 CIDR block"
    require(not (is_native and "CidrBlock" in call.params), message, _COMBINATION)
    ipv4 = None if is_native else _free(call, vpc, call.params.get("CidrBlock", ""), 4)
    if is_native or "Ipv6CidrBlock" in call.params:
        ipv6 = _free(call, vpc, call.params.get("Ipv6CidrBlock", ""), 6)
    name = call.params.get("AvailabilityZone", "")
    # moto has no Local Zones, so such a subnet gets a renamed copy of an ordinary zone.
    is_local = re.fullmatch(rf"{call.region}-[a-z]{{3}}-\d[a-z]", name)
    zone = ec2(call).describe_availability_zones()[0].name if is_local else _zone(call)
    subnet = ec2(call).create_subnet(
        vpc.id, ipv4, ipv6, availability_zone=zone, ipv6_native=is_native
    )
    if is_native:
        subnet.private_dns_name_options_on_launch["HostnameType"] = "resource-name"
    if is_local:
        subnet._availability_zone = copy(subnet._availability_zone)
        subnet._availability_zone.name = name
    subnet.outpost_arn = call.params.get("OutpostArn")
    subnet.default_for_az = subnet.map_public_ip_on_launch = False
    subnet.add_tags(tags)
    number(call, subnet)
    return {"Subnet": _described(call, subnet) | {"Tags": tags_of(call, subnet.id)}}


def describe_subnets(call: Invocation) -> Json:
    subnets = (_described(call, subnet) for subnet in held(call, "subnet").values())
    return describe(call, "Subnets", subnets, "SubnetId", _FILTERS)


def modify_subnet_attribute(call: Invocation) -> None:
    subnet = get(call, "subnet", call.params["SubnetId"])
    given = (_FLAGS.keys() | _NAME_OPTIONS.keys()) & call.params.keys()
    require(len(given) == 1, "Only one subnet attribute can be modified at a time", _COMBINATION)
    [member] = given
    value = call.params[member]
    value = value if isinstance(value, str) else value.get("Value", False)
    if value and member in _NEED_IPV6:
        states = [each["Ipv6CidrBlockState"]["State"] for each in _ipv6(subnet)]
        message = f"Cannot set {member} to true unless the subnet has an IPv6 CIDR block"
        require("associated" in states, message, INVALID)
    message = "An IPv6-only subnet needs the hostname type resource-name"
    require(subnet.cidr_block or value != "ip-name", message, INVALID)
    if member in _FLAGS:
        setattr(subnet, _FLAGS[member], value)
    else:
        subnet.private_dns_name_options_on_launch[_NAME_OPTIONS[member]] = value


def associate_subnet_cidr_block(call: Invocation) -> Json:
    subnet = get(call, "subnet", call.params["SubnetId"])
    message = f"Subnet {subnet.id} has reached the limit of associated IPV6 CIDRs"
    require(not subnet.ipv6_cidr_block_associations, message, "CidrLimitExceeded")
    vpc = get(call, "vpc", subnet.vpc_id)
    subnet.attach_ipv6_cidr_block_associations(_free(call, vpc, call.params["Ipv6CidrBlock"], 6))
    subnet.associated_at = time.monotonic() + call.settings["provisioning_seconds"]
    return {"SubnetId": subnet.id, "Ipv6CidrBlockAssociation": _ipv6(subnet)[0]}


def disassociate_subnet_cidr_block(call: Invocation) -> Json:
    wanted = call.params["AssociationId"]
    if not (subnet := ec2(call).get_subnet_from_ipv6_association(wanted)):
        message = f"The subnet CIDR block with association ID '{wanted}' does not exist"
        raise AwsError("InvalidSubnetCidrBlockAssociationID.NotFound", message)
    for member in _NEED_IPV6:
        message = f"The IPv6 CIDR block may not be disassociated while {member} is true"
        require(not _attribute(subnet, member), message, "InvalidCidrBlock.InUse")
    del subnet.ipv6_cidr_block_associations[wanted]
    return {"SubnetId": subnet.id}


def delete_subnet(call: Invocation) -> None:
    subnet = get(call, "subnet", call.params["SubnetId"])
    is_used = any(each["SubnetId"] == subnet.id for each in interfaces(call))
    message = f"The subnet '{subnet.id}' has dependencies and cannot be deleted."
    require(not is_used, message, IN_USE)
    for table in held(call, "rtb").values():
        table.associations = {k: v for k, v in table.associations.items() if v != subnet.id}
    ec2(call).delete_subnet(subnet.id)


def _free(call: Invocation, vpc: Any, text: str, version: int) -> str:
    wanted: Any = block(text, "cidrBlock", version)
    sizes = range(16, 29) if version == 4 else range(44, 65, 4)
    fits = any(wanted.subnet_of(ip_network(each)) for each in ranges(vpc, version))
    message = f"The CIDR '{text}' is invalid."
    require(fits and wanted.prefixlen in sizes, message, "InvalidSubnet.Range")
    for other in (each for each in held(call, "subnet").values() if each.vpc_id == vpc.id):
        taken = [other.cidr_block, *(each["Ipv6CidrBlock"] for each in _ipv6(other))]
        clashes = any(wanted.overlaps(ip_network(each)) for each in taken if each)
        message = f"The CIDR '{text}' conflicts with another subnet"
        require(not clashes, message, "InvalidSubnet.Conflict")
    return str(wanted)


def _zone(call: Invocation) -> str:
    name, zone_id = call.params.get("AvailabilityZone"), call.params.get("AvailabilityZoneId")
    require(not (name and zone_id), "Give either a zone's name or its id", _COMBINATION)
    for zone in ec2(call).describe_availability_zones():
        if name in (None, zone.name) and zone_id in (None, zone.zone_id):
            return str(zone.name)
    raise AwsError(INVALID, f"Value ({name or zone_id}) for parameter availabilityZone is invalid.")


def _attribute(subnet: Any, member: str) -> Any:
    if member in _FLAGS:
        return getattr(subnet, _FLAGS[member], False)
    return subnet.private_dns_name_options_on_launch[_NAME_OPTIONS[member]]


def _ipv6(subnet: Any) -> list[Json]:
    is_done = time.monotonic() >= getattr(subnet, "associated_at", 0)
    return [
        {
            "AssociationId": association_id,
            "Ipv6CidrBlock": each["ipv6CidrBlock"],
            "Ipv6CidrBlockState": {"State": "associated" if is_done else "associating"},
        }
        for association_id, each in subnet.ipv6_cidr_block_associations.items()
    ]


def _described(call: Invocation, subnet: Any) -> Json:
    return {
        "SubnetId": subnet.id,
        "SubnetArn": subnet.arn,
        "OwnerId": subnet.owner_id,
        "VpcId": subnet.vpc_id,
        "State": "available",
        "CidrBlock": subnet.cidr_block,
        "AvailabilityZone": subnet.availability_zone,
        "AvailabilityZoneId": subnet.availability_zone_id,
        "OutpostArn": getattr(subnet, "outpost_arn", None),
        "AvailableIpAddressCount": free_addresses(call, subnet) if subnet.cidr_block else 0,
        "DefaultForAz": subnet.default_for_az,
        "Ipv6CidrBlockAssociationSet": _ipv6(subnet),
        "Ipv6Native": not subnet.cidr_block,
        "PrivateDnsNameOptionsOnLaunch": dict(subnet.private_dns_name_options_on_launch),
        **{member: _attribute(subnet, member) for member in _FLAGS},
    }
