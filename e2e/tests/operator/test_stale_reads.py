"""One stale read decides nothing that cannot be taken back."""

import json

import pytest

from sandbox import eventually
from sandbox.operator import DEFAULT_WAITS
from tests.operator.kinds import BY_NAME, KINDS
from tests.operator.manifests import come_up, ref, written
from tests.operator.pacing import rerun
from tests.operator.tenant import OWNER, RUN
from tests.parallel import together

ASSIGNED = [kind.kind for kind in KINDS if kind.naming == "assigned"]


def patch_status(it, status):
    kind, name, namespace = it.address
    patch = ("--subresource=status", "--type=merge", "-p", json.dumps({"status": status}))
    it.tenant.cluster.kubectl("patch", kind, name, "-n", namespace, *patch)


def aged(it):
    """Makes the resource look old, so that its youth is no reason to doubt a read."""
    it.pause()
    patch_status(it, {"record": {"firstSeenAt": "2020-01-01T00:00:00Z"}})
    return it.resume().ready()


def restored(it):
    """As a backup tool brings an object back: with its finalizer, and without its status."""
    it.set_spec(deletionPolicy="Orphan").delete().gone()
    held = {"metadata": {"finalizers": ["windlass.dev/managed"]}, "spec": {"deletionPolicy": None}}
    return lambda: it.change(held)


@pytest.mark.every_kind
@pytest.mark.cloud_control
@together
def test_a_read_that_misses_a_resource_neither_makes_it_again_nor_leaks_it(tenant, kind):
    account = tenant.account
    it = aged(tenant.make(kind).ready())
    with kind.seem_absent(account) as stale:
        stale.wait()
        it.passes()
    assert (it.ready().status.get("lastLoss"), len(kind.sent_creates(account))) == (None, 1)

    it.pause().delete()
    with kind.seem_absent(account) as stale:
        it.resume().gone()
        assert stale.calls()
    assert kind.inventory(account) == []


@pytest.mark.sample(*set(ASSIGNED) - {"Zone"}, only=True)
@together
def test_no_number_of_empty_answers_proves_that_an_id_is_gone(tenant, kind):
    it = aged(tenant.make(kind).ready())
    mark = tenant.account.mark()
    with tenant.account.blank(operation=kind.first_read) as stale:
        # A Key's read is one call, and three reads would be enough to believe an absence.
        stale.wait(5 if kind.kind == "Key" else 8)
    it.ready().passes(1)
    assert (it.status.get("lastLoss"), tenant.account.writes(mark)) == (None, [])


@pytest.fixture
def default_waits(operator):
    rerun(operator, "--poll=1s", env=DEFAULT_WAITS)


@pytest.mark.exhaustive
@pytest.mark.timeout(300)
@pytest.mark.sample("VPC", "NATGateway")
@together
def test_a_lost_reply_and_90_seconds_of_lag_make_one_resource(tenant, kind, default_waits):
    it = tenant.draft(kind)
    tenant.account.configure(lag_seconds=90)
    with tenant.account.lose_reply(operation=kind.create_call, times=1):
        it.apply()
        eventually(lambda: it.status.get("externalName"), timeout=150)
    assert len(kind.sent_creates(tenant.account)) == 1


def test_a_nat_gateway_whose_address_does_not_show_yet_is_asked_for_with_the_same_token(tenant):
    kind, account = BY_NAME["NATGateway"], tenant.account
    it = tenant.draft(kind, connectivityType="public")
    with (
        account.blank(operation="DescribeNatGateways"),
        account.blank(operation="DescribeAddresses"),
        account.lose_reply(operation=kind.create_call, times=1),
    ):
        it.apply()
        eventually(lambda: len(kind.sent_creates(account)) > 1, timeout=120)
    eventually(lambda: kind.inventory(account), equals=[it.ready(60).name])
    assert len({call.params["ClientToken"] for call in kind.sent_creates(account)}) == 1


@pytest.mark.sample("VPC", "SecurityGroup", only=True)
@together
def test_a_second_resource_with_the_owner_tag_is_reported_and_not_deleted(tenant, kind):
    account = tenant.account
    it = tenant.make(kind).ready()
    second = kind.external_name(account, kind.someone_elses(account))
    tag = {"Resources": [second], "Tags": [{"Key": OWNER, "Value": it.owner_tag}]}
    account.client("ec2").create_tags(**tag)
    message = it.stalled("DuplicateResources", saying=second)
    assert f"has been using {it.status['externalName']}" in message
    it.delete().wait("Stalled", reason="DuplicateResources")
    assert kind.sent_deletes(account) == []
    account.client("ec2").delete_tags(**tag)
    it.gone()
    assert len(kind.inventory(account)) == 1


def test_so_is_a_second_zone(tenant):
    dns, it = tenant.account.client("route53"), tenant.make(BY_NAME["Zone"]).ready()
    name = it.manifest["spec"]["forProvider"]["name"]
    second = dns.create_hosted_zone(Name=name, CallerReference="copy")["HostedZone"]["Id"]
    second, tags = second.rpartition("/")[2], [{"Key": OWNER, "Value": it.owner_tag}]
    dns.change_tags_for_resource(ResourceType="hostedzone", ResourceId=second, AddTags=tags)
    it.stalled("DuplicateResources", saying=second)


@pytest.mark.any_cloud
@pytest.mark.cloud_control
@together
def test_a_stored_time_in_the_future_blocks_nothing(tenant, kind):
    it = tenant.make(kind).ready().pause()
    patch_status(it, {"record": {"firstSeenAt": "2999-01-01T00:00:00Z"}})
    kind.destroy(tenant.account, it.name)
    it.resume()
    eventually(lambda: it.status.get("lastLoss"), timeout=60)
    if kind.is_made_again:
        it.ready()
    else:
        it.stalled("Vanished")


@pytest.mark.any_cloud
@pytest.mark.cloud_control
@pytest.mark.with_mark
@together
def test_an_object_restored_without_its_status_waits_while_the_cloud_denies_access(tenant, kind):
    it = tenant.make(kind).ready()
    restore = restored(it)
    with (
        tenant.account.deny(write=False, operation="[!G]*"),
        tenant.account.deny(operation=kind.first_read),
    ):
        restore().stalled("AccessDenied")
        it.delete().stalled("AccessDenied", saying="deletionPolicy: Orphan")
    it.gone()
    assert kind.inventory(tenant.account) == []


def test_so_does_one_whose_name_comes_from_another_restored_object(tenant, operator):
    zone = written(tenant, "Zone", "example", name="example.com")
    fields = {"name": "www.example.com", "type": "A", "values": ["192.0.2.1"]}
    record = written(tenant, "Record", "www", zoneIdRef=ref(zone), **fields)
    come_up(zone, record)
    restores = [restored(record), restored(zone)]
    with tenant.account.deny(service="route53"):
        for restore in restores:
            restore()
        zone.stalled("AccessDenied")
        zone.delete()
        record.delete().wait("Reconciling", saying="has not been read")
    operator.stop()
    operator.start(*RUN)
    zone.gone(60)
    assert tenant.account.client("route53").list_hosted_zones()["HostedZones"] == []


def test_an_empty_answer_does_not_make_a_second_vpc_for_a_restored_object(tenant):
    kind = BY_NAME["VPC"]
    it = tenant.make(kind).ready()
    id_, restore = it.status["externalName"], restored(it)
    with tenant.account.blank(operation=kind.first_read, times=2):
        assert restore().ready().status["externalName"] == id_
    assert len(kind.sent_creates(tenant.account)) == 1
