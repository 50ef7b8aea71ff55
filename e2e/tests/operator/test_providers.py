"""Turning generated kinds on and off, with exactly the rights that the chart gives."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import yaml

from sandbox import Cluster, eventually
from sandbox.chart import NAMESPACE, OPERATOR_USER, without_schemas
from sandbox.paths import REPOSITORY, program
from sandbox.process import loopback_session
from tests.operator.kinds import BY_NAME
from tests.operator.pod import Pod
from tests.operator.tenant import Object, Tenant, merged, unique
from tests.operator.test_argocd import PATCH, health

CRD, WRITE_CRDS = "CustomResourceDefinition", "customresourcedefinitions.apiextensions.k8s.io"
TOPIC, TOPICS = "AWS::SNS::Topic", "topics.sns.awscc.windlass.dev"
ALIAS, ALIASES = "AWS::KMS::Alias", "aliases.kms.awscc.windlass.dev"
GROUP, GROUPS = "AWS::Logs::LogGroup", "loggroups.logs.awscc.windlass.dev"
QUEUE, QUEUES = BY_NAME["Queue"], "queues.sqs.aws.windlass.dev"
INSTALLER = f"system:serviceaccount:{NAMESPACE}:windlass-crds"


class Site:
    """A cluster with the chart, the CRDs of Provider and Queue, and a running pod."""

    def __init__(self, cluster, pod):
        self.cluster, self.api, self.pod = cluster, cluster.api, pod

    def upgrade(self, *values):
        values += (f"crds.install=false,listen.host=127.0.0.1,listen.port={self.pod.port}",)
        release = ("windlass", without_schemas(), f"--namespace={NAMESPACE}", "--timeout=60s")
        flags = (f"--set={value}" for value in values)
        self.cluster.helm("upgrade", "--install", "--create-namespace", *release, *flags)

    def allow_crds(self):
        if not self.may_write_crds():
            self.upgrade("rbac.installCrds=true")
        eventually(self.may_write_crds)

    def may_write_crds(self, user=OPERATOR_USER):
        return self.cluster.allows(user, "create", WRITE_CRDS)

    def install(self, type_name):
        as_admin = {"KUBECONFIG": str(self.cluster.kubeconfig)}
        self.pod.run("crds", "--install", f"--type={type_name}", env=as_admin)

    def crd(self, name):
        return self.api.find(CRD, name)


@pytest.fixture(scope="module")
def site(tmp_path_factory, gateway):
    with (
        Cluster(tmp_path_factory.mktemp("cluster"), bare=True) as cluster,
        Pod(tmp_path_factory.mktemp("pod"), cluster, gateway) as pod,
    ):
        pod.install_crds(services=["pkg", "sqs"])
        made = Site(cluster, pod)
        made.upgrade()
        # A CRD refuses new objects for this long before it goes, which the tests have to see.
        pod.launch(env={"WINDLASS_DELETION_DELAY": "6s"})
        yield made
        assert "panicked" not in pod.log()


@pytest.fixture
def tenant(site, account):
    with Tenant(site.cluster, account) as made:
        yield made


def provider(tenant, *types):
    manifest = {"apiVersion": "pkg.windlass.dev/v1beta1", "kind": "Provider"}
    manifest |= {"metadata": {"name": unique()}, "spec": {"types": list(types)}}
    return Object(tenant, manifest).apply()


def widget(group):
    version = {"name": "v1", "served": True, "storage": True}
    version["schema"] = {"openAPIV3Schema": {"type": "object"}}
    names = {"kind": "Widget", "plural": "widgets"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": CRD,
        "metadata": {"name": f"widgets.{group}"},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": [version]},
    }


def refusal(site, user, *command, manifest=None):
    """What the API server says to a dry run of the command, or nothing if it accepts it."""
    source = ("-f", "-") if manifest else ()
    flags = (*source, f"--as={user}", "--dry-run=server")
    return site.cluster.kubectl(*command, *flags, input=json.dumps(manifest), check=False).stderr


def run_the_job(site):
    """No pod can start here, so the binary runs with the Job's arguments and ServiceAccount."""
    job = eventually(lambda: site.api.find("Job", "windlass-crds", NAMESPACE), timeout=60)
    spec = job["spec"]["template"]["spec"]
    eventually(partial(site.may_write_crds, INSTALLER))
    foreign = partial(refusal, site, INSTALLER, "create", manifest=widget("example.com"))
    eventually(foreign, lambda said: "only the CRDs of the groups" in said)
    token = site.cluster.kubectl("create", "token", spec["serviceAccountName"], "-n", NAMESPACE)
    config = yaml.safe_load(site.cluster.operator_kubeconfig.read_text())
    config["users"][0]["user"]["token"] = token.stdout.strip()
    (site.pod.directory / "job").write_text(yaml.safe_dump(config))
    site.pod.run(*spec["containers"][0]["args"], env={"KUBECONFIG": f"{site.pod.directory}/job"})
    now = job["metadata"]["creationTimestamp"]
    conditions = [{"type": it, "status": "True"} for it in ("SuccessCriteriaMet", "Complete")]
    status = {"startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions}
    site.api.patch("Job", "windlass-crds", {"status": status}, NAMESPACE, "status")


def test_the_charts_job_turns_a_type_on_and_the_operator_never_has_the_right(site, tenant):
    waiting = tenant.make(QUEUE, spec={"dependsOn": [{"kind": "LogGroup.logs", "name": "logs"}]})
    waiting.wait("Reconciling", reason="NoCrd", saying=f"Add {GROUP} to spec.types of a Provider")
    bare = tenant.make(QUEUE, spec={"dependsOn": [{"kind": "LogGroup", "name": "logs"}]})
    bare.stalled("InvalidSpec", saying="Did you mean LogGroup.logs?")
    it = provider(tenant, GROUP)
    message = it.stalled("Forbidden", saying="rbac.installCrds")
    assert f"windlass crds --type {GROUP}" in message
    assert health(it.get()) == ("Degraded", message)
    it.wait("Installed", "False")

    with ThreadPoolExecutor() as pool:
        upgrade = pool.submit(site.upgrade, f"crds.types={{{GROUP}}}")
        run_the_job(site)
        upgrade.result()
    assert site.api.find("ServiceAccount", "windlass-crds", NAMESPACE) is None
    eventually(partial(site.may_write_crds, INSTALLER), equals=False)
    assert not site.may_write_crds()
    it.wait("Healthy")
    logs = tenant.generated(GROUP, "logs", forceDestroy=True).apply().ready()
    waiting.ready()
    logs.delete().wait("Reconciling", reason="InUse", saying=waiting.name)
    waiting.set_spec(dependsOn=None)
    logs.gone()

    # Even with the right, a Provider leaves a CRD that it has not installed.
    site.allow_crds()
    it.delete().gone()
    assert "deletionTimestamp" not in site.crd(GROUPS)["metadata"]


def test_a_providers_life(site, tenant, record_property):
    site.allow_crds()
    started = time.monotonic()
    it = provider(tenant, TOPIC, ALIAS, "AWS::SQS::Queue", "AWS::SNS::Tropic", "AWS::*")
    eventually(lambda: site.api.serves("Topic.sns.awscc.windlass.dev"))
    topic = tenant.generated(TOPIC).apply()
    eventually(topic.conditions)
    record_property("figure", f"from a Provider to a reconcile: {time.monotonic() - started:.1f} s")
    message = it.stalled("InvalidSpec", saying="AWS::SQS::Queue has a hand-written kind")
    assert "no type AWS::SNS::Tropic" in message
    assert "API server's memory" in message
    topic.ready()

    it.set_spec(types=[TOPIC, ALIAS]).wait("Healthy")
    assert health(it.get()) == ("Healthy", "")
    head, row = site.cluster.kubectl("get", "providers", it.name).stdout.splitlines()
    assert head.split() == ["NAME", "INSTALLED", "HEALTHY", "KINDS", "AGE"]
    assert row.split()[1:4] == ["True", "True", "2"]
    assert "ownerReferences" not in site.crd(TOPICS)["metadata"]

    # An older release has left another schema.
    current = site.crd(ALIASES)["spec"]
    older = {"versions": [current["versions"][0] | {"additionalPrinterColumns": []}]}
    site.api.patch(CRD, ALIASES, {"spec": older})
    eventually(lambda: site.crd(ALIASES)["spec"], equals=current)

    other = provider(tenant, ALIAS)
    other.wait("Healthy")
    it.set_spec(types=[]).wait(
        "Reconciling", reason="InUse", saying=f"Topic.sns {tenant.namespace}"
    )
    assert it.status["types"] == [TOPIC]
    it.delete().wait("Ready", "False", "Deleting", saying=topic.name)
    topic.delete().gone()
    it.wait("Reconciling", reason="DeletionDelay")
    create = partial(refusal, site, "admin", "create", "--as-group=system:masters")
    new = tenant.generated(TOPIC).manifest
    eventually(lambda: f"being turned off. To keep it, add {TOPIC}" in create(manifest=new))
    it.gone()
    eventually(partial(site.crd, TOPICS), equals=None)
    assert tenant.account.cloud_control.resources(TOPIC) == {}
    assert site.crd(ALIASES)["spec"] == current
    other.delete().gone()
    eventually(partial(site.crd, ALIASES), equals=None)


def test_an_object_that_arrives_as_its_kind_is_turned_off_keeps_the_crd(site, tenant):
    site.allow_crds()
    it = provider(tenant, TOPIC)
    it.wait("Healthy")
    late = tenant.generated(TOPIC)
    stored = site.api.create(merged(late.manifest, {"spec": {"managementPolicies": []}}))
    site.api.delete(*late.address)
    late.gone()
    it.delete().wait("Reconciling", reason="DeletionDelay")
    # As if an API server that has not seen the new rule had admitted it.
    del stored["metadata"]["resourceVersion"]
    site.cluster.restore(stored)
    it.wait("Reconciling", reason="InUse", saying=late.name)
    assert "being turned off" not in json.dumps(site.crd(TOPICS))
    late.delete()
    it.gone()


def test_the_right_to_write_crds_reaches_only_the_generated_groups(site):
    site.allow_crds()
    said = partial(refusal, site, OPERATOR_USER)
    outside = "only the CRDs of the groups *.awscc.windlass.dev"
    eventually(lambda: outside in said("create", manifest=widget("example.com")))
    for group in ("s3.aws.windlass.dev", "awscc.windlass.dev", "a.awscc.windlass.dev.example.com"):
        assert outside in said("create", manifest=widget(group))
    label = '--patch={"metadata": {"labels": {"windlass.dev/installed-by": "provider"}}}'
    assert outside in said("patch", "crd", QUEUES, "--type=merge", label)
    assert outside in said("delete", "crd", QUEUES)

    inside = widget("example.awscc.windlass.dev")
    assert said("create", manifest=inside) == ""
    hook = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1"}}
    converting = merged(inside, {"spec": {"conversion": {"strategy": "Webhook", "webhook": hook}}})
    assert "conversion webhook" in said("create", manifest=converting)
    name = site.api.create(inside)["metadata"]["name"]
    assert "that a Provider has installed" in said("patch", "crd", name, "--type=merge", label)
    assert "that a Provider has installed" in said("delete", "crd", name)
    site.api.delete(CRD, name)


def test_users_get_the_generated_kinds_and_never_their_status(site):
    for role in ("view", "edit"):
        binding = (role, f"--clusterrole=windlass-{role}", f"--user={role}")
        site.cluster.kubectl("create", "clusterrolebinding", *binding)
    asked = [("list", TOPICS), ("create", TOPICS), ("patch", f"{TOPICS}/status")]
    asked += [("create", "providers.pkg.windlass.dev")]

    def rights(user):
        return [site.cluster.allows(user, *each) for each in asked]

    eventually(partial(rights, "edit"), equals=[True, True, False, False])
    assert rights("view") == [True, False, False, False]
    assert rights(OPERATOR_USER) == [True, False, True, False]


def test_a_kind_that_may_not_be_listed_holds_back_only_deletions(site, tenant):
    site.install(GROUP)
    queue = tenant.make(QUEUE, forceDestroy=True).ready()
    rules = site.api.get("ClusterRole", "windlass")["rules"]
    narrow = [rule for rule in rules if "logs.awscc.windlass.dev" not in rule["apiGroups"]]
    site.api.patch("ClusterRole", "windlass", {"rules": narrow})
    eventually(lambda: site.cluster.allows(OPERATOR_USER, "list", GROUPS), equals=False)
    site.pod.restart()
    tenant.make(QUEUE).ready()
    queue.delete().wait("Reconciling", reason="InUse", saying="LogGroup.logs cannot be listed")
    metrics = loopback_session().get(f"http://127.0.0.1:{site.pod.port}/metrics", timeout=5).text
    assert 'windlass_kind_unlisted{kind="LogGroup.logs"} 1' in metrics
    assert queue.name in QUEUE.inventory(tenant.account)
    site.api.patch("ClusterRole", "windlass", {"rules": rules})
    queue.gone(timeout=60)


def test_the_operator_works_without_the_right_to_list_providers(site, tenant):
    rules = site.api.get("ClusterRole", "windlass")["rules"]
    narrow = [rule for rule in rules if "pkg.windlass.dev" not in rule["apiGroups"]]
    site.api.patch("ClusterRole", "windlass", {"rules": narrow})
    may_list = partial(site.cluster.allows, OPERATOR_USER, "list", "providers.pkg.windlass.dev")
    eventually(may_list, equals=False)
    site.pod.restart()
    it = provider(tenant, "AWS::SQS::Queue")
    tenant.make(QUEUE, forceDestroy=True).ready().delete().gone()
    site.api.patch("ClusterRole", "windlass", {"rules": rules})
    it.wait("Stalled", reason="InvalidSpec", timeout=60)
    it.delete().gone()


def test_a_foreign_crd_is_reported_and_holds_back_nothing(site, tenant):
    foreign = widget("sns.awscc.windlass.dev")
    foreign = merged(
        foreign, {"metadata": {"name": TOPICS}, "spec": {"names": {"plural": "topics"}}}
    )
    eventually(partial(site.crd, TOPICS), equals=None)
    site.api.create(foreign)
    site.pod.restart()
    it = provider(tenant, TOPIC)
    it.wait("Healthy", "False", saying=f"the CRD {TOPICS} does not serve v1alpha1", timeout=60)
    tenant.make(QUEUE, forceDestroy=True).ready().delete().gone()
    it.delete().gone()
    assert site.crd(TOPICS)["spec"]["names"]["kind"] == "Widget"
    site.api.delete(CRD, TOPICS)


def test_every_shard_serves_a_kind_and_only_the_default_one_installs(site, tenant):
    site.allow_crds()
    site.install(GROUP)
    site.cluster.grant_operator("leases.coordination.k8s.io")
    usual, settings = site.pod.started_with
    site.pod.stop()
    it = provider(tenant, ALIAS)
    tenant.config.change({"metadata": {"labels": {"windlass.dev/shard": "blue"}}})
    site.pod.start(*usual, "--shard=blue", env=settings)
    tenant.generated(GROUP).apply().ready(timeout=60)
    assert (it.status, site.crd(ALIASES)) == ({"observedGeneration": -1}, None)
    site.pod.stop()
    site.pod.start(*usual, "--observe-only", env=settings)
    it.wait("Healthy")
    it.delete().gone()
    site.pod.stop()
    site.pod.start(*usual, env=settings)


def test_argo_cd_gets_the_actions_of_the_kinds_that_are_on(site):
    site.install(GROUP)
    script = REPOSITORY / "operator/argocd/with-generated-kinds.sh"
    settings = {"PATH": f"{program('kubectl').parent}:/usr/bin:/bin", "HOME": site.pod.directory}
    command = [script, f"--kubeconfig={site.cluster.kubeconfig}"]
    printed = yaml.safe_load(subprocess.check_output(command, env=settings))["data"]
    prefix = "resource.customizations.actions."
    assert printed.items() > PATCH.items()
    added = printed[f"{prefix}logs.awscc.windlass.dev_LogGroup"]
    assert added == PATCH[f"{prefix}pkg.windlass.dev_Provider"]
