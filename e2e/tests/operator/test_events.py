"""Drift that CloudTrail and tag-change events report. Nothing else causes a read here."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from botocore.exceptions import ClientError

from sandbox import eventually, seed
from sandbox.aws.events.patterns import matches
from sandbox.records import API_CALL, TAG_CHANGE
from tests.operator.audit import records
from tests.operator.event_queues import PATTERNS, EventQueues, of_type
from tests.operator.kinds import BUCKET
from tests.operator.pacing import looks
from tests.operator.permissions import allowed_by, not_allowed
from tests.operator.tenant import REGION, merged, unique
from tests.operator.test_observability import Endpoint
from tests.parallel import together

TAGS = {"team": "web"}


@pytest.fixture
def run_arguments():
    return "run", "--poll", "1h"


@pytest.fixture
def queues(tenant):
    return EventQueues(tenant)


@pytest.fixture
def bucket(tenant, queues):
    it = tenant.make(BUCKET, versioning="Enabled", tags=TAGS).ready()
    queues.drained()
    return it


def user(account, name="sandbox"):
    return f"arn:aws:iam::{account.id}:user/{name}"


def author(it):
    repair = it.status.get("lastRepair", {})
    return repair.get("actor"), repair.get("action")


def set_versioning(account, name, status="Suspended", *, by="alice"):
    """Returns the call's event, which no rule has seen."""
    with account.withholding_events() as events:
        account.client("s3", key=account.new_key(by)).put_bucket_versioning(
            Bucket=name, VersioningConfiguration={"Status": status}
        )
    [event] = events
    return event


