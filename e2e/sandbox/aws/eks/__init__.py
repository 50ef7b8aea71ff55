"""EKS, in place of moto's. Every handler finishes its checks before it changes anything."""

from types import ModuleType

from sandbox.aws.eks import (
    access,
    addons,
    cluster_updates,
    clusters,
    fargate,
    node_groups,
    pod_identity,
    tagging,
    updates,
)

MODULES: list[ModuleType] = [
    *(access, addons, cluster_updates, clusters, fargate),
    *(node_groups, pod_identity, tagging, updates),
]
