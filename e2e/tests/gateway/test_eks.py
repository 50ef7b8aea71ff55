"""What the EKS stand-in refuses, and what it does by itself."""

import json

import pytest

from sandbox import seed
from tests.gateway.support import as_operator, refused

INVALID, IN_USE = "InvalidParameterException", "ResourceInUseException"
WRONG_STATE = "InvalidRequestException"
LOGS = {"clusterLogging": [{"types": ["api"], "enabled": True}]}
IN_CLUSTER = {"clusterName": "c"}
GROUP = IN_CLUSTER | {"nodegroupName": "g"}


class Maker:
    def __init__(self, account):
        self.account, self.eks = account, account.client("eks")
        self.subnets = [subnet["SubnetId"] for subnet in seed.default_subnets(account)[:2]]
        self.role = self.new_role("all", "eks", "ec2", "eks-fargate-pods", "pods.eks")

    def new_role(self, name, *services):
        principal = {"Service": [f"{service}.amazonaws.com" for service in services]}
        statement = {"Effect": "Allow", "Principal": principal, "Action": "sts:AssumeRole"}
        trust = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
        iam = self.account.client("iam")
        return iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]["Arn"]

    def cluster(self, **more):
        params = {
            "name": "c",
            "version": "1.33",
            "roleArn": self.role,
            "resourcesVpcConfig": {"subnetIds": self.subnets},
            "accessConfig": {"authenticationMode": "API"},
        }
        return self.eks.create_cluster(**params | more)["cluster"]

    def group(self, **more):
        self.eks.create_nodegroup(**GROUP | {"nodeRole": self.role, "subnets": self.subnets} | more)

    def profile(self, name):
        own = {"podExecutionRoleArn": self.role, "selectors": [{"namespace": "a"}]}
        self.eks.create_fargate_profile(**IN_CLUSTER, fargateProfileName=name, **own)


@pytest.fixture
def make(account):
    account.configure(provisioning_seconds=0)
    return Maker(account)


@pytest.fixture
def eks(make):
    make.cluster()
    return make.eks


def described(eks):
    return eks.describe_cluster(name="c")["cluster"]


def test_a_cluster_needs_a_trusting_role_and_subnets_in_two_zones(make):
    for wrong in (
        {"roleArn": make.role + "-not"},
        {"roleArn": make.new_role("nodes", "ec2")},
        {"resourcesVpcConfig": {"subnetIds": make.subnets[:1]}},
        {"resourcesVpcConfig": {"subnetIds": [*make.subnets, "subnet-0123"]}},
        {"version": "1.12"},
    ):
        with refused(INVALID, 400):
            make.cluster(**wrong)
    assert make.eks.list_clusters()["clusters"] == []


def test_a_cluster_shows_its_endpoint_and_takes_children_only_once_active(account, make):
    account.configure(provisioning_seconds=600)
    make.cluster()
    assert (described(make.eks)["status"], described(make.eks).get("endpoint")) == (
        "CREATING",
        None,
    )
    with refused(WRONG_STATE):
        make.group()
    account.configure(provisioning_seconds=0)
    assert described(make.eks)["endpoint"].startswith("https://")


def test_a_client_token_gets_its_first_answer(make):
    first = make.cluster(clientRequestToken="t")
    assert make.cluster(clientRequestToken="t") == first
    with refused(INVALID):
        make.cluster(clientRequestToken="t", name="other")
    with refused(IN_USE, 409):
        make.cluster()


def test_updates_go_one_at_a_time_and_change_one_thing(account, eks):
    with refused(INVALID):
        eks.update_cluster_config(name="c", logging=LOGS, deletionProtection=True)
    with refused(INVALID):
        eks.update_cluster_config(name="c", resourcesVpcConfig={"endpointPublicAccess": True})
    account.configure(provisioning_seconds=600)
    id_ = eks.update_cluster_config(name="c", logging=LOGS)["update"]["id"]
    with refused(IN_USE):
        eks.update_cluster_version(name="c", version="1.34")
    assert eks.describe_update(name="c", updateId=id_)["update"]["status"] == "InProgress"
    account.configure(provisioning_seconds=0)
    assert eks.describe_update(name="c", updateId=id_)["update"]["status"] == "Successful"
    assert described(eks)["logging"]["clusterLogging"][0] == LOGS["clusterLogging"][0]


def test_an_update_that_is_made_to_fail_changes_nothing(account, eks):
    account.configure(eks_failure="no addresses")
    id_ = eks.update_cluster_version(name="c", version="1.34")["update"]["id"]
    update = eks.describe_update(name="c", updateId=id_)["update"]
    assert (update["status"], update["errors"][0]["errorMessage"]) == ("Failed", "no addresses")
    assert (described(eks)["status"], described(eks)["version"]) == ("ACTIVE", "1.33")


def test_versions_rise_by_one_and_node_groups_must_keep_up(eks, make):
    make.group()
    with refused(INVALID):
        eks.update_cluster_version(name="c", version="1.35")
    with refused(INVALID):
        eks.update_nodegroup_version(**GROUP, version="1.34")
    eks.update_cluster_version(name="c", version="1.34")
    with refused(WRONG_STATE):
        eks.update_cluster_version(name="c", version="1.35")
    eks.update_nodegroup_version(**GROUP)
    assert eks.describe_nodegroup(**GROUP)["nodegroup"]["version"] == "1.34"


