"""Windlass touches only what it owns, whatever the kind.

An object meets a resource whose id AWS picked only by naming that id, or through an owner tag.
"""

import pytest

from sandbox import eventually
from sandbox.operator import CONSISTENCY_SECONDS
from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.tenant import ADOPT_FROM, EXTERNAL_NAME, OWNER, RUN
from tests.parallel import together

pytestmark = [pytest.mark.any_cloud, pytest.mark.cloud_control]


def assert_never_touched(tenant, kind, id_):
    assert [call for call in tenant.account.writes() if id_ in str(call.params)] == []
    assert len(kind.inventory(tenant.account)) == 1


@pytest.mark.with_tags
@together
def test_an_unmarked_resource_is_refused_and_survives_the_object(tenant, kind):
    existing = kind.someone_elses(tenant.account)
    it = tenant.make(kind, existing, of=existing, tags={"team": "web"})
    message = it.stalled("NotOwned")
    assert "adoptionPolicy: IfUnowned" in message
    assert "allow.adoption: true" in message
    assert it.conditions()["Synced"]["reason"] == "NotOwned"
    assert it.conditions()["Ready"]["status"] == "False"
    assert "atProvider" not in it.status
    tenant.assert_quiet(kind, existing)
    it.delete().gone()
    assert tenant.account.writes() == []


@pytest.mark.with_tags
@together
def test_adoption_needs_the_object_and_the_provider_config_to_agree(tenant, kind):
    existing = kind.someone_elses(tenant.account)
    it = tenant.make(
        kind, existing, of=existing, spec={"adoptionPolicy": "IfUnowned"}, tags={"team": "web"}
    )
    assert "adoptionPolicy" not in it.stalled("NotOwned", saying="allow.adoption: true")
    assert tenant.account.writes() == []
    tenant.config.set_spec(allow={"adoption": True})
    it.ready().event("AdoptedExternalResource")
    assert kind.user_tags(tenant.account, existing) == {"team": "web"}
    tenant.assert_quiet(kind, existing)
    it.delete().gone()
    assert kind.inventory(tenant.account) == []


@pytest.mark.with_mark
@together
def test_another_owners_resource_moves_only_by_naming_that_owner(tenant, kind):
    tenant.config.set_spec(allow={"adoption": True})
    first = tenant.example(kind).ready()
    owner, before = kind.tags(tenant.account, first.name)[OWNER], kind.inventory(tenant.account)
    state, mark = kind.snapshot(tenant.account, first.name), tenant.account.mark()

    second = tenant.example(kind, of=first.name, spec={"adoptionPolicy": "IfUnowned"})
    assert f"{ADOPT_FROM}: {owner}" in second.stalled("OwnedByAnother")
    assert second.conditions()["Synced"]["reason"] == "OwnedByAnother"
    assert tenant.account.writes(mark) == []

    second.annotate(ADOPT_FROM, owner).ready()
    first.stalled("OwnedByAnother", saying=second.name)
    tenant.assert_quiet(kind, first.name)
    mark = tenant.account.mark()
    first.delete().gone()
    assert tenant.account.writes(mark) == []
    assert kind.inventory(tenant.account) == before
    assert kind.snapshot(tenant.account, first.name) == state
    second.annotate(ADOPT_FROM, None).delete().gone()
    assert kind.inventory(tenant.account) == []


@pytest.mark.with_mark
@together
def test_another_installations_resource_is_taken_over_only_by_the_flag(tenant, kind, operator):
    it = tenant.draft(kind)
    kind.create(tenant.account, it.name)
    twin = "old-cluster/" + it.owner_tag.partition("/")[2]
    kind.set_tags(tenant.account, it.name, {OWNER: twin})
    it.apply().stalled("OwnedByAnother", saying="--take-over-from old-cluster")
    operator.stop()
    operator.start(*RUN, "--take-over-from", "old-cluster")
    it.ready()
    assert kind.tags(tenant.account, it.name)[OWNER] != twin


@pytest.mark.aws_only("nothing tells a container from its namesake")
@pytest.mark.with_mark
@together
def test_a_missing_owner_tag_on_the_same_resource_is_drift(tenant, kind):
    it = tenant.make(kind, **kind.tagged(team="web")).ready()
    before = kind.tags(tenant.account, it.name)
    kind.set_tags(tenant.account, it.name, {})
    if not kind.outlives_its_mark:
        it.stalled("NotOwned")
        assert [call.operation for call in tenant.account.writes()] == [kind.create_call]
        return
    assert it.repaired(f"tags.{OWNER}")["desired"] == before[OWNER]
    assert kind.tags(tenant.account, it.ready().name) == before


@pytest.mark.with_mark
@together
def test_a_namesake_made_by_hand_is_not_the_recorded_resource(tenant, kind):
    it = tenant.make(kind).ready()
    # A bucket's creation date is in whole seconds.
    tenant.polls(kind, it.name)
    it.pause()
    kind.destroy(tenant.account, it.name)
    kind.create(tenant.account, it.name)
    mark = tenant.account.mark()
    if kind.naming == "assigned":
        # It has another id, so the object takes its own for lost, and never looks at this one.
        lookalike = kind.external_name(tenant.account, it.name)
        it.resume().event("VanishedExternalResource")
        it.passes(1)
        assert it.status["externalName"] != lookalike
        it.delete().gone()
        assert_never_touched(tenant, kind, lookalike)
    else:
        it.resume().stalled("NotOwned")
        it.delete().gone()
        assert tenant.account.writes(mark) == []


