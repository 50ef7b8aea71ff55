import json
from itertools import count

import pytest

from sandbox import Cluster, Operator
from tests.operator.permissions import not_allowed
from tests.resilience.lab import Lab


@pytest.fixture(scope="package")
def cluster(tmp_path_factory, gateway):
    """Not the shared one, whose operator would work on these tests' objects too."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        with Operator(tmp_path_factory.mktemp("installer"), running, gateway) as installer:
            installer.install_crds()
        yield running


@pytest.fixture(autouse=True)
def within_its_permissions(tmp_path, cluster, gateway):
    mark, requests = gateway.mark(), cluster.mark()
    yield
    with Operator(tmp_path / "policy", cluster, gateway) as operator:
        policy = json.loads(operator.run("iam-policy").stdout)
    assert not_allowed(gateway.calls(mark), policy) == set()
    assert cluster.operator_refusals(requests) == []


@pytest.fixture
def new_lab(tmp_path, cluster, gateway, kind):
    numbers = count()
    return lambda: Lab(tmp_path / f"lab-{next(numbers)}", cluster, gateway, kind)


@pytest.fixture(scope="package")
def outcomes():
    """By kind, how each step of its life has ended when nothing disturbed it."""
    return {}


@pytest.fixture
def figure(record_property):
    """Adds a line to the summary of the run."""
    return lambda text: record_property("figure", text)
