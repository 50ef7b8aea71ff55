"""Elastic IPs."""

from sandbox.aws.ec2.common import describe
from sandbox.aws.ec2.interfaces import interfaces
from sandbox.aws.ec2.lookup import get, held, number
from sandbox.aws.ec2.tagging import requested
from sandbox.aws.messages import require
from sandbox.aws.moto_bridge import ec2
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FILTERS = {"allocation-id": "AllocationId", "public-ip": "PublicIp", "domain": "Domain"}


def allocate_address(call: Invocation) -> Json:
    address = ec2(call).allocate_address("vpc", tags=requested(call, "elastic-ip"))
    number(call, address)
    return {"AllocationId": address.id, "PublicIp": address.public_ip, "Domain": "vpc"}


def describe_addresses(call: Invocation) -> Json:
    used = associations(call)
    addresses = (
        {"AllocationId": key, "PublicIp": each.public_ip, "Domain": "vpc", **used.get(key, {})}
        for key, each in held(call, "eipalloc").items()
    )
    return describe(call, "Addresses", addresses, "AllocationId", _FILTERS)


def release_address(call: Invocation) -> None:
    address = get(call, "eipalloc", call.params.get("AllocationId", ""))
    message = f"Address {address.public_ip} is in use."
    require(address.id not in associations(call), message, "InvalidIPAddress.InUse")
    ec2(call).release_address(allocation_id=address.id)


def associations(call: Invocation) -> dict[str, Json]:
    """By allocation."""
    return {
        association["AllocationId"]: association
        | {"NetworkInterfaceId": each["NetworkInterfaceId"]}
        for each in interfaces(call)
        if (association := each["Association"])
    }
