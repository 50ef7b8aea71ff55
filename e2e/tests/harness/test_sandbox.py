"""The parts of the sandbox other than the gateway."""

import socket
import subprocess
import sys

import pytest

from sandbox import ApiError, Cluster, eventually
from sandbox.paths import E2E


@pytest.fixture
def cluster(tmp_path):
    """Not the shared one, where an operator may be at work."""
    with Cluster(tmp_path) as running:
        yield running


def config_map(name, **metadata):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}}


def test_the_cluster_collects_garbage_audits_the_operator_and_survives_a_restart(cluster):
    api = cluster.api
    owner = api.create(config_map("owner"))["metadata"]
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": owner["uid"]}
    api.apply(config_map("owned", ownerReferences=[reference]))
    with pytest.raises(ApiError, match="409 AlreadyExists"):
        api.create(config_map("owner"))

    as_operator = f"--kubeconfig={cluster.operator_kubeconfig}"
    assert cluster.kubectl(as_operator, "get", "configmap", "owned", check=False).returncode == 1
    [refused] = eventually(cluster.operator_refusals)
    assert (refused.verb, refused.resource, refused.status) == ("get", "configmaps", 403)
    cluster.grant_operator("configmaps")
    cluster.kubectl(as_operator, "label", "configmap", "owned", "by=operator")
    cluster.kubectl(as_operator, "get", "secrets", "--field-selector=metadata.name=one")
    (watch,) = eventually(cluster.operator_watches)
    assert "metadata.name%3Done" in watch.uri
    writes = [(each.verb, each.resource, each.name) for each in cluster.operator_writes()]
    assert writes == [("patch", "configmaps", "owned")]

    api.delete("ConfigMap", "owner", propagation="Foreground")
    eventually(lambda: api.find("ConfigMap", "owned"), equals=None)

    api.put_secret("default", "kept", key="value")
    cluster.restart_api_server()
    assert api.get("Secret", "kept")["data"] == {"key": "dmFsdWU="}


def test_minio_stores_buckets(minio):
    minio.client().create_bucket(Bucket="smoke")
    assert "smoke" in [bucket["Name"] for bucket in minio.client().list_buckets()["Buckets"]]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a parent-death signal")
def test_a_server_dies_with_the_process_that_started_it(tmp_path):
    script = (
        "import pathlib, sys, sandbox\n"
        "with sandbox.Minio(pathlib.Path(sys.argv[1])) as server:\n"
        "    print(server.url, flush=True)\n"
        "    input()\n"
    )
    command = [sys.executable, "-c", script, tmp_path]
    with subprocess.Popen(
        command, cwd=E2E, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        port = int(parent.stdout.readline().rpartition(b":")[2])

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        assert is_listening()
        parent.kill()
    eventually(is_listening, equals=False)


def test_a_time_out_shows_the_last_value():
    with pytest.raises(TimeoutError, match=r"for a miracle\nwanted: 2\nlast: 1"):
        eventually(lambda: 1, equals=2, timeout=0, what="a miracle")
