"""Internet gateways."""

from sandbox.aws.ec2.common import IN_USE, INVALID, describe, new_id, tags_of
from sandbox.aws.ec2.interfaces import interfaces
from sandbox.aws.ec2.lookup import get
from sandbox.aws.ec2.state import Region
from sandbox.aws.ec2.tagging import requested
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FILTERS = {"internet-gateway-id": "InternetGatewayId", "attachment.vpc-id": "Attachments.VpcId"}


def create_internet_gateway(call: Invocation) -> Json:
    made = new_id("igw")
    ec2(call).tags[made] = requested(call, "internet-gateway")
    call.state(Region).internet_gateways[made] = None
    return {"InternetGateway": _described(call, made) | {"Tags": tags_of(call, made)}}


def describe_internet_gateways(call: Invocation) -> Json:
    gateways = (_described(call, each) for each in call.state(Region).internet_gateways)
    return describe(call, "InternetGateways", gateways, "InternetGatewayId", _FILTERS)


def attach_internet_gateway(call: Invocation) -> None:
    gateway, vpc = call.params["InternetGatewayId"], get(call, "vpc", call.params["VpcId"]).id
    attached, attachments = get(call, "igw", gateway), call.state(Region).internet_gateways
    message = f"resource {gateway} is already attached to network {attached}"
    require(not attached, message, "Resource.AlreadyAssociated")
    message = f"Network {vpc} already has an internet gateway attached"
    require(vpc not in attachments.values(), message, INVALID)
    attachments[gateway] = vpc


def detach_internet_gateway(call: Invocation) -> None:
    gateway, vpc = call.params["InternetGatewayId"], call.params["VpcId"]
    message = f"resource {gateway} is not attached to network {vpc}"
    require(get(call, "igw", gateway) == vpc, message, "Gateway.NotAttached")
    is_mapped = any(each["VpcId"] == vpc and each["Association"] for each in interfaces(call))
    message = (
        f"Network {vpc} has some mapped public address(es). "
        "Please unmap those public address(es) before detaching the gateway."
    )
    require(not is_mapped, message, IN_USE)
    call.state(Region).internet_gateways[gateway] = None


def delete_internet_gateway(call: Invocation) -> None:
    gateway = call.params["InternetGatewayId"]
    message = f"The internetGateway '{gateway}' has dependencies and cannot be deleted."
    require(not get(call, "igw", gateway), message, IN_USE)
    del call.state(Region).internet_gateways[gateway]


def _described(call: Invocation, gateway: str) -> Json:
    vpc = call.state(Region).internet_gateways[gateway]
    attachments = [{"VpcId": vpc, "State": "available"}] if vpc else []
    return {"InternetGatewayId": gateway, "OwnerId": call.account, "Attachments": attachments}
