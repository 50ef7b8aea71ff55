"""Creating, keeping and deleting, whatever the kind."""

import base64

import pytest
from botocore.exceptions import ClientError

from sandbox import eventually
from sandbox.operator import CONSISTENCY_SECONDS
from tests.operator.kinds import BUCKET, GENERATED, LOAD_BALANCER
from tests.operator.tenant import EXTERNAL_NAME, OWNER, REGION, RUN, unique
from tests.parallel import together

pytestmark = [pytest.mark.any_cloud, pytest.mark.cloud_control]
# test_kinds.py or test_every_kind.py checks the same for each of AWS's kinds.
BUCKET_AND_OTHER_CLOUDS = pytest.mark.sample("Bucket")


@BUCKET_AND_OTHER_CLOUDS
@pytest.mark.with_mark
@together
def test_the_example_becomes_ready_and_then_nothing_is_written(tenant, kind):
    it = tenant.example(kind)
    as_applied = it.get()
    it.ready()

    mark = it.owner_tag
    assert kind.tags(tenant.account, it.name)[OWNER] == mark
    [create] = kind.sent_creates(tenant.account)
    assert (mark in str(create.params)) == kind.marked_by_create
    kind.assert_described(tenant.account, it.name, it.status)
    it.event("CreatedExternalResource")

    tenant.assert_quiet(kind, it.name)
    live = it.get()
    assert (live["spec"], live["metadata"]["generation"]) == (as_applied["spec"], 1)
    assert "annotations" not in live["metadata"]
    assert it.warnings() == []


@pytest.mark.one_kind
@together
def test_repeated_forced_applies_leave_the_generation_flat(tenant, kind):
    it = tenant.example(kind).ready()
    mark = tenant.account.mark()
    for _ in range(3):
        it.apply().passes(1)
    assert it.get()["metadata"]["generation"] == 1
    assert tenant.account.writes(mark) == []


@BUCKET_AND_OTHER_CLOUDS
@together
def test_delete_removes_the_resource_and_its_children(tenant, kind):
    it = tenant.example(kind).ready()
    assert it.name in kind.inventory(tenant.account)
    it.delete().gone()
    assert kind.inventory(tenant.account) == []
    it.event("DeletedExternalResource")


@together
def test_orphan_keeps_the_resource_and_needs_no_credentials(tenant, kind):
    every_action = ["Observe", "Create", "Update", "Delete"]
    it = tenant.example(kind, spec={"deletionPolicy": "Orphan", "managementPolicies": every_action})
    before = kind.snapshot(tenant.account, it.ready().name)
    tenant.api.delete("Secret", "aws", tenant.namespace)
    it.wait("Reconciling", reason="SecretNotFound")
    mark = tenant.account.mark()
    it.delete().gone()
    assert tenant.account.calls(mark) == []
    assert kind.snapshot(tenant.account, it.name) == before
    it.event("OrphanedExternalResource")


@BUCKET_AND_OTHER_CLOUDS
@pytest.mark.with_mark
@together
def test_an_orphan_is_ours_again_when_it_is_applied_again(tenant, kind):
    it = tenant.example(kind, spec={"deletionPolicy": "Orphan"}).ready()
    it.delete().gone()
    mark = tenant.account.mark()
    it.set_spec(deletionPolicy="Delete").ready()
    assert tenant.account.writes(mark) == []
    it.delete().gone()
    assert kind.inventory(tenant.account) == []


@pytest.mark.one_kind
@together
def test_a_policy_without_delete_and_a_config_that_forbids_it_both_keep_it(tenant, kind):
    limited = tenant.make(kind, spec={"managementPolicies": ["Observe", "Create", "Update"]})
    forbidden = tenant.make(kind).ready()
    limited.ready().delete().gone()
    tenant.config.set_spec(allow={"deletion": False})
    forbidden.delete().gone()
    assert kind.inventory(tenant.account) == sorted([limited.name, forbidden.name])


@BUCKET_AND_OTHER_CLOUDS
@together
def test_a_denied_read_or_delete_is_never_taken_for_gone(tenant, kind):
    it = tenant.make(kind).ready()
    with tenant.account.deny(operation=kind.delete_call):
        with tenant.account.deny(operation=kind.first_read):
            it.delete().stalled("AccessDenied", saying=kind.first_read)
        assert "Allow it" in it.stalled("AccessDenied", saying=kind.delete_call)
        assert it.conditions()["Ready"]["reason"] == "Deleting"
    it.gone()
    assert kind.inventory(tenant.account) == []


