"""examples/cloud-control, from nothing to Ready and back."""

import json
import re

import pytest

from sandbox import eventually
from sandbox.paths import REPOSITORY
from tests.commands.person import Person
from tests.operator import manifests
from tests.operator.manifests import all_ready, placed, unready, warnings
from tests.operator.permissions import allowed_by, not_allowed

FOLDER = "examples/cloud-control"
HOLDING_DATA = (
    "Api",
    "Distribution",
    "UserPool",
    "Table",
    "Repository",
    "Cluster",
    "Service",
    "FileSystem",
    "User",
    "EventSourceMapping",
    "Function",
    "LogGroup",
    "Parameter",
    "StateMachine",
)
LONGEST_MANAGED_POLICY = 6144


@pytest.fixture
def run_arguments():
    return "run", "--poll", "1h", "--no-leader-election"


def printed_policy(operator):
    """What the commands in the folder's README print, together."""
    readme, statements = (REPOSITORY / FOLDER / "README.md").read_text(), []
    for command in re.findall(r"^windlass (iam-policy .*)$", readme, re.MULTILINE):
        policy = json.loads(operator.run(*command.split()).stdout)
        assert len(json.dumps(policy, separators=(",", ":"))) <= LONGEST_MANAGED_POLICY
        statements += policy["Statement"]
    return {"Statement": statements}


@pytest.mark.timeout(300)
def test_the_shop_comes_up_under_its_printed_policy_and_its_data_goes_only_on_request(
    tenant, operator, tmp_path
):
    account, cloud, example = tenant.account, tenant.account.cloud_control, manifests.read(FOLDER)
    [types] = [each["spec"]["types"] for each in example if each["kind"] == "Provider"]
    operator.turn_on(*types)
    account.configure(provisioning_seconds=0)
    every = [placed(tenant, each) for each in example if each["kind"] != "Provider"]
    keys = {(each.kind, each.name) for each in every}
    person, drafts = Person(tmp_path, tenant.cluster, account), [each.manifest for each in every]
    assert person.plan(drafts, exits=2).doing("create") == keys
    for each in every:
        each.apply()
    all_ready(tenant)
    assert person.plan(drafts, exits=0).doing("none") == keys
    assert (len(types), [name for name in types if not cloud.resources(name)]) == (20, [])
    [subscription] = cloud.resources("AWS::SNS::Subscription").values()
    assert subscription["Endpoint"].endswith(":orders")
    assert subscription["TopicArn"] in cloud.resources("AWS::SNS::Topic")
    assert warnings(tenant) == []
    assert [call for call in account.writes() if call.operation == "UpdateResource"] == []

    for each in every:
        each.delete()
    [table] = [each for each in every if each.kind == "Table"]
    eventually(lambda: unready(tenant)["Table orders"], lambda said: "forceDestroy" in str(said))
    assert list(cloud.resources("AWS::DynamoDB::Table")) == [table.name]

    for each in every:
        if each.kind in HOLDING_DATA:
            each.declare(forceDestroy=True)
    eventually(lambda: unready(tenant), equals={}, what="all to go", timeout=120)
    assert [name for name in types if cloud.resources(name)] == []

    policy, calls = printed_policy(operator), account.calls()
    assert not_allowed(calls, policy) == set()
    used = {f"cloudformation:{call.operation}" for call in calls if call.service == "cloudcontrol"}
    assert used | {"dynamodb:CreateTable", "ecs:DeleteService"} <= allowed_by(policy)
