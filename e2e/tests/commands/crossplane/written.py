"""As people keep them in Git: every kind that converts, with references and selectors."""

import base64
import json

from tests.operator.tenant import REGION

GLOBAL = ("iam", "route53")


def managed(kind, name, /, labels=None, spec=None, **fields):
    service, _, kind = kind.partition(".")
    region = {} if service in GLOBAL else {"region": REGION}
    return {
        "apiVersion": f"{service}.aws.upbound.io/v1beta2",
        "kind": kind,
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {"forProvider": region | fields, **(spec or {})},
    }


def to(name):
    return {"name": name}


def statement(**fields):
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **fields}]})


def trusting(service):
    return statement(Principal={"Service": f"{service}.amazonaws.com"}, Action="sts:AssumeRole")


READING = statement(Action="s3:GetObject", Resource="*")
PRIVATE = {"matchLabels": {"tier": "private"}}
AWS_POLICY = "arn:aws:iam::aws:policy/"


def network():
    inside, table, group = (
        {"vpcIdRef": to("main")},
        {"routeTableIdRef": to("out")},
        {"securityGroupIdRef": to("web")},
    )
    return [
        managed(
            "ec2.VPC",
            "main",
            cidrBlock="10.0.0.0/16",
            enableDnsHostnames=True,
            tags={"Name": "main"},
        ),
        managed("ec2.VPCIPv4CidrBlockAssociation", "more", cidrBlock="10.1.0.0/16", **inside),
        *(
            managed(
                "ec2.Subnet",
                zone,
                PRIVATE["matchLabels"],
                cidrBlock=f"10.0.{n}.0/24",
                availabilityZone=REGION + zone,
                **inside,
            )
            for n, zone in enumerate("ac")
        ),
        # The other two get a route to the internet, and Fargate takes no such subnet.
        managed(
            "ec2.Subnet", "pods", cidrBlock="10.0.9.0/24", availabilityZone=REGION + "a", **inside
        ),
        managed("ec2.InternetGateway", "main", **inside),
        managed("ec2.NATGateway", "main", connectivityType="private", subnetIdRef=to("a")),
        managed("ec2.EgressOnlyInternetGateway", "main", **inside),
        managed("ec2.RouteTable", "out", **inside),
        managed(
            "ec2.Route",
            "ipv6",
            destinationIpv6CidrBlock="::/0",
            egressOnlyGatewayIdRef=to("main"),
            **table,
        ),
        managed(
            "ec2.Route", "all", destinationCidrBlock="0.0.0.0/0", gatewayIdRef=to("main"), **table
        ),
        managed(
            "ec2.Route",
            "nat",
            destinationCidrBlock="192.0.2.0/24",
            natGatewayIdRef=to("main"),
            **table,
        ),
        *(
            managed("ec2.RouteTableAssociation", zone, subnetIdRef=to(zone), **table)
            for zone in "ac"
        ),
        managed("ec2.SecurityGroup", "web", name="web", description="Web", **inside),
        managed(
            "ec2.SecurityGroupIngressRule",
            "web",
            ipProtocol="tcp",
            fromPort=80.0,
            toPort=80.0,
            cidrIpv4="0.0.0.0/0",
            **group,
        ),
        managed(
            "ec2.SecurityGroupEgressRule", "web", ipProtocol="-1", cidrIpv4="10.0.0.0/8", **group
        ),
        managed(
            "ec2.SecurityGroupRule",
            "ssh",
            type="ingress",
            protocol="tcp",
            fromPort=22,
            toPort=22,
            cidrBlocks=["10.0.0.0/24", "10.0.1.0/24"],
            self=True,
            **group,
        ),
    ]


def identities():
    return [
        managed("iam.Role", "cluster", assumeRolePolicy=trusting("eks")),
        managed("iam.Role", "node", assumeRolePolicy=trusting("ec2")),
        managed("iam.Role", "pods", assumeRolePolicy=trusting("eks-fargate-pods")),
        managed("iam.Role", "app", assumeRolePolicy=trusting("pods.eks")),
        managed("iam.Policy", "read", policy=READING),
        managed("iam.RolePolicyAttachment", "read", roleRef=to("node"), policyArnRef=to("read")),
        managed(
            "iam.RolePolicyAttachment",
            "work",
            role="node",
            policyArn=AWS_POLICY + "AmazonEKSWorkerNodePolicy",
        ),
        managed("iam.RolePolicy", "inline", roleRef=to("node"), policy=READING),
        managed("iam.InstanceProfile", "node", roleRef=to("node")),
        managed(
            "iam.OpenIDConnectProvider",
            "ci",
            url="https://ci.example.com",
            clientIdList=["sts.amazonaws.com"],
        ),
    ]


