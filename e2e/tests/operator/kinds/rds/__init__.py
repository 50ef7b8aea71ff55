"""The drivers of RDS's kinds."""

from tests.operator.kinds.rds.cluster import CLUSTER, member
from tests.operator.kinds.rds.database import (
    BY_HAND,
    LARGE,
    SMALL,
    immediately,
    security_group,
    subnets,
)
from tests.operator.kinds.rds.instance import INSTANCE

__all__ = [
    "BY_HAND",
    "CLUSTER",
    "INSTANCE",
    "LARGE",
    "SMALL",
    "immediately",
    "member",
    "security_group",
    "subnets",
]
