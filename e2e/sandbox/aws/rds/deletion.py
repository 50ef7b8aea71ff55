"""Deleting instances and clusters. The rules are the API reference's for the two operations."""

import re
from typing import Any

from sandbox.aws import moto_bridge
from sandbox.aws.messages import require
from sandbox.aws.rds import clock, common
from sandbox.aws.rds.common import COMBINATION
from sandbox.aws.world import Invocation
from sandbox.records import Json

_FINAL = "FinalDBSnapshotIdentifier"


def delete_db_instance(call: Invocation) -> Json:
    database = common.instance(call, call.params["DBInstanceIdentifier"])
    message = f"Instance {database.resource_id} is already being deleted."
    require(clock.status(database) != "deleting", message, "InvalidDBInstanceState")
    if clock.is_member(database) or database.is_replica:
        message = f"{_FINAL} can not be specified when deleting a cluster or replica instance"
        require(_FINAL not in call.params, message, COMBINATION)
    if clock.is_member(database):
        call.params["SkipFinalSnapshot"] = True
    return _delete(call, database, "DBInstance", "DBSnapshot")


def delete_db_cluster(call: Invocation) -> Json:
    database = common.cluster(call, call.params["DBClusterIdentifier"])
    common.require_state(database, clock.status(database) not in ("deleting", "stopped"))
    staying = [each for each in database.members if clock.status(each) != "deleting"]
    message = "Cluster cannot be deleted, it still contains DB instances in non-deleting state."
    require(
        call.params.get("DeleteDBInstances") or not staying, message, "InvalidDBClusterStateFault"
    )
    return _delete(call, database, "DBCluster", "DBClusterSnapshot")


def _delete(call: Invocation, database: Any, sort: str, snapshot_sort: str) -> Json:
    params, work = call.params, clock.progress(database)
    message = f"Cannot delete protected {sort}, please disable deletion protection and try again."
    require(not database.deletion_protection, message, COMBINATION)
    if params.get("SkipFinalSnapshot"):
        message = f"{_FINAL} cannot be specified when SkipFinalSnapshot is true."
        require(_FINAL not in params, message, COMBINATION)
    else:
        message = f"{_FINAL} is required unless SkipFinalSnapshot is specified."
        require(_FINAL in params, message, COMBINATION)
        common.require_state(
            database, clock.status(database) in ("available", "storage-optimization")
        )
        held = clock.region(call)
        is_valid = re.fullmatch(r"[a-zA-Z](-?[a-zA-Z0-9])*", params[_FINAL])
        require(is_valid, f"The parameter {_FINAL} is not a valid identifier.", common.VALUE)
        named = {f"{sort}Identifier": database.resource_id}
        named[f"{snapshot_sort}Identifier"] = params[_FINAL]
        moto_bridge.ask(call, f"Create{snapshot_sort}", **named)
        snapshots = (
            held.cluster_snapshots if clock.is_cluster(database) else held.database_snapshots
        )
        work.final_snapshot = snapshots[params[_FINAL]]
        work.final_snapshot.status = "creating"
    work.keeps_backups = params.get("DeleteAutomatedBackups") is False
    work.running = {}
    work.begin("deleting")
    database.Status = database.DBInstanceStatus = "deleting"
    for member in database.members if clock.is_cluster(database) else []:
        if clock.progress(member).status != "deleting":
            clock.progress(member).begin("deleting")
    reply = common.described(call, database)
    # The tagging API does not move the clock, and would go on listing what is gone at once.
    clock.region(call)
    return reply
