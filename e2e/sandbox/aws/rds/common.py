"""The checks and look-ups that several of the mends share."""

import re
from typing import Any

from sandbox.aws import moto_bridge
from sandbox.aws.messages import AwsError, require
from sandbox.aws.rds import catalogue, clock
from sandbox.aws.world import Invocation
from sandbox.records import Json

VALUE, COMBINATION = "InvalidParameterValue", "InvalidParameterCombination"
# The API reference says of each of these that the cluster manages it for its instances.
OF_THE_CLUSTER = {
    *("AllocatedStorage", "BackupRetentionPeriod", "CloudwatchLogsExportConfiguration", "DBName"),
    *("DBPortNumber", "DeletionProtection", "EnableCloudwatchLogsExports", "Iops", "KmsKeyId"),
    *("EnableIAMDatabaseAuthentication", "ManageMasterUserPassword", "MasterUserPassword"),
    *("MasterUsername", "MaxAllocatedStorage", "MultiAZ", "Port", "PreferredBackupWindow"),
    *("StorageType", "VpcSecurityGroupIds"),
}
# Settings that moto drops, or stores where no reply shows them, and the members that show them.
_DROPPED = {
    "DatabaseInsightsMode": "DatabaseInsightsMode",
    "DedicatedLogVolume": "DedicatedLogVolume",
    "EnablePerformanceInsights": "PerformanceInsightsEnabled",
    "EngineLifecycleSupport": "EngineLifecycleSupport",
    "MonitoringInterval": "MonitoringInterval",
    "MonitoringRoleArn": "MonitoringRoleArn",
    "NcharCharacterSetName": "NcharCharacterSetName",
    "NetworkType": "NetworkType",
    "PerformanceInsightsKMSKeyId": "PerformanceInsightsKMSKeyId",
    "PerformanceInsightsRetentionPeriod": "PerformanceInsightsRetentionPeriod",
    "Timezone": "Timezone",
}
_LONGEST_PASSWORD = {
    "postgres": 128,
    "aurora-postgresql": 99,
    "oracle-se2": 30,
    "sqlserver-ex": 128,
}


def instance(call: Invocation, name: str) -> Any:
    if found := clock.region(call).databases.get(name):
        return found
    raise AwsError("DBInstanceNotFound", f"DBInstance {name} not found.", 404)


def cluster(call: Invocation, name: str) -> Any:
    if found := clock.region(call).clusters.get(name):
        return found
    raise AwsError("DBClusterNotFoundFault", f"DBCluster {name} not found.", 404)


def described(call: Invocation, database: Any) -> Json:
    """The reply to a write, which shows the database as it is afterwards."""
    sort = "DBCluster" if clock.is_cluster(database) else "DBInstance"
    named = {f"{sort}Identifier": database.resource_id}
    return {sort: moto_bridge.ask(call, f"Describe{sort}s", **named)[f"{sort}s"][0]}


def require_state(database: Any, condition: object) -> None:
    if clock.is_cluster(database):
        message = (
            f"DB cluster isn't available for modification with status {clock.status(database)}"
        )
        require(condition, message, "InvalidDBClusterStateFault")
    require(condition, "Database instance is not in available state.", "InvalidDBInstanceState")


def check_password(engine: str, params: Json) -> None:
    """The API reference, MasterUserPassword. No message of AWS's repeats the password."""
    if (password := params.get("MasterUserPassword")) is None:
        return
    message = "MasterUserPassword and ManageMasterUserPassword are mutually exclusive."
    require(not params.get("ManageMasterUserPassword"), message, VALUE)
    invalid = "The parameter MasterUserPassword is not a valid password"
    longest = _LONGEST_PASSWORD.get(engine, 41)
    require(len(password) >= 8, f"{invalid} because it is shorter than 8 characters.", VALUE)
    message = f"{invalid} because it is longer than {longest} characters."
    require(len(password) <= longest, message, VALUE)
    message = (
        f"""{invalid}. Only printable ASCII characters besides '/', '@', '"', ' ' may be used."""
    )
    require(re.fullmatch(r"[!-~]+", password) and not set('/@"') & set(password), message, VALUE)


def key_arn(call: Invocation, key: str | None) -> str:
    """The recordings: a key shows as its ARN, and so does the default one."""
    try:
        return str(moto_bridge.backend(call)._validate_kms_key(key or "alias/aws/rds"))
    except Exception as error:
        message = (
            f"The specified KMS key [{key}] does not exist, is not enabled or you do not have "
            "permissions to access it."
        )
        raise AwsError("KMSKeyNotAccessibleFault", message) from error


def check_monitoring(params: Json, database: Any = None) -> None:
    """The API reference, MonitoringInterval. moto checks this only when it creates an instance."""
    role = params.get("MonitoringRoleArn") or getattr(database, "MonitoringRoleArn", None)
    message = (
        "A MonitoringRoleARN value is required if you specify a MonitoringInterval value other "
        "than 0."
    )
    require(role or not params.get("MonitoringInterval"), message, COMBINATION)
    message = (
        "You must specify a MonitoringInterval value other than 0 when you specify a "
        "MonitoringRoleARN value."
    )
    is_off = params.get("MonitoringInterval") == 0
    require(not (is_off and params.get("MonitoringRoleArn")), message, COMBINATION)


