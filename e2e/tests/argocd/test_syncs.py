"""Windlass under Argo CD itself, with the files of operator/argocd as they are shipped.

These are in one file so that one worker takes them all, and Argo CD starts once. The tests of the
first installation come first, and the one that uninstalls comes last.
"""

import json
import shutil
from pathlib import Path

import pytest

from sandbox import eventually
from sandbox.argocd.service import NAMESPACE as ARGOCD_NAMESPACE
from sandbox.chart import NAMESPACE, OPERATOR_USER, source_crds
from sandbox.paths import REPOSITORY
from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.manifests import written
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, merged
from tests.operator.test_platform import CHART

pytestmark = pytest.mark.timeout(600)

CRD = "CustomResourceDefinition"
UPBOUND_BUCKETS, UPBOUND_CONFIGS = "buckets.s3.aws.upbound.io", "providerconfigs.aws.upbound.io"
USAGES = "providerconfigusages.aws.upbound.io"
# Each further CRD makes a sync of the chart slower.
SMALL = {"crds": {"services": ["s3"]}}
UPBOUND = {"upbound": {"enabled": True}}
HEALTHY = ("Healthy", "")


def crossplanes_crd(name, kind):
    plural, _, group = name.partition(".")
    schema = {"type": "object", "description": "Crossplane's"}
    version = {"name": "v1beta1", "served": True, "storage": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": CRD,
        "metadata": {"name": name},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
        },
    }


def crds(cluster, suffix):
    """All that a write could change in each CRD whose name ends in `suffix`."""
    return {
        crd["metadata"]["name"]: [
            crd["metadata"].get(key) for key in ("uid", "generation", "labels", "annotations")
        ]
        for crd in cluster.api.list(CRD)
        if crd["metadata"]["name"].endswith(suffix)
    }


def may_list_upbound_buckets(cluster):
    return cluster.allows(OPERATOR_USER, "list", UPBOUND_BUCKETS)


def syncs(app):
    """When the last sync started, and those that have finished. A self-heal changes the first."""
    status = app.status
    return status["operationState"]["startedAt"], status["history"]


def assert_stays_synced(app, health="Healthy"):
    before = syncs(app)
    assert syncs(app.refresh(hard=True).wait(health)) == before


@pytest.fixture
def install_crossplanes(cluster):
    def install(kinds):
        cluster.install_crds([crossplanes_crd(name, kind) for name, kind in kinds.items()])
        return crds(cluster, ".upbound.io")

    yield install
    for name in crds(cluster, ".upbound.io"):
        cluster.api.delete(CRD, name)
    eventually(lambda: crds(cluster, ".upbound.io"), equals={})


def test_argo_cd_has_only_a_loopback_network_and_its_own_temporary_files(argocd):
    assert len(argocd.pids) == 5
    for name, pid in argocd.pids.items():
        process = Path(f"/proc/{pid}")
        assert not (process / "ns/net").samefile("/proc/self/ns/net"), name
        assert (process / "net/route").read_text().splitlines()[1:] == [], name
        assert (process / "root/dev/shm").samefile(argocd.directory / "tmp"), name
    assert not Path("/dev/shm").samefile(argocd.directory / "tmp")


def test_the_api_server_keeps_a_first_sync_off_a_crd_that_is_not_windlasss(
    cluster, release, install_crossplanes
):
    """Without the rest of the provider, the render cannot tell whose CRD this is."""
    theirs = install_crossplanes({UPBOUND_BUCKETS: "Bucket", UPBOUND_CONFIGS: "ProviderConfig"})
    release.with_values(**SMALL, **UPBOUND)

    def refused():
        results = release.status["operationState"]["syncResult"]["resources"]
        return {it["name"] for it in results if "so it is Crossplane's" in it["message"]}

    eventually(refused, equals=set(theirs), timeout=120, ignoring=KeyError)
    assert crds(cluster, ".upbound.io") == theirs

    # The policy does not stand in Crossplane's way.
    update = {"spec": {"names": {"shortNames": ["theirs"]}}}
    cluster.api.apply(merged(crossplanes_crd(UPBOUND_BUCKETS, "Bucket"), update))
    # Otherwise the failed sync would be retried with these values.
    cluster.api.delete("Application", release.name, ARGOCD_NAMESPACE)


