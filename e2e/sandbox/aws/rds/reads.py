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


describe_db_clusters = describe_db_cluster_snapshots = describe_db_instances


def describe_db_snapshots(call: Invocation) -> Json:
    """moto ignores DbiResourceId."""
    clock.region(call)
    found, wanted = moto_bridge.ask(call)["DBSnapshots"], call.params.get("DbiResourceId")
    return {"DBSnapshots": [each for each in found if wanted in (None, each["DbiResourceId"])]}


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
