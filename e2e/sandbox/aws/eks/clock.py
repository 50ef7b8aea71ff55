"""Ends the creations, updates and deletions whose time has come.

The delays are read when they are checked, so a test ends a long one by shortening the setting.
"""

import time

from sandbox.aws.eks import neighbours
from sandbox.aws.eks.state import Cluster, Region, Resource, Update
from sandbox.aws.world import Invocation

# EKS goes on saying ACTIVE for a moment after it has accepted an update.
_LATEST_NOTICE = 1.0


def region(call: Invocation) -> Region:
    """The caller's EKS, as it is now."""
    found = call.state(Region)
    for name, cluster in list(found.clusters.items()):
        for children in (cluster.node_groups, cluster.profiles, cluster.addons):
            for key, child in list(children.items()):
                _advance(call, child, is_addon=children is cluster.addons)
                if _is_gone(call, child):
                    del children[key]
                    _drop_dependents(cluster, child)
        _advance(call, cluster, is_addon=False)
        if cluster.status == "ACTIVE":
            cluster.fields |= cluster.when_active
            cluster.versions_run.add(cluster.version)
        if _is_gone(call, cluster):
            del found.clusters[name]
            neighbours.remove_group(call, cluster.fields["resourcesVpcConfig"])
    return found


def _advance(call: Invocation, resource: Resource, *, is_addon: bool) -> None:
    now, delay = time.monotonic(), call.settings["provisioning_seconds"]
    fields, update = resource.fields, resource.running_update
    if resource.status == "CREATING" and now >= resource.since + delay:
        failed = "FAILED" if isinstance(resource, Cluster) else "CREATE_FAILED"
        fields["status"] = failed if resource.doom else "ACTIVE"
        fields["health"] = {"issues": [resource.doom] if resource.doom else []}
    elif update and resource.status != "DELETING":
        if now >= update.started + delay:
            _finish(resource, update, is_addon=is_addon)
        elif now >= update.started + min(delay / 2, _LATEST_NOTICE):
            fields["status"] = "UPDATING"


def _finish(resource: Resource, update: Update, *, is_addon: bool) -> None:
    resource.fields |= {"status": "ACTIVE", "health": {"issues": []}}
    if issue := update.failure:
        error = {"errorCode": issue["code"], "errorMessage": issue["message"]}
        update.fields |= {"status": "Failed", "errors": [error]}
        if is_addon:
            resource.fields |= {"status": "UPDATE_FAILED", "health": {"issues": [issue]}}
    else:
        update.fields["status"] = "Successful"
        resource.fields |= update.effect


def _is_gone(call: Invocation, resource: Resource) -> bool:
    ends = resource.since + call.settings["deletion_seconds"]
    return resource.status == "DELETING" and time.monotonic() >= ends


def _drop_dependents(cluster: Cluster, gone: Resource) -> None:
    for key, association in list(cluster.associations.items()):
        if association.fields.get("ownerArn") == gone.arn:
            del cluster.associations[key]
    roles = {each.fields["nodeRole"] for each in cluster.node_groups.values()}
    roles |= {each.fields["podExecutionRoleArn"] for each in cluster.profiles.values()}
    roles.add(cluster.fields.get("computeConfig", {}).get("nodeRoleArn"))
    for principal, entry in list(cluster.entries.items()):
        if entry.is_automatic and principal not in roles:
            del cluster.entries[principal]