def test_the_chart_refuses_to_overwrite_crossplanes_provider_and_installs_beside_it(
    cluster, release, install_crossplanes
):
    theirs = install_crossplanes(
        {
            UPBOUND_BUCKETS: "Bucket",
            UPBOUND_CONFIGS: "ProviderConfig",
            USAGES: "ProviderConfigUsage",
        }
    )
    release.with_values(**SMALL).synced()
    release.refreshing_until(lambda: not may_list_upbound_buckets(cluster))

    before = syncs(release)
    [problem] = release.with_values(**SMALL, **UPBOUND).refresh().status["conditions"]
    assert problem["type"] == "ComparisonError"
    assert "Set upbound.enabled=false to run beside Crossplane" in problem["message"]
    assert (syncs(release), crds(cluster, ".upbound.io")) == (before, theirs)
    release.with_values(**SMALL).wait()


def test_windlasss_own_upbound_crds_are_upgraded_and_never_stranded(
    cluster, release, install_crossplanes
):
    install_crossplanes({})
    release.with_values(**SMALL, **UPBOUND).synced()
    assert set(crds(cluster, ".upbound.io")) == {UPBOUND_BUCKETS, UPBOUND_CONFIGS}

    newer = release.repository.directory / "crds/manifests/upbound.yaml"
    newer.write_text(newer.read_text().replace("name: Account\n", "name: AWS account\n"))
    release.repository.commit("Upgrade")
    release.refresh().wait()
    assert "AWS account" in json.dumps(cluster.api.get(CRD, UPBOUND_CONFIGS)["spec"])

    ours = crds(cluster, ".upbound.io")
    release.with_values(**SMALL).wait()
    assert cluster.api.find("ValidatingAdmissionPolicy", "windlass-upbound-crds") is None
    assert crds(cluster, ".upbound.io") == ours
    rules = cluster.api.get("ClusterRole", "windlass")["rules"]
    assert ["s3.aws.upbound.io"] in [rule["apiGroups"] for rule in rules]


def test_the_optional_parts_of_the_chart_stay_synced_across_a_second_render(cluster, release):
    authority = cluster.authority.read_text()
    release.with_values(
        crds={"install": False},
        clusterName="prod",
        ingressClass={"create": True},
        dns={"policy": "sync"},
        podWebhook={"enabled": True, "secretName": "tls", "caBundle": authority},
        rbac={"aggregateWrite": True, "secretNamespaces": ["default"]},
        shards=["blue"],
    ).wait(health=None)
    assert cluster.api.find("MutatingWebhookConfiguration", "windlass")
    assert_stays_synced(release, health=None)


def test_the_chart_installs_every_crd_and_a_second_render_changes_nothing(
    cluster, release, windlass
):
    assert set(crds(cluster, ".windlass.dev")) == set(source_crds("crds.yaml"))
    eventually(lambda: windlass.probe("readinessProbe"), equals=200, ignoring=OSError)
    release.refreshing_until(lambda: not may_list_upbound_buckets(cluster))
    assert_stays_synced(release.wait())


