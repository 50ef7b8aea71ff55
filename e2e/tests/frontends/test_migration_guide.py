"""The commands of the migration guide, on a cluster that has the chart installed."""

import re

import pytest

from sandbox import Cluster, Operator, chart, eventually
from sandbox.paths import REPOSITORY
from tests.commands.person import Person
from tests.frontends.network import CLUSTER
from tests.frontends.predecessors.controller import BINDING as OLD_BINDING
from tests.frontends.predecessors.controller import OldController
from tests.frontends.predecessors.external_dns import ExternalDns
from tests.frontends.site import GENERATED_KINDS, Site
from tests.frontends.zones import Zone, aliases, host, rules
from tests.guide import commands
from tests.operator.tenant import REGION

GUIDE = "migrating-load-balancers.md"
OWNER = "prod"
DEPLOYMENTS = {"aws-load-balancer-controller": "kube-system", "external-dns": "external-dns"}
WEBHOOKS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")


class Reader:
    """Follows the guide. No pod can start here, so a process stands in for the Deployment's."""

    def __init__(self, site, folder):
        self._site, self._person = site, Person(folder, site.cluster, None)
        (folder / "operator").symlink_to(REPOSITORY / "operator")
        self._person.environment |= {"CLUSTER": CLUSTER, "OWNER_ID": OWNER, "REVISION": "1"}

    def follow(self, heading):
        for block in commands(GUIDE, heading):
            self.run(block)

    def run(self, script):
        done = self._person.execute("bash", "-ec", re.sub(r" --wait(?!=)", "", script))
        if "helm " in script:
            self._roll_out()
        return done.stdout

    def _roll_out(self):
        operator = self._site.operator
        template = self._site.api.get("Deployment", "windlass", chart.NAMESPACE)["spec"]["template"]
        [container] = template["spec"]["containers"]
        if operator.running:
            operator.stop()
        operator.start(*(each for each in container["args"] if not each.startswith("--listen")))


@pytest.fixture
def site(tmp_path, gateway, network):
    with (
        Cluster(tmp_path / "cluster", bare=True) as cluster,
        Operator(tmp_path / "operator", cluster, gateway) as operator,
    ):
        values = "crds.services={ec2,elbv2,route53},poll=2s"
        values += f",loadBalancing.region={REGION},loadBalancing.vpcId={network.vpc}"
        release = ("windlass", chart.CHART, f"--namespace={chart.NAMESPACE}")
        cluster.helm("install", *release, "--create-namespace", f"--set={values}")
        eventually(lambda: cluster.api.serves("ProviderConfig"))
        yield Site(cluster, operator, network)
        print(operator.log()[-20_000:])


def run_old_controllers(site):
    """Their Deployments, and webhooks that refuse every change to an Ingress: nothing answers."""
    site.api.create_namespace("external-dns")
    for name, namespace in DEPLOYMENTS.items():
        site.cluster.kubectl("create", "deployment", name, "-n", namespace, "--image=old.invalid")
    ingresses = {"apiGroups": ["networking.k8s.io"], "apiVersions": ["v1"]}
    webhook = {
        "name": "ingress.elbv2.k8s.aws",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"service": {"namespace": "kube-system", "name": "absent"}},
        "rules": [ingresses | {"resources": ["ingresses"], "operations": ["CREATE", "UPDATE"]}],
    }
    for kind in WEBHOOKS:
        manifest = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind}
        metadata = {"name": "aws-load-balancer-webhook"}
        site.api.create(manifest | {"metadata": metadata, "webhooks": [webhook]})


@pytest.mark.timeout(600)
def test_the_guide_leads_there_and_back_and_no_request_is_lost(site, network, tmp_path_factory):
    reader, old = Reader(site, tmp_path_factory.mktemp("clone")), OldController(site)
    zone, space, url = Zone(network), site.space("shop"), f"http://{host('www')}/"
    app, ingress = space.app("web"), space.ingress("web", *rules("www"))
    stack = old.serve_ingresses(ingress.get())
    old.follow_targets()
    resource = f"ingress/{space.namespace}/web"
    zone.change("CREATE", *ExternalDns(OWNER).aliases(host("www"), stack.dns_name, resource))
    run_old_controllers(site)
    before, records = site.account.snapshot(), zone.records()
    admitted = network.inbound(network.node_group)

    with site.throughout(stack.dns_name, {url: app}):
        reader.follow("1. Stop the old controllers")
        reader.follow("2. Take over")
        listing, waiting = commands(GUIDE, "3. Check")[0].splitlines()
        eventually(
            lambda: reader.run(listing),
            lambda text: "stack.windlass.dev/" in text and "k8s.aws" not in text,
        )
        eventually(zone.marks, lambda marks: len(marks) == 2)
        reader.run(waiting.replace("10m", "30s"))
        reader.follow("4. Finish")
        assert site.api.list(OLD_BINDING) == []

    app.pods.append(space.pod("web"))
    site.reaches(stack.dns_name, url, app)

    mark = site.account.mark()
    reader.follow("The way back")
    eventually(
        lambda: [each for kind in GENERATED_KINDS for each in site.generated(kind)], equals=[]
    )
    assert site.account.writes(mark) == []
    assert (ingress.finalizers, ingress.published) == ([], stack.dns_name)
    assert site.ask(stack.dns_name, url).targets == app.targets
    assert network.inbound(network.node_group) == admitted
    assert zone.answers() == aliases("www", stack.dns_name)

    # All that the old controllers need in order to start, and to find what was theirs.
    now = site.account.snapshot()
    for was, present in ((before.balancers, now.balancers), (before.groups, now.groups)):
        assert all(each.tags.items() <= present[key].tags.items() for key, each in was.items())
    assert records.items() <= zone.records().items()
    assert [len(site.api.list(kind)) for kind in WEBHOOKS] == [1, 1]
    assert all(
        site.api.get("Deployment", *each)["spec"]["replicas"] for each in DEPLOYMENTS.items()
    )
