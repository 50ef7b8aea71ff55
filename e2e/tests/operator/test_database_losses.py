"""A database is deleted only on request and with a snapshot, and a lost one is not replaced."""

import pytest

from tests.operator.databases import (
    CONNECTED,
    RUN,
    can_log_in,
    connection,
    on_both,
    passwords_sent,
    sends_nothing,
)
from tests.operator.kinds.rds import BY_HAND
from tests.operator.tenant import OWNER, unique


@pytest.fixture
def run_arguments():
    return RUN


@on_both
def test_a_vanished_database_stops_its_object_until_a_snapshot_is_named(tenant, kind, operator):
    account = tenant.account
    it = tenant.example(kind, spec=CONNECTED).ready()
    before = kind.snapshot(account, it.name)
    password = can_log_in(tenant, kind, it.name)
    kind.take_snapshot(account, it.name, "z-older")
    # So the password in the latest snapshot is not the one that Windlass has stored.
    kind.modify(account, it.name, MasterUserPassword=BY_HAND)
    kind.take_snapshot(account, it.name, "a-latest")
    mark = account.mark()
    kind.destroy(account, it.name)
    message = it.stalled("Vanished", saying="a-latest", timeout=60)
    assert "restoreFrom" in message
    assert it.conditions()["Ready"]["status"] == "False"

    # Nor does a restart or an edit bring an empty one.
    operator.kill()
    operator.start(*RUN)
    sends_nothing(it.declare(applyImmediately=None), mark)
    it.declare(restoreFrom={"snapshot": "misspelt"}).wait("Stalled", saying="misspelt")
    assert (kind.find(account, it.name), len(kind.sent_creates(account))) == (None, 1)

    it.declare(restoreFrom={"snapshot": "a-latest"}).ready(60)
    assert can_log_in(tenant, kind, it.name) == password
    assert kind.snapshot(account, it.name) == before
    assert len(kind.sent_creates(account)) == 1
    assert passwords_sent(account, mark) == [(f"Modify{kind.kind}", password)]

    # A second loss must not silently go back to that old snapshot.
    kind.take_snapshot(account, it.name, "newest")
    mark = account.mark()
    kind.destroy(account, it.name)
    it.stalled("Vanished", saying="newest", timeout=60)
    sends_nothing(it, mark)


@on_both
def test_a_copy_gets_a_working_password_of_its_own_across_a_crash(tenant, kind, operator):
    """https://github.com/crossplane-contrib/provider-aws/issues/1121"""
    account, source = tenant.account, unique()
    kind.create(account, source)
    kind.take_snapshot(account, source, "copy")
    with account.hold("after", operation="Restore*") as restore:
        it = tenant.make(kind, spec=CONNECTED, restoreFrom={"snapshot": "copy"})
        restore.wait()
        operator.kill()
    operator.start(*RUN)
    it.ready(60)
    # An application may start as soon as the object is Ready.
    assert connection(tenant)["password"] == kind.password(account, it.name) != BY_HAND
    it.passes()
    assert (len(account.writes(operation="Restore*")), len(passwords_sent(account))) == (1, 1)
    assert kind.password(account, source) == BY_HAND


@on_both
def test_a_database_that_was_renamed_by_hand_is_not_replaced(tenant, kind):
    account = tenant.account
    it = tenant.make(kind).ready()
    mark, renamed = account.mark(), {f"New{kind.kind}Identifier": "renamed"}
    kind.call(account, "modify", it.name, ApplyImmediately=True, **renamed)
    it.wait("Stalled", saying="renamed", timeout=60)
    sends_nothing(it, mark)


@on_both
def test_the_final_snapshot_is_taken_once_across_a_crash_and_again_in_a_second_life(
    tenant, kind, operator
):
    """https://github.com/terraform-aws-modules/terraform-aws-rds/issues/445"""
    account = tenant.account
    it = tenant.example(kind).ready()
    with account.hold("after", operation=kind.delete_call) as delete:
        # Only the database itself is slow to go, not a cluster's instances before it.
        with account.hold("before", operation=kind.delete_call) as arriving:
            it.delete()
            arriving.wait()
            account.configure(deletion_seconds=600)
        delete.wait()
        operator.kill()
    operator.start(*RUN)
    tenant.polls(kind, it.name, 2)
    assert it.exists()
    account.configure(deletion_seconds=0)
    it.gone(60)
    [first] = kind.snapshots(account, it.name)
    assert (len(kind.sent_deletes(account)), kind.inventory(account)) == (1, [])
    assert kind.snapshots(account, it.name, "automated") != []

    it.declare(restoreFrom={"snapshot": first}).ready(60)
    with account.lose_reply(operation=kind.delete_call, times=1):
        it.delete().gone(60)
    assert len(set(kind.snapshots(account, it.name))) == 2
    assert [call.error for call in kind.sent_deletes(account)] == [None, None]


@on_both
def test_no_part_of_a_protected_database_is_deleted(tenant, kind):
    account = tenant.account
    it = tenant.example(kind, deletionProtection=True, forceDestroy=None).ready()
    mark = account.mark()
    it.delete().wait("Stalled")
    it.declare(forceDestroy=True).wait("Stalled", saying="deletion protection")
    # Leaving the field out does not lift the protection.
    sends_nothing(it.declare(deletionProtection=None), mark)
    kind.modify(account, it.name, DeletionProtection=False)
    it.declare(skipFinalSnapshot=True).gone(60)
    assert (kind.inventory(account), kind.snapshots(account, it.name)) == ([], [])


@on_both
def test_a_database_that_cannot_be_snapshotted_is_not_deleted_without_one(tenant, kind):
    account = tenant.account
    it = tenant.make(kind).ready()
    account.set_database_status(kind.arn(account, it.name), "failed")
    it.delete().wait("Stalled", saying="skipFinalSnapshot")
    assert [call.operation for call in account.writes(operation="Delete*") if not call.error] == []
    it.declare(skipFinalSnapshot=True).gone(60)


@on_both
def test_another_namespace_cannot_restore_a_final_snapshot(tenant, kind, cluster):
    account = tenant.account
    it = tenant.make(kind).ready()
    assert kind.tags(account, it.name)[OWNER] == it.owner_tag
    it.delete().gone()
    [snapshot] = kind.snapshots(account, it.name)
    with kind.tenant(cluster, account) as other:
        other.make(kind, restoreFrom={"snapshot": snapshot}).stalled("NotShared")
    assert account.writes(operation="Restore*") == []
