"""How soon drift is repaired: of tags by the sweep, and of anything else after its event."""

import json
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from uuid import uuid4

from bench import buckets
from bench.failure import BenchmarkError
from bench.measures.fleet import Fleet
from bench.ministack import ACCOUNT, REGION
from bench.pacing import evenly, paced
from bench.readiness import ReadyWatch
from bench.settings import progress
from bench.table import Row, Target, percentile, spread
from sandbox import Json

# Together these span a whole period of the sweep, so some meet it at its worst.
_TAG_DRIFTS, _TAG_DRIFT_SECONDS = 40, 16
_EVENTS, _EVENTS_A_SECOND = 200, 10
_INTRUDER = f"arn:aws:iam::{ACCOUNT}:user/intruder"
# A repair that is left to the slowest poll is a missed target, and no failure of the run.
_SLOWEST_POLL_SECONDS = 720


def tag_drift(fleet: Fleet) -> Row:
    progress("tampering with tags")
    s3, mark = fleet.cloud.client("s3"), fleet.cloud.mark()
    victims, drifted_at = evenly(fleet.names, _TAG_DRIFTS), {}

    def tags_of(name: str) -> dict[str, str]:
        return {tag["Key"]: tag["Value"] for tag in s3.get_bucket_tagging(Bucket=name)["TagSet"]}

    for name in paced(victims, _TAG_DRIFT_SECONDS / len(victims)):
        tags = tags_of(name) | {"team": "somebody-else"}
        drifted_at[name] = time.time()
        s3.put_bucket_tagging(
            Bucket=name, Tagging={"TagSet": [{"Key": k, "Value": v} for k, v in tags.items()]}
        )
    waits = _repair_waits(fleet, mark, drifted_at)
    if wrong := [name for name in victims if not buckets.TAGS.items() <= tags_of(name).items()]:
        raise BenchmarkError(f"the tags of {wrong} were written but not repaired")
    return Row(
        f"Tag drift repaired, {len(fleet.names):,} buckets, no AWS set-up",
        Target("within {} s", 20),
        max(waits),
        spread(waits),
        "up to 600 s, Crossplane's poll; not measured",
    )


def event_drift(fleet: Fleet) -> Row:
    """Suspends versioning, which no sweep can see."""
    progress("tampering, and sending the events")
    s3, sqs, api = fleet.cloud.client("s3"), fleet.cloud.client("sqs"), fleet.stage.cluster.api
    victims, arrived_at = evenly(fleet.names, _EVENTS), {}
    queue = _prepare_for_events(fleet, victims)
    mark = fleet.cloud.mark()
    for name in paced(victims, 1 / _EVENTS_A_SECOND):
        s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Suspended"})
        arrived_at[name] = time.time()
        sqs.send_message(QueueUrl=queue, MessageBody=json.dumps(_suspension(name)))
    waits = _repair_waits(fleet, mark, arrived_at)
    if wrong := [n for n in victims if s3.get_bucket_versioning(Bucket=n)["Status"] != "Enabled"]:
        raise BenchmarkError(f"the versioning of {wrong} was written but not repaired")
    fleet.stage.settle()
    repairs = (api.get("Bucket", name)["status"].get("lastRepair", {}) for name in victims)
    attributed = sum("intruder" in str(repair.get("actor")) for repair in repairs)
    return Row(
        f"Any drift repaired after its event arrives, {len(fleet.names):,} resources",
        Target("p99 within {} s", 1),
        percentile(waits, 99),
        spread(waits, 99),
        "no such feature",
        f"{_EVENTS_A_SECOND} events a second; {attributed} of the repairs name the actor.",
    )


def _repair_waits(fleet: Fleet, mark: int, since: Mapping[str, float]) -> list[float]:
    def unrepaired() -> int:
        return len(since.keys() - buckets.first_writes(fleet.cloud, mark).keys())

    fleet.stage.wait(unrepaired, "repairs", stall=_SLOWEST_POLL_SECONDS, every=1)
    repaired_at = buckets.first_writes(fleet.cloud, mark)
    return [repaired_at[name] - at for name, at in since.items()]


def _prepare_for_events(fleet: Fleet, victims: list[str]) -> str:
    """Returns the URL of a queue that the operator is reading."""
    stage, sqs, api = fleet.stage, fleet.cloud.client("sqs"), fleet.stage.cluster.api
    with ReadyWatch(stage.cluster, buckets.collection()) as watch:
        for name in victims:
            api.patch("Bucket", name, {"spec": {"forProvider": {"versioning": "Enabled"}}})
        stage.wait(lambda: len(set(victims) - watch.ready_at.keys()), "versioned buckets")
    sqs.create_queue(QueueName="windlass-events")
    # ministack's own URL lacks the region. Every call goes to the emulator, whatever this says.
    queue = f"https://sqs.{REGION}.amazonaws.com/{ACCOUNT}/windlass-events"
    mark = fleet.cloud.mark()
    api.patch("ProviderConfig", "default", {"spec": {"events": {"queueURLs": [queue]}}})
    # A long poll shows in the log only once it is answered.
    sqs.send_message(QueueUrl=queue, MessageBody=json.dumps(_suspension("not-in-the-fleet")))
    stage.wait(
        lambda: all(call.operation != "DeleteMessageBatch" for call in fleet.cloud.calls(mark)),
        "a read of the queue",
        every=1,
    )
    stage.settle()
    return queue


def _suspension(bucket: str) -> Json:
    """As EventBridge delivers CloudTrail's record of it."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    detail = {
        "eventVersion": "1.11",
        "eventID": str(uuid4()),
        "eventTime": now,
        "eventType": "AwsApiCall",
        "eventSource": "s3.amazonaws.com",
        "eventName": "PutBucketVersioning",
        "awsRegion": REGION,
        "recipientAccountId": ACCOUNT,
        "readOnly": False,
        "userAgent": "aws-cli",
        "userIdentity": {"type": "IAMUser", "arn": _INTRUDER, "accountId": ACCOUNT},
        "requestParameters": {
            "bucketName": bucket,
            "VersioningConfiguration": {"Status": "Suspended"},
        },
        "responseElements": None,
        "resources": [{"type": "AWS::S3::Bucket", "ARN": f"arn:aws:s3:::{bucket}"}],
    }
    return {
        "version": "0",
        "id": str(uuid4()),
        "detail-type": "AWS API Call via CloudTrail",
        "source": "aws.s3",
        "account": ACCOUNT,
        "time": now,
        "region": REGION,
        "resources": [],
        "detail": detail,
    }
