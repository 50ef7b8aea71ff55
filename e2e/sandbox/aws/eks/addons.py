"""Add-ons: their versions, their configuration, and conflicts with what runs in the cluster."""

import yaml

from sandbox.aws import reproducible
from sandbox.aws.eks import catalogue, neighbours, outposts, pod_identity, updates
from sandbox.aws.eks.common import (
    active_cluster,
    cluster_of,
    find,
    idempotent,
    page_of,
    planned_failure,
    tags_of,
)
from sandbox.aws.eks.errors import check, check_free, invalid
from sandbox.aws.eks.state import Cluster, Resource
from sandbox.aws.world import Invocation
from sandbox.records import Json

_CONFLICT = {
    "code": "ConfigurationConflict",
    "message": "Conflicts found when trying to apply. Will not continue due to resolve conflicts "
    "mode. Conflicts: ConfigMap - .data",
}
_NO_NODES = {
    "code": "InsufficientNumberOfReplicas",
    "message": "The add-on is unhealthy because all deployments have all pods unscheduled: "
    "no nodes available to schedule pods",
}
_BAD_VALUES = "ConfigurationValue provided in request is not supported: "


def describe_addon_versions(call: Invocation) -> Json:
    kubernetes = call.params.get("kubernetesVersion")
    versions = [
        {
            "addonVersion": version.name,
            "architecture": ["amd64", "arm64"],
            "compatibilities": [
                {"clusterVersion": each, "defaultVersion": each == version.default_for}
                for each in version.runs_on
                if kubernetes in (None, each)
            ],
        }
        for version in catalogue.addon_versions(kubernetes)
    ]
    names = [
        name for name in catalogue.ADDON_SETTINGS if call.params.get("addonName") in (None, name)
    ]
    addons = [{"addonName": name, "owner": "aws", "addonVersions": versions} for name in names]
    return page_of(call, "addons", addons if versions else [])


@idempotent
def create_addon(call: Invocation) -> Json:
    cluster, name = active_cluster(call), call.params["addonName"]
    outposts.check_without_ebs(cluster, "add-ons")
    check(name in catalogue.ADDON_SETTINGS, f"Addon {name} specified is not supported")
    check_free(name not in cluster.addons, "Addon already exists.")
    offered = catalogue.addon_versions(cluster.version)
    default = next(each.name for each in offered if each.default_for == cluster.version)
    arn = cluster.child_arn("addon", name, str(reproducible.uuid4()))
    fields = {
        "addonName": name,
        "addonArn": arn,
        "clusterName": cluster.name,
        "createdAt": reproducible.now(),
        "status": "CREATING",
        "addonVersion": default,
        "health": {"issues": []},
        **_settings(call, cluster),
    }
    addon = Resource(arn, fields, tags_of(call))
    # The copy that came with the cluster has the default version and no configuration.
    differs = fields["addonVersion"] != default or bool(fields.get("configurationValues"))
    conflict = _conflict(call, differs=differs) if name in cluster.self_managed else None
    addon.doom = conflict or planned_failure(call, "InternalFailure")
    _set_identities(call, cluster, addon)
    cluster.addons[name] = addon
    return _described(cluster, addon)


def describe_addon(call: Invocation) -> Json:
    cluster = cluster_of(call)
    return _described(cluster, _addon(call, cluster))


def list_addons(call: Invocation) -> Json:
    return page_of(call, "addons", sorted(cluster_of(call).addons))


@idempotent
def update_addon(call: Invocation) -> Json:
    cluster = active_cluster(call)
    addon = _addon(call, cluster)
    is_idle = addon.status in ("ACTIVE", "UPDATE_FAILED") and not addon.running_update
    check_free(is_idle, f"Addon cannot be updated as it is currently in {addon.status} state")
    effect = _settings(call, cluster)
    _set_identities(call, cluster, addon)
    return updates.begin(call, addon, "AddonUpdate", effect, _conflict(call, differs=False))


def delete_addon(call: Invocation) -> Json:
    cluster, name = cluster_of(call), call.params["addonName"]
    addon = _addon(call, cluster)
    if call.params.get("preserve"):
        cluster.self_managed.add(name)
    elif addon.status not in ("CREATE_FAILED", "DELETING"):
        cluster.self_managed.discard(name)
    addon.begin_deletion()
    return _described(cluster, addon)


def _addon(call: Invocation, cluster: Cluster) -> Resource:
    missing = f"No addon: {{}} found in cluster: {cluster.name}"
    return find(cluster.addons, call.params["addonName"], missing)


def _described(cluster: Cluster, addon: Resource) -> Json:
    owned = [each.arn for each in _identities(cluster, addon).values()]
    fields = addon.describe() | {"podIdentityAssociations": owned or None}
    has_nodes = any(entry.fields["type"] != "STANDARD" for entry in cluster.entries.values())
    if fields["addonName"] == "coredns" and addon.status == "ACTIVE" and not has_nodes:
        fields |= {"status": "DEGRADED", "health": {"issues": [_NO_NODES]}}
    return {"addon": fields}


def _settings(call: Invocation, cluster: Cluster) -> Json:
    """An update that leaves the role out removes it. The version and the values stay."""
    params = call.params
    settings = {"serviceAccountRoleArn": params.get("serviceAccountRoleArn")}
    if role := params.get("serviceAccountRoleArn"):
        neighbours.check_passable(call, role)
    if version := params.get("addonVersion"):
        offered = [each.name for each in catalogue.addon_versions(cluster.version)]
        check(version in offered, "Addon version specified is not supported")
        settings["addonVersion"] = version
    if "configurationValues" in params:
        text = params["configurationValues"]
        settings["configurationValues"] = text if _values(params["addonName"], text) else None
    return settings


def _values(addon: str, text: str) -> Json:
    try:
        values = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        values = None
    if not isinstance(values, dict):
        raise invalid(f"{_BAD_VALUES}it is not a JSON or YAML object")
    for key in values:
        check(
            key in catalogue.ADDON_SETTINGS[addon],
            f"{_BAD_VALUES}Json schema validation failed with error: [$.{key}: is not defined "
            "in the schema and the schema does not allow additional properties]",
        )
    return values


def _conflict(call: Invocation, *, differs: bool) -> Json | None:
    is_edited = call.params["addonName"] in call.settings.get("edited_addons", [])
    is_strict = call.params.get("resolveConflicts", "NONE") == "NONE"
    return _CONFLICT if is_strict and (differs or is_edited) else None


def _identities(cluster: Cluster, addon: Resource) -> dict[str, Resource]:
    every = cluster.associations.items()
    return {id_: each for id_, each in every if each.fields.get("ownerArn") == addon.arn}


def _set_identities(call: Invocation, cluster: Cluster, addon: Resource) -> None:
    if "podIdentityAssociations" not in call.params:
        return
    owned = {"namespace": "kube-system", "ownerArn": addon.arn}
    asked = [each | owned for each in call.params["podIdentityAssociations"]]
    for each in asked:
        pod_identity.check_new(call, cluster, each)
    for id_ in _identities(cluster, addon):
        del cluster.associations[id_]
    for each in asked:
        pod_identity.add(cluster, each, {})
