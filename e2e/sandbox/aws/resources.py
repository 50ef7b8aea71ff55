"""What a call is about, for the record and for the rules that select by `resource`."""

import json
import re
from contextlib import suppress
from typing import Any

from sandbox.records import CLOUD_CONTROL, Json

# The most specific first.
_PARAMS = {
    "acm": "CertificateArn ResourceArn Tags DomainName",
    "autoscaling": "AutoScalingGroupName AutoScalingGroupNames Tags Filters",
    "ec2": """
        LaunchTemplateName LaunchTemplateNames LaunchTemplateId LaunchTemplateIds
        GroupId GroupIds RouteTableId RouteTableIds InternetGatewayId InternetGatewayIds
        EgressOnlyInternetGatewayId EgressOnlyInternetGatewayIds
        NatGatewayId NatGatewayIds TagSpecifications AssociationId AllocationId AllocationIds
        SubnetId SubnetIds VpcId VpcIds Resources Filters Filter
    """,
    "eks": "resourceArn name clusterName addonName",
    "events": "Rule Name ResourceARN EventBusName",
    "iam": "InstanceProfileName RoleName PolicyArn PolicyName OpenIDConnectProviderArn Url",
    "kms": "KeyId TargetKeyId AliasName Tags",
    "rds": """
        DBInstanceIdentifier DBClusterIdentifier DBSnapshotIdentifier DBClusterSnapshotIdentifier
        DBSubnetGroupName DBParameterGroupName DBClusterParameterGroupName ResourceName Filters
    """,
    "route53": "HostedZoneId Id ResourceId ResourceIds Name DNSName",
    "secretsmanager": "SecretId Name",
    "sqs": "QueueUrl QueueName",
}
_OTHERS = """
    Bucket RuleArn ListenerArn TargetGroupArn LoadBalancerArn ResourceArn RoleArn Name
    ResourceArns RuleArns ListenerArns TargetGroupArns LoadBalancerArns Names RulePriorities
"""
_EKS_CHILDREN = "nodegroupName fargateProfileName addonName principalArn associationId"


def resource_of(service: str, params: Json) -> str:
    """The most specific name, id or ARN in a call; of a list, the first.

    What belongs to an EKS cluster is `<cluster>/<name>`. EC2, KMS and ACM create what has no name
    yet, so there it is the owner tag, which ends in the object's name. A database or a secret goes
    by its name, even in a call that gives its ARN.
    """
    if service == CLOUD_CONTROL:
        return _first("Identifier RequestToken", params) or _name_of_new(params)
    found = _first(_PARAMS.get(service, _OTHERS), params)
    if service == "eks":
        child = _first(f"{_EKS_CHILDREN} serviceAccount", params)
        return f"{found}/{child}" if child not in ("", found) else found
    if service == "secretsmanager":
        return re.sub(r"^arn:.*?:secret:(.*)-\w{6}$", r"\1", found)
    return found.rpartition(":")[2] if service == "rds" else found


def _name_of_new(params: Json) -> str:
    """The owner tag in the document of a create, or else the last name in it."""
    document = params.get("DesiredState", "")
    if owner := re.search(r'"([\w-]+/\w+\.\w+/[\w-]+/[\w.+-]+)"', document):
        return owner[1]
    with suppress(ValueError, AttributeError, IndexError):
        return [str(it) for key, it in json.loads(document).items() if key.endswith("Name")][-1]
    return str(params.get("TypeName", ""))


def _first(names: str, params: Json) -> str:
    return next(filter(None, (_name_in(params.get(name)) for name in names.split())), "")


def _name_in(value: Any) -> str:
    if isinstance(value, list):
        return next(filter(None, map(_name_in, value)), "")
    if not isinstance(value, dict):
        return str(value or "")
    is_owner = str(value.get("Key") or value.get("TagKey")).endswith("owner")
    return _first("RuleArn ResourceId Values Tags" + (" Value TagValue" if is_owner else ""), value)
