"""How many calls it takes to create and to observe."""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from bench import buckets
from bench.cloud_call import CloudCall
from bench.failure import BenchmarkError
from bench.ministack import REGION, Ministack
from bench.peer import Peer
from bench.readiness import is_ready
from bench.settings import Settings
from bench.stage import Stage, ministack_stage
from bench.table import Row, Target, tally
from sandbox import Json
from sandbox.records import Call

_POLL_SECONDS = 3
_POLLS = 3
POLL_FLAGS = (f"--poll={_POLL_SECONDS}s", "--sweep=off")
AnyCall = TypeVar("AnyCall", CloudCall, Call)


class CallCounts(NamedTuple):
    rows: list[Row]
    peer_per_bucket: int


def count_calls(settings: Settings) -> CallCounts:
    with ministack_stage(settings, "calls") as (stage, cloud):
        stage.windlass.start("--sweep=off")
        mark = cloud.mark()
        buckets.create(stage, cloud, buckets.names("counted", 1))
        created = buckets.about_buckets(cloud.calls(mark))
        subnets = _create_balancer(stage, cloud)

        stage.windlass.start(*POLL_FLAGS)
        time.sleep(_POLL_SECONDS)  # The first read after a start is no poll.
        mark = cloud.mark()
        watch_polls()
        polled = [call for call in cloud.calls(mark) if call.service != "sts"]
        stage.windlass.stop()

        peer = Peer(cloud, "buckets", {"names": ["peer"], "tags": buckets.TAGS})
        peer_created, peer_observed = peer.apply().calls, peer.observe().calls
        peer = Peer(cloud, "balancer", _balancer_arns(cloud) | {"subnets": subnets})
        peer.apply()
        peer_observed_balancer = peer.observe().calls

    observed = longest_poll([call for call in polled if call.service == "s3"])
    observed_balancer = longest_poll([call for call in polled if call.service != "s3"])
    balancer = "an ALB with one listener and one target group"
    rows = [
        _row("Calls to observe a bucket with tags", 1, observed, peer_observed),
        _row("Calls to create a bucket with tags", 4, created, peer_created),
        _row(f"Calls to observe {balancer}", 5, observed_balancer, peer_observed_balancer),
    ]
    return CallCounts(rows, len(peer_observed))


def _row(measure: str, most: int, own: Sequence[CloudCall], peer: Sequence[CloudCall]) -> Row:
    note = f"{tally(call.operation for call in own)}."
    return Row(measure, Target("at most {}", most), len(own), str(len(own)), str(len(peer)), note)


def watch_polls() -> None:
    """Lets enough polls pass for `longest_poll`."""
    time.sleep(_POLL_SECONDS * (_POLLS + 2))


def longest_poll(calls: Sequence[AnyCall]) -> Sequence[AnyCall]:
    """Pauses tell polls apart. The window may have cut the first and the last short."""
    pauses = [
        number
        for number, (before, after) in enumerate(pairwise(calls), start=1)
        if after.time - before.time > _POLL_SECONDS / 2
    ]
    if len(pauses) < _POLLS:
        raise BenchmarkError(f"too few polls among {tally(call.operation for call in calls)}")
    return max((calls[start:end] for start, end in pairwise(pauses)), key=len)


def _create_balancer(stage: Stage, cloud: Ministack) -> list[str]:
    """Returns its subnets."""
    ec2, api = cloud.client("ec2"), stage.cluster.api
    vpc = ec2.create_vpc(CidrBlock="10.64.0.0/16")["Vpc"]["VpcId"]
    subnets = [
        ec2.create_subnet(VpcId=vpc, CidrBlock=block, AvailabilityZone=REGION + zone)["Subnet"]
        for zone, block in (("a", "10.64.0.0/24"), ("c", "10.64.1.0/24"))
    ]
    subnet_ids = [subnet["SubnetId"] for subnet in subnets]
    forward = {"forward": {"targetGroups": [{"name": "web"}]}}
    declared = {
        "region": REGION,
        "subnetIds": subnet_ids,
        "tags": buckets.TAGS,
        "targetGroups": [{"name": "web", "protocol": "HTTP", "port": 8080}],
        "listeners": [{"port": 80, "protocol": "HTTP", "defaultAction": forward}],
    }
    kind = {"apiVersion": "elbv2.aws.windlass.dev/v1beta1", "kind": "LoadBalancer"}
    api.create(kind | {"metadata": {"name": "counted"}, "spec": {"forProvider": declared}})
    stage.wait(lambda: not is_ready(api.get("LoadBalancer", "counted")), "a Ready ALB", stall=60)
    return subnet_ids


def _balancer_arns(cloud: Ministack) -> Json:
    elb = cloud.client("elbv2")
    [balancer] = elb.describe_load_balancers()["LoadBalancers"]
    [group] = elb.describe_target_groups()["TargetGroups"]
    [listener] = elb.describe_listeners(LoadBalancerArn=balancer["LoadBalancerArn"])["Listeners"]
    return {
        "balancer": balancer["LoadBalancerArn"],
        "group": group["TargetGroupArn"],
        "listener": listener["ListenerArn"],
    }
