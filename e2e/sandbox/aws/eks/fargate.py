"""Fargate profiles, of which a cluster creates or deletes one at a time."""

from sandbox.aws import reproducible
from sandbox.aws.ec2.route_tables import is_public
from sandbox.aws.eks import access, neighbours, outposts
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

_BAD_ROLE = (
    "Misconfigured PodExecutionRole Trust Policy; "
    "Please add the eks-fargate-pods.amazonaws.com Service Principal"
)


@idempotent
def create_fargate_profile(call: Invocation) -> Json:
    params, cluster = call.params, active_cluster(call)
    outposts.check_regional(cluster, "Fargate")
    name, role = params["fargateProfileName"], params["podExecutionRoleArn"]
    check_name(name, 100)
    check_free(name not in cluster.profiles, "A Fargate Profile already exists with this name")
    check_idle(cluster, f"create Fargate Profile {name}")
    _check_turn(cluster, f"create Fargate Profile {name}")
    neighbours.check_role(call, role, "eks-fargate-pods", _BAD_ROLE, _BAD_ROLE)
    network = cluster.fields["resourcesVpcConfig"]
    subnets = params.get("subnets") or network["subnetIds"]
    for subnet in neighbours.subnets(call, subnets, network["vpcId"]):
        message = f"Subnet {subnet.id} provided in Fargate Profile is not a private subnet"
        check(not is_public(call, subnet.id), message)
    selectors = params.get("selectors", [])
    check(1 <= len(selectors) <= 5, "A Fargate Profile has 1 to 5 selectors")
    check(all(each.get("namespace") for each in selectors), "A selector must have a namespace")
    arn = cluster.child_arn("fargateprofile", name, str(reproducible.uuid4()))
    fields = {
        "fargateProfileName": name,
        "fargateProfileArn": arn,
        "clusterName": cluster.name,
        "createdAt": reproducible.now(),
        "status": "CREATING",
        "podExecutionRoleArn": role,
        "subnets": subnets,
        "selectors": selectors,
    }
    profile = Resource(arn, fields, tags_of(call), doom=planned_failure(call, "InternalFailure"))
    cluster.profiles[name] = profile
    access.admit_nodes(cluster, role, "FARGATE_LINUX")
    return {"fargateProfile": profile.describe()}


def describe_fargate_profile(call: Invocation) -> Json:
    return {"fargateProfile": _profile(call, cluster_of(call)).describe()}


def list_fargate_profiles(call: Invocation) -> Json:
    return page_of(call, "fargateProfileNames", sorted(cluster_of(call).profiles))


def delete_fargate_profile(call: Invocation) -> Json:
    cluster = cluster_of(call)
    profile = _profile(call, cluster)
    if profile.status != "DELETING":
        _check_turn(cluster, f"delete Fargate Profile {call.params['fargateProfileName']}")
    profile.begin_deletion()
    return {"fargateProfile": profile.describe()}


def _profile(call: Invocation, cluster: Cluster) -> Resource:
    name = call.params["fargateProfileName"]
    return find(cluster.profiles, name, "No Fargate Profile found with name: {}.")


def _check_turn(cluster: Cluster, action: str) -> None:
    for name, profile in cluster.profiles.items():
        check_free(
            profile.status not in ("CREATING", "DELETING"),
            f"Cannot {action} because cluster {cluster.name} currently has "
            f"Fargate profile {name} in status {profile.status}",
        )
