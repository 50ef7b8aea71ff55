"""Databases in the manifests of Upbound's provider and of the community's."""

from tests.commands.crossplane.written import PRIVATE, managed, to
from tests.operator.tenant import REGION


def community(kind, name, /, spec=None, **fields):
    service, _, kind = kind.partition(".")
    return {
        "apiVersion": f"{service}.aws.crossplane.io/v1beta1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"forProvider": {"region": REGION} | fields, **(spec or {})},
    }


def parameter(name, value):
    return [{"name": name, "value": value, "applyMethod": "immediate"}]


def databases():
    """They use the subnets and the security group of `written.network`."""
    shared = {
        "dbSubnetGroupNameRef": to("data"),
        "vpcSecurityGroupIdRefs": [to("web")],
        "engineVersion": "17",
        "autoGeneratePassword": True,
        "skipFinalSnapshot": True,
    }
    secret = {"namespace": "crossplane-system", "name": "generated", "key": "password"}
    return [
        managed("rds.SubnetGroup", "data", subnetIdSelector=PRIVATE),
        managed(
            "rds.ParameterGroup", "ddl", family="postgres17", parameter=parameter("work_mem", "64")
        ),
        managed(
            "rds.Instance",
            "orders",
            identifier="orders-db",
            engine="postgres",
            instanceClass="db.t4g.micro",
            allocatedStorage=20.0,
            dbName="orders",
            username="orders",
            passwordSecretRef=secret,
            parameterGroupNameRef=to("ddl"),
            backupWindow="3:00-4:00",
            maintenanceWindow="Mon:05:00-Mon:06:00",
            **shared,
        ),
        managed(
            "rds.Cluster",
            "carts",
            engine="aurora-postgresql",
            masterUsername="carts",
            masterPasswordSecretRef=secret,
            dbClusterParameterGroupNameRef=to("carts"),
            serverlessv2ScalingConfiguration=[{"minCapacity": 0.5, "maxCapacity": 4}],
            **shared,
        ),
        managed(
            "rds.ClusterParameterGroup",
            "carts",
            family="aurora-postgresql17",
            parameter=parameter("log_statement", "ddl"),
        ),
        *(
            managed(
                "rds.ClusterInstance",
                name,
                identifier=name,
                clusterIdentifierRef=to("carts"),
                dbSubnetGroupNameRef=to("data"),
                engine="aurora-postgresql",
                instanceClass="db.serverless",
            )
            for name in ("carts-1", "reporting")
        ),
    ]
