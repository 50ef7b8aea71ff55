"""The Helm chart, rendered without a cluster."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sandbox.documents import documents
from sandbox.paths import REPOSITORY
from sandbox.records import Json
from sandbox.tools import run_tool

CHART = "operator/chart"
NAMESPACE = "windlass-system"
OPERATOR_USER = f"system:serviceaccount:{NAMESPACE}:windlass"
OPERATOR_GROUPS = f"system:serviceaccounts,system:serviceaccounts:{NAMESPACE}"


def render(*arguments: str) -> str:
    """What `helm template ARGUMENTS` prints."""
    command = ["template", "windlass", CHART, f"--namespace={NAMESPACE}", *arguments]
    with TemporaryDirectory() as home:
        return run_tool("helm", command, Path(home)).stdout


def objects(*arguments: str) -> list[Json]:
    return documents(render(*arguments))


@cache
def operator_rbac() -> list[Json]:
    """The roles and bindings of the ServiceAccount, with every feature that needs any."""
    return objects(
        "--show-only=templates/rbac.yaml",
        "--show-only=templates/front-end-rbac.yaml",
        "--set=upbound.enabled=true,clusterName=any,loadBalancing.takeOver=true,dns.policy=sync",
    )


def source_crds(file: str) -> dict[str, Json]:
    """The CRDs that the chart passes on, by name."""
    text = (REPOSITORY / "crds/manifests" / file).read_text()
    return {crd["metadata"]["name"]: crd for crd in documents(text)}