@together
def test_success_from_a_create_does_not_prove_ownership(tenant, kind):
    if kind.naming == "assigned":
        # No create can return another's id. One made meanwhile must not pass for the result.
        with tenant.account.hold("before", operation=kind.create_call) as held:
            it = tenant.make(kind)
            held.wait()
            lookalike = kind.external_name(tenant.account, kind.someone_elses(tenant.account))
        assert it.ready().status["externalName"] != lookalike
        it.delete().gone()
        assert_never_touched(tenant, kind, lookalike)
        return

    # Both S3 in us-east-1 and ELBv2 answer success for something that is already there.
    succeeds = kind in (BUCKET, LOAD_BALANCER)
    region = {"region": "us-east-1"} if succeeds else {}
    with tenant.account.hold("before", operation=kind.create_call) as held:
        it = tenant.make(kind, **region, **kind.tagged(team="web"))
        kind.race(tenant.account, held.wait())
    it.stalled("NotOwned", timeout=CONSISTENCY_SECONDS + 30)
    it.delete().gone()
    [write] = tenant.account.writes()
    assert write.operation == kind.create_call
    assert write.status == 200 or not succeeds


@pytest.mark.with_tags
@together
def test_observing_needs_no_ownership_and_reports_drift(tenant, kind):
    existing = kind.someone_elses(tenant.account)
    observe = {"managementPolicies": ["Observe"]}
    it = tenant.make(kind, existing, of=existing, spec=observe, tags={"team": "web"}).ready()
    assert it.status["drift"] == [
        {"field": f"{kind.tags_path}.team", "actual": "theirs", "desired": "web"},
        *({"field": f"{part}.tags.team", "desired": "web"} for part in kind.tagged_parts),
    ]
    kind.assert_described(tenant.account, existing, it.status)
    tenant.assert_quiet(kind, existing)

    missing = tenant.make(kind, spec=observe)
    missing.stalled("NotFound", saying="does not exist")
    it.delete().gone()
    missing.delete().gone()
    assert tenant.account.writes() == []


@pytest.mark.with_tags
@together
def test_the_observe_only_flag_stops_every_cloud_write(tenant, kind, operator):
    drifted, doomed = (tenant.make(kind, tags={"team": "web"}).ready() for _ in range(2))
    operator.stop()
    operator.start(*RUN, "--observe-only")
    mark = tenant.account.mark()
    kind.add_tags(tenant.account, drifted.name, {"team": "ops"})
    eventually(lambda: drifted.status.get("drift"))
    doomed.delete().stalled("ObserveOnly")
    tenant.make(kind).stalled("NotFound", saying="--observe-only")
    assert tenant.account.writes(mark) == []


@pytest.mark.sample("VPC", "Zone")
@pytest.mark.aws_only("assigned ids")
@pytest.mark.with_mark
@together
def test_an_id_that_names_nothing_is_never_replaced_by_a_new_resource(tenant, kind):
    existing = kind.someone_elses(tenant.account)
    it = tenant.draft(kind, existing, of=existing)
    kind.destroy(tenant.account, existing)
    it.apply()
    if kind.naming == "assigned":
        it.stalled("NotFound", saying="remove it to create one")
        assert tenant.account.writes() == []
        it.annotate(EXTERNAL_NAME, None)
    it.ready()
    assert kind.tags(tenant.account, it.name)[OWNER] == it.owner_tag


@pytest.mark.one_kind
@together
def test_an_object_that_never_owned_anything_can_go_without_credentials(tenant, kind):
    it = tenant.make(kind, spec={"providerConfigRef": {"name": "nowhere"}})
    it.wait("Reconciling", reason="ProviderConfigNotFound")
    it.delete().gone()


@pytest.mark.with_mark
@together
def test_a_claim_is_recorded_first_so_a_crash_cannot_forget_it(tenant, kind, operator):
    existing = kind.someone_elses(tenant.account)
    tenant.config.set_spec(allow={"adoption": True})
    with tenant.account.hold("after", write=True) as claim:
        it = tenant.make(kind, existing, of=existing, spec={"adoptionPolicy": "IfUnowned"})
        claim.wait()
        operator.kill()
    with tenant.account.deny(operation=kind.first_read):
        it.delete()
        operator.start(*RUN)
        it.stalled("AccessDenied", timeout=60)
    it.gone()
    assert kind.inventory(tenant.account) == []


@pytest.mark.with_mark
@together
def test_a_claim_that_is_denied_owns_nothing(tenant, kind):
    existing = kind.someone_elses(tenant.account)
    tenant.config.set_spec(allow={"adoption": True})
    with tenant.account.deny(write=True):
        it = tenant.make(kind, existing, of=existing, spec={"adoptionPolicy": "IfUnowned"})
        it.stalled("AccessDenied")
        it.delete().gone()
    assert kind.sent_deletes(tenant.account) == []


@pytest.mark.one_kind
@together
def test_adoption_needs_the_update_policy(tenant, kind):
    existing = kind.someone_elses(tenant.account)
    tenant.config.set_spec(allow={"adoption": True})
    spec = {"adoptionPolicy": "IfUnowned", "managementPolicies": ["Observe", "Create", "Delete"]}
    tenant.make(kind, existing, of=existing, spec=spec).stalled("NotOwned", saying="Add Update")
    assert tenant.account.writes() == []


@pytest.mark.with_mark
@together
def test_two_objects_that_adopt_from_each_other_do_not_fight(tenant, kind):
    tenant.config.set_spec(allow={"adoption": True})
    first = tenant.make(kind).ready()
    owner = kind.tags(tenant.account, first.name)[OWNER]
    second = tenant.make(kind, of=first.name, annotations={ADOPT_FROM: owner}).ready()
    first.annotate(ADOPT_FROM, kind.tags(tenant.account, first.name)[OWNER])
    first.stalled("OwnedByAnother", saying="name each other")
    tenant.assert_quiet(kind, first.name)
    second.annotate(ADOPT_FROM, None)
    first.ready()
