"""As `kubectl get` shows them: with ids, resolved references and filled-in values."""

import json

from tests.commands.crossplane.written import AWS_POLICY, managed, to, trusting
from tests.operator.tenant import EXTERNAL_NAME, REGION

FINALIZER = "finalizer.managedresource.crossplane.io"


def own_tags(kind, name):
    return {
        "crossplane-kind": kind.lower(),
        "crossplane-name": name,
        "crossplane-providerconfig": "default",
    }


def listed(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def seen(manifest, **facts):
    return manifest | {"status": {"atProvider": facts}}


def live(kind, name, external_name, /, arn=None, **fields):
    made = managed(kind, name, **fields)
    made["metadata"] |= {"annotations": {EXTERNAL_NAME: external_name}, "finalizers": [FINALIZER]}
    made["spec"] |= {
        "deletionPolicy": "Delete",
        "managementPolicies": ["*"],
        "initProvider": {},
        "providerConfigRef": to("default"),
    }
    return made | {"status": {"atProvider": {"id": external_name, "arn": arn or ""}}}


def bucket(account, name):
    s3, tags = account.client("s3"), own_tags("s3.Bucket", name) | {"team": "web"}
    denial = {
        "Effect": "Deny",
        "Principal": "*",
        "Action": "s3:DeleteObject",
        "Resource": f"arn:aws:s3:::{name}/*",
    }
    policy, of = (
        json.dumps({"Version": "2012-10-17", "Statement": [denial]}),
        {"bucket": name, "bucketRef": to("site")},
    )
    s3.create_bucket(Bucket=name, CreateBucketConfiguration={"LocationConstraint": REGION})
    s3.put_bucket_tagging(Bucket=name, Tagging={"TagSet": listed(tags)})
    s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    s3.put_bucket_policy(Bucket=name, Policy=policy)
    return [
        live("s3.Bucket", "site", name, tags=tags, hostedZoneId="Z3W03O7B5YMIYP"),
        live(
            "s3.BucketVersioning",
            "site",
            name,
            versioningConfiguration=[{"status": "Enabled"}],
            **of,
        ),
        live("s3.BucketPolicy", "site", name, policy=policy, **of),
    ]


def role(account):
    iam, tags, arn = (
        account.client("iam"),
        own_tags("iam.Role", "node"),
        AWS_POLICY + "AmazonEKSWorkerNodePolicy",
    )
    iam.create_role(RoleName="node", AssumeRolePolicyDocument=trusting("ec2"), Tags=listed(tags))
    iam.attach_role_policy(RoleName="node", PolicyArn=arn)
    return [
        live(
            "iam.Role",
            "node",
            "node",
            assumeRolePolicy=trusting("ec2"),
            path="/",
            maxSessionDuration=3600,
            tags=tags,
        ),
        live(
            "iam.RolePolicyAttachment",
            "work",
            "node-2026",
            role="node",
            roleRef=to("node"),
            policyArn=arn,
        ),
    ]


def network(account):
    ec2 = account.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    inside = {
        "vpcId": vpc,
        "vpcIdRef": to("main"),
        "vpcIdSelector": {"matchLabels": {"no": "longer"}},
    }
    gateway = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)
    objects = [
        live(
            "ec2.VPC",
            "main",
            vpc,
            cidrBlock="10.0.0.0/16",
            enableDnsSupport=True,
            instanceTenancy="default",
        ),
        live("ec2.InternetGateway", "main", gateway, **inside),
        live("ec2.RouteTable", "out", table, **inside),
        live(
            "ec2.Route",
            "all",
            "r-1",
            routeTableId=table,
            destinationCidrBlock="0.0.0.0/0",
            gatewayId=gateway,
            gatewayIdRef=to("main"),
        ),
    ]
    subnets = []
    for number, zone in enumerate("ac"):
        place = {"cidrBlock": f"10.0.{number}.0/24", "availabilityZone": REGION + zone}
        made = ec2.create_subnet(
            VpcId=vpc, CidrBlock=place["cidrBlock"], AvailabilityZone=REGION + zone
        )
        subnets.append(subnet := made["Subnet"]["SubnetId"])
        link = ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)["AssociationId"]
        objects += [
            live(
                "ec2.Subnet",
                zone,
                subnet,
                privateDnsHostnameTypeOnLaunch="ip-name",
                **place,
                **inside,
            ),
            live(
                "ec2.RouteTableAssociation",
                zone,
                link,
                routeTableId=table,
                subnetId=subnet,
                subnetIdRef=to(zone),
            ),
        ]
    return objects + balancer(account, vpc, subnets)


def balancer(account, vpc, subnets):
    elb = account.client("elbv2")
    [made] = elb.create_load_balancer(Name="web-lb", Subnets=subnets)["LoadBalancers"]
    [group] = elb.create_target_group(Name="app", Protocol="HTTP", Port=80, VpcId=vpc)[
        "TargetGroups"
    ]
    arn, group = made["LoadBalancerArn"], group["TargetGroupArn"]
    forward = [{"Type": "forward", "TargetGroupArn": group}]
    [listener] = elb.create_listener(
        LoadBalancerArn=arn, Protocol="HTTP", Port=80, DefaultActions=forward
    )["Listeners"]
    listener, paths = listener["ListenerArn"], [{"Field": "path-pattern", "Values": ["/a"]}]
    [rule] = elb.create_rule(ListenerArn=listener, Priority=100, Conditions=paths, Actions=forward)[
        "Rules"
    ]
    weighted = {"targetGroup": [{"arn": group, "weight": 1}], "stickiness": {"duration": 1}}
    action = [{"type": "forward", "order": 1, "targetGroupArn": group, "forward": weighted}]
    usual = {
        "idleTimeout": 60,
        "enableHttp2": True,
        "ipAddressType": "ipv4",
        "loadBalancerType": "application",
    }
    mappings = [{"subnetId": each} for each in subnets]
    return [
        live(
            "elbv2.LB",
            "web",
            arn,
            subnets=subnets,
            subnetRefs=[to("a"), to("c")],
            subnetMapping=mappings,
            **usual,
        ),
        live(
            "elbv2.LBTargetGroup",
            "app",
            group,
            name="app",
            port=80,
            protocol="HTTP",
            vpcId=vpc,
            targetType="instance",
            deregistrationDelay="300",
            stickiness={"type": "lb_cookie", "cookieDuration": 86400, "enabled": False},
            targetFailover=[{}],
            tags=own_tags("elbv2.LBTargetGroup", "app"),
        ),
        live(
            "elbv2.LBListener",
            "http",
            listener,
            loadBalancerArn=arn,
            port=80,
            protocol="HTTP",
            defaultAction=action,
        ),
        live(
            "elbv2.LBListenerRule",
            "a",
            rule["RuleArn"],
            listenerArn=listener,
            priority=100,
            condition=[{"pathPattern": {"values": ["/a"]}}],
            action=action,
        ),
    ]


def crd_for(manifest):
    """With the categories and the scope of the real one, and no schema."""
    group, version = manifest["apiVersion"].split("/")
    kind, is_config = manifest["kind"], manifest["kind"] == "ProviderConfig"
    names = {
        "kind": kind,
        "plural": f"{kind.lower()}s",
        "categories": ["crossplane", "providerconfig" if is_config else "managed"],
    }
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{group}"},
        "spec": {"group": group, "names": names, "scope": "Cluster", "versions": versions},
    }
