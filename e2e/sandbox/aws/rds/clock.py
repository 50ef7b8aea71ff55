"""Gives moto's databases states and pending modifications, and ends those whose time has come.

The delays are read when they are checked, so a test ends a long one by shortening the setting.
No maintenance window ever comes: a test sends ApplyImmediately, which has the same effect.
"""

import time
from dataclasses import dataclass, field
from typing import Any

from botocore import xform_name

from sandbox.aws import moto_bridge
from sandbox.aws.rds import catalogue
from sandbox.aws.world import Invocation, World
from sandbox.records import Json, Settings

# RDS goes on saying `available` for a moment after it has accepted a modification.
_LATEST_NOTICE = 1.0


@dataclass
class Progress:
    """What moto does not know about one instance or cluster."""

    # `creating`, `deleting`, or what a running modification shows.
    status: str | None = "creating"
    since: float = field(default_factory=time.monotonic)
    # By their names in PendingModifiedValues: what waits for the window, and what is under way.
    waiting: Json = field(default_factory=dict)
    running: Json = field(default_factory=dict)
    needs_reboot: bool = False
    keeps_backups: bool = False
    final_snapshot: Any = None
    # A status that a test has set.
    pinned: str | None = None

    def begin(self, status: str) -> None:
        self.status, self.since = status, time.monotonic()


def region(call: Invocation) -> Any:
    """The caller's part of moto's RDS, as it is now."""
    return _advanced(moto_bridge.backend(call), call.settings)


def by_arn(world: World, arn: str) -> Any:
    place, account, sort, name = arn.split(":")[3:]
    held = _advanced(moto_bridge.backends("rds")[account][place], world.settings[account])
    return (held.clusters if sort == "cluster" else held.databases)[name]


def is_cluster(database: Any) -> bool:
    return bool(database.resource_type == "cluster")


def is_member(database: Any) -> bool:
    return not is_cluster(database) and database.db_cluster_identifier is not None


def progress(database: Any) -> Progress:
    """What another call has made, such as a read replica, is available at once."""
    if getattr(database, "progress_of", None) != database.arn:
        database.progress_of, database.progress = database.arn, Progress(status=None)
    found: Progress = database.progress
    return found


def status(database: Any) -> str:
    return str(database.Status if is_cluster(database) else database.DBInstanceStatus)


def group_attribute(database: Any) -> str:
    return "parameter_group" if is_cluster(database) else "db_parameter_group_name"


def custom_group(database: Any) -> str | None:
    name: str | None = getattr(database, group_attribute(database))
    return None if not name or name.startswith("default.") else name


def attribute(database: Any, name: str) -> str:
    """moto's name for a member of PendingModifiedValues."""
    if name == "IAMDatabaseAuthenticationEnabled":
        return "iam_auth" if is_cluster(database) else "enable_iam_database_authentication"
    return group_attribute(database) if name == "ParameterGroup" else str(xform_name(name))


def _advanced(held: Any, settings: Settings) -> Any:
    # Members first, since a cluster goes only after them.
    for database in [*held.databases.values(), *held.clusters.values()]:
        work = progress(database)
        age, delay = time.monotonic() - work.since, settings["provisioning_seconds"]
        if work.status == "deleting":
            if age >= settings["deletion_seconds"]:
                _remove(held, database)
        elif work.status and age >= delay:
            _finish(database, work)
    for database in [*held.databases.values(), *held.clusters.values()]:
        _show(database, min(settings["provisioning_seconds"] / 2, _LATEST_NOTICE))
    return held


def _finish(database: Any, work: Progress) -> None:
    done, work.running, work.status = work.running, {}, None
    logs = done.pop("PendingCloudwatchLogsExports", {})
    exports = {*database.enabled_cloudwatch_logs_exports, *logs.get("LogTypesToEnable", [])}
    # The recordings: the types come back sorted.
    database.enabled_cloudwatch_logs_exports = sorted(
        exports - {*logs.get("LogTypesToDisable", [])}
    )
    done.pop("RemovedGroups", None)
    if name := done.pop("MembersParameterGroup", None):
        for member in database.members:
            member.db_parameter_group_name = name
    # moto takes a throughput only if the type is gp3 already.
    for name in sorted(done, key=lambda name: name != "StorageType"):
        setattr(database, attribute(database, name), done[name])


def _remove(held: Any, database: Any) -> None:
    work = progress(database)
    if is_cluster(database):
        if database.members:
            return
        held.delete_db_cluster(database.resource_id)
    else:
        held.delete_db_instance(database.resource_id, delete_automated_backups=False)
    snapshots = held.cluster_snapshots if is_cluster(database) else held.database_snapshots
    for name, snapshot in list(snapshots.items()):
        source = snapshot.cluster if is_cluster(database) else snapshot.database
        is_own = source.created == database.created and snapshot.snapshot_type == "automated"
        if is_own and not work.keeps_backups:
            del snapshots[name]
    if work.final_snapshot:
        work.final_snapshot.status = "available"


def _show(database: Any, notice: float) -> None:
    """moto's serializer prefers an attribute that is named after a member, or after its shape."""
    work = progress(database)
    is_noticed = not work.running or time.monotonic() >= work.since + notice
    shown = work.status if is_noticed else None
    shown = shown if shown == "deleting" else work.pinned or shown or database.status
    pending = work.waiting | work.running
    masked = {"MasterUserPassword": "****"} if "MasterUserPassword" in pending else {}
    database.PendingModifiedValues = pending | masked
    database.VpcSecurityGroupMembershipList = [
        {"VpcSecurityGroupId": group, "Status": state}
        for state, groups in (
            ("active", database.vpc_security_group_ids),
            ("removing", work.running.get("RemovedGroups", [])),
        )
        for group in sorted(groups)
    ]
    engine, version = database.engine, database.engine_version
    group = custom_group(database) or f"default.{catalogue.family(engine, version)}"
    applied = "pending-reboot" if work.needs_reboot else "in-sync"
    if is_cluster(database):
        database.Status, database.DBClusterParameterGroup = shown, group
        database.DBClusterMembers = [
            each | {"DBClusterParameterGroupStatus": applied}
            for each in database.db_cluster_members
        ]
        # The API reference, CreateDBCluster: the type is not returned if it is `aurora`.
        database.StorageType = None if database.storage_type == "aurora" else database.storage_type
        return
    database.DBInstanceStatus = shown
    database.DBParameterGroupStatusList = [
        {"DBParameterGroupName": group, "ParameterApplyStatus": applied}
    ]
    # The API reference, DBInstance: the endpoint might not be shown while it is `creating`.
    database.Endpoint = None if work.status == "creating" else database.endpoint
    if is_member(database) or not database.option_group_supplied:
        options = f"default:{engine}-{catalogue.major(engine, version).replace('.', '-')}"
        database.OptionGroupMemberships = [{"OptionGroupName": options, "Status": "in-sync"}]
