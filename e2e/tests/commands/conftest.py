import json

import pytest

from tests.commands.person import Person
from tests.frontends.conftest import idle_site, network, site
from tests.operator.conftest import new_tenant, operator, own, run_arguments, tenant

__all__ = [
    "idle_site",
    "network",
    "new_tenant",
    "operator",
    "own",
    "run_arguments",
    "site",
    "tenant",
]


@pytest.fixture(scope="session")
def commands_policy(installed):
    return json.loads(installed.run("iam-policy", "--commands").stdout)


@pytest.fixture(scope="session")
def full_policy(full_policy, commands_policy):
    """The gateway cannot tell a command's calls from the operator's."""
    return {"Statement": full_policy["Statement"] + commands_policy["Statement"]}


@pytest.fixture
def person(tmp_path_factory, cluster, account):
    """An admin of the cluster, with credentials for the account."""
    return Person(tmp_path_factory.mktemp("home"), cluster, account)


@pytest.fixture
def outsider(tmp_path_factory, account):
    """Has credentials for the account, and no cluster."""
    return Person(tmp_path_factory.mktemp("home"), None, account)


@pytest.fixture
def offline(tmp_path):
    """Has neither."""
    return Person(tmp_path, None, None)
