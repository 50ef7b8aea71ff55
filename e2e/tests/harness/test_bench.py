import pytest

from bench.cloud_call import CloudCall
from bench.pacing import evenly
from bench.table import Row, Target, markdown, percentile


def test_a_percentile_is_a_sample_and_never_flatters():
    samples = list(range(200, 0, -1))
    assert [percentile(samples, percent) for percent in (0, 50, 99, 100)] == [1, 100, 198, 200]
    assert percentile([1, 9, 2], 99) == 9


@pytest.mark.parametrize(
    ("side", "figure", "verdict"),
    [
        ("at most", 1.5, "met"),
        ("at most", 1.501, "**MISSED**"),
        ("at least", 1.5, "met"),
        ("at least", 1.499, "**MISSED**"),
        ("at most", float("nan"), "**MISSED**"),
    ],
)
def test_the_verdict_follows_from_the_figure(side, figure, verdict):
    row = Row("Speed", Target("{} times", 1.5, side), figure, "quick", "slow", "why.")
    assert markdown([row]).splitlines()[2:] == [
        f"| Speed | 1.5 times | quick | slow | {verdict} |",
        "",
        "- Speed: why.",
    ]


def test_samples_come_from_the_whole_fleet_and_only_once():
    assert evenly(range(100), 4) == [0, 25, 50, 75]
    assert evenly(range(3), 40) == [0, 1, 2]


@pytest.mark.parametrize(
    ("method", "target", "operation", "bucket"),
    [
        ("PUT", "/logs/", "PUT bucket", "logs"),
        ("GET", "/logs/?tagging", "GET ?tagging", "logs"),
        ("POST", "/v20180820/tags/arn%3Aaws%3As3%3A%3A%3Alogs", "POST /tags", "logs"),
        ("GET", "/?x-id=ListBuckets&prefix=logs", "ListBuckets", "logs"),
        ("GET", "/?x-id=ListBuckets", "ListBuckets", ""),
    ],
)
def test_a_call_to_s3_is_told_by_its_request(method, target, operation, bucket):
    signed = {"authorization": "AWS4-HMAC-SHA256 Credential=key/20250101/us-east-1/s3/aws4_request"}
    call = CloudCall(0, method, target, signed, "", 200)
    assert (call.operation, call.bucket) == (operation, bucket)
