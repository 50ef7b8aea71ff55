"""The versions that EKS offers. The numbers are made up."""

from typing import NamedTuple

KUBERNETES = [f"1.{minor}" for minor in range(30, 38)]
DEFAULT_KUBERNETES = "1.35"
SELF_MANAGED = {"vpc-cni", "coredns", "kube-proxy"}

_POD = "affinity nodeSelector podAnnotations podLabels resources tolerations"
# The top level of each add-on's configuration schema.
ADDON_SETTINGS = {
    name: set(keys.split())
    for name, keys in {
        "aws-ebs-csi-driver": "controller defaultStorageClass node sidecars",
        "aws-efs-csi-driver": "controller node sidecars",
        "coredns": f"{_POD} autoScaling computeType corefile podDisruptionBudget replicaCount",
        "eks-pod-identity-agent": f"{_POD} agent",
        "kube-proxy": "conntrack ipvs mode podAnnotations podLabels resources",
        "metrics-server": f"{_POD} replicas",
        "vpc-cni": f"{_POD} enableNetworkPolicy eniConfig env init nodeAgent",
    }.items()
}
ACCESS_POLICIES = [
    f"arn:aws:eks::aws:cluster-access-policy/AmazonEKS{name}Policy"
    for name in ("Admin", "AdminView", "AutoNode", "ClusterAdmin", "Edit", "SecretReader", "View")
]


class AddonVersion(NamedTuple):
    name: str
    default_for: str | None
    runs_on: list[str]


def minor(version: str) -> int:
    return int(version.partition(".")[2])


def addon_versions(kubernetes: str | None = None) -> list[AddonVersion]:
    """Every add-on's, newest first. The newest is neither the default nor the last as text."""
    versions = [
        AddonVersion(
            f"v{made_for}.{build}",
            made_for if build == "9-eksbuild.2" else None,
            [each for each in KUBERNETES if minor(each) - minor(made_for) in (0, 1)],
        )
        for made_for in reversed(KUBERNETES)
        for build in ("10-eksbuild.1", "9-eksbuild.2", "9-eksbuild.1")
    ]
    return [each for each in versions if kubernetes in (None, *each.runs_on)]


def releases(kubernetes: str, ami_type: str) -> list[str]:
    """Of the nodes' image, newest first."""
    if ami_type.startswith("BOTTLEROCKET"):
        return ["1.51.0-47438798", "1.50.0-80378023"]
    return [f"{kubernetes}.2-20260601", f"{kubernetes}.0-20260101"]
