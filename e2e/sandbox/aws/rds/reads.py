"""Reads, which must show what has ended meanwhile, and the calls about tags."""

from sandbox.aws import moto_bridge
from sandbox.aws.messages import AwsError, Reply
from sandbox.aws.rds import catalogue, clock
from sandbox.aws.world import Invocation
from sandbox.records import Json

# The API reference lists these errors for the calls about tags, which moto answers for any ARN.
_NOT_FOUND = {"db": "DBInstanceNotFound", "cluster": "DBClusterNotFoundFault"}


def describe_db_instances(call: Invocation) -> Reply:
    clock.region(call)
    return moto_bridge.forward(call)


def describe_db_clusters(call: Invocation) -> Json | Reply:
    """The API reference has the filter db-cluster-resource-id, which moto lacks."""
    filters = call.params.get("Filters", [])
    ids = [each["Values"] for each in filters if each["Name"] == "db-cluster-resource-id"]
    if not ids:
        return describe_db_instances(call)
    clock.region(call)
    call.params["Filters"] = [each for each in filters if each["Values"] not in ids]
    found = moto_bridge.ask(call)["DBClusters"]
    return {"DBClusters": [each for each in found if each["DbClusterResourceId"] in ids[0]]}


def describe_db_cluster_snapshots(call: Invocation) -> Reply:
    """moto leaves out the id of the cluster."""
    for snapshot in clock.region(call).cluster_snapshots.values():
        snapshot.DbClusterResourceId = snapshot.cluster.db_cluster_resource_id
    return moto_bridge.forward(call)


def describe_db_snapshots(call: Invocation) -> Json:
    """moto ignores DbiResourceId."""
    clock.region(call)
    found, wanted = moto_bridge.ask(call)["DBSnapshots"], call.params.get("DbiResourceId")
    return {"DBSnapshots": [each for each in found if wanted in (None, each["DbiResourceId"])]}


def describe_db_instance_automated_backups(call: Invocation) -> Json:
    """moto shows only the name and the status, and has nothing for clusters."""
    held, of_cluster = clock.region(call), "Cluster" in call.operation.name
    sort = "DBCluster" if of_cluster else "DBInstance"
    id_name = "DbClusterResourceId" if of_cluster else "DbiResourceId"
    id_attribute = "db_cluster_resource_id" if of_cluster else "dbi_resource_id"
    snapshots = held.cluster_snapshots if of_cluster else held.database_snapshots
    databases = held.clusters if of_cluster else held.databases
    live, found = {getattr(each, id_attribute) for each in databases.values()}, []
    for snapshot in (each for each in snapshots.values() if each.snapshot_type == "automated"):
        source = snapshot.cluster if of_cluster else snapshot.database
        backup = {f"{sort}Identifier": source.resource_id, id_name: getattr(source, id_attribute)}
        if all(call.params.get(name, value) == value for name, value in backup.items()):
            window = {"EarliestTime": snapshot.created, "LatestTime": snapshot.created}
            status = "active" if backup[id_name] in live else "retained"
            found.append(backup | {"RestoreWindow": window, "Status": status})
    if not found and call.params.keys() & {f"{sort}Identifier", id_name}:
        code = f"{sort}AutomatedBackupNotFound{'Fault' if of_cluster else ''}"
        raise AwsError(code, "No automated backup was found.", 404)
    return {f"{sort}AutomatedBackups": found}


describe_db_cluster_automated_backups = describe_db_instance_automated_backups


def describe_db_engine_versions(call: Invocation) -> Json:
    params, asked = call.params, call.params.get("EngineVersion", "")
    found = [
        catalogue.described(engine, version)
        for engine in ([params["Engine"]] if "Engine" in params else catalogue.engines())
        for version in catalogue.matching(engine, asked)
        if not params.get("DefaultOnly") or version == catalogue.default_version(engine, asked)
    ]
    family = params.get("DBParameterGroupFamily")
    return {
        "DBEngineVersions": [it for it in found if family in (None, it["DBParameterGroupFamily"])]
    }


def list_tags_for_resource(call: Invocation) -> Reply:
    arn = call.params["ResourceName"]
    sort, _, name = arn.split(":", 5)[-1].partition(":")
    if not clock.region(call)._find_resource(sort, name):
        if sort in _NOT_FOUND:
            raise AwsError(_NOT_FOUND[sort], f"{name} not found.", 404)
        raise AwsError("InvalidParameterValue", f"Unable to find a resource matching {arn}.")
    return moto_bridge.forward(call)


add_tags_to_resource = remove_tags_from_resource = list_tags_for_resource
