"""Finds a resource by its id, in moto or in the stand-in's own state."""

from collections.abc import Callable
from typing import Any

from sandbox.aws.ec2.state import Region, RouteTable
from sandbox.aws.messages import AwsError
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_NOT_FOUND = {
    "eipalloc": ("InvalidAllocationID.NotFound", "allocation ID"),
    "eigw": ("InvalidGatewayID.NotFound", "gateway ID"),
    "eni": ("InvalidNetworkInterfaceID.NotFound", "networkInterface ID"),
    "igw": ("InvalidInternetGatewayID.NotFound", "internetGateway ID"),
    "lt": ("InvalidLaunchTemplateId.NotFound", "launch template ID"),
    "nat": ("NatGatewayNotFound", "NAT gateway"),
    "pcx": ("InvalidVpcPeeringConnectionID.NotFound", "vpcPeeringConnection ID"),
    "pl": ("InvalidPrefixListID.NotFound", "prefix list ID"),
    "rtb": ("InvalidRouteTableID.NotFound", "routeTable ID"),
    "rtbassoc": ("InvalidAssociationID.NotFound", "association ID"),
    "sg": ("InvalidGroup.NotFound", "security group"),
    "sgr": ("InvalidSecurityGroupRuleId.NotFound", "security group rule ID"),
    "subnet": ("InvalidSubnetID.NotFound", "subnet ID"),
    "tgw": ("InvalidTransitGatewayID.NotFound", "transitGateway ID"),
    "vgw": ("InvalidGatewayID.NotFound", "gateway ID"),
    "vpc": ("InvalidVpcID.NotFound", "vpc ID"),
    "vpce": ("InvalidVpcEndpointId.NotFound", "Vpc Endpoint Id"),
}


def not_found(resource_id: str) -> AwsError:
    code, noun = _NOT_FOUND.get(resource_id.partition("-")[0], ("InvalidID", "ID"))
    return AwsError(code, f"The {noun} '{resource_id}' does not exist")


def held(call: Invocation, prefix: str) -> dict[str, Any]:
    """Everything of one sort by id, wherever it is kept."""
    moto, own = ec2(call), call.state(Region)
    sorts: dict[str, Callable[[], dict[str, Any]]] = {
        "eigw": lambda: moto.egress_only_internet_gateways,
        "eipalloc": lambda: {each.id: each for each in moto.addresses},
        "eni": lambda: moto.enis,
        "igw": lambda: own.internet_gateways,
        "lt": lambda: own.templates,
        "nat": lambda: own.nat_gateways,
        "pcx": lambda: moto.vpc_pcxs,
        "pl": lambda: moto.managed_prefix_lists,
        "rtb": lambda: _with_main_tables(call),
        "sg": lambda: {id_: each for vpc in moto.groups.values() for id_, each in vpc.items()},
        "sgr": lambda: _with_motos_rules(call),
        "subnet": lambda: {each.id: each for each in moto.describe_subnets()},
        "tgw": lambda: moto.transit_gateways,
        "vgw": lambda: moto.vpn_gateways,
        "vpc": lambda: moto.vpcs,
        "vpce": lambda: moto.vpc_end_points,
    }
    everything = sorts[prefix]().items()
    return {id_: each for id_, each in everything if getattr(each, "number", 0) <= own.made}


def get(call: Invocation, prefix: str, resource_id: str) -> Any:
    everything = held(call, prefix)
    if resource_id not in everything:
        raise not_found(resource_id)
    return everything[resource_id]


def is_known_sort(resource_id: str) -> bool:
    return resource_id.partition("-")[0] in _NOT_FOUND.keys() - {"rtbassoc"}


def number(call: Invocation, made_in_moto: Any) -> None:
    """Hides it from the reads that lag, which see an earlier count."""
    call.state(Region).made += 1
    made_in_moto.number = call.state(Region).made


def _with_main_tables(call: Invocation) -> dict[str, RouteTable]:
    """moto makes one with each VPC."""
    tables = call.state(Region).route_tables
    for table in ec2(call).route_tables.values():
        if table.id not in tables and table.vpc_id in held(call, "vpc"):
            tables[table.id] = RouteTable(table.id, table.vpc_id, is_main=True)
    return tables


def _with_motos_rules(call: Invocation) -> dict[str, Json]:
    """moto gives each group its first rules, and other services add and delete groups there."""
    own, groups = call.state(Region), held(call, "sg")
    for group in groups.values():
        for is_egress, rules in ((False, group.ingress_rules), (True, group.egress_rules)):
            for rule in (rule for rule in rules if rule.id not in own.copied_rules):
                peer = rule.source_group.get("GroupId")
                own.copied_rules.add(rule.id)
                own.rules[rule.id] = {
                    "GroupId": group.id,
                    "IsEgress": is_egress,
                    "IpProtocol": rule.ip_protocol,
                    "FromPort": -1 if rule.from_port is None else rule.from_port,
                    "ToPort": -1 if rule.to_port is None else rule.to_port,
                    "CidrIpv4": rule.cidr_ipv4,
                    "CidrIpv6": rule.cidr_ipv6,
                    "PrefixListId": rule.prefix_list_id,
                    "ReferencedGroupId": peer,
                    "Description": rule.description,
                }
    own.rules = {id_: rule for id_, rule in own.rules.items() if rule["GroupId"] in groups}
    return own.rules
