"""Changing a cluster: one update at a time, and one kind of change in each."""

from sandbox.aws.eks import auto_mode, catalogue, neighbours, outposts, settings, updates
from sandbox.aws.eks.common import active_cluster, check_idle, idempotent
from sandbox.aws.eks.errors import check, check_state
from sandbox.aws.eks.state import Cluster
from sandbox.aws.messages import not_emulated
from sandbox.aws.world import Invocation
from sandbox.records import Json

_TYPES = {
    "logging": "LoggingUpdate",
    "accessConfig": "AccessConfigUpdate",
    "upgradePolicy": "UpgradePolicyUpdate",
    "zonalShiftConfig": "ZonalShiftConfigUpdate",
    "deletionProtection": "DeletionProtectionUpdate",
    "resourcesVpcConfig": "VpcConfigUpdate",
}
_MODES = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"]
_ONE_TYPE = "Only one type of update can be allowed."


@idempotent
def update_cluster_config(call: Invocation) -> Json:
    cluster = active_cluster(call)
    members = call.params.keys() - {"name", "clientRequestToken"}
    check(members, "The type for cluster update was not provided.")
    if members <= auto_mode.MEMBERS:
        return _update_auto_mode(call, cluster)
    check(len(members) == 1, _ONE_TYPE)
    (member,) = members
    if member not in _TYPES:
        raise not_emulated(f"an update of a cluster's {member}")
    type_, asked, present = _TYPES[member], call.params[member], cluster.fields[member]
    check_idle(cluster, type_)
    if member == "resourcesVpcConfig" and asked.keys() & settings.DEFAULT_ENDPOINT.keys():
        check(not asked.get("subnetIds") and not asked.get("securityGroupIds"), _ONE_TYPE)
        type_, asked = "EndpointAccessUpdate", present | settings.endpoint(present, asked)
    elif member == "resourcesVpcConfig":
        asked = _moved(call, cluster, present | asked)
    elif member == "logging":
        asked = settings.logging(present, asked)
        check(asked != present, "No changes needed for the logging config provided")
    elif member == "accessConfig":
        old, new = present["authenticationMode"], asked.get("authenticationMode")
        is_next = new and _MODES.index(new) == _MODES.index(old) + 1
        check(is_next, f"Unsupported authentication mode update from {old} to {new}")
    check(asked != present, "Cluster is already at the desired configuration")
    return updates.begin(call, cluster, type_, {member: asked})


@idempotent
def update_cluster_version(call: Invocation) -> Json:
    cluster, version = active_cluster(call), call.params["version"]
    check_idle(cluster, "VersionUpdate")
    check(version in catalogue.KUBERNETES, f"unsupported Kubernetes version {version}")
    step = catalogue.minor(version) - catalogue.minor(cluster.version)
    check(step, f"Cluster is already at the desired version {version}")
    is_rollback = step == -1 and version in cluster.versions_run
    check(
        step == 1 or is_rollback,
        f"Unsupported Kubernetes minor version update from {cluster.version} to {version}",
    )
    needed = version if is_rollback else cluster.version
    others = [
        name for name, each in cluster.node_groups.items() if each.fields["version"] != needed
    ]
    check_state(not others, f"Nodegroups {others} must be at version {needed} before the update")
    type_ = "VersionRollback" if is_rollback else "VersionUpdate"
    return updates.begin(call, cluster, type_, {"version": version})


@idempotent
def associate_encryption_config(call: Invocation) -> Json:
    cluster = active_cluster(call)
    check_idle(cluster, "AssociateEncryptionConfig")
    outposts.check_regional(cluster, "encryption")
    check(not cluster.fields["encryptionConfig"], "Encryption is already enabled for the cluster")
    effect = {"encryptionConfig": settings.encryption(call.params["encryptionConfig"])}
    return updates.begin(call, cluster, "AssociateEncryptionConfig", effect)


def _update_auto_mode(call: Invocation, cluster: Cluster) -> Json:
    check_idle(cluster, "AutoModeUpdate")
    effect = auto_mode.configured(call, cluster.fields)
    auto_mode.admit_nodes(cluster, effect)
    return updates.begin(call, cluster, "AutoModeUpdate", effect)


def _moved(call: Invocation, cluster: Cluster, config: Json) -> Json:
    subnets = neighbours.subnets(call, config["subnetIds"], config["vpcId"])
    check(
        {subnet.availability_zone for subnet in subnets} == cluster.zones,
        f"The subnets should belong to the exact set of AZs '{','.join(sorted(cluster.zones))}' "
        "in which subnets were provided during cluster creation.",
    )
    neighbours.check_groups(call, config["securityGroupIds"], config["vpcId"])
    return config
