"""The Helm chart and the kustomize manifests. No pod can start here, so a process stands in."""

import shutil
from base64 import b64decode
from contextlib import suppress
from functools import partial

import pytest
import requests
import trustme
import yaml

from sandbox import Cluster, eventually
from sandbox.chart import CHART, CRD_FILES, NAMESPACE, OPERATOR_USER, source_crds, without_schemas
from sandbox.documents import as_yaml
from sandbox.paths import REPOSITORY
from sandbox.process import ProcessError, loopback_session
from tests.operator.kinds import BUCKET
from tests.operator.pod import Pod, deployment
from tests.operator.tenant import Tenant, merged

CRD = "CustomResourceDefinition"
BUCKETS, CONFIGS = "buckets.s3.aws.windlass.dev", "providerconfigs.aws.windlass.dev"
UPBOUND_BUCKETS, UPBOUND_CONFIGS = "buckets.s3.aws.upbound.io", "providerconfigs.aws.upbound.io"
INGRESSES = "ingresses.networking.k8s.io"
BALANCERS, RECORDS = "loadbalancers.elbv2.aws.windlass.dev", "records.route53.aws.windlass.dev"
BINDINGS = "targetgroupbindings.elbv2.aws.windlass.dev"
PARAMS = "ingressclassparams.elbv2.aws.windlass.dev"
THEIR_BINDINGS = "targetgroupbindings.elbv2.k8s.aws"
LEASES = "leases.coordination.k8s.io"
RESTRICTED = {"pod-security.kubernetes.io/enforce": "restricted"}
RELEASE = ("windlass", f"--namespace={NAMESPACE}")
REVIEW = {
    "apiVersion": "admission.k8s.io/v1",
    "kind": "AdmissionReview",
    "request": {
        "uid": "1",
        "kind": {"group": "", "version": "v1", "kind": "Pod"},
        "resource": {"group": "", "version": "v1", "resource": "pods"},
        "namespace": "default",
        "operation": "CREATE",
        "userInfo": {},
        "object": {"apiVersion": "v1", "kind": "Pod", "metadata": {}},
    },
}
FRONT_END_VALUES = {
    "clusterName=prod": "--cluster-name=prod",
    "loadBalancing.region=eu-west-1": "--aws-region=eu-west-1",
    "loadBalancing.vpcId=vpc-0a": "--aws-vpc-id=vpc-0a",
    "loadBalancing.providerConfig=edge": "--provider-config=edge",
    "loadBalancing.legacyIngressClass=old": "--ingress-class=old",
    "loadBalancing.claimServicesWithoutClass=true": "--claim-services-without-class",
    "loadBalancing.takeOver=true": "--take-over-load-balancers",
    "loadBalancing.handover=1h": "--handover=1h",
    "loadBalancing.turnover=90s": "--turnover=90s",
    "dns.policy=upsert-only": "--dns-policy=upsert-only",
    "dns.domainFilters={a.example,b.example}": "--dns-domain-filter=a.example,b.example",
    "dns.excludeDomains={c.a.example}": "--dns-exclude-domain=c.a.example",
    "dns.zoneIdFilters={Z1}": "--dns-zone-id-filter=Z1",
    "dns.zoneTags.team=web": "--dns-zone-tag=team=web",
    "dns.zoneType=public": "--dns-zone-type=public",
    "dns.preferCname=true": "--dns-prefer-cname",
    "dns.ownerId=prod": "--dns-owner-id=prod",
    "dns.txtSuffix=-txt": "--dns-txt-suffix=-txt",
    "dns.txtWildcardReplacement=any": "--dns-txt-wildcard-replacement=any",
}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), bare=True) as running:
        yield running


@pytest.fixture
def cluster(bare):
    """With nothing of Windlass in it."""
    yield bare
    bare.helm("uninstall", *RELEASE, "--ignore-not-found")
    for name in crds(bare):
        bare.api.delete(CRD, name)
    eventually(lambda: crds(bare), equals={})


def install(cluster, *values, source=None, flags=()):
    """The CRDs have their schemas only if `source` names a chart."""
    source = source or without_schemas()
    command = ("upgrade", "--install", "--create-namespace", *RELEASE, str(source), *flags)
    return cluster.helm(*command, *(f"--set={value}" for value in values))


def crds(cluster):
    return {crd["metadata"]["name"]: crd for crd in cluster.api.list(CRD)}


def for_provider(crd):
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    return spec["properties"]["forProvider"]["properties"]


