"""Other projects' manifests, kept outside the repository. Routing is evaluated from rules."""

import re

import pytest

from sandbox import seed
from sandbox.documents import documents
from sandbox.routing import Request
from tests.corpus import folder
from tests.frontends import features
from tests.frontends.ingresses import BOTH_PORTS
from tests.frontends.sources import POD_PORT, App
from tests.operator.tenant import REGION

# An ALB's `*` spans dots, and Ingresses that were written for one rely on it.
DEVIATIONS = {"http://baz.bar.foo.com"}


def dotted(host):
    """ELBv2 refuses a host without a dot."""
    return host if "." in host else f"{host or 'unnamed'}.test"


def backends_of(spec):
    paths = [each for entry in spec.get("rules", []) for each in entry["http"]["paths"]]
    found = [each["backend"] for each in paths] + [spec.get("defaultBackend")]
    return [each["service"] for each in found if each]


class Deployed:
    """A feature's Ingress in a namespace of its own, with a Service for each backend."""

    def __init__(self, site, feature):
        self.site, self.cases, spec = site, feature.cases, feature.ingress["spec"]
        space, annotations = site.space("feature"), {"target-type": "ip"}
        ports = [{"name": "http", "port": 8080, "targetPort": POD_PORT}]
        names = {each["name"] for each in backends_of(spec)}
        self.apps = {name: space.app(name, feature.replicas, ports=ports) for name in names}
        for entry in spec.get("rules", []):
            entry["host"] = dotted(entry["host"])
        self.certificates = {
            host: seed.certificate(site.account, names=[host])
            for entry in spec.get("tls", [])
            for host in entry["hosts"]
        }
        if self.certificates:
            arns = ",".join(self.certificates.values())
            annotations |= {"listen-ports": BOTH_PORTS, "certificate-arn": arns}
        self.ingress = space.draft(feature.ingress).set(annotations)

    def failure(self, case):
        """The case's URL, if a step that can be judged without traffic does not hold."""
        steps = "\n".join(case.steps)
        if "status should not contain" in steps:
            return self.ingress.published and case.title
        method, target = re.search(
            r'I send (?:a "(\w+)" request|\d+ requests) to (.+)', steps
        ).groups()
        scheme, host, path = re.match(r"(\w+)://([^/]*)(.*)", target.replace('"', "")).groups()
        address, url = self.ingress.hostname(), f"{scheme}://{dotted(host)}{path}"
        got = self.site.ask(address, Request(url, method or "GET"))
        holds = got.status == int(re.search(r"status-code must be (\d+)", steps)[1])
        if served := re.search(r'served by the "(.+?)" service', steps):
            holds &= got.targets == self.apps[served[1]].targets
        if spread := re.search(r"(\d+) different Kubernetes pods", steps):
            holds &= len(got.targets) == int(spread[1])
        if verified := re.search(r'must verify the "(.+?)" hostname', steps):
            attached = self.site.balancer(address).listeners[443].certificates
            holds &= self.certificates[verified[1]] in attached
        return None if holds else url


@pytest.mark.unpolled
def test_the_ingress_conformance_features(idle_site, record_property):
    files = sorted(folder("ingress-conformance").glob("*.feature"))
    site = idle_site.start()
    site.ingress_class("alb", default=True)
    deployed = [Deployed(site, features.read(file)) for file in files]
    for each in deployed:
        if "ingressClassName" not in each.ingress.manifest["spec"]:
            each.ingress.hostname()
    site.settle()
    outcomes = [each.failure(case) for each in deployed for case in each.cases]
    failed = [each for each in outcomes if each]
    record_property(
        "figure",
        f"Ingress conformance features ({', '.join(file.stem for file in files)}), routing "
        f"evaluated from rules: {len(outcomes) - len(failed)} of {len(outcomes)} cases hold; "
        f"not {failed}. Added: a default class, ip targets, a domain for hosts without a dot, "
        "and for TLS listen-ports and an ACM certificate. Handshakes and headers are not seen.",
    )
    assert outcomes
    assert set(failed) <= DEVIATIONS


def examples(site):
    """The documents of each application, whose files share the start of their names."""
    pool = f"{REGION}_pool"
    certificate = seed.certificate(site.account)
    values = {
        "region": REGION,
        "account-id": site.account.id,
        "cognito-id": pool.removeprefix(REGION),
        "certificate-id": certificate.rpartition("/")[2],
        "FQDN": "app.example.com",
        "html-path": "/app",
        "service-port": "80",
    }
    found = {}
    for file in sorted(folder("load-balancer-controller").glob("*.yaml")):
        text = re.sub(r"<([\w-]+)>", lambda name: values.get(name[1], name[1]), file.read_text())
        found.setdefault(file.stem.partition("-")[0], []).extend(documents(text))
    return found


def deploy(site, manifests):
    """Stands in for the Deployment's controller. Returns the Ingress and the App behind it."""
    space, by_kind = site.space("example"), {each["kind"]: each for each in manifests}
    if "Service" in by_kind:
        spec = by_kind["Deployment"]["spec"]
        labels = spec["template"]["metadata"]["labels"]
        pods = [space.pod("example", labels=labels) for _ in range(spec["replicas"])]
        app = App(space.add(by_kind["Service"]), pods)
    else:
        app = space.app(backends_of(by_kind["Ingress"]["spec"])[-1]["name"], type="NodePort")
    return space.add(by_kind["Ingress"]), app


@pytest.mark.unpolled
def test_the_load_balancer_controllers_examples(idle_site, network, record_property):
    applications = examples(idle_site)
    network.add_ipv6()
    seed.certificate(network.account, names=["grpcserver.example.com"])
    site = idle_site.start()
    deployed = [deploy(site, manifests) for manifests in applications.values()]
    for ingress, app in deployed:
        annotations = str(ingress.manifest["metadata"]["annotations"])
        [entry], [port] = ingress.manifest["spec"]["rules"], app.service.get()["spec"]["ports"]
        place = entry.get("host", "any.example.com") + entry["http"]["paths"][-1]["path"]
        if "target-type" in annotations:
            targets = {f"{pod.address}:{port['targetPort']}" for pod in app.pods}
        else:
            targets = {f"{site.first_node.instance_id}:{port['nodePort']}"}
        address, is_secure = ingress.hostname(), "HTTPS" in annotations
        sign_in = "cognito" if "auth-type" in annotations else None
        url = f"{'https' if is_secure else 'http'}://{place}"
        site.answers(address, url, targets=targets, authentication=sign_in)
        if is_secure:
            assert site.ask(address, f"http://{place}").location.startswith("https://")
        fields = site.balancer(address).fields
        assert fields["Scheme"] == "internet-facing"
        assert (fields["IpAddressType"] == "dualstack") == ("dualstack" in annotations)
    assert deployed
    assert [ingress.said("Warning") for ingress, _ in deployed] == [[]] * len(deployed)
    record_property(
        "figure",
        f"The Load Balancer Controller's examples, routing evaluated from rules: all "
        f"{len(deployed)} applications are reached. Changed: namespaces and placeholders.",
    )
