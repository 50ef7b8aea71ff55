"""Writes become events, rules pass them to queues, and long polls receive them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox import eventually, seed
from sandbox.account import DEFAULT_REGION
from sandbox.aws.events.patterns import matches
from sandbox.records import API_CALL, TAG_CHANGE
from tests.gateway.support import as_operator, refused, tag_list


class Inbox:
    """A queue, and a rule that sends it every event of one type."""

    def __init__(self, account, detail_type=API_CALL, region=DEFAULT_REGION):
        self.sqs, self.events = account.client("sqs", region), account.client("events", region)
        self.arn, self.url = (arn := seed.queue(account, region)), arn.rpartition(":")[2]
        pattern = json.dumps({"detail-type": [detail_type]})
        self.admit(self.events.put_rule(Name="all", EventPattern=pattern)["RuleArn"])
        self.events.put_targets(Rule="all", Targets=[{"Id": "inbox", "Arn": self.arn}])

    def admit(self, rule_arn):
        statement = {
            "Effect": "Allow",
            "Principal": {"Service": "events.amazonaws.com"},
            "Action": "sqs:SendMessage",
            "Resource": self.arn,
            "Condition": {"ArnEquals": {"aws:SourceArn": rule_arn}},
        }
        policy = json.dumps({"Statement": [statement]})
        self.sqs.set_queue_attributes(QueueUrl=self.url, Attributes={"Policy": policy})

    def receive(self, **options):
        reply = self.sqs.receive_message(QueueUrl=self.url, MaxNumberOfMessages=10, **options)
        return reply.get("Messages", [])

    def take(self):
        return [json.loads(message["Body"]) for message in self.receive()]

    def last_record(self):
        return self.take()[-1]["detail"]


@pytest.fixture
def inbox(account):
    return Inbox(account)


def test_a_write_is_recorded_with_its_caller_even_if_it_fails(account, bucket, inbox):
    s3 = account.client("s3", key=account.new_key("alice"))
    s3.delete_public_access_block(Bucket=bucket)
    s3.put_object(Bucket=bucket, Key="data", Body=b"")
    s3.get_bucket_versioning(Bucket=bucket)
    with refused("BucketNotEmpty"):
        s3.delete_bucket(Bucket=bucket)
    done, failed = inbox.take()
    assert (done["source"], done["account"], done["resources"]) == ("aws.s3", account.id, [])
    record = done["detail"]
    assert (record["eventName"], record["readOnly"]) == ("DeleteBucketPublicAccessBlock", False)
    assert record["userIdentity"]["arn"] == f"arn:aws:iam::{account.id}:user/alice"
    assert record["userAgent"].startswith("[Boto3/")
    assert record["requestParameters"]["bucketName"] == bucket
    assert ("errorCode" in record, failed["detail"]["errorCode"]) == (False, "BucketNotEmpty")


def test_ec2_has_an_older_and_a_newer_form(account, inbox):
    ec2, vpc = account.client("ec2"), seed.default_vpc(account)
    ec2.create_tags(Resources=[vpc], Tags=tag_list({"a": "b"}))
    record = inbox.last_record()
    assert record["requestParameters"] == {
        "resourcesSet": {"items": [{"resourceId": vpc}]},
        "tagSet": {"items": [{"key": "a", "value": "b"}]},
    }
    assert record["responseElements"]["_return"] is True

    request = {"LaunchTemplateName": "nodes", "ClientToken": "t"}
    made = ec2.create_launch_template(**request, LaunchTemplateData={"SecurityGroupIds": ["sg-1"]})
    record = inbox.last_record()
    data = {"LaunchTemplateData": {"SecurityGroupId": {"tag": 1, "content": "sg-1"}}}
    assert record["requestParameters"] == {"CreateLaunchTemplateRequest": request | data}
    template = record["responseElements"]["CreateLaunchTemplateResponse"]["launchTemplate"]
    assert template["launchTemplateId"] == made["LaunchTemplate"]["LaunchTemplateId"]


def test_other_services_lower_the_first_letter_and_eks_logs_its_path(account, make, inbox):
    arn = make.balancer()
    [described] = inbox.last_record()["responseElements"]["loadBalancers"]
    assert (described["loadBalancerArn"], "dNSName" in described) == (arn, True)
    with refused("ResourceNotFoundException"):
        account.client("eks").delete_access_entry(clusterName="c", principalArn="arn:role/r")
    logged = inbox.last_record()["requestParameters"]
    assert logged == {"name": "c", "principalArn": "arn%3Arole%2Fr"}


def test_global_services_report_to_us_east_1(account, inbox):
    global_inbox = Inbox(account, region="us-east-1")
    account.client("iam").create_instance_profile(InstanceProfileName="p")
    assert global_inbox.last_record()["requestParameters"] == {"instanceProfileName": "p"}
    assert inbox.take() == []


def test_a_tag_change_shows_all_tags_and_the_changed_keys(account, s3, bucket):
    inbox = Inbox(account, TAG_CHANGE)
    for tags in ({"a": "1", "b": "2"}, {"a": "1", "b": "2"}, {"a": "1", "c": "3"}):
        s3.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tag_list(tags)})
    _, event = inbox.take()
    assert (event["source"], event["resources"]) == ("aws.tag", [f"arn:aws:s3:::{bucket}"])
    assert (event["detail"]["tags"], event["detail"]["changed-tag-keys"]) == (tags, ["b", "c"])


def test_events_can_be_withheld_and_need_an_enabled_rule_that_the_queue_admits(account, inbox):
    with account.withholding_events() as events:
        seed.queue(account)
    assert inbox.take() == []
    account.deliver(*events)
    assert inbox.take() == events != []

    inbox.events.disable_rule(Name="all")
    account.deliver(*events)
    inbox.admit(f"arn:aws:events:{DEFAULT_REGION}:{account.id}:rule/another")
    inbox.events.enable_rule(Name="all")
    account.deliver(*events)
    assert inbox.take() == []


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ({"name": ["Other", {"prefix": "Put"}]}, True),
        ({"name": [{"suffix": "Put"}]}, False),
        ({"name": [{"anything-but": {"wildcard": "P*Rule"}}]}, False),
        ({"items": {"id": ["b"]}}, True),
        ({"items": [{"exists": True}]}, False),
        ({"absent": {"deeper": [{"exists": False}]}}, True),
        ({"name": ["PutRule"], "$or": [{"absent": ["x"]}, {"items": {"id": ["a"]}}]}, True),
    ],
)
def test_patterns(pattern, expected):
    assert matches(pattern, {"name": "PutRule", "items": [{"id": "a"}, {"id": "b"}]}) is expected


def test_a_long_poll_holds_up_nothing_and_ends_with_a_message(account, inbox):
    receive = as_operator(account, "sqs").receive_message
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(receive, QueueUrl=inbox.url, WaitTimeSeconds=20, VisibilityTimeout=1)
        [waiting] = eventually(account.calls)
        assert (waiting.status, waiting.write) == (None, False)
        inbox.sqs.send_message(QueueUrl=inbox.url, MessageBody="raw")
        assert [each["Body"] for each in poll.result(timeout=10)["Messages"]] == ["raw"]

    [again] = inbox.receive(WaitTimeSeconds=20, VisibilityTimeout=0)
    entries = [{"Id": "0", "ReceiptHandle": again["ReceiptHandle"]}]
    assert inbox.sqs.delete_message_batch(QueueUrl=inbox.url, Entries=entries)["Successful"]
    assert inbox.receive() == []
    with refused("AWS.SimpleQueueService.NonExistentQueue"):
        receive(QueueUrl="missing", WaitTimeSeconds=20)
