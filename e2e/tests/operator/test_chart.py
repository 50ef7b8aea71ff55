"""The Helm chart and the kustomize manifests. No pod can start here, so a process stands in."""

import shutil
import tomllib
from base64 import b64decode
from functools import partial

import pytest
import yaml

from sandbox import Cluster, Operator, chart, eventually
from sandbox.chart import CHART, NAMESPACE, OPERATOR_USER
from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from sandbox.process import ProcessError, loopback_session
from tests.operator.kinds import BUCKET, KINDS
from tests.operator.tenant import Tenant, merged

CRD = "CustomResourceDefinition"
BUCKETS, CONFIGS = "buckets.s3.aws.windlass.dev", "providerconfigs.aws.windlass.dev"
UPBOUND_BUCKETS, UPBOUND_CONFIGS = "buckets.s3.aws.upbound.io", "providerconfigs.aws.upbound.io"
LEASES = "leases.coordination.k8s.io"
RESTRICTED = {"pod-security.kubernetes.io/enforce": "restricted"}
RELEASE = ("windlass", f"--namespace={NAMESPACE}")


class Pod(Operator):
    """The binary, with the Deployment's arguments and a real token of its ServiceAccount."""

    def _start(self):
        super()._start()
        self.port = self._reserve_port()

    def launch(self):
        spec = deployment(self._cluster)["spec"]["template"]["spec"]
        [self.container] = spec["containers"]
        token = self._cluster.kubectl(
            "create", "token", spec["serviceAccountName"], "-n", NAMESPACE
        )
        config = yaml.safe_load(self._cluster.operator_kubeconfig.read_text())
        config["users"][0]["user"]["token"] = token.stdout.strip()
        kubeconfig = self.directory / "kubeconfig"
        kubeconfig.write_text(yaml.safe_dump(config))
        self.start(*self.container["args"], env={"KUBECONFIG": str(kubeconfig)})

    def probe(self, name):
        request = self.container[name]["httpGet"]
        ports = {each["name"]: each["containerPort"] for each in self.container["ports"]}
        url = f"http://127.0.0.1:{ports[request['port']]}{request['path']}"
        return loopback_session().get(url, timeout=5).status_code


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


def install(cluster, *values, source=CHART, flags=()):
    command = ("upgrade", "--install", "--create-namespace", *RELEASE, str(source), *flags)
    return cluster.helm(*command, *(f"--set={value}" for value in values))


def rendered(*values):
    found = chart.objects("--set=crds.install=false", *(f"--set={value}" for value in values))
    return {each["kind"]: each for each in found}


def crds(cluster):
    return {crd["metadata"]["name"]: crd for crd in cluster.api.list(CRD)}


def source_crds(name):
    text = (REPOSITORY / "crds/manifests" / name).read_text()
    return {crd["metadata"]["name"]: crd for crd in documents(text)}


def deployment(cluster):
    return cluster.api.get("Deployment", "windlass", NAMESPACE)


def for_provider(crd):
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    return spec["properties"]["forProvider"]["properties"]


def test_from_install_to_a_ready_bucket_an_upgrade_and_an_uninstall(
    cluster, tmp_path, gateway, account
):
    older = shutil.copytree(REPOSITORY / CHART, tmp_path / "older")
    older_crds = source_crds("crds.yaml")
    del for_provider(older_crds[BUCKETS])["forceDestroy"]
    (older / "files/crds.yaml").write_text(yaml.safe_dump_all(older_crds.values()))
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
        install(cluster, *values, "observeOnly=true")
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

        install(cluster, *values, "crds.services={s3}")
        pod.launch()
        bucket.gone()
        tenant.config.delete().gone()
        assert BUCKET.inventory(account) == []
        assert cluster.operator_refusals(mark) == []


def test_the_defaults_give_restricted_pods_and_narrow_rights(cluster):
    assert "source: PodIdentity" in install(cluster).stdout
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
    assert not may("create", LEASES, namespace="kube-system")
    assert may("get", "customresourcedefinitions.apiextensions.k8s.io", name=UPBOUND_BUCKETS)
    beyond = [
        ("create", BUCKETS),
        ("delete", BUCKETS),
        ("create", CONFIGS),
        ("list", "roles.rbac.authorization.k8s.io"),
        ("list", UPBOUND_BUCKETS),
        ("list", "customresourcedefinitions.apiextensions.k8s.io"),
        ("patch", "namespaces"),
        ("deletecollection", "secrets"),
        ("get", "configmaps"),
        ("create", "pods"),
        ("create", "serviceaccounts/token"),
        ("create", "rolebindings.rbac.authorization.k8s.io"),
    ]
    assert [each for each in beyond if may(*each)] == []

    with pytest.raises(ProcessError, match="cannot be imported into the current release"):
        cluster.helm("install", "second", CHART, "--set=crds.install=false")


