"""Route tables, their routes and their subnets."""

from ipaddress import ip_network

from sandbox.aws.ec2.common import IN_USE, INVALID, block, describe, new_id, once, tags_of
from sandbox.aws.ec2.lookup import get, held, not_found
from sandbox.aws.ec2.state import Region, RouteTable
from sandbox.aws.ec2.tagging import requested
from sandbox.aws.ec2.vpcs import ranges
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FILTERS = {
    "route-table-id": "RouteTableId",
    "vpc-id": "VpcId",
    "association.main": "Associations.Main",
    "association.subnet-id": "Associations.SubnetId",
}
_DESTINATIONS = {
    "DestinationCidrBlock": 4,
    "DestinationIpv6CidrBlock": 6,
    "DestinationPrefixListId": None,
}
# The sorts of id that each member takes.
_TARGETS = {
    "GatewayId": ("igw", "vgw"),
    "NatGatewayId": ("nat",),
    "TransitGatewayId": ("tgw",),
    "VpcPeeringConnectionId": ("pcx",),
    "NetworkInterfaceId": ("eni",),
    "EgressOnlyInternetGatewayId": ("eigw",),
    "VpcEndpointId": ("vpce",),
    "CoreNetworkArn": (),
}
_ASSOCIATED = {"AssociationState": {"State": "associated"}}


def create_route_table(call: Invocation) -> Json:
    def create() -> str:
        table = RouteTable(new_id("rtb"), get(call, "vpc", call.params["VpcId"]).id)
        ec2(call).tags[table.id] = requested(call, "route-table")
        call.state(Region).route_tables[table.id] = table
        return table.id

    table = get(call, "rtb", once(call, create))
    return {"RouteTable": _described(call, table) | {"Tags": tags_of(call, table.id)}}


def describe_route_tables(call: Invocation) -> Json:
    tables = [_described(call, table) for table in held(call, "rtb").values()]
    return describe(call, "RouteTables", tables, "RouteTableId", _FILTERS, page=100)


def delete_route_table(call: Invocation) -> None:
    table = _table(call)
    message = f"The routeTable '{table.id}' has dependencies and cannot be deleted."
    require(not (table.is_main or table.associations), message, IN_USE)
    del call.state(Region).route_tables[table.id]


def create_route(call: Invocation) -> Json:
    table, (member, destination) = _table(call), _destination(call)
    route = {member: destination, **_target(call, table)}
    for local in _local(call, table) if _DESTINATIONS[member] else []:
        is_inside = ip_network(destination).overlaps(ip_network(local))
        is_inside &= ip_network(destination).prefixlen >= ip_network(local).prefixlen
        message = (
            f"The destination CIDR block {destination} is equal to or more specific than one of "
            "this VPC's CIDR blocks. This route can target only an interface or an instance."
        )
        require(not is_inside or "GatewayId" not in route, message, INVALID)
    # The very same route again is accepted.
    is_free = table.routes.get(destination, route) == route
    message = f"The route identified by {destination} already exists."
    require(is_free and destination not in _local(call, table), message, "RouteAlreadyExists")
    table.routes[destination] = route
    return {"Return": True}


def replace_route(call: Invocation) -> None:
    table, (member, destination) = _table(call), _destination(call)
    message = f"There is no route defined for '{destination}' in the route table. Use CreateRoute."
    require(destination in table.routes, message, INVALID)
    table.routes[destination] = {member: destination, **_target(call, table)}


def delete_route(call: Invocation) -> None:
    table, (member, destination) = _table(call), _destination(call)
    message = f"cannot remove local route {destination} in route table {table.id}"
    require(destination not in _local(call, table), message, INVALID)
    message = f"no route with destination-cidr-block {destination} in route table {table.id}"
    require(destination in table.routes, message, "InvalidRoute.NotFound")
    by_endpoint = table.routes[destination].get("GatewayId", "").startswith("vpce-")
    message = f"cannot remove VPC endpoint route {destination} in route table {table.id}"
    require(not (by_endpoint and member == "DestinationPrefixListId"), message, INVALID)
    del table.routes[destination]


def associate_route_table(call: Invocation) -> Json:
    table, subnet = _table(call), call.params.get("SubnetId", "")
    for other in held(call, "rtb").values():
        for association in (key for key, value in other.associations.items() if value == subnet):
            message = (
                f"the specified association for route table {table.id} "
                "conflicts with an existing association"
            )
            require(other is table, message, "Resource.AlreadyAssociated")
            return {"AssociationId": association, **_ASSOCIATED}
    return {"AssociationId": _associate(call, table, subnet), **_ASSOCIATED}


def replace_route_table_association(call: Invocation) -> Json:
    old, holder = call.params["AssociationId"], _holder(call)
    made = _associate(call, _table(call), holder.associations[old])
    del holder.associations[old]
    return {"NewAssociationId": made, **_ASSOCIATED}


def disassociate_route_table(call: Invocation) -> None:
    del _holder(call).associations[call.params["AssociationId"]]


