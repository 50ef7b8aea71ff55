"""What is read first, what waits, and how much may be read."""

import pytest

from sandbox import eventually, seed
from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.kinds.elb import listener
from tests.operator.manifests import (
    NEVER_POLLED,
    all_ready,
    come_up,
    fact,
    ref,
    subnet,
    vpc,
    written,
)
from tests.operator.pacing import STARVED, Witness, buckets, looks, names, rerun
from tests.operator.tenant import unique

EDIT_WORKERS, POLL_WORKERS, BURST_SECONDS = 16, 20, 5


def resources(calls):
    return {call.resource for call in calls} - {""}


def await_held(rule, count):
    eventually(lambda: len(resources(rule.calls())), equals=count, what="held calls")


def test_edits_and_deletions_overtake_polls_that_wait_for_a_worker(tenant, neighbour):
    account, witness = tenant.account, Witness(neighbour)
    buckets(tenant, POLL_WORKERS, "slow")
    edited, deleted, bystander = buckets(tenant, 3)
    with account.hold(times=None, resource="slow-*") as held:
        await_held(held, POLL_WORKERS)
        mark = account.mark()
        witness.polls(2)
        assert account.calls(mark, resource="b-*") == []

        edited.declare(tags={"team": "web"}).ready()
        deleted.delete().gone()
        new = tenant.make(BUCKET, unique("b")).ready()
        assert resources(account.calls(mark, resource="b-*")) == names([edited, deleted, new])
    tenant.polls(BUCKET, bystander.name, 1)


def test_one_poll_runs_at_a_time_while_an_edit_waits_and_other_accounts_go_on(tenant, neighbour):
    account, witness = tenant.account, Witness(neighbour)
    buckets(tenant, 4, "old")
    with account.hold(times=None, resource="new-*") as edits:
        for _ in range(EDIT_WORKERS + 2):
            tenant.make(BUCKET, unique("new"))
        await_held(edits, EDIT_WORKERS)
        neighbour.make(BUCKET).ready()
        witness.polls(1)
        with account.hold(times=None, resource="old-*") as polls:
            polls.wait()
            witness.polls()
            assert len(resources(polls.calls())) == 1
            assert len(resources(edits.calls())) == EDIT_WORKERS
            edits.release()
            await_held(polls, 4)
    all_ready(tenant)


def test_after_a_restart_what_changed_meanwhile_goes_first_and_the_rest_waits(
    tenant, neighbour, operator
):
    account, witness = tenant.account, Witness(neighbour)
    edited, deleted, paused, asked, *unchanged = buckets(tenant, 16)
    with account.deny(operation=BUCKET.create_call):
        unfinished = tenant.make(BUCKET)
        unfinished.stalled("AccessDenied")
        operator.stop()
    edited.declare(tags={"team": "web"})
    deleted.delete()
    paused.annotate("crossplane.io/paused", "true")
    asked.annotate("crossplane.io/reconcile-requested-at", "now")
    new, mark = tenant.make(BUCKET), account.mark()

    rerun(operator, *STARVED)
    for each in (edited, new, unfinished):
        each.ready()
    deleted.gone()
    paused.wait("Synced", "False", "ReconcilePaused")
    eventually(lambda: asked.status.get("lastHandledReconcileAt"), equals="now")
    witness.polls(2)
    assert len(looks(account, mark).keys() & names(unchanged)) <= 3
    assert BUCKET.user_tags(account, edited.name) == {"team": "web"}


def test_a_sign_in_that_fails_at_first_does_not_make_everything_due(tenant, neighbour, operator):
    account, witness, crowd = tenant.account, Witness(neighbour), buckets(tenant, 10)
    operator.stop()
    mark = account.mark()
    with account.server_error(operation="GetCallerIdentity") as outage:
        rerun(operator, *STARVED)
        eventually(lambda: len(outage.calls()) > 3, what="a second attempt to sign in")
    tenant.make(BUCKET).ready()
    witness.polls(2)
    assert len(looks(account, mark).keys() & names(crowd)) <= 3


