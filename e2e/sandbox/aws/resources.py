"""What a call is about, for the record and for the rules that select by `resource`."""

from typing import Any

from sandbox.records import Json

# The most specific first.
_PARAMS = {
    "autoscaling": "AutoScalingGroupName AutoScalingGroupNames Tags Filters",
    "ec2": """
        LaunchTemplateName LaunchTemplateNames LaunchTemplateId LaunchTemplateIds
        GroupId GroupIds RouteTableId RouteTableIds InternetGatewayId InternetGatewayIds
        NatGatewayId NatGatewayIds TagSpecifications AssociationId AllocationId AllocationIds
        SubnetId SubnetIds VpcId VpcIds Resources Filters Filter
    """,
    "eks": "resourceArn name clusterName addonName",
    "events": "Rule Name ResourceARN EventBusName",
    "iam": "InstanceProfileName RoleName PolicyArn PolicyName OpenIDConnectProviderArn Url",
    "route53": "HostedZoneId Id ResourceId ResourceIds Name DNSName",
    "sqs": "QueueUrl QueueName",
}
_OTHERS = """
    Bucket RuleArn ListenerArn TargetGroupArn LoadBalancerArn ResourceArn RoleArn Name
    ResourceArns RuleArns ListenerArns TargetGroupArns LoadBalancerArns Names RulePriorities
"""
_EKS_CHILDREN = "nodegroupName fargateProfileName addonName principalArn associationId"


def resource_of(service: str, params: Json) -> str:
    """The most specific name, id or ARN in a call; of a list, the first.

    What belongs to an EKS cluster is `<cluster>/<name>`. EC2 creates what has no name yet, so
    there it is the owner tag, which ends in the object's name.
    """
    found = _first(_PARAMS.get(service, _OTHERS), params)
    if service == "eks":
        child = _first(f"{_EKS_CHILDREN} serviceAccount", params)
        return f"{found}/{child}" if child not in ("", found) else found
    return found


def _first(names: str, params: Json) -> str:
    return next(filter(None, (_name_in(params.get(name)) for name in names.split())), "")


def _name_in(value: Any) -> str:
    if isinstance(value, list):
        return next(filter(None, map(_name_in, value)), "")
    if not isinstance(value, dict):
        return str(value or "")
    is_owner = value.get("Key", "").endswith("owner")
    return _first("RuleArn ResourceId Values Tags" + (" Value" if is_owner else ""), value)