def compute():
    cluster, subnets = {"clusterNameRef": to("prod")}, {"subnetIdSelector": PRIVATE}
    disk = {"deviceName": "/dev/xvda", "ebs": [{"volumeSize": 30, "encrypted": "true"}]}
    sizes, first_size = (
        {"minSize": 1, "maxSize": 3},
        {"initProvider": {"scalingConfig": {"desiredSize": 2}}},
    )
    view = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
    return [
        managed(
            "eks.Cluster",
            "prod",
            roleArnRef=to("cluster"),
            vpcConfig=[subnets],
            accessConfig={"authenticationMode": "API"},
            enabledClusterLogTypes=["api"],
        ),
        managed(
            "eks.NodeGroup",
            "general",
            spec=first_size,
            nodeRoleArnRef=to("node"),
            scalingConfig=sizes,
            taint=[{"key": "a", "effect": "NO_SCHEDULE"}],
            **cluster,
            **subnets,
        ),
        managed(
            "eks.FargateProfile",
            "jobs",
            podExecutionRoleArnRef=to("pods"),
            selector=[{"namespace": "jobs"}],
            subnetIdRefs=[to("pods")],
            **cluster,
        ),
        managed(
            "eks.Addon",
            "cni",
            addonName="vpc-cni",
            resolveConflictsOnCreate="OVERWRITE",
            configurationValues='{"env": {"A": "1"}}',
            **cluster,
        ),
        managed("eks.AccessEntry", "app", principalArnFromRoleRef=to("app"), **cluster),
        managed(
            "eks.AccessPolicyAssociation",
            "view",
            principalArnRef=to("app"),
            policyArn=view,
            accessScope={"type": "cluster"},
            **cluster,
        ),
        managed(
            "eks.PodIdentityAssociation",
            "app",
            namespace="web",
            serviceAccount="app",
            roleArnRef=to("app"),
            **cluster,
        ),
        managed(
            "ec2.LaunchTemplate",
            "spare",
            name="Spare",
            imageId="ami-0123456789abcdef0",
            instanceType="t3.small",
            blockDeviceMappings=[disk],
            iamInstanceProfile={"nameRef": to("node")},
            vpcSecurityGroupIdRefs=[to("web")],
            userData=base64.b64encode(b"#!/bin/sh\n").decode(),
        ),
        managed(
            "autoscaling.AutoscalingGroup",
            "spare",
            launchTemplate={"idRef": to("spare"), "version": "$Latest"},
            vpcZoneIdentifierSelector=PRIVATE,
            tag=[{"key": "team", "value": "web", "propagateAtLaunch": True}],
            **sizes,
        ),
    ]


def traffic():
    listener = {"listenerArnRef": to("http")}
    moved = {
        "type": "redirect",
        "redirect": {"path": "/new", "port": "#{port}", "statusCode": "HTTP_301"},
    }
    lost = {
        "type": "fixed-response",
        "fixedResponse": [{"contentType": "text/plain", "statusCode": "404"}],
    }
    return [
        managed(
            "elbv2.LB",
            "web",
            name="web-lb",
            subnetSelector=PRIVATE,
            securityGroupRefs=[to("web")],
            idleTimeout=120,
        ),
        managed(
            "elbv2.LBTargetGroup",
            "app",
            name="app-tg",
            port=80,
            protocol="HTTP",
            targetType="ip",
            vpcIdRef=to("main"),
            healthCheck={"path": "/up", "matcher": "200"},
            deregistrationDelay="30",
            stickiness={"type": "lb_cookie", "cookieDuration": 60},
        ),
        managed(
            "elbv2.LBTargetGroupAttachment",
            "one",
            targetGroupArnRef=to("app"),
            targetId="10.0.0.10",
        ),
        managed(
            "elbv2.LBListener", "http", loadBalancerArnRef=to("web"), port=80, defaultAction=[lost]
        ),
        managed(
            "elbv2.LBListenerRule",
            "all",
            priority=100,
            condition=[{"hostHeader": {"values": ["a.example.com"]}}],
            action=[{"type": "forward", "targetGroupArnRef": to("app")}],
            **listener,
        ),
        managed(
            "elbv2.LBListenerRule",
            "old",
            priority=20,
            condition=[{"pathPattern": [{"values": ["/old"]}]}],
            action=[moved],
            **listener,
        ),
        managed(
            "acm.Certificate",
            "inner",
            domainName="web.internal",
            subjectAlternativeNames=["web.internal", "*.web.internal"],
            certificateAuthorityArn=f"arn:aws:acm-pca:{REGION}:111122223333:certificate-authority/a",
            options={"certificateTransparencyLoggingPreference": "ENABLED"},
        ),
        managed("acm.CertificateValidation", "inner", certificateArnRef=to("inner")),
        managed(
            "elbv2.LBListener",
            "https",
            loadBalancerArnRef=to("web"),
            port=443,
            certificateArnRef=to("inner"),
            defaultAction=[lost],
        ),
        managed("route53.Zone", "example", name="example.com"),
        managed(
            "route53.Record",
            "www",
            zoneIdRef=to("example"),
            name="www",
            type="A",
            ttl=60,
            records=["192.0.2.1"],
        ),
    ]


