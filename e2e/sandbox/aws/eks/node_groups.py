"""Managed node groups. No Auto Scaling group or instance stands behind them."""

import re

from sandbox.aws import reproducible
from sandbox.aws.eks import access, catalogue, neighbours, outposts, updates
from sandbox.aws.eks.common import (
    active_cluster,
    check_idle,
    check_name,
    cluster_of,
    find,
    idempotent,
    page_of,
    planned_failure,
    tags_of,
)
from sandbox.aws.eks.errors import check, check_free
from sandbox.aws.eks.state import Cluster, Resource
from sandbox.aws.world import Invocation
from sandbox.records import Json

_DEFAULT_SIZE = {"minSize": 1, "maxSize": 2, "desiredSize": 2}
_RESERVED_LABEL = re.compile(r"(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)/")


@idempotent
def create_nodegroup(call: Invocation) -> Json:
    params, cluster = call.params, active_cluster(call)
    name, role = params["nodegroupName"], params["nodeRole"]
    check_name(name, 63)
    outposts.check_regional(cluster, "managed node groups")
    check_free(
        name not in cluster.node_groups,
        f"NodeGroup already exists with name {name} and cluster name {cluster.name}",
    )
    check_idle(cluster, f"create node group {name}")
    neighbours.check_role(
        call,
        role,
        "ec2",
        f"The role with name {role.rpartition('/')[2]} cannot be found.",
        "Following required service principals [ec2.amazonaws.com] were not found "
        f"in the trust relationships of nodeRole {role}",
    )
    neighbours.subnets(call, params["subnets"], cluster.fields["resourcesVpcConfig"]["vpcId"])
    check(
        params.get("version", cluster.version) == cluster.version,
        f"Nodegroup Kubernetes version should be equal to cluster version {cluster.version}",
    )
    template, data = _template(call)
    check(
        not (template and "diskSize" in params), "Disk size must be specified within the template"
    )
    check(
        not (data.get("InstanceType") and params.get("instanceTypes")),
        "Cannot specify instance types in launch template and API request",
    )
    check(
        not template or len(params.get("instanceTypes", [])) <= 20,
        "At most 20 instance types can be given with a launch template",
    )
    ami_type = params.get("amiType", "CUSTOM" if data.get("ImageId") else "AL2023_x86_64_STANDARD")
    is_windows = ami_type.startswith("WINDOWS_")
    size = params.get("scalingConfig", _DEFAULT_SIZE)
    check(size.keys() == _DEFAULT_SIZE.keys(), "minSize, maxSize and desiredSize go together")
    id_ = str(reproducible.uuid4())
    arn = cluster.child_arn("nodegroup", name, id_)
    fields = {
        "nodegroupName": name,
        "nodegroupArn": arn,
        "clusterName": cluster.name,
        "createdAt": reproducible.now(),
        "status": "CREATING",
        "nodeRole": role,
        "subnets": params["subnets"],
        "version": cluster.version,
        "releaseVersion": _release(call, cluster.version, ami_type, data),
        "amiType": ami_type,
        "capacityType": params.get("capacityType", "ON_DEMAND"),
        "instanceTypes": None
        if data.get("InstanceType")
        else params.get("instanceTypes") or ["t3.medium"],
        "diskSize": None if template else params.get("diskSize", 50 if is_windows else 20),
        "launchTemplate": template,
        "scalingConfig": _size(size),
        "labels": _labels({}, {"addOrUpdateLabels": params.get("labels", {})}),
        "taints": _taints([], {"addOrUpdateTaints": params.get("taints", [])}),
        "updateConfig": _pace(params.get("updateConfig", {"maxUnavailable": 1})),
        "nodeRepairConfig": params.get("nodeRepairConfig"),
        "resources": {"autoScalingGroups": [{"name": f"eks-{name}-{id_}"}]},
        "health": {"issues": []},
    }
    group = Resource(arn, fields, tags_of(call), doom=planned_failure(call, "NodeCreationFailure"))
    cluster.node_groups[name] = group
    access.admit_nodes(cluster, role, "EC2_WINDOWS" if is_windows else "EC2_LINUX")
    return {"nodegroup": group.describe()}


def describe_nodegroup(call: Invocation) -> Json:
    return {"nodegroup": _group(call, cluster_of(call)).describe()}


def list_nodegroups(call: Invocation) -> Json:
    return page_of(call, "nodegroups", sorted(cluster_of(call).node_groups))


@idempotent
def update_nodegroup_config(call: Invocation) -> Json:
    params, group = call.params, _idle_group(call, active_cluster(call))
    present, effect = group.fields, dict[str, object]()
    if "scalingConfig" in params:
        effect["scalingConfig"] = _size(present["scalingConfig"] | params["scalingConfig"])
    if "labels" in params:
        check(any(params["labels"].values()), "Labels to add or to remove must be given")
        effect["labels"] = _labels(present["labels"], params["labels"])
    if "taints" in params:
        check(any(params["taints"].values()), "Taints to add or to remove must be given")
        effect["taints"] = _taints(present["taints"] or [], params["taints"])
    if "updateConfig" in params:
        effect["updateConfig"] = _pace(params["updateConfig"])
    if "nodeRepairConfig" in params:
        effect["nodeRepairConfig"] = params["nodeRepairConfig"]
    check(effect, "No changes were provided for the node group")
    return updates.begin(call, group, "ConfigUpdate", effect)