@pytest.mark.every_kind
@together
def test_a_resource_deleted_behind_our_back_is_made_again_with_a_warning(tenant, kind):
    it = tenant.example(kind).ready()
    before = kind.snapshot(tenant.account, it.name), kind.inventory(tenant.account)
    # Where that takes several calls, the operator may repair one before the next.
    eventually(lambda: kind.destroy(tenant.account, it.name), equals=None, ignoring=ClientError)
    it.event("VanishedExternalResource", type_="Warning")
    if not kind.is_made_again:
        it.stalled("Vanished")
        it.passes()
        assert len(kind.sent_creates(tenant.account)) == 1
        return
    it.ready()
    assert (kind.snapshot(tenant.account, it.name), kind.inventory(tenant.account)) == before
    tenant.assert_quiet(kind, it.name)
    assert "does not bring back" in it.status["lastLoss"]["message"]


@together
def test_the_children_of_a_vanished_resource_are_still_deleted(tenant, kind):
    it = tenant.example(kind).ready().pause()
    kind.destroy(tenant.account, it.name)
    it.delete()
    resume = {"metadata": {"annotations": {"crossplane.io/paused": None}}}
    tenant.api.patch(kind.qualified, it.name, resume, tenant.namespace)
    it.gone()
    assert kind.inventory(tenant.account) == []
    assert len(kind.sent_creates(tenant.account)) == 1


@pytest.mark.with_tags
@pytest.mark.one_kind
@together
def test_a_repair_names_the_field_with_both_values_every_time(tenant, kind):
    it = tenant.make(kind, tags={"team": "web"}).ready()
    for wrong in ("a", "b", "a", "b", "a"):
        kind.add_tags(tenant.account, it.name, {"team": wrong})
        expected = {"field": f"{kind.tags_path}.team", "actual": wrong, "desired": "web"}
        eventually(lambda: it.repaired(kind.tags_path), equals=expected)
    it.event("UpdatedExternalResource", saying=f"{kind.tags_path}.team: b -> web")
    assert it.warnings() == []


@pytest.mark.with_tags
@together
def test_a_write_that_never_takes_effect_is_reported_and_backed_off(tenant, kind):
    it = tenant.make(kind, tags={"team": "web"}).ready()
    with tenant.account.ignore() as ignored:
        kind.add_tags(tenant.account, it.name, {"team": "ops"})
        it.stalled("IneffectiveWrite", saying=f"{kind.tags_path}.team", timeout=120)
        tenant.polls(kind, it.name)
        assert len(ignored.calls()) == 3
        assert it.status["drift"] == [
            {"field": f"{kind.tags_path}.team", "actual": "ops", "desired": "web"}
        ]
        assert "lastRepair" not in it.status
    it.passes(1)
    it.ready()
    assert kind.user_tags(tenant.account, it.name) == {"team": "web"}


@pytest.mark.with_tags
@pytest.mark.aws_only("defaultTags and ignoreTags")
@together
def test_tags_left_out_are_not_managed_and_a_set_spares_ignored_ones(tenant, kind):
    ignore = {"keys": ["backup"], "keyPrefixes": ["finops/"]}
    tenant.config.set_spec(defaultTags={"cost": "1"}, ignoreTags=ignore)
    it = tenant.make(kind).ready()
    spared = {"backup": "daily", "finops/x": "y"}
    kind.add_tags(tenant.account, it.name, spared | {"stray": "z"})
    spared |= kind.plant_reserved_tags(tenant.account, it.name)
    tenant.assert_quiet(kind, it.name)

    it.declare(tags={}).ready()
    assert kind.user_tags(tenant.account, it.name) == spared | {"cost": "1"}
    it.declare(**{kind.tags_path: None}).ready()
    tenant.config.set_spec(defaultTags=None)
    eventually(lambda: kind.user_tags(tenant.account, it.name), equals=spared)


@pytest.mark.with_tags
@together
def test_a_removed_field_goes_back_to_its_default_only_once(tenant, kind):
    it = tenant.make(kind, tags={"team": "web"}).ready()
    it.declare(**{kind.tags_path: None}).ready()
    kind.add_tags(tenant.account, it.name, {"team": "ops"})
    tenant.assert_quiet(kind, it.name)
    assert kind.user_tags(tenant.account, it.name) == {"team": "ops"}


