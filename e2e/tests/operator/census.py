"""Everything in an account that a platform can leave behind, whoever owns it."""

import jmespath

# What to call it: the service, the operation, its parameters, and the ids in its answer.
LISTINGS = {
    "VPC": ("ec2", "describe_vpcs", {}, "Vpcs[].VpcId"),
    "Subnet": ("ec2", "describe_subnets", {}, "Subnets[].SubnetId"),
    "InternetGateway": (
        "ec2",
        "describe_internet_gateways",
        {},
        "InternetGateways[].InternetGatewayId",
    ),
    "NATGateway": (
        "ec2",
        "describe_nat_gateways",
        {},
        "NatGateways[?State != 'deleted'].NatGatewayId",
    ),
    "address": ("ec2", "describe_addresses", {}, "Addresses[].AllocationId"),
    "RouteTable": ("ec2", "describe_route_tables", {}, "RouteTables[].RouteTableId"),
    "SecurityGroup": ("ec2", "describe_security_groups", {}, "SecurityGroups[].GroupId"),
    "interface": (
        "ec2",
        "describe_network_interfaces",
        {},
        "NetworkInterfaces[].NetworkInterfaceId",
    ),
    "instance": (
        "ec2",
        "describe_instances",
        {},
        "Reservations[].Instances[] | [?State.Name != 'terminated'].InstanceId",
    ),
    "LaunchTemplate": (
        "ec2",
        "describe_launch_templates",
        {},
        "LaunchTemplates[].LaunchTemplateName",
    ),
    "AutoScalingGroup": (
        "autoscaling",
        "describe_auto_scaling_groups",
        {},
        "AutoScalingGroups[].AutoScalingGroupName",
    ),
    "Role": ("iam", "list_roles", {}, "Roles[].RoleName"),
    "Policy": ("iam", "list_policies", {"Scope": "Local"}, "Policies[].PolicyName"),
    "InstanceProfile": (
        "iam",
        "list_instance_profiles",
        {},
        "InstanceProfiles[].InstanceProfileName",
    ),
    "OpenIDConnectProvider": (
        "iam",
        "list_open_id_connect_providers",
        {},
        "OpenIDConnectProviderList[].Arn",
    ),
    "Cluster": ("eks", "list_clusters", {}, "clusters"),
    "Zone": ("route53", "list_hosted_zones", {}, "HostedZones[].Id"),
    "Queue": ("sqs", "list_queues", {}, "QueueUrls"),
    "Rule": ("events", "list_rules", {}, "Rules[].Name"),
    "Bucket": ("s3", "list_buckets", {}, "Buckets[].Name"),
    "LoadBalancer": ("elbv2", "describe_load_balancers", {}, "LoadBalancers[].LoadBalancerName"),
    "target group": ("elbv2", "describe_target_groups", {}, "TargetGroups[].TargetGroupName"),
}


def census(account):
    """Pairs of a sort of thing and its id. What lives inside a cluster or a zone goes with it."""
    found = set()
    for sort, (service, operation, parameters, ids) in LISTINGS.items():
        answer = getattr(account.client(service), operation)(**parameters)
        found |= {(sort, each) for each in jmespath.search(ids, answer) or []}
    return found