def keep_dropped(call: Invocation, database: Any, params: Json) -> None:
    for name in _DROPPED.keys() & params.keys():
        setattr(database, _DROPPED[name], params[name])
    if params.get("MonitoringInterval") == 0:
        database.MonitoringRoleArn = None
    if params.get("EnablePerformanceInsights"):
        key = getattr(database, "PerformanceInsightsKMSKeyId", None)
        database.PerformanceInsightsKMSKeyId = key_arn(call, key)
        days = getattr(database, "PerformanceInsightsRetentionPeriod", None)
        database.PerformanceInsightsRetentionPeriod = days or 7
    elif "EnablePerformanceInsights" in params:
        database.PerformanceInsightsKMSKeyId = database.PerformanceInsightsRetentionPeriod = None


def performance(engine: str, storage: Json, asked: Json) -> Json:
    """The Iops and StorageThroughput of `storage`, which is what the request would lead to.

    The user guide, "gp3 storage": below a size, gp3 has a baseline that cannot be changed.
    """
    type_, size = storage["StorageType"], storage["AllocatedStorage"]
    iops, throughput = storage.get("Iops"), storage.get("StorageThroughput")
    if type_ in ("io1", "io2"):
        require(iops, f"The storage type {type_} requires iops to be specified.", COMBINATION)
        return {"Iops": iops, "StorageThroughput": None}
    is_asked = asked.get("Iops") or asked.get("StorageThroughput")
    if type_ != "gp3":
        message = f"You can't specify IOPS or storage throughput for storage type {type_}."
        require(not is_asked, message, COMBINATION)
        return {"Iops": None, "StorageThroughput": None}
    if engine.startswith("sqlserver"):
        return {"Iops": iops or 3000, "StorageThroughput": throughput or 125}
    if size < (least := 200 if engine.startswith("oracle") else 400):
        message = (
            f"You can't specify IOPS or storage throughput for engine {engine} and a storage "
            f"size less than {least}."
        )
        require(not is_asked, message, COMBINATION)
        return {"Iops": 3000, "StorageThroughput": 125}
    return {"Iops": max(iops or 0, 12_000), "StorageThroughput": max(throughput or 0, 500)}


def parameter_group(call: Invocation, name: str, *, of_cluster: bool) -> Any:
    """AWS makes a default group when it is first named. It stores a name in lower case."""
    held, name = clock.region(call), name.lower()
    groups = held.db_cluster_parameter_groups if of_cluster else held.db_parameter_groups
    family = name.removeprefix("default.")
    if name not in groups and name != family and family in catalogue.families():
        sort = "DBClusterParameterGroup" if of_cluster else "DBParameterGroup"
        made = {f"{sort}Name": name, "DBParameterGroupFamily": family, "Description": "Default"}
        moto_bridge.ask(call, f"Create{sort}", **made)
    if name not in groups:
        is_of_database = of_cluster and "ParameterGroup" not in call.operation.name
        code = "DBClusterParameterGroupNotFound" if is_of_database else "DBParameterGroupNotFound"
        raise AwsError(code, f"DBParameterGroup not found: {name}", 404)
    return groups[name]


def family_of(group: Any) -> str:
    return str(getattr(group, "family", None) or group.db_parameter_group_family)


def fitting_group(call: Invocation, name: str, family: str, *, of_cluster: bool) -> str:
    """The API reference: a parameter group must be of the database's family."""
    group = parameter_group(call, name, of_cluster=of_cluster)
    message = (
        f"The parameter group {group.name} with DBParameterGroupFamily {family_of(group)} can't be "
        f"used for this instance. Use a parameter group with DBParameterGroupFamily {family}."
    )
    require(family_of(group) == family, message, COMBINATION)
    return str(group.name)


def subnet_group(call: Invocation, name: str | None) -> Any:
    """The recordings: a database without a group is in `default`, which covers the default VPC."""
    groups, name = clock.region(call).subnet_groups, (name or "default").lower()
    if name == "default" and name not in groups:
        subnets = moto_bridge.ec2(call).describe_subnets()
        default = [each for each in subnets if each.default_for_az]
        moto_bridge.backend(call).create_db_subnet_group(name, name, default, [])
    if name not in groups:
        raise AwsError("DBSubnetGroupNotFoundFault", f"DBSubnetGroup '{name}' not found.", 404)
    return groups[name]


def security_groups(call: Invocation, ids: list[str] | None, vpc: str) -> list[str]:
    """The API reference: they must exist, and the default is that of the subnet group's VPC."""
    ec2 = moto_bridge.ec2(call)
    for each in ids or []:
        message = f"Invalid security group , groupId= {each}, groupName=."
        require(each in ec2.groups[vpc], message, VALUE)
    return ids or [ec2.get_default_security_group(vpc).id]
