import json

import pytest

from tests.gateway.support import as_operator, refused, tag_list

ALLOW = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}
POLICY = json.dumps({"Version": "2012-10-17", "Statement": [ALLOW]})
EC2 = {"Service": "ec2.amazonaws.com"}


def trust(principal, **more):
    statement = {"Effect": "Allow", "Principal": principal, "Action": ["sts:AssumeRole"], **more}
    return json.dumps({"Version": "2012-10-17", "Statement": statement})


@pytest.fixture
def iam(account):
    return account.client("iam")


@pytest.fixture
def role(iam):
    return iam.create_role(RoleName="Web", AssumeRolePolicyDocument=trust(EC2))["Role"]["Arn"]


@pytest.fixture
def policy(iam):
    return iam.create_policy(PolicyName="read", PolicyDocument=POLICY)["Policy"]["Arn"]


def test_names_ignore_case_and_paths(iam, role, policy):
    assert iam.get_role(RoleName="wEB")["Role"]["Arn"] == role
    with refused("EntityAlreadyExists", 409):
        iam.create_role(RoleName="web", AssumeRolePolicyDocument=trust(EC2))
    with refused("EntityAlreadyExists", 409):
        iam.create_policy(PolicyName="READ", Path="/other/", PolicyDocument=POLICY)


def test_trust_is_checked_rewritten_and_lost_with_its_principal(iam, account, role):
    nobody = {"AWS": f"arn:aws:iam::{account.id}:role/nobody"}
    for bad in ("{", "{}", trust(EC2, Resource="*"), trust(nobody), trust({"Service": "ec2"})):
        with refused("MalformedPolicyDocument", 400):
            iam.create_role(RoleName="user", AssumeRolePolicyDocument=bad)

    def statement():
        return iam.get_role(RoleName="user")["Role"]["AssumeRolePolicyDocument"]["Statement"][0]

    iam.create_role(RoleName="user", AssumeRolePolicyDocument=trust({"AWS": [account.id, role]}))
    assert statement()["Action"] == "sts:AssumeRole"
    assert set(statement()["Principal"]["AWS"]) == {f"arn:aws:iam::{account.id}:root", role}
    iam.delete_role(RoleName="Web")
    assert role not in statement()["Principal"]["AWS"]


def test_documents_are_url_encoded(iam, policy):
    bodies = []
    iam.meta.events.register("after-call", lambda http_response, **_: bodies.append(http_response))
    iam.get_policy_version(PolicyArn=policy, VersionId="v1")
    assert "%22s3%3AGetObject%22" in bodies[0].text


def test_a_policy_has_five_versions_and_cannot_go_while_in_use(iam, role, policy):
    for _ in range(4):
        iam.create_policy_version(PolicyArn=policy, PolicyDocument=POLICY)
    with refused("LimitExceeded", 409):
        iam.create_policy_version(PolicyArn=policy, PolicyDocument=POLICY)
    with refused("DeleteConflict", 409):
        iam.delete_policy(PolicyArn=policy)
    for version in ("v2", "v3", "v4", "v5"):
        iam.delete_policy_version(PolicyArn=policy, VersionId=version)
    iam.put_role_permissions_boundary(RoleName="Web", PermissionsBoundary=policy)
    with refused("DeleteConflict", 409):
        iam.delete_policy(PolicyArn=policy)
    [user] = iam.list_entities_for_policy(PolicyArn=policy)["PolicyRoles"]
    assert user["RoleName"] == "Web"


def test_a_profile_holds_one_role_and_keeps_it_from_deletion(iam, role):
    iam.create_instance_profile(InstanceProfileName="nodes")
    iam.add_role_to_instance_profile(InstanceProfileName="nodes", RoleName="Web")
    with refused("LimitExceeded", 409):
        iam.add_role_to_instance_profile(InstanceProfileName="nodes", RoleName="Web")
    with refused("DeleteConflict", 409):
        iam.delete_role(RoleName="Web")
    with refused("DeleteConflict", 409):
        iam.delete_instance_profile(InstanceProfileName="nodes")


def test_an_aws_policy_is_found_only_under_its_path(iam, account, role):
    with refused("NoSuchEntity", 404):
        iam.get_policy(PolicyArn="arn:aws:iam::aws:policy/AmazonEBSCSIDriverPolicy")
    account.configure(page_size=2)
    first = iam.list_policies(Scope="AWS", PathPrefix="/service-role/")
    assert (len(first["Policies"]), first["IsTruncated"]) == (2, True)
    assert first["Policies"][0]["PolicyName"] == "AmazonEBSCSIDriverPolicy"


def test_only_a_roles_tag_keys_ignore_case(iam, role, policy):
    for key in ("team", "Team"):
        iam.tag_role(RoleName="Web", Tags=tag_list({key: "a"}))
        iam.tag_policy(PolicyArn=policy, Tags=tag_list({key: "a"}))
    assert iam.get_role(RoleName="Web")["Role"]["Tags"] == tag_list({"Team": "a"})
    assert len(iam.list_policy_tags(PolicyArn=policy)["Tags"]) == 2
    assert "Tags" not in iam.list_roles()["Roles"][0]


def test_reads_can_lag(iam, account):
    account.configure(lag_seconds=60)
    iam.create_role(RoleName="new", AssumeRolePolicyDocument=trust(EC2))
    with refused("NoSuchEntity"):
        as_operator(account, "iam").get_role(RoleName="new")
    assert iam.get_role(RoleName="new")["Role"]["RoleName"] == "new"
