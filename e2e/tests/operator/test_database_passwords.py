"""A database's password is set once, always works, and is shown nowhere."""

import base64
from urllib.parse import quote, urlsplit

import pytest

from sandbox import eventually
from tests.commands.person import Person
from tests.operator.databases import (
    CONNECTED,
    RUN,
    can_log_in,
    connection,
    facts,
    on_both,
    passwords_sent,
    sends_nothing,
    stored_passwords,
)
from tests.operator.kinds.rds import BY_HAND, INSTANCE, LARGE
from tests.operator.tenant import unique

GIVEN = {"passwordSecretRef": {"name": "given"}}


@pytest.fixture
def run_arguments():
    return RUN


def give(tenant, password=None):
    """By default a new password, with characters that a URI must escape."""
    password = password or unique("p%41:ss?#")
    tenant.api.put_secret(tenant.namespace, "given", password=password)
    return password


@on_both
def test_a_generated_password_outlives_either_secret_and_a_rename(tenant, kind):
    """https://github.com/crossplane-contrib/provider-aws/issues/658"""
    account = tenant.account
    it = tenant.make(kind, spec=CONNECTED, databaseName="shop", username="owner").ready()
    password, found = can_log_in(tenant, kind, it.name), kind.describe(account, it.name)
    host = found["Endpoint"]["Address"] if kind is INSTANCE else found["Endpoint"]
    details = connection(tenant)
    expected = {"host": host, "port": "5432", "database": "shop", "username": "owner"}
    assert {key: details[key] for key in expected} == expected
    uri = urlsplit(details["uri"])
    assert (uri.username, uri.hostname, uri.port, uri.path) == ("owner", host, 5432, "/shop")

    tenant.api.delete("Secret", "connection", tenant.namespace)
    eventually(lambda: connection(tenant), equals=details)
    [stored] = stored_passwords(tenant)
    tenant.api.delete("Secret", stored, tenant.namespace)
    eventually(lambda: stored_passwords(tenant), equals=[stored])

    it.set_spec(deletionPolicy="Orphan").delete().gone()
    eventually(lambda: connection(tenant), equals={}, timeout=60)
    renamed = tenant.make(kind, of=it.name, spec=CONNECTED).ready()
    assert can_log_in(tenant, kind, it.name) == password
    assert passwords_sent(account) == [(kind.create_call, password)]
    renamed.delete().gone()
    assert stored_passwords(tenant) == []


@on_both
def test_a_changed_secret_is_applied_once_across_a_restart_and_a_rename(tenant, kind, operator):
    """https://github.com/crossplane-contrib/provider-aws/issues/329 and issues/1571"""
    account, first = tenant.account, give(tenant)
    it = tenant.make(kind, spec=CONNECTED, **GIVEN).ready()
    assert can_log_in(tenant, kind, it.name) == first

    # The reset is still in progress when the operator comes back.
    account.configure(provisioning_seconds=600)
    second = give(tenant)
    eventually(lambda: kind.modifications(account))
    it.passes()
    operator.stop()
    operator.start(*RUN)
    it.passes()
    account.configure(provisioning_seconds=0.5)
    assert can_log_in(tenant, kind, it.name) == second

    it.set_spec(deletionPolicy="Orphan").delete().gone()
    eventually(lambda: connection(tenant), equals={}, timeout=60)
    renamed = tenant.make(kind, of=it.name, spec=CONNECTED, **GIVEN).ready()
    # Neither a new revision of the Secret nor the end of the reference is a new password.
    tenant.api.patch("Secret", "given", {"stringData": {"other": "x"}}, tenant.namespace)
    renamed.passes()
    renamed.declare(passwordSecretRef=None).ready().passes(1)
    assert can_log_in(tenant, kind, it.name) == second
    assert passwords_sent(account) == [(kind.create_call, first), (f"Modify{kind.kind}", second)]


@on_both
def test_a_password_that_aws_has_not_taken_never_reaches_the_application(tenant, kind):
    """https://github.com/aws-controllers-k8s/community/issues/2076"""
    account, first = tenant.account, give(tenant)
    it = tenant.make(kind, spec=CONNECTED, **GIVEN).ready()
    give(tenant, "has-a/slash")
    assert "slash" not in it.stalled("InvalidSecret")
    with account.deny(operation=f"Modify{kind.kind}"):
        second = give(tenant)
        it.stalled("AccessDenied")
        assert connection(tenant)["password"] == first
    it.passes(1)
    eventually(lambda: kind.password(account, it.name), equals=second)
    assert can_log_in(tenant, kind, it.ready().name) == second


def test_going_back_after_a_crash_sets_the_old_password_again(tenant, operator):
    account, kind, first = tenant.account, INSTANCE, give(tenant)
    it = tenant.make(kind, spec=CONNECTED, **GIVEN).ready()
    with account.hold("after", operation="ModifyDBInstance") as modify:
        second = give(tenant)
        modify.wait()
        operator.kill()
    give(tenant, first)
    operator.start(*RUN)
    eventually(lambda: [sent for _, sent in passwords_sent(account)], equals=[first, second, first])
    assert can_log_in(tenant, kind, it.ready().name) == first
    sends_nothing(it, account.mark())