def aged(event, minutes=2):
    time = (datetime.now(UTC) - timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")
    return merged(event, {"time": time, "detail": {"eventTime": time}})


def has_caught_up(tenant, queues):
    """Reads are made in order, so those that earlier events asked for come before this one."""
    queues.drained()
    last = tenant.make(BUCKET, versioning="Enabled").ready()
    queues.send(set_versioning(tenant.account, last.name))
    last.repaired("versioning")


def warnings(config):
    found = [each for each in config.events() if each["reason"] == "CannotReceiveEvents"]
    return [(each["type"], each.get("count", 1), each.get("series")) for each in found]


def is_repaired_and_attributed(tenant, kind, case):
    account, name, queues = tenant.account, unique(), EventQueues(tenant, by_hand=True)
    field = case(account, name)
    it = tenant.make(kind, name, **field.first[0]).ready()
    it.declare(**field.to_second(kind.least(account, name))).ready()
    queues.drained()
    # An edit of tags takes two calls, and the event of the first asks for a read. Let that finish.
    it.passes(1)
    # Withheld, so that the operator does not repair one half of the tampering before the other.
    with account.withholding_events() as events:
        field.tamper(name)
    calls = of_type(API_CALL, events)
    account.deliver(*calls)

    eventually(lambda: field.read(name), equals=field.second[1])
    actor, action = eventually(lambda: author(it), all, what="the repair's author")
    assert actor == user(account)
    assert action in [each["detail"]["eventName"] for each in calls]
    it.event("UpdatedExternalResource", saying=f" (changed by {actor} with ")


@pytest.mark.every_kind
@pytest.mark.cloud_control
@together
def test_a_call_that_changes_a_field_causes_its_repair(tenant, kind):
    is_repaired_and_attributed(tenant, kind, next(iter(kind.fields.values()), kind.tags_field))


@together
def test_a_loss_names_who_deleted_the_resource(tenant, kind):
    account, queues = tenant.account, EventQueues(tenant, by_hand=True)
    it = tenant.make(kind).ready()
    queues.drained()
    with account.withholding_events() as events:
        kind.destroy(account, it.name)
    account.deliver(*of_type(API_CALL, events))
    loss = eventually(lambda: it.status.get("lastLoss"), what="the loss", timeout=90)
    assert user(account) in loss["message"]


@pytest.mark.with_tags
@together
def test_a_tag_change_is_repaired_and_its_author_is_added_later(tenant, kind, operator):
    account, queues = tenant.account, EventQueues(tenant, by_hand=True)
    it = tenant.make(kind, tags=TAGS).ready()
    queues.drained()
    with account.withholding_events() as events:
        kind.add_tags(account, it.name, {"team": "ops"})
    calls = of_type(API_CALL, events)
    # The example has no rule for the tags of global services, and Auto Scaling reports none.
    if tag_changes := [each for each in of_type(TAG_CHANGE, events) if each["region"] == REGION]:
        account.deliver(*tag_changes)
        it.repaired("tags.team")
        assert author(it) == (None, None)
    account.deliver(*calls)
    eventually(lambda: author(it), equals=(user(account), calls[-1]["detail"]["eventName"]))
    assert kind.user_tags(account, it.name) == TAGS
    assert it.status["recentWrites"][-1]["actor"] == user(account)
    if tag_changes:
        [late] = records(operator, tenant.namespace, "attribution")
        repairs = [
            it["id"] for it in records(operator, tenant.namespace) if it["cause"] == "repair"
        ]
        assert (late["writes"], late["actor"]) == (repairs, user(account))


def test_a_repair_names_its_author_and_a_duplicate_changes_nothing(tenant, queues, bucket):
    account, alice = tenant.account, user(tenant.account, "alice")
    account.deliver(event := set_versioning(account, bucket.name))
    message = bucket.event("UpdatedExternalResource", saying="Suspended -> Enabled")["message"]
    assert message.endswith(f" (changed by {alice} with PutBucketVersioning)")
    eventually(lambda: author(bucket), equals=(alice, "PutBucketVersioning"))

    repair, mark = bucket.status["lastRepair"], account.mark()
    account.deliver(event, event)
    has_caught_up(tenant, queues)
    assert account.writes(mark, resource=bucket.name) == []
    assert bucket.status["lastRepair"] == repair


def test_what_shows_no_drift_causes_no_read(tenant, queues, bucket):
    account, unmanaged = tenant.account, BUCKET.someone_elses(tenant.account)
    with account.withholding_events() as own:
        bucket.declare(tags={"team": "ops"}).ready()
    assert of_type(API_CALL, own)
    assert of_type(TAG_CHANGE, own)
    with account.withholding_events() as failed, pytest.raises(ClientError):
        account.client("s3").put_bucket_policy(Bucket=bucket.name, Policy="{}")
    call = set_versioning(account, bucket.name, "Enabled")
    read = merged(call, {"detail": {"eventName": "GetBucketVersioning", "readOnly": True}})
    foreign = json.dumps(call).replace(account.id, "999999999999")

    mark = account.mark()
    queues.send(*own, *failed, read, foreign, set_versioning(account, unmanaged))
    has_caught_up(tenant, queues)
    assert not {bucket.name, unmanaged} & looks(account, mark).keys()
    assert warnings(tenant.config) == []


def test_a_late_event_is_not_blamed_for_later_drift(tenant, bucket):
    account = tenant.account
    late = aged(set_versioning(account, bucket.name, "Enabled", by="bystander"))
    bucket.passes(1)
    set_versioning(account, bucket.name)
    account.deliver(late)
    bucket.passes(1)
    bucket.repaired("versioning")
    assert author(bucket) == (None, None)
    assert "bystander" not in str(bucket.events())


def test_an_event_that_is_ahead_of_its_change_causes_a_second_read(tenant, bucket):
    account = tenant.account
    with account.hold("after", operation="GetBucketVersioning") as first_read:
        account.deliver(set_versioning(account, bucket.name, "Enabled"))
        first_read.wait()
        set_versioning(account, bucket.name)
    bucket.repaired("versioning")


def test_what_is_no_event_stays_in_the_queue_and_is_reported_once(tenant, queues, bucket):
    call = set_versioning(tenant.account, bucket.name)
    spot = call | {"detail-type": "EC2 Spot Instance Interruption Warning"}
    strangers = ["not JSON", "[" * 5000, [], {"order": 1}, spot, call | {"detail": "text"}]
    odd = [merged(call, {"detail": {"requestParameters": each}}) for each in (None, 1, [[]])]
    queues.send(*strangers, *odd, call)
    bucket.repaired("versioning")
    queues.drained(leaving=len(strangers))
    tenant.config.event("CannotReceiveEvents")
    assert warnings(tenant.config) == [("Warning", 1, None)]
    tenant.config.ready()


def test_a_missing_queue_is_reported_and_tried_again(tenant):
    account, it = tenant.account, tenant.make(BUCKET, versioning="Enabled").ready()
    url = f"https://sqs.{REGION}.amazonaws.com/{account.id}/windlass-events"
    tenant.config.set_spec(events={"queueURLs": [url]})
    tenant.config.event("CannotReceiveEvents", saying="does not exist")
    eventually(lambda: len(account.calls(operation="ReceiveMessage")) >= 2, timeout=90)
    assert warnings(tenant.config) == [("Warning", 1, None)]

    sqs = account.client("sqs")
    sqs.create_queue(QueueName="windlass-events")
    record = {"eventSource": "s3.amazonaws.com", "requestParameters": {"bucketName": it.name}}
    event = {"detail-type": API_CALL, "account": account.id, "region": REGION, "detail": record}
    account.client("s3").put_bucket_versioning(
        Bucket=it.name, VersioningConfiguration={"Status": "Suspended"}
    )
    sqs.send_message(QueueUrl=url, MessageBody=json.dumps(event))
    eventually(lambda: it.status.get("lastRepair"), timeout=90, what="a repair")


def test_a_denied_queue_is_reported_with_the_action_to_allow(tenant):
    with tenant.account.deny(operation="ReceiveMessage"):
        EventQueues(tenant)
        tenant.config.event("CannotReceiveEvents", type_="Warning", saying="sqs:ReceiveMessage")
    tenant.make(BUCKET).ready()


def test_messages_are_counted_and_need_only_their_own_permissions(tenant, operator, queues, bucket):
    account = tenant.account
    operator.stop()
    unmanaged = BUCKET.someone_elses(account)
    bucket.annotate("crossplane.io/poll-interval", "1h")
    queues.send("not JSON", set_versioning(account, unmanaged))
    endpoint = Endpoint(operator)
    bucket.passes(1)
    account.deliver(set_versioning(account, bucket.name))
    bucket.repaired("versioning")
    for result in ("used", "own", "unrelated", "malformed"):
        eventually(lambda r=result: endpoint.value("event_messages_total", result=r), what=result)
    assert endpoint.value("hints_total", source="event") >= 1

    policy = json.loads(operator.run("iam-policy", "--service", "drift-events").stdout)
    assert allowed_by(policy) == {"sqs:ReceiveMessage", "sqs:DeleteMessage"}
    assert not_allowed(account.calls(operation="*Message*"), policy) == set()


def test_the_example_rules_fit_their_limit_and_leave_instances_out(tenant, queues):
    with tenant.account.withholding_events() as events:
        instance, tags = seed.instance(tenant.account), [{"Key": "Name", "Value": "node"}]
        ec2, [subnet, *_] = tenant.account.client("ec2"), seed.default_subnets(tenant.account)
        ec2.create_tags(Resources=[instance], Tags=tags)
        ec2.create_network_interface(SubnetId=subnet["SubnetId"])
    assert (len(of_type(API_CALL, events)), len(of_type(TAG_CHANGE, events))) == (3, 1)
    assert [each for each in events if any(matches(json.loads(it), each) for it in PATTERNS)] == []
    assert max(map(len, PATTERNS)) <= 2048
