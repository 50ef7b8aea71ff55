"""`windlass iam-policy`. The `operator` fixture also holds every test to the full policy."""

import json

from tests.operator.kinds import BUCKET
from tests.operator.permissions import allowed_by, not_allowed


def policy(operator, *arguments):
    return json.loads(operator.run("iam-policy", *arguments).stdout)


def test_a_kind_needs_only_its_own_service_and_observing_only_reads(tenant, operator, kind):
    service = kind.api_version.split(".")[0]
    own = policy(operator, "--service", service)
    read_only = policy(operator, "--service", service, "--read-only")
    it = tenant.example(kind).ready()
    assert not_allowed(tenant.account.calls(), own) == set()
    assert any(kind.create_call in each for each in not_allowed(tenant.account.calls(), read_only))

    it.set_spec(managementPolicies=["Observe"]).ready()
    mark = tenant.account.mark()
    it.passes()
    assert not_allowed(tenant.account.calls(mark), read_only) == set()
    verbs = ("Get", "List", "Describe")
    assert all(action.split(":")[1].startswith(verbs) for action in allowed_by(read_only))


def test_other_services_are_left_out(tenant, operator, full_policy):
    tenant.make(BUCKET).ready()
    assert "s3:CreateBucket" in not_allowed(
        tenant.account.calls(), policy(operator, "--service", "elbv2")
    )
    assert policy(operator, "--service", "s3,elbv2") == full_policy


def test_the_policy_has_no_wildcard_action_and_fits_a_managed_policy(full_policy):
    assert not any("*" in action for action in allowed_by(full_policy))
    assert len(json.dumps(full_policy, separators=(",", ":"))) <= 6144


def test_an_unknown_service_lists_the_known_ones(installed):
    result = installed.run("iam-policy", "--service", "rds", check=False)
    assert result.returncode == 2
    assert "s3, elbv2" in result.stderr
