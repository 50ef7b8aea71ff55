"""The mends of moto's RDS. A test of the product proves little if the cloud accepts everything."""

import pytest

from sandbox import seed
from tests.gateway.support import refused

COMBINATION, VALUE = "InvalidParameterCombination", "InvalidParameterValue"
LOGIN = {"MasterUsername": "shop", "MasterUserPassword": "the-first-one"}
SHOP, AURORA = {"DBInstanceIdentifier": "shop"}, {"DBClusterIdentifier": "shop"}
PLAIN = {"Engine": "postgres", "DBInstanceClass": "db.t4g.micro", "AllocatedStorage": 20}


@pytest.fixture
def rds(account):
    account.configure(provisioning_seconds=0)
    return account.client("rds")


def create(rds, **more):
    return rds.create_db_instance(**SHOP | PLAIN | LOGIN | more)["DBInstance"]


def shown(rds):
    return rds.describe_db_instances(**SHOP)["DBInstances"][0]


def group(rds, name, family):
    rds.create_db_parameter_group(
        DBParameterGroupName=name, DBParameterGroupFamily=family, Description=name
    )
    return {"DBParameterGroupName": name}


def test_an_instance_takes_time_and_gets_awss_defaults_and_spelling(account, rds):
    account.configure(provisioning_seconds=60)
    made = create(
        rds,
        DBInstanceIdentifier="Shop",
        EngineVersion="17",
        StorageType="gp3",
        StorageEncrypted=True,
        PreferredMaintenanceWindow="Mon:11:00-Mon:12:00",
    )
    assert (made["DBInstanceStatus"], "Endpoint" in made) == ("creating", False)
    with refused("InvalidDBInstanceState"):
        rds.modify_db_instance(**SHOP, DeletionProtection=True)
    account.configure(provisioning_seconds=0)
    expected = {
        "DBInstanceIdentifier": "shop",
        "DBInstanceStatus": "available",
        "EngineVersion": "17.7",
        "Iops": 3000,
        "PreferredMaintenanceWindow": "mon:11:00-mon:12:00",
        "PubliclyAccessible": True,
    }
    found = shown(rds)
    assert {key: found[key] for key in expected} == expected
    assert found["KmsKeyId"].startswith("arn:aws:kms:")
    assert found["DBParameterGroups"][0]["DBParameterGroupName"] == "default.postgres17"


def test_a_change_waits_until_any_request_is_applied_immediately(account, rds):
    arn = create(rds)["DBInstanceArn"]
    rds.modify_db_instance(**SHOP, DBInstanceClass="db.m7g.large", MultiAZ=True)
    rds.modify_db_instance(**SHOP, MultiAZ=False, MasterUserPassword="the-second-one")
    assert shown(rds)["PendingModifiedValues"] == {"DBInstanceClass": "db.m7g.large"}
    assert account.database_password(arn) == "the-second-one"
    rds.modify_db_instance(**SHOP, AllocatedStorage=21, ApplyImmediately=True)
    found = shown(rds)
    assert (found["DBInstanceClass"], found["AllocatedStorage"]) == ("db.m7g.large", 22)
    assert found["PendingModifiedValues"] == {}


def test_what_aws_refuses_to_modify(rds):
    create(rds, EngineVersion="16.8", StorageType="gp3", **group(rds, "old", "postgres16"))
    for wrong in (
        {},
        {"AllocatedStorage": 19},
        {"Iops": 3000},
        {"EngineVersion": "16.4"},
        {"EngineVersion": "17.7", "DBParameterGroupName": "default.postgres17"},
        {"EngineVersion": "17.7", "AllowMajorVersionUpgrade": True},
        group(rds, "new", "postgres17"),
    ):
        with refused(COMBINATION):
            rds.modify_db_instance(**SHOP, **wrong)
    with refused(VALUE):
        rds.modify_db_instance(**SHOP, MasterUserPassword="with-a-newline\n")
    upgrade = {"EngineVersion": "17", "AllowMajorVersionUpgrade": True}
    rds.modify_db_instance(**SHOP, **upgrade, DBParameterGroupName="new")
    with refused("InvalidDBParameterGroupState"):
        rds.delete_db_parameter_group(DBParameterGroupName="old")
    rds.modify_db_instance(**SHOP, ApplyImmediately=True)
    rds.delete_db_parameter_group(DBParameterGroupName="old")
    assert shown(rds)["EngineVersion"] == "17.7"


