"""Auto Mode, as EKS's user guide describes it.

The refusals are those that users of Terraform's AWS provider and EKS module have reported.
"""

from sandbox.aws.eks import access, neighbours
from sandbox.aws.eks.errors import check
from sandbox.aws.eks.state import Cluster
from sandbox.aws.world import Invocation
from sandbox.records import Json

MEMBERS = {"computeConfig", "storageConfig", "kubernetesNetworkConfig"}
_POOLS = {"general-purpose", "system"}


def is_asked_for(params: Json) -> bool:
    return any(_switches(params))


def configured(call: Invocation, present: Json) -> Json:
    """The members that a create or an update leaves, for a cluster with the `present` ones."""
    switches, asked = _switches(call.params), call.params.get("computeConfig", {})
    check(
        None not in switches and len(set(switches)) == 1,
        "For EKS Auto Mode, please ensure that all required configs, including computeConfig, "
        "kubernetesNetworkConfig, and blockStorage are all either fully enabled or fully disabled.",
    )
    is_on, before = switches[0], present.get("computeConfig") or {}
    pools = asked.get("nodePools", before.get("nodePools", []) if is_on else [])
    role, old_role = asked.get("nodeRoleArn"), before.get("nodeRoleArn")
    check(set(pools) <= _POOLS, f"The node pools must be among {sorted(_POOLS)}")
    check(is_on or not pools, "nodePools must be empty when EKS Auto Mode is disabled")
    check(
        pools or not role,
        "When Compute Config nodeRoleArn is not null or empty, nodePool value(s) must be provided.",
    )
    check(role or not asked.get("nodePools"), "nodeRoleArn is required with nodePools")
    check(not role or old_role in (None, role), "The nodeRoleArn cannot be changed")
    if role:
        unusable = f"The node role {role} does not exist, or does not trust ec2.amazonaws.com"
        neighbours.check_role(call, role, "ec2", unusable, unusable)
    check(
        not is_on or present["accessConfig"]["authenticationMode"] != "CONFIG_MAP",
        "EKS Auto Mode is only supported for the authentication modes API and API_AND_CONFIG_MAP",
    )
    check(not (is_on and present.get("outpostConfig")), "Local clusters have no EKS Auto Mode")
    balancing = call.params["kubernetesNetworkConfig"]["elasticLoadBalancing"]
    return {
        "computeConfig": {
            "enabled": is_on,
            "nodePools": pools,
            "nodeRoleArn": (role or old_role) if pools else None,
        },
        "storageConfig": call.params["storageConfig"],
        "kubernetesNetworkConfig": present["kubernetesNetworkConfig"]
        | {"elasticLoadBalancing": balancing},
    }


def admit_nodes(cluster: Cluster, members: Json) -> None:
    if role := (members.get("computeConfig") or {}).get("nodeRoleArn"):
        access.admit_nodes(cluster, role, "EC2")


def _switches(params: Json) -> list[bool | None]:
    parts = (
        params.get("computeConfig", {}),
        params.get("storageConfig", {}).get("blockStorage", {}),
        params.get("kubernetesNetworkConfig", {}).get("elasticLoadBalancing", {}),
    )
    return [part.get("enabled") for part in parts]
