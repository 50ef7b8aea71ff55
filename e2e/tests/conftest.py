"""Each pytest worker starts a sandbox of its own, and only the parts that its tests ask for."""

import pytest

from sandbox import Account, Cluster, Gateway, Minio
from tests.operator.kinds import KINDS, SAMPLE


def pytest_addoption(parser):
    parser.addoption("--every-kind", action="store_true", help="run every test on every kind")
    soak = parser.getgroup("soak")
    soak.addoption("--soak-seed", type=int, default=1)
    soak.addoption("--soak-minutes", type=float, default=1.5, help="how long the faults last")
    soak.addoption("--soak-objects", type=int, default=40)


def pytest_configure(config):
    config.addinivalue_line("markers", "every_kind: run on every kind, even without --every-kind")


def pytest_generate_tests(metafunc):
    """A test that takes a `kind`, and lists none itself, runs once for each of the sample."""
    marks = metafunc.definition.iter_markers
    listed = any("kind" in each.args[0] for each in marks("parametrize"))
    if "kind" in metafunc.fixturenames and not listed:
        every = metafunc.config.getoption("--every-kind") or any(marks("every_kind"))
        metafunc.parametrize("kind", KINDS if every else SAMPLE, ids=lambda kind: kind.kind)


def pytest_terminal_summary(terminalreporter):
    """Prints what tests have given to `record_property("figure", ...)`."""
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    figures = [
        text
        for report in sorted(reports, key=lambda report: report.nodeid)
        for name, text in report.user_properties
        if name == "figure"
    ]
    if figures:
        terminalreporter.section("figures")
        terminalreporter.line("\n".join(figures))


@pytest.fixture(scope="session")
def gateway(tmp_path_factory):
    with Gateway(tmp_path_factory.mktemp("gateway")) as running:
        yield running


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as running:
        yield running


@pytest.fixture
def account(gateway) -> Account:
    return gateway.new_account()