@pytest.mark.parametrize(
    ("options", "annotations"),
    [
        ([], {}),
        (["ServerSideApply=true"], {}),
        (["ServerSideApply=true"], {"argocd.argoproj.io/compare-options": "ServerSideDiff=true"}),
    ],
    ids=["client-side", "server-side-apply", "server-side-diff"],
)
def test_a_first_sync_becomes_healthy_and_a_repair_causes_no_other(team, options, annotations):
    team.app.manifest["spec"]["syncPolicy"]["syncOptions"] += options
    team.app.manifest["metadata"]["annotations"] = annotations
    connected = {"writeConnectionSecretToRef": {"name": "site"}}
    plain = team.draft(BUCKET, tags={"team": "web"})
    site = team.draft(BUCKET, rich=True, spec=connected)
    balancer = team.draft(LOAD_BALANCER, rich=True, type=None)
    objects = (plain, site, balancer)

    with team.account.hold("before", operation=LOAD_BALANCER.create_call) as create:
        team.commit(*objects).wait("Progressing")
        create.wait()
    app = team.app.wait()
    assert app.health() == {f"{it.kind}/{it.name}": HEALTHY for it in (team.config, *objects)}
    assert BUCKET.inventory(team.account) == sorted([plain.name, site.name])
    assert balancer.name in LOAD_BALANCER.inventory(team.account)
    live = balancer.get()
    managers = {(it["manager"], it["operation"]) for it in live["metadata"]["managedFields"]}
    assert (("argocd-controller", "Apply") in managers) == bool(options)
    # Git lacks these two fields. They are the CRD's defaults.
    assert live["spec"]["managementPolicies"] == ["*"]
    assert live["spec"]["forProvider"]["type"] == "application"

    before = syncs(app)
    BUCKET.set_tags(team.account, plain.name, BUCKET.tags(team.account, plain.name) | {"team": "x"})
    plain.repaired("tags")
    assert BUCKET.tags(team.account, plain.name)["team"] == "web"
    assert_stays_synced(app.wait())
    assert syncs(app) == before
    assert [it.get()["metadata"]["generation"] for it in objects] == [1, 1, 1]

    # An edit in the cluster does cause a sync, so self-heal was on and the diff is not blind.
    edit = {"spec": {"forProvider": {"tags": {"team": "edited"}}}}
    team.api.patch(BUCKET.qualified, plain.name, edit, team.namespace)
    eventually(
        lambda: plain.get()["spec"]["forProvider"]["tags"], equals={"team": "web"}, timeout=60
    )
    eventually(lambda: syncs(app) != before)


def test_a_lasting_failure_is_degraded_with_its_cause_until_a_commit_mends_it(team):
    taken = team.draft(BUCKET)
    BUCKET.create(team.account, taken.name)
    app = team.commit(taken).wait("Degraded")
    assert app.health()[f"Bucket/{taken.name}"] == ("Degraded", taken.stalled("NotOwned"))

    free = team.draft(BUCKET)
    team.commit(free).wait()
    assert BUCKET.inventory(team.account) == sorted([taken.name, free.name])


def test_a_rename_in_one_commit_keeps_the_bucket_and_its_file(team):
    old = team.draft(BUCKET, forceDestroy=True)
    team.commit(old).wait()
    s3 = team.account.client("s3")
    s3.put_object(Bucket=old.name, Key="report", Body=b"precious")

    new = team.draft(BUCKET, annotations={EXTERNAL_NAME: old.name}, forceDestroy=True)
    team.commit(new).wait()
    assert not old.exists()
    assert s3.get_object(Bucket=old.name, Key="report")["Body"].read() == b"precious"
    assert BUCKET.tags(team.account, old.name)[OWNER] == new.owner_tag
    assert (BUCKET.sent_deletes(team.account), new.status.get("lastLoss")) == ([], None)


def test_a_rename_across_sync_waves_keeps_the_buckets_and_a_removal_still_deletes(team):
    """Argo CD prunes the last wave first, and waits for it to go before it applies the next."""

    def bucket(wave, of=None):
        annotations = {"argocd.argoproj.io/sync-wave": str(wave)}
        return team.draft(BUCKET, of=of, annotations=annotations, forceDestroy=True)

    old, removed = [bucket(0), bucket(1)], bucket(1)
    team.commit(*old, removed).wait()
    new = [bucket(wave, of=it.name) for wave, it in enumerate(old)]
    team.commit(*new).wait()
    for each in (*old, removed):
        each.gone(timeout=60)
    assert BUCKET.inventory(team.account) == sorted(it.name for it in old)
    owners = [BUCKET.tags(team.account, it.name)[OWNER] for it in old]
    assert owners == [it.owner_tag for it in new]
    sent = BUCKET.sent_creates(team.account), BUCKET.sent_deletes(team.account)
    assert [len(calls) for calls in sent] == [3, 1]


