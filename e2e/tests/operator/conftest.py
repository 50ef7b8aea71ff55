import pytest

from sandbox import Cluster, Operator
from tests.operator.permissions import not_allowed, with_types
from tests.operator.tenant import RUN, Tenant


@pytest.fixture
def run_arguments():
    """A module overrides this, to share one process among tests that need other arguments."""
    return RUN


@pytest.fixture
def operator(installed, cluster, gateway, full_policy, run_arguments):
    """Running with `run_arguments`. A test may restart it with others."""
    requests = cluster.mark()
    if not installed.running or installed.started_with != (run_arguments, None):
        if installed.running:
            installed.stop()
        installed.start(*run_arguments)
    logged, mark = len(installed.log()), gateway.mark()
    yield installed
    assert "panicked" not in installed.log()[logged:]
    calls = gateway.calls(mark)
    assert not_allowed(calls, with_types(full_policy, installed, calls)) == set()
    assert cluster.operator_refusals(requests) == []


@pytest.fixture
def tenant(cluster, operator, account):
    """A namespace with a ProviderConfig and an AWS account of its own."""
    with Tenant(cluster, account) as made:
        yield made


@pytest.fixture
def neighbour(new_tenant):
    """A second tenant, in another account."""
    with new_tenant() as made:
        yield made


@pytest.fixture
def new_tenant(cluster, operator, gateway):
    """Makes further tenants, each for the length of a `with` block."""
    return lambda kind=None: (kind.tenant if kind else Tenant)(cluster, gateway.new_account())


@pytest.fixture
def own(tmp_path, gateway):
    """A cluster with no CRDs and an operator that is not started, for this test alone."""
    with (
        Cluster(tmp_path / "cluster") as cluster,
        Operator(tmp_path / "operator", cluster, gateway) as operator,
    ):
        yield cluster, operator
        assert cluster.operator_refusals() == []