@idempotent
def update_nodegroup_version(call: Invocation) -> Json:
    cluster = active_cluster(call)
    group = _idle_group(call, cluster)
    check_idle(cluster, "update the node group's version")
    present, version = group.fields, call.params.get("version", cluster.version)
    check(
        version in cluster.versions_run
        and catalogue.minor(cluster.version) - catalogue.minor(version) in (0, 1),
        f"Requested Nodegroup Kubernetes version {version} is not supported "
        f"by cluster version {cluster.version}",
    )
    template, data = _template(call)
    if template:
        own = (present["launchTemplate"] or {}).get("id")
        check(template["id"] == own, "The launch template must be the node group's own")
    else:
        check(present["amiType"] != "CUSTOM", "Launch template details can't be null for CUSTOM")
    effect = {
        "version": version,
        "releaseVersion": _release(call, version, present["amiType"], data),
        "launchTemplate": template or present["launchTemplate"],
    }
    return updates.begin(call, group, "VersionUpdate", effect)


def delete_nodegroup(call: Invocation) -> Json:
    group = _group(call, cluster_of(call))
    group.begin_deletion()
    return {"nodegroup": group.describe()}


def _group(call: Invocation, cluster: Cluster) -> Resource:
    name = call.params["nodegroupName"]
    return find(cluster.node_groups, name, "No node group found for name: {}.")


def _idle_group(call: Invocation, cluster: Cluster) -> Resource:
    group = _group(call, cluster)
    is_idle = group.status == "ACTIVE" and not group.running_update
    check_free(is_idle, "Nodegroup cannot be updated as it is currently not in Active State")
    return group


def _template(call: Invocation) -> tuple[Json | None, Json]:
    if "launchTemplate" not in call.params:
        return None, {}
    template, data = neighbours.launch_template(call, call.params["launchTemplate"])
    check(
        not data.get("IamInstanceProfile"),
        "Launch template should not specify an instance profile. "
        "The noderole in your request will be used to construct an instance profile.",
    )
    check(
        data.get("InstanceMarketOptions", {}).get("MarketType") != "spot",
        "Instance market options are not supported with the launch template.",
    )
    # The user guide's page on launch templates prohibits these.
    for member in ("InstanceInitiatedShutdownBehavior", "InstanceRequirements"):
        check(member not in data, f"The launch template must not specify {member}")
    check(not data.get("HibernationOptions", {}).get("Configured"), "Nodes cannot hibernate")
    has_subnet = any("SubnetId" in each for each in data.get("NetworkInterfaces", []))
    check(not has_subnet, "The launch template must not specify a subnet")
    return template, data


def _release(call: Invocation, version: str, ami_type: str, data: Json) -> str:
    image = data.get("ImageId")
    check(bool(image) == (ami_type == "CUSTOM"), "amiType is CUSTOM if the template has an image")
    if image:
        for member in ("version", "releaseVersion"):
            message = f"You cannot specify the field {member} when using a custom AMI"
            check(member not in call.params, message)
        return str(image)
    offered = catalogue.releases(version, ami_type)
    release: str = call.params.get("releaseVersion", offered[0])
    check(release in offered, f"Requested release version {release} is not valid for {version}")
    return release


def _size(size: Json) -> Json:
    least, most, desired = size["minSize"], size["maxSize"], size["desiredSize"]
    check(
        least <= desired, f"Minimum capacity {least} can't be greater than desired size {desired}"
    )
    check(desired <= most, f"Desired capacity {desired} can't be greater than max size {most}")
    return size


def _pace(config: Json) -> Json:
    given = config.keys() & {"maxUnavailable", "maxUnavailablePercentage"}
    check(len(given) == 1, "Specify one of maxUnavailable and maxUnavailablePercentage")
    return config


def _labels(present: Json, change: Json) -> Json:
    added, removed = change.get("addOrUpdateLabels", {}), change.get("removeLabels", [])
    check(not added.keys() & removed, "A label cannot be both added and removed")
    check(not any(map(_RESERVED_LABEL.match, added)), "Label cannot start with a reserved prefix")
    check(all(added.values()), "A label's value must have 1 to 63 characters")
    return {key: value for key, value in (present | added).items() if key not in removed}


def _taints(present: list[Json], change: Json) -> list[Json] | None:
    def keyed(taints: list[Json]) -> dict[tuple[str, str], Json]:
        check(all({"key", "effect"} <= each.keys() for each in taints), "A taint is incomplete")
        return {(each["key"], each["effect"]): each for each in taints}

    added = keyed(change.get("addOrUpdateTaints", []))
    removed = keyed(change.get("removeTaints", []))
    check(not added.keys() & removed, "A taint cannot be both added and removed")
    return [each for key, each in (keyed(present) | added).items() if key not in removed] or None
