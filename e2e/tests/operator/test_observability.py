"""Metrics, probes and JSON logs."""

import json
import re
import socket

import pytest
import requests

from sandbox import Operator, eventually
from tests.operator.kinds import BUCKET
from tests.operator.pacing import Witness, buckets
from tests.operator.tenant import RUN, unique

LISTEN = ("--listen", "127.0.0.1:0", "--log-format", "json")


class Endpoint:
    """Starts an operator, and reads from its log which port it was given."""

    def __init__(self, operator, *arguments):
        self.operator, self.since = operator, len(operator.log())
        operator.start(*RUN, *LISTEN, *arguments)
        [line] = eventually(lambda: [it for it in self.log() if "address" in it], what="the port")
        self.url = f"http://{line['address']}"
        self.http = requests.Session()
        self.http.trust_env = False

    def log(self):
        return [json.loads(line) for line in self.operator.log()[self.since :].split("\n")[:-1]]

    def probe(self, path):
        reply = self.http.get(self.url + path, timeout=10)
        return reply.status_code, reply.text.strip()

    def value(self, name, **labels):
        """The sum of the series that have these labels; None if there is none."""
        series = re.findall(rf"^windlass_{name}({{.*}})? (\S+)$", self.probe("/metrics")[1], re.M)
        wanted = [f'{key}="{value}"' for key, value in labels.items()]
        values = [float(value) for has, value in series if all(it in has for it in wanted)]
        return sum(values) if values else None

    def reaches(self, expected, name, **labels):
        eventually(lambda: self.value(name, **labels), equals=expected, what=f"{name} {labels}")


@pytest.fixture
def endpoint(operator, tenant):
    operator.stop()
    started = Endpoint(operator)
    eventually(lambda: started.probe("/readyz"), equals=(200, "working"))
    return started


def test_metrics_follow_a_resource_through_its_life(tenant, endpoint):
    account, bucket = tenant.account, {"kind": "Bucket"}

    def in_state(state):
        endpoint.reaches(1, "resources", state=state, **bucket)
        assert endpoint.value("resources", **bucket) == 1

    with account.hold("before", operation="CreateBucket") as create:
        it = tenant.make(BUCKET, tags={"team": "web"})
        create.wait()
        in_state("progressing")
    in_state("ready")
    assert endpoint.value("cloud_calls_total", operation="CreateBucket", result="success") == 1
    assert endpoint.value("cloud_calls_total", operation="GetBucketTagging", result="refused") >= 1

    BUCKET.add_tags(account, it.name, {"team": "ops"})
    endpoint.reaches(1, "drift_repairs_total", **bucket)
    BUCKET.destroy(account, it.name)
    endpoint.reaches(1, "resources_vanished_total", **bucket)
    it.ready()
    assert endpoint.value("time_to_ready_seconds_count", **bucket) == 1

    it.set_spec(managementPolicies=["Observe", "Delete"]).ready()
    BUCKET.add_tags(account, it.name, {"team": "ops"})
    endpoint.reaches(1, "resources_drifted", **bucket)

    def age():
        return endpoint.value("oldest_observation_age_seconds", **bucket)

    with account.deny(service="s3"):
        in_state("stalled")
        eventually(age, lambda seconds: seconds > 3, what="the observation to age")
        assert endpoint.value("cloud_calls_total", service="s3", result="denied") >= 1
    eventually(age, lambda seconds: 0 < seconds < 2, what="a fresh observation")

    it.pause()
    in_state("paused")
    assert age() == 0
    it.resume().ready()
    with account.throttle(operation="DeleteBucket"):
        it.delete()
        in_state("deleting")
        eventually(lambda: endpoint.value("cloud_calls_total", result="throttled"))
    endpoint.reaches(0, "resources", **bucket)
    assert it.name not in endpoint.probe("/metrics")[1]

    [created, *_] = [it for it in endpoint.log() if it.get("reason") == "CreatedExternalResource"]
    assert (created["level"], created["span"]["object"]) == (
        "INFO",
        f"Bucket {tenant.namespace}/{it.name}",
    )
    assert created["note"] == f"created Bucket {it.name}"


def test_the_queue_shows_what_waits_for_a_worker(tenant, endpoint):
    with tenant.account.hold("before", operation="GetBucketTagging", times=None):
        for _ in range(20):
            tenant.make(BUCKET)
        eventually(lambda: endpoint.value("queue_depth"), lambda depth: depth >= 4, what="a queue")
    endpoint.reaches(20, "resources", kind="Bucket", state="ready")
    endpoint.reaches(0, "queue_depth")


def test_a_standby_is_ready_and_reports_no_objects(tmp_path, cluster, gateway, endpoint):
    with Operator(tmp_path, cluster, gateway) as second:
        standby = Endpoint(second)
        eventually(lambda: standby.probe("/readyz"), equals=(200, "standing by"))
        assert (standby.value("leader"), standby.value("resources")) == (0, None)
        assert endpoint.value("leader", shard="default") == 1


def test_the_counters_of_hints_and_messages_start_at_zero(endpoint):
    assert [endpoint.value("hints_total", source=it) for it in ("sweep", "event")] == [0, 0]
    results = ("used", "own", "unrelated", "malformed")
    assert [endpoint.value("event_messages_total", result=it) for it in results] == [0] * 4


def test_polls_that_wait_for_the_budget_are_no_backlog(tenant, operator):
    buckets(tenant, 10)
    witness = Witness(tenant)
    operator.stop()
    starved = Endpoint(operator, "--read-budget=0.05")
    witness.polls()
    starved.reaches(0, "queue_depth")


def test_a_shard_counts_only_its_own_objects(tmp_path, cluster, gateway, tenant, endpoint):
    elsewhere = tenant.add_config(unique())
    elsewhere.change({"metadata": {"labels": {"windlass.dev/shard": "counted"}}})
    buckets(tenant, 1)
    with Operator(tmp_path, cluster, gateway) as second:
        shard = Endpoint(second, "--shard=counted", "--no-leader-election")
        buckets(tenant, 2, spec={"providerConfigRef": {"name": elsewhere.name}})
        shard.reaches(2, "resources", kind="Bucket")
        endpoint.reaches(1, "resources", kind="Bucket")
        assert shard.value("resources", kind="ProviderConfig") == 1
        assert (shard.value("leader", shard="counted"), shard.value("leader")) == (1, 1)
        tenant.leave()
        elsewhere.gone()


def test_a_replica_that_cannot_hold_its_lease_is_alive_and_not_ready(
    tmp_path, cluster, gateway, installed
):
    with Operator(tmp_path, cluster, gateway) as lost:
        it = Endpoint(lost, "--namespace", "nowhere")
        eventually(lambda: it.probe("/readyz"), equals=(503, "cannot hold the Lease"))
        assert it.probe("/healthz") == (200, "ok")


def test_an_address_in_use_is_explained(installed):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        result = installed.run("run", "--listen", address, check=False)
    assert result.returncode == 1
    assert f"cannot listen on {address}" in result.stderr
