"""A few of AWS's own policies. moto's whole list is too slow to load for each account."""

import json
from typing import Any

from moto.iam.models import AWSManagedPolicy

_NAMES_BY_PATH = {
    "/": """
        AdministratorAccess AmazonEC2ContainerRegistryPullOnly AmazonEC2ContainerRegistryReadOnly
        AmazonEKSBlockStoragePolicy AmazonEKSClusterPolicy AmazonEKSComputePolicy
        AmazonEKSFargatePodExecutionRolePolicy AmazonEKSLoadBalancingPolicy
        AmazonEKSNetworkingPolicy AmazonEKSServicePolicy AmazonEKSVPCResourceController
        AmazonEKSWorkerNodeMinimalPolicy AmazonEKSWorkerNodePolicy AmazonEKS_CNI_Policy
        AmazonS3FullAccess AmazonS3ReadOnlyAccess AmazonSQSFullAccess AmazonSSMManagedInstanceCore
        CloudWatchAgentServerPolicy PowerUserAccess ReadOnlyAccess SecurityAudit
    """,
    "/job-function/": "Billing ViewOnlyAccess",
    "/service-role/": """
        AmazonEBSCSIDriverPolicy AmazonEFSCSIDriverPolicy AWSLambdaBasicExecutionRole
    """,
}
# Policies are not enforced, so one text serves for all.
_STATEMENT = {"Effect": "Allow", "Action": "sts:GetCallerIdentity", "Resource": "*"}
_DOCUMENT = json.dumps({"Version": "2012-10-17", "Statement": [_STATEMENT]})


def aws_policies(account: str) -> dict[str, Any]:
    """By ARN. Each account has its own, because they count their attachments."""
    policies = (
        AWSManagedPolicy(name, account, "aws", document=_DOCUMENT, path=path)  # type: ignore[abstract]
        for path, names in _NAMES_BY_PATH.items()
        for name in names.split()
    )
    return {policy.arn: policy for policy in policies}
