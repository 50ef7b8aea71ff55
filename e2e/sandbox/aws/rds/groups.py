"""Subnet groups and parameter groups."""

import re
from typing import Any

from sandbox.aws import moto_bridge
from sandbox.aws.messages import require
from sandbox.aws.rds import catalogue, clock, common
from sandbox.aws.rds.common import COMBINATION, VALUE
from sandbox.aws.world import Invocation
from sandbox.records import Json


def create_db_subnet_group(call: Invocation) -> Json:
    """moto overwrites a group of the same name."""
    name = call.params["DBSubnetGroupName"]
    message = f"The DB subnet group '{name}' already exists."
    require(name not in clock.region(call).subnet_groups, message, "DBSubnetGroupAlreadyExists")
    _subnets(call)
    return moto_bridge.ask(call)


def modify_db_subnet_group(call: Invocation) -> Json:
    group, subnets = common.subnet_group(call, call.params["DBSubnetGroupName"]), _subnets(call)
    message = "The new Subnets are not in the same Vpc as the existing subnet group"
    require(subnets[0].vpc_id == group.vpc_id, message, VALUE)
    zones = {each.availability_zone for each in _users(call, group) if not clock.is_cluster(each)}
    used = {
        each["SubnetIdentifier"]
        for each in group.subnets
        if each["SubnetAvailabilityZone"]["Name"] in zones
    }
    removed = ", ".join(sorted(used - set(call.params["SubnetIds"])))
    require(
        not removed, f"Some of the subnets to be deleted are currently in use: {removed}", VALUE
    )
    return moto_bridge.ask(call)


def delete_db_subnet_group(call: Invocation) -> Json:
    """The API reference: the group must not be associated with any instance."""
    group = common.subnet_group(call, call.params["DBSubnetGroupName"])
    message = (
        f"Cannot delete the subnet group '{group.name}' because at least one database is still "
        "using it."
    )
    require(not _users(call, group), message, "InvalidDBSubnetGroupStateFault")
    return moto_bridge.ask(call)


def _users(call: Invocation, group: Any) -> list[Any]:
    held = clock.region(call)
    instances = [each for each in held.databases.values() if each.db_subnet_group is group]
    return instances + [
        each for each in held.clusters.values() if each.db_subnet_group == group.name
    ]


def _subnets(call: Invocation) -> list[Any]:
    """The API reference: a group has subnets in at least two zones."""
    known = {each.id: each for each in moto_bridge.ec2(call).describe_subnets()}
    ids = call.params["SubnetIds"]
    require(set(ids) <= known.keys(), f"Some input subnets in :{ids} are invalid.", VALUE)
    message = "The DB subnet group doesn't meet Availability Zone (AZ) coverage requirement."
    zones = {known[each].availability_zone for each in ids}
    require(len(zones) > 1, message, "DBSubnetGroupDoesNotCoverEnoughAZs")
    return [known[each] for each in ids]


def create_db_parameter_group(call: Invocation) -> Json:
    """The API reference gives the rule for the name, which has no room for a family's dot."""
    name = call.params.get("DBParameterGroupName") or call.params["DBClusterParameterGroupName"]
    message = "The parameter DBParameterGroupName is not a valid identifier."
    require(re.fullmatch(r"[a-zA-Z](-?[a-zA-Z0-9])*", name), message, VALUE)
    family = call.params["DBParameterGroupFamily"]
    message = f"ParameterGroupFamily {family} is not a valid parameter group family"
    require(family in catalogue.families(), message, VALUE)
    return moto_bridge.ask(call)


def describe_db_parameter_groups(call: Invocation) -> Json:
    """moto answers an unknown name with an empty list, and compares names in their case."""
    for name in call.params.keys() & {"DBParameterGroupName", "DBClusterParameterGroupName"}:
        call.params[name] = _group(call).name
    return moto_bridge.ask(call)


