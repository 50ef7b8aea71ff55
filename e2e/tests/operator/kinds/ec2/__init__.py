from tests.operator.kinds.ec2.gateways import EGRESS_ONLY_GATEWAY, INTERNET_GATEWAY, NAT_GATEWAY
from tests.operator.kinds.ec2.launch_template import LAUNCH_TEMPLATE
from tests.operator.kinds.ec2.networks import SUBNET, VPC
from tests.operator.kinds.ec2.route_table import ROUTE_TABLE
from tests.operator.kinds.ec2.security import SECURITY_GROUP, SECURITY_GROUP_RULE

__all__ = [
    "EGRESS_ONLY_GATEWAY",
    "INTERNET_GATEWAY",
    "LAUNCH_TEMPLATE",
    "NAT_GATEWAY",
    "ROUTE_TABLE",
    "SECURITY_GROUP",
    "SECURITY_GROUP_RULE",
    "SUBNET",
    "VPC",
]
