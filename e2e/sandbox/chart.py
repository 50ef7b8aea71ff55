"""The Helm chart, rendered without a cluster."""

import atexit
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sandbox.documents import as_yaml, documents
from sandbox.paths import REPOSITORY
from sandbox.records import Json
from sandbox.tools import run_tool

CHART = "operator/chart"
CRD_FILES = "charts/schemas/files"
NAMESPACE = "windlass-system"
OPERATOR_USER = f"system:serviceaccount:{NAMESPACE}:windlass"
OPERATOR_GROUPS = f"system:serviceaccounts,system:serviceaccounts:{NAMESPACE}"


@cache
def without_schemas() -> str:
    """A copy of the chart whose CRDs accept anything. Parsing schemas is most of Helm's work."""
    folder = mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = shutil.copytree(REPOSITORY / CHART, Path(folder, "chart"))
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    for file in ("crds.yaml", "upbound.yaml"):
        crds = list(source_crds(file).values())
        for version in (each for crd in crds for each in crd["spec"]["versions"]):
            version["schema"] = {"openAPIV3Schema": dict(anything)}
            version.pop("selectableFields", None)
        (copy / CRD_FILES / file).write_text("".join(f"---\n{as_yaml([crd])}" for crd in crds))
    return str(copy)


def render(*arguments: str, source: str = CHART) -> str:
    """What `helm template ARGUMENTS` prints."""
    command = ["template", "windlass", source, f"--namespace={NAMESPACE}", *arguments]
    with TemporaryDirectory() as home:
        return run_tool("helm", command, Path(home)).stdout


def objects(*arguments: str) -> list[Json]:
    """What the chart renders, with CRDs that have no schemas."""
    return documents(render(*arguments, source=without_schemas()))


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
