"""Reads that lag, deletions that take time, and rate limits."""

import time
from contextlib import suppress

import pytest
from botocore.exceptions import ClientError

from sandbox import eventually
from tests.gateway.support import IN_REGION, as_operator, content, forward, refused, tag_list

LONG = 3600


def test_s3_reads_lag_for_the_operator_alone(account, s3, bucket):
    stale, new = as_operator(account, "s3"), f"{bucket}-new"
    account.configure(lag_seconds=LONG)
    stale.create_bucket(Bucket=new, CreateBucketConfiguration=IN_REGION)
    stale.put_bucket_tagging(Bucket=bucket, Tagging={"TagSet": tag_list({"a": "b"})})
    stale.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    stale.delete_public_access_block(Bucket=bucket)
    s3.head_bucket(Bucket=new)
    s3.delete_bucket(Bucket=bucket)

    with refused("NoSuchBucket"):
        stale.get_bucket_tagging(Bucket=new)
    with refused("NoSuchTagSet"):
        stale.get_bucket_tagging(Bucket=bucket)
    assert content(stale.get_bucket_versioning(Bucket=bucket)) == {}
    assert content(stale.get_public_access_block(Bucket=bucket))
    assert [each["Name"] for each in stale.list_buckets()["Buckets"]] == [bucket]
    assert {call.fault for call in account.calls(write=False)} == {"lag"}

    account.configure(lag_seconds=0.2)
    eventually(lambda: [each["Name"] for each in stale.list_buckets()["Buckets"]], equals=[new])


def test_elb_reads_lag_while_writes_see_the_present(account, make):
    old = make.balancer("old")
    account.configure(lag_seconds=LONG)
    stale = make.elb = as_operator(account, "elbv2")
    make.listener(make.balancer("new"))
    make.listener(old)
    with refused("LoadBalancerNotFound"):
        stale.describe_load_balancers(Names=["new"])
    assert stale.describe_listeners(LoadBalancerArn=old)["Listeners"] == []
    account.configure(lag_seconds=0.2)
    eventually(lambda: stale.describe_listeners(LoadBalancerArn=old)["Listeners"])


def test_a_deleted_balancer_lingers_and_holds_its_groups(account, elb, make):
    slow, quick, group = make.balancer("slow"), make.balancer("quick"), make.group()
    make.listener(slow, forward(group))
    account.configure(deletion_seconds=LONG)
    elb.delete_load_balancer(LoadBalancerArn=slow)
    account.configure(deletion_seconds=0.2)
    for arn in (slow, quick):
        elb.delete_load_balancer(LoadBalancerArn=arn)

    def names():
        return [each["LoadBalancerName"] for each in elb.describe_load_balancers()["LoadBalancers"]]

    eventually(names, equals=["slow"])
    with refused("ResourceInUse"):
        elb.delete_target_group(TargetGroupArn=group)


@pytest.mark.parametrize(
    ("service", "operation", "parameters", "burst", "per_second", "code"),
    [
        ("elbv2", "describe_load_balancers", {}, 40, 10, "Throttling"),
        ("elbv2", "set_subnets", {"LoadBalancerArn": "x"}, 10, 0.2, "Throttling"),
        ("elbv2", "register_targets", {"TargetGroupArn": "x"}, 20, 4, "Throttling"),
        ("elbv2", "delete_rule", {"RuleArn": "x"}, 20, 3, "Throttling"),
        ("ec2", "delete_vpc", {"VpcId": "vpc-0"}, 50, 5, "RequestLimitExceeded"),
    ],
)
def test_calls_beyond_the_documented_rate_are_throttled(
    account, service, operation, parameters, burst, per_second, code
):
    account.configure(enforce_rates=True)
    send = getattr(as_operator(account, service), operation)

    def is_throttled():
        try:
            send(**parameters)
        except ClientError as error:
            return error.response["Error"]["Code"] == code
        return False

    assert any(is_throttled() for _ in range(1000))
    first, *_, last = calls = account.calls()
    assert burst <= len(calls) - 1 <= burst + (last.time - first.time) * per_second
    assert last.fault == "rate-limit"
    account.client("elbv2").describe_load_balancers()
    eventually(is_throttled, equals=False)


def test_elb_categories_share_one_bucket(account):
    account.configure(enforce_rates=True)
    elb, start = as_operator(account, "elbv2"), time.monotonic()
    for _ in range(60):
        for send in (elb.describe_load_balancers, elb.delete_rule, elb.register_targets):
            with suppress(ClientError):
                send()
    admitted = [call for call in account.calls() if call.fault is None]
    assert 40 <= len(admitted) <= 40 + (time.monotonic() - start) * 10
