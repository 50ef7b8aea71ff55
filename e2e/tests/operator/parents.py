"""For each kind, an object of one team that names another team's resources by literal ids."""

from dataclasses import dataclass, field

from tests.operator.kinds.ec2.launch_options import ON_A_HOST
from tests.operator.kinds.elb import forward, group, listener, rule
from tests.operator.manifests import come_up, fact, ref, subnet, vpc, written
from tests.operator.tenant import REGION

SERVICES = ("ec2", "eks", "eks-fargate-pods", "events", "pods.eks", "s3")
TRUST = {"services": [f"{name}.amazonaws.com" for name in SERVICES]}
IMAGE = {"imageId": "resolve:ssm:/aws/service/bottlerocket/aws-k8s-1.35/x86_64/latest/image_id"}
SIZE = {"minSize": 0, "maxSize": 1}


class Platform:
    """Owns one parent of each type, and a second one where a field can be edited."""

    def __init__(self, tenant):
        self.objects = []

        def add(kind, name, /, **fields):
            return self._add(written(tenant, kind, name, **fields))

        self.vpc, self.second_vpc = self._add(vpc(tenant)), self._add(vpc(tenant, "second"))
        self.subnets = [self._add(subnet(tenant, self.vpc, number)) for number in range(3)]
        first_two, in_vpc = [ref(each) for each in self.subnets[:2]], {"vpcIdRef": ref(self.vpc)}
        self.group = add("SecurityGroup", "closed", ingress=[], **in_vpc)
        self.gateway = add("InternetGateway", "out", **in_vpc)
        self.nat = add("NATGateway", "out", subnetIdRef=first_two[0], spec=_after(self.gateway))
        self.role, self.second_role = (add("Role", name, trust=TRUST) for name in ("one", "two"))
        self.profile = add("InstanceProfile", "nodes")
        statement = '{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}'
        document = f'{{"Version": "2012-10-17", "Statement": [{statement}]}}'
        self.policy = add("Policy", "read", policy=document)
        self.template, self.second_template = (
            add("LaunchTemplate", name, instanceType="m5.large", **IMAGE) for name in ("one", "two")
        )
        network = {"subnetIdRefs": first_two}
        self.cluster = add("Cluster", "prod", roleArnRef=ref(self.role), vpcConfig=network)
        self.zone = add("Zone", "apps")
        self.zone.manifest["spec"]["forProvider"]["name"] = "apps.example.com"
        self.second_zone = add("Zone", "more")
        self.second_zone.manifest["spec"]["forProvider"]["name"] = "more.example.com"
        in_zone = {"domainNames": ["apps.example.com"], "validation": {"zoneIdRef": ref(self.zone)}}
        self.certificate = add("Certificate", "apps", **in_zone)
        self.bucket = add("Bucket", "logs", versioning="Enabled")
        self.queue = add("Queue", "jobs")
        self.key = add("Key", "data", multiRegion=True)
        groups = [group(name, targetType="instance") for name in ("one", "two", "three")]
        self.balancer = add("LoadBalancer", "edge", targetGroups=groups, **network)
        come_up(*self.objects, timeout=120)

    def _add(self, it):
        self.objects.append(it)
        return it

    def share(self, shares, *, but=()):
        for each in self.objects:
            if each not in but:
                each.set_spec(shareWith=shares)


def _after(it):
    return {"dependsOn": [{"kind": it.kind, "name": it.name}]}


@dataclass
class Case:
    """`first` makes a resource, and `later` is an edit of it that attaches the ids in `new`.

    `never` has values that the cloud would not take, so it is only ever refused.
    """

    first: dict
    later: dict = field(default_factory=dict)
    new: tuple[str, ...] = ()
    never: dict = field(default_factory=dict)