def test_a_restart_finds_changes_in_secrets_references_and_default_tags(tenant, operator):
    account, chosen = tenant.account, {"tier": "private"}
    config = tenant.add_config(unique())
    tagged = tenant.make(
        BUCKET, annotations=NEVER_POLLED, spec={"providerConfigRef": {"name": config.name}}
    )
    network = vpc(tenant)
    old, new = subnet(tenant, network, 0, labels=chosen), subnet(tenant, network, 1)
    selector = {"matchLabels": chosen, "count": 1}
    table = written(tenant, "RouteTable", "t", vpcIdRef=ref(network), subnetIdSelector=selector)
    tenant.api.put_secret(tenant.namespace, "oidc", secret="first")
    urls = ("issuer", "authorizationEndpoint", "tokenEndpoint", "userInfoEndpoint")
    client = {"clientId": "app", "clientSecretRef": {"name": "oidc", "key": "secret"}}
    secure = listener(
        protocol="HTTPS",
        certificateArns=[seed.certificate(account)],
        defaultAuthenticate={"oidc": dict.fromkeys(urls, "https://id.example.com") | client},
    )
    balancer = tenant.make(LOAD_BALANCER, annotations=NEVER_POLLED, listeners=[secure])
    come_up(network, old, new, table, tagged, balancer)

    operator.stop()
    config.set_spec(defaultTags={"cost": "1"})
    old.change({"metadata": {"labels": {"tier": "public"}}})
    new.change({"metadata": {"labels": chosen}})
    tenant.api.put_secret(tenant.namespace, "oidc", secret="second")
    mark = account.mark()
    rerun(operator, "--poll=1h", "--read-budget=0.001")
    eventually(lambda: BUCKET.user_tags(account, tagged.name), equals={"cost": "1"})
    eventually(lambda: account.writes(mark, operation="ModifyListener"), what="the new secret")
    eventually(lambda: fact(new) in str(account.writes(mark, operation="AssociateRouteTable")))


def test_the_budget_is_an_accounts_counts_calls_and_passes_nobody_over(tenant, neighbour, operator):
    account, budget, calls_a_poll = tenant.account, 6, 2
    second = {"providerConfigRef": {"name": tenant.add_config(unique()).name}}
    crowd = buckets(tenant, 9, versioning="Enabled")
    crowd += buckets(tenant, 9, versioning="Enabled", spec=second)
    [alone] = buckets(neighbour, 1)
    operator.stop()
    mark = account.mark()
    rerun(operator, "--poll=1s", f"--read-budget={budget}")

    def least_read():
        return min(map(looks(account, mark).__getitem__, names(crowd)))

    eventually(least_read, lambda count: count >= 3, timeout=60, what="three rounds of polls")
    calls, most_read = account.calls(mark, service="s3"), max(looks(account, mark).values())
    # Turns are given from the sign-in on, and the first call may leave well after its turn.
    signed_in = account.calls(mark, service="sts")[0].time
    allowed = budget * (calls[-1].time - signed_in + BURST_SECONDS)
    # A poll's cost is known only once it has run.
    assert len(calls) <= allowed + calls_a_poll * 2
    assert looks(neighbour.account, mark)[alone.name] > most_read


def test_neither_an_explicit_poll_nor_an_objects_own_interval_is_stretched(tenant, operator):
    account, witness, crowd = tenant.account, Witness(tenant), buckets(tenant, 10)
    mark = account.mark()
    witness.polls(6)
    # The default budget would pay for two rounds at most.
    assert min(looks(account, mark)[each.name] for each in crowd) >= 4

    operator.stop()
    mark = account.mark()
    rerun(operator, *STARVED)
    witness.polls(5)
    assert len(looks(account, mark).keys() & names(crowd)) <= 3


def test_new_credentials_cause_no_read_of_a_healthy_object_and_wake_a_stalled_one(
    tenant, neighbour, operator
):
    rerun(operator, "--poll=1h")
    account, witness = tenant.account, Witness(neighbour)
    edited, *_ = buckets(tenant, 5)
    with account.deny(operation=BUCKET.create_call):
        stalled = tenant.make(BUCKET)
        stalled.stalled("AccessDenied")
    key, mark = account.new_key(), account.mark()
    tenant.put_credentials(key.credentials_file)
    stalled.ready()
    account.revoke(account.key)
    witness.polls(2)
    assert looks(account, mark).keys() == {stalled.name}

    edited.declare(tags={"team": "web"}).ready()
    assert {call.access_key for call in account.calls(mark)} == {key.id}


@pytest.mark.parametrize(
    "flag",
    ["--read-budget=0", "--read-budget=-1", "--read-budget=nan", "--read-budget=2/s", "--sweep=0s"],
)
def test_a_budget_or_an_interval_that_makes_no_sense_is_a_usage_error(installed, flag):
    result = installed.run("run", flag, check=False)
    assert result.returncode == 2
    assert "invalid value" in result.stderr
    assert flag.partition("=")[0] in result.stderr
