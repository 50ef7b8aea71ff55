"""What puts routes in a table besides CreateRoute: gateway endpoints and VPN propagation."""

from sandbox.aws.ec2.lookup import get, held
from sandbox.aws.ec2.state import Region
from sandbox.aws.messages import not_emulated, require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json


def create_vpc_endpoint(call: Invocation) -> Json:
    if call.params.get("VpcEndpointType", "Gateway") != "Gateway":
        raise not_emulated("endpoints other than gateways")
    vpc, service = get(call, "vpc", call.params["VpcId"]).id, call.params["ServiceName"]
    tables = [get(call, "rtb", each) for each in call.params.get("RouteTableIds", [])]
    lists = [key for key, each in held(call, "pl").items() if each.prefix_list_name == service]
    require(lists, f"The Vpc Endpoint Service '{service}' does not exist", "InvalidServiceName")
    made = ec2(call).create_vpc_endpoint(vpc, service, "Gateway", None, route_table_ids=[]).id
    for table in tables:
        table.routes[lists[0]] = {"DestinationPrefixListId": lists[0], "GatewayId": made}
    return {"VpcEndpoint": {"VpcEndpointId": made, "VpcId": vpc, "ServiceName": service}}


def create_vpn_connection_route(call: Invocation) -> None:
    connection = ec2(call).vpn_connections.get(call.params["VpnConnectionId"])
    require(connection, "The vpnConnection ID does not exist", "InvalidVpnConnectionID.NotFound")
    routes = call.state(Region).vpn_routes.setdefault(connection.vpn_gateway_id, [])
    routes.append(call.params["DestinationCidrBlock"])


def enable_vgw_route_propagation(call: Invocation) -> None:
    gateway = get(call, "vgw", call.params["GatewayId"]).id
    get(call, "rtb", call.params["RouteTableId"]).propagating.append(gateway)
