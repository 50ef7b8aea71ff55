"""The promises that rest on a kind's own code, folded into two lives, for every kind."""

import pytest

from sandbox import eventually
from tests.operator.tenant import ADOPT_FROM, OWNER
from tests.parallel import together

pytestmark = [pytest.mark.every_kind, pytest.mark.cloud_control]


def is_made_once_with_its_mark_although_the_reply_is_lost(tenant, kind, it):
    account = tenant.account
    with account.lose_reply(operation=kind.create_call, times=1) as lost:
        it.apply().ready()
    [create] = lost.calls()
    assert (it.owner_tag in str(create.params)) == kind.marked_by_create
    assert kind.accepted_creates(account) == 1
    assert kind.inventory(account).count(it.name) == 1
    assert kind.belongs_to(account, it.name, it)
    kind.assert_described(account, it.name, it.status)
    it.event("CreatedExternalResource")


def is_quiet_with_its_spec_untouched(tenant, kind, it):
    tenant.assert_quiet(kind, it.name)
    metadata = it.get()["metadata"]
    assert (metadata["generation"], metadata.get("annotations")) == (1, None)


def has_its_tags_and_its_mark_put_back(tenant, kind, it):
    before = kind.tags(tenant.account, it.name)
    it.pause()
    kind.set_tags(tenant.account, it.name, {"team": "ops", "stray": "x"} if kind.takes_tags else {})
    if kind.outlives_its_mark:
        assert it.resume().repaired(f"tags.{OWNER}")["desired"] == it.owner_tag
    else:
        it.resume().stalled("NotOwned")
        kind.add_tags(tenant.account, it.name, {OWNER: it.owner_tag})
        it.repaired("tags.team")
    assert kind.tags(tenant.account, it.ready().name) == before


def is_orphaned_and_found_again(tenant, kind, it):
    before, mark = kind.snapshot(tenant.account, it.name), tenant.account.mark()
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    it.set_spec(deletionPolicy="Delete").ready()
    assert tenant.account.writes(mark) == []
    assert kind.snapshot(tenant.account, it.name) == before


def is_orphaned_and_adopted_again(tenant, kind, it):
    """The proof of ownership goes with the object, so the next one has to ask."""
    account, mark = tenant.account, tenant.account.mark()
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    pointer = {"annotations": kind.pointer(account, it.name, it.name)}
    it.change({"metadata": pointer, "spec": {"deletionPolicy": "Delete"}}).stalled("NotOwned")
    it.delete().gone()
    it.set_spec(adoptionPolicy="IfUnowned").stalled("NotOwned", saying="allow.adoption: true")
    tenant.config.set_spec(allow={"adoption": True})
    it.ready().event("AdoptedExternalResource")
    assert kind.belongs_to(account, it.name, it)
    assert account.writes(mark) == []


def is_let_go_only_when_it_is_gone(tenant, kind, it):
    with tenant.account.deny(operation=kind.delete_call):
        with tenant.account.deny(operation=kind.first_read):
            it.delete().stalled("AccessDenied", saying=kind.first_read)
        it.stalled("AccessDenied", saying=kind.delete_call)
    it.gone()
    assert kind.inventory(tenant.account) == []
    it.event("DeletedExternalResource")


@together
def test_a_resource_is_made_kept_orphaned_and_deleted(tenant, kind):
    it = tenant.draft(kind, rich=True, **kind.tagged(team="web"))
    is_made_once_with_its_mark_although_the_reply_is_lost(tenant, kind, it)
    is_quiet_with_its_spec_untouched(tenant, kind, it)
    if kind.is_marked:
        has_its_tags_and_its_mark_put_back(tenant, kind, it)
        is_orphaned_and_found_again(tenant, kind, it)
    else:
        is_orphaned_and_adopted_again(tenant, kind, it)
    is_let_go_only_when_it_is_gone(tenant, kind, it)


@pytest.mark.with_mark
@together
def test_a_resource_of_another_or_of_nobody_is_untouched_until_it_is_adopted(tenant, kind):
    account = tenant.account
    tenant.config.set_spec(allow={"adoption": True})
    name = kind.someone_elses(account)
    it = tenant.draft(kind, name, of=name, **kind.tagged(team="web"))
    it.apply().stalled("NotOwned")
    it.delete().gone()

    other = f"elsewhere/{kind.kind}/theirs/{name}"
    kind.add_tags(account, name, {OWNER: other})
    it.set_spec(adoptionPolicy="IfUnowned").stalled(
        "OwnedByAnother", saying=f"{ADOPT_FROM}: {other}"
    )
    it.delete().gone()
    assert account.writes() == []

    kind.set_tags(account, name, kind.user_tags(account, name))
    it.apply().ready().event("AdoptedExternalResource")
    kind.assert_described(account, name, it.status)
    wanted = kind.tagged(team="web").get("tags", {}) | {OWNER: it.owner_tag}
    eventually(lambda: kind.tags(account, name), equals=wanted)
    it.delete().gone()
    assert kind.inventory(account) == []