def is_public(call: Invocation, subnet: str) -> bool:
    """Whether the subnet's table, or else the main one, leads to an internet gateway."""
    vpc = get(call, "subnet", subnet).vpc_id
    tables = [table for table in held(call, "rtb").values() if table.vpc == vpc]
    table = max(tables, key=lambda each: (subnet in each.associations.values(), each.is_main))
    return any(route.get("GatewayId", "").startswith("igw-") for route in table.routes.values())


def _table(call: Invocation) -> RouteTable:
    table: RouteTable = get(call, "rtb", call.params["RouteTableId"])
    return table


def _holder(call: Invocation) -> RouteTable:
    for table in call.state(Region).route_tables.values():
        if call.params["AssociationId"] in table.associations:
            return table
    raise not_found(call.params["AssociationId"])


def _associate(call: Invocation, table: RouteTable, subnet: str) -> str:
    message = f"Route table {table.id} and subnet {subnet} belong to different networks"
    require(get(call, "subnet", subnet).vpc_id == table.vpc, message, INVALID)
    made = new_id("rtbassoc")
    table.associations[made] = subnet
    return made


def _one_of(call: Invocation, members: list[str]) -> tuple[str, str]:
    given = [member for member in members if member in call.params]
    message = f"The request must contain exactly one of {', '.join(members)}"
    require(
        len(given) == 1, message, "InvalidParameterCombination" if given else "MissingParameter"
    )
    return given[0], call.params[given[0]]


def _destination(call: Invocation) -> tuple[str, str]:
    member, text = _one_of(call, list(_DESTINATIONS))
    version = _DESTINATIONS[member]
    return member, str(block(text, member, version) if version else get(call, "pl", text).id)


def _target(call: Invocation, table: RouteTable) -> Json:
    member, target = _one_of(call, list(_TARGETS))
    if member == "CoreNetworkArn":
        return {member: target}
    prefix = target.partition("-")[0]
    require(prefix in _TARGETS[member], f"Invalid id: {target}", f"Invalid{member}.Malformed")
    if prefix == "nat":
        message = f"The natGateway ID '{target}' does not exist"
        require(_leads_somewhere(call, None, target), message, "InvalidNatGatewayID.NotFound")
    get(call, prefix, target)
    message = "An egress-only internet gateway takes only IPv6 destinations"
    require(prefix != "eigw" or "DestinationCidrBlock" not in call.params, message, INVALID)
    message = f"route table {table.id} and network gateway {target} belong to different networks"
    require(_leads_somewhere(call, table.vpc, target), message, INVALID)
    return {"GatewayId" if prefix == "vpce" else member: target}


def _leads_somewhere(call: Invocation, vpc: str | None, target: str) -> bool:
    prefix = target.partition("-")[0]
    found = held(call, prefix).get(target)
    if found and prefix == "nat":
        return found.state in ("pending", "available") and vpc in (None, found.fields["VpcId"])
    if found and prefix == "eigw":
        return bool(found.vpc_id == vpc)
    return bool(found == vpc if prefix == "igw" else found)


def _local(call: Invocation, table: RouteTable) -> list[str]:
    vpc = ec2(call).vpcs.get(table.vpc)
    return [str(ip_network(each)) for each in ranges(vpc, 4) + ranges(vpc, 6)] if vpc else []


def _routes(call: Invocation, table: RouteTable) -> list[Json]:
    def own(destination: str, gateway: str, origin: str) -> Json:
        member = "DestinationIpv6CidrBlock" if ":" in destination else "DestinationCidrBlock"
        return {member: destination, "GatewayId": gateway, "Origin": origin, "State": "active"}

    routes = [own(each, "local", "CreateRouteTable") for each in _local(call, table)]
    for route in table.routes.values():
        [target] = (route[member] for member in _TARGETS if member in route)
        is_active = "CoreNetworkArn" in route or _leads_somewhere(call, table.vpc, target)
        state = "active" if is_active else "blackhole"
        routes.append(route | {"Origin": "CreateRoute", "State": state})
    return routes + [
        own(destination, gateway, "EnableVgwRoutePropagation")
        for gateway in table.propagating
        for destination in call.state(Region).vpn_routes.get(gateway, [])
    ]


def _described(call: Invocation, table: RouteTable) -> Json:
    associations: list[Json] = [
        {"RouteTableAssociationId": association, "SubnetId": subnet, "Main": False}
        for association, subnet in table.associations.items()
    ]
    if table.is_main:
        associations.append({"RouteTableAssociationId": f"rtbassoc{table.id[3:]}", "Main": True})
    return {
        "RouteTableId": table.id,
        "VpcId": table.vpc,
        "OwnerId": call.account,
        "Routes": _routes(call, table),
        "Associations": [each | {"RouteTableId": table.id} | _ASSOCIATED for each in associations],
        "PropagatingVgws": [{"GatewayId": gateway} for gateway in table.propagating],
    }
