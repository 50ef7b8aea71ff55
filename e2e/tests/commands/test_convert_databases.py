"""`windlass convert` on databases, and the take-over of those that exist."""

import pytest

from tests.commands.crossplane import running, written
from tests.commands.crossplane.converting import convert, fields
from tests.commands.crossplane.databases import community, databases, parameter
from tests.commands.crossplane.written import managed, to
from tests.operator.databases import can_log_in, passwords_sent
from tests.operator.kinds.rds import (
    BY_HAND,
    CLUSTER,
    INSTANCE,
    SMALL,
    immediately,
    security_group,
    subnets,
)
from tests.operator.tenant import EXTERNAL_NAME, REGION, Object, merged

RESOURCE_ID = "db-ABCDEFGHIJKLMNOPQRSTUVWXYZ"
PLAIN = {"engine": "postgres", "instanceClass": SMALL}


def test_groups_and_instances_are_folded_into_every_database_that_uses_them(offline):
    objects, said = convert(offline, written.network() + databases())
    assert "convert the object from the cluster" in " ".join(said.split())
    shared = {
        "region": REGION,
        "engineVersion": "17",
        "subnetIdRefs": [to("a"), to("c")],
        "securityGroupIdRefs": [to("web")],
        "skipFinalSnapshot": True,
    }
    assert objects["DBInstance", "orders"]["metadata"]["annotations"] == {
        EXTERNAL_NAME: "orders-db"
    }
    assert fields(objects, "DBInstance", "orders") == shared | {
        "engine": "postgres",
        "instanceClass": "db.t4g.micro",
        "allocatedStorage": 20,
        "databaseName": "orders",
        "username": "orders",
        "parameters": {"work_mem": "64"},
        "preferredBackupWindow": "03:00-04:00",
        "preferredMaintenanceWindow": "Mon:05:00-Mon:06:00",
    }
    serverless = {"instanceClass": "db.serverless"}
    assert fields(objects, "DBCluster", "carts") == shared | {
        "engine": "aurora-postgresql",
        "username": "carts",
        "parameters": {"log_statement": "ddl"},
        "serverlessV2Scaling": {"minCapacity": 0.5, "maxCapacity": 4},
        "instances": [
            serverless | {"name": "1"},
            serverless | {"name": "reporting", "externalName": "reporting"},
        ],
    }


def seen(manifest, external_name=None, **facts):
    """As `kubectl get` shows it."""
    named = {EXTERNAL_NAME: external_name or manifest["metadata"]["name"]}
    return merged(
        manifest,
        {"metadata": {"annotations": named}, "status": {"atProvider": facts or {"id": "x"}}},
    )


HAZARDS = {
    "only its resource id is known": [seen(managed("rds.Instance", "db", **PLAIN), RESOURCE_ID)],
    "a read replica": [managed("rds.Instance", "db", replicateSourceDb="other", **PLAIN)],
    "a subnet group that is not there": [
        managed("rds.Instance", "db", dbSubnetGroupNameRef=to("absent"), **PLAIN)
    ],
    "a password in another namespace": [
        managed("rds.Instance", "db", passwordSecretRef=to("a") | {"namespace": "other"}, **PLAIN)
    ],
    "a password that goes with the object": [
        seen(
            community(
                "database.RDSInstance",
                "db",
                spec={"writeConnectionSecretToRef": to("db")},
                engine="postgres",
                dbInstanceClass=SMALL,
            )
        )
    ],
    "a parameter without a value": [
        managed("rds.Instance", "db", engineVersion="17", parameterGroupName="own", **PLAIN),
        managed("rds.ParameterGroup", "own", parameter=[{"name": "work_mem"}]),
    ],
    "more instances than objects": [
        seen(managed("rds.Cluster", "db", engine="aurora-mysql"), clusterMembers=["a", "b"]),
        managed("rds.ClusterInstance", "a", clusterIdentifier="db", instanceClass=SMALL),
    ],
}


@pytest.mark.parametrize("hazard", HAZARDS)
def test_a_database_that_does_not_convert_whole_only_observes(offline, hazard):
    [converted] = convert(offline, HAZARDS[hazard], "-n", "team", "--manage", exits=2)[0].values()
    assert converted["spec"]["managementPolicies"] == ["Observe"]


