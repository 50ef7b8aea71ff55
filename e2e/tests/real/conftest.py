"""Without --real-credentials the gateway stands for the real account, so these stay sound."""

from pathlib import Path

import pytest

from sandbox import Cluster, Operator, wait
from tests.operator.census import census
from tests.operator.kinds import BUCKET, LOAD_BALANCER
from tests.operator.tenant import unique
from tests.real.account import FILTER, GROUP, TOPIC, RealAccount, RealTenant


@pytest.fixture
def real_account(request, gateway, monkeypatch):
    file, id_ = map(request.config.getoption, ("--real-credentials", "--real-account"))
    if file or id_:
        assert file and id_, "give both --real-credentials and --real-account"  # noqa: PT018
        monkeypatch.setattr(wait, "patience", 20)
        yield RealAccount(Path(file).expanduser().read_text(), id_)
        return
    emulated = gateway.new_account()
    BUCKET.someone_elses(emulated)
    LOAD_BALANCER.someone_elses(emulated)
    foreign = emulated.cloud_control.create(GROUP, LogGroupName=unique())
    before = census(emulated), LOAD_BALANCER.inventory(emulated)
    yield RealAccount(emulated.credentials_file, emulated.id, emulated.endpoint)
    assert (census(emulated), LOAD_BALANCER.inventory(emulated)) == before
    assert [*emulated.cloud_control.resources(GROUP), *emulated.cloud_control.resources(TOPIC)] == [
        foreign
    ]


@pytest.fixture
def new_tenant(tmp_path, gateway, real_account):
    """A cluster of its own gives the run an installation id of its own."""
    with (
        Cluster(tmp_path / "cluster") as cluster,
        Operator(tmp_path / "operator", cluster, gateway) as operator,
    ):
        installation = cluster.api.get("Namespace", "kube-system")["metadata"]["uid"]
        print(f"What this run makes has an owner tag that starts with {installation}")
        operator.install_crds(services=["elbv2", "s3"])
        operator.turn_on(GROUP, FILTER, TOPIC)
        poll = "2s" if real_account.endpoint else "15s"
        env = {"AWS_ENDPOINT_URL": real_account.endpoint, "SSL_CERT_FILE": None}
        operator.start("run", f"--poll={poll}", env=env)
        try:
            yield lambda: RealTenant(cluster, real_account)
        finally:
            operator.stop()
            real_account.clean_up(installation)
