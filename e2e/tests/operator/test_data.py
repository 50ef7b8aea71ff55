"""Data is destroyed only on explicit request, whatever the kind."""

import pytest

from tests.operator.kinds import BY_NAME, GENERATED, KINDS, OF_OTHER_CLOUDS
from tests.parallel import together

pytestmark = [pytest.mark.any_cloud, pytest.mark.cloud_control]

ALL = KINDS + GENERATED + OF_OTHER_CLOUDS


def test_every_kind_says_whether_it_holds_data():
    assert [each.kind for each in ALL if not hasattr(each, "holds_data")] == []


@pytest.mark.sample(*(each.kind for each in ALL if getattr(each, "holds_data", False)))
@together
def test_a_resource_that_holds_data_is_deleted_only_with_force_destroy(tenant, kind):
    it = tenant.make(kind, deletionProtection=None, forceDestroy=None).ready()
    kind.add_data(tenant.account, it)
    it.delete().wait("Stalled", saying="forceDestroy: true")
    assert it.name in kind.inventory(tenant.account)
    assert [call for call in kind.sent_deletes(tenant.account) if call.status < 300] == []
    it.declare(forceDestroy=True).gone()
    assert kind.inventory(tenant.account) == []


def test_one_count_of_zero_does_not_delete_a_queue(tenant):
    kind = BY_NAME["Queue"]
    it = tenant.make(kind).ready()
    # The message arrives just after the first read of the deletion has counted none.
    it.pause().delete()
    with tenant.account.hold("after", operation="GetQueueAttributes") as count:
        it.resume()
        count.wait()
        kind.add_data(tenant.account, it)
    it.stalled("QueueNotEmpty")
    assert kind.sent_deletes(tenant.account) == []
