"""Secrets and running Pods of the usual size, which are none of Windlass's business."""

import json
import os
from base64 import b64encode
from ipaddress import IPv4Address
from uuid import uuid4

from bench.cluster import FullSpeedCluster, creation
from bench.wire import Connection, Request
from bench.workers import for_each
from sandbox import Json
from sandbox.workloads import admit_pods

_NAMESPACE = "bystanders"
PODS = f"/api/v1/namespaces/{_NAMESPACE}/pods"
_SECRETS = f"/api/v1/namespaces/{_NAMESPACE}/secrets"
_CONTAINERS = ("app", "proxy")
_STARTED = "2025-01-01T00:00:00Z"


def create(cluster: FullSpeedCluster, count: int) -> None:
    def run_pod(api: Connection, number: int) -> None:
        name = f"worker-{number:06}"
        api.send(creation(PODS, _pod(name, number)))
        target = f"{PODS}/{name}/status?fieldManager=kubelet"
        headers = {"content-type": "application/merge-patch+json"}
        api.send(Request("PATCH", target, headers, json.dumps({"status": _status(number)})))

    cluster.api.create_namespace(_NAMESPACE)
    admit_pods(cluster.api, _NAMESPACE)
    cluster.create_all(_SECRETS, map(_secret, range(count)))
    for_each(range(count), cluster.connect, run_pod)


def _secret(number: int) -> Json:
    sizes = {"tls.crt": 2400, "tls.key": 1700}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": f"certificate-{number:06}"},
        "data": {key: b64encode(os.urandom(size)).decode() for key, size in sizes.items()},
    }


def _pod(name: str, number: int) -> Json:
    metadata = {
        "name": name,
        "labels": {
            "app.kubernetes.io/name": f"worker-{number // 10}",
            "app.kubernetes.io/part-of": "shop",
            "app.kubernetes.io/version": "1.42.0",
            "pod-template-hash": "7d9c6b5f84",
        },
        "annotations": {"prometheus.io/scrape": "true", "checksum/config": os.urandom(32).hex()},
    }
    spec = {
        "nodeName": f"node-{number // 50}",
        "containers": [_container(each, 8080 + port) for port, each in enumerate(_CONTAINERS)],
        "volumes": [{"name": "config", "configMap": {"name": "settings"}}],
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _container(name: str, port: int) -> Json:
    probe = {"httpGet": {"path": "/healthz", "port": port}}
    return {
        "name": name,
        "image": _image(name),
        "ports": [{"name": name, "containerPort": port}],
        "env": [{"name": f"SETTING_{n}", "value": f"http://service-{n}.shop"} for n in range(10)],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "1Gi"}},
        "volumeMounts": [{"name": "config", "mountPath": "/etc/settings"}],
        "livenessProbe": probe,
        "readinessProbe": probe,
    }


def _status(number: int) -> Json:
    address = str(IPv4Address("10.128.0.1") + number)
    conditions = ("PodScheduled", "Initialized", "ContainersReady", "Ready")
    return {
        "phase": "Running",
        "podIP": address,
        "podIPs": [{"ip": address}],
        "startTime": _STARTED,
        "conditions": [
            {"type": each, "status": "True", "lastTransitionTime": _STARTED} for each in conditions
        ],
        "containerStatuses": [
            {
                "name": name,
                "image": _image(name),
                "imageID": f"{_image(name)}@sha256:{os.urandom(32).hex()}",
                "containerID": f"containerd://{uuid4().hex * 2}",
                "ready": True,
                "restartCount": 0,
                "state": {"running": {"startedAt": _STARTED}},
            }
            for name in _CONTAINERS
        ],
    }


def _image(name: str) -> str:
    return f"registry.invalid/shop/{name}:1.42.0"