def test_view_edit_and_admin_reach_no_status_and_write_no_provider_config(cluster):
    install(cluster, "upbound.enabled=true", "rbac.secretNamespaces={default}")
    verbs = ("list", "create", "update", "patch", "delete")
    resources = (BUCKETS, f"{BUCKETS}/status", CONFIGS, UPBOUND_BUCKETS, UPBOUND_CONFIGS)
    reading = {("list", resource) for resource in resources if "/" not in resource}
    writing = reading | {(verb, BUCKETS) for verb in verbs}

    def rights(user):
        return {(v, r) for v in verbs for r in resources if cluster.allows(user, v, r)}

    for role, wanted in {"view": reading, "edit": writing, "admin": writing}.items():
        cluster.kubectl(
            "create", "clusterrolebinding", role, f"--clusterrole={role}", f"--user={role}"
        )
        eventually(partial(rights, role), equals=wanted)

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


def test_the_crds_pass_through_unchanged_and_are_protected():
    found = chart.objects("--show-only=templates/crds.yaml", "--set=upbound.enabled=true")
    kept = {
        "helm.sh/resource-policy": "keep",
        "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    }
    sources = source_crds("crds.yaml") | source_crds("upbound.yaml")
    assert found == [merged(crd, {"metadata": {"annotations": kept}}) for crd in sources.values()]


def test_a_service_brings_its_own_crds_and_the_provider_config():
    found = chart.objects("--show-only=templates/crds.yaml", "--set=crds.services={iam,route53}")
    wanted = {kind.kind for kind in KINDS if kind.group.startswith(("iam.", "route53."))}
    assert {crd["spec"]["names"]["kind"] for crd in found} == {"ProviderConfig", *wanted}


def test_values_reach_the_pod_and_prometheus():
    role, digest = "arn:aws:iam::111122223333:role/windlass", f"sha256:{'0' * 64}"
    found = rendered(
        f"serviceAccount.roleArn={role},image.digest={digest},poll=5m,takeOverFrom={{old}}",
        "extraArgs={--more},extraEnv[0].name=RUST_LOG,extraEnv[0].value=debug",
        "extraVolumes[0].name=token,extraVolumeMounts[0].name=token",
        "podMonitor.enabled=true,prometheusRule.enabled=true",
    )
    template = found["Deployment"]["spec"]["template"]
    [container] = template["spec"]["containers"]
    identity = found["ServiceAccount"]["metadata"]
    assert identity["annotations"] == {"eks.amazonaws.com/role-arn": role}
    assert role in template["metadata"]["annotations"].values()
    assert container["image"] == f"windlass@{digest}"
    assert {"--poll=5m", "--take-over-from=old", "--more"} < set(container["args"])
    assert container["env"] == [{"name": "RUST_LOG", "value": "debug"}]
    assert template["spec"]["volumes"] == container["volumeMounts"] == [{"name": "token"}]

    monitor = found["PodMonitor"]["spec"]
    assert monitor["selector"] == found["Deployment"]["spec"]["selector"]
    assert monitor["podMetricsEndpoints"][0]["port"] == container["ports"][0]["name"]
    alerts = (REPOSITORY / "operator/monitoring/alerts.yaml").read_text()
    assert found["PrometheusRule"]["spec"] == yaml.safe_load(alerts)


def test_the_default_image_is_this_version():
    cargo = tomllib.loads((REPOSITORY / "Cargo.toml").read_text())
    [container] = rendered()["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert container["image"] == f"windlass:{cargo['workspace']['package']['version']}"


@pytest.mark.parametrize(
    ("value", "saying"),
    [
        ("replicaCount=3", "'replicaCount' not allowed"),
        ("crds.instal=false", "'instal' not allowed"),
        ("poll=10", "/poll"),
        ("poll=0s", "/poll"),
        ("logFormat=xml", "must be one of 'text', 'json'"),
        ("serviceAccount.roleArn=windlass", "/serviceAccount/roleArn"),
        ("crds.services={s4}", 'no service "s4". Choose from: .*eks.*s3'),
        ("leaderElection=false", "needs replicas=1"),
    ],
)
def test_a_bad_value_is_refused(value, saying):
    with pytest.raises(ProcessError, match=f"(?s)failed: .*{saying}"):
        rendered(value)