def storage(bucket):
    of = {"bucketRef": to(bucket)}
    expiring = {
        "id": "old",
        "status": "Enabled",
        "filter": [{"and": [{"prefix": "tmp/", "tags": {"a": "b"}}]}],
        "expiration": [{"days": 30}],
    }
    sending = statement(
        Principal={"Service": "s3.amazonaws.com"}, Action="sqs:SendMessage", Resource="*"
    )
    return [
        managed("s3.Bucket", bucket, objectLockEnabled=True, tags={"team": "web"}),
        managed("s3.BucketVersioning", "on", versioningConfiguration={"status": "Enabled"}, **of),
        managed("s3.BucketPublicAccessBlock", "block", blockPublicAcls=True, **of),
        managed(
            "s3.BucketOwnershipControls",
            "owner",
            rule={"objectOwnership": "BucketOwnerPreferred"},
            **of,
        ),
        managed(
            "s3.BucketServerSideEncryptionConfiguration",
            "sse",
            rule=[{"applyServerSideEncryptionByDefault": {"sseAlgorithm": "AES256"}}],
            **of,
        ),
        managed("s3.BucketLifecycleConfiguration", "expiry", rule=[expiring], **of),
        managed(
            "s3.BucketCorsConfiguration",
            "cors",
            corsRule=[{"allowedMethods": ["GET"], "allowedOrigins": ["*"]}],
            **of,
        ),
        managed(
            "s3.BucketWebsiteConfiguration", "site", indexDocument={"suffix": "index.html"}, **of
        ),
        managed(
            "s3.BucketObjectLockConfiguration",
            "lock",
            rule={"defaultRetention": {"mode": "GOVERNANCE", "days": 1}},
            **of,
        ),
        managed(
            "s3.BucketNotification",
            "tell",
            queue=[{"queueArnRef": to("jobs"), "events": ["s3:ObjectCreated:*"]}],
            **of,
        ),
        managed("sqs.Queue", "jobs", name="jobs", visibilityTimeoutSeconds=60),
        managed("sqs.QueuePolicy", "jobs", queueUrlRef=to("jobs"), policy=sending),
        managed("cloudwatchevents.Rule", "hourly", scheduleExpression="rate(1 hour)"),
        managed(
            "cloudwatchevents.Target",
            "jobs",
            ruleRef=to("hourly"),
            arn=f"arn:aws:sqs:{REGION}:111122223333:jobs",
        ),
    ]


def keys():
    return [
        managed("kms.Key", "data", enableKeyRotation=True, deletionWindowInDays=7),
        managed("kms.Alias", "data", targetKeyIdRef=to("data")),
    ]


def secrets():
    reading = statement(
        Principal={"Service": "kafka.amazonaws.com"}, Action="secretsmanager:*", Resource="*"
    )
    return [
        managed(
            "secretsmanager.Secret",
            "api",
            name="shop/api",
            kmsKeyIdRef=to("data"),
            recoveryWindowInDays=7,
            replica=[{"region": "eu-west-1"}],
        ),
        managed("secretsmanager.SecretPolicy", "api", secretArnRef=to("api"), policy=reading),
        managed(
            "secretsmanager.SecretRotation",
            "api",
            secretIdRef=to("api"),
            rotationLambdaArn=f"arn:aws:lambda:{REGION}:111122223333:function:rotate",
            rotationRules={"automaticallyAfterDays": 30},
        ),
    ]


def everything(bucket):
    return network() + identities() + compute() + traffic() + storage(bucket) + keys() + secrets()
