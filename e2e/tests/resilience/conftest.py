from itertools import count

import pytest

from tests.operator.permissions import not_allowed, with_types
from tests.resilience.lab import Lab


@pytest.fixture(autouse=True)
def within_its_permissions(installed, cluster, gateway, full_policy):
    # These tests start their own operators, and the shared one would work on their objects too.
    if installed.running:
        installed.stop()
    mark, requests = gateway.mark(), cluster.mark()
    yield
    calls = gateway.calls(mark)
    assert not_allowed(calls, with_types(full_policy, installed, calls)) == set()
    assert cluster.operator_refusals(requests) == []


@pytest.fixture
def new_lab(tmp_path, cluster, gateway, kind):
    numbers = count()
    return lambda: Lab(tmp_path / f"lab-{next(numbers)}", cluster, gateway, kind)


@pytest.fixture(scope="session")
def outcomes():
    """By kind, how each step of its life has ended when nothing disturbed it."""
    return {}


@pytest.fixture
def figure(record_property):
    """Adds a line to the summary of the run."""
    return lambda text: record_property("figure", text)
