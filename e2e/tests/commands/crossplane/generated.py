"""Upbound's kinds that become generated ones, as people keep them in Git."""

import json

from tests.commands.crossplane.written import AWS_POLICY, managed, statement, to
from tests.operator.tenant import REGION

PUBLISHING = statement(Principal={"Service": "s3.amazonaws.com"}, Action="sns:Publish")
PULLING = statement(Principal={"Service": "lambda.amazonaws.com"}, Action="ecr:BatchGetImage")
OLDEST = {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 30}
EXPIRY = json.dumps(
    {"rules": [{"rulePriority": 1, "selection": OLDEST, "action": {"type": "expire"}}]}
)


def table(**fields):
    return managed(
        "dynamodb.Table",
        "orders",
        hashKey="id",
        rangeKey="day",
        readCapacity=5,
        writeCapacity=2,
        attribute=[{"name": name, "type": "S"} for name in ("id", "day", "user")],
        globalSecondaryIndex=[
            {"name": "by-user", "hashKey": "user", "projectionType": "ALL"}
            | {"readCapacity": 1, "writeCapacity": 1}
        ],
        localSecondaryIndex=[{"name": "users", "rangeKey": "user", "projectionType": "KEYS_ONLY"}],
        ttl=[{"attributeName": "until", "enabled": True}],
        pointInTimeRecovery={"enabled": True},
        streamEnabled=True,
        streamViewType="NEW_IMAGE",
        **fields,
    )


def messaging():
    return [
        managed("sns.Topic", "orders", displayName="Orders", signatureVersion=2),
        managed("sns.TopicPolicy", "orders", arnRef=to("orders"), policy=PUBLISHING),
        managed("sqs.Queue", "orders", name="orders"),
        managed(
            "sns.TopicSubscription",
            "orders",
            protocol="sqs",
            topicArnRef=to("orders"),
            endpointRef=to("orders"),
            filterPolicy='{"kind": ["new"]}',
        ),
    ]


def images():
    inside = {"repositoryRef": to("web")}
    return [
        managed("ecr.Repository", "web", imageScanningConfiguration=[{"scanOnPush": True}]),
        managed("ecr.LifecyclePolicy", "web", policy=EXPIRY, **inside),
        managed("ecr.RepositoryPolicy", "web", policy=PULLING, **inside),
        managed("cloudwatchlogs.Group", "web", retentionInDays=7, skipDestroy=False),
    ]


def people():
    reading = AWS_POLICY + "ReadOnlyAccess"
    return [
        managed("iam.User", "ann", path="/staff/"),
        managed("iam.Group", "staff"),
        managed("iam.Group", "oncall"),
        managed("iam.UserPolicyAttachment", "ann", userRef=to("ann"), policyArn=reading),
        managed("iam.UserGroupMembership", "ann", userRef=to("ann"), groupRefs=[to("staff")]),
        managed("iam.GroupMembership", "oncall", name="x", groupRef=to("oncall"), users=["ann"]),
    ]


def network():
    inside, endpoint = {"vpcIdRef": to("main")}, {"vpcEndpointIdRef": to("s3")}
    return [
        managed("ec2.VPC", "main", cidrBlock="10.0.0.0/16"),
        managed("ec2.VPC", "other", cidrBlock="10.1.0.0/16"),
        managed("ec2.RouteTable", "out", **inside),
        managed("ec2.VPCEndpoint", "s3", serviceName=f"com.amazonaws.{REGION}.s3", **inside),
        managed(
            "ec2.VPCEndpointRouteTableAssociation", "s3", routeTableIdRef=to("out"), **endpoint
        ),
        managed(
            "ec2.VPCPeeringConnection", "p", peerVpcIdRef=to("other"), autoAccept=True, **inside
        ),
        managed(
            "ec2.Route",
            "peer",
            routeTableIdRef=to("out"),
            destinationCidrBlock="10.1.0.0/16",
            vpcPeeringConnectionIdRef=to("p"),
        ),
    ]


def everything():
    return [table(), *messaging(), *images(), *people(), *network()]
