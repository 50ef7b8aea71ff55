"""Each pytest worker starts a sandbox of its own, and only the parts that its tests ask for."""

import gc
import json
import os

import pytest

from sandbox import Account, Cluster, Gateway, Minio, Operator
from sandbox.process import PYTHON_GC_THRESHOLD
from tests.operator.kinds import BUCKET, GENERATED, KINDS, OF_OTHER_CLOUDS, SAMPLE
from tests.operator.kinds.cloud_control import TYPES
from tests.operator.permissions import SECOND_POLICY
from tests.schedule import scheduled

# Of kinds that run side by side. More would leave each too little of two cores.
GROUP = 9


def pytest_addoption(parser):
    parser.addoption("--every-kind", action="store_true", help="run every test on every kind")
    parser.addoption(
        "--kind",
        action="append",
        choices=[kind.kind for kind in KINDS + GENERATED + OF_OTHER_CLOUDS],
        help="or on these kinds only",
    )
    parser.addoption(
        "--every-type",
        nargs="?",
        const="*",
        metavar="PATTERNS",
        help="take the recorded Cloud Control types, or those that match, through their life",
    )
    real = parser.getgroup("a real account, for tests/real only")
    real.addoption("--real-credentials", metavar="FILE", help="an AWS credentials file")
    real.addoption("--real-account", metavar="ID", help="the account that they must be for")
    soak = parser.getgroup("soak")
    soak.addoption("--soak-seed", type=int, default=1)
    soak.addoption("--soak-minutes", type=float, default=0.75, help="how long the faults last")
    soak.addoption("--soak-objects", type=int, default=64)


def pytest_configure(config):
    gc.set_threshold(PYTHON_GC_THRESHOLD)
    # Dozens of processes share a few cores. Under this policy, which they inherit, one that wakes
    # does not interrupt another, so less time goes on switching between them.
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    config.addinivalue_line("markers", "exhaustive: run only with --every-kind or --kind")
    config.addinivalue_line("markers", "one_kind: no kind's own code matters, so run on Bucket")
    config.addinivalue_line("markers", "every_kind: run on every kind, even without --every-kind")
    config.addinivalue_line("markers", "any_cloud: run on the kinds of the other clouds too")
    config.addinivalue_line("markers", "aws_only(why): an exception in a module of any_cloud")
    config.addinivalue_line("markers", "cloud_control: run on the generated kinds too")
    config.addinivalue_line("markers", "with_mark: run only on kinds that bear the owner's mark")
    config.addinivalue_line("markers", "with_tags: run only on kinds that take tags")
    config.addinivalue_line(
        "markers", "sample(*names, only): the usual sample is these; with only, no other kind fits"
    )


def kinds_for(test):
    option, marker = test.config.getoption, test.get_closest_marker
    if option("--kind"):
        names = option("--kind")
    elif option("--every-kind") or marker("every_kind"):
        names = [kind.kind for kind in KINDS + GENERATED]
    elif marker("one_kind"):
        return [BUCKET]
    else:
        names = marker("sample").args if marker("sample") else SAMPLE
    if marker("sample") and marker("sample").kwargs.get("only"):
        names = [name for name in names if name in marker("sample").args]
    kinds = [kind for kind in KINDS if kind.kind in names]
    if marker("any_cloud") and not marker("aws_only"):
        kinds += [kind for kind in OF_OTHER_CLOUDS if kind.kind in names or not option("--kind")]
    if marker("cloud_control"):
        kinds += [kind for kind in GENERATED if kind.kind in names]
    kinds = [kind for kind in kinds if kind.is_marked or not marker("with_mark")]
    return [kind for kind in kinds if kind.takes_tags or not marker("with_tags")]


def pytest_generate_tests(metafunc):
    """A test runs once for each `kind`, unless it lists its own, or for each group of `kinds`."""
    kinds = kinds_for(metafunc.definition)
    listed = any("kind" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))
    if "kind" in metafunc.fixturenames and not listed:
        metafunc.parametrize("kind", kinds, ids=lambda kind: kind.kind)
    if "kinds" in metafunc.fixturenames:
        # The generated kinds have a group of their own, so that only it needs their CRDs.
        generated = [kind for kind in kinds if kind in GENERATED]
        kinds = [kind for kind in kinds if kind not in GENERATED]
        groups = [kinds[start : start + GROUP] for start in range(0, len(kinds), GROUP)]
        groups += [generated] if generated else []
        metafunc.parametrize("kinds", groups, ids=lambda group: "+".join(k.kind for k in group))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not (config.getoption("--every-kind") or config.getoption("--kind")):
        exhaustive = [test for test in items if test.get_closest_marker("exhaustive")]
        config.hook.pytest_deselected(items=exhaustive)
        items[:] = [test for test in items if test not in exhaustive]
    items[:] = scheduled(items)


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
def installed(tmp_path_factory, cluster, gateway):
    with Operator(tmp_path_factory.mktemp("operator"), cluster, gateway) as operator:
        cluster.restore_crds(operator.crds())
        yield operator


@pytest.fixture(scope="session")
def full_policy(installed):
    """The two policies that docs/install.md gives the role."""
    printed = (installed.run("iam-policy", *each).stdout for each in ([], [SECOND_POLICY]))
    return {"Statement": [it for each in printed for it in json.loads(each)["Statement"]]}


@pytest.fixture(autouse=True)
def generated_crds(request):
    """Turns the generated kinds on for the first test that is about one of them."""
    given = getattr(request.node, "callspec", None) and request.node.callspec.params
    if given and any(kind in GENERATED for kind in given.get("kinds", [given.get("kind")])):
        request.getfixturevalue("installed").turn_on(*TYPES)


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as running:
        yield running


@pytest.fixture
def account(gateway) -> Account:
    return gateway.new_account()
