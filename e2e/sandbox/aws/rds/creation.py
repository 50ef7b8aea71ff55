"""Creating instances and clusters, empty or from a snapshot."""

from copy import copy
from dataclasses import replace
from typing import Any

from sandbox.aws import moto_bridge, reproducible
from sandbox.aws.messages import require
from sandbox.aws.rds import catalogue, clock, common
from sandbox.aws.rds.common import COMBINATION, VALUE
from sandbox.aws.world import Invocation
from sandbox.records import Json

# From the recordings.
_LICENCES = {"postgres": "postgresql-license", "aurora-postgresql": "postgresql-license"}
_LICENCES |= {"sqlserver-ex": "license-included"}
_AUTHORITY = "rds-ca-rsa2048-g1"


def create_db_instance(call: Invocation) -> Json:
    params, held = call.params, clock.region(call)
    is_new = params["DBInstanceIdentifier"] not in held.databases
    require(is_new, "DB instance already exists", "DBInstanceAlreadyExists")
    if "DBClusterIdentifier" in params:
        _complete_member(call)
    else:
        _complete(call)
        storage = {"StorageType": "io1" if params.get("Iops") else "gp2"} | params
        require("AllocatedStorage" in params, "Invalid storage size: 0", COMBINATION)
        params |= common.performance(params["Engine"], storage, params)
        params["StorageType"] = storage["StorageType"]
        params.setdefault("LicenseModel", _LICENCES.get(params["Engine"], "general-public-license"))
        # The recordings: an instance in the default subnet group is public by default.
        params.setdefault("PubliclyAccessible", params["DBSubnetGroupName"] == "default")
    _choose_group(call, "DBParameterGroupName")
    params.setdefault("CACertificateIdentifier", _AUTHORITY)
    _send(call, "CreateDBInstance")
    made = held.databases[params["DBInstanceIdentifier"]]
    # moto gives every instance the same id. The API reference: the port is in the endpoint.
    made.dbi_resource_id, made.DbInstancePort = f"db-{reproducible.token_hex(13).upper()}", 0
    return _begin(call, made, held.database_snapshots)


def create_db_cluster(call: Invocation) -> Json:
    params, held = call.params, clock.region(call)
    is_new = params["DBClusterIdentifier"] not in held.clusters
    require(is_new, "DB Cluster already exists", "DBClusterAlreadyExistsFault")
    _complete(call)
    _choose_group(call, "DBClusterParameterGroupName")
    # moto knows neither Aurora's storage types, nor the Data API outside Serverless v1.
    storage_type = params.pop("StorageType", "aurora")
    _send(call, "CreateDBCluster")
    made = held.clusters[params["DBClusterIdentifier"]]
    made.status, made.storage_type, made.kms_key_id = "available", storage_type, params["KmsKeyId"]
    made.license_model = _LICENCES.get(made.engine, made.license_model)
    made.HttpEndpointEnabled = params.get("EnableHttpEndpoint", False)
    return _begin(call, made, held.cluster_snapshots)


def restore_db_instance_from_db_snapshot(call: Invocation) -> Json:
    """The API reference: it gets the default groups. moto copies every setting of the source."""
    snapshot = _snapshot(call, "DBSnapshot", call.params.pop("DBSnapshotIdentifier"))
    source = snapshot.database
    message = "DBName must be null when Restoring for this Engine."
    is_named = source.engine.startswith(("oracle", "sqlserver"))
    require(is_named or "DBName" not in call.params, message, COMBINATION)
    size = call.params.get("AllocatedStorage", source.allocated_storage)
    message = "The allocated storage size can't be less than the source snapshot or backup size."
    require(size >= source.allocated_storage, message, VALUE)
    kept = {
        "AllocatedStorage": size,
        "DBInstanceClass": source.db_instance_class,
        "DBName": source.db_name,
        "StorageType": source.storage_type,
    }
    return create_db_instance(replace(call, params=_stored(snapshot, source) | kept | call.params))


def restore_db_cluster_from_snapshot(call: Invocation) -> Json:
    snapshot = _snapshot(call, "DBClusterSnapshot", call.params.pop("SnapshotIdentifier"))
    kept = _stored(snapshot, snapshot.cluster) | {"DatabaseName": snapshot.cluster.database_name}
    # The API reference: a key encrypts the copy of a snapshot that is not encrypted.
    kept["StorageEncrypted"] |= "KmsKeyId" in call.params
    return create_db_cluster(replace(call, params=kept | call.params))


def _snapshot(call: Invocation, sort: str, name: str) -> Any:
    held = clock.region(call)
    [found] = moto_bridge.ask(call, f"Describe{sort}s", **{f"{sort}Identifier": name})[f"{sort}s"]
    code = (
        "InvalidDBSnapshotState" if sort == "DBSnapshot" else "InvalidDBClusterSnapshotStateFault"
    )
    require(found["Status"] == "available", f"The snapshot {name} is not available.", code)
    snapshots = held.database_snapshots if sort == "DBSnapshot" else held.cluster_snapshots
    return snapshots[found[f"{sort}Identifier"]]