@pytest.mark.timeout(400)
def test_from_install_to_a_ready_bucket_an_upgrade_and_an_uninstall(
    cluster, tmp_path, gateway, account
):
    older = shutil.copytree(REPOSITORY / CHART, tmp_path / "older")
    older_crds = source_crds("crds.yaml")
    del for_provider(older_crds[BUCKETS])["forceDestroy"]
    (older / CRD_FILES / "crds.yaml").write_text(as_yaml(list(older_crds.values())))
    with Pod(tmp_path / "pod", cluster, gateway) as pod:
        mark, values = cluster.mark(), ["listen.host=127.0.0.1", f"listen.port={pod.port}"]
        install(cluster, *values, "crds.services={s3}", source=older)
        assert set(crds(cluster)) == {CONFIGS, BUCKETS}
        assert "forceDestroy" not in for_provider(crds(cluster)[BUCKETS])
        eventually(lambda: cluster.api.serves("Bucket") and cluster.api.serves("ProviderConfig"))
        pod.launch()
        tenant = Tenant(cluster, account)
        bucket = tenant.make(BUCKET, spec={"writeConnectionSecretToRef": {"name": "b"}}).ready()
        assert [pod.probe("livenessProbe"), pod.probe("readinessProbe")] == [200, 200]

        values += ["replicas=1", "leaderElection=false", "logFormat=json", "takeOverFrom={a,b}"]
        install(cluster, *values, "observeOnly=true", source=CHART)
        assert set(crds(cluster)) == set(older_crds)
        assert "forceDestroy" in for_provider(crds(cluster)[BUCKETS])
        assert deployment(cluster)["spec"]["strategy"] == {"type": "Recreate"}
        assert pod.stop() == 0
        pod.launch()
        bucket.delete().stalled("ObserveOnly")
        assert pod.stop() == 0

        install(cluster, *values, "crds.install=false")
        cluster.helm("uninstall", *RELEASE)
        assert cluster.api.find("Deployment", "windlass", NAMESPACE) is None
        assert set(crds(cluster)) == set(older_crds)
        assert (tenant.config.exists(), BUCKET.inventory(account)) == (True, [bucket.name])

        install(cluster, *values, "crds.services={s3}", source=CHART)
        pod.launch()
        bucket.gone()
        tenant.config.delete().gone()
        assert BUCKET.inventory(account) == []
        assert cluster.operator_refusals(mark) == []


def test_the_defaults_give_restricted_pods_and_narrow_rights(cluster):
    assert "source: PodIdentity" in install(cluster, source=CHART).stdout
    spec = deployment(cluster)["spec"]
    budget = cluster.api.get("PodDisruptionBudget", "windlass", NAMESPACE)["spec"]
    assert (spec["replicas"], budget["selector"]) == (2, spec["selector"])
    # Helm keeps a release, CRDs and all, in one Secret, which holds 1 MiB.
    [release] = cluster.api.list("Secret", NAMESPACE, labels="owner=helm")
    assert len(b64decode(release["data"]["release"])) < 2**19

    cluster.api.create_namespace(NAMESPACE, RESTRICTED)
    metadata = {"name": "trial", "namespace": NAMESPACE}
    pod = merged(spec["template"], {"apiVersion": "v1", "kind": "Pod", "metadata": metadata})
    admit = partial(cluster.kubectl, "create", "--dry-run=server", "-f", "-")
    with pytest.raises(ProcessError, match="violates PodSecurity"):
        admit(input=yaml.safe_dump(merged(pod, {"spec": {"securityContext": None}})))
    admit(input=yaml.safe_dump(pod))

    may = partial(cluster.allows, OPERATOR_USER, namespace=NAMESPACE)
    assert may("update", LEASES, name="windlass")
    assert not may("update", LEASES, name="another")
    assert may("get", LEASES, name="windlass-removed")
    assert not may("get", LEASES, namespace="kube-system")
    assert not may("create", LEASES, namespace="kube-system")
    assert may("get", "customresourcedefinitions.apiextensions.k8s.io", name=UPBOUND_BUCKETS)
    beyond = [
        ("create", BUCKETS),
        ("delete", BUCKETS),
        ("create", CONFIGS),
        ("list", "roles.rbac.authorization.k8s.io"),
        ("list", UPBOUND_BUCKETS),
        ("create", "customresourcedefinitions.apiextensions.k8s.io"),
        ("patch", "customresourcedefinitions.apiextensions.k8s.io"),
        ("patch", "namespaces"),
        ("deletecollection", "secrets"),
        ("get", "configmaps"),
        ("list", "pods"),
        ("list", "services"),
        ("list", INGRESSES),
        ("create", BINDINGS),
        ("list", PARAMS),
        ("create", "pods"),
        ("create", "serviceaccounts/token"),
        ("create", "rolebindings.rbac.authorization.k8s.io"),
    ]
    assert [each for each in beyond if may(*each)] == []

    with pytest.raises(ProcessError, match="cannot be imported into the current release"):
        cluster.helm("install", "second", without_schemas(), "--set=crds.install=false")


