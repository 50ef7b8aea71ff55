"""A cluster in a VPC of the sandbox's gateway, with Ingresses. ministack's ELBv2 is too thin."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import IPv4Network
from itertools import cycle, islice

from bench.ministack import REGION
from bench.readiness import is_ready
from bench.settings import Settings
from bench.stage import Stage, stage
from sandbox import Account, Gateway, Json
from sandbox.workloads import Node

ENDPOINTS_EACH = 10
_CLUSTER, _PORT = "bench", 8080
_VPC = IPv4Network("10.64.0.0/16")
# Few load balancers, since AWS allows few creates; each stays under its quota of 100 rules.
_GROUP_SIZE = 64
# A node's first /28 has its own address. The rest are delegated, as by the VPC CNI.
_NODE_BLOCK, _PODS_ON_A_NODE = 25, 112


@dataclass
class App:
    """An Ingress, its Service and its EndpointSlice. An endpoint is an address and a node."""

    name: str
    endpoints: list[tuple[str, str]]

    def slice(self) -> Json:
        return {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {"name": self.name, "labels": {"kubernetes.io/service-name": self.name}},
            "addressType": "IPv4",
            "ports": [{"name": "http", "port": _PORT}],
            "endpoints": [
                {"addresses": [address], "nodeName": node, "conditions": {"ready": True}}
                for address, node in self.endpoints
            ],
        }

    def service(self) -> Json:
        """Without a selector, so that Kubernetes leaves its slice alone."""
        spec = {"ports": [{"name": "http", "port": 80, "targetPort": _PORT}]}
        return {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": self.name},
            "spec": spec,
        }

    def ingress(self, group: str) -> Json:
        annotations = {
            "kubernetes.io/ingress.class": "alb",
            "alb.ingress.kubernetes.io/group.name": group,
            "alb.ingress.kubernetes.io/target-type": "ip",
        }
        backend = {"service": {"name": self.name, "port": {"number": 80}}}
        paths = [{"path": "/", "pathType": "Prefix", "backend": backend}]
        return {
            "apiVersion": "networking.k8s.io/v1",
            "kind": "Ingress",
            "metadata": {"name": self.name, "annotations": annotations},
            "spec": {"rules": [{"host": f"{self.name}.example.com", "http": {"paths": paths}}]},
        }


class Site:
    """`spare` has endpoints that no App uses yet."""

    def __init__(self, stage: Stage, account: Account, ingresses: int, spare: int):
        self.stage, self.account = stage, account
        self._ec2 = account.client("ec2")
        self._vpc = self._ec2.create_vpc(CidrBlock=str(_VPC))["Vpc"]["VpcId"]
        free = iter(self._pod_addresses(ingresses * ENDPOINTS_EACH + spare))
        self.apps = [
            App(f"app-{number:04}", list(islice(free, ENDPOINTS_EACH)))
            for number in range(ingresses)
        ]
        self.spare = list(free)
        for number, app in enumerate(self.apps):
            for each in (app.service(), app.slice(), app.ingress(f"group-{number // _GROUP_SIZE}")):
                stage.cluster.api.create(each)

    def start(self) -> None:
        self.stage.windlass.start(
            f"--cluster-name={_CLUSTER}", f"--aws-region={REGION}", f"--aws-vpc-id={self._vpc}"
        )

    def converge(self) -> None:
        """Waits until all is Ready and published, and AWS has exactly the declared targets."""
        # Target groups and rules come first, and for minutes they show only in the count of writes.
        self.stage.wait(self._unfinished, "Ingresses and what they need", stall=900, every=3)
        self.stage.wait(self._misregistered, "the declared targets", every=2)

    def _unfinished(self) -> int:
        api = self.stage.cluster.api
        count = sum(not each["status"]["loadBalancer"] for each in api.list("Ingress"))
        kinds = ("LoadBalancer", "TargetGroupBinding", "SecurityGroupRule")
        return count or sum(not is_ready(each) for kind in kinds for each in api.list(kind))

    def _misregistered(self) -> int:
        declared = {f"{address}:{_PORT}" for app in self.apps for address, _ in app.endpoints}
        groups = self.account.snapshot().groups.values()
        return len(declared ^ {target for group in groups for target in group.targets})

    def _pod_addresses(self, count: int) -> list[tuple[str, str]]:
        """Dealt out over the nodes, so that an App's endpoints are on different ones."""
        nodes = self._ec2.create_security_group(
            GroupName="nodes", Description="nodes", VpcId=self._vpc
        )["GroupId"]
        zones = [
            (
                zone,
                self._subnet(zone, block),
                islice(block.subnets(new_prefix=_NODE_BLOCK), 1, None),
            )
            for zone, block in zip((f"{REGION}a", f"{REGION}c"), _VPC.subnets(), strict=True)
        ]
        by_node = [
            self._node(zone, subnet, nodes, next(blocks))
            for zone, subnet, blocks in islice(cycle(zones), -(-count // _PODS_ON_A_NODE))
        ]
        return [endpoint for turn in zip(*by_node, strict=True) for endpoint in turn]

    def _subnet(self, zone: str, block: IPv4Network) -> str:
        reply = self._ec2.create_subnet(
            VpcId=self._vpc, CidrBlock=str(block), AvailabilityZone=zone
        )
        subnet: str = reply["Subnet"]["SubnetId"]
        role = {"Key": "kubernetes.io/role/internal-elb", "Value": "1"}
        self._ec2.create_tags(Resources=[subnet], Tags=[role])
        return subnet

    def _node(
        self, zone: str, subnet: str, group: str, block: IPv4Network
    ) -> list[tuple[str, str]]:
        own, *delegated = block.subnets(new_prefix=28)
        address = str(own[1])
        [instance] = self._ec2.run_instances(
            ImageId="ami-12345678",
            MinCount=1,
            MaxCount=1,
            SubnetId=subnet,
            PrivateIpAddress=address,
            SecurityGroupIds=[group],
        )["Instances"]
        self._ec2.assign_private_ip_addresses(
            NetworkInterfaceId=instance["NetworkInterfaces"][0]["NetworkInterfaceId"],
            Ipv4Prefixes=[*map(str, delegated)],
        )
        name = f"ip-{address.replace('.', '-')}"
        Node(self.stage.cluster.api, name, instance["InstanceId"], address).create(zone)
        return [(str(pod), name) for prefix in delegated for pod in prefix]


@contextmanager
def site(settings: Settings, name: str, ingresses: int, spare: int = 0) -> Iterator[Site]:
    """Its operator has been started, and has yet to converge. AWS's rates are enforced."""
    with Gateway(settings.folder / name / "gateway") as gateway:
        account = gateway.new_account()
        account.configure(enforce_rates=True)
        with stage(settings, name, gateway.url, account.key) as made:
            built = Site(made, account, ingresses, spare)
            built.start()
            yield built
