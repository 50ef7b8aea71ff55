"""Egress-only internet gateways."""

from typing import Any

from sandbox.aws.ec2.common import INVALID, describe, once, tags_of
from sandbox.aws.ec2.lookup import get, held, number
from sandbox.aws.ec2.tagging import requested
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_ID = "EgressOnlyInternetGatewayId"


def create_egress_only_internet_gateway(call: Invocation) -> Json:
    def create() -> str:
        vpc = get(call, "vpc", call.params["VpcId"]).id
        # Amazon VPC's quotas allow one for a VPC. The code is that for a second internet gateway.
        is_free = all(each.vpc_id != vpc for each in held(call, "eigw").values())
        require(is_free, f"Network {vpc} already has an egress-only internet gateway", INVALID)
        tags = requested(call, "egress-only-internet-gateway")
        made = ec2(call).create_egress_only_internet_gateway(vpc, tags)
        number(call, made)
        return str(made.id)

    gateway = get(call, "eigw", once(call, create))
    return {"EgressOnlyInternetGateway": _described(gateway) | {"Tags": tags_of(call, gateway.id)}}


def describe_egress_only_internet_gateways(call: Invocation) -> Json:
    """Unlike its neighbours, it filters only by tags, and leaves out an id that does not exist."""
    gateways = map(_described, held(call, "eigw").values())
    return describe(call, "EgressOnlyInternetGateways", gateways, _ID, {}, refuses_unknown=False)


def delete_egress_only_internet_gateway(call: Invocation) -> Json:
    ec2(call).delete_egress_only_internet_gateway(get(call, "eigw", call.params[_ID]).id)
    return {"ReturnCode": True}


def _described(gateway: Any) -> Json:
    return {_ID: gateway.id, "Attachments": [{"VpcId": gateway.vpc_id, "State": "attached"}]}