@pytest.mark.with_tags
@pytest.mark.one_kind
@together
def test_a_pause_stops_repairs_and_deletion(tenant, kind):
    it, witness = tenant.make(kind, tags={"team": "web"}).ready(), tenant.make(kind)
    it.pause().event("ReconciliationPaused")
    mark = tenant.account.mark()
    kind.add_tags(tenant.account, it.name, {"team": "ops"})
    it.delete()
    tenant.polls(kind, witness.name)
    assert tenant.calls_about(kind, it.name, mark) == []
    assert it.exists()
    it.resume().gone()
    assert kind.inventory(tenant.account) == [witness.name]


@pytest.mark.one_kind
@together
def test_an_empty_policy_list_pauses_too(tenant, kind):
    it = tenant.make(kind, spec={"managementPolicies": []})
    it.wait("Synced", "False", "ReconcilePaused")
    it.delete().gone()
    assert tenant.account.calls(operation=kind.first_read) == []


@pytest.mark.with_tags
@together
def test_without_update_the_first_settings_land_and_later_drift_stands(tenant, kind):
    policies = {"managementPolicies": ["Observe", "Create", "Delete"]}
    reference = tenant.example(kind, tags={"team": "web"}).ready()
    it = tenant.example(kind, spec=policies, tags={"team": "web"}).ready()
    assert kind.snapshot(tenant.account, it.name) == kind.snapshot(tenant.account, reference.name)
    kind.add_tags(tenant.account, it.name, {"team": "ops"})
    drift = [{"field": f"{kind.tags_path}.team", "actual": "ops", "desired": "web"}]
    eventually(lambda: it.status.get("drift"), equals=drift)
    tenant.assert_quiet(kind, it.ready().name)


@pytest.mark.with_tags
@pytest.mark.one_kind
@together
def test_the_poll_interval_annotation_and_a_reconcile_request(tenant, kind):
    slow = {"crossplane.io/poll-interval": "1h"}
    it = tenant.make(kind, annotations=slow, tags={"team": "web"}).ready()
    witness = tenant.make(kind, annotations={"crossplane.io/poll-interval": "soon"})
    # By now the reconcile that made it Ready has ended.
    tenant.polls(kind, witness.ready().name, 1)
    kind.add_tags(tenant.account, it.name, {"team": "ops"})
    tenant.polls(kind, witness.name)
    assert kind.user_tags(tenant.account, it.name) == {"team": "ops"}
    it.passes(1)
    assert kind.user_tags(tenant.account, it.ready().name) == {"team": "web"}
    it.event("ReconcileRequestHandled")


@pytest.mark.with_tags
@together
def test_a_restart_writes_nothing_and_catches_up_with_what_it_missed(tenant, kind, operator):
    steady, drifted, doomed = (tenant.example(kind, tags={"team": "web"}) for _ in range(3))
    for each in (steady, drifted, doomed):
        each.ready()
    tenant.polls(kind, steady.name, 1)
    assert operator.stop() == 0
    kind.add_tags(tenant.account, drifted.name, {"team": "ops"})
    doomed.delete()
    cloud, kubernetes = tenant.account.mark(), tenant.cluster.mark()
    operator.start(*RUN)
    drifted.repaired(f"{kind.tags_path}.team")
    doomed.gone()
    tenant.polls(kind, steady.name)
    assert doomed.name not in kind.inventory(tenant.account)
    assert tenant.calls_about(kind, steady.name, cloud, write=True) == []
    assert [w for w in tenant.kubernetes_writes(kubernetes) if steady.name in w.name] == []


@BUCKET_AND_OTHER_CLOUDS
@together
def test_a_kill_during_the_create_leaves_one_resource(tenant, kind, operator):
    with tenant.account.hold("after", operation=kind.create_call) as create:
        it = tenant.example(kind)
        create.wait()
        assert it.status["record"]["stage"] == "Requested"
        assert it.get()["metadata"]["finalizers"] == ["windlass.dev/managed"]
        operator.kill()
    operator.start(*RUN)
    it.ready(timeout=60)
    # Cloud Control is asked again, with the same client token.
    sent = kind.accepted_creates if kind in GENERATED else lambda it: len(kind.sent_creates(it))
    assert sent(tenant.account) == 1


