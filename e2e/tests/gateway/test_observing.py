"""The record of calls, and the rules that disturb them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gateway.support import as_operator, content, refused

ENABLED = {"Status": "Enabled"}


@pytest.fixture
def enable_versioning(account, bucket):
    client = as_operator(account, "s3")
    return lambda: client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration=ENABLED)


def test_calls_are_recorded_with_their_source_and_outcome(account, s3, bucket, enable_versioning):
    mark = account.mark()
    enable_versioning()
    with refused("NoSuchTagSet"):
        s3.get_bucket_tagging(Bucket=bucket)
    write, read = account.calls(mark, source=None)
    assert account.writes(mark) == account.calls(mark) == [write]
    assert (write.operation, write.resource, write.status) == ("PutBucketVersioning", bucket, 200)
    assert write.params["VersioningConfiguration"] == ENABLED
    assert (read.source, read.write, read.status, read.error) == (
        "test",
        False,
        404,
        "NoSuchTagSet",
    )


def test_a_failure_hits_only_the_operator_and_only_so_often(account, s3, bucket, enable_versioning):
    rule = account.fail("SlowDown", 503, operation="*Versioning", resource=bucket, times=1)
    s3.get_bucket_versioning(Bucket=bucket)
    with refused("SlowDown", 503):
        enable_versioning()
    enable_versioning()
    assert [call.error for call in rule.calls()] == ["SlowDown"]


def test_an_ignored_write_succeeds_and_changes_nothing(account, s3, bucket, enable_versioning):
    with account.ignore(service="s3"):
        enable_versioning()
    assert content(s3.get_bucket_versioning(Bucket=bucket)) == {}
    enable_versioning()
    assert content(s3.get_bucket_versioning(Bucket=bucket)) == ENABLED


def test_an_ignored_create_is_described_but_not_kept(account, elb, make):
    make.elb = as_operator(account, "elbv2")
    with account.ignore():
        assert ":targetgroup/pods/" in make.group()
    assert elb.describe_target_groups()["TargetGroups"] == []


def test_a_name_selects_the_arns_that_hold_it(account, make):
    denied, allowed = make.balancer("denied"), make.balancer("allowed")
    make.elb = as_operator(account, "elbv2")
    account.deny(resource="denied")
    make.listener(allowed)
    with refused("AccessDenied"):
        make.listener(denied)


@pytest.mark.parametrize(("when", "while_held"), [("before", {}), ("after", ENABLED)])
def test_a_held_call_waits_for_release(account, s3, bucket, enable_versioning, when, while_held):
    with ThreadPoolExecutor() as pool:
        with account.hold(when, operation="PutBucketVersioning") as hold:
            pending = pool.submit(enable_versioning)
            assert hold.wait().status is None
            assert content(s3.get_bucket_versioning(Bucket=bucket)) == while_held
            assert not pending.done()
        pending.result()
    assert content(s3.get_bucket_versioning(Bucket=bucket)) == ENABLED


def test_routing_is_recorded_after_each_change(account, make):
    account.configure(record_routing=True)
    listener = make.listener(make.balancer())
    make.elb = as_operator(account, "elbv2")
    late, early = make.rule(listener, 20), make.rule(listener, 10)
    make.elb.delete_rule(RuleArn=late)
    history = [[rule["RuleArn"] for rule in each.rules] for each in account.routing()]
    assert history == [[late], [early, late], [early]]
