"""The cases of parents.py for databases, which can also name another team's groups."""

from tests.operator.kinds.rds import CLUSTER, INSTANCE, SMALL, member
from tests.operator.manifests import come_up, fact, written
from tests.operator.parents import Case


def database_cases(platform, account):
    tenant, key, role = platform.vpc.tenant, fact(platform.key, "arn"), fact(platform.role, "arn")
    *pair, third = map(fact, platform.subnets)
    group = fact(platform.group)
    own = {"engineVersion": "17", "subnetIds": pair, "parameters": {"work_mem": "64"}}
    instance = {"engine": INSTANCE.engine, "instanceClass": SMALL}
    cluster = {"engine": CLUSTER.engine}
    theirs = [
        written(tenant, "DBInstance", "orders", **instance | own),
        written(tenant, "DBCluster", "carts", **cluster | own),
    ]
    come_up(*theirs)
    platform.objects += theirs
    INSTANCE.take_snapshot(account, "orders", "orders")
    CLUSTER.take_snapshot(account, "carts", "carts")

    def named(it):
        groups = {field: fact(it, field) for field in ("subnetGroupName", "parameterGroupName")}
        return groups | {"restoreFrom": {"snapshot": it.name}}

    first = {"subnetIds": pair, "kmsKeyId": key}
    later = {"subnetIds": [*pair, third], "securityGroupIds": [group]}
    managed = {"manageMasterUserPassword": True, "masterUserSecretKmsKeyId": key}
    watched = {"monitoringInterval": 60, "monitoringRoleArn": role}
    watched |= {"performanceInsightsEnabled": True, "performanceInsightsKmsKeyId": key}
    tuned = member("a", parameterGroupName=fact(theirs[0], "parameterGroupName"))
    return {
        "DBInstance": Case(instance | first, later | watched, (third, group, role), managed),
        "DBInstance/named": Case(instance, never=named(theirs[0]) | {"optionGroupName": "audit"}),
        "DBCluster": Case(
            cluster | first,
            later | {"instances": [member("a", **watched)]},
            (third, group, role),
            managed,
        ),
        "DBCluster/named": Case(cluster, never=named(theirs[1]) | {"instances": [tuned]}),
    }
