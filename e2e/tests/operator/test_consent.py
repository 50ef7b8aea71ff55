"""A resource passes to another namespace only if its owner agrees."""

import pytest

from tests.operator.tenant import ADOPT_FROM, OWNER
from tests.parallel import together

pytestmark = [pytest.mark.any_cloud, pytest.mark.cloud_control]
ALLOW = "windlass.dev/allow-adoption-by"


def taker(owner, other_team, kind):
    """An object of another namespace, in the same account, that asks for the owner's resource."""
    owner.tenant.config.set_spec(allow={"adoption": True})
    it = owner.tenant.draft(kind, of=owner.name, annotations={ADOPT_FROM: owner.owner_tag})
    it.manifest["metadata"]["namespace"] = other_team.namespace
    return type(it)(other_team, it.manifest).apply()


def address(it):
    return f"{it.tenant.namespace}/{it.name}"


@pytest.mark.with_mark
@together
def test_another_team_cannot_take_a_resource_and_delete_it(tenant, neighbour, kind):
    owner = tenant.make(kind, spec={"deletionPolicy": "Orphan"}).ready()
    mark = tenant.account.mark()
    grab = taker(owner, neighbour, kind)
    grab.stalled("OwnedByAnother", saying=f"{ALLOW}: {address(grab)}")
    grab.delete().gone()

    # Once the owner is gone, allow.adoption alone is still too little.
    owner.delete().gone()
    grab.apply().stalled("OwnedByAnother", saying="allow.adoptionFromOtherNamespaces")
    assert tenant.account.writes(mark) == []
    tenant.config.set_spec(allow={"adoptionFromOtherNamespaces": True})
    grab.ready()
    assert kind.tags(tenant.account, owner.name)[OWNER] == grab.owner_tag


@together
def test_an_owner_whose_resource_was_taken_and_destroyed_reports_the_loss(tenant, neighbour, kind):
    owner = tenant.make(kind).ready()
    heir = taker(owner, neighbour, kind)
    owner.annotate(ALLOW, address(heir))
    heir.ready()
    owner.stalled("OwnedByAnother", saying=heir.name)
    assert owner.status["adoptedBy"] == heir.owner_tag

    # The first owner still names the resource, so deleting it takes a second decision.
    heir.delete().wait("Reconciling", reason="InUse", saying=address(owner))
    heir.annotate(ALLOW, "nobody").gone()
    owner.event("VanishedExternalResource", saying=heir.name, type_="Warning")
    if kind.is_made_again:
        owner.ready()
    else:
        owner.stalled("Vanished")
    assert "taken over by" in owner.status["lastLoss"]["message"]
    assert "adoptedBy" not in owner.status


@together
def test_a_move_to_another_namespace_in_one_commit_waits_for_consent(tenant, neighbour, kind):
    owner = tenant.make(kind).ready()
    heir = taker(owner, neighbour, kind)
    heir.stalled("OwnedByAnother")
    owner.delete().wait("Reconciling", reason="InUse", saying=f"{ALLOW}: {address(heir)}")
    owner.annotate(ALLOW, address(heir)).gone()
    heir.ready()
    assert kind.sent_deletes(tenant.account) == []