def test_protection_and_children_keep_a_cluster_and_its_group_goes_with_it(account, eks, make):
    group = described(eks)["resourcesVpcConfig"]["clusterSecurityGroupId"]
    eks.update_cluster_config(name="c", deletionProtection=True)
    with refused(WRONG_STATE):
        eks.delete_cluster(name="c")
    eks.update_cluster_config(name="c", deletionProtection=False)
    make.group()
    with refused(IN_USE):
        eks.delete_cluster(name="c")
    eks.delete_nodegroup(**GROUP)
    assert account.client("ec2").describe_security_groups(GroupIds=[group])["SecurityGroups"]
    eks.delete_cluster(name="c")
    assert eks.list_clusters()["clusters"] == []
    with refused("InvalidGroup.NotFound"):
        account.client("ec2").describe_security_groups(GroupIds=[group])


def test_fargate_profiles_come_and_go_one_at_a_time(account, eks, make):
    make.profile("a")
    make.profile("b")
    account.configure(deletion_seconds=600)
    eks.delete_fargate_profile(**IN_CLUSTER, fargateProfileName="a")
    with refused(IN_USE):
        eks.delete_fargate_profile(**IN_CLUSTER, fargateProfileName="b")
    with refused(IN_USE):
        make.profile("c")


def test_a_node_groups_role_has_an_access_entry_while_the_group_lasts(eks, make):
    make.group()
    with refused(IN_USE):
        eks.create_access_entry(**IN_CLUSTER, principalArn=make.role, type="EC2_LINUX")
    eks.delete_nodegroup(**GROUP)
    assert make.role not in eks.list_access_entries(**IN_CLUSTER)["accessEntries"]


def test_only_a_principal_of_the_same_account_is_looked_up(eks, make):
    eks.create_access_entry(**IN_CLUSTER, principalArn="arn:aws:iam::111122223333:role/admin")
    with refused(INVALID):
        eks.create_access_entry(**IN_CLUSTER, principalArn=make.role + "-not")


def test_an_addon_is_checked_against_the_catalogue_and_conflicts_with_a_running_copy(eks):
    addon = IN_CLUSTER | {"addonName": "vpc-cni"}
    for wrong in ({"addonVersion": "v1.36.9-eksbuild.2"}, {"configurationValues": '{"nope": 1}'}):
        with refused(INVALID):
            eks.create_addon(**addon, **wrong)
    eks.create_addon(**addon, configurationValues='{"env": {}}')
    found = eks.describe_addon(**addon)["addon"]
    assert found["status"] == "CREATE_FAILED"
    assert found["health"]["issues"][0]["code"] == "ConfigurationConflict"


def test_a_service_account_has_one_association(eks, make):
    params = IN_CLUSTER | {"namespace": "a", "serviceAccount": "b", "roleArn": make.role}
    eks.create_pod_identity_association(**params)
    with refused(IN_USE):
        eks.create_pod_identity_association(**params)


def test_the_operators_reads_lag_and_an_ignored_write_is_answered_in_full(account, eks):
    operator, arn = as_operator(account, "eks"), described(eks)["arn"]
    with account.ignore():
        assert operator.update_cluster_config(name="c", logging=LOGS)["update"]["id"]
    assert eks.list_updates(name="c")["updateIds"] == []
    account.configure(lag_seconds=600)
    eks.tag_resource(resourceArn=arn, tags={"a": "b"})
    assert (described(operator)["tags"], described(eks)["tags"]) == ({}, {"a": "b"})


def test_auto_modes_switches_go_together_and_its_role_goes_with_pools(make):
    on = {"enabled": True}
    others = {
        "storageConfig": {"blockStorage": on},
        "kubernetesNetworkConfig": {"elasticLoadBalancing": on},
    }
    for wrong in (
        {"computeConfig": on},
        others | {"computeConfig": on | {"nodeRoleArn": make.role}},
        others | {"computeConfig": on, "bootstrapSelfManagedAddons": True},
        others | {"computeConfig": on, "accessConfig": {"authenticationMode": "CONFIG_MAP"}},
    ):
        with refused(INVALID):
            make.cluster(**wrong)
    pools = on | {"nodePools": ["system"], "nodeRoleArn": make.role}
    make.cluster(computeConfig=pools, **others)
    another = pools | {"nodeRoleArn": make.new_role("nodes", "ec2")}
    with refused(INVALID):
        make.eks.update_cluster_config(name="c", computeConfig=another, **others)


def test_a_local_cluster_is_private_and_has_no_managed_nodes(make):
    outpost = {"outpostArns": ["arn:aws:outposts:::outpost/op-0a"], "controlPlaneInstanceType": "a"}
    network = {"subnetIds": make.subnets[:1], "endpointPrivateAccess": True}
    with refused(INVALID):
        make.cluster(outpostConfig=outpost, resourcesVpcConfig=network)
    private = network | {"endpointPublicAccess": False}
    make.cluster(outpostConfig=outpost, resourcesVpcConfig=private)
    assert described(make.eks).keys() & {"id", "identity"} == {"id"}
    with refused(WRONG_STATE):
        make.group()
