"""The driver of each kind. Every `Kind` made by a module here joins the shared suites."""

import importlib
import pkgutil

from sandbox.operator import GENERATED_GROUPS
from sandbox.paths import REPOSITORY
from tests.operator.kinds.base import Kind
from tests.operator.kinds.bucket import BUCKET
from tests.operator.kinds.container import CONTAINER
from tests.operator.kinds.load_balancer import LOAD_BALANCER

__all__ = [
    "BUCKET",
    "BY_NAME",
    "CONTAINER",
    "GENERATED",
    "KINDS",
    "LOAD_BALANCER",
    "OF_OTHER_CLOUDS",
    "SAMPLE",
]


def _discover():
    """In the order of the CRDs. A driver whose CRD has not been generated yet comes first."""
    names = [each.name for each in pkgutil.walk_packages(__path__, f"{__name__}.")]
    values = [value for name in names for value in vars(importlib.import_module(name)).values()]
    crds = (REPOSITORY / "crds/manifests/crds.yaml").read_text()
    drivers = {value for value in values if isinstance(value, Kind)}
    return sorted(drivers, key=lambda each: (crds.find(f"\n    kind: {each.kind}\n"), each.kind))


_ALL = _discover()
KINDS = [kind for kind in _ALL if kind.group.endswith(".aws.windlass.dev")]
# These join the tests that are marked `cloud_control`.
GENERATED = [kind for kind in _ALL if kind.group.endswith(GENERATED_GROUPS)]
# These join the tests that are marked `any_cloud`.
OF_OTHER_CLOUDS = [kind for kind in _ALL if kind not in KINDS + GENERATED]
BY_NAME = {kind.kind: kind for kind in KINDS}
# Enough for what the engine alone decides: the kinds that implement its contract by themselves,
# and one of each other naming.
SAMPLE = ("Bucket", "LoadBalancer", "VPC", "Rule")