def make_as_crossplane_would(account, kind):
    """With AWS's defaults, which are not Windlass's: no encryption, and backups for a day."""
    rds, tags = account.client("rds"), running.listed(running.own_tags(kind.kind, "shop"))
    rds.create_db_subnet_group(
        DBSubnetGroupName="data", DBSubnetGroupDescription="-", SubnetIds=subnets(account)[:2]
    )
    named = {"DBParameterGroupName": "tuned"}
    rds.create_db_parameter_group(
        **named, DBParameterGroupFamily=f"{kind.engine}17", Description="-"
    )
    rds.modify_db_parameter_group(**named, Parameters=immediately(work_mem="64"))
    made = {
        "EngineVersion": "17.7",
        "DBSubnetGroupName": "data",
        "VpcSecurityGroupIds": [security_group(account)],
        "StorageEncrypted": False,
        "BackupRetentionPeriod": 1,
        "CopyTagsToSnapshot": False,
        "Tags": tags,
    }
    kind.create(account, "shop", **made | (named if kind is INSTANCE else {}))
    if kind is CLUSTER:
        INSTANCE.modify(account, "shop-a", **named)


def of_upbound(account, kind, secret):
    shared = {
        "engine": kind.engine,
        "engineVersion": "17.4",
        "dbSubnetGroupName": "data",
        "vpcSecurityGroupIds": [security_group(account)],
        "snapshotIdentifier": "long-gone",
        "autoGeneratePassword": True,
    }
    groups = [
        seen(managed("rds.SubnetGroup", "data", subnetIds=subnets(account)[:2])),
        seen(managed("rds.ParameterGroup", "tuned", parameter=parameter("work_mem", "64"))),
    ]
    if kind is INSTANCE:
        own = {"instanceClass": SMALL, "parameterGroupName": "tuned", "passwordSecretRef": secret}
        filled_in = {"availabilityZone": f"{REGION}c", "iops": 3000, "storageThroughput": 125}
        filled_in |= {"optionGroupName": "default:postgres-17", "backupTarget": "region"}
        instance = managed("rds.Instance", "db", **shared | own | filled_in)
        return [seen(instance, RESOURCE_ID, identifier="shop"), *groups]
    own = {"masterPasswordSecretRef": secret, "allocatedStorage": 1, "engineMode": "provisioned"}
    member = {"clusterIdentifier": "shop", "instanceClass": SMALL, "dbParameterGroupName": "tuned"}
    return [
        seen(managed("rds.Cluster", "db", **shared | own), "shop"),
        seen(managed("rds.ClusterInstance", "writer", **member), "shop-a"),
        *groups,
    ]


def of_the_community(account, kind, secret):
    shared = {
        "engine": kind.engine,
        "engineVersion": "17.4",
        "masterUsername": "postgres",
        "masterUserPasswordSecretRef": secret,
        "dbSubnetGroupName": "data",
        "vpcSecurityGroupIDs": [security_group(account)],
        "enableIAMDatabaseAuthentication": False,
        "tags": [{"key": "crossplane-name", "value": "shop"}],
    }
    values = [{"parameterName": "work_mem", "parameterValue": "64", "applyMethod": "immediate"}]
    groups = [
        seen(community("database.DBSubnetGroup", "data", subnetIds=subnets(account)[:2])),
        seen(community("rds.DBParameterGroup", "tuned", parameters=values)),
    ]
    server = {"dbInstanceClass": SMALL, "dbParameterGroupName": "tuned"}
    if kind is INSTANCE:
        return [seen(community("rds.DBInstance", "db", **shared | server), "shop"), *groups]
    return [
        seen(community("rds.DBCluster", "db", **shared), "shop"),
        seen(community("rds.DBInstance", "writer", dbClusterIdentifier="shop", **server), "shop-a"),
        *groups,
    ]


@pytest.mark.parametrize("manifests", [of_upbound, of_the_community])
@pytest.mark.parametrize("kind", [INSTANCE, CLUSTER], ids=lambda kind: kind.kind)
def test_a_take_over_writes_only_the_owner_tag_and_keeps_the_password(
    tenant, offline, kind, manifests
):
    account, place = tenant.account, {"namespace": tenant.namespace}
    make_as_crossplane_would(account, kind)
    tenant.config.set_spec(allow={"adoption": True}, ignoreTags={"keyPrefixes": ["crossplane-"]})
    tenant.api.put_secret(tenant.namespace, "master", secret=BY_HAND)
    config = {"spec": {"providerConfigRef": to(tenant.config.name)}}
    secret = to("master") | place | {"key": "secret"}
    originals = [merged(each, config) for each in manifests(account, kind, secret)]
    originals[0]["spec"]["writeConnectionSecretToRef"] = to("connection") | place
    [converted] = convert(offline, originals, "-n", tenant.namespace, "--manage")[0].values()

    it = Object(tenant, converted).apply().ready()
    it.passes()
    assert can_log_in(tenant, kind, "shop") == BY_HAND
    assert {call.operation for call in account.writes()} == {"AddTagsToResource"}
    assert it.status.get("drift") is None

    # From then on the Secret is in force.
    tenant.api.put_secret(tenant.namespace, "master", secret="a-later-password")
    it.passes()
    assert can_log_in(tenant, kind, "shop") == "a-later-password"
    assert passwords_sent(account) == [(f"Modify{kind.kind}", "a-later-password")]
