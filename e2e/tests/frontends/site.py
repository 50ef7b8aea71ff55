"""A cluster in a VPC, whose operator runs the networking controllers."""

from contextlib import contextmanager, suppress
from functools import cached_property

from sandbox import ApiError, chart, eventually
from sandbox.routing import Request, answer
from sandbox.workloads import Node
from tests.frontends.network import CLUSTER, ZONES
from tests.frontends.sources import Source, Space
from tests.operator.tenant import REGION, Tenant, merged, unique

CONTROLLER, OWN_CONTROLLER = "ingress.k8s.aws/alb", "windlass.dev/alb"
GENERATED_FOR = "windlass.dev/generated-for"
BINDING = "TargetGroupBinding.elbv2.aws.windlass.dev"
GENERATED_KINDS = (
    "LoadBalancer.elbv2.aws.windlass.dev",
    "SecurityGroup.ec2.aws.windlass.dev",
    "SecurityGroupRule.ec2.aws.windlass.dev",
    "Record.route53.aws.windlass.dev",
    BINDING,
    "ConfigMap",
    "Secret",
)
# No other tests keep objects of these kinds, and the next operator would act on any that stayed.
_SWEPT = (
    "Ingress",
    "IngressClass",
    "IngressClassParams.elbv2.aws.windlass.dev",
    "IngressClassParams.elbv2.k8s.aws",
    BINDING,
    "TargetGroupBinding.elbv2.k8s.aws",
    "Node",
)


def _request(url):
    return url if isinstance(url, Request) else Request(url)