@pytest.mark.with_mark
@together
def test_an_unanswered_create_is_given_time_to_show_even_for_a_deletion(tenant, kind, operator):
    with tenant.account.hold("before", operation=kind.create_call) as create:
        it = tenant.make(kind)
        create.wait()
        operator.kill()
        it.delete()
        # On a busy machine, the tests' short window could pass before the operator is up.
        operator.start(*RUN, env={"WINDLASS_CONSISTENCY_WINDOW": None})
        it.wait("Reconciling", reason="Settling", timeout=60)
    it.gone()
    assert kind.inventory(tenant.account) == []
    assert len(kind.sent_deletes(tenant.account)) == 1


@together
def test_an_edit_that_would_change_the_identity_stops_the_object(tenant, neighbour, kind):
    it = tenant.make(kind).ready()
    name = it.status["externalName"]
    other = name[:-4] + "0000" if kind.naming == "assigned" else unique()
    # A name that comes from the spec alone leaves the annotation nothing to say.
    has_a_say = kind.naming != "derived" or kind.named_after_object
    message = it.annotate(EXTERNAL_NAME, other).stalled(
        "IdentityChanged" if has_a_say else "InvalidName"
    )
    assert name in message
    assert other in message
    it.annotate(EXTERNAL_NAME, None).ready()

    it.set_spec(providerConfigRef={"name": neighbour.config.name})
    it.annotate(EXTERNAL_NAME, other if has_a_say else None)
    it.stalled("IdentityChanged", saying=neighbour.account.id)
    assert kind.inventory(tenant.account) == [it.name]
    it.delete().gone()
    assert kind.inventory(tenant.account) == []
    assert neighbour.account.writes() == []


@pytest.mark.aws_only("its keys")
@together
def test_the_connection_secret_is_kept_right_and_goes_with_the_object(tenant, kind):
    def secret(name):
        found = tenant.api.find("Secret", name, tenant.namespace)
        return found and {k: base64.b64decode(v).decode() for k, v in found["data"].items()}

    it = tenant.make(kind, spec={"writeConnectionSecretToRef": {"name": "one"}}).ready()
    details = secret("one")
    usual = {
        "id": kind.external_name(tenant.account, it.name),
        "arn": it.status["atProvider"].get("arn"),
        "region": REGION if "region" in it.manifest["spec"]["forProvider"] else None,
    }
    assert {key: details.get(key) for key in usual} == usual
    if kind in (BUCKET, LOAD_BALANCER):
        assert set(details) == {*usual, "endpoint"}
    tenant.assert_quiet(kind, it.name)
    tenant.api.patch("Secret", "one", {"stringData": {"arn": "x"}}, tenant.namespace)
    eventually(lambda: secret("one"), equals=details)

    credentials = secret("aws")
    it.set_spec(writeConnectionSecretToRef={"name": "aws"}).stalled("SecretNotOwned")
    assert secret("aws") == credentials
    it.set_spec(writeConnectionSecretToRef={"name": "two"}).ready()
    assert (secret("one"), secret("two")) == (None, details)
    it.delete().gone()
    eventually(lambda: secret("two"), equals=None, timeout=60)


@together
def test_denied_access_is_reported_and_recovers(tenant, kind):
    with tenant.account.deny(operation=kind.create_call) as denied:
        it = tenant.make(kind)
        message = it.stalled("AccessDenied", saying=kind.create_call)
        if kind in GENERATED:
            # No read of such a kind names an object that has no resource yet.
            denied.wait(4)
        else:
            tenant.polls(kind, it.name)
        assert it.warnings() == [message]
    # A NAT gateway's address was allocated before the refusal, and is given time to show.
    it.ready(timeout=CONSISTENCY_SECONDS + 30)


@together
def test_a_brief_throttle_changes_no_condition(tenant, kind):
    it = tenant.make(kind).ready()
    tenant.polls(kind, it.name, 1)
    mark = tenant.cluster.mark()
    with tenant.account.throttle(operation=kind.first_read, times=6) as throttle:
        throttle.wait(6)
    tenant.polls(kind, it.name, 2)
    assert tenant.kubernetes_writes(mark) == []


@together
def test_a_stale_absent_after_a_slow_create_does_not_release_the_object(tenant, neighbour, kind):
    witness = neighbour.make(kind).ready()
    with tenant.account.hold("before", operation=kind.create_call) as create:
        it = tenant.make(kind, annotations={"crossplane.io/poll-interval": "1h"})
        create.wait()
        neighbour.polls(kind, witness.name, 8)
    it.event("CreatedExternalResource")
    with kind.seem_absent(tenant.account) as read:
        it.delete().gone()
        assert read.calls()
    assert kind.inventory(tenant.account) == []
