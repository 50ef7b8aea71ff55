"""What a GitOps tool does to objects: applying them again and again, pruning, and waiting."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from sandbox import eventually
from tests.operator.tenant import merged, unique
from tests.parallel import together

CLIENT_SIDE = ()
SERVER_SIDE = ("--server-side", "--force-conflicts", "--field-manager=argocd-controller")
CONNECTED = {"writeConnectionSecretToRef": {"name": "connection"}}
TRACKING = {
    "labels": {"app.kubernetes.io/instance": "infrastructure"},
    "annotations": {
        "argocd.argoproj.io/tracking-id": "infrastructure:tracked",
        "argocd.argoproj.io/sync-wave": "1",
    },
}


def kubectl(tenant, *arguments, manifests, check=True):
    documents = yaml.safe_dump_all(manifests)
    return tenant.cluster.kubectl(*arguments, "-f", "-", input=documents, check=check)


@pytest.mark.parametrize("mode", [CLIENT_SIDE, SERVER_SIDE], ids=["client-side", "server-side"])
@together
def test_repeated_syncs_leave_no_diff_and_cause_no_write(tenant, kind, mode):
    it = tenant.draft(kind, rich=True, spec=CONNECTED)
    git = [tenant.config.manifest, it.manifest]

    def diff(how, manifests):
        done = kubectl(tenant, "diff", *how, manifests=manifests, check=False)
        return done.returncode, done.stdout

    kubectl(tenant, "apply", *mode, manifests=git)
    it.ready().event("CreatedExternalResource")
    eventually(lambda: tenant.config.status.get("users"), equals=1)
    tenant.polls(kind, it.name, 1)

    cloud, kubernetes, before = tenant.account.mark(), tenant.cluster.mark(), it.get()
    for _ in range(2):
        kubectl(tenant, "apply", *mode, manifests=git)
    assert diff(CLIENT_SIDE, git) == diff(SERVER_SIDE, git) == (0, "")
    tenant.polls(kind, it.name, 2)
    assert it.get() == before
    assert [each.get()["metadata"]["generation"] for each in (tenant.config, it)] == [1, 1]
    assert tenant.account.writes(cloud) == []
    assert tenant.kubernetes_writes(kubernetes) == []

    status, shown = diff(mode, [merged(it.manifest, {"spec": {"deletionPolicy": "Orphan"}})])
    assert (status, "+  deletionPolicy: Orphan" in shown) == (1, True), "a real edit must show"


@together
def test_tracking_marks_are_neither_changed_nor_copied_and_there_is_one_manager(tenant, kind):
    it = tenant.draft(kind, spec=CONNECTED).change({"metadata": TRACKING}).ready()
    live = it.get()
    secret = tenant.api.get("Secret", "connection", tenant.namespace)
    event = it.event("CreatedExternalResource")

    assert {key: live["metadata"][key] for key in TRACKING} == TRACKING
    copies = json.dumps([secret["metadata"], event["metadata"], kind.tags(tenant.account, it.name)])
    assert [key for marks in TRACKING.values() for key in marks if key in copies] == []

    # Argo CD never prunes an object that has an owner, so only what is generated may have one.
    [owner] = secret["metadata"]["ownerReferences"]
    assert (owner["uid"], owner["controller"]) == (live["metadata"]["uid"], True)
    for declared in (live, tenant.config.ready().get()):
        assert "ownerReferences" not in declared["metadata"]
        fields = declared["metadata"]["managedFields"]
        assert {each["manager"] for each in fields} == {"sandbox", "windlass"}
        assert {each["manager"] for each in fields if "f:spec" in each["fieldsV1"]} == {"sandbox"}
    assert {each["manager"] for each in secret["metadata"]["managedFields"]} == {"windlass"}


@together
def test_a_foreground_prune_of_everything_at_once_finishes(tenant, kind):
    base = tenant.example(kind, spec=CONNECTED)
    spec = {
        "dependsOn": [{"kind": base.kind, "name": base.name}],
        "writeConnectionSecretToRef": {"name": "other"},
    }
    user = tenant.make(kind, spec=spec).ready()
    secrets = ["aws", "connection", "other"]

    def remaining():
        return [each["metadata"]["name"] for each in tenant.api.list("Secret", tenant.namespace)]

    # A stored password is not in Git, so no prune deletes it. It must go with its resource.
    assert [name for name in remaining() if "-password-" not in name] == secrets
    # The worst order: each thing is deleted before what needs it, and all before the cloud answers.
    with tenant.account.hold("before", write=True) as deletion:
        for name in secrets:
            tenant.api.delete("Secret", name, tenant.namespace, propagation="Foreground")
        for each in (tenant.config, base, user):
            each.delete(propagation="Foreground")
        deletion.wait()
        assert tenant.config.exists()
    for each in (user, base, tenant.config):
        each.gone()
    eventually(remaining, equals=[])
    assert kind.inventory(tenant.account) == []


def helm_for(tenant, tmp_path):
    """A function that installs or upgrades a chart of the given objects, with `--wait`."""
    chart = tmp_path / tenant.namespace
    (chart / "templates").mkdir(parents=True)
    (chart / "Chart.yaml").write_text("{apiVersion: v2, name: infrastructure, version: 1.0.0}")
    release = (unique(), str(chart), "--namespace", tenant.namespace)

    def upgrade(*manifests, timeout):
        (chart / "templates/objects.yaml").write_text(yaml.safe_dump_all(manifests))
        options = ("--install", "--wait", f"--timeout={timeout}")
        return tenant.cluster.helm("upgrade", *release, *options, check=False)

    return upgrade


@pytest.mark.sample("Bucket", "LoadBalancer")
@together
def test_helm_waits_until_an_object_is_ready(tenant, kind, tmp_path):
    it, helm_wait = tenant.draft(kind), helm_for(tenant, tmp_path)
    with ThreadPoolExecutor() as background:
        with tenant.account.hold("before", operation=kind.create_call) as create:
            impatient = helm_wait(it.manifest, timeout="2s")
            assert impatient.returncode == 1
            assert f"{it.name} not ready. status: InProgress" in impatient.stderr
            create.wait()
            patient = background.submit(helm_wait, it.manifest, timeout="60s")
            pending = {"namespace": tenant.namespace, "labels": "status=pending-upgrade"}
            eventually(lambda: tenant.api.list("Secret", **pending), what="Helm to be under way")
            assert not patient.done()
        assert patient.result().returncode == 0
    assert it.conditions()["Ready"]["status"] == "True"


@pytest.mark.sample("Bucket", "LoadBalancer")
@pytest.mark.with_tags
@together
def test_helm_fails_on_an_edit_that_stalls_although_the_object_stays_ready(tenant, kind, tmp_path):
    it, helm_wait = tenant.draft(kind), helm_for(tenant, tmp_path)
    assert helm_wait(it.manifest, timeout="60s").returncode == 0
    edited = merged(it.manifest, {"spec": {"forProvider": {"tags": {"team": "web"}}}})
    with tenant.account.deny(write=True):
        failed = helm_wait(edited, timeout="20s")
        conditions = it.conditions()
    assert failed.returncode == 1
    assert f"{it.name} not ready. status: Failed" in failed.stderr
    assert conditions["Stalled"]["message"] in failed.stderr
    assert "deadline exceeded" not in failed.stderr
    assert conditions["Ready"]["status"] == "True"