def test_a_prune_deletes_a_bucket_unless_it_is_an_orphan_or_holds_data(team):
    deleted, full = team.draft(BUCKET), team.draft(BUCKET)
    orphan = team.draft(BUCKET, spec={"deletionPolicy": "Orphan"})
    team.commit(deleted, orphan, full).wait()
    s3 = team.account.client("s3")
    s3.put_object(Bucket=full.name, Key="report", Body=b"precious")

    app = team.commit()
    deleted.gone(timeout=60)
    orphan.gone()
    full.stalled(None, saying="is not empty")
    assert BUCKET.inventory(team.account) == sorted([orphan.name, full.name])
    # Argo CD runs no health check on an object that is being deleted, so the event has the cause.
    assert app.health()[f"Bucket/{full.name}"] == ("Progressing", "Pending deletion")

    s3.delete_object(Bucket=full.name, Key="report")
    full.gone(timeout=60)
    app.wait()
    assert BUCKET.inventory(team.account) == [orphan.name]


def test_the_actions_pause_resume_and_reconcile(team, argocd):
    it = team.draft(BUCKET, tags={"team": "web"})
    app = team.commit(it).wait()
    before = syncs(app)

    def offered():
        listed = json.loads(
            argocd.cli("app", "actions", "list", app.name, "--kind=Bucket", "-ojson")
        )
        return {each["Action"] for each in listed if not each["Disabled"]}

    def run(action):
        argocd.cli("app", "actions", "run", app.name, action, "--kind=Bucket")

    assert offered() == {"pause", "reconcile"}
    run("reconcile")
    eventually(lambda: it.status.get("lastHandledReconcileAt"))

    run("pause")
    app.wait("Suspended")
    assert offered() == {"resume"}
    BUCKET.set_tags(team.account, it.name, BUCKET.tags(team.account, it.name) | {"team": "x"})
    # Self-heal leaves the annotation alone, and so does the sync of a later commit.
    assert syncs(app.refresh().wait("Suspended")) == before
    other = team.draft(BUCKET)
    team.commit(it, other).wait("Suspended")
    other.ready()
    assert BUCKET.tags(team.account, it.name)["team"] == "x"

    argocd.cli(
        "app", "actions", "run", app.name, "resume", "--kind=Bucket", f"--resource-name={it.name}"
    )
    it.repaired("tags")
    app.wait()


def test_a_value_that_the_platform_cannot_follow_ends_the_sync_before_any_change(team):
    """Argo CD skips the chart's `lookup`. Without a ProviderConfig, no object reaches AWS."""
    app, source = team.app, team.app.manifest["spec"]["source"]
    shutil.copytree(REPOSITORY / CHART, app.repository.directory / source["path"])
    app.repository.commit("Add the platform")
    values = {"region": REGION, "zones": [f"{REGION}a", f"{REGION}c"], "ipFamily": "ipv6"}
    source["helm"] = {"releaseName": "shop", "valuesObject": values}
    app.apply().wait(health=None)
    network = [
        written(team, "VPC", "shop"),
        written(team, "RouteTable", "shop-public"),
        written(team, "EgressOnlyInternetGateway", "shop"),
    ]
    before = [each.get()["spec"] for each in network]

    values["ipFamily"] = "ipv4"
    app.apply()
    eventually(
        lambda: app.status.get("operationState", {}).get("message", ""),
        lambda message: "shop-fixed-values" in message and "immutable" in message,
        timeout=120,
    )
    assert [each.get()["spec"] for each in network] == before
    assert not any("deletionTimestamp" in each.get()["metadata"] for each in network)


def test_neither_a_prune_nor_deleting_the_application_removes_a_crd(
    cluster, argocd, release, windlass
):
    before = crds(cluster, ".windlass.dev")
    assert windlass.stop() == 0
    release.with_values(**SMALL, podDisruptionBudget={"enabled": False}).wait(health=None)
    assert cluster.api.find("PodDisruptionBudget", "windlass", NAMESPACE) is None

    argocd.cli("app", "delete", release.name, "--cascade", "--yes")
    eventually(
        lambda: cluster.api.find("Application", release.name, ARGOCD_NAMESPACE),
        equals=None,
        timeout=120,
    )
    assert cluster.api.find("Deployment", "windlass", NAMESPACE) is None
    assert crds(cluster, ".windlass.dev") == before
