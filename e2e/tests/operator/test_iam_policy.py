"""`windlass iam-policy`. The `operator` fixture also holds every test to the full policy."""

import json

from botocore.loaders import create_loader

from tests.operator.kinds import BUCKET, KINDS
from tests.operator.permissions import SECOND_POLICY, allowed_by, not_allowed, services_in

FEATURES = {"load-balancing", "dns", "eks-outposts", "sweeps", "drift-events"}
SERVICES = sorted({kind.group.split(".")[0] for kind in KINDS} | FEATURES)


def size(document):
    """As IAM counts it."""
    return len(json.dumps(document, separators=(",", ":")))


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
    assert allowed_by(policy(operator, "--service", ",".join(SERVICES))) == allowed_by(full_policy)


def test_the_policy_has_no_wildcard_action_and_fits_a_role(installed, full_policy):
    assert not any("*" in action for action in allowed_by(full_policy))
    inline, managed = 10240, 6144
    first = installed.run("iam-policy")
    assert size(json.loads(first.stdout)) <= inline
    assert SECOND_POLICY.replace("=", " ") in first.stderr
    assert size(policy(installed, SECOND_POLICY)) <= managed
    assert all(size(policy(installed, "--service", each)) <= managed for each in SERVICES)


def test_roles_are_passed_and_linked_only_to_named_services(installed, full_policy):
    delegating = {"iam:PassRole", "iam:CreateServiceLinkedRole"}
    found = [each for each in full_policy["Statement"] if delegating & set(each["Action"])]
    assert [bool(each.get("Condition")) for each in found] == [True] * 4
    assert not delegating & allowed_by(policy(installed, "--service", "sqs,route53"))


def test_eks_alone_may_pass_a_role_to_ec2_for_a_nodes_access_entry(installed):
    eks = policy(installed, "--service", "eks")
    assert "ec2.amazonaws.com" in services_in(eks, "iam:PassedToService")


def test_in_each_partition_a_service_goes_by_both_of_its_names(installed):
    first = policy(installed)
    for partition in create_loader().load_data("partitions")["partitions"]:
        facts = partition["outputs"]
        printed = installed.run("iam-policy", env={"AWS_REGION": facts["implicitGlobalRegion"]})
        local = json.loads(printed.stdout)
        for key in ("iam:PassedToService", "iam:AWSServiceName"):
            usual = services_in(first, key)
            own = {each.replace("amazonaws.com", facts["dnsSuffix"]) for each in usual}
            assert services_in(local, key) == usual | own
        assert size(local) <= 10240


def test_an_unknown_service_lists_the_known_ones(installed):
    result = installed.run("iam-policy", "--service", "dynamodb", check=False)
    assert result.returncode == 2
    assert [each for each in SERVICES if each not in result.stderr] == []


def test_a_type_gets_its_handlers_actions_and_nothing_of_other_services(installed):
    table = "--type=AWS::DynamoDB::Table"
    allowed = allowed_by(policy(installed, table))
    assert {"cloudformation:CreateResource", "dynamodb:CreateTable"} <= allowed
    assert "sqs:CreateQueue" in allowed_by(policy(installed, table, "--service=sqs")) - allowed
    for flag in ("--read-only", "--commands"):
        reading = allowed_by(policy(installed, table, flag))
        assert {"cloudformation:GetResource", "dynamodb:DescribeTable"} <= reading
        assert all(each.split(":")[1].startswith(("Get", "List", "Describe")) for each in reading)


def test_what_is_dangerous_or_too_long_in_a_types_policy_is_said(installed):
    function = installed.run("iam-policy", "--type=AWS::Lambda::Function")
    passed = services_in(json.loads(function.stdout), "iam:PassedToService")
    assert (passed, "s3:GetObject" in function.stderr) == ({"lambda.amazonaws.com"}, True)
    assert "administrator" in installed.run("iam-policy", "--type=AWS::IAM::User").stderr
    assert "10240 inline" in installed.run("iam-policy", "--type=AWS::EC2::*").stderr
    refused = installed.run("iam-policy", "--type=AWS::SQS::Queue", check=False)
    assert (refused.returncode, refused.stdout, "hand-written" in refused.stderr) == (1, "", True)
