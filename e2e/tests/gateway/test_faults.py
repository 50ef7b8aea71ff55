"""The faults that the gateway injects, by rule and by seed."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from botocore.exceptions import ClientError, ConnectionClosedError

from sandbox.records import FAULTS
from tests.gateway.support import as_operator, content, refused

ENABLED = {"Status": "Enabled"}
READS = {
    "s3": lambda client: client.list_buckets(),
    "elbv2": lambda client: client.describe_load_balancers(),
    "ec2": lambda client: client.describe_vpcs(),
    "sts": lambda client: client.get_caller_identity(),
    "wafv2": lambda client: client.list_web_acls(Scope="REGIONAL"),
}


@pytest.fixture
def enable_versioning(account, bucket):
    client = as_operator(account, "s3")
    return lambda: client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration=ENABLED)


@pytest.mark.parametrize(
    ("fault", "service", "answers"),
    [
        ("throttle", "s3", [("SlowDown", 503)]),
        ("throttle", "elbv2", [("Throttling", 400)]),
        ("throttle", "sts", [("Throttling", 400)]),
        ("throttle", "ec2", [("RequestLimitExceeded", 503)]),
        ("throttle", "wafv2", [("ThrottlingException", 400)]),
        ("server_error", "s3", [("InternalError", 500), ("ServiceUnavailable", 503)]),
        ("server_error", "elbv2", [("InternalFailure", 500), ("ServiceUnavailable", 503)]),
        ("expire", "s3", [("ExpiredToken", 400)]),
        ("expire", "elbv2", [("ExpiredToken", 403)]),
        ("expire", "ec2", [("RequestExpired", 400)]),
        ("deny", "ec2", [("UnauthorizedOperation", 403)]),
    ],
)
def test_each_service_fails_in_its_own_words(account, fault, service, answers):
    client = as_operator(account, service)
    getattr(account, fault)(times=len(answers))
    for code, status in answers:
        with refused(code, status):
            READS[service](client)
    READS[service](client)


@pytest.mark.parametrize(
    ("fault", "state", "status"), [("reset", {}, None), ("lose_reply", ENABLED, 200)]
)
def test_a_connection_breaks(account, s3, bucket, enable_versioning, fault, state, status):
    with getattr(account, fault)() as rule, pytest.raises(ConnectionClosedError):
        enable_versioning()
    assert content(s3.get_bucket_versioning(Bucket=bucket)) == state
    assert [(call.fault, call.status) for call in rule.calls()] == [
        (fault.replace("_", "-"), status)
    ]


def test_a_hung_call_never_acts(account, s3, bucket, enable_versioning):
    with ThreadPoolExecutor() as pool:
        with account.hang() as rule:
            pending = pool.submit(enable_versioning)
            rule.wait()
            s3.head_bucket(Bucket=bucket)
            assert not pending.done()
        with pytest.raises(ConnectionClosedError):
            pending.result()
    assert content(s3.get_bucket_versioning(Bucket=bucket)) == {}


def test_chaos_follows_its_seed_and_counts_its_faults(account):
    sts = as_operator(account, "sts")

    def fates(seed, *faults):
        mark = account.mark()
        with account.chaos(seed, 0.5, *faults, hang_seconds=0) as rule:
            for _ in range(100):
                with suppress(ClientError, ConnectionClosedError):
                    sts.get_caller_identity()
        met = [call.fault for call in account.calls(mark)]
        assert rule.injected() == Counter(filter(None, met))
        return met

    first = fates(1)
    assert set(first) == {None, *FAULTS}
    assert 35 < first.count(None) < 65
    assert fates(1) == first != fates(2)
    assert set(fates(1, ["throttle"])) == {None, "throttle"}


def test_a_call_carries_its_time_of_arrival(account, enable_versioning):
    before = time.monotonic()
    enable_versioning()
    [call] = account.calls()
    assert before <= call.time <= time.monotonic()