def test_a_removed_security_group_lingers_and_a_new_parameter_group_needs_a_reboot(account, rds):
    [old], new = create(rds)["VpcSecurityGroups"], seed.security_group(account)
    named = group(rds, "own", "postgres18")
    account.configure(provisioning_seconds=60)
    found = rds.modify_db_instance(**SHOP, **named, VpcSecurityGroupIds=[new])["DBInstance"]
    states = {each["VpcSecurityGroupId"]: each["Status"] for each in found["VpcSecurityGroups"]}
    assert states == {old["VpcSecurityGroupId"]: "removing", new: "active"}
    assert found["DBParameterGroups"] == [named | {"ParameterApplyStatus": "pending-reboot"}]


def test_a_parameter_with_its_default_value_is_not_the_users(rds):
    named = group(rds, "Mixed", "postgres17")

    def modify(**values):
        given = [
            {"ParameterName": name, "ParameterValue": value, "ApplyMethod": "immediate"}
            for name, value in values.items()
        ]
        rds.modify_db_parameter_group(**named, Parameters=given)

    modify(log_checkpoints="1", work_mem="8192")
    [listed] = rds.describe_db_parameters(**named, Source="user")["Parameters"]
    assert listed["ParameterName"] == "work_mem"
    with refused(COMBINATION):
        modify(max_connections="10")
    rds.reset_db_parameter_group(**named, ResetAllParameters=True)
    assert rds.describe_db_parameters(**named, Source="user")["Parameters"] == []
    with refused("DBParameterGroupNotFound", 404):
        rds.describe_db_parameter_groups(DBParameterGroupName="absent")


def test_a_final_snapshot_brings_back_the_password_and_no_group(account, rds):
    subnets = [each["SubnetId"] for each in seed.default_subnets(account)[:2]]
    named = {"DBSubnetGroupName": "own"}
    rds.create_db_subnet_group(**named, DBSubnetGroupDescription="own", SubnetIds=subnets)
    first = create(rds, **named, DeletionProtection=True)
    with refused("InvalidDBSubnetGroupStateFault"):
        rds.delete_db_subnet_group(**named)
    with refused(COMBINATION):
        rds.delete_db_instance(**SHOP, FinalDBSnapshotIdentifier="last")
    rds.modify_db_instance(**SHOP, DeletionProtection=False)
    with refused(COMBINATION):
        rds.delete_db_instance(**SHOP)
    rds.delete_db_instance(**SHOP, FinalDBSnapshotIdentifier="last")
    [snapshot] = rds.describe_db_snapshots(**SHOP)["DBSnapshots"]
    assert (snapshot["DBSnapshotIdentifier"], snapshot["Status"]) == ("last", "available")

    second = rds.restore_db_instance_from_db_snapshot(**SHOP, DBSnapshotIdentifier="last")
    second = second["DBInstance"]
    assert second["DBSubnetGroup"]["DBSubnetGroupName"] == "default"
    assert second["DbiResourceId"] != first["DbiResourceId"]
    assert account.database_password(second["DBInstanceArn"]) == LOGIN["MasterUserPassword"]
    with refused("DBSnapshotAlreadyExists"):
        rds.delete_db_instance(**SHOP, FinalDBSnapshotIdentifier="last")


def test_a_cluster_holds_the_settings_of_its_instances_and_goes_after_them(account, rds):
    engine = {"Engine": "aurora-postgresql"}
    rds.create_db_cluster(**AURORA, **engine, **LOGIN, EngineVersion="17.4")
    member = SHOP | AURORA | engine | {"DBInstanceClass": "db.r6g.large"}
    with refused(COMBINATION):
        rds.create_db_instance(**member, BackupRetentionPeriod=7)
    rds.create_db_instance(**member)
    with refused(COMBINATION):
        rds.modify_db_instance(**SHOP, EngineVersion="17.7")
    logs = {"CloudwatchLogsExportConfiguration": {"EnableLogTypes": ["postgresql"]}}
    rds.modify_db_cluster(**AURORA, **logs, EngineVersion="17.7")
    [found] = rds.describe_db_clusters(**AURORA)["DBClusters"]
    assert found["PendingModifiedValues"] == {"EngineVersion": "17.7"}
    assert found["EnabledCloudwatchLogsExports"] == ["postgresql"]
    assert found.keys() & {"KmsKeyId", "StorageType"} == set()

    with refused("InvalidDBClusterStateFault"):
        rds.delete_db_cluster(**AURORA, FinalDBSnapshotIdentifier="last")
    rds.delete_db_instance(**SHOP)
    rds.delete_db_cluster(**AURORA, FinalDBSnapshotIdentifier="last")
    with refused("DBClusterNotFoundFault", 404):
        rds.describe_db_clusters(**AURORA)
    restored = rds.restore_db_cluster_from_snapshot(**AURORA, **engine, SnapshotIdentifier="last")
    arn = restored["DBCluster"]["DBClusterArn"]
    assert account.database_password(arn) == LOGIN["MasterUserPassword"]
