"""The proxy between the operator and the API server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
import yaml

from sandbox import Cluster, KubeProxy, eventually
from sandbox.process import loopback_session


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Not the shared one, whose audit log other tests read."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        running.grant_operator("configmaps")
        yield running


@pytest.fixture
def proxy(tmp_path, cluster):
    with KubeProxy(tmp_path, cluster) as running:
        yield running


@pytest.fixture
def send(proxy, cluster):
    """Sends a request about ConfigMaps through the proxy."""
    [user] = yaml.safe_load(cluster.operator_kubeconfig.read_text())["users"]
    headers = {"Authorization": f"Bearer {user['user']['token']}"}
    url = f"{proxy.url}/api/v1/namespaces/default/configmaps"
    return lambda method, **more: loopback_session().request(
        method, url, headers=headers, timeout=60, **more
    )


@pytest.fixture
def create(send):
    return lambda name: send("POST", json={"metadata": {"name": name}}).status_code


@pytest.fixture
def events(proxy, send):
    since = send("GET").json()["metadata"]["resourceVersion"]
    with send("GET", params={"watch": "true", "resourceVersion": since}, stream=True) as watch:
        eventually(proxy.watched, equals={"configmaps"})
        yield map(json.loads, watch.iter_lines(chunk_size=None))


def test_conflicts_and_refusals_do_not_act(proxy, cluster, send, create):
    conflict = proxy.conflict(times=1)
    proxy.refuse(503, times=1, verb="create", resource="config*")
    assert send("GET").ok
    assert [create("refused") for _ in range(2)] == [409, 503]
    assert cluster.api.find("ConfigMap", "refused") is None
    assert create("refused") == 201
    assert list(map(str, conflict.calls())) == ["create configmaps"]


def test_a_write_whose_reply_is_lost_has_acted(proxy, cluster, create):
    found = []
    proxy.after_write = lambda write: found.append((write, cluster.api.find("ConfigMap", "lost")))
    with proxy.lose_reply(), pytest.raises(requests.ConnectionError):
        create("lost")
    assert found == [("create configmaps", cluster.api.get("ConfigMap", "lost"))]


def test_a_held_request_waits_for_release(proxy, cluster, create):
    with ThreadPoolExecutor() as pool:
        with proxy.hold(write=True) as held:
            pending = pool.submit(create, "held")
            held.wait()
            assert cluster.api.find("ConfigMap", "held") is None
        assert pending.result() == 201


def test_chaos_follows_its_seed(proxy, create):
    def fates(seed, prefix):
        with proxy.chaos(seed, 0.5, ["conflict", "refuse"]) as rule:
            met = [create(f"{prefix}-{n}") for n in range(20)]
        assert rule.injected() == {"conflict": met.count(409), "refuse": met.count(500)}
        return met

    assert fates(1, "a") == fates(1, "b") != fates(2, "c")


def test_a_watch_streams_until_it_is_dropped(proxy, create, events):
    create("streamed")
    assert next(events)["object"]["metadata"]["name"] == "streamed"
    assert proxy.drop_watches() == 1
    with pytest.raises(requests.RequestException):
        next(events)


def test_missed_events_end_in_a_demand_to_list_again(proxy, create, events):
    with proxy.missing_events() as missed:
        create("missed")
        eventually(lambda: [event["type"] for event in missed], equals=["ADDED"])
    assert [(event["type"], event["object"]["code"]) for event in events] == [("ERROR", 410)]
