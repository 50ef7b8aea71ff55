"""A Kubernetes control plane and an emulated AWS on loopback, for the demo and the tests."""

from sandbox.account import Account
from sandbox.cloud_relay import CloudRelay
from sandbox.cluster import Cluster
from sandbox.gateway import Gateway
from sandbox.kube import ApiError
from sandbox.kube_proxy import KubeProxy
from sandbox.minio import Minio
from sandbox.operator import Operator
from sandbox.records import Call, Json, Routing
from sandbox.wait import eventually

__all__ = [
    "Account",
    "ApiError",
    "Call",
    "CloudRelay",
    "Cluster",
    "Gateway",
    "Json",
    "KubeProxy",
    "Minio",
    "Operator",
    "Routing",
    "eventually",
]