def cases(platform, account):
    """By kind. Together they set every field that the CRDs describe as needing a share."""
    p = platform
    vpc_id, group_id, gateway = fact(p.vpc), fact(p.group), fact(p.gateway)
    *pair, third = map(fact, p.subnets)
    role, other_role = fact(p.role, "arn"), fact(p.second_role, "arn")
    queue, bucket = fact(p.queue, "arn"), p.bucket.status["externalName"]
    template, other_template = (
        {"id": fact(each), "version": "1"} for each in (p.template, p.second_template)
    )
    groups = [each["arn"] for each in fact(p.balancer, "targetGroups")]
    address, in_cluster = fact(p.nat, "allocationId"), {"clusterName": "prod"}
    certificate, key = fact(p.certificate, "arn"), fact(p.key, "arn")
    events = {"events": ["s3:ObjectCreated:*"]}
    place = f"{REGION}:{account.id}"
    return {
        "Subnet": Case({"vpcId": vpc_id, "cidrBlock": "10.0.99.0/24"}),
        "InternetGateway": Case({}, {"vpcId": fact(p.second_vpc)}, (fact(p.second_vpc),)),
        "EgressOnlyInternetGateway": Case({"vpcId": vpc_id}),
        "NATGateway": Case({"subnetId": pair[0]}, never={"allocationId": address}),
        "RouteTable": Case(
            {"vpcId": vpc_id},
            {"subnetIds": [third], "routes": [{"destination": "0.0.0.0/0", "target": gateway}]},
            (third, gateway),
        ),
        "SecurityGroup": Case({"vpcId": vpc_id}),
        "SecurityGroupRule": Case(
            {"securityGroupId": group_id, "type": "ingress", "protocol": "all"}
            | {"cidrBlock": "10.1.0.0/16"},
            {"cidrBlock": "0.0.0.0/0"},
            ("0.0.0.0/0",),
        ),
        "LaunchTemplate": Case(
            IMAGE,
            {"instanceProfile": fact(p.profile, "arn"), "securityGroupIds": [group_id]},
            (fact(p.profile, "arn"), group_id),
            {
                "capacityReservationId": "cr-0123456789abcdef0",
                "blockDeviceMappings": [
                    {"deviceName": "/dev/xvdb", "ebs": {"snapshotId": "snap-0123456789abcdef0"}},
                    {"deviceName": "/dev/xvdc", "ebs": {"encrypted": True, "kmsKeyId": key}},
                ],
            },
        ),
        "LaunchTemplate/hosts": Case({}, never=ON_A_HOST),
        "AutoScalingGroup": Case(
            {"launchTemplate": template, "subnetIds": pair, "scalingConfig": SIZE},
            {"launchTemplate": other_template, "subnetIds": [third], "targetGroupArns": groups[:1]},
            (other_template["id"], third, groups[0]),
        ),
        "Role": Case(
            {"trust": TRUST}, {"policyArns": [fact(p.policy, "arn")]}, (fact(p.policy, "arn"),)
        ),
        # IAM ignores the case of a name.
        "InstanceProfile": Case({}, {"role": "TWO"}, ("TWO",)),
        "Cluster": Case(
            {"roleArn": role, "vpcConfig": {"subnetIds": pair}},
            {"vpcConfig": {"subnetIds": [*pair, third], "securityGroupIds": [group_id]}},
            (third, group_id),
            {
                "encryptionConfig": {"keyArn": key},
                "autoMode": {"enabled": True, "nodePools": ["system"], "nodeRoleArn": other_role},
            },
        ),
        "Cluster/local": Case(
            {},
            never={
                "roleArn": role,
                "vpcConfig": {"subnetIds": pair[:1]},
                "outpostConfig": {
                    "outpostArn": f"arn:aws:outposts:{place}:outpost/op-0a",
                    "controlPlaneInstanceType": "m5.large",
                },
            },
        ),
        "NodeGroup": Case(
            in_cluster
            | {"nodeRoleArn": role, "subnetIds": pair, "scalingConfig": SIZE}
            | {"launchTemplate": template}
        ),
        "FargateProfile": Case(
            in_cluster
            | {"podExecutionRoleArn": role, "subnetIds": pair, "selectors": [{"namespace": "jobs"}]}
        ),
        "Addon": Case(
            in_cluster | {"addonName": "vpc-cni"},
            {"podIdentityAssociations": [{"serviceAccount": "aws-node", "roleArn": other_role}]},
            (other_role,),
            {"serviceAccountRoleArn": role},
        ),
        "AccessEntry": Case(
            in_cluster | {"principalArn": other_role},
            {"accessPolicies": [{"name": "AmazonEKSAdminPolicy", "scope": {"type": "cluster"}}]},
            ("AmazonEKSAdminPolicy",),
        ),
        "PodIdentityAssociation": Case(
            in_cluster | {"namespace": "team", "serviceAccount": "web", "roleArn": role},
            {"targetRoleArn": other_role},
            (other_role,),
        ),
        "Zone": Case(
            {"name": "inner.example.com", "vpcIds": [f"{REGION}/{vpc_id}"]},
            {"vpcIds": [f"{REGION}/{vpc_id}", fact(p.second_vpc, "arn")]},
            (fact(p.second_vpc),),
        ),
        "Record": Case(
            {"zoneId": fact(p.zone), "name": "a.apps.example.com", "type": "A"}
            | {"values": ["192.0.2.1"]},
            {"values": ["192.0.2.2"]},
            ("192.0.2.2",),
        ),
        "Certificate": Case(
            {"domainNames": ["a.apps.example.com"], "validation": {"zoneId": fact(p.zone)}},
            never={"validation": {"additionalZoneIds": [fact(p.second_zone)]}},
        ),
        "Certificate/private": Case(
            {},
            never={"domainNames": ["a.internal"]}
            | {"certificateAuthorityArn": f"arn:aws:acm-pca:{place}:certificate-authority/a"},
        ),
        "Key": Case({"region": "eu-west-1", "primaryKeyArn": key}),
        "Secret": Case(
            {},
            {"kmsKeyId": key},
            (key,),
            {
                "rotation": {
                    "lambdaArn": f"arn:aws:lambda:{place}:function:f",
                    "schedule": "rate(1 day)",
                }
            },
        ),
        "Secret/replica": Case(
            {"region": "eu-west-1", "replicas": [{"region": REGION, "kmsKeyId": key}]}
        ),
        "Queue": Case(
            {},
            {"redrivePolicy": {"deadLetterTargetArn": queue, "maxReceiveCount": 3}}
            | {"kmsMasterKeyId": key},
            (queue, key),
        ),
        "Rule": Case(
            {"eventPattern": '{"source": ["aws.health"]}'},
            {"targets": [{"id": "a", "arn": queue, "roleArn": role, "deadLetterArn": queue}]},
            (queue, role),
            {"eventBusName": "orders"},
        ),
        "Bucket": Case(
            {"versioning": "Enabled"},
            {
                "encryption": {"sseAlgorithm": "aws:kms", "kmsKeyId": key},
                "logging": {"targetBucket": bucket},
                "replication": {
                    "role": role,
                    "rules": [
                        {"id": "all", "destination": {"bucket": bucket, "replicaKmsKeyId": key}}
                    ],
                },
                "notifications": {"queueConfigurations": [{"queueArn": queue} | events]},
            },
            (bucket, role, queue, key),
            {
                "notifications": {
                    "topicConfigurations": [{"topicArn": f"arn:aws:sns:{place}:t"} | events],
                    "lambdaFunctionConfigurations": [
                        {"lambdaFunctionArn": f"arn:aws:lambda:{place}:function:f"} | events
                    ],
                }
            },
        ),
        "LoadBalancer": Case(
            {"vpcId": vpc_id, "subnetIds": pair},
            {
                "subnetIds": [pair[1], third],
                "securityGroupIds": [group_id],
                "accessLogs": {"bucket": bucket},
                "attributes": {"connection_logs.s3.bucket": bucket},
                "listeners": [
                    listener(defaultAction=forward(groups[1])),
                    listener(port=81, rules=[rule("/a", forward(groups[2]))]),
                    listener(port=443, protocol="HTTPS", certificateArns=[certificate]),
                ],
            },
            (third, group_id, bucket, certificate, *groups[1:]),
        ),
        "LoadBalancer/network": Case(
            {},
            never={"type": "network", "scheme": "internet-facing"}
            | {"subnetMappings": [{"subnetId": pair[0], "allocationId": address}]},
        ),
    }
