"""The stand-ins for EC2's networks and launch templates.

VPCs, subnets, groups, addresses and all tags are kept in moto, where other services look for them.
"""

from types import ModuleType

from sandbox.aws.ec2 import (
    addresses,
    egress_only_gateways,
    interfaces,
    internet_gateways,
    launch_templates,
    nat_gateways,
    route_sources,
    route_tables,
    rules,
    security_groups,
    subnets,
    tagging,
    vpcs,
)

MODULES: list[ModuleType] = [
    addresses,
    egress_only_gateways,
    interfaces,
    internet_gateways,
    launch_templates,
    nat_gateways,
    route_sources,
    route_tables,
    rules,
    security_groups,
    subnets,
    tagging,
    vpcs,
]