def describe_db_parameters(call: Invocation) -> Json:
    """moto lists only what was set, without the source and the type that the API reference has."""
    group, listed = _group(call), []
    for name, known in catalogue.parameters(common.family_of(group)).items():
        stored = group.parameters.get(name, {})
        # Terraform's guide to aws_db_parameter_group: a default value is never the user's.
        value = stored.get("ParameterValue", known.default)
        is_set = value != known.default
        listed.append(
            {
                "ParameterName": name,
                "ParameterValue": value,
                "Source": "user" if is_set else known.source,
                "ApplyType": known.apply_type,
                "ApplyMethod": stored["ApplyMethod"] if is_set else "pending-reboot",
                "IsModifiable": True,
            }
        )
    for each in call.params.get("Filters", []):
        require(
            each["Name"] == "parameter-name", f"Unrecognized filter name: {each['Name']}", VALUE
        )
        listed = [it for it in listed if it["ParameterName"] in each["Values"]]
    source = call.params.get("Source")
    return {"Parameters": [each for each in listed if source in (None, each["Source"])]}


def modify_db_parameter_group(call: Invocation) -> Json:
    _check_parameters(call, _group(call))
    return moto_bridge.ask(call)


def reset_db_parameter_group(call: Invocation) -> Json:
    """moto has this operation only for a cluster's group."""
    group = _group(call)
    _check_parameters(call, group)
    named = [each["ParameterName"] for each in call.params.get("Parameters", [])]
    for name in list(group.parameters) if call.params.get("ResetAllParameters") else named:
        group.parameters.pop(name, None)
    return dict.fromkeys(("DBParameterGroupName", "DBClusterParameterGroupName"), group.name)


def delete_db_parameter_group(call: Invocation) -> Json:
    """The API reference: the group must not be associated with any database."""
    group = _group(call)
    message = (
        f"One or more database instances are still members of this parameter group {group.name},"
        " so the group cannot be deleted"
    )
    require(not _members(call, group), message, "InvalidDBParameterGroupState")
    return moto_bridge.ask(call)


create_db_cluster_parameter_group = create_db_parameter_group
describe_db_cluster_parameter_groups = describe_db_parameter_groups
describe_db_cluster_parameters = describe_db_parameters
modify_db_cluster_parameter_group = modify_db_parameter_group
reset_db_cluster_parameter_group = reset_db_parameter_group
delete_db_cluster_parameter_group = delete_db_parameter_group


def _group(call: Invocation) -> Any:
    of_cluster = "Cluster" in call.operation.name
    name = call.params["DBClusterParameterGroupName" if of_cluster else "DBParameterGroupName"]
    return common.parameter_group(call, name, of_cluster=of_cluster)


def _members(call: Invocation, group: Any) -> list[Any]:
    held, of_cluster = clock.region(call), "Cluster" in call.operation.name

    def names(database: Any) -> set[str | None]:
        pending = clock.progress(database).waiting | clock.progress(database).running
        if clock.is_cluster(database) != of_cluster:
            return {None if of_cluster else pending.get("MembersParameterGroup")}
        return {clock.custom_group(database), pending.get("ParameterGroup")}

    databases = [*held.databases.values(), *held.clusters.values()]
    return [each for each in databases if group.name in names(each)]


def _check_parameters(call: Invocation, group: Any) -> None:
    """The API reference: 20 at a time, and a static one only with `pending-reboot`."""
    given, known = call.params.get("Parameters", []), catalogue.parameters(common.family_of(group))
    message = "Default parameter groups cannot be modified."
    require(not group.name.startswith("default."), message, VALUE)
    require(len(given) <= 20, "Cannot modify more than 20 parameters in a single request.", VALUE)
    for each in given:
        name, method = each["ParameterName"], each.get("ApplyMethod")
        require(name in known, f"Could not find parameter with name: {name}", VALUE)
        require(method, "The parameter ApplyMethod must be provided.", VALUE)
        message = "cannot use immediate apply method for static parameter"
        require(method != "immediate" or known[name].apply_type != "static", message, COMBINATION)
    if any(each["ApplyMethod"] != "immediate" for each in given):
        for database in _members(call, group):
            clock.progress(database).needs_reboot = True
