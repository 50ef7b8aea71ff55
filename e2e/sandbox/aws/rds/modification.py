"""Modifying instances and clusters.

The API reference says of each parameter whether it waits for the maintenance window, and that
ApplyImmediately also applies "any pending modifications".
"""

from math import ceil
from typing import Any

from sandbox.aws import moto_bridge
from sandbox.aws.messages import require
from sandbox.aws.rds import catalogue, clock, common
from sandbox.aws.rds.common import COMBINATION
from sandbox.aws.world import Invocation
from sandbox.records import Json

_STORAGE = ("AllocatedStorage", "StorageType", "Iops", "StorageThroughput")
_WAITING = (*_STORAGE, "DBInstanceClass", "MultiAZ", "CACertificateIdentifier", "LicenseModel")
_NO_SETTINGS = {"DBInstanceIdentifier", "DBClusterIdentifier", "AllowMajorVersionUpgrade"}
# The user guide, "Viewing instance status": in these states a database can be modified.
_MODIFIABLE = ("available", "backing-up", "storage-full", "storage-optimization")


def modify_db_instance(call: Invocation) -> Json:
    params, database = call.params, common.instance(call, call.params["DBInstanceIdentifier"])
    if clock.is_member(database):
        for name in sorted({*common.OF_THE_CLUSTER, "EngineVersion"} & params.keys()):
            message = (
                f"The specified DB Instance is a member of a cluster. Modify {name} for the DB "
                "Cluster using the ModifyDbCluster API"
            )
            require(False, message, COMBINATION)
    _admit(call, database)
    later = {name: params.pop(name) for name in _WAITING if name in params}
    if later.keys() & _STORAGE:
        later |= _storage(call, database, later)
    days = params.get("BackupRetentionPeriod")
    if days is not None and (days == 0 or database.backup_retention_period == 0):
        later["BackupRetentionPeriod"] = params.pop("BackupRetentionPeriod")
    elif days:
        clock.progress(database).waiting.pop("BackupRetentionPeriod", None)
    if name := params.pop("DBSubnetGroupName", None):
        group = common.subnet_group(call, name)
        message = (
            f"You cannot move DB instance {database.resource_id} to subnet group {name}. The "
            "specified DB subnet group and DB instance are in the same VPC."
        )
        is_elsewhere = group.vpc_id != database.db_subnet_group.vpc_id
        require(is_elsewhere, message, "InvalidVPCNetworkStateFault")
        later["DBSubnetGroupName"] = group.name
    return _modify(call, database, later, "DBParameterGroupName", "DBPortNumber")


def modify_db_cluster(call: Invocation) -> Json:
    params, database = call.params, common.cluster(call, call.params["DBClusterIdentifier"])
    _admit(call, database)
    # The API reference: this parameter applies only to Aurora Serverless v1.
    params.pop("EnableHttpEndpoint", None)
    later = {"StorageType": params.pop("StorageType")} if "StorageType" in params else {}
    return _modify(call, database, later, "DBClusterParameterGroupName", "Port")


def enable_http_endpoint(call: Invocation) -> Json:
    return _set_http_endpoint(call, is_enabled=True)


def disable_http_endpoint(call: Invocation) -> Json:
    return _set_http_endpoint(call, is_enabled=False)


def reboot_db_instance(call: Invocation) -> Json:
    database = common.instance(call, call.params["DBInstanceIdentifier"])
    common.require_state(database, clock.status(database) == "available")
    clock.progress(database).begin("rebooting")
    for each in (database, getattr(database, "cluster", database)):
        clock.progress(each).needs_reboot = False
    clock.region(call)
    return common.described(call, database)


def _set_http_endpoint(call: Invocation, *, is_enabled: bool) -> Json:
    arn = call.params["ResourceArn"]
    common.cluster(call, arn.rpartition(":")[2]).HttpEndpointEnabled = is_enabled
    return {"ResourceArn": arn, "HttpEndpointEnabled": is_enabled}


def _admit(call: Invocation, database: Any) -> None:
    params = call.params
    common.require_state(database, clock.status(database) in _MODIFIABLE)
    settings = params.keys() - _NO_SETTINGS - {"ApplyImmediately"}
    flushes = params.get("ApplyImmediately") and clock.progress(database).waiting
    require(settings or flushes, "No modifications were requested", COMBINATION)
    common.check_password(database.engine, params)
    common.check_monitoring(params, database)
    is_managed = params.get("ManageMasterUserPassword", database.manage_master_user_password)
    message = "You can't specify MasterUserPassword while ManageMasterUserPassword is turned on."
    require(not (is_managed and "MasterUserPassword" in params), message, common.VALUE)
    is_ended = database.manage_master_user_password and not is_managed
    message = "You must specify MasterUserPassword when you turn ManageMasterUserPassword off."
    require(not is_ended or "MasterUserPassword" in params, message, common.VALUE)
    if database.manage_master_user_password and is_managed:
        # moto would make a second secret.
        params.pop("ManageMasterUserPassword", None)