@on_both
def test_an_object_that_is_renamed_during_a_restore_still_sets_a_password(tenant, kind):
    account, source = tenant.account, unique()
    kind.create(account, source)
    kind.take_snapshot(account, source, "copy")
    account.configure(provisioning_seconds=600)
    it = tenant.make(kind, restoreFrom={"snapshot": "copy"})
    eventually(lambda: facts(it).get("status"), equals="creating")
    it.delete()
    renamed = tenant.make(kind, of=it.name, spec=CONNECTED, restoreFrom={"snapshot": "copy"})
    it.gone()
    account.configure(provisioning_seconds=0.5)
    renamed.ready(60)
    assert can_log_in(tenant, kind, it.name) != BY_HAND
    assert len(passwords_sent(account)) == 1


def test_a_new_password_does_not_bring_a_pending_restart_forward(tenant):
    account, kind = tenant.account, INSTANCE
    give(tenant)
    it = tenant.make(kind, **GIVEN).ready()
    it.declare(instanceClass=LARGE).ready()
    second = give(tenant)
    eventually(lambda: kind.password(account, it.name), equals=second)
    assert kind.describe(account, it.name)["PendingModifiedValues"] == {"DBInstanceClass": LARGE}


@on_both
def test_a_password_that_aws_manages_is_left_to_it_until_it_is_taken_back(tenant, kind):
    """https://github.com/crossplane-contrib/provider-aws/issues/1850"""
    account = tenant.account
    it = tenant.make(kind, spec=CONNECTED, manageMasterUserPassword=True).ready()
    arn = kind.describe(account, it.name)["MasterUserSecret"]["SecretArn"]
    details = connection(tenant)
    assert (details["masterUserSecretArn"], "password" in details) == (arn, False)
    sends_nothing(it, account.mark())
    assert (passwords_sent(account), stored_passwords(tenant)) == ([], [])
    key = kind.describe(account, it.name)["MasterUserSecret"]["KmsKeyId"]
    assert facts(it)["otherKmsKeyIds"] == [key]

    it.declare(manageMasterUserPassword=False).ready()
    eventually(lambda: connection(tenant).get("password"))
    password = can_log_in(tenant, kind, it.name)
    assert passwords_sent(account) == [(f"Modify{kind.kind}", password)]

    # The stored password stops working, so the application must not be given it.
    it.declare(manageMasterUserPassword=True).ready()
    eventually(lambda: "password" not in connection(tenant))
    assert "MasterUserSecret" in kind.describe(account, it.name)


@on_both
def test_a_password_that_windlass_does_not_know_is_not_reset(tenant, kind):
    account, name = tenant.account, unique()
    kind.create(account, name)
    tenant.config.set_spec(allow={"adoption": True})
    it = tenant.make(kind, name, spec=CONNECTED | {"adoptionPolicy": "IfUnowned"}).ready()
    it.passes()
    assert (facts(it)["passwordKnown"], "password" in connection(tenant)) == (False, False)
    assert (kind.password(account, name), passwords_sent(account)) == (BY_HAND, [])


@on_both
def test_no_password_shows_in_a_status_an_event_a_log_or_a_plan(
    tenant, kind, operator, tmp_path_factory
):
    account = tenant.account
    person = Person(tmp_path_factory.mktemp("home"), tenant.cluster, account)
    operator.stop()
    since = len(operator.log())
    operator.start(*RUN, env={"RUST_LOG": "trace"})
    it = tenant.make(kind, spec=CONNECTED).ready()
    generated, given = can_log_in(tenant, kind, it.name), give(tenant)

    it.manifest["spec"]["forProvider"] |= GIVEN
    file = person.save([it.manifest])
    runs = [person.run("plan", "-f", file, *more, exits=2) for more in ((), ("-o", "json"))]
    assert all("assword" in each.stdout for each in runs)
    # No message of AWS's is known to repeat a password, but one might.
    with account.fail("InvalidParameterValue", message=given, operation=f"Modify{kind.kind}"):
        stalled = it.apply().stalled("RefusedByCloud")
    it.passes(1)
    eventually(lambda: kind.password(account, it.name), equals=given)
    it.ready()
    runs.append(person.run("drift", kind.kind, it.name, "-n", tenant.namespace, exits=(0, 2)))
    runs.append(person.run("import", kind.kind, it.name))

    log = operator.log()[since:]
    assert "DEBUG" in log
    told = str([log, stalled, it.get(), it.events(), [(it.stdout, it.stderr) for it in runs]])
    spellings = [
        spelling
        for each in (generated, given)
        for spelling in (each, quote(each, safe=""), base64.b64encode(each.encode()).decode())
    ]
    assert [each for each in spellings if each in told] == []
