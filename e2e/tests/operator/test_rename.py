"""A resource that a live object names is never deleted, so a rename in Git keeps it."""

import time

import pytest

from sandbox import eventually
from sandbox.operator import DEFAULT_WAITS
from tests.operator.kinds import BUCKET, BY_NAME
from tests.operator.manifests import after, come_up, ref, written
from tests.operator.pacing import rerun
from tests.operator.tenant import ADOPT_FROM, EXTERNAL_NAME, OWNER, Object, merged
from tests.parallel import together

pytestmark = [pytest.mark.any_cloud, pytest.mark.cloud_control]
DELAY = {"WINDLASS_DELETION_DELAY": "10s"}


@pytest.fixture
def delayed(operator):
    rerun(operator, "--poll=1s", env=DELAY)


def renamed(it, name, external_name=None):
    annotations = {EXTERNAL_NAME: external_name} if external_name else {}
    metadata = {"name": name, "annotations": annotations}
    return Object(it.tenant, merged(it.manifest, {"metadata": metadata}))


@pytest.mark.every_kind
@together
def test_an_object_that_is_pruned_before_its_new_name_is_applied_hands_over(tenant, kind, delayed):
    account = tenant.account
    old = tenant.example(kind).ready()
    new = tenant.draft(kind, rich=True, of=old.name)
    before, mark = (kind.snapshot(account, old.name), kind.inventory(account)), account.mark()

    old.delete().wait("Ready", "False", "Deleting")
    new.apply().ready().event("AdoptedExternalResource")
    old.gone()
    old.event("OrphanedExternalResource", saying=new.name, type_="Normal")
    assert (kind.snapshot(account, old.name), kind.inventory(account)) == before
    assert kind.belongs_to(account, old.name, new)
    assert [call for call in account.writes(mark) if kind.is_delete(call)] == []
    assert (old.warnings(), new.status.get("lastLoss")) == ([], None)

    # Its parts have changed owners too, so none is left behind.
    new.delete().gone()
    assert kind.inventory(account) == []


@together
def test_so_does_one_that_is_deleted_after_its_new_name_was_applied(tenant, kind):
    old = tenant.make(kind).ready()
    new = tenant.make(kind, of=old.name, annotations={"crossplane.io/poll-interval": "1h"})
    new.stalled("OwnedByAnother", saying="delete that object")
    old.delete().gone()
    new.ready()
    assert (len(kind.sent_creates(tenant.account)), kind.sent_deletes(tenant.account)) == (1, [])


@pytest.mark.with_mark
@together
def test_an_orphan_is_inherited_too(tenant, kind):
    old = tenant.make(kind, spec={"deletionPolicy": "Orphan"}).ready()
    old.delete().gone()
    new = tenant.make(kind, of=old.name).ready()
    assert kind.tags(tenant.account, old.name)[OWNER] == new.owner_tag


@together
def test_a_deletion_waits_for_an_object_that_cannot_take_over_yet(tenant, kind):
    old = tenant.make(kind).ready()
    watching = {"managementPolicies": ["Observe"]}
    observer = tenant.make(kind, of=old.name, spec=watching).ready()
    old.delete().wait("Reconciling", reason="InUse", saying=f"{observer.name} names the same")
    assert kind.sent_deletes(tenant.account) == []
    observer.delete()
    old.gone()
    assert kind.inventory(tenant.account) == []


@pytest.mark.sample("VPC", only=True)
@pytest.mark.aws_only("assigned ids")
@together
def test_adopt_from_names_a_resource_whose_id_is_not_in_git(tenant, kind):
    old = tenant.make(kind).ready()
    id_ = old.status["externalName"]
    fields = old.manifest["spec"]["forProvider"]
    new = tenant.make(kind, annotations={ADOPT_FROM: old.owner_tag}, **fields)
    new.stalled("OwnedByAnother")
    old.delete().gone()
    assert new.ready().status["externalName"] == id_


def test_the_same_name_in_another_account_is_another_resource(tenant, neighbour):
    kind = BY_NAME["Role"]
    old = tenant.make(kind).ready()
    elsewhere = {"providerConfigRef": {"name": neighbour.config.name}}
    tenant.make(kind, annotations={EXTERNAL_NAME: old.name}, spec=elsewhere).ready()
    old.delete().gone()
    assert (kind.inventory(tenant.account), kind.inventory(neighbour.account)) == ([], [old.name])


def test_a_cluster_and_its_add_on_are_renamed_in_one_commit(tenant):
    fields = BY_NAME["Cluster"].least(tenant.account, "prod")
    cluster = written(tenant, "Cluster", "prod", **fields)
    proxy = {"addonName": "kube-proxy", "resolveConflictsOnCreate": "OVERWRITE"}
    addon = written(tenant, "Addon", "proxy", clusterNameRef=ref(cluster), **proxy)
    come_up(cluster, addon)

    # The new add-on cannot derive its name until the new Cluster is there.
    main = renamed(cluster, "main", "prod")
    new = written(tenant, "Addon", "main-proxy", clusterNameRef=ref(main), **proxy).apply()
    new.wait("Reconciling", reason="ReferenceNotFound")
    addon.delete().wait("Reconciling", reason="InUse", saying="main-proxy")
    cluster.delete()
    come_up(main, new)
    addon.gone()
    cluster.gone()
    assert tenant.account.writes(operation="Delete*") == []


def test_by_default_each_deletion_of_a_chain_waits_the_same_ten_seconds(tenant, operator):
    rerun(operator, "--poll=1s", env=DEFAULT_WAITS)
    chain = [tenant.make(BUCKET)]
    for _ in range(2):
        chain.append(tenant.make(BUCKET, spec=after(chain[-1])))
    come_up(*chain)
    start = time.monotonic()
    for each in chain:
        each.delete()
    # All three wait at once. If each began only after its user had gone, it would say InUse.
    for each in chain:
        each.wait("Reconciling", reason="DeletionDelay")
    eventually(lambda: BUCKET.inventory(tenant.account), equals=[], timeout=60)
    # A deletion timestamp has whole seconds.
    assert BUCKET.sent_deletes(tenant.account)[0].time - start >= 9