def test_each_front_end_brings_only_its_own_rights(cluster):
    rights = [
        (verb, resource, namespace)
        for verb in ("create", "patch", "delete")
        for resource in (INGRESSES, "services", "pods", "nodes", "configmaps", PARAMS)
        for namespace in (NAMESPACE, "default")
    ]
    rights += [
        ("create", each, ns) for each in (BALANCERS, RECORDS) for ns in (NAMESPACE, "default")
    ]
    rights += [(verb, THEIR_BINDINGS, "default") for verb in ("create", "patch", "delete")]

    def held():
        return {it for it in rights if cluster.allows(OPERATOR_USER, *it[:2], namespace=it[2])}

    wanted = {("patch", r, ns) for r in (INGRESSES, "services") for ns in (NAMESPACE, "default")}
    wanted |= {(verb, "configmaps", NAMESPACE) for verb in ("create", "delete")}
    wanted |= {("create", BALANCERS, NAMESPACE)}
    install(cluster, "crds.install=false,clusterName=prod")
    eventually(held, equals=wanted)
    install(
        cluster, "crds.install=false,clusterName=prod,dns.policy=sync,loadBalancing.takeOver=true"
    )
    more = {("create", RECORDS, NAMESPACE), ("patch", THEIR_BINDINGS, "default")}
    eventually(held, equals=wanted | more)
    install(cluster, "crds.install=false")
    eventually(held, equals=set())


def test_the_binary_takes_every_front_end_value_and_the_webhook_fails_open(
    cluster, tmp_path, gateway
):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    host = f"windlass-webhook.{NAMESPACE}.svc"
    certificate = authority.issue_cert(host, "127.0.0.1")
    with Pod(tmp_path / "pod", cluster, gateway) as pod:
        mark = cluster.mark()
        install(
            cluster,
            f"listen.host=127.0.0.1,listen.port={pod.port},podWebhook.port={pod.webhook_port}",
            "crds.services={ec2,elbv2,route53},podWebhook.enabled=true,podWebhook.secretName=tls",
            "ingressClass.create=true,ingressClass.default=true,ingressClass.params=private",
            *FRONT_END_VALUES,
            flags=[f"--set-file=podWebhook.caBundle={tmp_path / 'ca.pem'}"],
        )
        assert [name for name in crds(cluster) if not name.endswith(".windlass.dev")] == []
        made = cluster.api.get("IngressClass", "alb")
        assert made["metadata"]["annotations"]["ingressclass.kubernetes.io/is-default-class"]
        assert made["spec"]["controller"] == "windlass.dev/alb"
        assert made["spec"]["parameters"]["name"] == "private"
        [hook] = cluster.api.get("MutatingWebhookConfiguration", "windlass")["webhooks"]
        assert b64decode(hook["clientConfig"]["caBundle"]) == authority.cert_pem.bytes()
        assert hook["failurePolicy"] == "Ignore"
        assert hook["namespaceSelector"] == {
            "matchLabels": {"elbv2.k8s.aws/pod-readiness-gate-inject": "enabled"}
        }
        called = hook["clientConfig"]["service"]
        assert f"{called['name']}.{called['namespace']}.svc" == host

        eventually(lambda: all(map(cluster.api.serves, ("IngressClassParams", "Record"))))
        keys = {"tls.crt": certificate.cert_chain_pems[0], "tls.key": certificate.private_key_pem}
        pod.launch(secrets={"tls": {name: pem.bytes() for name, pem in keys.items()}})
        assert set(FRONT_END_VALUES.values()) < set(pod.container["args"])
        service = cluster.api.get("Service", called["name"], NAMESPACE)["spec"]
        assert service["selector"] == deployment(cluster)["spec"]["selector"]["matchLabels"]
        [port] = [each["targetPort"] for each in service["ports"] if each["port"] == called["port"]]
        url = f"https://127.0.0.1:{pod.ports[port]}{called['path']}"

        def answer():
            pod.check_running()
            with suppress(requests.ConnectionError):
                post = partial(loopback_session().post, verify=str(tmp_path / "ca.pem"), timeout=5)
                return post(url, json=REVIEW).json()["response"]

        given = eventually(answer)
        assert (given["allowed"], given.get("warnings")) == (True, None)
        eventually(lambda: pod.probe("readinessProbe"), equals=200)
        assert cluster.operator_refusals(mark) == []


