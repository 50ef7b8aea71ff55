"""Local clusters, after the comparison of deployment options in EKS's user guide.

No Outpost stands behind them: `etcdInstanceType` tells which sort of Outpost is meant.
"""

from sandbox.aws import reproducible
from sandbox.aws.eks.errors import check, check_state
from sandbox.aws.eks.state import Cluster
from sandbox.records import Json


def has_ebs(fields: Json) -> bool:
    return "outpostConfig" in fields and "etcdInstanceType" not in fields["outpostConfig"]


def configured(asked: Json, fields: Json, zones: frozenset[str]) -> Json:
    """The members that make a cluster with these `fields` a local one."""
    members, endpoint = {"outpostConfig": asked}, fields["resourcesVpcConfig"]
    check(len(asked["outpostArns"]) == 1, "Only a single Outpost ARN is supported")
    check(len(zones) == 1, "The subnets must be in the Outpost's Availability Zone")
    check(endpoint["endpointPrivateAccess"], "A local cluster needs private endpoint access")
    check(
        not (has_ebs(members) and endpoint["endpointPublicAccess"]),
        "Public endpoint access is not supported for local clusters",
    )
    check(not fields["encryptionConfig"], "Encryption is not supported for local clusters")
    check(fields["kubernetesNetworkConfig"]["ipFamily"] == "ipv4", "Local clusters need IPv4")
    return members | {"id": str(reproducible.uuid4())}


def check_regional(cluster: Cluster, feature: str) -> None:
    is_regional = "outpostConfig" not in cluster.fields
    check_state(is_regional, f"Local clusters do not support {feature}")


def check_without_ebs(cluster: Cluster, feature: str) -> None:
    check_state(not has_ebs(cluster.fields), f"This local cluster does not support {feature}")
