"""Creating, reading and deleting clusters."""

import base64

from sandbox.aws import moto_bridge, reproducible
from sandbox.aws.eks import access, auto_mode, catalogue, neighbours, outposts, settings
from sandbox.aws.eks.clock import region
from sandbox.aws.eks.common import (
    check_idle,
    check_name,
    cluster_of,
    idempotent,
    page_of,
    planned_failure,
    tags_of,
)
from sandbox.aws.eks.errors import check, check_free, check_state
from sandbox.aws.eks.state import Cluster
from sandbox.aws.world import Invocation
from sandbox.records import Json


@idempotent
def create_cluster(call: Invocation) -> Json:
    params, clusters = call.params, region(call).clusters
    name, role, asked = params["name"], params["roleArn"], params["resourcesVpcConfig"]
    check_name(name, 100)
    check_free(name not in clusters, f"Cluster already exists with name: {name}")
    version = params.get("version", catalogue.DEFAULT_KUBERNETES)
    check(version in catalogue.KUBERNETES, f"unsupported Kubernetes version {version}")
    unusable = (
        f"Role with arn: {role}, could not be assumed because it does not exist "
        "or the trusted entity is not correct"
    )
    neighbours.check_role(call, role, "eks", unusable, unusable)
    subnets = neighbours.subnets(call, asked.get("subnetIds", []))
    zones, vpc = frozenset(subnet.availability_zone for subnet in subnets), subnets[0].vpc_id
    check(
        len(zones) >= 2 or "outpostConfig" in params,
        "Subnets specified must be in at least two different AZs",
    )
    neighbours.check_groups(call, asked.get("securityGroupIds", []), vpc)
    mode = params.get("accessConfig", {}).get("authenticationMode", "CONFIG_MAP")
    is_admin = params.get("accessConfig", {}).get("bootstrapClusterCreatorAdminPermissions", True)
    check(
        is_admin or mode != "CONFIG_MAP",
        "bootstrapClusterCreatorAdminPermissions must be true if the mode is CONFIG_MAP",
    )
    arn = f"arn:aws:eks:{call.region}:{call.account}:cluster/{name}"
    fields = {
        "name": name,
        "arn": arn,
        "createdAt": reproducible.now(),
        "version": version,
        "platformVersion": "eks.1",
        "roleArn": role,
        "status": "CREATING",
        "resourcesVpcConfig": {
            "subnetIds": asked["subnetIds"],
            "securityGroupIds": asked.get("securityGroupIds", []),
            "vpcId": vpc,
            **settings.endpoint(settings.DEFAULT_ENDPOINT, asked),
        },
        "kubernetesNetworkConfig": settings.service_network(
            params.get("kubernetesNetworkConfig", {}), moto_bridge.ec2(call).vpcs[vpc].cidr_block
        ),
        "logging": settings.logging({}, params.get("logging", {})),
        "encryptionConfig": settings.encryption(params.get("encryptionConfig", [])) or None,
        "accessConfig": {"authenticationMode": mode},
        "upgradePolicy": {"supportType": "EXTENDED"} | params.get("upgradePolicy", {}),
        "zonalShiftConfig": params.get("zonalShiftConfig"),
        "deletionProtection": params.get("deletionProtection", False),
        "certificateAuthority": {},
    }
    if "outpostConfig" in params:
        fields |= outposts.configured(params["outpostConfig"], fields, zones)
    if auto_mode.is_asked_for(params):
        fields |= auto_mode.configured(call, fields)
        check(
            not params.get("bootstrapSelfManagedAddons"),
            "When EKS Auto Mode is enabled, bootstrapSelfManagedAddons must be set to false.",
        )
    cluster = Cluster(arn, fields, tags_of(call), zones=zones, when_active=_addresses(call))
    if outposts.has_ebs(fields):
        del cluster.when_active["identity"]
    cluster.doom = planned_failure(call, "InternalFailure")
    if params.get("bootstrapSelfManagedAddons", not auto_mode.is_asked_for(params)):
        cluster.self_managed = set(catalogue.SELF_MANAGED)
    access.admit_founders(call, cluster, creator_is_admin=is_admin)
    auto_mode.admit_nodes(cluster, fields)
    fields["resourcesVpcConfig"]["clusterSecurityGroupId"] = neighbours.make_group(call, name, vpc)
    clusters[name] = cluster
    return _described(cluster)


def describe_cluster(call: Invocation) -> Json:
    return _described(cluster_of(call))


def list_clusters(call: Invocation) -> Json:
    return page_of(call, "clusters", sorted(region(call).clusters))


def delete_cluster(call: Invocation) -> Json:
    cluster = cluster_of(call)
    check_state(
        not cluster.fields["deletionProtection"],
        f"Cluster {cluster.name} has deletion protection enabled. Disable it first.",
    )
    check_free(cluster.status != "CREATING", f"Cluster {cluster.name} is being created")
    check_idle(cluster, "delete")
    check_free(not cluster.node_groups, "Cluster has nodegroups attached")
    check_free(not cluster.profiles, "Cluster has Fargate profiles attached")
    cluster.begin_deletion()
    return _described(cluster)


def _described(cluster: Cluster) -> Json:
    fields = cluster.describe()
    if cluster.status == "CREATING":
        fields["resourcesVpcConfig"] = fields["resourcesVpcConfig"] | {
            "clusterSecurityGroupId": None
        }
    return {"cluster": fields}


def _addresses(call: Invocation) -> Json:
    id_ = reproducible.token_hex(16).upper()
    authority = f"-----BEGIN CERTIFICATE-----\n{id_}\n-----END CERTIFICATE-----\n"
    return {
        "endpoint": f"https://{id_}.gr7.{call.region}.eks.amazonaws.com",
        "certificateAuthority": {"data": base64.b64encode(authority.encode()).decode()},
        "identity": {"oidc": {"issuer": f"https://oidc.eks.{call.region}.amazonaws.com/id/{id_}"}},
    }