def test_edit_and_admin_write_only_on_request_and_never_a_status_or_a_provider_config(cluster):
    values = ("upbound.enabled=true", "rbac.secretNamespaces={default}")
    install(cluster, *values)
    verbs = ("list", "create", "update", "patch", "delete")
    resources = (BUCKETS, f"{BUCKETS}/status", CONFIGS, UPBOUND_BUCKETS, UPBOUND_CONFIGS)
    resources += (BINDINGS, f"{BINDINGS}/status", PARAMS)
    reading = {("list", resource) for resource in resources if "/" not in resource}
    writing = reading | {(verb, each) for verb in verbs for each in (BUCKETS, BINDINGS)}

    def rights(user):
        return {(v, r) for v in verbs for r in resources if cluster.allows(user, v, r)}

    for role in ("view", "edit", "admin"):
        cluster.kubectl(
            "create", "clusterrolebinding", role, f"--clusterrole={role}", f"--user={role}"
        )
        eventually(partial(rights, role), equals=reading)

    install(cluster, *values, "rbac.aggregateWrite=true")
    for role, wanted in {"edit": writing, "admin": writing, "view": reading}.items():
        eventually(partial(rights, role), equals=wanted)

    # The rights on Secrets Manager's kind give none on Kubernetes's own.
    both = ("secrets.secretsmanager.aws.windlass.dev", "secrets")
    assert [cluster.allows("view", "list", each) for each in both] == [True, False]
    reads_secrets = partial(cluster.allows, OPERATOR_USER, "list", "secrets")
    namespaces = ("default", NAMESPACE, "kube-system")
    assert [reads_secrets(namespace=each) for each in namespaces] == [True, True, False]


def test_crossplanes_crds_are_never_overwritten_and_ours_never_stranded(cluster):
    theirs = merged(source_crds("upbound.yaml")[UPBOUND_BUCKETS], {"metadata": {"labels": None}})
    cluster.api.apply(theirs, manager="crossplane")
    for flags in ([], ["--take-ownership", "--force-conflicts"]):
        with pytest.raises(ProcessError, match=f"{UPBOUND_BUCKETS} lacks the label"):
            install(cluster, "upbound.enabled=true", flags=flags)
    install(cluster, "crds.services={s3}")
    assert "labels" not in crds(cluster)[UPBOUND_BUCKETS]["metadata"]

    cluster.kubectl("delete", "crd", UPBOUND_BUCKETS)
    install(cluster, "crds.services={s3}", "upbound.enabled=true")
    assert set(crds(cluster)) == {BUCKETS, CONFIGS, UPBOUND_BUCKETS, UPBOUND_CONFIGS}
    with pytest.raises(ProcessError, match="or delete that CRD first"):
        install(cluster, "upbound.enabled=false")


def test_kustomize_installs_the_same_and_takes_an_overlay(cluster, tmp_path):
    for folder in ("operator/kustomize", "crds/manifests"):
        shutil.copytree(REPOSITORY / folder, tmp_path / "windlass" / folder)
    guide = (REPOSITORY / "docs/install.md").read_text().partition("## With kustomize")[2]
    (tmp_path / "kustomization.yaml").write_text(guide.split("```yaml")[1].split("```")[0])
    try:
        cluster.kubectl("apply", "--server-side", "-k", str(tmp_path))
        assert set(crds(cluster)) == set(source_crds("crds.yaml"))
        [container] = deployment(cluster)["spec"]["template"]["spec"]["containers"]
        assert container["image"] == "YOUR_REGISTRY/windlass:0.1.0"
        identity = cluster.api.get("ServiceAccount", "windlass", NAMESPACE)
        assert "eks.amazonaws.com/role-arn" in identity["metadata"]["annotations"]
        eventually(lambda: cluster.allows(OPERATOR_USER, "patch", f"{BUCKETS}/status"))
    finally:
        cluster.kubectl("delete", "--ignore-not-found", "-f", "operator/kustomize/windlass.yaml")


def test_an_upgrade_adds_a_shard_that_works_with_the_charts_rights_and_removes_it(
    cluster, tmp_path, gateway, account
):
    with Pod(tmp_path / "pod", cluster, gateway) as pod:
        values = f"listen.host=127.0.0.1,listen.port={pod.port},crds.services={{ec2,elbv2,s3}}"
        mark = cluster.mark()
        install(cluster, values)
        shard = "shards={blue},clusterName=a,readBudget=2.5,sweep=off"
        notes = install(cluster, values, shard, source=CHART)
        assert "windlass.dev/shard=blue" in notes.stdout
        eventually(lambda: cluster.api.serves("Bucket") and cluster.api.serves("ProviderConfig"))
        tenant = Tenant(cluster, account)
        tenant.config.change({"metadata": {"labels": {"windlass.dev/shard": "blue"}}})
        pod.launch(name="windlass-blue")
        tenant.make(BUCKET).ready().delete().gone()
        assert pod.probe("readinessProbe") == 200
        tenant.config.delete().gone()
        assert (pod.stop(), cluster.operator_refusals(mark)) == (0, [])

    install(cluster, values)
    for kind in ("Deployment", "PodDisruptionBudget"):
        assert [it["metadata"]["name"] for it in cluster.api.list(kind, NAMESPACE)] == ["windlass"]