def _stored(snapshot: Any, source: Any) -> Json:
    """What a snapshot brings back, the password of that time included."""
    return {
        "BackupRetentionPeriod": source.backup_retention_period,
        "Engine": source.engine,
        "EngineVersion": source.engine_version,
        "KmsKeyId": source.kms_key_id,
        "MasterUsername": source.master_username,
        "MasterUserPassword": getattr(source, "_master_user_password", None) or "of-a-lost-secret",
        "Port": source.port,
        "StorageEncrypted": bool(source.storage_encrypted),
        "Tags": snapshot.tags,
    }


def _complete(call: Invocation) -> None:
    """Checks what a cluster and an instance outside one share, and fills in AWS's defaults."""
    params, engine = call.params, call.params["Engine"]
    if call.operation.name.startswith("Restore") and params.get("ManageMasterUserPassword"):
        del params["MasterUserPassword"]
    params["EngineVersion"] = catalogue.resolve(engine, params.get("EngineVersion", ""))
    common.check_password(engine, params)
    for name in ("MasterUsername", "MasterUserPassword"):
        is_given = name in params or (name != "MasterUsername" and _is_managed(params))
        require(is_given, f"The parameter {name} must be provided and must not be blank.", VALUE)
    is_encrypted, key = params.get("StorageEncrypted"), params.get("KmsKeyId")
    message = "You cannot specify a KMS key if the storage is not encrypted."
    require(is_encrypted or not key, message, COMBINATION)
    params["KmsKeyId"] = common.key_arn(call, key) if is_encrypted else None
    group = common.subnet_group(call, params.get("DBSubnetGroupName"))
    params["DBSubnetGroupName"] = group.name
    asked = params.get("VpcSecurityGroupIds")
    params["VpcSecurityGroupIds"] = common.security_groups(call, asked, group.vpc_id)
    if "DBInstanceIdentifier" in params:
        zone = group.subnets[0]["SubnetAvailabilityZone"]["Name"]
        params.setdefault("AvailabilityZone", zone)


def _is_managed(params: Json) -> bool:
    return bool(params.get("ManageMasterUserPassword"))


def _complete_member(call: Invocation) -> None:
    params, parent = call.params, common.cluster(call, call.params["DBClusterIdentifier"])
    for name in sorted(common.OF_THE_CLUSTER & params.keys()):
        message = (
            f"The requested DB Instance will be a member of a DB Cluster. Set {name} for the DB "
            "Cluster."
        )
        require(params[name] is False, message, COMBINATION)
    common.require_state(parent, clock.status(parent) not in ("deleting", "stopped", "upgrading"))
    is_scaled = parent.serverless_v2_scaling_configuration
    message = (
        "Set the Serverless v2 scaling configuration on the parent DB cluster before creating a"
        " Serverless v2 DB instance."
    )
    is_serverless = params["DBInstanceClass"] == "db.serverless"
    require(is_scaled or not is_serverless, message, "InvalidDBClusterStateFault")
    params |= {"EngineVersion": parent.engine_version, "Port": parent.port}
    params["DBSubnetGroupName"] = parent.db_subnet_group_name
    params.setdefault("PubliclyAccessible", parent.db_subnet_group_name == "default")


def _choose_group(call: Invocation, name: str) -> None:
    params = call.params
    if name in params:
        family = catalogue.family(params["Engine"], params["EngineVersion"])
        of_cluster = name.startswith("DBCluster")
        params[name] = common.fitting_group(call, params[name], family, of_cluster=of_cluster)


def _send(call: Invocation, operation: str) -> None:
    common.check_monitoring(call.params)
    if window := call.params.get("PreferredMaintenanceWindow"):
        call.params["PreferredMaintenanceWindow"] = window.lower()
    known = call.operation.model.service_model.operation_model(operation).input_shape.members
    sent = {key: value for key, value in call.params.items() if key in known and value is not None}
    moto_bridge.ask(call, operation, **sent)


def _begin(call: Invocation, made: Any, snapshots: Any) -> Json:
    defaults = {"NetworkType": "IPV4", "DatabaseInsightsMode": "standard"}
    common.keep_dropped(call, made, defaults | call.params)
    made.enabled_cloudwatch_logs_exports = sorted(made.enabled_cloudwatch_logs_exports)
    clock.progress(made).begin("creating")
    # moto backs up even a member, and names the backup after the minute, which a namesake shares.
    backup = snapshots.pop(list(snapshots)[-1])
    if made.backup_retention_period and not clock.is_member(made):
        name = f"{backup.resource_id}-{reproducible.token_hex(2)}"
        if clock.is_cluster(made):
            backup.db_cluster_snapshot_identifier = name
        else:
            backup.db_snapshot_identifier, backup.dbi_resource_id = name, made.dbi_resource_id
        backup.cluster = backup.database = copy(made)
        snapshots[name] = backup
    clock.region(call)
    return common.described(call, made)
