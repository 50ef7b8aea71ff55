from tests.operator.kinds.eks.access_entry import ACCESS_ENTRY
from tests.operator.kinds.eks.addon import ADDON
from tests.operator.kinds.eks.cluster import CLUSTER
from tests.operator.kinds.eks.fargate_profile import FARGATE_PROFILE
from tests.operator.kinds.eks.node_group import NODE_GROUP
from tests.operator.kinds.eks.pod_identity import POD_IDENTITY

KINDS = [CLUSTER, NODE_GROUP, FARGATE_PROFILE, ADDON, ACCESS_ENTRY, POD_IDENTITY]
