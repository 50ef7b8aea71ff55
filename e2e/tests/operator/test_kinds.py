"""The promises that rest on a kind's own code, folded into two lives, for every kind."""

import pytest

from sandbox import eventually
from tests.operator.tenant import ADOPT_FROM, OWNER
from tests.parallel import together

pytestmark = pytest.mark.every_kind


def is_made_once_with_its_mark_although_the_reply_is_lost(tenant, kind, it):
    account = tenant.account
    with account.lose_reply(operation=kind.create_call, times=1) as lost:
        it.apply().ready()
    [create] = lost.calls()
    assert (it.owner_tag in str(create.params)) == kind.marked_by_create
    assert kind.accepted_creates(account) == 1
    assert kind.inventory(account).count(it.name) == 1
    assert kind.tags(account, it.name)[OWNER] == it.owner_tag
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
    assert it.resume().repaired(f"tags.{OWNER}")["desired"] == it.owner_tag
    assert kind.tags(tenant.account, it.name) == before
    it.ready()


def is_orphaned_and_found_again(tenant, kind, it):
    before, mark = kind.snapshot(tenant.account, it.name), tenant.account.mark()
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    it.set_spec(deletionPolicy="Delete").ready()
    assert tenant.account.writes(mark) == []
    assert kind.snapshot(tenant.account, it.name) == before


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
    has_its_tags_and_its_mark_put_back(tenant, kind, it)
    is_orphaned_and_found_again(tenant, kind, it)
    is_let_go_only_when_it_is_gone(tenant, kind, it)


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
