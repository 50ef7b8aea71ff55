"""The stored password stays that of its database when a step fails, or two objects overlap."""

from contextlib import ExitStack

import pytest

from sandbox import eventually
from tests.operator.databases import (
    CONNECTED,
    can_log_in,
    connection,
    facts,
    passwords_sent,
    stored_passwords,
)
from tests.operator.kinds.rds import BY_HAND, INSTANCE
from tests.operator.tenant import EXTERNAL_NAME, unique
from tests.resilience.life import PATIENCE

pytestmark = pytest.mark.parametrize("kind", [INSTANCE], ids=lambda kind: kind.kind)


def test_a_password_that_is_taken_back_from_aws_is_new_even_across_a_crash(new_lab, kind):
    with new_lab() as lab:
        tenant, account = lab.tenant, lab.account
        it = tenant.make(kind, spec=CONNECTED).ready(PATIENCE)
        old = can_log_in(tenant, kind, it.name)
        it.declare(manageMasterUserPassword=True)
        eventually(lambda: "password" not in connection(tenant))
        mark = account.mark()
        with account.hold("after", operation="ModifyDBInstance") as modify:
            it.declare(manageMasterUserPassword=False)
            modify.wait(timeout=PATIENCE)
            lab.operator.kill()
        lab.start()
        it.ready(PATIENCE).passes(1)
        new = can_log_in(tenant, kind, it.name)
        assert new != old
        assert set(passwords_sent(account, mark)) == {("ModifyDBInstance", new)}


def test_a_restored_database_gets_a_password_although_the_first_cannot_be_stored(new_lab, kind):
    with new_lab() as lab:
        tenant, account, source = lab.tenant, lab.account, unique()
        kind.create(account, source)
        kind.take_snapshot(account, source, "copy")
        with ExitStack() as refusing:
            # The restore itself waits until the Secret says that a password is due.
            with account.hold("before", operation="Restore*") as restore:
                it = tenant.make(kind, spec=CONNECTED, restoreFrom={"snapshot": "copy"})
                restore.wait(timeout=PATIENCE)
                refusing.enter_context(lab.kubernetes.refuse(resource="secrets", write=True))
            eventually(lambda: passwords_sent(account), timeout=PATIENCE)
            it.passes(1)
        it.ready(PATIENCE)
        assert can_log_in(tenant, kind, it.name) != BY_HAND


def test_an_object_that_goes_leaves_its_successor_the_stored_password(new_lab, kind):
    with new_lab() as lab:
        tenant, account = lab.tenant, lab.account
        it = tenant.make(kind).ready(PATIENCE)
        kind.destroy(account, it.name)
        it.stalled("Vanished", timeout=PATIENCE)
        with account.hold("before", operation=kind.create_call) as create:
            tenant.make(kind, of=it.name)
            create.wait(timeout=PATIENCE)
            it.delete().gone(PATIENCE)
            assert len(stored_passwords(tenant)) == 1


def test_an_observer_does_not_carry_a_password_to_another_database(new_lab, kind):
    with new_lab() as lab:
        tenant, other = lab.tenant, unique()
        it = tenant.make(kind).ready(PATIENCE)
        kind.create(lab.account, other)
        observer = tenant.make(
            kind, of=it.name, spec=CONNECTED | {"managementPolicies": ["Observe"]}
        )
        can_log_in(tenant, kind, it.name)
        observer.annotate(EXTERNAL_NAME, other).ready(PATIENCE)
        eventually(lambda: connection(tenant)["id"], equals=other)
        assert (facts(observer)["passwordKnown"], len(stored_passwords(tenant))) == (False, 1)


@pytest.mark.parametrize("create", ["CreateDBInstance", "Restore*"])
def test_the_password_of_a_refused_create_is_not_taken_for_that_of_a_namesake(
    new_lab, kind, create
):
    with new_lab() as lab:
        tenant, account, fields = lab.tenant, lab.account, {}
        if create == "Restore*":
            kind.create(account, "source")
            kind.take_snapshot(account, "source", "copy")
            fields = {"restoreFrom": {"snapshot": "copy"}}
        with account.deny(operation=create):
            it = tenant.make(kind, spec=CONNECTED, **fields)
            it.stalled("AccessDenied", timeout=PATIENCE)
            kind.create(account, it.name)
            tenant.config.set_spec(allow={"adoption": True})
            it.set_spec(adoptionPolicy="IfUnowned").ready(PATIENCE)
        assert ("password" in connection(tenant), stored_passwords(tenant)) == (False, [])