def _storage(call: Invocation, database: Any, asked: Json) -> Json:
    """The API reference, AllocatedStorage, and the user guide, "Increasing storage capacity"."""
    now = {name: getattr(database, clock.attribute(database, name)) for name in _STORAGE}
    wanted, size = now | clock.progress(database).waiting | asked, now["AllocatedStorage"]
    message = (
        f"Invalid storage size for engine name {database.engine} and storage type "
        f"{wanted['StorageType']}: {wanted['AllocatedStorage']}"
    )
    require(wanted["AllocatedStorage"] >= size, message, COMBINATION)
    message = (
        "You can't currently modify the storage of this DB instance because the previous "
        "storage change is being optimized."
    )
    require(clock.status(database) != "storage-optimization", message, COMBINATION)
    if asked.get("AllocatedStorage", size) > size:
        wanted["AllocatedStorage"] = max(wanted["AllocatedStorage"], ceil(size * 11 / 10))
        is_provisioned = wanted["StorageType"].startswith("io") or (now["Iops"] or 0) > 3000
        message = (
            "You must specify both the storage size and iops when modifying the storage size or"
            " iops on a DB instance that has iops."
        )
        require("Iops" in asked or not is_provisioned, message, COMBINATION)
        limit = call.params.get("MaxAllocatedStorage", database.max_allocated_storage)
        message = "Max storage size must be greater than storage size"
        require(not limit or limit >= wanted["AllocatedStorage"], message, COMBINATION)
    wanted |= common.performance(database.engine, wanted, asked)
    return {name: wanted[name] for name in _STORAGE}


def _version(call: Invocation, database: Any, group: str | None) -> Json:
    """The API reference, EngineVersion, AllowMajorVersionUpgrade, DBInstanceParameterGroupName."""
    params, engine, now = call.params, database.engine, database.engine_version
    asked, known = params.pop("EngineVersion", now), catalogue.versions(engine)
    version = catalogue.resolve(engine, asked)
    if now in catalogue.matching(engine, asked) and known.index(now) > known.index(version):
        version = now
    message = f"Cannot upgrade {engine} from {now} to {version}"
    require(known.index(version) >= known.index(now), message, COMBINATION)
    family, of_members = (
        catalogue.family(engine, version),
        params.get("DBInstanceParameterGroupName"),
    )
    if family == catalogue.family(engine, now):
        message = "DBInstanceParameterGroupName is valid only for a major version upgrade."
        require(not of_members, message, COMBINATION)
        return {"EngineVersion": version}
    message = (
        "The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version."
    )
    require(params.get("AllowMajorVersionUpgrade"), message, COMBINATION)
    message = (
        "The current parameter group is non-default. You need to explicitly specify a new "
        f"parameter group of the family {family} (default or custom)."
    )
    require(group or not clock.custom_group(database), message, COMBINATION)
    later: Json = {"EngineVersion": version}
    of_cluster = clock.is_cluster(database)
    # A running engine cannot take a group of the next family, so the groups wait for the upgrade.
    if group:
        later["ParameterGroup"] = common.fitting_group(call, group, family, of_cluster=of_cluster)
    if of_cluster:
        require(
            of_members or not any(map(clock.custom_group, database.members)), message, COMBINATION
        )
    if of_members:
        later["MembersParameterGroup"] = common.fitting_group(
            call, of_members, family, of_cluster=False
        )
    return later


def _modify(call: Invocation, database: Any, later: Json, group_name: str, port_name: str) -> Json:
    """`later` has the values that wait for the window. moto applies what is left in the request."""
    params, work, soon = call.params, clock.progress(database), {}
    group = params.pop(group_name, None)
    if params.keys() & {"EngineVersion", "DBInstanceParameterGroupName"}:
        later |= _version(call, database, group)
    if group and "ParameterGroup" not in later:
        family = catalogue.family(database.engine, database.engine_version)
        group = common.fitting_group(call, group, family, of_cluster=clock.is_cluster(database))
    if "EnableIAMDatabaseAuthentication" in params:
        later["IAMDatabaseAuthenticationEnabled"] = params.pop("EnableIAMDatabaseAuthentication")
    for name, pending in (("MasterUserPassword", "MasterUserPassword"), (port_name, "Port")):
        if name in params:
            soon[pending] = params.pop(name)
    if logs := params.pop("CloudwatchLogsExportConfiguration", None):
        soon["PendingCloudwatchLogsExports"] = {
            "LogTypesToEnable": logs.get("EnableLogTypes", []),
            "LogTypesToDisable": logs.get("DisableLogTypes", []),
        }
    if ids := params.pop("VpcSecurityGroupIds", None):
        subnets = database.db_subnet_group
        vpc = common.subnet_group(call, getattr(subnets, "name", subnets)).vpc_id
        params["VpcSecurityGroupIds"] = common.security_groups(call, ids, vpc)
        soon["RemovedGroups"] = sorted(set(database.vpc_security_group_ids) - set(ids))
    if window := params.get("PreferredMaintenanceWindow"):
        params["PreferredMaintenanceWindow"] = window.lower()
    members = database.members if clock.is_cluster(database) else []
    moto_bridge.ask(call)
    # moto loses the members of a cluster that it renames.
    for member in members:
        member.db_cluster_identifier = database.resource_id
    common.keep_dropped(call, database, params)
    if group and "ParameterGroup" not in later:
        setattr(database, clock.group_attribute(database), group)
        work.needs_reboot = True
    _schedule(database, later, soon, is_immediate=params.get("ApplyImmediately", False))
    clock.region(call)
    return common.described(call, database)


def _schedule(database: Any, later: Json, soon: Json, *, is_immediate: bool) -> None:
    work = clock.progress(database)
    if "EngineVersion" in later:
        work.waiting.pop("ParameterGroup", None)
        work.waiting.pop("MembersParameterGroup", None)
    work.waiting |= later
    # Asking for the present value takes a pending one back.
    for name, value in later.items():
        if name != "DBSubnetGroupName" and value == getattr(
            database, clock.attribute(database, name), None
        ):
            del work.waiting[name]
    if is_immediate:
        soon, work.waiting = work.waiting | soon, {}
    if soon:
        work.running |= soon
        is_password = work.running.keys() == {"MasterUserPassword"}
        status = "resetting-master-credentials" if is_password else "modifying"
        work.begin("upgrading" if "EngineVersion" in work.running else status)