class Site:
    """Has the ProviderConfig `default` and the IngressClass `alb`. Nothing runs until `start`."""

    def __init__(self, cluster, operator, network):
        self.cluster, self.api, self.operator = cluster, cluster.api, operator
        self.network, self.account = network, network.account
        self.poll, self.instances, self._spaces = "1s", {}, []
        self._tenant = Tenant(cluster, self.account)
        self.config = self.add_config("default")
        self.ingress_class("alb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.operator.running:
            self.operator.kill()
        self._sweep()
        self._tenant.leave()

    def start(self, *flags, env=None, **options):
        """Starts the operator, or starts it again. `poll="1h"` is `--poll=1h`; None drops one."""
        usual = {
            "poll": self.poll,
            "cluster_name": CLUSTER,
            "aws_region": REGION,
            "aws_vpc_id": self.network.vpc,
            "handover": "1s",
        }
        given = [f"--{k.replace('_', '-')}={v}" for k, v in (usual | options).items() if v]
        if self.operator.running:
            self.operator.stop()
        self.operator.start("run", "--no-leader-election", *given, *flags, env=env)
        return self

    def add_config(self, name):
        return self._tenant.add_config(name)

    def allow_adoption(self):
        self.config.set_spec(allow={"adoption": True})

    def space(self, name="app", labels=None):
        """A new namespace, whose name starts with this one."""
        self._spaces.append(Space(self, unique(name), labels))
        return self._spaces[-1]

    def space_named(self, namespace, labels=None):
        self._spaces.append(Space(self, namespace, labels))
        return self._spaces[-1]

    def node(self, zone=ZONES[0], labels=None, *, groups=None, instance=None):
        """A Ready Node, on a new instance unless one is given."""
        instance = instance or self.network.instance(zone, groups)
        name = f"ip-{instance.address.replace('.', '-')}"
        self.instances[name] = instance
        return Node(self.api, name, instance.id, instance.address).create(instance.zone, labels)

    @cached_property
    def first_node(self):
        """Where Pods run by default. It is made on first use."""
        return self.node()

    def add(self, manifest):
        """Applies a cluster-scoped object."""
        return Source(self._tenant, manifest).apply()

    def ingress_class(
        self,
        name,
        controller=CONTROLLER,
        *,
        default=False,
        params=None,
        group="elbv2.aws.windlass.dev",
    ):
        """`params` is the spec of an IngressClassParams in `group`, which gets the same name."""
        manifest = {
            "apiVersion": "networking.k8s.io/v1",
            "kind": "IngressClass",
            "metadata": {"name": name},
            "spec": {"controller": controller},
        }
        if default:
            marked = {"ingressclass.kubernetes.io/is-default-class": "true"}
            manifest = merged(manifest, {"metadata": {"annotations": marked}})
        if params is not None:
            self.class_params(name, params, group)
            kind = {"apiGroup": group, "kind": "IngressClassParams"}
            manifest["spec"]["parameters"] = kind | {"name": name}
        return self.add(manifest)

    def class_params(self, name, spec, group="elbv2.aws.windlass.dev"):
        kind = {"apiVersion": f"{group}/v1beta1", "kind": "IngressClassParams"}
        return self.add(kind | {"metadata": {"name": name}, "spec": spec})

    def generated(self, kind):
        """The generated objects of a kind, in every namespace."""
        return self.api.list(kind, labels=GENERATED_FOR)

    def balancer(self, address):
        """In the cloud, right now."""
        return self.account.snapshot().balancers[address]

    def ask(self, address, url):
        """The answer right now. `url` may be a `Request`."""
        return answer(self.account.snapshot(), address, _request(url))

    def answers(self, address, url, timeout=30, **wanted):
        """Waits until the answer has these fields, such as `status=404` or `targets=...`."""
        return eventually(
            lambda: self.ask(address, url),
            lambda got: all(getattr(got, key) == value for key, value in wanted.items()),
            what=f"{url} to be answered with {wanted}",
            timeout=timeout,
        )

    def reaches(self, address, url, app, timeout=30):
        return self.answers(address, url, timeout, status=200, targets=app.targets)

    @contextmanager
    def recording(self):
        """Gives a list that, after the block, has the state before it and after each write."""
        mark, states = self.account.mark(), []
        self.account.configure(record_snapshots=True)
        states.append(self.account.snapshot())
        yield states
        self.account.configure(record_snapshots=False)
        states += self.account.snapshots(mark)

    @contextmanager
    def throughout(self, address, expected):
        """After each write in the block, each URL must reach its App or satisfy its function."""
        with self.recording() as states:
            yield
        assert len(states) > 1, "nothing was written"
        for state in states:
            for url, wanted in expected.items():
                got = answer(state, address, _request(url))
                holds = wanted(got) if callable(wanted) else got.targets == wanted.targets
                assert holds, f"after {state.after}, {url} gets {got}"

    def polls(self, count=2):
        """Waits until every load balancer's listeners have been read this many more times."""
        mark = self.account.mark()
        arns = [each.arn for each in self.account.snapshot().balancers.values()]

        def fewest():
            reads = self.account.calls(mark, operation="DescribeListeners")
            asked = [call.params.get("LoadBalancerArn") for call in reads]
            return min(map(asked.count, arns))

        eventually(fewest, lambda reads: reads >= count, what=f"{count} polls")

    def unready(self):
        """The last condition of each generated object that is not Synced and Ready."""
        found = {}
        for kind in GENERATED_KINDS[:-2]:
            for each in self.generated(kind):
                status, metadata = each.get("status", {}), each["metadata"]
                conditions = status.get("conditions", [])
                states = [condition["status"] for condition in conditions]
                current = status.get("observedGeneration") == metadata["generation"]
                if not current or states != ["True", "True"] or "deletionTimestamp" in metadata:
                    found[f"{each['kind']} {metadata['name']}"] = conditions[-1:]
        return found

    def settle(self, timeout=30):
        eventually(self.unready, equals={}, what="generated objects to be Ready", timeout=timeout)

    def assert_quiet(self):
        """Once settled, no write to the cloud or to Kubernetes for several polls."""
        self.settle()
        self.polls(2)
        cloud, kubernetes = self.account.mark(), self.cluster.mark()
        self.polls(3)
        assert self.account.writes(cloud) == []
        assert self.cluster.operator_writes(kubernetes) == []

    def leftovers(self):
        """What the networking controllers have made, in the cloud and in Kubernetes."""
        now, network = self.account.snapshot(), self.network
        groups = network.security_groups().values()
        return [
            *now.balancers,
            *now.groups,
            *(each["GroupName"] for each in groups if "windlass.dev/owner" in str(each)),
            *network.inbound(network.node_group),
            *(
                f"{kind} {each['metadata']['name']}"
                for kind in GENERATED_KINDS
                for each in self.generated(kind)
            ),
        ]

    def assert_nothing_left(self, timeout=30):
        eventually(self.leftovers, equals=[], what="everything to go", timeout=timeout)

    def _sweep(self):
        places = [(kind, None, "") for kind in _SWEPT]
        places += [(kind, chart.NAMESPACE, GENERATED_FOR) for kind in GENERATED_KINDS]
        places += [(k, each.namespace, "") for k in ("Service", "Pod") for each in self._spaces]
        places += [(k, each.namespace, "") for each in self._spaces for k in each.kinds]
        for kind, namespace, labels in places:
            # The AWS Load Balancer Controller's kinds exist only if a test has installed them.
            with suppress(LookupError):
                for each in self.api.list(kind, namespace, labels=labels):
                    self._remove(kind, each["metadata"])

    def _remove(self, kind, metadata):
        name, namespace = metadata["name"], metadata.get("namespace")
        with suppress(ApiError):
            if metadata.get("finalizers"):
                self.api.patch(kind, name, {"metadata": {"finalizers": None}}, namespace)
            self.api.delete(kind, name, namespace)
